//! From a checked unit to its output.
//!
//! Whatever is per function is a query, so that an edit redoes one function. The rest runs outside
//! queries: the fan-out that warms them on several threads, and then the assembly of their results
//! in the program's own order. This crate reads and writes no file.
//!
//! ```text
//! lowered ─ inlined ─┬─ host_code ───────────────────────────┬─ object
//!                    ├─ cpu_kernel_code, cpu_function_code ──┤
//!                    ├─ cpu_lane_code ───────────────────────┤
//!                    ├─ kernel_ptx, function_ptx ─ PTX ──────┤
//!                    └─ kernel_spirv, function_spirv ─ SPIR-V module
//! ```
//!
//! Relocatable device code stops after `lowered`. The link joins and inlines it, and takes it from there.

mod calls;
mod code;
mod debug;
mod definitions;
mod device;
mod directives;
mod errors;
mod glue;
mod join;
mod lanes;
mod link;
mod module;
mod names;
mod object;
mod ptx;
mod relocatable;
mod tables;
mod text;
mod work;
mod workers;

use std::sync::atomic::{AtomicUsize, Ordering};

use kernc_preprocess as preprocess;
use kernc_sema::{self as sema, ItemData};
use kernc_source::{Database, Db, Diagnostic, File, Side, Unit};

use crate::errors::Errors;
pub use crate::link::link_device_code;
use crate::module::Module;
pub use crate::relocatable::{DEVICE_IR_PREFIX, Relocatable};
pub use crate::work::{Rebuilt, current_work, take_rebuilt};
pub use crate::workers::{STACK_BYTES, Workers};

/// What a unit is compiled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emit {
    /// Only diagnostics.
    Nothing,
    /// Only the preprocessor's diagnostics, and with them [`files_read`].
    Dependencies,
    Preprocessed,
    Tree,
    Layouts,
    Ir,
    Clif,
    Spirv,
    Ptx,
    /// An ELF object, or for OpenCL C a SPIR-V module.
    Object,
    /// An ELF object of the device code alone. Linked as a shared library, it is a module of the driver API.
    Module,
}

pub struct Compiled {
    /// `None` after an error.
    pub output: Option<Vec<u8>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Must not be called from a query, and needs a stack of [`STACK_BYTES`].
pub fn compile(db: &Database, workers: &Workers, unit: Unit, emit: Emit) -> Compiled {
    let current = db.generations().current(unit);
    let compiled = compile_once(db, workers, current, emit);
    if db.generations().current(unit) == current {
        return compiled;
    }
    // Some answer depended on which query ran first. Without memos and on one thread, that is always the same.
    compile_once(db, &Workers::new(Some(1)), db.generations().private(unit), emit)
}

fn compile_once(db: &Database, workers: &Workers, unit: Unit, emit: Emit) -> Compiled {
    let mut diagnostics =
        if matches!(emit, Emit::Dependencies | Emit::Preprocessed) || preprocess::ended_early(db, unit) {
            preprocessor_diagnostics(db, unit)
        } else {
            check(db, workers, unit)
        };
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Compiled { output: None, diagnostics };
    }
    let mut errors = Errors { db, unit: Some(unit), list: Vec::new() };
    if !matches!(emit, Emit::Nothing | Emit::Dependencies | Emit::Preprocessed) {
        module::report_other_memories(db, unit, &mut errors);
    }
    let output = match emit {
        _ if !errors.list.is_empty() => Vec::new(),
        Emit::Nothing | Emit::Dependencies => Vec::new(),
        Emit::Preprocessed => preprocess::preprocessed_text(db, unit),
        Emit::Tree => sema::syntax_text(db, unit).into_bytes(),
        Emit::Layouts => sema::layouts_text(db, unit).into_bytes(),
        Emit::Ir => text::ir(db, unit, &mut errors).into_bytes(),
        Emit::Clif => text::clif(db, unit, &mut errors).into_bytes(),
        Emit::Object if !unit.dialect().is_opencl() => {
            code::warm(db, workers, unit, true);
            object::write(db, unit, &mut errors)
        }
        Emit::Module => {
            code::warm(db, workers, unit, true);
            object::write_loadable(db, unit, &mut errors)
        }
        Emit::Ptx => {
            let (module, find) = &Module::gather_device(db, unit, &mut errors);
            ptx::Source { db, module, find, options: unit.options.ptx }.whole(&mut errors)
        }
        Emit::Object | Emit::Spirv => {
            code::warm(db, workers, unit, false);
            let module = Module::gather(db, unit, Side::Device, &mut errors);
            device::whole_spirv(db, unit.dialect(), &module, &mut errors)
        }
    };
    let output = errors.list.is_empty().then_some(output);
    diagnostics.extend(errors.list);
    Compiled { output, diagnostics }
}

/// Every file that either side read, and whether it is a system header. One may come twice.
pub fn files_read(db: &dyn Db, unit: Unit) -> Vec<(File, bool)> {
    passes(db, db.generations().current(unit)).flat_map(|pass| preprocess::files_read(db, pass)).collect()
}

/// Those of the device pass follow, without what both passes find.
fn preprocessor_diagnostics(db: &dyn Db, unit: Unit) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for pass in passes(db, unit) {
        let mut found = preprocess::diagnostics(db, pass);
        found.retain(|diagnostic| !all.contains(diagnostic));
        all.extend(found);
    }
    all
}

/// The unit, and then its device pass if it has one.
fn passes(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Unit> {
    let device = preprocess::device_unit(db, unit);
    std::iter::once(unit).chain((device != unit).then_some(device))
}

fn check(db: &Database, workers: &Workers, unit: Unit) -> Vec<Diagnostic> {
    let _span = tracing::info_span!("check").entered();
    let items: Vec<_> = passes(db, unit).flat_map(|pass| sema::user_items(db, pass)).copied().collect();
    // This only works ahead of `diagnostics`, which decides where checking ends.
    let errors = AtomicUsize::new(0);
    workers.map(db, &items, |db, &item| {
        if errors.load(Ordering::Relaxed) >= sema::MAX_ERRORS {
            return;
        }
        let _work =
            if let ItemData::User { name: Some(name), .. } = *item { Some(work::begin(name)) } else { None };
        for problem in sema::check_item(db, item).iter().filter(|problem| problem.warning.is_none()) {
            errors.fetch_add(if problem.is_fatal { sema::MAX_ERRORS } else { 1 }, Ordering::Relaxed);
        }
    });
    sema::diagnostics(db, unit).to_vec()
}
