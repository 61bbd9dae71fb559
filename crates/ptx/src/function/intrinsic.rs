//! Special registers and barriers, and the way to the other intrinsics.

use kernc_ir::{Intrinsic, Simt, Value, WorkItem};

use super::convert::Rounded;
use super::{Emitter, Unsupported};
use crate::SERVICES_POINTER;
use crate::operand::{Class, Operand};

impl Emitter<'_> {
    pub(super) fn intrinsic(&mut self, value: Value, intrinsic: Intrinsic) -> Result<(), Unsupported> {
        let (args, ty, result) = (&self.function[value].args, self.ty(value), self.result(value, 0));
        let mut lanes = 0..usize::from(ty.lanes);
        match intrinsic {
            Intrinsic::Math(name) if ty.is_float() => {
                lanes.try_for_each(|it| self.float_math(name.as_str(), value, it))?
            }
            Intrinsic::Math(name) => lanes.try_for_each(|it| self.integer_math(name.as_str(), value, it))?,
            Intrinsic::Convert { from_signed, to_signed, saturate, rounding } => {
                let is_signed = if ty.is_int() { to_signed } else { from_signed };
                lanes.for_each(|lane| {
                    self.round(Rounded { is_signed, saturates: saturate, rounding }, value, lane)
                });
            }
            Intrinsic::WorkItem(item, axis) if let Some(word) = self.coordinate(item, axis) => {
                self.resize(result, word, 32, false)
            }
            Intrinsic::Simt(Simt::Rank) => {
                let [x, y, z] = [0, 1, 2].map(|axis| self.special_register("tid", axis));
                let [width, height] = [0, 1].map(|axis| self.special_register("ntid", axis));
                let row = self.computed(Class::B32, "mad.lo.s32", &[z, height, y]);
                emit!(self, "mad.lo.s32 {result}, {row}, {width}, {x}");
            }
            Intrinsic::Simt(Simt::Clock) => emit!(self, "mov.u64 {result}, %clock64"),
            Intrinsic::Simt(Simt::Services) => {
                self.code.uses_services = true;
                emit!(self, "ld.global.u64 {result}, [{SERVICES_POINTER}]");
                emit!(self, "cvta.to.global.u64 {result}, {result}");
            }
            Intrinsic::DynamicShared => self.take_address(value),
            Intrinsic::Barrier { .. } => emit!(self, "bar.sync 0"),
            Intrinsic::BarrierCount => {
                emit!(self, "bar.red.popc.u32 {result}, 0, {}", self.register(args[0], 0))
            }
            Intrinsic::Fence(_, scope) => self.fence(scope),
            Intrinsic::Assembly(assembly) => self.assembly(value, assembly)?,
            Intrinsic::AssemblyOutput(index) => self.assembly_output(value, index),
            _ => return Err(format!("the operation '{intrinsic}'")),
        }
        Ok(())
    }

    /// One of those that CUDA has.
    pub(super) fn coordinate(&mut self, item: WorkItem, axis: u8) -> Option<Operand> {
        let name = match item {
            WorkItem::LocalId => "tid",
            WorkItem::LocalSize => "ntid",
            WorkItem::GroupId => "ctaid",
            WorkItem::GroupCount => "nctaid",
            WorkItem::GlobalId | WorkItem::GlobalSize | WorkItem::GlobalOffset => return None,
        };
        Some(self.special_register(name, axis))
    }

    fn special_register(&mut self, name: &str, axis: u8) -> Operand {
        let word = self.temporary(Class::B32);
        emit!(self, "mov.u32 {word}, %{name}.{}", ['x', 'y', 'z'][usize::from(axis)]);
        word
    }
}
