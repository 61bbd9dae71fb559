//! Links C programs with the archive and the real headers, and runs them on the CPU device and on mock drivers.

use std::fmt::Write;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

use tempfile::TempDir;

const CASES: &str = include_str!("cases.c");

struct Program(TempDir);

impl Program {
    fn build(source: &str) -> Program {
        let dir = tempfile::tempdir().unwrap();
        for (name, text) in kernc_headers::ALL {
            let path = dir.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        fs::write(dir.path().join("main.c"), source).unwrap();
        fs::write(dir.path().join("runtime.a"), kernc_runtime::ARCHIVE).unwrap();
        let flags = ["-Wall", "-Werror", "-isystem.", "main.c", "runtime.a", "-pthread", "-ldl"];
        assert!(Command::new("cc").args(flags).current_dir(&dir).status().unwrap().success());
        Program(dir)
    }

    /// Gives it a library, which it finds before the system's.
    fn add_library(&self, name: &str, source: &str) {
        fs::write(self.0.path().join("library.c"), source).unwrap();
        let flags = ["-shared", "-fPIC", "library.c", "-o", name];
        assert!(Command::new("cc").args(flags).current_dir(&self.0).status().unwrap().success());
    }

    fn command(&self, device: &str, case: &str) -> Command {
        let mut command = Command::new(self.0.path().join("a.out"));
        command
            .arg(case)
            .env("KERNC_DEVICE", device)
            .env("LD_LIBRARY_PATH", self.0.path())
            .current_dir(&self.0);
        command
    }

    /// What a passing case prints on stdout and stderr.
    fn check(&self, device: &str, case: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(device, case).output().unwrap();
        let (stdout, stderr) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert!(status.success(), "{case}: {status}\n{stdout}{stderr}");
        (stdout, stderr)
    }
}

fn header_words(name: &str) -> impl Iterator<Item = &'static str> {
    let (_, text) = kernc_headers::ALL.iter().find(|header| header.0 == name).unwrap();
    str::from_utf8(text).unwrap().split(|c: char| !c.is_alphanumeric() && c != '_' && c != '(')
}

#[test]
fn calls_follow_cuda() {
    let program = Program::build(CASES);
    for case in ["memory", "host_memory", "pitched", "symbols", "grids", "streams", "threads", "properties"] {
        assert_eq!(program.check("cpu", case), (String::new(), String::new()), "{case}");
    }
}

#[test]
fn a_refused_launch_says_why_once() {
    let (_, stderr) = Program::build(CASES).check("cpu", "bad_launches");
    let too_large = "kernc: cannot launch count: its block has 2048 threads, and the device allows 1024\n";
    assert_eq!(stderr.matches(too_large).count(), 1, "{stderr}");
    assert!(
        stderr.contains("cannot launch bump: its block has 64 threads, and its __launch_bounds__ allow 32")
    );
}

#[test]
fn the_log_is_printed_at_a_synchronization_and_at_exit() {
    let (stdout, stderr) = Program::build(CASES).check("cpu", "logging");
    assert_eq!(stdout, "launched\nsay 1\nsynchronized\nsay 3\n");
    assert_eq!(stderr, "say 2\n");
}

#[test]
fn a_missing_device_is_an_error() {
    let program = Program::build(CASES);
    program.add_library("libcuda.so.1", include_str!("failing_drivers.c"));
    for device in ["opencl:999", "cuda:999", "gpu", "cpu:x"] {
        let (_, stderr) = program.check(device, "no_device");
        assert!(stderr.contains(&format!("kernc: KERNC_DEVICE={device}: ")), "{stderr}");
    }
}

#[test]
fn a_library_that_is_no_driver_is_an_error() {
    let program = Program::build(CASES);
    for (device, library, case) in
        [("cuda", "libcuda.so.1", "no_driver"), ("opencl", "libOpenCL.so.1", "no_device")]
    {
        program.add_library(library, "int cuInit(void) { return 0; }");
        program.check(device, case);
    }
}

/// Each of the driver's calls fails in turn: alone, or with all that follow.
#[test]
fn a_failing_driver_gives_errors() {
    let program = Program::build(CASES);
    for (device, library, codes) in
        [("cuda", "libcuda.so.1", [2, 719, 12345]), ("opencl", "libOpenCL.so.1", [-6, -5, -9999])]
    {
        program.add_library(library, include_str!("failing_drivers.c"));
        let tours = |failure: String| {
            let Output { status, stdout, stderr } =
                program.command(device, "failing_driver").env("FAILURE", &failure).output().unwrap();
            assert!(status.success(), "{device} {failure}: {status}\n{}", String::from_utf8_lossy(&stderr));
            String::from_utf8(stdout).unwrap().lines().map(String::from).collect::<Vec<_>>()
        };
        assert_eq!(tours("0 0 0".into()), ["cudaSuccess"; 3]);
        let mut reported = 0;
        // This reaches past the first reset, and leaves the last tour alone.
        for first in 0..if device == "cuda" { 130 } else { 75 } {
            let code = codes[first % codes.len()];
            let once = tours(format!("{first} 1 {code}"));
            let has_not_opened = once.iter().all(|error| *error == once[0]);
            assert!(has_not_opened || once[2] == "cudaSuccess", "{device} {first}: {once:?}");
            reported += once.iter().any(|error| error != "cudaSuccess") as usize;
            assert_ne!(tours(format!("{first} 1000000 {code}"))[2], "cudaSuccess", "{device} {first}");
        }
        assert!(reported > 30, "{device}: {reported}");
    }
}

#[test]
fn large_data_does_not_abort_a_process_without_memory() {
    let program = Program::build(CASES);
    program.check("cpu", "large_variable");
    program.add_library("libOpenCL.so.1", include_str!("failing_drivers.c"));
    assert!(program.command("opencl", "large_fill").env("FAILURE", "").status().unwrap().success());
}

#[test]
fn a_fault_in_host_code_still_ends_the_process() {
    assert_eq!(Program::build(CASES).command("cpu", "host_fault").status().unwrap().signal(), Some(11));
}

#[test]
fn the_runtime_has_all_that_the_headers_declare() {
    let mut source = String::from("#include <assert.h>\n#include <string.h>\n#include <cuda_runtime.h>\n");
    source.push_str("#include <cuda.h>\nint main(void) {\nint value;\nvoid *volatile function;\n");
    let headers = ["cuda_runtime_api.h", "kernc/cuda_arrays.h", "kernc/cuda_graphs.h", "cuda.h"];
    let calls = headers.into_iter().flat_map(header_words).filter_map(|word| Some(word.split_once('(')?.0));
    for name in calls.filter(|name| ["cu", "__cuda", "__kernc"].iter().any(|start| name.starts_with(start))) {
        writeln!(source, "function = {name};").unwrap();
    }
    for word in header_words("cuda.h").filter(|word| word.starts_with("CU_DEVICE_ATTRIBUTE")) {
        writeln!(source, "assert(!cuDeviceGetAttribute(&value, {word}, 0));").unwrap();
    }
    for word in header_words("driver_types.h") {
        if word.starts_with("cudaDevAttr") {
            writeln!(source, "assert(!cudaDeviceGetAttribute(&value, {word}, 0));").unwrap();
        } else if word.strip_prefix("cudaError").is_some_and(|rest| rest.starts_with(char::is_uppercase)) {
            writeln!(source, "assert(!strcmp(cudaGetErrorName({word}), {word:?}));").unwrap();
        }
    }
    source.push_str("return !function;\n}\n");
    Program::build(&source).check("cpu", "");
}

#[test]
fn one_listed_device_is_the_default() {
    let devices = kernc_runtime::devices();
    assert_eq!(devices[0].selector, "cpu");
    assert_eq!(devices.iter().filter(|device| device.is_default).count(), 1);
}
