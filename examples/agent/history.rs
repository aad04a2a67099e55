//! The conversation, as a JSON file.

use std::io::{ErrorKind, Write};
use std::path::Path;

use contract_core::Message;
use contract_core::exchange::BoxError;

/// A file that does not exist yet is a new conversation.
pub fn load(file: &Path) -> Result<Vec<Message>, BoxError> {
    let read = || match std::fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        text => Ok(serde_json::from_str(text?.trim_start_matches('\u{feff}'))?),
    };
    read().map_err(|error: BoxError| format!("cannot read the history {}: {error}", file.display()).into())
}

/// Replaces the file in one step, so that a crash cannot leave half a history.
pub fn save(file: &Path, history: &[Message]) -> Result<(), BoxError> {
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    draft.write_all(&serde_json::to_vec_pretty(history)?)?;
    draft.persist(file)?;
    Ok(())
}
