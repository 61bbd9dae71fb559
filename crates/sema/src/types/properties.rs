//! What arithmetic makes of types, and when C takes two for the same.

use kernc_source::Db;

use crate::checker::Checker;
use crate::decls::{enum_underlying, is_scoped};
use crate::model::Arithmetic::*;
use crate::model::*;

/// The type of a number, of a vector's lanes, or under an enum.
pub fn arithmetic(db: &dyn Db, ty: Ty) -> Option<Arithmetic> {
    match *ty.kind() {
        TyKind::Number(number) | TyKind::Vector(number, _) => Some(number),
        TyKind::Enum(of) => Some(enum_underlying(db, of).0),
        _ => None,
    }
}

/// Orders integers by conversion rank, and floats above them.
pub(crate) fn rank(number: Arithmetic) -> u8 {
    match number {
        Bool => 0,
        Char | SChar | UChar => 1,
        Short | UShort | Char16 => 2,
        Int | UInt | WChar | Char32 => 3,
        Long | ULong => 4,
        LongLong | ULongLong => 5,
        Int128 | UInt128 => 6,
        Half => 7,
        Float => 8,
        Double => 9,
        LongDouble => 10,
    }
}

pub(crate) fn integer_of_size(size: u64, signed: bool) -> Arithmetic {
    let types =
        if signed { [SChar, Short, Int, Long, Int128] } else { [UChar, UShort, UInt, ULong, UInt128] };
    types[size.ilog2() as usize]
}

pub(crate) fn to_unsigned(number: Arithmetic) -> Arithmetic {
    if matches!(number, LongLong | ULongLong) { ULongLong } else { integer_of_size(number.size(), false) }
}

/// The integer promotions.
pub(crate) fn promote_number(number: Arithmetic) -> Arithmetic {
    match number {
        Char32 => UInt,
        WChar => Int,
        _ if rank(number) < rank(Int) => Int,
        _ => number,
    }
}

/// Whether two types are the same, or in C compatible.
pub(crate) fn compatible(db: &dyn Db, a: Ty, b: Ty, is_cxx: bool) -> bool {
    let inner = |a, b| compatible(db, a, b, is_cxx);
    a == b
        || a.qualifiers == b.qualifiers
            && match (a.kind(), b.kind()) {
                (TyKind::Error, _) | (_, TyKind::Error) => true,
                (TyKind::Array(a, m), TyKind::Array(b, n)) => {
                    inner(*a, *b) && (m.is_none() || n.is_none() || m == n)
                }
                (TyKind::VariableArray(a, _), TyKind::Array(b, _) | TyKind::VariableArray(b, _))
                | (TyKind::Array(a, _), TyKind::VariableArray(b, _)) => inner(*a, *b),
                _ if is_cxx => false,
                (TyKind::Pointer(a), TyKind::Pointer(b)) => inner(*a, *b),
                (TyKind::Enum(_), TyKind::Number(_)) | (TyKind::Number(_), TyKind::Enum(_)) => {
                    arithmetic(db, a) == arithmetic(db, b)
                }
                (TyKind::Function(f), TyKind::Function(g)) => {
                    let same_params = f.variadic == g.variadic
                        && f.params.len() == g.params.len()
                        && f.params.iter().zip(&g.params).all(|(a, b)| inner(*a, *b));
                    inner(f.result, g.result) && (same_params || !f.has_prototype || !g.has_prototype)
                }
                _ => false,
            }
}

impl Checker<'_> {
    /// The number that a value of this type is in arithmetic, before the promotions.
    pub fn number(&self, ty: Ty) -> Option<Arithmetic> {
        match *ty.kind() {
            TyKind::Number(number) => Some(number),
            TyKind::Enum(of) if !is_scoped(self.db, ty) => Some(enum_underlying(self.db, of).1),
            _ => None,
        }
    }

    /// The integer type that holds an integer or any enum.
    pub fn integer(&self, ty: Ty) -> Option<Arithmetic> {
        arithmetic(self.db, ty).filter(|number| !number.is_float() && ty.as_vector().is_none())
    }

    /// The address space of a pointee that states none.
    pub fn default_space(&self) -> Qualifiers {
        match (self.dialect.is_opencl(), self.has_feature("generic_address_space")) {
            (_, true) => Qualifiers::GENERIC,
            (true, _) => Qualifiers::PRIVATE,
            _ => Qualifiers::empty(),
        }
    }

    /// The type of a comparison.
    pub fn truth_type(&self) -> Ty {
        if self.dialect.is_cxx() { Bool.into() } else { Int.into() }
    }

    /// The type of a place that holds an automatic object.
    pub fn automatic(&self, ty: Ty) -> Ty {
        if self.dialect.is_opencl() && ty.address_space().is_none() {
            ty.qualified(Qualifiers::PRIVATE)
        } else {
            ty
        }
    }
}
