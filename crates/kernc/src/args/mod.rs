//! The command line, read into an [`Invocation`]. Every error here is wrong usage.

mod completions;
mod flags;
mod offline;
mod step;
mod table;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use kernc_compile::Emit;
use kernc_source::{DebugLevel, Dialect, Language, MacroFlag, OptionsData, Side};

pub const HELP: &str = include_str!("help.txt");

const COMMANDS: [&str; 9] =
    ["check", "run", "watch", "devices", "lsp", "toolkit", "completions", "offline", "help"];

/// Options files may name each other, so a cycle has to end somewhere.
const MAX_OPTIONS_FILES: u32 = 256;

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

/// `-ftz`, `-prec-div` and `-prec-sqrt`, each of which overrules `--use_fast_math`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Precision {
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
    pub fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Self, String> {
        let mut args = args.into_iter();
        let mut parser = Parser::default();
        for arg in args.by_ref().take_while(|arg| arg != "--") {
            parser.words.push_back(utf8(arg)?);
        }
        parser.invocation.program_args = args.collect();
        parser.subcommand()?;
        while let Some(read) = parser.next_word() {
            read?;
        }
        parser.finish()
    }

    /// Reads any compiler's arguments for the language server, leaving out each flag that kernc cannot use.
    /// Also gives the language that `-x` states, and what is wrong with those flags.
    pub fn parse_leniently(words: &[String]) -> (Self, Option<Language>, Vec<String>) {
        let mut parser = Parser { words: words.iter().cloned().collect(), ..Parser::default() };
        let errors = std::iter::from_fn(|| parser.next_word()).filter_map(Result::err).collect();
        (parser.invocation, parser.language, errors)
    }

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
        options.ptx.flushes_subnormals = flags.precision.flushes.unwrap_or(options.fast_math);
        options.ptx.approximates_division = !flags.precision.division.unwrap_or(!options.fast_math);
        options.ptx.approximates_sqrt = !flags.precision.sqrt.unwrap_or(!options.fast_math);
        options.cuda_arch = flags.cuda_arch.unwrap_or(options.cuda_arch);
        options
    }

    fn validate(&self) -> Result<(), String> {
        if self.files().next().is_none() {
            return Err("no input files".into());
        }
        if self.language_flags.common.sanitizes && self.spirv_files().next().is_some() {
            return Err("'--sanitize' needs the CPU device, which runs CUDA and not OpenCL C".into());
        }
        let runs = self.command == Command::Run || self.restarts;
        if self.restarts && self.command != Command::Watch {
            return Err("'--run' belongs to 'kernc watch'".into());
        }
        if runs && (self.emit.is_some() || self.link_flags.shared || self.product != Product::Linked) {
            return Err("there is no program to run: these flags and files do not make an executable".into());
        }
        if self.command == Command::Run && self.output.is_some() {
            return Err("'kernc run' keeps no output, so it takes no '-o'".into());
        }
        if !runs && !self.program_args.is_empty() {
            return Err("the arguments after '--' are for a program, and none is run".into());
        }
        if self.product == Product::Spirv {
            return if self.output.is_some() {
                Ok(())
            } else {
                Err("linking SPIR-V modules needs '-o'".into())
            };
        }
        let Some(emit) = self.emit else {
            return match self.spirv_files().next() {
                Some(path) => {
                    Err(format!("cannot link '{}', which is for OpenCL, with native code", path.display()))
                }
                None => Ok(()),
            };
        };
        if let Some(Input::Binary(path)) = self.inputs.iter().find(|input| matches!(input, Input::Binary(_)))
        {
            return Err(format!("'{}' is an input for the linker, and nothing is linked", path.display()));
        }
        let names_one_file = self.output.is_some() || self.depfile.path.is_some();
        if names_one_file && emit != Emit::Nothing && self.sources().count() > 1 {
            return Err("'-o' and '-MF' name one file, and each of these sources gives its own".into());
        }
        for Source { path, language } in self.sources() {
            match (emit, language) {
                (Emit::Spirv | Emit::Ptx | Emit::Module, Language::C | Language::Cxx) => {
                    return Err(format!("'{}' has no device code", path.display()));
                }
                (Emit::Ptx, Language::OpenCl) => {
                    return Err(format!("'{}' is OpenCL C, and only CUDA compiles to PTX", path.display()));
                }
                (Emit::Clif | Emit::Module, Language::OpenCl) => {
                    return Err(format!("'{}' has no native code", path.display()));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Parser {
    words: VecDeque<String>,
    invocation: Invocation,
    /// The files, by their place among the inputs, with the `-x` that precedes each.
    files: Vec<(usize, Option<Language>)>,
    language: Option<Language>,
    /// Whether no file has come since `-x`.
    language_is_unused: bool,
    compiles_only: bool,
    checks_only: bool,
    preprocesses_only: bool,
    options_files: u32,
}

impl Parser {
    fn subcommand(&mut self) -> Result<(), String> {
        match self.words.front().map(String::as_str) {
            Some("check") => self.checks_only = true,
            Some("run") => self.invocation.command = Command::Run,
            Some("watch") => self.invocation.command = Command::Watch,
            Some("devices") => self.invocation.command = Command::Devices,
            Some("offline") => {
                self.words.pop_front();
                return offline::read(self);
            }
            Some("toolkit") => self.invocation.command = Command::Toolkit,
            Some("completions") => self.invocation.command = Command::Completions,
            Some("help") => self.invocation.command = Command::Help,
            Some("lsp") => self.invocation.command = Command::Lsp,
            Some(word) if word.chars().all(char::is_alphabetic) && !Path::new(word).exists() => {
                let hint = kernc_source::closest(word, COMMANDS).map(|it| format!("; did you mean '{it}'?"));
                return Err(format!("unknown command '{word}'{}", hint.unwrap_or_default()));
            }
            _ => return Ok(()),
        }
        self.invocation.words.extend(self.words.pop_front());
        Ok(())
    }

    /// Reads a flag with its value, or a file.
    fn next_word(&mut self) -> Option<Result<(), String>> {
        let word = self.words.pop_front()?;
        Some(if let Some(path) = word.strip_prefix('@') {
            self.options_file(path)
        } else if word.starts_with('-') && word != "-" {
            table::apply(self, &word)
        } else {
            self.file(word);
            Ok(())
        })
    }

    /// Makes `words` the next to be read.
    fn insert(&mut self, words: Vec<String>) {
        words.into_iter().rev().for_each(|word| self.words.push_front(word));
    }

    fn options_file(&mut self, path: &str) -> Result<(), String> {
        self.options_files += 1;
        if self.options_files > MAX_OPTIONS_FILES {
            return Err(format!("too many options files; does '{path}' name itself?"));
        }
        let text = std::fs::read_to_string(path).map_err(|error| format!("cannot read '{path}': {error}"))?;
        self.insert(shlex::split(&text).ok_or_else(|| format!("'{path}' has an unclosed quote"))?);
        Ok(())
    }

    fn file(&mut self, word: String) {
        self.invocation.words.push(word.clone());
        let path = if word == "-" { "/dev/stdin".into() } else { word.into() };
        self.files.push((self.invocation.inputs.len(), self.language));
        self.invocation.inputs.push(Input::Binary(path));
        self.language_is_unused = false;
    }

    fn finish(self) -> Result<Invocation, String> {
        let mut invocation = self.invocation;
        match invocation.command {
            Command::Help | Command::Version | Command::Completions => return Ok(invocation),
            Command::Devices if invocation.inputs.is_empty() => return Ok(invocation),
            Command::Devices => return Err("'kernc devices' takes no files".into()),
            Command::Lsp if invocation.inputs.is_empty() => return Ok(invocation),
            Command::Lsp => return Err("'kernc lsp' takes no files: the editor names them".into()),
            Command::Toolkit if invocation.files().count() == 1 => return Ok(invocation),
            Command::Toolkit => return Err("'kernc toolkit' takes the folder to write".into()),
            Command::Build | Command::Run | Command::Watch => {}
        }
        // nvcc takes `-x` after the files too.
        let trailing = self.language.filter(|_| self.language_is_unused);
        for (index, stated) in self.files {
            let input = &mut invocation.inputs[index];
            if let Input::Binary(path) = input
                && let Some(language) = language_of(path, stated.or(trailing))?
            {
                *input = Input::Source(Source { path: std::mem::take(path), language });
            }
        }
        let files = invocation.files().count();
        let all_spirv = invocation.spirv_files().count() == files;
        // Without a module to join them to, or one name for them all, each source gives its own.
        let are_joined = invocation.sources().count() < files || (files > 1 && invocation.output.is_some());
        invocation.emit = if invocation.depfile.is_alone {
            Some(Emit::Dependencies)
        } else if self.preprocesses_only {
            Some(Emit::Preprocessed)
        } else if self.checks_only {
            Some(Emit::Nothing)
        } else if all_spirv && are_joined && !self.compiles_only {
            invocation.emit.filter(|&emit| emit != Emit::Spirv)
        } else {
            invocation.emit.or((self.compiles_only || all_spirv).then_some(Emit::Object))
        };
        if all_spirv && invocation.emit.is_none() {
            invocation.product = Product::Spirv;
        }
        let joins_device_code = invocation.language_flags.common.is_relocatable && are_joined;
        if joins_device_code
            && let Some(form @ (Emit::Spirv | Emit::Ptx)) = invocation.emit
            && invocation.output.is_some()
        {
            (invocation.emit, invocation.product) = (None, Product::DeviceCode(form));
        }
        invocation.validate()?;
        Ok(invocation)
    }
}

fn utf8(arg: OsString) -> Result<String, String> {
    arg.into_string().map_err(|arg| format!("the argument {arg:?} is not UTF-8"))
}

/// For names such as `kernel.cu_o`.
fn is_object_or_archive(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"!<ar")
}

/// What a source's name says.
pub fn implied_language(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()? {
        "cu" => Some(Language::Cuda),
        "cl" => Some(Language::OpenCl),
        "ii" if path.to_string_lossy().ends_with(".cu.cpp.ii") => Some(Language::Cuda),
        "c" | "i" => Some(Language::C),
        "cpp" | "cc" | "cxx" | "c++" | "C" | "ii" => Some(Language::Cxx),
        _ => None,
    }
}

/// `None` is an input for the linker.
fn language_of(path: &Path, stated: Option<Language>) -> Result<Option<Language>, String> {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let is_versioned_library = extension.parse::<u32>().is_ok() && path.to_string_lossy().contains(".so.");
    if matches!(extension, "o" | "obj" | "a" | "so" | "spv") || is_versioned_library {
        return Ok(None);
    }
    let implied = implied_language(path);
    if stated.or(implied).is_none() && is_object_or_archive(path) {
        return Ok(None);
    }
    let unknown =
        || format!("cannot tell what '{}' is from its name; say so with -x cu|cl|c|c++", path.display());
    stated.or(implied).map(Some).ok_or_else(unknown)
}
