//! The command line, read into an [`Invocation`]. Every error here is wrong usage.

mod completions;
mod file_kind;
mod flags;
mod offline;
mod parser;
mod step;
mod table;
#[cfg(test)]
mod tests;
mod validate;
mod values;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use kernc_compile::Emit;
use kernc_source::{DebugLevel, Dialect, Language, MacroFlag, OptionsData, Side};

pub use self::file_kind::implied_language;

pub const HELP: &str = include_str!("help.txt");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Command {
    #[default]
    Build,
    Run,
    Watch,
    Devices,
    Lsp,
    Toolkit,
    Completions,
    Help,
    Version,
}

/// What the inputs are joined into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Product {
    /// An executable or a shared library.
    #[default]
    Linked,
    /// `-lib`.
    Archive,
    /// The relocatable device code of all: an object for `-dlink`, or a SPIR-V module.
    DeviceCode(Emit),
    Spirv,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Source(Source),
    /// An object, an archive, a shared library or a SPIR-V module.
    Binary(PathBuf),
    /// What follows `-l`.
    Library(String),
    LinkerOption(String),
}

impl Input {
    /// The object or archive that a word after `-Wl,` names. It may instead be an option's value.
    pub fn passed_file(&self) -> Option<&Path> {
        let Self::LinkerOption(word) = self else { return None };
        (!word.starts_with(['-', '@']) && (word.ends_with(".o") || word.ends_with(".a")))
            .then(|| word.as_ref())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub language: Language,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MessageFormat {
    #[default]
    Human,
    Short,
    Json,
}

/// Which diagnostics are shown, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Messages {
    pub format: MessageFormat,
    /// `None` leaves it to the terminal and the environment.
    pub color: Option<bool>,
    /// 0 is no limit.
    pub error_limit: Option<usize>,
}

/// The `-M` flags.
#[derive(Debug, Default)]
pub struct Depfile {
    pub is_wanted: bool,
    /// The rule is the only output.
    pub is_alone: bool,
    pub omits_system_headers: bool,
    pub has_phony_targets: bool,
    pub path: Option<PathBuf>,
    /// As make reads them.
    pub targets: Vec<Vec<u8>>,
}

#[derive(Debug)]
pub enum Timings {
    Table,
    Trace(PathBuf),
}

#[derive(Debug, Default)]
pub struct Invocation {
    pub command: Command,
    /// In the order that the linker sees them.
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    /// What each source becomes, unless they are linked.
    pub emit: Option<Emit>,
    pub library_dirs: Vec<PathBuf>,
    pub link_flags: kernc_link::Flags,
    pub product: Product,
    pub toolchain: kernc_link::Toolchain,
    /// `-odir`: where the outputs go that have no `-o`.
    pub output_dir: PathBuf,
    /// `-cuda`: preprocessed text goes to files that are named as nvcc's.
    pub keeps_text: bool,
    /// `-idirafter`.
    pub last_include_dirs: Vec<PathBuf>,
    /// `-create-library`.
    pub keeps_imports: bool,
    pub depfile: Depfile,
    pub messages: Messages,
    pub timings: Option<Timings>,
    pub threads: Option<usize>,
    /// `watch --run`.
    pub restarts: bool,
    pub program_args: Vec<OsString>,
    /// `-fpreprocessed`: the machine may have no headers.
    pub is_preprocessed: bool,
    /// `-v` or `--dryrun`.
    pub shows_steps: bool,
    pub is_dry_run: bool,
    /// Those that `@`, `--options-file` and `--cl-device-info` name.
    pub options_files: Vec<PathBuf>,
    /// The arguments that have an effect, spelt for [`Self::step`].
    words: Vec<String>,
    language_flags: LanguageFlags,
}

/// The flags that decide a source's options, which differ by its language.
#[derive(Debug)]
struct LanguageFlags {
    common: OptionsData,
    /// From `-std` and `-cl-std`. The last for a language counts, and C++'s counts for CUDA.
    /// Each has whether it is without GNU extensions.
    standards: Vec<(Dialect, bool)>,
    opt_level: Option<u8>,
    cuda_arch: Option<u32>,
    precision: Precision,
    /// Those that announce nvcc's flags.
    cuda_macros: Vec<&'static str>,
}

/// What the flags say of floating point.
#[derive(Clone, Copy, Debug, Default)]
struct Precision {
    /// Whether the last `-O` is `-Ofast`.
    is_level_fast: bool,
    /// `--use_fast_math` and its kin, or `-fno-fast-math`. They overrule the level.
    is_fast: Option<bool>,
    /// `-ftz`, `-prec-div` and `-prec-sqrt`, which overrule those.
    flushes: Option<bool>,
    division: Option<bool>,
    sqrt: Option<bool>,
}

impl Default for LanguageFlags {
    fn default() -> Self {
        let common = OptionsData::new(Dialect::new(Language::C));
        Self {
            common,
            standards: Vec::new(),
            opt_level: None,
            cuda_arch: None,
            precision: Precision::default(),
            cuda_macros: Vec::new(),
        }
    }
}

impl Invocation {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    /// The sources and binaries.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(Source { path, .. }) | Input::Binary(path) => Some(path.as_path()),
            Input::Library(_) | Input::LinkerOption(_) => None,
        })
    }

    /// For each `-l` of a link, the files in the `-L` folders that it may stand for, in the linker's order.
    /// Also each object or archive that `-Wl,` passes on.
    pub fn linker_files(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        let links = self.emit.is_none() && self.product != Product::Archive;
        self.inputs.iter().filter_map(move |input| match input {
            Input::Library(name) if links => Some(kernc_link::library_files(&self.library_dirs, name, false)),
            _ => input.passed_file().filter(|_| links).map(|path| vec![path.into()]),
        })
    }

    /// The files that are SPIR-V modules, or become them.
    fn spirv_files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(Source { path, language: Language::OpenCl }) => Some(path.as_path()),
            Input::Binary(path) if path.extension().is_some_and(|extension| extension == "spv") => Some(path),
            _ => None,
        })
    }

    /// The options for sources in `language`, without the standard folders.
    pub fn options(&self, language: Language) -> OptionsData {
        let flags = &self.language_flags;
        let mut options = flags.common.clone();
        options.dialect = Dialect::new(language);
        let family = if language == Language::Cuda { Language::Cxx } else { language };
        if let Some(&(standard, is_iso)) = flags.standards.iter().rfind(|it| it.0.language == family) {
            (options.dialect.version, options.is_iso) = (standard.version, is_iso);
        }
        if language == Language::Cuda {
            options.macros.splice(0..0, flags.cuda_macros.iter().map(|&name| MacroFlag::Define(name.into())));
        }
        options.opt_level = flags.opt_level.unwrap_or(if language == Language::OpenCl { 2 } else { 0 });
        // These forms show device code as the back ends see it.
        options.is_relocatable &= language == Language::Cuda
            && !matches!(self.emit, Some(Emit::Spirv | Emit::Ptx | Emit::Clif | Emit::Module));
        options.debug.hidden = kernc_headers::DIR;
        options.sanitizes &= language == Language::Cuda;
        options.has_scalar_kernels = options.sanitizes
            || flags.opt_level == Some(0)
            || options.debug_level(Side::Device) == DebugLevel::Steps;
        options.fast_math = flags.precision.is_fast.unwrap_or(flags.precision.is_level_fast);
        options.ptx.flushes_subnormals = flags.precision.flushes.unwrap_or(options.fast_math);
        options.ptx.approximates_division = !flags.precision.division.unwrap_or(!options.fast_math);
        options.ptx.approximates_sqrt = !flags.precision.sqrt.unwrap_or(!options.fast_math);
        options.cuda_arch = flags.cuda_arch.unwrap_or(options.cuda_arch);
        options
    }
}
