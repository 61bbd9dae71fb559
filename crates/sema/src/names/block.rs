//! Lookup in blocks.

use kernc_hir::{DeclId, DeclKind, Pos, StmtId, StmtKind, Tree};
use kernc_intern::Symbol;
use kernc_source::Dialect;
use rustc_hash::FxHashMap;

use super::{Binding, Bindings, Want, binding_of, select};
use crate::checker::Checker;
use crate::model::*;

struct LocalName {
    name: Symbol,
    binding: Binding,
    depth: u32,
    /// The previous entry for this name.
    shadows: Option<usize>,
}

/// The names that the blocks around the point of checking declare.
#[derive(Default)]
pub(crate) struct LocalNames {
    entries: Vec<LocalName>,
    latest: FxHashMap<Symbol, usize>,
    directives: Vec<(Namespace, u32)>,
    depth: u32,
}

impl LocalNames {
    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn declare(&mut self, name: Symbol, binding: Binding) {
        let shadows = self.latest.insert(name, self.entries.len());
        self.entries.push(LocalName { name, binding, depth: self.depth, shadows });
    }

    /// Declares a name of the block around this one, which has none yet.
    pub fn declare_around(&mut self, name: Symbol, binding: Binding) {
        self.depth -= 1;
        self.declare(name, binding);
        self.depth += 1;
    }

    pub fn add_directive(&mut self, namespace: Namespace) {
        self.directives.push((namespace, self.depth));
    }

    pub fn directives(&self) -> Vec<Namespace> {
        self.directives.iter().map(|&(namespace, _)| namespace).collect()
    }

    /// The latest first.
    pub(super) fn all(&self) -> impl Iterator<Item = Symbol> {
        self.entries.iter().rev().map(|entry| entry.name)
    }

    fn named(&self, name: Symbol) -> impl Iterator<Item = &LocalName> {
        let first = self.latest.get(&name).map(|&index| &self.entries[index]);
        std::iter::successors(first, |entry| entry.shadows.map(|index| &self.entries[index]))
    }

    /// What the innermost block itself has for `name`.
    pub fn in_this_block(&self, name: Symbol) -> impl Iterator<Item = &Binding> {
        self.named(name).take_while(|entry| entry.depth == self.depth).map(|entry| &entry.binding)
    }

    pub fn find(&self, name: Symbol, want: Want, dialect: Dialect) -> Bindings {
        let mut wanted = self.named(name).filter(|entry| entry.binding.is_wanted(want, dialect)).peekable();
        let Some(depth) = wanted.peek().map(|entry| entry.depth) else { return Bindings::new() };
        let latest_first: Bindings =
            wanted.take_while(|entry| entry.depth == depth).map(|entry| entry.binding.clone()).collect();
        select(latest_first.into_iter().rev(), want, dialect)
    }

    fn leave(&mut self) {
        while let Some(entry) = self.entries.pop_if(|entry| entry.depth == self.depth) {
            match entry.shadows {
                Some(index) => self.latest.insert(entry.name, index),
                None => self.latest.remove(&entry.name),
            };
        }
        self.directives.retain(|&(_, depth)| depth < self.depth);
        self.depth -= 1;
    }
}

/// The declarations of each block around `pos`, as far as they precede it; outermost first.
fn blocks_around(tree: &Tree, statement: StmtId, pos: Pos, blocks: &mut Vec<Vec<DeclId>>) {
    let children: Vec<StmtId> = match &tree[statement].kind {
        StmtKind::Block(children) => children.clone(),
        StmtKind::If { init, then, otherwise, .. } => {
            init.iter().chain([then]).chain(otherwise).copied().collect()
        }
        StmtKind::Switch { init, body, .. } | StmtKind::Loop { init, body, .. } => {
            init.iter().chain([body]).copied().collect()
        }
        StmtKind::Try { body, handlers } => {
            [*body].into_iter().chain(handlers.iter().map(|&(_, block)| block)).collect()
        }
        StmtKind::Case { then: child, .. }
        | StmtKind::Default(child)
        | StmtKind::Label(_, child)
        | StmtKind::Attributed(_, child)
        | StmtKind::DoWhile { body: child, .. }
        | StmtKind::RangeFor { body: child, .. } => vec![*child],
        _ => return,
    };
    let started = &children[..children.partition_point(|&child| tree[child].pos <= pos)];
    let decls = started
        .iter()
        .flat_map(|&child| if let StmtKind::Decls(decls) = &tree[child].kind { &decls[..] } else { &[] });
    blocks.push(decls.copied().filter(|&decl| tree[decl].pos < pos || tree[decl].is_tag()).collect());
    if let Some(&last) = started.last() {
        blocks_around(tree, last, pos, blocks);
    }
}

/// A declaration, and what it puts into the enclosing block besides its own name.
fn with_nested(tree: &Tree, decl: DeclId, dialect: Dialect, all: &mut Vec<DeclId>) {
    all.push(decl);
    match &tree[decl].kind {
        DeclKind::Enum { scoped: false, enumerators: Some(enumerators), .. } => all.extend(enumerators),
        DeclKind::Class { .. } if !dialect.is_cxx() => {
            for &member in tree[decl].members().iter().filter(|&&member| tree[member].is_definition()) {
                with_nested(tree, member, dialect, all);
            }
        }
        _ => {}
    }
}

impl Checker<'_> {
    pub fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.names.depth += 1;
        let result = check(self);
        self.names.leave();
        result
    }

    /// Binds the name of a class or enum that a block declares, and the names that come with it.
    pub fn declare_local_tag(&mut self, decl: DeclId) {
        let mut all = Vec::new();
        with_nested(self.tree, decl, self.dialect, &mut all);
        for id in all {
            let Some(name) = self.tree[id].identifier() else { continue };
            let is_mention = self.tree[id].is_tag() && !self.tree[id].declares_tag();
            let is_known = match is_mention {
                true => !self.lookup(name, Want::Tag, self.tree[id].pos).is_empty(),
                false => {
                    self.tree[id].is_tag()
                        && self.names.in_this_block(name).any(|known| matches!(known, Binding::Tag(_)))
                }
            };
            if !is_known && let Some(binding) = self.local_binding(self.scope, id).pop() {
                self.names.declare(name, binding);
            }
        }
    }

    fn local_binding(&self, block: Scope, decl: DeclId) -> Bindings {
        match (&self.tree[decl].kind, self.tree[decl].parent) {
            (DeclKind::Enumerator(_), Some(parent)) => {
                [Binding::Enumerator { of: Entity::new(block, self.source, parent), decl }].into()
            }
            _ => binding_of(self.db, Entity::new(block, self.source, decl)),
        }
    }

    /// What a local class's members see of the body around it. They are checked on their own, so
    /// this reads the body's syntax.
    pub(super) fn visible_in_block(&self, block: Scope, name: Symbol, want: Want, pos: Pos) -> Bindings {
        let tree = self.tree;
        let mut blocks = Vec::new();
        // A lambda's or a local class's function has its body in place.
        let own = if let ScopeData::Block { function, .. } = *block { Some(function.entity()) } else { None };
        let body = match own.filter(|own| own.source == self.source).map(|own| &tree[own.decl].kind) {
            Some(DeclKind::Value { definition: Some(kernc_hir::Definition::Body(body)), .. }) => Some(body),
            _ => tree.body.as_ref(),
        };
        if let Some(body) = body {
            blocks_around(tree, body.block, pos, &mut blocks);
        }
        let named = |decls: &Vec<DeclId>| {
            let mut all = Vec::new();
            decls.iter().for_each(|&decl| with_nested(tree, decl, self.dialect, &mut all));
            all.retain(|&decl| tree[decl].identifier() == Some(name));
            all
        };
        for decls in blocks.iter().rev().map(named) {
            // A mention declares a class only if this block goes on to define it.
            let is_declared_here = |&decl: &DeclId| {
                !tree[decl].is_tag() || decls.iter().any(|&other| tree[other].declares_tag())
            };
            let bindings = decls
                .iter()
                .copied()
                .filter(is_declared_here)
                .flat_map(|decl| self.local_binding(block, decl));
            let found = select(bindings, want, self.dialect);
            if !found.is_empty() {
                return found;
            }
        }
        let definition = own.and_then(|own| crate::decls::function_definition(self.db, own, ()));
        let param = definition.filter(|_| want == Want::Any).and_then(|definition| {
            let tree = definition.tree(self.db);
            let param = definition
                .decl(self.db)
                .function_type(tree)?
                .params
                .iter()
                .find(|&&param| tree[param].identifier() == Some(name))?;
            Some(Binding::Variable(Entity::new(block, definition.source, *param)))
        });
        param.into_iter().collect()
    }
}
