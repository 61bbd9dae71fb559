//! Parses short fixtures, and compares the trees, printed compactly, with what they should be.

mod declarations;
mod errors;
mod expressions;
mod print;
mod robustness;

use std::path::Path;
use std::sync::Arc;

use kernc_hir::{NameClass, Oracle, Tree};
use kernc_intern::Symbol;
use kernc_source::Language::{self, C, Cuda, Cxx, OpenCl};
use kernc_source::{Database, Db, Dialect, Options, OptionsData, Token, Unit};

/// The names that every fixture may use.
struct Names;

impl Oracle for Names {
    fn classify(&self, _: bool, path: &[Symbol]) -> NameClass {
        match path.iter().map(|name| name.as_str()).collect::<Vec<_>>()[..] {
            ["T" | "U" | "Base" | "float4" | "image2d_t"] | ["Base" | "ns", "Inner"] | ["V", "type"] => {
                NameClass::Type
            }
            ["V"] | ["ns", "W"] => NameClass::TypeTemplate,
            ["a" | "b" | "c" | "f" | "p"] | ["V", "value"] => NameClass::Value,
            ["g"] => NameClass::ValueTemplate,
            ["ns"] => NameClass::Namespace,
            _ => NameClass::Unknown,
        }
    }
}

fn dialect(language: Language) -> Dialect {
    if language == OpenCl { Dialect { language, version: 200 } } else { Dialect::new(language) }
}

/// The tokens of `source`, without any that an implicit header brings.
fn tokens(language: Language, source: &str) -> Vec<Token> {
    let text: Arc<[u8]> = source.as_bytes().into();
    let load = move |path: &Path| Ok(if path == "main" { text.clone() } else { Arc::default() });
    let db = Database::new(Arc::new(load));
    let unit =
        Unit::new(db.file(Path::new("main"), false), Options::intern(OptionsData::new(dialect(language))));
    kernc_preprocess::user_tokens(&db, unit).tokens.clone()
}

fn item(language: Language, source: &str) -> Tree {
    kernc_hir::parse_item(&tokens(language, source), dialect(language), &Names)
}

/// `source` is a body without its braces.
fn body(language: Language, source: &str) -> Tree {
    kernc_hir::parse_body(&tokens(language, &format!("{{\n{source}\n}}")), dialect(language), &Names)
}

/// Compares every case before it fails, so that one run shows all that differ.
fn compare(cases: &[(&str, &str)], actual: impl Fn(&str) -> String) {
    let differs = |&(source, expected): &(&str, &str)| {
        let actual = actual(source);
        (actual != expected)
            .then(|| format!("\n  source: {source}\nexpected: {expected}\n  actual: {actual}\n"))
    };
    let report: String = cases.iter().filter_map(differs).collect();
    assert!(report.is_empty(), "{report}");
}

fn check_items(language: Language, cases: &[(&str, &str)]) {
    compare(cases, |source| print::tree(&item(language, source)));
}

fn check_bodies(language: Language, cases: &[(&str, &str)]) {
    compare(cases, |source| print::tree(&body(language, source)));
}

#[test]
fn syntax_prints_with_spellings() {
    let text = kernc_hir::item_syntax(&tokens(Cxx, "V<V<T>> x;"), dialect(Cxx), &Names);
    let leaves: Vec<_> = text.lines().filter_map(|line| line.split('"').nth(1)).collect();
    assert_eq!(leaves, ["V", "<", "V", "<", "T", ">", ">", "x", ";"]);
    assert!(
        text.starts_with("Root\n  SimpleDecl\n    Specifiers\n      Path\n        IdentifierToken \"V\"\n")
    );
}

#[test]
fn positions_are_token_indexes() {
    let tree = body(Cuda, "V<V<V<T>>> x = p->m(a) + 1;");
    let places: Vec<_> = tree.exprs.values().map(|expr| (expr.pos, expr.tokens.clone())).collect();
    assert_eq!(places, [(11, 11..12), (13, 11..14), (15, 15..16), (13, 11..17), (18, 18..19), (17, 11..19)]);
    assert_eq!(tree.decls.values().next().unwrap().pos, 9);
}

#[test]
fn members_know_their_parent_and_packing() {
    let tree = item(C, "#pragma pack(2)\nstruct S { enum E { A } e; };");
    let kernc_hir::DeclKind::Class { body: Some(class), .. } = &tree[tree.roots[0]].kind else { panic!() };
    assert_eq!(class.pack, 2);
    assert!(class.members.iter().all(|&member| tree[member].parent == Some(tree.roots[0])));
    assert_eq!(tree.decls.values().next().unwrap().parent, Some(class.members[0]));
}
