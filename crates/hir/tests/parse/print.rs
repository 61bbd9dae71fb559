//! Prints a tree on one line: its `Debug` form, with ids replaced by their nodes and noise left out.

use std::fmt::Debug;

use kernc_hir::*;
use la_arena::{Idx, RawIdx};

pub fn tree(tree: &Tree) -> String {
    let mut parts: Vec<String> = tree.roots.iter().map(|&root| decl(tree, root)).collect();
    if let Some(body) = &tree.body {
        let StmtKind::Block(stmts) = &tree[body.block].kind else { panic!("a fixture's body is a block") };
        parts.extend(stmts.iter().map(|stmt| show(tree, stmt)));
    }
    parts.extend(tree.errors.iter().map(|error| format!("ERROR {}", error.1)));
    parts.join("; ")
}

fn join<T>(items: &[T], print: impl Fn(&T) -> String) -> String {
    items.iter().map(print).collect::<Vec<_>>().join(", ")
}

fn flags(flags: impl Debug) -> String {
    let text = format!("{flags:?}");
    let names = text.split(['(', ')']).nth(1).filter(|&names| names != "0x0");
    names.map_or(String::new(), |names| names.replace(" |", "").to_lowercase() + " ")
}

fn path(tree: &Tree, path: &Path) -> String {
    let segment = |segment: &Segment| {
        let args = segment.args.as_ref().map(|args| format!("<{}>", join(args, |arg| show(tree, arg))));
        let name = if let Name::Identifier(name) = segment.name {
            name.to_string()
        } else {
            show(tree, &segment.name)
        };
        name + &args.unwrap_or_default()
    };
    let segments: Vec<_> = path.qualifiers.iter().chain([&path.last]).map(segment).collect();
    format!("{}{}", if path.global { "::" } else { "" }, segments.join("::"))
}

fn attributes(tree: &Tree, attributes: &[Attribute]) -> String {
    let attribute = |it: &Attribute| format!("#{}{} ", it.name, show(tree, &it.args));
    attributes.iter().map(attribute).collect()
}

fn decl(tree: &Tree, id: DeclId) -> String {
    let decl = &tree[id];
    let mut text: String =
        decl.templates.iter().map(|params| format!("<{}> ", join(params, |it| show(tree, it)))).collect();
    if decl.access != Access::Public {
        text += &format!("{:?} ", decl.access);
    }
    text += &(attributes(tree, &decl.attributes) + &flags(decl.specifiers));
    if let Some(name) = &decl.name {
        text += &(path(tree, name) + ": ");
    }
    text + &match &decl.kind {
        DeclKind::Value { ty, init, bit_width, definition } => {
            let parts = [show(tree, ty), show(tree, bit_width), show(tree, init), show(tree, definition)];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
        }
        kind => show(tree, kind),
    }
}

fn ty(tree: &Tree, id: TypeId) -> String {
    match &tree[id].kind {
        TypeKind::Void => "Void".into(),
        TypeKind::Number(number) => format!("{number:?}"),
        TypeKind::Named(name) => path(tree, name),
        TypeKind::Tag(tag) => {
            format!("tag {}", tree[*tag].name.as_ref().map_or("_".into(), |it| path(tree, it)))
        }
        TypeKind::Pointer(to) => format!("*{}", ty(tree, *to)),
        TypeKind::Qualified(inner, qualifiers) => flags(qualifiers) + &ty(tree, *inner),
        TypeKind::Attributed(inner, list) => attributes(tree, list) + &ty(tree, *inner),
        TypeKind::Function(function) => {
            let name = if function.has_prototype { "fn" } else { "oldfn" };
            let params =
                join(&function.params, |it| show(tree, it)) + if function.variadic { " ..." } else { "" };
            let reference = function.ref_qualifier.map_or("", |rvalue| if rvalue { "&& " } else { "& " });
            let noexcept = if function.noexcept == Noexcept::No {
                String::new()
            } else {
                show(tree, &function.noexcept) + " "
            };
            let result = function.result.map_or("none".into(), |it| ty(tree, it));
            format!("{name}({params}) {}{reference}{noexcept}-> {result}", flags(function.qualifiers))
        }
        kind => show(tree, kind),
    }
}

fn expr(tree: &Tree, id: ExprId) -> String {
    match &tree[id].kind {
        ExprKind::Number(text) => text.to_string(),
        ExprKind::Name(name) => path(tree, name),
        ExprKind::Binary(op, left, right) => format!("{op:?}({}, {})", expr(tree, *left), expr(tree, *right)),
        ExprKind::Member { object, arrow, name } => {
            format!("{}{}{}", expr(tree, *object), if *arrow { "->" } else { "." }, path(tree, name))
        }
        ExprKind::Call { callee, args } => {
            format!("{}({})", expr(tree, *callee), join(args, |it| show(tree, it)))
        }
        kind => show(tree, kind),
    }
}

fn show(tree: &Tree, value: &impl Debug) -> String {
    let text = format!("{value:?}");
    Reader { tree, rest: &text }.value()
}

/// Reads `Debug` output.
struct Reader<'a> {
    tree: &'a Tree,
    rest: &'a str,
}

impl Reader<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> String {
        let end = match self.rest.strip_prefix('"') {
            Some(rest) => rest.replace("\\\"", "..").find('"').unwrap() + 2,
            None => self.rest.find(['(', ')', '[', ']', ',', ' ']).unwrap_or(self.rest.len()),
        };
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word.replace(['"', '\\'], "")
    }

    /// The values up to `close`. Flags that are set keep their field's name.
    fn values(&mut self, close: &str) -> String {
        let mut values = Vec::new();
        while !self.eat(close) {
            let field = if close == " }" { self.word() } else { String::new() };
            self.eat(" ");
            let value = self.value();
            match value.as_str() {
                "" => {}
                "true" if !field.is_empty() => values.push(field.replace(':', "")),
                "false" | "Public" if !field.is_empty() => {}
                _ if matches!(field.as_str(), "pos:" | "pack:") => {}
                _ if matches!(field.as_str(), "left:" | "right:" | "step:") => {
                    values.push(format!("{field} {value}"))
                }
                _ => values.push(value),
            }
            let _ = self.eat(", ") || self.eat(" | ");
        }
        values.join(", ")
    }

    fn value(&mut self) -> String {
        let name = self.word();
        let (open, close) =
            [("(", ")"), ("[", "]"), (" { ", " }")].into_iter().find(|it| self.eat(it.0)).unwrap_or_default();
        let inner = if open.is_empty() { String::new() } else { self.values(close) };
        let raw = || RawIdx::from(inner.parse::<u32>().unwrap());
        match name.as_str() {
            "Idx::<Decl>" => decl(self.tree, Idx::from_raw(raw())),
            "Idx::<Expr>" => expr(self.tree, Idx::from_raw(raw())),
            "Idx::<Type>" => ty(self.tree, Idx::from_raw(raw())),
            "Idx::<Stmt>" => show(self.tree, &self.tree[Idx::<Stmt>::from_raw(raw())].kind),
            "None" => String::new(),
            "Qualifiers" => inner.replace("0x0", ""),
            "Some" | "Expr" | "Element" | "ClassBody" | "Path" | "Segment" | "Identifier" => inner,
            "Body" | "Lambda" if open == "(" => inner,
            _ if inner.is_empty() => name,
            _ if open == "[" => format!("[{inner}]"),
            _ => format!("{name}({inner})"),
        }
    }
}
