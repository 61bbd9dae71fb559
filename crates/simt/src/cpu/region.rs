//! Copies one region of a kernel into a loop over threads.

use kernc_ir::cfg::Cfg;
use kernc_ir::{
    BinaryOp, Block, Builder, Function, Intrinsic, Op, Simt, Terminator, Type, Value, Values, WorkItem,
};
use rustc_hash::FxHashMap;

use super::layout::Keeping;
use super::{Launch, Thread, call_runtime, field};
use crate::cell::{Cell, restore, save};
use crate::wait::Wait;

/// Regions overlap where waits are conditional, so their copies can outgrow the kernel.
const MAX_INSTS: usize = 8_000_000;

/// Where the copy has one of the kernel's values.
#[derive(Clone, Copy)]
enum Binding {
    Value(Value),
    /// It comes from before the barrier, and a loop around the barrier defines it again.
    Cell(Cell),
}

pub(super) struct Region<'r, 'f> {
    builder: &'r mut Builder<'f>,
    launch: &'r Launch<'r>,
    kernel: &'r Function,
    thread: &'r Thread,
    cfg: Cfg,
    bindings: FxHashMap<Value, Binding>,
    /// Values that are computed again at the region's start.
    recomputed: FxHashMap<Value, Value>,
    /// The same for those that follow from uniform values, and so may change in the region.
    derived: FxHashMap<Value, Value>,
}

impl<'r, 'f> Region<'r, 'f> {
    /// Emits the region after the site with index `from`, or the first. Returns the sites that it reaches.
    pub fn emit(
        builder: &'r mut Builder<'f>,
        launch: &'r Launch<'r>,
        thread: &'r Thread,
        from: Option<usize>,
    ) -> Result<Vec<usize>, String> {
        let (layout, kernel) = (launch.layout, &launch.layout.kernel);
        let mut site_ending = vec![None; kernel.blocks.len()];
        for (index, site) in layout.sites.iter().enumerate() {
            site_ending[site.before.index()] = Some(index);
        }
        let successors = (kernel.blocks.iter().zip(&site_ending))
            .map(|(block, site)| block.terminator.successors().filter(move |_| site.is_none()));
        let cfg =
            Cfg::from_successors(successors, from.map_or(Function::ENTRY, |site| layout.sites[site].after));
        let order = cfg.reverse_postorder().to_vec();
        let mut copies = vec![builder.block];
        copies.extend(order[1..].iter().map(|_| builder.function.add_block()));

        let recomputed = kernel.params().iter().copied().zip(launch.arguments.iter().copied()).collect();
        let mut region = Region {
            builder,
            launch,
            kernel,
            thread,
            cfg,
            bindings: FxHashMap::default(),
            recomputed,
            derived: thread.uniforms.clone(),
        };
        if let Some(site) = from {
            region.resume(site);
        }
        for (&block, &copy) in order.iter().zip(&copies) {
            region.builder.block = copy;
            if block != order[0] {
                for &param in &kernel[block].params {
                    let new = region.builder.function.add_param(copy, kernel[param].ty);
                    region.define(param, new);
                }
            }
            for &value in kernel[block].insts.iter().filter(|&&value| Wait::of(&kernel[value].op).is_none()) {
                if !region.recomputed.contains_key(&value) {
                    let new = region.copy(value, Self::get);
                    region.define(value, new);
                }
            }
            match site_ending[block.index()] {
                Some(site) => region.wait(site),
                None => region.terminate(&kernel[block].terminator, &copies),
            }
        }
        if region.builder.function.insts.len() > MAX_INSTS {
            let name = kernel.name;
            return Err(format!(
                "the kernel `{name}` exceeds {MAX_INSTS} instructions once it is split at its barriers"
            ));
        }
        Ok(order.iter().filter_map(|block| site_ending[block.index()]).collect())
    }

    fn defines(&self, value: Value) -> bool {
        self.launch.layout.homes[value.index()].is_some_and(|home| self.cfg.is_reachable(home))
    }

    fn define(&mut self, value: Value, new: Value) {
        match self.bindings.get(&value) {
            Some(&Binding::Cell(cell)) => cell.set(self.builder, new),
            _ => _ = self.bindings.insert(value, Binding::Value(new)),
        }
    }

    fn get(&mut self, value: Value) -> Value {
        match self.bindings.get(&value) {
            Some(&Binding::Value(new)) => new,
            Some(&Binding::Cell(cell)) => cell.get(self.builder),
            None => self.recomputed[&value],
        }
    }

    fn recompute(&mut self, value: Value) -> Value {
        if let Some(&new) = self.recomputed.get(&value) {
            return new;
        }
        let new = self.copy(value, Self::recompute);
        self.recomputed.insert(value, new);
        new
    }

    fn derive(&mut self, value: Value) -> Value {
        if self.launch.layout.keeping(value) == Keeping::Recomputed {
            return self.recompute(value);
        }
        if let Some(&new) = self.derived.get(&value) {
            return new;
        }
        let new = self.copy(value, Self::derive);
        self.derived.insert(value, new);
        new
    }

    /// `stride` is the distance between the lanes' copies.
    fn in_frame(&mut self, offset: u64, stride: u64) -> Value {
        let lanes = self.launch.lanes;
        let first = self.builder.offset(self.thread.frame, offset as i64 * i64::from(lanes.count));
        lanes.own_place(self.builder, first, stride)
    }

    fn place_of(&mut self, value: Value, offset: u64) -> Value {
        self.in_frame(offset, self.kernel[value].ty.size().into())
    }

    /// Emits what stands for `value` on the CPU device.
    fn copy(&mut self, value: Value, operand: fn(&mut Self, Value) -> Value) -> Value {
        let (inst, launch) = (&self.kernel[value], self.launch);
        let args: Values = inst.args.iter().map(|&arg| operand(self, arg)).collect();
        self.builder.origin = inst.origin;
        match inst.op {
            Op::SlotAddress(slot) => {
                let stride = launch.layout.slot_strides[slot.index()];
                if let Some(&offset) = launch.layout.slot_offsets.get(slot.index()) {
                    return self.in_frame(offset, stride);
                }
                let first = self.builder.push(inst.op.clone(), &[], inst.ty);
                launch.lanes.own_place(self.builder, first, stride)
            }
            Op::Address(name) if let Some(&offset) = launch.layout.shared_offsets.get(&name) => {
                self.builder.offset(launch.static_shared, offset as i64)
            }
            Op::Address(name) if name == launch.layout.warps.name() => launch.records,
            Op::Intrinsic(Intrinsic::Simt(Simt::Rank)) => self.thread.rank,
            Op::Intrinsic(Intrinsic::Simt(Simt::Services)) => launch.services,
            Op::Intrinsic(Intrinsic::Simt(Simt::Clock)) => {
                call_runtime(self.builder, field::CLOCK, Type::I64)
            }
            Op::Intrinsic(Intrinsic::DynamicShared) => launch.dynamic_shared,
            Op::Intrinsic(Intrinsic::WorkItem(item, dimension)) => {
                let values = match item {
                    WorkItem::LocalId => self.thread.index,
                    WorkItem::LocalSize => launch.block_dim,
                    WorkItem::GroupId => launch.block_idx,
                    WorkItem::GroupCount => launch.grid_dim,
                    _ => unreachable!("a prepared kernel has no other query"),
                };
                self.builder.resize(values[usize::from(dimension)], Type::I64, false)
            }
            _ => self.builder.push(inst.op.clone(), &args, inst.ty),
        }
    }

    fn resume(&mut self, site: usize) {
        let layout = self.launch.layout;
        for &value in &layout.live[site] {
            let ty = self.kernel[value].ty;
            let new = match layout.keeping(value) {
                Keeping::Recomputed => {
                    self.recompute(value);
                    continue;
                }
                Keeping::Once | Keeping::Derived => self.derive(value),
                Keeping::InFrame(offset) => {
                    let address = self.place_of(value, offset);
                    restore(self.builder, address, ty)
                }
            };
            if self.defines(value) {
                self.bindings.insert(value, Binding::Cell(Cell::new(self.builder, ty)));
            }
            self.define(value, new);
        }
        for &result in &self.kernel[layout.sites[site].after].params {
            self.define(result, self.thread.count);
        }
    }

    fn wait(&mut self, site: usize) {
        let (launch, layout) = (self.launch, self.launch.layout);
        for &value in &layout.live[site] {
            // What this region does not define is still where an earlier one put it.
            if !self.defines(value) {
                continue;
            }
            let new = self.get(value);
            match layout.keeping(value) {
                Keeping::Recomputed | Keeping::Derived => {}
                Keeping::Once => launch.uniform_cells[&value].set(self.builder, new),
                Keeping::InFrame(offset) => {
                    let address = self.place_of(value, offset);
                    save(self.builder, address, new);
                }
            }
        }
        if let Some(&vote) = self.kernel[layout.sites[site].wait].args.first() {
            let vote = self.get(vote);
            let (count, vote) = (launch.count.get(self.builder), self.builder.resize(vote, Type::I32, false));
            let count = self.builder.binary(BinaryOp::Add, count, vote);
            launch.count.set(self.builder, count);
        }
        self.leave(1 + site, layout.sites[site].kind.bit());
    }

    fn leave(&mut self, state: usize, kind: u8) {
        self.launch.state.inspect(|cell| cell.set_int(self.builder, state));
        let args = [self.builder.int(Type::I32, state as i128), self.builder.int(Type::I8, kind.into())];
        self.builder.jump(self.thread.end, &args);
    }

    fn terminate(&mut self, terminator: &Terminator, copies: &[Block]) {
        if let Terminator::Return(_) = terminator {
            return self.leave(0, 0);
        }
        let mut terminator = terminator.clone();
        terminator.values_mut().for_each(|value| *value = self.get(*value));
        for target in terminator.targets_mut() {
            target.block = copies[self.cfg.position(target.block) as usize];
        }
        self.builder.terminate(terminator);
    }
}
