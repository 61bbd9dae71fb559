//! What a pattern keeps of an expression or a type that depends on template parameters.

pub use kernc_hir::CastKind;
use kernc_intern::{Symbol, interned};

use super::{Arg, Ty, Variable};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FormulaData {
    /// With parameters replaced by their positions.
    pub spelling: Symbol,
    /// For link names. `None` if some part of it has no form.
    pub form: Option<Form>,
}

interned! {
    pub struct Formula(FormulaData);
}

impl Formula {
    pub(crate) fn new(spelling: &str, form: Option<Form>) -> Self {
        Self::intern(FormulaData { spelling: Symbol::new(spelling), form })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// A constant, a template's parameter, or the type that `sizeof` is applied to.
    Arg(Arg),
    Nullptr,
    This,
    /// A function's parameter, by position.
    Parameter(u32),
    Variable(Variable),
    /// What only instantiation can look up. As a type, it is a member template's specialization.
    Name {
        owner: Option<Ty>,
        name: Symbol,
        args: Option<Vec<Arg>>,
    },
    /// By its tokens. Besides those that can be overloaded there are `.`, `.*`, `?`, `sizeof`,
    /// `alignof`, `noexcept`, `sizeof...`, and `...` for an expansion.
    Operator(Symbol, Vec<Form>),
    Postfix(Symbol, Box<Form>),
    /// `T(x)` is a C-style cast, of any number of operands.
    Cast(CastKind, Ty, Vec<Form>),
    Braced(Ty, Vec<Form>),
    /// In a right fold the pack is the first operand, and otherwise the last.
    Fold {
        operator: Symbol,
        is_right: bool,
        operands: Vec<Form>,
    },
    /// A type. `is_name` says that its operand is a name or a member access, without parentheses.
    Decltype {
        operand: Arg,
        is_name: bool,
    },
    /// A type, with its length.
    Array(Ty, Arg),
}
