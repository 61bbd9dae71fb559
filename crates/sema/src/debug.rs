//! What only debug information asks about declarations.

use kernc_hir::{Access, ClassKey, DeclKind};
use kernc_intern::Symbol;
use kernc_source::Db;

pub use crate::classes::vtable_offset;
use crate::classes::{own_virtuals, virtual_base_slot};
use crate::decls::{
    bases, class_definition, class_layout, declared_type, enum_definition, enum_underlying, enumerators,
    first_declaration, members, naming,
};
use crate::items::{is_system, item_namespace, tree};
use crate::model::*;

/// A class or an enum, as far as it is known without its definition.
#[derive(Debug, PartialEq, Eq)]
pub struct Tag {
    pub parent: Parent,
    pub name: Option<Symbol>,
    pub is_union: bool,
    pub is_instantiated: bool,
}

/// What a class has besides its [`Layout`].
#[derive(Debug, PartialEq, Eq)]
pub struct Members {
    pub site: Site,
    /// Its template's parameters, and what they stand for.
    pub arguments: Vec<(Option<Symbol>, Arg)>,
    /// The direct ones, each with the place of its offset in the vtable.
    pub virtual_bases: Vec<(Entity, i64)>,
    pub virtual_functions: Vec<Function>,
    /// The public ones.
    pub typedefs: Vec<(Symbol, Ty)>,
}

pub struct Enumeration {
    pub underlying: Arithmetic,
    pub is_scoped: bool,
    pub values: Vec<(Symbol, i128)>,
}

/// What a user's item declares that may leave no trace in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traceless {
    Typedef(Namespace, Symbol, Ty),
    Enum(Ty),
    Constant(Variable),
}

/// Its name without its parent's, as gdb parses it. A lambda or an unnamed type has none.
pub fn own_name(db: &dyn Db, naming: &Naming) -> Option<Symbol> {
    if let Name::Unnamed(_) | Name::Closure(..) = naming.name {
        return None;
    }
    let plain = naming.unqualified(db);
    let args = naming.args.as_ref().map(|args| crate::display::args_text(db, args)).unwrap_or_default();
    let gap = if plain.ends_with('<') && !args.is_empty() { " " } else { "" };
    Some(Symbol::new(&format!("{plain}{gap}{}", args.replace(">>", "> >").replace(">>", "> >"))))
}

#[salsa::tracked]
pub fn tag(db: &dyn Db, entity: Entity, _: ()) -> Tag {
    let naming = naming(db, entity);
    Tag {
        parent: naming.parent,
        name: own_name(db, &naming),
        is_union: matches!(entity.decl(db).kind, DeclKind::Class { key: ClassKey::Union, .. }),
        is_instantiated: entity.is_instantiated(),
    }
}

/// `None` if the class is incomplete, or is a specialization that nothing has needed and that has errors.
#[salsa::tracked]
pub fn class_members(db: &dyn Db, class: Entity, _: ()) -> Option<Members> {
    let definition = class_definition(db, class, ()).value?;
    let layout = class_layout(db, class, ());
    if layout.problems.iter().any(Problem::is_error) {
        return None;
    }
    let (tree, parameters) = (class.tree(db), class.template().template_params(db).unwrap_or_default());
    let names = parameters.iter().map(|&parameter| tree[parameter].identifier());
    let virtual_bases = bases(db, class, ()).value.iter().filter(|base| base.is_virtual);
    let typedefs = members(db, class, |decl, _| {
        matches!(decl.kind, DeclKind::Typedef(_))
            && decl.access == Access::Public
            && decl.templates.is_empty()
    });
    let typedef = |typedef: Entity| Some((typedef.decl(db).identifier()?, valid_type(db, typedef)?));
    Some(Members {
        site: definition.site(db),
        arguments: names.zip(class.args.iter().flatten().cloned()).collect(),
        virtual_bases: virtual_bases.map(|it| (it.class, virtual_base_slot(db, class, it.class))).collect(),
        virtual_functions: if layout.value.is_dynamic { own_virtuals(db, class) } else { Vec::new() },
        typedefs: typedefs.into_iter().filter_map(typedef).collect(),
    })
}

fn valid_type(db: &dyn Db, entity: Entity) -> Option<Ty> {
    Some(declared_type(db, entity, ()).value).filter(|ty| !ty.has_error())
}

pub fn enumeration(db: &dyn Db, of: Entity) -> Enumeration {
    let (definition, values) = (enum_definition(db, of), &enumerators(db, of, ()).value.values);
    let (is_scoped, list) = match &definition.decl(db).kind {
        DeclKind::Enum { scoped, enumerators, .. } => (*scoped, enumerators.as_deref().unwrap_or_default()),
        _ => (false, &[][..]),
    };
    let tree = definition.tree(db);
    let values = list.iter().filter_map(|id| Some((tree[*id].identifier()?, *values.get(id)?))).collect();
    Enumeration { underlying: enum_underlying(db, of).0, is_scoped, values }
}

#[salsa::tracked]
pub fn traceless(db: &dyn Db, item: Item, _: ()) -> Vec<Traceless> {
    if is_system(db, item, ()) {
        return Vec::new();
    }
    let (tree, namespace) = (tree(db, item.head()), item_namespace(db, item));
    let declared = |&id: &kernc_hir::DeclId| {
        let (decl, entity) = (&tree[id], Entity::new(namespace.into(), item.head(), id));
        let is_plain = decl.name.as_ref().is_none_or(|path| path.as_plain().is_some());
        match decl.kind {
            _ if !decl.templates.is_empty() || !is_plain => None,
            DeclKind::Typedef(_) => {
                Some(Traceless::Typedef(namespace, decl.identifier()?, valid_type(db, entity)?))
            }
            DeclKind::Enum { enumerators: Some(_), .. } => {
                Some(Traceless::Enum(TyKind::Enum(first_declaration(db, entity)).into()))
            }
            DeclKind::Value { init: Some(_), .. } => {
                let variable = Variable::from(first_declaration(db, entity));
                let ty = valid_type(db, entity)?
                    .as_function()
                    .is_none()
                    .then(|| crate::variable_info(db, variable).ty)?;
                (ty.is_const() && !ty.is_aggregate()).then_some(Traceless::Constant(variable))
            }
            _ => None,
        }
    };
    tree.roots.iter().filter_map(declared).collect()
}
