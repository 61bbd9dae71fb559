//! Follows a function's origins and variables through Cranelift.

use cranelift_codegen::ir::{SourceLoc, StackSlot};
use cranelift_codegen::{Final, MachBufferFinalized};
use kernc_intern::Symbol;
use kernc_ir::{BlockData, Function, Intrinsic, Op, Origin, Value};
use rustc_hash::FxHashMap;

/// Empty for a function without locations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CodeMap {
    /// By rising offset. Each lasts until the next.
    pub rows: Vec<Row>,
    pub homes: FxHashMap<Variable, Home<i64>>,
}

impl CodeMap {
    pub fn add(&mut self, row: Row) {
        self.rows.pop_if(|last| last.offset == row.offset);
        if row.is_mark || self.rows.last().is_none_or(|last| last.origin != row.origin) {
            self.rows.push(row);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub offset: u32,
    pub origin: Origin,
    /// Whether it is an `Intrinsic::Statement`.
    pub is_mark: bool,
}

/// A function, the call that it was inlined at, and a number among its variables.
pub(crate) type Variable = (Symbol, Origin, u32);

/// Where a variable is: in a slot, which after compiling is an offset from the frame pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home<Slot> {
    In(Slot),
    /// The slot holds its address.
    Through(Slot),
}

/// A source location is twice the index of an instruction of the IR, and one more for the mark itself.
pub(crate) struct Mapper {
    is_marked: bool,
    pub homes: FxHashMap<Variable, Home<StackSlot>>,
}

impl Mapper {
    /// `None` if there is nothing to follow.
    pub fn new(function: &Function) -> Option<Self> {
        let is_located = function.insts.iter().any(|inst| inst.origin.location().is_some());
        is_located.then(|| Self { is_marked: function.has_marks(), homes: FxHashMap::default() })
    }

    /// `None` if its code belongs with what precedes it. Among marks that is all that a pass may have moved.
    pub fn of_instruction(&self, function: &Function, value: Value) -> Option<SourceLoc> {
        let op = &function[value].op;
        let stays = !op.is_pure() && !matches!(op, Op::Intrinsic(Intrinsic::Declare(_)));
        (if self.is_marked { stays } else { !op.is_free() }).then(|| SourceLoc::new(2 * value.0))
    }

    pub fn of_mark(value: Value) -> SourceLoc {
        SourceLoc::new(2 * value.0 + 1)
    }

    /// For the code that a block starts with, which has nothing to do with the block before it.
    pub fn of_block(&self, function: &Function, block: &BlockData) -> SourceLoc {
        let computed = || block.insts.iter().find(|&&value| !function[value].op.is_free());
        let first = block.insts.iter().find_map(|&value| self.of_instruction(function, value));
        first.or_else(|| computed().map(|value| SourceLoc::new(2 * value.0))).unwrap_or_default()
    }

    pub fn finish(&self, function: &Function, buffer: &MachBufferFinalized<Final>) -> CodeMap {
        let mut map = CodeMap::default();
        for range in buffer.get_srclocs_sorted().iter().filter(|it| !it.loc.is_default() && it.start < it.end)
        {
            let (origin, is_mark) = (function[Value(range.loc.bits() / 2)].origin, range.loc.bits() % 2 == 1);
            map.add(Row { offset: range.start, origin, is_mark });
        }
        let frame = buffer.frame_layout().expect("a compiled function has a frame");
        let offset = |slot| i64::from(frame.stackslots[slot].offset) - i64::from(frame.frame_to_fp_offset);
        let homes = self.homes.iter().map(|(&variable, &home)| match home {
            Home::In(slot) => (variable, Home::In(offset(slot))),
            Home::Through(slot) => (variable, Home::Through(offset(slot))),
        });
        CodeMap { homes: homes.collect(), ..map }
    }
}
