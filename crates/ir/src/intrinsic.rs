//! Operations that a target implements in its own way. Each comment lists the arguments.

use kernc_intern::Symbol;

use crate::{MemoryScope, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// A function of the OpenCL.std instruction set without pointer arguments, by its name there:
    /// `sqrt`, `fma`, `s_max`, `u_mul_hi`, `clz`, `popcount`, `cross`. It has no effect but its result.
    Math(Symbol),
    /// A function of that set that reads or writes through a pointer: `frexp`, `vstore_half_r`. The
    /// number is its literal operand, if it has one.
    MathInMemory(Symbol, Option<u32>),
    /// A conversion between numbers with a stated rounding or saturation.
    Convert {
        from_signed: bool,
        to_signed: bool,
        saturate: bool,
        rounding: Option<Rounding>,
    },
    /// The `I64` coordinate or size along one of three dimensions.
    WorkItem(WorkItem, u8),
    /// The `I32` number of dimensions of the launch.
    WorkDimensions,
    /// The `Local` address of CUDA's `extern __shared__` memory.
    DynamicShared,
    /// Waits for the work-group's threads that have not returned, and orders these kinds of memory.
    Barrier {
        local: bool,
        global: bool,
    },
    /// A `Bool`. A barrier whose `I32` result is how many threads passed true.
    BarrierCount,
    Simt(Simt),
    Fence(Ordering, MemoryScope),
    /// OpenCL's `printf`: the `Constant` format, then the values.
    Printf,
    /// The destination, the source, the `I64` count and stride of elements of this type, an event.
    AsyncCopy(crate::Type),
    /// An `I32` count, the address of as many events.
    WaitEvents,
    /// An instruction that only OpenCL devices have, by its name in SPIR-V without the `Op`:
    /// `ImageWrite`, `ReadPipe`, `GroupIAdd`. The arguments are its operands, among which a kernel is
    /// its `Address`. The number is its literal operand, if it has one. It may have any effect.
    /// The host has a few of its own, such as `x86_cpuid`, which take the address of four registers.
    /// So has the back end for lanes: `lane_index`, `lane_ballot`, `lane_sum` and `lane_update`.
    Instruction(Symbol, Option<u32>),
    /// The value of one of SPIR-V's builtin variables that is no `WorkItem`: `SubgroupSize`.
    Variable(Symbol),
    /// An `I64` count of bytes. The address of host memory that lives until the function returns.
    Alloca,
    /// A statement starts here, and a debugger may stop, look at memory and change it.
    Statement,
    /// The address of the variable with this number in the function that it was written in, for a debugger.
    Declare(u32),
    /// A `Bool`: whether the code is for PTX. It is [resolved](crate::Function::resolve_target) before any back end.
    OnPtx,
    /// Inline PTX, with its inputs. The `I32` result only stands for it in [`Intrinsic::AssemblyOutput`].
    Assembly(Assembly),
    /// An [`Intrinsic::Assembly`]. Gives one of its outputs.
    AssemblyOutput(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Assembly {
    /// `%N` is an operand, counted through the outputs and then the inputs, and `%%` is `%`. With `%@N` for
    /// the state space of a pointer, that operand is an address in it. `%=` is a number that no other copy has.
    pub text: Symbol,
    /// The constraint of each: `h`, `r`, `l`, `f` or `d`.
    pub outputs: Symbol,
    /// Whether it may do more than compute its outputs from its inputs.
    pub is_volatile: bool,
}

/// What only a CUDA kernel does, and no back end sees. Lanes are the bits of an `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Simt {
    /// The thread's `I32` index in its flattened block.
    Rank,
    /// The lanes to wait for, an `I64`. The result is the lanes that go on together, which may be more.
    Offer,
    /// An `I32` lane. The `I64` that it gave to `Offer`, where this thread has last waited.
    Offered,
    /// The lanes to wait for, a `Bool`. Like `Offer`, but gives only the lanes that passed true.
    Vote,
    /// Waits for the lanes that can get here, and gives those that have.
    Step,
    /// An `I64` count of ticks that never falls.
    Clock,
    /// The `Global` address of what the runtime keeps for all kernels.
    Services,
    /// The `Generic` address of the thread's call stack.
    Stack,
    /// Tells the sanitizer that the thread is about to end before the kernel does.
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkItem {
    /// `threadIdx`.
    LocalId,
    /// `blockDim`.
    LocalSize,
    /// `blockIdx`.
    GroupId,
    /// `gridDim`.
    GroupCount,
    GlobalId,
    GlobalSize,
    GlobalOffset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}
