//! Builds warp operations from waits and a record for each warp, in shared memory.
//!
//! A lane posts its value or vote in the record, waits, and reads what the others have posted. There
//! are two sets of posts, so that a fast lane never overwrites what a slow one has yet to read.
//!
//! Where all threads of the block reach each wait together, the wait is a barrier and the sets take
//! turns. Otherwise [`schedule`] says which lanes go on, and copies the first set to the second.

mod schedule;

use kernc_intern::Symbol;
use kernc_ir::passes::optimize;
use kernc_ir::{BinaryOp, Builder, Function, Global, Intrinsic, Op, Predicate, Simt, Type, Value};

use crate::cell::Cell;
use crate::emit::Emit;
use crate::prepare::{LOCAL, local_variable};
use crate::rewrite::{prepend, replace_intrinsics};
use crate::wait::{BARRIER, Waits};

pub const LANES: i128 = 32;
const MAX_BLOCK_THREADS: u32 = 1024;

/// Offsets in a record. Each array has an element for each lane.
mod field {
    /// `I64`s.
    pub const VALUES: i64 = 0;
    /// `I8`s.
    pub const VOTES: i64 = 256;
    pub const SECOND_SET: i64 = 288;
    /// Only scheduled warps have this and what follows: `I8`s, the bit of each lane's kind of wait.
    pub const KINDS: i64 = 2 * SECOND_SET;
    /// `I32`s: where each lane goes on. Lower states come earlier in the program.
    pub const STATES: i64 = KINDS + 32;
    /// `I32`s: the lanes that each waits for at a meeting.
    pub const MASKS: i64 = STATES + 128;
    /// An `I32`: the lanes that went on last.
    pub const RELEASED: i64 = MASKS + 128;
    pub const END: i64 = RELEASED + 8;
}

/// The records of a kernel's warps.
pub struct Warps {
    pub variable: Global,
    pub waits: Waits,
    record_bytes: u64,
    /// Whether any meeting may be of less than a whole warp.
    has_masks: bool,
}

impl Warps {
    /// Leaves `kernel` with barriers alone if it `is_uniform`, or else with waits that take and give nothing.
    pub fn lower(kernel: &mut Function, is_uniform: bool) -> Self {
        let record_bytes = if is_uniform { field::KINDS } else { field::END } as u64;
        let threads = kernel.kernel.as_ref().and_then(|it| it.max_threads).filter(|&it| it > 0);
        let count = threads.unwrap_or(u32::MAX).min(MAX_BLOCK_THREADS).div_ceil(LANES as u32);
        let has_masks = kernel.listed().any(|value| {
            matches!(kernel[value].op, Op::Intrinsic(Intrinsic::Simt(Simt::Offer | Simt::Vote)))
                && kernel.constant(kernel[value].args[0]) != Some(u32::MAX.into())
        });
        let variable = local_variable(kernel.name, "warps", record_bytes * u64::from(count));
        let warps = Self { variable, waits: Waits::of(kernel), record_bytes, has_masks };
        if warps.waits.within_warps() && is_uniform {
            warps.lower_to_barriers(kernel);
        } else if warps.waits.within_warps() {
            warps.lower_to_waits(kernel);
        }
        warps
    }

    pub fn name(&self) -> Symbol {
        self.variable.name
    }

    /// The record of the warp that has the thread with this rank.
    pub fn record(&self, builder: &mut Builder<'_>, records: Value, rank: Value) -> Value {
        let warp = builder.binary_with(BinaryOp::LShr, rank, LANES.ilog2().into());
        builder.element(records, warp, self.record_bytes)
    }

    /// The running thread's record and lane.
    pub fn own_place(&self, builder: &mut Builder<'_>) -> (Value, Value) {
        let (records, rank) = (builder.push(Op::Address(self.name()), &[], LOCAL), builder.rank());
        (self.record(builder, records, rank), builder.binary_with(BinaryOp::And, rank, LANES - 1))
    }

    fn lower_to_barriers(&self, kernel: &mut Function) {
        let turn = prepend(kernel, |builder| {
            let turn = Cell::new(builder, Type::I64);
            turn.set_int(builder, 0);
            turn
        });
        replace_intrinsics(kernel, |builder, intrinsic, args| {
            let op = operation(intrinsic)?;
            let ((record, lane), mut offset) = (self.own_place(builder), turn.get(builder));
            if matches!(op, Simt::Offer | Simt::Vote) {
                offset = builder.binary_with(BinaryOp::Xor, offset, field::SECOND_SET.into());
                turn.set(builder, offset);
            }
            let set = builder.ptr_add(record, offset);
            if op == Simt::Offered {
                return Some(offered(builder, set, args[0]));
            }
            post(builder, op, set, lane, args);
            builder.intrinsic(BARRIER, &[], Type::VOID);
            let lanes = own_lanes(builder);
            Some(outcome(builder, op, set, lanes))
        });
        // The transforms should see that all threads have the same turn.
        optimize(kernel, 0);
    }

    fn lower_to_waits(&self, kernel: &mut Function) {
        replace_intrinsics(kernel, |builder, intrinsic, args| {
            let op = operation(intrinsic)?;
            let (record, lane) = self.own_place(builder);
            if op == Simt::Offered {
                let copy = builder.offset(record, field::SECOND_SET);
                return Some(offered(builder, copy, args[0]));
            }
            post(builder, op, record, lane, args);
            if let Some(&mask) = args.first().filter(|_| self.has_masks) {
                store_lane(builder, record, field::MASKS, lane, mask);
            }
            builder.intrinsic(intrinsic, &[], Type::VOID);
            // Found again, so that it need not be kept across the wait.
            let (record, _) = self.own_place(builder);
            let (copy, lanes) = (builder.offset(record, field::SECOND_SET), self.released(builder, record));
            Some(outcome(builder, op, copy, lanes))
        });
    }
}

fn operation(intrinsic: Intrinsic) -> Option<Simt> {
    match intrinsic {
        Intrinsic::Simt(op @ (Simt::Offer | Simt::Offered | Simt::Vote | Simt::Step)) => Some(op),
        _ => None,
    }
}

/// The lanes of the running thread's warp that have a thread.
pub fn own_lanes(builder: &mut Builder<'_>) -> Value {
    let (sizes, rank) = (builder.block_dim(), builder.rank());
    let (threads, first) = (builder.product(sizes), builder.binary_with(BinaryOp::And, rank, -LANES));
    lanes_from(builder, first, threads)
}

/// The lanes that have a thread, in the warp that starts at the rank `first`.
pub fn lanes_from(builder: &mut Builder<'_>, first: Value, threads: Value) -> Value {
    let end = builder.binary_with(BinaryOp::Add, first, LANES);
    let (is_partial, excess) =
        (builder.compare(Predicate::ULt, threads, end), builder.binary(BinaryOp::Sub, end, threads));
    let [none, all] = [0, -1].map(|bits| builder.int(Type::I32, bits));
    let missing = builder.select(is_partial, excess, none);
    builder.binary(BinaryOp::LShr, all, missing)
}

fn post(builder: &mut Builder<'_>, op: Simt, set: Value, lane: Value, args: &[Value]) {
    match op {
        Simt::Offer => store_lane(builder, set, field::VALUES, lane, args[1]),
        Simt::Vote => store_lane(builder, set, field::VOTES, lane, args[1]),
        _ => {}
    }
}

/// The result of a wait that `lanes` have ended together.
fn outcome(builder: &mut Builder<'_>, op: Simt, set: Value, lanes: Value) -> Value {
    if op == Simt::Vote { gather(builder, set, field::VOTES, 0, lanes) } else { lanes }
}

fn offered(builder: &mut Builder<'_>, set: Value, lane: Value) -> Value {
    load_lane(builder, Type::I64, set, field::VALUES, lane)
}

fn load_lane(builder: &mut Builder<'_>, ty: Type, record: Value, array: i64, lane: Value) -> Value {
    let element = builder.element(record, lane, ty.size().into());
    builder.load_at(ty, element, array)
}

fn store_lane(builder: &mut Builder<'_>, record: Value, array: i64, lane: Value, value: Value) {
    let element = builder.element(record, lane, builder.ty(value).size().into());
    builder.store_at(element, array, value);
}

/// Those of `lanes` whose byte in an array has the bit with this index.
fn gather(builder: &mut Builder<'_>, record: Value, array: i64, bit: u8, lanes: Value) -> Value {
    let mut found = builder.int(Type::I64, 0);
    for first in (0..LANES).step_by(8) {
        let bytes = builder.load_at(Type::I64, record, array + first as i64);
        let shifted = builder.binary_with(BinaryOp::LShr, bytes, bit.into());
        let bits = builder.binary_with(BinaryOp::And, shifted, 0x0101_0101_0101_0101);
        // The product has the eight bits side by side in its top byte.
        let product = builder.binary_with(BinaryOp::Mul, bits, 0x0102_0408_1020_4080);
        let packed = builder.binary_with(BinaryOp::LShr, product, 56);
        let placed = builder.binary_with(BinaryOp::Shl, packed, first);
        found = builder.binary(BinaryOp::Or, found, placed);
    }
    let found = builder.resize(found, Type::I32, false);
    builder.binary(BinaryOp::And, found, lanes)
}
