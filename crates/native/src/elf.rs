//! Gathers compiled functions and globals into a relocatable ELF object.

use cranelift_codegen::gimli::{self, write::RelocationTarget};
use kernc_intern::{Symbol, sym};
use kernc_ir::{Global, Linkage};
use object::elf;
use object::write::{self, Object, SectionId, SymbolId, SymbolSection};
use object::{
    Architecture, BinaryFormat, ComdatKind, Endianness, RelocationFlags, SectionFlags, SectionKind,
    SymbolFlags, SymbolKind, SymbolScope,
};
use rustc_hash::FxHashMap;

use crate::code::{Code, PERSONALITY_OFFSET, Referent, TABLE_OFFSET, encode_frame, leaf_frame};
use crate::dwarf::{self, Base, DebugInfo};
use crate::exceptions::ExceptionTable;
use crate::stub::Stub;

/// A constant this large gets a section of its own, which saves copying it. Device code is the usual one.
const MIN_BORROWED_BYTES: u64 = 64 << 10;

const FUNCTION_ALIGN: u64 = 16;

/// What an object says about symbols, besides defining them.
#[derive(Default)]
pub struct Directives {
    /// To run before `main`, in order. One with a priority runs before those of any object with a higher one, or none.
    pub constructors: Vec<(Symbol, Option<u16>)>,
    /// Definitions, and the names of the sections that they go in.
    pub sections: Vec<(Symbol, Symbol)>,
    pub aliases: Vec<Alias>,
    /// Symbols to list even if nothing uses them.
    pub references: Vec<Symbol>,
    /// The undefined symbols that may stay so.
    pub weak_references: Vec<Symbol>,
}

/// Another name for one of the object's definitions.
pub struct Alias {
    pub name: Symbol,
    pub linkage: Linkage,
    pub target: Symbol,
}

/// A position-independent object. The names of `functions` and `globals` must be distinct.
pub fn write_object(
    functions: &[&Code],
    globals: &[&Global],
    directives: &Directives,
    debug: DebugInfo<'_>,
) -> Vec<u8> {
    let _span = tracing::info_span!("write_object").entered();
    let mut writer = Writer::new(directives);
    writer.reserve(functions, globals);
    let starts: Vec<_> =
        functions.iter().map(|it| writer.add_function(Referent::Symbol(it.name), it)).collect();
    for stub in std::mem::take(&mut writer.stubs) {
        writer.add_function(Referent::Stub(stub), &stub.code());
    }
    for global in globals {
        writer.add_global(global);
    }
    for &(constructor, priority) in &directives.constructors {
        let name = priority.map(|priority| Symbol::new(&format!(".init_array.{priority:05}")));
        let section = writer.named_section(Section::InitArray, name);
        let offset = writer.object.append_section_data(section, &[0; 8], 8);
        let symbol = writer.symbol(Referent::Symbol(constructor));
        writer.relocate(section, offset, elf::R_X86_64_64, symbol, 0);
    }
    directives.aliases.iter().for_each(|alias| writer.add_alias(alias));
    directives.references.iter().for_each(|&name| _ = writer.symbol(Referent::Symbol(name)));
    directives.weak_references.iter().for_each(|&name| writer.weaken(name));
    if !debug.units.is_empty() {
        let (sections, bases) = dwarf::encode(debug, functions, globals);
        writer.add_debug_sections(sections, &bases, &starts);
    }
    writer.object.write().expect("the sections and symbols are consistent")
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Section {
    Text,
    Frames,
    ReadOnly,
    /// Read-only, once the dynamic linker has filled in its addresses.
    Relocated,
    Data,
    Zeros,
    ThreadData,
    ThreadZeros,
    InitArray,
}

impl Section {
    fn of(global: &Global) -> Self {
        let is_zero = global.relocations.is_empty() && global.bytes.iter().all(|&byte| byte == 0);
        match global {
            Global { thread_local: true, .. } if is_zero => Section::ThreadZeros,
            Global { thread_local: true, .. } => Section::ThreadData,
            Global { read_only: true, .. } if global.relocations.is_empty() => Section::ReadOnly,
            Global { read_only: true, .. } => Section::Relocated,
            _ if is_zero => Section::Zeros,
            _ => Section::Data,
        }
    }

    /// Its name, its kind, and its flags besides `SHF_ALLOC`.
    fn header(self) -> (&'static str, SectionKind, u32) {
        const THREAD: u32 = elf::SHF_WRITE | elf::SHF_TLS;
        match self {
            Section::Text => (".text", SectionKind::Text, elf::SHF_EXECINSTR),
            Section::Frames => (".eh_frame", SectionKind::ReadOnlyData, 0),
            Section::ReadOnly => (".rodata", SectionKind::ReadOnlyData, 0),
            Section::Relocated => (".data.rel.ro", SectionKind::ReadOnlyDataWithRel, elf::SHF_WRITE),
            Section::Data => (".data", SectionKind::Data, elf::SHF_WRITE),
            Section::Zeros => (".bss", SectionKind::UninitializedData, elf::SHF_WRITE),
            Section::ThreadData => (".tdata", SectionKind::Tls, THREAD),
            Section::ThreadZeros => (".tbss", SectionKind::UninitializedTls, THREAD),
            Section::InitArray => (".init_array", SectionKind::Elf(elf::SHT_INIT_ARRAY), elf::SHF_WRITE),
        }
    }
}

struct Writer<'g> {
    object: Object<'g>,
    /// With its name, if that is not the usual one.
    sections: FxHashMap<(Section, Option<Symbol>), SectionId>,
    /// The section that some definitions ask for.
    placed: FxHashMap<Symbol, Symbol>,
    symbols: FxHashMap<Referent, SymbolId>,
    /// Those referred to, in order of first use.
    stubs: Vec<Stub>,
    /// The offset of the common entry of the functions that have an exception table.
    cxx_frame: Option<u64>,
}

impl<'g> Writer<'g> {
    fn new(directives: &Directives) -> Self {
        let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
        // Without it, linkers make the stack executable.
        object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Elf(elf::SHT_PROGBITS));
        let mut writer = Self {
            object,
            sections: FxHashMap::default(),
            placed: directives.sections.iter().copied().collect(),
            symbols: FxHashMap::default(),
            stubs: Vec::new(),
            cxx_frame: None,
        };
        let frames = writer.common_section(Section::Frames);
        writer.object.append_section_data(frames, &encode_frame(leaf_frame(0), false).0, 8);
        writer
    }

    /// Growing by steps would copy a large unit's code several times.
    fn reserve(&mut self, functions: &[&Code], globals: &[&Global]) {
        self.symbols.reserve(2 * functions.len() + globals.len());
        let in_common = functions.iter().filter(|code| code.linkage != Linkage::Shared);
        let bytes = in_common.map(|code| code.bytes.len().next_multiple_of(FUNCTION_ALIGN as usize)).sum();
        if bytes > 0 {
            let text = self.common_section(Section::Text);
            self.object.set_section_data(text, Vec::with_capacity(bytes), 1);
        }
    }

    /// Returns where it starts.
    fn add_function(&mut self, referent: Referent, code: &Code) -> (SectionId, u64) {
        let symbol = self.symbol(referent);
        let section = self.section_for(code.name, symbol, code.linkage, Section::Text);
        let start = self.object.append_section_data(section, &code.bytes, FUNCTION_ALIGN);
        self.define(symbol, code.linkage, elf::STT_FUNC, section, start, code.bytes.len() as u64);
        for relocation in &code.relocations {
            let target = self.symbol(relocation.target);
            let offset = start + u64::from(relocation.offset);
            self.relocate(section, offset, relocation.kind, target, relocation.addend);
            if relocation.kind == elf::R_X86_64_TLSGD && self.object.symbol(target).is_undefined() {
                self.object.symbol_mut(target).flags = symbol_flags(elf::STB_GLOBAL, elf::STT_TLS);
            }
        }

        // After its length, an entry has its distance from the common entry, and the function's address.
        let frames = self.common_section(Section::Frames);
        let common = if code.exceptions.is_some() { self.cxx_frame() } else { 0 };
        let entry = self.object.append_section_data(frames, &code.frame, 8);
        let pointers = &mut self.object.section_mut(frames).data_mut()[entry as usize + 4..][..8];
        pointers.copy_from_slice(&(entry + 4 - common).to_le_bytes());
        // The function's own symbol could stand for another object's definition.
        self.point_from_frames(entry + 8, section, start);
        if let Some(ExceptionTable { bytes, types }) = &code.exceptions {
            self.add_frame_data(entry + TABLE_OFFSET, bytes, types);
        }
        (section, start)
    }

    fn add_debug_sections(
        &mut self,
        sections: Vec<(gimli::SectionId, dwarf::Section)>,
        bases: &[Base],
        starts: &[(SectionId, u64)],
    ) {
        let mut ids = FxHashMap::default();
        for (name, section) in &sections {
            let kind = if *name == gimli::SectionId::DebugStr {
                SectionKind::DebugString
            } else {
                SectionKind::Debug
            };
            let id = self.object.add_section(Vec::new(), name.name().into(), kind);
            self.object.append_section_data(id, section.bytes.slice(), 1);
            ids.insert(*name, id);
        }
        for (name, section) in sections {
            for gimli::write::Relocation { offset, size, target, addend, .. } in section.relocations {
                let kind = if size == 8 { elf::R_X86_64_64 } else { elf::R_X86_64_32 };
                let (symbol, start) = match target {
                    RelocationTarget::Section(other) => (self.object.section_symbol(ids[&other]), 0),
                    RelocationTarget::Symbol(base) => match bases[base] {
                        Base::Code(index) => (self.object.section_symbol(starts[index].0), starts[index].1),
                        Base::Symbol(name) => (self.symbol(Referent::Symbol(name)), 0),
                    },
                };
                self.relocate(ids[&name], offset as u64, kind, symbol, start as i64 + addend);
            }
        }
    }

    fn cxx_frame(&mut self) -> u64 {
        if let Some(offset) = self.cxx_frame {
            return offset;
        }
        let frames = self.common_section(Section::Frames);
        let offset = self.object.append_section_data(frames, &encode_frame(leaf_frame(0), true).0, 8);
        self.add_frame_data(offset + PERSONALITY_OFFSET, &[0; 8], &[(0, sym!("__gxx_personality_v0"))]);
        *self.cxx_frame.insert(offset)
    }

    /// Adds the bytes that `.eh_frame` points to at `field`, with these addresses in them.
    fn add_frame_data(&mut self, field: u64, bytes: &[u8], addresses: &[(u64, Symbol)]) {
        let section = self.common_section(Section::Relocated);
        let start = self.object.append_section_data(section, bytes, 8);
        for &(offset, name) in addresses {
            let target = self.symbol(Referent::Symbol(name));
            self.relocate(section, start + offset, elf::R_X86_64_64, target, 0);
        }
        self.point_from_frames(field, section, start);
    }

    fn point_from_frames(&mut self, field: u64, section: SectionId, offset: u64) {
        let (frames, section_start) =
            (self.common_section(Section::Frames), self.object.section_symbol(section));
        self.relocate(frames, field, elf::R_X86_64_PC32, section_start, offset as i64);
    }

    fn add_global(&mut self, global: &'g Global) {
        let (symbol, kind) = (self.symbol(Referent::Symbol(global.name)), Section::of(global));
        let is_borrowed = kind == Section::ReadOnly
            && global.linkage != Linkage::Shared
            && !self.placed.contains_key(&global.name)
            && global.size >= MIN_BORROWED_BYTES
            && global.bytes.len() as u64 == global.size;
        let section = match is_borrowed {
            true => add_section(&mut self.object, kind, None, 0),
            false => self.section_for(global.name, symbol, global.linkage, kind),
        };
        // Even empty objects have addresses of their own.
        let (size, align) = (global.size.max(1), u64::from(global.align.max(1)));
        let contents = self.object.section_mut(section);
        let start = if is_borrowed {
            contents.set_data(&global.bytes[..], align);
            0
        } else if contents.is_bss() {
            contents.append_bss(size, align)
        } else {
            let start = contents.append_data(&global.bytes, align);
            contents.append_data(&vec![0; (size as usize).saturating_sub(global.bytes.len())], 1);
            start
        };
        let kind = if global.thread_local { elf::STT_TLS } else { elf::STT_OBJECT };
        self.define(symbol, global.linkage, kind, section, start, global.size);
        for relocation in &global.relocations {
            let target = self.symbol(Referent::Symbol(relocation.target));
            self.relocate(section, start + relocation.offset, elf::R_X86_64_64, target, relocation.addend);
        }
    }

    /// Where `symbol` goes: a shared one has a section of its own, in a group that the linker keeps once.
    fn section_for(&mut self, name: Symbol, symbol: SymbolId, linkage: Linkage, kind: Section) -> SectionId {
        if let Some(&section) = self.placed.get(&name) {
            return self
                .named_section(if kind == Section::Zeros { Section::Data } else { kind }, Some(section));
        }
        if linkage != Linkage::Shared {
            return self.common_section(kind);
        }
        let section = add_section(&mut self.object, kind, None, elf::SHF_GROUP);
        self.object.add_comdat(write::Comdat { kind: ComdatKind::Any, symbol, sections: vec![section] });
        section
    }

    fn common_section(&mut self, kind: Section) -> SectionId {
        self.named_section(kind, None)
    }

    fn named_section(&mut self, kind: Section, name: Option<Symbol>) -> SectionId {
        *self.sections.entry((kind, name)).or_insert_with(|| add_section(&mut self.object, kind, name, 0))
    }

    fn add_alias(&mut self, alias: &Alias) {
        let [symbol, target] = [alias.name, alias.target].map(|name| self.symbol(Referent::Symbol(name)));
        let &write::Symbol { section, value, size, flags, .. } = self.object.symbol(target);
        if let (SymbolSection::Section(section), SymbolFlags::Elf { st_info, .. }) = (section, flags) {
            self.define(symbol, alias.linkage, st_info & 0xf, section, value, size);
        }
    }

    fn weaken(&mut self, name: Symbol) {
        let Some(&id) = self.symbols.get(&Referent::Symbol(name)) else { return };
        if let write::Symbol {
            section: SymbolSection::Undefined,
            flags: SymbolFlags::Elf { st_info, .. },
            ..
        } = self.object.symbol_mut(id)
        {
            *st_info = elf::STB_WEAK << 4 | *st_info & 0xf;
        }
    }

    /// The symbol, which is undefined until [`Self::define`].
    fn symbol(&mut self, referent: Referent) -> SymbolId {
        *self.symbols.entry(referent).or_insert_with(|| {
            if let Referent::Stub(stub) = referent {
                self.stubs.push(stub);
            }
            self.object.add_symbol(write::Symbol {
                name: referent.name().as_bytes().to_vec(),
                value: 0,
                size: 0,
                kind: SymbolKind::Unknown,
                scope: SymbolScope::Dynamic,
                weak: false,
                section: SymbolSection::Undefined,
                flags: symbol_flags(elf::STB_GLOBAL, elf::STT_NOTYPE),
            })
        })
    }

    fn define(
        &mut self,
        id: SymbolId,
        linkage: Linkage,
        kind: u8,
        section: SectionId,
        value: u64,
        size: u64,
    ) {
        let (scope, binding) = match linkage {
            Linkage::Internal => (SymbolScope::Compilation, elf::STB_LOCAL),
            Linkage::External => (SymbolScope::Dynamic, elf::STB_GLOBAL),
            Linkage::Shared | Linkage::Weak => (SymbolScope::Dynamic, elf::STB_WEAK),
        };
        let symbol = self.object.symbol_mut(id);
        symbol.section = SymbolSection::Section(section);
        (symbol.value, symbol.size, symbol.scope) = (value, size, scope);
        symbol.flags = symbol_flags(binding, kind);
    }

    fn relocate(&mut self, section: SectionId, offset: u64, r_type: u32, symbol: SymbolId, addend: i64) {
        let relocation = write::Relocation { offset, symbol, addend, flags: RelocationFlags::Elf { r_type } };
        self.object.add_relocation(section, relocation).expect("x86-64 has explicit addends");
    }
}

fn add_section(object: &mut Object, section: Section, name: Option<Symbol>, more_flags: u32) -> SectionId {
    let (usual, kind, flags) = section.header();
    let id = object.add_section(Vec::new(), name.map_or(usual, Symbol::as_str).into(), kind);
    object.section_mut(id).flags =
        SectionFlags::Elf { sh_flags: (elf::SHF_ALLOC | flags | more_flags).into() };
    id
}

fn symbol_flags(binding: u8, kind: u8) -> SymbolFlags<SectionId, SymbolId> {
    SymbolFlags::Elf { st_info: binding << 4 | kind, st_other: elf::STV_DEFAULT }
}
