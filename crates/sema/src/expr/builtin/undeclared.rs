//! C89's calls of functions that are not declared, on which older programs rely.

use kernc_builtins::{self as builtins, Arithmetic};
use kernc_hir::Pos;
use kernc_intern::Symbol;
use kernc_source::Warning;

use crate::checker::Checker;
use crate::expr::Operand;
use crate::model::*;
use crate::names::{Owner, Want};

impl Checker<'_> {
    /// As in GCC, a well-known function of the C library has its own type, and any other is `int name()`.
    pub(super) fn call_undeclared(&mut self, name: Symbol, args: Vec<Operand>, pos: Pos) -> ExprId {
        let hint = self.hint(Owner::Unqualified, name.as_str(), Want::Any, pos);
        self.warn(Warning::ImplicitFunction, pos, format!("implicit declaration of function '{name}'{hint}"));
        if let Some(builtin) = builtins::of_library_function(name, self.dialect) {
            return self.call_builtin(builtin, args, pos);
        }
        let ty =
            FunctionType { has_prototype: false, ..FunctionType::new(Arithmetic::Int.into(), Vec::new()) };
        let address = ExprKind::Builtin(Box::new(builtins::function_address(name)), Default::default());
        let callee = self.value(address, Ty::from(TyKind::Function(ty)).pointer(), pos);
        self.call(callee.into(), args, pos)
    }
}
