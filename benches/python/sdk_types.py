"""Holds the bodies that the program `bodies` wrote to the official SDKs' types and to Bedrock's service model.

sdk_types.py FILE prints the counts, lists each kind of failure, and fails if there is any. Unknown fields are failures.
"""

import collections
import collections.abc
import functools
import json
import re
import sys
import types
import typing

import botocore.session
import botocore.validate
import typing_extensions
from anthropic.types import message_create_params as messages
from google.genai import types as gemini
from openai.types.chat import completion_create_params as chat
from openai.types.responses import response_create_params as responses

CONVERSE = botocore.session.get_session().get_service_model("bedrock-runtime").operation_model("Converse").input_shape
GEMINI = {
    "contents": gemini.Content,
    "systemInstruction": gemini.Content,
    "tools": gemini.Tool,
    "toolConfig": gemini.ToolConfig,
    "generationConfig": gemini.GenerationConfig,
}


@functools.cache
def fields(kind):
    return typing_extensions.get_type_hints(kind, include_extras=True)


def faults(value, kind, path=""):
    """Where a value breaks a type. The SDKs' parameters are `TypedDict`s, which they never check themselves."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if hasattr(kind, "__value__"):
        return faults(value, kind.__value__, path)
    if origin in (typing_extensions.Required, typing_extensions.NotRequired, typing.Annotated):
        return faults(value, arguments[0], path)
    if origin in (typing.Union, types.UnionType):
        # The member that is told is the one whose faults lie deepest.
        depth = lambda found: min((fault.count("/") - ("type: " in fault) for fault in found), default=sys.maxsize)
        return max((faults(value, member, path) for member in arguments), key=lambda found: (depth(found), -len(found)))
    if origin in (typing.Literal, typing_extensions.Literal):
        return [] if value in arguments else [f"{path}: {value!r} is not listed"]
    if typing_extensions.is_typeddict(kind) and isinstance(value, dict):
        known = fields(kind)
        required = [key for key in known if typing.get_origin(known[key]) is typing_extensions.Required]
        found = [f"{path}/{key}: missing" for key in required if key not in value]
        for key, item in value.items():
            found += faults(item, known[key], f"{path}/{key}") if key in known else [f"{path}/{key}: unknown"]
        return found
    if origin in (dict, collections.abc.Mapping) and isinstance(value, dict):
        return [fault for key, item in value.items() for fault in faults(item, arguments[1], f"{path}/{key}")]
    if origin and origin is not dict and isinstance(value, list):
        return [fault for item in value for fault in faults(item, arguments[0], f"{path}/*")]
    fits = kind in (object, typing.Any) or type(value) is kind or (kind is float and type(value) is int)
    return [] if fits else [f"{path}: wrong type"]


def gemini_faults(body):
    found = [f"/{key}: unknown" for key in body if key not in GEMINI]
    for key in GEMINI.keys() & body.keys():
        for item in body[key] if isinstance(body[key], list) else [body[key]]:
            try:
                GEMINI[key].model_validate_json(json.dumps(item))
            except ValueError as error:
                found += [f"/{key}/{'/'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
    return found


def string_faults(value, shape):
    """What botocore's validator leaves to the server: listed values, patterns and greatest lengths."""
    if shape.type_name == "structure" and not shape.is_document_type:
        return [fault for key, item in value.items() for fault in string_faults(item, shape.members[key])]
    if shape.type_name == "list":
        return [fault for item in value for fault in string_faults(item, shape.member)]
    if shape.type_name != "string":
        return []
    rules = shape.metadata
    fits = value in rules.get("enum", [value]) and len(value) <= rules.get("max", len(value))
    return [] if fits and re.fullmatch(rules.get("pattern", "(?s).*"), value) else [f"{shape.name}: {value!r}"]


def check(path, body):
    if "/converse" in path:
        report = botocore.validate.ParamValidator().validate({"modelId": "model", **body}, CONVERSE)
        return [report.generate_report()] if report.has_errors() else string_faults(body, CONVERSE)
    if ":generateContent" in path:
        return gemini_faults(body)
    form = "Streaming" if body.get("stream") else "NonStreaming"
    if "/messages" in path:
        return faults(body, getattr(messages, f"MessageCreateParams{form}"))
    if "/responses" in path:
        return faults(body, getattr(responses, f"ResponseCreateParams{form}"))
    return faults(body, getattr(chat, f"CompletionCreateParams{form}"))


# What OpenAI's types lack, and these vendors are recorded to take.
EXTENSIONS = {
    "openrouter": ["/cache_control: unknown"],
    "mistral": ["document_url", "/content/*/text: missing", "/tool_choice: 'any'"],
    "deepseek": ["/reasoning_content: unknown"],
}


def main():
    counts, failures = collections.defaultdict(collections.Counter), {}
    for line in map(json.loads, open(sys.argv[1], encoding="utf-8")):
        if "not_sent" in line:
            counts[line["provider"]]["not sent"] += 1
            continue
        found = check(line["path"], line["body"])
        known = EXTENSIONS.get(line["provider"], [])
        extended, found = bool(found), [fault for fault in found if not any(part in fault for part in known)]
        counts[line["provider"]]["fail" if found else "extended" if extended else "pass"] += 1
        for fault in found:
            failures.setdefault(f"{line['provider']}: {fault}", line["case"])
        # A check that lets anything through would prove nothing.
        assert check(line["path"], {**line["body"], "no_such_field": 1}), line["provider"]

    print("| Provider | Pass | Pass but for the vendor's own fields | Fail | Refused before sending |\n|---|--:|--:|--:|--:|")
    for provider, count in counts.items():
        print(f"| {provider} | {count['pass']} | {count['extended']} | {count['fail']} | {count['not sent']} |")
    sys.exit("\n".join(f"{fault} (first in: {case})" for fault, case in failures.items()) or None)


if __name__ == "__main__":
    main()
