//! `--sanitize`: makes device code tell the runtime's `sanitizer.rs` of each access to memory and each wait.

use kernc_intern::Symbol;
use kernc_ir::{
    AddressSpace, AtomicOp, Block, Builder, Function, Global, Inst, Intrinsic, Op, Ordering, Point, Position,
    Simt, Type, Value,
};

use crate::emit::Emit;
use crate::flow::returning_blocks;
use crate::rename::device_name;
use crate::rewrite::prepend;
use crate::services::GLOBAL;
use crate::wait::Wait;

/// The runtime's `abi::ACCESS_` constants.
mod kind {
    pub const READS: u32 = 1;
    pub const WRITES: u32 = 2;
    pub const IS_SIGNAL: u32 = 4;
}

/// The device heap, in `kernc/cuda_services.h`. Its own accesses lie outside what it hands out.
const ALLOCATE: &str = "__kernc_heap_allocate";
const FREE: &str = "__kernc_heap_free";

/// A report's text is a constant whose name is one of these, and then the text itself.
const PLACE: &str = "kernc.place:";
const KERNEL: &str = "kernc.kernel:";

/// Gives a variable's size, or 0 if only the runtime knows it.
type Sizes<'s> = &'s dyn Fn(Symbol) -> u64;

/// The constant of this name on the CPU device, if it is a report's text.
pub fn report_text(name: Symbol, demangle: impl Fn(Symbol) -> String) -> Option<Global> {
    let own = device_name(name)?;
    let kernel = || own.strip_prefix(KERNEL).map(|kernel| demangle(Symbol::new(kernel)));
    let bytes: Vec<u8> =
        own.strip_prefix(PLACE).map(String::from).or_else(kernel)?.bytes().chain([0]).collect();
    Some(Global::constant(name, AddressSpace::Global, bytes, 1))
}

/// Notes that a thread which ends after `block` skips no barrier by that.
pub(crate) fn leave(kernel: &mut Function, block: Block) {
    if kernel.is_sanitized {
        Builder::at(kernel, block).intrinsic(Intrinsic::Simt(Simt::Leave), &[], Type::VOID);
    }
}

/// The kernel's waits are explicit, and are still those that the source has asked for.
pub(crate) fn watch_kernel(kernel: &mut Function, size_of: Sizes) {
    watch(kernel, size_of);
    prepend(kernel, |builder| {
        let name = format!("{KERNEL}{}", builder.function.name);
        let args = [builder.rank(), text(builder, name)];
        tell(builder, "start", &args);
    });
    for block in returning_blocks(kernel) {
        tell(&mut Builder::at(kernel, block), "end", &[]);
    }
}

/// A device function that is still called after inlining.
pub(crate) fn watch_function(function: &mut Function) {
    if !manages_heap(function.name) {
        watch(function, &|_| 0);
    }
}

fn watch(function: &mut Function, size_of: Sizes) {
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let builder = &mut Builder::at(function, block);
        for value in insts {
            let inst = builder.function[value].clone();
            builder.origin = inst.origin;
            if inst.op == Op::Intrinsic(Intrinsic::Simt(Simt::Leave)) {
                tell(builder, "leave", &[]);
                continue;
            }
            before(builder, &inst, size_of);
            builder.keep(value);
            match (&inst.op, Wait::of(&inst.op)) {
                (_, Some(Wait::Meeting)) => resume(builder, Some(inst.args[0])),
                (_, Some(Wait::Step)) => resume(builder, Some(value)),
                (_, Some(Wait::Barrier | Wait::Pause)) => resume(builder, None),
                (&Op::Call(name, _), _) if is_named(name, ALLOCATE) => {
                    tell(builder, "allocated", &[value, inst.args[1]])
                }
                _ => {}
            }
        }
    }
}

fn before(builder: &mut Builder<'_>, inst: &Inst, size_of: Sizes) {
    let args = &inst.args;
    let signal = |is_signal: bool| if is_signal { kind::IS_SIGNAL } else { 0 };
    let bytes = |builder: &mut Builder<'_>, ty: Type| builder.int(Type::I64, ty.size().into());
    match inst.op {
        Op::Load(access) => {
            let size = bytes(builder, inst.ty);
            check(builder, args[0], size, kind::READS | signal(access.volatile), size_of);
        }
        Op::Store(access) => {
            let size = bytes(builder, builder.ty(args[1]));
            check(builder, args[0], size, kind::WRITES | signal(access.volatile), size_of);
        }
        Op::Copy(access) => {
            check(builder, args[1], args[2], kind::READS | signal(access.volatile), size_of);
            check(builder, args[0], args[2], kind::WRITES | signal(access.volatile), size_of);
        }
        Op::Fill(access) => check(builder, args[0], args[2], kind::WRITES | signal(access.volatile), size_of),
        Op::Atomic(op, ordering, _) => {
            if ordering != Ordering::Relaxed {
                tell(builder, "fence", &[]);
            }
            let kind = match op {
                AtomicOp::Load => kind::READS,
                AtomicOp::Store => kind::WRITES,
                _ => kind::READS | kind::WRITES,
            };
            let size = bytes(builder, args.get(1).map_or(inst.ty, |&operand| builder.ty(operand)));
            check(builder, args[0], size, kind | kind::IS_SIGNAL, size_of);
        }
        Op::Intrinsic(Intrinsic::Fence(..)) => tell(builder, "fence", &[]),
        Op::Call(name, _) if is_named(name, FREE) => {
            let site = site(builder);
            tell(builder, "free", &[args[1], site]);
        }
        ref op => match Wait::of(op) {
            Some(Wait::Barrier) => {
                let site = site(builder);
                tell(builder, "barrier", &[site]);
            }
            Some(Wait::Meeting | Wait::Step) => tell(builder, "meeting", &[]),
            Some(Wait::Pause) | None => {}
        },
    }
}

/// Where the variable is known, the access must stay in it, and not merely in valid memory.
fn check(builder: &mut Builder<'_>, address: Value, size: Value, kind: u32, size_of: Sizes) {
    let base = builder.function.base_of(address);
    let (object, object_size) = match builder.function[base].op {
        Op::SlotAddress(slot) => (base, builder.function.slots[slot.index()].size),
        Op::Address(name) => (base, size_of(name)),
        Op::Intrinsic(Intrinsic::DynamicShared) => (base, 0),
        _ => (builder.int(Type::PTR, 0), 0),
    };
    let (kind, object_size) =
        (builder.int(Type::I32, kind.into()), builder.int(Type::I64, object_size.into()));
    let site = site(builder);
    tell(builder, "access", &[address, size, kind, object, object_size, site]);
}

/// The text for the builder's origin.
fn site(builder: &mut Builder<'_>) -> Value {
    let name = match builder.origin.location().map(|location| location.point) {
        Some(Point::Fixed(Position { file, line, column })) => format!("{PLACE}{file}:{line}:{column}"),
        _ => format!("{PLACE}kernc"),
    };
    text(builder, name)
}

fn text(builder: &mut Builder<'_>, name: String) -> Value {
    builder.push(Op::Address(Symbol::new(&name)), &[], GLOBAL)
}

/// Such a call must stay one until it is watched.
pub(crate) fn calls_heap(op: &Op) -> bool {
    matches!(op, &Op::Call(callee, _) if manages_heap(callee))
}

fn manages_heap(function: Symbol) -> bool {
    is_named(function, ALLOCATE) || is_named(function, FREE)
}

/// `function` is a link name.
fn is_named(function: Symbol, name: &str) -> bool {
    function.as_str().contains(name)
}

/// Another thread may have run. `lanes` are those that this one has met.
fn resume(builder: &mut Builder<'_>, lanes: Option<Value>) {
    let args = [builder.rank(), lanes.unwrap_or_else(|| builder.int(Type::I32, 0))];
    tell(builder, "resume", &args);
}

fn tell(builder: &mut Builder<'_>, event: &str, args: &[Value]) {
    builder.call(Symbol::new(&format!("__kernc_sanitize_{event}")), args, Type::VOID);
}
