//! Cuts a kernel at the points where a thread waits for others, and finds what is live there.

use kernc_ir::cfg::Cfg;
use kernc_ir::{Block, Builder, Function, Op, Type, Value};

use crate::flow::Flow;
use crate::wait::Wait;

/// A point where threads wait. `before` ends with `wait`, and jumps to `after` with its result, if any.
#[derive(Clone, Copy)]
pub struct Site {
    pub before: Block,
    pub wait: Value,
    pub kind: Wait,
    pub after: Block,
}

/// The sites are in the order in which the program runs.
pub fn split_at_waits(kernel: &mut Function) -> Vec<Site> {
    let cuts = split_at(kernel, |op| Wait::of(op).is_some());
    let site = |(before, after): (Block, Block)| {
        let wait = *kernel[before].insts.last()?;
        Some(Site { before, wait, kind: Wait::of(&kernel[wait].op)?, after })
    };
    let mut sites: Vec<Site> = cuts.into_iter().filter_map(site).collect();
    if sites.iter().any(|site| site.kind != Wait::Barrier) {
        let flow = Flow::new(kernel);
        sites.sort_by_cached_key(|site| flow.order(site.before));
    }
    sites
}

/// Ends a block with each instruction that passes `test`. Gives that block, and the one that it jumps to
/// with the result.
pub fn split_at(kernel: &mut Function, test: impl Fn(&Op) -> bool) -> Vec<(Block, Block)> {
    let mut cuts = Vec::new();
    for block in kernel.block_ids() {
        let insts = std::mem::take(&mut kernel[block].insts);
        let terminator = std::mem::take(&mut kernel[block].terminator);
        let mut builder = Builder::at(kernel, block);
        for value in insts {
            if !test(&builder.function[value].op) {
                builder.keep(value);
                continue;
            }
            let wait = builder.function.add_inst(builder.function[value].clone());
            let after = builder.function.add_block();
            builder.keep(wait);
            if builder.ty(value) == Type::VOID {
                builder.jump(after, &[]);
            } else {
                builder.jump(after, &[wait]);
                builder.function[value].op = Op::Param;
                builder.function[value].args.clear();
                builder.function[after].params.push(value);
            }
            cuts.push((builder.block, after));
            builder.block = after;
        }
        builder.terminate(terminator);
    }
    cuts
}

/// For each of `sites`, the values from before that block that are used in it or after it, in rising order.
pub fn live_into(kernel: &Function, sites: &[Block]) -> Vec<Vec<Value>> {
    if sites.is_empty() {
        return Vec::new();
    }
    let (cfg, homes) = (Cfg::new(kernel), kernel.homes());
    let mut uses: Vec<(Value, Block)> = Vec::new();
    for &block in cfg.reverse_postorder() {
        let args = kernel[block].insts.iter().flat_map(|&value| kernel[value].args.iter().copied());
        uses.extend(args.chain(kernel[block].terminator.values()).map(|value| (value, block)));
    }
    uses.retain(|&(value, block)| homes[value.index()] != Some(block));
    uses.sort_unstable();
    let mut site_after = vec![None; kernel.blocks.len()];
    for (index, site) in sites.iter().enumerate() {
        site_after[site.index()] = Some(index);
    }
    let mut live = vec![Vec::new(); sites.len()];
    let mut latest_live_in = vec![None; kernel.blocks.len()];
    let mut work = Vec::new();
    for (value, block) in uses {
        work.push(block);
        while let Some(block) = work.pop() {
            if homes[value.index()] != Some(block)
                && latest_live_in[block.index()].replace(value) != Some(value)
            {
                work.extend_from_slice(cfg.predecessors(block));
                if let Some(site) = site_after[block.index()] {
                    live[site].push(value);
                }
            }
        }
    }
    live
}
