//! Counts the rounds of a loop, by running the arithmetic that its test depends on.

use super::evaluate;
use super::nest::{Loop, Nest};
use crate::{BinaryOp, Block, Conversion, Flags, Function, Op, Predicate, Type, Value};

/// How far a test or a step may be from the loop's variables.
const MAX_DEPTH: u32 = 6;

/// A test that every round makes, and that ends the loop after a known number of them.
pub(super) struct Count {
    pub block: Block,
    /// Which of its targets is in the loop.
    pub stay: usize,
    /// How often the back edge is taken, unless another exit comes first.
    pub rounds: usize,
}

#[derive(Clone, Copy)]
enum Known {
    Bits(u128),
    /// A value from outside the loop, plus a number, without wrapping.
    Past(Value, i128),
}

/// `None` also if there are more than `limit`.
pub(super) fn count_rounds(
    function: &Function,
    nest: &Nest,
    homes: &[Option<Block>],
    it: &Loop,
    limit: usize,
) -> Option<Count> {
    let is_outside =
        |value: Value| homes[value.index()].is_some_and(|home| !nest.loops.contains(it.header, home));
    let is_always_run = |block: Block| {
        nest.loops.innermost(block) == Some(it.header) && nest.dominators.dominates(block, it.latch)
    };
    it.exiting.iter().filter(|&&block| is_always_run(block)).find_map(|&block| {
        let (condition, stay) = nest.exit_test(function, it.header, block)?;
        let mut round = Round { function, header: it.header, is_outside: &is_outside, params: Vec::new() };
        for rounds in 0..=limit {
            let args = it.args_from(function, if rounds == 0 { it.preheader } else { it.latch });
            let is_lost = |index: usize| matches!(round.params.get(index), Some(None));
            let next = |(index, &arg)| if is_lost(index) { None } else { round.value(arg, MAX_DEPTH) };
            round.params = args.iter().enumerate().map(next).collect();
            let Known::Bits(holds) = round.value(condition, MAX_DEPTH)? else { return None };
            if usize::from(holds == 0) != stay {
                return Some(Count { block, stay, rounds });
            }
        }
        None
    })
}

struct Round<'f> {
    function: &'f Function,
    header: Block,
    is_outside: &'f dyn Fn(Value) -> bool,
    /// What the header's parameters hold.
    params: Vec<Option<Known>>,
}

impl Round<'_> {
    fn value(&self, value: Value, depth: u32) -> Option<Known> {
        self.computed(value, depth).or_else(|| (self.is_outside)(value).then_some(Known::Past(value, 0)))
    }

    fn computed(&self, value: Value, depth: u32) -> Option<Known> {
        use Known::{Bits, Past};
        let inst = Some(&self.function[value]).filter(|inst| !inst.ty.is_vector())?;
        let arg = |index: usize| self.value(inst.args[index], depth.checked_sub(1)?);
        let arg_type = |index: usize| self.function[inst.args[index]].ty;
        match inst.op {
            Op::Const(bits) => Some(Bits(bits)),
            Op::Param => {
                *self.params.get(self.function[self.header].params.iter().position(|&it| it == value)?)?
            }
            Op::Convert(conversion) => match arg(0)? {
                Bits(bits) => evaluate::convert(conversion, arg_type(0), inst.ty, bits).map(Bits),
                past => (conversion == Conversion::AddressSpace).then_some(past),
            },
            Op::PtrAdd => match (arg(0)?, arg(1)?) {
                (Past(base, offset), Bits(bytes)) => Some(Past(base, offset + Type::I64.signed(bytes))),
                _ => None,
            },
            Op::Binary(op) => match (arg(0)?, arg(1)?) {
                (Bits(a), Bits(b)) => evaluate::binary(op, inst.ty, a, b).map(Bits),
                (Past(base, offset), Bits(b))
                    if op == BinaryOp::Add && inst.flags.contains(Flags::NO_SIGNED_WRAP) =>
                {
                    Some(Past(base, offset.checked_add(inst.ty.signed(b))?))
                }
                _ => None,
            },
            Op::Compare(predicate) => {
                let is_pointer = arg_type(0).address_space().is_some();
                let holds = match (arg(0)?, arg(1)?) {
                    (Bits(a), Bits(b)) => evaluate::compare(predicate, arg_type(0), a, b)?,
                    (Past(base, a), Past(other, b)) if base == other => match predicate {
                        Predicate::Eq => a == b,
                        Predicate::Ne => a != b,
                        Predicate::SLt => a < b,
                        Predicate::SLe => a <= b,
                        Predicate::ULt if is_pointer => a < b,
                        Predicate::ULe if is_pointer => a <= b,
                        _ => return None,
                    },
                    _ => return None,
                };
                Some(Bits(holds.into()))
            }
            _ => None,
        }
    }
}
