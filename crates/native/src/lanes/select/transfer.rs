//! Moves an element for each lane: as a row, gathered, or lane by lane. No lane outside the mask touches memory.

use kernc_ir::{BinaryOp, Scalar, Type, Value};

use super::address::{MAX_OFFSET, split_offset};
use super::scalar::size_index;
use super::{Lanes, Selector};
use crate::lanes::machine::{Base, Inst, Memory, Operand, Reg, VECTOR_BYTES};
use crate::lanes::opcode::{self as x86, Condition, Opcode};
use crate::lanes::serial::argument_row;
use crate::lanes::shape::{Index, Shape};
use crate::lanes::{LANES, is_long};

/// Stands for 16 bytes of any kind.
pub(super) const QUAD: Type = Type::scalar(Scalar::I128);

/// A load or a store of one element for each lane.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub ty: Type,
    /// As [`Lanes`] has them. Of a `QUAD`, the first has those of the lanes 0 and 4, the next of 1 and 5, and so on.
    pub data: [Reg; 4],
    pub is_store: bool,
    pub align: u32,
}

impl Transfer {
    fn size(self) -> i64 {
        self.ty.size().into()
    }

    /// Whether x86 has masked instructions for such elements.
    fn has_masks(self) -> bool {
        matches!(self.size(), 4 | 8)
    }

    /// A narrow element is gathered with the aligned 32 bits that hold it.
    fn can_gather(self) -> bool {
        !self.is_store && (self.has_masks() || (self.size() < 4 && i64::from(self.align) >= self.size()))
    }

    pub fn lanes(self) -> [Reg; 2] {
        [self.data[0], self.data[1]]
    }

    /// Each vector, with its offset in a row.
    fn halves(self) -> impl Iterator<Item = (usize, Reg, i32)> {
        (0..=usize::from(is_long(self.ty)))
            .map(move |half| (half, self.data[half], (half * VECTOR_BYTES) as i32))
    }
}

impl Selector<'_> {
    pub(super) fn new_load(&mut self, ty: Type, align: u32) -> Transfer {
        let [a, b] = self.new_lanes(ty.size() >= 8);
        let [c, d] = if ty == QUAD { self.new_lanes(true) } else { [a, b] };
        Transfer { ty, data: [a, b, c, d], is_store: false, align }
    }

    pub(super) fn transfer(&mut self, transfer: Transfer, pointer: Value, offset: i32) {
        let Shape::Affine { stride, index } = self.shape(pointer) else {
            return self.through_pointers(transfer, pointer, offset);
        };
        let address = self.address(pointer, offset);
        match index.map(|index| (index, self.shape(index.value))) {
            None => self.strided(transfer, address, stride),
            Some((index, Shape::Affine { stride: step, .. }))
                if (step * index.scale).abs() < MAX_OFFSET / 8 =>
            {
                self.by_linear_index(transfer, address, stride, index, step);
            }
            Some((index, _)) => self.by_varying_index(transfer, address, stride, index),
        }
    }

    /// The elements are evenly spaced, unless the index wraps between the first lane and the last.
    fn by_linear_index(&mut self, transfer: Transfer, address: Memory, stride: i64, index: Index, step: i64) {
        let first = self.base(index.value);
        let (least, greatest, at_most) = match index.is_signed {
            true => (i32::MIN.into(), i32::MAX.into(), Condition::LESS_OR_EQUAL),
            false => (0, i64::from(u32::MAX), Condition::BELOW_OR_EQUAL),
        };
        let span = step * i64::from(LANES - 1);
        self.compare(first, Operand::Int(if step > 0 { greatest - span } else { least - span - 1 }), false);
        self.either(
            if step > 0 { at_most } else { at_most.opposite() },
            |this| {
                let address = this.indexed(address, index, first);
                this.strided(transfer, address, stride + step * index.scale);
            },
            |this| {
                this.by_lane(transfer, |this, lane| {
                    let steps = this.scalar_binary(BinaryOp::Mul, Type::I32, lane.into(), Operand::Int(step));
                    let value = this.scalar_binary(BinaryOp::Add, Type::I32, first, steps);
                    let address = this.indexed(address, index, value);
                    this.advanced(address, lane.into(), stride)
                });
            },
        );
    }

    /// Many indices turn out to be in a row or all the same, as with a clamp or a remainder.
    fn by_varying_index(&mut self, transfer: Transfer, address: Memory, stride: i64, index: Index) {
        let [values, _] = self.lanes(index.value);
        let (address, done) = (self.without_index(address), self.new_label());
        let (first, firsts) = (self.first_lane(Type::I32, values), self.unary(x86::VBROADCAST[0], values));
        let distances = self.vector(x86::VPSUB[0], values, firsts);
        for step in [1, 0] {
            let stride = stride + step * index.scale;
            if stride == transfer.size() || (stride == 0 && !transfer.is_store) {
                let ([expected, _], otherwise) = (self.series(0, step, false), self.new_label());
                let wrong = if step == 0 { distances } else { self.vector(x86::VPXOR, distances, expected) };
                self.test_lanes(wrong);
                self.push(Inst::Jump(Some(Condition::EQUAL.opposite()), otherwise));
                self.compare(first.into(), Operand::Int((i32::MAX as u32 - LANES).into()), false);
                self.push(Inst::Jump(Some(Condition::BELOW.opposite()), otherwise));
                let address = self.advanced(address, first.into(), index.scale);
                self.strided(transfer, address, stride);
                self.push(Inst::Jump(None, done));
                self.push(Inst::Label(otherwise));
            }
        }
        let one_by_one = |this: &mut Self| {
            this.write_row(argument_row(0), [values; 2], false);
            this.by_lane(transfer, |this, lane| {
                let value = this.row_element(Type::I32, lane);
                let address = this.indexed(address, index, value.into());
                this.advanced(address, lane.into(), stride)
            });
        };
        if !transfer.can_gather() {
            one_by_one(self);
        } else if transfer.has_masks()
            && index.is_signed
            && stride == 0
            && matches!(index.scale, 1 | 2 | 4 | 8)
        {
            self.gather(transfer, address, [values; 2], index.scale.ilog2() as u8);
        } else {
            let limit = (1_u64 << 30) / index.scale.unsigned_abs().next_power_of_two();
            let [excess, _] = self.with_bits(x86::VPAND, Type::I32, [values; 2], limit.wrapping_neg());
            self.test_lanes(excess);
            let gather = |this: &mut Self| {
                let scaled = this.times(Type::I32, [values; 2], index.scale as u64);
                let steps = this.series(0, stride, false);
                let offsets = if stride == 0 { scaled } else { this.both(x86::VPADD[0], scaled, steps) };
                this.gather(transfer, address, offsets, 0);
            };
            self.either(Condition::EQUAL, gather, one_by_one);
        }
        self.push(Inst::Label(done));
    }

    fn through_pointers(&mut self, transfer: Transfer, pointer: Value, offset: i32) {
        let (pointer, offset) = split_offset(self.function, pointer, offset);
        let (pointers, otherwise, done) = (self.lanes(pointer), self.new_label(), self.new_label());
        let (firsts, steps) =
            (self.unary(x86::VBROADCAST[1], pointers[0]), self.series(0, transfer.size(), true));
        let expected = self.both(x86::VPADD[1], [firsts; 2], steps);
        let is_in_row = self.equal(pointers, expected, true);
        self.test_for_all(is_in_row);
        self.push(Inst::Jump(Some(Condition::BELOW.opposite()), otherwise));
        let first = self.first_lane(Type::I64, firsts);
        self.strided(transfer, Memory::new(Base::Reg(first), offset), transfer.size());
        self.push(Inst::Jump(None, done));
        self.push(Inst::Label(otherwise));
        if transfer.can_gather() && transfer.has_masks() {
            self.gather(transfer, Memory::new(Base::None, offset), pointers, 0);
        } else {
            self.write_row(argument_row(0), pointers, true);
            self.by_lane(transfer, |this, lane| {
                Memory::new(Base::Reg(this.row_element(Type::I64, lane)), offset)
            });
        }
        self.push(Inst::Label(done));
    }

    /// Sets the zero flag if `bits` has none in the lanes of the mask.
    fn test_lanes(&mut self, bits: Operand) {
        let (bits, mask) = (self.vector_reg(bits), self.mask_or_all());
        self.plain(x86::VPTEST, Some(bits), None, mask, 0);
    }

    /// Sets the carry flag if `truths` holds in all lanes of the mask.
    fn test_for_all(&mut self, truths: Operand) {
        let (truths, mask) = (self.vector_reg(truths), self.mask_or_all());
        self.plain(x86::VTESTPS, Some(truths), None, mask, 0);
    }

    fn strided(&mut self, transfer: Transfer, address: Memory, stride: i64) {
        let is_row = stride == transfer.size() && transfer.ty != QUAD;
        let one_by_one = |this: &mut Self| {
            this.by_lane(transfer, |this, lane| this.advanced(address, lane.into(), stride));
        };
        let for_all = |this: &mut Self| match is_row {
            true => this.whole_row(transfer, address),
            false => this.whole_column(transfer, address, stride as i32),
        };
        match self.mask() {
            _ if stride == 0 && transfer.is_store => one_by_one(self),
            _ if stride == 0 && transfer.ty != QUAD => {
                let lanes = self.load_for_all(transfer.ty, address);
                self.assign(transfer.lanes(), [lanes; 2]);
            }
            None => for_all(self),
            // On some processors only a masked store is slow.
            Some(mask) if is_row && transfer.has_masks() && !transfer.is_store => {
                self.masked_row(transfer, address, mask);
            }
            Some(mask) => {
                let ones = self.ones();
                self.plain(x86::VTESTPS, Some(mask), None, ones, 0);
                self.either(Condition::BELOW, for_all, |this| {
                    if is_row && transfer.has_masks() {
                        this.masked_row(transfer, address, mask);
                    } else if transfer.can_gather() {
                        let (address, offsets) = (this.without_index(address), this.series(0, stride, false));
                        this.gather(transfer, address, offsets, 0);
                    } else {
                        one_by_one(this);
                    }
                });
            }
        }
    }

    fn whole_row(&mut self, transfer: Transfer, address: Memory) {
        let (size, data) = (size_index(transfer.ty), transfer.data[0]);
        match (size, transfer.is_store) {
            (4, _) => self.whole_column(transfer, address, 16),
            (0 | 1, false) => self.plain(x86::VPMOVZX_TO_DWORDS[size], Some(data), None, address, 0),
            (0 | 1, true) => {
                let (mut packed, mut opcode) = (self.packed_words(data.into()), x86::VMOVUPS_STORE.short());
                if size == 0 {
                    (packed, opcode) = (self.vector(x86::VPACKUSWB.short(), packed, packed), x86::VPEXTR[3]);
                }
                let packed = self.vector_reg(packed);
                self.plain(opcode, Some(packed), None, address, 0);
            }
            _ => {
                let opcode = if transfer.is_store { x86::VMOVUPS_STORE } else { x86::VMOVUPS };
                for (_, data, offset) in transfer.halves() {
                    self.plain(opcode, Some(data), None, address.plus(offset), 0);
                }
            }
        }
    }

    fn masked_row(&mut self, transfer: Transfer, address: Memory, mask: Reg) {
        let is_long = is_long(transfer.ty);
        let opcode =
            if transfer.is_store { x86::VMASKMOV_STORE } else { x86::VMASKMOV }[usize::from(is_long)];
        let selectors = self.selectors(mask.into(), is_long);
        for (half, data, offset) in transfer.halves() {
            let selector = self.vector_reg(selectors[half]);
            self.plain(opcode, Some(data), Some(selector), address.plus(offset), 0);
        }
    }

    /// Moves the elements of all lanes singly, 128 bits of a vector at a time.
    fn whole_column(&mut self, transfer: Transfer, address: Memory, stride: i32) {
        if transfer.ty == QUAD {
            for (data, lane) in transfer.data.into_iter().zip(0..) {
                let [low, high] = [lane, lane + 4].map(|lane| address.plus(lane * stride));
                if transfer.is_store {
                    self.plain(x86::VMOVUPS_STORE.short(), Some(data), None, low, 0);
                    self.plain(x86::VEXTRACTI128, Some(data), None, high, 1);
                } else {
                    self.plain(x86::VMOVUPS.short(), Some(data), None, low, 0);
                    self.plain(x86::VINSERTI128, Some(data), Some(data), high, 1);
                }
            }
            return;
        }
        let size = size_index(transfer.ty);
        let (count, spacing) = if is_long(transfer.ty) { (2, 1) } else { (4, 4 >> size) };
        for (half, data, _) in transfer.halves() {
            let places = |part: i32| {
                let first = 4 * half as i32 + part * count;
                (0..count).map(move |index| (address.plus((first + index) * stride), index * spacing))
            };
            if transfer.is_store {
                let upper = self.upper(data.into());
                for (part, vector) in [(0, data), (1, self.vector_reg(upper))] {
                    places(part)
                        .for_each(|(to, index)| self.plain(x86::VPEXTR[size], Some(vector), None, to, index));
                }
            } else {
                let parts = [0, 1].map(|part| {
                    places(part).fold(self.splat(0, false), |vector, (from, index)| match index {
                        0 if size >= 2 => self.unary(x86::VMOVD_FROM_SCALAR.wide(size == 3), from.into()),
                        _ => self.vector_with(x86::VPINSR[size], vector, from.into(), index as u8),
                    })
                });
                let joined = self.joined(parts);
                self.push(Inst::Move(data, joined));
            }
        }
    }

    /// `offsets` have 64 bits if `address` has no base, and otherwise 32.
    fn gather(&mut self, transfer: Transfer, address: Memory, mut offsets: Lanes, scale: u8) {
        if transfer.size() < 4 {
            return self.gather_narrow(transfer, address, offsets);
        }
        let (is_long, has_base) = (is_long(transfer.ty), address.base != Base::None);
        let mask = self.mask_or_all();
        let mut selectors = self.selectors(mask, is_long);
        match (is_long, has_base) {
            (true, true) => offsets[1] = self.upper(offsets[0]),
            (false, false) => selectors[1] = self.upper(mask),
            _ => {}
        }
        let opcode: Opcode = if has_base { x86::VGATHER_BY_DWORDS } else { x86::VGATHER_BY_QWORDS };
        let mut lanes = self.halves(&[offsets, selectors], |this, half| {
            let (zero, index) = (this.splat(0, false), Some((this.vector_reg(offsets[half]), scale)));
            let (result, selector) = (this.copy(zero, true), this.copy(selectors[half], true));
            this.plain(opcode.wide(is_long), Some(result), Some(selector), Memory { index, ..address }, 0);
            result.into()
        });
        if !is_long && !has_base {
            lanes = [self.joined(lanes); 2];
        }
        self.assign(transfer.lanes(), lanes);
    }

    fn gather_narrow(&mut self, transfer: Transfer, address: Memory, offsets: Lanes) {
        let start = self.lea(address, true).into();
        let [excess, start] =
            [3, -4].map(|bits| self.scalar_binary(BinaryOp::And, Type::I64, start, Operand::Int(bits)));
        let excess = self.broadcast(excess, false);
        let offsets = self.both(x86::VPADD[0], [excess; 2], offsets);
        let [within, aligned] = [3, !3].map(|bits| self.with_bits(x86::VPAND, Type::I32, offsets, bits));
        let (words, start) = (self.new_load(Type::I32, 4), Base::Reg(self.reg(start)));
        self.gather(words, Memory::new(start, 0), aligned, 0);
        let counts = self.shifted(x86::VPSLL[0], within, 3);
        let elements = self.both(x86::VPSRLV, words.lanes().map(Operand::from), counts);
        let elements = self.wrapped(transfer.ty, elements);
        self.assign(transfer.lanes(), elements);
    }

    /// Goes through the lanes of the mask in rising order. `locate` is given the number of each.
    fn by_lane(&mut self, transfer: Transfer, locate: impl FnOnce(&mut Self, Reg) -> Memory) {
        // The elements pass through the frame, where none is narrower than a lane.
        let in_row = if transfer.size() < 4 { Type::I32 } else { transfer.ty };
        let row = Memory::new(Base::Frame, argument_row(1));
        let exchange = |this: &mut Self| this.whole_row(Transfer { ty: in_row, ..transfer }, row);
        if transfer.is_store {
            exchange(self);
        }
        let (left, again) = (self.mask_bits(), self.new_label());
        self.push(Inst::Label(again));
        let lane = self.scalar_unary(x86::TZCNT, left.into());
        let outside = (locate(self, lane), transfer.ty);
        let inside = (self.advanced(row, lane.into(), in_row.size().into()), in_row);
        let (from, to) = if transfer.is_store { (inside, outside) } else { (outside, inside) };
        let (load, store) = match transfer.ty {
            QUAD => (x86::VMOVUPS.short(), x86::VMOVUPS_STORE.short()),
            _ => (x86::ZERO_EXTEND[size_index(from.1)], x86::STORE[size_index(to.1)]),
        };
        let element = self.new_reg(transfer.ty == QUAD);
        self.plain(load, Some(element), None, from.0, 0);
        self.plain(store, Some(element), None, to.0, 0);
        self.plain(x86::BLSR, None, Some(left), left, 0);
        self.push(Inst::Jump(Some(Condition::EQUAL.opposite()), again));
        if !transfer.is_store {
            exchange(self);
        }
    }

    /// Of the indices or pointers that are in the frame's first row of arguments.
    fn row_element(&mut self, ty: Type, lane: Reg) -> Reg {
        let place = self.advanced(Memory::new(Base::Frame, argument_row(0)), lane.into(), ty.size().into());
        self.scalar_unary(x86::ZERO_EXTEND[size_index(ty)], place.into())
    }
}
