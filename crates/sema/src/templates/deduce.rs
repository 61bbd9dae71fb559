//! Deducing a function template's arguments, and `auto`.

use kernc_hir::Pos;

use super::args::{distribute, placeholders};
use super::matching::{Deduction, as_args};
use crate::checker::Checker;
use crate::decls::declared_type;
use crate::expr::Operand;
use crate::model::*;

impl Checker<'_> {
    /// Deduces a function template's arguments by `matches`, which gets its type with the explicit
    /// ones in place. A substitution failure is reported.
    fn substitute_function(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        pos: Pos,
        matches: impl FnOnce(&mut Self, &mut Deduction, &FunctionType) -> bool,
    ) -> Option<Entity> {
        let db = self.db;
        let mut deduction = Deduction::new(db, template);
        let given = distribute(db, template, explicit.to_vec())?;
        // Deduction may add to a pack that is given.
        let with_rest = |(given, open): (&Option<Arg>, Arg)| match (given, open) {
            (Some(Arg::Pack(first)), Arg::Pack(rest)) => Arg::Pack([&first[..], &rest[..]].concat().into()),
            (given, open) => given.clone().unwrap_or(open),
        };
        let open = given.iter().zip(placeholders(db, template)).map(with_rest);
        let pattern = if explicit.is_empty() { template } else { template.with_args(Some(open.collect())) };
        let pattern = self.take(declared_type(db, pattern, ()), pattern, pos);
        if pattern.has_error() || !matches(self, &mut deduction, pattern.as_function()?) {
            return None;
        }
        let joined = |(given, deduced): (Option<Arg>, Option<Arg>)| match (given, deduced) {
            (Some(Arg::Pack(first)), Some(Arg::Pack(rest))) => Some(Arg::Pack([first, rest].concat().into())),
            (given, deduced) => given.or(deduced),
        };
        let function = self.complete_args(
            template,
            given.into_iter().zip(deduction.finish(db, template)).map(joined).collect(),
            pos,
        )?;
        (!self.substituted_type(function, pos).has_error()).then_some(function)
    }

    /// The same, where a failure is no error.
    fn deduce_function(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        pos: Pos,
        matches: impl FnOnce(&mut Self, &mut Deduction, &FunctionType) -> bool,
    ) -> Option<Entity> {
        self.attempt(|cx| cx.substitute_function(template, explicit, pos, matches))?
    }

    /// Why substitution fails for a call, if that is what rules the template out.
    pub fn substitution_failure(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        args: &[Operand],
        pos: Pos,
    ) -> Option<Problem> {
        let count = self.problem_count();
        self.substitute_function(template, explicit, pos, |cx, deduction, pattern| {
            cx.deduce_arguments(deduction, pattern, args)
        });
        self.body.problems.drain(count..).find(Problem::is_error)
    }

    pub fn deduce_call(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        args: &[Operand],
        pos: Pos,
    ) -> Option<Entity> {
        self.deduce_function(template, explicit, pos, |cx, deduction, pattern| {
            cx.deduce_arguments(deduction, pattern, args)
        })
    }

    pub(super) fn deduce_arguments(
        &mut self,
        deduction: &mut Deduction,
        pattern: &FunctionType,
        mut rest: &[Operand],
    ) -> bool {
        for (index, &param) in pattern.params.iter().enumerate() {
            match *param.kind() {
                TyKind::Expansion(inner) if index + 1 == pattern.params.len() => {
                    return deduction
                        .pack(rest, |deduction, arg| self.deduce_argument(deduction, inner, arg));
                }
                TyKind::Expansion(_) => {}
                _ if rest.split_off_first().is_none_or(|arg| self.deduce_argument(deduction, param, arg)) => {
                }
                _ => return false,
            }
        }
        rest.is_empty() || pattern.variadic
    }

    fn deduce_argument(&mut self, deduction: &mut Deduction, param: Ty, arg: &Operand) -> bool {
        match arg {
            _ if !param.is_deducible() => true,
            Operand::Expr(expr) => deduction.argument(
                self.db,
                param,
                self.ty(*expr),
                self.body[*expr].category == Category::LValue,
            ),
            // Of several functions, one decides only if no other fits.
            Operand::Overloads(set) => {
                let only = self.only_function(set);
                if only.is_none()
                    && set.functions.iter().any(|function| function.entity().is_template(self.db))
                {
                    return true;
                }
                let fit = |&function: &Function| {
                    let ty = self.type_as_value(function);
                    let ty = self.method_pointer_type(function).unwrap_or(if set.is_address {
                        ty.pointer()
                    } else {
                        ty
                    });
                    let mut trial = deduction.clone();
                    trial.argument(self.db, param, ty, !set.is_address).then_some(trial)
                };
                let mut fits: Vec<_> = only
                    .as_ref()
                    .map_or(&set.functions[..], std::slice::from_ref)
                    .iter()
                    .filter_map(fit)
                    .collect();
                fits.dedup_by(|a, b| a.args == b.args);
                if let [_] = fits[..] {
                    *deduction = fits.remove(0);
                    return true;
                }
                only.is_none()
            }
            Operand::List(list) => {
                let element = match *param.without_reference().kind() {
                    TyKind::Array(element, _) => Some(element),
                    TyKind::ParamArray(element, index) => {
                        let length = Arg::Int(list.elements.len() as i128, Arithmetic::ULong.into());
                        if list.elements.is_empty() || !deduction.bind(index, length) {
                            return false;
                        }
                        Some(element)
                    }
                    _ => self.list_element(param),
                };
                element.is_none_or(|element| {
                    list.elements.iter().all(|each| self.deduce_argument(deduction, element, &each.value))
                })
            }
        }
    }

    /// The specialization that has exactly this type.
    pub fn deduce_by_type(
        &mut self,
        template: Entity,
        explicit: &[Arg],
        ty: &FunctionType,
        pos: Pos,
    ) -> Option<Entity> {
        let matches = |_: &mut Self, deduction: &mut Deduction, pattern: &FunctionType| {
            deduction.forwards = true;
            (pattern.result.has_auto() || deduction.ty(pattern.result, ty.result, false))
                && deduction.list(&as_args(&pattern.params), &as_args(&ty.params))
        };
        let function = self.deduce_function(template, explicit, pos, matches)?;
        let found = declared_type(self.db, function, ()).value.as_function()?;
        (found.params == ty.params
            && found.qualifiers == ty.qualifiers
            && (found.result == ty.result || found.result.has_auto()))
        .then_some(function)
    }

    /// The specialization of a conversion function template that yields `to`.
    pub fn deduce_conversion(&mut self, template: Entity, to: Ty, pos: Pos) -> Option<Entity> {
        self.deduce_function(template, &[], pos, |_, deduction, pattern| {
            let (result, target) = (pattern.result.without_reference(), to.without_reference());
            match pattern.result.is_reference() && to.is_reference() {
                true => deduction.ty(result, target, true),
                false => deduction.ty(crate::expr::decayed(result), target.unqualified(), true),
            }
        })
    }

    /// The type that `declared`, which holds `auto`, becomes for this initializer.
    pub fn deduce_auto(&mut self, declared: Ty, init: ExprId) -> Ty {
        let Expr { ty: actual, category, .. } = self.body[init];
        let mut deduction = Deduction::of_packs(vec![false]);
        fn substitute(ty: Ty, deduced: Ty) -> Ty {
            match *ty.kind() {
                TyKind::Pointer(to) => substitute(to, deduced).pointer().qualified(ty.qualifiers()),
                TyKind::Reference { to, rvalue } => substitute(to, deduced).reference(rvalue),
                TyKind::Array(element, length) => TyKind::Array(substitute(element, deduced), length).into(),
                TyKind::MemberPointer { class, to } => {
                    Ty::from(TyKind::MemberPointer { class, to: substitute(to, deduced) })
                        .qualified(ty.qualifiers())
                }
                TyKind::Function(ref function) => TyKind::Function(FunctionType {
                    result: substitute(function.result, deduced),
                    ..function.clone()
                })
                .into(),
                _ => deduced.qualified(ty.qualifiers()),
            }
        }
        let is_deduced = deduction.argument(self.db, declared, actual, category == Category::LValue);
        match deduction.args[0] {
            _ if actual.is_error() => actual,
            Some(Arg::Type(deduced)) if is_deduced => substitute(declared, deduced),
            _ => self.invalid_type(
                self.pos(init),
                format!("cannot deduce {} from {}", self.show(declared), self.show(actual)),
            ),
        }
    }
}
