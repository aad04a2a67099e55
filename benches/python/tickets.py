"""The messages of tickets.jsonl through Instructor, with the example and the rules of `Ticket`.

The server is at OPENAI_BASE_URL. Each row continues the table of the `tickets` benchmark.
"""

import json
import logging
from collections import Counter
from pathlib import Path
from typing import Literal

import instructor
from instructor.core import InstructorError
from openai import OpenAI
from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

TICKETS = Path(__file__).parents[2] / "examples/data/tickets.jsonl"
EXAMPLE = [
    {"role": "user", "content": "Our invoice shows the wrong address. Please ask Bob to fix it this week."},
    {
        "role": "assistant",
        "content": '{"category": "billing", "urgency": 3, "owner": "bob", "quote": "Our invoice shows the wrong address."}',
    },
]


def fold(text: str) -> str:
    return " ".join(text.translate(str.maketrans("‘’“”–—", "''\"\"--")).split())


class Ticket(BaseModel):
    """Record the parsed ticket."""

    model_config = ConfigDict(extra="forbid")

    category: Literal["billing", "bug", "feature_request", "other"]
    urgency: int = Field(ge=1, le=5)
    owner: str = Field(description="The person that the message names, in lower case.")
    quote: str | None = Field(
        None,
        min_length=1,
        description="The words that support the category. Copied exactly from the source text, or null if it has no such words.",
    )

    @field_validator("owner")
    @classmethod
    def exists(cls, owner: str) -> str:
        if owner not in {"alice", "bob", "priya"}:
            raise ValueError("not a known id; use one exactly as it was given")
        return owner

    @field_validator("quote")
    @classmethod
    def is_grounded(cls, quote: str | None, info: ValidationInfo) -> str | None:
        if quote is not None and fold(quote) not in fold(info.context["source"]):
            raise ValueError("not in the source text; copy the words exactly, or give null")
        return quote


def kind(error: Exception) -> str:
    """The gravest kind in the last attempt, as contract would call it."""
    attempts = getattr(error, "failed_attempts", None)
    last = attempts[-1].exception if attempts else error
    broken = {e["loc"] for e in last.errors() if e["type"] == "value_error"} if isinstance(last, ValidationError) else set()
    return "ungrounded" if ("quote",) in broken else "invalid" if ("owner",) in broken else "malformed"


def row(name: str, mode: instructor.Mode) -> None:
    count = Counter()
    client = instructor.from_openai(OpenAI(api_key="unused"), mode=mode)
    client.on("completion:response", lambda response: count.update(calls=1, tokens=response.usage.total_tokens))
    for ticket in map(json.loads, TICKETS.read_text(encoding="utf-8").splitlines()):
        try:
            value = client.chat.completions.create(
                model="smollm2",
                messages=[*map(dict, EXAMPLE), {"role": "user", "content": ticket["text"]}],
                response_model=Ticket,
                context={"source": ticket["text"]},
                max_retries=1,
                max_tokens=200,
                temperature=0,
            )
            count.update(accepted=1, wrong=value.owner != ticket["owner"])
        except InstructorError as error:
            count[kind(error)] += 1
    refused = " / ".join(str(count[k]) for k in ("malformed", "invalid", "ungrounded"))
    each = f"{count['tokens'] / count['accepted']:.0f}" if count["accepted"] else "none"
    print(f"| {name} | {count['accepted']} | {refused} | {count['wrong']} | {count['calls']} | {count['tokens']} | {each} |")


logging.disable()
row("Instructor, constrained by schema", instructor.Mode.JSON_SCHEMA)
row("Instructor, schema in the prompt", instructor.Mode.JSON)
