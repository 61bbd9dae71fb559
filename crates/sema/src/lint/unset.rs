//! Reads of a variable that nothing can have set. Where that would take knowing values, it says nothing.

use kernc_hir::StmtKind;
use kernc_source::Warning;
use rustc_hash::FxHashMap;

use super::Lint;
use crate::model::*;

#[derive(Default)]
pub(super) struct Unset {
    is_wanted: bool,
    /// Whether any statement may run again.
    has_labels: bool,
    /// How many loops are around the point that control has reached.
    pub loops: u32,
    /// Those that nothing has set so far.
    variables: FxHashMap<LocalId, Candidate>,
}

struct Candidate {
    /// Around its declaration.
    loops: u32,
    /// A read in a further loop. That is only wrong if no later statement sets the variable either.
    repeated_read: Option<Site>,
}

impl Lint<'_, '_> {
    pub(super) fn prepare_unset(&mut self) {
        // A block may set what it shares, at any time.
        self.unset.is_wanted = self.wants(Warning::Uninitialized) && self.body.blocks.is_empty();
        self.unset.has_labels =
            self.unset.is_wanted && self.tree.stmts.values().any(|it| matches!(it.kind, StmtKind::Label(..)));
    }

    pub(super) fn declare_unset(&mut self, local: LocalId) {
        let Local { name, ty, .. } = self.body[local];
        if self.unset.is_wanted && name.is_some() && !ty.is_aggregate() && !ty.is_volatile() {
            self.unset.variables.insert(local, Candidate { loops: self.unset.loops, repeated_read: None });
        }
    }

    pub(super) fn may_set(&mut self, local: LocalId) {
        self.unset.variables.remove(&local);
    }

    /// Notes the read, if `place` is a local.
    pub(super) fn reads_local(&mut self, place: ExprId) -> bool {
        let Expr { kind: ExprKind::Local(local), site, .. } = self.body[place] else { return false };
        if let Some(candidate) = self.unset.variables.get_mut(&local) {
            if candidate.loops < self.unset.loops || self.unset.has_labels {
                candidate.repeated_read.get_or_insert(site);
            } else {
                let first = candidate.repeated_read.unwrap_or(site);
                self.warn_unset(local, first);
                self.may_set(local);
            }
        }
        true
    }

    /// At the end of the body. The warnings are sorted later.
    pub(super) fn report_unset(&mut self) {
        for (local, candidate) in std::mem::take(&mut self.unset.variables) {
            candidate.repeated_read.into_iter().for_each(|site| self.warn_unset(local, site));
        }
    }

    fn warn_unset(&mut self, local: LocalId, site: Site) {
        let name = self.body[local].name.map_or("", |name| name.as_str());
        self.warn(Warning::Uninitialized, site, format!("variable '{name}' is uninitialized when used here"));
    }
}
