use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum BrowserAction {
    /// Load a page in the current tab.
    Navigate {
        url: Url,
    },
    Click {
        selector: String,
    },
    Type {
        selector: String,
        text: String,
        #[serde(default)]
        submit: bool,
    },
    GoBack,
}

pub type Subject = BrowserAction;

pub const VALID: &[&str] = &[
    r#"{"action":"navigate","url":"https://example.com/"}"#,
    r#"{"action":"type","selector":"input","text":"shoes"}"#,
    r#"{"action":"go_back"}"#,
];

pub const INVALID: &[&str] = &[r#"{"action":"hover"}"#, r#"{"action":"navigate","url":"home"}"#];
