//! Copies sets of blocks.
//!
//! A value that is used beyond its set would then have several definitions. So it first goes through a
//! slot, and promoting that slot later finds the joins that need a parameter.

use rustc_hash::FxHashMap;

use crate::{Access, Block, Builder, Function, Value};

/// Leaves no use of a region's values outside it. Regions do not overlap, and end no block with an `Invoke`.
pub(super) fn close_regions<'r>(function: &mut Function, regions: impl Iterator<Item = &'r [Block]>) {
    let mut region_of = vec![None; function.blocks.len()];
    for (region, blocks) in regions.enumerate() {
        blocks.iter().for_each(|block| region_of[block.index()] = Some(region));
    }
    let homes = function.homes();
    let mut slots: FxHashMap<Value, Value> = FxHashMap::default();
    let mut stores = Vec::new();
    let entry = std::mem::take(&mut function[Function::ENTRY].insts);
    for block in function.block_ids().skip(1) {
        let insts = std::mem::take(&mut function[block].insts);
        let mut terminator = std::mem::take(&mut function[block].terminator);
        let mut fetch = |function: &mut Function, value: Value| {
            let region = homes[value.index()].and_then(|home| region_of[home.index()]);
            if region.is_none() || region == region_of[block.index()] {
                return value;
            }
            let ty = function[value].ty;
            let slot = *slots.entry(value).or_insert_with(|| {
                let slot = Builder::new(function).slot(ty.size().into(), ty.size());
                stores.extend(homes[value.index()].map(|home| (home, slot, value)));
                slot
            });
            Builder::at(function, block).load_any(ty, slot, Access::aligned(1))
        };
        for &value in &insts {
            for index in 0..function[value].args.len() {
                function[value].args[index] = fetch(function, function[value].args[index]);
            }
        }
        terminator.values_mut().for_each(|value| *value = fetch(function, *value));
        function[block].insts.extend(insts);
        function[block].terminator = terminator;
    }
    function[Function::ENTRY].insts.extend(entry);
    for (home, slot, value) in stores {
        Builder::at(function, home).store_any(slot, value, Access::aligned(1));
    }
}

/// Copies `blocks`, which are in reverse postorder, and returns the copy of each. Edges among them lead
/// to the copies, but for those back to the first.
pub(super) fn duplicate(function: &mut Function, blocks: &[Block]) -> FxHashMap<Block, Block> {
    let copies: FxHashMap<Block, Block> = blocks.iter().map(|&block| (block, function.add_block())).collect();
    let mut values: FxHashMap<Value, Value> = FxHashMap::default();
    for &block in blocks {
        let mut data = function[block].clone();
        for value in data.params.iter_mut().chain(&mut data.insts) {
            let mut inst = function[*value].clone();
            inst.args.iter_mut().for_each(|arg| *arg = *values.get(arg).unwrap_or(arg));
            let copy = function.add_inst(inst);
            values.insert(std::mem::replace(value, copy), copy);
        }
        data.terminator.values_mut().for_each(|arg| *arg = *values.get(arg).unwrap_or(arg));
        for target in data.terminator.targets_mut().iter_mut().filter(|it| it.block != blocks[0]) {
            target.block = *copies.get(&target.block).unwrap_or(&target.block);
        }
        function[copies[&block]] = data;
    }
    copies
}
