//! Where statements are written, for debug information.

use kernc_hir::{DeclId, Pos, StmtKind};
use kernc_source::{DebugLevel, Side};

use crate::checker::Checker;
use crate::items::{closing_brace, tokens};
use crate::model::Stmt;

impl Checker<'_> {
    /// Either side's option counts, since both may share the body.
    pub fn debug_level(&self) -> DebugLevel {
        let options = self.source.item.options();
        options.debug_level(Side::Host).max(options.debug_level(Side::Device))
    }

    pub(super) fn mark_position(&mut self, pos: Pos, stops: bool, out: &mut Vec<Stmt>) {
        out.extend((self.debug_level() > DebugLevel::None).then(|| Stmt::At { site: self.site(pos), stops }));
    }

    /// A statement that starts with another, or with a condition, is marked there.
    pub(super) fn mark_statement(&mut self, kind: &StmtKind, pos: Pos, out: &mut Vec<Stmt>) {
        use StmtKind::*;
        match kind {
            Empty | Decls(_) | Block(_) | Attributed(..) | If { .. } | Switch { .. } | Try { .. } => {}
            Case { .. } | Default(_) | Label(..) | Loop { init: Some(_), .. } => {}
            _ => self.mark_position(pos, true, out),
        }
    }

    /// A debugger does not stop at declarations that run no code.
    pub(super) fn marked_declarations(&mut self, decls: &[DeclId], pos: Pos, out: &mut Vec<Stmt>) {
        let start = out.len();
        self.mark_position(pos, true, out);
        decls.iter().for_each(|&decl| self.local_decl(decl, out));
        if let [Stmt::At { stops, .. }, rest @ ..] = &mut out[start..] {
            *stops = rest.iter().any(|statement| !matches!(statement, Stmt::Local(_, None)));
        }
    }

    /// The destructors of a block's variables run at its closing brace.
    pub(super) fn mark_block_end(&mut self, start: Pos, out: &mut Vec<Stmt>) {
        if self.debug_level() == DebugLevel::None {
            return;
        }
        self.mark_position(closing_brace(tokens(self.db, self.source), start).unwrap_or(start), false, out);
    }
}
