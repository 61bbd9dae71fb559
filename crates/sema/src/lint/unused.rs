//! Declarations that nothing names.
//!
//! This counts the tokens that spell a name, since checked code lacks many uses: those of constants, in `sizeof`,
//! in a discarded branch and in templates that are never instantiated. A namesake can only hide a warning.

use kernc_hir::{self as hir, DeclId, DeclKind, Pos, Specifiers, StmtId, StmtKind};
use kernc_intern::Symbol;
use kernc_preprocess::{possible_warnings, user_tokens};
use kernc_source::{Db, Token, TokenKind, Unit, Warning};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::end_of;
use super::{Lint, attribute};
use crate::decls::{declared_type, is_aggregate};
use crate::items::{is_system, item_namespace, tokens, tree, user_items};
use crate::model::*;

/// Attributes that excuse a declaration, or use it.
const EXCUSES: [&str; 8] =
    ["unused", "maybe_unused", "used", "cleanup", "constructor", "destructor", "global", "alias"];

/// The variables of a body, each with the position where its scope ends, and the targets of plain assignments.
struct Scopes<'t> {
    tree: &'t hir::Tree,
    variables: Vec<(DeclId, Pos)>,
    assigned: FxHashSet<Pos>,
}

impl Scopes<'_> {
    /// No name stands between the statement's own end and `end`. What it declares lasts until `block_end`.
    fn add(&mut self, id: StmtId, end: Pos, block_end: Pos) {
        let tree = self.tree;
        match tree[id].kind {
            StmtKind::Expr(expr) if let hir::ExprKind::Assign(None, target, _) = tree[expr].kind => self
                .assigned
                .extend(matches!(tree[target].kind, hir::ExprKind::Name(_)).then_some(tree[target].pos)),
            StmtKind::Decls(ref decls) => self.variables.extend(decls.iter().map(|&decl| (decl, block_end))),
            StmtKind::Block(ref children) => {
                let ends = children.iter().skip(1).map(|&next| tree[next].pos).chain([end]);
                children.iter().zip(ends).for_each(|(&child, child_end)| self.add(child, child_end, end));
            }
            StmtKind::If { init, then, otherwise, .. } => {
                init.into_iter().for_each(|init| self.add_inner(init, end));
                self.add_inner(then, otherwise.map_or(end, |otherwise| tree[otherwise].pos));
                otherwise.into_iter().for_each(|otherwise| self.add_inner(otherwise, end));
            }
            StmtKind::Switch { init, body, .. } | StmtKind::Loop { init, body, .. } => {
                init.into_iter().chain([body]).for_each(|inner| self.add_inner(inner, end))
            }
            StmtKind::DoWhile { body, condition } => self.add_inner(body, tree[condition].tokens.start),
            StmtKind::RangeFor { body, .. } => self.add_inner(body, end),
            StmtKind::Try { body, ref handlers } => {
                // A handler's parameter is a namesake at worst.
                let blocks = || [body].into_iter().chain(handlers.iter().map(|&(_, block)| block));
                let ends = blocks().skip(1).map(|next| tree[next].pos).chain([end]);
                blocks().zip(ends).for_each(|(block, end)| self.add_inner(block, end));
            }
            StmtKind::Attributed(ref attributes, _)
                if attributes.iter().any(|it| EXCUSES.contains(&it.name.as_str())) => {}
            StmtKind::Case { then, .. }
            | StmtKind::Default(then)
            | StmtKind::Label(_, then)
            | StmtKind::Attributed(_, then) => self.add(then, end, block_end),
            _ => {}
        }
    }

    fn add_inner(&mut self, id: StmtId, end: Pos) {
        self.add(id, end, end);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    None,
    Set,
    Read,
}

struct Named<'t> {
    decl: &'t hir::Decl,
    /// `None` for a parameter.
    pos: Option<Pos>,
    end: Pos,
    most: Use,
}

/// Whether the token may name a variable, and not a member.
fn is_unqualified(tokens: &[Token], index: usize) -> bool {
    tokens[index].kind == TokenKind::Identifier
        && (index == 0 || !matches!(tokens[index - 1].text.as_str(), "." | "->" | "::"))
}

/// Whether an object of this type does nothing but hold its value.
fn is_inert(db: &dyn Db, ty: Ty) -> bool {
    let is_plain = |class: Entity| {
        !class.dialect().is_cxx()
            || (is_aggregate(db, class)
                && crate::decls::trivial_kind(db, crate::decls::destructor(db, class)).is_some())
    };
    ty.without_reference().innermost().as_class().is_none_or(is_plain)
}

impl Lint<'_, '_> {
    pub(super) fn find_unused(&mut self, written: &hir::Body) {
        let warnings = [Warning::UnusedVariable, Warning::UnusedButSet, Warning::UnusedParameter];
        if !warnings.iter().any(|&warning| self.wants(warning)) {
            return;
        }
        let (db, tree, tokens) = (self.db, self.tree, tokens(self.db, self.cx.source));
        let end = end_of(tree, tokens, written);
        let mut scopes = Scopes { tree, variables: Vec::new(), assigned: FxHashSet::default() };
        scopes.add_inner(written.block, end);

        let head = self.definition.tree(db);
        let params = self.definition.decl(db).function_type(head).into_iter().flat_map(|ty| &ty.params);
        let params = params.map(|&param| Named { decl: &head[param], pos: None, end, most: Use::None });
        let variables =
            scopes.variables.iter().filter(|&&(id, _)| matches!(tree[id].kind, DeclKind::Value { .. }));
        let variables = variables.map(|&(id, end)| Named {
            decl: &tree[id],
            pos: Some(tree[id].pos),
            end,
            most: Use::None,
        });
        let mut by_name: FxHashMap<Symbol, Vec<Named<'_>>> = FxHashMap::default();
        for named in params.chain(variables) {
            if let Some(name) = named.decl.identifier() {
                by_name.entry(name).or_default().push(named);
            }
        }
        for pos in written.pos..end {
            if let Some(namesakes) = by_name.get_mut(&tokens[pos as usize].text)
                && is_unqualified(tokens, pos as usize)
                && let started = namesakes.partition_point(|it| it.pos <= Some(pos))
                && let Some(named) = namesakes[..started].iter_mut().rfind(|it| pos < it.end)
                && named.pos != Some(pos)
            {
                named.most =
                    named.most.max(if scopes.assigned.contains(&pos) { Use::Set } else { Use::Read });
            }
        }
        // The warnings are sorted later.
        for (name, namesakes) in by_name {
            for named in
                namesakes.iter().filter(|it| it.most != Use::Read && attribute(it.decl, &EXCUSES).is_none())
            {
                self.report_unused(name, named);
            }
        }
    }

    fn report_unused(&mut self, name: Symbol, named: &Named<'_>) {
        let Some(pos) = named.pos else {
            let (source, pos) = (self.definition.source, named.decl.pos);
            // Another parameter's type, or the result's, may name it.
            let mut rest = tokens(self.db, source)[pos as usize + 1..]
                .iter()
                .take_while(|it| it.kind != TokenKind::LBrace);
            if named.most == Use::None && rest.all(|token| token.text != name) {
                self.warn(
                    Warning::UnusedParameter,
                    Site { source, pos },
                    format!("unused parameter '{name}'"),
                );
            }
            return;
        };
        let locals = self.body.locals.iter().filter(|local| local.name == Some(name)).map(|local| local.ty);
        let statics = self.body.statics.iter().filter(|(info, _)| info.site == self.cx.site(pos));
        let types: Vec<Ty> = locals.chain(statics.map(|(info, _)| info.ty)).collect();
        if types.is_empty()
            || named.decl.specifiers.contains(Specifiers::EXTERN)
            || !types.iter().all(|&ty| is_inert(self.db, ty))
        {
            return;
        }
        // Setting one of these does more.
        let is_observed = |ty: &Ty| {
            ty.is_reference() || ty.is_volatile() || (ty.is_aggregate() && self.cx.dialect.is_cxx())
        };
        if named.most == Use::None {
            self.warn_at(Warning::UnusedVariable, pos, format!("unused variable '{name}'"));
        } else if !types.iter().any(is_observed) {
            self.warn_at(Warning::UnusedButSet, pos, format!("variable '{name}' set but not used"));
        }
    }
}

/// The functions and variables that only this unit could use, where none of its `readings` does.
pub(crate) fn unused_items(db: &dyn Db, readings: &[Unit]) -> Vec<Problem> {
    let (unit, wanted) = (readings[0], possible_warnings(db, readings[0]));
    if !wanted.contains(Warning::UnusedFunction) && !wanted.contains(Warning::UnusedVariable) {
        return Vec::new();
    }
    let (mut candidates, mut excused) = (Vec::new(), FxHashSet::default());
    let mut declarations: FxHashMap<Symbol, usize> = FxHashMap::default();
    for &item in user_items(db, unit).iter().filter(|&&item| !is_system(db, item, ())) {
        let (tree, namespace) = (tree(db, item.head()), item_namespace(db, item));
        let is_hidden = matches!(*namespace, NamespaceData::Nested { name: None, .. });
        for &id in &tree.roots {
            let decl = &tree[id];
            let Some(name) = decl.name.as_ref().and_then(hir::Path::as_plain) else { continue };
            *declarations.entry(name).or_default() += 1;
            excused.extend(attribute(decl, &EXCUSES).map(|_| name));
            if matches!(decl.kind, DeclKind::Value { .. })
                && (is_hidden || decl.specifiers.contains(Specifiers::STATIC))
                && !decl.specifiers.intersects(Specifiers::INLINE | Specifiers::CONSTEXPR)
                && decl.templates.is_empty()
            {
                candidates.push((name, Entity::new(namespace.into(), item.head(), id)));
            }
        }
    }
    // A header's template finds a function through its arguments, and an operator is never spelled.
    let emitted = crate::program(db, unit).functions.iter().filter_map(|&(function, _)| function.declared());
    excused.extend(emitted.filter(|it| it.source.item.is_user()).filter_map(|it| it.decl(db).identifier()));
    candidates.retain(|(name, _)| !excused.contains(name) && !name.as_str().starts_with("operator"));
    for &reading in readings.iter().filter(|_| !candidates.is_empty()).collect::<Vec<_>>() {
        let mut mentions: FxHashMap<Symbol, usize> = candidates.iter().map(|&(name, _)| (name, 0)).collect();
        for token in &user_tokens(db, reading).tokens {
            mentions.entry(token.text).and_modify(|count| *count += 1);
        }
        candidates.retain(|(name, _)| mentions[name] <= declarations[name]);
    }
    let report = |(name, entity): (Symbol, Entity)| {
        let ty = declared_type(db, entity, ()).value;
        let (warning, what) = match ty.as_function() {
            Some(_) if entity.decl(db).is_definition() => (Warning::UnusedFunction, "function"),
            // A constant is often one of a set.
            None if !ty.innermost().is_const() && !ty.is_volatile() && is_inert(db, ty) => {
                (Warning::UnusedVariable, "variable")
            }
            _ => return None,
        };
        Some(Problem::warning(warning, entity.site(db), format!("unused {what} '{name}'")))
    };
    candidates.into_iter().filter_map(report).collect()
}
