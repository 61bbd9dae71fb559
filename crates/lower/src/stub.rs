//! The host function that stands for a CUDA kernel: it hands its arguments to the runtime.

use kernc_intern::sym;
use kernc_ir::{self as ir, Access, Builder, Conversion, Inlining, Op, Terminator, Type};
use kernc_sema::{self as sema, Function, Ty};

use crate::types::Context;
use crate::{Lowered, function_symbol};

pub(crate) fn lower(cx: Context<'_>, kernel: Function) -> Lowered<ir::Function> {
    let info = sema::function_info(cx.db, kernel);
    let name = function_symbol(cx.db, kernel);
    let params = info.ty.params.iter().map(|&ty| cx.passing(ty)).collect();
    let mut definition = ir::Function::new(name, info.linkage, cx.signature(params, Ty::void(), None));
    definition.inlining = Inlining::Never;

    let arguments = definition.params().to_vec();
    let mut builder = Builder::new(&mut definition);
    let addresses = builder.slot(8 * arguments.len().max(1) as u64, 8);
    for (index, (&ty, argument)) in info.ty.params.iter().zip(arguments).enumerate() {
        let mut address = argument;
        if !ty.is_aggregate() {
            let size = builder.ty(argument).size();
            address = builder.slot(size.into(), size);
            builder.store(address, argument, Access::aligned(size));
        }
        let address = builder.convert(Conversion::AddressSpace, address, Type::PTR);
        let entry = builder.offset(addresses, 8 * index as i64);
        builder.store(entry, address, Access::aligned(8));
    }
    let args = [
        builder.push(Op::Address(name), &[], Type::PTR),
        builder.convert(Conversion::AddressSpace, addresses, Type::PTR),
    ];
    builder.call(sym!("__kernc_launch"), &args, Type::VOID);
    builder.terminate(Terminator::Return(None));
    Lowered::new(definition, Vec::new())
}
