//! Terminators, and the choice between jump tables and searches for a switch.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{
    Block, BlockArg, BlockCall, InstBuilder, InstructionData, JumpTableData, TrapCode, Value, types,
};
use kernc_ir::{Target, Terminator};
use smallvec::SmallVec;

use super::Translator;
use super::order::Placement;

/// Fewer cases than this are compared one by one.
const MIN_TABLE_CASES: usize = 4;
/// A table may have this many entries for each case.
const MAX_TABLE_SPREAD: u64 = 8;

struct Edge {
    block: Block,
    args: SmallVec<[BlockArg; 4]>,
}

impl Translator<'_> {
    pub(super) fn terminator(&mut self, terminator: &Terminator) {
        match terminator {
            Terminator::Jump(target) => {
                let edge = self.edge(target);
                self.ins().jump(edge.block, &edge.args);
            }
            Terminator::Branch(condition, [then, otherwise]) => {
                let condition = self.get(*condition);
                self.branch(condition, [then, otherwise]);
            }
            Terminator::Switch { value, cases, targets } => {
                let value = self.get(*value);
                let mut cases: Vec<_> =
                    cases.iter().zip(targets).map(|(&case, to)| (case, self.edge(to))).collect();
                cases.sort_unstable_by_key(|case| case.0);
                let default = self.edge(&targets[cases.len()]);
                if self.type_of(value) == types::I128 {
                    let (_, high) = self.ins().isplit(value);
                    self.leave_if(high, &default);
                }
                let value = self.resize(value, types::I64, false);
                self.search(value, &cases, &default);
            }
            Terminator::Invoke { .. } => unreachable!("it is translated with its call"),
            Terminator::Resume(landing) => {
                let landing = self.get(*landing);
                self.resume(landing);
            }
            Terminator::Return(value) => {
                let value = value.map(|value| self.get(value));
                self.return_result(value);
            }
            Terminator::Trap | Terminator::Unreachable => {
                self.ins().trap(TrapCode::unwrap_user(1));
            }
        }
    }

    /// Ends one of the IR's blocks.
    pub(super) fn end_block(&mut self, terminator: &Terminator, placement: Placement) {
        match terminator {
            Terminator::Branch(condition, [then, otherwise]) if placement.falls_to_first => {
                let condition = self.get(*condition);
                let fails = self.opposite(condition);
                self.branch(fails, [otherwise, then]);
            }
            _ => self.terminator(terminator),
        }
    }

    fn branch(&mut self, condition: Value, targets: [&Target; 2]) {
        let [then, otherwise] = targets.map(|target| self.edge(target));
        self.ins().brif(condition, then.block, &then.args, otherwise.block, &otherwise.args);
    }

    fn opposite(&mut self, condition: Value) -> Value {
        let dfg = &self.cursor.func.dfg;
        match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [a, b], .. }) => {
                self.ins().icmp(cond.complement(), a, b)
            }
            Some(InstructionData::FloatCompare { cond, args: [a, b], .. }) => {
                self.ins().fcmp(cond.complement(), a, b)
            }
            _ => self.ins().icmp_imm_u(IntCC::Equal, condition, 0),
        }
    }

    fn edge(&mut self, target: &Target) -> Edge {
        let args = target.args.iter().map(|&arg| BlockArg::Value(self.get(arg))).collect();
        Edge { block: self.blocks[target.block.index()], args }
    }

    /// Takes `edge` if `condition` is not zero, and otherwise goes on in a new block.
    fn leave_if(&mut self, condition: Value, edge: &Edge) {
        let next = self.new_block();
        self.ins().brif(condition, edge.block, &edge.args, next, &[]);
        self.enter(next);
    }

    /// Halves the sorted `cases` until they are few, or dense enough for a table.
    fn search(&mut self, value: Value, cases: &[(u64, Edge)], default: &Edge) {
        if cases.len() < MIN_TABLE_CASES {
            for (case, edge) in cases {
                let equal = self.ins().icmp_imm_u(IntCC::Equal, value, *case as i64);
                self.leave_if(equal, edge);
            }
            self.ins().jump(default.block, &default.args);
        } else if cases[cases.len() - 1].0 - cases[0].0 < cases.len() as u64 * MAX_TABLE_SPREAD {
            self.jump_table(value, cases, default);
        } else {
            let (low, high) = cases.split_at(cases.len() / 2);
            let (below, above) = (self.new_block(), self.new_block());
            let is_below = self.ins().icmp_imm_u(IntCC::UnsignedLessThan, value, high[0].0 as i64);
            self.ins().brif(is_below, below, &[], above, &[]);
            for (block, cases) in [(below, low), (above, high)] {
                self.enter(block);
                self.search(value, cases, default);
            }
        }
    }

    fn jump_table(&mut self, value: Value, cases: &[(u64, Edge)], default: &Edge) {
        let first = cases[0].0;
        let mut edges = vec![default; (cases[cases.len() - 1].0 - first) as usize + 1];
        for (case, edge) in cases {
            edges[(case - first) as usize] = edge;
        }
        // The instruction checks only 32 bits of its index.
        let index = self.ins().iadd_imm_s(value, first.wrapping_neg() as i64);
        let outside = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, index, edges.len() as i64);
        self.leave_if(outside, default);
        let index = self.ins().ireduce(types::I32, index);

        let pool = &mut self.cursor.func.dfg.value_lists;
        let mut call = |edge: &Edge| BlockCall::new(edge.block, edge.args.iter().copied(), pool);
        let entries: Vec<BlockCall> = edges.into_iter().map(&mut call).collect();
        let table = JumpTableData::new(call(default), &entries);
        let table = self.cursor.func.create_jump_table(table);
        self.ins().br_table(index, table);
    }
}
