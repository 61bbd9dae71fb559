//! Command lines as real builds write them.

use super::*;

fn parse(line: &str) -> Result<Invocation, String> {
    Invocation::parse(shlex::split(line).unwrap().into_iter().map(OsString::from))
}

fn languages(line: &str) -> Vec<Language> {
    parse(line).unwrap().sources().map(|source| source.language).collect()
}

#[test]
fn values_are_joined_or_apart() {
    let options = parse("-DA=1 -D B -UC -Ia -I b --include-path=c -isystem d -include e a.c")
        .unwrap()
        .options(Language::C);
    let (define, undefine) = (MacroFlag::Define, MacroFlag::Undefine);
    assert_eq!(options.macros, [define("A=1".into()), define("B".into()), undefine("C".into())]);
    assert_eq!(options.include_dirs, ["a", "b", "c"].map(PathBuf::from));
    assert_eq!(options.system_dirs, [PathBuf::from("d")]);
    assert_eq!(options.forced_includes, [PathBuf::from("e")]);
}

#[test]
fn the_longest_name_wins() {
    let invocation = parse("a.o -lineinfo -lm -Wall -Wl,-rpath,lib -m64 -march=native -t=0 -oapp").unwrap();
    let option = |word: &str| Input::LinkerOption(word.into());
    assert_eq!(invocation.inputs[1..], [Input::Library("m".into()), option("-rpath"), option("lib")]);
    assert_eq!(invocation.output, Some("app".into()));
}

#[test]
fn cmake_drives_it_like_nvcc() {
    let invocation = parse(
        "-forward-unknown-to-host-compiler -std=c++14 --generate-code=arch=compute_80,code=[compute_80,sm_80] \
         -gencode arch=compute_70,code=sm_70 -Xcompiler=-fPIC,-O2 -Xcompiler '-Wall -DX' -Werror all-warnings \
         -MD -MT t -MF d -x cu -c a.cpp -o a.o",
    )
    .unwrap();
    let options = invocation.options(Language::Cuda);
    assert_eq!((options.dialect.version, options.cuda_arch, options.opt_level), (201402, 800, 2));
    assert_eq!(options.macros, [MacroFlag::Define("X".into())]);
    assert!(
        options
            .warnings
            .judge(kernc_source::Warning::Format, "")
            .is_some_and(|(severity, _)| severity == kernc_source::Severity::Error)
            && invocation.depfile.is_wanted
    );
    assert_eq!(invocation.emit, Some(Emit::Object));
}

#[test]
fn each_language_has_its_own_standard_and_default_level() {
    let invocation = parse("-c -std=gnu99 -std=c++11 -cl-std=CL2.0 a.c").unwrap();
    let facts =
        |language| (invocation.options(language).dialect.version, invocation.options(language).opt_level);
    assert_eq!(
        [Language::C, Language::Cuda, Language::OpenCl].map(facts),
        [(199901, 0), (201103, 0), (200, 2)]
    );
    assert_eq!([Language::C, Language::Cuda].map(|it| invocation.options(it).is_iso), [false, true]);
    assert_eq!(parse("-cl-opt-disable a.cl").unwrap().options(Language::OpenCl).opt_level, 0);
}

#[test]
fn the_last_flag_for_the_device_decides_its_precision() {
    for (flags, is_fast, contracts) in [
        ("-Ofast", true, true),
        ("-Ofast -O2", false, true),
        ("--use_fast_math -O2", true, true),
        ("-ffast-math -fno-fast-math -Ofast", false, true),
        ("-Xcompiler -ffast-math,-Ofast", false, true),
        ("--use_fast_math -fmad=false -Xcompiler -fno-fast-math,-ffp-contract=fast", true, false),
    ] {
        let options = parse(&format!("{flags} a.cu")).unwrap().options(Language::Cuda);
        assert_eq!((options.fast_math, options.contracts), (is_fast, contracts), "{flags}");
    }
}

#[test]
fn a_language_applies_to_later_files_or_from_the_end_to_all() {
    assert_eq!(languages("a.c -x cu b.c c.o -x none d.cc"), [Language::C, Language::Cuda, Language::Cxx]);
    assert_eq!(languages("A.CU B.CPP C.C"), [Language::Cuda, Language::Cxx, Language::Cxx]);
    assert_eq!(languages("a.c b.cpp libz.so.1 -x cu"), [Language::Cuda, Language::Cuda]);
}

#[test]
fn the_earliest_stop_wins() {
    let emit = |line| parse(line).unwrap().emit;
    assert_eq!(emit("a.cu"), None);
    assert_eq!(emit("a.cl"), Some(Emit::Object));
    assert_eq!(emit("--emit=ir -c a.cu"), Some(Emit::Ir));
    assert_eq!(emit("check --emit=ir a.cu"), Some(Emit::Nothing));
    assert_eq!(emit("-E -c a.cu"), Some(Emit::Preprocessed));
}

#[test]
fn wrong_usage_is_named() {
    for (line, expected) in [
        ("", "no input files"),
        ("a.cu --frobnicate", "unknown flag '--frobnicate'"),
        ("a.cu --mesage-format=json", "did you mean '--message-format=json'?"),
        ("a.cu -timings", "did you mean '--timings'?"),
        ("wacth a.cu", "did you mean 'watch'?"),
        ("toolkit", "takes the folder"),
        ("a.cu -o", "'-o' needs a value"),
        ("a.cu -Xcompiler -fopenacc", "'-fopenacc' is not supported yet"),
        ("a.cu -m32", "'-m32' is not supported"),
        ("a.cu -mno-red-zone", "unknown flag '-mno-red-zone'"),
        ("a.cl --emit=ptx", "only CUDA compiles to PTX"),
        ("a.cl --sanitize", "needs the CPU device"),
        ("a.cl -cl-std=x.1", "CL1.2"),
        ("a.txt", "-x"),
        ("-c a.cu b.cu -o a.o", "one file"),
        ("a.cu b.cl", "cannot link 'b.cl'"),
        ("run a.cl", "no program to run"),
        ("run a.cu -MMD", "keeps no output"),
        ("a.cu -Wl,-o,b.cu", "not to the linker"),
        ("a.cu -- 1", "none is run"),
        ("--run a.cu", "kernc watch"),
    ] {
        let error = parse(line).unwrap_err();
        assert!(error.contains(expected), "{line}: {error}");
    }
}
