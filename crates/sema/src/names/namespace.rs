//! Lookup in namespaces, through using-declarations and using-directives.

use kernc_hir::{DeclKind, Specifiers};
use kernc_intern::Symbol;
use kernc_outline::NameKind;
use kernc_source::Db;

use super::{Among, Binding, Bindings, Resolved, Want, binding_of};
use crate::checker::{Checked, Checker, cyclic};
use crate::items::{Declared, View, declared, directive_items, item_namespace, tree};
use crate::model::*;

/// What a using-declaration, a using-directive or a namespace alias refers to.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn imported(db: &dyn Db, entity: Entity, _: ()) -> Checked<Bindings> {
    let mut cx = Checker::of(db, entity);
    let found = cx.import(entity.decl(db));
    cx.finish(found)
}

impl Checker<'_> {
    pub fn import(&mut self, decl: &kernc_hir::Decl) -> Bindings {
        let (path, want) = match (&decl.kind, &decl.name) {
            (DeclKind::NamespaceAlias(path), _) | (DeclKind::UsingDirective, Some(path)) => {
                (path, Want::Type)
            }
            (_, Some(path)) => (path, Want::Any),
            _ => return Bindings::new(),
        };
        let Resolved::Found(mut found) = self.resolve_path(path, want) else { return Bindings::new() };
        match found.first() {
            None => self.undeclared(path),
            Some(Binding::Namespace(_)) => {}
            Some(_) if want == Want::Type => self.error(path.last.pos, "expected namespace name"),
            // A class that a function hides comes along with it.
            Some(Binding::Function(_)) => {
                if let Resolved::Found(tag) = self.resolve_path(path, Want::Tag) {
                    found.extend(tag);
                }
            }
            Some(_) => {}
        }
        found
    }
}

/// The declarations of `name` in the namespace itself, in order.
pub(crate) fn namespace_bindings(
    db: &dyn Db,
    view: View,
    namespace: Namespace,
    name: Symbol,
    want: Want,
) -> Vec<Binding> {
    let mut found = Vec::new();
    let mut first_tag = None;
    for declaration in declared(db, view, namespace, name) {
        let (item, kind) = match *declaration {
            Declared::Namespace(namespace) if want != Want::Tag => {
                return vec![Binding::Namespace(namespace)];
            }
            Declared::Namespace(_) => continue,
            Declared::Item { item, kind, .. } => (item, kind),
        };
        let is_tag = matches!(kind, NameKind::Tag | NameKind::TagMention);
        let is_cxx = item.options().dialect.is_cxx();
        let is_skipped = match kind {
            // The first declaration of a class is its identity.
            _ if is_tag => first_tag.is_some() || (want != Want::Tag && !is_cxx),
            NameKind::Value => want != Want::Any,
            NameKind::Using | NameKind::NamespaceAlias => view == View::At(item),
            _ => want == Want::Tag,
        };
        if is_skipped || (kind == NameKind::TagMention && is_declared_outside(db, item, name)) {
            continue;
        }
        let (source, scope) = (item.head(), Scope::from(item_namespace(db, item)));
        let tree = tree(db, source);
        if is_tag {
            let mut all = tree.roots.iter().copied().chain(tree.decls.iter().map(|(decl, _)| decl));
            let tag = all.find(|&decl| tree[decl].is_tag() && tree[decl].identifier() == Some(name));
            first_tag = tag.map(|decl| Entity::new(scope, source, decl));
            found.extend(first_tag.into_iter().flat_map(|tag| binding_of(db, tag)));
            continue;
        }
        let count = found.len();
        for decl in
            Among::Roots.named(db, source, tree, name).into_iter().filter(|&decl| !tree[decl].is_tag())
        {
            found.extend(binding_of(db, Entity::new(scope, source, decl)));
        }
        if found.len() == count && kind == NameKind::Value {
            let record = tree.roots.iter().find(|&&decl| tree[decl].is_anonymous_record());
            let member = |&record| super::member_bindings(db, Entity::new(scope, source, record), name, want);
            found.extend(record.map_or_else(|| enumerator(db, source, name).into_iter().collect(), member));
        }
    }
    found
}

/// Whether `struct S` in this item refers to a class from an enclosing namespace or its own class.
pub(crate) fn is_declared_outside(db: &dyn Db, item: Item, name: Symbol) -> bool {
    let view = View::At(item);
    let own = item_namespace(db, item);
    let tags = |namespace| {
        let is_tag = |declared: &&Declared| matches!(declared, Declared::Item { kind: NameKind::Tag | NameKind::TagMention | NameKind::Using, item: other, .. } if *other != item);
        declared(db, view, namespace, name).iter().filter(is_tag).collect::<Vec<_>>()
    };
    !search_enclosing(db, view, own, Vec::new(), tags).is_empty()
}

fn enumerator(db: &dyn Db, source: Source, name: Symbol) -> Option<Binding> {
    let tree = tree(db, source);
    let mut named = Among::All.named(db, source, tree, name).into_iter().map(|decl| (decl, &tree[decl]));
    let (decl, enumerator) = named.find(|(_, decl)| matches!(decl.kind, DeclKind::Enumerator(_)))?;
    let parent = enumerator.parent.filter(|&parent| !tree[parent].specifiers.contains(Specifiers::FRIEND))?;
    let mut cx = Checker::new(db, source, item_namespace(db, source.item).into());
    let TyKind::Enum(of) = *cx.tag_type(parent).kind() else { return None };
    Some(Binding::Enumerator { of, decl })
}

/// The namespaces that the directives in `namespace` name.
fn nominated(db: &dyn Db, view: View, namespace: Namespace) -> impl Iterator<Item = Namespace> {
    directive_items(db, view, namespace).iter().filter_map(move |&item| {
        let directive = item.entity(db, *tree(db, item.head()).roots.first()?);
        match imported(db, directive, ()).value.first() {
            Some(Binding::Namespace(namespace)) => Some(*namespace),
            _ => None,
        }
    })
}

/// Adds `more` to `namespaces`, and all that those nominate in turn.
fn add_nominated(
    db: &dyn Db,
    view: View,
    namespaces: &mut Vec<Namespace>,
    more: impl IntoIterator<Item = Namespace>,
) {
    for namespace in more {
        if !namespaces.contains(&namespace) {
            namespaces.push(namespace);
            add_nominated(db, view, namespaces, nominated(db, view, namespace));
        }
    }
}

/// Unqualified lookup, from `innermost` outwards. `directives` are those of the enclosing blocks.
pub(crate) fn search_enclosing<T>(
    db: &dyn Db,
    view: View,
    innermost: Namespace,
    directives: Vec<Namespace>,
    find: impl Fn(Namespace) -> Vec<T>,
) -> Vec<T> {
    let mut pending = Vec::new();
    add_nominated(db, view, &mut pending, directives);
    for namespace in innermost.ancestors() {
        add_nominated(db, view, &mut pending, nominated(db, view, namespace));
        let mut found = find(namespace);
        // A nominated namespace's names appear in the nearest one around both it and the directive.
        for visible in pending.extract_if(.., |other| other.ancestors().any(|ancestor| ancestor == namespace))
        {
            if visible != namespace {
                found.extend(find(visible));
            }
        }
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// Qualified lookup: directives count only if the namespace itself lacks the name.
pub(crate) fn search_namespace<T>(
    db: &dyn Db,
    view: View,
    namespace: Namespace,
    find: impl Fn(Namespace) -> Vec<T>,
) -> Vec<T> {
    let found = find(namespace);
    if !found.is_empty() {
        return found;
    }
    let mut others = Vec::new();
    add_nominated(db, view, &mut others, nominated(db, view, namespace));
    others.into_iter().flat_map(find).collect()
}
