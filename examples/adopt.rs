//! A struct that already had serde, schemars and garde, with only `Contract` added.
//!
//! `cargo run --example adopt`

use contract_core::{Accepted, Contract, Error, Script};

/// Sign the customer up.
#[derive(Debug, Contract, serde::Deserialize, schemars::JsonSchema, garde::Validate)]
struct Signup {
    #[garde(email)]
    email: String,
    #[garde(range(min = 1, max = 5))]
    #[schemars(description = "How many people will use the account.")]
    seats: u8,
    #[garde(skip)]
    #[schemars(skip)]
    is_admin: bool,
}

fn sign_up() -> Result<Accepted<Signup>, Error> {
    let model = Script::new()
        .say(r#"{"email": "ops at example.com", "seats": 200, "is_admin": true}"#)
        .say(r#"{"email": "ops@example.com", "seats": 2}"#);
    Signup::request("Two seats for ops@example.com, please.").run(&model)
}

fn main() -> Result<(), Error> {
    let Signup { email, seats, is_admin } = sign_up()?.value;
    println!("{email}: {seats} seats, admin: {is_admin}");
    Ok(())
}

#[test]
fn the_first_reply_is_repaired() {
    let signup = sign_up().unwrap().value;
    assert_eq!((signup.seats, signup.is_admin), (2, false));
}
