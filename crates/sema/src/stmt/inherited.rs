//! The body of an inheriting constructor.

use kernc_hir::Pos;

use super::special::Named;
use crate::checker::Checker;
use crate::decls::{layout, passes_by_address, signature};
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
        let mut declare = |&ty: &Ty| {
            let is_by_address = passes_by_address(self.db, ty);
            (self.add_object(None, if is_by_address { ty.reference(false) } else { ty }, pos), is_by_address)
        };
        let params: Vec<(LocalId, bool)> = ty.params.iter().map(&mut declare).collect();
        self.body.params.extend(params.iter().map(|&(param, _)| param));
        // A virtual base that the constructor comes through is this class's to build too.
        let chain = std::iter::successors(Some(constructor), |inner| match **inner {
            FunctionData::Inherited(_, from) => Some(from),
            _ => None,
        });
        let mut inits = Vec::new();
        for (constructor, owner) in chain.filter_map(|inner| Some((inner, inner.owner()?))) {
            if owner == base || layout(self.db, class).virtual_base_offset(owner).is_some() {
                let args = params
                    .iter()
                    .map(|&(param, is_by_address)| self.forward(param, is_by_address, pos))
                    .collect();
                let kind = ExprKind::Construct {
                    constructor: self.use_function(constructor, pos),
                    args,
                    zeroed: false,
                };
                inits.push((
                    Named::Class(owner),
                    Init::Copy(self.value(kind, TyKind::Class(owner), pos).into()),
                ));
            }
        }
        self.initialize_with(class, inits, pos, out);
    }

    /// A parameter as the argument of another call, without a copy or a move.
    pub fn forward(&mut self, param: LocalId, is_by_address: bool, pos: Pos) -> ExprId {
        let place = self.local_place(param, pos);
        if is_by_address {
            self.through_reference(place)
        } else {
            self.value(ExprKind::Load(place), self.ty(place), pos)
        }
    }
}
