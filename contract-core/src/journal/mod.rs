//! Failed attempts kept in a file, and run again as tests.
//!
//! Start at [`Journal`], which writes the file, and [`Cases`], which reads and replays it.
//!
//! ```
//! use contract_core::{Contract, Journal, Script, journal};
//!
//! #[derive(Contract)]
//! struct Rating {
//!     stars: u8,
//! }
//!
//! let path = std::env::temp_dir().join(format!("ratings-{}.jsonl", std::process::id()));
//! let journal = Journal::open(&path)?;
//! let model = Script::new().say("Four stars!").say(r#"{"stars": 4}"#);
//! Rating::request("Good, but late.").journal(&journal).run(&model)?;
//!
//! // Later, in a test, with no model:
//! let report = journal::replay::<Rating>(&path)?;
//! assert_eq!(report.cases(), 1);
//! # std::fs::remove_file(path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod case;
mod cases;
mod fields;
mod record;
mod report;
mod write;

pub use case::{Case, Outcome};
pub use cases::{BadLine, Cases, replay};
pub use report::{Change, ReplayError, Report, Tally};
pub use write::Journal;
