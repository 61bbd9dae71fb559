//! `kernc watch` under what editors and people do to files.

use std::fs;
use std::os::unix::fs::symlink;

use crate::project::Project;

fn kernel(value: &str) -> String {
    format!("kernel void fill(global int* out) {{ *out = {value}; }}\n")
}

#[test]
fn it_survives_a_broken_and_a_deleted_file() {
    let project = Project::new(&[("a.cl", &kernel("1"))]);
    let watch = project.watch("a.cl");
    watch.good_build();
    let first = project.read("a.spv");

    project.write("a.cl", kernel("missing"));
    let broken = watch.build();
    assert!(!broken.ok && broken.diagnostics[0]["message"].as_str().unwrap().contains("missing"));
    fs::remove_file(project.path("a.cl")).unwrap();
    assert!(!watch.build().ok);
    assert_eq!(project.read("a.spv"), first);

    project.write("a.cl", kernel("2"));
    watch.good_build();
    assert_eq!(project.names(), ["a.cl", "a.spv"]);
    project.assert_as_clean_build("a.cl", "a.spv");
}

#[test]
fn it_follows_saves_by_rename() {
    let project = Project::new(&[("a.cl", &kernel("1"))]);
    let watch = project.watch("a.cl");
    watch.good_build();
    for value in ["2", "3"] {
        project.write("a.cl.tmp", kernel(value));
        project.rename("a.cl.tmp", "a.cl");
        watch.good_build();
        project.assert_as_clean_build("a.cl", "a.spv");
    }
    project.rename("a.cl", "a.cl~");
    project.write("a.cl", kernel("4"));
    watch.next_good_build();
    project.assert_as_clean_build("a.cl", "a.spv");
}

#[test]
fn the_last_of_many_quick_saves_is_built() {
    let project = Project::new(&[("a.cl", &kernel("100"))]);
    project.succeeds("a.cl -o last");
    project.write("a.cl", kernel("0"));
    let watch = project.watch("a.cl");
    (1..=100).for_each(|value| project.write("a.cl", kernel(&value.to_string())));
    while !watch.build().ok || project.read("a.spv") != project.read("last") {}
}

#[test]
fn a_save_cancels_a_build() {
    let project = Project::new(&[("a.cl", &kernel("1"))]);
    let watch = project.watch("a.cl");
    watch.good_build();
    let many: String = (0..50_000).map(|index| kernel("2").replace("fill", &format!("f{index}"))).collect();
    project.write("a.cl", many);
    // That build takes seconds. If it has not even begun by then, the outcome is the same.
    std::thread::sleep(std::time::Duration::from_millis(100));
    project.write("a.cl", kernel("3"));
    watch.good_build();
    project.assert_as_clean_build("a.cl", "a.spv");
}

#[test]
fn a_watch_that_has_grown_is_renewed_and_misses_no_save() {
    // Each new literal is interned for good.
    let main = |count| {
        let ballast = format!("#define BALLAST \"{count}{}\"", "x".repeat(1 << 20));
        format!("{ballast}\nint puts(const char*);\nint main(void) {{ puts(\"run {count}\"); }}\n")
    };
    let project = Project::new(&[("main.c", &main(0))]);
    let watch = project.watch("--run main.c");
    let mut builds_since = 0;
    for count in 0..1000 {
        watch.good_build();
        assert_eq!(watch.line().unwrap(), format!("run {count}"));
        builds_since += usize::from(watch.is_renewed());
        if builds_since == 3 {
            return;
        }
        project.write("next", main(count + 1));
        project.rename("next", "main.c");
    }
    panic!("the memory is never given back");
}

#[test]
fn it_follows_headers_that_change_appear_and_are_shadowed() {
    let project = Project::new(&[("a.cl", &format!("#include \"deep/value.h\"\n{}", kernel("VALUE")))]);
    let args = "-I early -I late a.cl";
    let watch = project.watch(args);
    assert!(!watch.build().ok);
    for (value, dir) in ["late", "late", "early"].iter().enumerate() {
        // A new folder is renamed into place, since a file that is still empty there could be read.
        let text = format!("#define VALUE {value}\n");
        if project.path(dir).exists() {
            project.write(&format!("{dir}/deep/value.h"), text);
        } else {
            project.write("new/deep/value.h", text);
            project.rename("new", dir);
        }
        watch.good_build();
        project.assert_as_clean_build(args, "a.spv");
    }
    fs::remove_dir_all(project.path("early")).unwrap();
    watch.good_build();
    project.assert_as_clean_build(args, "a.spv");
    project.write("early/deep/value.h", "#define VALUE 9\n");
    watch.next_good_build();
}

#[test]
fn it_follows_a_tree_that_is_replaced_far_above_a_header() {
    let source = format!("#include <value.h>\n{}", kernel("VALUE"));
    let (old, new) = ("lib/deep/include/value.h", "next/deep/include/value.h");
    let project = Project::new(&[("a.cl", &source), (old, "#define VALUE 1\n"), (new, "#define VALUE 2\n")]);
    let args = "-I lib/deep/include a.cl";
    let watch = project.watch(args);
    watch.good_build();
    project.rename("lib", "former");
    assert!(!watch.build().ok);
    project.rename("next", "lib");
    watch.good_build();
    project.write(old, "#define VALUE 3\n");
    watch.good_build();
    project.assert_as_clean_build(args, "a.spv");
}

#[test]
fn it_follows_a_link_and_its_target() {
    let project = Project::new(&[("one/a.cl", &kernel("1")), ("two/a.cl", &kernel("2"))]);
    symlink("one/a.cl", project.path("a.cl")).unwrap();
    let watch = project.watch("a.cl");
    watch.good_build();
    project.write("one/a.cl", kernel("3"));
    watch.good_build();
    symlink("two/a.cl", project.path("next")).unwrap();
    project.rename("next", "a.cl");
    watch.good_build();
    project.write("two/a.cl", kernel("4"));
    watch.good_build();
    project.assert_as_clean_build("a.cl", "a.spv");
}

#[test]
fn it_links_again_when_an_object_changes() {
    let main = "int value(void);\nint main(void) { return value(); }\n";
    let project = Project::new(&[("main.c", main), ("value.c", "int value(void) { return 3; }\n")]);
    project.succeeds("-c value.c");
    for (object, value) in [("value.o", 4), ("-Wl,value.o", 5)] {
        let watch = project.watch(&format!("main.c {object}"));
        watch.good_build();
        project.edit("value.c", &(value - 1).to_string(), &value.to_string());
        project.succeeds("-c value.c");
        assert_eq!(watch.good_build().counts(), [0; 4]);
        assert_eq!(project.execute("a.out").status, value);
    }
}

#[test]
fn run_restarts_the_program_and_leaves_none_behind() {
    let main = "#include <stdio.h>\n#include <unistd.h>\n\
        int main(int argc, char** argv) { printf(\"first %s\\n\", argv[1]); fflush(stdout); pause(); }\n";
    let project = Project::new(&[("main.c", main)]);
    let watch = project.watch("--run main.c -- word");
    watch.good_build();
    assert_eq!(watch.line().unwrap(), "first word");
    project.edit("main.c", "pause()", "broken");
    assert!(!watch.build().ok);
    project.write("main.c", main.replace("first", "second"));
    watch.good_build();
    assert_eq!(watch.line().unwrap(), "second word");
    watch.signal(libc::SIGTERM);
    // Either program would hold the pipe open.
    assert_eq!(watch.line(), None);
    assert_eq!(project.names(), ["a.out", "main.c"]);
}
