//! Turns each `Copy` and `Fill` of a promotable slot into loads and stores of its fields.
//!
//! A slot's fields are what its loads and stores access, and those of the slots that it is copied to
//! or from. Bytes that belong to no field move as integers.

use rustc_hash::FxHashMap;

use super::slots::{Field, Place, SlotUses, integer, sort};
use crate::cfg::Cfg;
use crate::{Access, Builder, Function, Op, Type, Value};

/// How many times fields spread along all copies, forwards and then backwards.
const SPREADS: usize = 2;

/// Returns the uses of slots afterwards.
pub(super) fn split_copies(function: &mut Function, cfg: &Cfg) -> SlotUses {
    let mut uses = SlotUses::new(function, cfg);
    let is_splittable = |&value: &Value| function[value].args.iter().any(|&arg| uses.place(arg).is_some());
    let bulk: Vec<Value> = uses.bulk.iter().copied().filter(is_splittable).collect();
    if bulk.is_empty() {
        return uses;
    }
    uses.fields.iter_mut().for_each(tidy);
    for &value in bulk.iter().chain(bulk.iter().rev()).cycle().take(2 * SPREADS * bulk.len()) {
        if let [Some(to), Some(from)] = [0, 1].map(|index| uses.place(function[value].args[index])) {
            for (source, target) in [(from, to), (to, from)] {
                let spread: Vec<Field> = fields_within(&uses, source, length(function, value)).collect();
                let fields = &mut uses.fields[target.slot.index()];
                fields.extend(spread.iter().map(|it| Field { offset: it.offset + target.offset, ..*it }));
                tidy(fields);
            }
        }
    }
    let tilings: FxHashMap<Value, Vec<Field>> =
        bulk.iter().map(|&it| (it, tile(function, &uses, it))).collect();
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let mut builder = Builder::at(function, block);
        for value in insts {
            match tilings.get(&value) {
                Some(fields) => fields.iter().for_each(|&field| move_field(&mut builder, value, field)),
                None => builder.keep(value),
            }
        }
    }
    SlotUses::new(function, cfg)
}

/// Sorts, and keeps one type for the same bytes.
fn tidy(fields: &mut Vec<Field>) {
    sort(fields);
    fields.dedup_by_key(|field| (field.offset, field.end()));
}

fn length(function: &Function, bulk: Value) -> u64 {
    function.constant(function[bulk].args[2]).unwrap_or(0) as u64
}

/// The fields in `length` bytes from `start`, with offsets from there.
fn fields_within(uses: &SlotUses, start: Place, length: u64) -> impl Iterator<Item = Field> {
    let fields = &uses.fields[start.slot.index()];
    fields[fields.partition_point(|field| field.offset < start.offset)..]
        .iter()
        .map(move |field| Field { offset: field.offset - start.offset, ..*field })
        .take_while(move |field| field.offset < length)
        .filter(move |field| field.end() <= length)
}

/// Fields that cover exactly the bytes of a `Copy` or `Fill`.
fn tile(function: &Function, uses: &SlotUses, bulk: Value) -> Vec<Field> {
    let inst = &function[bulk];
    let start = inst.args.iter().find_map(|&arg| uses.place(arg)).expect("it touches a promotable slot");
    let length = length(function, bulk);
    // Only zero is a constant of every type. And the bytes may use the padding of three lanes or an `F80`.
    let is_zero_or_copied = function.constant(inst.args[1]).is_none_or(|byte| byte == 0);
    let mut known = fields_within(uses, start, length)
        .filter(|field| is_zero_or_copied || field.ty.is_int() || field.ty.is_float())
        .filter(|field| field.ty.bits() * u32::from(field.ty.lanes) == field.ty.size() * 8)
        .peekable();
    let widest_gap = u64::from(function[start.slot].align).clamp(4, 8);
    let (mut tiles, mut offset) = (Vec::new(), 0);
    while offset < length {
        while known.next_if(|field| field.offset < offset).is_some() {}
        let field = known.next_if(|field| field.offset == offset).unwrap_or_else(|| {
            let gap = known.peek().map_or(length, |next| next.offset) - offset;
            let aligned = 1 << ((start.offset + offset) | widest_gap).trailing_zeros();
            Field { offset, ty: integer(aligned.min(1 << gap.ilog2())).unwrap_or(Type::I8) }
        });
        offset = field.end();
        tiles.push(field);
    }
    tiles
}

fn move_field(builder: &mut Builder<'_>, bulk: Value, field: Field) {
    let inst = builder.function[bulk].clone();
    let (Op::Copy(whole) | Op::Fill(whole)) = inst.op else { unreachable!("only these are split") };
    let access = Access::aligned(1 << (field.offset | u64::from(whole.align)).trailing_zeros());
    builder.origin = inst.origin;
    let value = match builder.function.constant(inst.args[1]) {
        Some(byte) if matches!(inst.op, Op::Fill(_)) => {
            builder.int(field.ty, i128::from_le_bytes([byte as u8; 16]))
        }
        _ => {
            let source = builder.offset(inst.args[1], field.offset as i64);
            let load = builder.load(field.ty, source, access);
            builder.flag(load, inst.flags)
        }
    };
    let target = builder.offset(inst.args[0], field.offset as i64);
    builder.store(target, value, access);
}
