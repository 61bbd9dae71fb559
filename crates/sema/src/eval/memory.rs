//! The evaluator's objects: bytes, and beside them the pointers, which have no bytes yet.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Outcome, Value, give_up, refuse};
use crate::model::*;

/// How many bytes one evaluation may write, in all objects together, and how large a result may be that is
/// not all zeros. It takes that much room in each copy of the output.
const MAX_BYTES: u64 = 1 << 29;
/// A larger object counts as initialized throughout, so that its zeros take no room.
const MAX_TAGGED_SIZE: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    /// The offset is the address.
    Null,
    /// Its place on the stack, and a number that no later object in that place has.
    Object(usize, u32),
    Static(Addressable),
    /// An automatic variable of the body around the expression.
    Outer(LocalId),
    /// Whatever a reference of that body is bound to.
    Referent(LocalId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub base: Base,
    pub offset: i64,
    /// The offsets at which the array that it points into starts and ends, where C++ holds it to those.
    pub array: Option<(i64, i64)>,
}

impl From<Base> for Pointer {
    fn from(base: Base) -> Self {
        Self { base, offset: 0, array: None }
    }
}

impl Pointer {
    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }
}

/// What a byte was last written as. This is how reading an uninitialized object, another member of
/// a union than the active one, or through a mistyped pointer is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Unset,
    /// Zeroed or copied from a finished constant; in a read, anything that is set.
    Any,
    /// With the size of the whole. A pointer is an integer.
    Integer(u8),
    Float(u8),
}

impl From<Arithmetic> for Tag {
    fn from(number: Arithmetic) -> Self {
        if number.is_float() { Tag::Float(number.size() as u8) } else { Tag::Integer(number.size() as u8) }
    }
}

struct Object {
    serial: u32,
    size: u64,
    align: u32,
    /// The first bytes; the rest are zero.
    bytes: SmallVec<[u8; 16]>,
    /// One for each byte, or none if all count as `Any`.
    tags: SmallVec<[Tag; 8]>,
    pointers: BTreeMap<u64, (Pointer, Ty)>,
    /// For a temporary that may outlive the evaluation.
    identity: Option<Site>,
}

/// Some bytes of an object or a literal.
struct Span<'m> {
    /// Those that are stored; the rest are zero.
    bytes: &'m [u8],
    tags: &'m [Tag],
    /// Those that overlap it, by their distance from its start.
    pointers: Vec<(i64, Pointer, Ty)>,
}

pub(super) struct Memory {
    /// Those that are alive, oldest first.
    stack: Vec<Object>,
    serial: u32,
    used: u64,
    /// How many bytes and tags have been set so far.
    pub written: u64,
    keeps_tags: bool,
}

/// The little-endian number in `bytes`, which go on as zeros.
pub(crate) fn read_bits(bytes: &[u8], offset: u64, size: u64) -> u128 {
    let present = bytes.iter().skip(offset as usize).take(size as usize);
    present.rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

/// The part of `range` that `stored` reaches.
fn within<T>(stored: &[T], range: &Range<u64>) -> Range<usize> {
    (range.start as usize).min(stored.len())..(range.end as usize).min(stored.len())
}

/// Where the pointers that overlap `range` start.
fn pointer_starts(range: &Range<u64>) -> Range<u64> {
    if range.is_empty() { 0..0 } else { range.start.saturating_sub(7)..range.end }
}

/// The offsets of `size` bytes, in an object of `total`.
fn range_in(at: Pointer, size: u64, total: u64) -> Outcome<Range<u64>> {
    let (first, end) = at.array.unwrap_or((0, i64::MAX));
    match at.offset.checked_add_unsigned(size) {
        Some(last) if at.offset >= first.max(0) && last <= end.min(total as i64) => {
            Ok(at.offset as u64..last as u64)
        }
        _ => refuse("it goes past the end of an object"),
    }
}

impl Memory {
    pub fn new(keeps_tags: bool) -> Self {
        Self { stack: Vec::new(), serial: 0, used: 0, written: 0, keeps_tags }
    }

    pub fn allocate(&mut self, size: u64, align: u32, identity: Option<Site>) -> Pointer {
        self.serial += 1;
        let tagged = if self.keeps_tags && size <= MAX_TAGGED_SIZE { size } else { 0 };
        self.used += tagged;
        self.written += tagged;
        let tags = SmallVec::from_elem(Tag::Unset, tagged as usize);
        let (serial, bytes, pointers) = (self.serial, SmallVec::new(), BTreeMap::new());
        self.stack.push(Object { serial, size, align, bytes, tags, pointers, identity });
        Base::Object(self.stack.len() - 1, serial).into()
    }

    pub fn height(&self) -> usize {
        self.stack.len()
    }

    /// Ends the lives of the objects that were made since the stack had this height.
    pub fn release(&mut self, height: usize) {
        self.used -= self
            .stack
            .drain(height..)
            .map(|object| (object.bytes.len() + object.tags.len()) as u64)
            .sum::<u64>();
    }

    fn index(&self, base: Base) -> Outcome<usize> {
        match base {
            Base::Object(index, serial) if self.stack.get(index).is_some_and(|it| it.serial == serial) => {
                Ok(index)
            }
            Base::Object(..) => refuse("it uses an object after the end of its life"),
            Base::Null => refuse("it goes through a null pointer"),
            _ => refuse("it modifies an object that is visible outside the expression"),
        }
    }

    /// Of an object that the evaluation made, or of a literal.
    pub fn size(&self, base: Base) -> Option<u64> {
        match base {
            Base::Static(Addressable::Literal(literal)) => Some(literal.size),
            _ => self.index(base).ok().map(|index| self.stack[index].size),
        }
    }

    fn span(&self, at: Pointer, size: u64) -> Outcome<Span<'_>> {
        if let Base::Static(Addressable::Literal(literal)) = at.base {
            let literal = literal.data();
            let range = range_in(at, size, literal.size)?;
            let starts = pointer_starts(&range);
            let first = literal.pointers.partition_point(|stored| stored.offset < starts.start);
            let pointers = literal.pointers[first..]
                .iter()
                .take_while(|stored| stored.offset < starts.end)
                .map(|stored| {
                    let pointer = Pointer::from(Base::Static(stored.target)).plus(stored.addend as u64);
                    (stored.offset as i64 - at.offset, pointer, stored.ty)
                });
            let bytes = &literal.bytes[within(&literal.bytes, &range)];
            return Ok(Span { bytes, tags: &[], pointers: pointers.collect() });
        }
        let object = &self.stack[self.index(at.base)?];
        let range = range_in(at, size, object.size)?;
        let pointers = object.pointers.range(pointer_starts(&range));
        Ok(Span {
            bytes: &object.bytes[within(&object.bytes, &range)],
            tags: &object.tags[within(&object.tags, &range)],
            pointers: pointers
                .map(|(&start, &(pointer, ty))| (start as i64 - at.offset, pointer, ty))
                .collect(),
        })
    }

    /// A scalar or a pointer. Without a tag, it need not even be initialized.
    pub fn read(&self, at: Pointer, size: u64, wanted: Option<Tag>) -> Outcome<Value> {
        let span = self.span(at, size)?;
        let fits =
            |wanted: Tag| span.tags.iter().all(|&tag| wanted == Tag::Any || tag == Tag::Any || tag == wanted);
        match span.pointers[..] {
            _ if wanted.is_some() && span.tags.contains(&Tag::Unset) => {
                refuse("it reads an uninitialized object")
            }
            _ if !wanted.is_none_or(fits) => {
                refuse("it reads an object as another type, or an inactive union member")
            }
            [] => Ok(Value::Scalar(read_bits(span.bytes, 0, size))),
            [(0, pointer, _)] if size == 8 => Ok(Value::Pointer(pointer)),
            _ => refuse("it reads a part of an address"),
        }
    }

    /// Replaces `size` bytes by `bytes` and then zeros.
    fn write(&mut self, at: Pointer, size: u64, bytes: &[u8], tag: Tag) -> Outcome<&mut Object> {
        let index = self.index(at.base)?;
        let object = &mut self.stack[index];
        let range = range_in(at, size, object.size)?;
        self.written += bytes.len() as u64;
        let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let end = range.start as usize + bytes.len();
        let added = if bytes.is_empty() { 0 } else { end.saturating_sub(object.bytes.len()) };
        if self.used + added as u64 > MAX_BYTES {
            return give_up("constant evaluation hit its limit of memory");
        }
        self.used += added as u64;
        object.bytes.resize(object.bytes.len() + added, 0);
        let (stored, tagged) = (within(&object.bytes, &range), within(&object.tags, &range));
        self.written += (stored.len() + tagged.len()) as u64;
        object.bytes[stored.clone()].fill(0);
        object.bytes[stored][..bytes.len()].copy_from_slice(bytes);
        object.tags[tagged].fill(tag);
        while let Some((&start, _)) = object.pointers.range(pointer_starts(&range)).next() {
            object.pointers.remove(&start);
        }
        Ok(object)
    }

    pub fn zero(&mut self, at: Pointer, size: u64) -> Outcome<()> {
        self.write(at, size, &[], Tag::Any).map(drop)
    }

    pub fn write_bits(&mut self, at: Pointer, size: u64, bits: u128, tag: Tag) -> Outcome<()> {
        self.write(at, size, &bits.to_le_bytes()[..size.min(16) as usize], tag).map(drop)
    }

    pub fn write_pointer(&mut self, at: Pointer, pointer: Pointer, ty: Ty) -> Outcome<()> {
        if pointer.base == Base::Null {
            return self.write_bits(at, 8, pointer.offset as u64 as u128, Tag::Integer(8));
        }
        self.write(at, 8, &[], Tag::Integer(8))?.pointers.insert(at.offset as u64, (pointer, ty));
        Ok(())
    }

    /// Without `keeps_tags`, the copy may be read as any type.
    pub fn copy(&mut self, to: Pointer, from: Pointer, size: u64, keeps_tags: bool) -> Outcome<()> {
        let Span { bytes, tags, pointers } = self.span(from, size)?;
        let (bytes, tags) = (SmallVec::<[u8; 64]>::from(bytes), SmallVec::<[Tag; 64]>::from(tags));
        let (object, start) = (self.write(to, size, &bytes, Tag::Any)?, to.offset as usize);
        if let Some(copies) = object.tags.get_mut(start..start + tags.len()).filter(|_| keeps_tags) {
            copies.copy_from_slice(&tags);
        }
        pointers.into_iter().try_for_each(|(at, pointer, ty)| match u64::try_from(at) {
            Ok(at) if at + 8 <= size => self.write_pointer(to.plus(at), pointer, ty),
            _ => refuse("it reads a part of an address"),
        })
    }

    /// The final bytes of `root`, which is `variable`'s object if there is one.
    pub fn freeze(&self, root: Pointer, variable: Option<Variable>) -> Outcome<Literal> {
        self.literal(self.index(root.base)?, (root.base, variable))
    }

    fn literal(&self, index: usize, root: (Base, Option<Variable>)) -> Outcome<Literal> {
        let object = &self.stack[index];
        if object.size > MAX_BYTES && !(object.bytes.is_empty() && object.pointers.is_empty()) {
            return give_up("an object of over 512 MiB is too large to have initial contents");
        }
        let store = |(&offset, &(pointer, ty)): (&u64, &(Pointer, Ty))| {
            let target = match (pointer.base, root.1, self.index(pointer.base)) {
                (Base::Static(target), ..) => target,
                (base, Some(variable), _) if base == root.0 => Addressable::Variable(variable),
                // A temporary is made after whatever points to it, so this cannot go round.
                (_, Some(_), Ok(other)) if other > index && self.stack[other].identity.is_some() => {
                    Addressable::Literal(self.literal(other, root)?)
                }
                _ => return refuse("it holds the address of an object that does not outlive it"),
            };
            Ok(StoredPointer { offset, target, addend: pointer.offset, ty })
        };
        Ok(Literal::intern(LiteralData {
            size: object.size,
            align: object.align,
            bytes: object.bytes.to_vec(),
            pointers: object.pointers.iter().map(store).collect::<Outcome<_>>()?,
            identity: object.identity,
        }))
    }
}
