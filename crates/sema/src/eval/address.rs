//! Addresses: what may be read through one, and their arithmetic and comparison.

use kernc_hir::Specifiers;
use kernc_source::Db;

use super::memory::{Base, Pointer};
use super::{Evaluator, Outcome, number, refuse};
use crate::decls::{declared_type, function_attributes, layout, size_of, validate_attributes};
use crate::model::*;

/// Whether a `mutable` member overlaps the bytes from `start` to `end` of an object.
fn touches_mutable(db: &dyn Db, ty: Ty, start: i64, end: i64) -> bool {
    let Some(class) = ty.innermost().as_class() else { return false };
    let layout = layout(db, class);
    let size = layout.size.max(1) as i64;
    let (start, end) = match (ty.is_array(), start.max(0) % size) {
        (false, _) => (start, end),
        (true, first) if start >= 0 && first + (end - start) <= size => (first, first + (end - start)),
        (true, _) => (0, size),
    };
    let fields = layout.fields.iter().map(|field| (field.ty, field.offset, Some(field.entity)));
    let bases = layout.bases.iter().map(|&(base, offset)| (TyKind::Class(base).into(), offset, None));
    fields.chain(bases).any(|(ty, offset, field): (Ty, u64, Option<Entity>)| {
        let (start, end) = (start - offset as i64, end - offset as i64);
        end > 0
            && start < size_of(db, ty) as i64
            && (field.is_some_and(|field| field.decl(db).specifiers.contains(Specifiers::MUTABLE))
                || touches_mutable(db, ty, start, end))
    })
}

impl Evaluator<'_, '_> {
    /// The address of something static, which for the variable being initialized is its object.
    pub(super) fn address(&self, target: Addressable) -> Pointer {
        match self.own {
            Some((own, object)) if target == Addressable::Variable(own) => object,
            _ => Base::Static(target).into(),
        }
    }

    /// The type as it is declared, which needs no initializer to be checked.
    fn variable_type(&self, variable: Variable) -> Option<Ty> {
        Some(match *variable {
            VariableData::Declared(entity) => declared_type(self.cx.db, entity, ()).value,
            VariableData::Local(function, _, index)
                if self.cx.function.is_some_and(|own| own.function == function) =>
            {
                self.cx.body.statics.get(index as usize)?.0.ty
            }
            VariableData::Local(..) | VariableData::Table(..) => {
                crate::variable_info(self.cx.db, variable).ty
            }
        })
    }

    /// A pointer that the memory can read an object of type `ty` through: one into a variable
    /// becomes one into its constant value.
    pub(super) fn readable(&self, pointer: Pointer, ty: Ty) -> Outcome<Pointer> {
        let known = match pointer.base {
            Base::Static(Addressable::Variable(variable)) => self
                .variable_type(variable)
                .and_then(|whole| Some((self.cx.constant_of(variable, whole)?, whole))),
            Base::Outer(local) => self.cx.local_constants.get(&local).map(|&it| (it, self.cx.body[local].ty)),
            // A temporary of static duration may have been written to since.
            Base::Static(Addressable::Literal(literal)) if literal.identity.is_some() && !ty.is_const() => {
                None
            }
            Base::Static(Addressable::Function(_)) | Base::Referent(_) => None,
            _ => return Ok(pointer),
        };
        let Some((literal, whole)) = known else {
            return refuse("it reads a variable that is not a constant");
        };
        let end = pointer.offset.saturating_add_unsigned(size_of(self.cx.db, ty));
        if pointer.offset >= 0 && touches_mutable(self.cx.db, whole, pointer.offset, end) {
            return refuse("it reads a mutable member");
        }
        Ok(Pointer { base: Base::Static(Addressable::Literal(literal)), ..pointer })
    }

    /// The address of a place of type `ty`, as a `to`. One that an array decays to stays in that array.
    pub(super) fn decay(&self, at: Pointer, ty: Ty, to: Ty) -> Pointer {
        let is_decayed = to.pointee().is_some_and(|pointee| pointee != ty);
        match ty.kind() {
            TyKind::Array(_, Some(1..)) if self.is_strict && is_decayed && at.base != Base::Null => {
                Pointer { array: Some((at.offset, at.plus(size_of(self.cx.db, ty)).offset)), ..at }
            }
            _ => at,
        }
    }

    pub(super) fn advance(&self, pointer: Pointer, index: i64, stride: i64) -> Outcome<Pointer> {
        let moved = pointer.plus(index.wrapping_mul(stride) as u64);
        let size = || self.memory.size(pointer.base).map_or(i64::MAX, |size| size as i64);
        let (first, end) = pointer.array.unwrap_or_else(|| (0, size()));
        let is_inside = index.checked_mul(stride).is_some() && (first..=end).contains(&moved.offset);
        // Offsets from null are how old code spells `offsetof`.
        match is_inside || !self.is_strict || pointer.base == Base::Null {
            true => Ok(moved),
            false => refuse("it moves a pointer out of its array"),
        }
    }

    /// Whether this base is known to be no other one, and not null.
    fn is_distinct(&self, base: Base) -> bool {
        let db = self.cx.db;
        match base {
            Base::Static(Addressable::Function(function))
                if let FunctionData::Declared(entity) = *function =>
            {
                !function_attributes(db, entity, ()).value.weak
            }
            Base::Static(Addressable::Variable(variable))
                if let VariableData::Declared(entity) = *variable =>
            {
                !validate_attributes(db, entity, ()).value.weak
            }
            _ => !matches!(base, Base::Referent(_)),
        }
    }

    pub(super) fn compare_pointers(&self, op: BinaryOp, a: Pointer, b: Pointer) -> Outcome<bool> {
        match op {
            _ if a.base == b.base => Ok(number::holds(op, Some(a.offset.cmp(&b.offset)))),
            BinaryOp::Eq | BinaryOp::Ne if self.is_distinct(a.base) && self.is_distinct(b.base) => {
                Ok(op == BinaryOp::Ne)
            }
            BinaryOp::Eq | BinaryOp::Ne => refuse("it compares an address that is not known"),
            _ => refuse("it orders pointers to different objects"),
        }
    }
}
