//! Keeps a warp's threads in step where they talk through `volatile` shared memory.
//!
//! Much CUDA code leaves out the barriers in its last 32 threads, as in `v[i] += v[i + 16]; v[i] +=
//! v[i + 8];`. So each such access becomes a *step*, which a thread takes only when no other of its
//! warp waits at an earlier one. Both transforms let threads meet at different barriers as if at one,
//! which is enough to build that from: every wait becomes a loop over the same round of three.
//!
//! ```text
//! a step:    do { earliest[warp] = MAX; stepping = 0; barrier();
//!                 atomic_min(&earliest[warp], step); stepping = 1; barrier();
//!                 again = earliest[warp] != step; barrier(); } while (again);
//! a barrier: do { stepping = 0; barrier(); barrier(); again = stepping; barrier(); } while (again);
//! ```

use kernc_intern::Symbol;
use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::passes::compact;
use kernc_ir::{
    Access, AddressSpace, AtomicOp, BinaryOp, Block, Builder, Function, Global, Inst, Intrinsic, MemoryScope,
    Op, Ordering, Predicate, Target, Terminator, Type, Value, WorkItem,
};
use rustc_hash::FxHashMap;

use crate::prepare::{BARRIER, LOCAL, base_of, local_variable};
use crate::spin::insert_pauses;
use crate::uniform::Uniformity;

/// An `I32` for each of a block's 32 warps, and then the `stepping` flag.
const STEPPING_OFFSET: i64 = 32 * 4;

/// Sorts as the program runs: a loop's blocks follow its header, before anything after the loop.
type Order = (Vec<u32>, usize);

/// Returns the shared variable that the kernel needs now, if any.
pub fn keep_warps_in_step(kernel: &mut Function) -> Option<Global> {
    let reads = kernel
        .listed()
        .any(|value| matches!(kernel[value].op, Op::Load(_)) && is_step(kernel, &kernel[value]));
    // A thread that spins for another of its warp needs them out of step.
    if !reads || insert_pauses(&mut kernel.clone()) {
        return None;
    }
    let mut steps = insert_steps(kernel);
    // Where all threads get to every wait together, plain barriers do.
    let votes = (!Uniformity::new(kernel).has_uniform_barriers(kernel)).then(|| {
        steps.sort();
        let variable = local_variable(kernel.name, "steps", STEPPING_OFFSET as u64 + 4);
        wait_in_rounds(kernel, &steps.iter().map(|&(_, step)| step).zip(0..).collect(), variable.name);
        variable
    });
    compact(kernel);
    votes
}

fn is_step(kernel: &Function, inst: &Inst) -> bool {
    let is_shared = |address: Value| {
        [address, base_of(kernel, address)]
            .iter()
            .any(|&it| kernel[it].ty.address_space() == Some(AddressSpace::Local))
    };
    matches!(inst.op, Op::Load(access) | Op::Store(access) if access.volatile) && is_shared(inst.args[0])
}

/// Puts a barrier where each step is.
fn insert_steps(kernel: &mut Function) -> Vec<(Order, Value)> {
    let cfg = Cfg::new(kernel);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let path = |block: Block, last: u32| {
        let mut headers: Vec<u32> = loops.around(block).map(|header| cfg.position(header)).collect();
        headers.sort_unstable();
        headers.push(last);
        headers
    };
    let (mut steps, mut has_step) = (Vec::new(), vec![false; kernel.blocks.len()]);
    for &block in cfg.reverse_postorder() {
        let insts = std::mem::take(&mut kernel[block].insts);
        let builder = &mut Builder::at(kernel, block);
        // Reads in a row are one step, and so is a read with the barrier before it.
        let mut may_read = false;
        for value in insts {
            let inst = &builder.function[value];
            let (is_read, is_barrier, is_pure) =
                (matches!(inst.op, Op::Load(_)), inst.op.is_barrier(), inst.op.is_pure());
            let is_step = is_step(builder.function, inst);
            if is_step && !(is_read && may_read) {
                steps.push((
                    (path(block, cfg.position(block)), steps.len()),
                    builder.intrinsic(BARRIER, &[], Type::VOID),
                ));
                loops.around(block).for_each(|header| has_step[header.index()] = true);
            }
            may_read = is_barrier || (is_read && is_step) || (may_read && (is_pure || is_read));
            builder.keep(value);
        }
    }
    // A thread that skips a part of a loop must not start the next turn ahead of the others.
    for &block in cfg.reverse_postorder() {
        for (index, &header) in cfg.successors(block).iter().enumerate() {
            if has_step[header.index()] && dominators.dominates(header, block) {
                let latch = kernel.add_block();
                let edge = std::mem::replace(
                    &mut kernel[block].terminator.targets_mut()[index],
                    Target::from(latch),
                );
                kernel[latch].terminator = Terminator::Jump(edge);
                steps.push((
                    (path(header, u32::MAX), 0),
                    Builder::at(kernel, latch).intrinsic(BARRIER, &[], Type::VOID),
                ));
            }
        }
    }
    steps
}

/// `steps` has the number of each barrier that is a step.
fn wait_in_rounds(kernel: &mut Function, steps: &FxHashMap<Value, i128>, variable: Symbol) {
    for block in kernel.block_ids() {
        let (insts, terminator) =
            (std::mem::take(&mut kernel[block].insts), std::mem::take(&mut kernel[block].terminator));
        let builder = &mut Builder::at(kernel, block);
        for value in insts {
            if builder.function[value].op.is_barrier() {
                emit_rounds(builder, variable, steps.get(&value).copied());
            }
            if !steps.contains_key(&value) {
                builder.keep(value);
            }
        }
        builder.terminate(terminator);
    }
}

fn emit_rounds(builder: &mut Builder<'_>, variable: Symbol, step: Option<i128>) {
    let [round, after] = [(); 2].map(|()| builder.function.add_block());
    let access = Access { align: 4, volatile: true };
    let [zero, one, latest] = [0, 1, -1].map(|value| builder.int(Type::I32, value));
    let base = builder.push(Op::Address(variable), &[], LOCAL);
    let stepping = builder.offset(base, STEPPING_OFFSET);
    let step = step.map(|step| (earliest_of_warp(builder, base), builder.int(Type::I32, step)));
    builder.jump(round, &[]);

    builder.block = round;
    builder.store(stepping, zero, access);
    step.into_iter().for_each(|(earliest, _)| builder.store(earliest, latest, access));
    builder.intrinsic(BARRIER, &[], Type::VOID);
    if let Some((earliest, own)) = step {
        builder.push(
            Op::Atomic(AtomicOp::UMin, Ordering::Relaxed, MemoryScope::Group),
            &[earliest, own],
            Type::I32,
        );
        builder.store(stepping, one, access);
    }
    builder.intrinsic(BARRIER, &[], Type::VOID);
    let (watched, awaited) = step.unwrap_or((stepping, zero));
    let found = builder.load(Type::I32, watched, access);
    let again = builder.compare(Predicate::Ne, found, awaited);
    builder.intrinsic(BARRIER, &[], Type::VOID);
    builder.branch(again, round, after);
    builder.block = after;
}

fn earliest_of_warp(builder: &mut Builder<'_>, base: Value) -> Value {
    let query = |builder: &mut Builder<'_>, item, dimension| {
        builder.intrinsic(Intrinsic::WorkItem(item, dimension), &[], Type::I64)
    };
    let mut flat = query(builder, WorkItem::LocalId, 2);
    for dimension in [1, 0] {
        let (size, index) =
            (query(builder, WorkItem::LocalSize, dimension), query(builder, WorkItem::LocalId, dimension));
        let before = builder.binary(BinaryOp::Mul, flat, size);
        flat = builder.binary(BinaryOp::Add, before, index);
    }
    let [lane_bits, entry_bits] = [5, 2].map(|bits| builder.int(Type::I64, bits));
    let warp = builder.binary(BinaryOp::LShr, flat, lane_bits);
    let offset = builder.binary(BinaryOp::Shl, warp, entry_bits);
    builder.ptr_add(base, offset)
}
