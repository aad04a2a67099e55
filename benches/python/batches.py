"""Takes the example `batch` through two rounds, with each line held to the official SDKs' types.

batches.py PROGRAM stands in for the providers. OpenAI's SDK has no type for a line, only for its `url`, body and error.
"""

import json
import pathlib
import re
import subprocess
import sys
import tempfile

from anthropic.types.messages import MessageBatchIndividualResponse, batch_create_params
from openai.types import BatchCreateParams, BatchError
from openai.types.chat import ChatCompletion
from openai.types.responses import Response
from sdk_types import check, faults, fields


def request_faults(line):
    if "params" in line:
        return faults(line, batch_create_params.Request)
    assert list(line) == ["custom_id", "method", "url", "body"] and line["method"] == "POST"
    return faults(line["url"], fields(BatchCreateParams)["endpoint"]) + check(line["url"], line["body"])


def typed(kind, **values):
    return kind.model_validate(values).model_dump(mode="json", by_alias=True, exclude_unset=True)


def result(line, text):
    """A reply with `text`, or with none an expired request."""
    id = line["custom_id"]
    if "params" in line:
        message = dict(id="msg_1", type="message", role="assistant", model="m", stop_reason="end_turn")
        message |= dict(content=[dict(type="text", text=text)], usage=dict(input_tokens=9, output_tokens=4))
        ending = dict(type="succeeded", message=message) if text else dict(type="expired")
        return typed(MessageBatchIndividualResponse, custom_id=id, result=ending)
    if not text:
        return dict(id="batch_req_1", custom_id=id, response=None, error=typed(BatchError, code="batch_expired"))
    if line["url"] == "/v1/responses":
        message = dict(id="msg_1", type="message", role="assistant", status="completed")
        message |= dict(content=[dict(type="output_text", text=text, annotations=[])])
        settings = dict(parallel_tool_calls=False, tool_choice="auto", tools=[], status="completed")
        body = typed(Response, id="resp_1", object="response", created_at=1, model="m", output=[message], **settings)
    else:
        choice = dict(index=0, finish_reason="stop", message=dict(role="assistant", content=text))
        body = typed(ChatCompletion, id="chat_1", object="chat.completion", created=1, model="m", choices=[choice])
    return dict(id="batch_req_1", custom_id=id, response=dict(status_code=200, request_id="r", body=body), error=None)


def run(*arguments):
    """What the program printed, and the requests that it wrote."""
    printed = subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True, text=True).stdout
    files = re.findall(r"(?m)^to run: (.*)", printed)
    lines = [json.loads(line) for file in files for line in open(file, encoding="utf-8")]
    for line in lines:
        assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", line["custom_id"])
        assert not request_faults(line), request_faults(line)
    return printed, lines


print("| Provider | First round | Second round | Of which repairs | Accepted |\n|---|--:|--:|--:|--:|")
for provider in ["openai", "openai-chat", "vllm", "anthropic"]:
    with tempfile.TemporaryDirectory() as folder:
        results, rounds = pathlib.Path(folder, "results.jsonl"), []
        printed, lines = run(provider, "m", folder)
        for texts in [['{"stars": 4}', '{"stars": 0}', "Five!", None], ['{"stars": 1}', '{"stars": 5}', '{"stars": 3}']]:
            rounds.append(lines)
            answers = [json.dumps(result(line, text)) + "\n" for line, text in zip(lines, texts, strict=True)]
            results.write_text("".join(reversed(answers)))
            printed, lines = run(provider, "m", folder, results)
        accepted = re.findall(r"(?m)^(\d) of 5", printed)
        assert accepted == ["4", "1", "5", "3"] and not lines, printed
        repairs = sum(line not in rounds[0] for line in rounds[1])
        print(f"| {provider} | {len(rounds[0])} | {len(rounds[1])} | {repairs} | {len(accepted)} |")
