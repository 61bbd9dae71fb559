//! Assembles a unit's ELF object: its host code, and for CUDA the code and tables of each device.

use kernc_intern::Symbol;
use kernc_ir::{AddressSpace, Global, Linkage};
use kernc_native::Code;
use kernc_runtime::abi;
use kernc_sema as sema;
use kernc_simt as simt;
use kernc_source::{Db, Diagnostic, Side, Unit};
use rustc_hash::FxHashSet;

use crate::code::{cpu_function_code, cpu_kernel_code, host_code};
use crate::definitions::lowered_variable;
use crate::glue::{Registration, refused_code, startup_code, thread_start_code};
use crate::lanes::cpu_lane_code;
use crate::module::Module;
use crate::tables::{self, Images, Tables};
use crate::{Errors, debug, device, directives, ptx, relocatable};

pub(crate) fn write(db: &dyn Db, unit: Unit, errors: &mut Errors) -> Vec<u8> {
    let host = Module::gather(db, unit, Side::Host, errors);
    let (device, find) = Module::gather_device(db, unit, errors);
    let mut functions = Vec::new();
    for member in &host.functions {
        match host_code(db, member.function, ()) {
            Ok(code) => functions.push(code),
            Err(reason) => errors.cannot_compile(Side::Host, member.function, reason),
        }
    }
    if !errors.list.is_empty() {
        return Vec::new();
    }
    let has_device_code = !device.functions.is_empty() || !device.device_variables.is_empty();
    let on_host = || -> FxHashSet<Symbol> {
        let stubs = host.functions.iter().map(|member| member.ir.name);
        stubs.chain(host.device_variables.iter().map(|shadow| shadow.name)).collect()
    };
    let (device_data, registration) = if !has_device_code {
        (Vec::new(), Registration::None)
    } else if unit.options.is_relocatable {
        let (data, registrar) = relocatable::write(db, unit, &on_host(), &device);
        (data, Registration::Through(registrar))
    } else {
        let source = ptx::Source { db, module: &device, find: &find, options: unit.options.ptx };
        (add_device(&source, &on_host(), &mut functions, errors), Registration::OfModule)
    };

    let program = sema::program(db, unit);
    let names = |functions: &[sema::Function]| {
        functions.iter().map(|&it| kernc_lower::function_symbol(db, it)).collect()
    };
    let mut directives = directives::gather(db, program, &host, errors);
    if has_device_code || !program.destructors.is_empty() {
        let startup =
            startup_code(db, registration, managed_variables(db, program), names(&program.destructors));
        functions.push(startup);
        let priority = directives.constructors.first().and_then(|&(_, priority)| priority);
        directives.constructors.insert(0, (startup.name, priority));
    }
    let mut guards = &[][..];
    if !program.thread_constructors.is_empty() {
        let (code, globals) = thread_start_code(db, names(&program.thread_constructors), ());
        functions.push(code);
        guards = globals;
    }
    let globals: Vec<&Global> =
        host.globals.iter().map(AsRef::as_ref).chain(&device_data).chain(guards).collect();
    let is_compiled = |side| side == Side::Host || !unit.options.is_relocatable;
    let descriptions =
        [Side::Host, Side::Device].map(|side| is_compiled(side).then(|| debug::describe(db, unit, side))?);
    debug::write_object(db, &functions, &globals, &directives, descriptions)
}

/// The device code alone, whose table is exported for a program to find once it has loaded it.
pub(crate) fn write_loadable(db: &dyn Db, unit: Unit, errors: &mut Errors) -> Vec<u8> {
    let (device, find) = Module::gather_device(db, unit, errors);
    if let Some((name, _)) = managed_variables(db, sema::program(db, unit)).first() {
        let message = format!("a module cannot have a __managed__ variable, such as '{name}'");
        errors.list.push(Diagnostic::error(message, None));
    }
    if !errors.list.is_empty() {
        return Vec::new();
    }
    let mut functions = Vec::new();
    let source = ptx::Source { db, module: &device, find: &find, options: unit.options.ptx };
    let mut globals = add_device(&source, &FxHashSet::default(), &mut functions, errors);
    for table in globals.iter_mut().filter(|global| global.name == tables::module_symbol()) {
        (table.name, table.linkage) = (Symbol::new(&abi::MODULE_SYMBOL.to_string_lossy()), Linkage::External);
    }
    let descriptions = [None, debug::describe(db, unit, Side::Device)];
    debug::write_object(
        db,
        &functions,
        &globals.iter().collect::<Vec<_>>(),
        &Default::default(),
        descriptions,
    )
}

/// Adds the CPU device's code to `functions`. Gives its variables, the SPIR-V, the PTX and the tables.
/// `on_host` names the kernels that have a stub, and the variables that have a stand-in.
pub(crate) fn add_device<'db>(
    source: &ptx::Source<'_, 'db>,
    on_host: &FxHashSet<Symbol>,
    functions: &mut Vec<&'db Code>,
    errors: &mut Errors,
) -> Vec<Global> {
    let (db, device) = (source.db, source.module);
    let spirv = device::parts(db, device);
    let ptx = source.parts();
    let needs_ptx = ptx::users_of_inline_ptx(db, device);
    let mut tables = Tables::new(device.functions.iter().filter(|it| !it.is_kernel()).map(|it| it.ir));
    let images = |name| Images { spirv: &spirv.kernels[&name], ptx: &ptx.kernels[&name] };
    tables.reserve(spirv.kernels.keys().copied().map(images));
    for member in &device.functions {
        let name = member.ir.name;
        let code = if needs_ptx.contains(&name) {
            let stand_in = refused_code(db, name, ());
            if member.is_kernel() {
                tables.add_kernel(member.ir, on_host.contains(&name), images(name), Err("inline PTX"), None);
            }
            Ok(stand_in)
        } else if member.is_kernel() {
            cpu_kernel_code(db, member.function, ()).as_ref().map(|on_cpu| {
                let on_lanes = cpu_lane_code(db, member.function, ()).as_ref().ok();
                functions.extend(on_lanes.map(|it| &it.code));
                tables.add_kernel(member.ir, on_host.contains(&name), images(name), Ok(on_cpu), on_lanes);
                &on_cpu.code
            })
        } else {
            cpu_function_code(db, member.function, ()).as_ref()
        };
        match code {
            Ok(code) => functions.push(code),
            Err(reason) => errors.cannot_compile(Side::Device, member.function, reason),
        }
    }
    for variable in &device.device_variables {
        tables.add_variable(variable, on_host.contains(&variable.name));
    }
    // Shared memory is each block's own.
    let in_memory = device.globals.iter().filter(|global| global.space != AddressSpace::Local);
    let globals = in_memory.map(|global| simt::cpu_global(global)).chain(sanitizer_texts(device, functions));
    globals.chain(tables.finish(spirv.common, ptx.common)).collect()
}

/// The places and kernels that `--sanitize` may name.
fn sanitizer_texts(device: &Module, functions: &[&Code]) -> Vec<Global> {
    if !device.functions.iter().any(|member| member.ir.is_sanitized) {
        return Vec::new();
    }
    let mut seen = FxHashSet::default();
    let names = functions.iter().flat_map(|code| code.references()).filter(|&name| seen.insert(name));
    names.filter_map(|name| simt::report_text(name, crate::names::demangled)).collect()
}

/// The name and size of each `__managed__` variable that the unit defines.
fn managed_variables(db: &dyn Db, program: &sema::Program) -> Vec<(Symbol, u64)> {
    let managed =
        program.variables.iter().filter(|&&(it, side)| side == Side::Host && sema::is_managed(db, it));
    let globals = managed.filter_map(|&(variable, side)| lowered_variable(db, variable, side).as_ref());
    globals.map(|global| (global.definition.name, global.definition.size)).collect()
}
