//! Reading a file of labelled cases.

use std::collections::HashMap;
use std::path::Path;
use std::{fmt, io};

use serde_json::{Map, Value};

use super::node::Node;
use crate::jsonl::{Lines, describe, members, no_mistyped_key};
use crate::report::text::quoted;
use crate::report::text::stable_hash;

/// How many slips an error lists.
const LISTED: usize = 20;

/// One line of a file of cases. Its `Debug` has only the name.
pub struct Case {
    name: String,
    input: String,
    own: Map<String, Value>,
    /// What finds the case in another report: a hash of its name, or else of its input.
    pub(super) id: String,
    /// A hash of the input and the label.
    pub(super) content: String,
    pub(super) expected: Node,
}

impl Case {
    /// Its `name`, or else its place among the cases, as in `case 7`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of `input`, or its JSON if it is not a string.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// A key of your own on the case's line.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.own.get(key)
    }

    /// `names` has the line of each name so far.
    fn parse(text: &[u8], line: usize, number: usize, names: &mut HashMap<String, usize>) -> Result<Self, String> {
        let (text, mut members) = members(text)?;
        no_mistyped_key(&members, &[("input", 2), ("expected", 2), ("name", 0)])?;
        let mut nodes = Node::parse(text)?.into_members();
        let (input, written) = nodes.remove("input").zip(members.remove("input")).ok_or("there is no `input`")?;
        let input = match input {
            Node::Null => return Err("`input` is null".to_owned()),
            Node::Text(text) => text.into_string(),
            _ => written.get().to_owned(),
        };
        let expected = nodes.remove("expected").ok_or("there is no `expected`")?;
        if expected.members().is_some_and(|members| members.is_empty()) {
            return Err("`expected` is empty, so any answer would be right".to_owned());
        }
        let name = match nodes.remove("name") {
            None | Some(Node::Null) => None,
            Some(Node::Text(name)) => Some(name.into_string()).filter(|name| !name.is_empty()),
            Some(Node::Number(name)) => Some(name),
            Some(_) => return Err("`name` must be a string".to_owned()),
        };
        if let Some(name) = &name
            && let Some(first) = names.insert(name.clone(), line)
        {
            return Err(format!("the name {} is also on line {first}", quoted(name)));
        }
        let own = members.into_iter().filter(|(key, _)| nodes.contains_key(key));
        let own = own.map(|(key, value)| Ok((key, serde_json::from_str(value.get())?)));
        Ok(Self {
            own: own.collect::<Result<_, _>>().map_err(|error| describe(&error))?,
            id: name.as_ref().map_or_else(|| hash(["input", &input]), |name| hash(["name", name])),
            content: hash([&input, &expected.to_string()]),
            name: name.unwrap_or_else(|| format!("case {number}")),
            input,
            expected,
        })
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case").field("name", &self.name).finish_non_exhaustive()
    }
}

pub(super) fn read(path: &Path) -> io::Result<Vec<Case>> {
    let (mut cases, mut names, mut slips, mut unlisted) = (Vec::new(), HashMap::new(), Vec::new(), 0);
    Lines::open(path)?.for_each(|line, text| {
        match text.and_then(|text| Case::parse(text, line, cases.len() + 1, &mut names)) {
            Ok(case) => cases.push(case),
            Err(slip) if slips.len() < LISTED => slips.push(format!("line {line}: {slip}")),
            Err(_) => unlisted += 1,
        }
    });
    if unlisted > 0 {
        slips.push(format!("and {unlisted} more"));
    }
    if slips.is_empty() && cases.is_empty() {
        slips.push("the file has no cases".to_owned());
    }
    if slips.is_empty() { Ok(cases) } else { Err(io::Error::new(io::ErrorKind::InvalidData, slips.join("\n"))) }
}

fn hash(parts: [&str; 2]) -> String {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0xff]));
    format!("{:016x}", stable_hash(bytes))
}
