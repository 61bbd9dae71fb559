//! Builtins: those of the table, and the few that need the checker itself.

mod atomic;
mod padding;
mod undeclared;

use kernc_builtins::{self as builtins, Builtin, BuiltinType, ValueType};
use kernc_hir::{self as hir, Pos, TemplateArg};
use kernc_intern::Symbol;
use kernc_source::{Db, Dialect, Language};

use super::overload::Unresolved;
use super::rank::Rank;
use super::{Arguments, Callee, Operand, decayed};
use crate::checker::Checker;
use crate::eval;
use crate::model::*;
use crate::names::{Owner, Want};
use crate::types::compatible;

fn type_of(written: BuiltinType, dialect: Dialect) -> Ty {
    match written {
        BuiltinType::Value(ValueType::Void) => Ty::void(),
        BuiltinType::Value(ValueType::Opaque(opaque)) => TyKind::Opaque(opaque).into(),
        BuiltinType::Value(ValueType::Atomic(number)) => TyKind::Atomic(number).into(),
        BuiltinType::Value(ValueType::Number(number, 1)) => number.into(),
        BuiltinType::Value(ValueType::Number(number, lanes)) => TyKind::Vector(number, lanes).into(),
        BuiltinType::Pointer { to, space, is_const, is_volatile } => {
            let mut qualifiers =
                if dialect.is_opencl() { space_qualifier(space) } else { Qualifiers::empty() };
            qualifiers.set(Qualifiers::CONST, is_const);
            qualifiers.set(Qualifiers::VOLATILE, is_volatile);
            type_of(BuiltinType::Value(to), dialect).qualified(qualifiers).pointer()
        }
    }
}

/// A builtin's overloads, each with its function type.
#[salsa::tracked(returns(deref))]
pub(crate) fn builtin_overloads(_db: &dyn Db, name: Symbol, dialect: Dialect) -> Vec<(Builtin, Ty)> {
    let typed = |builtin: Builtin| {
        let params = builtin.params.iter().map(|&param| type_of(param, dialect)).collect();
        let ty = FunctionType {
            variadic: builtin.variadic,
            ..FunctionType::new(type_of(builtin.result, dialect), params)
        };
        (builtin, TyKind::Function(ty).into())
    };
    builtins::overloads(name, dialect).into_iter().map(typed).collect()
}

impl Checker<'_> {
    pub fn call_builtin(&mut self, name: Symbol, args: Vec<Operand>, pos: Pos) -> ExprId {
        if let Some(call) =
            self.call_atomic_builtin(name, &args, pos).or_else(|| self.call_complex_builtin(name, &args, pos))
        {
            return call;
        }
        let overloads = builtin_overloads(self.db, name, self.dialect);
        let index = match overloads {
            [] if let Some(call) = self.call_opencl_builtin(name, &args, pos) => return call,
            [] if self.dialect.language == Language::C && !name.as_str().starts_with("__") => {
                return self.call_undeclared(name, args, pos);
            }
            [] => {
                let segment = hir::Segment::plain(name, pos);
                self.undeclared_in(Owner::Unqualified, &segment, Want::Any);
                return self.broken(pos);
            }
            [_] => 0,
            _ => {
                let call = Arguments::new(&args, pos);
                let callees =
                    overloads.iter().enumerate().map(|(index, &(_, ty))| Callee::Builtin(ty, index));
                // Reinterpreting bits means nothing after a conversion.
                let is_exact_only = name.as_str().starts_with("as_");
                let mut chosen = self.resolve_overload(callees.clone(), call);
                // A pointer to another type is a last resort, however well the other arguments fit.
                if matches!(chosen, Err(Unresolved::Ambiguous(_))) {
                    let proper: Vec<_> = callees.filter(|&callee| self.is_proper(callee, call)).collect();
                    if !proper.is_empty() {
                        chosen = self.resolve_overload(proper, call);
                    }
                }
                match chosen {
                    Ok(chosen)
                        if is_exact_only
                            && chosen.conversions.iter().any(|conversion| conversion.rank != Rank::Exact) =>
                    {
                        return self.fail(
                            pos,
                            format!(
                                "invalid reinterpretation: the sizes of '{name}' and its operand must match"
                            ),
                        );
                    }
                    Ok(chosen) if let Callee::Builtin(_, index) = chosen.callee => index,
                    Ok(_) => return self.broken(pos),
                    Err(failure) => {
                        self.report_unresolved(failure, &[], call, &format!("function for call to '{name}'"));
                        return self.broken(pos);
                    }
                }
            }
        };
        let (builtin, ty) = &overloads[index];
        self.check_builtin_side(builtin, pos);
        match ty.as_function().and_then(|ty| Some((self.convert_args(ty, None, args, pos)?, ty.result))) {
            Some((args, result)) => {
                self.value(ExprKind::Builtin(Box::new(builtin.clone()), args), result, pos)
            }
            None => self.broken(pos),
        }
    }

    /// Whether the arguments fit without a conversion that C only tolerates.
    fn is_proper(&mut self, callee: Callee, call: Arguments<'_>) -> bool {
        self.resolve_overload([callee], call)
            .is_ok_and(|fit| fit.conversions.iter().all(|conversion| conversion.rank != Rank::Incompatible))
    }

    /// A call whose arguments are not simply values. `None` if `name` is no such builtin.
    pub(super) fn check_special_builtin(
        &mut self,
        name: Symbol,
        args: &[hir::ExprId],
        pos: Pos,
    ) -> Option<ExprId> {
        let name = name.as_str().strip_prefix("__builtin_")?;
        let float = |stem: &str| match name.strip_prefix(stem)? {
            "" => Some(Arithmetic::Double),
            "f" => Some(Arithmetic::Float),
            "l" => Some(Arithmetic::LongDouble),
            _ => None,
        };
        if let (&[payload], Some(_)) = (args, float("nan").or(float("nans")))
            && !matches!(self.string_text(payload).as_deref(), Some("" | "0"))
        {
            return Some(self.fail_unsupported(pos, "a NaN with a payload is"));
        }
        let mut constant = |text: &str, ty| {
            eval::parse_float(text, ty).map(|bits| self.value(ExprKind::Scalar(bits), ty, pos))
        };
        Some(match (name, args) {
            (_, []) if let Some(ty) = float("huge_val").or(float("inf")) => constant("inf", ty)?,
            (_, [_]) if let Some(ty) = float("nan") => constant("nan", ty)?,
            (_, [_]) if let Some(ty) = float("nans") => constant("snan", ty)?,
            ("is_constant_evaluated", []) => self.value(ExprKind::IsConstantEvaluated, Arithmetic::Bool, pos),
            ("addressof", &[operand]) => {
                let place = self.check_unconverted(operand);
                self.take_address(place, pos)
            }
            ("clear_padding", &[operand]) => {
                let pointer = self.check_value(operand);
                self.clear_padding(pointer, pos)
            }
            ("launder", &[operand]) => match self.check_value(operand) {
                pointer if self.ty(pointer).is_pointer() || self.ty(pointer).is_error() => pointer,
                _ => self.fail(pos, "'__builtin_launder' takes a pointer"),
            },
            // The answer for an object that is not known: no upper bound, and no lower one.
            ("object_size" | "dynamic_object_size", &[pointer, kind]) => {
                self.unevaluated(|cx| cx.check_value(pointer));
                let is_lower_bound = self.constant_int(kind).is_some_and(|kind| kind & 2 != 0);
                self.int(if is_lower_bound { 0 } else { -1 }, Arithmetic::ULong, pos)
            }
            ("constant_p", &[operand]) => {
                let is_constant = self.unevaluated(|cx| {
                    let value = cx.check_value(operand);
                    cx.constant(value, None).is_ok()
                });
                self.int(is_constant.into(), Arithmetic::Int, pos)
            }
            ("choose_expr", &[condition, then, otherwise]) => match self.constant_int(condition) {
                Some(value) => self.check_unconverted(if value != 0 { then } else { otherwise }),
                None => self.broken(pos),
            },
            ("va_start", &[list, ..]) => {
                let is_variadic = self.function.is_some_and(|own| {
                    crate::decls::signature(self.db, own.function).as_function().is_some_and(|ty| ty.variadic)
                });
                if !is_variadic {
                    return Some(self.fail(pos, "'va_start' used in function with fixed args"));
                }
                let list = self.check_va_list(list);
                self.value(ExprKind::VaStart(list), Ty::void(), pos)
            }
            ("va_end", &[list]) => {
                let list = self.check_va_list(list);
                self.value(ExprKind::Convert(list), Ty::void(), pos)
            }
            ("va_copy", &[to, from]) => {
                let [to, from] = [to, from].map(|list| {
                    let list = self.check_va_list(list);
                    self.deref(list, pos)
                });
                let value = self.load(from);
                self.value(ExprKind::Initialize(to, value), Ty::void(), pos)
            }
            _ => return None,
        })
    }

    fn check_va_list(&mut self, list: hir::ExprId) -> ExprId {
        let list = self.check_unconverted(list);
        self.convert(list, Ty::from(TyKind::VaList).pointer(), super::UserConversions::None)
    }

    pub(super) fn check_type_builtin(&mut self, name: Symbol, args: &[TemplateArg], pos: Pos) -> ExprId {
        match (name.as_str(), args) {
            ("__builtin_va_arg", &[TemplateArg::Expr(list), TemplateArg::Type(ty)]) => {
                let (list, ty) = (self.check_va_list(list), self.resolve_type(ty));
                self.require_complete(ty, "the argument", pos);
                self.value(ExprKind::VaArg(list), ty.unqualified(), pos)
            }
            ("__builtin_bit_cast", &[TemplateArg::Type(ty), TemplateArg::Expr(operand)])
            | ("__builtin_astype", &[TemplateArg::Expr(operand), TemplateArg::Type(ty)]) => {
                let (ty, operand) = (self.resolve_type(ty), self.check_unconverted(operand));
                self.bit_cast(ty, operand, pos)
            }
            ("__builtin_types_compatible_p", &[a, b]) => {
                let (a, b) = (self.operand_type(a).unqualified(), self.operand_type(b).unqualified());
                self.int(compatible(self.db, a, b, false).into(), Arithmetic::Int, pos)
            }
            (builtin, _) if builtin.starts_with("__builtin_") => {
                self.fail_unsupported(pos, &format!("'{name}' is"))
            }
            _ => {
                let types: Vec<Ty> = self
                    .template_args(args)
                    .into_iter()
                    .map(|arg| {
                        if let Arg::Type(ty) = arg {
                            ty
                        } else {
                            self.invalid_type(pos, format!("'{name}' takes only types"))
                        }
                    })
                    .collect();
                self.check_trait(name.as_str(), &types, pos)
            }
        }
    }

    pub(super) fn check_generic(
        &mut self,
        control: hir::ExprId,
        cases: &[(Option<hir::TypeId>, hir::ExprId)],
        pos: Pos,
    ) -> Operand {
        let ty = decayed(self.operand_type(TemplateArg::Expr(control)));
        let mut matches = |written| {
            let case = self.resolve_type(written);
            compatible(self.db, case, ty, false)
        };
        let chosen = cases
            .iter()
            .find(|(written, _)| written.is_some_and(&mut matches))
            .or_else(|| cases.iter().find(|(written, _)| written.is_none()));
        match chosen {
            Some(&(_, value)) => self.check(value),
            None => self
                .fail(
                    pos,
                    format!(
                        "controlling expression type {} not compatible with any generic association type",
                        self.show(ty)
                    ),
                )
                .into(),
        }
    }
}
