//! What constructors, destructors and assignments do to bases and fields without being told.

use kernc_hir::{self as hir, Pos};

use crate::checker::Checker;
use crate::decls::{FieldPlace, find_field, layout, signature, special_kind, special_members};
use crate::init::Init;
use crate::model::SpecialMember::*;
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

/// A direct base or a field.
#[derive(Clone, Copy)]
enum Subobject {
    Base(Entity, u64),
    Field(FieldPlace),
}

/// What a constructor's initializer names.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Class(Entity),
    Field(Entity),
}

impl Checker<'_> {
    fn subobjects(&self, class: Entity) -> Vec<Subobject> {
        let layout = layout(self.db, class);
        let bases = layout.bases.iter().map(|&(base, offset)| Subobject::Base(base, offset));
        let is_sized = |field: &&Field| !matches!(field.ty.kind(), TyKind::Array(_, None));
        bases
            .chain(
                layout
                    .fields
                    .iter()
                    .filter(is_sized)
                    .map(|&field| Subobject::Field(FieldPlace { field, offset: field.offset })),
            )
            .collect()
    }

    /// A part of the object that a pointer or reference in `holder` leads to.
    fn part_of(&mut self, holder: LocalId, part: Subobject, pos: Pos) -> ExprId {
        let address = self.local_place(holder, pos);
        let address = self.derive(address, ExprKind::Load(address), self.ty(address));
        let object = if self.ty(address).is_reference() {
            self.through_reference(address)
        } else {
            self.deref(address, pos)
        };
        match part {
            Subobject::Base(base, offset) => self.subobject(
                object,
                offset,
                None,
                Ty::from(TyKind::Class(base)).qualified(self.ty(object).qualifiers()),
            ),
            Subobject::Field(place) => self.field_place(object, place),
        }
    }

    fn build_in(&mut self, place: ExprId, value: ExprId) -> Option<Stmt> {
        (self.body[value].kind != ExprKind::Uninitialized)
            .then(|| Stmt::Expr(self.derive(value, ExprKind::Initialize(place, value), Ty::void())))
    }

    pub(super) fn destroy(&mut self, place: ExprId) -> Option<Stmt> {
        let destructor = self.destructor_for(self.ty(place), self.pos(place))?;
        Some(Stmt::Expr(self.derive(place, ExprKind::Destroy(place, destructor), Ty::void())))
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
        let is_own = |named: &Named| match *named {
            Named::Class(other) => other == class || own.bases.iter().any(|&(base, _)| base == other),
            Named::Field(field) => own.bases.iter().all(|&(base, _)| {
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
        let Some(this) =
            self.this.filter(|_| self.require_complete(TyKind::Class(class).into(), "the class", pos))
        else {
            return;
        };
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
        if let [(Named::Class(delegate), init)] = &inits[..]
            && *delegate == class
        {
            let value = self.initialize(TyKind::Class(class).into(), init.clone(), pos);
            return out.extend(self.implicit_object(pos).and_then(|object| self.build_in(object, value)));
        }
        self.initialize_parts(this, (class, 0), &mut inits, pos, out);
        if !inits.is_empty() {
            self.error(pos, "multiple initializations given for one member or base class");
        }
    }

    /// The start of a constructor whose only initializer is that of a base.
    pub(super) fn initialize_members_from(
        &mut self,
        class: Entity,
        base: Entity,
        init: Init,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        if let Some(this) = self.this {
            self.initialize_parts(this, (class, 0), &mut vec![(Named::Class(base), init)], pos, out);
        }
    }

    /// Initializes the parts of the class at `offset` in `*this`: itself, or an anonymous member.
    fn initialize_parts(
        &mut self,
        this: LocalId,
        (class, offset): (Entity, u64),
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
        for part in self.subobjects(class) {
            let (part, named, field) = match part {
                Subobject::Base(base, _) => (part, Named::Class(base), None),
                Subobject::Field(place) => (
                    Subobject::Field(FieldPlace { offset: offset + place.offset, ..place }),
                    Named::Field(place.field.entity),
                    Some(place.field),
                ),
            };
            if let Some(field) = field.filter(|field| field.name.is_none())
                && let Some(inner) = field.ty.as_class()
            {
                if !has_choice || is_named_inside(self, inner, inits) {
                    self.initialize_parts(this, (inner, offset + field.offset), inits, pos, out);
                }
                continue;
            }
            let place = self.part_of(this, part, pos);
            let value = match inits.iter().position(|(other, _)| *other == named) {
                Some(index) => self.initialize(self.ty(place), inits.remove(index).1, pos),
                None if has_choice => continue,
                None if let Some(value) = field.and_then(|field| self.default_member_init(field)) => value,
                None if is_union => continue,
                None => self.initialize(self.ty(place), Init::Default, pos),
            };
            out.extend(self.build_in(place, value));
        }
    }

    /// The end of a destructor.
    pub(super) fn destroy_members(&mut self, class: Entity, pos: Pos, out: &mut Vec<Stmt>) {
        let Some(this) = self.this.filter(|_| !layout(self.db, class).is_union) else { return };
        for part in self.subobjects(class).into_iter().rev() {
            if !matches!(part, Subobject::Field(place) if place.field.name.is_none()) {
                let place = self.part_of(this, part, pos);
                out.extend(self.destroy(place));
            }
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
                self.destroy_members(class, pos, out)
            } else {
                self.initialize_members(class, &[], pos, out)
            };
        };
        let source = self.add_object(None, param, pos);
        self.body.params.push(source);
        for part in self.subobjects(class) {
            let [to, from] = [this, source].map(|holder| self.part_of(holder, part, pos));
            out.extend(self.copy_part(kind, to, from, pos));
        }
        if matches!(kind, CopyAssignment | MoveAssignment)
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
        if matches!(kind, CopyAssignment | MoveAssignment) {
            let assigned = self.assign(None, to, from.into(), pos);
            return Some(Stmt::Expr(self.discard(assigned)));
        }
        let value = self.initialize(ty, Init::Direct(vec![from.into()]), pos);
        self.build_in(to, value)
    }
}
