//! No error and no default log shows a prompt, a source, a reply or a key.
