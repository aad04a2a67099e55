//! The cold debug build of a program with one struct, and the rebuild of a crate of 100. Each struct is read,
//! checked and described. The argument `cold` or `rebuild` runs that part alone.

use std::fs;
use std::path::{Path, PathBuf};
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

/// The folder of a new crate, with no source yet.
fn package(part: &str, name: &str, profile: &str, dependencies: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target").join(part).join(name);
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n{profile}\n[dependencies]\n{dependencies}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    folder
}

/// The seconds that a command of cargo's takes.
fn cargo(command: &str, folder: &Path) -> f64 {
    let mut cargo = Command::new("cargo");
    // A shared folder would be warm, and is not ours to clean.
    cargo.args([command, "--quiet"]).current_dir(folder).env("CARGO_TARGET_DIR", folder.join("target"));
    let start = Instant::now();
    assert!(cargo.status().unwrap().success());
    start.elapsed().as_secs_f64()
}

/// The seconds to build a program from nothing but fetched sources.
fn cold_build(name: &str, [dependencies, record, using]: [&str; 3], has_pattern: bool) -> f64 {
    let (mut dependencies, mut record) = (dependencies.to_owned(), record.to_owned());
    if has_pattern {
        // Only the peer has a feature to turn on.
        dependencies = dependencies.replace("'0.23', features = ['derive'", "'0.23', features = ['derive', 'regex'");
        record = record.replace("length(min = 1, max = 80)", r#"length(min = 1, max = 80), pattern("^[A-Z]")"#);
    }
    let folder = package("cold", name, "", &dependencies);
    let main = r#"fn main() { println!("{:?}", use_@(&std::env::args().collect::<String>()).1); }"#;
    fs::write(folder.join("src/main.rs"), [&record, using, main].concat().replace('@', "0")).unwrap();
    cargo("fetch", &folder);
    cargo("clean", &folder);
    cargo("build", &folder)
}

/// Sets up a crate, and gives the seconds that it takes to rebuild after each edit.
fn rebuilder(
    name: &str,
    [dependencies, record, using]: [&str; 3],
    used: bool,
    incremental: bool,
) -> impl Fn(u32) -> f64 {
    let profile = format!("[profile.dev.package.{name}]\nincremental = {incremental}");
    let folder = package("compile", name, &profile, dependencies);
    let item = if used { format!("{record}{using}\n") } else { record.to_owned() };
    let source: String = (0..100).map(|number| item.replace('@', &number.to_string())).collect();
    let build = move |edit: u32| {
        fs::write(folder.join("src/lib.rs"), format!("{source}pub fn edited() -> u32 {{ {edit} }}\n")).unwrap();
        cargo("build", &folder)
    };
    build(0);
    build
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("cold") => cold_builds(),
        Some("rebuild") => rebuilds(),
        Some(other) => panic!("`{other}` is neither `cold` nor `rebuild`"),
        None => {
            cold_builds();
            println!();
            rebuilds();
        }
    }
}

fn cold_builds() {
    println!("| Cold build | contract | serde + schemars + garde | Ours ÷ theirs |\n|---|---:|---:|---:|");
    for (label, has_pattern) in [("One contract", false), ("The same with a pattern", true)] {
        let (ours, peer) = (cold_build("ours", OURS, has_pattern), cold_build("peer", PEER, has_pattern));
        println!("| {label} | {ours:.1} s | {peer:.1} s | {:.2} |", ours / peer);
    }
}

fn rebuilds() {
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
