//! The call that is being emitted, and the steps that the emitters in the submodules share.

pub(crate) mod atomic;
pub(crate) mod classify;
pub(crate) mod control;
pub(crate) mod convert;
pub(crate) mod enqueue;
pub(crate) mod group;
pub(crate) mod image;
pub(crate) mod integer;
pub(crate) mod math;
pub(crate) mod memory;
pub(crate) mod pipe;
pub(crate) mod ptx;
pub(crate) mod vector;
pub(crate) mod warp;
pub(crate) mod work_item;

use std::ops::{Deref, DerefMut};

use kernc_intern::Symbol;
use kernc_ir::{
    Access, BinaryOp, Builder, Conversion, Flags, Intrinsic, Op, Scalar, Signature, Type, Value, Values,
};
use kernc_source::Side;

use crate::Builtin;

pub(crate) struct Call<'a, 'f> {
    pub builder: &'a mut Builder<'f>,
    pub builtin: &'a Builtin,
    pub side: Side,
    pub args: &'a [Value],
}

impl<'f> Deref for Call<'_, 'f> {
    type Target = Builder<'f>;

    fn deref(&self) -> &Builder<'f> {
        self.builder
    }
}

impl DerefMut for Call<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.builder
    }
}

impl Call<'_, '_> {
    fn stem(&self) -> &'static str {
        self.builtin.found.stem
    }

    fn result(&self) -> Type {
        self.builtin.result.ir()
    }

    /// The first `N` arguments.
    fn args<const N: usize>(&self) -> [Value; N] {
        std::array::from_fn(|index| self.args[index])
    }

    /// The arguments, with each scalar spread over the lanes of the vectors among them.
    fn spread_args(&mut self) -> Values {
        let args = self.args;
        let lanes = args.iter().map(|&arg| self.ty(arg).lanes).max().unwrap_or(1);
        args.iter().map(|&arg| self.splat(arg, lanes)).collect()
    }

    /// Whether a parameter, or what it points to, is signed.
    fn is_signed(&self, param: usize) -> bool {
        self.builtin.params[param].is_signed()
    }

    fn pointee(&self, param: usize) -> Type {
        self.builtin.params[param].innermost().ir()
    }

    /// The value of a constant that is not negative, also behind conversions between integers.
    fn constant(&self, value: Value) -> Option<u128> {
        use Conversion::{SignExtend, Truncate, ZeroExtend};
        let inst = &self.function[value];
        let number = match inst.op {
            Op::Const(number) => number,
            Op::Convert(ZeroExtend) => self.constant(inst.args[0])?,
            Op::Convert(SignExtend | Truncate) if self.ty(inst.args[0]).is_int() => {
                self.constant(inst.args[0])?
            }
            _ => return None,
        };
        (number >> (inst.ty.bits() - 1) == 0).then_some(number)
    }

    /// A constant of any type, from its bits.
    fn raw(&mut self, ty: Type, bits: u128) -> Value {
        self.push(Op::Const(bits), &[], ty)
    }

    /// The bits of each lane, as an integer.
    fn bits_of(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let scalar = match ty.scalar {
            Scalar::F16 => Scalar::I16,
            Scalar::F32 => Scalar::I32,
            Scalar::F64 => Scalar::I64,
            other => other,
        };
        self.convert(Conversion::Bitcast, value, ty.with_scalar(scalar))
    }

    fn bits_to_result(&mut self, value: Value) -> Value {
        self.builder.convert(Conversion::Bitcast, value, self.result())
    }

    /// A `Bool` as the result: 1 in a scalar, all ones in a lane of a vector.
    fn truth(&mut self, holds: Value) -> Value {
        let ty = self.result();
        self.resize(holds, ty, ty.is_vector())
    }

    /// Combines the lanes, from the first to the last.
    fn reduce(&mut self, op: BinaryOp, vector: Value) -> Value {
        let first = self.lane(vector, 0);
        (1..self.ty(vector).lanes).fold(first, |sum, lane| {
            let next = self.lane(vector, lane);
            self.binary(op, sum, next)
        })
    }

    fn math(&mut self, name: &str, args: &[Value], ty: Type) -> Value {
        self.intrinsic(Intrinsic::Math(Symbol::new(name)), args, ty)
    }

    fn instruction(&mut self, name: &str, args: &[Value], ty: Type) -> Value {
        self.intrinsic(Intrinsic::Instruction(Symbol::new(name), None), args, ty)
    }

    /// An instruction that gives the call's result, if it has one.
    fn finish_with(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let ty = self.result();
        let result = self.instruction(name, args, ty);
        (ty != Type::VOID).then_some(result)
    }

    /// An instruction that gives a `Bool`, as the call's result.
    fn ask(&mut self, name: &str, args: &[Value]) -> Value {
        let holds = self.instruction(name, args, Type::BOOL);
        self.truth(holds)
    }

    fn read(&mut self, ty: Type, address: Value) -> Value {
        self.load(ty, address, Access::aligned(ty.size()))
    }

    fn write(&mut self, address: Value, value: Value) {
        self.builder.store(address, value, Access::aligned(self.ty(value).size()));
    }

    /// Calls a function of the host's C library.
    fn library(&mut self, name: &str, args: &[Value], result: Type) -> Value {
        let signature = Signature {
            named_params: self.builtin.variadic.then_some(self.builtin.params.len() as u32),
            ..Signature::plain(args.iter().map(|&arg| self.ty(arg)), result)
        };
        let call = self.push(Op::Call(Symbol::new(name), Box::new(signature)), args, result);
        if result.is_float() { self.flag(call, Flags::LIBRARY) } else { call }
    }
}
