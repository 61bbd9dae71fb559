//! Assignments, simple and compound.

use kernc_hir::Pos;

use super::binary::spelling;
use super::{Operand, UserConversions};
use crate::checker::Checker;
use crate::decls::special_members;
use crate::init::Init;
use crate::model::*;

impl Checker<'_> {
    fn is_assignable(&mut self, place: ExprId, pos: Pos) -> bool {
        self.check_half_access(place);
        let Expr { ty, category, ref kind, .. } = self.body[place];
        let problem = match kind {
            _ if ty.is_error() => return false,
            ExprKind::Swizzle(_, lanes)
                if (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index])) =>
            {
                "vector is not assignable (contains duplicate components)".into()
            }
            &ExprKind::Local(local) if self.is_captured(local) => {
                "variable is not assignable: a block captures a read-only copy".into()
            }
            _ if category != Category::LValue => "expression is not assignable".into(),
            _ if matches!(ty.kind(), TyKind::Atomic(_)) => {
                "an atomic variable can only be changed by the atomic functions".into()
            }
            _ if ty.is_array() || ty.as_function().is_some() || ty.is_void() || ty.is_fixed_handle() => {
                format!("type {} is not assignable", self.show(ty))
            }
            _ if ty.is_const() || ty.address_space() == Some(AddressSpace::Constant) => {
                format!("cannot assign to a read-only place of const-qualified type {}", self.show(ty))
            }
            _ => return true,
        };
        self.error(pos, problem);
        false
    }

    /// The category of an assignment's result.
    fn assigned(&mut self, kind: ExprKind, ty: Ty, pos: Pos) -> ExprId {
        if self.dialect.is_cxx() {
            self.place(kind, ty, pos)
        } else {
            self.value(kind, ty.unqualified(), pos)
        }
    }

    pub fn assign(
        &mut self,
        op: Option<BinaryOp>,
        mut place: ExprId,
        mut value: Operand,
        pos: Pos,
    ) -> ExprId {
        let ty = self.ty(place);
        // A plain struct is copied without overload resolution, even a volatile one.
        let is_plain = op.is_none()
            && self.body[place].category == Category::LValue
            && ty.as_class().is_none_or(|class| {
                let all = &special_members(self.db, class, ()).value;
                all.is_plain(SpecialMember::CopyAssignment)
                    && all.is_plain(SpecialMember::CopyConstructor)
                    && all.is_plain(SpecialMember::Destructor)
            });
        if op.is_some() || (!is_plain && ty.as_class().is_some()) {
            let name = op.map_or_else(|| "=".into(), |op| format!("{}=", spelling(op)));
            let mut operands = [place.into(), value];
            if let Some(result) = self.overloaded_operator(&name, &mut operands, pos) {
                return result;
            }
            let [left, right] = operands;
            (place, value) = (self.settle(left), right);
        }
        if let Some(op) = op {
            let value = self.settle(value);
            return self.update(op, place, value, false, pos);
        }
        if !self.is_assignable(place, pos) {
            return self.broken(pos);
        }
        let value = self.initialize(ty.unqualified(), Init::Copy(value), pos);
        self.assigned(ExprKind::Assign(place, value), ty, pos)
    }

    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        yields_old: bool,
        pos: Pos,
    ) -> ExprId {
        let ty = self.ty(place);
        if ty.as_class().is_some() {
            return self.fail(pos, format!("no viable overloaded '{}=' for {}", spelling(op), self.show(ty)));
        }
        if !self.is_assignable(place, pos) {
            return self.broken(pos);
        }
        if ty.as_complex().is_some() {
            return self.update_complex(op, place, operand, pos);
        }
        let old = self.add_object(None, ty.unqualified(), pos);
        let left = self.local_value(old, pos);
        let left =
            self.promoted_bit_field(place).map_or(left, |promoted| self.cast_value(left, promoted.into()));
        let result = self.builtin_binary(op, left, operand, pos);
        let new = self.convert(result, ty, UserConversions::None);
        let kind = ExprKind::Update { place, old, new, yields_old };
        if yields_old { self.value(kind, ty.unqualified(), pos) } else { self.assigned(kind, ty, pos) }
    }
}
