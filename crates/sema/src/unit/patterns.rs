//! Faults that a template shows before anything instantiates it.

use std::ops::Range;

use kernc_hir::{self as hir, DeclKind, Definition, Pos, Specifiers, StmtKind, TemplateArg};
use kernc_intern::Symbol;
use kernc_source::TokenKind;

use crate::checker::Checker;
use crate::decls::validate_attributes;
use crate::items::{body_source, tokens, tree};
use crate::model::*;

/// The packs among the template parameters of a declaration and of the classes around it.
fn pack_names(tree: &hir::Tree, decl: &hir::Decl) -> Vec<Symbol> {
    let owners = std::iter::successors(Some(decl), |decl| decl.parent.map(|parent| &tree[parent]));
    let params = owners.flat_map(|owner| owner.templates.iter().flatten()).map(|&param| &tree[param]);
    params
        .filter(|param| param.specifiers.contains(Specifiers::PACK))
        .filter_map(hir::Decl::identifier)
        .collect()
}

impl Checker<'_> {
    /// `template` is one of the declarations that make up the item.
    pub(super) fn check_pattern(&mut self, template: Entity) {
        let (db, decl) = (self.db, template.decl(self.db));
        if decl.function_type(self.tree).is_some()
            && decl.name.as_ref().is_some_and(|name| !name.is_qualified())
        {
            self.body.problems.extend_from_slice(&validate_attributes(db, template, ()).problems);
        }
        self.check_expansions(decl);
    }

    fn check_expansions(&mut self, decl: &hir::Decl) {
        let (db, head) = (self.db, self.tree);
        decl.members().iter().for_each(|&member| self.check_expansions(&head[member]));
        let packs = pack_names(head, decl);
        if packs.is_empty() {
            return;
        }
        for arg in decl.attributes.iter().filter(|it| it.name.as_str() != "aligned").flat_map(|it| &it.args) {
            if let TemplateArg::Expr(expr) = *arg {
                self.report_unexpanded(self.source, head[expr].tokens.clone(), &packs);
            }
        }
        let DeclKind::Value { definition: Some(Definition::Body(written)), .. } = &decl.kind else { return };
        let source = body_source(db, self.site(written.pos));
        let body = tree(db, source);
        if let Some(StmtKind::Block(statements)) = body.body.as_ref().map(|whole| &body[whole.block].kind) {
            let starts = statements.iter().map(|&statement| body[statement].pos);
            let ends = starts.clone().skip(1).chain([tokens(db, source).len() as Pos]);
            starts.zip(ends).for_each(|(start, end)| self.report_unexpanded(source, start..end, &packs));
        }
    }

    /// No expansion reaches beyond these tokens, so without any `...` they may name no pack.
    /// Nothing can hide a template's parameter.
    fn report_unexpanded(&mut self, source: Source, range: Range<Pos>, packs: &[Symbol]) {
        let all = tokens(self.db, source).get(range.start as usize..range.end as usize).unwrap_or_default();
        let names_pack = |index: usize| {
            let is_member = all[..index].last().is_some_and(|before| {
                matches!(before.kind, TokenKind::Dot | TokenKind::Arrow | TokenKind::ColonColon)
            });
            !is_member && packs.contains(&all[index].text)
        };
        if all.iter().all(|token| token.kind != TokenKind::Ellipsis)
            && let Some(index) = (0..all.len()).find(|&index| names_pack(index))
        {
            let site = Site { source, pos: range.start + index as Pos };
            self.body.problems.push(Problem::error(site, "parameter pack is not expanded with '...'"));
        }
    }
}
