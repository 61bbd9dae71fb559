//! Reads the words of a command line one by one, and then settles what they make.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use kernc_compile::Emit;
use kernc_source::Language;

use super::file_kind::language_of;
use super::{Command, Input, Invocation, Product, Source, offline, table};
use crate::input;

pub(super) const COMMANDS: [&str; 9] =
    ["check", "run", "watch", "devices", "lsp", "toolkit", "completions", "offline", "help"];

/// Options files may name each other, so a cycle has to end somewhere.
const MAX_OPTIONS_FILES: usize = 256;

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
}

#[derive(Default)]
pub(super) struct Parser {
    pub words: VecDeque<String>,
    pub invocation: Invocation,
    /// The files, by their place among the inputs, with the `-x` that precedes each.
    files: Vec<(usize, Option<Language>)>,
    pub language: Option<Language>,
    /// Whether no file has come since `-x`.
    pub language_is_unused: bool,
    pub compiles_only: bool,
    pub checks_only: bool,
    pub preprocesses_only: bool,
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
    pub fn insert(&mut self, words: Vec<String>) {
        words.into_iter().rev().for_each(|word| self.words.push_front(word));
    }

    pub fn options_file(&mut self, path: &str) -> Result<(), String> {
        if self.invocation.options_files.len() >= MAX_OPTIONS_FILES {
            return Err(format!("too many options files; does '{path}' name itself?"));
        }
        let text = self.read_options(path)?;
        self.insert(shlex::split(&text).ok_or_else(|| format!("'{path}' has an unclosed quote"))?);
        Ok(())
    }

    /// The text of a file that adds to the command line, and so is an input.
    pub fn read_options(&mut self, path: &str) -> Result<String, String> {
        self.invocation.options_files.push(path.into());
        let bytes = input::load(path.as_ref()).map_err(|error| input::cannot_read(path.as_ref(), error))?;
        // No argument can hold a NUL.
        if bytes.contains(&0) {
            return Err(format!("'{path}' is in UTF-16 or binary; save it as UTF-8"));
        }
        let text = str::from_utf8(&bytes).map_err(|_| format!("'{path}' is not UTF-8"))?;
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    }

    pub fn file(&mut self, word: String) {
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

pub(super) fn utf8(arg: OsString) -> Result<String, String> {
    arg.into_string().map_err(|arg| format!("the argument {arg:?} is not UTF-8"))
}
