//! How constructors and destructors treat bases and vtable pointers.
//!
//! One body serves a complete object and a base. In a class with virtual bases it tells them apart
//! by `Body::vtt`, which is null for a complete object.

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::classes::{WORD, is_abstract, subobjects};
use crate::decls::{function_definition, layout, signature};
use crate::init::Init;
use crate::model::*;

/// A base that the constructors and the destructor of `of` see to.
#[derive(Clone, Copy)]
pub(super) struct OwnBase {
    pub of: Entity,
    pub class: Entity,
    offset: u64,
    pub is_virtual: bool,
}

impl Checker<'_> {
    /// In order of construction. An abstract class is never the one to build its virtual bases.
    pub(super) fn own_bases(&self, of: Entity) -> Vec<OwnBase> {
        let own = layout(self.db, of);
        let describe =
            |is_virtual| move |&(class, offset): &(Entity, u64)| OwnBase { of, class, offset, is_virtual };
        let virtual_bases = own.virtual_bases.iter().filter(|_| !is_abstract(self.db, of));
        virtual_bases.map(describe(true)).chain(own.bases.iter().map(describe(false))).collect()
    }

    /// Starts a constructor or a destructor.
    pub(super) fn declare_vtt(&mut self, class: Entity, pos: Pos) {
        if !layout(self.db, class).virtual_bases.is_empty() {
            self.body.vtt = Some(self.add_object(None, Ty::void().pointer().pointer(), pos));
        }
    }

    /// `for_base` if the object is a base, and else `for_whole`.
    fn by_completeness(&mut self, for_base: ExprId, for_whole: ExprId, pos: Pos) -> ExprId {
        let Some(vtt) = self.body.vtt else { return for_whole };
        let vtt = self.local_value(vtt, pos);
        let kind = ExprKind::Conditional(self.truth(vtt), for_base, for_whole);
        self.value(kind, self.ty(for_whole), pos)
    }

    /// Leaves what is done to a virtual base to the complete object.
    fn for_own_base(&mut self, base: OwnBase, action: ExprId, pos: Pos) -> ExprId {
        if !base.is_virtual {
            return action;
        }
        let nothing = self.value(ExprKind::Zero, Ty::void(), pos);
        self.by_completeness(nothing, action, pos)
    }

    fn own_table(&mut self, table: Table, offset: u64, pos: Pos) -> ExprId {
        self.table_address(table.variable(self.source.item), offset, pos)
    }

    /// The address of an entry in the VTT that the running constructor or destructor uses.
    fn vtt_entry(&mut self, class: Entity, index: usize, pos: Pos) -> Option<ExprId> {
        let given = self.local_value(self.body.vtt?, pos);
        let own = self.own_table(Table::Vtt(class), 0, pos);
        let (own, ty) = (self.cast_value(own, self.ty(given)), self.ty(given));
        let vtt = self.by_completeness(given, own, pos);
        Some(self.offset_pointer(vtt, (index as u64 * WORD) as i64, ty))
    }

    /// The part of `*this` at an offset.
    fn own_part(&mut self, offset: u64, ty: Ty, pos: Pos) -> ExprId {
        let object = self.implicit_object(pos).unwrap_or_else(|| self.broken(pos));
        self.subobject(object, offset, None, ty)
    }

    /// Makes `*this` an object of `class`, for virtual calls and `typeid`.
    pub(super) fn set_vtable_pointers(&mut self, class: Entity, pos: Pos, out: &mut Vec<Stmt>) {
        let db = self.db;
        if !layout(db, class).is_dynamic {
            return;
        }
        let (all, pointer) = (subobjects(db, class), Ty::void().pointer());
        let vtt = all.vtt(db);
        // The object's own comes first, so it can tell where the virtual bases are.
        for (index, subobject) in all.0.iter().enumerate().filter(|(_, subobject)| !subobject.is_primary) {
            let listed = vtt.iter().position(|&entry| entry == (0, index));
            let value = match listed.and_then(|entry| self.vtt_entry(class, entry, pos)) {
                Some(entry) => {
                    let entry = self.deref(entry, pos);
                    self.load(entry)
                }
                None => {
                    let (table, address_point) = all.address_point(db, 0, index);
                    self.own_table(table, address_point, pos)
                }
            };
            let (root, Some(mut object)) = (&all[subobject.root], self.implicit_object(pos)) else { return };
            if root.is_virtual {
                object = self.virtual_base_object(object, class, root.class);
            }
            let place = self.subobject(object, subobject.offset - root.offset, None, pointer);
            out.push(Stmt::Expr(self.value(ExprKind::Initialize(place, value), Ty::void(), pos)));
        }
    }

    /// The entry of a constructor or destructor for a base, unless the plain function does as well.
    /// Another compiler may leave that out for an abstract class.
    fn base_entry(&mut self, function: Function, base: Entity, pos: Pos) -> Option<Function> {
        let is_foreign = matches!(*function, FunctionData::Declared(entity) if function_definition(self.db, entity, ()).is_none());
        let entry = (is_foreign || !layout(self.db, base).virtual_bases.is_empty())
            .then(|| function.entry(Entry::BaseObject))?;
        if let Some(last) = self.body.uses.last_mut().filter(|last| last.0 == Addressable::Function(function))
        {
            last.0 = Addressable::Function(entry);
        } else {
            self.body.uses.push((Addressable::Function(entry), self.site(pos)));
        }
        Some(entry)
    }

    /// `hidden` are the arguments before the written ones.
    fn call_entry(
        &mut self,
        entry: Function,
        mut hidden: Vec<ExprId>,
        args: Vec<ExprId>,
        pos: Pos,
    ) -> ExprId {
        let Some(mut ty) = signature(self.db, entry).as_function().cloned() else { return self.broken(pos) };
        ty.params.splice(..0, hidden[1..].iter().map(|&vtt| self.ty(vtt)));
        let callee = self.place(ExprKind::Function(entry), TyKind::Function(ty).into(), pos);
        hidden.extend(args);
        self.value(ExprKind::Call { callee, args: hidden }, Ty::void(), pos)
    }

    fn call_for_base(
        &mut self,
        entry: Function,
        base: OwnBase,
        place: ExprId,
        args: Vec<ExprId>,
        pos: Pos,
    ) -> ExprId {
        let mut hidden = vec![self.address_of(place)];
        if !layout(self.db, base.class).virtual_bases.is_empty() {
            let all = subobjects(self.db, base.of);
            let top = all.find(base.class, base.offset);
            let index = all.vtt(self.db).iter().position(|&(other, _)| Some(other) == top);
            hidden.extend(index.and_then(|index| self.vtt_entry(base.of, index, pos)));
        }
        self.call_entry(entry, hidden, args, pos)
    }

    /// The value for a base. If that has virtual bases, only a constructor can build it without them.
    fn base_value(&mut self, base: Entity, init: Init, pos: Pos) -> ExprId {
        let (ty, outer) = (Ty::from(TyKind::Class(base)), self.constructed_base.replace(base));
        let mut value = self.initialize(ty, init, pos);
        let is_constructed = matches!(self.body[value].kind, ExprKind::Construct { .. } | ExprKind::Error);
        if !is_constructed && !layout(self.db, base).virtual_bases.is_empty() {
            let temporary = self.materialize(value);
            value = self.initialize(ty, Init::Direct(vec![temporary.into()]), pos);
        }
        self.constructed_base = outer;
        value
    }

    pub(super) fn construct_base(&mut self, base: OwnBase, init: Init, pos: Pos, out: &mut Vec<Stmt>) {
        let value = self.base_value(base.class, init, pos);
        let place = self.own_part(base.offset, TyKind::Class(base.class).into(), pos);
        let mut steps = Vec::new();
        match self.body[value].kind.clone() {
            ExprKind::Uninitialized => {}
            ExprKind::Construct { constructor, args, zeroed }
                if let Some(entry) = self.base_entry(constructor, base.class, pos) =>
            {
                if zeroed {
                    let size = layout(self.db, base.class);
                    let bytes = Ty::from(TyKind::Array(
                        Arithmetic::Char.into(),
                        Some(size.base_size.min(size.data_size)),
                    ));
                    let kind = ExprKind::Initialize(
                        self.own_part(base.offset, bytes, pos),
                        self.value(ExprKind::Zero, bytes, pos),
                    );
                    steps.push(self.value(kind, Ty::void(), pos));
                }
                steps.push(self.call_for_base(entry, base, place, args, pos));
            }
            _ => steps.push(self.derive(value, ExprKind::Initialize(place, value), Ty::void())),
        }
        out.extend(steps.into_iter().map(|step| Stmt::Expr(self.for_own_base(base, step, pos))));
        self.undo_on_throw(out, |cx| cx.destroy_base(base, pos));
    }

    /// `None` if there is nothing to do.
    pub(super) fn destroy_base(&mut self, base: OwnBase, pos: Pos) -> Option<ExprId> {
        let ty = Ty::from(TyKind::Class(base.class));
        let (destructor, place) = (self.destructor_for(ty, pos)?, self.own_part(base.offset, ty, pos));
        let call = match self.base_entry(destructor, base.class, pos) {
            Some(entry) => self.call_for_base(entry, base, place, Vec::new(), pos),
            None => self.value(ExprKind::Destroy(place, destructor), Ty::void(), pos),
        };
        Some(self.for_own_base(base, call, pos))
    }

    /// Calls the entry of `function` that matches the running one. `for_whole` is the plain call, whose
    /// arguments serve both, as only one runs.
    fn call_same_entry(
        &mut self,
        function: Function,
        args: Vec<ExprId>,
        for_whole: ExprId,
        pos: Pos,
    ) -> ExprId {
        let (Some(this), Some(vtt)) = (self.this, self.body.vtt) else { return for_whole };
        let entry = function.entry(Entry::BaseObject);
        self.body.uses.push((Addressable::Function(entry), self.site(pos)));
        let hidden = vec![self.local_value(this, pos), self.local_value(vtt, pos)];
        let for_base = self.call_entry(entry, hidden, args, pos);
        self.by_completeness(for_base, for_whole, pos)
    }

    /// A constructor that leaves everything to another.
    pub(super) fn delegate(&mut self, class: Entity, init: Init, pos: Pos, out: &mut Vec<Stmt>) {
        let (ty, value) = (Ty::from(TyKind::Class(class)), self.base_value(class, init, pos));
        let object = self.own_part(0, ty, pos);
        let mut built = self.derive(value, ExprKind::Initialize(object, value), Ty::void());
        if let ExprKind::Construct { constructor, args, .. } = self.body[value].kind.clone() {
            built = self.call_same_entry(constructor, args, built, pos);
        }
        out.push(Stmt::Expr(built));
        self.undo_on_throw(out, |cx| {
            let (destructor, object) = (cx.destructor_for(ty, pos)?, cx.own_part(0, ty, pos));
            let destroyed = cx.value(ExprKind::Destroy(object, destructor), Ty::void(), pos);
            Some(cx.call_same_entry(destructor, Vec::new(), destroyed, pos))
        });
    }

    /// The body of a deleting destructor. That of a thunk only names what it leads to.
    pub(super) fn entry_body(&mut self, function: Function, entry: Entry, pos: Pos, out: &mut Vec<Stmt>) {
        let Some(class) = function.owner().filter(|_| entry == Entry::Deleting) else {
            return self.body.uses.push((Addressable::Function(function), self.site(pos)));
        };
        self.declare_this(function, pos);
        let Some(this) = self.this_pointer(pos) else { return };
        let action = self.deallocate_object(TyKind::Class(class).into(), false, this, pos);
        out.push(Stmt::Defer { action, only_on_throw: false });
        let object = self.own_part(0, TyKind::Class(class).into(), pos);
        let kind = ExprKind::Destroy(object, self.use_function(function, pos));
        out.push(Stmt::Expr(self.value(kind, Ty::void(), pos)));
    }
}
