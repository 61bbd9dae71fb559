//! Overloaded operators.

use kernc_hir::Pos;
use kernc_intern::{Symbol, sym};

use super::call::functions_of;
use super::overload::Unresolved;
use super::{Arguments, Callee, Operand, decayed};
use crate::checker::Checker;
use crate::decls::{implicit_members, signature};
use crate::model::*;
use crate::names::{Want, member_bindings};
use crate::types::promote_number;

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

    /// The type of the built-in operator that competes for these operands, if any does.
    fn builtin_operator(&mut self, spelling: &str, operands: &[Operand]) -> Option<Ty> {
        let mut params = Vec::new();
        for operand in operands {
            let expr = operand.as_expr()?;
            let ty = if self.ty(expr).as_class().is_some() {
                self.scalar_conversion_type(expr)?
            } else {
                decayed(self.ty(expr))
            };
            params.push(self.number(ty).map_or(ty, |number| promote_number(number).into()));
        }
        let is_assignment = spelling.ends_with('=') && !matches!(spelling, "==" | "!=" | "<=" | ">=");
        let is_arithmetic = params.iter().all(|ty| ty.as_number().is_some());
        let is_applicable = match spelling {
            "[]" => params[0].is_pointer(),
            "+" | "-" | "==" | "!=" | "<" | ">" | "<=" | ">=" | "!" | "&&" | "||" => {
                params.iter().all(|ty| ty.as_number().is_some() || ty.is_pointer())
            }
            "()" | "->" | "," | "++" | "--" => false,
            "&" => is_arithmetic && params.len() == 2,
            _ => is_arithmetic && !is_assignment,
        };
        let ty = FunctionType::new(Ty::void(), params);
        is_applicable.then(|| TyKind::Function(ty).into())
    }

    /// The call that an operator is, or `None` if the built-in one is meant.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        operands: &[Operand],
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
        if functions.is_empty() {
            return None;
        }
        let call = Arguments { is_operator: true, ..Arguments::new(operands, pos) };
        let builtin = self.builtin_operator(spelling, operands).map(|ty| Callee::Builtin(ty, 0));
        match self.resolve_overload(
            builtin.into_iter().chain(functions.iter().copied().map(Callee::Function)),
            call,
        ) {
            Ok(chosen) => {
                let Callee::Function(function) = chosen.callee else { return None };
                let is_member = self.object_class(function).is_some();
                Some(self.call_function(
                    function,
                    is_member.then_some(first),
                    operands[usize::from(is_member)..].to_vec(),
                    pos,
                ))
            }
            Err(Unresolved::NoMatch) if !matches!(spelling, "=" | "()" | "[]") => None,
            Err(failure) => {
                self.report_unresolved(failure, &functions, call, &format!("overload of '{name}'"));
                Some(self.broken(pos))
            }
        }
    }
}
