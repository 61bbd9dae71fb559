//! The linker's errors, in the user's terms.

use std::cmp::Reverse;

use kernc_source::packages;

use crate::memory_file::MemoryFile;

/// Rewrites the linker's message with the names that the user knows.
pub(crate) fn explain(message: &str, memory_files: &[MemoryFile]) -> String {
    // Longer paths go first, since descriptor 1's is the start of descriptor 10's.
    let mut files: Vec<_> = memory_files.iter().collect();
    files.sort_by_key(|file| Reverse(file.path().len()));
    let message = files.iter().fold(message.to_owned(), |text, file| text.replace(&file.path(), file.name));

    let undefined = message.split_once("Undefined symbol ").and_then(|(_, rest)| {
        let (symbol, rest) = rest.split_once(", referenced by")?;
        Some(format!("undefined reference to '{symbol}' in {}", rest.lines().nth(1)?.trim()))
    });
    let absent = message.split_once("Couldn't find library `").and_then(|(_, rest)| {
        let (name, _) = rest.split_once('`')?;
        Some(format!("cannot find the library for '-l{name}'{}", packages::advice_for_link_name(name)))
    });
    let too_far = message
        .contains("outside of bounds")
        .then(|| "the program is too large: its code and static data exceed 2 GiB".to_owned());
    // A diagnostic is one line, with its causes after colons.
    undefined
        .or(absent)
        .or(too_far)
        .unwrap_or_else(|| message.trim_end().replace("\n  Caused by:", "").replace("\n    ", ": "))
}
