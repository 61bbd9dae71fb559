//! Finds what is the same for all threads of a block: which values, and which paths.
//!
//! A branch on a varying value scatters the threads until its immediate post-dominator. In the blocks
//! between, and in the parameters where the paths meet, nothing is uniform that depends on the path.
//! A load varies unless it reads an argument: CUDA programs do race on flags, and a wrong guess would
//! take threads through barriers that they had left.

use kernc_ir::cfg::{Cfg, Dominators};
use kernc_ir::{AddressSpace, Block, Function, Intrinsic, Op, Simt, Type, Value, WorkItem};

use crate::wait::Wait;

pub struct Uniformity {
    varies: Vec<bool>,
    /// The blocks that some threads may run without the others.
    scattered: Vec<bool>,
}

impl Uniformity {
    /// `kernel` is prepared.
    pub fn new(kernel: &Function) -> Self {
        let cfg = Cfg::new(kernel);
        let post_dominators = Dominators::new(&cfg.reversed());
        let incoming = kernel.incoming();
        let mut this =
            Self { varies: vec![false; kernel.insts.len()], scattered: vec![false; kernel.blocks.len()] };
        let mut scatters = vec![false; kernel.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in cfg.reverse_postorder() {
                let edges = &incoming[block.index()];
                for (index, &param) in kernel[block].params.iter().enumerate() {
                    let arg = |&edge: &(Block, usize)| kernel.edge_args(edge)[index];
                    let mut apart = edges
                        .iter()
                        .filter(|(from, _)| this.scattered[from.index()] || scatters[from.index()])
                        .map(arg);
                    let varies = this.scattered[block.index()]
                        || edges.iter().any(|edge| this.varies[arg(edge).index()])
                        || apart.next().is_some_and(|first| apart.any(|other| other != first));
                    changed |= this.mark(param, varies);
                }
                for &value in &kernel[block].insts {
                    changed |= this.mark(value, this.result_varies(kernel, value));
                }
                // A branch in a scattered block scatters no more than is scattered already.
                if !this.scattered[block.index()]
                    && kernel[block].terminator.operand().is_some_and(|value| !this.is_uniform(value))
                    && !std::mem::replace(&mut scatters[block.index()], true)
                {
                    this.scatter(&cfg, block, post_dominators.immediate(block));
                    changed = true;
                }
            }
        }
        this
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        !self.varies[value.index()]
    }

    /// Whether all threads reach each wait together.
    pub fn has_uniform_waits(&self, kernel: &Function) -> bool {
        let mut scattered = kernel.block_ids().filter(|block| self.scattered[block.index()]);
        !scattered.any(|block| kernel[block].insts.iter().any(|&value| Wait::of(&kernel[value].op).is_some()))
    }

    fn mark(&mut self, value: Value, varies: bool) -> bool {
        varies && !std::mem::replace(&mut self.varies[value.index()], true)
    }

    fn result_varies(&self, kernel: &Function, value: Value) -> bool {
        let inst = &kernel[value];
        let args_vary = inst.args.iter().any(|&arg| !self.is_uniform(arg));
        match inst.op {
            Op::SlotAddress(_)
            | Op::Intrinsic(Intrinsic::WorkItem(WorkItem::LocalId, _) | Intrinsic::Simt(Simt::Rank)) => true,
            Op::Intrinsic(Intrinsic::BarrierCount) => false,
            Op::Load(_) => {
                let base = kernel.base_of(inst.args[0]);
                let is_argument =
                    kernel.params().contains(&base) && kernel[base].ty == Type::ptr(AddressSpace::Private);
                args_vary || !is_argument
            }
            ref op => args_vary || !op.is_pure(),
        }
    }

    fn scatter(&mut self, cfg: &Cfg, branch: Block, meeting: Option<Block>) {
        let mut seen = vec![false; self.scattered.len()];
        let mut work = cfg.successors(branch).to_vec();
        while let Some(block) = work.pop() {
            if Some(block) != meeting && !std::mem::replace(&mut seen[block.index()], true) {
                self.scattered[block.index()] = true;
                work.extend_from_slice(cfg.successors(block));
            }
        }
    }
}
