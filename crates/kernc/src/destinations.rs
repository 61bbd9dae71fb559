//! Where a build writes, and the rule that no output replaces an input or another output.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use kernc_compile::Emit;
use kernc_source::{Database, Language};
use rustc_hash::FxHashSet;

use crate::args::{Invocation, Product, Source, Timings};
use crate::output;

/// The files for one source, or for the product of all.
pub struct Destination {
    /// `None` if only diagnostics or a rule are wanted.
    pub path: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    /// What the rule is for.
    pub target: PathBuf,
}

/// One for each source, or a single one if they are linked.
pub fn of(invocation: &Invocation, linked_path: &Path) -> Vec<Destination> {
    let with_rule =
        |path, target: PathBuf| Destination { path, depfile: depfile_path(invocation, &target), target };
    let Some(emit) = invocation.emit else {
        return vec![with_rule(Some(linked_path.into()), linked_path.into())];
    };
    let of_source = |source| {
        let is_written = !matches!(emit, Emit::Nothing | Emit::Dependencies);
        let path = is_written.then(|| emitted_path(invocation, source, emit));
        let target = path.clone().filter(|path| path != Path::new(output::STDOUT));
        with_rule(path, target.unwrap_or_else(|| named_after(invocation, source, "o")))
    };
    invocation.sources().map(of_source).collect()
}

/// Where what is made of all the inputs goes.
pub fn linked_path(invocation: &Invocation) -> PathBuf {
    let name = match invocation.product {
        Product::Linked | Product::Spirv => "a.out",
        Product::Archive => "a.a",
        Product::DeviceCode(_) => "a_dlink.o",
    };
    invocation.output.clone().unwrap_or_else(|| invocation.output_dir.join(name))
}

/// The source's name with another extension, in the folder for outputs.
fn named_after(invocation: &Invocation, source: &Source, extension: &str) -> PathBuf {
    invocation.output_dir.join(source.path.file_name().unwrap_or_default()).with_extension(extension)
}

fn emitted_path(invocation: &Invocation, source: &Source, emit: Emit) -> PathBuf {
    invocation.output.clone().unwrap_or_else(|| match emit {
        Emit::Object if source.language != Language::OpenCl => named_after(invocation, source, "o"),
        Emit::Object | Emit::Spirv => named_after(invocation, source, "spv"),
        Emit::Ptx => named_after(invocation, source, "ptx"),
        Emit::Module => named_after(invocation, source, "fatbin"),
        Emit::Preprocessed if invocation.keeps_text => named_after(invocation, source, "cu.cpp.ii"),
        _ => output::STDOUT.into(),
    })
}

fn depfile_path(invocation: &Invocation, target: &Path) -> Option<PathBuf> {
    let flags = &invocation.depfile;
    flags.is_wanted.then(|| match &flags.path {
        Some(path) => path.clone(),
        None if flags.is_alone => invocation.output.clone().unwrap_or(output::STDOUT.into()),
        None => target.with_extension("d"),
    })
}

fn all_paths<'a>(invocation: &'a Invocation, all: &'a [Destination]) -> impl Iterator<Item = &'a PathBuf> {
    let trace = if let Some(Timings::Trace(path)) = &invocation.timings { Some(path) } else { None };
    let paths = all.iter().flat_map(|it| it.path.iter().chain(&it.depfile)).chain(trace);
    paths.filter(|path| *path != Path::new(output::STDOUT))
}

fn regular_file(path: &Path) -> Option<Metadata> {
    path.metadata().ok().filter(Metadata::is_file)
}

/// It is the same through any link.
fn identity(path: &Path) -> Option<(u64, u64)> {
    regular_file(path).map(|file| (file.dev(), file.ino()))
}

fn is_an_input(path: &Path) -> String {
    format!("the output '{}' is also an input", path.display())
}

/// Refuses outputs that would overwrite each other, or a file that the command line names.
pub fn check(invocation: &Invocation) -> Result<(), String> {
    let first_found = |candidates: Vec<PathBuf>| candidates.iter().find_map(|path| identity(path));
    let named = invocation.files().chain(invocation.options_files.iter().map(PathBuf::as_path));
    let inputs: FxHashSet<_> =
        named.filter_map(identity).chain(invocation.linker_files().filter_map(first_found)).collect();
    let (all, mut seen) = (of(invocation, &linked_path(invocation)), FxHashSet::default());
    for path in all_paths(invocation, &all) {
        if identity(path).is_some_and(|file| inputs.contains(&file)) {
            return Err(is_an_input(path));
        }
        let place = output::replaced_file(path)
            .and_then(|file| Some(output::folder_of(&file).canonicalize().ok()?.join(file.file_name()?)));
        if place.is_some_and(|place| !seen.insert(place)) {
            return Err(format!("two outputs would both be '{}'", path.display()));
        }
    }
    Ok(())
}

/// Likewise for the headers, which are known only after compiling.
pub fn spare_files_read(invocation: &Invocation, all: &[Destination], db: &Database) -> Result<(), String> {
    let files = std::cell::LazyCell::new(|| db.files());
    for path in all_paths(invocation, all) {
        let Some(old) = regular_file(path) else { continue };
        // Comparing lengths first spares a rebuild a system call for each header.
        let is_as_long = |bytes: &[u8]| bytes.len() as u64 == old.len();
        let mut alike = files.iter().filter(|file| file.contents(db).as_deref().is_ok_and(is_as_long));
        if alike.any(|file| identity(file.path(db)) == Some((old.dev(), old.ino()))) {
            return Err(is_an_input(path));
        }
    }
    Ok(())
}
