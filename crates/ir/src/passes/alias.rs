//! Which accesses may reach the same bytes.
//!
//! A pointer is traced to its object through `PtrAdd`, casts, selects and block parameters. A slot or a
//! `restrict` parameter whose pointers go nowhere else cannot be reached by a pointer of unknown origin.

use kernc_intern::{Symbol, sym};
use rustc_hash::FxHashSet;

use crate::cfg::Cfg;
use crate::{AddressSpace, Conversion, Flags, Function, Intrinsic, Op, Passing, Slot, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Slot(Slot),
    /// An aggregate that was passed by value.
    Passed(Value),
    Restricted(Value),
    Global(Symbol),
    /// What any other parameter points to.
    Callers,
    Unknown,
}

/// Where a run of constant offsets starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    /// The start of a slot or a global.
    Start(Object),
    Computed(Value),
}

#[derive(Clone, Copy)]
pub(super) struct Location {
    pub base: Base,
    pub offset: i64,
    /// `None` if it is not constant.
    pub size: Option<u64>,
    pub object: Object,
    space: Option<AddressSpace>,
}

/// An instruction that touches memory, with its location worked out for the many questions about it.
#[derive(Clone, Copy)]
pub(super) enum Touch {
    Load(Value, Location),
    /// A store, copy or fill.
    Write(Value, Location),
    /// A volatile access, or any other effect.
    Other(Value),
}

pub(super) struct Aliasing {
    objects: Vec<Option<Object>>,
    escaped: FxHashSet<Object>,
}

/// Whether it is a load, store, copy or fill that is not volatile.
pub(super) fn is_plain_access(op: &Op) -> bool {
    matches!(op, Op::Load(access) | Op::Store(access) | Op::Copy(access) | Op::Fill(access) if !access.volatile)
}

/// Whether the operation reads or writes memory, or orders it.
pub(super) fn touches_memory(op: &Op) -> bool {
    op.has_effect() || matches!(op, Op::Load(_))
}

/// The pointer that `address` is a constant number of bytes from, and that number.
pub(super) fn strip_offsets(function: &Function, mut address: Value) -> (Value, i64) {
    let mut offset = 0i64;
    loop {
        let inst = &function[address];
        match inst.op {
            Op::PtrAdd if let Some(bytes) = function.constant(inst.args[1]) => {
                offset = offset.wrapping_add(bytes as i64)
            }
            Op::Convert(Conversion::AddressSpace) => {}
            _ => return (address, offset),
        }
        address = inst.args[0];
    }
}

impl Aliasing {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let objects = trace(function, cfg);
        let mut escaped = FxHashSet::default();
        let mut flows = |from: Value, to: Option<Value>| {
            escaped.extend(
                objects[from.index()].filter(|&it| to.is_none_or(|to| objects[to.index()] != Some(it))),
            );
        };
        for &block in cfg.reverse_postorder() {
            for &value in &function[block].insts {
                let inst = &function[value];
                let is_kept = |index: usize| !inst.op.accesses(index) && !matches!(inst.op, Op::Compare(_));
                let kept = inst.args.iter().enumerate().filter(|&(index, _)| is_kept(index));
                kept.for_each(|(_, &arg)| flows(arg, Some(value)));
            }
            let terminator = &function[block].terminator;
            terminator.operand().into_iter().for_each(|operand| flows(operand, None));
            for target in terminator.targets() {
                let passed = target.args.iter().zip(&function[target.block].params);
                passed.for_each(|(&arg, &param)| flows(arg, Some(param)));
            }
        }
        Self { objects, escaped }
    }

    pub fn object(&self, pointer: Value) -> Object {
        self.objects.get(pointer.index()).copied().flatten().unwrap_or(Object::Unknown)
    }

    pub fn escapes(&self, object: Object) -> bool {
        !matches!(object, Object::Slot(_) | Object::Passed(_) | Object::Restricted(_))
            || self.escaped.contains(&object)
    }

    /// The bytes that the argument at `index` of an access stands for.
    pub fn location(&self, function: &Function, access: Value, index: usize) -> Location {
        let inst = &function[access];
        let size = match inst.op {
            Op::Load(_) => Some(inst.ty.size().into()),
            Op::Store(_) => Some(function[inst.args[1]].ty.size().into()),
            Op::Copy(_) | Op::Fill(_) => function.constant(inst.args[2]).map(|bytes| bytes as u64),
            _ => None,
        };
        let (address, object) = (inst.args[index], self.object(inst.args[index]));
        let (start, offset) = strip_offsets(function, address);
        let base = match function[start].op {
            Op::SlotAddress(slot) => Base::Start(Object::Slot(slot)),
            Op::Address(name) => Base::Start(Object::Global(name)),
            _ => Base::Computed(start),
        };
        Location { base, offset, size, object, space: function[address].ty.address_space() }
    }

    /// A base that both share must have had the same value at both.
    fn may_overlap(&self, a: &Location, b: &Location) -> bool {
        use AddressSpace::{Global, Local};
        if a.base == b.base {
            let ends_before = |a: &Location, b: &Location| {
                a.size.is_some_and(|size| i128::from(a.offset) + i128::from(size) <= b.offset.into())
            };
            return !ends_before(a, b) && !ends_before(b, a);
        }
        match (a.object, b.object) {
            _ if matches!((a.space, b.space), (Some(Local), Some(Global)) | (Some(Global), Some(Local))) => {
                false
            }
            (Object::Unknown, other) | (other, Object::Unknown) => self.escapes(other),
            // On the host a variable may have several names.
            (Object::Global(_), Object::Global(_)) if a.space == Some(AddressSpace::Generic) => true,
            (Object::Callers, Object::Global(_)) | (Object::Global(_), Object::Callers) => true,
            (a, b) => a == b,
        }
    }

    /// What `value`, which [touches memory](touches_memory), does there.
    pub fn touch(&self, function: &Function, value: Value) -> Touch {
        match function[value].op {
            ref op if !is_plain_access(op) => Touch::Other(value),
            Op::Load(_) => Touch::Load(value, self.location(function, value, 0)),
            _ => Touch::Write(value, self.location(function, value, 0)),
        }
    }

    /// Whether it may change what is at `location`.
    pub fn may_write(&self, function: &Function, touch: &Touch, location: &Location) -> bool {
        match *touch {
            Touch::Load(..) => false,
            Touch::Write(_, ref written) => self.may_overlap(written, location),
            // Other threads may write through a `restrict` parameter too, so only the thread's own memory is safe.
            Touch::Other(value) => {
                let op = &function[value].op;
                let is_own = matches!(location.object, Object::Slot(_) | Object::Passed(_));
                let names_it = op.accesses(0) && self.object(function[value].args[0]) == location.object;
                !is_own || names_it || self.escapes(location.object)
            }
        }
    }

    /// Whether `value`, which [touches memory](touches_memory), may read or change what is at `location`.
    pub fn may_touch(&self, function: &Function, value: Value, location: &Location) -> bool {
        let op = &function[value].op;
        let mut addresses = (0..2).filter(|&index| op.accesses(index));
        !is_plain_access(op)
            || addresses.any(|index| self.may_overlap(&self.location(function, value, index), location))
    }
}

/// The object of each pointer. `None` is no evidence.
fn trace(function: &Function, cfg: &Cfg) -> Vec<Option<Object>> {
    let is_pointer = |ty: Type| ty.address_space().is_some();
    function.spread(cfg, is_pointer, Object::Unknown, |value, objects| match function[value].op {
        Op::Param => function.params().iter().position(|&it| it == value).map(|it| parameter(function, it)),
        Op::Convert(Conversion::AddressSpace) => objects[function[value].args[0].index()],
        Op::SlotAddress(slot) => Some(Object::Slot(slot)),
        Op::Address(name) | Op::ThreadLocalAddress(name) => Some(Object::Global(name)),
        Op::Intrinsic(Intrinsic::DynamicShared) => Some(Object::Global(sym!(""))),
        _ => Some(Object::Unknown),
    })
}

fn parameter(function: &Function, index: usize) -> Object {
    let (param, signature) = (function.params()[index], &function.signature);
    let passing = index.checked_sub(signature.returns_in_memory().into()).map(|it| &signature.params[it]);
    match passing {
        Some(Passing::Aggregate(_)) => Object::Passed(param),
        _ if function[param].flags.contains(Flags::NO_ALIAS) => Object::Restricted(param),
        _ => Object::Callers,
    }
}
