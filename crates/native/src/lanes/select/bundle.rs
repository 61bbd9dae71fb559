//! Joins the loads or the stores of a struct's neighbouring fields, such as a `float4`'s, into one for each lane.

use kernc_ir::{Function, Inst, Op, Scalar, Type, Value};
use smallvec::SmallVec;

use super::address::split_offset;
use super::transfer::{QUAD, Transfer};
use super::{Lanes, Selector};
use crate::lanes::machine::Operand;
use crate::lanes::opcode as x86;
use crate::lanes::shape::Shape;

#[derive(Clone, Copy)]
struct Field {
    pointer: Value,
    offset: i32,
    size: i32,
    align: u32,
    /// The load or the store.
    access: Value,
}

impl Field {
    fn of(function: &Function, access: Value) -> Option<Self> {
        let Inst { op: Op::Load(how) | Op::Store(how), args, ty, .. } = &function[access] else {
            return None;
        };
        let size = args.get(1).map_or(*ty, |&stored| function[stored].ty).size() as i32;
        let (pointer, offset) = split_offset(function, args[0], 0);
        (!how.volatile).then_some(Self { pointer, offset, size, align: how.align, access })
    }
}

/// Two or four fields that fill 8 or 16 bytes. A load may lack the last of four.
pub(super) struct Bundle {
    fields: SmallVec<[Field; 4]>,
    ty: Type,
    is_store: bool,
}

impl Bundle {
    pub fn accesses(&self) -> impl Iterator<Item = Value> {
        self.fields.iter().map(|field| field.access)
    }

    /// The access in whose place all are done.
    pub fn anchor(&self) -> Option<Value> {
        if self.is_store { self.accesses().max() } else { self.accesses().min() }
    }
}

impl Selector<'_> {
    /// Those of the current block. Loads move only past loads, and stores only past stores to other fields.
    pub(super) fn find_bundles(&self) -> Vec<Bundle> {
        let function = self.function;
        let (mut bundles, mut run, mut is_store) = (Vec::new(), Vec::<Field>::new(), false);
        for &value in function[self.block].insts.iter().filter(|&&value| !function[value].op.is_pure()) {
            let (field, stores) = (Field::of(function, value), matches!(function[value].op, Op::Store(_)));
            let is_apart = |new: Field, old: &Field| {
                old.pointer == new.pointer
                    && old.size == new.size
                    && (old.offset - new.offset).abs() >= new.size
            };
            let goes_on = |field| !stores || (run.len() < 16 && run.iter().all(|old| is_apart(field, old)));
            if stores != is_store || !field.is_some_and(goes_on) {
                self.bundle_run(&mut run, is_store, &mut bundles);
            }
            run.extend(field);
            is_store = stores;
        }
        self.bundle_run(&mut run, is_store, &mut bundles);
        bundles
    }

    fn bundle_run(&self, run: &mut Vec<Field>, is_store: bool, bundles: &mut Vec<Bundle>) {
        run.sort_by_key(|field| (field.pointer, field.offset));
        let mut rest = &run[..];
        while let [first, ..] = rest {
            let follows = |&(field, index): &(&Field, i32)| {
                (field.pointer, field.size, field.offset)
                    == (first.pointer, first.size, first.offset + index * first.size)
            };
            let count = rest.iter().zip(0..4).take_while(follows).count();
            let spacing = self.spacing(first);
            let (count, ty) = match (first.size, count) {
                (4, 4) if spacing >= 16 => (4, QUAD),
                // The fourth is on the same page.
                (4, 3) if spacing >= 16 && first.align >= 16 && !is_store => (3, QUAD),
                (4, 2..) if spacing >= 8 => (2, Type::I64),
                (8, 2..) if spacing >= 16 => (2, QUAD),
                _ => (1, Type::VOID),
            };
            bundles.extend((count > 1).then(|| Bundle { fields: rest[..count].into(), ty, is_store }));
            rest = &rest[count..];
        }
        run.clear();
    }

    /// How far apart the lanes' fields are likely to be at least.
    fn spacing(&self, field: &Field) -> i64 {
        match self.shape(field.pointer) {
            Shape::Affine { stride, index: None } => stride.abs(),
            Shape::Affine { stride, index: Some(index) } => match self.shape(index.value) {
                Shape::Affine { stride: step, .. } => (stride + step * index.scale).abs(),
                Shape::Varying => index.scale.abs(),
            },
            Shape::Varying => field.align.into(),
        }
    }

    pub(super) fn select_bundle(&mut self, bundle: &Bundle) {
        let Field { pointer, offset, size, .. } = bundle.fields[0];
        if bundle.is_store {
            let fields: SmallVec<[Lanes; 4]> =
                bundle.accesses().map(|it| self.lanes(self.function[it].args[1])).collect();
            let data = self.interleaved(&fields, size).map(|it| self.vector_reg(it));
            return self.transfer(
                Transfer { ty: bundle.ty, data, is_store: true, align: 1 },
                pointer,
                offset,
            );
        }
        let transfer = self.new_load(bundle.ty, 1);
        self.transfer(transfer, pointer, offset);
        let fields = self.separated(transfer.data.map(Operand::from), bundle.ty.scalar, size);
        bundle.accesses().zip(fields).for_each(|(access, lanes)| self.define(access, lanes));
    }

    /// The vectors of a transfer, given those of its fields.
    fn interleaved(&mut self, fields: &[Lanes], size: i32) -> [Operand; 4] {
        match (fields, size) {
            (&[x, y], 4) => {
                let [x, y] = [x, y].map(|it| self.unary_with(x86::VPERMQ, it[0], 0xd8));
                let [low, high] = self.unpacked(false, x, y);
                [low, high, low, high]
            }
            (&[x, y], _) => {
                let [x, y] = [x, y].map(|it| self.crossed(it));
                let ([a, b], [c, d]) = (self.unpacked(true, x[0], y[0]), self.unpacked(true, x[1], y[1]));
                [a, b, c, d]
            }
            _ => self.transposed(std::array::from_fn(|index| fields[index][0])),
        }
    }

    /// The reverse.
    fn separated(&mut self, [a, b, c, d]: [Operand; 4], whole: Scalar, size: i32) -> SmallVec<[Lanes; 4]> {
        match (whole, size) {
            (Scalar::I64, _) => {
                [0x88, 0xdd].into_iter().map(|picks| [self.dwords_of([a, b], picks); 2]).collect()
            }
            (_, 8) => {
                let (first, second) = (self.unpacked(true, a, b), self.unpacked(true, c, d));
                (0..2).map(|field| self.crossed([first[field], second[field]])).collect()
            }
            _ => self.transposed([a, b, c, d]).map(|it| [it; 2]).into(),
        }
    }

    /// Alternates the elements of the two, within each 128 bits.
    fn unpacked(&mut self, is_long: bool, a: Operand, b: Operand) -> Lanes {
        x86::VUNPCKPS.map(|opcode| self.vector(opcode.double(is_long), a, b))
    }

    /// Their lower 128 bits, and their upper.
    fn crossed(&mut self, [a, b]: Lanes) -> Lanes {
        [0x20, 0x31].map(|picks| self.vector_with(x86::VPERM2I128, a, b, picks))
    }

    /// Within each 128 bits.
    fn transposed(&mut self, [a, b, c, d]: [Operand; 4]) -> [Operand; 4] {
        let (first, second) = (self.unpacked(false, a, b), self.unpacked(false, c, d));
        let [[x, y], [z, w]] = [0, 1].map(|half| self.unpacked(true, first[half], second[half]));
        [x, y, z, w]
    }
}
