//! Variables at namespace and class scope: their types, storage, linkage and first values.

use kernc_hir::{self as hir, Specifiers};
use kernc_intern::sym;
use kernc_source::{Db, Dialect, Side};

use super::function::has_c_linkage;
use super::redeclaration::declarations;
use super::{Attributes, declared_type, function_target, is_internal, naming, validate_attributes};
use crate::checker::{Checked, Checker, cyclic};
use crate::model::*;
use crate::stmt::body;
use crate::templates::chosen_specialization;

/// Where a declaration puts a variable that is not automatic.
pub(crate) fn declared_storage(decl: &hir::Decl, ty: impl FnOnce() -> Ty, dialect: Dialect) -> Storage {
    if dialect.is_opencl() {
        return match ty().address_space() {
            Some(AddressSpace::Constant) => Storage::Constant,
            Some(AddressSpace::Local) => Storage::Shared,
            _ => Storage::Device,
        };
    }
    let has = |name| dialect.is_cuda() && decl.has_attribute(name);
    match decl.specifiers {
        specifiers if has(sym!("shared")) && specifiers.contains(Specifiers::EXTERN) => {
            Storage::DynamicShared
        }
        _ if has(sym!("shared")) => Storage::Shared,
        _ if has(sym!("device")) || has(sym!("constant")) => Storage::Device,
        specifiers if specifiers.contains(Specifiers::THREAD_LOCAL) => Storage::Thread,
        _ => Storage::Host,
    }
}

pub(crate) fn storage(db: &dyn Db, variable: Entity) -> Storage {
    let ty = || declared_type(db, variable, ()).value;
    let is_global = variable.dialect().is_cuda() && matches!(*variable.scope, ScopeData::Namespace(_));
    match declared_storage(variable.decl(db), ty, variable.dialect()) {
        Storage::Host if is_global && is_texture_reference(db, ty()) => Storage::Device,
        storage => storage,
    }
}

/// Such a variable is the device's without a keyword, and its stand-in on the host holds its settings.
pub fn is_texture_reference(db: &dyn Db, ty: Ty) -> bool {
    ty.as_class().is_some_and(|class| class.decl(db).has_attribute(sym!("device_builtin_texture_type")))
}

/// The declaration with the initializer, or else one that defines the variable without.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn variable_definition(db: &dyn Db, variable: Entity, _: ()) -> Checked<Option<Entity>> {
    if variable.args.is_some() {
        let chosen = chosen_specialization(db, variable, ());
        if chosen.value.is_some() || !chosen.problems.is_empty() {
            return chosen.clone();
        }
    }
    let defines = |entity: &Entity| {
        let decl = entity.decl(db);
        match decl.parent {
            _ if decl.has_attribute(sym!("alias")) || decl.has_attribute(sym!("weakref")) => false,
            Some(_) => decl.specifiers.intersects(Specifiers::INLINE | Specifiers::CONSTEXPR),
            None => !decl
                .specifiers
                .intersects(Specifiers::EXTERN | Specifiers::EXTERN_C | Specifiers::EXTERN_CXX),
        }
    };
    // The last one, since a member's specialization follows its general definition.
    let initialized = declarations(db, variable).rfind(|entity| entity.decl(db).has_initializer());
    Checked { value: initialized.or_else(|| declarations(db, variable).rfind(defines)), problems: Vec::new() }
}

/// The checked code of the variable's initializer.
fn initializer(db: &dyn Db, variable: Entity) -> &Body {
    let function = Function::intern(FunctionData::Initializer(variable.into()));
    body(db, function, if function_target(db, function) == Target::Host { Side::Host } else { Side::Device })
}

/// The complete type, as all declarations and the initializer give it.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn variable_type(db: &dyn Db, variable: Entity, _: ()) -> Checked<Ty> {
    let definition = variable_definition(db, variable, ()).value;
    let mut checked = Checked::clone(declared_type(db, definition.unwrap_or(variable), ()));
    let is_unsized = |ty: Ty| matches!(ty.kind(), TyKind::Array(_, None));
    if is_unsized(checked.value) {
        let mut types = declarations(db, variable).map(|other| declared_type(db, other, ()).value);
        checked.value = types.find(|&ty| !is_unsized(ty)).unwrap_or(checked.value);
    }
    if (is_unsized(checked.value) || checked.value.has_auto() || checked.value.is_block())
        && definition.is_some()
    {
        let initializer = initializer(db, variable);
        checked.value = initializer.deduced_result.unwrap_or_default();
        if checked.value.is_error() {
            checked.problems.clone_from(&initializer.problems);
        }
    }
    if variable.dialect().is_opencl() && checked.value.address_space().is_none() {
        checked.value = checked.value.qualified(Qualifiers::GLOBAL);
    }
    checked
}

pub fn variable_info(db: &dyn Db, variable: Variable) -> &VariableInfo {
    match *variable {
        VariableData::Declared(entity) => merged_variable(db, entity, ()),
        VariableData::Table(table, side, near) => crate::classes::table_info(db, table, side, near),
        VariableData::Local(function, side, index) => &local_static(db, function, side, index).0,
    }
}

pub fn initial_value(db: &dyn Db, variable: Variable) -> &InitialValue {
    match *variable {
        VariableData::Declared(entity) => &checked_initial_value(db, entity, ()).value,
        VariableData::Table(table, side, near) => crate::classes::table_value(db, table, side, near),
        VariableData::Local(function, side, index) => &local_static(db, function, side, index).1,
    }
}

fn local_static(db: &dyn Db, function: Function, side: Side, index: u32) -> &(VariableInfo, InitialValue) {
    // An older revision's variable can be asked about while its users are verified.
    static REMOVED: std::sync::OnceLock<(VariableInfo, InitialValue)> = std::sync::OnceLock::new();
    let removed = || {
        let naming = Naming::unnamed();
        let (ty, site) = (Ty::error(), function.entity().site(db));
        let (storage, linkage) = (Storage::Host, Linkage::Internal);
        (
            VariableInfo {
                naming,
                plain_name: None,
                section: None,
                ty,
                align: 1,
                storage,
                linkage,
                is_defined: false,
                site,
            },
            InitialValue::default(),
        )
    };
    body(db, function, side).statics.get(index as usize).unwrap_or_else(|| REMOVED.get_or_init(removed))
}

/// Those of all its declarations.
pub(crate) fn variable_attributes(db: &dyn Db, variable: Entity) -> Attributes {
    let mut attributes = Attributes::default();
    declarations(db, variable).for_each(|other| attributes.merge(&validate_attributes(db, other, ()).value));
    attributes
}

pub(super) fn variable_linkage(db: &dyn Db, variable: Entity, ty: Ty) -> Linkage {
    let (parent, is_cxx) = (naming(db, variable).parent, variable.dialect().is_cxx());
    let specifiers: Specifiers = declarations(db, variable).map(|other| other.decl(db).specifiers).collect();
    let is_member = matches!(parent, Parent::Class(_));
    let is_exported = specifiers.intersects(Specifiers::EXTERN | Specifiers::EXTERN_C | Specifiers::INLINE)
        || variable.args.is_some();
    // A sampler is only ever used as a constant.
    let is_private = specifiers.contains(Specifiers::STATIC)
        || variable.decl(db).is_anonymous_record()
        || ty.as_opaque().is_some()
        || (is_cxx && ty.is_const() && !ty.is_volatile() && !is_exported);
    let is_shared =
        is_member && declarations(db, variable).all(|declaration| declaration.decl(db).parent.is_some());
    match () {
        _ if (is_private && !is_member) || matches!(parent, Parent::Function(_)) => Linkage::Internal,
        _ if is_internal(db, variable) && !has_c_linkage(db, variable) => Linkage::Internal,
        _ if variable_attributes(db, variable).weak => Linkage::Weak,
        _ if is_shared || variable.is_instantiated() || specifiers.contains(Specifiers::INLINE) => {
            Linkage::Shared
        }
        _ => Linkage::External,
    }
}

/// An attribute can ask for the alignment of its own variable. The attribute's query reports that.
fn cyclic_variable(db: &dyn Db, _: salsa::Id, variable: Entity, _: ()) -> VariableInfo {
    db.generations().end_current();
    VariableInfo {
        naming: naming(db, variable),
        plain_name: None,
        section: None,
        ty: Ty::error(),
        align: 1,
        storage: Storage::Host,
        linkage: Linkage::Internal,
        is_defined: false,
        site: variable.site(db),
    }
}

#[salsa::tracked(cycle_result = cyclic_variable)]
fn merged_variable(db: &dyn Db, variable: Entity, _: ()) -> VariableInfo {
    let definition = variable_definition(db, variable, ()).value;
    let (ty, storage, naming) =
        (variable_type(db, variable, ()).value, storage(db, variable), naming(db, variable));
    let (attributes, linkage) = (variable_attributes(db, variable), variable_linkage(db, variable, ty));
    let is_plain = match variable.dialect().is_cxx() {
        true => {
            linkage != Linkage::Internal && declarations(db, variable).any(|other| has_c_linkage(db, other))
        }
        false => naming.parent == Parent::Namespace(Namespace::global()),
    };
    let chosen = definition.unwrap_or(variable);
    let align = Checker::of(db, chosen).declared_alignment(chosen.decl(db), ty);
    VariableInfo {
        plain_name: attributes.link_name().or(variable.decl(db).identifier().filter(|_| is_plain)),
        section: attributes.section,
        naming,
        ty,
        align: storage_alignment(db, ty, align.max(attributes.aligned.unwrap_or(1))),
        storage,
        linkage,
        is_defined: definition.is_some_and(|it| {
            it.decl(db).parent.is_some() || !crate::templates::is_instantiated_elsewhere(db, variable)
        }),
        site: chosen.site(db),
    }
}

/// The x86-64 ABI aligns an array variable of 16 bytes or more to 16. Device code that reads an
/// array as wider elements relies on the like.
pub(crate) fn storage_alignment(db: &dyn Db, ty: Ty, declared: u32) -> u32 {
    if ty.is_array() && super::size_of(db, ty) >= 16 { declared.max(16) } else { declared }
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn checked_initial_value(db: &dyn Db, variable: Entity, _: ()) -> Checked<InitialValue> {
    if variable_definition(db, variable, ()).value.is_none() {
        return Checked::default();
    }
    let initializer = initializer(db, variable);
    Checked {
        value: initializer.initial_value.clone().unwrap_or_default(),
        problems: initializer.problems.clone(),
    }
}
