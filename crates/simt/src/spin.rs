//! Lets the other threads of a block run while one spins on memory.
//!
//! A loop that polls memory and carries nothing from one turn to the next, flags aside, can only be
//! ended by another thread. That leaves out the loop around a compare-and-swap that retries an update,
//! which ends by itself.

use kernc_ir::cfg::{Cfg, Dominators, Loops};
use kernc_ir::{AddressSpace, Builder, Function, Inst, Intrinsic, Op, Target, Terminator, Type};

use crate::prepare::base_of;

/// A wait that ends without the others. No CUDA barrier lacks its fences.
pub const PAUSE: Intrinsic = Intrinsic::Barrier { local: false, global: false };

/// Puts a [`PAUSE`] on the back edges of such loops, and says whether there were any.
pub fn insert_pauses(kernel: &mut Function) -> bool {
    let polls = |inst: &Inst| match inst.op {
        Op::Atomic(..) => true,
        Op::Load(access) if access.volatile => {
            kernel[base_of(kernel, inst.args[0])].ty != Type::ptr(AddressSpace::Private)
        }
        _ => false,
    };
    let blocks_with = |test: &dyn Fn(&Inst) -> bool| -> Vec<_> {
        kernel.block_ids().filter(|&it| kernel[it].insts.iter().any(|&value| test(&kernel[value]))).collect()
    };
    let polling = blocks_with(&polls);
    if polling.is_empty() {
        return false;
    }
    let cfg = Cfg::new(kernel);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut spins = vec![false; kernel.blocks.len()];
    for header in polling.into_iter().flat_map(|block| loops.around(block)) {
        spins[header.index()] = kernel[header].params.iter().all(|&it| kernel[it].ty == Type::BOOL);
    }
    // At a barrier the others run anyway.
    for block in blocks_with(&|inst| inst.op.is_barrier()) {
        loops.around(block).for_each(|header| spins[header.index()] = false);
    }
    for &block in cfg.reverse_postorder() {
        for (index, &header) in cfg.successors(block).iter().enumerate() {
            if spins[header.index()] && dominators.dominates(header, block) {
                let pause = kernel.add_block();
                let edge = &mut kernel[block].terminator.targets_mut()[index];
                kernel[pause].terminator = Terminator::Jump(std::mem::replace(edge, Target::from(pause)));
                Builder::at(kernel, pause).intrinsic(PAUSE, &[], Type::VOID);
            }
        }
    }
    spins.contains(&true)
}
