"""Time Pydantic on the JSON list of replies on standard input: validate.py MODEL. Prints ns per reply."""

import json
import sys
import timeit
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

Text = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=0, le=2**32 - 1)]
Pixel = Annotated[int, Field(ge=0, le=4000)]


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Review(Closed):
    reasoning: Text
    verdict: Literal["approve", "reject", "ask"]
    confidence: Annotated[float, Field(ge=0, le=1)]
    question: Text | None = None

    @model_validator(mode="after")
    def asks_a_question(self):
        if self.verdict == "ask" and self.question is None:
            raise ValueError("required")
        return self


class Vendor(Closed):
    name: Text
    tax_id: str | None = None


class Line(Closed):
    description: Annotated[str, Field(min_length=1, max_length=200)]
    quantity: Annotated[int, Field(ge=1, le=10_000)]
    unit_price: Annotated[float, Field(ge=0)]
    note: str | None = None
    taxable: bool


class Invoice(Closed):
    number: Annotated[str, Field(pattern="^INV-[0-9]+$")]
    vendor: Vendor
    lines: Annotated[list[Line], Field(min_length=1)]
    paid: bool


class Click(Closed):
    action: Literal["click"]
    x: Pixel
    y: Pixel


class Type(Closed):
    action: Literal["type"]
    text: Text
    submit: bool | None = None


class Wait(Closed):
    action: Literal["wait"]
    millis: Annotated[int, Field(ge=1, le=60_000)]


class Plan(Closed):
    steps: Annotated[list[Annotated[Click | Type | Wait, Field(discriminator="action")]], Field(min_length=1)]


class Topic(Closed):
    score: Annotated[int, Field(ge=1, le=5)]
    mentions: dict[str, Count]


class Survey(Closed):
    topics: dict[str, Topic]
    totals: dict[str, Count]


class Finding(Closed):
    title: Text
    severity: Literal["low", "medium", "high", "critical"]
    confidence: Annotated[float, Field(ge=0, le=1)]
    suggestion: str | None = None


class Audit(Closed):
    summary: Text
    findings: list[Finding]


class Triage(Closed):
    queue: Literal["billing", "shipping", "technical_support", "account_access", "other"]
    priority: Annotated[int, Field(ge=1, le=4)]
    needs_human: bool
    tags: Annotated[list[str], Field(max_length=5)]


class Edit(Closed):
    path: Text
    start_line: Annotated[int, Field(ge=1, le=2**32 - 1)]
    old_text: str
    new_text: str


class Patch(Closed):
    explanation: Text
    edits: Annotated[list[Edit], Field(min_length=1)]


class Ingredient(Closed):
    item: Text
    amount: Annotated[float, Field(ge=0)]
    unit: Literal["gram", "millilitre", "teaspoon", "cup"] | None = None


class Recipe(Closed):
    name: Text
    servings: Annotated[int, Field(ge=1, le=50)]
    ingredients: list[Ingredient]
    instructions: Annotated[list[str], Field(min_length=1)]


validate = globals()[sys.argv[1]].model_validate_json
replies = [reply.encode() for reply in json.load(sys.stdin)]


def run():
    for reply in replies:
        validate(reply)


calls = max(1, int(0.004 / timeit.timeit(run, number=1)))
print(min(timeit.repeat(run, number=calls, repeat=25)) / calls / len(replies) * 1e9)
