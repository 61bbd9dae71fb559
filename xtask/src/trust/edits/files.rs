//! One state of a program's files, and saving it as editors do.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;

use crate::trust::random::Random;

/// The first holds the sources. The others are on the include path, in this order.
pub const FOLDERS: [&str; 3] = ["src", "early", "late"];

/// The text at each path, which is one of [`FOLDERS`] and a name.
#[derive(Clone, Default, PartialEq)]
pub struct Files(pub BTreeMap<String, Rc<str>>);

impl Files {
    /// Makes `dir` hold these files in place of `old`. A folder comes with its first file and goes with its last.
    pub fn save(&self, old: &Self, dir: &Path, random: &mut Random) -> Result<()> {
        for (name, text) in self.0.iter().filter(|&(name, text)| old.0.get(name) != Some(text)) {
            let (path, draft) = (dir.join(name), dir.join("draft"));
            fs::create_dir_all(path.parent().expect("it is in a folder"))?;
            if random.percent(50) {
                fs::write(&path, &**text)?;
            } else {
                fs::write(&draft, &**text)?;
                fs::rename(draft, path)?;
            }
        }
        for name in old.0.keys().filter(|&name| !self.0.contains_key(name)) {
            let path = dir.join(name);
            fs::remove_file(&path)?;
            _ = fs::remove_dir(path.parent().expect("it is in a folder"));
        }
        Ok(())
    }
}
