//! Definitions, references, renaming, symbols and hovers.

use serde_json::{Value, json};

use crate::client::Client;

const HEADER: &str = "#pragma once
#define SCALE(x) ((x) * 2)
namespace geo {
struct Shape {
  Shape();
  ~Shape();
  virtual float area() const;
  int sides;
};
float size(const Shape &shape);
float size(int x);
}
template <class T> struct Box { T item; T get() const; };
template <class T> T Box<T>::get() const { return this->item; }
";

const MAIN: &str = "#include <stdio.h>
#include \"geo.h\"
namespace g = geo;
struct Square : geo::Shape { float area() const override { return sides; } };
struct Other { int sides; };
template <class T> int count(const T &it) { return it.sides; }
__device__ float2 operator+(float2 a, float2 b) { return {.x = a.x + b.x, .y = 0}; }
__global__ void k(float2 *p) { p[threadIdx.x] = p[0] + p[1]; }
static int helper() { return 1; }
int main() {
  Square s;
  int n = SCALE(count(s)) + helper();
  auto add = [n](int m) { return n + m; };
  { int n = Box<int>{1}.get(); printf(\"%d\", n); }
  if (n) goto end;
  n = g::size(s) + g::size(add(1)) + Other{.sides = 1}.sides;
end:
  k<<<1, 1>>>(nullptr); cudaFree(nullptr);
}
void shared();
void use() { shared(); }
";

const OTHER: &str = "#include \"geo.h\"
geo::Shape::Shape() : sides(0) {}
geo::Shape::~Shape() {}
float geo::Shape::area() const { return 0; }
float geo::size(const Shape &shape) { return SCALE(shape.area()); }
static int helper() { return 2; }
void shared() { helper(); }
";

fn project() -> Client {
    Client::new(&[("main.cu", MAIN), ("geo.h", HEADER), ("lib/geo.cpp", &OTHER.replace("geo.h", "../geo.h"))])
}

/// The places that a rename edits, or why it is refused.
#[track_caller]
fn rename(client: &mut Client, name: &str, place: &str, new: &str) -> String {
    let changes = match client.ask("rename", name, place, json!({"newName": new})) {
        Ok(reply) => reply["changes"].as_object().unwrap().clone(),
        Err(reason) => return reason,
    };
    let edits =
        changes.iter().flat_map(|(uri, edits)| edits.as_array().unwrap().iter().map(move |edit| (uri, edit)));
    edits
        .inspect(|(_, edit)| assert_eq!(edit["newText"], new))
        .map(|(uri, edit)| client.show(&json!(uri), &edit["range"]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_hover(client: &mut Client, name: &str, place: &str, parts: &[&str]) {
    let reply = client.ask("hover", name, place, json!({})).unwrap();
    let text = reply["contents"]["value"].as_str().unwrap_or_default();
    parts.iter().for_each(|part| assert!(text.contains(part), "{place} lacks {part}:\n{text}"));
}

#[test]
fn definitions_and_references_are_those_of_the_entity() {
    let mut client = project();
    client.diagnostics("main.cu", 0);
    for (place, expected) in [
        ("$SCALE", "geo.h:2:SCALE"),
        ("\"g$eo.h", "geo.h:1:"),
        ("g = $geo", "geo.h:3:geo"),
        ("$g::size(s)", "main.cu:3:g"),
        ("g::$size(s)", "lib/geo.cpp:5:size"),
        ("g::$size(add", "geo.h:11:size"),
        ("it.$sides", "geo.h:8:sides"),
        ("const $T &it", "main.cu:6:T"),
        ("{.$sides", "main.cu:5:sides"),
        ("p[0] $+", "main.cu:7:operator"),
        ("return $n + m", "main.cu:12:n"),
        ("\", $n)", "main.cu:14:n"),
        (".$get", "geo.h:14:get"),
        ("goto $end", "main.cu:17:end"),
        ("$k<<<", "main.cu:8:k"),
        ("{ $shared", "lib/geo.cpp:7:shared"),
    ] {
        assert_eq!(client.locations("definition", "main.cu", place), expected, "{place}");
    }
    assert_eq!(client.locations("declaration", "main.cu", "g::$size(s)"), "geo.h:10:size");
    assert!(client.locations("definition", "main.cu", "$printf").ends_with(":printf"));
    assert!(client.locations("definition", "main.cu", "<$stdio").ends_with("/stdio.h:1:"));

    // One of kernc's own headers is a file that can be opened, and whose names lead on.
    let found = client.locations("definition", "main.cu", "$cudaFree");
    let header = found.split(':').next().unwrap();
    assert!(header.starts_with(".cache/kernc/"), "{found}");
    client.open(header);
    assert!(client.locations("definition", header, "$cudaError_t cudaFree(").ends_with(":cudaError_t"));

    for (place, expected) in [
        ("return $sides", "geo.h:8:sides lib/geo.cpp:2:sides main.cu:4:sides main.cu:6:sides"),
        ("g::$size(s)", "geo.h:10:size lib/geo.cpp:5:size main.cu:16:size"),
        ("int $helper", "main.cu:9:helper main.cu:12:helper"),
        ("int $n = SCALE", "main.cu:12:n main.cu:13:n main.cu:13:n main.cu:15:n main.cu:16:n"),
        ("$SCALE", "geo.h:2:SCALE lib/geo.cpp:5:SCALE main.cu:12:SCALE"),
        ("void $shared", "lib/geo.cpp:7:shared main.cu:20:shared main.cu:21:shared"),
        ("$operator+", "main.cu:7:operator main.cu:8:+"),
    ] {
        assert_eq!(client.locations("references", "main.cu", place), expected, "{place}");
    }
}

#[test]
fn each_link_of_a_chain_of_calls_has_its_own_overload() {
    let text = "struct A {
  A &step() &;
  const A &step() const &;
  A step() &&;
  const A *fixed();
};
void f(A a) { a.step().step().fixed()->step().step(); A().step().step(); }
";
    let mut client = Client::new(&[("a.cpp", text)]);
    client.diagnostics("a.cpp", 0);
    for (place, line) in
        [("a.step().$step", 2), ("->$step", 3), ("->step().$step", 3), ("A().step().$step", 4)]
    {
        assert_eq!(client.locations("definition", "a.cpp", place), format!("a.cpp:{line}:step"), "{place}");
    }
}

#[test]
fn a_rename_is_whole_or_refused() {
    let mut client = project();
    let shapes = "geo.h:4:Shape geo.h:5:Shape geo.h:6:Shape geo.h:10:Shape lib/geo.cpp:2:Shape lib/geo.cpp:2:Shape \
                  lib/geo.cpp:3:Shape lib/geo.cpp:3:Shape lib/geo.cpp:4:Shape lib/geo.cpp:5:Shape main.cu:4:Shape";
    for (place, new, expected) in [
        ("geo::$Shape", "Form", shapes),
        ("$area", "surface", "geo.h:7:area lib/geo.cpp:4:area lib/geo.cpp:5:area main.cu:4:area"),
        ("$Box", "Crate", "geo.h:13:Box geo.h:14:Box main.cu:14:Box"),
        (".$get", "take", "geo.h:13:get geo.h:14:get main.cu:14:get"),
        ("$SCALE", "TWICE", "geo.h:2:SCALE lib/geo.cpp:5:SCALE main.cu:12:SCALE"),
        ("(int $m", "x", "main.cu:13:m main.cu:13:m"),
    ] {
        assert_eq!(rename(&mut client, "main.cu", place, new), expected, "{place}");
    }
    let mut assert_refused = |edit: [&str; 2], place, new, reason| {
        client.edit("main.cu", edit[0], edit[1]);
        let reply = rename(&mut client, "main.cu", place, new);
        assert!(reply.starts_with("cannot rename") && reply.contains(reason), "{place}: {reply}");
        client.edit("main.cu", edit[1], edit[0]);
    };
    assert_refused(["", ""], "$main", "start", "the program starts there");
    assert_refused(["", ""], "$printf", "print", "a system header declares it");
    assert_refused(["", ""], "(int $m", "a b", "no identifier");
    assert_refused(["", ""], "(int $m", "while", "no identifier");
    assert_refused(["", ""], "(int $m", "EOF", "is a macro");
    assert_refused(["", ""], "(int $m", "n", "would change its meaning");
    assert_refused(["", ""], "Square $s", "n", "there is an error");
    assert_refused(["", ""], "g::$size(add", "measure", "no file of the project defines it");
    assert_refused(
        ["count(s)", "count(s) + count(Other{})"],
        "return $sides",
        "edges",
        "also means something else",
    );
    assert_refused(["end:", "end:\n#if 0\nhelper();\n#endif"], "int $helper", "aid", "not compiled");
    assert_refused(
        ["+ helper()", "+\n#define CALL(a) a##er()\nCALL(help)"],
        "int $helper",
        "aid",
        "puts the name together",
    );
    // No trial has left a trace.
    client.diagnostics("main.cu", 0);
}

#[test]
fn symbols_nest_in_a_document_and_are_found_in_any_file() {
    fn outline(symbols: &Value) -> String {
        let one = |it: &Value| {
            format!("{}/{}{}", it["name"].as_str().unwrap(), it["kind"], outline(&it["children"]))
        };
        let all: Vec<_> = symbols.as_array().unwrap().iter().map(one).collect();
        if all.is_empty() { String::new() } else { format!("({})", all.join(" ")) }
    }
    let mut client = project();
    client.open("geo.h");
    let symbols = client.ask("documentSymbol", "geo.h", "$", json!({})).unwrap();
    let expected = "(geo/3(Shape/23(Shape/9 ~Shape/9 area/6 sides/8) size/12 size/12) Box/23(item/8 get/6) Box<T>::get/12)";
    assert_eq!(outline(&symbols), expected);
    let found = client.request("workspace/symbol", json!({"query": "HELPR"})).unwrap();
    let show = |it: &Value| client.show(&it["location"]["uri"], &it["location"]["range"]);
    assert_eq!(
        found.as_array().unwrap().iter().map(show).collect::<Vec<_>>(),
        ["main.cu:9:helper", "lib/geo.cpp:6:helper"]
    );
}

#[test]
fn a_hover_shows_the_type_the_side_the_layout_and_the_symbol() {
    let cuda = "typedef unsigned long count;\n// Doubles it.\n__device__ count twice(count n) { return 2 * n; }\n\
                struct Log { Log(); };\nstruct Pair { char tag; Log log; double value; };\n\
                template <class T> __global__ void fill(T *out) { T zero = 0; *out = zero; }\n\
                constexpr int one() { return 1; }\nenum { RED = 3, BLUE };\n#define TWO \\\n  2\n\
                void f(Pair p) { auto v = p.value + TWO; fill<<<1, 1>>>(&v); }\n";
    let opencl = "kernel void k(global float4 *p, int n) {\n  char c = 1;\n  int (^b)(void) = ^{ return n + c; };\n  p->xy = sqrt(p->zw) + b();\n}\n";
    let mut client =
        Client::new(&[("a.cu", cuda), ("cl/b.cl", opencl), ("cl/compile_flags.txt", "-cl-std=CL2.0\n")]);
    for (place, parts) in [
        (
            "$twice",
            &[
                "// Doubles it.\n__device__ count twice(count n)",
                "Type: unsigned long (unsigned long)",
                "Side: __device__",
                "Symbol: _Z5twicem",
            ][..],
        ),
        (
            "$Pair p",
            &[
                "struct Pair size 16 align 8\n  0 tag\n  1 log\n  8 value",
                "'Pair::Pair' is implicitly __host__ because it calls __host__ function 'Log::Log'",
            ],
        ),
        ("p.$value", &["double value", "Offset: 8"]),
        ("auto $v", &["Type: double"]),
        ("= $zero", &["T zero = 0", "Type: double"]),
        (
            "$fill<<<",
            &[
                "template <typename T> __global__ void fill(T *out)",
                "Name: fill<double>",
                "Symbol: _Z4fillIdEvPT_",
            ],
        ),
        ("$one", &["Side: __host__ __device__, because it is constexpr"]),
        ("$BLUE", &["Value: 4"]),
        ("+ $TWO", &["#define TWO \\\n  2"]),
    ] {
        assert_hover(&mut client, "a.cu", place, parts);
    }
    client.open("cl/b.cl");
    for place in ["$^{", "+ $b()"] {
        assert_hover(
            &mut client,
            "cl/b.cl",
            place,
            &["size 13 align 4\n  0 <size>\n  4 <align>\n  8 n\n  12 c"],
        );
    }
    assert_hover(&mut client, "cl/b.cl", "$sqrt", &["float2 sqrt(float2)"]);
    assert_hover(&mut client, "cl/b.cl", "p->$zw", &["float2 zw"]);
}
