//! The flags, in nvcc's and clang's spellings, and what each does.

use kernc_compile::Emit;
use kernc_link::Toolchain;
use kernc_source::{DebugLevel, MacroFlag};

use super::table::Action::{Check, Ignore, Refuse, Set, Steer};
use super::table::Form::{Bare, Joined, Optional, OptionalOr, Prefix, Value};
use super::table::{Action, Form};
use super::values::*;
use super::{Command, Input, Product};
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
