//! Short ways to write the code that the transforms add.

use kernc_intern::Symbol;
use kernc_ir::{
    BinaryOp, Builder, Intrinsic, Predicate, Simt, Target, Terminator, Type, UnaryOp, Value, WorkItem,
};

use crate::cell::{restore, save};

pub trait Emit {
    /// The address of the element with this `I32` index.
    fn element(&mut self, array: Value, index: Value, element_bytes: u64) -> Value;
    fn load_at(&mut self, ty: Type, base: Value, offset: i64) -> Value;
    fn store_at(&mut self, base: Value, offset: i64, value: Value);
    /// Runs what `emit` adds only if `condition` holds.
    fn when(&mut self, condition: Value, emit: impl FnOnce(&mut Self));
    /// Runs what `emit` adds for each bit that is set in `bits`, given its index and the bit itself.
    fn for_each_bit(&mut self, bits: Value, emit: impl FnOnce(&mut Self, Value, Value));
    fn lowest_lane(&mut self, lanes: Value) -> Value;
    /// The bits of `lanes` that are not in `removed`.
    fn without(&mut self, lanes: Value, removed: Value) -> Value;
    /// The thread's `I32` index in its flattened block.
    fn rank(&mut self) -> Value;
    /// The `I32` size of the block along each dimension.
    fn block_dim(&mut self) -> [Value; 3];
    fn product(&mut self, sizes: [Value; 3]) -> Value;
}

impl Emit for Builder<'_> {
    fn element(&mut self, array: Value, index: Value, element_bytes: u64) -> Value {
        let index = self.resize(index, Type::I64, false);
        let offset = self.binary_with(BinaryOp::Mul, index, element_bytes.into());
        self.ptr_add(array, offset)
    }

    fn load_at(&mut self, ty: Type, base: Value, offset: i64) -> Value {
        let address = self.offset(base, offset);
        restore(self, address, ty)
    }

    fn store_at(&mut self, base: Value, offset: i64, value: Value) {
        let address = self.offset(base, offset);
        save(self, address, value);
    }

    fn when(&mut self, condition: Value, emit: impl FnOnce(&mut Self)) {
        let [then, after] = [(); 2].map(|()| self.function.add_block());
        self.branch(condition, then, after);
        self.block = then;
        emit(self);
        self.jump(after, &[]);
        self.block = after;
    }

    fn for_each_bit(&mut self, bits: Value, emit: impl FnOnce(&mut Self, Value, Value)) {
        let [body, after] = [(); 2].map(|()| self.function.add_block());
        let left = self.function.add_param(body, Type::I32);
        let go_on = |this: &mut Self, lanes| {
            let any = this.compare_with(Predicate::Ne, lanes, 0);
            let again = Target { block: body, args: [lanes][..].into() };
            this.terminate(Terminator::Branch(any, [again, after.into()]));
        };
        go_on(self, bits);
        self.block = body;
        let (lane, negated) = (self.lowest_lane(left), self.unary(UnaryOp::Neg, left));
        let bit = self.binary(BinaryOp::And, left, negated);
        emit(self, lane, bit);
        let lower = self.binary_with(BinaryOp::Sub, left, 1);
        let rest = self.binary(BinaryOp::And, left, lower);
        go_on(self, rest);
        self.block = after;
    }

    fn lowest_lane(&mut self, lanes: Value) -> Value {
        self.intrinsic(Intrinsic::Math(Symbol::new("ctz")), &[lanes], Type::I32)
    }

    fn without(&mut self, lanes: Value, removed: Value) -> Value {
        let kept = self.unary(UnaryOp::Not, removed);
        self.binary(BinaryOp::And, lanes, kept)
    }

    fn rank(&mut self) -> Value {
        self.intrinsic(Intrinsic::Simt(Simt::Rank), &[], Type::I32)
    }

    fn block_dim(&mut self) -> [Value; 3] {
        [0, 1, 2].map(|dimension| {
            let size = self.intrinsic(Intrinsic::WorkItem(WorkItem::LocalSize, dimension), &[], Type::I64);
            self.resize(size, Type::I32, false)
        })
    }

    fn product(&mut self, [x, y, z]: [Value; 3]) -> Value {
        let plane = self.binary(BinaryOp::Mul, x, y);
        self.binary(BinaryOp::Mul, plane, z)
    }
}

/// With `2^RECIPROCAL_BITS / d` rounded up, a product and a shift divide exactly by `d`, for all
/// numbers up to 1024: CUDA's limit on the threads of a block.
const RECIPROCAL_BITS: i128 = 20;

/// Gives a thread's three indices from its rank in the block. The real divisions are the same for all.
pub struct Unflatten([(Value, Value); 2]);

impl Unflatten {
    pub fn new(builder: &mut Builder<'_>, [width, height, _]: [Value; 3]) -> Self {
        Self([width, height].map(|divisor| {
            let almost = builder.int(Type::I32, (1 << RECIPROCAL_BITS) - 1);
            let floor = builder.binary(BinaryOp::UDiv, almost, divisor);
            (divisor, builder.binary_with(BinaryOp::Add, floor, 1))
        }))
    }

    pub fn indices(&self, builder: &mut Builder<'_>, rank: Value) -> [Value; 3] {
        let mut rest = rank;
        let [x, y] = self.0.map(|(divisor, reciprocal)| {
            let scaled = builder.binary(BinaryOp::Mul, rest, reciprocal);
            let quotient = builder.binary_with(BinaryOp::LShr, scaled, RECIPROCAL_BITS);
            let whole = builder.binary(BinaryOp::Mul, quotient, divisor);
            builder.binary(BinaryOp::Sub, std::mem::replace(&mut rest, quotient), whole)
        });
        [x, y, rest]
    }
}
