//! Reads the values of flags, and acts on those that take more than a line of the table.

use std::path::{Path, PathBuf};

use kernc_compile::Emit;
use kernc_source::{Dialect, Language, MacroFlag, Mangling, OptionsData, PrefixMap, PtxOptions};

use super::parser::Parser;
use super::table::SUPPORTS;
use super::{Depfile, Input, MessageFormat, Precision, Timings};

pub(super) fn options(parser: &mut Parser) -> &mut OptionsData {
    &mut parser.invocation.language_flags.common
}

pub(super) fn show_steps(parser: &mut Parser, is_dry_run: bool) -> Result<(), String> {
    parser.invocation.shows_steps = true;
    parser.invocation.is_dry_run |= is_dry_run;
    Ok(())
}

pub(super) fn map_prefix(map: &mut PrefixMap, pair: &str) -> Result<(), String> {
    let (old, new) = pair.rsplit_once('=').ok_or("expected OLD=NEW")?;
    map.0.push((old.into(), new.into()));
    Ok(())
}

pub(super) fn define(parser: &mut Parser, text: &str) {
    options(parser).macros.push(MacroFlag::Define(text.into()));
}

/// Defines the macro by which CUDA code can tell that a flag was given.
pub(super) fn announce(parser: &mut Parser, name: &'static str) {
    parser.invocation.language_flags.cuda_macros.push(name);
}

/// nvcc takes a list, but to other compilers a comma is part of the name.
pub(super) fn folders(list: &str) -> Vec<PathBuf> {
    let is_list = list.contains(',') && !Path::new(list).is_dir();
    if is_list { list.split(',').map(PathBuf::from).collect() } else { vec![list.into()] }
}

pub(super) fn relocatable(parser: &mut Parser, value: &str) -> Result<(), String> {
    truth(value).map(|is_on| options(parser).is_relocatable = is_on)
}

/// All streams share one queue, so only the macro differs.
pub(super) fn default_stream(parser: &mut Parser, kind: &str) -> Result<(), String> {
    if choose(kind, &[("legacy", false), ("null", false), ("per-thread", true)])? {
        define(parser, "CUDA_API_PER_THREAD_DEFAULT_STREAM");
    }
    Ok(())
}

/// OpenMP 4.5 with teams of one thread, for which its directives have nothing to do.
pub(super) fn openmp(parser: &mut Parser, _library: &str) {
    define(parser, "_OPENMP=201511");
    parser.invocation.link_flags.openmp = true;
}

pub(super) fn number(text: &str) -> Result<usize, String> {
    text.parse().map_err(|_| "expected a number".into())
}

pub(super) fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let choice = choices.iter().find(|(name, _)| *name == value);
    choice.map(|&(_, choice)| choice).ok_or_else(|| format!("{SUPPORTS}{}", names()))
}

pub(super) fn truth(value: &str) -> Result<bool, String> {
    choose(value, &[("true", true), ("false", false)])
}

pub(super) fn precision(parser: &mut Parser) -> &mut Precision {
    &mut parser.invocation.language_flags.precision
}

/// As in nvcc, 0 is no limit.
pub(super) fn max_registers(parser: &mut Parser, count: &str) -> Result<(), String> {
    let count = number(count)?.min(255) as u32;
    options(parser).ptx.max_registers = (count > 0).then_some(count);
    Ok(())
}

pub(super) fn push_each(parser: &mut Parser, list: &str, input: fn(String) -> Input) {
    parser
        .invocation
        .inputs
        .extend(list.split(',').filter(|word| !word.is_empty()).map(|word| input(word.into())));
}

pub(super) fn want_depfile(parser: &mut Parser, with_system_headers: bool) -> &mut Depfile {
    let depfile = &mut parser.invocation.depfile;
    depfile.is_wanted = true;
    depfile.omits_system_headers = !with_system_headers;
    depfile
}

/// The flags for another tool are read like any others, since kernc does its work.
pub(super) fn forward(parser: &mut Parser, list: &str) -> Result<(), String> {
    forwarded_words(list).map(|words| parser.insert(words))
}

/// Likewise, but the host's flags must not change what device code computes. Host code is always exact.
pub(super) fn forward_to_host(parser: &mut Parser, list: &str) -> Result<(), String> {
    let without_precision = |word: String| match word.as_str() {
        "-Ofast" => Some("-O3".into()),
        "-ffast-math" | "-fno-fast-math" => None,
        _ if word.starts_with("-ffp-contract=") => None,
        _ => Some(word),
    };
    parser.insert(forwarded_words(list)?.into_iter().filter_map(without_precision).collect());
    Ok(())
}

fn forwarded_words(list: &str) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    for word in shlex::split(list).ok_or("a quote is not closed")? {
        if word.starts_with("-Wl,") {
            words.push(word);
        } else {
            words.extend(word.split(',').filter(|part| !part.is_empty()).map(String::from));
        }
    }
    Ok(words)
}

pub(super) fn emit(parser: &mut Parser, form: &str) -> Result<(), String> {
    let forms = [
        ("spirv", Emit::Spirv),
        ("ptx", Emit::Ptx),
        ("ir", Emit::Ir),
        ("clif", Emit::Clif),
        ("tree", Emit::Tree),
        ("layouts", Emit::Layouts),
    ];
    choose(form, &forms).map(|emit| parser.invocation.emit = Some(emit))
}

pub(super) fn timings(parser: &mut Parser, path: &str) {
    parser.invocation.timings =
        Some(if path.is_empty() { Timings::Table } else { Timings::Trace(path.into()) });
}

pub(super) fn language(parser: &mut Parser, name: &str) -> Result<(), String> {
    let (cuda, opencl) = (Some(Language::Cuda), Some(Language::OpenCl));
    let (c, cxx) = (Some(Language::C), Some(Language::Cxx));
    parser.language = choose(
        name,
        &[
            ("cu", cuda),
            ("cuda", cuda),
            ("cl", opencl),
            ("c", c),
            ("c++", cxx),
            ("cpp-output", c),
            ("c++-cpp-output", cxx),
            ("none", None),
        ],
    )?;
    parser.language_is_unused = true;
    Ok(())
}

pub(super) fn standard(parser: &mut Parser, name: &str) -> Result<(), String> {
    if name.to_ascii_uppercase().starts_with("CL") {
        return opencl_standard(parser, name);
    }
    let c = |version| Dialect { language: Language::C, version };
    let cxx = |version| Dialect { language: Language::Cxx, version };
    let standards = [
        ("c89", c(199409)),
        ("c90", c(199409)),
        ("c99", c(199901)),
        ("c11", c(201112)),
        ("c17", c(201710)),
        ("c18", c(201710)),
        // C++11 takes nearly all older programs.
        ("c++98", cxx(201103)),
        ("c++03", cxx(201103)),
        ("c++0x", cxx(201103)),
        ("c++11", cxx(201103)),
        ("c++14", cxx(201402)),
        ("c++1y", cxx(201402)),
        ("c++17", cxx(201703)),
        ("c++1z", cxx(201703)),
    ];
    let standard = choose(&name.replacen("gnu++", "c++", 1).replacen("gnu", "c", 1), &standards)?;
    parser.invocation.language_flags.standards.push((standard, !name.starts_with("gnu")));
    Ok(())
}

pub(super) fn opencl_standard(parser: &mut Parser, name: &str) -> Result<(), String> {
    let versions =
        [("CL1.0", 100), ("CL1.1", 110), ("CL1.2", 120), ("CL2.0", 200), ("CL3.0", 300), ("CL3.1", 310)];
    let version = choose(&name.to_ascii_uppercase(), &versions)?;
    parser.invocation.language_flags.standards.push((Dialect { language: Language::OpenCl, version }, true));
    Ok(())
}

pub(super) fn extensions(parser: &mut Parser, list: &str) -> Result<(), String> {
    for switch in list.split(',') {
        let name = switch.strip_prefix(['+', '-']).filter(|name| !name.is_empty());
        let name = name.ok_or("expected +NAME or -NAME, separated by commas")?;
        options(parser).extensions.switch(if name == "all" { "*" } else { name }, switch.starts_with('+'));
    }
    Ok(())
}

pub(super) fn mangling(parser: &mut Parser, name: &str) -> Result<(), String> {
    options(parser).mangling = choose(name, &[("itanium", Mangling::Itanium), ("spir12", Mangling::Spir12)])?;
    Ok(())
}

/// Of several architectures, the newest gives `__CUDA_ARCH__`, and PTX is for the oldest.
pub(super) fn architecture(parser: &mut Parser, name: &str) -> Result<(), String> {
    if matches!(name, "native" | "all" | "all-major") {
        return Ok(());
    }
    let number = name.strip_prefix("sm_").or(name.strip_prefix("compute_"));
    let number = number.and_then(|number| number.trim_end_matches(['a', 'f']).parse::<u16>().ok());
    let number = number.ok_or("expected sm_NN, compute_NN, native, all or all-major")?;
    // Code for an older one defines functions that the headers have, such as `atomicAdd` for `double`.
    let named = (number.max(PtxOptions::OLDEST), name.chars().last().filter(char::is_ascii_alphabetic));
    let flags = &mut parser.invocation.language_flags;
    flags.cuda_arch = flags.cuda_arch.max(Some(u32::from(named.0) * 10));
    flags.common.ptx.target = Some(flags.common.ptx.target.map_or(named, |earlier| earlier.min(named)));
    Ok(())
}

pub(super) fn generate_code(parser: &mut Parser, spec: &str) -> Result<(), String> {
    let name = spec.split(',').find_map(|part| part.trim_matches('"').strip_prefix("arch="));
    architecture(parser, name.ok_or("expected arch=compute_NN,code=sm_NN")?.trim_matches('"'))
}

pub(super) fn target(_: &mut Parser, triple: &str) -> Result<(), String> {
    let is_host = triple.starts_with("x86_64-") && triple.contains("-linux");
    if is_host || triple.starts_with("spirv64") {
        Ok(())
    } else {
        Err(format!("{SUPPORTS}x86_64-linux-gnu, spirv64"))
    }
}

pub(super) fn optimize(parser: &mut Parser, level: &str) -> Result<(), String> {
    precision(parser).is_level_fast = level == "fast";
    parser.invocation.language_flags.opt_level = Some(match level {
        "" | "g" => 1,
        "s" | "z" => 2,
        "fast" => 3,
        _ => number(level)?.min(3) as u8,
    });
    Ok(())
}

pub(super) fn message_format(parser: &mut Parser, name: &str) -> Result<(), String> {
    let formats =
        [("human", MessageFormat::Human), ("short", MessageFormat::Short), ("json", MessageFormat::Json)];
    choose(name, &formats).map(|format| parser.invocation.messages.format = format)
}

pub(super) fn is_nvcc_warning_list(word: &str) -> bool {
    const KINDS: &str = "all-warnings cross-execution-space-call reorder default-stream-launch \
        missing-launch-bounds ext-lambda-captures-this deprecated-declarations";
    word.split(',').all(|kind| KINDS.split(' ').any(|known| known == kind))
}

/// A bare `-W` is the old spelling of `-Wextra`.
pub(super) fn warning_flag(parser: &mut Parser, flag: &str) {
    options(parser).warnings.apply_flag(if flag.is_empty() { "extra" } else { flag });
}

pub(super) fn warnings_are_errors(parser: &mut Parser, kinds: &str) {
    for kind in kinds.split(',') {
        warning_flag(parser, &format!("error={}", if kind == "all-warnings" { "" } else { kind }));
    }
}

pub(super) fn color(parser: &mut Parser, when: &str) -> Result<(), String> {
    let when = if when.is_empty() { "always" } else { when };
    parser.invocation.messages.color =
        choose(when, &[("always", Some(true)), ("never", Some(false)), ("auto", None)])?;
    Ok(())
}
