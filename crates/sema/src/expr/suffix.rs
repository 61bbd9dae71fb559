//! User-defined literals.

use kernc_hir::Pos;
use kernc_intern::Symbol;
use kernc_preprocess::literal;

use super::{Operand, Overloads};
use crate::checker::Checker;
use crate::decls::signature;
use crate::model::Arithmetic::*;
use crate::model::*;

/// A string or character literal, and its suffix.
fn split_quoted(spelling: Symbol) -> (Symbol, &'static [u8]) {
    let bytes = spelling.as_bytes();
    match bytes.iter().rposition(|byte| matches!(byte, b'"' | b'\'')) {
        Some(close) if close + 1 < bytes.len() => (Symbol::from_bytes(&bytes[..=close]), &bytes[close + 1..]),
        _ => (spelling, &[]),
    }
}

impl Checker<'_> {
    fn literal_operators(&self, suffix: &[u8], pos: Pos) -> Option<Overloads> {
        let name =
            (self.dialect.is_cxx() && !suffix.is_empty()).then(|| [b"operator\"\"", suffix].concat())?;
        let functions = self.functions_named(Symbol::from_bytes(&name), pos);
        (!functions.is_empty()).then(|| Overloads::new(functions, pos))
    }

    /// `None`, here and below, if no literal operator is declared for the suffix.
    pub(super) fn suffixed_number(&mut self, spelling: Symbol, pos: Pos) -> Option<ExprId> {
        let text = spelling.as_str();
        if !self.dialect.is_cxx()
            || text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'f' | b'u' | b'U' | b'L'))
        {
            return None;
        }
        // A plain number has no letter or underscore after its last digit or point.
        let is_plain = |digits: &str| match literal::number(digits) {
            Ok(literal::Number::Int { unsigned, longs, .. }) => !unsigned && longs == 0,
            Ok(literal::Number::Float { suffix, .. }) => suffix == literal::FloatSuffix::None,
            Err(_) => false,
        };
        let end = (1..=text.len()).rfind(|&end| text.get(..end).is_some_and(is_plain))?;
        let (digits, suffix) = text.split_at(end);
        let mut set = self.literal_operators(suffix.as_bytes(), pos)?;
        let cooked = match literal::number(digits).ok()? {
            literal::Number::Int { value, .. } => (ULongLong, value.into()),
            literal::Number::Float { digits, .. } => {
                (LongDouble, crate::eval::parse_float(&digits, LongDouble)?)
            }
        };
        let takes = |function: Function, params: &[Ty]| {
            signature(self.db, function).as_function().is_some_and(|ty| ty.params == params)
        };
        let mut keep = |params: &[Ty]| {
            let any = set.functions.iter().any(|&function| takes(function, params));
            set.functions.retain(|&function| !any || takes(function, params));
            any
        };
        let args = if keep(&[cooked.0.into()]) {
            vec![self.value(ExprKind::Scalar(cooked.1), cooked.0, pos).into()]
        } else if keep(&[]) {
            set.explicit = Some(digits.bytes().map(|digit| Arg::Int(digit.into(), Char.into())).collect());
            Vec::new()
        } else {
            vec![self.string(Char, digits.bytes().map(u32::from), pos).into()]
        };
        Some(self.call(set.into(), args, pos))
    }

    pub(super) fn suffixed_char(&mut self, spelling: Symbol, pos: Pos) -> Option<ExprId> {
        let (quoted, suffix) = split_quoted(spelling);
        let set = self.literal_operators(suffix, pos)?;
        let value = self.char_literal(quoted, pos);
        Some(self.call(set.into(), vec![value.into()], pos))
    }

    pub(super) fn suffixed_string(&mut self, spellings: &[Symbol], pos: Pos) -> Option<ExprId> {
        let suffix =
            spellings.iter().map(|&spelling| split_quoted(spelling).1).find(|suffix| !suffix.is_empty())?;
        let set = self.literal_operators(suffix, pos)?;
        let quoted: Vec<_> = spellings.iter().map(|&spelling| split_quoted(spelling).0).collect();
        let text = self.string_literal(&quoted, pos);
        let length = self.int(i128::from(self.ty(text).element_count()) - 1, ULong, pos);
        Some(self.call(set.into(), [text, length].map(Operand::from).into(), pos))
    }
}
