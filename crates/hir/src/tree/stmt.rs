//! Statements.

use kernc_intern::Symbol;

use super::{Attribute, DeclId, ExprId, Pos, StmtId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The first token.
    pub pos: Pos,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StmtKind {
    /// Also what the parser has reported.
    Empty,
    Expr(ExprId),
    /// One for each declarator. A class or enum that the specifiers define or mention comes first.
    Decls(Vec<DeclId>),
    /// `auto [a, b] = x;`, where `object` has no name.
    Bindings {
        object: DeclId,
        names: Vec<Symbol>,
    },
    Block(Vec<StmtId>),
    If {
        is_constexpr: bool,
        init: Option<StmtId>,
        condition: Condition,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Switch {
        init: Option<StmtId>,
        condition: Condition,
        body: StmtId,
    },
    /// `last` ends a GNU range.
    Case {
        first: ExprId,
        last: Option<ExprId>,
        then: StmtId,
    },
    Default(StmtId),
    Label(Symbol, StmtId),
    /// `#pragma unroll` is an attribute of that name.
    Attributed(Vec<Attribute>, StmtId),
    /// `for`, and `while`.
    Loop {
        init: Option<StmtId>,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// `declaration` is a `Decls` or `Bindings` without an initializer.
    RangeFor {
        declaration: StmtId,
        range: ExprId,
        body: StmtId,
    },
    Break,
    Continue,
    Goto(Symbol),
    /// GNU's `goto *p;`.
    IndirectGoto(ExprId),
    /// The value may be a list.
    Return(Option<ExprId>),
    /// `catch (...)` has no declaration.
    Try {
        body: StmtId,
        handlers: Vec<(Option<DeclId>, StmtId)>,
    },
    /// `text` is a string. The outputs come first among the operands. Clobbers and labels are dropped.
    Asm {
        text: ExprId,
        operands: Vec<AsmOperand>,
        /// Whether it says `volatile`, or clobbers memory.
        is_volatile: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Expr(ExprId),
    Decl(DeclId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AsmOperand {
    /// Without its quotes.
    pub constraint: Symbol,
    pub value: ExprId,
}
