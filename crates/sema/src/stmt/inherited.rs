//! The body of an inheriting constructor.

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::decls::{passes_by_address, signature};
use crate::init::Init;
use crate::model::*;

impl Checker<'_> {
    /// Hands the parameters to the base's constructor as they are, without copying or moving any.
    pub(super) fn inherited_body(
        &mut self,
        function: Function,
        constructor: Function,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        let (Some(class), Some(base), Some(ty)) =
            (function.owner(), constructor.owner(), signature(self.db, constructor).as_function())
        else {
            return;
        };
        if ty.variadic {
            return self.unsupported(pos, "inheriting a constructor that takes '...' is");
        }
        self.declare_this(function, pos);
        let mut forward = |&ty: &Ty| {
            let is_by_address = passes_by_address(self.db, ty);
            let param = self.add_object(None, if is_by_address { ty.reference(false) } else { ty }, pos);
            self.body.params.push(param);
            let place = self.local_place(param, pos);
            if is_by_address {
                self.through_reference(place)
            } else {
                self.value(ExprKind::Load(place), ty, pos)
            }
        };
        let args = ty.params.iter().map(&mut forward).collect();
        let kind =
            ExprKind::Construct { constructor: self.use_function(constructor, pos), args, zeroed: false };
        let built = self.value(kind, TyKind::Class(base), pos);
        self.initialize_members_from(class, base, Init::Copy(built.into()), pos, out);
    }
}
