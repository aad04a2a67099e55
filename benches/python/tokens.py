"""The cases of receipts.jsonl through Instructor, with the worked example and the rules of `Grounded`.

The server is at OPENAI_BASE_URL, and MODEL names its model. Each row continues the table of the `tokens` benchmark.
"""

import json
import logging
import os
import re
from collections import Counter
from pathlib import Path

import instructor
from instructor.core import InstructorError
from openai import OpenAI
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

CASES = Path(__file__).parents[2] / "examples/data/receipts.jsonl"
EXAMPLE = [
    {"role": "user", "content": "SUNNY CAFE\nToast 3.10\nJuice 2.90\nTotal due 6.00\nCash 10.00"},
    {"role": "assistant", "content": '{"evidence": "Total due 6.00", "total": 6.00}'},
]


def fold(text: str) -> str:
    return " ".join(text.split())


class Receipt(BaseModel):
    """Read the receipt."""

    model_config = ConfigDict(extra="forbid")

    evidence: str = Field(min_length=1, description="The line with the total. It must be copied exactly from the source text.")
    total: float = Field(description='The amount paid. It must be stated in "evidence", not worked out.')

    @field_validator("evidence")
    @classmethod
    def is_quoted(cls, evidence: str, info: ValidationInfo) -> str:
        if fold(evidence) not in fold(info.context["source"]):
            raise ValueError("not in the source text; copy the words exactly")
        return evidence

    @field_validator("total")
    @classmethod
    def is_stated(cls, total: float, info: ValidationInfo) -> float:
        figures = re.findall(r"\d[\d,]*(?:\.\d+)?", info.data.get("evidence", ""))
        if "evidence" in info.data and total not in [float(figure.replace(",", "")) for figure in figures]:
            raise ValueError('not stated in "evidence"')
        return total


def row(name: str, mode: instructor.Mode) -> None:
    count = Counter()
    client = instructor.from_openai(OpenAI(api_key="unused", timeout=3600), mode=mode)
    client.on("completion:response", lambda response: count.update(tokens=response.usage.total_tokens))
    for case in map(json.loads, CASES.read_text(encoding="utf-8").splitlines()):
        try:
            receipt = client.chat.completions.create(
                model=os.environ["MODEL"],
                messages=[*map(dict, EXAMPLE), {"role": "user", "content": case["input"]}],
                response_model=Receipt,
                context={"source": case["input"]},
                max_retries=1,
                max_tokens=120,
                temperature=0,
            )
            count["right" if receipt.total == case["expected"]["total"] else "wrong"] += 1
        except InstructorError:
            count["refused"] += 1
    each = f"{count['tokens'] / count['right']:.0f}" if count["right"] else "none"
    print(f"| {name} | {count['right']} | {count['wrong']} | {count['refused']} | {count['tokens']} | {each} |", flush=True)


logging.disable()
row("Instructor, constrained by the schema", instructor.Mode.JSON_SCHEMA)
row("Instructor, schema in the prompt", instructor.Mode.JSON)
