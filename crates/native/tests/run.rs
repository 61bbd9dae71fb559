//! Compiles IR, links it and runs it. The suites in `test_data/` go further, from C and beside GCC.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use kernc_link::{Input, Request, System};
use kernc_native::dwarf::DebugInfo;
use kernc_native::{Code, Directives, clif, compile, write_object};

/// Functions whose names start with `init` are constructors.
fn object(text: &str, opt_level: u8) -> Vec<u8> {
    let module = kernc_ir::text::parse(text).unwrap();
    let code: Vec<Code> =
        module.functions.iter().map(|function| compile(function, opt_level).unwrap()).collect();
    let constructors =
        code.iter().filter(|c| c.name.as_str().starts_with("init")).map(|c| (c.name, None)).collect();
    write_object(
        &Vec::from_iter(&code),
        &Vec::from_iter(&module.globals),
        &Directives { constructors, ..Directives::default() },
        DebugInfo { units: &[], position: &|_| None },
    )
}

fn link(units: &[&str], files: &[PathBuf], opt_level: u8, output: &Path) -> Result<(), String> {
    let objects: Vec<_> = units.iter().map(|text| object(text, opt_level)).collect();
    let in_memory = objects.iter().map(|bytes| Input::Memory { name: "unit.c", bytes });
    let linked = kernc_link::link(&Request {
        system: &System::find(&Default::default())?,
        inputs: in_memory.chain(files.iter().cloned().map(Input::File)).collect(),
        library_dirs: &[],
        flags: kernc_link::Flags {
            shared: output.extension().is_some_and(|extension| extension == "so"),
            ..Default::default()
        },
        runtime: b"!<arch>\n",
    })?;
    std::fs::write(output, linked).unwrap();
    std::fs::set_permissions(output, PermissionsExt::from_mode(0o700)).unwrap();
    Ok(())
}

/// Checks what the program of these units and files prints, with and without optimization.
#[track_caller]
fn check_with(units: &[&str], files: &[PathBuf], expected: &str) {
    let dir = tempfile::tempdir().unwrap();
    for opt_level in [0, 2] {
        let program = dir.path().join(format!("program{opt_level}"));
        link(units, files, opt_level, &program).unwrap();
        // Another test's child holds the file open for writing from its fork until its exec.
        let output = std::iter::repeat_with(|| Command::new(&program).output()).find(|result| {
            !result.as_ref().is_err_and(|e| e.kind() == std::io::ErrorKind::ExecutableFileBusy)
        });
        let output = output.unwrap().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    }
}

/// A global that holds a C string.
fn string(name: &str, text: &str) -> String {
    let hex: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("global @{name} internal generic size {} align 1 read_only bytes \"{hex}\"\n", text.len() + 1)
}

/// `text` may use `@format`.
#[track_caller]
fn check(format: &str, text: &str, expected: &str) {
    check_with(&[&(string("format", format) + text)], &[], expected);
}

#[test]
fn variadic_calls_and_definitions() {
    check("%d %g %Lg %d|", include_str!("programs/variadic.ir"), "1 2.5 0.75 4|1 2.5 0.75 4|1 2.5 0.75 4|");
}

#[test]
fn values_survive_longjmp() {
    check("%ld %d", include_str!("programs/setjmp.ir"), "42 7");
}

#[test]
fn large_and_aligned_slots_and_alloca() {
    check("%ld %d %d", include_str!("programs/slots.ir"), "0 7 9");
}

#[test]
fn switches_take_tables_and_searches() {
    check("%d ", include_str!("programs/switch.ir"), "0 10 11 12 0 14 15 0 ");
}

#[test]
fn units_and_libraries_share_symbols() {
    let shared = include_str!("programs/shared.ir");
    let main = string("format", "%d %d %d") + include_str!("programs/linkage.ir") + shared;
    let other = shared.to_owned() + include_str!("programs/library.ir");
    check_with(&[&main, &other], &[], "2 5 1");

    let dir = tempfile::tempdir().unwrap();
    let library = dir.path().join("other.so");
    link(&[&other], &[], 2, &library).unwrap();
    check_with(&[&main], &[library], "2 5 1");
}

#[test]
fn an_undefined_symbol_is_named() {
    let text = "function @main() -> i32 external {\nentry:\n%r: i32 = call @_Z4lostv() -> i32\nreturn %r\n}";
    let dir = tempfile::tempdir().unwrap();
    let error = link(&[text], &[], 0, &dir.path().join("program")).unwrap_err();
    assert_eq!(error, "undefined reference to 'lost()' in unit.c");
}

#[test]
fn objects_do_not_depend_on_what_was_compiled_before() {
    let text = include_str!("programs/variadic.ir");
    let first = object(text, 2);
    object(include_str!("programs/switch.ir"), 0);
    assert_eq!(object(text, 2), first);
}

#[test]
fn volatile_accesses_stay() {
    let access = "store align 4 volatile %p, 1:i32\n%a: i32 = load align 4 volatile %p\n";
    let text = format!(
        "function @f(ptr) -> void external {{\nentry(%p: ptr):\n{access}{}return\n}}",
        access.replace("%a", "%b")
    );
    let optimized = clif(&kernc_ir::text::parse(&text).unwrap().functions[0], 2).unwrap();
    assert_eq!(
        (optimized.matches("store").count(), optimized.matches("load").count()),
        (2, 2),
        "{optimized}"
    );
}

#[test]
fn what_is_not_supported_is_an_error() {
    for (inst, message) in [("%v: i32x4 = undef", "vector"), ("%v: f32 = math nan 0:i32", "'nan'")] {
        let text = format!("function @f() -> void external {{\nentry:\n{inst}\nreturn\n}}");
        let error = compile(&kernc_ir::text::parse(&text).unwrap().functions[0], 0).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_minimum_of_wide_integers_compiles() {
    let text = "function @f(i128, i128) -> i128 external {\nentry(%a: i128, %b: i128):
        %less: bool = slt %a, %b\n%least: i128 = select %less, %a, %b\nreturn %least\n}";
    assert!(compile(&kernc_ir::text::parse(text).unwrap().functions[0], 2).is_ok());
}
