//! A source file of a suite, and the settings in its comments.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{root, tools};

#[derive(Clone, Copy)]
pub enum Suite {
    Errors,
    Snapshots,
    Abi,
    Run,
    OpenCl,
}

pub struct Case {
    pub suite: Suite,
    pub path: PathBuf,
    /// The path from the repository's top folder.
    pub name: String,
    pub text: String,
}

impl Case {
    /// Those whose names contain `filter`.
    pub fn matching(filter: &str) -> Result<Vec<Self>> {
        let folders = [
            ("test_data/errors", Suite::Errors),
            ("test_data/snapshots", Suite::Snapshots),
            ("test_data/abi", Suite::Abi),
            ("test_data/opencl", Suite::OpenCl),
            ("test_data/run", Suite::Run),
            ("examples", Suite::Run),
        ];
        let mut cases = Vec::new();
        for (folder, suite) in folders {
            for path in tools::files(&root().join(folder), &["c", "cpp", "cu", "cl"]) {
                let name = path.strip_prefix(root())?.display().to_string();
                if name.contains(filter) && !name.contains("/support/") {
                    let suite =
                        if folder == "examples" && name.ends_with(".cl") { Suite::OpenCl } else { suite };
                    let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
                    cases.push(Self { suite, path, name, text });
                }
            }
        }
        Ok(cases)
    }

    pub fn dir(&self) -> &Path {
        self.path.parent().expect("a file is in a folder")
    }

    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().expect("there is always a last part")
    }

    /// The words of the lines `// KEY: ...`.
    pub fn setting(&self, key: &str) -> Vec<&str> {
        let prefix = format!("// {key}:");
        self.text
            .lines()
            .filter_map(|line| line.strip_prefix(&prefix))
            .flat_map(str::split_whitespace)
            .collect()
    }

    /// Runs in the file's folder, so that flags can name files, and so that outputs hold no path.
    pub fn compiler(&self, program: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.dir()).args(args).arg(self.file_name()).args(self.setting("flags"));
        command
    }

    /// `NAME.out`, if there is one.
    pub fn expected_output(&self) -> Option<PathBuf> {
        Some(self.path.with_extension("out")).filter(|path| path.exists())
    }

    pub fn runs_on(&self, device: &str) -> bool {
        let devices = self.setting("devices");
        devices.is_empty() || devices.contains(&device)
    }
}
