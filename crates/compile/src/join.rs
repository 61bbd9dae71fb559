//! Joins the device IR of several units: gives each name one definition, and inlines across units.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use kernc_intern::{Symbol, interned};
use kernc_ir::passes::{self, Policy};
use kernc_ir::{self as ir, AddressSpace, Global, Linkage, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::definitions::{CUDA_DEVICE_LEVEL, optimize};
use crate::names::{demangled, in_unit};
use crate::relocatable::Relocatable;
use crate::{debug, work};

/// A function that is ready for the back ends.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct JoinedData {
    pub function: ir::Function,
    pub references: Vec<Symbol>,
    /// The `__shared__` variables among those.
    pub shared: Vec<Global>,
    /// What PTX gets instead, if that differs.
    pub for_ptx: Option<ir::Function>,
    /// The `__constant__` variables that PTX refers to.
    pub constants: Vec<Symbol>,
}

impl Hash for JoinedData {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.function.name, self.function.insts.len()).hash(state);
    }
}

interned! {
    /// Its contents are its identity, so a link after an edit reuses the code of all that is unchanged.
    pub(crate) struct Joined(JoinedData);
}

#[derive(Clone, Copy)]
pub(crate) enum Item<'u> {
    Function(&'u ir::Function),
    Global(&'u Global),
}

impl Item<'_> {
    fn linkage(self) -> Linkage {
        match self {
            Item::Function(function) => function.linkage,
            Item::Global(global) => global.linkage,
        }
    }
}

pub(crate) struct Scope<'u> {
    pub units: &'u [Relocatable],
    /// The definition of each name, and the file that it is from.
    items: FxHashMap<Symbol, (Item<'u>, &'u str)>,
}

impl<'u> Scope<'u> {
    /// The errors are the names that are defined twice, or declared unlike their definitions.
    pub fn new(units: &'u mut [Relocatable], errors: &mut Vec<String>) -> Self {
        rename_locals(units);
        let mut scope = Self { units, items: FxHashMap::default() };
        for unit in scope.units {
            let functions = unit.ir.functions.iter().map(|it| (it.name, Item::Function(it)));
            for (name, item) in functions.chain(unit.ir.globals.iter().map(|it| (it.name, Item::Global(it))))
            {
                errors.extend(scope.define(name, item, &unit.file).err());
            }
        }
        for unit in scope.units {
            let misuse = unit.ir.functions.iter().find_map(|function| scope.misused_by(function));
            errors.extend(misuse.map(|name| {
                let (name, user, file) = (demangled(name), &unit.file, scope.items[&name].1);
                format!("device symbol '{name}' has one type in {user} and another in {file}")
            }));
        }
        scope
    }

    fn define(&mut self, name: Symbol, item: Item<'u>, file: &'u str) -> Result<(), String> {
        match self.items.entry(name) {
            Entry::Occupied(_) if item.linkage() != Linkage::External => {}
            Entry::Occupied(first) if first.get().0.linkage() == Linkage::External => {
                let (name, first) = (demangled(name), first.get().1);
                return Err(format!("device symbol '{name}' is defined in both {first} and {file}"));
            }
            entry => _ = entry.insert_entry((item, file)),
        }
        Ok(())
    }

    pub fn get(&self, name: Symbol) -> Option<(Item<'u>, &'u str)> {
        self.items.get(&name).copied()
    }

    /// `function` with its callees in it.
    pub fn inlined(&self, function: &ir::Function) -> Result<Joined, String> {
        let _work = work::begin(function.name);
        let mut callee = |name| match self.get(name)?.0 {
            Item::Function(callee) => Some(callee),
            Item::Global(_) => None,
        };
        let mut function = function.clone();
        if passes::inline(&mut function, &mut callee, Policy::Everything) {
            let refusal = |why| format!("cannot compile '{}': {why}", demangled(function.name));
            passes::check_inlined_size(&function).map_err(refusal)?;
        }
        let mut for_ptx = Some(function.clone());
        for_ptx.take_if(|it| !it.resolve_target(true));
        function.resolve_target(false);
        for function in for_ptx.iter_mut().chain([&mut function]) {
            optimize(function, CUDA_DEVICE_LEVEL, "joining device code");
        }
        let mut constants = for_ptx.as_ref().unwrap_or(&function).referenced_symbols();
        constants
            .retain(|&name| matches!(self.get(name), Some((Item::Global(it), _)) if it.in_constant_bank));
        let references = function.referenced_symbols();
        let shared = references.iter().filter_map(|&name| match self.get(name)?.0 {
            Item::Global(global) if global.space == AddressSpace::Local => Some(global.clone()),
            _ => None,
        });
        Ok(Joined::intern(JoinedData { shared: shared.collect(), function, references, for_ptx, constants }))
    }

    /// The first name that `function` uses as something other than it is defined as.
    fn misused_by(&self, function: &ir::Function) -> Option<Symbol> {
        function.listed().find_map(|value| {
            let inst = &function[value];
            let name = inst.op.symbol()?;
            let fits = match (&inst.op, self.get(name)?.0) {
                (Op::Call(_, signature), Item::Function(callee)) => **signature == callee.signature,
                (Op::Call(..), Item::Global(_)) => false,
                (_, Item::Function(_)) => inst.ty == ir::Type::PTR,
                (_, Item::Global(global)) => inst.ty == ir::Type::ptr(global.space),
            };
            (!fits).then_some(name)
        })
    }
}

/// Makes the names with internal linkage differ from all those of other units.
fn rename_locals(units: &mut [Relocatable]) {
    let public = units.iter().flat_map(|unit| unit.exports().chain(unit.imports()));
    let mut taken: FxHashSet<Symbol> = public.map(Symbol::new).collect();
    for (number, unit) in units.iter_mut().enumerate() {
        let renamed: FxHashMap<Symbol, Symbol> = (unit.definitions())
            .filter(|&(name, linkage)| linkage == Linkage::Internal && !taken.insert(name))
            .map(|(name, _)| (name, in_unit(name, number)))
            .collect();
        let rename = |name: &mut Symbol| *name = renamed.get(name).copied().unwrap_or(*name);
        if let Some(description) = &mut unit.description {
            debug::rename(description, &mut unit.ir.functions, |name| {
                renamed.get(&name).copied().unwrap_or(name)
            });
        }
        unit.roots.iter_mut().for_each(|root| rename(&mut root.name));
        for global in &mut unit.ir.globals {
            rename(&mut global.name);
            global.relocations.iter_mut().for_each(|relocation| rename(&mut relocation.target));
        }
        for function in &mut unit.ir.functions {
            rename(&mut function.name);
            for inst in &mut function.insts {
                if let Op::Address(name) | Op::Call(name, _) = &mut inst.op {
                    rename(name);
                }
            }
        }
    }
}
