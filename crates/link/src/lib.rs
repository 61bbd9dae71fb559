//! Links programs and shared libraries in process, and finds the system's C and C++ development files.
//!
//! This crate runs no other program, and knows nothing of how its inputs were compiled.

mod archive;
mod memory_file;
mod messages;
mod objects;
mod system;

use std::path::{Path, PathBuf};

pub use archive::write_archive;
use memory_file::MemoryFile;
pub use objects::{Object, Symbols, library_files};
pub use system::{System, Toolchain};

/// Where the x86-64 ABI puts the program that loads shared libraries.
const DYNAMIC_LINKER: &str = "/lib64/ld-linux-x86-64.so.2";
/// Most links take a few milliseconds, and each thread has to be started.
const MAX_THREADS: usize = 4;

pub enum Input<'a> {
    /// An object, an archive or a shared library.
    File(PathBuf),
    /// What follows `-l`.
    Library(String),
    /// An option as GNU ld spells it. Some, such as `--whole-archive`, act on the inputs after them.
    Argument(String),
    /// An object or an archive that is in no file. Errors call it `name`.
    Memory { name: &'a str, bytes: &'a [u8] },
}

pub struct Request<'a> {
    pub system: &'a System,
    /// The start-up files and the C and C++ libraries are added to these.
    pub inputs: Vec<Input<'a>>,
    pub library_dirs: &'a [PathBuf],
    pub flags: Flags,
    /// An archive that follows the inputs.
    pub runtime: &'a [u8],
}

/// The choices that a compiler driver makes for the linker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    /// A shared library rather than an executable.
    pub shared: bool,
    /// An executable that is not position-independent.
    pub fixed_address: bool,
    pub static_cxx_library: bool,
    pub static_gcc_library: bool,
    /// libgomp, for the objects of other compilers.
    pub openmp: bool,
}

/// Gives the program or the library. The linker has threads of its own, so do not call this inside a query.
pub fn link(request: &Request) -> Result<Vec<u8>, String> {
    let _span = tracing::info_span!("link").entered();
    // The linker maps its output, so on a disk that fills up it would die of `SIGBUS`.
    let output = MemoryFile::for_output()?;
    let (path, mut memory_files) = (output.path(), vec![output]);
    let mut inputs = Vec::new();
    let last = [
        Input::Argument("--no-whole-archive".into()),
        Input::Memory { name: "the kernc runtime", bytes: request.runtime },
    ];
    for input in request.inputs.iter().chain(&last) {
        inputs.push(match input {
            Input::File(path) => path_argument(path)?,
            Input::Library(name) => format!("-l{name}"),
            Input::Argument(option) => option.clone(),
            Input::Memory { name, bytes } => {
                let file = MemoryFile::new(name, bytes)?;
                let path = file.path();
                memory_files.push(file);
                path
            }
        });
    }
    let threads = std::thread::available_parallelism().map_or(1, |count| count.get().min(MAX_THREADS));
    let arguments = arguments(request, inputs, &path)?;
    // Of several errors, the linker gives the one that a thread found last.
    let linked = run(&arguments, threads).or_else(|_| run(&arguments, 1));
    linked.map_err(|error| messages::explain(&error.to_string(), &memory_files))?;
    std::fs::read(path).map_err(|error| format!("cannot link: {error}"))
}

fn run(arguments: &[String], threads: usize) -> libwild::error::Result {
    // A stated number also keeps the linker from trusting make's jobserver descriptors, which may be stale.
    let threads = format!("--threads={threads}");
    let all = || arguments[..1].iter().chain([&threads]).chain(&arguments[1..]);
    let mut args = libwild::Args::new(all)?;
    args.parse(all)?;
    libwild::run(args)
}

/// The command line that a compiler driver would give to `ld`.
fn arguments(request: &Request, inputs: Vec<String>, output: &str) -> Result<Vec<String>, String> {
    let &Request { system, flags, .. } = request;
    let start_file = |name| path_argument(&system.library_file(name)?);
    let words = |text: &'static str| text.split(' ').map(String::from);

    let mut all: Vec<String> =
        words("ld --eh-frame-hdr --gc-sections --hash-style=gnu --update-in-place -o").collect();
    all.push(output.into());
    if flags.shared {
        all.push("-shared".into());
    } else {
        all.push(if flags.fixed_address { "-no-pie" } else { "-pie" }.into());
        all.extend(["-dynamic-linker".into(), DYNAMIC_LINKER.into(), start_file("Scrt1.o")?]);
    }
    if let Some(dir) = system.run_path() {
        all.extend(["-rpath".into(), path_argument(dir)?]);
    }
    all.extend([start_file("crti.o")?, start_file("crtbeginS.o")?]);
    for dir in request.library_dirs.iter().chain(system.library_dirs()) {
        all.push(format!("-L{}", path_argument(dir)?));
    }
    all.extend(inputs);
    all.extend(words("-Bdynamic --as-needed"));
    // A system with only a C compiler still links C.
    if system.library_file("libstdc++.so").is_ok() {
        all.push(if flags.static_cxx_library { "-l:libstdc++.a" } else { "-lstdc++" }.into());
    }
    if flags.openmp && system.library_file("libgomp.so").is_ok() {
        all.push("-lgomp".into());
    }
    // `-lgcc` comes first, as its arithmetic helpers are called more cheaply from within the program.
    all.extend(words(if flags.static_gcc_library { "-lm -lgcc -lgcc_eh" } else { "-lm -lgcc -lgcc_s" }));
    all.extend(words("-lpthread -ldl -lrt -lc"));
    all.extend([start_file("crtendS.o")?, start_file("crtn.o")?]);
    Ok(all)
}

fn path_argument(path: &Path) -> Result<String, String> {
    let text =
        path.to_str().ok_or_else(|| format!("cannot link {}: the path is not UTF-8", path.display()))?;
    // Such a name would be taken for an option, or for a file of options.
    Ok(if text.starts_with(['-', '@']) { format!("./{text}") } else { text.to_owned() })
}
