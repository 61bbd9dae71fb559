//! Variables of the module, and their initializers.
//!
//! An initializer is cut into pieces: arrays of data that fit one instruction, runs of zeros and
//! pointers. Several pieces become a packed struct.

use std::ops::Range;

use kernc_intern::Symbol;
use kernc_ir::{AddressSpace, Global, Linkage, Relocation, Type};
use spirv::{Decoration, LinkageType, Op};

use super::Module;
use crate::declaration::{Data, Shape, storage_class, unit};
use crate::encode::{Id, MAX_WORDS};

/// The most elements in one OpConstantComposite.
const MAX_ELEMENTS: u64 = MAX_WORDS as u64 - 3;
/// The most members that SPIR-V lets a struct have.
const MAX_MEMBERS: usize = 16383;
/// Up to this size data stays one array of bytes, zeros and all, which is how drivers know a string.
const SMALL: u64 = 256;

/// A constant, and its type.
#[derive(Clone, Copy)]
struct Piece {
    ty: Id,
    value: Id,
}

impl Module<'_> {
    /// The variable for `name`, which is imported unless the module has it.
    pub(super) fn global(&mut self, name: Symbol, space: AddressSpace) -> Result<Id, String> {
        let global = self.globals.get(&name).copied();
        if global.is_some_and(|global| global.space != space) {
            return Err(format!("'{name}' is used in conflicting address spaces"));
        }
        if matches!(space, AddressSpace::Generic | AddressSpace::Private)
            || self.functions.contains_key(&name)
        {
            return Err(format!(
                "the address of the function or host variable '{name}' is not supported on OpenCL devices"
            ));
        }
        match self.variables.get(&name) {
            Some(&Some(id)) => return Ok(id),
            Some(None) => {
                return Err(format!(
                    "the initializer of '{name}' leads back to its address, which SPIR-V cannot express"
                ));
            }
            None => self.variables.insert(name, None),
        };

        // Intel's CPU driver loses vector stores to a local array that is less aligned than they are long.
        let align = |global: &Global| match space {
            AddressSpace::Local if global.size > global.align.into() => global.align.max(16),
            _ => global.align,
        };
        let (ty, initializer) = match global {
            None => (self.ty(Type::I8), None),
            Some(global) if space == AddressSpace::Local => {
                (self.data(Data::Plain(Shape::memory(global.size, align(global)))), None)
            }
            Some(global) => self.initializer(global).map(|piece| (piece.ty, Some(piece.value)))?,
        };
        let (class, pointer, id) = (storage_class(space) as u32, self.reserve(1), self.reserve(1));
        self.definitions.op(Op::TypePointer).id(pointer).word(class).id(ty);
        self.definitions.op(Op::Variable).id(pointer).id(id).word(class).ids(initializer.as_slice());
        if space == AddressSpace::Constant || global.is_some_and(|global| global.read_only) {
            self.decorate(id, Decoration::Constant);
        }
        match global {
            None => self.link(id, name.as_bytes(), LinkageType::Import),
            Some(global) => {
                self.decorate(id, Decoration::Alignment).word(align(global));
                self.name(
                    id,
                    name,
                    if space == AddressSpace::Local { Linkage::Internal } else { global.linkage },
                );
                // The host of a closed module writes to these through their addresses. Unless they are
                // exported, Intel's driver takes a pointer that no kernel stores to point nowhere.
                if !self.export && space == AddressSpace::Global && !global.read_only {
                    self.link(id, &[b"private.", name.as_bytes()].concat(), LinkageType::Export);
                }
            }
        }
        self.variables.insert(name, Some(id));
        Ok(id)
    }

    fn initializer(&mut self, global: &Global) -> Result<Piece, String> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for relocation in &global.relocations {
            self.add_bytes(global, start..relocation.offset, &mut pieces);
            pieces.push(self.pointer(relocation)?);
            start = relocation.offset + 8;
        }
        self.add_bytes(global, start..global.size.max(1), &mut pieces);
        while pieces.len() > 1 {
            pieces = pieces.chunks(MAX_MEMBERS).map(|members| self.packed(members)).collect();
        }
        Ok(pieces[0])
    }

    fn add_bytes(&mut self, global: &Global, range: Range<u64>, pieces: &mut Vec<Piece>) {
        let is_small = global.size <= SMALL;
        let width = if is_small {
            1
        } else {
            1 << (range.start | range.end | u64::from(global.align) | 8).trailing_zeros()
        };
        let ty = unit(width as u32);
        let given = global.bytes.get(range.start as usize..).unwrap_or_default();
        let given = &given[..given.len().min((range.end - range.start) as usize)];
        let used = given.iter().rposition(|&byte| byte != 0).map_or(0, |last| last as u64 + 1);
        let total = (range.end - range.start) / width;
        let data = if range.end - range.start - used <= SMALL && (used > 0 || is_small) {
            total
        } else {
            used.div_ceil(width)
        };

        for first in (0..data).step_by(MAX_ELEMENTS as usize) {
            let count = MAX_ELEMENTS.min(data - first);
            let element = |index: u64| {
                let bytes =
                    given.get((index * width) as usize..).unwrap_or_default().iter().take(width as usize);
                self.constant(ty, bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            };
            let elements: Vec<Id> = (first..first + count).map(element).collect();
            let array = self.data(Data::Plain(Shape::Array(ty, count)));
            pieces.push(self.piece(Op::ConstantComposite, array, &elements));
        }
        if data < total {
            let array = self.data(Data::Plain(Shape::Array(ty, total - data)));
            pieces.push(self.piece(Op::ConstantNull, array, &[]));
        }
    }

    fn pointer(&mut self, relocation: &Relocation) -> Result<Piece, String> {
        let space = self.globals.get(&relocation.target).map_or(relocation.space, |target| target.space);
        let variable = self.global(relocation.target, space)?;
        let mut pointer = self.computed(Op::Bitcast, space, &[variable]);
        if relocation.addend != 0 {
            let addend = self.constant(Type::I64, relocation.addend as u64);
            pointer = self.computed(Op::PtrAccessChain, space, &[pointer.value, addend]);
        }
        if relocation.space != space {
            pointer = self.computed(Op::PtrCastToGeneric, relocation.space, &[pointer.value]);
        }
        Ok(pointer)
    }

    /// A pointer that the driver computes when it loads the module.
    fn computed(&mut self, op: Op, space: AddressSpace, operands: &[Id]) -> Piece {
        let piece = Piece { ty: self.ty(Type::ptr(space)), value: self.reserve(1) };
        self.definitions.op(Op::SpecConstantOp).id(piece.ty).id(piece.value).word(op as u32).ids(operands);
        piece
    }

    fn packed(&mut self, members: &[Piece]) -> Piece {
        let (types, values): (Vec<Id>, Vec<Id>) =
            members.iter().map(|member| (member.ty, member.value)).unzip();
        let ty = self.reserve(1);
        self.definitions.op(Op::TypeStruct).id(ty).ids(&types);
        self.decorate(ty, Decoration::CPacked);
        self.piece(Op::SpecConstantComposite, ty, &values)
    }

    fn piece(&mut self, op: Op, ty: Id, operands: &[Id]) -> Piece {
        let value = self.reserve(1);
        self.definitions.op(op).id(ty).id(value).ids(operands);
        Piece { ty, value }
    }
}
