//! `compile_commands.json` and `compile_flags.txt`: the arguments that files are compiled with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use crate::files::real_path;

/// Where they are looked for, in a file's folder and in each above it.
pub const NAMES: [&str; 3] = ["compile_commands.json", "build/compile_commands.json", "compile_flags.txt"];

/// The programs that a build puts before the compiler.
const LAUNCHERS: [&str; 3] = ["ccache", "sccache", "distcc"];

#[derive(Default)]
pub struct Command {
    pub directory: PathBuf,
    /// Without the compiler's name.
    pub arguments: Vec<String>,
}

#[derive(Default)]
pub struct Commands {
    /// By the source's real path. Of several for one source, the first.
    pub sources: BTreeMap<PathBuf, Rc<Command>>,
    /// Those of `compile_flags.txt`, which are for any file.
    common: Option<Rc<Command>>,
}

fn entry(entry: &Value, folder: &Path) -> Option<(PathBuf, Rc<Command>)> {
    let directory = folder.join(entry["directory"].as_str()?);
    let words = match entry["arguments"].as_array() {
        Some(words) => words.iter().map(|word| word.as_str().map(String::from)).collect::<Option<_>>()?,
        None => shlex::split(entry["command"].as_str()?)?,
    };
    let is_launcher = |word: &String| LAUNCHERS.iter().any(|launcher| Path::new(word).ends_with(launcher));
    let arguments = words.into_iter().skip_while(is_launcher).skip(1).collect();
    Some((real_path(&directory.join(entry["file"].as_str()?)), Rc::new(Command { directory, arguments })))
}

/// How many names two paths share at their start.
pub fn nearness(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

impl Commands {
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
        let text = text.trim_start_matches('\u{feff}');
        let folder = path.parent().unwrap_or(path);
        if path.extension().is_some_and(|extension| extension == "txt") {
            let arguments =
                text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
            return Ok(Self {
                sources: BTreeMap::new(),
                common: Some(Rc::new(Command { directory: folder.into(), arguments })),
            });
        }
        let entries: Vec<Value> = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let read = |(index, it)| {
            entry(it, folder)
                .ok_or_else(|| format!("entry {} lacks its directory, file or command", index + 1))
        };
        let mut sources = BTreeMap::new();
        for read in entries.iter().enumerate().map(read) {
            let (source, command) = read?;
            sources.entry(source).or_insert(command);
        }
        Ok(Self { sources, common: None })
    }

    /// The file's own command, or else that of the nearest source that `is_like` it.
    pub fn command(&self, path: &Path, is_like: impl Fn(&Path) -> bool) -> Option<Rc<Command>> {
        let alike = self.sources.iter().rev().filter(|(source, _)| is_like(source));
        let nearest = || Some(alike.max_by_key(|(source, _)| nearness(source, path))?.1);
        self.sources.get(path).or_else(nearest).or(self.common.as_ref()).cloned()
    }
}
