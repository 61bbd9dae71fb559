//! What edits write.

/// In these, a word may stand for any other of its group.
pub const OPERATORS: &[&[&str]] = &[&["+", "-", "*"], &["<", ">"], &["/", "*"], &["true", "false"]];
pub const TYPES: &[&[&str]] =
    &[&["float", "double"], &["int", "long", "short", "unsigned"], &["char", "int"]];
pub const KEYWORDS: &[&[&str]] = &[
    &["const", "", "volatile"],
    &["static", "", "inline", "extern"],
    &["constexpr", "const", "inline"],
    &["struct", "class", "union"],
    &["public", "private"],
    &["virtual", ""],
    &["explicit", ""],
    &["noexcept", ""],
    &["__device__", "__host__ __device__", "__constant__"],
    &["__host__", ""],
    &["__shared__", "", "static"],
    &["__global", "global", "constant", "local"],
    &["__restrict__", "restrict", ""],
];

/// Here and below, `@` becomes a number, and `$` a name from the file.
pub const STATEMENTS: &[&str] = &[
    "{ volatile int edited = @; }",
    "{ volatile int edited = __LINE__; }",
    "{ volatile int edited = __COUNTER__ + sizeof(__FILE__); }",
    "{ struct Edited { int a[@]; }; volatile int edited = sizeof(struct Edited); }",
    "int unused@;",
];
pub const CXX_STATEMENTS: &[&str] = &[
    "{ volatile int edited = [](auto x) { return x + @; }(1); }",
    "{ int held = @; volatile int edited = [&] { return held; }(); }",
    "{ static int edited = @; edited++; }",
    "{ const char* volatile edited = __PRETTY_FUNCTION__; }",
];
pub const MEMBERS: &[&str] = &["long edited@;", "char edited@[@];", "int edited@ : 3;"];
pub const CXX_MEMBERS: &[&str] = &[
    "int edited@ = @;",
    "static constexpr int edited@ = @;",
    "virtual int edited@() { return @; }",
    "using Edited@ = int;",
    "friend struct Edited@;",
];
pub const ITEMS: &[&str] = &[
    "int edited@(int x) { return x * @; }",
    "static int edited@(void) { return @; }",
    "enum { EDITED@ = __COUNTER__ };",
    "struct $;",
    "typedef int $;",
];
pub const CXX_ITEMS: &[&str] = &[
    "namespace std { template <class T> T edited@(T x) { return x; } }",
    "namespace std {} using namespace std;",
    "namespace { int edited@ = @; } int* edited@at = &edited@;",
    "int edited@(); int edited@value = edited@(); int edited@() { return @; }",
    "struct Edited@ {}; void $(Edited@);",
    "struct Edited@ {}; inline bool operator<(Edited@, Edited@) { return true; }",
];
pub const SPECIFIERS: &[&str] = &[
    "static",
    "inline",
    "static inline",
    "extern",
    "const",
    "__attribute__((noinline))",
    "__attribute__((deprecated))",
    "__attribute__((aligned(32)))",
];
pub const CXX_SPECIFIERS: &[&str] =
    &["constexpr", "virtual", "extern \"C\"", "[[nodiscard]]", "template <int = 0>", "__host__ __device__"];
/// What goes before an item, and what after.
pub const WRAPPERS: &[(&str, &str)] = &[
    ("#if 0", "#endif"),
    ("#ifndef EDITED", "#endif"),
    ("#ifndef __CUDA_ARCH__", "#endif"),
    ("#if !__has_include(\"extracted1.h\")", "#endif"),
    ("#pragma pack(push, 1)", "#pragma pack(pop)"),
];
pub const CXX_WRAPPERS: &[(&str, &str)] = &[
    ("namespace {", "}"),
    ("inline namespace edited {", "}"),
    ("namespace inner {", "} using namespace inner;"),
    ("extern \"C\" {", "}"),
];
pub const DIRECTIVES: &[&str] = &[
    "#define EDITED @",
    "#define NDEBUG",
    "#define _FILE_OFFSET_BITS 64",
    "#define $ $_",
    "#undef $",
    "#line @",
    "#line @ \"edited.h\"",
    "#warning edited @",
    "#pragma once",
    "#pragma unroll 2",
    "#pragma pack(2)",
    "#pragma GCC diagnostic warning \"-Wunused-parameter\"",
    "#pragma GCC diagnostic ignored \"-Wunused-variable\"",
    "#pragma GCC system_header",
    "#include <assert.h>",
    "#include <math.h>",
    "#include <stdint.h>",
];
pub const SYSTEM_HEADERS: &[&str] =
    &["stdio.h", "stdlib.h", "math.h", "stddef.h", "features.h", "bits/types.h", "bits/c++config.h", "cmath"];
pub const STRAY: &[&str] =
    &["{", "}", "(", ")", ";", "<", "/*", "\"", "::", "\n#if 1\n", "\n#endif\n", "template", "struct"];
