//! `decltype` and `typeof`.

use crate::checker::Checker;
use crate::decls::declared_type;
use crate::model::*;
use crate::names::{Binding, Want};
use kernc_hir::{self as hir, ExprKind as Syntax};

impl Checker<'_> {
    pub(super) fn type_of_expr(&mut self, id: hir::ExprId, is_decltype: bool) -> Ty {
        if let Some(arg) = self.dependent_value(id) {
            let spelling = format!("decltype({})", arg.display(self.db));
            let is_name = matches!(self.tree[id].kind, Syntax::Name(_) | Syntax::Member { .. });
            return TyKind::Dependent(Formula::new(
                &spelling,
                Some(Form::Decltype { operand: arg, is_name }),
            ))
            .into();
        }
        self.unevaluated(|cx| {
            let expr = cx.check_unconverted(id);
            if is_decltype { cx.decltype(id, expr) } else { cx.ty(expr) }
        })
    }

    /// What `decltype` gives for `written`, which has been checked as `expr`.
    pub fn decltype(&mut self, written: hir::ExprId, expr: ExprId) -> Ty {
        if let Syntax::Name(_) = self.tree[written].kind
            && let Some(declared) = self.declared_variable_type(expr)
        {
            return declared;
        }
        let Expr { ty, category, ref kind, .. } = self.body[expr];
        match (&self.tree[written].kind, kind) {
            // A reference is named as the place that it refers to.
            (Syntax::Name(_) | Syntax::Member { .. }, &ExprKind::Deref(reference))
                if self.ty(reference).is_reference() =>
            {
                self.ty(reference)
            }
            // A block's name for a field, as a structured binding is, has the object's qualifiers.
            (Syntax::Name(name), ExprKind::Field { .. })
                if name
                    .as_plain()
                    .is_some_and(|name| !self.names.find(name, Want::Any, self.dialect).is_empty()) =>
            {
                ty
            }
            (Syntax::Name(name) | Syntax::Member { name, .. }, &ExprKind::Field { of, .. }) => {
                self.declared_member_type(self.ty(of), name).unwrap_or(ty)
            }

            (Syntax::Name(_) | Syntax::Member { .. }, _) => ty,
            _ if category == Category::Value => ty,
            _ => ty.reference(category == Category::XValue),
        }
    }

    /// Of the variable that a name has become `place` for, where that is not simply the place's type.
    fn declared_variable_type(&mut self, place: ExprId) -> Option<Ty> {
        let stored = match self.body[place].kind {
            _ if self.ty(place).is_variable_array() => return Some(self.ty(place)),
            ExprKind::Deref(address) if let ExprKind::Load(holder) = self.body[address].kind => holder,
            _ => place,
        };
        match self.body[stored].kind {
            ExprKind::Local(local) => Some(self.declared_local_type(local)),
            ExprKind::Variable(variable)
                if let VariableData::Declared(variable) = *variable
                    && let Some(&hir::Initializer::Copy(init)) = variable.decl(self.db).initializer()
                    && let Syntax::BoundPart { object, index, count } = variable.tree(self.db)[init].kind =>
            {
                let part = |cx: &mut Self| cx.unevaluated(|cx| cx.static_part(object, index, count, 0));
                self.elsewhere(variable.source, variable.scope, part).map(|(_, declared)| declared)
            }
            _ => None,
        }
    }

    pub fn declared_local_type(&self, local: LocalId) -> Ty {
        match self.aliases.get(&local) {
            Some(alias) => alias.declared,
            None if self.jumps.by_address.contains(&local) => self.body[local].ty.without_reference(),
            None => self.body[local].ty,
        }
    }

    fn declared_member_type(&mut self, object: Ty, name: &hir::Path) -> Option<Ty> {
        let hir::Name::Identifier(name) = name.last.name else { return None };
        match crate::names::member_bindings(self.db, object.as_class()?, name, Want::Any).first()? {
            Binding::Field(field) => Some(declared_type(self.db, *field, ()).value),
            _ => None,
        }
    }
}
