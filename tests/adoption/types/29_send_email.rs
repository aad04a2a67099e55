use garde::Validate;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, Validate, contract_core::Contract)]
#[garde(allow_unvalidated)]
pub struct SendEmail {
    #[garde(length(min = 1), inner(email))]
    pub to: Vec<String>,
    #[garde(length(chars, max = 78), custom(single_line))]
    pub subject: String,
    pub body: String,
}

fn single_line(value: &str, _: &()) -> garde::Result {
    if value.contains('\n') { Err(garde::Error::new("must be one line")) } else { Ok(()) }
}

pub type Subject = SendEmail;

pub const VALID: &[&str] = &[
    r#"{"to":["ops@example.com"],"subject":"Report","body":"Attached."}"#,
    r#"{"to":["a@example.com","b@example.com"],"subject":"Hi","body":""}"#,
];

pub const INVALID: &[&str] =
    &[r#"{"to":[],"subject":"Hi","body":""}"#, r#"{"to":["a@example.com"],"subject":"a\nb","body":""}"#];
