//! Helpers: scalar functions that do one operation for each lane in turn, where vectors cannot.
//!
//! A helper takes the address of the frame. That starts with a row for the bits of the lanes to run, a row for
//! the results, and one for each argument. An element has 4 or 8 bytes, as in a vector.

use kernc_intern::sym;
use kernc_ir::{
    Access, AddressSpace, AtomicOp, BinaryOp, Builder, Conversion, Function, Intrinsic, Linkage, MemoryScope,
    Op, Ordering, Predicate, Signature, Target, Terminator, Type, Value,
};

use super::{LANES, is_long};

const LOCAL: Type = Type::ptr(AddressSpace::Local);
const ROW_BYTES: i32 = 8 * LANES as i32;
pub const RESULT_ROW: i32 = ROW_BYTES;
pub const MAX_ARGUMENTS: usize = 14;

pub fn argument_row(index: usize) -> i32 {
    (2 + index as i32) * ROW_BYTES
}

#[derive(PartialEq, Eq)]
pub struct Helper {
    op: Op,
    /// The type of each, with its bits if it is a constant and so has no row.
    args: Vec<(Type, Option<u128>)>,
    result: Type,
    /// Whether it is atomic on one address. Then the lanes work on a copy, and a single swap stores that.
    combines: bool,
}

impl Helper {
    /// `has_one_address` is whether the first argument is uniform.
    pub fn new(op: Op, args: Vec<(Type, Option<u128>)>, result: Type, has_one_address: bool) -> Self {
        let is_update = match op {
            Op::Atomic(op, ..) => !matches!(op, AtomicOp::Load | AtomicOp::Store),
            Op::Intrinsic(Intrinsic::Instruction(name, _)) => name == sym!("lane_update"),
            _ => false,
        };
        let combines = is_update && has_one_address && result.is_int() && args[0].0 != LOCAL;
        Self { op, args, result, combines }
    }

    pub fn function(&self) -> Function {
        let signature = Signature::plain([Type::PTR], Type::VOID);
        let mut function = Function::new(sym!("kernc.helper"), Linkage::Internal, signature);
        let builder = &mut Builder::new(&mut function);
        if self.combines {
            let [attempt, done] = [(); 2].map(|()| builder.function.add_block());
            let (frame, first) = (builder.function.params()[0], builder.int(Type::I64, 0));
            let (address, access) = (self.argument(builder, 0, first), Access::aligned(self.result.size()));
            // No other thread can see the copy, just as with a block's own memory.
            let copy = builder.offset(frame, 8);
            let copy = builder.convert(Conversion::AddressSpace, copy, LOCAL);
            builder.jump(attempt, &[]);
            builder.block = attempt;
            let old = builder.load(self.result, address, Access { volatile: true, ..access });
            builder.store(copy, old, access);
            self.for_each_lane(builder, Some(copy));
            let new = builder.load(self.result, copy, access);
            let swap = Op::Atomic(AtomicOp::CompareExchange, Ordering::Sequential, MemoryScope::System);
            let found = builder.push(swap, &[address, old, new], self.result);
            let succeeded = builder.compare(Predicate::Eq, found, old);
            builder.branch(succeeded, done, attempt);
            builder.block = done;
        } else {
            self.for_each_lane(builder, None);
        }
        builder.terminate(Terminator::Return(None));
        function
    }

    /// `address` takes the place of the first argument.
    fn for_each_lane(&self, builder: &mut Builder<'_>, address: Option<Value>) {
        let [body, after] = [(); 2].map(|()| builder.function.add_block());
        let left = builder.function.add_param(body, Type::I64);
        let lanes = builder.load(Type::I64, builder.function.params()[0], Access::aligned(8));
        builder.jump(body, &[lanes]);

        builder.block = body;
        let [zero, one] = [0, 1].map(|it| builder.int(Type::I64, it));
        let lower = builder.binary(BinaryOp::Sub, left, one);
        let rest = builder.binary(BinaryOp::And, left, lower);
        // The only `ctz` that scalar code may use is slow on AMD's processors.
        let below = builder.binary(BinaryOp::Xor, lower, rest);
        let lane = builder.intrinsic(Intrinsic::Math(sym!("popcount")), &[below], Type::I64);
        let given = usize::from(address.is_some());
        let args =
            address.into_iter().chain((given..self.args.len()).map(|it| self.argument(builder, it, lane)));
        let args: Vec<Value> = args.collect();
        let result = builder.push(self.op.clone(), &args, self.result);
        if self.result != Type::VOID {
            let address = element(builder, RESULT_ROW, self.result, lane);
            store_element(builder, address, result);
        }
        let any = builder.compare(Predicate::Ne, rest, zero);
        builder.terminate(Terminator::Branch(
            any,
            [Target { block: body, args: [rest][..].into() }, after.into()],
        ));
        builder.block = after;
    }

    fn argument(&self, builder: &mut Builder<'_>, index: usize, lane: Value) -> Value {
        match self.args[index] {
            (ty, Some(bits)) => builder.push(Op::Const(bits), &[], ty),
            (ty, None) => {
                let address = element(builder, argument_row(index), ty, lane);
                load_element(builder, address, ty)
            }
        }
    }
}

fn element(builder: &mut Builder<'_>, row: i32, ty: Type, lane: Value) -> Value {
    let shift = builder.int(Type::I64, if is_long(ty) { 3 } else { 2 });
    let offset = builder.binary(BinaryOp::Shl, lane, shift);
    let in_first_row = builder.ptr_add(builder.function.params()[0], offset);
    builder.offset(in_first_row, row.into())
}

fn load_element(builder: &mut Builder<'_>, address: Value, ty: Type) -> Value {
    if ty != Type::BOOL {
        return builder.load(ty, address, Access::aligned(ty.size()));
    }
    let (bits, zero) = (load_element(builder, address, Type::I32), builder.int(Type::I32, 0));
    builder.compare(Predicate::Ne, bits, zero)
}

fn store_element(builder: &mut Builder<'_>, address: Value, mut value: Value) {
    let ty = builder.ty(value);
    if ty == Type::BOOL {
        value = builder.resize(value, Type::I32, true);
    } else if ty.size() < 4 {
        let zero = builder.int(Type::I32, 0);
        builder.store(address, zero, Access::aligned(4));
    }
    builder.store(address, value, Access::aligned(ty.size()));
}
