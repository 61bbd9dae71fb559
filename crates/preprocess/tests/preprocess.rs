//! The preprocessor, seen through its queries, over files in memory.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use kernc_preprocess::*;
use kernc_source::*;

struct Project {
    db: Database,
    files: Arc<Mutex<HashMap<PathBuf, Vec<u8>>>>,
    unit: Unit,
}

impl Project {
    /// The first file is the main one. `/inc` is under `-I`; `/sys` and `/sys2` are standard folders.
    fn new<T: AsRef<[u8]>>(language: Language, files: &[(&str, T)]) -> Self {
        Self::with_options(OptionsData::new(Dialect::new(language)), files)
    }

    fn with_options<T: AsRef<[u8]>>(mut options: OptionsData, files: &[(&str, T)]) -> Self {
        let implicit = ["/sys/cuda_runtime.h", "/sys/opencl-c-base.h", "/sys/kernc/allocation.h"]
            .map(|path| (path.into(), Vec::new()));
        let given = files.iter().map(|(path, text)| (path.into(), text.as_ref().to_vec()));
        let map: Arc<Mutex<HashMap<PathBuf, _>>> =
            Arc::new(Mutex::new(implicit.into_iter().chain(given).collect()));
        let shared = map.clone();
        let db = Database::counting(Arc::new(move |path| {
            shared.lock().unwrap().get(path).map(|text| text[..].into()).ok_or(ErrorKind::NotFound)
        }));
        options.include_dirs = vec!["/inc".into()];
        options.standard_dirs = vec!["/sys".into(), "/sys2".into()];
        let unit = Unit::new(db.file(files[0].0.as_ref(), false), Options::intern(options));
        Self { db, files: map, unit }
    }

    fn edit(&mut self, path: &str, text: &str) {
        self.files.lock().unwrap().insert(path.into(), text.into());
        let file = self.db.file(path.as_ref(), false);
        self.db.reload(file);
        self.db.take_executed();
    }

    fn text(&self) -> String {
        let text = preprocessed_text(&self.db, self.unit);
        let text = String::from_utf8_lossy(&text);
        let lines = text.lines().filter(|line| !line.starts_with("# ") && !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }

    fn words(&self) -> String {
        let tokens = &user_tokens(&self.db, self.unit).tokens;
        tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn messages(&self) -> Vec<String> {
        diagnostics(&self.db, self.unit).into_iter().map(|it| it.message).collect()
    }

    fn headers(&self) -> Vec<Header> {
        user_tokens(&self.db, self.unit).headers.iter().map(|it| it.0).collect()
    }

    fn ran(&self, query: &str) -> bool {
        self.db.take_executed().iter().any(|(name, _)| name == query)
    }
}

#[track_caller]
fn check_as(language: Language, source: &str, expected: &str) {
    let project = Project::new(language, &[("/main", source)]);
    assert_eq!(project.messages(), [""; 0]);
    assert_eq!(project.words(), expected);
}

#[track_caller]
fn check(source: &str, expected: &str) {
    check_as(Language::Cxx, source, expected);
}

#[track_caller]
fn check_error(source: impl AsRef<[u8]>, expected: &str) {
    let messages = Project::new(Language::Cxx, &[("/main", source)]).messages();
    assert!(messages.first().is_some_and(|first| first.contains(expected)), "{messages:?}");
}

#[test]
fn lexes_unusual_spellings() {
    check(
        "a\\\nbcdefghijklmnopqrstuvwxyz,\\\n1 <\\\n<\\\n= L\\\n\"a long string\"\\\n",
        "abcdefghijklmnopqrstuvwxyz , 1 <<= L\"a long string\"",
    );
    check(
        "\u{feff}a\\\nb +\\ \r\n= \"x\\\ny\" /\\\n* c *\\\n/ 1'0e+3 $é // d \\\n e",
        "ab += \"xy\" 1'0e+3 $é",
    );
    check("<% a<::b> <:0:> %> x and not y /*/ */", "{ a < :: b > [ 0 ] } x && ! y");
    check(
        "R\"x(a)\"\n#b)x\" u8\"c\"_s \"%\"PRId64 L'\\''",
        "R\"x(a)\"\n#b)x\" u8\"c\"_s \"%\" PRId64 L'\\''",
    );
    check_as(Language::C, "a::b.*c and >>>", "a : : b . * c and >> >");
    check_as(Language::Cuda, "k<<<1>>>", "k <<< 1 >>>");
    check("%:if 0\na\n%:else\nb\n%:endif", "b");
}

#[test]
fn rescans_without_recursion() {
    check("#define a b a\n#define b a c\na", "a c a");
    check("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define id(x) x\n#define self id(self)\nid(id)(1) self id", "id ( 1 ) self id");
    check("#define open f(1,\n#define f(a,b) b a\nopen 2) f\n(3,\n#if 1\n4\n#endif\n)", "2 1 4 3");
}

#[test]
fn stringizes_and_pastes() {
    let macros = "#define s(...) #__VA_ARGS__\n#define xs(...) s(__VA_ARGS__)\n#define cat(a,b,c) a##b##c\n#define none\n";
    check(
        &format!("{macros}s( a  +b\n\"\\n\" ) s() xs(a none+ cat(,b,) <: and)"),
        r#""a +b \"\\n\"" "" "a + b <: and""#,
    );
    check(&format!("{macros}cat(1,,3) cat(,,) cat(<,<,=) cat(no,ne,) cat(none,x,)"), "13 <<= nonex");
    check(&format!("{macros}#define at(x) cat(l,x,)\nxs(__LINE__) at(__LINE__) at(or)"), "\"6\" l6 lor");
}

#[test]
fn takes_variadic_arguments() {
    check("#define o(x,...) __VA_OPT__(a x##x) ## b\no(,1) o(c,1) o(c)", "a b a ccb b");
    check("#define p(f, ...) g(f, ## __VA_ARGS__)\np(1) p(1,) p(1,2,3)", "g ( 1 ) g ( 1 , ) g ( 1 , 2 , 3 )");
    check("#define p(rest...) g(0, ##rest)\np() p(1)", "g ( 0 ) g ( 0 , 1 )");
    check(
        "#define e\n#define o(a,...) a##__VA_OPT__(x,) #__VA_OPT__(a a)\no(1) o(1,e) o(1,2)",
        "1 \"\" 1 \"\" 1x , \"1 1\"",
    );
}

#[test]
fn evaluates_conditions() {
    for holds in [
        "1 + 2 * 3 == 7 && -1 < 0 && -1 > 0u && (0 ? 1u : -1) > 0",
        "0 && 1 / 0 || 1 ? 2 : 1 % 0",
        "-8 >> 1 == -4 && 1 << 63 < 0 && '\\377' < 0 && 0xffffffffffffffff > 0",
        "true and not unknown && defined __FILE__ && !defined(unknown) && __LINE__ == 1",
        "__has_include(<cuda_runtime.h>) && !__has_include(\"none.h\") && __has_builtin(__is_same)",
        "__has_cpp_attribute(nodiscard) && __has_cpp_attribute(gnu::packed) && !__has_attribute(none)",
    ] {
        check(&format!("#if {holds}\nyes\n#else\nno\n#endif"), "yes");
    }
    check("#ifdef a\n#if (\n#endif\n#elifndef a\nb\n#elif 1/0\n#else\n#endif", "b");
    check("#if 0\n\"/*\" '\"' /*\n#else */ don't \\\n#else\nR\"(\n#else\n)\"\n/**/ # else\nb\n#endif", "b");
}

#[test]
fn obeys_pragmas() {
    check(
        "#define N 4\n#pragma unroll N\n_Pragma(\"nounroll\")\n#pragma other",
        "#pragma unroll ( 4 ) #pragma unroll ( 1 )",
    );
    check("#define a 1\n#pragma push_macro(\"a\")\n#undef a\na\n#pragma pop_macro(\"a\")\na", "a 1");
    let source =
        "a\n#pragma pack(push, 2)\nb\n#define id(x) x\nid(c _Pragma(\"pack(1)\") d)\n#pragma pack(pop)\ne";
    let project = Project::new(Language::C, &[("/main", source)]);
    let packs: Vec<_> =
        user_tokens(&project.db, project.unit).tokens.iter().map(|token| token.pack).collect();
    assert_eq!(packs, [0, 2, 2, 1, 0]);
}

#[test]
fn predefines_by_dialect_and_flags() {
    check_as(Language::C, "__GNUC__ __STDC_VERSION__ __cplusplus __UINT64_C(1)", "4 201710L __cplusplus 1UL");
    check_as(Language::OpenCl, "__GNUC__ __OPENCL_C_VERSION__", "__GNUC__ 120");
    let mut options = OptionsData::new(Dialect::new(Language::C));
    options.build_time = 951_786_061;
    options.macros = ["A", "B", "F(x)=x==2"].map(|text| MacroFlag::Define(text.into())).into();
    options.macros.push(MacroFlag::Undefine("B".into()));
    let project = Project::with_options(options, &[("/main", "A B F(3) __DATE__ __TIME__ __TIMESTAMP__")]);
    assert_eq!(project.words(), "1 B 3 == 2 \"Feb 29 2000\" \"01:01:01\" \"Tue Feb 29 01:01:01 2000\"");
}

#[test]
fn only_gnu_modes_define_linux_and_unix() {
    let words = |language, is_iso| {
        let options = OptionsData { is_iso, ..OptionsData::new(Dialect::new(language)) };
        Project::with_options(options, &[("/main", "linux unix")]).words()
    };
    assert_eq!(words(Language::Cuda, false), "1 1");
    assert_eq!(words(Language::C, true), "linux unix");
    assert_eq!(words(Language::OpenCl, false), "linux unix");
}

#[test]
fn a_pragma_among_arguments_keeps_its_place() {
    let project = Project::new(Language::Cuda, &[("/main", "#define F(x) [x]\nF(a\n#pragma unroll 2\nb)")]);
    assert_eq!(project.words(), "[ a #pragma unroll ( 2 ) b ]");
}

#[test]
fn searches_for_includes() {
    let main = "#define H <n.h>\n#include H\n#include \"o.h\"\n#include \"/inc/x/../o.h\"\n__COUNTER__;\n#include <c.h>\n__COUNTER__";
    let project = Project::new(
        Language::C,
        &[
            ("/main", main),
            ("/sys/n.h", "first;\n#include_next <n.h>"),
            ("/sys2/n.h", "__FILE__ __LINE__ __INCLUDE_LEVEL__;"),
            ("/inc/o.h", "#pragma once\nonce;"),
            ("/inc/x/../o.h", "#pragma once\nonce;"),
            ("/sys/c.h", "__COUNTER__;"),
        ],
    );
    assert_eq!(project.text(), "first; \"/sys2/n.h\" 1 2 ; once; 0 ; 1 ; 2");
    assert_eq!(files_read(&project.db, project.unit).len(), 6);
}

#[test]
fn reads_a_header_inside_a_declaration_in_place() {
    let main = "int a[] = {\n#include <v.h>\n};\n#include <open.h>\n}";
    let project =
        Project::new(Language::Cxx, &[("/main", main), ("/sys/v.h", "1, 2"), ("/sys/open.h", "namespace {")]);
    let tokens = user_tokens(&project.db, project.unit);
    // The one header is the implicit one.
    assert_eq!((tokens.headers.len(), &tokens.system_ranges[..]), (1, &[6..9, 11..13][..]));
}

#[test]
fn keeps_headers_that_do_not_read_an_edited_macro() {
    let main = |size, mode| {
        format!(
            "#define SIZE {size}\n#define MODE {mode}\n#define PI 3\n#include <a.h>\n#include <b.h>\nSIZE PI B"
        )
    };
    let (first, a, b) = (main(1, 1), "#define PI 4\na;", "#if MODE == 1\n#define B one\n#endif\nPI;");
    let mut project = Project::new(Language::C, &[("/main", &first[..]), ("/sys/a.h", a), ("/sys/b.h", b)]);
    assert_eq!(project.text(), "a; 4 ; 1 4 one");
    let before = project.headers();

    project.edit("/main", &format!("// moved\n{}", main(2, 1)));
    assert_eq!(project.headers(), before);
    assert!(!project.ran("preprocess_header"));

    project.edit("/main", &main(2, 2));
    assert_eq!(project.words(), "2 4 B");
    assert_eq!(project.headers()[0], before[0]);
    assert_ne!(project.headers()[1], before[1]);
}

#[salsa::tracked(returns(copy))]
fn count_tokens(db: &dyn Db, unit: Unit, _: ()) -> usize {
    user_tokens(db, unit).tokens.len()
}

#[test]
fn a_comment_changes_lines_but_no_token() {
    let mut project =
        Project::new(Language::C, &[("/main", "#define L __LINE__\nL\n#line 70 \"x\"\nL __FILE__")]);
    count_tokens(&project.db, project.unit, ());
    project.edit("/main", "#define L __LINE__\n// new\n  L\n#line 70 \"x\"\n\nL __FILE__");
    count_tokens(&project.db, project.unit, ());
    assert!(!project.ran("count_tokens"));
    assert_eq!([0, 1].map(|index| line_number(&project.db, project.unit, index)), [3, 71]);
}

#[test]
fn notices_a_header_that_appears() {
    let mut project =
        Project::new(Language::C, &[("/main", "#include <a.h>"), ("/sys/a.h", "#include <b.h>")]);
    assert!(ended_early(&project.db, project.unit));
    project.edit("/inc/b.h", "b;");
    assert_eq!((project.text().as_str(), project.messages().len()), ("b;", 0));
}

#[test]
fn reads_again_only_for_cuda_arch() {
    let mut project = Project::new(Language::Cuda, &[("/main", "a")]);
    assert_eq!(device_unit(&project.db, project.unit), project.unit);
    project.edit("/main", "#ifdef __CUDA_ARCH__\n__CUDA_ARCH__\n#endif");
    let host_headers = project.headers();
    project.unit = device_unit(&project.db, project.unit);
    assert_eq!((project.words().as_str(), project.headers()), ("750", host_headers));
}

#[test]
fn locates_tokens_through_macros_and_includes() {
    let header = "#define INNER x\n#define OUTER(a) INNER a\nOUTER(yy);";
    let project = Project::new(Language::C, &[("/main", "#include <h.h>\n"), ("/sys/h.h", header)]);
    let locate =
        |index| location(&project.db, project.unit, TokenRef::Header(project.headers()[0], index)).unwrap();
    let text = |span: Span| &header[span.start as usize..span.end as usize];
    let steps: Vec<_> =
        locate(0).expansions.iter().map(|step| (step.name.as_str(), text(step.span))).collect();
    assert_eq!((text(locate(0).span), &steps[..]), ("OUTER", &[("OUTER", "INNER"), ("INNER", "x")][..]));
    assert_eq!((text(locate(1).span), locate(1).includes[0].file), ("yy", project.unit.main_file));
    assert_eq!(location(&project.db, project.unit, TokenRef::User(9)).unwrap().span.start, 15);
}

#[test]
fn names_each_fault() {
    check_error("#include <vector>", "'vector' file not found; install g++ (Debian");
    check_error("#include \"main\"\n#include \"main\"", "nested more than 200 deep");
    check_error("#error don't  go", "#error don't  go");
    check_error("#if 1", "unterminated conditional");
    check_error("#if 1\n#else\n#else\n#endif", "#else after #else");
    check_error("#if 1 / 0\n#endif", "division by zero");
    check_error("#if f(1)\n#endif", "function-like macro 'f' is not defined");
    check_error("/* a", "unterminated /* comment");
    check_error("#define f(a) a\nf(1,2)", "too many arguments");
    check_error("#define f(a) a\nf(1", "unterminated invocation");
    check_error("#define f(a) #b", "not followed by a macro parameter");
    check_error("#define f + ## -\nf", "pasting formed '+-'");
    check_error("#define a 1\n#define a 1\n#define a 2", "'a' macro redefined");
    check_error(b"\xff\xfei\0n\0", "UTF-16");
    check_error(b"\x7fELF\x02\x01\x01\0\0\0\0", "binary file");
}

#[test]
fn survives_any_soup_of_tokens() {
    let pieces: Vec<_> = "\n#define f(a,...) ~\n#define g ~\n#if ~\n#else~\n#endif~\n#include ~\n#line ~\n#pragma pack~\n\
        ~\n#pragma unroll ~f~g~a~ ~(~)~(~)~,~#~##~__VA_ARGS__~__VA_OPT__(~_Pragma(~\"~\"x\"~'~\\~\\\n~/*~*/~//~R\"(~1~0x~<~>\
        ~defined ~__has_include(~__has_builtin(~__LINE__~%:~é~\r"
        .split('~')
        .collect();
    let mut project = Project::new(Language::Cxx, &[("/main", "")]);
    let mut state = 1u64;
    for _ in 0..3000 {
        let mut pick = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            pieces[(state >> 33) as usize % pieces.len()]
        };
        let source: String = (0..30).map(|_| pick()).collect();
        project.edit("/main", &source);
        project.text();
        for index in 0..=user_tokens(&project.db, project.unit).tokens.len() as u32 {
            if let Some(Location { span, .. }) = location(&project.db, project.unit, TokenRef::User(index)) {
                assert!(span.start <= span.end && span.end as usize <= source.len(), "{source:?}");
            }
        }
    }
}
