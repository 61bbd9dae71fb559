//! Flags and files that make no sense together.

use kernc_compile::Emit;
use kernc_source::Language;

use super::{Command, Input, Invocation, Product, Source};

impl Invocation {
    pub(super) fn validate(&self) -> Result<(), String> {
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
        if self.command == Command::Run && (self.output.is_some() || self.depfile.is_wanted) {
            return Err("'kernc run' keeps no output, so it takes neither '-o' nor '-MD'".into());
        }
        if !runs && !self.program_args.is_empty() {
            return Err("the arguments after '--' are for a program, and none is run".into());
        }
        // The linker would write there itself, unchecked and in place.
        let names_output = |word: &str| word == "-o" || word.split('=').next() == Some("--output");
        if self.inputs.iter().any(|input| matches!(input, Input::LinkerOption(word) if names_output(word))) {
            return Err("give '-o' to kernc, not to the linker".into());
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
