//! What the outline and the parser promise: items are in order, a tree holds every token, and whatever a
//! tree lacks has an error.

use std::ops::Range;

use kernc_hir::{ExprKind, NameClass, Oracle, Tree, TypeKind};
use kernc_intern::Symbol;
use kernc_outline::{Name, NameKind};
use kernc_source::{Dialect, Token};
use kernc_syntax::AstNode;
use rustc_hash::{FxHashMap, FxHashSet};

/// Stands in for lookup: a name is what the last item to declare it says, in any namespace.
#[derive(Default)]
struct Names(FxHashMap<Symbol, NameClass>);

impl Names {
    fn declare(&mut self, name: &Name) {
        let class = match (name.kind, name.is_template) {
            (NameKind::Value, false) => NameClass::Value,
            (NameKind::Value, true) => NameClass::ValueTemplate,
            (NameKind::Typedef | NameKind::Tag, false) => NameClass::Type,
            (NameKind::Typedef | NameKind::Tag, true) => NameClass::TypeTemplate,
            (NameKind::NamespaceAlias, _) => NameClass::Namespace,
            _ => return,
        };
        self.0.insert(name.text, class);
    }
}

impl Oracle for Names {
    fn classify(&self, _: bool, path: &[Symbol]) -> NameClass {
        let name = path.last().expect("a path has a name");
        // One letter is enough for the fuzzer to have a name of each class.
        self.0.get(name).copied().unwrap_or(match name.as_bytes() {
            b"T" | [.., b'_', b't'] => NameClass::Type,
            b"V" => NameClass::TypeTemplate,
            b"x" => NameClass::Value,
            b"g" => NameClass::ValueTemplate,
            b"n" | b"std" => NameClass::Namespace,
            _ => NameClass::Unknown,
        })
    }
}

pub fn check(tokens: &[Token], dialect: Dialect) {
    let outline = kernc_outline::outline(tokens, dialect, &mut FxHashSet::default());
    check_order(outline.items.iter().map(|item| &item.tokens), 0..tokens.len() as u32);
    assert!(outline.errors.iter().all(|&(token, _)| token as usize <= tokens.len()));
    let mut names = Names::default();
    names.0.extend(outline.namespaces.iter().filter_map(|it| Some((it.name?, NameClass::Namespace))));
    let part = |range: &Range<u32>| &tokens[range.start as usize..range.end as usize];
    for item in &outline.items {
        check_order(item.bodies.iter(), item.tokens.clone());
        item.names.iter().for_each(|name| names.declare(name));
        let tokens = part(&item.tokens);
        let parse = kernc_syntax::parse_item(tokens, dialect, &names);
        let held = parse.root().syntax().tokens().len();
        assert!(held == tokens.len() || parse.is_too_deep, "the tree does not hold each token once");
        check_tree(&kernc_hir::parse_item(tokens, dialect, &names), tokens);
        for body in item.bodies.iter().map(part) {
            check_tree(&kernc_hir::parse_body(body, dialect, &names), body);
        }
    }
}

fn check_order<'a>(ranges: impl Iterator<Item = &'a Range<u32>>, mut rest: Range<u32>) {
    for range in ranges {
        assert!(
            !range.is_empty() && rest.start <= range.start && range.end <= rest.end,
            "{range:?} in {rest:?}"
        );
        rest.start = range.end;
    }
}

fn check_tree(tree: &Tree, tokens: &[Token]) {
    let count = tokens.len() as u32;
    assert!(tree.errors.iter().all(|&(pos, _)| pos < count), "an error is after the last token");
    assert!(tree.exprs.values().all(|it| it.pos <= count && it.tokens.end <= count));
    assert!(tree.decls.values().all(|it| it.pos <= count));
    let lacks_a_part = tree.exprs.values().any(|expr| expr.kind == ExprKind::Error)
        || tree.types.values().any(|ty| ty.kind == TypeKind::Error);
    assert!(!lacks_a_part || !tree.errors.is_empty(), "the tree lacks a part, and has no error");
}
