//! Whatever came before, a rebuild says and writes what a clean build does.

use serde_json::Value;

use crate::project::Project;

/// Makes each edit to the first file under `watch`, and then takes each back. An edit says whether it builds.
#[track_caller]
fn check(files: &[(&str, &str)], flags: &str, edits: &[(&str, &str, bool)]) {
    let (project, name) = (Project::new(files), files[0].0);
    let watch = project.watch(&format!("-c {flags} {name} -o watched"));
    watch.good_build();
    for &(old, new, builds) in edits {
        for (old, new, builds) in [(old, new, builds), (new, old, true)] {
            project.edit(name, old, new);
            let build = watch.build();
            assert_eq!(build.ok, builds, "{new}: {:#?}", build.diagnostics);
            for threads in [1, 4] {
                let clean =
                    project.kernc(&format!("-c {flags} {name} -o clean -j {threads} --message-format=json"));
                let said: Vec<Value> = clean.stdout.lines().map(|line| line.parse().unwrap()).collect();
                assert_eq!((build.ok, &build.diagnostics), (clean.status == 0, &said), "{new}");
                assert!(!builds || project.read("watched") == project.read("clean"), "{new}");
            }
        }
    }
}

#[test]
fn a_cycle_leaves_no_error_behind() {
    let source = "extern const int p, q; struct Outer; auto second();
constexpr int base() { return 1; }
const int p = base();
const int q = p;
struct Inner { int held; };
struct Outer : Inner { char pad[4]; };
auto first() { return 2; }
auto second() { return first(); }
int all[] = {p, q, sizeof(Outer), second()};\n";
    let edits = [
        ("return 1;", "return q + 1;", false),
        ("int held", "Outer held", false),
        ("pad[4]", "pad[sizeof(pad)]", false),
        ("return 2;", "return second() + 2;", false),
    ];
    check(&[("a.cpp", source)], "", &edits);
}

#[test]
fn an_endless_instantiation_ends_at_the_same_place() {
    let source = "template <int n> struct Count { static constexpr int value = Count<n - 1>::value + 1; };
template <> struct Count<0> { static constexpr int value = 0; };
int few = Count<5>::value;
int more = Count<7>::value;\n";
    check(&[("a.cpp", source)], "", &[("n - 1", "n + 1", false)]);
}

#[test]
fn a_header_is_the_systems_only_while_it_is_included_as_one() {
    let source = "#include <half.h>\nint half(int x) { return HALF(x); }\n";
    let files = [("a.c", source), ("inc/half.h", "#define HALF(x) ((x) / 0)\n")];
    check(&files, "-isystem inc -Werror", &[("<half.h>", "\"inc/half.h\"", false)]);
}

/// Where a specialization is first needed is read from syntax alone, in items and in bodies.
#[test]
fn a_specialization_follows_the_place_that_first_needs_it() {
    let source = "template <class T, class = void> struct Done { static constexpr int value = 1; };
template <class T> struct Done<T, decltype(void(sizeof(T)))> { static constexpr int value = 2; };
template <class T> struct Base { char pad[1]; };
struct Late; struct Other;
int in_item = 0;
int in_body() { return 0; }
int through_template = sizeof(Base<Late>);
/* before */ struct Late {}; /* after */
int seen = Done<Late>::value;
static_assert(Done<Late>::value == 2);\n";
    let edits = [
        ("in_item = 0", "in_item = Done<Late>::value", false),
        ("in_item = 0", "in_item = Done<Other>::value", true),
        ("return 0", "return Done<Late>::value", false),
        ("pad[1]", "pad[Done<T>::value]", false),
        ("/* before */", "Done<Late> moved;", false),
        ("/* after */", "Done<Late> moved;", true),
    ];
    check(&[("a.cpp", source)], "", &edits);
}

#[test]
fn a_link_reports_the_same_of_many_errors() {
    let project =
        Project::new(&[("main.c", "int a0(), b0(), c0();\nint main() { return a0() + b0() + c0(); }\n")]);
    for file in ["a", "b", "c"] {
        let function = |n| format!("int no_{file}{n}(); int {file}{n}() {{ return no_{file}{n}(); }}\n");
        project.write(&format!("{file}.c"), (0..100).map(function).collect::<String>());
    }
    project.succeeds("-c main.c a.c b.c c.c");
    let link = || project.kernc("main.o a.o b.o c.o").stderr;
    let first = link();
    assert!(first.contains("undefined reference to 'no_"), "{first}");
    (0..10).for_each(|_| assert_eq!(link(), first));
}
