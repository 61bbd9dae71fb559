//! Branches, and the moves that give a block its parameters.

use std::fmt::{self, Display, Formatter};

use kernc_ir::{Access, Block, Op, Target, Terminator, Value};

use super::memory::Place;
use super::{Emitter, Unsupported, flag, part_count};
use crate::operand::{Address, Base, Class, Operand};
use crate::spaces::Space;

/// A switch with more cases is halved first.
const MAX_TESTS_IN_A_ROW: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Label {
    Block(Block),
    Added(u32),
}

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Label::Block(block) => write!(f, "$L{}", block.0),
            Label::Added(number) => write!(f, "$M{number}"),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label::Added(self.label_count)
    }

    pub(super) fn place(&mut self, label: Label) {
        self.append(format_args!("{label}:\n"));
    }

    /// `next` is the block whose text follows.
    pub(super) fn terminator(&mut self, block: Block, next: Option<Block>) -> Result<(), Unsupported> {
        match &self.function[block].terminator {
            Terminator::Jump(target) => self.jump(target, next),
            Terminator::Branch(condition, [then, otherwise]) => {
                let condition = self.register(*condition, 0);
                let is_turned = match (then.args.is_empty(), otherwise.args.is_empty()) {
                    (true, true) | (false, false) => Some(then.block) == next,
                    (_, is_plain) => is_plain,
                };
                let (taken, passed) = if is_turned { (otherwise, then) } else { (then, otherwise) };
                let label = self.label_for(taken);
                emit!(self, "@{}{condition} bra {label}", flag(is_turned, "!"));
                self.jump(passed, next.filter(|_| taken.args.is_empty()));
                self.pass_arguments_at(label, taken);
            }
            Terminator::Switch { value, cases, targets } => self.switch(*value, cases, targets),
            Terminator::Return(result) => {
                if let &Some(result) = result {
                    let access = Access::aligned(self.ty(result).size());
                    self.store_value(result, Place::new(Address::new(Space::Param, Base::Result), access));
                }
                emit!(self, "ret");
            }
            // The assembler takes a trap to go on to the next instruction.
            Terminator::Trap => {
                emit!(self, "trap");
                emit!(self, "exit");
            }
            Terminator::Unreachable => emit!(self, "exit"),
            Terminator::Invoke { .. } | Terminator::Resume(_) => return Err("exceptions".into()),
        }
        Ok(())
    }

    /// Where a branch along this edge goes.
    fn label_for(&mut self, target: &Target) -> Label {
        if target.args.is_empty() { Label::Block(target.block) } else { self.new_label() }
    }

    fn pass_arguments_at(&mut self, label: Label, target: &Target) {
        if !target.args.is_empty() {
            self.place(label);
            self.jump(target, None);
        }
    }

    fn jump(&mut self, target: &Target, next: Option<Block>) {
        let mut moves: Vec<(Operand, Operand)> = Vec::new();
        for (&param, &arg) in self.function[target.block].params.iter().zip(&target.args) {
            if self.function[arg].op != Op::Undef {
                for part in 0..part_count(self.ty(param)) {
                    moves.push((self.result(param, part), self.operand_in(arg, part, self.space(param))));
                }
            }
        }
        moves.retain(|(to, from)| to != from);
        // They happen at once, so a register that an earlier one overwrites is saved first.
        for index in 1..moves.len() {
            let from = moves[index].1;
            if moves[..index].iter().any(|earlier| earlier.0 == from) {
                moves[index].1 = self.temporary(from.class());
                self.copy(moves[index].1, from);
            }
        }
        moves.into_iter().for_each(|(to, from)| self.copy(to, from));
        if Some(target.block) != next {
            emit!(self, "bra {}", Label::Block(target.block));
        }
    }

    fn switch(&mut self, value: Value, cases: &[u64], targets: &[Target]) {
        let labels: Vec<Label> = targets.iter().map(|target| self.label_for(target)).collect();
        let mut sorted: Vec<(u64, Label)> = cases.iter().copied().zip(labels.iter().copied()).collect();
        sorted.sort_unstable_by_key(|case| case.0);
        let default = labels[cases.len()];
        if part_count(self.ty(value)) > 1 {
            let high = [self.operand(value, 1), Operand::Immediate(Class::B64, 0)];
            emit!(self, "@{} bra {default}", self.computed(Class::Predicate, "setp.ne.u64", &high));
        }
        let value = self.extended(value, 0, self.class(value), false);
        self.search(value, &sorted, default);
        labels.into_iter().zip(targets).for_each(|(label, target)| self.pass_arguments_at(label, target));
    }

    fn search(&mut self, value: Operand, cases: &[(u64, Label)], default: Label) {
        let branch = |emitter: &mut Self, comparison: &str, case: u64, label: Label| {
            let holds = emitter.temporary(Class::Predicate);
            emit!(emitter, "setp.{comparison}.u{} {holds}, {value}, {case}", value.class().bits());
            emit!(emitter, "@{holds} bra {label}");
        };
        if cases.len() <= MAX_TESTS_IN_A_ROW {
            cases.iter().for_each(|&(case, label)| branch(self, "eq", case, label));
            return emit!(self, "bra {default}");
        }
        let ((lower, upper), label) = (cases.split_at(cases.len() / 2), self.new_label());
        branch(self, "ge", upper[0].0, label);
        self.search(value, lower, default);
        self.place(label);
        self.search(value, upper, default);
    }
}
