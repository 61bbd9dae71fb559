//! What `#pragma unroll` and `opencl_unroll_hint` ask for a loop.

use kernc_hir as hir;
use kernc_ir::Unroll;

use crate::checker::Checker;
use crate::model::Stmt;

impl Checker<'_> {
    /// `checked` ends with the statement that has the attributes. A hint that makes no sense is ignored.
    pub(super) fn hint_loop(&mut self, attributes: &[hir::Attribute], checked: &mut [Stmt]) {
        let is_hint =
            |it: &&hir::Attribute| matches!(it.name.as_str(), "#pragma unroll" | "opencl_unroll_hint");
        let (Some(hint), Some(unroll)) = (attributes.iter().find(is_hint), last_loop(checked)) else {
            return;
        };
        if hint.args.is_empty() && !hint.is_malformed {
            *unroll = Unroll::Fully;
        } else if !hint.is_malformed
            && let Some(count @ 1..) = self.attempt(|cx| cx.int_argument(hint, 0)).flatten()
        {
            *unroll = u16::try_from(count).map_or(Unroll::Fully, Unroll::By);
        }
    }
}

/// A loop shares a block with its variables.
fn last_loop(statements: &mut [Stmt]) -> Option<&mut Unroll> {
    match statements.last_mut()? {
        Stmt::Loop { unroll, .. } => Some(unroll),
        Stmt::Block(inner) => last_loop(inner),
        _ => None,
    }
}
