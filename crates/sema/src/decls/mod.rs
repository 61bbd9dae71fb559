//! What declarations mean: one query for each thing that can be asked about one of them.

mod abi_tags;
mod alignment;
mod attributes;
mod class;
mod complete;
mod enums;
mod function;
mod inherited;
mod layout;
mod managed;
mod naming;
mod noexcept;
mod redeclaration;
mod special;
mod synthesized;
mod typedefs;
mod variable;

pub use abi_tags::{abi_tags, namespace_abi_tags};
pub(crate) use attributes::{Attributes, DEFAULT_PRIORITY, Subject, validate_attributes};
pub(crate) use class::{
    base_distance, bases, class_definition, constructors, conversion_functions, destructor, has_virtual_base,
    is_aggregate, is_final, members,
};
pub(crate) use enums::{enum_definition, enum_underlying, enumerators, fixed_underlying, is_scoped};
pub(crate) use function::{
    declared_target, function_attributes, function_definition, function_linkage, function_target,
    has_c_linkage, is_method, signature, states_side,
};
pub use function::{function_info, shares_body};
pub(crate) use inherited::{checked_inherited_bases, inherited_bases, inherits_constructors};
use kernc_hir::{self as hir, DeclId, DeclKind};
use kernc_source::Db;
pub(crate) use layout::{FieldPlace, base_offsets, class_layout, find_field};
pub use layout::{align_of, layout, size_of};
pub use managed::{is_in_constant_bank, is_managed};
pub use naming::naming;
pub(crate) use naming::{function_naming, has_internal_type, is_internal};
pub use noexcept::is_noexcept;
pub(crate) use redeclaration::{
    are_on_opposite_sides, first_declaration, out_of_line, redeclarations, same_function,
};
pub(crate) use special::{implicit_members, source_param, special_kind, special_members, synthesized_kind};
pub use synthesized::passes_by_address;
pub(crate) use synthesized::{explain_obstacle, has_trivial, is_deleted, is_ignored_move, trivial_kind};
pub(crate) use variable::{
    checked_initial_value, declared_storage, storage, storage_alignment, variable_attributes,
    variable_definition, variable_type,
};
pub use variable::{initial_value, is_texture_reference, variable_info};

use crate::checker::Checker;
use crate::items;
use crate::model::*;
use crate::names::order::Dated;
use crate::templates::placeholders;

impl Entity {
    pub(crate) fn tree(self, db: &dyn Db) -> &hir::Tree {
        items::tree(db, self.source)
    }

    pub(crate) fn decl(self, db: &dyn Db) -> &hir::Decl {
        &self.tree(db)[self.decl]
    }

    pub(crate) fn site(self, db: &dyn Db) -> Site {
        Site { source: self.source, pos: self.decl(db).pos }
    }

    /// Its own template parameters. Those of the classes that qualify its name are in its scope.
    pub(crate) fn template_params(self, db: &dyn Db) -> Option<&[DeclId]> {
        let outer =
            self.scope.ancestors().take_while(|scope| matches!(**scope, ScopeData::Template { .. })).count();
        self.decl(db).templates.get(outer).map(Vec::as_slice)
    }

    pub(crate) fn is_template(self, db: &dyn Db) -> bool {
        self.args.is_none() && self.template_params(db).is_some_and(|params| !params.is_empty())
    }

    /// Its scope, with its first template parameters bound to `args`.
    pub(crate) fn scope_with(self, db: &dyn Db, args: &[Arg]) -> Scope {
        let tree = self.tree(db);
        let names =
            self.template_params(db).unwrap_or_default().iter().map(|&param| tree[param].identifier());
        Scope::intern(ScopeData::Template {
            parent: self.scope,
            params: names.zip(args.iter().cloned()).collect(),
        })
    }

    /// The scope of the names in its declaration. A template itself gets placeholders for arguments.
    pub(crate) fn inner_scope(self, db: &dyn Db) -> Scope {
        match &self.args {
            Some(args) => self.scope_with(db, args),
            None if self.is_template(db) => self.scope_with(db, &placeholders(db, self)),
            None => self.scope,
        }
    }
}

/// The type that one declaration of a function, variable, field or typedef states.
#[salsa::tracked(cycle_result = Dated::cyclic)]
pub(crate) fn declared_type(db: &dyn Db, entity: Entity, _: ()) -> Dated<Ty> {
    Dated::new(db, entity, resolve_declared_type)
}

impl Checker<'_> {
    /// The type of an alias or function template's specialization, which is substituted at `pos`.
    pub fn substituted_type(&mut self, entity: Entity, pos: kernc_hir::Pos) -> Ty {
        let db = self.db;
        let checked =
            self.deeper(|cx| cx.substituted(entity, || declared_type(db, entity, ()), resolve_declared_type));
        self.adopt(&checked.problems, entity, pos);
        checked.value
    }
}

fn resolve_declared_type(cx: &mut Checker<'_>, entity: Entity) -> Ty {
    let decl = entity.decl(cx.db);
    if let Some(function) = decl.function_type(cx.tree).filter(|function| function.is_trailing) {
        cx.declare_this_for_signature(entity, function);
    }
    match decl.kind {
        DeclKind::Class { .. } => TyKind::Class(entity).into(),
        _ => cx.type_of_variable(decl),
    }
}

impl Item {
    /// One of the declarations in it that are members of its namespace.
    pub(crate) fn entity(self, db: &dyn Db, decl: DeclId) -> Entity {
        Entity::new(items::item_namespace(db, self).into(), self.head(), decl)
    }
}
