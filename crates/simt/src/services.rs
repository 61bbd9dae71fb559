//! What a kernel gets from the runtime besides its arguments: call stacks, and a way to fail.

use kernc_ir::{
    Access, AddressSpace, AtomicOp, BinaryOp, Block, Builder, Conversion, Function, Intrinsic, MemoryScope,
    Op, Ordering, Predicate, Simt, Terminator, Type, Value, WorkItem,
};

use crate::cell::Cell;
use crate::dispatch::split_entry;
use crate::emit::Emit;
use crate::flow::returning_blocks;
use crate::rewrite::replace_intrinsics;

pub const GLOBAL: Type = Type::ptr(AddressSpace::Global);

/// The offsets of the fields of the runtime's `abi::Services`.
mod field {
    pub const FAILURE: i64 = 0;
    pub const STACK_COUNT: i64 = 4;
    pub const STACK_BYTES: i64 = 8;
    pub const STACKS: i64 = 16;
    pub const STACKS_TAKEN: i64 = 24;
    pub const TICKS: i64 = 32;
}

/// About what reading the clock takes.
const TICKS_PER_READING: i128 = 64;

/// As `cudaError_t`.
#[derive(Clone, Copy)]
pub enum Failure {
    StackOverflow = 700,
    NoStack = 701,
    Stalled = 702,
    NoSuchFunction = 715,
}

/// What the runtime has to provide for a kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub services: bool,
    pub stacks: bool,
    /// Whether a block may spin until another has run.
    pub other_blocks: bool,
}

pub fn uses(function: &Function, op: Simt) -> bool {
    function.listed().any(|value| function[value].op == Op::Intrinsic(Intrinsic::Simt(op)))
}

fn address(builder: &mut Builder<'_>, field: i64) -> Value {
    let services = builder.intrinsic(Intrinsic::Simt(Simt::Services), &[], GLOBAL);
    builder.offset(services, field)
}

fn read(builder: &mut Builder<'_>, ty: Type, field: i64) -> Value {
    let address = address(builder, field);
    builder.load_at(ty, address, 0)
}

fn atomic(builder: &mut Builder<'_>, op: AtomicOp, ordering: Ordering, args: [Value; 2]) -> Value {
    builder.push(Op::Atomic(op, ordering, MemoryScope::Device), &args, builder.ty(args[1]))
}

/// The error of the host's next synchronization, unless there is one already.
pub fn report(builder: &mut Builder<'_>, failure: Failure) {
    let args = [
        address(builder, field::FAILURE),
        builder.int(Type::I32, 0),
        builder.int(Type::I32, failure as i128),
    ];
    builder.push(
        Op::Atomic(AtomicOp::CompareExchange, Ordering::Relaxed, MemoryScope::Device),
        &args,
        Type::I32,
    );
}

/// A block that reports `failure` and ends the thread.
pub fn failing_block(function: &mut Function, failure: Failure) -> Block {
    let block = function.add_block();
    report(&mut Builder::at(function, block), failure);
    crate::sanitize::leave(function, block);
    function[block].terminator = Terminator::Return(None);
    block
}

pub fn has_failed(builder: &mut Builder<'_>) -> Value {
    let address = address(builder, field::FAILURE);
    let failure = builder.load(Type::I32, address, Access { align: 4, volatile: true });
    builder.compare_with(Predicate::Ne, failure, 0)
}

/// The `I64` size of each stack.
pub fn stack_bytes(builder: &mut Builder<'_>) -> Value {
    read(builder, Type::I64, field::STACK_BYTES)
}

/// For a device without a clock: a count that rises with each reading.
pub fn count_ticks(builder: &mut Builder<'_>) -> Value {
    let args = [address(builder, field::TICKS), builder.int(Type::I64, TICKS_PER_READING)];
    atomic(builder, AtomicOp::Add, Ordering::Relaxed, args)
}

/// Has each thread hold one of the runtime's stacks while it runs: the first free one after its own number.
pub fn borrow_stack(kernel: &mut Function) {
    let returns = returning_blocks(kernel);
    let start = split_entry(kernel);
    let [probe, retry, found] = [(); 3].map(|()| kernel.add_block());
    let none_left = failing_block(kernel, Failure::NoStack);
    let builder = &mut Builder::new(kernel);
    let (first, tries) = (thread_number(builder), Cell::new(builder, Type::I32));
    let (count, taken) =
        (read(builder, Type::I32, field::STACK_COUNT), read(builder, GLOBAL, field::STACKS_TAKEN));
    let [zero, one] = [0, 1].map(|value| builder.int(Type::I32, value));
    tries.set(builder, zero);
    builder.jump(probe, &[]);

    builder.block = probe;
    let tried = tries.get(builder);
    let number = builder.binary(BinaryOp::Add, first, tried);
    let index = builder.binary(BinaryOp::URem, number, count);
    let flag = builder.element(taken, index, 4);
    let was_taken = atomic(builder, AtomicOp::Exchange, Ordering::Acquire, [flag, one]);
    let is_free = builder.compare(Predicate::Eq, was_taken, zero);
    builder.branch(is_free, found, retry);

    builder.block = retry;
    let next = builder.binary(BinaryOp::Add, tried, one);
    tries.set(builder, next);
    let has_more = builder.compare(Predicate::ULt, next, count);
    builder.branch(has_more, probe, none_left);

    builder.block = found;
    let (index, bytes) = (builder.resize(index, Type::I64, false), stack_bytes(builder));
    let (stacks, offset) =
        (read(builder, GLOBAL, field::STACKS), builder.binary(BinaryOp::Mul, index, bytes));
    let stack = builder.ptr_add(stacks, offset);
    let stack = builder.convert(Conversion::AddressSpace, stack, Type::PTR);
    builder.jump(start, &[]);
    for block in returns {
        builder.block = block;
        atomic(builder, AtomicOp::Exchange, Ordering::Release, [flag, zero]);
    }
    replace_intrinsics(kernel, |_, intrinsic, _| {
        (intrinsic == Intrinsic::Simt(Simt::Stack)).then_some(stack)
    });
}

/// The thread's index in the flattened grid, wrapped to an `I32`.
fn thread_number(builder: &mut Builder<'_>) -> Value {
    let mut block = builder.int(Type::I64, 0);
    for dimension in [2, 1, 0] {
        let [count, index] = [WorkItem::GroupCount, WorkItem::GroupId]
            .map(|item| builder.intrinsic(Intrinsic::WorkItem(item, dimension), &[], Type::I64));
        let before = builder.binary(BinaryOp::Mul, block, count);
        block = builder.binary(BinaryOp::Add, before, index);
    }
    let (block, sizes) = (builder.resize(block, Type::I32, false), builder.block_dim());
    let threads = builder.product(sizes);
    let (first, rank) = (builder.binary(BinaryOp::Mul, block, threads), builder.rank());
    builder.binary(BinaryOp::Add, first, rank)
}
