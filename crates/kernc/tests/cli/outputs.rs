//! Nothing is lost: neither an old output when a build fails or is ended, nor an input.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::project::{KERNC, Project};

const PROGRAM: &str = "#include \"value.h\"
__global__ void fill(int* out) { *out = VALUE * sinf(*out); }
int main() { return VALUE; }\n";

/// Each writes more than 512 bytes to `out`.
const KINDS: [&str; 9] = [
    "a.cu -o out",
    "-c a.cu -o out",
    "-shared a.cu -o out",
    "-lib a.cu -o out",
    "-fatbin a.cu -o out",
    "-E a.cu -o out",
    "-M a.cu -MF out",
    "--emit=spirv a.cu -o out",
    "-ptx a.cu -o out",
];

fn project() -> Project {
    Project::new(&[("a.cu", PROGRAM), ("value.h", "#define VALUE 5\n"), ("out", "old")])
}

#[track_caller]
fn assert_untouched(project: &Project) {
    assert_eq!(project.text("out"), "old");
    assert_eq!(project.names(), ["a.cu", "out", "value.h"]);
}

/// Runs kernc under these arguments of `ulimit`, and gives its error.
fn error_under(limit: &str, project: &Project, args: &str) -> String {
    let script = format!("-c 'ulimit {limit}; exec \"$0\" {args}' {KERNC}");
    let output = project.command("sh", &script).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{args}");
    String::from_utf8(output.stderr).unwrap()
}

/// The same where no file can grow beyond a few hundred bytes.
fn without_room(project: &Project, args: &str) -> String {
    error_under("-f 1", project, args)
}

#[test]
fn a_limit_on_memory_that_leaves_no_stack_is_an_error() {
    let project = project();
    assert_eq!(error_under("-v 200000", &project, KINDS[0]), "kernc: error: out of memory\n");
    assert_untouched(&project);
}

#[test]
fn a_failed_build_keeps_each_kind_of_output() {
    let project = project();
    project.write("value.h", "#error broken\n");
    for args in KINDS {
        assert_eq!(project.kernc(args).status, 1, "{args}");
        assert_untouched(&project);
    }
    project.write(
        "value.h",
        "int absent();\n#ifdef __CUDA_ARCH__\n#define VALUE 0\n#else\n#define VALUE absent()\n#endif\n",
    );
    assert!(project.kernc("-MD a.cu -o out").stderr.contains("undefined reference"));
    assert_untouched(&project);
}

#[test]
fn a_lack_of_room_keeps_each_kind_of_output() {
    let project = project();
    for args in KINDS {
        let error = without_room(&project, args);
        assert!(error.to_lowercase().contains("file too large"), "{args}: {error}");
        assert_untouched(&project);
    }
    assert!(project.kernc("a.cu -o /dev/full").stderr.contains("no storage space"));
}

#[test]
fn a_toolkit_survives_a_failed_upgrade() {
    let project = Project::new(&[]);
    project.succeeds("toolkit kit");
    let files =
        || project.command("sh", "-c 'find kit ! -type d -printf \"%p %s\\n\" | sort'").output().unwrap();
    let before = files();
    assert!(without_room(&project, "toolkit kit").contains("cannot write"));
    assert_eq!(files(), before);
}

#[test]
fn a_signal_leaves_nothing() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL] {
        for args in ["a.cu pipe.c -o out", "run a.cu pipe.c"] {
            let project = project();
            assert!(project.command("mkfifo", "pipe.c").status().unwrap().success());
            let mut child =
                project.command("env", &format!("--default-signal {KERNC} {args}")).spawn().unwrap();
            // This waits until kernc reads the pipe, and so is in the middle of its build.
            let _pipe = std::fs::File::create(project.path("pipe.c")).unwrap();
            // SAFETY: it takes no pointers, and the id is of a child that has not been waited for.
            assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            std::fs::remove_file(project.path("pipe.c")).unwrap();
            assert_untouched(&project);
        }
    }
}

#[test]
fn the_program_of_a_run_is_private_and_in_no_folder() {
    let main = "#include <stdio.h>\n#include <sys/stat.h>
        int main(void) {
            struct stat own;
            stat(\"/proc/self/exe\", &own);
            printf(\"%o %lu\", own.st_mode & 0777, own.st_nlink);
        }\n";
    assert_eq!(Project::new(&[("a.c", main)]).succeeds("run a.c").stdout, "700 0");
}

#[test]
fn no_output_replaces_an_input() {
    let project = project();
    project.write("flags", "-c a.cu");
    project.write("b.c", "int b;\n");
    project.succeeds("-lib b.c -o libb.a");
    symlink("a.cu", project.path("soft")).unwrap();
    std::fs::hard_link(project.path("value.h"), project.path("hard")).unwrap();
    std::fs::hard_link(project.path("value.h"), project.path("implied.d")).unwrap();
    let contents = || project.names().iter().map(|name| project.read(name)).collect::<Vec<_>>();
    let before = contents();
    for args in [
        "a.cu -o ./a.cu",
        "-c a.cu -o soft",
        "-E a.cu -o value.h",
        "a.cu -o hard",
        "-c -MD a.cu -MF a.cu",
        "-c -MD a.cu -MF value.h",
        "-M a.cu -o value.h",
        "-c -MD a.cu -o implied.o",
        "-c b.c -include value.h -o value.h",
        "check a.cu --timings=value.h",
        "@flags -o flags",
        "a.cu -L. -lb -o libb.a",
        "a.cu -Wl,--whole-archive,libb.a,--no-whole-archive -o libb.a",
        "run a.cu libb.a --timings=libb.a",
    ] {
        let outcome = project.kernc(args);
        assert!(outcome.status != 0 && outcome.stderr.contains("is also an input"), "{args}: {outcome:?}");
        assert!(contents() == before, "{args}");
    }
    for args in ["-c -MD b.c -o x.d", "-c -MD b.c -o x.o -MF ./x.o", "-c b.c ./b.c"] {
        assert!(project.kernc(args).stderr.contains("two outputs"), "{args}");
    }
}

#[test]
fn an_output_goes_where_its_link_leads_and_has_the_usual_permissions() {
    let project = Project::new(&[("a.c", "int main(void) { return 5; }\n")]);
    symlink("program", project.path("link")).unwrap();
    let script =
        format!("-c 'umask 027; for _ in 1 2; do \"$0\" a.c -o link && \"$0\" -c a.c; done' {KERNC}");
    assert!(project.command("sh", &script).status().unwrap().success());
    let mode = |name| project.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("program"), mode("a.o")), (0o750, 0o640));
    assert!(project.path("link").is_symlink());
    assert_eq!(project.names(), ["a.c", "a.o", "link", "program"]);
}

#[test]
fn parallel_builds_of_one_output_give_one_of_them_whole() {
    let project = Project::new(&[("a.c", "int main(void) { return VALUE; }\n")]);
    let start = |value| {
        project
            .command(KERNC, &format!("-MD -DVALUE={value} a.c -o app"))
            .stderr(Stdio::inherit())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (1..=6).map(start).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    let value = project.execute("app").status;
    assert_eq!(project.names(), ["a.c", "app", "app.d"]);
    project.assert_as_clean_build(&format!("-DVALUE={value} a.c"), "app");
}
