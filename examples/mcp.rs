//! An `rmcp` tool whose arguments are a contract. Bad ones come back as a result with `isError`,
//! which a model can read and correct.
//!
//! `cargo run --features frameworks --example mcp` runs the server and a client in one process.

use contract_core::exchange::BoxError;
use contract_core::{Checked, Contract};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolRequestParams;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde_json::{Value, json};

#[derive(Debug, Contract)]
#[contract(rule(last_page >= first_page, "last_page must not come before first_page"))]
struct Excerpt {
    #[contract(range(min = 1))]
    first_page: u32,
    last_page: u32,
}

#[derive(Clone)]
struct Printer;

#[tool_router]
impl Printer {
    #[tool(description = "Print some pages.")]
    fn print(&self, Parameters(excerpt): Parameters<Checked<Excerpt>>) -> String {
        format!("printed {} pages", excerpt.last_page - excerpt.first_page + 1)
    }
}

#[tool_handler]
impl ServerHandler for Printer {}

/// The tool's schema, and for each of `calls` whether it was an error and what came back.
async fn session(calls: &[Value]) -> Result<(Value, Vec<(bool, String)>), BoxError> {
    let (near, far) = tokio::io::duplex(4096);
    let (server, client) = tokio::join!(Printer.serve(far), ().serve(near));
    let (_server, client) = (server?, client?);
    let tools = client.list_all_tools().await?;
    let mut results = Vec::new();
    for arguments in calls {
        let call =
            CallToolRequestParams::new("print").with_arguments(arguments.as_object().cloned().unwrap_or_default());
        let result = client.call_tool(call).await?;
        let text = result.content.iter().filter_map(|block| Some(block.as_text()?.text.clone())).collect();
        results.push((result.is_error == Some(true), text));
    }
    Ok((json!(tools[0].input_schema), results))
}

fn calls() -> [Value; 2] {
    [json!({ "first_page": 9, "last_page": 3, "colour": true }), json!({ "first_page": 3, "last_page": 9 })]
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let (schema, results) = session(&calls()).await?;
    println!("{schema:#}");
    for (arguments, (is_error, text)) in calls().iter().zip(results) {
        println!("\n{arguments}\nisError: {is_error}\n{text}");
    }
    Ok(())
}

#[tokio::test]
async fn bad_arguments_are_a_correctable_error() {
    let (schema, results) = session(&calls()).await.unwrap();
    assert_eq!(schema["properties"]["first_page"]["minimum"], 1);
    assert_eq!(schema["additionalProperties"], false);
    let (is_error, text) = &results[0];
    assert!(is_error);
    assert!(text.contains("/colour: unknown key") && text.contains("must not come before"), "{text}");
    assert_eq!(results[1], (false, "printed 7 pages".to_owned()));
}
