//! Gives each register one place for its whole life, by a linear scan.
//!
//! What finds no register lives in the frame, and the encoder moves it through the scratch registers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::machine::{Inst, Machine, Operand, Reg, VECTOR_BYTES};
use super::opcode::Role;

/// The hardware's numbers of those to hand out: scalar, then vector.
const AVAILABLE: [&[u8]; 2] =
    [&[6, 7, 8, 9, 10, 11, 3, 12, 13, 14, 15], &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]];
pub const SCRATCH: [[u8; 3]; 2] = [[0, 1, 2], [13, 14, 15]];
/// How much more often a loop's body is thought to run than what is around it.
const LOOP_WEIGHT: f32 = 6.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Register(u8),
    /// At this offset.
    Frame(i32),
}

pub struct Allocation {
    pub places: Vec<Place>,
    /// For each call, a bit for each register that is in use across it: scalar, then vector.
    pub live_at_calls: Vec<[u16; 2]>,
}

/// From the first instruction that names a register to the last at which it may be needed.
#[derive(Clone, Copy)]
struct Life {
    reg: Reg,
    start: u32,
    end: u32,
    weight: f32,
    /// A register that is moved to or from it.
    partner: Option<Reg>,
}

pub fn allocate(machine: &mut Machine) -> Allocation {
    remove_dead(machine);
    write_in_place(machine);
    let lives = lives(machine);
    let mut places = vec![Place::Frame(0); machine.reg_count as usize];
    let mut holders: [[Option<&Life>; 16]; 2] = [[None; 16]; 2];
    for life in &lives {
        let class = usize::from(life.reg.is_vector());
        let holders = &mut holders[class];
        let is_free = |&number: &u8| holders[usize::from(number)].is_none_or(|it| it.end <= life.start);
        let preferred = life.partner.and_then(|partner| match places[partner.index()] {
            Place::Register(number) => Some(number),
            Place::Frame(_) => None,
        });
        let free = preferred.into_iter().chain(AVAILABLE[class].iter().copied()).find(is_free);
        let number = free.or_else(|| {
            let held = AVAILABLE[class].iter().filter_map(|&it| Some((it, holders[usize::from(it)]?)));
            let cheapest = held.min_by(|a, b| a.1.weight.total_cmp(&b.1.weight));
            let (number, evicted) = cheapest.filter(|(_, it)| it.weight < life.weight)?;
            places[evicted.reg.index()] = Place::Frame(0);
            Some(number)
        });
        if let Some(number) = number {
            holders[usize::from(number)] = Some(life);
            places[life.reg.index()] = Place::Register(number);
        }
    }
    place_in_frame(machine, &lives, &mut places);
    Allocation { live_at_calls: live_at_calls(machine, &lives, &places), places }
}

/// Drops the instructions whose only result nothing reads.
fn remove_dead(machine: &mut Machine) {
    fn result(inst: &mut Inst) -> Option<Reg> {
        let (mut result, mut count) = (None, 0);
        inst.visit(|reg, role| {
            if role != Role::Read {
                (result, count) = (Some(*reg), count + 1);
            }
        });
        result.filter(|_| count == 1)
    }
    let mut readers = vec![0; machine.reg_count as usize];
    let count = |readers: &mut [i32], inst: &mut Inst, change| {
        let result = result(inst);
        inst.visit(|reg, _| readers[reg.index()] += if Some(*reg) == result { 0 } else { change });
    };
    machine.insts.iter_mut().for_each(|inst| count(&mut readers, inst, 1));
    for inst in machine.insts.iter_mut().rev() {
        if result(inst).is_some_and(|reg| readers[reg.index()] == 0) {
            count(&mut readers, inst, -1);
            *inst = Inst::Nothing;
        }
    }
}

/// Where a result is only computed to be moved, computes it in the move's destination.
fn write_in_place(machine: &mut Machine) {
    let count = machine.reg_count as usize;
    let (mut spans, mut latest) = (vec![(usize::MAX, 0); count], vec![0; count]);
    for (at, inst) in machine.insts.iter_mut().enumerate() {
        inst.visit(|reg, _| spans[reg.index()] = (spans[reg.index()].0.min(at), at));
    }
    // Jumps to a plain label stay inside the code of one operation.
    let mut is_entry = vec![false; machine.label_count as usize];
    for inst in &machine.insts {
        if let Inst::Entry(label) = inst {
            is_entry[label.0 as usize] = true;
        }
    }
    let mut run_start = 0;
    for at in 0..machine.insts.len() {
        match machine.insts[at] {
            Inst::Entry(label) | Inst::Jump(_, label) if is_entry[label.0 as usize] => run_start = at,
            Inst::Move(to, Operand::Reg(from))
                if let (start, end) = spans[from.index()]
                    && end == at
                    && start > run_start
                    && latest[to.index()] <= start
                    && at - start < 64 =>
            {
                for inst in &mut machine.insts[start..=at] {
                    inst.visit(|reg, _| *reg = if *reg == from { to } else { *reg });
                }
                spans[to.index()].0 = spans[to.index()].0.min(start);
            }
            _ => {}
        }
        machine.insts[at].visit(|reg, _| latest[reg.index()] = at);
    }
}

/// In the order of their starts.
fn lives(machine: &mut Machine) -> Vec<Life> {
    // For each position that a jump leads back to, where that jump is.
    let mut loop_ends = vec![None; machine.insts.len()];
    let mut labels = vec![None; machine.label_count as usize];
    for (at, inst) in machine.insts.iter().enumerate() {
        match *inst {
            Inst::Label(label) | Inst::Entry(label) => labels[label.0 as usize] = Some(at),
            Inst::Jump(_, label) if let Some(start) = labels[label.0 as usize] => {
                loop_ends[start] = Some(at as u32);
            }
            _ => {}
        }
    }
    let mut lives: Vec<Life> = Vec::new();
    let mut numbers: Vec<Option<u32>> = vec![None; machine.reg_count as usize];
    // The start and the end of each loop around this point, and how often its body runs.
    let mut loops: Vec<(u32, u32, f32)> = Vec::new();
    let mut is_cold = false;
    for ((inst, loop_end), at) in machine.insts.iter_mut().zip(loop_ends).zip(0..) {
        while loops.pop_if(|it| it.1 < at).is_some() {}
        let frequency = loops.last().map_or(1.0, |it| it.2);
        loops.extend(loop_end.map(|end| (at, end, (frequency * LOOP_WEIGHT).min(1e20))));
        let mut moved = None;
        match *inst {
            Inst::Cold(it) => is_cold = it,
            Inst::Move(to, Operand::Reg(from)) => moved = Some((to, from)),
            _ => {}
        }
        inst.visit(|&mut reg, _| {
            let number = *numbers[reg.index()].get_or_insert_with(|| {
                let partner = moved.filter(|it| it.0 == reg).map(|it| it.1);
                lives.push(Life { reg, start: at, end: at, weight: 0.0, partner });
                lives.len() as u32 - 1
            });
            let life = &mut lives[number as usize];
            // What comes from before a loop is needed in its next turn too.
            let outermost = loops.iter().find(|it| it.0 > life.start);
            life.end = life.end.max(outermost.map_or(at, |it| it.1));
            life.weight += if is_cold { 0.0 } else { frequency };
        });
    }
    lives.iter_mut().for_each(|life| life.weight /= ((life.end - life.start + 1) as f32).sqrt());
    lives
}

fn place_in_frame(machine: &mut Machine, lives: &[Life], places: &mut [Place]) {
    let mut taken: [BinaryHeap<Reverse<(u32, i32)>>; 2] = Default::default();
    for life in lives {
        let Place::Frame(offset) = &mut places[life.reg.index()] else { continue };
        let (taken, size) = match life.reg.is_vector() {
            true => (&mut taken[1], VECTOR_BYTES as u32),
            false => (&mut taken[0], 8),
        };
        match taken.peek() {
            Some(&Reverse((end, free))) if end < life.start => (*offset, _) = (free, taken.pop()),
            _ => *offset = machine.reserve(size, size),
        }
        taken.push(Reverse((life.end, *offset)));
    }
}

fn live_at_calls(machine: &Machine, lives: &[Life], places: &[Place]) -> Vec<[u16; 2]> {
    let calls = machine.insts.iter().zip(0..).filter(|(inst, _)| matches!(inst, Inst::Call(_)));
    let calls: Vec<u32> = calls.map(|(_, at)| at).collect();
    let mut live = vec![[0; 2]; calls.len()];
    for life in lives {
        if let Place::Register(number) = places[life.reg.index()] {
            let [first, last] = [life.start, life.end].map(|at| calls.partition_point(|&call| call < at));
            live[first..last].iter_mut().for_each(|it| it[usize::from(life.reg.is_vector())] |= 1 << number);
        }
    }
    live
}
