//! Compiles through ccache and sccache. Whether a step hits or misses, its object must be kernc's own.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::toolkit;
use crate::judges::{CCACHE, SCCACHE};
use crate::process::succeed;

const SOURCE: &str = "#include \"macros.h\"
__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return 1 * SCALE;
#else
    return 2 * SCALE;
#endif
}
__global__ void fill(int *out) { *out = side(); }
int on_host() { int value = side(); return value + 1; }
";

/// As CMake writes them for make.
const FLAGS: &str = "-forward-unknown-to-host-compiler --options-file includes.rsp -std=c++17 \
    --generate-code=arch=compute_80,code=[compute_80,sm_80] -Werror all-warnings -Xcompiler=-fPIC \
    -MD -MT a.o -MF a.o.d -x cu -rdc=true -c a.cu -o a.o";

/// What changes, the text that is replaced in the files and the flags, and whether the cache has the result.
const STEPS: [(&str, &str, &str, bool); 7] = [
    ("nothing yet", "", "", false),
    ("a repeat", "", "", true),
    ("host-only code", "2 *", "3 *", false),
    ("device-only code", "1 *", "4 *", false),
    ("a header of macros", "SCALE 10", "SCALE 20", false),
    ("a flag for the host", "-Xcompiler=-fPIC", "-Xcompiler -O2", false),
    ("another folder and toolkit", "", "", true),
];

/// `cache` gives the cache's command, and `hits` how many it has had.
fn follow_steps(
    kernc: &Path,
    dir: &Path,
    cache: impl Fn() -> Command,
    hits: impl Fn() -> Result<u64>,
) -> Result<()> {
    let mut texts = [SOURCE, "#define SCALE 10\n", "-Iinclude\n", FLAGS].map(String::from);
    for (index, (name, old, new, should_hit)) in STEPS.into_iter().enumerate() {
        let machine = dir.join(if index + 1 < STEPS.len() { "here" } else { "there" });
        let nvcc = machine.join("toolkit/bin/nvcc");
        if !machine.exists() {
            toolkit(kernc, &machine.join("toolkit"))?;
            fs::create_dir(machine.join("include"))?;
        }
        texts = texts.map(|text| text.replace(old, new));
        for (file, text) in ["a.cu", "include/macros.h", "includes.rsp"].iter().zip(&texts) {
            fs::write(machine.join(file), text)?;
        }
        let compile = |command: &mut Command| -> Result<_> {
            succeed(command.args(texts[3].split_whitespace()).current_dir(&machine))?;
            let (object, rule) = (fs::read(machine.join("a.o"))?, fs::read_to_string(machine.join("a.o.d"))?);
            ["a.o", "a.o.d"].iter().try_for_each(|name| fs::remove_file(machine.join(name)))?;
            Ok((object, rule))
        };
        let before = hits()?;
        let cached = compile(cache().arg(&nvcc))?;
        ensure!(
            (hits()? > before) == should_hit,
            "{name} should {}",
            if should_hit { "hit" } else { "miss" }
        );
        ensure!(cached == compile(&mut Command::new(&nvcc))?, "after {name}, the cache gives other outputs");
    }
    Ok(())
}

/// A command that sees none of the user's settings, and so none of their caches.
fn isolated(program: &Path, dir: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap_or_default())
        .env("HOME", dir)
        .env("TMPDIR", dir);
    command
}

pub fn ccache(kernc: &Path, dir: &Path) -> Result<()> {
    let program = CCACHE.clone()?;
    let cache = || {
        let mut command = isolated(&program, dir);
        command.env("CCACHE_DIR", dir.join("cache")).env("CCACHE_CONFIGPATH", dir.join("none"));
        // Otherwise it would not trust files that are this new.
        command.env("CCACHE_SLOPPINESS", "include_file_mtime,include_file_ctime");
        command.env("CCACHE_COMPILERCHECK", "content");
        command
    };
    let count = |suffix: &str| -> Result<u64> {
        let table = succeed(cache().arg("--print-stats"))?;
        let rows =
            table.lines().filter_map(|line| line.split_once('\t')).filter(|row| row.0.ends_with(suffix));
        Ok(rows.filter_map(|row| row.1.parse::<u64>().ok()).sum())
    };
    follow_steps(kernc, dir, cache, || count("_cache_hit"))?;
    ensure!(count("direct_cache_hit")? > 0, "ccache never managed without the preprocessor");
    Ok(())
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn sccache(kernc: &Path, dir: &Path) -> Result<()> {
    let (program, socket) = (SCCACHE.clone()?, dir.join("socket"));
    let cache = || {
        let mut command = isolated(&program, dir);
        command.env("SCCACHE_SERVER_UDS", &socket).env("SCCACHE_DIR", dir.join("cache"));
        command
    };
    let in_foreground = [("SCCACHE_START_SERVER", "1"), ("SCCACHE_NO_DAEMON", "1")];
    let mut server = Server(cache().envs(in_foreground).stdin(Stdio::null()).stdout(Stdio::null()).spawn()?);
    // A client that found no server would start one of its own.
    let mut waits = 0..12_000;
    while !socket.exists() {
        ensure!(server.0.try_wait()?.is_none() && waits.next().is_some(), "sccache's server did not start");
        std::thread::sleep(Duration::from_millis(10));
    }
    follow_steps(kernc, dir, cache, || {
        let report: Value =
            serde_json::from_str(&succeed(cache().args(["--show-stats", "--stats-format=json"]))?)?;
        let counts =
            report["stats"]["cache_hits"]["counts"].as_object().context("sccache's report has no hits")?;
        Ok(counts.values().filter_map(Value::as_u64).sum())
    })
}
