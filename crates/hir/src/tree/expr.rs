//! Expressions.

use kernc_intern::Symbol;

use super::{DeclId, ExprId, Initializer, Path, Pos, StmtId, TemplateArg, TypeId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    /// The operator, for a member its name, for a call the callee's `pos`, else the first token.
    pub pos: Pos,
    /// All of its tokens.
    pub tokens: std::ops::Range<Pos>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExprKind {
    /// The parser has reported it.
    Error,
    /// The spelling, here and in the next two.
    Number(Symbol),
    Char(Symbol),
    String(Vec<Symbol>),
    Bool(bool),
    Nullptr,
    /// `__null`.
    Null,
    /// `__LINE__`.
    Line,
    This,
    /// `__func__` and its kin too.
    Name(Path),
    Paren(ExprId),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// With the operator of a compound assignment. The right side may be a `List`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// GNU's `a ?: b` has no `then`.
    Conditional {
        condition: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
    },
    Call {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    /// `kernel<<<configuration>>>(args)`.
    Launch {
        kernel: ExprId,
        configuration: Vec<ExprId>,
        args: Vec<ExprId>,
    },
    Index(ExprId, ExprId),
    Member {
        object: ExprId,
        arrow: bool,
        name: Path,
    },
    /// An OpenCL vector literal, `(float4)(a, b)`, is a C-style cast of a `Paren` around commas.
    /// Postfix operators after it bind inside the cast, as they do in C; the checker moves them.
    Cast(CastKind, TypeId, ExprId),
    /// `T(x, y)` or `T{x, y}`.
    Construct(TypeId, Initializer),
    /// `(T){ x, y }`, with a `List`.
    CompoundLiteral(TypeId, ExprId),
    List(Vec<Element>),
    Sizeof(TemplateArg),
    Alignof(TemplateArg),
    /// OpenCL's `vec_step`.
    VecStep(TemplateArg),
    SizeofPack(Symbol),
    /// `x...` in a list.
    Pack(ExprId),
    /// One side is `None` in a unary fold.
    Fold {
        op: BinaryOp,
        left: Option<ExprId>,
        right: Option<ExprId>,
    },
    AssignmentFold {
        op: Option<BinaryOp>,
        left: Option<ExprId>,
        right: Option<ExprId>,
    },
    /// What a structured binding at namespace scope refers to: one of the `count` parts of a variable.
    BoundPart {
        object: DeclId,
        index: usize,
        count: usize,
    },
    Noexcept(ExprId),
    Typeid(TemplateArg),
    Throw(Option<ExprId>),
    /// The type of `new int[n]` is an array.
    New {
        global: bool,
        placement: Vec<ExprId>,
        ty: TypeId,
        init: Option<Initializer>,
    },
    Delete {
        global: bool,
        array: bool,
        operand: ExprId,
    },
    Lambda(Box<Lambda>),
    /// `^(int x) { }`. Its function type has no result if none is written.
    Block {
        ty: TypeId,
        body: StmtId,
    },
    /// GNU's `({ })`.
    Statements(StmtId),
    /// `_Generic`; the `default` has no type.
    Generic {
        control: ExprId,
        cases: Vec<(Option<TypeId>, ExprId)>,
    },
    Offsetof(TypeId, Vec<Designator>),
    /// A builtin whose arguments may be types: `__builtin_va_arg`, `__builtin_bit_cast`,
    /// `__builtin_types_compatible_p`, `__builtin_convertvector`, and traits such as `__is_same`.
    TypeBuiltin(Symbol, Vec<TemplateArg>),
    /// GNU's `&&label`.
    LabelAddress(Symbol),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub designators: Vec<Designator>,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Designator {
    Field(Symbol),
    Index(ExprId),
    /// GNU's `[first ... last]`.
    Range(ExprId, ExprId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lambda {
    /// `Some(true)` for `[&]`.
    pub default_by_reference: Option<bool>,
    pub captures: Vec<Capture>,
    /// Its members are the call operator, whose result is `auto` if none is written, and a static
    /// function with the same parameters. Each `auto` parameter gives both a template parameter.
    pub class: DeclId,
    /// The declaration that all fields share. Its type is called [`Self::capture_name`].
    pub field: DeclId,
}

impl Lambda {
    pub fn capture_name() -> Symbol {
        kernc_intern::sym!("<capture>")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    /// `None` for `this`, which is by reference unless it is `*this`.
    pub name: Option<Symbol>,
    pub by_reference: bool,
    pub init: Option<Initializer>,
    pub is_pack: bool,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastKind {
    CStyle,
    Static,
    Reinterpret,
    Const,
    Dynamic,
}

/// `__extension__` is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
    Deref,
    AddressOf,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
    Real,
    Imag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
    Comma,
    DotStar,
    ArrowStar,
}
