//! Links an archive into programs and shared libraries so that a process uses only one copy of it.
//!
//! A program exports the archive's symbols, and so comes first for every library. A library marks them
//! `STB_GNU_UNIQUE`, which the dynamic linker binds to one definition even across `RTLD_LOCAL`. It settles
//! each symbol at its first lookup, so a library refers to them all, and the first one loaded wins all.

use std::path::Path;

use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile64, SectionHeader};
use object::write::{self, Relocation, SymbolSection};
use object::{
    Architecture, BinaryFormat, Endianness, LittleEndian, Object as _, ObjectSymbol, RelocationFlags,
    SectionFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf,
};

use crate::Object;
use crate::objects::symbols;

pub(crate) struct SingleCopy<'a> {
    /// Sorted.
    names: Vec<&'a str>,
}

impl<'a> SingleCopy<'a> {
    pub fn new(archive: &'a [u8]) -> Self {
        let members = ArchiveFile::parse(archive).into_iter().flat_map(|file| file.members()).flatten();
        let contents = members.filter_map(|member| member.data(archive).ok());
        let mut names: Vec<_> = contents.flat_map(|bytes| symbols(bytes).defined).collect();
        names.sort_unstable();
        Self { names }
    }

    fn defines(&self, name: &str) -> bool {
        self.names.binary_search(&name).is_ok()
    }

    pub fn is_needed_by(&self, objects: &[Object]) -> bool {
        objects.iter().flat_map(|object| object.symbols().undefined).any(|name| self.defines(name))
    }

    /// The options for a program's link.
    pub fn exports(&self) -> impl Iterator<Item = String> {
        self.names.iter().map(|name| format!("--export-dynamic-symbol={name}"))
    }

    /// An object for a library's link, which holds the address of each symbol.
    pub fn references(&self) -> Vec<u8> {
        let mut object = write::Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
        let section = object.add_section(Vec::new(), b".data.rel.ro".into(), SectionKind::Data);
        let sh_flags = (elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_GNU_RETAIN).into();
        object.section_mut(section).flags = SectionFlags::Elf { sh_flags };
        for name in &self.names {
            let symbol = object.add_symbol(write::Symbol {
                name: name.as_bytes().into(),
                value: 0,
                size: 0,
                kind: SymbolKind::Text,
                scope: SymbolScope::Dynamic,
                weak: false,
                section: SymbolSection::Undefined,
                flags: SymbolFlags::None,
            });
            let offset = object.append_section_data(section, &[0; 8], 8);
            let flags = RelocationFlags::Elf { r_type: elf::R_X86_64_64 };
            let relocation = Relocation { offset, symbol, addend: 0, flags };
            object.add_relocation(section, relocation).expect("x86-64 has explicit addends");
        }
        object.write().expect("the section and the symbols are consistent")
    }

    /// Changes the symbols' binding in a linked library: the linker has no option for that.
    pub fn mark_unique(&self, library: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let mut bytes = std::fs::read(library)?;
        let file = ElfFile64::<LittleEndian>::parse(&*bytes)?;
        let table = file.elf_section_table().section(file.elf_dynamic_symbol_table().section())?;
        let start = table.sh_offset(LittleEndian) as usize + std::mem::offset_of!(Symbol, st_info);
        let own = file
            .dynamic_symbols()
            .filter(|it| it.is_definition() && it.name().is_ok_and(|name| self.defines(name)));
        let places: Vec<usize> = own.map(|symbol| start + symbol.index().0 * size_of::<Symbol>()).collect();
        for place in places {
            bytes[place] = elf::STB_GNU_UNIQUE << 4 | bytes[place] & 0xf;
        }
        bytes[std::mem::offset_of!(elf::Ident, os_abi)] = elf::ELFOSABI_GNU;
        Ok(std::fs::write(library, bytes)?)
    }
}

type Symbol = elf::Sym64<LittleEndian>;
