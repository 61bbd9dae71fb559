//! Name lookup. It finds declarations and leaves their types alone, so that finding a name never
//! depends on checking it.

pub(crate) mod access;
mod arguments;
mod block;
mod class;
mod listed;
mod namespace;
pub(crate) mod order;
mod path;
pub(crate) mod similar;

pub(crate) use block::LocalNames;
pub(crate) use class::member_bindings;
use kernc_hir::{DeclId, DeclKind, Pos, TypeKind};
use kernc_intern::{Symbol, sym};
use kernc_source::{Db, Dialect};
pub(crate) use listed::{Among, members_named};
pub(crate) use namespace::{is_declared_outside, namespace_bindings, search_enclosing, search_namespace};
pub(crate) use path::{Owner, Resolved};
use smallvec::SmallVec;

use crate::checker::Checker;
use crate::decls::class_definition;
use crate::items::View;
use crate::model::*;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binding {
    Local(LocalId),
    /// A field of an unnamed local: a structured binding, or a member of an anonymous union.
    Part(LocalId, Entity),
    /// From inside a lambda, a local of the body around it.
    Outer(Alias),
    OuterPack(Vec<Alias>),
    /// A function parameter pack.
    LocalPack(Vec<LocalId>),
    /// A variable that the body being checked defines, and its type.
    Static(Variable, Ty),
    Type(Ty),
    Typedef(Entity),
    /// A class or an enum. A variable or function of the same name hides it.
    Tag(Ty),
    /// A class or alias template.
    Template(Entity),
    /// A variable or its template; or a function that is declared through a typedef.
    Variable(Entity),
    /// One declaration of a function or its template.
    Function(Entity),
    Field(Entity),
    Enumerator {
        of: Entity,
        decl: DeclId,
    },
    Namespace(Namespace),
    Arg(Arg),
}

/// Several only for functions.
pub(crate) type Bindings = SmallVec<[Binding; 1]>;

/// Which declarations a lookup considers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Want {
    Any,
    /// A type, a template of one, or a namespace.
    Type,
    /// After `struct`, `union` or `enum`.
    Tag,
}

impl Binding {
    /// The declaration, if that can be a class's member. An enumerator's is its enum.
    pub fn entity(&self) -> Option<Entity> {
        match *self {
            Binding::Typedef(entity)
            | Binding::Template(entity)
            | Binding::Variable(entity)
            | Binding::Function(entity)
            | Binding::Field(entity)
            | Binding::Enumerator { of: entity, .. } => Some(entity),
            Binding::Tag(ty) if let TyKind::Class(tag) | TyKind::Enum(tag) = *ty.kind() => Some(tag),
            _ => None,
        }
    }

    pub fn is_type(&self) -> bool {
        matches!(
            self,
            Binding::Type(_)
                | Binding::Typedef(_)
                | Binding::Tag(_)
                | Binding::Template(_)
                | Binding::Arg(Arg::Type(_) | Arg::Template(_))
        )
    }

    fn is_wanted(&self, want: Want, dialect: Dialect) -> bool {
        let is_tag = matches!(self, Binding::Tag(_));
        match want {
            Want::Tag if dialect.is_cxx() => is_tag || matches!(self, Binding::Template(_) | Binding::Arg(_)),
            Want::Tag => is_tag,
            _ if is_tag => dialect.is_cxx(),
            Want::Type => self.is_type() || matches!(self, Binding::Namespace(_) | Binding::Arg(_)),
            Want::Any => true,
        }
    }
}

/// Reduces the declarations of one name in one scope to what the name means.
fn select(found: impl IntoIterator<Item = Binding>, want: Want, dialect: Dialect) -> Bindings {
    let mut found: Bindings = found.into_iter().filter(|binding| binding.is_wanted(want, dialect)).collect();
    if found.len() > 1 {
        if found.iter().any(|binding| matches!(binding, Binding::Function(_))) {
            found.retain(|binding| matches!(binding, Binding::Function(_)));
        } else {
            // The last declaration of a variable knows most about it; a later typedef may name the first.
            let value = found.iter().rposition(|binding| !binding.is_type());
            let tag = found.iter().position(|binding| matches!(binding, Binding::Tag(_)));
            found.swap(0, value.or(tag).unwrap_or(0));
            found.truncate(1);
        }
    }
    found
}

/// What a declaration binds its name to. `entity` is the declaration as a member of its scope.
fn binding_of(db: &dyn Db, entity: Entity) -> Bindings {
    let tree = entity.tree(db);
    let decl = &tree[entity.decl];
    let is_template = !decl.templates.is_empty();
    let binding = match &decl.kind {
        DeclKind::Value { ty, .. } if matches!(tree[*ty].kind, TypeKind::Function(_)) => {
            Binding::Function(entity)
        }
        DeclKind::Value { .. } if decl.is_instance_member() => Binding::Field(entity),
        DeclKind::Value { .. } => Binding::Variable(entity),
        DeclKind::Typedef(_) | DeclKind::Class { .. } if is_template => Binding::Template(entity),
        DeclKind::Typedef(_) => Binding::Typedef(entity),
        DeclKind::Class { .. } => Binding::Tag(TyKind::Class(entity).into()),
        DeclKind::Enum { .. } => Binding::Tag(TyKind::Enum(entity).into()),
        DeclKind::Using | DeclKind::NamespaceAlias(_) => {
            return namespace::imported(db, entity, ()).value.clone();
        }
        _ => return Bindings::new(),
    };
    [binding].into()
}

/// The types that need no declaration.
pub(crate) fn builtin_type(name: Symbol, dialect: Dialect) -> Option<Result<Ty, &'static str>> {
    if name == sym!("__builtin_va_list") {
        return Some(Ok(TyKind::Array(TyKind::VaList.into(), Some(1)).into()));
    }
    match (name.as_str(), dialect.is_opencl()) {
        ("__int128_t", false) => Some(Ok(Arithmetic::Int128.into())),
        ("__uint128_t", false) => Some(Ok(Arithmetic::UInt128.into())),
        ("__float128" | "_Float128", false) => Some(Err("128-bit floats are")),
        (name, true) => crate::types::opencl_type(name, dialect).map(Ok),
        _ => None,
    }
}

impl Checker<'_> {
    pub fn view(&self) -> View {
        View::At(self.source.item)
    }

    /// Unqualified lookup of a name that is written at `pos`.
    pub fn lookup(&self, name: Symbol, want: Want, pos: Pos) -> Bindings {
        let (db, dialect) = (self.db, self.dialect);
        let local = self.names.find(name, want, dialect);
        if !local.is_empty() {
            return local;
        }
        let mut scope = self.scope;
        loop {
            let (found, parent) = match &*scope {
                ScopeData::Namespace(_) => return self.lookup_in_namespaces(name, want),
                ScopeData::Template { parent, params } => {
                    let is_wanted =
                        |arg: &Arg| want == Want::Any || !matches!(arg, Arg::Int(..) | Arg::Constant(..));
                    let param = params.iter().find(|(param, arg)| *param == Some(name) && is_wanted(arg));
                    (param.map(|(_, arg)| Binding::Arg(arg.clone())).into_iter().collect(), *parent)
                }
                ScopeData::Class(class) if class.closure().is_some() => (Bindings::new(), class.scope),
                ScopeData::Closure { parent, closure, .. } => {
                    let named = closure.names.iter().filter(|&&(other, _)| other == name);
                    // Those are all that it needs of the block that it is in.
                    let beyond =
                        if let ScopeData::Block { parent, .. } = **parent { parent } else { *parent };
                    (select(named.map(|(_, binding)| binding.clone()), want, dialect), beyond)
                }
                ScopeData::Class(class) => {
                    let definition = class_definition(db, *class, ()).value;
                    let found = match dialect.is_cxx() {
                        true => class::unqualified_member(db, *class, name, want),
                        false => Bindings::new(),
                    };
                    (found, definition.map_or(class.scope, |definition| definition.inner_scope(db)))
                }
                // The body's own check has these names in `self.names`.
                ScopeData::Block { parent, function }
                    if self.function.is_some_and(|own| own.function == *function) =>
                {
                    (Bindings::new(), *parent)
                }
                ScopeData::Block { parent, .. } => (self.visible_in_block(scope, name, want, pos), *parent),
            };
            if !found.is_empty() {
                return found;
            }
            scope = parent;
        }
    }

    /// The part of unqualified lookup that searches the enclosing namespaces.
    pub fn lookup_in_namespaces(&self, name: Symbol, want: Want) -> Bindings {
        let in_namespace = |namespace| self.in_namespace(namespace, name, want);
        let found = search_enclosing(
            self.db,
            self.view(),
            self.scope.namespace(),
            self.names.directives(),
            in_namespace,
        );
        select(found, want, self.dialect)
    }

    fn in_namespace(&self, namespace: Namespace, name: Symbol, want: Want) -> Vec<Binding> {
        let mut found = namespace_bindings(self.db, self.view(), namespace, name, want);
        // A function is not visible in its own signature.
        found.retain(|binding| {
            !matches!(binding, Binding::Function(function) if function.source == self.source
            && self.function.is_none() && function.decl(self.db).is_definition())
        });
        found
    }

    /// Qualified lookup in a namespace.
    pub fn lookup_in(&self, namespace: Namespace, name: Symbol, want: Want) -> Bindings {
        let found = search_namespace(self.db, self.view(), namespace, |namespace| {
            self.in_namespace(namespace, name, want)
        });
        select(found, want, self.dialect)
    }
}
