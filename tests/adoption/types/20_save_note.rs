use schemars::JsonSchema;
use serde::Deserialize;
use serde::Deserializer;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct SaveNote {
    pub content: String,
    /// Comma-separated tags.
    #[serde(default, deserialize_with = "comma_list")]
    #[schemars(with = "String")]
    pub tags: Vec<String>,
}

fn comma_list<'de, T: Deserializer<'de>>(de: T) -> Result<Vec<String>, T::Error> {
    let raw = String::deserialize(de)?;
    Ok(raw.split(',').map(str::trim).filter(|s| !s.is_empty()).map(String::from).collect())
}

pub type Subject = SaveNote;

pub const VALID: &[&str] = &[r#"{"content":"Renew the domain"}"#, r#"{"content":"Rotate logs","tags":"ops, weekly"}"#];

pub const INVALID: &[&str] = &[r#"{"content":"x","tags":["ops"]}"#];
