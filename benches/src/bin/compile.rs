//! The debug rebuild of a crate of 100 structs, each of which is read, checked and described.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use contract_benches::timing::least;

const OURS: [&str; 3] = [
    concat!("contract-core = { path = '", env!("CARGO_MANIFEST_DIR"), "/../contract-core' }"),
    r#"
/// A record.
#[derive(contract_core::Contract)]
pub struct Record@ {
    /// Its title.
    #[contract(length(min = 1, max = 80))]
    pub title_@: String,
    #[contract(range(min = 1, max = 5))]
    pub urgency: u8,
    #[contract(range(min = 0.0, max = 1.0))]
    pub score: f64,
    pub done: bool,
    pub note: Option<String>,
    #[contract(length(max = 10))]
    pub tags: Vec<String>,
}
"#,
    "pub fn use_@(text: &str) -> (Option<Record@>, contract_core::Schema) {
        use contract_core::Contract;
        (Record@::check(text, \"stop\").ok(), Record@::schema())
    }",
];

const PEER: [&str; 3] = [
    "garde = { version = '0.23', features = ['derive'] }\nschemars = '1.2'\nserde = { version = '1', features = ['derive'] }\nserde_json = '1'",
    r#"
/// A record.
#[derive(serde::Deserialize, schemars::JsonSchema, garde::Validate)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Record@ {
    /// Its title.
    #[garde(length(min = 1, max = 80))]
    pub title_@: String,
    #[garde(range(min = 1, max = 5))]
    pub urgency: u8,
    #[garde(range(min = 0.0, max = 1.0))]
    pub score: f64,
    pub done: bool,
    pub note: Option<String>,
    #[garde(length(max = 10))]
    pub tags: Vec<String>,
}
"#,
    "pub fn use_@(text: &str) -> (Option<Record@>, schemars::Schema) {
        let value = serde_json::from_str(text).ok().filter(|value| garde::Validate::validate(value).is_ok());
        (value, schemars::schema_for!(Record@))
    }",
];

/// Sets up a crate, and gives the seconds that it takes to rebuild after each edit.
fn rebuilder(
    name: &str,
    [dependencies, record, using]: [&str; 3],
    used: bool,
    incremental: bool,
) -> impl Fn(u32) -> f64 {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/compile").join(name);
    fs::create_dir_all(folder.join("src")).unwrap();
    let profile = format!("[profile.dev.package.{name}]\nincremental = {incremental}");
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n{profile}\n[dependencies]\n{dependencies}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    let item = if used { format!("{record}{using}\n") } else { record.to_owned() };
    let source: String = (0..100).map(|number| item.replace('@', &number.to_string())).collect();
    let build = move |edit: u32| {
        fs::write(folder.join("src/lib.rs"), format!("{source}pub fn edited() -> u32 {{ {edit} }}\n")).unwrap();
        let start = Instant::now();
        assert!(Command::new("cargo").args(["build", "--quiet"]).current_dir(&folder).status().unwrap().success());
        start.elapsed().as_secs_f64()
    };
    build(0);
    build
}

fn main() {
    println!("| Rebuild | contract | serde + schemars + garde | Ratio |\n|---|---:|---:|---:|");
    for (label, used, incremental) in [
        ("After a one-line edit", true, true),
        ("The whole crate", true, false),
        ("After a one-line edit, derives only", false, true),
        ("The whole crate, derives only", false, false),
    ] {
        let (ours, peer) = (rebuilder("ours", OURS, used, incremental), rebuilder("peer", PEER, used, incremental));
        // They take turns, so that a noisy moment does not fall on one alone.
        let (ours, peer): (Vec<_>, Vec<_>) = (1..=9).map(|edit| (ours(edit), peer(edit))).unzip();
        let (ours, peer) = (least(&ours), least(&peer));
        println!("| {label} | {ours:.2} s | {peer:.2} s | {:.2}× |", peer / ours);
    }
}
