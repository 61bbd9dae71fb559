//! Diagnostics, projects, and the life of a session.

use std::io::Write;

use serde_json::{Value, json};

use crate::client::Client;

#[test]
fn diagnostics_follow_the_buffer_on_both_sides() {
    let text = "void on_host();\r\n__host__ __device__ void f() {\r\n#ifdef __CUDA_ARCH__\r\n  /* é😀 */ int a = 1;\r\n#else\r\n  int b = 2;\r\n#endif\r\n}\r\n__global__ void k() { f(); }\r\n";
    for encoding in ["utf-16", "utf-8"] {
        let mut client = Client::with_encoding(&[("a b.cu", text)], encoding);
        client.diagnostics("a b.cu", 0);
        client.edit("a b.cu", "1;", "one;");
        client.edit("a b.cu", "2;", "two;");
        let expected = [
            "a b.cu:6:two use of undeclared identifier 'two'",
            "a b.cu:4:one use of undeclared identifier 'one'",
        ];
        assert_eq!(client.diagnostics("a b.cu", 2), expected);
        client.edit("a b.cu", "one;", "1; on_host();");
        client.edit("a b.cu", "two", "2");
        let wrong_side = client.diagnostics("a b.cu", 1).remove(0);
        assert!(
            wrong_side.starts_with("a b.cu:4:on_host ") && wrong_side.contains("| a b.cu:1:on_host"),
            "{wrong_side}"
        );
        client.close("a b.cu");
        client.diagnostics("a b.cu", 0);
    }
}

#[test]
fn a_cycle_leaves_no_error_behind() {
    let text = "extern const int p, q;\nconstexpr int base() { return q; }\nconst int p = base();\nconst int q = p;\nchar sized[q];\n";
    let mut client = Client::new(&[("a.cpp", text)]);
    let cycle = client.diagnostics("a.cpp", 4);
    assert!(cycle.iter().any(|it| it.contains("depends on itself")), "{cycle:?}");
    client.edit("a.cpp", "return q", "return 1");
    client.diagnostics("a.cpp", 0);
}

#[test]
fn a_header_takes_the_flags_of_a_source_that_includes_it() {
    let commands = r#"[
        {"directory": "@DIR@/build", "file": "../src/k.cu", "command": "ccache nvcc -forward-unknown-to-host-compiler --options-file flags.rsp \"--generate-code=arch=compute_80,code=[sm_80]\" --no-such-flag -x cu -c ../src/k.cu -o k.o"},
        {"directory": "@DIR@", "file": "src/h.cpp", "arguments": ["g++", "-x", "cu", "-DWORD=\"a b\"", "-c", "src/h.cpp"]}]"#;
    let mut client = Client::new(&[
        ("include/w.h", "__device__ real twice(real x) { return x * SCALE; }\n"),
        (
            "src/k.cu",
            "typedef float real;\n#include <../include/w.h>\n#ifdef __CUDA_ARCH__\nstatic_assert(__CUDA_ARCH__ == 800);\n#endif\n__global__ void k(real *p) { *p = twice(*p); }\n",
        ),
        ("src/h.cpp", "static_assert(sizeof(WORD) == 4);\n__global__ void h() {}\n"),
        ("build/flags.rsp", "-I../include -DSCALE=2"),
        ("build/compile_commands.json", commands),
    ]);
    client.diagnostics("include/w.h", 0);
    assert!(client.log[0].contains("--no-such-flag"));
    for name in ["src/h.cpp", "src/k.cu"] {
        client.open(name);
        client.diagnostics(name, 0);
    }
    client.edit("include/w.h", "x * SCALE", "y");
    assert_eq!(client.diagnostics("include/w.h", 1), ["include/w.h:1:y use of undeclared identifier 'y'"]);
    assert!(
        client.diagnostics("src/k.cu", 1)[0].starts_with("src/k.cu:2:include in w.h:1: use of undeclared")
    );
    client.close("include/w.h");
    client.diagnostics("src/k.cu", 0);

    // What changes on the disk counts too, without a word from the editor.
    client.write("include/w.h", "");
    assert!(client.diagnostics("src/k.cu", 1)[0].contains("'twice'"));
    client.write("build/compile_commands.json", &commands.replace("a b", "abcd"));
    assert!(client.diagnostics("src/h.cpp", 1)[0].contains("static assertion failed"));
}

#[test]
fn files_of_flags_may_be_saved_on_windows() {
    let commands = r#"[{"directory": "@DIR@", "file": "a.c", "command": "cc -DN=1 -c a.c"}]"#;
    for (name, text) in [("compile_flags.txt", "-DN=1"), ("compile_commands.json", commands)] {
        let text = format!("\u{feff}{text}\r\n");
        let mut client =
            Client::new(&[("a.c", "#ifdef N\n#warning defined\n#else\n#error\n#endif\n"), (name, &text)]);
        assert!(client.diagnostics("a.c", 1)[0].starts_with("a.c:2:"), "{name}");
    }
}

#[test]
fn a_source_that_another_includes_is_read_as_part_of_it() {
    let mut client = Client::new(&[
        ("kernels.cu", "__device__ real x = y;"),
        ("main.cu", "typedef float real;\n#include \"kernels.cu\"\n"),
    ]);
    assert!(client.diagnostics("kernels.cu", 1)[0].starts_with("kernels.cu:1:y use of undeclared"));
}

#[test]
fn a_missing_header_is_reported_and_stops_no_navigation() {
    let mut client = Client::new(&[("a.c", "#include \"absent.h\"\nint x;\nint f(void) { return x; }\n")]);
    assert_eq!(client.diagnostics("a.c", 1), ["a.c:1:include 'absent.h' file not found"]);
    assert_eq!(client.locations("definition", "a.c", "return $x"), "a.c:2:x");
    client.write("absent.h", "");
    client.diagnostics("a.c", 0);
}

#[test]
fn bad_messages_get_errors_and_a_shutdown_ends_well() {
    let mut client = Client::new(&[("a.c", "int x;\n")]);
    client.child.stdin.as_mut().unwrap().write_all(b"Content-Length: 3\r\n\r\n{{{").unwrap();
    client.notify("textDocument/didChange", json!({"textDocument": {"uri": "untitled:1"}}));
    let document = json!({"uri": client.uri("a.c")});
    assert!(client.request("no/such", Value::Null).unwrap_err().contains("no/such"));
    assert!(client.request("textDocument/hover", json!({})).unwrap_err().contains("open document"));
    assert!(
        client
            .request("textDocument/hover", json!({"textDocument": document}))
            .unwrap_err()
            .contains("position")
    );
    let far = json!({"textDocument": document, "position": {"line": 99, "character": 99}});
    assert_eq!(client.request("textDocument/hover", far), Ok(Value::Null));
    assert_eq!(client.log.len(), 2);
    assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
    client.notify("exit", Value::Null);
    assert!(client.child.wait().unwrap().success());
}

#[test]
fn an_edit_cancels_a_check_that_would_not_end() {
    // Each level instantiates two more.
    let endless = "template <int N, long M> auto f() { if constexpr (N > 0) return f<N - 1, 2 * M>() + f<N - 1, 2 * M + 1>(); else return 1; }\nint x = f<1, 1>();\n";
    let mut client = Client::new(&[("a.cpp", endless)]);
    client.diagnostics("a.cpp", 0);
    client.edit("a.cpp", "f<1, 1>", "f<60, 1>");
    // The check starts once no message waits, so it has begun when a second request is answered.
    for _ in 0..2 {
        client.request("no/such", Value::Null).unwrap_err();
    }
    client.edit("a.cpp", "f<60, 1>", "g");
    assert!(client.diagnostics("a.cpp", 1)[0].contains("'g'"));
}

#[test]
fn a_session_goes_on_in_a_new_process_once_memory_is_spent() {
    let mut client = Client::new(&[(
        "a.cpp",
        "#define __STDC_WANT_LIB_EXT2__ 0\n#include <stdio.h>\nint kept;\nint f() { return kept; }\n",
    )]);
    let environment = format!("/proc/{}/environ", client.child.id());
    // The file cannot be read in the middle of an exec.
    let is_renewed = || {
        std::fs::read(&environment).is_ok_and(|it| String::from_utf8_lossy(&it).contains("KERNC_LSP_SESSION"))
    };
    // Each value makes the header another one.
    for count in (0..5000).take_while(|_| !is_renewed()) {
        client.edit("a.cpp", &format!("EXT2__ {count}"), &format!("EXT2__ {}", count + 1));
        client.diagnostics("a.cpp", 0);
    }
    assert!(is_renewed());
    client.edit("a.cpp", "int kept;", "\nint kept;");
    assert_eq!(client.locations("definition", "a.cpp", "return $kept"), "a.cpp:4:kept");
}
