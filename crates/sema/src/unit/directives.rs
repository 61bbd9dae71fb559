//! What an object file has to say about symbols, besides defining them.

use kernc_intern::Symbol;
use kernc_source::Db;

use crate::decls::{
    Attributes, function_attributes, function_info, initial_value, variable_attributes, variable_info,
};
use crate::items::{View, item_namespace};
use crate::model::*;
use crate::names::{Binding, Want, namespace_bindings};

/// For a function or variable that the host's code defines or uses.
pub(super) fn directives(db: &dyn Db, target: Addressable) -> Vec<Directive> {
    let of = |attributes: &Attributes, is_defined| match attributes.alias {
        _ if is_defined => attributes.section.map(Directive::Section),
        Some(name) if !attributes.weakref => Some(Directive::Alias(name)),
        _ => (attributes.weak || attributes.weakref).then_some(Directive::WeakReference),
    };
    match target {
        Addressable::Function(function) if let FunctionData::Declared(entity) = *function => Vec::from_iter(
            of(&function_attributes(db, entity, ()).value, function_info(db, function).is_defined),
        ),
        Addressable::Variable(variable) if let VariableData::Declared(entity) = *variable => {
            let own = of(&variable_attributes(db, entity), variable_info(db, variable).is_defined);
            own.into_iter()
                .chain(needs_thread_start(db, variable).then_some(Directive::ThreadStart))
                .collect()
        }
        Addressable::Variable(variable)
            if matches!(*variable, VariableData::Table(Table::Library(_), ..)) =>
        {
            vec![Directive::Reference]
        }
        Addressable::Variable(variable) => {
            Vec::from_iter(variable_info(db, variable).section.map(Directive::Section))
        }
        _ => Vec::new(),
    }
}

/// Whether a thread may have to run some unit's initializers before it uses the variable.
pub fn needs_thread_start(db: &dyn Db, variable: Variable) -> bool {
    let info = variable_info(db, variable);
    info.storage == Storage::Thread
        && matches!(*variable, VariableData::Declared(entity) if entity.dialect().is_cxx())
        && (!info.is_defined || initial_value(db, variable).is_dynamic)
}

/// What `alias` on this declaration names, if that has a plain name. It may have no other use.
pub(super) fn aliased(db: &dyn Db, declaration: Entity, name: Symbol) -> Option<Addressable> {
    let item = declaration.source.item;
    let first = |entity| crate::decls::first_declaration(db, entity);
    match *namespace_bindings(db, View::around(item), item_namespace(db, item), name, Want::Any).first()? {
        Binding::Function(function) => Some(Addressable::Function(first(function).into())),
        Binding::Variable(variable) => Some(Addressable::Variable(first(variable).into())),
        _ => None,
    }
}
