//! Blocks, phis and terminators.
//!
//! A phi names each predecessor once, by its label. So an edge that passes values gets a block of
//! its own if another edge joins the same two blocks, or if its source becomes several blocks.

use kernc_ir::{Block, Function, Terminator, Type};
use smallvec::SmallVec;
use spirv::Op;

use super::{Ids, Unsupported, Writer};
use crate::declaration::Declaration;
use crate::encode::Id;

/// Labels follow the function's own id.
pub(super) fn label(block: Block) -> Id {
    Id(1 + block.0)
}

/// For each edge out of a block, the label of its own block if it has one.
type Detours = SmallVec<[Option<Id>; 2]>;

impl Writer<'_> {
    /// Writes every block. The entry block is open already.
    pub(super) fn blocks(&mut self) -> Result<(), Unsupported> {
        let function = self.function;
        let incoming = function.incoming();
        self.mark_counters(&incoming);
        let controls = super::loops::loop_controls(function);
        let is_implied = super::pointers::implied_products(function);
        let mut edges_to = vec![0; function.blocks.len()];
        let detours: Vec<Detours> =
            function.block_ids().map(|block| self.detours(block, &mut edges_to)).collect();
        for block in function.block_ids() {
            if block != Function::ENTRY {
                self.op(Op::Label).id(label(block));
                for (index, &param) in function[block].params.iter().enumerate() {
                    let mut operands = Ids::new();
                    for &(source, edge) in &incoming[block.index()] {
                        operands.push(self.id(function.edge_args((source, edge))[index]));
                        operands.push(detours[source.index()][edge].unwrap_or(label(source)));
                    }
                    self.define(param, Op::Phi).ids(&operands);
                }
            }
            let mut latest = None;
            for &value in function[block].insts.iter().filter(|value| !is_implied[value.index()]) {
                self.locate(value, &mut latest);
                self.instruction(value)?;
            }
            if let Some((labels, control)) = controls.get(&block)
                && !function[block].insts.iter().any(|&value| self.needs_loop(value))
            {
                self.op(Op::LoopMerge).ids(labels).word(control.bits());
            }
            self.terminator(&function[block].terminator, &detours[block.index()]);
        }
        Ok(())
    }

    /// `edges_to` is scratch space: a zero for each block.
    fn detours(&mut self, block: Block, edges_to: &mut [u32]) -> Detours {
        let data = &self.function[block];
        let is_split = data.insts.iter().any(|&value| self.needs_loop(value));
        let targets = data.terminator.targets();
        targets.iter().for_each(|target| edges_to[target.block.index()] += 1);
        let detours = targets
            .iter()
            .map(|target| !target.args.is_empty() && (is_split || edges_to[target.block.index()] > 1))
            .map(|needs_block| needs_block.then(|| self.fresh()))
            .collect();
        targets.iter().for_each(|target| edges_to[target.block.index()] = 0);
        detours
    }

    fn terminator(&mut self, terminator: &Terminator, detours: &Detours) {
        let edges = terminator.successors().zip(detours);
        let labels: Ids = edges.map(|(block, detour)| detour.unwrap_or(label(block))).collect();
        match terminator {
            Terminator::Branch(condition, _) if labels[0] != labels[1] => {
                let condition = self.id(*condition);
                self.op(Op::BranchConditional).id(condition).ids(&labels);
            }
            Terminator::Jump(_) | Terminator::Branch(..) => {
                self.op(Op::Branch).id(labels[0]);
            }
            Terminator::Switch { value, cases, .. } => {
                let (selector, bits) = (self.id(*value), self.function[*value].ty.bits());
                let switch = self.op(Op::Switch).id(selector).id(labels[cases.len()]);
                cases
                    .iter()
                    .zip(labels)
                    .fold(switch, |switch, (&case, label)| switch.number(case, bits).id(label));
            }
            Terminator::Invoke { .. } | Terminator::Resume(_) => unreachable!("device code does not unwind"),
            Terminator::Return(Some(value)) => {
                self.touch_variables();
                let value = self.id(*value);
                self.op(Op::ReturnValue).id(value);
            }
            // SPIR-V cannot end a work-item, and OpUnreachable would let a driver delete the test
            // that leads to a trap. Returning is the nearest thing.
            Terminator::Return(None) | Terminator::Trap | Terminator::Unreachable => {
                self.touch_variables();
                if self.out.ty.result == Type::VOID {
                    self.op(Op::Return);
                } else {
                    let zero = self.declare(Declaration::Constant(self.out.ty.result, 0));
                    self.op(Op::ReturnValue).id(zero);
                }
            }
        }
        for (block, detour) in terminator.successors().zip(detours) {
            if let Some(detour) = detour {
                self.op(Op::Label).id(*detour);
                self.op(Op::Branch).id(label(block));
            }
        }
    }
}
