//! Enumerations.

use kernc_hir::{self as hir, DeclId, DeclKind};
use kernc_intern::sym;
use kernc_source::Db;
use rustc_hash::FxHashMap;

use super::{Subject, redeclarations};
use crate::checker::{Checked, Checker, cyclic};
use crate::model::*;
use crate::names::Binding;

/// The declaration with the enumerators, or the first if none has them.
pub(crate) fn enum_definition(db: &dyn Db, of: Entity) -> Entity {
    let has_body = |entity: &Entity| entity.decl(db).is_definition();
    Some(of)
        .filter(has_body)
        .or_else(|| redeclarations(db, of, ()).value.iter().copied().find(has_body))
        .unwrap_or(of)
}

pub(crate) fn is_scoped(db: &dyn Db, ty: Ty) -> bool {
    matches!(*ty.kind(), TyKind::Enum(of) if matches!(of.decl(db).kind, DeclKind::Enum { scoped: true, .. }))
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn fixed_underlying(db: &dyn Db, of: Entity, _: ()) -> Checked<Option<Arithmetic>> {
    let mut cx = Checker::of(db, of);
    let fixed = match of.decl(db).kind {
        DeclKind::Enum { underlying: Some(written), .. } => {
            let ty = cx.resolve_type(written);
            let integer = ty.as_number().filter(|number| !number.is_float());
            if integer.is_none() && !ty.is_error() {
                cx.error(
                    cx.tree[written].pos,
                    format!("non-integral type {} is an invalid underlying type", cx.show(ty)),
                );
            }
            integer.or(Some(Arithmetic::Int))
        }
        DeclKind::Enum { scoped: true, .. } => Some(Arithmetic::Int),
        _ => None,
    };
    cx.finish(fixed)
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Enumerators {
    pub values: FxHashMap<DeclId, i128>,
    underlying: Arithmetic,
    promoted: Arithmetic,
}

impl Default for Enumerators {
    fn default() -> Self {
        Self { values: FxHashMap::default(), underlying: Arithmetic::UInt, promoted: Arithmetic::Int }
    }
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn enumerators(db: &dyn Db, of: Entity, _: ()) -> Checked<Enumerators> {
    use Arithmetic::*;
    let definition = enum_definition(db, of);
    let mut cx = Checker::of(db, definition);
    let tree = cx.tree;
    let decl = &tree[definition.decl];
    let fixed = *cx.take(fixed_underlying(db, of, ()), of, decl.pos);
    let DeclKind::Enum { enumerators: Some(list), .. } = &decl.kind else {
        return cx.finish(Enumerators::default());
    };

    let first_fitting = |types: &[Arithmetic], values: &[i128]| {
        let is_wide = values.iter().any(|&value| Long.wrap(value) != value && ULong.wrap(value) != value);
        let fitting = types.iter().copied().find(|ty| values.iter().all(|&value| ty.wrap(value) == value));
        fitting.unwrap_or(if is_wide { Int128 } else { ULong })
    };
    let (mut values, mut own_type) = (Vec::<i128>::new(), Int);
    for &id in list {
        let enumerator = &tree[id];
        let value;
        (value, own_type) = match enumerator.kind {
            DeclKind::Enumerator(Some(expr)) => cx.enumerator_value(expr).unwrap_or((0, Int)),
            _ => (values.last().map_or(0, |previous| previous.wrapping_add(1)), own_type),
        };
        if let Some(fixed) = fixed.filter(|fixed| fixed.wrap(value) != value) {
            cx.error(
                enumerator.pos,
                format!("enumerator value {value} is not representable in {}", cx.show(fixed.into())),
            );
        }
        values.push(value);
        // Until the closing brace an enumerator is an integer: in C an `int` where that holds it.
        own_type = first_fitting(
            &[if cx.dialect.is_cxx() { own_type } else { Int }, own_type, UInt, Long],
            &[value],
        );
        cx.enumerators.insert((of, id), (value, fixed.unwrap_or(own_type).into()));
        if let Some(name) = enumerator.identifier() {
            if cx.names.in_this_block(name).next().is_some() {
                cx.error(enumerator.pos, format!("redefinition of enumerator '{name}'"));
            }
            cx.names.declare(name, Binding::Enumerator { of, decl: id });
        }
    }
    let candidates: &[_] = match decl.has_attribute(sym!("packed")) {
        true => &[UChar, SChar, UShort, Short, UInt, Int, ULong, Long],
        false => &[UInt, Int, ULong, Long],
    };
    let underlying = first_fitting(candidates, &values);
    let promoted = if cx.dialect.is_cxx() { first_fitting(&[Int, UInt, Long], &values) } else { underlying };
    cx.refuse_enum_attributes(decl, fixed.unwrap_or(underlying));
    cx.finish(Enumerators { values: list.iter().copied().zip(values).collect(), underlying, promoted })
}

/// The type that holds an enum's values, and the one that it converts to in arithmetic.
pub(crate) fn enum_underlying(db: &dyn Db, of: Entity) -> (Arithmetic, Arithmetic) {
    match fixed_underlying(db, of, ()).value {
        Some(fixed) => (fixed, fixed),
        None => {
            let enumerators = &enumerators(db, of, ()).value;
            (enumerators.underlying, enumerators.promoted)
        }
    }
}

impl Checker<'_> {
    fn enumerator_value(&mut self, written: hir::ExprId) -> Option<(i128, Arithmetic)> {
        self.unevaluated(|cx| {
            let expr = cx.check_unconverted(written);
            let value = cx.convert_class_to_scalar(expr);
            cx.int_value(value, "expression is not an integer constant expression")
                .zip(cx.integer(cx.ty(value)))
        })
    }

    /// An enum is laid out as the integer under it.
    fn refuse_enum_attributes(&mut self, decl: &hir::Decl, underlying: Arithmetic) {
        if self
            .attributes(decl, Subject::TAG)
            .aligned
            .is_some_and(|align| u64::from(align) > underlying.size())
        {
            self.unsupported(decl.pos, "an enum that is aligned beyond its size is");
        }
        if decl.has_attribute(sym!("mode")) {
            self.unsupported(decl.pos, "the 'mode' attribute on an enum is");
        }
    }
}
