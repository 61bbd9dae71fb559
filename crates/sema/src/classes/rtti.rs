//! The `type_info` object of each type, by section 2.9.5 of the Itanium C++ ABI.

use kernc_hir::Access;
use kernc_intern::Symbol;
use kernc_source::Db;

use super::tables::{Words, defines_tables};
use super::{WORD, virtual_base_slot};
use crate::decls::{bases, class_definition, layout};
use crate::model::*;

const BASE_IS_VIRTUAL: i64 = 1;
const BASE_IS_PUBLIC: i64 = 2;
const REPEATS_A_BASE: i64 = 1;
const HAS_A_DIAMOND: i64 = 2;
const POINTEE_QUALIFIERS: [(Qualifiers, i64); 3] =
    [(Qualifiers::CONST, 1), (Qualifiers::VOLATILE, 2), (Qualifiers::RESTRICT, 4)];
const POINTEE_IS_INCOMPLETE: i64 = 8;
const CLASS_IS_INCOMPLETE: i64 = 0x10;
const POINTEE_IS_NOEXCEPT: i64 = 0x40;

/// The runtime library has the objects for these, and for pointers to them and to their `const`.
fn is_fundamental(ty: Ty) -> bool {
    matches!(ty.kind(), TyKind::Void | TyKind::Nullptr)
        || ty.as_number().is_some_and(|number| number != Arithmetic::Half)
}

pub(super) fn is_defined(db: &dyn Db, ty: Ty) -> bool {
    match *ty.kind() {
        TyKind::Class(class) => defines_tables(db, class),
        TyKind::Pointer(to) => !(is_fundamental(to) && Qualifiers::CONST.contains(to.qualifiers())),
        _ => !is_fundamental(ty),
    }
}

/// Such an object must not take the place of the one that knows the class's bases.
pub(super) fn leads_to_incomplete(db: &dyn Db, ty: Ty) -> bool {
    match *ty.kind() {
        TyKind::Class(class) => class_definition(db, class, ()).value.is_none(),
        TyKind::Pointer(to) => leads_to_incomplete(db, to),
        TyKind::MemberPointer { class, to } => leads_to_incomplete(db, class) || leads_to_incomplete(db, to),
        _ => false,
    }
}

pub(super) fn write_type_info(db: &dyn Db, ty: Ty, words: &mut Words) {
    let start = |words: &mut Words, kind: &str| {
        let class = format!("__{kind}_type_info");
        let vtable = Symbol::new(&format!("_ZTVN10__cxxabiv1{}{class}E", class.len()));
        words.table(Table::Library(vtable), 2 * WORD);
        words.table(Table::TypeName(ty), 0);
    };
    match *ty.kind() {
        TyKind::Class(class) => match bases(db, class, ()).value[..] {
            [] => start(words, "class"),
            [only]
                if only.access == Access::Public
                    && !only.is_virtual
                    && layout(db, class).direct_base_offset(only.class) == Some(0) =>
            {
                start(words, "si_class");
                words.table(Table::TypeInfo(TyKind::Class(only.class).into()), 0);
            }
            _ => {
                start(words, "vmi_class");
                write_bases(db, class, words);
            }
        },
        TyKind::Pointer(to) => {
            start(words, "pointer");
            write_pointee(db, to, 0, words);
        }
        TyKind::MemberPointer { class, to } => {
            start(words, "pointer_to_member");
            write_pointee(
                db,
                to,
                if leads_to_incomplete(db, class) { CLASS_IS_INCOMPLETE } else { 0 },
                words,
            );
            words.table(Table::TypeInfo(class), 0);
        }
        TyKind::Enum(_) => start(words, "enum"),
        TyKind::Array(..) => start(words, "array"),
        TyKind::Function(_) => start(words, "function"),
        _ => start(words, "fundamental"),
    }
}

fn write_pointee(db: &dyn Db, to: Ty, mut flags: i64, words: &mut Words) {
    for (qualifier, flag) in POINTEE_QUALIFIERS {
        flags |= if to.qualifiers().contains(qualifier) { flag } else { 0 };
    }
    flags |= if leads_to_incomplete(db, to) { POINTEE_IS_INCOMPLETE } else { 0 };
    flags |= if to.as_function().is_some_and(|function| function.noexcept) { POINTEE_IS_NOEXCEPT } else { 0 };
    words.number(flags);
    words.table(Table::TypeInfo(to.unqualified().with_noexcept(false)), 0);
}

fn write_bases(db: &dyn Db, class: Entity, words: &mut Words) {
    let direct = &bases(db, class, ()).value;
    words.number(hierarchy_flags(db, class, &mut Vec::new()) | (direct.len() as i64) << 32);
    for base in direct {
        words.table(Table::TypeInfo(TyKind::Class(base.class).into()), 0);
        let place = match base.is_virtual {
            true => virtual_base_slot(db, class, base.class) << 8 | BASE_IS_VIRTUAL,
            false => (layout(db, class).direct_base_offset(base.class).unwrap_or(0) as i64) << 8,
        };
        words.number(place | if base.access == Access::Public { BASE_IS_PUBLIC } else { 0 });
    }
}

/// `seen` has the bases so far, and whether each is virtual.
fn hierarchy_flags(db: &dyn Db, class: Entity, seen: &mut Vec<(Entity, bool)>) -> i64 {
    let mut flags = 0;
    for base in &bases(db, class, ()).value {
        if base.is_virtual && seen.contains(&(base.class, true)) {
            flags |= HAS_A_DIAMOND;
            continue;
        }
        if seen.iter().any(|&(other, _)| other == base.class) {
            flags |= REPEATS_A_BASE;
        }
        seen.push((base.class, base.is_virtual));
        flags |= hierarchy_flags(db, base.class, seen);
    }
    flags
}

/// What `__dynamic_cast` is told of the public `base` objects in a `derived` one: the offset of the only
/// one, or -1 if one lies in a virtual base, -2 if there is none, and -3 if there are several.
pub(crate) fn cast_hint(db: &dyn Db, derived: Entity, base: Entity) -> i64 {
    if derived == base {
        return 0;
    }
    let through = |class, is_virtual| match cast_hint(db, class, base) {
        -2 => None,
        _ if is_virtual => Some(-1),
        hint @ ..0 => Some(hint),
        offset => Some(offset + layout(db, derived).direct_base_offset(class)? as i64),
    };
    let hints = bases(db, derived, ())
        .value
        .iter()
        .filter(|next| next.access == Access::Public)
        .filter_map(|next| through(next.class, next.is_virtual));
    hints.reduce(|a, b| if a == -1 || b == -1 { -1 } else { -3 }).unwrap_or(-2)
}
