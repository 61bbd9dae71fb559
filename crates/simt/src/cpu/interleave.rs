//! Interleaves the lanes' copies of a local array, so that the same element of all is one vector.

use kernc_ir::{Access, BinaryOp, Builder, Conversion, Function, Op, Scalar, Slot, SlotData, Type, Value};

use super::layout::padded_size;
use crate::emit::Emit;

/// A fill or a copy of more elements keeps its array from being interleaved.
const MAX_EXPANDED: u128 = 64;

/// How a slot is used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    None,
    /// Always by aligned elements of this size, and through addresses that plainly come from it.
    Elements(u32),
    Mixed,
}

fn slot_of(kernel: &Function, address: Value) -> Option<Slot> {
    match kernel[kernel.base_of(address)].op {
        Op::SlotAddress(slot) => Some(slot),
        _ => None,
    }
}

/// Spaces out the offsets into such arrays. Gives the distance between the lanes' copies of each slot.
pub fn interleave_slots(kernel: &mut Function, lanes: u32) -> Vec<u64> {
    let usages = if lanes > 1 { usages(kernel) } else { vec![Usage::Mixed; kernel.slots.len()] };
    let element_size = |kernel: &Function, address| match usages[slot_of(kernel, address)?.index()] {
        Usage::Elements(size) => Some(size),
        _ => None,
    };
    for block in kernel.block_ids().filter(|_| usages.iter().any(|it| matches!(it, Usage::Elements(_)))) {
        let insts = std::mem::take(&mut kernel[block].insts);
        let builder = &mut Builder::at(kernel, block);
        for value in insts {
            let inst = builder.function[value].clone();
            let size = |index: usize| inst.args.get(index).and_then(|&it| element_size(builder.function, it));
            match (&inst.op, [size(0), size(1)]) {
                (Op::PtrAdd, [Some(_), _]) => {
                    let spaced = builder.binary_with(BinaryOp::Mul, inst.args[1], lanes.into());
                    builder.function[value].args[1] = spaced;
                }
                (Op::Fill(_) | Op::Copy(_), sizes) if let Some(size) = sizes[0].or(sizes[1]) => {
                    let spacings = sizes.map(|it| if it.is_some() { lanes.into() } else { 1 });
                    expand(builder, value, size, spacings);
                    continue;
                }
                _ => {}
            }
            builder.keep(value);
        }
    }
    let stride = |(slot, usage): (&SlotData, &Usage)| match usage {
        Usage::Elements(size) => u64::from(*size),
        _ => padded_size(slot),
    };
    kernel.slots.iter().zip(&usages).map(stride).collect()
}

fn usages(kernel: &Function) -> Vec<Usage> {
    let mut usages = vec![Usage::None; kernel.slots.len()];
    let mut note = |address, size: Option<u32>| {
        let Some(slot) = slot_of(kernel, address) else { return };
        let usage = size.filter(|&size| size <= kernel[slot].align).map_or(Usage::Mixed, Usage::Elements);
        let known = &mut usages[slot.index()];
        *known = if *known == Usage::None || *known == usage { usage } else { Usage::Mixed };
    };
    let mut ranges = Vec::new();
    for inst in kernel.listed().map(|value| &kernel[value]) {
        for (index, &arg) in inst.args.iter().enumerate() {
            match (&inst.op, index) {
                (Op::PtrAdd | Op::Convert(Conversion::AddressSpace), _) => {}
                (Op::Load(access) | Op::Store(access), 0) => {
                    let size = inst.args.get(1).map_or(inst.ty, |&value| kernel[value].ty).size();
                    note(arg, Some(size).filter(|&size| size <= access.align));
                }
                (Op::Fill(access) | Op::Copy(access), _) => ranges.push((arg, inst, access.align)),
                _ => note(arg, None),
            }
        }
    }
    kernel.blocks.iter().flat_map(|block| block.terminator.values()).for_each(|value| note(value, None));
    for (address, inst, align) in ranges {
        let Some(slot) = slot_of(kernel, address) else { continue };
        let Usage::Elements(size) = usages[slot.index()] else { continue };
        let is_short =
            |bytes: u128| bytes.is_multiple_of(size.into()) && bytes <= MAX_EXPANDED * u128::from(size);
        let other_size = |&arg: &Value| {
            slot_of(kernel, arg)
                .is_some_and(|it| matches!(usages[it.index()], Usage::Elements(other) if other != size))
        };
        if align < size
            || !kernel.constant(inst.args[2]).is_some_and(is_short)
            || inst.args.iter().any(other_size)
        {
            usages[slot.index()] = Usage::Mixed;
        }
    }
    usages
}

/// Does a fill or a copy element by element. `spacings` scale the offsets into its destination and its source.
fn expand(builder: &mut Builder<'_>, value: Value, size: u32, spacings: [i64; 2]) {
    let inst = builder.function[value].clone();
    let ty = Type::scalar(
        [Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64, Scalar::I128][size.ilog2() as usize],
    );
    let filling = matches!(inst.op, Op::Fill(_)).then(|| {
        let byte = builder.resize(inst.args[1], ty, false);
        builder.binary_with(BinaryOp::Mul, byte, (ty.mask() / 0xff) as i128)
    });
    let bytes = builder.function.constant(inst.args[2]).expect("its size is known") as i64;
    for offset in (0..bytes).step_by(size as usize) {
        let element = filling.unwrap_or_else(|| builder.load_at(ty, inst.args[1], offset * spacings[1]));
        let to = builder.offset(inst.args[0], offset * spacings[0]);
        builder.store(to, element, Access::aligned(size));
    }
}
