//! Owner ids checked against a real SQLite database, in a verify step.
//!
//! `cargo run --features sqlite --example database`

use contract_core::{Accepted, Code, Contract, Error, Fault, Kind, Policy, Script};
use rusqlite::Connection;

/// Assign the ticket.
#[derive(Debug, Contract)]
struct Assignment {
    #[contract(non_empty)]
    owner: String,
}

fn database() -> rusqlite::Result<Connection> {
    let db = Connection::open_in_memory()?;
    db.execute_batch(
        "CREATE TABLE owners (id TEXT PRIMARY KEY); INSERT INTO owners VALUES ('alice'), ('bob'), ('priya');",
    )?;
    Ok(db)
}

fn owner_exists(db: &Connection, assignment: &Assignment) -> rusqlite::Result<Vec<Fault>> {
    // The id is the model's text, so it goes in as a parameter.
    let exists = db.prepare_cached("SELECT 1 FROM owners WHERE id = ?1")?.exists([&assignment.owner])?;
    Ok(if exists { Vec::new() } else { vec![Fault::new("owner", Code::UnknownId, "nobody has this id")] })
}

fn assign(db: &Connection, replies: &[&str]) -> Result<Accepted<Assignment>, Error> {
    let model = replies.iter().fold(Script::new(), |script, owner| script.say(format!(r#"{{"owner": "{owner}"}}"#)));
    Assignment::request("Please give this to Priya.")
        .verify(|assignment| owner_exists(db, assignment))
        .policy(Policy::default().ask_afresh(Kind::Invalid, 1))
        .run(&model)
}

fn outcomes() -> rusqlite::Result<Vec<String>> {
    let db = database()?;
    let mut outcomes =
        vec![assign(&db, &["priya"]), assign(&db, &["pria", "priya"]), assign(&db, &["pria", "x' OR '1'='1"])];
    db.execute_batch("DROP TABLE owners")?;
    outcomes.push(assign(&db, &["priya"]));
    let line = |outcome| match outcome {
        Ok(Accepted { value: Assignment { owner }, evidence, .. }) => {
            format!("accepted {owner} on attempt {}", evidence.attempts().len())
        }
        Err(Error::Refused(refusal)) => format!("refused: {}", refusal.rejection().faults()[0]),
        Err(Error::Verify(outage)) => format!("no verdict, as the database failed: {outage}"),
        Err(other) => other.to_string(),
    };
    Ok(outcomes.into_iter().map(line).collect())
}

fn main() -> rusqlite::Result<()> {
    println!("The replies come from a scripted model.\n{}", outcomes()?.join("\n"));
    Ok(())
}

#[test]
fn an_outage_is_neither_a_pass_nor_a_refusal() {
    let expected = [
        "accepted priya on attempt 1",
        "accepted priya on attempt 2",
        "refused: /owner: nobody has this id",
        "no verdict, as the database failed: no such table: owners",
    ];
    assert_eq!(outcomes().unwrap(), expected);
}
