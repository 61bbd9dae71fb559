//! Files and paths as people have them, which must give what clean ones do.

use serde_json::Value;

use crate::project::Project;

const CLEAN: &str = r#"#include "sum.h"
// cafe \
this line is comment too
#define TWICE(x) \
  (2 * (x))
const char *text = "a\
b" R"(c
d)";
__global__ void fill(int *out) { *out = TWICE(SUM) + __LINE__; /* cafe */ }
int main() { return TWICE(SUM); } // the end
"#;

const HEADER: &str = "#ifndef SUM\n#define SUM 1 + \\\n  2\n#endif\n";

/// A folder's name with all that a shell, make or a URI treats specially.
const FOLDER: &str = "my $é #1";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).collect()
}

#[test]
fn any_way_of_saving_gives_the_same_object() {
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| latin1(&text.replace("cafe", "café")),
        |text| text.trim_end().into(),
        |text| text.replace("\\\n", "\\ \t\n").into(),
        |text| format!("\u{feff}{}", text.trim_end()).replace("\\\n", "\\ \n").replace('\n', "\r\n").into(),
    ];
    let project = Project::new(&[("a.cu", CLEAN), ("sum.h", HEADER)]);
    project.succeeds("-w -c a.cu -o clean.o");
    for (index, save) in ways.iter().enumerate() {
        for (name, text) in [("a.cu", CLEAN), ("sum.h", HEADER), ("flags", "-w -c\n-o other.o\n")] {
            project.write(name, save(text));
        }
        project.succeeds("@flags a.cu");
        assert!(project.read("other.o") == project.read("clean.o"), "way {index}");
    }
}

#[test]
fn strings_keep_their_bytes_and_messages_their_places() {
    let project = Project::new(&[]);
    project
        .write("a.c", latin1("int main(void) { return sizeof \"é\" == 2 ? (unsigned char)\"é\"[0] : 0; }\n"));
    assert_eq!(project.kernc("run a.c").status, 0xe9);
    project.write("b.c", b"\xEF\xBB\xBFint a = one;\r\nint b = two;\r\n");
    let stderr = project.kernc("check --message-format=short b.c").stderr;
    assert!(stderr.starts_with("b.c:1:9: error") && stderr.contains("\nb.c:2:9: error"), "{stderr}");
}

#[test]
fn what_is_no_source_code_is_named() {
    let source = "int main(void) {\n  return 0;\n}\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let project = Project::new(&[("b.c", "#include \"a.c\"\n")]);
    for (contents, cause) in [
        (utf16(&format!("\u{feff}{source}"), u16::to_le_bytes), "is encoded in UTF-16"),
        (utf16(source, u16::to_be_bytes), "is encoded in UTF-16"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0".into(), "is a binary file"),
        (source.replace('\n', "\r").into(), "carriage returns alone"),
        (latin1("int café;\n"), "this name is not UTF-8"),
        ("int\u{a0}x;\n".into(), "U+00A0, a space"),
        ("char *s = “text”;\n".into(), "U+201C"),
        ("int x = 2 – 1;\n".into(), "U+2013"),
        ("int x;\n\u{feff}int y;\n".into(), "U+FEFF"),
    ] {
        project.write("a.c", contents);
        for args in ["check a.c", "check b.c"] {
            let outcome = project.kernc(args);
            let first = outcome.stderr.lines().next().unwrap_or_default();
            assert!(outcome.status == 1 && first.contains(cause), "{cause}: {outcome:?}");
        }
    }
    for (contents, cause) in
        [(utf16("-c -w\n", u16::to_le_bytes), "is in UTF-16 or binary"), (latin1("-Icafé\n"), "is not UTF-8")]
    {
        project.write("flags", contents);
        let outcome = project.kernc("-v @flags b.c");
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{cause}: {outcome:?}");
    }
    std::fs::File::create(project.path("a.c")).unwrap().set_len(1 << 30).unwrap();
    assert!(project.kernc("check a.c").stderr.contains("file too large"));
}

#[test]
fn any_path_reaches_programs_debug_information_and_messages() {
    let (source, header) = (format!("{FOLDER}/ä $b#.cu"), format!("{FOLDER}/in clude/ü#.h"));
    let main = "#include <stdio.h>\n#include <ü#.h>\n__global__ void k() {}\nint main() { puts(__FILE__); return N; }\n";
    let project = Project::new(&[(&source, main), (&header, "const int N = 3;\n"), ("empty.c", "")]);
    let flags = format!("-g -I '{FOLDER}/in clude'");
    project.succeeds(&format!("{flags} -dc '{source}' -odir '{FOLDER}'"));
    project.succeeds(&format!("-lib '{FOLDER}/ä $b#.o' -o '{FOLDER}/libé #.a'"));
    project.succeeds(&format!("empty.c -L '{FOLDER}' -l 'é #' -o '{FOLDER}/$ é'"));
    let outcome = project.execute(&format!("{FOLDER}/$ é"));
    assert_eq!((outcome.status, outcome.stdout.trim_end()), (3, source.as_str()));
    assert!(String::from_utf8_lossy(&project.read(&format!("{FOLDER}/$ é"))).contains("ü#.h"));

    project.succeeds(&format!("{flags} -E '{source}' -o text.cu.cpp.ii"));
    assert_eq!(project.kernc("run text.cu.cpp.ii").stdout, outcome.stdout);

    let watch = project.watch(&format!("{flags} -c '{source}' -o '{FOLDER}/é.o'"));
    watch.good_build();
    project.edit(&header, "3", "größe");
    let errors: Vec<Value> = watch.build().diagnostics;
    assert!(
        errors[0]["location"]["file"] == header && errors[0]["location"]["includes"][0]["file"] == source
    );
    assert!(errors[0]["message"].as_str().unwrap().contains("'größe'"));
}
