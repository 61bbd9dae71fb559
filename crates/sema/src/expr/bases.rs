//! Conversions from a class to its bases.

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::classes::{BasePath, base_paths, virtual_base_slot};
use crate::decls::{is_final, layout};
use crate::model::*;

impl Checker<'_> {
    /// Reports it, if there is more than one.
    pub(super) fn base_path(&mut self, derived: Entity, base: Entity, pos: Pos) -> BasePath {
        self.require_complete(TyKind::Class(derived).into(), "the object", pos);
        let paths = base_paths(self.db, derived, base);
        if paths.len() > 1 {
            let (derived, base) = (derived.display(self.db), base.display(self.db));
            self.error(
                pos,
                format!("ambiguous conversion from derived class '{derived}' to base class '{base}'"),
            );
        }
        paths.first().copied().unwrap_or_default()
    }

    /// For a conversion that has no object to ask where its virtual bases are.
    pub fn unique_base_offset(&mut self, derived: Entity, base: Entity, pos: Pos) -> u64 {
        let path = self.base_path(derived, base, pos);
        if let Some(through) = path.virtual_base {
            let [derived, base, through] = [derived, base, through].map(|class| class.display(self.db));
            self.error(
                pos,
                format!("cannot convert between '{base}' and '{derived}' through virtual base '{through}'"),
            );
        }
        path.offset
    }

    /// The class `to`, if it is a base of `from`.
    pub(super) fn proper_base(&self, from: Ty, to: Ty) -> Option<Entity> {
        to.as_class().filter(|_| self.relation(from, to).is_some_and(|steps| steps > 0))
    }

    /// Whether a place is known to be no base of anything.
    pub(super) fn is_whole_object(&self, place: ExprId) -> bool {
        matches!(
            self.body[place].kind,
            ExprKind::Local(_) | ExprKind::Variable(_) | ExprKind::Temporary { .. }
        ) || self.ty(place).as_class().is_some_and(|class| is_final(self.db, class))
    }

    /// The `base` in a place that is one, or derives from it.
    pub fn base_object(&mut self, mut place: ExprId, base: Entity) -> ExprId {
        let ty = self.ty(place);
        let Some(derived) = ty.as_class().filter(|&class| class != base) else { return place };
        let path = self.base_path(derived, base, self.pos(place));
        if let Some(virtual_base) = path.virtual_base {
            place = self.virtual_base_object(place, derived, virtual_base);
        }
        self.subobject(place, path.offset, None, Ty::from(TyKind::Class(base)).qualified(ty.qualifiers()))
    }

    pub fn virtual_base_object(&mut self, place: ExprId, derived: Entity, base: Entity) -> ExprId {
        let ty = Ty::from(TyKind::Class(base)).qualified(self.ty(place).qualifiers());
        if self.is_whole_object(place) {
            let offset = layout(self.db, derived).virtual_base_offset(base).unwrap_or(0);
            return self.subobject(place, offset, None, ty);
        }
        let slot = if self.unevaluated { 0 } else { virtual_base_slot(self.db, derived, base) };
        let address = self.address_of(place);
        let moved = self.move_by_vtable(address, slot, ty.pointer());
        let object = self.deref(moved, self.pos(place));
        self.set_category(object, self.body[place].category)
    }

    /// Converts a pointer to a class into one to its `base`, of type `to`.
    pub(super) fn base_pointer(&mut self, pointer: ExprId, base: Entity, to: Ty) -> ExprId {
        let pos = self.pos(pointer);
        let Some(derived) = self.ty(pointer).pointee().and_then(Ty::as_class) else { return pointer };
        let path = self.base_path(derived, base, pos);
        let address = |cx: &mut Self, place| {
            let object = cx.base_object(place, base);
            cx.derive(object, ExprKind::AddressOf(object), to)
        };
        match self.body[pointer].kind {
            _ if path.virtual_base.is_none() => self.adjust_pointer(pointer, path.offset as i64, to),
            ExprKind::AddressOf(place)
                if self.ty(place).as_class().is_some() && self.is_whole_object(place) =>
            {
                address(self, place)
            }
            _ => self.map_pointer(pointer, to, |cx, pointer| {
                let place = cx.deref(pointer, pos);
                address(cx, place)
            }),
        }
    }

    /// Converts a pointer between a class and its base, and keeps a null one null.
    pub fn adjust_pointer(&mut self, pointer: ExprId, bytes: i64, to: Ty) -> ExprId {
        if bytes == 0 {
            return self.cast_value(pointer, to);
        }
        self.map_pointer(pointer, to, |cx, pointer| cx.offset_pointer(pointer, bytes, to))
    }

    /// What `convert` makes of a pointer, or null for null.
    pub(super) fn map_pointer(
        &mut self,
        pointer: ExprId,
        to: Ty,
        convert: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let pos = self.pos(pointer);
        self.with_saved(pointer, |cx, local| {
            let (tested, moved) = (cx.local_value(local, pos), cx.local_value(local, pos));
            let kind = ExprKind::Conditional(
                cx.truth(tested),
                convert(cx, moved),
                cx.value(ExprKind::Zero, to, pos),
            );
            cx.value(kind, to, pos)
        })
    }
}
