//! Appends instructions to a function.

use kernc_intern::Symbol;

use crate::{
    Access, AddressSpace, BinaryOp, Block, Conversion, Flags, Function, Inst, Intrinsic, Op, Origin,
    Predicate, Scalar, Signature, Target, Terminator, Type, UnaryOp, Value,
};

pub struct Builder<'f> {
    pub function: &'f mut Function,
    /// Where instructions go.
    pub block: Block,
    pub origin: Origin,
}

impl<'f> Builder<'f> {
    pub fn new(function: &'f mut Function) -> Self {
        Self { function, block: Function::ENTRY, origin: Origin::default() }
    }

    /// A builder that appends to `block`.
    pub fn at(function: &'f mut Function, block: Block) -> Self {
        Self { block, ..Self::new(function) }
    }

    /// Appends an instruction that exists already, and takes on its origin.
    pub fn keep(&mut self, value: Value) {
        self.origin = self.function[value].origin;
        self.function[self.block].insts.push(value);
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    pub fn push(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let value = self.function.add_inst(Inst::new(op, args, ty, self.origin));
        self.function[self.block].insts.push(value);
        value
    }

    /// Adds to the flags of `value`, and returns it.
    pub fn flag(&mut self, value: Value, flags: Flags) -> Value {
        self.function[value].flags |= flags;
        value
    }

    /// An integer, pointer or `Bool` constant in every lane, wrapped to the type's width.
    pub fn int(&mut self, ty: Type, value: i128) -> Value {
        self.push(Op::Const(value as u128 & ty.mask()), &[], ty)
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        self.push(Op::Unary(op), &[value], self.ty(value))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Op::Binary(op), &[left, right], self.ty(left))
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        self.push(Op::Compare(predicate), &[left, right], self.ty(left).with_scalar(Scalar::Bool))
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: i128) -> Value {
        let right = self.int(self.ty(left), right);
        self.binary(op, left, right)
    }

    pub fn compare_with(&mut self, predicate: Predicate, left: Value, right: i128) -> Value {
        let right = self.int(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.push(Op::Select, &[condition, then, otherwise], self.ty(then))
    }

    /// Converts, unless `value` has type `to` already.
    pub fn convert(&mut self, conversion: Conversion, value: Value, to: Type) -> Value {
        if self.ty(value) == to { value } else { self.push(Op::Convert(conversion), &[value], to) }
    }

    /// Extends or truncates an integer, or extends a `Bool`.
    pub fn resize(&mut self, value: Value, to: Type, signed: bool) -> Value {
        let conversion = match (self.ty(value).size() > to.size(), signed) {
            (true, _) => Conversion::Truncate,
            (false, true) => Conversion::SignExtend,
            (false, false) => Conversion::ZeroExtend,
        };
        self.convert(conversion, value, to)
    }

    /// Converts between integers and floats as C does. The sign of a float is ignored.
    pub fn convert_number(&mut self, value: Value, from_signed: bool, to: Type, to_signed: bool) -> Value {
        let conversion = match (self.ty(value).is_float(), to.is_float()) {
            (false, false) => return self.resize(value, to, from_signed),
            (true, true) => Conversion::FloatResize,
            (true, false) if to_signed => Conversion::FloatToSigned,
            (true, false) => Conversion::FloatToUnsigned,
            (false, true) if from_signed => Conversion::SignedToFloat,
            (false, true) => Conversion::UnsignedToFloat,
        };
        self.convert(conversion, value, to)
    }

    /// The bytes of a number or a vector as another of the same size. Three lanes take the room of four.
    pub fn reinterpret(&mut self, mut value: Value, to: Type) -> Value {
        let from = self.ty(value);
        if from.lanes == to.lanes {
            return self.convert(Conversion::Bitcast, value, to);
        }
        let padded = |ty: Type| Type { lanes: ty.lanes.next_power_of_two(), ..ty };
        if from.lanes == 3 {
            value = self.push(Op::Shuffle([0, 1, 2, 2].into()), &[value, value], padded(from));
        }
        value = self.convert(Conversion::Bitcast, value, padded(to));
        if to.lanes == 3 { self.push(Op::Shuffle([0, 1, 2].into()), &[value, value], to) } else { value }
    }

    /// A lane of a vector, or a scalar itself.
    pub fn lane(&mut self, value: Value, lane: u8) -> Value {
        let ty = self.ty(value);
        if !ty.is_vector() {
            return value;
        }
        let lane = self.int(Type::I32, lane.into());
        self.push(Op::Extract, &[value, lane], ty.element())
    }

    /// `value` in each of `lanes` lanes.
    pub fn splat(&mut self, value: Value, lanes: u8) -> Value {
        let ty = self.ty(value);
        if ty.lanes == lanes {
            value
        } else {
            self.push(Op::Compose, &vec![value; lanes.into()], Type { lanes, ..ty })
        }
    }

    /// The address of a new slot.
    pub fn slot(&mut self, size: u64, align: u32) -> Value {
        let slot = self.function.add_slot(size, align);
        self.push(Op::SlotAddress(slot), &[], Type::ptr(AddressSpace::Private))
    }

    pub fn ptr_add(&mut self, pointer: Value, bytes: Value) -> Value {
        self.push(Op::PtrAdd, &[pointer, bytes], self.ty(pointer))
    }

    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.int(Type::I64, bytes.into());
        self.ptr_add(pointer, bytes)
    }

    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        self.push(Op::Load(access), &[address], ty)
    }

    pub fn store(&mut self, address: Value, value: Value, access: Access) {
        self.push(Op::Store(access), &[address, value], Type::VOID);
    }

    /// Loads what [`Self::store_any`] has left.
    pub fn load_any(&mut self, ty: Type, address: Value, access: Access) -> Value {
        let value = self.load(ty.stored(), address, access);
        if ty.stored() == ty { value } else { self.compare_with(Predicate::Ne, value, 0) }
    }

    /// Stores a value that may be a `Bool`.
    pub fn store_any(&mut self, address: Value, value: Value, access: Access) {
        let value = self.resize(value, self.ty(value).stored(), false);
        self.store(address, value, access);
    }

    /// Calls a function that has a [plain](Signature::plain) signature.
    pub fn call(&mut self, name: Symbol, args: &[Value], result: Type) -> Value {
        let signature = Signature::plain(args.iter().map(|&arg| self.ty(arg)), result);
        self.push(Op::Call(name, Box::new(signature)), args, result)
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Type) -> Value {
        self.push(Op::Intrinsic(intrinsic), args, ty)
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.function[self.block].terminator = terminator;
    }

    pub fn jump(&mut self, block: Block, args: &[Value]) {
        self.terminate(Terminator::Jump(Target { block, args: args.into() }));
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.terminate(Terminator::Branch(condition, [then.into(), otherwise.into()]));
    }

    pub fn switch(&mut self, value: Value, cases: &[(usize, Block)], default: Block) {
        let targets = cases.iter().map(|case| case.1).chain([default]).map(Target::from).collect();
        let cases = cases.iter().map(|case| case.0 as u64).collect();
        self.terminate(Terminator::Switch { value, cases, targets });
    }
}
