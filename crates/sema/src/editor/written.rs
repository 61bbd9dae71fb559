//! Declarations as they are written, for a reader: typedefs and templates' parameters keep their names,
//! which the checker's types have lost.

use kernc_hir::{self as hir, DeclId, DeclKind, Initializer, Name, Specifiers, TemplateArg, TypeKind};
use kernc_source::{Db, Token};

use crate::checker::Checker;
use crate::display::{join, qualifier_words};
use crate::items::{item_namespace, tokens, tree};
use crate::model::*;

/// An expression with more tokens is left out.
const MAX_TOKENS: usize = 24;

const SPECIFIERS: [(Specifiers, &str); 7] = [
    (Specifiers::STATIC, "static"),
    (Specifiers::EXTERN, "extern"),
    (Specifiers::THREAD_LOCAL, "thread_local"),
    (Specifiers::VIRTUAL, "virtual"),
    (Specifiers::EXPLICIT, "explicit"),
    (Specifiers::MUTABLE, "mutable"),
    (Specifiers::CONSTEXPR, "constexpr"),
];

/// The attributes that programs write as keywords.
fn keyword_of(attribute: &hir::Attribute) -> Option<String> {
    match attribute.name.as_str() {
        name @ ("global" | "host" | "device" | "shared" | "constant" | "managed") => {
            Some(format!("__{name}__"))
        }
        name @ ("kernel" | "read_only" | "write_only" | "read_write") => Some(format!("__{name}")),
        _ => None,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Printer<'db> {
    db: &'db dyn Db,
    source: Source,
    pub tree: &'db hir::Tree,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl<'db> Printer<'db> {
    pub fn new(db: &'db dyn Db, source: Source) -> Self {
        Self { db, source, tree: tree(db, source) }
    }

    pub fn declaration(self, id: DeclId) -> String {
        let decl = &self.tree[id];
        let heads: String = decl
            .templates
            .iter()
            .map(|head| format!("template <{}> ", list(self.declarations(head))))
            .collect();
        let dots = if decl.specifiers.contains(Specifiers::PACK) { "..." } else { "" };
        let name = format!("{dots}{}", self.name(decl));
        let default = |ty: Option<hir::TypeId>| {
            ty.map(|ty| format!(" = {}", self.ty(ty, String::new()))).unwrap_or_default()
        };
        let value = |expr: Option<hir::ExprId>| {
            expr.map(|expr| format!(" = {}", self.expr(expr))).unwrap_or_default()
        };
        let text = match decl.kind {
            DeclKind::Value { ty, ref init, bit_width, .. } => {
                let width = bit_width.map(|width| format!(" : {}", self.expr(width))).unwrap_or_default();
                let init = if let Some(Initializer::Copy(init)) = *init { Some(init) } else { None };
                self.ty(ty, name) + &width + &value(init)
            }
            DeclKind::Typedef(ty) if decl.templates.is_empty() => format!("typedef {}", self.ty(ty, name)),
            DeclKind::Typedef(ty) => format!("using {name}{}", default(Some(ty))),
            DeclKind::Class { key, ref body, .. } => {
                let bases = list(
                    body.iter().flat_map(|body| &body.bases).map(|base| self.ty(base.ty, String::new())),
                );
                join(key.keyword(), &name) + if bases.is_empty() { "" } else { " : " } + &bases
            }
            DeclKind::Enum { scoped, .. } => join(if scoped { "enum class" } else { "enum" }, &name),
            DeclKind::Enumerator(expr) => name + &value(expr),
            DeclKind::TypeParam { default: ty } => join("typename", &name) + &default(ty),
            DeclKind::TemplateParam { ref params, default: ty } => {
                format!("template <{}> class {name}{}", list(self.declarations(params)), default(ty))
            }
            DeclKind::NamespaceAlias(ref path) => format!("namespace {name} = {}", self.path(path)),
            _ => name,
        };
        let specifiers = SPECIFIERS
            .iter()
            .filter(|(flag, _)| decl.specifiers.contains(*flag))
            .map(|(_, word)| word.to_string());
        let mut words: Vec<_> = specifiers.chain(decl.attributes.iter().filter_map(keyword_of)).collect();
        words.dedup();
        heads + &join(&words.join(" "), &text)
    }

    fn declarations(self, all: &[DeclId]) -> impl Iterator<Item = String> {
        all.iter().map(move |&decl| self.declaration(decl))
    }

    pub fn params(self, function: &hir::FunctionType) -> Vec<String> {
        self.declarations(&function.params).chain(function.variadic.then(|| "...".into())).collect()
    }

    pub fn name(self, decl: &hir::Decl) -> String {
        decl.name.as_ref().map(|path| self.path(path)).unwrap_or_default()
    }

    fn path(self, path: &hir::Path) -> String {
        let argument = |arg: &TemplateArg| match *arg {
            TemplateArg::Type(ty) => self.ty(ty, String::new()),
            TemplateArg::Expr(expr) => self.expr(expr),
        };
        let segment = |segment: &hir::Segment| {
            let name = match segment.name {
                Name::Identifier(name) => name.to_string(),
                Name::Destructor(name) => format!("~{name}"),
                Name::Conversion(to) => format!("operator {}", self.ty(to, String::new())),
                Name::Type(ty) => self.ty(ty, String::new()),
            };
            name + &segment
                .args
                .as_ref()
                .map(|args| format!("<{}>", list(args.iter().map(argument))))
                .unwrap_or_default()
        };
        let segments = path.qualifiers.iter().chain([&path.last]).map(segment);
        path.global.then(String::new).into_iter().chain(segments).collect::<Vec<_>>().join("::")
    }

    fn expr(self, id: hir::ExprId) -> String {
        let range = &self.tree[id].tokens;
        let all = tokens(self.db, self.source).get(range.start as usize..range.end as usize);
        all.filter(|all| all.len() <= MAX_TOKENS).map_or_else(|| "...".into(), spaced)
    }

    /// The declaration of `declarator` with this type.
    pub fn ty(self, id: hir::TypeId, declarator: String) -> String {
        let indirect = |to: hir::TypeId, sign: &str| match self.tree[to].kind {
            TypeKind::Array { .. } | TypeKind::Function(_) => self.ty(to, format!("({sign}{declarator})")),
            _ => self.ty(to, format!("{sign}{declarator}")),
        };
        let name = match self.tree[id].kind {
            TypeKind::Pointer(to) => return indirect(to, "*"),
            TypeKind::BlockPointer(to) => return indirect(to, "^"),
            TypeKind::Reference { to, rvalue } => return indirect(to, if rvalue { "&&" } else { "&" }),
            TypeKind::MemberPointer { class, to } => {
                return indirect(to, &(self.ty(class, String::new()) + "::*"));
            }
            TypeKind::Array { element, size, .. } => {
                return self.ty(
                    element,
                    format!("{declarator}[{}]", size.map(|size| self.expr(size)).unwrap_or_default()),
                );
            }
            TypeKind::Function(ref function) => {
                let call = join(
                    &format!("{declarator}({})", list(self.params(function))),
                    &qualifier_words(function.qualifiers),
                );
                return function.result.map_or(call.clone(), |result| self.ty(result, call));
            }
            TypeKind::Qualified(inner, qualifiers) => {
                let words = qualifier_words(qualifiers);
                return match self.tree[inner].kind.derived_from() {
                    Some(_) => self.ty(inner, join(&words, &declarator)),
                    None => join(&words, &self.ty(inner, declarator)),
                };
            }
            TypeKind::Attributed(inner, _) => return self.ty(inner, declarator),
            TypeKind::Pack(pattern) => self.ty(pattern, String::new()) + "...",
            // The parameter that a generic lambda's `auto` stands for has a name that no program can spell.
            TypeKind::Named(ref path)
                if self.token(id).is_some_and(|it| it.text.as_str() == "auto") && !path.is_qualified() =>
            {
                "auto".into()
            }
            TypeKind::Named(ref path) => self.path(path),
            TypeKind::Tag(decl) => match self.tree[decl].kind {
                DeclKind::Class { key, .. } => join(key.keyword(), &self.name(&self.tree[decl])),
                _ => join("enum", &self.name(&self.tree[decl])),
            },
            TypeKind::Decltype(expr) => format!("decltype({})", self.expr(expr)),
            TypeKind::Typeof(expr) => format!("typeof({})", self.expr(expr)),
            TypeKind::Transform(name, inner) => format!("{name}({})", self.ty(inner, String::new())),
            TypeKind::Pipe(packet) => format!("pipe {}", self.ty(packet, String::new())),
            _ => {
                let scope = item_namespace(self.db, self.source.item).into();
                Checker::new(self.db, self.source, scope).resolve_type(id).display(self.db)
            }
        };
        join(&name, &declarator)
    }

    fn token(self, ty: hir::TypeId) -> Option<&'db Token> {
        tokens(self.db, self.source).get(self.tree[ty].pos as usize)
    }
}

/// Tokens with spaces where a person would put them.
fn spaced(tokens: &[Token]) -> String {
    use kernc_source::TokenKind::*;
    let is_operand = |token: &Token| {
        matches!(token.kind, Identifier | Number | Char | String | Line | RParen | RBracket | RBrace)
    };
    let mut text = std::string::String::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_joined = match tokens[..index] {
            [] => true,
            [.., last] if matches!(last.kind, LParen | LBracket | LBrace | Dot | Arrow | ColonColon) => true,
            [.., last] if matches!(token.kind, LParen | LBracket) && is_operand(&last) => true,
            _ if matches!(token.kind, RParen | RBracket | RBrace | Comma | Dot | Arrow | ColonColon) => true,
            // A prefix operator.
            [ref earlier @ .., last] => {
                !is_operand(&last) && last.kind != Comma && !earlier.last().is_some_and(is_operand)
            }
        };
        text.extend([if is_joined { "" } else { " " }, token.text.as_str()]);
    }
    text
}
