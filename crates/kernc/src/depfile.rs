//! The rules for make and ninja that the `-M` flags ask for.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use kernc_source::{Database, Unit};
use rustc_hash::FxHashSet;

use crate::args::Depfile;

/// The rule that makes `target` depend on all that `units` read.
pub fn rule(db: &Database, flags: &Depfile, target: &Path, units: &[Unit]) -> Vec<u8> {
    let mut seen = FxHashSet::default();
    let mut text = if flags.targets.is_empty() { escape(target) } else { flags.targets.join(&b' ') };
    let mut phony_rules = Vec::new();
    text.push(b':');
    for &unit in units {
        for (file, is_system) in kernc_compile::files_read(db, unit) {
            let path = file.path(db);
            // kernc's own headers are on no disk, so make would always find them out of date.
            if (is_system && flags.omits_system_headers)
                || path.starts_with(kernc_headers::DIR)
                || !seen.insert(file)
            {
                continue;
            }
            let name = escape(path);
            text.extend([if seen.len() == 1 { b" ".as_slice() } else { b" \\\n  " }, &name].concat());
            if flags.has_phony_targets && file != unit.main_file {
                phony_rules.extend([&name, b":\n".as_slice()].concat());
            }
        }
    }
    text.push(b'\n');
    text.extend(phony_rules);
    text
}

/// A file's name as make reads it. A backslash is special only before a blank.
pub fn escape(path: &Path) -> Vec<u8> {
    let mut escaped = Vec::new();
    let mut backslashes = 0;
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            b' ' | b'\t' => escaped.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'#' | b':' => escaped.push(b'\\'),
            b'$' => escaped.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        escaped.push(byte);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_escaped_for_make() {
        assert_eq!(escape(Path::new(r"a b#c$d\e\ f:")), br"a\ b\#c$$d\e\\\ f\:");
    }
}
