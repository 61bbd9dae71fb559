//! Makes a host function that runs one block of a kernel, with its threads as loops.
//!
//! A *region* is the code that a thread can run from the kernel's start, or from a barrier, until it
//! waits again or ends. A *sweep* is a loop over the block's threads.
//!
//! If all threads reach each barrier together, each region is a sweep of its own, and where the
//! threads stopped picks the next. Otherwise each thread records where it waits, and after the first
//! region one sweep, repeated while any thread waits, resumes each where it stopped. Threads
//! that have only paused in a spin loop have a sweep of their own, which goes first.

mod layout;
mod region;

use kernc_intern::Symbol;
use kernc_ir::{
    AddressSpace, BinaryOp, Block, Builder, Function, Global, Inlining, Linkage, Op, Passing, Predicate,
    Signature, Target, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

use self::layout::{Keeping, Layout};
use self::region::Region;
use crate::cell::{Cell, restore};
use crate::prepare::prepare;
use crate::rename::renamed;
use crate::spin;

/// Regions overlap where barriers are conditional, so their copies can outgrow the kernel.
const MAX_INSTS: usize = 8_000_000;

/// The sweeps after the first, where threads do not reach each barrier together.
const AFTER_BARRIERS: usize = 1;
const AFTER_PAUSES: usize = 2;

/// The offsets of the fields of the runtime's `abi::Block`.
mod field {
    pub const ARGS: i64 = 0;
    pub const STATIC_SHARED: i64 = 8;
    pub const DYNAMIC_SHARED: i64 = 16;
    pub const FRAMES: i64 = 24;
    pub const GRID_DIM: i64 = 32;
    pub const BLOCK_DIM: i64 = 44;
    pub const BLOCK_IDX: i64 = 56;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CpuKernel {
    /// Takes the address of an `abi::Block`. It has the kernel's [`cpu_symbol`](crate::cpu_symbol).
    pub function: Function,
    pub static_shared_bytes: u64,
    /// For each thread.
    pub frame_bytes: u64,
}

/// `global` gives the `Local` globals that the kernel refers to.
pub fn for_cpu<'g>(
    kernel: &Function,
    global: &dyn Fn(Symbol) -> Option<&'g Global>,
) -> Result<CpuKernel, String> {
    let _span = tracing::info_span!("simt_for_cpu").entered();
    let (prepared, added) = prepare(kernel)?;
    let layout = Layout::new(prepared, &|name| {
        added.as_ref().filter(|added| added.name == name).or_else(|| global(name))
    })?;
    let signature = Signature {
        params: vec![Passing::Value(Type::PTR)],
        result: Passing::Value(Type::VOID),
        named_params: None,
    };
    let mut function = Function::new(kernel.name, Linkage::Internal, signature);
    function.inlining = Inlining::Never;
    if layout.slot_offsets.is_empty() {
        function.slots.clone_from(&layout.kernel.slots);
    }
    let builder = &mut Builder::new(&mut function);
    let launch = Launch::new(builder, &layout);
    builder.jump(launch.sweeps[0], &[]);
    for sweep in 0..launch.sweeps.len() {
        launch.emit_sweep(builder, sweep)?;
    }
    Ok(CpuKernel {
        function: renamed(function),
        static_shared_bytes: layout.static_shared_bytes,
        frame_bytes: layout.frame_bytes,
    })
}

/// What is the same throughout one call of the new function.
struct Launch<'l> {
    layout: &'l Layout,
    arguments: Vec<Value>,
    static_shared: Value,
    dynamic_shared: Value,
    frames: Value,
    grid_dim: [Value; 3],
    block_dim: [Value; 3],
    block_idx: [Value; 3],
    /// The first block of each sweep.
    sweeps: Vec<Block>,
    /// The sweep that the waiting threads need, or 0 while none waits.
    next_sweep: Cell,
    /// How many threads have passed true to a counting barrier in this sweep.
    count: Cell,
    uniform_cells: FxHashMap<Value, Cell>,
}

/// What a region needs to know about the thread that runs it.
struct Thread {
    index: [Value; 3],
    frame: Value,
    /// The result of the counting barrier that it has waited at.
    count: Value,
    /// The kernel's uniform values, as they were before this sweep.
    uniforms: FxHashMap<Value, Value>,
    /// Goes on to the next thread.
    end: Block,
}

impl<'l> Launch<'l> {
    fn new(builder: &mut Builder<'_>, layout: &'l Layout) -> Self {
        let block = builder.function.params()[0];
        let read = |builder: &mut Builder<'_>, base, offset, ty| {
            let address = builder.offset(base, offset);
            restore(builder, address, ty)
        };
        let (local, private) = (Type::ptr(AddressSpace::Local), Type::ptr(AddressSpace::Private));
        let args = read(builder, block, field::ARGS, Type::PTR);
        let arguments = layout.kernel.signature.params.iter().zip(0..).map(|(passing, index)| {
            let address = read(builder, args, 8 * index, private);
            match passing {
                Passing::Aggregate(_) => address,
                _ => restore(builder, address, passing.value_type()),
            }
        });
        let arguments = arguments.collect();
        let [grid_dim, block_dim, block_idx] = [field::GRID_DIM, field::BLOCK_DIM, field::BLOCK_IDX]
            .map(|start| [0, 4, 8].map(|offset| read(builder, block, start + offset, Type::I32)));
        let mut uniform_cells = FxHashMap::default();
        for &value in layout.live.iter().flatten().filter(|&&value| layout.keeping(value) == Keeping::Once) {
            uniform_cells.entry(value).or_insert_with(|| Cell::new(builder, layout.kernel[value].ty));
        }
        let sweep_count =
            1 + if layout.is_uniform { layout.sites.len() } else { 1 + usize::from(layout.has_pauses) };
        Self {
            layout,
            arguments,
            static_shared: read(builder, block, field::STATIC_SHARED, local),
            dynamic_shared: read(builder, block, field::DYNAMIC_SHARED, local),
            frames: read(builder, block, field::FRAMES, private),
            grid_dim,
            block_dim,
            block_idx,
            sweeps: (0..sweep_count).map(|_| builder.function.add_block()).collect(),
            next_sweep: Cell::new(builder, Type::I32),
            count: Cell::new(builder, Type::I32),
            uniform_cells,
        }
    }

    /// The sweep that resumes threads after the site with this index.
    fn sweep_after(&self, site: usize) -> usize {
        match self.layout.kernel[self.layout.sites[site].wait].op {
            _ if self.layout.is_uniform => 1 + site,
            Op::Intrinsic(spin::PAUSE) => AFTER_PAUSES,
            _ => AFTER_BARRIERS,
        }
    }

    /// Notes that a thread waits at the site with this index.
    fn request_sweep(&self, builder: &mut Builder<'_>, site: usize) {
        let mut sweep = builder.int(Type::I32, self.sweep_after(site) as i128);
        if self.layout.has_pauses {
            let earlier = self.next_sweep.get(builder);
            let goes_first = builder.compare(Predicate::ULt, earlier, sweep);
            sweep = builder.select(goes_first, sweep, earlier);
        }
        self.next_sweep.set(builder, sweep);
    }

    fn emit_sweep(&self, builder: &mut Builder<'_>, sweep: usize) -> Result<(), String> {
        let sites: Vec<usize> =
            (0..self.layout.sites.len()).filter(|&it| self.sweep_after(it) == sweep).collect();
        builder.block = self.sweeps[sweep];
        // While some threads spin, the others stay at their barrier, and their votes stand.
        let ends_pauses = self.layout.has_pauses && sweep == AFTER_PAUSES;
        let count = self.count.get(builder);
        if !ends_pauses {
            self.count.set_int(builder, 0);
        }
        self.next_sweep.set_int(builder, if ends_pauses { AFTER_BARRIERS } else { 0 });
        let (thread, done) = self.emit_thread_loops(builder, &sites, count);
        let mut reached = Vec::new();
        if self.layout.is_uniform || sweep == 0 {
            reached = Region::emit(builder, self, &thread, sites.first().copied());
        } else {
            let state = restore(builder, thread.frame, Type::I32);
            let cases: Vec<_> = sites.iter().map(|&site| (1 + site, builder.function.add_block())).collect();
            builder.switch(state, &cases, thread.end);
            for (&site, &(_, block)) in sites.iter().zip(&cases) {
                builder.block = block;
                reached.extend(Region::emit(builder, self, &thread, Some(site)));
                self.check_size(builder)?;
            }
        }
        let mut followers: Vec<usize> = reached.into_iter().map(|site| self.sweep_after(site)).collect();
        followers.extend(ends_pauses.then_some(AFTER_BARRIERS));
        followers.sort_unstable();
        followers.dedup();
        let cases: Vec<_> = followers.into_iter().map(|next| (next, self.sweeps[next])).collect();
        builder.block = done;
        let (next, exit) = (self.next_sweep.get(builder), builder.function.add_block());
        builder.switch(next, &cases, exit);
        builder.function[exit].terminator = Terminator::Return(None);
        self.check_size(builder)
    }

    fn check_size(&self, builder: &Builder<'_>) -> Result<(), String> {
        if builder.function.insts.len() <= MAX_INSTS {
            return Ok(());
        }
        let name = self.layout.kernel.name.as_str();
        Err(format!("the kernel `{name}` exceeds {MAX_INSTS} instructions once it is split at its barriers"))
    }

    /// Emits a loop over rows around a loop along x, and leaves the builder in their body. Also
    /// returns the block after them.
    fn emit_thread_loops(
        &self,
        builder: &mut Builder<'_>,
        resumed: &[usize],
        count: Value,
    ) -> (Thread, Block) {
        let live = resumed.iter().flat_map(|&site| &self.layout.live[site]);
        let uniforms =
            live.filter_map(|value| Some((*value, self.uniform_cells.get(value)?.get(builder)))).collect();
        let [zero, one] = [0, 1].map(|value| builder.int(Type::I32, value));
        let [row, body, end, row_end, done] = [(); 5].map(|()| builder.function.add_block());
        let frame_type = builder.ty(self.frames);
        let [y, z, row_frame] =
            [Type::I32, Type::I32, frame_type].map(|ty| builder.function.add_param(row, ty));
        let [x, frame] = [Type::I32, frame_type].map(|ty| builder.function.add_param(body, ty));
        let repeat_while = |builder: &mut Builder<'_>, index, limit, block, args: &[Value], after: Block| {
            let more = builder.compare(Predicate::ULt, index, limit);
            builder.terminate(Terminator::Branch(more, [Target { block, args: args.into() }, after.into()]));
        };
        builder.jump(row, &[zero, zero, self.frames]);

        builder.block = row;
        builder.jump(body, &[zero, row_frame]);

        builder.block = end;
        let next_x = builder.binary(BinaryOp::Add, x, one);
        let next_frame = builder.offset(frame, self.layout.frame_bytes as i64);
        repeat_while(builder, next_x, self.block_dim[0], body, &[next_x, next_frame], row_end);

        builder.block = row_end;
        let [y_after, z_after] = [y, z].map(|index| builder.binary(BinaryOp::Add, index, one));
        let same_plane = builder.compare(Predicate::ULt, y_after, self.block_dim[1]);
        let (next_y, next_z) =
            (builder.select(same_plane, y_after, zero), builder.select(same_plane, z, z_after));
        repeat_while(builder, next_z, self.block_dim[2], row, &[next_y, next_z, next_frame], done);

        builder.block = body;
        (Thread { index: [x, y, z], frame, count, uniforms, end }, done)
    }
}
