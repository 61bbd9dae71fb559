//! Keeps a warp's threads in step where a program counts on the hardware to do so.
//!
//! Much CUDA code leaves out the barriers in its last 32 threads, as in `v[i] += v[i + 16]; v[i] +=
//! v[i + 8];`. So each access to `volatile` shared memory gets a [`STEP`] before it.

use kernc_ir::{AddressSpace, Builder, Function, Inst, Op, Type, Value};

use crate::flow::{Flow, blocks_with};
use crate::leader::step_before_leaders;
use crate::wait::{STEP, Wait};

pub fn keep_warps_in_step(function: &mut Function) {
    let is_read = |inst: &Inst| matches!(inst.op, Op::Load(_)) && is_exchange(function, inst);
    if function.listed().any(|value| is_read(&function[value])) {
        step_before_exchanges(function);
    }
    step_before_leaders(function);
    // A thread that skips a part of a loop must not start the next turn ahead of the others.
    let stepping = blocks_with(function, |inst| inst.op == Op::Intrinsic(STEP));
    if !stepping.is_empty() {
        let flow = Flow::new(function);
        for header in flow.loops_around(stepping) {
            let latch = flow.add_latch(function, header);
            Builder::at(function, latch).intrinsic(STEP, &[], Type::I32);
        }
    }
}

fn is_exchange(function: &Function, inst: &Inst) -> bool {
    let is_shared = |address: Value| {
        [address, function.base_of(address)]
            .iter()
            .any(|&it| function[it].ty.address_space() == Some(AddressSpace::Local))
    };
    matches!(inst.op, Op::Load(access) | Op::Store(access) if access.volatile) && is_shared(inst.args[0])
}

fn step_before_exchanges(function: &mut Function) {
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let builder = &mut Builder::at(function, block);
        // Reads in a row are one step, and so is a read with the wait before it.
        let mut may_read = false;
        for value in insts {
            let inst = &builder.function[value];
            let (is_read, is_pure) = (matches!(inst.op, Op::Load(_)), inst.op.is_pure());
            let waits = Wait::of(&inst.op).is_some();
            let is_exchange = is_exchange(builder.function, inst);
            if is_exchange && !(is_read && may_read) {
                builder.intrinsic(STEP, &[], Type::I32);
            }
            may_read = waits || (is_read && is_exchange) || (may_read && (is_pure || is_read));
            builder.keep(value);
        }
    }
}
