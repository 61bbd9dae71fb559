//! Decides where the CPU device keeps things: shared variables, and what lives across a barrier.

use kernc_intern::Symbol;
use kernc_ir::{AddressSpace, BinaryOp, Block, Function, Global, Intrinsic, Op, SlotData, Value};
use rustc_hash::FxHashMap;

use super::interleave::interleave_slots;
use crate::prepare::Prepared;
use crate::services::Needs;
use crate::split::{Site, live_into, split_at_waits};
use crate::uniform::Uniformity;
use crate::warp::Warps;

/// How the runtime aligns the buffers of a block.
const BUFFER_ALIGN: u32 = 128;
/// A value that takes more instructions than this to compute again is saved instead. Lanes share
/// much of that work, and a saved index no longer shows how theirs are related, so they compute more.
const MAX_RECOMPUTED: u32 = 16;

/// How a value survives a barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// It follows cheaply from constants, arguments and indices.
    Recomputed,
    /// All threads have the same.
    Once,
    /// It follows cheaply from values of the two kinds above.
    Derived,
    /// At this offset in each thread's frame.
    InFrame(u64),
}

pub struct Layout {
    /// Split at its sites.
    pub kernel: Function,
    pub homes: Vec<Option<Block>>,
    pub sites: Vec<Site>,
    /// The values that live across each site.
    pub live: Vec<Vec<Value>>,
    /// Whether all threads reach each site together.
    pub is_uniform: bool,
    pub warps: Warps,
    pub needs: Needs,
    keeping: FxHashMap<Value, Keeping>,
    /// Each slot's offset in the frame. Empty if no thread waits: then all can use the same slots in turn.
    pub slot_offsets: Vec<u64>,
    /// The distance between the copies of each slot that lanes have.
    pub slot_strides: Vec<u64>,
    pub frame_bytes: u64,
    pub shared_offsets: FxHashMap<Symbol, u64>,
    pub static_shared_bytes: u64,
}

impl Layout {
    pub fn new<'g>(
        Prepared { mut kernel, is_uniform, warps, needs }: Prepared,
        global: &dyn Fn(Symbol) -> Option<&'g Global>,
        lanes: u32,
    ) -> Result<Self, String> {
        let slot_strides = interleave_slots(&mut kernel, lanes);
        let (shared_offsets, static_shared_bytes) = place_shared(&kernel, warps.name(), global)?;
        let waits = !warps.waits.is_empty();
        let uniformity = (waits && is_uniform).then(|| Uniformity::new(&kernel));
        let is_uniform_value = |value| uniformity.as_ref().is_some_and(|it| it.is_uniform(value));
        let costs = waits.then(|| {
            [&(|_| false) as &dyn Fn(_) -> _, &is_uniform_value].map(|it| recomputation_costs(&kernel, it))
        });
        let [costs, derived_costs] = costs.unwrap_or_default();
        let sites = split_at_waits(&mut kernel);
        let mut live = live_into(&kernel, &Vec::from_iter(sites.iter().map(|site| site.after)));

        let (mut frame, mut keeping) = (Buffer::default(), FxHashMap::default());
        let limit = MAX_RECOMPUTED * lanes.min(4);
        for live in &mut live {
            let mut work = live.clone();
            work.reverse();
            while let Some(value) = work.pop() {
                let how = match keeping.get(&value) {
                    Some(&known) => known,
                    None if costs[value.index()] <= limit => Keeping::Recomputed,
                    None if is_uniform_value(value) => Keeping::Once,
                    None if derived_costs[value.index()] <= limit => Keeping::Derived,
                    None => {
                        let size = kernel[value].ty.size();
                        Keeping::InFrame(frame.place(size.into(), size)?)
                    }
                };
                keeping.insert(value, how);
                match how {
                    Keeping::Derived => work.extend_from_slice(&kernel[value].args),
                    Keeping::Once => live.push(value),
                    _ => {}
                }
            }
            live.sort_unstable();
            live.dedup();
        }
        let slots = kernel.slots.iter().filter(|_| waits);
        let slot_offsets = slots.map(|slot| frame.place(padded_size(slot), slot.align));
        let slot_offsets = slot_offsets.collect::<Result<_, _>>()?;
        Ok(Self {
            homes: kernel.homes(),
            kernel,
            sites,
            live,
            is_uniform,
            warps,
            needs,
            keeping,
            slot_offsets,
            slot_strides,
            frame_bytes: frame.size(),
            shared_offsets,
            static_shared_bytes,
        })
    }

    /// `value` lives across some site, or one that does is derived from it.
    pub fn keeping(&self, value: Value) -> Keeping {
        self.keeping[&value]
    }
}

pub fn padded_size(slot: &SlotData) -> u64 {
    slot.size.checked_next_multiple_of(slot.align.max(1).into()).unwrap_or(u64::MAX)
}

/// Offsets handed out in one of a block's buffers.
#[derive(Default)]
struct Buffer {
    end: u64,
    align: u32,
}

impl Buffer {
    fn place(&mut self, size: u64, align: u32) -> Result<u64, String> {
        if align > BUFFER_ALIGN {
            return Err(format!(
                "the CPU device cannot align a kernel's variable to {align} bytes; the limit is {BUFFER_ALIGN}"
            ));
        }
        let offset = self.end.next_multiple_of(align.max(1).into());
        self.end = offset.saturating_add(size);
        self.align = self.align.max(align);
        if self.end > u32::MAX.into() {
            return Err("a kernel's variables exceed the CPU device's limit of 4 GB".into());
        }
        Ok(offset)
    }

    fn size(&self) -> u64 {
        self.end.next_multiple_of(self.align.max(1).into())
    }
}

/// The offset of each `Local` global but the warps' `records`, and their total size.
/// Also refuses what the device lacks.
fn place_shared<'g>(
    kernel: &Function,
    records: Symbol,
    global: &dyn Fn(Symbol) -> Option<&'g Global>,
) -> Result<(FxHashMap<Symbol, u64>, u64), String> {
    let (mut offsets, mut shared) = (FxHashMap::default(), Buffer::default());
    for inst in kernel.listed().map(|value| &kernel[value]) {
        match inst.op {
            Op::Address(name)
                if inst.ty.address_space() == Some(AddressSpace::Local)
                    && name != records
                    && !offsets.contains_key(&name) =>
            {
                let variable = global(name)
                    .ok_or_else(|| format!("the shared variable `{}` is not defined", name.as_str()))?;
                offsets.insert(name, shared.place(variable.size, variable.align)?);
            }
            Op::Intrinsic(
                Intrinsic::Printf | Intrinsic::AsyncCopy(_) | Intrinsic::WaitEvents | Intrinsic::Alloca,
            )
            | Op::ThreadLocalAddress(_) => {
                return Err(format!("the CPU device does not support `{}` in a kernel", inst.op));
            }
            _ => {}
        }
    }
    Ok((offsets, shared.size()))
}

/// For each value, how many instructions compute it from what a thread always has at hand, or `is_given`.
fn recomputation_costs(kernel: &Function, is_given: &dyn Fn(Value) -> bool) -> Vec<u32> {
    let values = (0..kernel.insts.len() as u32).map(Value);
    let mut costs: Vec<u32> = values.map(|value| if is_given(value) { 0 } else { u32::MAX }).collect();
    kernel.params().iter().for_each(|param| costs[param.index()] = 0);
    for value in kernel.listed() {
        let inst = &kernel[value];
        let is_slow = matches!(inst.op, Op::Binary(BinaryOp::FDiv) | Op::Intrinsic(Intrinsic::Math(_)));
        if kernel.can_speculate(value) && !is_slow && !is_given(value) {
            let own = u32::from(!inst.args.is_empty());
            costs[value.index()] =
                inst.args.iter().fold(own, |sum, arg| sum.saturating_add(costs[arg.index()]));
        }
    }
    costs
}
