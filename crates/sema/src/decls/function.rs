//! Functions: their types, sides, definitions and linkage, over all of their declarations.

use kernc_hir::{self as hir, DeclKind, Definition, Specifiers};
use kernc_intern::{Symbol, sym};
use kernc_ir::KernelParam;
use kernc_source::Db;

use super::redeclaration::declarations;
use super::special::implicit_signature;
use super::synthesized::{inferred_target, is_constexpr};
use super::{
    Attributes, declared_type, function_naming, has_internal_type, is_internal, redeclarations,
    synthesized_kind, validate_attributes,
};
use crate::checker::Checked;
use crate::expr::{invoke_name, literal_pointer};
use crate::items::is_extern_c;
use crate::model::*;
use crate::stmt::body;
use crate::templates::explicit_specialization;

fn function_of(result: Ty, params: Vec<Ty>) -> Ty {
    TyKind::Function(FunctionType::new(result, params)).into()
}

/// A function's type as it is declared, so perhaps with `auto`. An error if that is wrong.
pub(crate) fn signature(db: &dyn Db, function: Function) -> Ty {
    match *function {
        FunctionData::Declared(entity) => declared_type(db, entity, ()).value,
        FunctionData::Implicit(class, kind) => TyKind::Function(implicit_signature(db, class, kind)).into(),
        FunctionData::Inherited(_, target) | FunctionData::Entry(target, _) => signature(db, target),
        FunctionData::Block(owner, index) => body(db, owner, function_target(db, owner).first_side())
            .blocks
            .get(index as usize)
            .map_or_else(Ty::error, |block| block.signature),
        FunctionData::BlockKernel(invoke) => {
            function_of(Ty::void(), as_function(signature(db, invoke)).params.clone())
        }
        FunctionData::Initializer(_) => function_of(Ty::void(), vec![]),
        FunctionData::Finalizer(_) => function_of(Ty::void(), vec![Ty::void().pointer()]),
    }
}

/// Whether a declared function has `this`.
pub(crate) fn is_method(db: &dyn Db, entity: Entity) -> bool {
    let decl = entity.decl(db);
    let allocates = decl.identifier().is_some_and(|name| {
        matches!(name.as_str(), "operatornew" | "operatornew[]" | "operatordelete" | "operatordelete[]")
    });
    entity.scope.as_class().is_some()
        && !decl.specifiers.intersects(Specifiers::STATIC | Specifiers::FRIEND)
        && !allocates
}

pub(crate) fn states_side(decl: &hir::Decl) -> bool {
    decl.has_attribute(sym!("host")) || decl.has_attribute(sym!("device"))
}

/// The sides that one declaration states. `None` for a member's definition that leaves them to the class.
pub(crate) fn declared_target(db: &dyn Db, entity: Entity) -> Option<Target> {
    let (decl, dialect) = (entity.decl(db), entity.dialect());
    if !dialect.is_cuda() {
        return Some(if dialect.is_opencl() { Target::Device } else { Target::Host });
    }
    let is_defaulted = matches!(
        decl.kind,
        DeclKind::Value { definition: Some(Definition::Default | Definition::Delete), .. }
    );
    Some(match (decl.has_attribute(sym!("host")), decl.has_attribute(sym!("device"))) {
        _ if decl.has_attribute(sym!("global")) => Target::Global,
        (true, true) => Target::HostDevice,
        (false, true) => Target::Device,
        (true, false) => Target::Host,
        _ if let Some(closure) = entity.scope.as_class().and_then(Entity::closure) => closure.target,
        _ if decl.name.as_ref().is_some_and(hir::Path::is_qualified) => return None,
        _ if is_defaulted || decl.specifiers.contains(Specifiers::CONSTEXPR) => Target::HostDevice,
        _ => Target::Host,
    })
}

/// The sides of a function, which its first declaration and its definition decide.
pub(crate) fn function_target(db: &dyn Db, function: Function) -> Target {
    let entity = function.entity();
    match *function {
        _ if entity.dialect().is_opencl() => Target::Device,
        _ if !entity.dialect().is_cuda() => Target::Host,
        FunctionData::Declared(_) if synthesized_kind(db, function).is_some() => {
            // A keyword that contradicts what the member calls is ignored, as nvcc ignores any there.
            let (inferred, stated) = (
                inferred_target(db, function),
                declared_target(db, entity).filter(|_| states_side(entity.decl(db))),
            );
            stated
                .filter(|&stated| stated == Target::HostDevice || inferred == Target::HostDevice)
                .unwrap_or(inferred)
        }
        FunctionData::Declared(_) => match declared_target(db, entity).unwrap_or(Target::Host) {
            first @ (Target::Global | Target::HostDevice) => first,
            first => function_definition(db, entity, ())
                .and_then(|definition| declared_target(db, definition))
                .filter(|&target| target == Target::HostDevice)
                .unwrap_or(first),
        },
        FunctionData::Implicit(..) | FunctionData::Inherited(..) => inferred_target(db, function),
        FunctionData::Block(owner, _) | FunctionData::BlockKernel(owner) | FunctionData::Entry(owner, _) => {
            function_target(db, owner)
        }
        FunctionData::Initializer(variable) | FunctionData::Finalizer(variable) => match *variable {
            VariableData::Declared(_)
                if !matches!(super::storage(db, entity), Storage::Host | Storage::Thread) =>
            {
                Target::Device
            }
            _ => Target::Host,
        },
    }
}

/// Whether an entry is the function's own code again. Nothing can hand variable arguments on.
pub fn shares_body(db: &dyn Db, function: Function, entry: Entry) -> bool {
    match entry {
        Entry::BaseObject => true,
        Entry::Deleting => false,
        Entry::Thunk { .. } => as_function(signature(db, function)).variadic,
    }
}

fn undefined(db: &dyn Db, _: salsa::Id, _: Entity, _: ()) -> Option<Entity> {
    db.generations().end_current();
    None
}

/// The declaration with the function's body, bound to its arguments.
#[salsa::tracked(returns(copy), cycle_result = undefined)]
pub(crate) fn function_definition(db: &dyn Db, function: Entity, _: ()) -> Option<Entity> {
    let is_definition = |entity: &Entity| entity.decl(db).is_definition();
    if function.args.is_some() {
        let explicit = explicit_specialization(db, function);
        if !explicit.is_empty() {
            return explicit.into_iter().find(is_definition);
        }
    }
    if is_definition(&function) && !function.scope.is_instantiated() {
        return Some(function);
    }
    // A member that is specialized for one class comes after the general definition, or replaces it.
    let mut definitions =
        redeclarations(db, function.template(), ()).value.iter().copied().filter(is_definition);
    let specialized =
        definitions.clone().find(|entity| entity.decl(db).templates.first().is_some_and(Vec::is_empty));
    specialized.or_else(|| definitions.next()).map(|definition| definition.with_args(function.args.clone()))
}

#[salsa::tracked(cycle_result = crate::checker::cyclic)]
pub(crate) fn function_attributes(db: &dyn Db, function: Entity, _: ()) -> Checked<Attributes> {
    let mut all = Checked::<Attributes>::default();
    for declaration in declarations(db, function) {
        let own = validate_attributes(db, declaration, ());
        all.value.merge(&own.value);
        all.problems.extend_from_slice(&own.problems);
    }
    all
}

pub(crate) fn has_c_linkage(db: &dyn Db, entity: Entity) -> bool {
    let specifiers = entity.decl(db).specifiers;
    let is_inherited =
        !specifiers.contains(Specifiers::EXTERN_CXX) && is_extern_c(db, entity.source.item, ());
    entity.scope.as_class().is_none()
        && entity.args.is_none()
        && (specifiers.contains(Specifiers::EXTERN_C) || is_inherited)
}

fn is_static(db: &dyn Db, function: Entity) -> bool {
    function.scope.as_class().is_none()
        && declarations(db, function).any(|other| other.decl(db).specifiers.contains(Specifiers::STATIC))
}

/// Unlike [`function_info`], this never depends on the body.
pub(crate) fn function_linkage(db: &dyn Db, function: Function) -> Linkage {
    let function = match *function {
        FunctionData::Declared(entity) => entity,
        FunctionData::Entry(target, entry) => {
            return match (function_linkage(db, target), entry) {
                // Any unit with a vtable that needs it has a copy.
                (Linkage::External | Linkage::Weak, Entry::Thunk { .. }) => Linkage::Shared,
                (linkage, _) => linkage,
            };
        }
        FunctionData::Implicit(class, _) if !is_internal(db, class) => return Linkage::Shared,
        FunctionData::Inherited(class, constructor)
            if !is_internal(db, class) && !is_internal(db, constructor.entity()) =>
        {
            return Linkage::Shared;
        }
        _ => return Linkage::Internal,
    };
    let (definition, attributes) =
        (function_definition(db, function, ()), &function_attributes(db, function, ()).value);
    let specifiers = || declarations(db, function).map(|declaration| declaration.decl(db).specifiers);
    let is_inline =
        specifiers().any(|specifiers| specifiers.intersects(Specifiers::INLINE | Specifiers::CONSTEXPR));
    if is_static(db, function) || (is_internal(db, function) && !has_c_linkage(db, function)) {
        Linkage::Internal
    } else if attributes.weak {
        Linkage::Weak
    } else if function.dialect().is_cxx() {
        let is_shared = |definition: Entity| {
            let decl = definition.decl(db);
            decl.parent.is_some()
                || decl.templates.iter().any(|head| !head.is_empty())
                || decl.specifiers.contains(Specifiers::INLINE)
        };
        // Another unit's function with this link name takes another type. No header can name such a one.
        let takes_internal = || {
            function.source.item.is_user()
                && as_function(declared_type(db, function, ()).value)
                    .params
                    .iter()
                    .any(|&ty| has_internal_type(db, ty))
        };
        match is_inline || definition.is_some_and(is_shared) {
            true if takes_internal() => Linkage::Internal,
            true => Linkage::Shared,
            false => Linkage::External,
        }
    } else {
        // C's inline definition is no external one: a private copy serves. GNU's is the other way round.
        let is_only_inline = match attributes.gnu_inline {
            true => definition.is_some_and(|definition| {
                definition.decl(db).specifiers.contains(Specifiers::INLINE | Specifiers::EXTERN)
            }),
            false => specifiers().all(|specifiers| {
                specifiers & (Specifiers::INLINE | Specifiers::EXTERN) == Specifiers::INLINE
            }),
        };
        if is_only_inline && !attributes.is_kernel && definition.is_some() {
            Linkage::Internal
        } else {
            Linkage::External
        }
    }
}

fn kernel(db: &dyn Db, declaration: Entity, ty: &FunctionType, attributes: &Attributes) -> Kernel {
    let tree = declaration.tree(db);
    let written = declaration.decl(db).function_type(tree).map_or(&[][..], |function| &function.params);
    let describe = |(index, &ty): (usize, &Ty)| {
        let decl = written.get(index).map(|&param| &tree[param]);
        let pointee = ty.pointee();
        KernelParam {
            name: decl.and_then(hir::Decl::identifier).unwrap_or(sym!("")),
            type_name: Symbol::new(&crate::display::opencl_name(db, ty)),
            is_const: pointee
                .is_some_and(|to| to.is_const() || to.address_space() == Some(AddressSpace::Constant)),
            is_volatile: pointee.is_some_and(Ty::is_volatile),
            is_restrict: decl.is_some_and(|decl| decl.is_restrict(tree)),
        }
    };
    let hint = |ty: Ty| {
        let (element, lanes) = ty.as_vector().or(ty.as_number().map(|number| (number, 1)))?;
        use kernc_ir::Scalar::*;
        let by_size = if element.is_float() { [F16, F16, F32, F64] } else { [I8, I16, I32, I64] };
        Some(kernc_ir::Type { scalar: *by_size.get(element.size().ilog2() as usize)?, lanes })
    };
    Kernel {
        params: ty.params.iter().enumerate().map(describe).collect(),
        required_group_size: attributes.required_group_size,
        group_size_hint: attributes.group_size_hint,
        vector_type_hint: attributes.vector_type_hint.and_then(hint),
        max_threads: attributes.max_threads,
        min_blocks: attributes.min_blocks,
        max_registers: attributes.max_registers,
        is_block: false,
    }
}

pub fn function_info(db: &dyn Db, function: Function) -> &FunctionInfo {
    merged_function(db, function, ())
}

fn as_function(ty: Ty) -> &'static FunctionType {
    ty.as_function()
        .or_else(|| function_of(Ty::error(), vec![]).as_function())
        .expect("it was just made a function")
}

/// What all functions have in common, which is everything for one that has no declaration.
fn basic_info(db: &dyn Db, function: Function) -> FunctionInfo {
    FunctionInfo {
        naming: function_naming(db, function),
        plain_name: None,
        ty: as_function(signature(db, function)),
        pattern: None,
        this: None,
        target: function_target(db, function),
        linkage: function_linkage(db, function),
        is_static: false,
        inlining: Inlining::Allowed,
        kernel: None,
        is_noreturn: false,
        is_constexpr: false,
        is_defined: true,
        site: function.entity().site(db),
    }
}

fn cyclic_info(db: &dyn Db, _: salsa::Id, function: Function, _: ()) -> FunctionInfo {
    db.generations().end_current();
    basic_info(db, function)
}

#[salsa::tracked(cycle_result = cyclic_info)]
fn merged_function(db: &dyn Db, function: Function, _: ()) -> FunctionInfo {
    let mut info = basic_info(db, function);
    let entity = match *function {
        FunctionData::Declared(entity) => entity,
        FunctionData::Implicit(class, _) => {
            return FunctionInfo {
                this: Some(Ty::from(TyKind::Class(class)).pointer()),
                is_constexpr: is_constexpr(db, function),
                ..info
            };
        }
        FunctionData::Inherited(class, constructor) => {
            return FunctionInfo {
                this: Some(Ty::from(TyKind::Class(class)).pointer()),
                pattern: function_info(db, constructor).pattern,
                is_constexpr: is_constexpr(db, function),
                ..info
            };
        }
        FunctionData::Block(owner, index) => {
            return FunctionInfo {
                plain_name: Some(invoke_name(db, owner, index)),
                this: Some(literal_pointer()),
                ..info
            };
        }
        FunctionData::BlockKernel(_) => {
            return FunctionInfo {
                plain_name: Some(Symbol::new(&info.naming.display(db))),
                this: Some(literal_pointer()),
                kernel: Some(Kernel { is_block: true, ..Kernel::default() }),
                ..info
            };
        }
        FunctionData::Entry(target, entry) => {
            let own = function_info(db, target);
            let only_calls = matches!(entry, Entry::Thunk { .. }) && !shares_body(db, target, entry);
            return FunctionInfo {
                plain_name: None,
                linkage: info.linkage,
                is_defined: own.is_defined || only_calls,
                ..own.clone()
            };
        }
        FunctionData::Initializer(_) | FunctionData::Finalizer(_) => return info,
    };
    let (dialect, decl) = (entity.dialect(), entity.decl(db));
    let attributes = &function_attributes(db, entity, ()).value;
    let needs_own_copy = decl.specifiers.contains(Specifiers::CONSTEXPR)
        || info.ty.result.has_auto()
        || attributes.inlining == Inlining::Always
        || info.target != Target::Host
        || synthesized_kind(db, function).is_some();
    let definition = function_definition(db, entity, ()).filter(|&definition| {
        needs_own_copy
            || !crate::templates::is_instantiated_elsewhere(db, entity)
            || crate::templates::is_worth_inlining(db, definition, info.naming.name)
    });
    if let Some(definition) = definition.filter(|_| !dialect.is_cxx()) {
        info.ty = as_function(declared_type(db, definition, ()).value);
    }
    if info.ty.result.has_auto() && definition.is_some() {
        let result = body(db, function, info.target.first_side()).deduced_result.unwrap_or_default();
        info.ty = as_function(TyKind::Function(FunctionType { result, ..info.ty.clone() }).into());
    }
    let class = entity.scope.as_class().filter(|_| is_method(db, entity));
    let is_static = is_static(db, entity);
    let is_main = decl.identifier() == Some(sym!("main"))
        && info.naming.parent == Parent::Namespace(Namespace::global());
    let is_plain = match dialect.is_cxx() {
        true => is_main || (!is_static && declarations(db, entity).any(|other| has_c_linkage(db, other))),
        false => !decl.has_attribute(sym!("overloadable")),
    };
    let is_kernel = attributes.is_kernel || info.target == Target::Global;
    FunctionInfo {
        plain_name: attributes.link_name().or(decl.identifier().filter(|_| is_plain)),
        pattern: entity
            .args
            .as_ref()
            .and_then(|_| declared_type(db, entity.template(), ()).value.as_function()),
        this: class.map(|class| Ty::from(TyKind::Class(class)).qualified(info.ty.qualifiers & CV).pointer()),
        is_static,
        inlining: attributes.inlining,
        kernel: is_kernel.then(|| kernel(db, definition.unwrap_or(entity), info.ty, attributes)),
        is_noreturn: attributes.noreturn,
        is_constexpr: is_constexpr(db, function),
        is_defined: definition.is_some(),
        site: definition.unwrap_or(entity).site(db),
        ..info
    }
}
