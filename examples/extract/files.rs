//! Reading the inputs, and creating the outputs without losing anything.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The text as it is saved, with any BOM and CRLF, so that spans are offsets in the file.
pub fn read(path: &Path) -> io::Result<String> {
    let advice = "save it as UTF-8 text, or use pdftotext for a PDF";
    match String::from_utf8(fs::read(path)?) {
        Ok(text) if !text.contains('\0') => Ok(text),
        Ok(_) => Err(io::Error::other(format!("it has NUL bytes, as UTF-16 and binary files do; {advice}"))),
        Err(error) => Err(io::Error::other(format!("{error}; {advice}"))),
    }
}

/// Empties neither output until both are known to be safe to write.
pub fn create(outputs: [&Path; 2], inputs: &[PathBuf], force: bool) -> Result<[File; 2], String> {
    let refuse = |path: &Path, why: &dyn std::fmt::Display| format!("cannot write {}: {why}", path.display());
    for path in outputs {
        if inputs.iter().any(|input| is_same_file(input, path)) {
            return Err(refuse(path, &"it is an input"));
        }
        if !force && path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Err(refuse(path, &"it exists; name another path, or pass --force"));
        }
    }
    for path in outputs {
        File::options().append(true).create(true).open(path).map_err(|error| refuse(path, &error))?;
    }
    if is_same_file(outputs[0], outputs[1]) {
        return Err(refuse(outputs[1], &"--jsonl and --html name the same file"));
    }
    let [first, second] = outputs.map(|path| File::create(path).map_err(|error| refuse(path, &error)));
    Ok([first?, second?])
}

/// Sees through links. The comparison opens its files, so pipes are kept out of it.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}
