//! Assembles a unit's device code as a SPIR-V module.

mod parts;

use std::borrow::Cow;

use kernc_intern::{Symbol, sym};
use kernc_ir::{
    self as ir, Access, AddressSpace, Builder, Conversion, Global, Linkage, Op, Terminator, Type,
};
use kernc_source::{Db, Diagnostic, Dialect, Side};
use kernc_spirv::Fragment;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::parts::{Part, parts};
use crate::Errors;
use crate::code::{SpirvCode, function_spirv, kernel_spirv};
use crate::module::{Member, Module};

/// CUDA's generic pointers and program-scope variables need what this version of OpenCL has.
const CUDA_OPENCL_VERSION: u32 = 300;

struct Spirv {
    /// The module without the refused functions, or why there is none.
    bytes: Result<Vec<u8>, String>,
    /// For each of the module's functions, why SPIR-V cannot express it.
    refusals: Vec<Option<String>>,
}

/// The module as an output of its own, where whatever it would lack is an error.
pub(crate) fn whole_spirv(db: &dyn Db, dialect: Dialect, module: &Module, errors: &mut Errors) -> Vec<u8> {
    if !errors.list.is_empty() {
        return Vec::new();
    }
    let Spirv { bytes, refusals } = spirv(db, dialect, module);
    for (member, refusal) in module.functions.iter().zip(&refusals) {
        refusal.iter().for_each(|reason| errors.cannot_compile(Side::Device, member.function, reason));
    }
    bytes.map_err(|reason| errors.list.push(Diagnostic::error(reason, None))).unwrap_or_default()
}

fn spirv(db: &dyn Db, dialect: Dialect, module: &Module) -> Spirv {
    let _span = tracing::info_span!("spirv_module").entered();
    let is_cuda = dialect.is_cuda();
    let code = |member: &Member| -> Result<&SpirvCode, &str> {
        let query = if member.is_kernel() { kernel_spirv } else { function_spirv };
        query(db, member.function, ()).as_ref().map_err(String::as_str)
    };
    let codes: Vec<_> = module.functions.iter().map(code).collect();
    let named = module
        .functions
        .iter()
        .zip(&codes)
        .map(|(member, code)| (member.ir.name, code.map(|code| &code.fragment)));
    let refusals = kernc_spirv::refusals(&named.collect::<Vec<_>>());
    let kept =
        || codes.iter().zip(&refusals).filter_map(|(code, refusal)| code.ok().filter(|_| refusal.is_none()));

    // The address kernel stores these pointers: PoCL gets them wrong in an initializer, and SPIR-V has
    // no initializer that leads back to itself.
    let fit = |global: &Global| Global { relocations: Vec::new(), read_only: false, ..global.clone() };
    let is_set_up = |global: &Global| is_cuda && !global.relocations.is_empty();
    let fitted = module
        .globals
        .iter()
        .map(|it| if is_set_up(it) { Cow::Owned(fit(it)) } else { Cow::Borrowed(&**it) });
    let fitted: Vec<Cow<Global>> = fitted.collect();
    let mut added = FxHashSet::default();
    let extra = kept().flat_map(|code| &code.globals).filter(|global| added.insert(global.name));
    let globals: Vec<&Global> = fitted.iter().map(Cow::as_ref).chain(extra).collect();

    let assemble = || {
        let has_variables = !module.device_variables.is_empty();
        let addresses = has_variables.then(|| kernc_spirv::compile(&address_kernel(module))).transpose()?;
        let fragments: Vec<&Fragment> = kept().map(|code| &code.fragment).chain(&addresses).collect();
        let opencl_version = if is_cuda { CUDA_OPENCL_VERSION } else { dialect.version };
        let words = kernc_spirv::assemble(
            &fragments,
            &globals,
            kernc_spirv::Options { opencl_version, export: !is_cuda },
            &|point| kernc_lower::position(db, point),
        )?;
        Ok(words.into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened())
    };
    Spirv { bytes: assemble(), refusals }
}

/// The kernel that tells the runtime where a driver has put each variable, and stores the pointers that
/// they start out with. The runtime runs it once, before any other.
fn address_kernel(module: &Module) -> ir::Function {
    let signature = ir::Signature::plain([Type::ptr(AddressSpace::Global)], Type::VOID);
    let mut kernel =
        ir::Function::new(Symbol::new(kernc_runtime::abi::ADDRESS_KERNEL), Linkage::External, signature);
    let (name, type_name) = (sym!("addresses"), sym!("ulong*"));
    let param = ir::KernelParam { name, type_name, is_const: false, is_restrict: false, is_volatile: false };
    kernel.kernel = Some(ir::Kernel { params: vec![param], ..ir::Kernel::default() });
    let table = kernel.params()[0];
    let mut builder = Builder::new(&mut kernel);
    let spaces: FxHashMap<Symbol, AddressSpace> =
        module.globals.iter().map(|it| (it.name, it.space)).collect();
    for (index, variable) in module.device_variables.iter().enumerate() {
        let start = builder.push(Op::Address(variable.name), &[], Type::ptr(variable.space));
        let address = builder.convert(Conversion::PtrToInt, start, Type::I64);
        let entry = builder.offset(table, 8 * index as i64);
        builder.store(entry, address, Access::aligned(8));
        for relocation in &variable.relocations {
            // A function's address is a number, and in the initializer.
            let Some(&space) = spaces.get(&relocation.target) else { continue };
            let target = builder.push(Op::Address(relocation.target), &[], Type::ptr(space));
            let pointer = builder.offset(target, relocation.addend);
            let pointer = builder.convert(Conversion::AddressSpace, pointer, Type::ptr(relocation.space));
            let field = builder.offset(start, relocation.offset as i64);
            let is_aligned = variable.align >= 8 && relocation.offset % 8 == 0;
            builder.store(field, pointer, Access::aligned(if is_aligned { 8 } else { 1 }));
        }
    }
    builder.terminate(Terminator::Return(None));
    kernel
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_kernel_stores_addresses_and_pointers_to_data() {
        let text = "global @a internal global size 16 align 8\nglobal @b internal global size 8 align 4";
        let mut globals = ir::text::parse(text).unwrap().globals;
        let pointer =
            |offset, target| ir::Relocation { offset, target, addend: 4, space: AddressSpace::Generic };
        globals[0].relocations = vec![pointer(0, sym!("function")), pointer(8, sym!("b"))];
        let device_variables = vec![&globals[0]];
        let kernel = address_kernel(&Module {
            functions: Vec::new(),
            globals: globals.iter().map(Cow::Borrowed).collect(),
            device_variables,
        });
        assert_eq!(ir::verify(&kernel), Ok(()));
        assert_eq!(kernel.referenced_symbols(), [sym!("a"), sym!("b")]);
        assert_eq!(kernel.listed().filter(|&value| matches!(kernel[value].op, Op::Store(_))).count(), 2);
    }
}
