//! Decides what one side of a unit emits: its roots, and all that they refer to after inlining.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use kernc_intern::Symbol;
use kernc_ir::{self as ir, AddressSpace, Global, Linkage};
use kernc_lower::{self as lower, Lowered};
use kernc_sema::{self as sema, Addressable, Function, Site, Storage};
use kernc_source::{Db, Side, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Errors;
use crate::code::Body;
use crate::definitions::{final_ir, inlined, lowered, lowered_variable};
use crate::ptx::Found;

/// The largest constant that each of its kernels gets a copy of.
const MAX_COPIED_BYTES: u64 = 4096;

/// The order of each list follows from the source alone.
#[derive(Default)]
pub(crate) struct Module<'db> {
    pub functions: Vec<Member<'db>>,
    pub globals: Vec<Cow<'db, Global>>,
    /// The globals that the CUDA runtime is told of: the `__device__` and `__constant__` variables, and
    /// all that start out with pointers, which it has to set up. On the host, the former's stand-ins.
    pub device_variables: Vec<&'db Global>,
}

pub(crate) struct Member<'db> {
    pub function: Body,
    pub ir: &'db ir::Function,
    pub references: &'db [Symbol],
}

impl Member<'_> {
    pub fn is_kernel(&self) -> bool {
        self.ir.kernel.is_some()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Item<'db> {
    Function(Function),
    Variable(&'db Global, Site),
    Unnamed(&'db Global),
    Line(Site),
}

/// All that one side defines.
struct Definitions<'db> {
    items: FxHashMap<Symbol, Item<'db>>,
    roots: Vec<Symbol>,
    device_variables: Vec<&'db Global>,
}

impl<'db> Module<'db> {
    pub fn gather(db: &'db dyn Db, unit: Unit, side: Side, errors: &mut Errors) -> Self {
        Self::gather_among(db, unit, side, errors).0
    }

    /// The device's, and what each name stands for that its code could have had.
    pub fn gather_device(
        db: &'db dyn Db,
        unit: Unit,
        errors: &mut Errors,
    ) -> (Self, impl Fn(Symbol) -> Option<Found<'db>> + use<'db>) {
        let (module, items) = Self::gather_among(db, unit, Side::Device, errors);
        let find = move |name| {
            Some(match *items.get(&name)? {
                Item::Function(function) => Found::Function(Body::Written(function)),
                Item::Variable(global, _) | Item::Unnamed(global) => Found::Global(Cow::Borrowed(global)),
                Item::Line(site) => {
                    Found::Global(Cow::Owned(lower::line_global(db, name, site, Side::Device)))
                }
            })
        };
        (module, find)
    }

    fn gather_among(
        db: &'db dyn Db,
        unit: Unit,
        side: Side,
        errors: &mut Errors,
    ) -> (Self, FxHashMap<Symbol, Item<'db>>) {
        let _span = tracing::info_span!("gather").entered();
        let Definitions { items, roots: mut queue, device_variables } =
            Definitions::new(db, unit, side, errors);
        let is_closed = side == Side::Device && unit.dialect().is_cuda() && !unit.options.is_relocatable;
        let mut module = Module { device_variables, ..Module::default() };
        let mut seen: FxHashSet<Symbol> = queue.iter().copied().collect();
        let (mut next, root_count) = (0, queue.len());
        while let Some(&name) = queue.get(next) {
            next += 1;
            let item = items[&name];
            let references = match item {
                Item::Function(function) => module.add_function(db, function, side, errors).into(),
                Item::Variable(global, _) | Item::Unnamed(global) => {
                    module.globals.push(Cow::Borrowed(global));
                    // The roots are device variables already.
                    if is_closed && next > root_count && !global.relocations.is_empty() {
                        module.device_variables.push(global);
                    }
                    global.relocations.iter().map(|relocation| relocation.target).collect()
                }
                Item::Line(site) => {
                    module.globals.push(Cow::Owned(lower::line_global(db, name, site, side)));
                    Cow::default()
                }
            };
            for &reference in references.iter().filter(|&&reference| seen.insert(reference)) {
                if items.contains_key(&reference) {
                    queue.push(reference);
                } else if is_closed {
                    report_undefined(db, &items, item, reference, errors);
                }
            }
        }
        if is_closed {
            module.resolve_calls(errors);
        }
        (module, items)
    }

    /// Gives what it refers to.
    fn add_function(
        &mut self,
        db: &'db dyn Db,
        function: Function,
        side: Side,
        errors: &mut Errors,
    ) -> &'db [Symbol] {
        let references = &inlined(db, function, side).references;
        match (final_ir(db, function, side), lowered(db, function, side)) {
            (Ok(ir), _) => self.functions.push(Member { function: Body::Written(function), ir, references }),
            (_, Err((site, message))) => errors.add(side, *site, message),
            (Err(why), _) => errors.cannot_compile(side, Body::Written(function), &why),
        }
        references
    }
}

impl<'db> Definitions<'db> {
    fn new(db: &'db dyn Db, unit: Unit, side: Side, errors: &mut Errors) -> Self {
        let program = sema::program(db, unit);
        let mut all = Self { items: FxHashMap::default(), roots: Vec::new(), device_variables: Vec::new() };
        let mut define = |all: &mut Self, name, item, linkage, site, is_root| match all.items.entry(name) {
            Entry::Vacant(entry) => {
                entry.insert(item);
                all.roots.extend((is_root || is_exported(unit, side, linkage)).then_some(name));
            }
            Entry::Occupied(entry) if linkage == Linkage::Shared || *entry.get() == item => {}
            Entry::Occupied(_) => {
                errors.add(side, site, format!("another definition has the same mangled name '{name}'"))
            }
        };
        for &(function, _) in program.functions.iter().filter(|(_, on)| *on == side) {
            let info = sema::function_info(db, function);
            let name = lower::function_symbol(db, function);
            define(&mut all, name, Item::Function(function), info.linkage, info.site, info.kernel.is_some());
            if let Ok(definition) = lowered(db, function, side) {
                all.add_unnamed(&definition.lowered);
            }
        }
        for &(variable, _) in program.variables.iter().filter(|(_, on)| *on == side) {
            let Some(lowered) = lowered_variable(db, variable, side) else { continue };
            let (info, global) = (sema::variable_info(db, variable), &lowered.definition);
            // The host can name it, whatever the kernels use.
            let is_device = info.storage == Storage::Device && unit.dialect().is_cuda();
            if is_device && !all.items.contains_key(&global.name) {
                all.device_variables.push(global);
            }
            define(
                &mut all,
                global.name,
                Item::Variable(global, info.site),
                info.linkage,
                info.site,
                is_device,
            );
            all.add_unnamed(lowered);
        }
        all
    }

    fn add_unnamed<T>(&mut self, owner: &'db Lowered<T>) {
        self.items.extend(owner.globals.iter().map(|global| (global.name, Item::Unnamed(global))));
        self.items.extend(owner.lines.iter().map(|&(name, site)| (name, Item::Line(site))));
    }
}

/// Declarations in two namespaces can have one link name. Their code would disagree about its address space.
pub(crate) fn report_other_memories(db: &dyn Db, unit: Unit, errors: &mut Errors) {
    let program = sema::program(db, unit);
    let mut storages = FxHashMap::default();
    for &(variable, _) in program.variables.iter().filter(|(_, on)| *on == Side::Device) {
        let (name, info) = (lower::variable_symbol(db, variable), sema::variable_info(db, variable));
        if matches!(info.storage, Storage::Device | Storage::Constant | Storage::Shared)
            && *storages.entry(name).or_insert(info.storage) != info.storage
        {
            errors.add(
                Side::Device,
                info.site,
                format!("'{name}' is also declared in another kind of memory"),
            );
        }
    }
}

/// Whether each kernel that uses `global` can have one of its own.
pub(crate) fn can_copy(global: &Global, known_to_host: &FxHashSet<Symbol>) -> bool {
    global.space == AddressSpace::Local
        || (global.read_only && global.size <= MAX_COPIED_BYTES && !known_to_host.contains(&global.name))
}

/// The host keeps all, for the linker to sort out. OpenCL C and relocatable device code are linked too.
pub(crate) fn is_exported(unit: Unit, side: Side, linkage: Linkage) -> bool {
    side == Side::Host
        || (unit.options.is_relocatable && linkage != Linkage::Internal)
        || (unit.dialect().is_opencl() && matches!(linkage, Linkage::External | Linkage::Weak))
}

/// Reports that device code in `user` refers to `name`, at the use if it can be found.
fn report_undefined(
    db: &dyn Db,
    items: &FxHashMap<Symbol, Item>,
    user: Item,
    name: Symbol,
    errors: &mut Errors,
) {
    let site_of = |item| match item {
        Item::Function(function) => Some(sema::function_info(db, function).site),
        Item::Variable(_, site) | Item::Line(site) => Some(site),
        Item::Unnamed(_) => None,
    };
    let described = |&(used, site): &(Addressable, Site)| match used {
        Addressable::Function(function) if lower::function_symbol(db, function) == name => {
            Some((format!("function '{}'", sema::function_name(db, function)), site))
        }
        Addressable::Variable(variable) if lower::variable_symbol(db, variable) == name => {
            let sema::Name::Identifier(name) = sema::variable_info(db, variable).naming.name else {
                return None;
            };
            Some((format!("variable '{name}'"), site))
        }
        _ => None,
    };
    let find_use = || {
        let Item::Function(function) = user else { return None };
        // The use may be in a callee that was inlined.
        let ir = final_ir(db, function, Side::Device).ok()?;
        let value = ir.listed().find(|&value| ir[value].op.symbol() == Some(name))?;
        let &Item::Function(written_in) = items.get(&ir[value].origin.function()?)? else { return None };
        sema::body(db, written_in, Side::Device).uses.iter().find_map(described)
    };
    let (what, site) =
        find_use().map_or_else(|| (format!("'{name}'"), site_of(user)), |(what, site)| (what, Some(site)));
    let message = format!(
        "undefined reference to device {what}; if another file defines it, compile both with -dc or -rdc=true"
    );
    match site {
        Some(site) => errors.add(Side::Device, site, message),
        None => errors.list.push(kernc_source::Diagnostic::error(message, None)),
    }
}
