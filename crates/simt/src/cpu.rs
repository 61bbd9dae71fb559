//! Makes a host function that runs one block of a kernel, with its threads as loops.
//!
//! A *region* is the code that a thread can run from the kernel's start, or from a wait, until it waits
//! again or ends. A thread's *state* names its next region: 0 the first, or else one more than the index
//! of the site that it follows.

mod atomics;
mod interleave;
mod lanes;
mod layout;
mod region;
mod rounds;
mod sweeps;
mod updates;

use kernc_intern::Symbol;
use kernc_ir::{
    AddressSpace, Block, Builder, Conversion, Function, Global, Inlining, Intrinsic, Linkage, Op, Passing,
    Signature, SlotData, Type, Value, run_pass, verify_after,
};
use rustc_hash::FxHashMap;

use self::atomics::unlock_shared_atomics;
use self::lanes::Lanes;
pub use self::lanes::unify_latches;
use self::layout::{Keeping, Layout, padded_size};
use self::updates::Updates;
use crate::cell::{Cell, restore};
use crate::emit::Emit;
use crate::prepare::{LOCAL, Prepared, prepare};
use crate::rename::renamed;
use crate::services::{GLOBAL, Needs};
use crate::spin::may_wait_in_loop;
use crate::split::Site;

/// The offsets of the fields of the runtime's `abi::Block`.
mod field {
    pub const ARGS: i64 = 0;
    pub const STATIC_SHARED: i64 = 8;
    pub const DYNAMIC_SHARED: i64 = 16;
    pub const FRAMES: i64 = 24;
    pub const GRID_DIM: i64 = 32;
    pub const BLOCK_DIM: i64 = 44;
    pub const BLOCK_IDX: i64 = 56;
    pub const SERVICES: i64 = 72;
    pub const CLOCK: i64 = 80;
    pub const STALL: i64 = 88;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CpuKernel {
    /// Takes the address of an `abi::Block`. It has the kernel's [`cpu_symbol`](crate::cpu_symbol).
    pub function: Function,
    pub static_shared_bytes: u64,
    /// For each thread.
    pub frame_bytes: u64,
    pub needs: Needs,
    /// Whether the block's width must be a multiple of the count of lanes.
    pub needs_whole_groups: bool,
    pub updates: Updates,
}

/// `global` gives the `Local` globals that the kernel refers to.
pub fn for_cpu<'g>(
    kernel: &Function,
    global: &dyn Fn(Symbol) -> Option<&'g Global>,
) -> Result<CpuKernel, String> {
    let _span = tracing::info_span!("simt_for_cpu").entered();
    let mut kernel = run_block(prepare(kernel, global)?, global, 1)?;
    run_pass!(unlock_shared_atomics(&mut kernel.function));
    Ok(kernel)
}

/// The same for the back end that runs `lanes` threads at once. An error says why the kernel cannot run so.
pub fn for_cpu_lanes<'g>(
    kernel: &Function,
    global: &dyn Fn(Symbol) -> Option<&'g Global>,
    lanes: u32,
) -> Result<CpuKernel, String> {
    let _span = tracing::info_span!("simt_for_cpu_lanes").entered();
    let mut kernel = kernel.clone();
    let updates = run_pass!(Updates::take_from(&mut kernel));
    let prepared = prepare(&kernel, global)?;
    if prepared.needs.stacks {
        return Err("it needs a call stack".into());
    }
    if may_wait_in_loop(&prepared.kernel) {
        return Err("a loop may wait for another thread".into());
    }
    let mut kernel = CpuKernel { updates, ..run_block(prepared, global, lanes)? };
    kernel.function.name = crate::lanes_symbol(kernel.function.name);
    Ok(kernel)
}

fn run_block<'g>(
    prepared: Prepared,
    global: &dyn Fn(Symbol) -> Option<&'g Global>,
    lanes: u32,
) -> Result<CpuKernel, String> {
    let layout = Layout::new(prepared, global, lanes)?;
    let mut function = Function::new(layout.kernel.name, Linkage::Internal, takes_block(Type::VOID));
    function.inlining = Inlining::Never;
    if layout.slot_offsets.is_empty() {
        let for_all = |slot| SlotData { size: padded_size(slot).saturating_mul(lanes.into()), ..*slot };
        function.slots = layout.kernel.slots.iter().map(for_all).collect();
    }
    let builder = &mut Builder::new(&mut function);
    let launch = Launch::new(builder, &layout, lanes);
    if layout.is_uniform {
        launch.emit_sweeps(builder)?;
    } else {
        launch.emit_rounds(builder, &layout.warps)?;
    }
    verify_after("run_block", builder.function);
    Ok(CpuKernel {
        needs_whole_groups: launch.has_whole_groups(),
        function: renamed(function),
        updates: Updates::default(),
        static_shared_bytes: layout.static_shared_bytes,
        frame_bytes: layout.frame_bytes,
        needs: layout.needs,
    })
}

fn takes_block(result: Type) -> Signature {
    Signature::plain([Type::PTR], result)
}

/// Calls the runtime's function that this field of the `abi::Block` holds.
fn call_runtime(builder: &mut Builder<'_>, field: i64, result: Type) -> Value {
    let block = builder.function.params()[0];
    let function = builder.load_at(Type::PTR, block, field);
    builder.push(Op::CallIndirect(Box::new(takes_block(result))), &[block, function], result)
}

/// What is the same throughout one call of the new function.
struct Launch<'l> {
    layout: &'l Layout,
    lanes: Lanes,
    arguments: Vec<Value>,
    static_shared: Value,
    dynamic_shared: Value,
    frames: Value,
    services: Value,
    grid_dim: [Value; 3],
    block_dim: [Value; 3],
    block_idx: [Value; 3],
    /// Of the warps. They are on the stack, since they are no part of the program's shared memory.
    records: Value,
    /// How many threads have passed true to the counting barrier that they wait at.
    count: Cell,
    uniform_cells: FxHashMap<Value, Cell>,
    /// Where the threads of a sweep have stopped.
    state: Option<Cell>,
}

/// What a region needs to know about the thread that runs it.
struct Thread {
    index: [Value; 3],
    rank: Value,
    /// That of its group.
    frame: Value,
    /// The result of the counting barrier that it has waited at.
    count: Value,
    /// The kernel's uniform values, as they were before this sweep.
    uniforms: FxHashMap<Value, Value>,
    /// Goes on to the next thread. It takes this one's new state and the bit of its wait, or zeros.
    end: Block,
}

impl Thread {
    fn add_end(builder: &mut Builder<'_>) -> Block {
        let end = builder.function.add_block();
        [Type::I32, Type::I8].into_iter().for_each(|ty| _ = builder.function.add_param(end, ty));
        end
    }
}

impl<'l> Launch<'l> {
    fn new(builder: &mut Builder<'_>, layout: &'l Layout, lanes: u32) -> Self {
        let lanes = Lanes::new(builder, lanes);
        let block = builder.function.params()[0];
        let private = Type::ptr(AddressSpace::Private);
        let args = builder.load_at(Type::PTR, block, field::ARGS);
        let arguments = layout.kernel.signature.params.iter().zip(0..).map(|(passing, index)| {
            let address = builder.load_at(private, args, 8 * index);
            match passing {
                Passing::Aggregate(_) => address,
                _ => restore(builder, address, passing.value_type()),
            }
        });
        let arguments = arguments.collect();
        let [grid_dim, mut block_dim, block_idx] = [field::GRID_DIM, field::BLOCK_DIM, field::BLOCK_IDX]
            .map(|start| [0, 4, 8].map(|offset| builder.load_at(Type::I32, block, start + offset)));
        if !layout.sites.is_empty() {
            block_dim[0] = lanes.aligned(builder, block_dim[0]);
        }
        let mut uniform_cells = FxHashMap::default();
        for &value in layout.live.iter().flatten().filter(|&&value| layout.keeping(value) == Keeping::Once) {
            uniform_cells.entry(value).or_insert_with(|| lanes.common_cell(builder, layout.kernel[value].ty));
        }
        let records = builder.slot(layout.warps.variable.size, layout.warps.variable.align);
        let records = builder.convert(Conversion::AddressSpace, records, Type::PTR);
        let count = Cell::new(builder, Type::I32);
        count.set_int(builder, 0);
        Self {
            layout,
            lanes,
            arguments,
            static_shared: builder.load_at(LOCAL, block, field::STATIC_SHARED),
            dynamic_shared: builder.load_at(LOCAL, block, field::DYNAMIC_SHARED),
            frames: builder.load_at(private, block, field::FRAMES),
            services: builder.load_at(GLOBAL, block, field::SERVICES),
            grid_dim,
            block_dim,
            block_idx,
            records: builder.convert(Conversion::AddressSpace, records, LOCAL),
            count,
            uniform_cells,
            state: (layout.is_uniform && !layout.sites.is_empty())
                .then(|| lanes.common_cell(builder, Type::I32)),
        }
    }

    /// Whether every lane of a group has a thread. The runtime sees to that for a kernel that waits.
    fn has_whole_groups(&self) -> bool {
        self.lanes.count == 1 || !self.layout.sites.is_empty()
    }

    /// How many threads have passed true to the counting barrier.
    fn votes(&self, builder: &mut Builder<'_>) -> Value {
        let counts = |site: &Site| self.layout.kernel[site.wait].op == Op::Intrinsic(Intrinsic::BarrierCount);
        let own = self.count.get(builder);
        if self.layout.sites.iter().any(counts) { self.lanes.sum(builder, own) } else { own }
    }
}
