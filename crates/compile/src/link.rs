//! The device link: from several units' relocatable device code to one object that holds it compiled.

use std::borrow::Cow;

use kernc_intern::Symbol;
use kernc_native::Code;
use kernc_source::{Database, Diagnostic, Dialect, Language, PtxOptions};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Body, cpu_function_code, cpu_kernel_code, function_spirv, kernel_spirv};
use crate::glue::{self, HostAddress};
use crate::join::{Item, Scope};
use crate::lanes::cpu_lane_code;
use crate::module::{Member, Module};
use crate::names::demangled;
use crate::ptx::{self, Found};
use crate::relocatable::Relocatable;
use crate::{Compiled, Emit, Errors, Workers, debug, device, object};

/// Gives the module for [`Emit::Spirv`] or [`Emit::Ptx`], and else an object. Must not be called from a query.
pub fn link_device_code(
    db: &Database,
    workers: &Workers,
    mut units: Vec<Relocatable>,
    emit: Emit,
) -> Compiled {
    let _span = tracing::info_span!("device_link").entered();
    let mut messages = Vec::new();
    let scope = Scope::new(&mut units, &mut messages);
    let mut module = gather(db, workers, &scope, &mut messages);
    let list = messages.into_iter().map(|message| Diagnostic::error(message, None)).collect();
    let mut errors = Errors { db, unit: None, list };
    let bodies: FxHashMap<Symbol, Body> =
        module.functions.iter().map(|it| (it.ir.name, it.function)).collect();
    let find = &|name| match scope.get(name)?.0 {
        Item::Function(function) => Some(Found::Function(
            bodies.get(&name).copied().or_else(|| scope.inlined(function).ok().map(Body::Joined))?,
        )),
        Item::Global(global) => Some(Found::Global(Cow::Borrowed(global))),
    };
    let options = scope.units.iter().map(|unit| unit.ptx).reduce(common_options).unwrap_or_default();
    module.resolve_calls(&mut errors);
    let source = ptx::Source { db, module: &module, find, options };
    let output = errors.list.is_empty().then(|| {
        workers.map(db, &module.functions, |db, member| {
            warm(db, member);
            _ = member.is_kernel().then(|| ptx::kernel_ptx(db, bodies[&member.ir.name], options));
        });
        if emit == Emit::Spirv {
            device::whole_spirv(db, Dialect::new(Language::Cuda), &module, &mut errors)
        } else if emit == Emit::Ptx {
            source.whole(&mut errors)
        } else {
            write(db, scope.units, &source, &mut errors)
        }
    });
    Compiled { output: output.filter(|_| errors.list.is_empty()), diagnostics: errors.list }
}

/// What serves the code of two units: it departs from the defaults only where both do.
fn common_options(one: PtxOptions, other: PtxOptions) -> PtxOptions {
    PtxOptions {
        target: one.target.min(other.target),
        flushes_subnormals: one.flushes_subnormals && other.flushes_subnormals,
        approximates_division: one.approximates_division && other.approximates_division,
        approximates_sqrt: one.approximates_sqrt && other.approximates_sqrt,
        max_registers: one.max_registers.zip(other.max_registers).map(|(one, other)| one.max(other)),
    }
}

fn warm(db: &Database, member: &Member) {
    if member.is_kernel() {
        _ = (kernel_spirv(db, member.function, ()), cpu_kernel_code(db, member.function, ()));
        _ = cpu_lane_code(db, member.function, ());
    } else {
        _ = (function_spirv(db, member.function, ()), cpu_function_code(db, member.function, ()));
    }
}

/// The roots and all that they refer to after inlining, found in waves that each fan out.
fn gather<'u>(db: &Database, workers: &Workers, scope: &Scope<'u>, errors: &mut Vec<String>) -> Module<'u> {
    let mut module = Module::default();
    let mut seen = FxHashSet::default();
    let roots = scope.units.iter().flat_map(|unit| &unit.roots).filter(|root| seen.insert(root.name));
    let mut wave: Vec<_> = roots.filter_map(|root| scope.get(root.name)).collect();
    let mut are_roots = true;
    while !wave.is_empty() && errors.is_empty() {
        let joined = workers.map(db, &wave, |_, &(item, _)| match item {
            Item::Function(function) => Some(scope.inlined(function)),
            Item::Global(_) => None,
        });
        let mut references = Vec::new();
        for (&(item, file), joined) in wave.iter().zip(joined) {
            if let Some(Err(refusal)) = joined {
                errors.push(refusal);
            } else if let Some(Ok(joined)) = joined {
                let (ir, own) = (&joined.data().function, &joined.data().references);
                module.functions.push(Member { function: Body::Joined(joined), ir, references: own });
                references.extend(own.iter().map(|&name| (name, ir.name, file)));
            } else if let Item::Global(global) = item {
                module.globals.push(Cow::Borrowed(global));
                if are_roots || !global.relocations.is_empty() {
                    module.device_variables.push(global);
                }
                references.extend(global.relocations.iter().map(|it| (it.target, global.name, file)));
            }
        }
        (wave, are_roots) = (Vec::new(), false);
        for (name, user, file) in references.into_iter().filter(|it| seen.insert(it.0)) {
            match scope.get(name) {
                Some(definition) => wave.push(definition),
                None => errors.push(format!(
                    "undefined reference to device symbol '{}', which '{}' in {file} needs; \
                     the file that defines it must be compiled with -dc or -rdc=true too",
                    demangled(name),
                    demangled(user),
                )),
            }
        }
    }
    module
}

fn write(db: &Database, units: &[Relocatable], source: &ptx::Source, errors: &mut Errors) -> Vec<u8> {
    let mut host_addresses: FxHashMap<Symbol, HostAddress> = FxHashMap::default();
    for unit in units {
        for (root, offset) in unit.roots.iter().filter(|root| root.is_on_host).zip((0..).step_by(8)) {
            host_addresses.insert(root.name, (unit.host_addresses(), offset));
        }
    }
    let mut functions = Vec::new();
    let on_host = host_addresses.keys().copied().collect();
    let mut globals = object::add_device(source, &on_host, &mut functions, errors);
    let registration = glue::link_registration(&mut globals, &host_addresses);
    let registrar = |unit: &Relocatable| glue::registrar(Symbol::new(unit.registrar()), registration.name);
    let registrars: Vec<Code> = units.iter().map(registrar).collect();
    let functions: Vec<&Code> = functions.into_iter().chain(&registrars).chain([&registration]).collect();
    debug::write_object(
        db,
        &functions,
        &globals.iter().collect::<Vec<_>>(),
        &kernc_native::Directives::default(),
        [None, debug::join(units.iter().filter_map(|unit| unit.description.as_ref()))],
    )
}
