//! What `-g`, `-G` and `-lineinfo` give, as gdb and readelf see it.
//!
//! A program in `test_data/debug` ends with a session: each `// (gdb)` line is a command, and each comment
//! after it must be part of what that prints, in order. `@name` stands for the line that ends with `// @name`.

use std::path::Path;

use crate::project::Project;

fn source(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data/debug").join(name))
        .unwrap()
}

fn project(names: &[&str]) -> Project {
    let project = Project::new(&[]);
    names.iter().for_each(|name| project.write(name, source(name)));
    project
}

/// What an installed tool prints. Without it a test is skipped, except in CI.
fn tool(project: &Project, name: &str, args: &str) -> Option<String> {
    let Ok(output) = project.command(name, args).env("DEBUGINFOD_URLS", "").output() else {
        assert!(std::env::var_os("CI").is_none(), "{name} is not installed");
        eprintln!("skipped: {name} is not installed");
        return None;
    };
    Some(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[track_caller]
fn check_session(project: &Project, name: &str, program: &str) {
    const SEPARATOR: &str = "<next command>";
    let text = source(name);
    let mut session = text[text.find("// (gdb) ").unwrap()..].to_owned();
    for (index, line) in text.lines().enumerate() {
        if let Some((_, label)) =
            line.split_once("; // @").or(line.split_once("{ // @")).or(line.split_once("} // @"))
        {
            session = session.replace(&format!("@{label}"), &(index + 1).to_string());
        }
    }
    let steps: Vec<(&str, &str)> =
        session.split("// (gdb) ").skip(1).map(|it| it.split_once('\n').unwrap()).collect();
    let script: String = steps.iter().map(|(command, _)| format!("echo {SEPARATOR}\n{command}\n")).collect();
    project.write("session", format!("set width 0\n{script}"));
    let Some(output) = tool(project, "gdb", &format!("-nx -batch -x session {program}")) else { return };
    assert_eq!(output.matches(SEPARATOR).count(), steps.len(), "{output}");
    for ((command, expected), mut printed) in steps.into_iter().zip(output.split(SEPARATOR).skip(1)) {
        for part in expected.lines().filter_map(|line| line.strip_prefix("// ")) {
            let found = printed.split_once(part);
            printed = found.unwrap_or_else(|| panic!("`{command}` did not print `{part}`:\n{output}")).1;
        }
    }
}

#[track_caller]
fn check_format(project: &Project, file: &str) {
    let dump = tool(project, "readelf", &format!("--debug-dump=info,line,Ranges {file}"));
    assert!(dump.is_none_or(|dump| dump.contains("DW_TAG_subprogram") && !dump.contains("readelf:")));
}

#[test]
fn gdb_steps_through_c() {
    let project = project(&["plain.c"]);
    project.succeeds("-g plain.c -o plain");
    check_session(&project, "plain.c", "plain");
}

/// The second object repeats the first one's inline functions, of which each linker drops one copy.
#[test]
fn gdb_shows_cxx_under_both_linkers() {
    let project = project(&["host.cpp"]);
    project.write("first.cpp", "#include <vector>\nvoid grow(std::vector<int>& v) { v.push_back(1); }\n");
    project.succeeds("-g -c first.cpp host.cpp");
    check_format(&project, "host.o");
    project.succeeds("first.o host.o -o own");
    check_session(&project, "host.cpp", "own");
    if let Some(messages) = tool(&project, "g++", "first.o host.o -o gnu") {
        assert_eq!(messages, "");
        check_session(&project, "host.cpp", "gnu");
    }
}

#[test]
fn gdb_follows_a_thread_through_a_kernel() {
    let project = project(&["kernels.cu", "other.cu"]);
    project.succeeds("-g -c kernels.cu");
    check_format(&project, "kernels.o");
    for flags in ["kernels.o", "-G -O2 -g -rdc=true other.cu kernels.cu"] {
        project.succeeds(&format!("{flags} -o kernels"));
        check_session(&project, "kernels.cu", "kernels");
    }
}

#[test]
fn optimized_code_has_lines_and_inlined_calls() {
    let project = project(&["optimized.cu"]);
    project.succeeds("-g -O2 optimized.cu -o optimized");
    check_session(&project, "optimized.cu", "optimized");
}

#[test]
fn a_prefix_map_keeps_the_folder_out() {
    let [first, second] = [(); 2].map(|()| {
        let project = project(&["kernels.cu"]);
        let folder = project.path("").canonicalize().unwrap();
        project.succeeds(&format!("-G -g -c -fdebug-prefix-map={0}=/src {0}/kernels.cu", folder.display()));
        project.read("kernels.o")
    });
    assert!(first == second);
    assert!(first.windows(16).any(|bytes| bytes == b"/src/kernels.cu\0"));
}

#[test]
fn moved_lines_recompile_nothing() {
    let project = project(&["kernels.cu"]);
    let watch = project.watch("-g -c kernels.cu -o watched");
    watch.good_build();
    for (old, new, counts) in [
        ("__device__ int twice", "\n\n__device__ int twice", [0, 0, 0, 0]),
        ("*out = 0;", "*out = 1;\n", [1, 1, 0, 1]),
    ] {
        project.edit("kernels.cu", old, new);
        let build = watch.good_build();
        assert_eq!(build.counts(), counts, "{:#?}", build.executed);
        assert!(!build.executed.contains_key("cpu_kernel_code"));
        project.assert_as_clean_build("-g -c kernels.cu", "watched");
    }
}

/// The file and line of each `OpLine`.
fn spirv_lines(module: &[u8]) -> Vec<(String, u32)> {
    const OP_STRING: u32 = 7;
    const OP_LINE: u32 = 8;
    let words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut files, mut lines, mut at) = (std::collections::HashMap::new(), Vec::new(), 5);
    while let Some(&first) = words.get(at) {
        match first & 0xffff {
            OP_STRING => {
                _ = files.insert(words[at + 1], std::ffi::CStr::from_bytes_until_nul(&module[4 * at + 8..]))
            }
            OP_LINE => {
                lines.push((files[&words[at + 1]].clone().unwrap().to_str().unwrap().into(), words[at + 2]))
            }
            _ => {}
        }
        at += first as usize >> 16;
    }
    lines.dedup();
    lines
}

#[test]
fn lines_reach_spirv_when_asked() {
    let project = Project::new(&[
        ("get.h", "\nFUNCTION int get(SPACE int* p) { return *p; }\n"),
        ("a.cl", "#include \"get.h\"\nkernel void k(global int* p) {\n#line 70\n  *p = get(p) * 3;\n}\n"),
        ("a.cu", "#include \"get.h\"\n__global__ void k(int* p) {\n#line 70\n  atomicAdd(p, get(p));\n}\n"),
    ]);
    let lines = |flags: &str| {
        project.succeeds(&format!("{flags} --emit=spirv -o a.spv"));
        spirv_lines(&project.read("a.spv"))
    };
    let (opencl, cuda) = ("-DFUNCTION=static -DSPACE=global a.cl", "-DFUNCTION=__device__ -DSPACE= a.cu");
    assert_eq!(lines(&format!("-g {opencl}")), [("get.h".into(), 2), ("a.cl".into(), 70)]);
    for flag in ["-lineinfo", "-G"] {
        assert_eq!(lines(&format!("{flag} {cuda}")), [("get.h".into(), 2), ("a.cu".into(), 70)]);
    }
    assert_eq!(lines(opencl), []);
    assert_eq!(lines(&format!("-g {cuda}")), []);
}
