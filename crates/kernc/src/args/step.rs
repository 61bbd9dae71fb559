//! The command line spelt again, for `--dryrun`. sccache runs that, and reads it as GCC's: so a flag that
//! GCC lacks is one word, and no options file is left.

use kernc_compile::Emit;

use super::Invocation;

/// These take their value as the next word. sccache knows which of them cannot change an object.
const APART: &str = "-o -x -I -isystem -iquote -idirafter -include -MF -MT -MQ";

/// A flag of these `names` with its value.
pub(super) fn spell(names: &str, value: Option<&str>) -> Vec<String> {
    let first = names.split(' ').next().unwrap_or_default();
    // GCC gives some of nvcc's short names, such as `-G`, another meaning.
    let long = names.split(' ').find(|name| name.starts_with("--")).unwrap_or(first);
    match value {
        None => vec![long.into()],
        Some(value) if APART.split(' ').any(|name| name == first) => vec![first.into(), value.into()],
        Some(value) if matches!(first, "-D" | "-U") => vec![format!("{first}{value}")],
        Some(value) => vec![format!("{long}={value}")],
    }
}

impl Invocation {
    /// The arguments that do the same.
    pub fn step(&self) -> impl Iterator<Item = String> {
        let makes_no_code =
            matches!(self.emit, None | Some(Emit::Nothing | Emit::Dependencies | Emit::Preprocessed));
        self.words
            .iter()
            .filter(|word| *word != "--compile")
            .cloned()
            .chain((!makes_no_code).then(|| "-c".into()))
    }
}
