//! Vector loads and stores, copies, and the string functions.

use kernc_intern::Symbol;
use kernc_ir::{
    Access, BinaryOp, Conversion, Intrinsic, Op, Predicate, Rounding, Target, Terminator, Type, Value, Values,
};
use kernc_source::Side;

use super::{Call, control};

/// The address of the vector that the last two arguments name, as an index and a pointer.
fn vector_address(call: &mut Call, lanes: u8) -> Value {
    let last = call.args.len() - 1;
    let is_aligned = matches!(call.stem(), "vloada_half" | "vstorea_half");
    let stride = if is_aligned { lanes.next_power_of_two() } else { lanes };
    let stride = u32::from(stride) * call.pointee(last).size();
    let bytes = call.builder.binary_with(BinaryOp::Mul, call.args[last - 1], stride.into());
    call.builder.ptr_add(call.args[last], bytes)
}

/// Three lanes go one by one, here and in [`store`]: as a vector they would take the room of four.
pub(crate) fn load(call: &mut Call) -> Option<Value> {
    let ty = call.result();
    let (address, size) = (vector_address(call, ty.lanes), ty.element().size());
    if ty.lanes != 3 {
        return Some(call.load(ty, address, Access::aligned(size)));
    }
    let lanes = [0, 1, 2].map(|lane| {
        let address = call.offset(address, lane * i64::from(size));
        call.read(ty.element(), address)
    });
    Some(call.push(Op::Compose, &lanes, ty))
}

pub(crate) fn store(call: &mut Call) -> Option<Value> {
    let [vector] = call.args();
    let ty = call.ty(vector);
    let (address, size) = (vector_address(call, ty.lanes), ty.element().size());
    if ty.lanes != 3 {
        call.store(address, vector, Access::aligned(size));
        return None;
    }
    for lane in 0..3 {
        let (address, value) =
            (call.offset(address, i64::from(lane) * i64::from(size)), call.lane(vector, lane));
        call.write(address, value);
    }
    None
}

/// The library's instructions work on devices without `half` arithmetic, unlike a load and a conversion.
pub(crate) fn load_half(call: &mut Call) -> Option<Value> {
    let ty = call.result();
    let args = [call.int(Type::I64, 0), vector_address(call, ty.lanes)];
    let (name, lanes) =
        if ty.is_vector() { ("vload_halfn", Some(ty.lanes.into())) } else { ("vload_half", None) };
    Some(call.intrinsic(Intrinsic::MathInMemory(Symbol::new(name), lanes), &args, ty))
}

pub(crate) fn store_half(call: &mut Call) -> Option<Value> {
    let [vector] = call.args();
    let ty = call.ty(vector);
    let args = [vector, call.int(Type::I64, 0), vector_address(call, ty.lanes)];
    // The numbers of SPIR-V's FPRoundingMode.
    let mode = call.builtin.found.variant.rounding.map(|rounding| match rounding {
        Rounding::NearestEven => 0,
        Rounding::TowardZero => 1,
        Rounding::Up => 2,
        Rounding::Down => 3,
    });
    let name = match (ty.is_vector(), mode) {
        (false, None) => "vstore_half",
        (false, Some(_)) => "vstore_half_r",
        (true, None) => "vstore_halfn",
        (true, Some(_)) => "vstore_halfn_r",
    };
    call.intrinsic(Intrinsic::MathInMemory(Symbol::new(name), mode), &args, Type::VOID);
    None
}

pub(crate) fn async_copy(call: &mut Call) -> Option<Value> {
    let mut args = Values::from(call.args);
    if call.stem() == "async_work_group_copy" {
        args.insert(3, call.int(Type::I64, 1));
    }
    Some(call.builder.intrinsic(Intrinsic::AsyncCopy(call.pointee(0)), &args, call.result()))
}

pub(crate) fn wait_events(call: &mut Call) -> Option<Value> {
    call.builder.intrinsic(Intrinsic::WaitEvents, call.args, Type::VOID);
    None
}

pub(crate) fn alloca(call: &mut Call) -> Option<Value> {
    Some(call.builder.intrinsic(Intrinsic::Alloca, call.args, Type::PTR))
}

pub(crate) fn copy(call: &mut Call) -> Option<Value> {
    call.builder.push(Op::Copy(Access::aligned(1)), call.args, Type::VOID);
    Some(call.args[0])
}

/// A copy, with its alignment, from memory that the kernel never writes.
pub(crate) fn copy_read_only(call: &mut Call) -> Option<Value> {
    let [destination, source, size, align] = call.args();
    let align = call.constant(align).and_then(|it| u32::try_from(it).ok()).filter(|it| it.is_power_of_two());
    let copy =
        call.push(Op::Copy(Access::aligned(align.unwrap_or(1))), &[destination, source, size], Type::VOID);
    call.flag(copy, kernc_ir::Flags::READ_ONLY);
    None
}

pub(crate) fn fill(call: &mut Call) -> Option<Value> {
    let [destination, byte, size] = call.args();
    let byte = call.resize(byte, Type::I8, false);
    call.push(Op::Fill(Access::aligned(1)), &[destination, byte, size], Type::VOID);
    Some(destination)
}

pub(crate) fn copy_overlapping(call: &mut Call) -> Option<Value> {
    if call.side == Side::Host {
        return control::library(call);
    }
    let [destination, source, size] = call.args();
    let [to, from] =
        [destination, source].map(|pointer| call.convert(Conversion::PtrToInt, pointer, Type::I64));
    let is_forward = call.compare(Predicate::ULt, to, from);
    let last = call.binary_with(BinaryOp::Sub, size, 1);
    for_each_byte(call, Some(size), Type::I32, |call, index| {
        let from_end = call.binary(BinaryOp::Sub, last, index);
        let index = call.select(is_forward, index, from_end);
        let (byte, address) = (byte_at(call, source, index), call.ptr_add(destination, index));
        call.write(address, byte);
        (call.int(Type::BOOL, 0), call.int(Type::I32, 0))
    });
    Some(destination)
}

/// `memcmp`, `strcmp` or `strncmp`.
pub(crate) fn compare(call: &mut Call) -> Option<Value> {
    if call.side == Side::Host {
        return control::library(call);
    }
    Some(for_each_byte(call, call.args.get(2).copied(), Type::I32, |call, index| {
        let [left, right] = call.args().map(|pointer| {
            let byte = byte_at(call, pointer, index);
            call.resize(byte, Type::I32, false)
        });
        let mut is_done = call.compare(Predicate::Ne, left, right);
        if call.stem() != "memcmp" {
            let is_end = call.compare_with(Predicate::Eq, left, 0);
            is_done = call.binary(BinaryOp::Or, is_done, is_end);
        }
        (is_done, call.binary(BinaryOp::Sub, left, right))
    }))
}

pub(crate) fn length(call: &mut Call) -> Option<Value> {
    if call.side == Side::Host {
        return control::library(call);
    }
    Some(for_each_byte(call, None, Type::I64, |call, index| {
        let byte = byte_at(call, call.args[0], index);
        (call.compare_with(Predicate::Eq, byte, 0), index)
    }))
}

fn byte_at(call: &mut Call, pointer: Value, index: Value) -> Value {
    let address = call.ptr_add(pointer, index);
    call.read(Type::I8, address)
}

/// A loop over rising indices. `body` gives whether to stop, and the result if so. At `limit` it is zero.
fn for_each_byte(
    call: &mut Call,
    limit: Option<Value>,
    result: Type,
    body: impl FnOnce(&mut Call, Value) -> (Value, Value),
) -> Value {
    let (header, exit) = (call.function.add_block(), call.function.add_block());
    let index = call.function.add_param(header, Type::I64);
    let edge = |block, value| Target { block, args: Values::from_slice(&[value]) };
    let start = call.int(Type::I64, 0);
    call.jump(header, &[start]);
    call.block = header;
    if let Some(limit) = limit {
        let (is_end, zero) = (call.compare(Predicate::Eq, index, limit), call.int(result, 0));
        let inside = call.function.add_block();
        call.terminate(Terminator::Branch(is_end, [edge(exit, zero), inside.into()]));
        call.block = inside;
    }
    let (is_done, answer) = body(call, index);
    let next = call.binary_with(BinaryOp::Add, index, 1);
    call.terminate(Terminator::Branch(is_done, [edge(exit, answer), edge(header, next)]));
    call.block = exit;
    call.function.add_param(exit, result)
}
