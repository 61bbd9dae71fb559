//! The output of `-E`. Compiler caches take it for all that an object depends on, and build farms
//! send it to machines that have no headers. So it has both sides, names every file that was read,
//! and starts with a line that stands for the options.

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;

use kernc_intern::Symbol;
use kernc_source::{Db, DebugLevel, DebugOptions, OptionsData, Side, Unit};

use crate::header::preprocess_header;
use crate::print::Printer;
use crate::reader::Record;
use crate::unit::preprocess_unit;
use crate::{device_unit, files_read};

/// How the text starts, by which kernc knows that it needs no macros or headers when it comes back.
pub(crate) const HEADING: &str = "# 1 \"<kernc ";

pub fn preprocessed_text(db: &dyn Db, unit: Unit) -> Vec<u8> {
    // sccache gives `-P`, and would then miss that the lines of debug information have moved.
    let has_markers =
        !unit.options.omits_line_markers || unit.options.debug_level(Side::Device) > DebugLevel::None;
    let mut printer = Printer::new(has_markers);
    if has_markers || unit.dialect().is_cuda() {
        printer.line(&format!("{HEADING}{} {:016x}>\"", env!("CARGO_PKG_VERSION"), digest(db, unit)));
    }
    let device = device_unit(db, unit);
    if device == unit {
        print_side(db, unit, &mut printer);
    } else {
        for (directive, side) in [("#ifndef __CUDA_ARCH__", unit), ("#else", device)] {
            printer.line(directive);
            print_side(db, side, &mut printer);
        }
        printer.line("#endif");
    }
    printer.finish()
}

/// Of what changes the object and not the tokens. ccache leaves `-Xcompiler -O2` out of its key.
fn digest(db: &dyn Db, unit: Unit) -> u64 {
    let unset = OptionsData::new(unit.dialect());
    let debug = &unit.options.debug;
    let directory = OsStr::from_bytes(debug.mapped(debug.directory.as_os_str().as_bytes()).as_bytes()).into();
    let options = OptionsData {
        debug: DebugOptions { directory, prefixes: unset.debug.prefixes, ..debug.clone() },
        quote_dirs: unset.quote_dirs,
        include_dirs: unset.include_dirs,
        system_dirs: unset.system_dirs,
        standard_dirs: unset.standard_dirs,
        forced_includes: unset.forced_includes,
        macros: unset.macros,
        macro_prefixes: unset.macro_prefixes,
        build_time: unset.build_time,
        ..unit.options.data().clone()
    };
    let name = unit.main_file.path(db).file_name().filter(|_| options.is_relocatable);
    let mut hasher = DefaultHasher::new();
    (options, name).hash(&mut hasher);
    hasher.finish()
}

fn print_side(db: &dyn Db, unit: Unit, printer: &mut Printer) {
    // A header that only defines macros has no token to be named by.
    for (file, is_system) in files_read(db, unit) {
        printer.mark(Symbol::from_bytes(file.path(db).as_os_str().as_bytes()), 1, is_system);
    }
    let run = preprocess_unit(db, unit, ());
    let print_own = |printer: &mut Printer, start: usize, end: usize| {
        let Record { token_places, places, .. } = &run.record;
        let is_system =
            |index| run.tokens.system_ranges.iter().any(|it| it.contains(&((start + index) as u32)));
        printer.print(&run.tokens.tokens[start..end], &token_places[start..end], places, is_system);
    };
    let mut done = 0;
    for used in &run.headers {
        print_own(printer, done, used.tokens_before as usize);
        let header = preprocess_header(db, used.header, ());
        printer.print(&header.tokens, &header.record.token_places, &header.record.places, |_| true);
        done = used.tokens_before as usize;
    }
    print_own(printer, done, run.tokens.tokens.len());
    printer.set_pragmas(0, false, false);
}
