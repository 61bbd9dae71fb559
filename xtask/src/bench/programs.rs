//! Lists of whole programs whose speed is measured.
//!
//! A `.programs` file has a line of words for each: `NAME cuda|opencl|host FOLDER BUILD [-- ARGS]`.
//! `BUILD` is the files and flags for a compiler, and `FOLDER`, from the list's own, is where it is built and run.
//! A CUDA and an OpenCL program of the same name run the same kernels on the same data.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Cuda,
    OpenCl,
    Host,
}

pub struct Program {
    pub name: String,
    pub dialect: Dialect,
    pub folder: PathBuf,
    pub build: Vec<String>,
    pub args: Vec<String>,
}

pub fn read(list: &Path) -> Result<Vec<Program>> {
    let list = std::path::absolute(list)?;
    let text = std::fs::read_to_string(&list)?;
    let program = |(index, line): (usize, &str)| {
        parse(line, &list).with_context(|| format!("{}:{}", list.display(), index + 1)).transpose()
    };
    text.lines().enumerate().filter_map(program).collect()
}

/// `None` for a blank line or a comment.
fn parse(line: &str, list: &Path) -> Result<Option<Program>> {
    let words =
        Vec::from_iter(line.split_whitespace().take_while(|word| !word.starts_with('#')).map(String::from));
    let (name, dialect, folder, rest) = match &words[..] {
        [] => return Ok(None),
        [name, dialect, folder, rest @ ..] => (name.clone(), dialect, list.with_file_name(folder), rest),
        _ => bail!("expected NAME cuda|opencl|host FOLDER BUILD [-- ARGS]"),
    };
    let dialect = match dialect.as_str() {
        "cuda" => Dialect::Cuda,
        "opencl" => Dialect::OpenCl,
        "host" => Dialect::Host,
        other => bail!("expected cuda, opencl or host, not {other}"),
    };
    let mut parts = rest.splitn(2, |word| word == "--").map(<[String]>::to_vec);
    let (build, args) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    Ok(Some(Program { name, dialect, folder, build, args }))
}
