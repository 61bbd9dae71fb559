//! Which declarations belong to what a word refers to.
//!
//! The checker's entities tell instantiations, readings and units apart. To an editor those are one thing,
//! which it knows by the places that declare it.

use kernc_hir::{self as hir, DeclKind, Name, Specifiers};
use kernc_intern::Symbol;
use kernc_preprocess as preprocess;
use kernc_source::{Db, Location, Unit};

use super::guess::{is_pattern, pattern_class, with_bases};
use super::{Kind, Referent};
use crate::checker::Checker;
use crate::decls::*;
use crate::items::{item_namespace, location, namespace_heads};
use crate::model::*;
use crate::names::{Binding, Owner, Resolved, Want};
use crate::templates::{placeholders, specialized_function};

/// Where something is declared.
pub struct Declared {
    pub location: Location,
    pub is_definition: bool,
}

/// Adds the template parameters that a declaration repeats for the classes in its name.
fn with_outer_heads(db: &dyn Db, written: Entity, mut scope: Scope) -> Scope {
    let decl = written.decl(db);
    let classes = decl.name.iter().flat_map(|path| &path.qualifiers).filter(|segment| segment.args.is_some());
    for _ in classes.zip(&decl.templates) {
        let entity = Entity::new(scope, written.source, written.decl);
        scope = entity.scope_with(db, &placeholders(db, entity));
    }
    scope
}

/// The scope that the qualifiers of a declaration in a namespace are looked up in.
pub(super) fn outside(db: &dyn Db, declaration: Entity) -> Scope {
    with_outer_heads(db, declaration, item_namespace(db, declaration.source.item).into())
}

/// A declaration as a member of what its qualifiers name.
pub(super) fn in_owner(db: &dyn Db, written: Entity) -> Entity {
    let decl = written.decl(db);
    let (Some(path), DeclKind::Value { .. }) =
        (decl.name.as_ref().filter(|path| path.is_qualified()), &decl.kind)
    else {
        return written;
    };
    let owner = match Checker::new(db, written.source, with_outer_heads(db, written, written.scope))
        .resolve_owner(path)
    {
        Owner::Namespace(namespace) => namespace.into(),
        Owner::Type(ty) if let Some(class) = pattern_class(db, ty) => Scope::of_class(class),
        _ => return written,
    };
    Entity::new(with_outer_heads(db, written, owner), written.source, written.decl)
}

fn is_function(db: &dyn Db, entity: Entity) -> bool {
    entity.decl(db).function_type(entity.tree(db)).is_some()
}

/// The declaration that the checker knows an entity by. For a specialization of a class or a variable, its template.
pub(super) fn first(db: &dyn Db, entity: Entity) -> Entity {
    let decl = entity.decl(db);
    let Some(path) = &decl.name else { return entity };
    let is_specialization = path.last.args.is_some()
        || decl.specifiers.contains(Specifiers::INSTANTIATION)
        || entity.template_params(db).is_some_and(<[_]>::is_empty);
    if is_specialization
        && is_function(db, entity)
        && let Some(function) = specialized_function(db, entity, ()).value
    {
        return function;
    }
    if !is_specialization && !path.is_qualified() {
        return if decl.is_tag() { entity } else { first_declaration(db, entity) };
    }
    let candidates = match entity.scope.as_class() {
        Some(class) => members(db, class, |other, _| decl.is_called(other.last_name())),
        None => match Checker::of(db, entity).resolve_path(path, Want::Any) {
            Resolved::Found(found) => found.iter().filter_map(Binding::entity).collect(),
            _ => Vec::new(),
        },
    };
    let matching = candidates.iter().find(|&&other| {
        candidates.len() == 1
            || !is_function(db, other)
            || same_function(db, other.with_args(entity.args.clone()), entity)
    });
    match matching {
        Some(&template) if is_specialization => template.template(),
        Some(&other) => first_declaration(db, other).with_args(entity.args.clone()),
        None => entity,
    }
}

/// The virtual functions that a member overrides.
fn overridden(db: &dyn Db, member: Entity) -> Vec<Entity> {
    let Some(class) = member.scope.as_class().filter(|_| is_function(db, member) && is_method(db, member))
    else {
        return Vec::new();
    };
    let is_virtual = |decl: &hir::Decl| {
        decl.specifiers.contains(Specifiers::VIRTUAL) && decl.is_called(member.decl(db).last_name())
    };
    let inherited = with_bases(db, class)
        .into_iter()
        .skip(1)
        .flat_map(|base| members(db, base, |decl, _| is_virtual(decl)));
    // The parameters of two templates cannot be compared.
    inherited.filter(|&other| is_pattern(db, other) || same_function(db, other, member)).collect()
}

pub(super) fn kind_of(decl: &hir::Decl, tree: &hir::Tree, is_member: bool) -> Option<Kind> {
    let is_structor = decl.is_constructor(tree) || decl.is_destructor();
    let is_member = is_member && !decl.specifiers.contains(Specifiers::FRIEND);
    Some(match decl.kind {
        DeclKind::Value { .. } if is_structor => Kind::Constructor,
        DeclKind::Value { .. } if decl.function_type(tree).is_some() => {
            if is_member {
                Kind::Method
            } else {
                Kind::Function
            }
        }
        DeclKind::Value { .. } if decl.is_instance_member() => Kind::Field,
        DeclKind::Value { .. } => Kind::Variable,
        DeclKind::Class { .. } => Kind::Class,
        DeclKind::Enum { .. } => Kind::Enum,
        DeclKind::Enumerator(_) => Kind::Enumerator,
        DeclKind::Typedef(_) => Kind::Typedef,
        DeclKind::NamespaceAlias(_) => Kind::Namespace,
        _ => return None,
    })
}

impl Referent {
    /// Not for what only a block binds.
    pub(super) fn of(binding: &Binding) -> Option<Self> {
        match *binding {
            Binding::Enumerator { of, decl } => Some(Referent::Enumerator { of, decl }),
            Binding::Namespace(namespace) => Some(Referent::Namespace(namespace)),
            Binding::Part(_, field) => Some(Referent::Entity(field)),
            _ => binding.entity().map(Referent::Entity),
        }
    }

    pub fn kind(self, db: &dyn Db) -> Kind {
        match self {
            Referent::Entity(it) => {
                kind_of(it.decl(db), it.tree(db), it.scope.as_class().is_some()).unwrap_or(Kind::Variable)
            }
            Referent::Enumerator { .. } => Kind::Enumerator,
            Referent::Local(local) => local.kind,
            Referent::Namespace(_) => Kind::Namespace,
            Referent::Builtin(..) | Referent::Block(..) => Kind::Function,
            Referent::Type(_) => Kind::Typedef,
            Referent::Swizzle(..) => Kind::Field,
        }
    }

    /// An operator's is `operator` and its tokens.
    pub fn name(self, db: &dyn Db) -> Option<Symbol> {
        match self {
            Referent::Entity(entity) => entity.decl(db).identifier(),
            Referent::Enumerator { of, decl } => enum_definition(db, of).tree(db)[decl].identifier(),
            Referent::Local(local) => Some(local.name),
            Referent::Namespace(namespace) => {
                if let NamespaceData::Nested { name, .. } = *namespace {
                    name
                } else {
                    None
                }
            }
            Referent::Builtin(name, _) | Referent::Swizzle(name, _) => Some(name),
            Referent::Type(_) | Referent::Block(..) => None,
        }
    }

    /// For what only one item can name: the last token of that item.
    pub fn end_of_scope(self, db: &dyn Db, unit: Unit) -> Option<Location> {
        let Referent::Local(local) = self else { return None };
        location(db, unit, Site { source: local.site.source.item.head(), pos: hir::Pos::MAX / 2 })
    }

    /// All that the unit has. A builtin has none.
    pub fn declarations(self, db: &dyn Db, unit: Unit) -> Vec<Declared> {
        let sites = match self {
            Referent::Entity(entity) => declared_sites(db, entity),
            Referent::Enumerator { of, decl } => {
                let definition = enum_definition(db, of);
                vec![(Site { source: definition.source, pos: definition.tree(db)[decl].pos }, true)]
            }
            Referent::Local(local) => vec![(local.site, true)],
            Referent::Namespace(namespace) if let Some(name) = self.name(db) => {
                let heads =
                    namespace_heads(db, unit, name).into_iter().filter(|&(other, _)| other == namespace);
                let locations = heads.filter_map(|(_, token)| preprocess::location(db, unit, token));
                return locations
                    .enumerate()
                    .map(|(index, location)| Declared { location, is_definition: index == 0 })
                    .collect();
            }
            _ => Vec::new(),
        };
        sites
            .into_iter()
            .filter_map(|(site, is_definition)| {
                Some(Declared { location: location(db, unit, site)?, is_definition })
            })
            .collect()
    }

    /// What has to keep the same name as this: a constructor's class, and the functions that it overrides.
    pub fn namesakes(self, db: &dyn Db) -> Vec<Referent> {
        let Referent::Entity(entity) = self else { return Vec::new() };
        let others = match self.kind(db) {
            Kind::Constructor => Vec::from_iter(entity.scope.as_class()),
            _ => overridden(db, first(db, entity)),
        };
        others.into_iter().map(Referent::Entity).collect()
    }

    /// The function or variable that the linker knows it as, and its linkage.
    pub fn linked(self, db: &dyn Db) -> Option<(Addressable, Linkage)> {
        let Referent::Entity(entity) = self else { return None };
        let entity = first(db, entity);
        let is_in_block = matches!(*entity.scope, ScopeData::Block { .. })
            && !entity.decl(db).specifiers.contains(Specifiers::EXTERN);
        match self.kind(db) {
            _ if is_pattern(db, entity) || declared_type(db, entity, ()).value.has_error() => None,
            Kind::Function | Kind::Method | Kind::Constructor => {
                let info = function_info(db, entity.into());
                (!info.ty.result.has_error() && !info.ty.result.has_auto())
                    .then_some((Addressable::Function(entity.into()), info.linkage))
            }
            Kind::Variable if !is_in_block => {
                Some((Addressable::Variable(entity.into()), variable_info(db, entity.into()).linkage))
            }
            _ => None,
        }
    }
}

/// The identifier in a declaration's name: a destructor's follows its `~`.
pub(super) fn name_site(db: &dyn Db, declaration: Entity) -> Site {
    let site = declaration.site(db);
    match declaration.decl(db).name.as_ref().map(|path| &path.last) {
        Some(&hir::Segment { name: Name::Destructor(_), pos, .. }) => Site { pos: pos + 1, ..site },
        _ => site,
    }
}

/// Each with whether it is the definition.
fn declared_sites(db: &dyn Db, entity: Entity) -> Vec<(Site, bool)> {
    let (known, kind) = (first(db, entity), Referent::Entity(entity).kind(db));
    let definition = match kind {
        Kind::Class => {
            class_definition(db, entity, ()).value.or(class_definition(db, known.template(), ()).value)
        }
        Kind::Enum => Some(enum_definition(db, known)),
        Kind::Function | Kind::Method | Kind::Constructor => Some(entity)
            .filter(|it| it.decl(db).is_definition() && it.args.is_none())
            .or(function_definition(db, known, ())),
        Kind::Variable => variable_definition(db, known, ()).value,
        _ => Some(known),
    };
    let all =
        redeclarations(db, known.template(), ()).value.iter().copied().chain([entity]).chain(definition);
    let mut sites: Vec<(Site, bool)> = Vec::new();
    for site in all.map(|declaration| name_site(db, declaration)) {
        if sites.iter().all(|&(other, _)| other != site) {
            sites.push((site, definition.is_some_and(|it| name_site(db, it) == site)));
        }
    }
    sites
}
