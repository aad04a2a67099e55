//! From a value to its [`Node`]. It follows serde_json, but for numbers, quotes and `Result`s.

use std::collections::BTreeMap;

use serde::ser::{self, Error as _, Serialize};
use serde_json::Error;

use super::node::{Node, Text};

type Result<T = Node> = std::result::Result<T, Error>;

pub fn to_node<T: Serialize + ?Sized>(value: &T) -> Result {
    let node = value.serialize(Serializer)?;
    #[cfg(feature = "rust_decimal")]
    if matches!(node, Node::Text(_)) && is_decimal::<T>() && node.digits().is_some() {
        return Ok(Node::Number(into_key(node)));
    }
    Ok(node)
}

/// A `Decimal` serialises as a string, so only its type tells it from one. That may be behind a pointer, and
/// need not be `'static`, so it has a name and no `TypeId`.
#[cfg(feature = "rust_decimal")]
fn is_decimal<T: ?Sized>() -> bool {
    std::any::type_name::<T>().contains(std::any::type_name::<rust_decimal::Decimal>())
}

fn into_key(node: Node) -> String {
    if let Node::Text(text) | Node::Quote(text) = node { text.into_string() } else { node.to_string() }
}

fn tagged(variant: Option<&str>, node: Node) -> Node {
    match variant {
        Some(variant) => Node::Map([(variant.to_owned(), node)].into()),
        None => node,
    }
}

struct Serializer;

macro_rules! scalars {
    ($($method:ident($($name:tt: $type:ty),*) => $node:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result {
            Ok($node)
        }
    )*};
}

macro_rules! numbers {
    ($($method:ident $type:ty)*) => { scalars! { $($method(value: $type) => Node::Number(value.to_string());)* } };
}

impl ser::Serializer for Serializer {
    type Ok = Node;
    type Error = Error;
    type SerializeSeq = List;
    type SerializeTuple = List;
    type SerializeTupleStruct = List;
    type SerializeTupleVariant = List;
    type SerializeMap = Object;
    type SerializeStruct = Object;
    type SerializeStructVariant = Object;

    numbers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    scalars! {
        serialize_f32(value: f32) => if value.is_finite() { Node::Number(value.to_string()) } else { Node::Null };
        serialize_f64(value: f64) => if value.is_finite() { Node::Number(value.to_string()) } else { Node::Null };
        serialize_bool(value: bool) => Node::Bool(value);
        serialize_char(value: char) => Node::Text(Text::new(value));
        serialize_str(value: &str) => Node::Text(Text::new(value));
        serialize_bytes(bytes: &[u8]) => to_node(bytes)?;
        serialize_none() => Node::Null;
        serialize_unit() => Node::Null;
        serialize_unit_struct(_: &'static str) => Node::Null;
        serialize_unit_variant(_: &'static str, _: u32, variant: &'static str) => Node::Text(Text::new(variant));
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        to_node(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        to_node(value)
    }

    fn serialize_newtype_variant<T>(self, name: &'static str, _: u32, variant: &'static str, value: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        let node = to_node(value)?;
        let is_transparent = name == "Result" && (variant == "Ok" || node.is_rejected());
        Ok(tagged((!is_transparent).then_some(variant), node))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List> {
        Ok(List::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<List> {
        Ok(List::default())
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<List> {
        Ok(List::default())
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<List> {
        Ok(List { variant: Some(variant), ..List::default() })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Object> {
        Ok(Object::default())
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Object> {
        Ok(Object { name: Some(name), ..Object::default() })
    }

    fn serialize_struct_variant(self, name: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Object> {
        Ok(Object { name: Some(name), variant: Some(variant), ..Object::default() })
    }
}

#[derive(Default)]
struct List {
    variant: Option<&'static str>,
    items: Vec<Node>,
}

macro_rules! lists {
    ($($trait:ident $method:ident)*) => {$(
        impl ser::$trait for List {
            type Ok = Node;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.items.push(to_node(value)?);
                Ok(())
            }

            fn end(self) -> Result {
                Ok(tagged(self.variant, Node::List(self.items)))
            }
        }
    )*};
}

lists! {
    SerializeSeq serialize_element SerializeTuple serialize_element
    SerializeTupleStruct serialize_field SerializeTupleVariant serialize_field
}

#[derive(Default)]
struct Object {
    /// A map has none.
    name: Option<&'static str>,
    variant: Option<&'static str>,
    key: String,
    members: BTreeMap<String, Node>,
}

impl Object {
    fn insert<T: Serialize + ?Sized>(&mut self, key: String, value: &T) -> Result<()> {
        self.members.insert(key, to_node(value)?);
        Ok(())
    }

    fn finish(self) -> Result {
        let Self { name, variant, mut members, .. } = self;
        let has = |keys: &[&str]| keys.iter().all(|key| members.contains_key(*key));
        let (is_quote, is_rejection) = (has(&["text", "start", "end"]), has(&["faults", "stop_class"]));
        let mut text = |key| members.remove(key).map(into_key).unwrap_or_default();
        let node = match name {
            None => Node::Map(members),
            Some("Quote") if is_quote => Node::Quote(Text::new(text("text"))),
            Some("Rejection") if is_rejection => Node::Rejected,
            // A `RawValue`, or a `Number` under `arbitrary_precision`, is one field of JSON text.
            Some(name) if name.starts_with("$serde_json::") => Node::parse(&text(name)).map_err(Error::custom)?,
            Some(_) => Node::Struct(members),
        };
        Ok(tagged(variant, node))
    }
}

impl ser::SerializeMap for Object {
    type Ok = Node;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.key = into_key(to_node(key)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let key = std::mem::take(&mut self.key);
        self.insert(key, value)
    }

    fn end(self) -> Result {
        self.finish()
    }
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Object {
            type Ok = Node;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
                self.insert(key.to_owned(), value)
            }

            fn skip_field(&mut self, key: &'static str) -> Result<()> {
                self.members.insert(key.to_owned(), Node::Skipped);
                Ok(())
            }

            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
