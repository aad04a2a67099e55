"""Scores the same replies as `scores`, by the rules of docs/reference/scoring.md, and fails if any figure differs.

python scores.py FILE FIGURES
"""

import collections
import json
import re
import sys
from decimal import Decimal

import jsonschema

REFUSED, MISSING = object(), object()
NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def no_repeats(pairs):
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is written twice")
    return dict(pairs)


def no_constant(name):
    raise ValueError(name)


def without_forced_nulls(value, schema, validator):
    """As docs/reference/dynamic.md says, for schemas of plain `properties` and `items`."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, list):
        return [without_forced_nulls(item, schema.get("items"), validator) for item in value]
    if not isinstance(value, dict):
        return value
    known = schema.get("properties", {})
    optional = known.keys() - set(schema.get("required", []))
    return {
        key: without_forced_nulls(member, known.get(key), validator)
        for key, member in value.items()
        if not (member is None and key in optional and not validator.evolve(schema=known[key]).is_valid(None))
    }


def answer(reply, schema):
    try:
        value = json.loads(reply, object_pairs_hook=no_repeats, parse_constant=no_constant)
    except (ValueError, TypeError):
        return REFUSED
    kind = jsonschema.validators.validator_for(schema)
    validator = kind(schema, format_checker=kind.FORMAT_CHECKER)
    return next(filter(validator.is_valid, [value, without_forced_nulls(value, schema, validator)]), REFUSED)


def number(value):
    if type(value) in (int, float) or isinstance(value, str) and NUMBER.fullmatch(value):
        return Decimal(str(value))
    return None


def equal(got, label):
    if type(got) is type(label):
        return label == {} or got == label
    return number(got) is not None and number(got) == number(label)


def verdict(marks):
    return next((worst for worst in ("wrong", "refused") if worst in marks), "right")


def text(value):
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))


def pairs(items, labels):
    """The item for each label, both in the order of their text."""
    marks = [[score(item, label, "", collections.Counter()) for item in items] for label in labels]
    owner = {}

    def place(label, seen):
        fitting = [item for item in range(len(items)) if verdict(marks[label][item]) == "right"]
        for item in sorted(fitting, key=lambda item: item in owner):
            if item not in seen:
                seen.add(item)
                if item not in owner or place(owner[item], seen):
                    owner[item] = label
                    return True
        return False

    for label in range(len(labels)):
        place(label, set())
    near = [(-each.count("right"), label, item) for label, row in enumerate(marks) for item, each in enumerate(row)]
    for shared, label, item in sorted(near):
        if shared and item not in owner and label not in owner.values():
            owner[item] = label
    return {label: items[item] for item, label in owner.items()}


def score(got, label, path, tally):
    """A mark for each labelled value and each extra item. `tally` counts by path."""
    absent = REFUSED if got is REFUSED else MISSING
    miss = "refused" if got is REFUSED else "wrong"
    if isinstance(label, dict) and label:
        marks = []
        for key, part in label.items():
            step = key.replace("~", "~0").replace("/", "~1")
            marks += score(got.get(key) if isinstance(got, dict) else absent, part, f"{path}/{step}", tally)
        return marks
    if isinstance(label, list):
        items, labels = sorted(got, key=text) if isinstance(got, list) else [], sorted(label, key=text)
        paired = pairs(items, labels)
        each = [score(paired.get(at, absent), part, f"{path}/*", tally) for at, part in enumerate(labels)]
        marks = sum(each, []) + ["wrong"] * (len(items) - len(paired)) or ["right" if got == [] else miss]
        tally[path, "items expected"] += len(labels)
        tally[path, "items given"] += len(items)
        tally[path, "items right"] += [verdict(item) for item in each].count("right")
    else:
        marks = ["right" if equal(got, label) else miss]
    tally[path, verdict(marks)] += 1
    return marks


with open(sys.argv[1], encoding="utf-8") as file:
    pages = [json.loads(line) for line in file if line.strip()]
with open(sys.argv[2], encoding="utf-8") as file:
    reports = json.load(file)

differences = 0
for model, report in reports.items():
    theirs, ours = collections.Counter(), collections.Counter()
    for page in pages:
        marks = score(answer(page["replies"].get(model), page["schema"]), page["expected"], "", theirs)
        theirs[page["id"], verdict(marks)] += 1
    for case in report["cases"]:
        ours[case["name"], case["verdict"]] += 1
    for path, field in report["fields"].items():
        ours.update({(path, name): count for name, count in field["counts"].items()})
        ours.update({(path, f"items {name}"): count for name, count in field.get("items", {}).items()})
    differing = sorted(key for key in ours.keys() | theirs.keys() if ours[key] != theirs[key])
    print(f"{model}: {len(pages)} cases and {len(report['fields'])} fields, {len(differing)} figures differ")
    for key in differing[:10]:
        print(f"  {key}: {ours[key]} in the report, {theirs[key]} here")
    differences += len(differing)
sys.exit(differences > 0)
