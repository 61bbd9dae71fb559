//! Makes a host function that runs one block of a kernel, with its threads as loops.
//!
//! A *region* is the code that a thread can run from the kernel's start, or from a wait, until it waits
//! again or ends. A thread's *state* names its next region: 0 the first, or else one more than the index
//! of the site that it follows.

mod layout;
mod region;
mod rounds;
mod sweeps;

use kernc_intern::Symbol;
use kernc_ir::{
    AddressSpace, Block, Builder, Conversion, Function, Global, Inlining, Linkage, Op, Passing, Signature,
    Type, Value,
};
use rustc_hash::FxHashMap;

use self::layout::{Keeping, Layout};
use crate::cell::{Cell, restore};
use crate::emit::Emit;
use crate::prepare::{LOCAL, prepare};
use crate::rename::renamed;
use crate::services::{GLOBAL, Needs};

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
}

/// `global` gives the `Local` globals that the kernel refers to.
pub fn for_cpu<'g>(
    kernel: &Function,
    global: &dyn Fn(Symbol) -> Option<&'g Global>,
) -> Result<CpuKernel, String> {
    let _span = tracing::info_span!("simt_for_cpu").entered();
    let layout = Layout::new(prepare(kernel)?, global)?;
    let mut function = Function::new(kernel.name, Linkage::Internal, takes_block(Type::VOID));
    function.inlining = Inlining::Never;
    if layout.slot_offsets.is_empty() {
        function.slots.clone_from(&layout.kernel.slots);
    }
    let builder = &mut Builder::new(&mut function);
    let launch = Launch::new(builder, &layout);
    if layout.is_uniform {
        launch.emit_sweeps(builder)?;
    } else {
        launch.emit_rounds(builder, &layout.warps)?;
    }
    Ok(CpuKernel {
        function: renamed(function),
        static_shared_bytes: layout.static_shared_bytes,
        frame_bytes: layout.frame_bytes,
        needs: layout.needs,
    })
}

fn takes_block(result: Type) -> Signature {
    Signature { params: vec![Passing::Value(Type::PTR)], result: Passing::Value(result), named_params: None }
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
}

/// What a region needs to know about the thread that runs it.
struct Thread {
    index: [Value; 3],
    rank: Value,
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
    fn new(builder: &mut Builder<'_>, layout: &'l Layout) -> Self {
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
        let [grid_dim, block_dim, block_idx] = [field::GRID_DIM, field::BLOCK_DIM, field::BLOCK_IDX]
            .map(|start| [0, 4, 8].map(|offset| builder.load_at(Type::I32, block, start + offset)));
        let mut uniform_cells = FxHashMap::default();
        for &value in layout.live.iter().flatten().filter(|&&value| layout.keeping(value) == Keeping::Once) {
            uniform_cells.entry(value).or_insert_with(|| Cell::new(builder, layout.kernel[value].ty));
        }
        let records = builder.slot(layout.warps.variable.size, layout.warps.variable.align);
        let records = builder.convert(Conversion::AddressSpace, records, Type::PTR);
        let count = Cell::new(builder, Type::I32);
        count.set_int(builder, 0);
        Self {
            layout,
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
        }
    }
}
