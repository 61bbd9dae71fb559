//! Atomic operations and fences. An order is a fence beside a relaxed operation, which every architecture has.

use kernc_ir::{Access, AtomicOp, MemoryScope, Ordering, Value};

use super::Emitter;
use super::integer::word;
use super::memory::Place;
use crate::operand::{Address, Base, Class, Operand, Operands, list};
use crate::spaces::Space;

/// The operation's name, and the letter of its type.
fn spelling(op: AtomicOp) -> (&'static str, char) {
    match op {
        AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange => ("exch", 'b'),
        AtomicOp::CompareExchange => ("cas", 'b'),
        AtomicOp::Add | AtomicOp::Sub => ("add", 'u'),
        AtomicOp::And => ("and", 'b'),
        AtomicOp::Or => ("or", 'b'),
        AtomicOp::Xor => ("xor", 'b'),
        AtomicOp::SMin => ("min", 's'),
        AtomicOp::SMax => ("max", 's'),
        AtomicOp::UMin => ("min", 'u'),
        AtomicOp::UMax => ("max", 'u'),
    }
}

fn scope_qualifier(scope: MemoryScope, space: Space) -> &'static str {
    match scope {
        _ if space == Space::Shared => "",
        MemoryScope::Group => ".cta",
        MemoryScope::Device => "",
        MemoryScope::System => ".sys",
    }
}

impl Emitter<'_> {
    pub(super) fn fence(&mut self, scope: MemoryScope) {
        let level = match scope {
            MemoryScope::Group => "cta",
            MemoryScope::Device => "gl",
            MemoryScope::System => "sys",
        };
        emit!(self, "membar.{level}");
    }

    pub(super) fn atomic(&mut self, value: Value, op: AtomicOp, ordering: Ordering, scope: MemoryScope) {
        let args = &self.function[value].args;
        if !matches!(ordering, Ordering::Relaxed | Ordering::Acquire) {
            self.fence(scope);
        }
        let size = self.ty(if op == AtomicOp::Store { args[1] } else { value }).size();
        let access = Access { volatile: true, ..Access::aligned(size) };
        match op {
            AtomicOp::Load => self.load(value, access),
            AtomicOp::Store => self.store(value, access),
            _ => self.update(value, op, scope),
        }
        if !matches!(ordering, Ordering::Relaxed | Ordering::Release) && op != AtomicOp::Store {
            self.fence(scope);
        }
    }

    fn update(&mut self, value: Value, op: AtomicOp, scope: MemoryScope) {
        let (args, result, bits) = (&self.function[value].args, self.result(value, 0), self.ty(value).bits());
        let (address, (name, kind)) = (self.writable_address(args[0]), spelling(op));
        let class = Class::holding(bits.max(32));
        let mut operand = |&arg: &Value| match self.ty(arg).is_int() {
            true => self.extended(arg, 0, class, kind == 's'),
            false => self.operand_in(arg, 0, Space::Generic),
        };
        let mut operands: Operands = args[1..].iter().map(&mut operand).collect();
        if op == AtomicOp::Sub {
            operands[0] = self.computed(class, format_args!("neg.s{}", class.bits()), &operands);
        }
        let (space, scope) = (address.space, scope_qualifier(scope, address.space));
        if space == Space::Local {
            // No other thread can see it, and `atom` cannot either.
            let old = self.temporary(class);
            emit!(self, "ld.local.{kind}{bits} {old}, {address}");
            let new = self.updated(op, old, &operands);
            self.store_parts(&[new], bits, Place::new(address, Access::aligned(bits / 8)));
            self.resize(result, old, class.bits(), false);
        } else if bits < 32 {
            let old = self.update_within_word(op, address, scope, bits, &operands);
            self.resize(result, old, 32, false);
        } else {
            emit!(self, "atom{scope}{space}.{name}.{kind}{bits} {result}, {address}, {}", list(&operands));
        }
    }

    /// What the operation leaves where `old` was.
    fn updated(&mut self, op: AtomicOp, old: Operand, operands: &[Operand]) -> Operand {
        let (class, bits, (name, kind)) = (old.class(), old.class().bits(), spelling(op));
        match op {
            AtomicOp::Exchange => operands[0],
            AtomicOp::CompareExchange => {
                let is_expected =
                    self.computed(Class::Predicate, format_args!("setp.eq.b{bits}"), &[old, operands[0]]);
                self.computed(class, format_args!("selp.b{bits}"), &[operands[1], old, is_expected])
            }
            _ => self.computed(class, format_args!("{name}.{kind}{bits}"), &[old, operands[0]]),
        }
    }

    /// A loop around a compare-exchange of the word that holds `bits` at `address`. Gives their old value.
    fn update_within_word(
        &mut self,
        op: AtomicOp,
        address: Address,
        scope: &str,
        bits: u32,
        operands: &[Operand],
    ) -> Operand {
        let (pointer, start) = (self.pointer_to(address), self.temporary(Class::B32));
        self.resize(start, pointer, pointer.class().bits(), false);
        emit!(self, "and.b32 {start}, {start}, 3");
        emit!(self, "shl.b32 {start}, {start}, 3");
        emit!(self, "and.{} {pointer}, {pointer}, -4", pointer.class());
        let (space, address) = (address.space, Address::new(address.space, Base::Register(pointer)));
        let (whole, found, again) =
            (self.temporary(Class::B32), self.temporary(Class::B32), self.new_label());
        emit!(self, "ld.volatile{space}.u32 {found}, {address}");
        self.place(again);
        self.copy(whole, found);
        let extract = if spelling(op).1 == 's' { "bfe.s32" } else { "bfe.u32" };
        let old = self.computed(Class::B32, extract, &[whole, start, word(bits)]);
        let new = self.updated(op, old, operands);
        let merged = self.computed(Class::B32, "bfi.b32", &[new, whole, start, word(bits)]);
        emit!(self, "atom{scope}{space}.cas.b32 {found}, {address}, {whole}, {merged}");
        emit!(self, "@{} bra {again}", self.computed(Class::Predicate, "setp.ne.b32", &[found, whole]));
        old
    }
}
