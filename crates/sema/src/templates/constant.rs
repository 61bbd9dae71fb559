//! Template arguments that are values: integers, addresses, references and pointers to members.
//!
//! An argument is read before its parameter is known, so an object that is no integer constant is
//! first kept as a reference to it.

use kernc_source::Db;

use crate::checker::Checker;
use crate::decls::layout;
use crate::expr::{Operand, Overloads};
use crate::init::Init;
use crate::model::*;

const NOT_CONSTANT: &str = "non-type template argument is not a constant expression";

/// The field that a constant pointer to a member of this type points to.
pub fn pointed_field(db: &dyn Db, value: Literal, ty: Ty) -> Option<Entity> {
    let (class, to) = ty.as_member_pointer()?;
    let offset = crate::eval::read_bits(&value.bytes, 0, 8) as u64;
    let is_it = |field: &&Field| field.offset == offset && field.ty.unqualified() == to.unqualified();
    layout(db, class.as_class()?).fields.iter().find(is_it).map(|field| field.entity)
}

impl Checker<'_> {
    pub(super) fn value_arg(&mut self, check: impl FnOnce(&mut Self) -> Operand) -> Arg {
        let arg = self.unevaluated(|cx| {
            let operand = check(cx);
            if let Operand::Overloads(set) = &operand
                && set.explicit.is_none()
                && !set.functions.is_empty()
                && cx.only_function(set).is_none()
            {
                return Some(Arg::Overloads(set.functions[..].into(), set.is_address));
            }
            let expr = cx.settle(operand);
            let (ty, pos) = (cx.ty(expr), cx.pos(expr));
            let is_integer = cx.scalar_conversion_type(expr).is_some() || cx.integer(ty).is_some();
            let is_static = matches!(
                cx.body[expr].kind,
                ExprKind::Variable(_) | ExprKind::Function(_) | ExprKind::Deref(_)
            );
            if is_static && !(is_integer && ty.is_const()) && cx.body[expr].category == Category::LValue {
                let reference = cx.derive(expr, ExprKind::AddressOf(expr), ty.reference(false));
                return cx.constant_arg(reference, pos);
            }
            let value = cx.convert_class_to_scalar(expr);
            cx.constant_arg(value, pos)
        });
        arg.unwrap_or(Arg::Type(Ty::error()))
    }

    fn constant_arg(&mut self, value: ExprId, pos: kernc_hir::Pos) -> Option<Arg> {
        let ty = self.ty(value).unqualified();
        match ty.kind() {
            TyKind::Pointer(_)
            | TyKind::Reference { .. }
            | TyKind::Nullptr
            | TyKind::MemberPointer { .. } => {
                let constant = self.constant(value, None);
                let constant =
                    constant.map_err(|reason| self.not_constant(pos, NOT_CONSTANT, reason)).ok()?;
                Some(Arg::Constant(constant, ty))
            }
            _ => self.int_value(value, NOT_CONSTANT).map(|value| Arg::Int(value, ty)),
        }
    }

    /// The value of a parameter whose argument is `Arg::Constant`.
    pub fn constant_value(&mut self, value: Literal, ty: Ty, pos: kernc_hir::Pos) -> ExprId {
        let stored = self.place(ExprKind::Literal(value), ty, pos);
        self.derive(stored, ExprKind::Load(stored), ty)
    }

    pub(super) fn fit_overloads(
        &mut self,
        functions: &[Function],
        is_address: bool,
        to: Ty,
        pos: kernc_hir::Pos,
    ) -> Option<Arg> {
        self.without_code(|cx| {
            let set = Overloads { is_address, ..Overloads::new(functions.to_vec(), pos) };
            let converted = cx.initialize(to, Init::Copy(set.into()), pos);
            cx.constant_arg(converted, pos)
        })
    }

    /// Converts such an argument for a parameter of type `to`.
    pub(super) fn fit_constant(
        &mut self,
        value: Literal,
        from: Ty,
        mut to: Ty,
        pos: kernc_hir::Pos,
    ) -> Option<Arg> {
        if from == to.unqualified() || (to.is_dependent() && !to.has_auto()) {
            return Some(Arg::Constant(value, from));
        }
        self.without_code(|cx| {
            let value = cx.constant_value(value, from, pos);
            let value = cx.through_reference(value);
            if to.has_auto() {
                to = cx.deduce_auto(to, value);
            }
            let converted = cx.initialize(to, Init::Copy(value.into()), pos);
            cx.constant_arg(converted, pos)
        })
    }
}
