//! Literals.

use kernc_hir::{self as hir, Pos};
use kernc_intern::Symbol;
use kernc_preprocess::literal::{self, Encoding, FloatSuffix};

use crate::checker::Checker;
use crate::eval;
use crate::model::Arithmetic::*;
use crate::model::*;

impl Checker<'_> {
    pub(super) fn number_literal(&mut self, spelling: Symbol, pos: Pos) -> ExprId {
        match literal::number(spelling.as_str()) {
            Err(message) => self.imaginary_literal(spelling, pos).unwrap_or_else(|| self.fail(pos, message)),
            Ok(literal::Number::Int { value, decimal, unsigned, longs }) => {
                let pairs = [[Int, UInt], [Long, ULong], [LongLong, ULongLong]];
                let pairs = &pairs[usize::from(longs).min(if self.dialect.is_opencl() { 1 } else { 2 })..];
                let is_allowed =
                    |ty: &Arithmetic| if ty.is_signed() { !unsigned } else { unsigned || !decimal };
                let value = i128::from(value);
                let ty =
                    pairs.iter().flatten().copied().filter(is_allowed).find(|ty| ty.wrap(value) == value);
                self.int(value, ty.unwrap_or(if self.dialect.is_opencl() { ULong } else { ULongLong }), pos)
            }
            Ok(literal::Number::Float { digits, suffix }) => {
                let ty = match suffix {
                    FloatSuffix::None if self.source.item.options().single_precision_constants => Float,
                    FloatSuffix::None => self.widest_float(),
                    FloatSuffix::Half => Half,
                    FloatSuffix::Float => Float,
                    FloatSuffix::Long => LongDouble,
                };
                self.require_half(ty.into(), "a constant", pos);
                match eval::parse_float(&digits, ty) {
                    Some(bits) => self.value(ExprKind::Scalar(bits), ty, pos),
                    None => self.fail(pos, format!("invalid floating constant '{spelling}'")),
                }
            }
        }
    }

    fn code_unit(&self, encoding: Encoding) -> Arithmetic {
        match (encoding, self.dialect.is_cxx()) {
            (Encoding::Plain | Encoding::Utf8, _) => Char,
            (Encoding::Utf16, true) => Char16,
            (Encoding::Utf32, true) => Char32,
            (Encoding::Wide, true) => WChar,
            (Encoding::Utf16, false) => UShort,
            (Encoding::Utf32, false) => UInt,
            (Encoding::Wide, false) => Int,
        }
    }

    pub(super) fn char_literal(&mut self, spelling: Symbol, pos: Pos) -> ExprId {
        match literal::character(spelling.as_bytes()) {
            Ok((Encoding::Plain, value, is_several)) if is_several || !self.dialect.is_cxx() => {
                self.int(value.into(), Int, pos)
            }
            Ok((encoding, value, _)) => self.int(value.into(), self.code_unit(encoding), pos),
            Err(message) => self.fail(pos, message),
        }
    }

    pub(super) fn string_literal(&mut self, spellings: &[Symbol], pos: Pos) -> ExprId {
        match literal::string(spellings.iter().map(|spelling| spelling.as_bytes())) {
            Ok((encoding, units)) => self.string(self.code_unit(encoding), units.into_iter(), pos),
            Err(message) => self.fail(pos, message),
        }
    }

    pub(super) fn string(&mut self, unit: Arithmetic, units: impl Iterator<Item = u32>, pos: Pos) -> ExprId {
        let size = unit.size();
        let bytes: Vec<u8> =
            units.chain([0]).flat_map(|unit| unit.to_le_bytes().into_iter().take(size as usize)).collect();
        let qualifiers = match (self.dialect.is_opencl(), self.dialect.is_cxx()) {
            (true, _) => Qualifiers::CONSTANT,
            (_, true) => Qualifiers::CONST,
            _ => Qualifiers::empty(),
        };
        let ty = TyKind::Array(Ty::from(unit).qualified(qualifiers), Some(bytes.len() as u64 / size));
        let literal = LiteralData {
            size: bytes.len() as u64,
            align: size as u32,
            bytes,
            pointers: Vec::new(),
            identity: None,
        };
        self.place(ExprKind::Literal(Literal::intern(literal)), ty.into(), pos)
    }

    /// The text of a string literal, for an attribute or a message. As in GCC, a null character ends it.
    pub fn string_text(&self, expr: hir::ExprId) -> Option<String> {
        let hir::ExprKind::String(spellings) = &self.tree[expr].kind else { return None };
        let (_, units) = literal::string(spellings.iter().map(|spelling| spelling.as_bytes())).ok()?;
        let bytes: Vec<_> = units.into_iter().map(|unit| unit as u8).take_while(|&byte| byte != 0).collect();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn is_string(&self, expr: ExprId) -> bool {
        matches!(self.body[expr].kind, ExprKind::Literal(_)) && self.ty(expr).is_array()
    }
}
