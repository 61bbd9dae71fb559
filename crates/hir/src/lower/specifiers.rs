//! A declaration's specifiers: which of them combine, and the type that they make.

use kernc_syntax::{AstNode, Element, Leaf, SyntaxKind, T, ast};

use super::Lowering;
use crate::{
    Arithmetic, Attribute, DeclId, Name, Pos, Qualifiers, Specifiers, TemplateArg, TypeId, TypeKind,
};

#[derive(Default)]
pub(super) struct Specified {
    /// `None` in C++ if no type is written.
    pub ty: Option<TypeId>,
    pub specifiers: Specifiers,
    pub is_typedef: bool,
    pub attributes: Vec<Attribute>,
    /// The class or enum that they define or mention.
    pub tag: Option<DeclId>,
}

/// The specifiers that make up the type, of which there is one of each sort at most.
#[derive(Default)]
struct TypeWords {
    /// A keyword such as `int`, or the first token of `named`.
    base: Option<Leaf>,
    named: Option<TypeId>,
    sign: Option<Leaf>,
    /// `short` or `long`.
    width: Option<Leaf>,
    is_long_long: bool,
    is_complex: bool,
    is_pipe: bool,
    qualifiers: QualifierSet,
}

/// `_Atomic` is written as a qualifier, but makes a type.
#[derive(Clone, Copy, Default)]
pub(super) struct QualifierSet {
    pub qualifiers: Qualifiers,
    is_atomic: bool,
}

pub(super) fn specifier(kind: SyntaxKind) -> Specifiers {
    match kind {
        T![static] => Specifiers::STATIC,
        T![extern] => Specifiers::EXTERN,
        T![inline] => Specifiers::INLINE,
        T![constexpr] => Specifiers::CONSTEXPR,
        T![thread_local] => Specifiers::THREAD_LOCAL,
        T![register] => Specifiers::REGISTER,
        T![mutable] => Specifiers::MUTABLE,
        T![virtual] => Specifiers::VIRTUAL,
        T![explicit] => Specifiers::EXPLICIT,
        T![friend] => Specifiers::FRIEND,
        T![override] => Specifiers::OVERRIDE,
        T![final] => Specifiers::FINAL,
        _ => Specifiers::empty(),
    }
}

impl Lowering<'_> {
    pub(super) fn specifiers(&mut self, node: Option<ast::Specifiers>, pos: Pos) -> Specified {
        let mut out = Specified::default();
        let Some(node) = node else {
            return Specified { ty: Some(self.add_type(TypeKind::Error, pos)), ..out };
        };
        let (mut words, mut storage) = (TypeWords::default(), None);
        for element in node.syntax().elements() {
            match element {
                Element::Token(leaf) => self.keyword(leaf, &mut words, &mut storage, &mut out),
                Element::Node(child) => {
                    if let Some(specifier) = ast::TypeSpecifier::cast(child) {
                        let ty = self.type_specifier(specifier, &mut out);
                        let first = Leaf { kind: child.kind(), pos: specifier.pos() };
                        if self.set_once(&mut words.base, first) {
                            words.named = Some(ty);
                        }
                    } else if let Some(attributes) = ast::Attributes::cast(child) {
                        self.attributes(attributes, &mut out.attributes);
                    }
                }
            }
        }
        out.ty = self.combine(&words, node.pos());
        out
    }

    fn keyword(
        &mut self,
        leaf: Leaf,
        words: &mut TypeWords,
        storage: &mut Option<Leaf>,
        out: &mut Specified,
    ) {
        match leaf.kind {
            T![signed] | T![unsigned] if words.sign.is_some_and(|sign| sign.kind == leaf.kind) => {}
            T![signed] | T![unsigned] => _ = self.set_once(&mut words.sign, leaf),
            T![long] if words.width.is_some_and(|it| it.kind == T![long]) && !words.is_long_long => {
                words.is_long_long = true;
            }
            T![short] | T![long] => _ = self.set_once(&mut words.width, leaf),
            T![_Complex] => words.is_complex = true,
            T![pipe] if words.base.is_some() => {
                self.error(leaf.pos, "'pipe' must come before the packet's type")
            }
            T![pipe] => words.is_pipe = true,
            T![__extension__] => {}
            T![auto] if !self.dialect.is_cxx() => {
                if self.set_once(storage, leaf) {
                    out.specifiers |= Specifiers::AUTO;
                }
            }
            T![typedef] | T![static] | T![extern] | T![register] | T![mutable] => {
                if storage.is_some_and(|it| it.kind == leaf.kind) || self.set_once(storage, leaf) {
                    out.is_typedef |= leaf.kind == T![typedef];
                    out.specifiers |= specifier(leaf.kind);
                }
            }
            kind if !specifier(kind).is_empty() => out.specifiers |= specifier(kind),
            _ if self.add_qualifier(leaf, &mut words.qualifiers) => {}
            _ => _ = self.set_once(&mut words.base, leaf),
        }
    }

    fn set_once(&mut self, slot: &mut Option<Leaf>, leaf: Leaf) -> bool {
        match *slot {
            Some(previous) => self.cannot_combine(previous, leaf),
            None => *slot = Some(leaf),
        }
        *slot == Some(leaf)
    }

    fn cannot_combine(&mut self, previous: Leaf, leaf: Leaf) {
        let previous = match previous.kind {
            SyntaxKind::Path => "type-name",
            _ => self.tokens.get(previous.pos as usize).map_or("", |token| token.text.as_str()),
        };
        self.error(leaf.pos, format!("cannot combine with previous '{previous}' declaration specifier"));
    }

    /// Returns whether `leaf` is a qualifier.
    fn add_qualifier(&mut self, leaf: Leaf, set: &mut QualifierSet) -> bool {
        let qualifier = match leaf.kind {
            T![const] => Qualifiers::CONST,
            T![volatile] => Qualifiers::VOLATILE,
            T![restrict] => Qualifiers::RESTRICT,
            T![__global] => Qualifiers::GLOBAL,
            T![__local] => Qualifiers::LOCAL,
            T![__constant] => Qualifiers::CONSTANT,
            T![__private] => Qualifiers::PRIVATE,
            T![__generic] => Qualifiers::GENERIC,
            T![_Atomic] => Qualifiers::empty(),
            _ => return false,
        };
        set.is_atomic |= leaf.kind == T![_Atomic];
        let all = set.qualifiers | qualifier;
        if (all - (Qualifiers::CONST | Qualifiers::VOLATILE | Qualifiers::RESTRICT)).bits().count_ones() > 1 {
            self.error(leaf.pos, "multiple address spaces specified for type");
        } else {
            set.qualifiers = all;
        }
        true
    }

    /// The qualifiers that are children of `node`.
    pub(super) fn qualifiers_of<'t>(&mut self, node: impl AstNode<'t>) -> QualifierSet {
        let mut set = QualifierSet::default();
        for leaf in node.syntax().leaves() {
            self.add_qualifier(leaf, &mut set);
        }
        set
    }

    pub(super) fn qualify(&mut self, mut ty: TypeId, set: QualifierSet) -> TypeId {
        let pos = self.tree[ty].pos;
        if set.is_atomic {
            ty = self.add_type(TypeKind::Atomic(ty), pos);
        }
        if set.qualifiers.is_empty() {
            ty
        } else {
            self.add_type(TypeKind::Qualified(ty, set.qualifiers), pos)
        }
    }

    fn type_specifier(&mut self, specifier: ast::TypeSpecifier, out: &mut Specified) -> TypeId {
        let kind = match specifier {
            ast::TypeSpecifier::Path(path) => return self.named_type(path),
            ast::TypeSpecifier::Class(class) => TypeKind::Tag(*out.tag.insert(self.class(class))),
            ast::TypeSpecifier::Enum(node) => TypeKind::Tag(*out.tag.insert(self.enumeration(node))),
            ast::TypeSpecifier::TypeOperator(node) => {
                match (node.operator(), node.argument().map(|arg| self.argument(arg))) {
                    (_, Some(TemplateArg::Expr(expr))) => TypeKind::Typeof(expr),
                    (Some(operator), Some(TemplateArg::Type(ty))) => match operator.kind {
                        T![typeof] => return ty,
                        T![_Atomic] => TypeKind::Atomic(ty),
                        _ => TypeKind::Transform(self.text(operator), ty),
                    },
                    _ => TypeKind::Error,
                }
            }
            ast::TypeSpecifier::Error(_) => TypeKind::Error,
        };
        self.add_type(kind, specifier.pos())
    }

    pub(super) fn named_type(&mut self, node: ast::Path) -> TypeId {
        let Some(path) = self.path(node) else { return self.add_type(TypeKind::Error, node.pos()) };
        let pos = path.last.pos;
        match path.last.name {
            Name::Type(decltype) => decltype,
            Name::Identifier(_) => self.add_type(TypeKind::Named(path), pos),
            Name::Destructor(_) | Name::Conversion(_) => {
                self.error(pos, "expected a type");
                self.add_type(TypeKind::Error, pos)
            }
        }
    }

    fn combine(&mut self, words: &TypeWords, start: Pos) -> Option<TypeId> {
        let modifier = words.sign.or(words.width);
        let first = words.base.or(modifier);
        if first.is_none() && !words.is_complex && self.dialect.is_cxx() {
            return None;
        }
        let pos = first.map_or(start, |leaf| leaf.pos);
        let kind = self.keyword_type(words);
        let mut ty = words.named.unwrap_or_else(|| self.add_written_type(kind, pos));
        if words.is_complex {
            ty = self.add_type(TypeKind::Complex(ty), pos);
        }
        if words.is_pipe {
            ty = self.add_type(TypeKind::Pipe(ty), pos);
        }
        Some(self.qualify(ty, words.qualifiers))
    }

    /// The type that the keywords name. It reports a sign or a width that the base cannot take.
    fn keyword_type(&mut self, words: &TypeWords) -> TypeKind {
        let is_plain_complex = words.is_complex && words.sign.or(words.width).is_none();
        let base = words.base.map_or(if is_plain_complex { T![double] } else { T![int] }, |base| base.kind);
        let width = words.width.map(|width| width.kind);
        let is_long_double = base == T![double] && width == Some(T![long]) && !words.is_long_long;
        let wrong_sign = words.sign.filter(|_| !matches!(base, T![int] | T![char] | T![__int128]));
        let wrong_width = words.width.filter(|_| base != T![int] && !is_long_double);
        if let (Some(base), Some(wrong)) = (words.base, wrong_sign.or(wrong_width)) {
            let (first, second) = if base.pos < wrong.pos { (base, wrong) } else { (wrong, base) };
            self.cannot_combine(first, second);
        }
        let sign = words.sign.map(|sign| sign.kind);
        let signed = |signed, unsigned| if sign == Some(T![unsigned]) { unsigned } else { signed };
        TypeKind::Number(match base {
            T![int] if words.is_long_long => signed(Arithmetic::LongLong, Arithmetic::ULongLong),
            T![int] if width == Some(T![long]) => signed(Arithmetic::Long, Arithmetic::ULong),
            T![int] if width == Some(T![short]) => signed(Arithmetic::Short, Arithmetic::UShort),
            T![int] => signed(Arithmetic::Int, Arithmetic::UInt),
            T![char] if sign.is_none() => Arithmetic::Char,
            T![char] => signed(Arithmetic::SChar, Arithmetic::UChar),
            T![__int128] => signed(Arithmetic::Int128, Arithmetic::UInt128),
            T![double] if is_long_double => Arithmetic::LongDouble,
            T![double] => Arithmetic::Double,
            T![float] => Arithmetic::Float,
            T![half] => Arithmetic::Half,
            T![void] => return TypeKind::Void,
            T![bool] => Arithmetic::Bool,
            T![wchar_t] => Arithmetic::WChar,
            T![char16_t] => Arithmetic::Char16,
            T![char32_t] => Arithmetic::Char32,
            T![auto] | T![__auto_type] => return TypeKind::Auto,
            _ => return TypeKind::Error,
        })
    }
}
