//! Lays out a module: gives each fragment its ids, and joins the sections in SPIR-V's order.

mod declare;
mod global;
mod opaque;

use kernc_intern::Symbol;
use kernc_ir::{Global, Linkage, Point, Position};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{
    AddressingModel, Capability, Decoration, ExecutionModel, LinkageType, MemoryModel, Op, SourceLanguage,
};

use crate::declaration::{Declaration, FunctionType};
use crate::encode::{Id, Instruction, Stream};
use crate::{Fragment, refusals};

const VERSION_1_0: u32 = 0x0001_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// The OpenCL C version that drivers are told, as `__OPENCL_C_VERSION__` gives it.
    pub opencl_version: u32,
    /// Whether other modules may link to the external functions and variables.
    pub export: bool,
}

/// Joins functions and variables into a module, in their order. What they name and lack is imported.
/// `position` tells where the points in the fragments' IR are.
pub fn assemble(
    fragments: &[&Fragment],
    globals: &[&Global],
    options: Options,
    position: &dyn Fn(Point) -> Option<Position>,
) -> Result<Vec<u32>, String> {
    let _span = tracing::info_span!("assemble_spirv").entered();
    let compiled: Vec<_> = fragments.iter().map(|&fragment| (fragment.name, Ok(fragment))).collect();
    if let Some(refusal) = refusals(&compiled).into_iter().flatten().next() {
        return Err(refusal);
    }

    let capabilities = vec![Capability::Addresses, Capability::Kernel];
    let mut module = Module { next_id: 1, export: options.export, capabilities, ..Module::default() };
    module.globals = globals.iter().map(|&global| (global.name, global)).collect();
    let called: FxHashSet<Symbol> = fragments.iter().flat_map(|fragment| fragment.callees()).collect();
    let places: Vec<Place> = fragments.iter().map(|fragment| module.place(fragment, &called)).collect();
    for global in globals {
        module.global(global.name, global.space)?;
    }
    for (fragment, place) in fragments.iter().zip(&places) {
        module.add(fragment, place, position)?;
    }
    let entry_points: Vec<_> = fragments
        .iter()
        .zip(&places)
        .filter_map(|(fragment, place)| Some((fragment.name, place.kernel?)))
        .collect();
    module.finish(&entry_points, options.opencl_version)
}

/// The first id of each copy of a fragment. An entry point may not be called, so a kernel that
/// is called is in the module twice.
struct Place {
    kernel: Option<Id>,
    callable: Option<Id>,
}

#[derive(Default)]
struct Module<'a> {
    next_id: u32,
    export: bool,
    /// The functions that can be called, imported ones too.
    functions: FxHashMap<Symbol, (Id, &'a FunctionType)>,
    kernels: FxHashMap<Symbol, Id>,
    globals: FxHashMap<Symbol, &'a Global>,
    /// The variable of each global; none while its initializer is being written.
    variables: FxHashMap<Symbol, Option<Id>>,
    declared: FxHashMap<Declaration, Id>,
    capabilities: Vec<Capability>,
    has_wrap_decorations: bool,
    library: Option<Id>,
    built_ins: Vec<Id>,
    files: FxHashMap<Symbol, Id>,

    modes: Stream,
    strings: Stream,
    names: Stream,
    decorations: Stream,
    /// Types, constants and variables.
    definitions: Stream,
    imports: Stream,
    bodies: Stream,
}

impl<'a> Module<'a> {
    fn reserve(&mut self, count: u32) -> Id {
        self.next_id += count;
        Id(self.next_id - count)
    }

    fn place(&mut self, fragment: &'a Fragment, called: &FxHashSet<Symbol>) -> Place {
        let is_callable = !fragment.is_kernel || called.contains(&fragment.name);
        let [kernel, callable] = [fragment.is_kernel, is_callable]
            .map(|is_needed| is_needed.then(|| self.reserve(fragment.id_count)));
        self.functions.extend(callable.map(|id| (fragment.name, (id, &fragment.ty))));
        self.kernels.extend(kernel.map(|id| (fragment.name, id)));
        Place { kernel, callable }
    }

    fn add(
        &mut self,
        fragment: &'a Fragment,
        place: &Place,
        position: &dyn Fn(Point) -> Option<Position>,
    ) -> Result<(), String> {
        let declared = fragment.declarations.iter().map(|declaration| self.declare(declaration));
        let declared: Vec<Id> = declared.collect::<Result<_, _>>()?;
        for (copy, first) in place.kernel.into_iter().chain(place.callable).enumerate() {
            let renumber = Fragment::renumbering(first, &declared);
            if copy == 0 {
                self.modes.append(&fragment.modes, renumber);
                self.strings.append(&fragment.strings, renumber);
                self.names.append(&fragment.names, renumber);
            }
            self.decorations.append(&fragment.decorations, renumber);
            let start = self.bodies.words.len();
            self.bodies.append(&fragment.body, renumber);
            for &(index, point) in &fragment.lines {
                let Position { file, line, column } = position(point).ok_or("an instruction has no line")?;
                let operands = [self.file(file).0, line, column];
                self.bodies.words[start + index + 1..][..3].copy_from_slice(&operands);
            }
        }
        if let Some(id) = place.kernel {
            self.names.op(Op::Name).id(id).string(fragment.name.as_bytes());
        }
        if let Some(id) = place.callable {
            self.name(
                id,
                fragment.name,
                if fragment.is_kernel { Linkage::Internal } else { fragment.linkage },
            );
        }
        Ok(())
    }

    fn file(&mut self, name: Symbol) -> Id {
        if let Some(&id) = self.files.get(&name) {
            return id;
        }
        let id = self.reserve(1);
        self.strings.op(Op::String).id(id).string(name.as_str().replace('\0', "").as_bytes());
        self.files.insert(name, id);
        id
    }

    /// Exports a definition, or else gives it a name that no driver knows: one would take a private
    /// `_Z4sqrtf` for its own `sqrt`. What any unit may define stays private, as SPIR-V 1.0 cannot merge it.
    fn name(&mut self, id: Id, name: Symbol, linkage: Linkage) {
        let is_exported = self.export && matches!(linkage, Linkage::External | Linkage::Weak);
        if is_exported {
            self.link(id, name.as_bytes(), LinkageType::Export);
        }
        let prefix: &[u8] = if is_exported { b"" } else { b"private." };
        self.names.op(Op::Name).id(id).string(&[prefix, name.as_bytes()].concat());
    }

    fn link(&mut self, id: Id, name: &[u8], linkage: LinkageType) {
        self.require(Capability::Linkage);
        self.decorate(id, Decoration::LinkageAttributes).string(name).word(linkage as u32);
    }

    fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    fn decorate(&mut self, target: Id, decoration: Decoration) -> Instruction<'_> {
        self.decorations.op(Op::Decorate).id(target).word(decoration as u32)
    }

    fn finish(mut self, entry_points: &[(Symbol, Id)], opencl_version: u32) -> Result<Vec<u32>, String> {
        if entry_points.is_empty() {
            self.require(Capability::Linkage);
        }
        let mut head = Stream::default();
        head.words.extend([spirv::MAGIC_NUMBER, VERSION_1_0, 0, self.next_id, 0]);
        for &capability in &self.capabilities {
            head.op(Op::Capability).word(capability as u32);
        }
        if self.has_wrap_decorations {
            head.op(Op::Extension).string(b"SPV_KHR_no_integer_wrap_decoration");
        }
        if let Some(library) = self.library {
            head.op(Op::ExtInstImport).id(library).string(b"OpenCL.std");
        }
        head.op(Op::MemoryModel).word(AddressingModel::Physical64 as u32).word(MemoryModel::OpenCL as u32);
        for &(name, id) in entry_points {
            // The interface may list more variables than the kernel reads.
            head.op(Op::EntryPoint)
                .word(ExecutionModel::Kernel as u32)
                .id(id)
                .string(name.as_bytes())
                .ids(&self.built_ins);
        }
        let source_version = opencl_version / 100 * 100_000 + opencl_version / 10 % 10 * 1000;
        self.strings.op(Op::Source).word(SourceLanguage::OpenCL_C as u32).word(source_version);

        let sections = [
            head,
            self.modes,
            self.strings,
            self.names,
            self.decorations,
            self.definitions,
            self.imports,
            self.bodies,
        ];
        sections.iter().try_for_each(Stream::check)?;
        Ok(sections.map(|section| section.words).concat())
    }
}
