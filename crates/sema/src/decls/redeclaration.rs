//! Which declarations are of one entity.
//!
//! An entity's identity is its first declaration. The user's redeclaration of something from the
//! headers is an entity of its own with the same link name, so the headers' queries stay durable.

use kernc_hir::{self as hir, DeclKind, Specifiers};
use kernc_intern::{Symbol, sym};
use kernc_outline::NameKind;
use kernc_source::Db;

use super::{class_definition, declared_target, declared_type};
use crate::checker::{Checked, Checker, cyclic};
use crate::items::{Declared, View, attached, declared, item_namespace, members_of_typedefs, tree};
use crate::model::*;
use crate::names::{Among, Owner};
use crate::templates::param_kinds;

/// Whether two declarations with one name in one scope declare the same function or template.
pub(crate) fn same_function(db: &dyn Db, a: Entity, b: Entity) -> bool {
    let overloadable =
        |entity: Entity| entity.dialect().is_cxx() || entity.decl(db).has_attribute(sym!("overloadable"));
    if !overloadable(a) && !overloadable(b) {
        return true;
    }
    let is_template = a.is_template(db);
    if is_template != b.is_template(db) {
        return false;
    }
    let ty = |entity| declared_type(db, entity, ()).value.as_function();
    let (Some(x), Some(y)) = (ty(a), ty(b)) else { return false };

    (&x.params, x.variadic, x.qualifiers, x.ref_qualifier)
        == (&y.params, y.variadic, y.qualifiers, y.ref_qualifier)
        && !are_on_opposite_sides(db, a, b)
        && (!(is_template || a.decl(db).is_conversion()) || x.result == y.result)
        && (!is_template || param_kinds(db, a, ()).value == param_kinds(db, b, ()).value)
}

pub(crate) fn are_on_opposite_sides(db: &dyn Db, a: Entity, b: Entity) -> bool {
    let sides = [declared_target(db, a), declared_target(db, b)];

    sides.contains(&Some(Target::Host))
        && sides.contains(&Some(Target::Device))
        && !a.decl(db).is_destructor()
}

/// Whether `b`, in the scope of `a`, declares what `a` does.
fn redeclares(db: &dyn Db, a: Entity, b: Entity) -> bool {
    let (x, y) = (a.decl(db), b.decl(db));

    let is_specialization = y.name.as_ref().is_some_and(|path| path.last.args.is_some());
    if a == b || !x.is_called(y.last_name()) || is_specialization || y.specifiers.contains(Specifiers::FRIEND)
    {
        return a == b;
    }
    match (&x.kind, &y.kind) {
        (DeclKind::Class { .. } | DeclKind::Enum { .. }, _) => y.declares_tag(),
        (DeclKind::Typedef(_), DeclKind::Typedef(_)) => true,
        (DeclKind::Value { .. }, DeclKind::Value { .. }) => {
            let is_function = |entity: Entity| {
                let tree = entity.tree(db);
                entity.decl(db).function_type(tree).is_some()
                    || declared_type(db, entity, ()).value.as_function().is_some()
            };
            let a_is_function = is_function(a);
            a_is_function == is_function(b) && (!a_is_function || same_function(db, a, b))
        }
        _ => false,
    }
}

/// The declarations in a namespace's own items that have the name of `entity`.
fn in_namespace(db: &dyn Db, entity: Entity, view: View) -> Vec<Entity> {
    let namespace = entity.scope.namespace();
    let Some(name) = entity.decl(db).identifier() else { return Vec::new() };
    let is_tag = entity.decl(db).is_tag();
    let mut found = Vec::new();
    for declaration in declared(db, view, namespace, name) {
        let Declared::Item { item, kind, .. } = *declaration else { continue };
        let is_candidate =
            if is_tag { kind == NameKind::Tag } else { matches!(kind, NameKind::Value | NameKind::Typedef) };
        if !is_candidate || item_namespace(db, item) != namespace {
            continue;
        }
        let among = if is_tag && !entity.dialect().is_cxx() { Among::All } else { Among::Roots };
        let named = among.named(db, item.head(), tree(db, item.head()), name).into_iter();
        found.extend(named.map(|decl| Entity::new(namespace.into(), item.head(), decl)));
    }
    found.retain(|&other| redeclares(db, entity, other));
    // CUDA's headers only declare much of what kernc's define, so the user may define it.
    let is_provided =
        |other: &Entity| other.decl(db).specifiers.intersects(Specifiers::STATIC | Specifiers::INLINE);
    let is_users = |other: &Entity| other.source.item.is_user() && other.decl(db).is_definition();
    if entity.dialect().is_cuda() && entity.source.item.is_user() && found.iter().any(is_users) {
        found.retain(|other| other.source.item.is_user() || !is_provided(other));
    }
    found
}

/// All declarations of an entity or a template, in order.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn redeclarations(db: &dyn Db, entity: Entity, _: ()) -> Checked<Vec<Entity>> {
    let decl = entity.decl(db);
    let is_friend = decl.specifiers.contains(Specifiers::FRIEND);
    let has_linkage =
        decl.specifiers.contains(Specifiers::EXTERN) || decl.function_type(entity.tree(db)).is_some();
    let mut all: Vec<Entity> = match *entity.scope {
        ScopeData::Class(class) if !is_friend => {
            let definition = class_definition(db, class, ()).value.unwrap_or(class);
            let member = |&decl| Entity::new(entity.scope, definition.source, decl);
            let tree = definition.tree(db);
            (tree[definition.decl].members().iter())
                .filter(|&&other| tree[other].identifier() == decl.identifier())
                .map(member)
                .filter(|&other| redeclares(db, entity, other))
                .collect()
        }
        ScopeData::Block { .. } if decl.is_tag() => {
            let later = entity.tree(db).decls.iter().filter(|(_, other)| other.pos >= decl.pos);
            later
                .map(|(decl, _)| Entity::new(entity.scope, entity.source, decl))
                .filter(|&other| redeclares(db, entity, other))
                .collect()
        }
        ScopeData::Block { .. } if !has_linkage => Vec::new(),
        ScopeData::Template { .. } => Vec::new(),
        _ => in_namespace(db, entity, View::around(entity.source.item)),
    };
    if !all.contains(&entity) {
        all.push(entity);
    }
    if entity.dialect().is_cxx() && !is_friend {
        let qualified = out_of_line(db, entity.scope, View::around(entity.source.item));
        let namesakes =
            qualified.iter().filter(|(name, _)| *name == decl.identifier()).map(|&(_, other)| other);
        all.extend(namesakes.filter(|&other| redeclares(db, entity, other)));
    }
    Checked { value: all, problems: Vec::new() }
}

/// All declarations of a function or a variable, bound to its template arguments.
pub(super) fn declarations(db: &dyn Db, entity: Entity) -> impl DoubleEndedIterator<Item = Entity> {
    redeclarations(db, entity.template(), ())
        .value
        .iter()
        .map(move |other| other.with_args(entity.args.clone()))
}

/// The identity of the function or variable, or of its specialization, that `entity` declares.
pub(crate) fn first_declaration(db: &dyn Db, entity: Entity) -> Entity {
    if matches!(*entity.scope, ScopeData::Class(_)) {
        return entity;
    }
    first_of_template(db, entity.template(), ()).with_args(entity.args.clone())
}

/// Unlike [`redeclarations`], this is the same for a body whatever else is added to the unit.
#[salsa::tracked(returns(copy), cycle_result = itself)]
fn first_of_template(db: &dyn Db, entity: Entity, _: ()) -> Entity {
    let is_user = entity.source.item.is_user();
    let all = &redeclarations(db, entity, ()).value;
    let is_unqualified =
        |other: &Entity| other.decl(db).name.as_ref().is_none_or(|path| !path.is_qualified());
    all.iter()
        .copied()
        .filter(is_unqualified)
        .find(|other| other.source.item.is_user() == is_user)
        .unwrap_or(entity)
}

fn itself(db: &dyn Db, _: salsa::Id, entity: Entity, _: ()) -> Entity {
    db.generations().end_current();
    entity
}

fn no_members(db: &dyn Db, _: salsa::Id, _: Scope, _: View) -> Vec<(Option<Symbol>, Entity)> {
    db.generations().end_current();
    Vec::new()
}

/// The declarations whose qualified name makes them members of a class or a namespace, with their
/// identifiers: whoever wants one member then need not read them all.
#[salsa::tracked(returns(deref), cycle_result = no_members)]
pub(crate) fn out_of_line(db: &dyn Db, owner: Scope, view: View) -> Vec<(Option<Symbol>, Entity)> {
    let (name, expected) = match *owner {
        ScopeData::Class(class) => (class.decl(db).identifier(), Owner::Type(TyKind::Class(class).into())),
        ScopeData::Namespace(namespace) if let NamespaceData::Nested { name, .. } = *namespace => {
            (name, Owner::Namespace(namespace))
        }
        _ => return Vec::new(),
    };
    let by_name = name.map_or(&[][..], |name| attached(db, view, name, NameKind::Member));
    let by_typedef = match (view, owner.as_class()) {
        (View::Unit(unit), Some(_)) => members_of_typedefs(db, unit, ()),
        _ => &[],
    };
    let heads = class_heads(db, owner);
    let mut members = Vec::new();
    for &item in by_name.iter().chain(by_typedef.iter().filter(|item| !by_name.contains(item))) {
        let tree = tree(db, item.head());
        for &id in &tree.roots {
            let decl = &tree[id];
            let Some(path) =
                decl.name.as_ref().filter(|path| path.is_qualified() && decl.templates.len() >= heads.len())
            else {
                continue;
            };
            // Its first heads repeat those of the classes, so they take the same arguments.
            let bind = |mut scope: Scope| {
                for (head, args) in decl.templates.iter().zip(&heads) {
                    let names = head.iter().map(|&param| tree[param].identifier());
                    scope = Scope::intern(ScopeData::Template {
                        parent: scope,
                        params: names.zip(args.iter().cloned()).collect(),
                    });
                }
                scope
            };
            let fits =
                |(head, args): (&Vec<hir::DeclId>, &Vec<Arg>)| head.is_empty() || head.len() == args.len();
            if decl.templates.iter().zip(&heads).all(fits) {
                let mut cx = Checker::new(db, item.head(), bind(item_namespace(db, item).into()));
                if cx.resolve_owner(path) == expected {
                    members.push((decl.identifier(), Entity::new(bind(owner), item.head(), id)));
                }
            }
        }
    }
    members
}

/// The arguments of each template around a class's members, outermost first.
fn class_heads(db: &dyn Db, scope: Scope) -> Vec<Vec<Arg>> {
    let Some(class) = scope.as_class() else { return Vec::new() };
    let mut heads = class_heads(db, class.scope);
    let args = class_definition(db, class, ()).value.and_then(|definition| definition.args.clone());
    heads.extend(args.filter(|args| !args.is_empty()));
    heads
}
