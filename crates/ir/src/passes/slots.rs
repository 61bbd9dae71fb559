//! Finds the slots whose every use is an access at a constant offset.

use crate::cfg::Cfg;
use crate::{Conversion, Function, Op, Scalar, Slot, Type, Value};

/// A longer `Copy` or `Fill` keeps its slot in memory.
const MAX_SPLIT_BYTES: u128 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub slot: Slot,
    pub offset: u64,
}

/// Bytes of a slot, seen as a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Field {
    pub offset: u64,
    pub ty: Type,
}

impl Field {
    pub fn end(self) -> u64 {
        self.offset + u64::from(self.ty.size())
    }
}

/// By offset, the widest first.
pub(super) fn sort(fields: &mut [Field]) {
    fields.sort_by_key(|field| (field.offset, std::cmp::Reverse(field.end())));
}

/// The integer type of `bytes` bytes, up to eight.
pub(super) fn integer(bytes: u64) -> Option<Type> {
    [Type::I8, Type::I16, Type::I32, Type::I64].into_iter().find(|ty| u64::from(ty.size()) == bytes)
}

pub(super) struct SlotUses {
    places: Vec<Option<Place>>,
    escapes: Vec<bool>,
    /// What each slot's loads and stores access.
    pub fields: Vec<Vec<Field>>,
    /// Each `Copy` and `Fill` that touches a slot.
    pub bulk: Vec<Value>,
}

impl SlotUses {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut uses = Self {
            places: vec![None; function.insts.len()],
            escapes: vec![false; function.slots.len()],
            fields: vec![Vec::new(); function.slots.len()],
            bulk: Vec::new(),
        };
        for &block in cfg.reverse_postorder() {
            function[block].insts.iter().for_each(|&value| uses.visit(function, value));
            for place in function[block].terminator.values().filter_map(|value| uses.places[value.index()]) {
                uses.escapes[place.slot.index()] = true;
            }
        }
        uses
    }

    /// Where `address` points, unless that is unknown or the slot must stay in memory.
    pub fn place(&self, address: Value) -> Option<Place> {
        self.places.get(address.index()).copied().flatten().filter(|place| !self.escapes[place.slot.index()])
    }

    pub fn stays(&self, slot: Slot) -> bool {
        self.escapes[slot.index()]
    }

    pub fn keep_in_memory(&mut self, slot: Slot) {
        self.escapes[slot.index()] = true;
    }

    fn visit(&mut self, function: &Function, value: Value) {
        let inst = &function[value];
        if let Op::SlotAddress(slot) = inst.op {
            self.places[value.index()] = Some(Place { slot, offset: 0 });
        }
        for (index, arg) in inst.args.iter().enumerate() {
            let Some(Place { slot, offset }) = self.places[arg.index()] else { continue };
            let fits = |bytes: u128| u128::from(offset) + bytes <= function[slot].size.into();
            match inst.op {
                Op::Convert(Conversion::AddressSpace) => {
                    self.places[value.index()] = self.places[arg.index()]
                }
                Op::PtrAdd if let Some(bytes) = function.constant(inst.args[1]) => {
                    self.places[value.index()] =
                        Some(Place { slot, offset: offset.wrapping_add(bytes as u64) });
                }
                Op::Load(access) | Op::Store(access) if index == 0 && !access.volatile => {
                    let ty = inst.args.get(1).map_or(inst.ty, |&stored| function[stored].ty);
                    if fits(ty.size().into()) {
                        self.fields[slot.index()].push(Field { offset, ty });
                    } else {
                        self.keep_in_memory(slot);
                    }
                }
                Op::Copy(access) | Op::Fill(access)
                    if !access.volatile
                        && function
                            .constant(inst.args[2])
                            .is_some_and(|it| it <= MAX_SPLIT_BYTES && fits(it))
                        && (function[inst.args[1]].ty.scalar != Scalar::I8
                            || function.constant(inst.args[1]).is_some()) =>
                {
                    if self.bulk.last() != Some(&value) {
                        self.bulk.push(value);
                    }
                }
                _ => self.keep_in_memory(slot),
            }
        }
    }
}
