//! Makes an OpenCL kernel of a CUDA one, with the hidden parameters that the runtime passes.
//!
//! A block is launched as a work-group of one dimension, since drivers form sub-groups along x alone.

mod converge;

use kernc_intern::Symbol;
use kernc_ir::{
    Access, AddressSpace, AtomicOp, BinaryOp, Builder, Conversion, Function, Global, Intrinsic, KernelParam,
    MemoryScope, Op, Ordering, Passing, Type, Value, WorkItem,
};

use crate::prepare::{BARRIER, LOCAL, local_variable, prepare, prepend, replace_intrinsics};
use crate::uniform::Uniformity;

/// With `2^RECIPROCAL_BITS / d` rounded up, a product and a shift divide exactly by `d`, for all
/// numbers up to 1024: CUDA's limit on the threads of a block.
const RECIPROCAL_BITS: i128 = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenClKernel {
    pub function: Function,
    /// `Local` variables that the function now refers to, named after it.
    pub globals: Vec<Global>,
}

pub fn for_opencl(kernel: &Function) -> Result<OpenClKernel, String> {
    let _span = tracing::info_span!("simt_for_opencl").entered();
    let (mut function, added) = prepare(kernel)?;
    let has = |function: &Function, test: fn(&Op) -> bool| function.listed().any(|it| test(&function[it].op));
    let is_uniform =
        !has(&function, Op::is_barrier) || Uniformity::new(&function).has_uniform_barriers(&function);
    make_pointers_global(&mut function);
    flatten_block(&mut function);
    let mut globals = Vec::from_iter(added);
    if has(&function, |op| *op == Op::Intrinsic(Intrinsic::BarrierCount)) {
        let counter = add_local(&mut globals, kernel.name, "count", 4);
        replace_intrinsics(&mut function, |builder, intrinsic, args| {
            (intrinsic == Intrinsic::BarrierCount).then(|| count_votes(builder, counter, args[0]))
        });
    }
    if !is_uniform {
        converge::share_one_barrier(&mut function, add_local(&mut globals, kernel.name, "running", 8));
    }
    Ok(OpenClKernel { function, globals })
}

fn add_local(globals: &mut Vec<Global>, kernel: Symbol, suffix: &str, size: u64) -> Symbol {
    globals.push(local_variable(kernel, suffix, size));
    globals[globals.len() - 1].name
}

fn make_pointers_global(kernel: &mut Function) {
    let global = Type::ptr(AddressSpace::Global);
    for (index, param) in kernel.params().to_vec().into_iter().enumerate() {
        if kernel[param].ty == Type::PTR {
            kernel.signature.params[index] = Passing::Value(global);
            let specific = kernel.add_param(Function::ENTRY, global);
            kernel[Function::ENTRY].params.swap_remove(index);
            kernel[param].op = Op::Convert(Conversion::AddressSpace);
            kernel[param].args.push(specific);
            kernel[Function::ENTRY].insts.insert(0, param);
        }
    }
}

fn add_hidden_param(kernel: &mut Function, name: &str, type_name: &str, ty: Type) -> Value {
    if let Some(info) = kernel.kernel.as_mut().filter(|it| it.params.len() == kernel.signature.params.len()) {
        let (name, type_name) = (Symbol::new(name), Symbol::new(type_name));
        info.params.push(KernelParam {
            name,
            type_name,
            is_const: false,
            is_restrict: false,
            is_volatile: false,
        });
    }
    kernel.signature.params.push(Passing::Value(ty));
    kernel.add_param(Function::ENTRY, ty)
}

/// Adds the hidden parameters, and answers the queries about the block from them.
fn flatten_block(kernel: &mut Function) {
    let dynamic_shared = add_hidden_param(kernel, "__dynamic_shared", "char*", LOCAL);
    let sizes =
        ["__block_x", "__block_y", "__block_z"].map(|name| add_hidden_param(kernel, name, "uint", Type::I32));
    let (flat, indices) = prepend(kernel, |builder| {
        let flat = builder.push(Op::Undef, &[], Type::I64);
        let id = builder.resize(flat, Type::I32, false);
        let (row, x) = divide(builder, id, sizes[0]);
        let (z, y) = divide(builder, row, sizes[1]);
        (flat, [x, y, z])
    });
    replace_intrinsics(kernel, |builder, intrinsic, _| {
        let (values, dimension) = match intrinsic {
            Intrinsic::DynamicShared => return Some(dynamic_shared),
            Intrinsic::WorkItem(WorkItem::LocalId, dimension) => (indices, dimension),
            Intrinsic::WorkItem(WorkItem::LocalSize, dimension) => (sizes, dimension),
            _ => return None,
        };
        Some(builder.resize(values[usize::from(dimension)], Type::I64, false))
    });
    // Only now, or it would have been replaced too.
    kernel[flat].op = Op::Intrinsic(Intrinsic::WorkItem(WorkItem::LocalId, 0));
}

/// The quotient and the remainder. The one real division is the same for all threads.
fn divide(builder: &mut Builder<'_>, dividend: Value, divisor: Value) -> (Value, Value) {
    let [almost, one, bits] =
        [(1 << RECIPROCAL_BITS) - 1, 1, RECIPROCAL_BITS].map(|it| builder.int(Type::I32, it));
    let floor = builder.binary(BinaryOp::UDiv, almost, divisor);
    let reciprocal = builder.binary(BinaryOp::Add, floor, one);
    let scaled = builder.binary(BinaryOp::Mul, dividend, reciprocal);
    let quotient = builder.binary(BinaryOp::LShr, scaled, bits);
    let whole = builder.binary(BinaryOp::Mul, quotient, divisor);
    (quotient, builder.binary(BinaryOp::Sub, dividend, whole))
}

/// Every thread clears the counter, since any one of them may have returned.
fn count_votes(builder: &mut Builder<'_>, counter: Symbol, vote: Value) -> Value {
    let counter = builder.push(Op::Address(counter), &[], LOCAL);
    let (zero, vote) = (builder.int(Type::I32, 0), builder.resize(vote, Type::I32, false));
    builder.store(counter, zero, Access::aligned(4));
    builder.intrinsic(BARRIER, &[], Type::VOID);
    builder.push(
        Op::Atomic(AtomicOp::Add, Ordering::Relaxed, MemoryScope::Group),
        &[counter, vote],
        Type::I32,
    );
    builder.intrinsic(BARRIER, &[], Type::VOID);
    let count = builder.load(Type::I32, counter, Access::aligned(4));
    builder.intrinsic(BARRIER, &[], Type::VOID);
    count
}
