//! What a translation unit is compiled as. Options are part of a query's key, not inputs.

use std::path::PathBuf;

use kernc_intern::interned;

use crate::{DebugOptions, Extensions, File, Warnings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Cxx,
    Cuda,
    OpenCl,
}

/// A language at one version. All dialects share one grammar and one checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub language: Language,
    /// The value of `__STDC_VERSION__`, `__cplusplus` or `__OPENCL_C_VERSION__`.
    pub version: u32,
}

impl Dialect {
    /// `language` at its default version.
    pub fn new(language: Language) -> Self {
        let version = match language {
            Language::C => 201710,
            Language::Cxx | Language::Cuda => 201703,
            Language::OpenCl => 120,
        };
        Self { language, version }
    }

    pub fn is_cxx(self) -> bool {
        matches!(self.language, Language::Cxx | Language::Cuda)
    }

    pub fn is_cuda(self) -> bool {
        self.language == Language::Cuda
    }

    pub fn is_opencl(self) -> bool {
        self.language == Language::OpenCl
    }

    /// Whether this is OpenCL C 2.0 or later, which has the generic address space.
    pub fn is_opencl_2(self) -> bool {
        self.is_opencl() && self.version >= 200
    }
}

/// Where code runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Host,
    Device,
}

/// How OpenCL types mangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mangling {
    #[default]
    Itanium,
    Spir12,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MacroFlag {
    /// The text after `-D`: `NAME`, `NAME=VALUE` or `NAME(x)=VALUE`.
    Define(String),
    Undefine(String),
}

/// What only PTX has a choice of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PtxOptions {
    /// The oldest architecture that `-arch` names, as in `sm_90a`: its number, and the letter after it.
    pub target: Option<(u16, Option<char>)>,
    /// `-ftz=true`.
    pub flushes_subnormals: bool,
    /// `-prec-div=false`.
    pub approximates_division: bool,
    /// `-prec-sqrt=false`.
    pub approximates_sqrt: bool,
    /// `-maxrregcount`.
    pub max_registers: Option<u32>,
}

impl PtxOptions {
    /// The first architecture that has every atomic function of CUDA's headers.
    pub const OLDEST: u16 = 60;

    pub fn oldest_target(self) -> u16 {
        self.target.map_or(Self::OLDEST, |(number, _)| number)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OptionsData {
    pub dialect: Dialect,
    /// Whether `-std` names an ISO standard rather than a GNU one, which frees the names `linux` and `unix`.
    pub is_iso: bool,
    /// `-iquote`.
    pub quote_dirs: Vec<PathBuf>,
    /// `-I`.
    pub include_dirs: Vec<PathBuf>,
    /// `-isystem`.
    pub system_dirs: Vec<PathBuf>,
    /// Searched last: kernc's own headers, the C++ and C libraries', and `-idirafter`.
    pub standard_dirs: Vec<PathBuf>,
    /// `-include`, read after the dialect's implicit header.
    pub forced_includes: Vec<PathBuf>,
    pub macros: Vec<MacroFlag>,
    /// `-fmacro-prefix-map`.
    pub macro_prefixes: crate::PrefixMap,
    /// `-P`.
    pub omits_line_markers: bool,
    /// `-O`, from 0 to 3.
    pub opt_level: u8,
    /// The value of `__CUDA_ARCH__`.
    pub cuda_arch: u32,
    pub ptx: PtxOptions,
    /// `-rdc=true`: CUDA device code stays IR, for the link to join with that of other units.
    pub is_relocatable: bool,
    /// `--use_fast_math` or `-cl-fast-relaxed-math`.
    pub fast_math: bool,
    /// Whether device code may fuse a product and a sum. `-fmad=false` and `-ffp-contract=off` forbid it.
    pub contracts: bool,
    /// `-fwrapv`.
    pub signed_overflow_wraps: bool,
    /// `-cl-single-precision-constant`.
    pub single_precision_constants: bool,
    /// `-fblocks`.
    pub blocks: bool,
    /// `-cl-ext`.
    pub extensions: Extensions,
    pub mangling: Mangling,
    /// `-W` and `-w`.
    pub warnings: Warnings,
    pub debug: DebugOptions,
    /// Whether the CPU device runs a kernel's threads one by one only, never as lanes of a vector.
    pub has_scalar_kernels: bool,
    /// `--sanitize`.
    pub sanitizes: bool,
    /// What `__DATE__` and its kin show, in seconds since 1970 (UTC).
    pub build_time: u64,
}

impl OptionsData {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            is_iso: false,
            quote_dirs: Vec::new(),
            include_dirs: Vec::new(),
            system_dirs: Vec::new(),
            standard_dirs: Vec::new(),
            forced_includes: Vec::new(),
            macros: Vec::new(),
            macro_prefixes: Default::default(),
            omits_line_markers: false,
            opt_level: 0,
            cuda_arch: 750,
            ptx: PtxOptions::default(),
            is_relocatable: false,
            fast_math: false,
            contracts: true,
            signed_overflow_wraps: false,
            single_precision_constants: false,
            blocks: false,
            extensions: Extensions::default(),
            mangling: Mangling::default(),
            warnings: Warnings::default(),
            debug: DebugOptions::default(),
            has_scalar_kernels: false,
            sanitizes: false,
            build_time: 0,
        }
    }
}

interned! {
    pub struct Options(OptionsData);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnitData {
    pub main_file: File,
    pub options: Options,
    /// Whether `__CUDA_ARCH__` is defined. Only a file that tests it is read a second time so.
    pub device_pass: bool,
    /// See [`Generations`](crate::Generations).
    pub generation: u32,
}

interned! {
    /// A translation unit.
    pub struct Unit(UnitData);
}

impl Unit {
    pub fn new(main_file: File, options: Options) -> Self {
        Self::intern(UnitData { main_file, options, device_pass: false, generation: 0 })
    }

    pub fn dialect(self) -> Dialect {
        self.options.dialect
    }
}
