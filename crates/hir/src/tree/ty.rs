//! Types as they are written, with declarators turned inside out.

pub use kernc_builtins::Arithmetic;
use kernc_intern::Symbol;

use super::{Attribute, DeclId, ExprId, Path, Pos, TypeId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: TypeKind,
    pub pos: Pos,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// The parser has reported it.
    Error,
    Void,
    /// A valid combination of type keywords. C's implicit `int` is `Int`.
    Number(Arithmetic),
    /// `typename` is dropped.
    Named(Path),
    /// A class or an enum that is defined or mentioned here, with its key.
    Tag(DeclId),
    Auto,
    DecltypeAuto,
    Decltype(ExprId),
    /// `typeof` of an expression. Of a type, it is that type.
    Typeof(ExprId),
    /// `__underlying_type(T)`.
    Transform(Symbol, TypeId),
    Complex(TypeId),
    /// `_Atomic`, in both spellings.
    Atomic(TypeId),
    Qualified(TypeId, Qualifiers),
    /// The attributes of a type-id, which has no declaration to carry them.
    Attributed(TypeId, Vec<Attribute>),
    Pointer(TypeId),
    Reference {
        to: TypeId,
        rvalue: bool,
    },
    MemberPointer {
        class: TypeId,
        to: TypeId,
    },
    /// `^`.
    BlockPointer(TypeId),
    Pipe(TypeId),
    /// A parameter may have qualifiers in its brackets.
    Array {
        element: TypeId,
        size: Option<ExprId>,
        qualifiers: Qualifiers,
    },
    Function(Box<FunctionType>),
    /// `T...` in a list.
    Pack(TypeId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionType {
    /// `None` for a constructor, a destructor or a conversion function. The trailing one, if any.
    pub result: Option<TypeId>,
    pub is_trailing: bool,
    /// `(void)` has none. A K&R definition has its declared types here, `int` by default.
    pub params: Vec<DeclId>,
    pub variadic: bool,
    /// False for C's `f()` and for K&R definitions.
    pub has_prototype: bool,
    pub qualifiers: Qualifiers,
    /// `Some(true)` for `&&`.
    pub ref_qualifier: Option<bool>,
    pub noexcept: Noexcept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noexcept {
    No,
    /// `throw()` too.
    Yes,
    If(ExprId),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
        const GLOBAL = 1 << 3;
        const LOCAL = 1 << 4;
        const CONSTANT = 1 << 5;
        const PRIVATE = 1 << 6;
        const GENERIC = 1 << 7;
    }
}
