//! The project's own commands: `cargo xtask codegen`, `test`, `trust` and `bench`.

mod bench;
mod codegen;
mod editing;
mod judges;
mod process;
mod report;
mod test;
mod tools;
mod trust;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask codegen [--check]
       cargo xtask test [--files|--workflows] [--bless] [FILTER]
       cargo xtask test --bundle DIR [FILTER]
       cargo xtask trust CHECK FIRST..END [DIR|FILE]...
       cargo xtask bench [--rows ROW,...] [--draw N] [--runs N] [--chart FILE] [DIR|FILE]...";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match dispatch(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// `false` is a failure that the command has reported itself.
fn dispatch(args: &[&str]) -> Result<bool> {
    match args {
        ["codegen"] => codegen::run(false).map(|()| true),
        ["codegen", "--check"] => codegen::run(true).map(|()| true),
        ["test", options @ ..] => test::run(options),
        ["trust", check, seeds, paths @ ..] => trust::run_long(check, seeds, paths),
        ["bench", options @ ..] => bench::run(options).map(|()| true),
        _ => bail!("{USAGE}"),
    }
}

/// The repository's top folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}
