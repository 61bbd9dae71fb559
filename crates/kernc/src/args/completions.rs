//! `kernc completions`: a script for each shell, and the answers that those scripts ask for.

use std::path::Path;

use super::parser::COMMANDS;
use super::{Invocation, table};

const SCRIPTS: [(&str, &str); 3] = [
    ("bash", include_str!("completions.bash")),
    ("zsh", include_str!("completions.zsh")),
    ("fish", include_str!("completions.fish")),
];

/// Among the answers, it tells the shell to offer files too.
const FILES: &str = ":files";

impl Invocation {
    /// The script for the shell that is named, or the answers for the words after `--`.
    pub fn completions(&self) -> Result<String, String> {
        if !self.program_args.is_empty() {
            return Ok(answers(
                &self.program_args.iter().map(|it| it.to_string_lossy().into()).collect::<Vec<_>>(),
            ));
        }
        let found = SCRIPTS.iter().find(|script| self.files().eq([Path::new(script.0)]));
        found
            .map(|script| script.1.into())
            .ok_or_else(|| "'kernc completions' takes bash, zsh or fish".into())
    }
}

/// A line for each word that the last of `words` may become.
fn answers(words: &[String]) -> String {
    let Some((current, before)) = words.split_last() else { return String::new() };
    let owned = |name: &str| name.to_owned();
    let values = before.last().map(|flag| table::values(flag)).unwrap_or_default();
    let (mut offers, with_files): (Vec<String>, bool) = if before.iter().any(|word| word == "--") {
        (Vec::new(), true)
    } else if before == ["completions"] {
        (SCRIPTS.map(|script| owned(script.0)).into(), false)
    } else if !values.is_empty() && table::takes_next_word(&before[before.len() - 1]) {
        (values, false)
    } else if let Some((flag, _)) = current.split_once('=') {
        (table::values(flag).iter().map(|value| format!("{flag}={value}")).collect(), false)
    } else if current.starts_with('-') {
        (table::names_starting(current).into_iter().map(owned).collect(), false)
    } else {
        (COMMANDS.into_iter().filter(|_| before.is_empty()).map(owned).collect(), true)
    };
    offers.retain(|offer| offer.starts_with(current));
    offers.extend(with_files.then(|| owned(FILES)));
    offers.iter().map(|offer| format!("{offer}\n")).collect()
}
