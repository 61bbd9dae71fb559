//! The flags, in nvcc's and clang's spellings, and what each does.

use std::path::{Path, PathBuf};

use kernc_compile::Emit;
use kernc_link::Toolchain;
use kernc_source::{DebugLevel, Dialect, Language, MacroFlag, Mangling, OptionsData, PrefixMap, PtxOptions};

use super::table::Action::{Check, Ignore, Refuse, Set, Steer};
use super::table::Form::{Bare, Joined, Optional, OptionalOr, Prefix, Value};
use super::table::{Action, Form, SUPPORTS};
use super::{Command, Depfile, Input, MessageFormat, Parser, Precision, Product, Timings};
use crate::depfile;

/// Where several names match a word, the longest wins.
pub(super) static FLAGS: &[(&str, Form, Action)] = &[
    // What to make.
    ("-h -help --help", Bare, Set(|p, _| p.invocation.command = Command::Help)),
    ("-V --version", Bare, Set(|p, _| p.invocation.command = Command::Version)),
    ("--run", Bare, Set(|p, _| p.invocation.restarts = true)),
    ("-o --output-file", Joined, Set(|p, path| p.invocation.output = Some(path.into()))),
    ("-run", Bare, Set(|p, _| p.invocation.command = Command::Run)),
    ("-odir --output-directory", Value, Set(|p, dir| p.invocation.output_dir = dir.into())),
    ("-c --compile", Bare, Set(|p, _| p.compiles_only = true)),
    ("-dc --device-c", Bare, Set(|p, _| (p.compiles_only, options(p).is_relocatable) = (true, true))),
    ("-dw --device-w", Bare, Set(|p, _| (p.compiles_only, options(p).is_relocatable) = (true, false))),
    ("-rdc --relocatable-device-code", Value, Check(relocatable)),
    ("-fgpu-rdc -fcuda-rdc", Bare, Check(|p, _| relocatable(p, "true"))),
    ("-fno-gpu-rdc", Bare, Check(|p, _| relocatable(p, "false"))),
    ("-dlink --device-link", Bare, Set(|p, _| p.invocation.product = Product::DeviceCode(Emit::Object))),
    ("-lib --lib", Bare, Set(|p, _| p.invocation.product = Product::Archive)),
    ("-E --preprocess", Bare, Set(|p, _| p.preprocesses_only = true)),
    ("-cuda --cuda", Bare, Set(|p, _| (p.preprocesses_only, p.invocation.keeps_text) = (true, true))),
    ("-fsyntax-only", Bare, Set(|p, _| p.checks_only = true)),
    ("--emit", Value, Check(emit)),
    ("-shared --shared", Bare, Set(|p, _| p.invocation.link_flags.shared = true)),
    ("-fatbin --fatbin", Bare, Set(|p, _| p.invocation.emit = Some(Emit::Module))),
    ("-ptx --ptx", Bare, Check(|p, _| emit(p, "ptx"))),
    ("-S -cubin --cubin -emit-llvm -optix-ir", Bare, Refuse),
    ("-dM", Bare, Refuse),
    // How kernc works.
    (
        "-j -t --threads",
        Joined,
        Check(|p, count| number(count).map(|n| p.invocation.threads = (n > 0).then_some(n))),
    ),
    ("-v --verbose", Bare, Steer(|p, _| show_steps(p, false))),
    ("-dryrun --dryrun", Bare, Steer(|p, _| show_steps(p, true))),
    ("--timings", Optional, Set(timings)),
    (
        "-optf --options-file",
        Value,
        Steer(|p, paths| paths.rsplit(',').try_for_each(|path| p.options_file(path))),
    ),
    ("-Xcompiler --compiler-options -Xclang -Xpreprocessor", Value, Steer(forward)),
    ("-Wp,", Prefix, Steer(forward)),
    // The language.
    ("-x --x", Joined, Check(language)),
    ("-std --std", Value, Check(standard)),
    ("-ansi", Bare, Check(|p, _| standard(p, "c89"))),
    ("-cl-std", Value, Check(opencl_standard)),
    ("-cl-ext", Value, Check(extensions)),
    ("-cl-single-precision-constant", Bare, Set(|p, _| options(p).single_precision_constants = true)),
    ("--mangling", Value, Check(mangling)),
    ("-arch --gpu-architecture --cuda-gpu-arch --offload-arch", Value, Check(architecture)),
    ("-gencode --generate-code", Value, Check(generate_code)),
    ("-target --target", Value, Check(target)),
    ("-m --machine", Joined, Check(|_, bits| choose(bits, &[("64", ())]))),
    (
        "-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda",
        Bare,
        Set(|p, _| announce(p, "__CUDACC_EXTENDED_LAMBDA__")),
    ),
    (
        "-expt-relaxed-constexpr --expt-relaxed-constexpr",
        Bare,
        Set(|p, _| announce(p, "__CUDACC_RELAXED_CONSTEXPR__")),
    ),
    (
        "-G --device-debug",
        Bare,
        Set(|p, _| {
            options(p).debug.device = true;
            announce(p, "__CUDACC_DEBUG__");
        }),
    ),
    ("-default-stream --default-stream", Value, Check(default_stream)),
    ("-finclude-default-header -fdeclare-opencl-builtins", Bare, Ignore),
    ("-fopenmp", Optional, Set(openmp)),
    ("-pthread", Bare, Set(|p, _| define(p, "_REENTRANT"))),
    ("-fblocks", Bare, Set(|p, _| options(p).blocks = true)),
    ("-fno-blocks", Bare, Set(|p, _| options(p).blocks = false)),
    ("-fopenacc -fms-extensions -funsigned-char -fshort-enums -fshort-wchar -fcommon", Bare, Refuse),
    ("-cl-zero-init-local-mem-vars", Bare, Refuse),
    ("-fgnu89-inline -ftrapv -nostdinc -nostdinc++ -undef -trigraphs -pg --coverage", Bare, Refuse),
    ("-fopenmp-targets -fsanitize= -fpack-struct -stdlib=libc++ --sysroot -isysroot", Prefix, Refuse),
    // Whose C++ library to use.
    (
        "-ccbin --compiler-bindir",
        Value,
        Set(|p, name| p.invocation.toolchain = Toolchain::Compiler(name.into())),
    ),
    ("--gcc-toolchain", Value, Set(|p, dir| p.invocation.toolchain = Toolchain::Prefix(dir.into()))),
    ("--gcc-install-dir", Value, Set(|p, dir| p.invocation.toolchain = Toolchain::InstallDir(dir.into()))),
    // The preprocessor.
    ("-I --include-path", Joined, Set(|p, list| options(p).include_dirs.extend(folders(list)))),
    ("-isystem --system-include", Joined, Set(|p, list| options(p).system_dirs.extend(folders(list)))),
    ("-include --pre-include", Value, Set(|p, path| options(p).forced_includes.push(path.into()))),
    ("-D --define-macro", Joined, Set(define)),
    ("-U --undefine-macro", Joined, Set(|p, name| options(p).macros.push(MacroFlag::Undefine(name.into())))),
    ("-iquote", Joined, Set(|p, dir| options(p).quote_dirs.push(dir.into()))),
    ("-idirafter", Joined, Set(|p, dir| p.invocation.last_include_dirs.push(dir.into()))),
    ("-imacros", Joined, Refuse),
    ("-P", Bare, Set(|p, _| options(p).omits_line_markers = true)),
    ("-fpreprocessed", Bare, Set(|p, _| p.invocation.is_preprocessed = true)),
    ("-fdirectives-only", Bare, Ignore),
    ("-fmacro-prefix-map", Value, Check(|p, pair| map_prefix(&mut options(p).macro_prefixes, pair))),
    ("-fdebug-prefix-map", Value, Check(|p, pair| map_prefix(&mut options(p).debug.prefixes, pair))),
    (
        "-ffile-prefix-map",
        Value,
        Check(|p, pair| {
            map_prefix(&mut options(p).macro_prefixes, pair)
                .and(map_prefix(&mut options(p).debug.prefixes, pair))
        }),
    ),
    ("-M --generate-dependencies", Bare, Set(|p, _| want_depfile(p, true).is_alone = true)),
    ("-MM --generate-nonsystem-dependencies", Bare, Set(|p, _| want_depfile(p, false).is_alone = true)),
    ("-MD --generate-dependencies-with-compile", Bare, Set(|p, _| _ = want_depfile(p, true))),
    ("-MMD --generate-nonsystem-dependencies-with-compile", Bare, Set(|p, _| _ = want_depfile(p, false))),
    ("-MF --dependency-output", Joined, Set(|p, path| p.invocation.depfile.path = Some(path.into()))),
    ("-MT --dependency-target-name", Joined, Set(|p, name| p.invocation.depfile.targets.push(name.into()))),
    ("-MQ", Joined, Set(|p, name| p.invocation.depfile.targets.push(depfile::escape(name.as_ref())))),
    ("-MP --generate-dependency-targets", Bare, Set(|p, _| p.invocation.depfile.has_phony_targets = true)),
    // Optimization. Most of these only allow what kernc does not do, or forbid it.
    ("-O", Prefix, Check(optimize)),
    ("--optimize", Value, Check(optimize)),
    ("-cl-opt-disable", Bare, Check(|p, _| optimize(p, "0"))),
    (
        "-use_fast_math --use_fast_math -ffast-math -cl-fast-relaxed-math",
        Bare,
        Set(|p, _| options(p).fast_math = true),
    ),
    ("-fmad --fmad", Value, Check(|p, it| truth(it).map(|is_on| options(p).contracts = is_on))),
    ("-ftz --ftz", Value, Check(|p, it| truth(it).map(|is_on| precision(p).flushes = Some(is_on)))),
    (
        "-prec-div --prec-div",
        Value,
        Check(|p, it| truth(it).map(|is_on| precision(p).division = Some(is_on))),
    ),
    ("-prec-sqrt --prec-sqrt", Value, Check(|p, it| truth(it).map(|is_on| precision(p).sqrt = Some(is_on)))),
    ("-maxrregcount --maxrregcount", Value, Check(max_registers)),
    ("-ffp-contract=", Prefix, Set(|p, mode| options(p).contracts = mode != "off")),
    ("-fwrapv -fno-strict-overflow", Bare, Set(|p, _| options(p).signed_overflow_wraps = true)),
    ("-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only", Bare, Ignore),
    (
        "-cl-denorms-are-zero -cl-strict-aliasing -cl-kernel-arg-info -cl-uniform-work-group-size",
        Bare,
        Ignore,
    ),
    (
        "-cl-fp32-correctly-rounded-divide-sqrt -cl-no-subgroup-ifp -cl-fp16-enable -cl-fp64-enable",
        Bare,
        Ignore,
    ),
    ("-cl-no-signed-zeroes", Bare, Ignore),
    ("-dopt --dopt", Value, Ignore),
    ("-code --gpu-code -Xarchive --archive-options", Value, Ignore),
    ("-Xptxas --ptxas-options -Xcudafe -Xnvlink --nvlink-options -Xfatbin -Xcuda-ptxas", Value, Ignore),
    ("-cudart --cudart --cudadevrt -keep-dir --keep-dir --cuda-path --split-compile", Value, Ignore),
    ("-g --debug -g2 -g3 -ggdb -ggdb2 -ggdb3", Bare, Set(|p, _| options(p).debug.level = DebugLevel::Steps)),
    ("-gdwarf", Prefix, Set(|p, _| options(p).debug.level = DebugLevel::Steps)),
    ("-g1 -ggdb1 -gline-tables-only", Bare, Set(|p, _| options(p).debug.level = DebugLevel::Lines)),
    ("-g0 -ggdb0", Bare, Set(|p, _| options(p).debug.level = DebugLevel::None)),
    ("--sanitize", Bare, Set(|p, _| options(p).sanitizes = true)),
    ("-lineinfo --generate-line-info", Bare, Set(|p, _| options(p).debug.line_info = true)),
    ("-keep --keep -pipe -restrict --restrict -res-usage --resource-usage -src-in-ptx", Bare, Ignore),
    (
        "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -allow-unsupported-compiler",
        Bare,
        Ignore,
    ),
    (
        "--allow-unsupported-compiler -extra-device-vectorization --extra-device-vectorization -dlto",
        Bare,
        Ignore,
    ),
    ("-fPIC -fpic -fPIE -fpie -pie -fsigned-char -fno-common -fpermissive", Bare, Ignore),
    (
        "-fstrict-aliasing -fno-strict-aliasing -fomit-frame-pointer -fno-omit-frame-pointer -fno-plt",
        Bare,
        Ignore,
    ),
    (
        "-fexceptions -fno-exceptions -frtti -fno-rtti -ffunction-sections -fdata-sections -fno-fast-math",
        Bare,
        Ignore,
    ),
    (
        "-funroll-loops -fno-unroll-loops -ftree-vectorize -finline-functions -fno-inline -fno-math-errno",
        Bare,
        Ignore,
    ),
    ("-fopenmp-simd -fno-tree-vectorize -ftree-loop-vectorize -funroll-all-loops", Bare, Ignore),
    (
        "-funsafe-math-optimizations -ffinite-math-only -fno-trapping-math -fassociative-math -ffloat-store",
        Bare,
        Ignore,
    ),
    (
        "-fasynchronous-unwind-tables -funwind-tables -fstack-clash-protection -fno-semantic-interposition",
        Bare,
        Ignore,
    ),
    (
        "-fno-pie -fno-PIE -fno-pic -fno-PIC -fno-lto -finline -fno-inline-functions -mbmi -mbmi2 -mlzcnt",
        Bare,
        Ignore,
    ),
    (
        "-extensible-whole-program -ewp -dlink-time-opt --dlink-time-opt -lto --lto -save-temps --save-temps",
        Bare,
        Ignore,
    ),
    (
        "-use-local-env --use-local-env -forward-unknown-to-host-linker --forward-unknown-to-host-linker",
        Bare,
        Ignore,
    ),
    (
        "-forward-unknown-opts --forward-unknown-opts -err-no --display-error-number --source-in-ptx",
        Bare,
        Ignore,
    ),
    (
        "-no-compress --no-compress -noeh --no-exceptions -keep-device-functions --keep-device-functions",
        Bare,
        Ignore,
    ),
    ("-split-compile -compress-mode --compress-mode -static-global-template-stub -cudadevrt", Value, Ignore),
    ("-falign- -fcf-protection -fdiagnostics-show- -fopt-info -mfpmath= -mssse3", Prefix, Ignore),
    ("-ftemplate-depth --ftemplate-depth -ftemplate-backtrace-limit -fconstexpr-depth", Value, Ignore),
    ("-mfma -mf16c -mpopcnt -stdlib=libstdc++ -fno-stack-protector", Bare, Ignore),
    ("-march= -mtune= -msse -mavx -flto -fvisibility -fno-builtin", Prefix, Ignore),
    ("-fstack-protector -fmessage-length=", Prefix, Ignore),
    // Linking.
    ("-l --library", Joined, Set(|p, names| push_each(p, names, Input::Library))),
    ("-L --library-path", Joined, Set(|p, list| p.invocation.library_dirs.extend(folders(list)))),
    ("-Wl,", Prefix, Set(|p, words| push_each(p, words, Input::LinkerOption))),
    ("-Xlinker --linker-options", Value, Set(|p, words| push_each(p, words, Input::LinkerOption))),
    ("-rdynamic", Bare, Set(|p, _| push_each(p, "--export-dynamic", Input::LinkerOption))),
    ("-s", Bare, Set(|p, _| push_each(p, "--strip-all", Input::LinkerOption))),
    ("-create-library", Bare, Set(|p, _| p.invocation.keeps_imports = true)),
    ("-link --link -enable-link-options", Bare, Ignore),
    ("-no-pie", Bare, Set(|p, _| p.invocation.link_flags.fixed_address = true)),
    ("-static-libstdc++", Bare, Set(|p, _| p.invocation.link_flags.static_cxx_library = true)),
    ("-static-libgcc", Bare, Set(|p, _| p.invocation.link_flags.static_gcc_library = true)),
    ("-static -nostdlib -nodefaultlibs -nostartfiles -r", Bare, Refuse),
    // Diagnostics.
    ("--message-format", Value, Check(message_format)),
    ("-w --disable-warnings", Bare, Set(|p, _| options(p).warnings.are_hidden = true)),
    ("-Werror --Werror", OptionalOr(is_nvcc_warning_list), Set(warnings_are_errors)),
    ("-W", Prefix, Set(warning_flag)),
    ("--W -pedantic", Prefix, Ignore),
    ("-diag-suppress --diag-suppress -diag-warn --diag-warn", Value, Ignore),
    (
        "-ferror-limit -fmax-errors",
        Value,
        Check(|p, n| number(n).map(|n| p.invocation.messages.error_limit = Some(n))),
    ),
    ("--color -fdiagnostics-color -fcolor-diagnostics", Optional, Check(color)),
    ("-fno-diagnostics-color -fno-color-diagnostics", Bare, Check(|p, _| color(p, "never"))),
];

fn options(parser: &mut Parser) -> &mut OptionsData {
    &mut parser.invocation.language_flags.common
}

fn show_steps(parser: &mut Parser, is_dry_run: bool) -> Result<(), String> {
    parser.invocation.shows_steps = true;
    parser.invocation.is_dry_run |= is_dry_run;
    Ok(())
}

fn map_prefix(map: &mut PrefixMap, pair: &str) -> Result<(), String> {
    let (old, new) = pair.rsplit_once('=').ok_or("expected OLD=NEW")?;
    map.0.push((old.into(), new.into()));
    Ok(())
}

fn define(parser: &mut Parser, text: &str) {
    options(parser).macros.push(MacroFlag::Define(text.into()));
}

/// Defines the macro by which CUDA code can tell that a flag was given.
fn announce(parser: &mut Parser, name: &'static str) {
    parser.invocation.language_flags.cuda_macros.push(name);
}

/// nvcc takes a list, but to other compilers a comma is part of the name.
fn folders(list: &str) -> Vec<PathBuf> {
    let is_list = list.contains(',') && !Path::new(list).is_dir();
    if is_list { list.split(',').map(PathBuf::from).collect() } else { vec![list.into()] }
}

fn relocatable(parser: &mut Parser, value: &str) -> Result<(), String> {
    choose(value, &[("true", true), ("false", false)]).map(|is_on| options(parser).is_relocatable = is_on)
}

/// All streams share one queue, so only the macro differs.
fn default_stream(parser: &mut Parser, kind: &str) -> Result<(), String> {
    if choose(kind, &[("legacy", false), ("null", false), ("per-thread", true)])? {
        define(parser, "CUDA_API_PER_THREAD_DEFAULT_STREAM");
    }
    Ok(())
}

/// OpenMP 4.5 with teams of one thread, for which its directives have nothing to do.
fn openmp(parser: &mut Parser, _library: &str) {
    define(parser, "_OPENMP=201511");
    parser.invocation.link_flags.openmp = true;
}

fn number(text: &str) -> Result<usize, String> {
    text.parse().map_err(|_| "expected a number".into())
}

fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let choice = choices.iter().find(|(name, _)| *name == value);
    choice.map(|&(_, choice)| choice).ok_or_else(|| format!("{SUPPORTS}{}", names()))
}

fn truth(value: &str) -> Result<bool, String> {
    choose(value, &[("true", true), ("false", false)])
}

fn precision(parser: &mut Parser) -> &mut Precision {
    &mut parser.invocation.language_flags.precision
}

/// As in nvcc, 0 is no limit.
fn max_registers(parser: &mut Parser, count: &str) -> Result<(), String> {
    let count: u32 = count.parse().map_err(|_| "expected a number")?;
    options(parser).ptx.max_registers = (count > 0).then(|| count.min(255));
    Ok(())
}

fn push_each(parser: &mut Parser, list: &str, input: fn(String) -> Input) {
    parser
        .invocation
        .inputs
        .extend(list.split(',').filter(|word| !word.is_empty()).map(|word| input(word.into())));
}

fn want_depfile(parser: &mut Parser, with_system_headers: bool) -> &mut Depfile {
    let depfile = &mut parser.invocation.depfile;
    depfile.is_wanted = true;
    depfile.omits_system_headers = !with_system_headers;
    depfile
}

/// kernc is its own host compiler, so the flags for one are read like any others.
fn forward(parser: &mut Parser, list: &str) -> Result<(), String> {
    let mut words = Vec::new();
    for word in shlex::split(list).ok_or("a quote is not closed")? {
        if word.starts_with("-Wl,") {
            words.push(word);
        } else {
            words.extend(word.split(',').filter(|part| !part.is_empty()).map(String::from));
        }
    }
    parser.insert(words);
    Ok(())
}

fn emit(parser: &mut Parser, form: &str) -> Result<(), String> {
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

fn timings(parser: &mut Parser, path: &str) {
    parser.invocation.timings =
        Some(if path.is_empty() { Timings::Table } else { Timings::Trace(path.into()) });
}

fn language(parser: &mut Parser, name: &str) -> Result<(), String> {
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

fn standard(parser: &mut Parser, name: &str) -> Result<(), String> {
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

fn opencl_standard(parser: &mut Parser, name: &str) -> Result<(), String> {
    let versions =
        [("CL1.0", 100), ("CL1.1", 110), ("CL1.2", 120), ("CL2.0", 200), ("CL3.0", 300), ("CL3.1", 310)];
    let version = choose(&name.to_ascii_uppercase(), &versions)?;
    parser.invocation.language_flags.standards.push((Dialect { language: Language::OpenCl, version }, true));
    Ok(())
}

fn extensions(parser: &mut Parser, list: &str) -> Result<(), String> {
    for switch in list.split(',') {
        let name = switch.strip_prefix(['+', '-']).filter(|name| !name.is_empty());
        let name = name.ok_or("expected +NAME or -NAME, separated by commas")?;
        options(parser).extensions.switch(if name == "all" { "*" } else { name }, switch.starts_with('+'));
    }
    Ok(())
}

fn mangling(parser: &mut Parser, name: &str) -> Result<(), String> {
    options(parser).mangling = choose(name, &[("itanium", Mangling::Itanium), ("spir12", Mangling::Spir12)])?;
    Ok(())
}

/// Of several architectures, the newest gives `__CUDA_ARCH__`, and PTX is for the oldest.
fn architecture(parser: &mut Parser, name: &str) -> Result<(), String> {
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

fn generate_code(parser: &mut Parser, spec: &str) -> Result<(), String> {
    let name = spec.split(',').find_map(|part| part.trim_matches('"').strip_prefix("arch="));
    architecture(parser, name.ok_or("expected arch=compute_NN,code=sm_NN")?.trim_matches('"'))
}

fn target(_: &mut Parser, triple: &str) -> Result<(), String> {
    let is_host = triple.starts_with("x86_64-") && triple.contains("-linux");
    if is_host || triple.starts_with("spirv64") {
        Ok(())
    } else {
        Err(format!("{SUPPORTS}x86_64-linux-gnu, spirv64"))
    }
}

fn optimize(parser: &mut Parser, level: &str) -> Result<(), String> {
    options(parser).fast_math |= level == "fast";
    parser.invocation.language_flags.opt_level = Some(match level {
        "" | "g" => 1,
        "s" | "z" => 2,
        "fast" => 3,
        _ => number(level)?.min(3) as u8,
    });
    Ok(())
}

fn message_format(parser: &mut Parser, name: &str) -> Result<(), String> {
    let formats =
        [("human", MessageFormat::Human), ("short", MessageFormat::Short), ("json", MessageFormat::Json)];
    choose(name, &formats).map(|format| parser.invocation.messages.format = format)
}

fn is_nvcc_warning_list(word: &str) -> bool {
    const KINDS: &str = "all-warnings cross-execution-space-call reorder default-stream-launch \
        missing-launch-bounds ext-lambda-captures-this deprecated-declarations";
    word.split(',').all(|kind| KINDS.split(' ').any(|known| known == kind))
}

/// A bare `-W` is the old spelling of `-Wextra`.
fn warning_flag(parser: &mut Parser, flag: &str) {
    options(parser).warnings.apply_flag(if flag.is_empty() { "extra" } else { flag });
}

fn warnings_are_errors(parser: &mut Parser, kinds: &str) {
    for kind in kinds.split(',') {
        warning_flag(parser, &format!("error={}", if kind == "all-warnings" { "" } else { kind }));
    }
}

fn color(parser: &mut Parser, when: &str) -> Result<(), String> {
    let when = if when.is_empty() { "always" } else { when };
    parser.invocation.messages.color =
        choose(when, &[("always", Some(true)), ("never", Some(false)), ("auto", None)])?;
    Ok(())
}
