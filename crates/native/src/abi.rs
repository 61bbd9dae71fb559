//! Where the System V x86-64 ABI (section 3.2.3) puts arguments and results.

use cranelift_codegen::ir::{self as clif, types};
use kernc_ir::{Aggregate, Passing, Scalar, Signature, Type};
use smallvec::{SmallVec, smallvec};

pub const INTEGER_REGISTERS: usize = 6;
pub const FLOAT_REGISTERS: usize = 8;

/// The eight bytes at `offset` of a value, which travel in one register as `ty`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub offset: u32,
    pub ty: clif::Type,
}

pub type Parts = SmallVec<[Part; 2]>;

#[derive(Debug, PartialEq, Eq)]
pub enum Class {
    /// There are no parts for `void` and for an empty struct.
    Registers(Parts),
    /// On the stack as an argument, and in `st0` as a result.
    X87,
    /// Likewise, in `st0` and `st1`.
    ComplexX87,
    Memory,
}

pub fn classify(passing: &Passing) -> Class {
    match passing {
        Passing::Value(ty) | Passing::Narrow { ty, .. } => classify_scalar(*ty),
        Passing::Aggregate(aggregate) => classify_aggregate(aggregate),
        Passing::InPlace => Class::Memory,
    }
}

fn classify_scalar(ty: Type) -> Class {
    let low = |ty| Part { offset: 0, ty };
    Class::Registers(match ty.scalar {
        Scalar::Void => smallvec![],
        Scalar::Bool | Scalar::I8 | Scalar::I16 | Scalar::I32 => smallvec![low(types::I32)],
        Scalar::I64 | Scalar::Ptr(_) | Scalar::Opaque(_) => smallvec![low(types::I64)],
        Scalar::I128 => smallvec![low(types::I64), Part { offset: 8, ty: types::I64 }],
        Scalar::F16 | Scalar::F32 => smallvec![low(types::F32)],
        Scalar::F64 => smallvec![low(types::F64)],
        Scalar::F80 => return Class::X87,
    })
}

/// The class of eight bytes of an aggregate.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Eightbyte {
    Padding,
    Integer,
    Sse,
    X87,
    Memory,
}

impl Eightbyte {
    fn merge(self, other: Self) -> Self {
        match (self, other) {
            (Self::Padding, class) => class,
            (left, right) if left == right => left,
            (Self::Memory, _) => Self::Memory,
            (Self::Integer, _) | (_, Self::Integer) => Self::Integer,
            _ => Self::Memory,
        }
    }
}

fn classify_aggregate(aggregate: &Aggregate) -> Class {
    if aggregate.size > 16 && !aggregate.is_blank {
        return if aggregate.scalars.is_empty() { Class::Memory } else { Class::ComplexX87 };
    }
    let mut eightbytes = [Eightbyte::Padding; 2];
    for &(offset, ty) in &aggregate.scalars {
        if offset % ty.size() != 0 {
            return Class::Memory;
        }
        let class = match ty.scalar {
            Scalar::F80 => Eightbyte::X87,
            _ if ty.is_float() => Eightbyte::Sse,
            _ => Eightbyte::Integer,
        };
        let covered = eightbytes.iter_mut().skip(offset as usize / 8).take(ty.size().div_ceil(8) as usize);
        covered.for_each(|eightbyte| *eightbyte = eightbyte.merge(class));
    }
    if eightbytes == [Eightbyte::X87; 2] {
        return Class::X87;
    }
    let mut parts = Parts::new();
    for (offset, eightbyte) in [0, 8].into_iter().zip(eightbytes) {
        match eightbyte {
            Eightbyte::Padding => {}
            Eightbyte::Integer => parts.push(Part { offset, ty: types::I64 }),
            Eightbyte::Sse => parts.push(Part { offset, ty: types::F64 }),
            Eightbyte::X87 | Eightbyte::Memory => return Class::Memory,
        }
    }
    Class::Registers(parts)
}

impl Class {
    /// How a result travels to and from the stubs that reach the x87's stack: in two halves for each number.
    pub fn x87_parts(&self) -> Parts {
        let size = if *self == Class::ComplexX87 { 32 } else { 16 };
        (0..size).step_by(8).map(|offset| Part { offset, ty: types::I64 }).collect()
    }
}

/// The size and alignment of an argument's room on the stack.
pub fn stack_room(passing: &Passing) -> (u32, u32) {
    let (size, align) = match passing {
        Passing::Aggregate(aggregate) => (aggregate.size, aggregate.align),
        _ => (passing.value_type().size(), passing.value_type().size()),
    };
    (size.next_multiple_of(8), align.max(8))
}

/// How many integer and how many float registers these take.
pub fn count_registers(parts: &[Part]) -> (usize, usize) {
    let integers = parts.iter().filter(|part| part.ty.is_int()).count();
    (integers, parts.len() - integers)
}

#[derive(Debug, PartialEq, Eq)]
pub enum Place {
    /// Each part takes the next register of its kind.
    Registers(Parts),
    /// The offset from the first argument on the stack.
    Stack(u32),
}

/// The places of a call's arguments.
pub struct Layout {
    /// A result in `Memory` takes the first integer register for its address, and returns it.
    pub result: Class,
    pub places: SmallVec<[Place; 6]>,
    pub integers: usize,
    pub floats: usize,
    pub stack_size: u32,
}

impl Layout {
    pub fn new(signature: &Signature) -> Self {
        let result = classify(&signature.result);
        let integers = usize::from(result == Class::Memory);
        let mut layout = Self { result, places: SmallVec::new(), integers, floats: 0, stack_size: 0 };
        for passing in &signature.params {
            let place = layout.place(passing);
            layout.places.push(place);
        }
        layout
    }

    fn place(&mut self, passing: &Passing) -> Place {
        if let Class::Registers(parts) = classify(passing) {
            let (integers, floats) = count_registers(&parts);
            // A value is never split between registers and the stack.
            if self.integers + integers <= INTEGER_REGISTERS && self.floats + floats <= FLOAT_REGISTERS {
                self.integers += integers;
                self.floats += floats;
                return Place::Registers(parts);
            }
        }
        if passing.is_blank() {
            return Place::Registers(Parts::new());
        }
        let (size, align) = stack_room(passing);
        let offset = self.stack_size.next_multiple_of(align);
        self.stack_size = offset.saturating_add(size);
        Place::Stack(offset)
    }

    /// The registers that hold the result.
    pub fn returns(&self) -> Vec<clif::AbiParam> {
        match &self.result {
            Class::Registers(parts) => parts.iter().map(|part| clif::AbiParam::new(part.ty)).collect(),
            Class::Memory => vec![clif::AbiParam::new(types::I64)],
            Class::X87 | Class::ComplexX87 => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const F80: Type = Type::scalar(Scalar::F80);

    fn aggregate(size: u32, align: u32, scalars: &[(u32, Type)]) -> Passing {
        Passing::Aggregate(Aggregate { size, align, scalars: scalars.to_vec(), is_blank: scalars.is_empty() })
    }

    fn registers(types: &[clif::Type]) -> Parts {
        types.iter().zip([0, 8]).map(|(&ty, offset)| Part { offset, ty }).collect()
    }

    #[test]
    fn eightbytes_merge() {
        let mixed = aggregate(12, 4, &[(0, Type::F32), (4, Type::I32), (8, Type::F32)]);
        assert_eq!(classify(&mixed), Class::Registers(registers(&[types::I64, types::F64])));
        assert_eq!(classify(&aggregate(1, 1, &[])), Class::Registers(registers(&[])));
        assert_eq!(classify(&aggregate(5, 1, &[(0, Type::I8), (1, Type::I32)])), Class::Memory);
        assert_eq!(classify(&aggregate(16, 16, &[(0, F80)])), Class::X87);
        assert_eq!(classify(&aggregate(16, 16, &[(0, F80), (0, Type::I32)])), Class::Memory);
    }

    #[test]
    fn a_value_that_does_not_fit_leaves_its_register_to_the_next() {
        let mut params = vec![Passing::Value(Type::I64); 4];
        params.extend([Type::scalar(Scalar::I128), Type::I64, Type::I64, F80].map(Passing::Value));
        let layout = Layout::new(&Signature { params, result: Passing::InPlace, named_params: None });
        let last =
            [Place::Stack(0), Place::Registers(registers(&[types::I64])), Place::Stack(16), Place::Stack(32)];
        assert_eq!(layout.places[4..], last);
    }
}
