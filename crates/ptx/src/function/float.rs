//! Floating-point arithmetic. Halves are computed as floats, which have more than twice their digits.

use std::fmt::Display;

use kernc_ir::{BinaryOp, Flags, Predicate, Scalar, Value};

use super::integer::comparison;
use super::{Emitter, Unsupported, flag};
use crate::operand::{Class, Operand, Operands, list};

impl Emitter<'_> {
    /// The qualifier of an instruction on `value`'s type that flushes subnormal numbers, if it should.
    pub(super) fn flushing(&self, value: Value) -> &'static str {
        flag(self.options.flushes_subnormals && self.ty(value).scalar == Scalar::F32, ".ftz")
    }

    pub(super) fn float(&mut self, value: Value, lane: usize) -> Operand {
        if self.ty(value).scalar != Scalar::F16 {
            return self.operand(value, lane);
        }
        let half = self.register(value, lane);
        self.computed(Class::F32, "cvt.f32.f16", &[half])
    }

    /// `opcode` lacks only its type.
    fn arithmetic(&mut self, opcode: impl Display, value: Value, args: &[Value], lane: usize) {
        let operands: Operands = args.iter().map(|&arg| self.float(arg, lane)).collect();
        let result = self.result(value, lane);
        if result.class() == Class::B16 {
            let wide = self.computed(Class::F32, format_args!("{opcode}.f32"), &operands);
            emit!(self, "cvt.rn.f16.f32 {result}, {wide}");
        } else {
            emit!(self, "{opcode}.{} {result}, {}", result.class(), list(&operands));
        }
    }

    pub(super) fn negate_float(&mut self, value: Value, lane: usize) {
        self.arithmetic(format_args!("neg{}", self.flushing(value)), value, &self.function[value].args, lane);
    }

    pub(super) fn float_binary(&mut self, op: BinaryOp, value: Value, lane: usize) {
        let inst = &self.function[value];
        // Without a rounding mode the assembler may fuse.
        let rounding = flag(!inst.flags.contains(Flags::CONTRACT), ".rn");
        let is_approximate = self.options.approximates_division && inst.ty.scalar == Scalar::F32;
        let one = if inst.ty.scalar == Scalar::F32 { 1f32.to_bits().into() } else { 1f64.to_bits() };
        let is_reciprocal = self.function.constant(inst.args[0]) == Some(one.into());
        let (opcode, rounding, args) = match op {
            BinaryOp::FAdd => ("add", rounding, &inst.args[..]),
            BinaryOp::FSub => ("sub", rounding, &inst.args[..]),
            BinaryOp::FMul => ("mul", rounding, &inst.args[..]),
            _ if is_reciprocal => ("rcp", if is_approximate { ".approx" } else { ".rn" }, &inst.args[1..]),
            _ if is_approximate && self.options.flushes_subnormals => ("div", ".approx", &inst.args[..]),
            _ => ("div", if is_approximate { ".full" } else { ".rn" }, &inst.args[..]),
        };
        self.arithmetic(format_args!("{opcode}{rounding}{}", self.flushing(value)), value, args, lane);
    }

    pub(super) fn compare_floats(&mut self, predicate: Predicate, value: Value, lane: usize) {
        let (args, result) = (&self.function[value].args, self.result(value, lane));
        let [left, right] = [0, 1].map(|index| self.float(args[index], lane));
        let (comparison, flushing) = (comparison(predicate).0, self.flushing(args[0]));
        emit!(self, "setp.{comparison}{flushing}.{} {result}, {left}, {right}", left.class());
    }

    pub(super) fn float_math(&mut self, name: &str, value: Value, lane: usize) -> Result<(), Unsupported> {
        let (args, ty) = (&self.function[value].args, self.ty(value));
        let (flushing, is_single) = (self.flushing(value), ty.scalar == Scalar::F32);
        let (opcode, ending) = match name {
            "copysign" => {
                self.arithmetic("copysign", value, &[args[1], args[0]], lane);
                return Ok(());
            }
            "fma" => ("fma.rn", ""),
            "sqrt" if is_single && self.options.approximates_sqrt => ("sqrt.approx", ""),
            "sqrt" => ("sqrt.rn", ""),
            "fabs" => ("abs", ""),
            "fmin" => ("min", ""),
            "fmax" => ("max", ""),
            "floor" | "ceil" | "trunc" | "rint" => {
                let opcode = match name {
                    "floor" => "cvt.rmi",
                    "ceil" => "cvt.rpi",
                    "trunc" => "cvt.rzi",
                    _ => "cvt.rni",
                };
                (opcode, if ty.scalar == Scalar::F64 { ".f64" } else { ".f32" })
            }
            _ => {
                let opcode = match name {
                    "native_recip" => "rcp",
                    "native_rsqrt" => "rsqrt",
                    "native_exp2" if is_single => "ex2",
                    "native_log2" if is_single => "lg2",
                    "native_sin" if is_single => "sin",
                    "native_cos" if is_single => "cos",
                    _ => return Err(format!("the function '{name}' of '{ty}'")),
                };
                self.arithmetic(format_args!("{opcode}.approx.ftz"), value, args, lane);
                return Ok(());
            }
        };
        self.arithmetic(format_args!("{opcode}{flushing}{ending}"), value, args, lane);
        Ok(())
    }
}
