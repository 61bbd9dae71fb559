//! Helpers: scalar functions that do one operation for each lane in turn, where vectors cannot.
//!
//! A helper takes the address of the frame. That starts with a row for the bits of the lanes to run, a row for
//! the results, and one for each argument. An element has 4 or 8 bytes, as in a vector.

use kernc_intern::sym;
use kernc_ir::{
    Access, BinaryOp, Builder, Function, Intrinsic, Linkage, Op, Passing, Predicate, Signature, Target,
    Terminator, Type, Value,
};

use super::{LANES, is_long};

pub const ROW_BYTES: i32 = 8 * LANES as i32;
pub const RESULT_ROW: i32 = ROW_BYTES;
pub const MAX_ARGUMENTS: usize = 14;

pub fn argument_row(index: usize) -> i32 {
    (2 + index as i32) * ROW_BYTES
}

#[derive(PartialEq, Eq)]
pub struct Helper {
    pub op: Op,
    /// The type of each, with its bits if it is a constant and so has no row.
    pub args: Vec<(Type, Option<u128>)>,
    pub result: Type,
}

impl Helper {
    pub fn function(&self) -> Function {
        let (params, result) = (vec![Passing::Value(Type::PTR)], Passing::Value(Type::VOID));
        let signature = Signature { params, result, named_params: None };
        let mut function = Function::new(sym!("kernc.helper"), Linkage::Internal, signature);
        let (frame, body, exit) = (function.params()[0], function.add_block(), function.add_block());
        function[exit].terminator = Terminator::Return(None);
        let left = function.add_param(body, Type::I64);
        let builder = &mut Builder::new(&mut function);
        let lanes = builder.load(Type::I64, frame, Access::aligned(8));
        builder.jump(body, &[lanes]);

        builder.block = body;
        let lane = builder.intrinsic(Intrinsic::Math(sym!("ctz")), &[left], Type::I64);
        let element = |builder: &mut Builder<'_>, row: i32, ty| {
            let size = builder.int(Type::I64, if is_long(ty) { 8 } else { 4 });
            let (row, offset) =
                (builder.offset(frame, row.into()), builder.binary(BinaryOp::Mul, lane, size));
            builder.ptr_add(row, offset)
        };
        let args = self.args.iter().enumerate().map(|(index, &(ty, constant))| match constant {
            Some(bits) => builder.push(Op::Const(bits), &[], ty),
            None => {
                let address = element(builder, argument_row(index), ty);
                load_element(builder, address, ty)
            }
        });
        let args: Vec<Value> = args.collect();
        let result = builder.push(self.op.clone(), &args, self.result);
        if self.result != Type::VOID {
            let address = element(builder, RESULT_ROW, self.result);
            store_element(builder, address, result);
        }
        let [zero, one] = [0, 1].map(|it| builder.int(Type::I64, it));
        let lower = builder.binary(BinaryOp::Sub, left, one);
        let rest = builder.binary(BinaryOp::And, left, lower);
        let any = builder.compare(Predicate::Ne, rest, zero);
        builder.terminate(Terminator::Branch(
            any,
            [Target { block: body, args: [rest][..].into() }, exit.into()],
        ));
        function
    }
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
