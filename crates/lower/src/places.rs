//! Places: finding them, and reading and writing scalars and vectors in them.

use kernc_ir::{Access, AddressSpace, BinaryOp, Conversion, Flags, Intrinsic, Op, Predicate, Type, Value};
use kernc_sema::{self as sema, Bits, ExprId, ExprKind, Storage, Ty, Variable};
use smallvec::SmallVec;

use crate::function::Lowering;
use crate::types::space_of;
use crate::{function_symbol, variable_symbol};

#[derive(Clone)]
pub(crate) struct Place {
    /// In the address space where the object really is.
    pub pointer: Value,
    pub access: Access,
    pub selection: Selection,
}

/// Which part of the memory at the pointer is meant.
#[derive(Clone)]
pub(crate) enum Selection {
    Whole,
    Bits(Bits),
    /// Of a vector of this type. A lane past its end holds nothing.
    Lanes(Type, SmallVec<[u8; 16]>),
}

impl Place {
    pub fn new(pointer: Value, align: u32) -> Self {
        Self { pointer, access: Access::aligned(align), selection: Selection::Whole }
    }

    /// The place at `pointer`, which is some multiple of `step` bytes from this one.
    pub fn moved(&self, pointer: Value, step: u64) -> Self {
        let align = 1 << self.access.align.trailing_zeros().min(step.trailing_zeros());
        Self { pointer, access: Access { align, ..self.access }, selection: Selection::Whole }
    }
}

/// Whether an expression of this kind always stands for an object in memory.
pub(crate) fn names_memory(kind: &ExprKind) -> bool {
    matches!(
        kind,
        ExprKind::Local(_)
            | ExprKind::Variable(_)
            | ExprKind::Literal(_)
            | ExprKind::Temporary { .. }
            | ExprKind::Deref(_)
            | ExprKind::Field { .. }
    )
}

impl Lowering<'_> {
    /// Evaluates a place. A value is put in a new slot.
    pub fn place(&mut self, id: ExprId) -> Place {
        let mut place = self.at(id, |this| this.find_place(id));
        place.access.volatile |= self.body[id].ty.is_volatile();
        place
    }

    fn find_place(&mut self, id: ExprId) -> Place {
        let expr = &self.body[id];
        match expr.kind {
            ExprKind::Local(local) => self.local(local),
            ExprKind::Variable(variable) => self.variable(variable),
            ExprKind::Function(function) => {
                let address = Op::Address(function_symbol(self.cx.db, function));
                Place::new(self.builder.push(address, &[], Type::PTR), 1)
            }
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Temporary { local, value, extended } => {
                let place = self.local(local);
                self.build(&place, value);
                self.start_life(local, extended);
                place
            }
            ExprKind::Deref(pointer) => Place::new(self.value(pointer), self.cx.align_of(expr.ty)),
            ExprKind::Field { of, offset, bits, align } => {
                let whole = self.place(of);
                let mut field = self.part(&whole, offset, bits);
                field.access.align = field.access.align.min(align.max(1));
                field
            }
            ExprKind::Assign(place, value) if expr.is_place() || expr.ty.is_aggregate() => {
                self.assign(place, value).0
            }
            ExprKind::Update { place, old, new, .. } if expr.is_place() => self.update(place, old, new).place,
            ExprKind::Swizzle(vector, ref lanes) if expr.is_place() => self.swizzled_place(vector, lanes),
            ExprKind::Lane(vector, index) if expr.is_place() => self.lane_place(vector, index),
            ExprKind::Comma(first, second) if expr.is_place() => {
                self.discard(first);
                self.place(second)
            }
            ExprKind::Conditional(condition, then, otherwise) if expr.is_place() => {
                let ty = Type::ptr(space_of(expr.ty));
                let mut align = u32::MAX;
                let pointer = self.choose(condition, [then, otherwise], ty, |this, arm| {
                    let place = this.place(arm);
                    align = align.min(place.access.align);
                    Some(this.address(&place, ty))
                });
                Place::new(pointer.expect("a pointer is a value"), align)
            }
            _ => {
                let place = self.slot_for(expr.ty);
                self.build(&place, id);
                place
            }
        }
    }

    pub fn variable(&mut self, variable: Variable) -> Place {
        let info = sema::variable_info(self.cx.db, variable);
        let ty = Type::ptr(self.cx.variable_space(info.storage));
        let op = match (info.storage, self.cx.is_host()) {
            (Storage::DynamicShared, false) => Op::Intrinsic(Intrinsic::DynamicShared),
            (Storage::Thread, true) => Op::ThreadLocalAddress(variable_symbol(self.cx.db, variable)),
            _ => Op::Address(variable_symbol(self.cx.db, variable)),
        };
        match (info.storage, self.cx.is_host()) {
            (Storage::Thread, true) => self.start_thread(variable),
            (Storage::Thread, false) => self.unsupported("'thread_local' is not supported in device code"),
            (Storage::Shared | Storage::DynamicShared, true) => {
                self.unsupported("a '__shared__' variable cannot be used in host code");
            }
            _ => {}
        }
        let mut address = self.builder.push(op, &[], ty);
        if !self.cx.is_host() && sema::is_managed(self.cx.db, variable) {
            address = self.builder.load(ty, address, Access::aligned(8));
        }
        Place::new(address, info.align.max(1))
    }

    pub fn literal(&mut self, literal: sema::Literal) -> Place {
        let address = Op::Address(self.globals.literal(literal));
        Place::new(self.builder.push(address, &[], Type::ptr(self.cx.literal_space())), literal.align.max(1))
    }

    /// What is `offset` bytes into `whole`.
    pub fn part(&mut self, whole: &Place, offset: u64, bits: Option<Bits>) -> Place {
        let pointer = self.builder.offset(whole.pointer, offset as i64);
        if offset != 0 {
            self.builder.flag(pointer, Flags::IN_BOUNDS);
        }
        Place { selection: bits.map_or(Selection::Whole, Selection::Bits), ..whole.moved(pointer, offset) }
    }

    fn swizzled_place(&mut self, vector: ExprId, lanes: &[u8]) -> Place {
        let place = self.place(vector);
        let selection = match &place.selection {
            Selection::Lanes(ty, outer) => {
                let through = |&lane: &u8| outer.get(usize::from(lane)).copied().unwrap_or(u8::MAX);
                Selection::Lanes(*ty, lanes.iter().map(through).collect())
            }
            _ => Selection::Lanes(self.cx.value_type(self.body[vector].ty), lanes.into()),
        };
        Place { selection, ..place }
    }

    fn lane_place(&mut self, vector: ExprId, index: ExprId) -> Place {
        let place = self.place(vector);
        let written = self.value(index);
        let mut lane = written;
        if let Selection::Lanes(_, lanes) = &place.selection {
            for (position, &real) in lanes.iter().enumerate() {
                let position = self.builder.int(Type::I32, position as i128);
                let real = self.builder.int(Type::I32, real.into());
                let is_it = self.builder.compare(Predicate::Eq, written, position);
                lane = self.builder.select(is_it, real, lane);
            }
        }
        let stride = self.cx.value_type(self.body[vector].ty).element().size();
        let lane = self.builder.resize(lane, Type::I64, true);
        let pointer = self.advance(place.pointer, lane, stride.into());
        place.moved(pointer, stride.into())
    }

    /// `pointer` plus `index` times `stride` bytes.
    pub fn advance(&mut self, pointer: Value, index: Value, stride: i64) -> Value {
        let bytes =
            if stride == 1 { index } else { self.builder.binary_with(BinaryOp::Mul, index, stride.into()) };
        let address = self.builder.ptr_add(pointer, bytes);
        self.builder.flag(address, Flags::IN_BOUNDS)
    }

    /// The place's address, as a pointer of type `ty`.
    pub fn address(&mut self, place: &Place, ty: Type) -> Value {
        match place.selection {
            Selection::Whole => {}
            Selection::Bits(_) => self.unsupported("a bit-field is not supported where an address is needed"),
            Selection::Lanes(..) => self.unsupported("a swizzle is not supported where an address is needed"),
        }
        self.cast_pointer(place.pointer, ty)
    }

    pub fn cast_pointer(&mut self, pointer: Value, to: Type) -> Value {
        let from = self.builder.ty(pointer);
        let constant = Type::ptr(AddressSpace::Constant);
        if from == to {
            pointer
        } else if self.builder.function[pointer].op == Op::Const(0) {
            self.builder.int(to, 0)
        } else if (from == Type::PTR || to == Type::PTR) && from != constant && to != constant {
            self.builder.convert(Conversion::AddressSpace, pointer, to)
        } else {
            let bits = self.builder.convert(Conversion::PtrToInt, pointer, Type::I64);
            self.builder.convert(Conversion::IntToPtr, bits, to)
        }
    }

    /// Whether no other thread can see the place, and no access to it counts as an effect.
    pub fn is_private(&self, place: &Place) -> bool {
        !place.access.volatile && self.builder.ty(place.pointer) == Type::ptr(AddressSpace::Private)
    }

    pub fn load(&mut self, place: &Place, ty: Ty) -> Value {
        let value_type = self.cx.value_type(ty);
        match place.selection {
            Selection::Whole => self.builder.load(value_type, place.pointer, place.access),
            Selection::Bits(bits) => self.load_bits(place, bits, ty),
            Selection::Lanes(vector, ref lanes) => match lanes[..] {
                [lane] if lane < vector.lanes && !self.is_private(place) => {
                    let lane = self.part(place, u64::from(lane) * u64::from(value_type.size()), None);
                    self.load(&lane, ty)
                }
                _ => {
                    let whole = self.builder.load(vector, place.pointer, place.access);
                    self.swizzle(whole, lanes)
                }
            },
        }
    }

    /// Returns the value that the place then has, which in a bit-field may be another.
    pub fn store(&mut self, place: &Place, value: Value, ty: Ty) -> Value {
        match place.selection {
            Selection::Whole => self.builder.store(place.pointer, value, place.access),
            Selection::Bits(bits) => return self.store_bits(place, bits, value, ty),
            Selection::Lanes(vector, ref lanes) => self.store_lanes(place, vector, lanes, value),
        }
        value
    }

    /// A private vector is rewritten whole, so that it can stay in a register.
    fn store_lanes(&mut self, place: &Place, vector: Type, lanes: &[u8], value: Value) {
        let mut whole =
            self.is_private(place).then(|| self.builder.load(vector, place.pointer, place.access));
        for (position, &lane) in lanes.iter().enumerate().filter(|&(_, &lane)| lane < vector.lanes) {
            let scalar = self.builder.lane(value, position as u8);
            if let Some(whole) = &mut whole {
                let lane = self.builder.int(Type::I32, lane.into());
                *whole = self.builder.push(Op::Insert, &[*whole, lane, scalar], vector);
            } else {
                let lane = self.part(place, u64::from(lane) * u64::from(vector.element().size()), None);
                self.builder.store(lane.pointer, scalar, lane.access);
            }
        }
        if let Some(whole) = whole {
            self.builder.store(place.pointer, whole, place.access);
        }
    }
}
