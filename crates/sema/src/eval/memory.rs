//! The evaluator's objects: bytes, and beside them the pointers, which have no bytes yet.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Outcome, Value, refuse};
use crate::model::*;

/// How many bytes one evaluation may write, in all objects together.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    /// The offset is the address.
    Null,
    Object(usize),
    Static(Addressable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pointer {
    pub base: Base,
    pub offset: i64,
}

impl Pointer {
    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }
}

#[derive(Default)]
struct Object {
    size: u64,
    align: u32,
    /// The first bytes; the rest are zero.
    bytes: Vec<u8>,
    pointers: BTreeMap<u64, (Pointer, Ty)>,
    /// For a temporary that may outlive the evaluation.
    identity: Option<Site>,
}

#[derive(Default)]
pub(super) struct Memory {
    objects: Vec<Object>,
    literals: FxHashMap<Literal, usize>,
    used: u64,
}

/// The little-endian number in `bytes`, which go on as zeros.
pub(crate) fn read_bits(bytes: &[u8], offset: u64, size: u64) -> u128 {
    let present = bytes.iter().skip(offset as usize).take(size as usize);
    present.rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

impl Memory {
    pub fn allocate(&mut self, size: u64, align: u32, identity: Option<Site>) -> Pointer {
        self.objects.push(Object { size, align, identity, ..Object::default() });
        Pointer { base: Base::Object(self.objects.len() - 1), offset: 0 }
    }

    pub fn load_literal(&mut self, literal: Literal) -> Pointer {
        let index = *self.literals.entry(literal).or_insert_with(|| {
            let pointer = |stored: &StoredPointer| {
                (
                    stored.offset,
                    (Pointer { base: Base::Static(stored.target), offset: stored.addend }, stored.ty),
                )
            };
            let pointers = literal.pointers.iter().map(pointer).collect();
            self.objects.push(Object {
                size: literal.size,
                align: literal.align,
                bytes: literal.bytes.clone(),
                pointers,
                identity: None,
            });
            self.objects.len() - 1
        });
        Pointer { base: Base::Object(index), offset: 0 }
    }

    /// The object and the offset of `size` bytes.
    fn locate(&self, at: Pointer, size: u64) -> Outcome<(usize, u64)> {
        match (at.base, u64::try_from(at.offset)) {
            (Base::Object(index), Ok(offset)) if offset.saturating_add(size) <= self.objects[index].size => {
                Ok((index, offset))
            }
            (Base::Static(_), _) => refuse("it modifies an object that is visible outside the expression"),
            _ => refuse("it goes through a null pointer, or past the end of an object"),
        }
    }

    /// A scalar or a pointer.
    pub fn read(&self, at: Pointer, size: u64) -> Outcome<Value> {
        let (index, offset) = self.locate(at, size)?;
        let object = &self.objects[index];
        match object.pointers.range(offset.saturating_sub(7)..offset + size).next() {
            None => Ok(Value::Scalar(read_bits(&object.bytes, offset, size))),
            Some((&start, &(pointer, _))) if start == offset && size == 8 => Ok(Value::Pointer(pointer)),
            Some(_) => refuse("it reads a part of an address"),
        }
    }

    /// Replaces `size` bytes by `bytes` and then zeros.
    pub fn write(&mut self, at: Pointer, size: u64, bytes: &[u8]) -> Outcome<()> {
        let (index, offset) = self.locate(at, size)?;
        let object = &mut self.objects[index];
        let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let (start, end) = (offset as usize, offset as usize + bytes.len());
        if !bytes.is_empty() && end > object.bytes.len() {
            self.used += (end - object.bytes.len()) as u64;
            if self.used > MAX_BYTES {
                return refuse("constant evaluation hit its limit of memory");
            }
            object.bytes.resize(end, 0);
        }
        let stored = object.bytes.len();
        object.bytes[start.min(stored)..(start + size as usize).min(stored)].fill(0);
        object.bytes[start.min(stored)..end.min(stored)].copy_from_slice(bytes);
        let overlapping: Vec<u64> =
            object.pointers.range(offset.saturating_sub(7)..offset + size).map(|(&start, _)| start).collect();
        overlapping.iter().filter(|_| size > 0).for_each(|start| _ = object.pointers.remove(start));
        Ok(())
    }

    pub fn write_bits(&mut self, at: Pointer, size: u64, bits: u128) -> Outcome<()> {
        self.write(at, size, &bits.to_le_bytes()[..size.min(16) as usize])
    }

    pub fn write_pointer(&mut self, at: Pointer, pointer: Pointer, ty: Ty) -> Outcome<()> {
        if pointer.base == Base::Null {
            return self.write_bits(at, 8, pointer.offset as u64 as u128);
        }
        self.write(at, 8, &[])?;
        let (index, offset) = self.locate(at, 8)?;
        self.objects[index].pointers.insert(offset, (pointer, ty));
        Ok(())
    }

    pub fn copy(&mut self, to: Pointer, from: Pointer, size: u64) -> Outcome<()> {
        let (index, offset) = self.locate(from, size)?;
        let source = &self.objects[index];
        let bytes: Vec<u8> = source.bytes.iter().skip(offset as usize).take(size as usize).copied().collect();
        let pointers: Vec<_> = source
            .pointers
            .range(offset..offset + size)
            .map(|(&at, &stored)| (at - offset, stored))
            .collect();
        self.write(to, size, &bytes)?;
        pointers.into_iter().try_for_each(|(at, (pointer, ty))| self.write_pointer(to.plus(at), pointer, ty))
    }

    /// The final bytes of `root`, which is `variable`'s object if there is one.
    pub fn freeze(&self, root: Pointer, variable: Option<Variable>) -> Outcome<Literal> {
        self.literal(self.locate(root, 0)?.0, (root.base, variable))
    }

    fn literal(&self, index: usize, root: (Base, Option<Variable>)) -> Outcome<Literal> {
        let object = &self.objects[index];
        let store = |(&offset, &(pointer, ty)): (&u64, &(Pointer, Ty))| {
            let target = match (pointer.base, root.1) {
                (Base::Static(target), _) => target,
                (base, Some(variable)) if base == root.0 => Addressable::Variable(variable),
                // A temporary is made after whatever points to it, so this cannot go round.
                (Base::Object(other), Some(_)) if other > index && self.objects[other].identity.is_some() => {
                    Addressable::Literal(self.literal(other, root)?)
                }
                _ => return refuse("it holds the address of an object that does not outlive it"),
            };
            Ok(StoredPointer { offset, target, addend: pointer.offset, ty })
        };
        let pointers = object.pointers.iter().map(store).collect::<Outcome<_>>()?;
        Ok(Literal::intern(LiteralData {
            size: object.size,
            align: object.align,
            bytes: object.bytes.clone(),
            pointers,
            identity: object.identity,
        }))
    }
}
