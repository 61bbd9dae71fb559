//! Scripted edits that fit any program.

use std::ops::Range;

use crate::editing::scan::{self, Function};
use crate::editing::source::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Kernel,
    Host,
    /// A line at the top, with `__LINE__` in a kernel.
    Line,
    Comment,
    Signature,
    Member,
    Template,
    Define,
    Header,
    NewFunction,
    /// In a kernel that `main` starts with, and that prints `edit COUNT`.
    Printed,
}

pub struct Place {
    /// An index in [`Source::files`].
    pub file: usize,
    at: Range<usize>,
}

impl Edit {
    /// Where it may be made, the best first.
    pub fn places(self, source: &Source) -> Vec<Place> {
        let mut places = Vec::new();
        for (file, (_, text)) in source.files.iter().enumerate() {
            let mut outline = scan::outline(text);
            outline.functions.sort_by_key(|function| !function.is_main());
            let in_function = |function: &Function| {
                let point = |at| Some(at..at);
                match self {
                    Edit::Kernel | Edit::Line if function.is_kernel() => point(function.body.start),
                    Edit::Host if !function.is_for_device() => point(function.body.start),
                    Edit::Template if function.says("template") => point(function.body.start),
                    Edit::Header if file > 0 => point(function.body.start),
                    Edit::Signature if function.is_for_device() => point(function.parameters_end),
                    Edit::NewFunction | Edit::Comment if function.is_kernel() => point(function.body.end),
                    Edit::Printed if function.is_main() => Some(function.start..function.body.start),
                    _ => None,
                }
            };
            let ranges = match self {
                Edit::Member => outline.structs.iter().map(|&at| at..at).collect(),
                Edit::Define => outline.numbers,
                _ => outline.functions.iter().filter_map(in_function).collect(),
            };
            places.extend(ranges.into_iter().map(|at| Place { file, at }));
        }
        places
    }

    /// The original `text` after the edit has been made for the `count`th time. No two are alike.
    pub fn apply(self, text: &str, place: &Place, count: usize) -> String {
        let old = &text[place.at.clone()];
        let new = match self {
            Edit::Kernel | Edit::Host | Edit::Template | Edit::Header => {
                format!(" {{ volatile int edited = {count}; }}")
            }
            Edit::Line => " { volatile int edited = __LINE__; }".into(),
            Edit::Comment => "\n// A comment.\n".repeat(count),
            Edit::Signature => format!(", char (*edited)[{count}] = 0"),
            Edit::Member => format!(" long edited[{count}]; "),
            Edit::Define => (old.parse().unwrap_or(0) + count).to_string(),
            Edit::NewFunction => {
                (0..count).map(|n| format!("\nint edited{n}(int x) {{ return x * x + {n}; }}\n")).collect()
            }
            Edit::Printed => format!(
                "#include <stdio.h>\n#include <stdlib.h>\n\
                 __global__ void edited() {{ printf(\"edit {count}\\n\"); }}\n\
                 {old} edited<<<1, 1>>>(); if (cudaDeviceSynchronize() == cudaSuccess) exit(0);"
            ),
        };
        let top = "\n".repeat(if self == Edit::Line { count } else { 0 });
        [&top, &text[..place.at.start], &new, &text[place.at.end..]].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_land_in_definitions() {
        let text = "// kernel {\n#define K \\\n kernel {\n#define N 4\nkernel void a();\n\
                    struct S { int f() const { return '}'; } };\nkernel void c(int x) {}\n";
        let source = Source { path: "a.cl".into(), files: vec![("a.cl".into(), text.into())] };
        for (edit, old, new) in [
            (Edit::Kernel, "x) {}", "x) { { volatile int edited = 3; }}"),
            (Edit::Signature, "int x", "int x, char (*edited)[3] = 0"),
            (Edit::Member, "} };", "}  long edited[3]; };"),
            (Edit::Define, "N 4", "N 7"),
        ] {
            let edited: Vec<_> =
                edit.places(&source).iter().map(|place| edit.apply(text, place, 3)).collect();
            assert_eq!(edited, [text.replace(old, new)]);
        }
        assert!(Edit::Template.places(&source).is_empty());
    }
}
