//! Diagnostics in each format.

use serde_json::Value;

use crate::project::Project;

/// An error inside two macros, in a header that another includes.
fn nested_error() -> Project {
    Project::new(&[
        ("a.c", "\n#include \"outer.h\"\n"),
        ("outer.h", "#define INNER unknown\n#define OUTER (1 + INNER)\n#include \"inner.h\"\n"),
        ("inner.h", "int f(void) { return OUTER; }\n"),
    ])
}

#[test]
fn the_human_format_shows_the_source_and_both_chains() {
    let outcome = nested_error().kernc("check a.c");
    let mut rest = outcome.stderr.as_str();
    for part in [
        "error: ",
        "inner.h:1:22",
        "int f(void) { return OUTER; }",
        "^^^^^",
        "included from outer.h:3",
        "included from a.c:2",
        "expanded from macro 'OUTER'",
        "expanded from macro 'INNER'",
        "#define INNER unknown",
    ] {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("no {part} in its place:\n{}", outcome.stderr)).1;
    }
    assert!(!outcome.stderr.contains('\x1b') && outcome.stdout.is_empty());
    assert!(nested_error().kernc("check --color=always a.c").stderr.contains('\x1b'));
}

#[test]
fn the_short_format_has_a_line_for_each_place() {
    let stderr = nested_error().kernc("check --message-format=short a.c").stderr;
    let starts =
        ["inner.h:1:22: error: ", "outer.h:2:20: note: ", "outer.h:1:15: note: ", "outer.h:3:", "a.c:2:"];
    assert_eq!(stderr.lines().count(), starts.len(), "{stderr}");
    assert!(stderr.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{stderr}");
}

#[test]
fn the_json_format_has_an_object_for_each_diagnostic() {
    let outcome = nested_error().kernc("check --message-format=json a.c");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (1, ""));
    let error: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let at = &error["location"];
    assert!(error["event"] == "diagnostic" && error["severity"] == "error", "{error}");
    assert!(at["file"] == "inner.h" && at["line"] == 1 && at["column"] == 22, "{error}");
    assert!(at["expansions"][0]["macro"] == "OUTER" && at["expansions"][1]["macro"] == "INNER", "{error}");
    assert!(at["includes"][0]["file"] == "a.c" && at["includes"][1]["file"] == "outer.h", "{error}");
}

#[test]
fn warnings_can_be_hidden_or_fatal() {
    let project = Project::new(&[("a.c", "#warning careful\nint x;\n")]);
    assert!(project.succeeds("check a.c").stderr.contains("careful"));
    assert_eq!(project.succeeds("check -w -Werror a.c").stderr, "");
    assert_eq!(project.kernc("-c -Werror a.c").status, 1);
    assert_eq!(project.names(), ["a.c"]);
}

#[test]
fn people_see_only_the_first_errors() {
    let source: String =
        (0..30).map(|index| format!("int f{index}(void) {{ return unknown{index}; }}\n")).collect();
    let project = Project::new(&[("a.c", &source)]);
    let count = |flags| project.kernc(&format!("check {flags} a.c")).stderr.matches("error: ").count();
    assert_eq!(
        ["", "-ferror-limit=0", "-fmax-errors=2", "--message-format=short"].map(count),
        [20, 30, 2, 30]
    );
}
