//! Choices made at run time: between two values, and among a vector's lanes.

use kernc_ir::Value;

use super::{Emitter, part_count};
use crate::operand::{Class, Operand};

impl Emitter<'_> {
    pub(super) fn select(&mut self, value: Value, part: usize) {
        let (args, result) = (&self.function[value].args, self.result(value, part));
        if self.select_extreme(value, part) {
            return;
        }
        let condition = self.register(args[0], if self.ty(args[0]).is_vector() { part } else { 0 });
        let [then, otherwise] = [1, 2].map(|index| self.operand_in(args[index], part, self.space(value)));
        self.choose(result, condition, then, otherwise);
    }

    pub(super) fn choose(&mut self, result: Operand, condition: Operand, then: Operand, otherwise: Operand) {
        let class = result.class();
        if class != Class::Predicate {
            return emit!(self, "selp.{class} {result}, {then}, {otherwise}, {condition}");
        }
        match (then, otherwise) {
            (_, Operand::Immediate(_, 0)) => {
                emit!(self, "and.pred {result}, {condition}, {}", self.in_register(then))
            }
            (Operand::Immediate(_, 1), _) => {
                emit!(self, "or.pred {result}, {condition}, {}", self.in_register(otherwise))
            }
            _ => {
                self.copy(result, otherwise);
                emit!(self, "@{condition} mov.pred {result}, {then}");
            }
        }
    }

    fn is_lane(&mut self, index: Value, lane: usize) -> Operand {
        let sources = [self.operand(index, 0), Operand::Immediate(Class::B32, lane as i64)];
        self.computed(Class::Predicate, "setp.eq.s32", &sources)
    }

    /// A lane that is known only at run time.
    pub(super) fn extract(&mut self, value: Value) {
        let (args, result) = (&self.function[value].args, self.result(value, 0));
        for lane in 0..part_count(self.ty(args[0])) {
            let (is_picked, element) = (self.is_lane(args[1], lane), self.operand(args[0], lane));
            emit!(self, "@{is_picked} mov.{} {result}, {element}", result.class());
        }
    }

    pub(super) fn insert(&mut self, value: Value) {
        let args = &self.function[value].args;
        for (lane, result) in self.results(value).into_iter().enumerate() {
            let (is_picked, new, old) =
                (self.is_lane(args[1], lane), self.operand(args[2], 0), self.operand(args[0], lane));
            self.choose(result, is_picked, new, old);
        }
    }
}
