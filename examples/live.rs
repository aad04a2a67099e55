//! Extracts a ticket with a real model. The key and the server come from the provider's usual
//! environment variables. It exits with 0 when accepted, 3 when refused and 1 on any other error.
//!
//! ```sh
//! OPENAI_BASE_URL=http://127.0.0.1:8080/v1 cargo run --features http --example live -- \
//!     --provider openai-compatible --model smollm2 "I was charged twice. Please tell Priya."
//! ```

fn main() -> std::process::ExitCode {
    contract_examples::cli::main(|ask, client| ask.run(client))
}
