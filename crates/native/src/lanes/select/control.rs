//! Blocks and edges: the masks and parameters of waiting lanes, and the jumps that the plan asks for.

use kernc_ir::{Block, Function, Target, Terminator, Value};
use smallvec::SmallVec;

use super::{Lanes, Part, Selector};
use crate::lanes::is_long;
use crate::lanes::machine::{Inst, Label, Operand, Reg};
use crate::lanes::opcode::{self as x86, Condition};
use crate::lanes::plan::{Mask, Waiting};
use crate::lanes::shape::Shape;

fn gate(block: Block) -> Label {
    Label(2 * block.0)
}

/// Where a loop's next turn starts.
fn top(block: Block) -> Label {
    Label(2 * block.0 + 1)
}

impl Selector<'_> {
    /// Gives each block the registers for its mask and its parameters.
    pub(super) fn add_variables(&mut self) {
        for block in self.function.block_ids() {
            self.block = block;
            let mask = self.new_reg(true);
            self.masks.push(mask);
            for &param in &self.function[block].params {
                if self.has_base(param) {
                    self.forms[param.index()].base = Some(self.new_reg(false).into());
                } else {
                    let has_halves = is_long(self.function[param].ty) && self.shape(param) != Shape::UNIFORM;
                    self.forms[param.index()].lanes = Some(self.new_lanes(has_halves).map(Operand::from));
                }
            }
        }
    }

    /// The one or two registers that an edge sets for a parameter of `block`.
    fn variables(&mut self, block: Block, param: Value) -> SmallVec<[Reg; 2]> {
        let operands = self.in_part(block, Part::Gate, |this| match this.has_base(param) {
            true => [this.base(param); 2],
            false => this.lanes(param),
        });
        let mut regs: SmallVec<[Reg; 2]> = operands.map(|operand| self.reg(operand)).into();
        regs.dedup();
        regs
    }

    pub(super) fn select_block(&mut self, block: Block) -> Result<(), String> {
        (self.block, self.part) = (block, Part::Gate);
        self.open_gate();
        self.part = Part::Body;
        if self.plan.order.is_header(block) {
            self.push(Inst::Entry(top(block)));
        }
        self.select_body()?;
        self.part = Part::Edges;
        match &self.function[block].terminator {
            Terminator::Return(_) => self.push(Inst::Return),
            Terminator::Trap | Terminator::Unreachable => self.push(Inst::Trap),
            Terminator::Invoke { .. } | Terminator::Resume(_) => return Err("lanes cannot unwind".into()),
            terminator if self.plan.branches_apart(block) => self.branch_apart(terminator),
            terminator => self.branch_together(terminator),
        }
        Ok(())
    }

    fn open_gate(&mut self) {
        let (block, stop) = (self.block, &self.plan.stops[self.block.index()]);
        self.push(Inst::Entry(gate(block)));
        if block == Function::ENTRY {
            let argument = self.variables(block, self.function.params()[0])[0];
            self.push(Inst::Argument(argument));
        }
        if stop.may_be_empty && !stop.waiting_before.is_empty() {
            let next = self.prepare_to_go_on(&stop.waiting_before);
            self.jump_if_any(block, false, next);
        }
        if self.plan.diverges(block) {
            for &exit in &stop.waiting {
                if !stop.waiting_before.contains(&exit) {
                    self.clear_mask(exit);
                    for &param in &self.function[exit].params {
                        self.variables(exit, param).into_iter().for_each(|reg| self.push(Inst::Declare(reg)));
                    }
                }
            }
        }
    }

    fn jump_if_any(&mut self, block: Block, has_lanes: bool, label: Label) {
        let mask = self.masks[block.index()];
        self.plain(x86::VTESTPS, Some(mask), None, mask, 0);
        self.push(Inst::Jump(
            Some(if has_lanes { Condition::EQUAL.opposite() } else { Condition::EQUAL }),
            label,
        ));
    }

    fn clear_mask(&mut self, block: Block) {
        let none = self.splat(0, false);
        self.push(Inst::Move(self.masks[block.index()], none));
    }

    /// Gives the way to the first of `waiting`, and says that no lane is at the other places that it expects.
    fn prepare_to_go_on(&mut self, waiting: &[Block]) -> Label {
        let expected = &self.plan.stops[waiting[0].index()].waiting_before;
        expected.iter().filter(|it| !waiting.contains(it)).for_each(|&block| self.clear_mask(block));
        gate(waiting[0])
    }

    fn waiting(&self) -> Waiting {
        self.plan.stops[self.block.index()].waiting.clone()
    }

    fn branch_together(&mut self, terminator: &Terminator) {
        let mut targets: SmallVec<[&Target; 2]> = terminator.targets().iter().collect();
        // The last needs no jump if it leads to the next block.
        let is_next = |target: &Target| {
            self.plan.order.position(target.block) == self.plan.order.position(self.block) + 1
        };
        let is_swapped = matches!(terminator, Terminator::Branch(_, [then, _]) if is_next(then));
        if is_swapped {
            targets.reverse();
        }
        let Some((last, others)) = targets.split_last() else { return };
        for (index, target) in others.iter().enumerate() {
            let condition = match *terminator {
                Terminator::Switch { value, ref cases, .. } => {
                    let (value, is_wide) = (self.base(value), is_long(self.function[value].ty));
                    self.compare(value, Operand::Int(cases[index] as i64), is_wide);
                    Condition::EQUAL
                }
                _ => self.condition(terminator.operand().expect("it has several targets")),
            };
            let otherwise = self.new_label();
            self.push(Inst::Jump(Some(if is_swapped { condition } else { condition.opposite() }), otherwise));
            self.jump_together(target);
            self.push(Inst::Entry(otherwise));
        }
        self.jump_together(last);
    }

    fn jump_together(&mut self, target: &Target) {
        let (mut waiting, mask) = (self.waiting(), self.mask_or_all());
        self.send(target, mask, &mut waiting);
        let is_back = self.plan.order.leads_back(self.block, target.block);
        let next = if is_back { top(target.block) } else { self.prepare_to_go_on(&waiting) };
        self.push(Inst::Jump(None, next));
    }

    fn branch_apart(&mut self, terminator: &Terminator) {
        let operand = terminator.operand().expect("it branches");
        let (lanes, mask) = (self.lanes(operand), self.mask_or_all());
        let mut masks: SmallVec<[Operand; 2]> = match terminator {
            Terminator::Switch { cases, .. } => {
                let is_long = is_long(self.function[operand].ty);
                let matching = cases.iter().map(|&case| {
                    let case = self.splat(case, is_long);
                    self.equal(lanes, [case; 2], is_long)
                });
                matching.collect()
            }
            _ => lanes[..1].into(),
        };
        let rest = masks.iter().fold(mask, |rest, &taken| self.vector(x86::VPANDN, taken, rest));
        masks.iter_mut().for_each(|taken| *taken = self.within_mask(*taken));
        masks.push(rest);

        // The edge back comes last, since it overwrites what the others may pass.
        let mut waiting = self.waiting();
        let edges = terminator.targets().iter().zip(masks);
        let (back, forward): (SmallVec<[_; 2]>, SmallVec<[_; 2]>) =
            edges.partition(|(target, _)| self.plan.order.leads_back(self.block, target.block));
        forward.into_iter().for_each(|(target, mask)| self.send(target, mask, &mut waiting));
        for (target, mask) in back {
            self.send(target, mask, &mut waiting);
            self.jump_if_any(target.block, true, top(target.block));
        }
        let next = self.prepare_to_go_on(&waiting);
        self.push(Inst::Jump(None, next));
    }

    /// Adds the lanes of `mask` to those at the edge's end, with their arguments.
    fn send(&mut self, target: &Target, mask: Operand, waiting: &mut Waiting) {
        let (block, meets) = (target.block, waiting.contains(&target.block));
        let is_back = self.plan.order.leads_back(self.block, block);
        let mut moves: SmallVec<[(Reg, Operand); 8]> = SmallVec::new();
        for (&param, &arg) in self.function[block].params.iter().zip(&target.args) {
            let (variables, ty) = (self.variables(block, param), self.function[param].ty);
            let mut new = if variables[0].is_vector() { self.lanes(arg) } else { [self.base(arg); 2] };
            if meets && self.plan.merges(param, block) {
                let old = [variables[0], variables[variables.len() - 1]].map(Operand::from);
                new = self.blend(ty, mask, new, old);
            }
            moves.extend(variables.into_iter().zip(new));
        }
        let has_mask = self.plan.stops[block.index()].mask() == Mask::Of(block);
        if has_mask && (!is_back || self.plan.diverges(block)) {
            let own = self.masks[block.index()];
            moves.push((own, if meets { self.vector(x86::VPOR, own.into(), mask) } else { mask }));
        }
        for index in 0..moves.len() {
            let (to, from) = moves[index];
            if moves[..index].iter().any(|&(earlier, _)| from == earlier.into()) {
                moves[index].1 = self.copy(from, to.is_vector()).into();
            }
        }
        moves.into_iter().for_each(|(to, from)| self.push(Inst::Move(to, from)));
        if !is_back {
            self.plan.add(waiting, block);
        }
    }

    /// What each lane had of `value` when it left the loops that are not around this block.
    pub(super) fn kept(&mut self, value: Value) -> Lanes {
        let (plan, home, ty) = (self.plan, self.plan.home(value), self.function[value].ty);
        let kept = self.forms[value.index()].kept.unwrap_or_else(|| {
            let variables = self.new_lanes(is_long(ty));
            self.in_part(home, Part::Body, |this| {
                let (new, mask) = (this.lanes(value), this.mask_or_all());
                let blended = this.blend(ty, mask, new, variables.map(Operand::from));
                this.assign(variables, blended);
            });
            *self.forms[value.index()].kept.insert(variables.map(Operand::from))
        });
        let left = plan.order.loops.around(home).take_while(|&it| !plan.order.loops.contains(it, self.block));
        if let Some(header) = left.last() {
            for half in kept {
                let reg = self.vector_reg(half);
                self.in_part(header, Part::Gate, |this| this.push(Inst::Declare(reg)));
            }
        }
        kept
    }
}
