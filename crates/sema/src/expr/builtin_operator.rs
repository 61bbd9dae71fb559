//! The built-in operators as candidates in overload resolution.
//!
//! The standard has one for every pair of types. Only those for the types that the operands have
//! or convert to can win, so only those are made.

use super::{Operand, decayed};
use crate::checker::Checker;
use crate::decls::is_scoped;
use crate::model::*;
use crate::types::promote_number;

impl Checker<'_> {
    /// The type of an operand, or of each result of its conversion functions. An lvalue is a reference.
    fn operand_forms(&mut self, operand: &Operand) -> Vec<Ty> {
        match operand.as_expr().map(|expr| &self.body[expr]) {
            Some(&Expr { ty, .. }) if let Some(class) = ty.as_class() => {
                self.implicit_conversion_results(class)
            }
            Some(&Expr { ty, category: Category::LValue, .. }) => vec![ty.reference(false)],
            Some(&Expr { ty, .. }) => vec![ty],
            None => Vec::new(),
        }
    }

    /// The parameters of each.
    pub(super) fn builtin_operators(&mut self, spelling: &str, operands: &[Operand]) -> Vec<Vec<Ty>> {
        if matches!(spelling, "!" | "&&" | "||") {
            return vec![vec![Arithmetic::Bool.into(); operands.len()]];
        }
        let first = self.operand_forms(&operands[0]);
        let second = operands.get(1).filter(|_| spelling != "()").map(|operand| self.operand_forms(operand));
        let mut all = Vec::new();
        for &a in &first {
            match &second {
                None => all.extend(self.unary_operator(spelling, a)),
                // A class may convert through a template, to whatever the other operand is.
                Some(second) if second.is_empty() => all.extend(self.binary_operators(spelling, a, a)),
                Some(second) => {
                    second.iter().for_each(|&b| all.extend(self.binary_operators(spelling, a, b)))
                }
            }
        }
        for &b in second.iter().flatten().filter(|_| first.is_empty()) {
            all.extend(self.binary_operators(spelling, b, b));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        all.retain(|params| seen.insert(params.clone()));
        all
    }

    fn promoted(&self, ty: Ty) -> Option<Ty> {
        self.number(ty).map(|number| promote_number(number).into())
    }

    fn unary_operator(&self, spelling: &str, form: Ty) -> Option<Vec<Ty>> {
        let value = decayed(form.without_reference());
        match spelling {
            "()" => Some([&[value], &value.pointee()?.as_function()?.params[..]].concat()),
            "*" | "+" if value.is_pointer() => Some(vec![value]),
            "+" | "-" | "~" => Some(vec![self.promoted(value)?]),
            "++" | "--" => is_modifiable(form).then(|| vec![form]),
            _ => None,
        }
    }

    fn binary_operators(&self, spelling: &str, left: Ty, right: Ty) -> Vec<Vec<Ty>> {
        let (a, b) = (decayed(left.without_reference()), decayed(right.without_reference()));
        let (x, y, offset) = (self.promoted(a), self.promoted(b), Ty::from(Arithmetic::Long));
        let is_comparison = matches!(spelling, "==" | "!=" | "<" | ">" | "<=" | ">=");
        let one = |params: Option<[Ty; 2]>| Vec::from_iter(params.map(Vec::from));
        match spelling {
            "=" | "," | "->*" => Vec::new(),
            "++" | "--" => one(is_modifiable(left).then_some([left, Arithmetic::Int.into()])),
            _ if spelling.ends_with('=') && !is_comparison => one(y
                .filter(|_| is_modifiable(left))
                .map(|y| [left, if a.is_pointer() { offset } else { y }])),
            "[]" | "+" | "-" if a.is_pointer() && y.is_some() => one(Some([a, offset])),
            "[]" | "+" if b.is_pointer() && x.is_some() => one(Some([offset, b])),
            "[]" => Vec::new(),
            _ if let Some((x, y)) = x.zip(y) => one(Some([x, y])),
            _ if is_comparison || spelling == "-" => {
                let compares = |ty: &Ty| {
                    ty.is_pointer()
                        || (is_comparison && (is_scoped(self.db, *ty) || ty.as_member_pointer().is_some()))
                };
                [a, b].into_iter().filter(compares).map(|ty| vec![ty, ty]).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn is_modifiable(form: Ty) -> bool {
    matches!(*form.kind(), TyKind::Reference { to, rvalue: false } if !to.is_const() && (to.as_number().is_some() || to.is_pointer()))
}
