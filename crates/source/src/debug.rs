//! How much the output says about its source.

use std::path::PathBuf;

use kernc_intern::Symbol;

use crate::{OptionsData, PrefixMap, Side};

/// Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DebugLevel {
    #[default]
    None,
    /// Where each instruction and function comes from.
    Lines,
    /// Types and variables, of which only those with static storage have an address.
    Types,
    /// Statements run one by one, and every variable has an address.
    Steps,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugOptions {
    /// What `-g` and its relatives ask for. Optimized code has no more than `Types`.
    pub level: DebugLevel,
    /// `-G`.
    pub device: bool,
    /// `-lineinfo`.
    pub line_info: bool,
    /// What the names of files are relative to.
    pub directory: PathBuf,
    /// `-fdebug-prefix-map`.
    pub prefixes: PrefixMap,
    /// The folder of the headers whose source no debugger can read.
    pub hidden: &'static str,
}

impl DebugOptions {
    /// `path` as debug information names it.
    pub fn mapped(&self, path: &[u8]) -> Symbol {
        Symbol::from_bytes(&self.prefixes.apply(path))
    }

    /// `file` is a mapped name.
    pub fn hides(&self, file: Symbol) -> bool {
        !self.hidden.is_empty() && file.as_bytes().starts_with(&self.prefixes.apply(self.hidden.as_bytes()))
    }
}

impl OptionsData {
    pub fn debug_level(&self, side: Side) -> DebugLevel {
        let DebugOptions { level, device, line_info, .. } = self.debug;
        let level = if self.opt_level > 0 { level.min(DebugLevel::Types) } else { level };
        match side {
            Side::Host => level,
            // No debugger reads SPIR-V.
            Side::Device if self.dialect.is_opencl() && self.has_gpu_lines() => DebugLevel::Lines,
            Side::Device if device => DebugLevel::Steps,
            Side::Device if line_info || self.sanitizes => level.max(DebugLevel::Lines),
            Side::Device => level,
        }
    }

    /// Whether SPIR-V and PTX have lines. As in nvcc, `-g` alone leaves CUDA's as they are.
    pub fn has_gpu_lines(&self) -> bool {
        let DebugOptions { level, device, line_info, .. } = self.debug;
        device || line_info || (self.dialect.is_opencl() && level > DebugLevel::None)
    }
}
