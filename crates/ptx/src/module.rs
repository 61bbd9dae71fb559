//! Joins functions and variables into a module.

use std::borrow::Cow;
use std::fmt::{self, Write};

use kernc_intern::Symbol;
use kernc_ir::{AddressSpace, Global, Position, Relocation};
use kernc_source::PtxOptions;
use rustc_hash::FxHashSet;

use crate::{Code, DYNAMIC_SHARED, Requirements, SERVICES_POINTER, compile, cycles, identifier};

const CONSTANT_BANK_BYTES: u64 = 64 << 10;
/// The version whose initializers can take single bytes of an address.
const ADDRESS_BYTES_VERSION: u16 = 73;

/// They must include all that they refer to.
pub fn assemble(functions: &[&Code], globals: &[&Global], options: PtxOptions) -> Result<String, String> {
    let _span = tracing::info_span!("ptx_assemble").entered();
    let constants = globals.iter().filter(|global| global.in_constant_bank);
    let bytes =
        constants.clone().fold(0u64, |end, global| end.next_multiple_of(global.align.into()) + global.size);
    if bytes > CONSTANT_BANK_BYTES {
        return Err(format!("{bytes} bytes of __constant__ data, where {CONSTANT_BANK_BYTES} is the most"));
    }
    let (globals, closing) = cycles::order(globals)?;
    let constants: Vec<Symbol> = constants.map(|global| global.name).collect();
    let closing = closing.map(|kernel| compile(&kernel, &constants, options)).transpose()?;
    let functions: Vec<&Code> = functions.iter().copied().chain(&closing).collect();
    let mut requirements = Requirements::new(options);
    functions.iter().for_each(|code| requirements.include(code.requirements));
    if !globals.iter().all(|global| has_aligned_pointers(global)) {
        requirements.raise(0, ADDRESS_BYTES_VERSION);
    }
    let mut text = format!("{requirements}\n");
    write_module(&mut text, &functions, &globals).expect("writing to a string succeeds");
    Ok(text)
}

fn write_module(text: &mut String, functions: &[&Code], globals: &[Cow<Global>]) -> fmt::Result {
    if functions.iter().any(|code| code.uses_dynamic_shared) {
        writeln!(text, ".extern .shared .align 16 .b8 {DYNAMIC_SHARED}[];")?;
    }
    if functions.iter().any(|code| code.uses_services) {
        writeln!(text, ".visible .global .align 8 .u64 {SERVICES_POINTER};")?;
    }
    let in_data: FxHashSet<Symbol> =
        globals.iter().flat_map(|it| &it.relocations).map(|it| it.target).collect();
    let in_code: FxHashSet<Symbol> = functions.iter().flat_map(|code| &code.references).copied().collect();
    for code in functions.iter().filter(|code| in_code.contains(&code.name) || in_data.contains(&code.name)) {
        writeln!(text, "{};", code.heading)?;
    }
    let names: FxHashSet<Symbol> = functions.iter().map(|code| code.name).collect();
    for global in globals {
        declare(text, global)?;
        initialize(text, global, &names)?;
        text.push_str(";\n");
    }
    let mut files = Vec::new();
    functions.iter().try_for_each(|code| define(text, code, &mut files))?;
    // A string has no escapes, and the assembler reads only ASCII.
    let is_foreign = |it: char| it == '"' || it == '\\' || !(' '..='~').contains(&it);
    (1..).zip(files).try_for_each(|(number, file)| {
        writeln!(text, ".file {number} \"{}\"", file.as_str().replace(is_foreign, "?"))
    })
}

/// Adds the files that it is from to `files`.
fn define(text: &mut String, code: &Code, files: &mut Vec<Symbol>) -> fmt::Result {
    writeln!(text, "\n{}", code.heading)?;
    let mut start = 0;
    for &(end, Position { file, line, column }) in &code.positions {
        let index = files.iter().position(|&known| known == file).unwrap_or(files.len());
        files.resize(files.len().max(index + 1), file);
        writeln!(text, "{}\t.loc {} {line} {column}", &code.body[start..end], index + 1)?;
        start = end;
    }
    text.write_str(&code.body[start..])
}

fn has_aligned_pointers(global: &Global) -> bool {
    global.relocations.iter().all(|relocation| relocation.offset % 8 == 0)
}

/// The bytes in each element of the array that it is declared as.
fn element_size(global: &Global) -> u64 {
    if !global.relocations.is_empty() && has_aligned_pointers(global) { 8 } else { 1 }
}

fn declare(text: &mut String, global: &Global) -> fmt::Result {
    let space = match global.space {
        AddressSpace::Local => ".shared",
        _ if global.in_constant_bank => ".visible .const",
        _ => ".visible .global",
    };
    let (size, name) = (element_size(global), identifier(global.name));
    let (align, count) = (size.max(global.align.into()), global.size.div_ceil(size));
    write!(text, "{space} .align {align} .u{} {name}[{count}]", 8 * size)
}

fn initialize(text: &mut String, global: &Global, functions: &FxHashSet<Symbol>) -> fmt::Result {
    let size = element_size(global);
    let end = global.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last as u64 + 1);
    let end = end.max(global.relocations.last().map_or(0, |last| last.offset + 8));
    let mut relocations = global.relocations.iter().peekable();
    for offset in (0..end).step_by(size as usize) {
        text.push_str(if offset == 0 { " = {" } else { "," });
        relocations.next_if(|relocation| relocation.offset + 8 <= offset);
        match relocations.peek().filter(|relocation| relocation.offset <= offset) {
            Some(pointer) if size == 8 => write!(text, "{}", address(pointer, functions))?,
            Some(pointer) => write!(
                text,
                "{:#X}({})",
                0xffu64 << (8 * (offset - pointer.offset)),
                address(pointer, functions)
            )?,
            None => {
                let bytes = global.bytes.iter().skip(offset as usize).take(size as usize);
                write!(text, "{}", bytes.rfold(0u64, |word, &byte| word << 8 | u64::from(byte)))?
            }
        }
    }
    text.push_str(if end > 0 { "}" } else { "" });
    Ok(())
}

fn address(pointer: &Relocation, functions: &FxHashSet<Symbol>) -> impl fmt::Display {
    fmt::from_fn(|f| match (identifier(pointer.target), pointer.addend) {
        (name, _) if functions.contains(&pointer.target) => write!(f, "{name}"),
        (name, 0) => write!(f, "generic({name})"),
        (name, addend) => write!(f, "generic({name})+{addend}"),
    })
}
