//! What threads do together: the exchanges within a warp, and barriers. Neither waits for threads that have exited.

use super::warp::{Mask, Warp, lanes, those};
use super::{Fault, GARBAGE, Result};
use crate::Code;
use crate::ptx::{Barrier, Collective, Exchange, Module, Op, WARP_SIZE};

impl Warp {
    fn collective<'a>(&self, module: &'a Module, lane: usize) -> &'a Collective {
        let Op::Collective(collective) = &module.code[self.lanes[lane].pc].op else {
            unreachable!("it waits there")
        };
        collective
    }

    fn barrier<'a>(&self, module: &'a Module, lane: usize) -> &'a Barrier {
        let Op::Barrier(barrier) = &module.code[self.lanes[lane].pc].op else {
            unreachable!("it waits there")
        };
        barrier
    }

    /// Does each exchange whose lanes have all come to one of the same kind, with the same mask.
    pub fn exchange(&mut self, module: &Module) -> Result {
        let mut waiting = self.at_collective;
        while let Some(first) = lanes(waiting).next() {
            let key = |lane: usize| {
                let collective = self.collective(module, lane);
                (collective.kind, self.read(module, lane, collective.mask) as Mask)
            };
            let (kind, mask) = key(first);
            let arrived = those(waiting, |lane| key(lane) == (kind, mask));
            if let Some(lane) = lanes(arrived & !mask).next() {
                let fault =
                    Fault(Code::IllegalInstruction, format!("the mask {mask:#x} lacks the lane itself"));
                return Err(self.locate(module, lane, fault));
            }
            waiting &= !arrived;
            if arrived != mask & self.live {
                continue;
            }
            let mut inputs = [[u64::from_le_bytes([GARBAGE; 8]); 3]; WARP_SIZE];
            for lane in lanes(arrived) {
                let Collective { from, ty, .. } = self.collective(module, lane);
                inputs[lane] = from.map(|operand| ty.extender()(self.read(module, lane, operand)));
            }
            for lane in lanes(arrived) {
                let (value, predicate) = outcome(kind, arrived, lane, &inputs);
                let [to_value, to_predicate] = self.collective(module, lane).to;
                self.write(lane, to_value, value);
                self.write(lane, to_predicate, predicate.into());
                self.lanes[lane].pc += 1;
            }
            self.at_collective &= !arrived;
        }
        Ok(())
    }

    /// The barrier at which all its lanes wait, if they do.
    fn barrier_id(&self, module: &Module) -> Option<u64> {
        let mut ids =
            lanes(self.at_barrier).map(|lane| self.read(module, lane, self.barrier(module, lane).id) as u32);
        let first = ids.next()?;
        (self.at_barrier == self.live && ids.all(|id| id == first)).then_some(first.into())
    }
}

fn outcome(kind: Exchange, members: Mask, lane: usize, inputs: &[[u64; 3]; WARP_SIZE]) -> (u64, bool) {
    let [own, b, c] = inputs[lane];
    let alike = || those(members, |other| inputs[other][0] == own);
    let (lane, b, segment) = (lane as i64, b as i64 & 31, c as i64 >> 8 & 31);
    let (first, bound) = (lane & segment, lane & segment | c as i64 & 31 & !segment);
    let shuffle =
        |source: i64, is_valid: bool| (if is_valid { inputs[source as usize][0] } else { own }, is_valid);
    let up_to_bound = |source: i64| shuffle(source, source <= bound);
    match kind {
        Exchange::Nothing => (0, false),
        Exchange::Up => shuffle(lane - b, lane - b >= bound),
        Exchange::Down => up_to_bound(lane + b),
        Exchange::Butterfly => up_to_bound(lane ^ b),
        Exchange::Index => up_to_bound(first | b & !segment),
        Exchange::Ballot => (those(members, |other| inputs[other][0] == 1).into(), false),
        Exchange::Uniform => ((alike() == members).into(), false),
        Exchange::MatchAny => (alike().into(), false),
        Exchange::MatchAll => {
            if alike() == members {
                (members.into(), true)
            } else {
                (0, false)
            }
        }
        Exchange::Reduce(how) => (
            lanes(members).map(|other| inputs[other][0]).reduce(|a, b| how.apply(a, b)).unwrap_or(own),
            false,
        ),
    }
}

/// Lets the warps go on from each barrier that has all it waits for, and says whether there was one.
pub fn release_barriers(warps: &mut [Warp], module: &Module) -> Result<bool> {
    let ids: Vec<_> = warps.iter().map(|warp| warp.barrier_id(module)).collect();
    let (live, mut has_released) = (warps.iter().filter(|warp| warp.live != 0).count(), false);
    for (first, id) in
        ids.iter().enumerate().filter(|&(index, id)| id.is_some() && !ids[..index].contains(id))
    {
        let members: Vec<usize> = (0..ids.len()).filter(|&index| ids[index] == *id).collect();
        let lane = warps[first].live.trailing_zeros() as usize;
        let Barrier { threads, reduction, .. } = *warps[first].barrier(module, lane);
        let threads = threads.map(|threads| warps[first].read(module, lane, threads) as u32 as usize);
        if members.len() < threads.map_or(live, |threads| live.min(threads / WARP_SIZE)) {
            continue;
        }
        let (how, mut total) = (reduction.map(|(how, ..)| how), None);
        for warp in members.iter().map(|&index| &warps[index]) {
            for lane in lanes(warp.live) {
                match warp.barrier(module, lane).reduction {
                    own if own.map(|(how, ..)| how) != how => {
                        let fault =
                            Fault(Code::IllegalInstruction, "barriers of different kinds meet".into());
                        return Err(warp.locate(module, lane, fault));
                    }
                    Some((how, predicate, _)) => {
                        let value = warp.read(module, lane, predicate) & 1;
                        total = Some(total.map_or(value, |total| how.apply(total, value)));
                    }
                    None => {}
                }
            }
        }
        for index in members {
            let warp = &mut warps[index];
            for lane in lanes(std::mem::take(&mut warp.at_barrier)) {
                if let Some(((.., to), total)) = warp.barrier(module, lane).reduction.zip(total) {
                    warp.write(lane, to, total);
                }
                warp.lanes[lane].pc += 1;
            }
        }
        has_released = true;
    }
    Ok(has_released)
}
