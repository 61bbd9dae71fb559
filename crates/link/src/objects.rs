//! Reads the objects among a link's inputs, those in archives too.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::read::elf::ElfFile64;
use object::{LittleEndian, Object as _, ObjectSection, ObjectSymbol};

use crate::{Input, Request};

pub struct Object<'a> {
    /// A path, or `ARCHIVE(MEMBER)`.
    pub name: String,
    /// The last part of that path, or of the member's.
    pub(crate) file_name: String,
    pub bytes: Cow<'a, [u8]>,
    /// Whether it is linked only if a symbol of its is needed.
    pub is_optional: bool,
}

/// The global symbols of an object.
#[derive(Default)]
pub struct Symbols<'a> {
    pub defined: Vec<&'a str>,
    /// Without the weak ones, which take nothing from an archive.
    pub undefined: Vec<&'a str>,
}

impl<'a> Object<'a> {
    fn new(path: &Path, bytes: Cow<'a, [u8]>) -> Self {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Self { name: path.display().to_string(), file_name, bytes, is_optional: false }
    }

    /// Empty if it is no ELF file, which is for the linker to report.
    pub fn symbols(&self) -> Symbols<'_> {
        let (elf, mut symbols) = (ElfFile64::<LittleEndian>::parse(&*self.bytes), Symbols::default());
        for symbol in elf.iter().flat_map(|elf| elf.symbols()).filter(|symbol| symbol.is_global()) {
            if !symbol.is_undefined() {
                symbols.defined.extend(symbol.name());
            } else if !symbol.is_weak() {
                symbols.undefined.extend(symbol.name());
            }
        }
        symbols
    }

    /// The name and the contents of each symbol that it defines and that starts with `prefix`.
    pub fn contents(&self, prefix: &str) -> Vec<(&str, &[u8])> {
        let Ok(elf) = ElfFile64::<LittleEndian>::parse(&*self.bytes) else { return Vec::new() };
        let found = elf.symbols().filter(|symbol| symbol.is_global()).filter_map(|symbol| {
            let name = symbol.name().ok().filter(|name| name.starts_with(prefix))?;
            let section = elf.section_by_index(symbol.section_index()?).ok()?;
            Some((name, section.data_range(symbol.address(), symbol.size()).ok()??))
        });
        found.collect()
    }
}

impl<'a> Request<'a> {
    /// In the inputs' order. Shared libraries are left out.
    pub fn objects(&self) -> Result<Vec<Object<'a>>, String> {
        let mut objects = Vec::new();
        let (mut is_whole, mut is_static) = (false, false);
        for input in &self.inputs {
            let path = match input {
                Input::File(path) => Some(path.clone()),
                Input::Library(name) => self.find_library(name, is_static),
                &Input::Memory { name, bytes } => {
                    objects.push(Object::new(Path::new(name), bytes.into()));
                    None
                }
                Input::Argument(option) => {
                    match option.trim_start_matches('-') {
                        word @ ("whole-archive" | "no-whole-archive") => is_whole = word == "whole-archive",
                        word @ ("Bstatic" | "Bdynamic") => is_static = word == "Bstatic",
                        _ => {}
                    }
                    None
                }
            };
            if let Some(path) = path.filter(|path| !is_shared_library(path)) {
                read(&path, !is_whole, &mut objects)?;
            }
        }
        Ok(objects)
    }

    /// The file that `-lNAME` stands for.
    fn find_library(&self, name: &str, is_static: bool) -> Option<PathBuf> {
        let dirs = [self.library_dirs, self.system.library_dirs()];
        dirs.iter().flat_map(|dirs| library_files(dirs, name, is_static)).find(|path| path.is_file())
    }
}

/// Where the linker looks for `-lNAME` in these folders, in its order.
pub fn library_files(dirs: &[PathBuf], name: &str, is_static: bool) -> Vec<PathBuf> {
    let kinds = &["so", "a"][usize::from(is_static)..];
    let names: Vec<String> = match name.strip_prefix(':') {
        Some(exact) => vec![exact.into()],
        None => kinds.iter().map(|kind| format!("lib{name}.{kind}")).collect(),
    };
    dirs.iter().flat_map(|dir| names.iter().map(|name| dir.join(name))).collect()
}

fn is_shared_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit('.').find(|part| part.parse::<u32>().is_err()) == Some("so")
}

fn read(path: &Path, members_are_optional: bool, objects: &mut Vec<Object>) -> Result<(), String> {
    let load = |path: &Path| {
        std::fs::read(path).map_err(|error| format!("cannot read '{}': {}", path.display(), error.kind()))
    };
    let bytes = load(path)?;
    let Ok(archive) = ArchiveFile::parse(&*bytes) else {
        objects.push(Object::new(path, bytes.into()));
        return Ok(());
    };
    let damaged = |error| format!("cannot read the archive '{}': {error}", path.display());
    for member in archive.members() {
        let member = member.map_err(damaged)?;
        let name = Path::new(OsStr::from_bytes(member.name()));
        let contents = if member.is_thin() {
            load(&path.with_file_name(name))?
        } else {
            member.data(&*bytes).map_err(damaged)?.to_vec()
        };
        objects.push(Object {
            name: format!("{}({})", path.display(), name.display()),
            is_optional: members_are_optional,
            ..Object::new(name, contents.into())
        });
    }
    Ok(())
}
