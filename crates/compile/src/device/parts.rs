//! Cuts a CUDA unit's SPIR-V into a module for each kernel, as far as OpenCL allows.
//!
//! A driver then builds only the kernels that run, and after an edit its cache still has the others.
//! No two programs can share a variable, so the kernels that use one stay together.

use std::borrow::Cow;

use kernc_intern::Symbol;
use kernc_ir::Global;
use kernc_simt::reach;
use kernc_source::{Db, Dialect, Language, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::spirv;
use crate::code::Body;
use crate::module::{Member, Module, can_copy};

/// Where a kernel's SPIR-V is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Own(Vec<u8>),
    Common,
    /// Nowhere, for this reason.
    Refused(String),
}

pub(crate) struct Parts<'db> {
    pub kernels: FxHashMap<Symbol, Cow<'db, Part>>,
    /// The variables and the kernels that use them. It is empty if there are none.
    pub common: Vec<u8>,
}

pub(crate) fn parts<'db>(db: &'db dyn Db, unit: &Module) -> Parts<'db> {
    let _span = tracing::info_span!("spirv_parts").entered();
    let functions: FxHashMap<Symbol, &Member> = unit.functions.iter().map(|it| (it.ir.name, it)).collect();
    let globals: FxHashMap<Symbol, &Global> = unit.globals.iter().map(|it| (it.name, &**it)).collect();
    let needs = |roots| {
        let names =
            reach(roots, |name| functions.get(&name).map_or_else(Vec::new, |it| it.references.to_vec()));
        let bodies: Vec<Body> = names.iter().filter_map(|name| Some(functions.get(name)?.function)).collect();
        (bodies, names.iter().filter_map(|name| globals.get(name).copied()).collect::<Vec<_>>())
    };
    let variables = || unit.device_variables.iter().map(|variable| variable.name);
    let known_to_host: FxHashSet<Symbol> = variables().collect();

    let (mut kernels, mut together) = (FxHashMap::default(), Vec::new());
    for name in unit.functions.iter().filter(|member| member.is_kernel()).map(|kernel| kernel.ir.name) {
        let (bodies, globals) = needs(vec![name]);
        if globals.iter().all(|global| can_copy(global, &known_to_host)) {
            kernels.insert(
                name,
                Cow::Borrowed(kernel_module(db, bodies, globals.into_iter().cloned().collect())),
            );
        } else {
            together.push(name);
        }
    }
    if together.is_empty() && unit.device_variables.is_empty() {
        return Parts { kernels, common: Vec::new() };
    }

    let targets = unit.device_variables.iter().flat_map(|it| &it.relocations).map(|it| it.target);
    let (bodies, globals) = needs(together.iter().copied().chain(variables()).chain(targets).collect());
    let common = Module { device_variables: unit.device_variables.clone(), ..module(db, &bodies, globals) };
    let common = spirv(db, Dialect::new(Language::Cuda), &common);
    for (name, refusal) in together.into_iter().zip(common.refusals) {
        let refusal = refusal.or_else(|| common.bytes.as_ref().err().cloned());
        kernels.insert(name, Cow::Owned(refusal.map_or(Part::Common, Part::Refused)));
    }
    Parts { kernels, common: common.bytes.unwrap_or_default() }
}

/// The first of `functions` is the kernel.
#[salsa::tracked]
fn kernel_module(db: &dyn Db, functions: Vec<Body>, globals: Vec<Global>) -> Part {
    let mut own = spirv(db, Dialect::new(Language::Cuda), &module(db, &functions, globals.iter().collect()));
    own.refusals.swap_remove(0).map_or(own.bytes, Err).map_or_else(Part::Refused, Part::Own)
}

fn module<'db>(db: &'db dyn Db, functions: &[Body], globals: Vec<&'db Global>) -> Module<'db> {
    let member = |&function: &Body| {
        let ir = function.ir(db, Side::Device).expect("a member of a module has IR");
        Member { function, ir, references: &[] }
    };
    Module {
        functions: functions.iter().map(member).collect(),
        globals: globals.into_iter().map(Cow::Borrowed).collect(),
        device_variables: Vec::new(),
    }
}
