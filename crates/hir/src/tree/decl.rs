//! Declarations.

use kernc_intern::Symbol;

use super::{DeclId, ExprId, Path, Pos, StmtId, TemplateArg, TypeId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decl {
    pub kind: DeclKind,
    pub name: Option<Path>,
    /// The name's last identifier, or else the first token.
    pub pos: Pos,
    pub specifiers: Specifiers,
    /// Those before, among and after its specifiers and anywhere in its declarator. Those after a
    /// class key or right after a class's `}` are the class's.
    pub attributes: Vec<Attribute>,
    /// The parameters of each `template <...>` before it, outermost first. A class that a template
    /// declaration defines has them too; a class that it only mentions does not.
    pub templates: Vec<Vec<DeclId>>,
    /// The class or enum whose `members` or `enumerators` list it.
    pub parent: Option<DeclId>,
    pub access: Access,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeclKind {
    /// A variable, function, field, parameter or non-type template parameter: which of the first
    /// two it is can depend on a typedef. A default argument is an `Initializer::Copy`.
    Value {
        ty: TypeId,
        init: Option<Initializer>,
        bit_width: Option<ExprId>,
        definition: Option<Definition>,
    },
    /// A typedef or an alias.
    Typedef(TypeId),
    /// `body` is `None` in `struct S;` and `struct S *p;` alike. Only the first is `is_standalone`,
    /// and so is a definition that no declarator follows.
    Class {
        key: ClassKey,
        body: Option<ClassBody>,
        is_standalone: bool,
    },
    Enum {
        scoped: bool,
        underlying: Option<TypeId>,
        enumerators: Option<Vec<DeclId>>,
        is_standalone: bool,
    },
    Enumerator(Option<ExprId>),
    TypeParam {
        default: Option<TypeId>,
    },
    TemplateParam {
        params: Vec<DeclId>,
        default: Option<TypeId>,
    },
    /// `using a::b;`, whose `name` is the whole path.
    Using,
    /// `using namespace a::b;`, likewise.
    UsingDirective,
    NamespaceAlias(Path),
    StaticAssert {
        condition: ExprId,
        message: Option<ExprId>,
    },
    /// `friend T;`
    FriendType(TypeId),
    DeductionGuide(TypeId),
    /// At file scope, with its string.
    Asm(ExprId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Initializer {
    /// `= x`, or `= { x }` with an `ExprKind::List`.
    Copy(ExprId),
    /// `(x, y)`.
    Parens(Vec<ExprId>),
    /// `{ x, y }`, an `ExprKind::List`.
    Braces(ExprId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    Body(Body),
    Default,
    Delete,
    /// `= 0` on a declarator that is written as a function.
    Pure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    /// The first token.
    pub pos: Pos,
    pub member_inits: Vec<MemberInit>,
    /// A block, or a `StmtKind::Try`.
    pub block: StmtId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberInit {
    pub name: Path,
    pub init: Initializer,
    pub is_pack: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassKey {
    Struct,
    Class,
    Union,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassBody {
    pub bases: Vec<Base>,
    /// In the manner of `StmtKind::Decls`, for all member declarations.
    pub members: Vec<DeclId>,
    /// `Token::pack` at its `{`.
    pub pack: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    /// A `TypeKind::Pack` if it is expanded.
    pub ty: TypeId,
    pub access: Access,
    pub is_virtual: bool,
}

/// With the class key's default applied. Anything that is no member is `Public`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Access {
    #[default]
    Public,
    Protected,
    Private,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Specifiers: u32 {
        const STATIC = 1;
        const EXTERN = 1 << 1;
        const INLINE = 1 << 2;
        const CONSTEXPR = 1 << 3;
        const THREAD_LOCAL = 1 << 4;
        const REGISTER = 1 << 5;
        const MUTABLE = 1 << 6;
        const VIRTUAL = 1 << 7;
        const EXPLICIT = 1 << 8;
        const FRIEND = 1 << 9;
        const OVERRIDE = 1 << 10;
        const FINAL = 1 << 11;
        /// `extern "C"` right before it. That does not set `EXTERN`.
        const EXTERN_C = 1 << 12;
        const EXTERN_CXX = 1 << 13;
        /// `template` without parameters: an explicit instantiation.
        const INSTANTIATION = 1 << 14;
        /// A parameter pack, of a function or a template. Its type is the pattern.
        const PACK = 1 << 15;
        /// C's `auto`.
        const AUTO = 1 << 16;
        /// The object whose parts a structured binding names.
        const DECOMPOSED = 1 << 17;
    }
}

/// Any spelling of an attribute, and the keywords that act as one: `kernel`, `read_only`,
/// `write_only`, `read_write`, `noreturn`, `noinline`, `aligned` for `alignas`, `asm` for a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Without surrounding underscores, and without `gnu::` or `clang::`.
    pub name: Symbol,
    /// As it was written, for messages.
    pub spelling: Symbol,
    /// An undeclared word, as in `format(printf, 1, 2)`, is an `ExprKind::Name`.
    pub args: Vec<TemplateArg>,
    /// Its arguments do not parse, which an unknown attribute's need not.
    pub is_malformed: bool,
    pub pos: Pos,
}
