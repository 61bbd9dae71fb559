//! The standard's categories of complete types: trivial, standard-layout, literal and so on.

use kernc_hir::Specifiers;
use kernc_source::Db;

use crate::decls::{
    bases, constructors, function_info, is_aggregate, layout, size_of, special_kind, synthesized_kind,
};
use crate::model::SpecialMember::*;
use crate::model::*;

pub(super) fn is_object(ty: Ty) -> bool {
    !ty.is_void() && !ty.is_reference() && ty.as_function().is_none()
}

/// Whether it is an object type whose class, if it has one, passes `test`.
fn is_scalar_or(ty: Ty, test: impl FnOnce(Entity) -> bool) -> bool {
    is_object(ty) && ty.innermost().as_class().is_none_or(test)
}

fn direct_bases(db: &dyn Db, class: Entity) -> impl Iterator<Item = Entity> {
    bases(db, class, ()).value.iter().map(|base| base.class)
}

pub(super) fn has_trivial(db: &dyn Db, ty: Ty, kind: SpecialMember) -> bool {
    is_scalar_or(ty, |class| crate::decls::has_trivial(db, class, kind))
}

/// As in GCC and clang, a deleted member does not count against it.
pub(super) fn is_trivially_copyable(db: &dyn Db, ty: Ty) -> bool {
    [CopyConstructor, MoveConstructor, CopyAssignment, MoveAssignment, Destructor]
        .into_iter()
        .all(|kind| has_trivial(db, ty, kind))
}

pub(super) fn is_trivial(db: &dyn Db, ty: Ty) -> bool {
    is_trivially_copyable(db, ty) && has_trivial(db, ty, DefaultConstructor)
}

/// Each of its bases at any depth, once for each time that it is inherited.
fn all_bases(db: &dyn Db, class: Entity) -> Vec<Entity> {
    direct_bases(db, class).flat_map(|base| all_bases(db, base).into_iter().chain([base])).collect()
}

/// Whether a member of one of these classes starts where `class` does.
fn starts_with_one_of(db: &dyn Db, class: Entity, classes: &[Entity]) -> bool {
    let layout = layout(db, class);
    let first = layout.fields.iter().take(if layout.is_union { usize::MAX } else { 1 });
    first
        .filter_map(|field| field.ty.innermost().as_class())
        .any(|inner| classes.contains(&inner) || starts_with_one_of(db, inner, classes))
}

pub(super) fn is_standard_layout(db: &dyn Db, ty: Ty) -> bool {
    is_scalar_or(ty, |class| {
        let (fields, bases) = (&layout(db, class).fields, all_bases(db, class));
        let access = |field: &Field| field.entity.decl(db).access;
        let has_fields = |class: &&Entity| !layout(db, **class).fields.is_empty();
        !layout(db, class).is_dynamic
            && fields
                .iter()
                .all(|field| access(field) == access(&fields[0]) && is_standard_layout(db, field.ty))
            && direct_bases(db, class).all(|base| is_standard_layout(db, TyKind::Class(base).into()))
            && (1..bases.len()).all(|index| !bases[..index].contains(&bases[index]))
            && bases.iter().chain([&class]).filter(has_fields).count() <= 1
            && !starts_with_one_of(db, class, &bases)
    })
}

pub(super) fn is_literal(db: &dyn Db, ty: Ty) -> bool {
    let Some(class) = ty.innermost().as_class() else { return ty.as_function().is_none() };
    let layout = layout(db, class);
    let is_literal_field = |field: &Field| !field.ty.is_volatile() && is_literal(db, field.ty);
    let has_literal_fields = match layout.is_union {
        true => layout.fields.is_empty() || layout.fields.iter().any(is_literal_field),
        false => layout.fields.iter().all(is_literal_field),
    };
    let is_constexpr = |constructor: Function| match *constructor {
        FunctionData::Declared(entity) if entity.decl(db).specifiers.contains(Specifiers::CONSTEXPR) => {
            !matches!(special_kind(db, entity), Some(CopyConstructor | MoveConstructor))
        }
        _ => {
            synthesized_kind(db, constructor) == Some((class, DefaultConstructor))
                && (has_trivial(db, ty, DefaultConstructor) || function_info(db, constructor).is_constexpr)
        }
    };
    has_trivial(db, ty, Destructor)
        && has_literal_fields
        && layout.virtual_bases.is_empty()
        && direct_bases(db, class).all(|base| is_literal(db, TyKind::Class(base).into()))
        && (is_aggregate(db, class) || constructors(db, class).into_iter().any(is_constexpr))
}

/// How many bits of a class its members cover, if each of those has unique representations.
fn value_bits(db: &dyn Db, class: Entity) -> Option<u64> {
    let layout = layout(db, class);
    let mut fields = layout.fields.iter().map(|field| match field.bits {
        Some(bits) => Some(bits.width.into()),
        None => (field.ty.is_reference() || has_unique_representations(db, field.ty))
            .then(|| size_of(db, field.ty) * 8),
    });
    match layout.is_union {
        true => fields.try_fold(u64::MAX, |least, bits| Some(least.min(bits?))),
        false => direct_bases(db, class).map(|base| value_bits(db, base)).chain(fields).sum(),
    }
}

/// Whether two objects with equal values always have equal bytes.
pub(super) fn has_unique_representations(db: &dyn Db, ty: Ty) -> bool {
    let ty = ty.innermost();
    match *ty.kind() {
        TyKind::Class(class) => {
            is_trivially_copyable(db, ty) && value_bits(db, class) == Some(size_of(db, ty) * 8)
        }
        TyKind::Nullptr | TyKind::Complex(_) => false,
        _ => is_object(ty) && super::arithmetic(db, ty).is_none_or(|number| !number.is_float()),
    }
}
