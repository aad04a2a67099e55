"""Compares the verdicts of `Dynamic` with those of Python's jsonschema, and fails on a difference with no reason.

dynamic FILE verdicts | python dynamic.py FILE
"""

import collections
import json
import sys

import jsonschema


def accepts(validator, reply):
    try:
        return validator.is_valid(json.loads(reply))
    except (ValueError, RecursionError):
        return False


def reason(reply, codes):
    """Why we refuse a reply that Python accepts. Each reason is confirmed here, from the text."""
    repeats, constants = [], []

    def members(pairs):
        repeats.append(len(dict(pairs)) < len(pairs))
        return dict(pairs)

    json.loads(reply, object_pairs_hook=members, parse_constant=constants.append)
    if codes == {"duplicate_key"} and any(repeats):
        return "a key is written twice, and Python keeps the last"
    if codes == {"not_json"} and constants:
        return "NaN or Infinity, which Python reads and JSON lacks"
    return None


tally, unexplained = collections.Counter(), []
with open(sys.argv[1], encoding="utf-8") as file:
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        page = json.loads(line)
        draft = jsonschema.validators.validator_for(page["schema"])
        validator = draft(page["schema"], format_checker=draft.FORMAT_CHECKER)
        for model, reply in page["replies"].items():
            reply, codes = reply or "", set(json.loads(next(sys.stdin)))
            if accepts(validator, reply) == (not codes):
                tally["both reject" if codes else "both accept"] += 1
            elif codes and (why := reason(reply, codes)):
                tally[f"only we reject: {why}"] += 1
            else:
                unexplained.append(f"line {number}, {model}: we find {sorted(codes)}, and Python disagrees")
for verdict, count in tally.most_common():
    print(f"{count:6} {verdict}")
sys.exit("\n".join(unexplained) or None)
