//! Runs a program under a time limit, and keeps what it prints.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

const TIME_LIMIT: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(2);

pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Result<Output> {
    // Unlike pipes, files never make the program wait for a reader.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Output { status, stdout: contents(stdout)?, stderr: contents(stderr)? });
        }
        if start.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            bail!("{command:?}\nran for more than {TIME_LIMIT:?}");
        }
        sleep(POLL);
    }
}

/// The standard output of a program that must succeed.
pub fn succeed(command: &mut Command) -> Result<String> {
    let Output { status, stdout, stderr } = run(command)?;
    ensure!(status.success(), "{command:?}\n{status}\n{stdout}{stderr}");
    Ok(stdout)
}

fn contents(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Fails with the first line that differs.
pub fn compare(expected: &[u8], actual: &[u8]) -> Result<()> {
    if expected == actual {
        return Ok(());
    }
    let same = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    let line = expected[..same].iter().filter(|&&byte| byte == b'\n').count();
    let show = |text| String::from_utf8_lossy(text).split_inclusive('\n').nth(line).unwrap_or("").to_owned();
    bail!("line {} differs\nexpected {:?}\n   found {:?}", line + 1, show(expected), show(actual))
}
