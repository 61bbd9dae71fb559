//! Overloaded operators.

use kernc_hir::Pos;
use kernc_intern::{Symbol, sym};

use super::call::functions_of;
use super::overload::Unresolved;
use super::{Arguments, Callee, Operand, UserConversions};
use crate::checker::Checker;
use crate::decls::{implicit_members, signature};
use crate::model::*;
use crate::names::{Want, member_bindings};

impl Checker<'_> {
    pub(super) fn assignment_operators(&self, class: Entity) -> Vec<Function> {
        // Every class has one of its own, which hides those of its bases.
        let mut all = functions_of(member_bindings(self.db, class, sym!("operator="), Want::Any));
        let declares_any =
            crate::decls::class_definition(self.db, class, ()).value.is_some_and(|definition| {
                !crate::names::members_named(definition.tree(self.db), definition.decl, sym!("operator="))
                    .is_empty()
            });
        all.retain(|_| declares_any);
        all.extend(implicit_members(
            self.db,
            class,
            &[SpecialMember::CopyAssignment, SpecialMember::MoveAssignment],
        ));
        all
    }

    /// `operator=` by name, which may mean an implicit one that lookup does not find.
    pub(super) fn assignment_overloads(
        &mut self,
        class: Entity,
        name: &kernc_hir::Segment,
        object: Option<ExprId>,
    ) -> Operand {
        let explicit = name.args.as_ref().map(|args| self.template_args(args));
        super::Overloads {
            explicit,
            object,
            ..super::Overloads::new(self.assignment_operators(class), name.pos)
        }
        .into()
    }

    /// The call that an operator is, or `None` if the built-in one is meant. Operands of class type
    /// have then been converted for that.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        operands: &mut [Operand],
        pos: Pos,
    ) -> Option<ExprId> {
        let types = || operands.iter().filter_map(Operand::as_expr).map(|expr| self.ty(expr));
        let has_class = types().any(|ty| ty.as_class().is_some());
        if !self.dialect.is_cxx() || !(has_class || types().any(Ty::is_enum)) {
            return None;
        }
        if operands.iter().any(|operand| self.is_broken(operand)) {
            return Some(self.broken(pos));
        }
        let name = Symbol::new(&format!("operator{spelling}"));
        let first = operands[0].as_expr()?;
        let mut functions = match self.ty(first).as_class() {
            Some(class) if spelling == "=" => self.assignment_operators(class),
            Some(class) => functions_of(member_bindings(self.db, class, name, Want::Any)),
            None => Vec::new(),
        };
        if !matches!(spelling, "=" | "()" | "[]" | "->") {
            // Members of the classes around do not hide the operators of namespaces.
            let mut free = functions_of(self.names.find(name, Want::Any, self.dialect));
            free.extend(functions_of(self.lookup_in_namespaces(name, Want::Any)));
            self.add_by_arguments(&mut free, name, operands);
            let takes_enum = |&function: &Function| {
                let params = signature(self.db, function).as_function().map_or(&[][..], |ty| &ty.params);
                params.iter().any(|param| param.without_reference().is_enum() || param.is_dependent())
            };
            functions.extend(free.into_iter().filter(|function| has_class || takes_enum(function)));
        }
        let is_logical = matches!(spelling, "!" | "&&" | "||");
        if functions.is_empty() && (!has_class || is_logical) {
            return None;
        }
        let mut builtins = self.builtin_operators(spelling, operands);
        let params_of =
            |&function: &Function| signature(self.db, function).as_function().map(|ty| &ty.params);
        builtins.retain(|params| {
            has_class || functions.iter().all(|function| params_of(function) != Some(params))
        });
        let builtin = |params: Vec<Ty>| {
            Callee::Builtin(TyKind::Function(FunctionType::new(Ty::void(), params)).into(), 0)
        };
        let callees =
            builtins.into_iter().map(builtin).chain(functions.iter().copied().map(Callee::Function));
        let call = Arguments { is_operator: true, ..Arguments::new(operands, pos) };
        match self.resolve_overload(callees, call) {
            Ok(chosen) => {
                let function = match chosen.callee {
                    Callee::Function(function) => function,
                    Callee::Builtin(ty, _) => {
                        let converted = if spelling == "()" { 1 } else { operands.len() };
                        for (operand, &param) in
                            operands.iter_mut().zip(&ty.as_function()?.params).take(converted)
                        {
                            if let Some(expr) = operand
                                .as_expr()
                                .filter(|&expr| self.ty(expr).as_class().is_some() && !is_logical)
                            {
                                *operand = self
                                    .apply_user_conversion(expr, param, UserConversions::Implicit)
                                    .unwrap_or(expr)
                                    .into();
                            }
                        }
                        return None;
                    }
                };
                self.check_chosen(function, crate::names::access::Route::on(self.ty(first)), pos);
                let is_member = self.object_class(function).is_some();
                let args = operands[usize::from(is_member)..].to_vec();
                let result = self.call_function(function, is_member.then_some(first), args, pos);
                let is_assignment = spelling.ends_with('=') && !matches!(spelling, "==" | "!=" | "<=" | ">=");
                Some(if is_assignment && !self.unevaluated {
                    self.right_operand_first(result, pos)
                } else {
                    result
                })
            }
            Err(Unresolved::NoMatch) if functions.is_empty() || !matches!(spelling, "=" | "()" | "[]") => {
                None
            }
            Err(failure) => {
                self.report_unresolved(failure, &functions, call, &format!("overload of '{name}'"));
                Some(self.broken(pos))
            }
        }
    }

    /// An assignment evaluates its right operand first, even where it is the call that gave `result`.
    fn right_operand_first(&mut self, result: ExprId, pos: Pos) -> ExprId {
        let call = if let ExprKind::Deref(call) = self.body[result].kind { call } else { result };
        let ExprKind::Call { ref args, .. } = self.body[call].kind else { return result };
        let &[left, right] = &args[..] else { return result };
        let is_fixed = |arg: ExprId| match self.body[arg].kind {
            ExprKind::AddressOf(place) => self.has_fixed_address(place),
            ref kind => matches!(kind, ExprKind::Scalar(_)),
        };
        if is_fixed(left) || is_fixed(right) {
            return result;
        }
        let replace_right = |cx: &mut Self, right| {
            if let ExprKind::Call { args, .. } = &mut cx.body.exprs[call.0 as usize].kind {
                args[1] = right;
            }
        };
        if let ExprKind::Temporary { local, .. } = self.body[right].kind {
            let passed = self.local_place(local, pos);
            replace_right(self, passed);
            return self.sequence(right, result);
        }
        self.with_saved(right, |cx, local| {
            let saved = cx.local_place(local, pos);
            let passed = cx.derive(saved, ExprKind::Load(saved), cx.ty(right));
            replace_right(cx, passed);
            result
        })
    }

    /// Whether finding a place has no effect, and no effect can change where it is.
    fn has_fixed_address(&self, place: ExprId) -> bool {
        match self.body[place].kind {
            ExprKind::Local(_) | ExprKind::Variable(_) | ExprKind::Literal(_) => true,
            ExprKind::Field { of, .. } => self.has_fixed_address(of),
            ExprKind::Deref(address)
                if let ExprKind::Load(holder) = self.body[address].kind
                    && let ExprKind::Local(local) = self.body[holder].kind =>
            {
                self.this == Some(local) || self.body[local].ty.is_reference()
            }
            _ => false,
        }
    }
}
