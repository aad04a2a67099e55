//! Seeded documents for any JSON Schema, and ways to spoil them.

use fastrand::Rng;
use jsonschema::Validator;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::{Map, Value, json};

/// Below this depth, whatever can be left out is.
const DEPTH: usize = 5;
const CHARACTERS: &[char] = &['a', 'a', 'b', 'c', 'Z', '7', ' ', '-', 'é', '語', '😀', '"', '\\', '/', '\n', '\u{8}'];

/// How many cases a property test runs: `CONTRACT_CASES`, or else `quick`.
pub fn cases(quick: usize) -> usize {
    std::env::var("CONTRACT_CASES").map_or(quick, |count| count.parse().expect("CONTRACT_CASES is a number"))
}

/// A schema, with an independent validator that checks formats.
pub struct Generator {
    root: Value,
    pub validator: Validator,
}

impl Generator {
    pub fn new(schema: &Value) -> Self {
        let validator = jsonschema::draft202012::options().should_validate_formats(true).build(schema).unwrap();
        Self { root: schema.clone(), validator }
    }

    /// A document that the schema accepts, with its keys in the schema's order.
    pub fn valid(&self, rng: &mut Rng) -> Value {
        // Conditions, negations and uniqueness are met by trying again.
        let mut tries = (0..2000).map(|_| self.value(&self.root, rng, 0));
        tries.find(|document| self.validator.is_valid(document)).unwrap_or_else(|| panic!("nothing fits {}", self.root))
    }

    fn value(&self, schema: &Value, rng: &mut Rng, depth: usize) -> Value {
        if let Some(target) = schema["$ref"].as_str() {
            return self.value(self.root.pointer(&target[1..]).unwrap(), rng, depth + 1);
        }
        if let Some(value) = schema.get("const").or_else(|| pick(&schema["enum"], rng)) {
            return value.clone();
        }
        if let Some(branch) = pick(&schema["anyOf"], rng).or_else(|| pick(&schema["oneOf"], rng)) {
            // A schema that recurs without end is cut off, and the attempt fails.
            return if depth > 8 * DEPTH { Value::Null } else { self.value(branch, rng, depth) };
        }
        match pick(&schema["type"], rng).unwrap_or(&schema["type"]).as_str() {
            Some("null") => Value::Null,
            Some("boolean") => rng.bool().into(),
            Some("integer") => integer(schema, rng),
            Some("number") => number(schema, rng),
            Some("string") => string(schema, rng).into(),
            Some("array") => self.array(schema, rng, depth + 1),
            Some("object") => self.object(schema, rng, depth + 1),
            _ => any(rng, 2),
        }
    }

    fn array(&self, schema: &Value, rng: &mut Rng, depth: usize) -> Value {
        let len = size(schema, "Items", if depth < DEPTH { 3 } else { 0 }, rng);
        (0..len).map(|at| self.value(schema["prefixItems"].get(at).unwrap_or(&schema["items"]), rng, depth)).collect()
    }

    fn object(&self, schema: &Value, rng: &mut Rng, depth: usize) -> Value {
        let mut object = Map::new();
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let required = schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
            if required || depth < DEPTH && rng.u8(..4) > 0 {
                object.insert(key.clone(), self.value(property, rng, depth));
            }
        }
        if schema["additionalProperties"] != false {
            for _ in 0..size(schema, "Properties", if depth < DEPTH { 2 } else { 0 }, rng) {
                let names = &schema["propertyNames"];
                let key = pick(&names["enum"], rng).and_then(Value::as_str).map(str::to_owned);
                let key = key.unwrap_or_else(|| string(names, rng));
                object.entry(key).or_insert(self.value(&schema["additionalProperties"], rng, depth));
            }
        }
        object.into()
    }
}

fn pick<'v>(list: &'v Value, rng: &mut Rng) -> Option<&'v Value> {
    rng.choice(list.as_array()?)
}

fn size(schema: &Value, unit: &str, spread: u64, rng: &mut Rng) -> usize {
    let min = schema[format!("min{unit}")].as_u64().unwrap_or(0);
    rng.u64(min..=schema[format!("max{unit}")].as_u64().unwrap_or(u64::MAX).min(min + spread)) as usize
}

fn integer(schema: &Value, rng: &mut Rng) -> Value {
    let bound = |key: &str| schema[key].as_number().and_then(|n| n.as_i128().or(n.as_f64().map(|n| n as i128)));
    let min = bound("minimum").max(bound("exclusiveMinimum")).unwrap_or(-1000).max(i64::MIN.into());
    let max = bound("maximum").into_iter().chain(bound("exclusiveMaximum")).min().unwrap_or(min.max(0) + 1000);
    let max = max.min(u64::MAX.into());
    let choices = [min, max, rng.i128(min..=max), rng.i128(-3..20).clamp(min, max)];
    json!(choices[rng.usize(..4)])
}

/// Few digits, so that every reader rounds them alike.
fn number(schema: &Value, rng: &mut Rng) -> Value {
    let bound = |keys: [&str; 2]| keys.iter().filter_map(|&key| schema[key].as_f64()).find(|n| n.abs() < 1e9);
    let max = bound(["exclusiveMaximum", "maximum"]);
    let min = bound(["exclusiveMinimum", "minimum"]).unwrap_or(max.unwrap_or(0.0).min(0.0) - 100.0);
    let share = f64::from(rng.u8(..=16)) / 16.0;
    json!(((min + (max.unwrap_or(min + 200.0) - min) * share) * 1e4).round() / 1e4)
}

fn string(schema: &Value, rng: &mut Rng) -> String {
    const DATE: &str = "(199|202)[0-9]-(0[1-9]|1[0-2])-(0[1-9]|[12][0-8])";
    let pattern = match schema["format"].as_str() {
        Some("date") => DATE,
        Some("date-time") => &format!(r"{DATE}T[01][0-9](:[0-5][0-9]){{2}}(\.[0-9]{{1,3}})?(Z|[+-]0[0-9]:[03]0)"),
        Some("uuid") => "[0-9a-f]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-f]{12}",
        Some("uri") => r"https?://[a-z]+\.example(/[a-z%20]*)?(\?q=[0-9])?(#top)?",
        Some("ipv4") => r"192\.0\.2\.[1-9]",
        _ => schema["pattern"].as_str().unwrap_or_default(),
    };
    if pattern.is_empty() {
        return (0..size(schema, "Length", 4, rng)).map(|_| CHARACTERS[rng.usize(..CHARACTERS.len())]).collect();
    }
    matching(&regex_syntax::parse(&pattern.replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]")).unwrap(), rng)
}

fn matching(pattern: &Hir, rng: &mut Rng) -> String {
    match pattern.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let range = rng.choice(class.ranges()).unwrap();
            rng.char(range.start()..=range.end()).into()
        }
        HirKind::Repetition(repeat) => {
            let count = rng.u32(repeat.min..=repeat.max.unwrap_or(repeat.min + 3));
            (0..count).map(|_| matching(&repeat.sub, rng)).collect()
        }
        HirKind::Capture(group) => matching(&group.sub, rng),
        HirKind::Concat(parts) => parts.iter().map(|part| matching(part, rng)).collect(),
        HirKind::Alternation(choices) => matching(rng.choice(choices).unwrap(), rng),
        _ => String::new(),
    }
}

/// Any JSON value, nested at most `depth` levels.
pub fn any(rng: &mut Rng, depth: usize) -> Value {
    const EDGES: &[i64] = &[0, 1, -1, 6, 13, 127, 128, -129, 255, 256, 65_536, 1 << 31, 1 << 32, i64::MIN];
    match rng.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => EDGES[rng.usize(..EDGES.len())].into(),
        3 => (f64::from(rng.i8(..)) / 4.0).into(),
        4 => string(&Value::Null, rng).into(),
        5 => (0..rng.u8(..3)).map(|_| any(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..3)).map(|_| (string(&Value::Null, rng), any(rng, depth - 1))).collect(),
    }
}

/// Makes one small change somewhere in `value`. The result may still be valid.
pub fn mutate(value: &mut Value, rng: &mut Rng) {
    let child = match value {
        Value::Array(items) => rng.choice(items.iter_mut()),
        Value::Object(members) => rng.choice(members.values_mut()),
        _ => None,
    };
    if let Some(child) = child.filter(|_| rng.u8(..4) > 0) {
        return mutate(child, rng);
    }
    match (rng.u8(..8), &mut *value) {
        (0, _) => *value = Value::Null,
        (1, _) => *value = if rng.bool() { json!([value]) } else { value.to_string().into() },
        (3.., Value::Number(number)) => {
            let step = if rng.bool() { 1 } else { -1 };
            let whole = number.as_i64().filter(|_| rng.bool()).and_then(|whole| whole.checked_add(step));
            let near = number.as_f64().filter(|near| near.abs() < 1e6).unwrap_or(0.0);
            *value = whole.map_or(json!(((near + step as f64 / 2.0) * 1e4).round() / 1e4), Value::from);
        }
        (3, Value::String(text)) => *text = text.to_uppercase(),
        (4.., Value::String(text)) => *text = edit(text, &["", "0", "9", "a", " ", "-", ":", "é", "\n", "٣"], rng),
        (3..6, Value::Array(items)) if !items.is_empty() => items.push(items[rng.usize(..items.len())].clone()),
        (6.., Value::Array(items)) => drop(items.pop()),
        (3, Value::Object(members)) => drop(members.insert(string(&Value::Null, rng), any(rng, 1))),
        (change @ 4.., Value::Object(members)) if !members.is_empty() => {
            let mut entries: Vec<_> = std::mem::take(members).into_iter().collect();
            let at = rng.usize(..entries.len());
            match change {
                4 => drop(entries.remove(at)),
                5 => entries[at].0 = edit(&entries[at].0, &["", "s", "0", "-"], rng),
                _ => rng.shuffle(&mut entries),
            }
            members.extend(entries);
        }
        _ => *value = any(rng, 2),
    }
}

/// The same JSON value in other text: with whitespace, needless escapes, and `3.0` for `3`.
pub fn respell(value: &Value, rng: &mut Rng) -> String {
    let text = match value {
        Value::String(text) if rng.u8(..3) == 0 => {
            format!("\"{}\"", text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>())
        }
        Value::Number(number) if number.as_i64().is_some_and(|whole| whole.unsigned_abs() < 1 << 40) => {
            format!("{number}{}", ["", ".0", "e0", ".00E+0"][rng.usize(..4)])
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| respell(item, rng)).collect::<Vec<_>>().join(","))
        }
        Value::Object(members) => {
            let members = members.iter().map(|(key, item)| respell(&json!(key), rng) + ":" + &respell(item, rng));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    };
    let [before, after] = [(); 2].map(|()| ["", "", " ", "\r\n\t"][rng.usize(..4)]);
    format!("{before}{text}{after}")
}

/// `text` with one slip of syntax, or cut short. The result may still be JSON.
pub fn mangle(text: &str, rng: &mut Rng) -> String {
    const PIECES: &[&str] = &[
        "", "", "{", "}", "[", "]", ",", ":", "\"", "\\", "\\u", "\\ud83d", "\\udc00", "0", "-", "+", ".", "e", "null",
        "tru", "NaN", " ", "\n", "\0", "\u{c}", "\u{a0}", "\u{feff}", "'", "//",
    ];
    let mangled = edit(text, PIECES, rng);
    if rng.u8(..4) == 0 { mangled.chars().take(rng.usize(..=text.len())).collect() } else { mangled }
}

/// Puts one of `pieces` before a character, or in its place.
fn edit(text: &str, pieces: &[&str], rng: &mut Rng) -> String {
    let at = rng.usize(..=text.chars().count());
    let rest = text.chars().skip(at + rng.usize(..2));
    text.chars().take(at).chain(pieces[rng.usize(..pieces.len())].chars()).chain(rest).collect()
}
