//! Members and elements.

use kernc_hir::{self as hir, Path, Pos, Specifiers};

use super::Operand;
use crate::checker::Checker;
use crate::decls::{FieldPlace, declared_type, find_field};
use crate::model::*;
use crate::names::access::Route;
use crate::names::{Owner, Resolved, Want};

/// Only an `operator->` that returns its own class goes on for longer.
const MAX_ARROWS: usize = 256;

impl Checker<'_> {
    /// The place that is left of a `.` or that the left of a `->` points to.
    pub fn check_object(&mut self, object: hir::ExprId, arrow: bool, pos: Pos) -> ExprId {
        let mut object = self.check_unconverted(object);
        if !arrow {
            return object;
        }
        for count in 0.. {
            let Some(next) = self.overloaded_operator("->", &mut [object.into()], pos) else { break };
            if count == MAX_ARROWS {
                return self
                    .fail(pos, format!("more than {MAX_ARROWS} calls of 'operator->' lead to each other"));
            }
            object = next;
        }
        let pointer = self.load(object);
        match self.ty(pointer).kind() {
            TyKind::Pointer(_) | TyKind::Error => self.deref(pointer, pos),
            _ => self
                .fail(pos, format!("member reference type {} is not a pointer", self.show_type_of(pointer))),
        }
    }

    pub(super) fn check_member(&mut self, object: hir::ExprId, arrow: bool, name: &Path) -> Operand {
        let object = self.check_object(object, arrow, name.last.pos);
        self.member(object, name)
    }

    pub fn member(&mut self, object: ExprId, name: &Path) -> Operand {
        let (ty, pos) = (self.ty(object), name.last.pos);
        let class = match (ty.kind(), name.as_plain()) {
            (TyKind::Class(class), _) => *class,
            (TyKind::Vector(..), Some(lanes)) => return self.swizzle(object, lanes, pos).into(),
            (TyKind::Error, _) => return object.into(),
            (TyKind::Pointer(to), _) if to.as_class().is_some() => {
                return self
                    .fail(
                        pos,
                        format!(
                            "member reference type {} is a pointer; did you mean to use '->'?",
                            self.show(ty.unqualified())
                        ),
                    )
                    .into();
            }
            _ => {
                return self
                    .fail(
                        pos,
                        format!(
                            "member reference base type {} is not a structure or union",
                            self.show(ty.unqualified())
                        ),
                    )
                    .into();
            }
        };
        let object = self.materialize(object);
        let (object, owner) = self.qualified_object(object, name);
        match self.resolve_segment(owner, &name.last, Want::Any) {
            Resolved::Found(_)
                if name.last.name == hir::Name::Identifier(kernc_intern::sym!("operator=")) =>
            {
                return self.assignment_overloads(
                    owner.as_class().unwrap_or(class),
                    &name.last,
                    Some(object),
                );
            }
            Resolved::Found(found) if !found.is_empty() => {
                let route = Route { class: owner.as_class(), object: Some(class) };
                if let hir::Name::Identifier(name) = name.last.name {
                    self.check_found(&found, name, route, pos);
                }
                let mut operand = self.use_bindings(found, &name.last, Some(object));
                if let Operand::Overloads(set) = &mut operand {
                    set.route = route;
                }
                return operand;
            }

            Resolved::Found(_) => self.undeclared_in(owner, &name.last, Want::Any),
            _ => {}
        }
        self.broken(pos).into()
    }

    /// The part of a place that a member's qualifier names, and where to look the member up.
    fn qualified_object(&mut self, object: ExprId, name: &Path) -> (ExprId, Owner) {
        let ty = self.ty(object);
        let Some(class) = ty.as_class().filter(|_| name.is_qualified()) else {
            return (object, Owner::Type(ty.unqualified()));
        };
        // The qualifier is looked up in the class first.
        let in_class =
            self.elsewhere(self.source, Scope::of_class(class), |cx| cx.attempt(|cx| cx.resolve_owner(name)));
        match in_class.unwrap_or_else(|| self.resolve_owner(name)) {
            owner @ Owner::Type(named) if let Some(base) = self.proper_base(ty, named) => {
                (self.base_object(object, base), owner)
            }
            owner => (object, owner),
        }
    }

    /// A field of `object`, or of `*this`.
    pub fn use_field(&mut self, field: Entity, object: Option<ExprId>, pos: Pos) -> ExprId {
        let db = self.db;
        // An anonymous union in a namespace is a variable too.
        let outermost = field.scope.ancestors().filter_map(Scope::as_class).last();
        let object = match outermost.filter(|class| {
            object.is_none() && class.decl(db).is_anonymous_record() && class.source.body.is_none()
        }) {
            Some(union) => Some(self.use_variable(union, None, pos)),
            None => object.or_else(|| self.implicit_object(pos)),
        };
        if let Some(object) = object
            && let Some(class) = self.ty(object).as_class()
        {
            if !self.require_complete(self.ty(object), "the object", pos) {
                return self.broken(pos);
            }
            // The members of an anonymous struct or union are those of the class around it.
            let mut owners = field.scope.ancestors().filter_map(Scope::as_class);
            let owner = owners.find(|&owner| owner == class || !owner.decl(db).is_anonymous_record());
            if let Some(owner) =
                owner.filter(|&owner| self.relation(self.ty(object), TyKind::Class(owner).into()).is_some())
                && let Some(place) = find_field(db, owner, &|candidate| candidate.entity == field)
            {
                let object = self.base_object(object, owner);
                let place = self.field_place(object, place);
                return self.through_reference(place);
            }
        }
        if !self.unevaluated {
            return self.fail(pos, format!("invalid use of non-static data member '{}'", field.display(db)));
        }
        let ty = self.take(declared_type(db, field, ()), field, pos);
        let place = self.place(ExprKind::Error, *ty, pos);
        self.through_reference(place)
    }

    /// The place that stores a field, even if that is a reference.
    pub fn field_place(&mut self, object: ExprId, FieldPlace { field, offset }: FieldPlace) -> ExprId {
        let mut inherited = self.ty(object).qualifiers();
        if inherited.contains(Qualifiers::CONST)
            && field.entity.decl(self.db).specifiers.contains(Specifiers::MUTABLE)
        {
            inherited -= Qualifiers::CONST;
        }
        self.subobject(object, offset, field.bits, field.ty.qualified(inherited))
    }

    pub(super) fn check_destructor_call(&mut self, object: hir::ExprId, arrow: bool, name: &Path) -> ExprId {
        let pos = name.last.pos;
        let object = self.check_object(object, arrow, pos);
        let mut object = self.materialize(object);
        if name.is_qualified() {
            object = self.qualified_object(object, name).0;
        } else if let Some(call) = self.call_virtual_destructor(object, false, pos) {
            return call;
        }
        match self.destructor_for(self.ty(object), pos) {
            Some(destructor) => self.value(ExprKind::Destroy(object, destructor), Ty::void(), pos),
            None => self.value(ExprKind::Convert(object), Ty::void(), pos),
        }
    }

    pub(super) fn check_index(&mut self, base: hir::ExprId, index: hir::ExprId, pos: Pos) -> ExprId {
        let mut operands = [self.check_unconverted(base).into(), self.check(index)];
        if let Some(result) = self.overloaded_operator("[]", &mut operands, pos) {
            return result;
        }
        let [base, index] = operands.map(|operand| self.settle(operand));
        let (base_type, index) = (self.ty(base), self.convert_class_to_scalar(index));
        if base_type.as_vector().is_some() {
            return self.lane(base, index, pos);
        }
        let is_expiring = base_type.is_array() && self.body[base].category != Category::LValue;
        let base = self.convert_class_to_scalar(base);
        let is_swapped = self.ty(index).is_pointer();
        let (pointer, index) = if is_swapped { (index, base) } else { (base, index) };
        if self.ty(pointer).is_error() || self.ty(index).is_error() {
            return self.broken(pos);
        }
        if !self.ty(pointer).is_pointer() {
            return self.fail(pos, "subscripted value is not an array, pointer, or vector");
        }
        if self.number(self.ty(index)).is_none_or(Number::is_float) {
            return self.fail(pos, "array subscript is not an integer");
        }
        let address = match is_swapped && self.dialect.is_cxx() {
            // In `i[a]` too, what is written first is evaluated first.
            true => self.with_saved(index, |cx, index| {
                let index = cx.local_value(index, pos);
                cx.advance(pointer, index, 1, pos)
            }),
            false => self.advance(pointer, index, 1, pos),
        };
        let element = self.deref(address, pos);
        if is_expiring && self.dialect.is_cxx() {
            self.set_category(element, Category::XValue)
        } else {
            element
        }
    }
}
