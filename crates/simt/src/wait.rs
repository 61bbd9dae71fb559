//! The ways in which a thread waits for others.

use kernc_ir::{Function, Intrinsic, Op, Simt};

pub const BARRIER: Intrinsic = Intrinsic::Barrier { local: true, global: true };
/// No CUDA barrier lacks its fences, which leaves this form free.
pub const PAUSE: Intrinsic = Intrinsic::Barrier { local: false, global: false };
pub const STEP: Intrinsic = Intrinsic::Simt(Simt::Step);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// For all threads of the block that have not ended.
    Barrier,
    /// For the lanes in a mask that have not ended.
    Meeting,
    /// For the lanes that can get to the same point, which are those at earlier steps.
    Step,
    /// For nobody: a spinning thread lets the others run.
    Pause,
}

impl Wait {
    pub const ALL: [Wait; 4] = [Wait::Barrier, Wait::Meeting, Wait::Step, Wait::Pause];

    pub fn of(op: &Op) -> Option<Wait> {
        match op {
            Op::Intrinsic(PAUSE) => Some(Wait::Pause),
            Op::Intrinsic(STEP) => Some(Wait::Step),
            Op::Intrinsic(Intrinsic::Simt(Simt::Offer | Simt::Vote)) => Some(Wait::Meeting),
            _ => op.is_barrier().then_some(Wait::Barrier),
        }
    }

    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// The kinds of waits that a function has.
#[derive(Clone, Copy)]
pub struct Waits(u8);

impl Waits {
    pub fn of(function: &Function) -> Self {
        let waits = function.listed().filter_map(|value| Wait::of(&function[value].op));
        Self(waits.fold(0, |bits, wait| bits | wait.bit()))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, wait: Wait) -> bool {
        self.0 & wait.bit() != 0
    }

    pub fn within_warps(self) -> bool {
        self.has(Wait::Meeting) || self.has(Wait::Step)
    }
}
