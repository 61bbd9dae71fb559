//! The macros that exist before any file is read: the target's, the dialect's and the command line's.
//!
//! The target is x86-64 Linux. C++ presents itself as GCC 12.2, which libstdc++ expects. C presents
//! itself as 4.2.1, so that glibc declares `_Float32` and its kin itself. `__OPTIMIZE__` is never
//! defined, which keeps glibc's `extern inline` functions off.

use std::fmt::Write;
use std::sync::Arc;

use kernc_intern::{Symbol, sym};
use kernc_source::{Db, Language, MacroFlag, Options};

use crate::builtin::{BUILTINS, Builtin};
use crate::macros::{Macro, MacroKind};
use crate::reader::{Environment, Reader, Record};
use crate::spelling::OPERATOR_WORDS;

#[salsa::tracked(no_eq)]
pub(crate) fn predefined(db: &dyn Db, options: Options, _: ()) -> Record {
    let _span = tracing::info_span!("predefined").entered();
    let text: Arc<[u8]> = directives(options).into_bytes().into();
    let mut reader = Reader::new(db, options, Environment::default());
    let words = OPERATOR_WORDS
        .iter()
        .filter(|_| options.dialect.is_cxx())
        .map(|word| (word.0, Builtin::OperatorWord));
    for (name, builtin) in BUILTINS.iter().copied().chain(words) {
        let name = Symbol::new(name);
        reader.set_macro(name, Some(Macro::without_body(name, MacroKind::Builtin(builtin))));
    }
    reader.enter_text(None, sym!("<command line>"), &text, None);
    reader.run();
    reader.record
}

#[derive(Default)]
struct Directives(String);

impl Directives {
    fn define(&mut self, definition: impl std::fmt::Display) {
        writeln!(self.0, "#define {definition}").expect("writing to a string succeeds");
    }

    /// An integer type's name, limit and width, as `<stdint.h>` wants them.
    fn integer(&mut self, name: &str, bits: u32, is_signed: bool) {
        let (sign, type_name) = (if is_signed { "" } else { "U" }, integer_type(bits, is_signed));
        let suffix = [if bits >= 32 { sign } else { "" }, if bits == 64 { "L" } else { "" }].concat();
        let max = u64::MAX >> (64 - bits + is_signed as u32);
        self.define(format_args!("__{sign}{name}_TYPE__ {type_name}"));
        self.define(format_args!("__{sign}{name}_MAX__ {max:#x}{suffix}"));
        if is_signed {
            self.define(format_args!("__{name}_WIDTH__ {bits}"));
        }
        if !name.contains('_') && name != "INTPTR" {
            let paste = if suffix.is_empty() { "" } else { " ## " };
            self.define(format_args!("__{sign}{name}_C(c) c{paste}{suffix}"));
        }
    }
}

fn integer_type(bits: u32, is_signed: bool) -> &'static str {
    let names = match bits {
        8 => ["unsigned char", "signed char"],
        16 => ["short unsigned int", "short int"],
        32 => ["unsigned int", "int"],
        _ => ["long unsigned int", "long int"],
    };
    names[is_signed as usize]
}

fn directives(options: Options) -> String {
    let dialect = options.dialect;
    let mut text = Directives(include_str!("predefined/common.h").to_owned());
    for is_signed in [true, false] {
        for bits in [8, 16, 32, 64] {
            text.integer(&format!("INT{bits}"), bits, is_signed);
            text.integer(&format!("INT_LEAST{bits}"), bits, is_signed);
            text.integer(&format!("INT_FAST{bits}"), if bits == 8 { 8 } else { 64 }, is_signed);
        }
        text.integer("INTMAX", 64, is_signed);
        text.integer("INTPTR", 64, is_signed);
    }
    let Moment { weekday, day, time, year } = moment(options.build_time);
    text.define(format_args!("__DATE__ \"{day} {year}\""));
    text.define(format_args!("__TIME__ \"{time}\""));
    text.define(format_args!("__TIMESTAMP__ \"{weekday} {day} {time} {year}\""));
    if dialect.is_opencl() {
        text.0 += include_str!("predefined/opencl.h");
        text.define(format_args!("__OPENCL_C_VERSION__ {}", dialect.version));
        text.define(format_args!("__OPENCL_VERSION__ {}", dialect.version));
        if options.fast_math {
            text.define("__FAST_RELAXED_MATH__ 1");
        }
    } else {
        if options.blocks {
            text.define("__BLOCKS__ 1");
            text.define("__block __attribute__((__blocks__(byref)))");
        }
        let name = if dialect.language == Language::C { "__STDC_VERSION__" } else { "__cplusplus" };
        text.define(format_args!("{name} {}L", dialect.version));
        text.0 += include_str!("predefined/host.h");
        if !options.is_iso {
            text.define("linux 1");
            text.define("unix 1");
        }
    }
    if dialect.is_cuda() {
        text.0 += include_str!("predefined/cuda.h");
        text.define(format_args!("__CUDA_ARCH_LIST__ {}", options.cuda_arch));
        text.define(format_args!("__KERNC_PTX_TARGET {}", options.ptx.oldest_target()));
        text.define(if options.ptx.flushes_subnormals { "__KERNC_FTZ \".ftz\"" } else { "__KERNC_FTZ \"\"" });
        if options.is_relocatable {
            text.define("__CUDACC_RDC__ 1");
        }
    }
    for flag in &options.macros {
        // As in GCC, a flag ends at its first line break. The empty line absorbs a final backslash.
        let (MacroFlag::Define(line) | MacroFlag::Undefine(line)) = flag;
        let line = line.lines().next().unwrap_or_default();
        match (flag, line.split_once('=')) {
            (MacroFlag::Undefine(_), _) => text.0 += &format!("#undef {line}\n\n"),
            (_, Some((name, value))) => text.define(format_args!("{name} {value}\n")),
            (_, None) => text.define(format_args!("{line} 1")),
        }
    }
    text.0
}

/// As `asctime` writes its parts.
struct Moment {
    weekday: &'static str,
    day: String,
    time: String,
    year: u32,
}

fn moment(seconds: u64) -> Moment {
    const WEEKDAYS: [&str; 7] = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"];
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    const END_OF_9999: u64 = 253_402_300_799;
    let seconds = seconds.min(END_OF_9999);
    let (mut year, mut month, mut day) = (1970u32, 0, seconds / 86_400);
    loop {
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if day < length {
            break;
        }
        day -= length;
        month = (month + 1) % 12;
        year += u32::from(month == 0);
    }
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    let weekday = WEEKDAYS[(seconds / 86_400 % 7) as usize];
    Moment { weekday, day: format!("{} {:2}", MONTHS[month], day + 1), time, year }
}
