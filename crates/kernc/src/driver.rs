//! One build: from an invocation's sources to its outputs on the disk.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::UNIX_EPOCH;

use kernc_compile::{Compiled, Emit, Relocatable, Workers};
use kernc_link::{Request, System};
use kernc_source::{
    Database, Db, DebugLevel, Diagnostic, Language, Options, OptionsData, Side, Unit, libraries,
};
use kernc_spirv_link::Undefined;
use rustc_hash::FxHashSet;

use crate::args::{Input, Invocation, Product, Source};
use crate::device_link::pending_units;
use crate::report::Reporter;
use crate::report::progress::Progress;
use crate::{depfile, output, timings, toolkit};

/// The parts of the CUDA toolkit that kernc's runtime stands in for.
const RUNTIME_LIBRARIES: [&str; 4] = ["cudart", "cudart_static", "cudadevrt", "cuda"];

/// Reads one of kernc's own headers, or a file on the disk.
pub fn load(path: &Path) -> Result<Arc<[u8]>, ErrorKind> {
    if path.starts_with(kernc_headers::DIR) {
        return kernc_headers::find(path).map(Arc::from).ok_or(ErrorKind::NotFound);
    }
    read_shared(path).map_err(|error| error.kind())
}

/// Reads a file straight into its final place, where `fs::read` would leave it to be copied.
fn read_shared(path: &Path) -> io::Result<Arc<[u8]>> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() && metadata.len() > 0 {
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, metadata.len() as usize).collect();
        if file.read_exact(Arc::make_mut(&mut bytes)).is_ok() {
            return Ok(bytes);
        }
        file.rewind()?;
    }
    // A pipe has no length, and a file that is being written may have shrunk.
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes.into())
}

fn cannot_read(path: &Path, error: ErrorKind) -> String {
    format!("cannot read '{}': {}", path.display(), output::describe(error))
}

/// Looked for only when needed: OpenCL C compiles on a machine without it.
fn system(invocation: &Invocation) -> Result<&'static System, String> {
    static SYSTEM: OnceLock<Result<System, String>> = OnceLock::new();
    SYSTEM.get_or_init(|| System::find(&invocation.toolchain)).as_ref().map_err(String::clone)
}

/// The folders that are searched after the user's.
pub fn standard_dirs(invocation: &Invocation, language: Language) -> Result<Vec<PathBuf>, String> {
    let own = PathBuf::from(kernc_headers::DIR);
    if language == Language::OpenCl || invocation.is_preprocessed {
        return Ok(vec![own]);
    }
    // As with GCC, the compiler's headers come between the C++ library's and the C library's.
    let system = system(invocation)?;
    let c_dirs = system.include_dirs(false)?;
    let mut dirs = if language == Language::C { c_dirs.clone() } else { system.include_dirs(true)? };
    dirs.insert(dirs.len() - c_dirs.len(), own);
    Ok(dirs)
}

/// Builds name a toolkit's headers with `-I`, which must not hide those that kernc carries.
fn is_toolkit(dir: &Path) -> bool {
    dir.join("crt/host_config.h").exists() || toolkit::is_include_dir(dir)
}

/// What `__DATE__` and `__TIME__` show. It is one time for all units, so that they can share headers.
fn build_time() -> Result<u64, String> {
    static NOW: LazyLock<u64> = LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    match std::env::var("SOURCE_DATE_EPOCH") {
        Ok(seconds) if !seconds.is_empty() => {
            seconds.parse().map_err(|_| "SOURCE_DATE_EPOCH is not a count of seconds".into())
        }
        _ => Ok(*NOW),
    }
}

/// All that a source in `language` is compiled with.
pub fn options(invocation: &Invocation, language: Language) -> Result<OptionsData, String> {
    let mut options = invocation.options(language);
    options.standard_dirs = standard_dirs(invocation, language)?;
    for dirs in [&mut options.include_dirs, &mut options.system_dirs] {
        options.standard_dirs.extend(dirs.extract_if(.., |dir| is_toolkit(dir)));
    }
    options.standard_dirs.extend_from_slice(&invocation.last_include_dirs);
    options.build_time = build_time()?;
    if options.debug_level(Side::Host).max(options.debug_level(Side::Device)) > DebugLevel::None {
        options.debug.directory = std::env::current_dir().unwrap_or_else(|_| ".".into());
    }
    Ok(options)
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

/// Refuses outputs that would overwrite an input, or each other.
pub fn check_outputs(invocation: Invocation) -> Result<Invocation, String> {
    let mut outputs: Vec<PathBuf> = match invocation.emit {
        None => vec![linked_path(&invocation)],
        Some(Emit::Nothing) => Vec::new(),
        Some(emit) => invocation.sources().map(|source| emitted_path(&invocation, source, emit)).collect(),
    };
    outputs.extend(invocation.depfile.path.clone());
    outputs.retain(|path| path != Path::new(output::STDOUT));

    let identity =
        |path: &Path| path.metadata().ok().filter(|file| file.is_file()).map(|file| (file.dev(), file.ino()));
    let inputs: FxHashSet<_> = invocation.files().filter_map(identity).collect();
    let mut seen = FxHashSet::default();
    for path in &outputs {
        if identity(path).is_some_and(|file| inputs.contains(&file)) {
            return Err(format!("the output '{}' is also an input", path.display()));
        }
        if !seen.insert(path) && !path.starts_with("/dev") {
            return Err(format!("two outputs would both be '{}'", path.display()));
        }
    }
    Ok(invocation)
}

/// Links a library of kernc's own making.
fn link_shared(invocation: &Invocation, inputs: Vec<kernc_link::Input>, path: &Path) -> Result<(), String> {
    let request = Request {
        system: system(invocation)?,
        inputs,
        library_dirs: &[],
        flags: kernc_link::Flags { shared: true, ..Default::default() },
        runtime: kernc_runtime::ARCHIVE,
    };
    output::write_with(path, |path| kernc_link::link(&request, path))
}

/// What lasts from one build to the next, besides the database.
pub struct Driver {
    pub invocation: &'static Invocation,
    pub reporter: Reporter,
    workers: Workers,
    /// One for each source, once the system's headers are found.
    units: Vec<Unit>,
}

/// Why a build stopped.
enum Failure {
    Reported,
    Message(String),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl Driver {
    pub fn new(invocation: &'static Invocation) -> Self {
        let (reporter, workers) = (Reporter::new(invocation.messages), Workers::new(invocation.threads));
        Self { invocation, reporter, workers, units: Vec::new() }
    }

    /// Builds, reports, and says whether all went well.
    pub fn build(&mut self, db: &Database) -> bool {
        self.build_to(db, &linked_path(self.invocation))
    }

    /// Likewise, with another place for what is linked.
    pub fn build_to(&mut self, db: &Database, linked_path: &Path) -> bool {
        let built = tracing::info_span!("build").in_scope(|| self.try_build(db, linked_path));
        self.workers.expect_little_work();
        let timed = self.invocation.timings.as_ref().map_or(Ok(()), timings::report);
        match built.and(timed.map_err(Failure::from)) {
            Ok(()) => return true,
            Err(Failure::Message(message)) => self.reporter.error(db, message),
            Err(Failure::Reported) => {}
        }
        false
    }

    /// Fills the database as a build would, and shows and writes nothing.
    pub fn warm_up(&mut self, db: &Database) {
        _ = self.compile(db, Progress::hidden());
        self.workers.expect_little_work();
    }

    fn try_build(&mut self, db: &Database, linked_path: &Path) -> Result<(), Failure> {
        let compiled = self.compile(db, Progress::start(self.invocation))?;
        // What follows cannot be taken back, and a link runs no query that would notice a save.
        salsa::Database::unwind_if_revision_cancelled(db);
        let errors = self.reporter.diagnostics(db, compiled.iter().flat_map(|unit| &unit.diagnostics));
        let outputs: Option<Vec<_>> = compiled.into_iter().map(|unit| unit.output).collect();
        let outputs = outputs.filter(|_| errors == 0).ok_or(Failure::Reported)?;
        let Some(emit) = self.invocation.emit else {
            self.join(db, outputs, linked_path)?;
            return Ok(self.write_depfile(db, linked_path, &self.units)?);
        };
        for ((source, &unit), bytes) in self.invocation.sources().zip(&self.units).zip(&outputs) {
            let path = emitted_path(self.invocation, source, emit);
            let is_written = !matches!(emit, Emit::Nothing | Emit::Dependencies);
            if emit == Emit::Module {
                let module = kernc_link::Input::Memory { name: "the module", bytes };
                link_shared(self.invocation, vec![module], &path)?;
            } else if is_written {
                output::write(&path, bytes)?;
            }
            let target = if is_written && path != Path::new(output::STDOUT) {
                path
            } else {
                named_after(self.invocation, source, "o")
            };
            self.write_depfile(db, &target, &[unit])?;
        }
        Ok(())
    }

    fn unit(&self, db: &Database, source: &Source) -> Result<Unit, String> {
        let options = options(self.invocation, source.language)?;
        Ok(Unit::new(db.file(&source.path, false), Options::intern(options)))
    }

    /// What each source becomes.
    fn compile(&mut self, db: &Database, progress: Progress) -> Result<Vec<Compiled>, String> {
        if self.units.is_empty() {
            self.units =
                self.invocation.sources().map(|source| self.unit(db, source)).collect::<Result<_, _>>()?;
        }
        let (emit, workers) = (self.invocation.emit.unwrap_or(Emit::Object), &self.workers);
        let compiled = workers.map_large(db, &self.units, |db, &unit| match unit.main_file.contents(db) {
            Ok(_) => progress
                .compiling(unit.main_file.path(db), || kernc_compile::compile(db, workers, unit, emit)),
            Err(error) => Compiled {
                output: None,
                diagnostics: vec![Diagnostic::error(cannot_read(unit.main_file.path(db), *error), None)],
            },
        });
        Ok(compiled)
    }

    /// Writes the product of all the inputs, of which the sources have become `outputs`.
    fn join(&self, db: &Database, outputs: Vec<Vec<u8>>, path: &Path) -> Result<(), Failure> {
        let bytes = match self.invocation.product {
            Product::Linked => return self.link(db, self.link_request(&outputs)?, path),
            Product::Spirv => self.link_spirv(db, outputs)?,
            Product::DeviceCode(emit) => self.link_device_code(
                db,
                pending_units(&self.link_request(&outputs)?.objects()?, false)?,
                emit,
            )?,
            Product::Archive => {
                let mut request = self.link_request(&outputs)?;
                request.inputs.retain(|input| !matches!(input, kernc_link::Input::Library(_)));
                kernc_link::write_archive(&request.objects()?)?
            }
        };
        Ok(output::write(path, &bytes)?)
    }

    fn link_request<'a>(&self, objects: &'a [Vec<u8>]) -> Result<Request<'a>, String> {
        let invocation = self.invocation;
        let (mut objects, mut flags) = (objects.iter(), invocation.link_flags);
        let mut inputs = Vec::new();
        for input in &invocation.inputs {
            match input {
                Input::Source(source) => {
                    let name = source.path.to_str().unwrap_or_default();
                    inputs.extend(objects.next().map(|bytes| kernc_link::Input::Memory { name, bytes }));
                }
                Input::Binary(path) => {
                    path.metadata().map_err(|error| cannot_read(path, error.kind()))?;
                    inputs.push(kernc_link::Input::File(path.clone()));
                }
                Input::Library(name) if RUNTIME_LIBRARIES.contains(&name.as_str()) => {}
                Input::Library(name) if name == "gomp" => flags.openmp = true,
                // Even where it is installed, it would know nothing of this runtime's memory.
                Input::Library(name) if let Some(library) = libraries::of_link_name(name) => {
                    return Err(format!("'-l{name}' belongs to {library}, which kernc does not have"));
                }
                Input::Library(name) => inputs.push(kernc_link::Input::Library(name.clone())),
                Input::LinkerOption(word) => inputs.push(kernc_link::Input::Argument(word.clone())),
            }
        }
        Ok(Request {
            system: system(invocation)?,
            inputs,
            library_dirs: &invocation.library_dirs,
            flags,
            runtime: kernc_runtime::ARCHIVE,
        })
    }

    fn link(&self, db: &Database, request: Request, path: &Path) -> Result<(), Failure> {
        let units = pending_units(&request.objects()?, true)?;
        let device_object =
            (!units.is_empty()).then(|| self.link_device_code(db, units, Emit::Object)).transpose()?;
        let mut request = request;
        let name = "the linked device code";
        request
            .inputs
            .extend(device_object.as_deref().map(|bytes| kernc_link::Input::Memory { name, bytes }));
        Ok(output::write_with(path, |path| kernc_link::link(&request, path))?)
    }

    fn link_device_code(
        &self,
        db: &Database,
        units: Vec<Relocatable>,
        emit: Emit,
    ) -> Result<Vec<u8>, Failure> {
        let linked = kernc_compile::link_device_code(db, &self.workers, units, emit);
        self.reporter.diagnostics(db, linked.diagnostics.iter());
        linked.output.ok_or(Failure::Reported)
    }

    fn link_spirv(&self, db: &Database, modules: Vec<Vec<u8>>) -> Result<Vec<u8>, Failure> {
        let mut modules = modules.into_iter();
        let mut files = Vec::new();
        for input in &self.invocation.inputs {
            match input {
                Input::Source(source) => files.extend(modules.next().map(|bytes| (&source.path, bytes))),
                Input::Binary(path) => {
                    files.push((path, std::fs::read(path).map_err(|error| cannot_read(path, error.kind()))?));
                }
                Input::Library(_) | Input::LinkerOption(_) => {}
            }
        }
        let inputs: Vec<_> = (files.iter())
            .map(|(path, bytes)| kernc_spirv_link::Input { name: path.to_str().unwrap_or_default(), bytes })
            .collect();
        let undefined = if self.invocation.keeps_imports { Undefined::Keep } else { Undefined::Refuse };
        kernc_spirv_link::link(&inputs, undefined).map_err(|messages| {
            let errors: Vec<_> =
                messages.into_iter().map(|message| Diagnostic::error(message, None)).collect();
            self.reporter.diagnostics(db, errors.iter());
            Failure::Reported
        })
    }

    fn write_depfile(&self, db: &Database, target: &Path, units: &[Unit]) -> Result<(), String> {
        let flags = &self.invocation.depfile;
        if !flags.is_wanted {
            return Ok(());
        }
        let path = match &flags.path {
            Some(path) => path.clone(),
            None if flags.is_alone => self.invocation.output.clone().unwrap_or(output::STDOUT.into()),
            None => target.with_extension("d"),
        };
        output::write(&path, &depfile::rule(db, flags, target, units))
    }
}
