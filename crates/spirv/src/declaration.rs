//! What a function needs from its module, described by value so that equal needs merge.

use kernc_intern::Symbol;
use kernc_ir::{AddressSpace, Passing, Scalar, Signature, Type};
use spirv::{BuiltIn, Capability, StorageClass};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Declaration {
    Type(Data),
    FunctionType(FunctionType),
    /// The bits of each lane.
    Constant(Type, u64),
    /// Of an opaque type, not all of which have a null.
    Undefined(Type),
    BuiltIn(BuiltIn, Type),
    Function(Symbol, FunctionType),
    /// An entry point of the same module.
    Kernel(Symbol),
    Global(Symbol, AddressSpace),
    /// The OpenCL.std instruction set.
    Library,
    /// One that no type implies. It has no id.
    Capability(Capability),
    /// The extension that has `NoSignedWrap` and `NoUnsignedWrap`. It has no id.
    WrapDecorations,
}

/// The type of a value or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Data {
    /// Never a pointer: see [`Data::of`].
    Plain(Shape),
    Pointer(StorageClass, Shape),
}

/// What a pointer can point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Value(Type),
    Array(Type, u64),
    /// A struct whose one member is such an array, since drivers take only structs by value.
    Struct(Type, u64),
    /// An image of this type, together with a sampler.
    Sampled(Type),
}

impl Data {
    pub fn of(ty: Type) -> Self {
        match ty.address_space() {
            Some(space) => Data::pointer(space, Type::I8),
            None => Data::Plain(Shape::Value(ty)),
        }
    }

    pub fn pointer(space: AddressSpace, to: Type) -> Self {
        Data::Pointer(storage_class(space), Shape::Value(to))
    }

    /// The type of a parameter.
    pub fn passed(passing: &Passing) -> Self {
        let Passing::Aggregate(aggregate) = passing else { return Data::of(passing.value_type()) };
        let (unit, count) = units(aggregate.size.into(), aggregate.align);
        Data::Pointer(StorageClass::Function, Shape::Struct(unit, count))
    }
}

impl Shape {
    /// Memory of at least this size, whose type has the alignment.
    pub fn memory(size: u64, align: u32) -> Self {
        let (unit, count) = units(size, align);
        Shape::Array(unit, count)
    }
}

/// The integer or vector that is as large as `align`, or the largest there is.
pub(crate) fn unit(align: u32) -> Type {
    match align {
        1 => Type::I8,
        2 => Type::I16,
        4 => Type::I32,
        _ => Type { scalar: Scalar::I64, lanes: (align / 8).min(16) as u8 },
    }
}

fn units(size: u64, align: u32) -> (Type, u64) {
    let unit = unit(align);
    (unit, size.div_ceil(unit.size().into()).max(1))
}

pub(crate) fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Generic => StorageClass::Generic,
        AddressSpace::Private => StorageClass::Function,
        AddressSpace::Global => StorageClass::CrossWorkgroup,
        AddressSpace::Local => StorageClass::Workgroup,
        AddressSpace::Constant => StorageClass::UniformConstant,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionType {
    pub result: Type,
    /// One for each argument in the IR.
    pub params: Vec<Data>,
}

impl FunctionType {
    pub fn new(signature: &Signature) -> Self {
        let result_pointer = signature.returns_in_memory().then(|| Data::of(signature.result.value_type()));
        let params = result_pointer.into_iter().chain(signature.params.iter().map(Data::passed)).collect();
        Self { result: signature.result_type(), params }
    }
}
