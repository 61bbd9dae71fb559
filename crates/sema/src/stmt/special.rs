//! What constructors, destructors and assignments do to bases and fields without being told.

use kernc_hir::{self as hir, Pos};
use kernc_source::Side;

use crate::checker::Checker;
use crate::classes::is_abstract;
use crate::decls::{FieldPlace, bases, find_field, layout, signature, special_kind, special_members};
use crate::init::Init;
use crate::model::SpecialMember::*;
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

/// What a constructor's initializer names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Named {
    Class(Entity),
    Field(Entity),
}

impl Checker<'_> {
    /// Those of the class at `offset` in an object.
    fn own_fields(&self, class: Entity, offset: u64) -> Vec<FieldPlace> {
        let sized = layout(self.db, class)
            .fields
            .iter()
            .filter(|field| !matches!(field.ty.kind(), TyKind::Array(_, None)));
        sized.map(|&field| FieldPlace { field, offset: offset + field.offset }).collect()
    }

    /// The object that a pointer or reference in `holder` leads to.
    fn object_in(&mut self, holder: LocalId, pos: Pos) -> ExprId {
        let address = self.local_place(holder, pos);
        let address = self.derive(address, ExprKind::Load(address), self.ty(address));
        if self.ty(address).is_reference() {
            self.through_reference(address)
        } else {
            self.deref(address, pos)
        }
    }

    fn field_in(&mut self, holder: LocalId, field: FieldPlace, pos: Pos) -> ExprId {
        let object = self.object_in(holder, pos);
        self.field_place(object, field)
    }

    /// A direct or virtual base, which may be ambiguous by its name.
    fn base_in(
        &mut self,
        holder: LocalId,
        class: Entity,
        (base, is_virtual): (Entity, bool),
        pos: Pos,
    ) -> ExprId {
        let object = self.object_in(holder, pos);
        let ty = Ty::from(TyKind::Class(base)).qualified(self.ty(object).qualifiers());
        match layout(self.db, class).direct_base_offset(base).filter(|_| !is_virtual) {
            Some(offset) => self.subobject(object, offset, None, ty),
            None => self.virtual_base_object(object, class, base),
        }
    }

    fn build_in(&mut self, place: ExprId, value: ExprId) -> Option<Stmt> {
        (self.body[value].kind != ExprKind::Uninitialized)
            .then(|| Stmt::Expr(self.derive(value, ExprKind::Initialize(place, value), Ty::void())))
    }

    pub(super) fn destroy(&mut self, place: ExprId) -> Option<ExprId> {
        let destructor = self.destructor_for(self.ty(place), self.pos(place))?;
        Some(self.derive(place, ExprKind::Destroy(place, destructor), Ty::void()))
    }

    /// Follows each part that a constructor has built.
    pub(super) fn undo_on_throw(
        &mut self,
        out: &mut Vec<Stmt>,
        undo: impl FnOnce(&mut Self) -> Option<ExprId>,
    ) {
        if self.side == Side::Host
            && let Some(action) = self.if_on_this_side(undo)
        {
            // A device has no exceptions, so its body goes without this.
            self.body.depends_on_side |= self.dialect.is_cuda();
            out.push(Stmt::Defer { action, only_on_throw: true });
        }
    }

    fn destroy_field(&mut self, this: LocalId, field: FieldPlace, pos: Pos) -> Option<ExprId> {
        field.field.name.and(field.field.ty.innermost().as_class())?;
        let place = self.field_in(this, field, pos);
        self.destroy(place)
    }

    fn member_init(&mut self, class: Entity, written: &hir::MemberInit) -> Option<(Named, Init)> {
        let (path, pos) = (&written.name, written.name.last.pos);
        // The constructor's own parameters do not hide the members.
        let members = path
            .as_plain()
            .map(|name| crate::names::member_bindings(self.db, class, name, Want::Any))
            .unwrap_or_default();
        let named = match members.first() {
            Some(&Binding::Field(field)) => Some(Named::Field(field)),
            _ => match self.resolve_path(path, Want::Type) {
                Resolved::Found(found) if found.is_empty() => None,
                resolved => self.named_type(resolved, &path.last).as_class().map(Named::Class),
            },
        };
        let own = layout(self.db, class);
        let own_bases = || own.bases.iter().chain(&own.virtual_bases);
        let is_own = |named: &Named| match *named {
            Named::Class(other) => other == class || own_bases().any(|&(base, _)| base == other),
            Named::Field(field) => own_bases().all(|&(base, _)| {
                find_field(self.db, base, &|inherited| inherited.entity == field).is_none()
            }),
        };
        let named = named.filter(is_own);
        if named.is_none() {
            self.error(
                pos,
                format!(
                    "member initializer '{}' does not name a non-static data member or base class",
                    self.spell(&path.last)
                ),
            );
        }
        named.map(|named| (named, self.check_init(&written.init)))
    }

    /// The start of a constructor.
    pub(super) fn initialize_members(
        &mut self,
        class: Entity,
        written: &[hir::MemberInit],
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        if !self.require_complete(TyKind::Class(class).into(), "the class", pos) {
            return;
        }
        let mut inits = Vec::new();
        for init in written {
            match init.is_pack {
                true => inits.extend(
                    self.expand(pos, |cx| cx.member_init(class, init))
                        .into_iter()
                        .filter_map(|(init, _)| init),
                ),
                false => inits.extend(self.member_init(class, init)),
            }
        }
        self.initialize_with(class, inits, pos, out);
    }

    /// The start of a constructor whose initializers have been checked.
    pub(super) fn initialize_with(
        &mut self,
        class: Entity,
        mut inits: Vec<(Named, Init)>,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        let Some(this) = self.this else { return };
        self.declare_vtt(class, pos);
        if let [(Named::Class(delegate), init)] = &inits[..]
            && *delegate == class
        {
            return self.delegate(class, init.clone(), pos, out);
        }
        for base in self.own_bases(class) {
            let index = inits.iter().position(|(named, _)| *named == Named::Class(base.class));
            self.construct_base(base, index.map_or(Init::Default, |index| inits.remove(index).1), pos, out);
        }
        if is_abstract(self.db, class) {
            let own = layout(self.db, class);
            inits.retain(
                |(named, _)| !matches!(*named, Named::Class(base) if own.virtual_base_offset(base).is_some()),
            );
        }
        self.set_vtable_pointers(class, pos, out);
        self.initialize_fields(this, (class, 0), false, &mut inits, pos, out);
        if !inits.is_empty() {
            self.error(pos, "multiple initializations given for one member or base class");
        }
    }

    /// Initializes the fields of the class at `offset` in `*this`: itself, or an anonymous member.
    fn initialize_fields(
        &mut self,
        this: LocalId,
        (class, offset): (Entity, u64),
        is_in_union: bool,
        inits: &mut Vec<(Named, Init)>,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        let is_union = layout(self.db, class).is_union;
        let is_named_inside = |cx: &Self, class, inits: &[(Named, Init)]| {
            find_field(cx.db, class, &|field| {
                inits.iter().any(|(named, _)| *named == Named::Field(field.entity))
            })
            .is_some()
        };
        let has_choice = is_union && is_named_inside(self, class, inits);
        for part @ FieldPlace { field, offset } in self.own_fields(class, offset) {
            if let Some(inner) = field.ty.as_class().filter(|_| field.name.is_none()) {
                if !has_choice || is_named_inside(self, inner, inits) {
                    self.initialize_fields(this, (inner, offset), is_in_union || is_union, inits, pos, out);
                }
                continue;
            }
            let place = self.field_in(this, part, pos);
            let value = match inits.iter().position(|(named, _)| *named == Named::Field(field.entity)) {
                Some(index) => self.initialize(self.ty(place), inits.remove(index).1, pos),
                None if has_choice => continue,
                None if let Some(value) = self.default_member_init(field) => value,
                None if is_union => continue,
                None => self.initialize(self.ty(place), Init::Default, pos),
            };
            out.extend(self.build_in(place, value));
            if !is_in_union && !is_union {
                self.undo_on_throw(out, |cx| cx.destroy_field(this, part, pos));
            }
        }
    }

    pub(super) fn start_destructor(&mut self, class: Entity, pos: Pos, out: &mut Vec<Stmt>) {
        self.declare_vtt(class, pos);
        self.set_vtable_pointers(class, pos, out);
        let Some(this) = self.this.filter(|_| !layout(self.db, class).is_union) else { return };
        // However the body ends, these run from last to first.
        let defer = |action| Stmt::Defer { action, only_on_throw: false };
        for base in self.own_bases(class) {
            out.extend(self.destroy_base(base, pos).map(defer));
        }
        for field in self.own_fields(class, 0) {
            out.extend(self.destroy_field(this, field, pos).map(defer));
        }
    }

    /// The body of an implicit or defaulted member.
    pub(super) fn synthesized_body(&mut self, function: Function, pos: Pos, out: &mut Vec<Stmt>) {
        let (class, kind) = match *function {
            FunctionData::Implicit(class, kind) => (class, kind),
            _ if crate::decls::is_deleted(self.db, function) => return,
            _ => match function.entity().scope.as_class().zip(special_kind(self.db, function.entity())) {
                Some(found) => found,
                None => return self.error(pos, "only special member functions may be defaulted"),
            },
        };
        self.declare_this(function, pos);
        let param = signature(self.db, function).as_function().and_then(|ty| ty.params.first());
        let (Some(this), Some(&param)) = (self.this, param) else {
            return if kind == Destructor {
                self.start_destructor(class, pos, out)
            } else {
                self.initialize_members(class, &[], pos, out)
            };
        };
        let source = self.add_object(None, param, pos);
        self.body.params.push(source);
        if kind.is_assignment() {
            for base in &bases(self.db, class, ()).value {
                let [to, from] = [this, source]
                    .map(|holder| self.base_in(holder, class, (base.class, base.is_virtual), pos));
                out.extend(self.copy_part(kind, to, from, pos));
            }
        } else {
            self.declare_vtt(class, pos);
            for base in self.own_bases(class) {
                let from = self.base_in(source, class, (base.class, base.is_virtual), pos);
                self.construct_base(base, Init::Direct(vec![from.into()]), pos, out);
            }
            self.set_vtable_pointers(class, pos, out);
        }
        for field in self.own_fields(class, 0) {
            let [to, from] = [this, source].map(|holder| self.field_in(holder, field, pos));
            out.extend(self.copy_part(kind, to, from, pos));
            if !kind.is_assignment() && !layout(self.db, class).is_union {
                self.undo_on_throw(out, |cx| cx.destroy_field(this, field, pos));
            }
        }
        if kind.is_assignment()
            && let Some(object) = self.implicit_object(pos)
        {
            out.push(Stmt::Return(Some(self.derive(
                object,
                ExprKind::AddressOf(object),
                self.ty(object).reference(false),
            ))));
        }
    }

    fn copy_part(&mut self, kind: SpecialMember, to: ExprId, from: ExprId, pos: Pos) -> Option<Stmt> {
        let ty = self.ty(to);
        if ty
            .innermost()
            .as_class()
            .is_none_or(|class| special_members(self.db, class, ()).value.is_plain(kind))
        {
            let bytes = self.derive(from, ExprKind::Load(from), ty.unqualified());
            return self.build_in(to, bytes);
        }
        if !kind.is_assignment() {
            let value = self.copy_of(ty, from, pos);
            return self.build_in(to, value);
        }
        if ty.is_array() {
            let category = self.body[from].category;
            let (first, end) = (
                self.int(0, Arithmetic::ULong, pos),
                self.int(ty.element_count().into(), Arithmetic::ULong, pos),
            );
            return self.counted_loop(first, end, pos, |cx, index| {
                let [to, from] = [to, from].map(|array| {
                    let start =
                        cx.derive(array, ExprKind::AddressOf(array), cx.ty(array).innermost().pointer());
                    let index = cx.local_value(index, pos);
                    let address = cx.advance(start, index, 1, pos);
                    cx.deref(address, pos)
                });
                cx.set_category(from, category);
                if let Stmt::Expr(copy) = cx.copy_part(kind, to, from, pos)? { Some(copy) } else { None }
            });
        }
        let assigned = self.assign(None, to, from.into(), pos);
        self.bypass_vtable(assigned);
        Some(Stmt::Expr(self.discard(assigned)))
    }
}
