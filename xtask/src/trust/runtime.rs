//! Random good and bad calls of the CUDA runtime, from several threads, on each device.
//!
//! `test_data/support/runtime_calls.cu` makes them, and holds the model of the codes and data that they must give.

use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Subject;
use crate::judges::DRIVERS;
use crate::process::succeed;
use crate::root;
use crate::test::simulator;

pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let dir = TempDir::new()?;
    let (source, program) = (root().join("test_data/support/runtime_calls.cu"), dir.path().join("calls"));
    succeed(Command::new(&subject.kernc).arg(source).args(["-O1", "-o"]).arg(&program))?;
    let check = |command: &mut Command| {
        let printed = succeed(command.arg(seed.to_string()))?;
        let (calls, refused) = printed.trim().split_once(' ').context("it prints two counts")?;
        subject.count("calls", calls.parse()?);
        subject.count("calls that were refused", refused.parse()?);
        anyhow::Ok(())
    };
    let on_each_device = || {
        check(Command::new(&program).env("KERNC_DEVICE", "cpu"))?;
        check(&mut simulator::command(&program)?)?;
        DRIVERS
            .iter()
            .try_for_each(|(_, driver)| check(&mut driver.as_ref().map_err(Clone::clone)?.command(&program)))
    };
    on_each_device().with_context(|| format!("in {}", dir.keep().display()))
}
