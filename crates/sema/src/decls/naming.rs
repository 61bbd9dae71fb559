//! The names of entities, and whether other units can know them.

use std::hash::{BuildHasher, Hash};

use kernc_hir::{self as hir, DeclKind, Specifiers, TypeKind};
use kernc_intern::{Symbol, sym};
use kernc_source::Db;

use super::variable::variable_linkage;
use super::{declared_type, function_linkage, variable_info};
use crate::model::*;

/// The name that a typedef gives to an unnamed class or enum.
fn typedef_name(tree: &hir::Tree, tag: hir::DeclId) -> Option<Symbol> {
    let names_it =
        |decl: &&hir::Decl| matches!(decl.kind, DeclKind::Typedef(ty) if tree[ty].kind == TypeKind::Tag(tag));
    tree.decls.values().find(names_it)?.identifier()
}

fn linkage_name(tree: &hir::Tree, tag: hir::DeclId) -> Option<Symbol> {
    tree[tag].identifier().or_else(|| typedef_name(tree, tag))
}

/// How many earlier classes, or else static variables, of a function's body have this one's name.
fn discriminator(tree: &hir::Tree, decl: &hir::Decl, name: Symbol, is_cxx: bool) -> u32 {
    let may_be_static = |other: &hir::Decl| {
        !is_cxx
            || !other.attributes.is_empty()
            || other.specifiers.intersects(Specifiers::STATIC | Specifiers::THREAD_LOCAL)
    };
    let is_namesake = |&(id, other): &(hir::DeclId, &hir::Decl)| {
        other.pos < decl.pos
            && other.parent.is_none()
            && match decl.is_tag() {
                true => other.declares_tag() && linkage_name(tree, id) == Some(name),
                false => other.identifier() == Some(name) && !other.is_tag() && may_be_static(other),
            }
    };
    tree.decls.iter().filter(is_namesake).count() as u32
}

/// A number that is the same in every build, and differs between the unnamed types of one scope.
fn unnamed_number(tree: &hir::Tree, entity: Entity) -> u32 {
    fn hash(value: impl Hash) -> u32 {
        rustc_hash::FxBuildHasher.hash_one(value) as u32 >> 1
    }
    let decl = entity.decl.into_raw().into_u32();
    match (&*entity.scope.declaring(), *entity.source.item) {
        (ScopeData::Namespace(_), ItemData::User { name, ordinal, .. }) => {
            hash((name.map(Symbol::as_bytes), ordinal, decl))
        }
        (ScopeData::Namespace(_), ItemData::Header(_, position)) => hash((position, decl)),
        _ if !tree[entity.decl].is_tag() => decl,
        _ => {
            let is_sibling = |&(id, other): &(hir::DeclId, &hir::Decl)| {
                other.is_tag() && other.parent == tree[entity.decl].parent && linkage_name(tree, id).is_none()
            };
            tree.decls.iter().take(decl as usize).filter(is_sibling).count() as u32
        }
    }
}

/// How a class, an enum, a function, a variable or a template of one is named.
pub fn naming(db: &dyn Db, entity: Entity) -> Naming {
    let tree = entity.tree(db);
    let decl = &tree[entity.decl];
    let has_linkage = decl.specifiers.contains(Specifiers::EXTERN) || decl.function_type(tree).is_some();
    let parent = match *entity.scope.declaring() {
        ScopeData::Class(class) if !decl.specifiers.contains(Specifiers::FRIEND) => Parent::Class(class),
        ScopeData::Block { function, .. } if !has_linkage => Parent::Function(function),
        _ => Parent::Namespace(entity.scope.namespace()),
    };
    let name = match decl.last_name() {
        _ if decl.is_constructor(tree) => Name::Constructor,
        Some(hir::Name::Identifier(name)) => Name::Identifier(name),
        Some(hir::Name::Destructor(_)) => Name::Destructor,
        Some(hir::Name::Conversion(_)) => Name::Conversion(
            declared_type(db, entity.template(), ())
                .value
                .as_function()
                .map_or_else(Ty::error, |ty| ty.result),
        ),
        _ if let Some(closure) = entity.closure() => {
            let [operator, _] = crate::expr::closure_functions(db, entity);
            let number =
                if let Parent::Function(_) = parent { closure.number } else { unnamed_number(tree, entity) };
            Name::Closure(declared_type(db, operator, ()).value, number)
        }
        _ => typedef_name(tree, entity.decl)
            .map_or_else(|| Name::Unnamed(unnamed_number(tree, entity)), Name::Identifier),
    };
    let discriminator = match (parent, name) {
        (Parent::Function(_), Name::Identifier(name)) => {
            discriminator(tree, decl, name, entity.dialect().is_cxx())
        }
        _ => 0,
    };
    // A lambda in a template's default argument or initializer is another for each specialization.
    let args = match *entity.scope {
        ScopeData::Closure { parent, .. } if let ScopeData::Template { params, .. } = &*parent => {
            Some(params.iter().map(|(_, arg)| arg.clone()).collect())
        }
        _ => entity.args.clone(),
    };
    Naming { parent, name, args, discriminator }
}

pub(crate) fn function_naming(db: &dyn Db, function: Function) -> Naming {
    use SpecialMember::*;
    match *function {
        FunctionData::Declared(entity) => naming(db, entity),
        FunctionData::Entry(target, _) => function_naming(db, target),
        FunctionData::Inherited(class, constructor) => {
            Naming { parent: Parent::Class(class), ..function_naming(db, constructor) }
        }
        FunctionData::Block(owner, index) => {
            let name = Name::Identifier(crate::expr::invoke_name(db, owner, index));
            Naming { parent: Parent::Namespace(Namespace::global()), name, args: None, discriminator: 0 }
        }
        FunctionData::BlockKernel(invoke) => {
            let naming = function_naming(db, invoke);
            let name = kernc_intern::Symbol::new(&format!("{}_kernel", naming.display(db)));
            Naming { name: Name::Identifier(name), ..naming }
        }
        FunctionData::Implicit(class, kind) => {
            let name = match kind {
                DefaultConstructor | CopyConstructor | MoveConstructor => Name::Constructor,
                CopyAssignment | MoveAssignment => Name::Identifier(sym!("operator=")),
                Destructor => Name::Destructor,
            };
            Naming { parent: Parent::Class(class), name, args: None, discriminator: 0 }
        }
        FunctionData::Initializer(variable) | FunctionData::Finalizer(variable) => match *variable {
            VariableData::Declared(entity) => naming(db, entity),
            VariableData::Local(..) | VariableData::Table(..) => variable_info(db, variable).naming.clone(),
        },
    }
}

/// Whether its scope or its template arguments keep an entity within this unit.
pub(crate) fn is_internal(db: &dyn Db, entity: Entity) -> bool {
    let by_scope = match naming(db, entity).parent {
        Parent::Namespace(namespace) => namespace
            .ancestors()
            .any(|namespace| matches!(*namespace, NamespaceData::Nested { name: None, .. })),
        Parent::Class(class) => is_internal_type(db, TyKind::Class(class).into()),
        Parent::Function(function) => function_linkage(db, function) != Linkage::Shared,
    };
    by_scope || entity.args.iter().flatten().any(|arg| is_internal_arg(db, arg))
}

fn is_internal_arg(db: &dyn Db, arg: &Arg) -> bool {
    let is_own = |pointer: &StoredPointer| match pointer.target {
        Addressable::Function(function) => function_linkage(db, function) == Linkage::Internal,
        Addressable::Variable(variable) => match *variable {
            VariableData::Declared(entity) => {
                variable_linkage(db, entity, declared_type(db, entity, ()).value) == Linkage::Internal
            }
            VariableData::Local(function, ..) => function_linkage(db, function) != Linkage::Shared,
            VariableData::Table(..) => false,
        },
        Addressable::Literal(_) => false,
    };
    match arg {
        Arg::Pack(args) => args.iter().any(|arg| is_internal_arg(db, arg)),
        Arg::Template(template) => is_internal(db, *template),
        Arg::Constant(value, _) if value.pointers.iter().any(is_own) => true,
        _ => arg.any_type(&|ty| is_internal_type(db, ty)),
    }
}

fn is_internal_tag(db: &dyn Db, tag: Entity) -> bool {
    is_internal(db, tag)
        || matches!(
            naming(db, tag),
            Naming { name: Name::Unnamed(_) | Name::Closure(..), parent: Parent::Namespace(_), .. }
        )
}

fn is_internal_type(db: &dyn Db, ty: Ty) -> bool {
    // Each level of nested arguments would otherwise ask about all those below it.
    #[salsa::tracked(returns(copy), cycle_result = is_not)]
    fn internal_specialization(db: &dyn Db, tag: Entity, _: ()) -> bool {
        is_internal_tag(db, tag)
    }
    fn is_not(db: &dyn Db, _: salsa::Id, _: Entity, _: ()) -> bool {
        db.generations().end_current();
        false
    }
    ty.as_tag().is_some_and(|tag| {
        if tag.is_instantiated() { internal_specialization(db, tag, ()) } else { is_internal_tag(db, tag) }
    })
}

/// Whether a type is made of one that other units cannot name.
pub(crate) fn has_internal_type(db: &dyn Db, ty: Ty) -> bool {
    ty.any(&|part| is_internal_type(db, part))
}
