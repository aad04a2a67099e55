"""Time LangExtract with an instant model on the text on standard input: documents.py WINDOW ITEMS.

Prints its CPU seconds, without the imports, and its number of windows.
"""

import json
import re
import sys
import time

import langextract as lx
from langextract.core.base_model import BaseLanguageModel
from langextract.core.types import ScoredOutput

PAYMENT = re.compile(r"Order \d+ was settled for \$(\d+)\.")
SAMPLE = "Order 1 was settled for $2."


class Instant(BaseLanguageModel):
    """Lists each whole payment that it is shown."""

    calls = 0

    def infer(self, batch_prompts, **_):
        for prompt in batch_prompts:
            self.calls += 1
            payments = PAYMENT.finditer(prompt.rpartition("Q: ")[2])
            items = [{"payment": found[0], "payment_attributes": {"amount": found[1]}} for found in payments]
            yield [ScoredOutput(score=1.0, output=json.dumps({"extractions": items}))]


window, items = map(int, sys.argv[1:])
text, model = sys.stdin.read(), Instant()
example = lx.data.ExampleData(SAMPLE, [lx.data.Extraction("payment", SAMPLE, attributes={"amount": "2"})])
start = time.process_time()
found = lx.extract(
    text,
    prompt_description="List each payment.",
    examples=[example],
    model=model,
    max_char_buffer=window,
    fence_output=False,
    use_schema_constraints=False,
    show_progress=False,
)
seconds = time.process_time() - start
assert len(found.extractions) == items, f"{len(found.extractions)} of {items} payments"
print(json.dumps([seconds, model.calls]))
