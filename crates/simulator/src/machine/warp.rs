//! A warp. Each lane has its own place in the code, and the lanes at one place run together. Those furthest
//! behind go first, which brings them together again, unless they spin.

use super::{
    Fault, GARBAGE, Grid, PROCESSORS, Result, Surroundings, THREADS_PER_PROCESSOR, coordinates, volume,
};
use crate::Code;
use crate::ptx::{Module, Op, Operand, Register, Row, SPECIAL_REGISTERS, WARP_SIZE};

/// A turn is so many branches backward, of which one after a poll counts for more.
const TURN: i32 = 4096;
const POLL_COST: i32 = 64;

/// A bit for each lane.
pub type Mask = u32;

pub fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

pub fn those(mask: Mask, mut wanted: impl FnMut(usize) -> bool) -> Mask {
    lanes(mask).fold(0, |all, lane| all | Mask::from(wanted(lane)) << lane)
}

#[derive(Default)]
pub struct Lane {
    pub pc: usize,
    /// The row of its function's first register.
    pub base: usize,
    pub calls: Vec<super::call::Activation>,
    pub local_memory: Vec<u8>,
}

#[derive(Default)]
pub struct Warp {
    /// The fixed rows, then the registers of each call.
    pub rows: Vec<Row>,
    pub lanes: [Lane; WARP_SIZE],
    pub live: Mask,
    pub at_barrier: Mask,
    pub at_collective: Mask,
    /// Those that were spinning, and now let the others go first.
    yielded: Mask,
    budget: i32,
    has_polled: bool,
    pub has_used_its_turn: bool,
}

impl Warp {
    /// The fixed rows get their values in the order of [`SPECIAL_REGISTERS`].
    pub fn start(&mut self, grid: &Grid, block: u64, number: u64) {
        let first = number * WARP_SIZE as u64;
        self.live = Mask::MAX >> (WARP_SIZE as u64).saturating_sub(volume(grid.threads) - first);
        (self.yielded, self.budget) = (0, TURN);
        let shared = &grid.kernel.shared_addresses;
        let fixed = SPECIAL_REGISTERS.len() + shared.len();
        self.reserve_rows(fixed);
        let (threads, blocks) = (grid.threads.map(u64::from), grid.blocks.map(u64::from));
        let block_index = coordinates(block, grid.blocks);
        for lane in lanes(self.live) {
            let (own, below) = (1 << lane, (1 << lane) - 1);
            let shape = [coordinates(first + lane as u64, grid.threads), threads, block_index, blocks];
            let place = [
                lane as u64,
                number,
                THREADS_PER_PROCESSOR / WARP_SIZE as u64,
                block % PROCESSORS,
                PROCESSORS,
            ];
            let rest = [own, below, below | own, !(below | own), !below, grid.dynamic_shared_bytes];
            let values = shape.as_flattened().iter().chain(&place).chain(&rest).chain(shared);
            self.rows.iter_mut().zip(values).for_each(|(row, &value)| row[lane] = value);
            self.lanes[lane].calls.clear();
            self.lanes[lane].local_memory.clear();
            self.enter(lane, &grid.kernel.module, grid.kernel.index, fixed);
        }
    }

    pub fn reserve_rows(&mut self, count: usize) {
        if self.rows.len() < count {
            self.rows.resize(count, [u64::from_le_bytes([GARBAGE; 8]); WARP_SIZE]);
        }
    }

    pub fn row<'a>(&'a self, module: &'a Module, base: usize, operand: Operand) -> &'a Row {
        match operand {
            Operand::Register(register) => &self.rows[base + register],
            Operand::Fixed(row) => &self.rows[row],
            Operand::Constant(row) => &module.constants[row],
        }
    }

    pub fn read(&self, module: &Module, lane: usize, operand: Operand) -> u64 {
        self.row(module, self.lanes[lane].base, operand)[lane]
    }

    pub fn write(&mut self, lane: usize, register: Register, value: u64) {
        self.rows[self.lanes[lane].base + register][lane] = value;
    }

    /// Says which thread failed, and where.
    pub fn locate(&self, module: &Module, lane: usize, Fault(code, reason): Fault) -> Fault {
        let Lane { pc, calls, .. } = &self.lanes[lane];
        let function = calls.last().map_or("", |call| &module.functions[call.function].name);
        let [thread, block] = [0, 6].map(|first| [0, 1, 2].map(|axis| self.rows[first + axis][lane]));
        let line = module.code[*pc].line;
        Fault(
            code,
            format!("{reason}, in thread {thread:?} of block {block:?}, at line {line} of {function}"),
        )
    }

    pub fn deadlock(&self, module: &Module) -> Fault {
        let lane = lanes(self.at_collective).chain(lanes(self.live)).next().unwrap_or(0);
        self.locate(
            module,
            lane,
            Fault(Code::LaunchTimeout, "the threads wait for each other for ever".into()),
        )
    }

    fn runnable(&self) -> Mask {
        self.live & !self.at_barrier & !self.at_collective
    }

    /// Runs until no lane can, or the turn is over.
    pub fn run(&mut self, around: &mut Surroundings) -> Result {
        self.has_used_its_turn = false;
        while self.runnable() != 0 && !self.has_used_its_turn {
            let runnable = self.runnable();
            if runnable & !self.yielded == 0 {
                self.yielded = 0;
            }
            let place = |lane: usize| (!self.lanes[lane].base, self.lanes[lane].pc);
            let first = lanes(runnable & !self.yielded).map(place).min().expect("some lane can run");
            let group = those(runnable, |lane| place(lane) == first);
            let next = lanes(runnable & !group)
                .map(place)
                .filter(|&other| other.0 == first.0 && other > first)
                .min();
            self.yielded &= !group;
            self.run_group(around, group, next.map(|(_, pc)| pc))?;
            if self.at_collective != 0 {
                self.exchange(around.module)?;
            }
        }
        Ok(())
    }

    fn move_to(&mut self, group: Mask, pc: usize) {
        lanes(group).for_each(|lane| self.lanes[lane].pc = pc);
    }

    /// Counts a branch backward, and says whether the turn is over.
    fn count_loop(&mut self, group: Mask) -> bool {
        let has_polled = std::mem::take(&mut self.has_polled);
        self.budget -= if has_polled { POLL_COST } else { 1 };
        if self.budget <= 0 {
            (self.budget, self.has_used_its_turn) = (TURN, true);
            self.yielded |= if has_polled { group } else { 0 };
        }
        self.has_used_its_turn
    }

    /// Runs lanes that are together, until they part, wait or come to the `next` lanes.
    fn run_group(&mut self, around: &mut Surroundings, group: Mask, next: Option<usize>) -> Result {
        let module = around.module;
        let Lane { mut pc, base, .. } = self.lanes[group.trailing_zeros() as usize];
        let is_alone = group == self.runnable();
        while Some(pc) != next {
            let instruction = &module.code[pc];
            let active = match instruction.guard {
                Some((guard, wanted)) => {
                    those(group, |lane| (self.rows[base + guard][lane] & 1 == 1) == wanted)
                }
                None => group,
            };
            match instruction.op {
                _ if active == 0 => {}
                Op::Compute { to: (to, ty), from, ref function } => {
                    let [a, b, c, d] = from.map(|(operand, _)| self.row(module, base, operand));
                    let [as_a, as_b, as_c, as_d, as_result] =
                        [from[0].1, from[1].1, from[2].1, from[3].1, ty].map(|ty| ty.extender());
                    let mut result = self.rows[base + to];
                    for i in lanes(active) {
                        result[i] = as_result(function(as_a(a[i]), as_b(b[i]), as_c(c[i]), as_d(d[i])));
                    }
                    self.rows[base + to] = result;
                }
                ref op @ (Op::Load { .. } | Op::Store { .. } | Op::Atomic { .. }) => {
                    self.has_polled |= matches!(op, Op::Load { polls: true, .. } | Op::Atomic { .. });
                    for lane in lanes(active) {
                        if let Err(fault) = self.access(around, lane, op) {
                            self.move_to(group, pc);
                            return Err(self.locate(module, lane, fault));
                        }
                    }
                }
                Op::ActiveMask(to) => lanes(active).for_each(|lane| self.write(lane, to, active.into())),
                Op::Clock(to) => {
                    let time = around.epoch.elapsed().as_nanos() as u64;
                    lanes(active).for_each(|lane| self.write(lane, to, time));
                }
                Op::Branch(target) => {
                    let is_over = target <= pc && self.count_loop(active);
                    if active == group && is_alone && !is_over {
                        pc = target;
                        continue;
                    }
                    self.move_to(group, pc + 1);
                    self.move_to(active, target);
                    return Ok(());
                }
                ref op => {
                    self.move_to(group, pc + 1);
                    self.move_to(active, pc);
                    return lanes(active).try_for_each(|lane| {
                        self.control(around, lane, op).map_err(|fault| self.locate(module, lane, fault))
                    });
                }
            }
            pc += 1;
        }
        self.move_to(group, pc);
        Ok(())
    }

    fn control(&mut self, around: &Surroundings, lane: usize, op: &Op) -> Result {
        match *op {
            Op::Table(index, count) => match self.read(around.module, lane, index) as u32 {
                index if u64::from(index) < count => self.lanes[lane].pc += 1 + index as usize,
                _ => return Err(Fault(Code::InvalidPc, "the index is beyond the branch table".into())),
            },
            Op::Call { callee, ref args, ref results } => self.call(around, lane, callee, args, results)?,
            Op::Return if self.lanes[lane].calls.len() > 1 => self.leave(around.module, lane)?,
            Op::Return | Op::Exit => self.live &= !(1 << lane),
            Op::Collective(_) => self.at_collective |= 1 << lane,
            Op::Barrier(_) => self.at_barrier |= 1 << lane,
            _ => return Err(Fault(Code::LaunchFailed, "trap".into())),
        }
        Ok(())
    }
}
