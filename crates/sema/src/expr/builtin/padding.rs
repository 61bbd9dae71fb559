//! `__builtin_clear_padding`, by which `std::atomic` makes equal values compare equal as bytes.

use kernc_hir::Pos;
use kernc_source::Db;

use crate::checker::Checker;
use crate::decls::{layout, size_of};
use crate::model::*;

/// Each padding byte takes an instruction of its own.
const MAX_SIZE: u64 = 1 << 16;
const LONG_DOUBLE_BYTES: usize = 10;

/// Sets the bits of `mask` that hold the value of an object at its start.
fn mark_value(db: &dyn Db, ty: Ty, mask: &mut [u8]) {
    let mut repeat = |part: Ty, count: u64| {
        (0..count).for_each(|index| mark_value(db, part, &mut mask[(index * size_of(db, part)) as usize..]))
    };
    match *ty.kind() {
        TyKind::Array(element, _) if size_of(db, element) == 0 => {}
        TyKind::Array(element, length) => repeat(element, length.unwrap_or(0)),
        TyKind::Complex(number) => repeat(number.into(), 2),
        TyKind::Number(Arithmetic::LongDouble) => mask[..LONG_DOUBLE_BYTES].fill(u8::MAX),
        TyKind::Class(class) => {
            let layout = layout(db, class);
            for &(base, offset) in &layout.bases {
                mark_value(db, TyKind::Class(base).into(), &mut mask[offset as usize..]);
            }
            for field in &layout.fields {
                let mask = &mut mask[field.offset as usize..];
                match field.bits {
                    Some(Bits { start, width }) => {
                        (start..start + width).for_each(|bit| mask[usize::from(bit / 8)] |= 1 << (bit % 8))
                    }
                    None => mark_value(db, field.ty, mask),
                }
            }
        }
        _ => mask[..size_of(db, ty) as usize].fill(u8::MAX),
    }
}

impl Checker<'_> {
    pub(super) fn clear_padding(&mut self, pointer: ExprId, pos: Pos) -> ExprId {
        let Some(ty) = self.ty(pointer).pointee().filter(|ty| !ty.is_const()) else {
            return self
                .fail(pos, "'__builtin_clear_padding' takes a pointer to an object that can be changed");
        };
        if !self.require_complete(ty, "the object", pos) {
            return self.broken(pos);
        }
        if size_of(self.db, ty) > MAX_SIZE || crate::decls::passes_by_address(self.db, ty.innermost()) {
            return self.fail(
                pos,
                format!(
                    "'__builtin_clear_padding' needs a trivially copyable type of at most {MAX_SIZE} bytes"
                ),
            );
        }
        let mut mask = vec![0; size_of(self.db, ty) as usize];
        mark_value(self.db, ty, &mut mask);
        self.with_saved(pointer, |cx, object| {
            let clear = |(offset, kept): (i64, u8)| {
                let start = cx.local_value(object, pos);
                let address = cx.offset_pointer(start, offset, Ty::from(Arithmetic::UChar).pointer());
                let (byte, kept) = (cx.deref(address, pos), cx.int(kept.into(), Arithmetic::UChar, pos));
                Stmt::Expr(cx.assign(Some(BinaryOp::BitAnd), byte, kept.into(), pos))
            };
            let statements = (0..).zip(mask).filter(|&(_, kept)| kept != u8::MAX).map(clear).collect();
            cx.value(ExprKind::Statements(statements, None), Ty::void(), pos)
        })
    }
}
