//! Virtual calls, and other reads of an object's vtable.

use kernc_hir::{self as hir, ExprKind as Syntax, Pos};

use crate::checker::Checker;
use crate::classes::{OFFSET_TO_TOP, WORD, has_virtual_destructor, virtual_function, vtable_offset};
use crate::decls::destructor;
use crate::model::*;

impl Checker<'_> {
    /// The `ty` at `offset` in the vtable of the object at `address`.
    pub(super) fn read_vtable(&mut self, address: ExprId, offset: i64, ty: Ty) -> ExprId {
        let pos = self.pos(address);
        let holder = self.cast_value(address, ty.pointer().pointer());
        let holder = self.deref(holder, pos);
        let vtable = self.load(holder);
        let entry = self.offset_pointer(vtable, offset, ty.pointer());
        let entry = self.deref(entry, pos);
        self.load(entry)
    }

    /// An object's address plus the distance at `slot` in its vtable.
    pub(super) fn move_by_vtable(&mut self, address: ExprId, slot: i64, to: Ty) -> ExprId {
        let (pos, ty) = (self.pos(address), self.ty(address));
        self.with_saved(address, |cx, local| {
            let [pointer, object] = [(); 2].map(|()| cx.local_value(local, pos));
            let index = cx.read_vtable(object, slot, Arithmetic::Long.into());
            let moved = cx.value(ExprKind::Offset { pointer, index, stride: 1 }, ty, pos);
            cx.cast_value(moved, to)
        })
    }

    /// The `void *` to the complete object that a polymorphic one lies in.
    pub fn whole_object_address(&mut self, address: ExprId) -> ExprId {
        self.move_by_vtable(address, OFFSET_TO_TOP, Ty::void().pointer())
    }

    /// Where the vtable has the function that a call on `object` runs, unless that can only be `function`.
    fn dispatch_offset(&self, function: Function, object: ExprId) -> Option<u64> {
        let own = (!self.unevaluated).then(|| virtual_function(self.db, function))??;
        let is_exact = self.ty(object).as_class() == Some(own.class) && self.is_whole_object(object);
        if is_exact || own.is_final(self.db) { None } else { vtable_offset(self.db, function) }
    }

    /// The callee for a member function on `object`, which has not been converted to its class.
    pub(super) fn method_place(&mut self, function: Function, object: ExprId, pos: Pos) -> ExprId {
        match self.dispatch_offset(function, object) {
            Some(offset) => self.virtual_place(function, offset, pos),
            None => self.function_place(function, pos),
        }
    }

    fn virtual_place(&mut self, function: Function, offset: u64, pos: Pos) -> ExprId {
        // Only a vtable needs the function's code.
        let uses = self.body.uses.len();
        let callee = self.function_place(function, pos);
        self.body.uses.truncate(uses);
        if let kind @ ExprKind::Function(_) = &mut self.body.exprs[callee.0 as usize].kind {
            *kind = ExprKind::Virtual(function, offset);
        }
        callee
    }

    /// Makes the call that gave `result` run the very function that it names.
    pub fn bypass_vtable(&mut self, result: ExprId) {
        match self.body[result].kind {
            ExprKind::Deref(call) | ExprKind::Comma(_, call) => self.bypass_vtable(call),
            ExprKind::Call { callee, .. } if let ExprKind::Virtual(function, _) = self.body[callee].kind => {
                self.body.uses.push((Addressable::Function(function), self.body[callee].site));
                self.body.exprs[callee.0 as usize].kind = ExprKind::Function(function);
            }
            _ => {}
        }
    }

    /// Whether a callee is written as `a::f` or `x.a::f`, and so is not called virtually.
    pub(super) fn is_qualified_callee(&self, callee: hir::ExprId) -> bool {
        match &self.tree[callee].kind {
            Syntax::Paren(inner) => self.is_qualified_callee(*inner),
            Syntax::Name(name) | Syntax::Member { name, .. } => name.is_qualified(),
            _ => false,
        }
    }

    /// Destroys the complete object around a place, and frees it if `deletes`. `None` unless its
    /// destructor is virtual.
    pub fn call_virtual_destructor(&mut self, object: ExprId, deletes: bool, pos: Pos) -> Option<ExprId> {
        let class = self.ty(object).as_class().filter(|&class| has_virtual_destructor(self.db, class))?;
        let function = destructor(self.db, class);
        let offset = self.dispatch_offset(function, object)? + if deletes { WORD } else { 0 };
        let callee = self.virtual_place(function, offset, pos);
        let args = vec![self.address_of(object)];
        Some(self.value(ExprKind::Call { callee, args }, Ty::void(), pos))
    }
}
