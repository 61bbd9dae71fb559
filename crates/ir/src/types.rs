//! The types of values, and how functions pass them.

use kernc_intern::Symbol;

use crate::Opaque;

/// Host code and CUDA pointers are `Generic`. Native code treats all spaces as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Generic,
    /// One thread's own memory: where slots are.
    Private,
    Global,
    /// Shared by a work-group: CUDA's `__shared__`.
    Local,
    /// OpenCL's `constant`. It never converts to `Generic`.
    Constant,
}

/// Integers have no sign: operations do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// The type of an instruction without a result.
    Void,
    /// A condition. It is never in memory, and never passed to or from a function.
    Bool,
    I8,
    I16,
    I32,
    I64,
    /// Not on OpenCL devices.
    I128,
    F16,
    F32,
    F64,
    /// x87's `long double`, 16 bytes in memory. Host only.
    F80,
    Ptr(AddressSpace),
    /// 8 bytes in memory.
    Opaque(Opaque),
}

/// A scalar, or a vector of 2, 3, 4, 8 or 16. Only OpenCL C has vectors, until a GPU's accesses
/// are merged. CUDA's are structs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: u8,
}

impl Type {
    pub const VOID: Type = Type::scalar(Scalar::Void);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const I8: Type = Type::scalar(Scalar::I8);
    pub const I16: Type = Type::scalar(Scalar::I16);
    pub const I32: Type = Type::scalar(Scalar::I32);
    pub const I64: Type = Type::scalar(Scalar::I64);
    pub const F32: Type = Type::scalar(Scalar::F32);
    pub const F64: Type = Type::scalar(Scalar::F64);
    pub const PTR: Type = Type::ptr(AddressSpace::Generic);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1 }
    }

    pub const fn ptr(space: AddressSpace) -> Self {
        Self::scalar(Scalar::Ptr(space))
    }

    pub const fn opaque(opaque: Opaque) -> Self {
        Self::scalar(Scalar::Opaque(opaque))
    }

    pub fn element(self) -> Self {
        Self::scalar(self.scalar)
    }

    /// As many lanes, of another scalar.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    /// The type that holds it in memory, where no `Bool` may be.
    pub fn stored(self) -> Self {
        if self.scalar == Scalar::Bool { self.with_scalar(Scalar::I8) } else { self }
    }

    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    pub fn is_int(self) -> bool {
        matches!(self.scalar, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::I128)
    }

    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::F16 | Scalar::F32 | Scalar::F64 | Scalar::F80)
    }

    /// Whether a pass may select between such values and look at their bits, unlike with `F80` and opaque ones.
    pub(crate) fn is_ordinary(self) -> bool {
        !matches!(self.scalar, Scalar::Opaque(_) | Scalar::F80)
    }

    pub fn address_space(self) -> Option<AddressSpace> {
        match self.scalar {
            Scalar::Ptr(space) => Some(space),
            _ => None,
        }
    }

    /// How many bits of one lane have meaning.
    pub fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Bool => 1,
            Scalar::F80 => 80,
            _ => self.element().size() * 8,
        }
    }

    /// A lane with all its bits set.
    pub fn mask(self) -> u128 {
        u128::MAX.checked_shr(128 - self.bits()).unwrap_or(0)
    }

    /// The bits of a lane, read as a signed number.
    pub fn signed(self, bits: u128) -> i128 {
        let unused = 128 - self.bits();
        (bits << unused) as i128 >> unused
    }

    /// The size in memory, which is the natural alignment too. Three lanes take the room of four.
    pub fn size(self) -> u32 {
        let element = match self.scalar {
            Scalar::Void => 0,
            Scalar::Bool | Scalar::I8 => 1,
            Scalar::I16 | Scalar::F16 => 2,
            Scalar::I32 | Scalar::F32 => 4,
            Scalar::I64 | Scalar::F64 | Scalar::Ptr(_) | Scalar::Opaque(_) => 8,
            Scalar::I128 | Scalar::F80 => 16,
        };
        element * u32::from(self.lanes).next_power_of_two()
    }
}

/// A struct or union that is passed by value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Aggregate {
    pub size: u32,
    pub align: u32,
    /// Each scalar inside with its offset, for the ABI to classify. Empty above 16 bytes, except in a
    /// complex `long double`.
    pub scalars: Vec<(u32, Type)>,
    /// Whether it holds only padding. It then never takes room on the host's stack.
    pub is_blank: bool,
}

/// How one argument or the result crosses a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    Value(Type),
    /// An 8- or 16-bit integer, which the host ABI extends.
    Narrow {
        ty: Type,
        signed: bool,
    },
    /// As an argument: a `Private` pointer to bytes that the callee may overwrite. As a result: a
    /// `Private` pointer to fill, which is an extra first argument. Back ends copy as the ABI asks.
    Aggregate(Aggregate),
    /// Results only: like `Aggregate`, but the object must be built at that very address.
    InPlace,
}

impl Passing {
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Aggregate(aggregate) if aggregate.is_blank)
    }

    /// The type of the value that stands for it in the IR.
    pub fn value_type(&self) -> Type {
        match self {
            Passing::Value(ty) | Passing::Narrow { ty, .. } => *ty,
            Passing::Aggregate(_) | Passing::InPlace => Type::ptr(AddressSpace::Private),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// At a call, the variable arguments too.
    pub params: Vec<Passing>,
    pub result: Passing,
    /// For a variadic host function, how many of `params` are named. Device functions take their
    /// variable arguments packed behind one last pointer, and are not variadic here.
    pub named_params: Option<u32>,
}

impl Signature {
    /// Of a function that takes and returns values as they are: no aggregate, and no integer to extend.
    pub fn plain(params: impl IntoIterator<Item = Type>, result: Type) -> Self {
        Self {
            params: params.into_iter().map(Passing::Value).collect(),
            result: Passing::Value(result),
            named_params: None,
        }
    }

    /// Whether the first argument is where the result goes.
    pub fn returns_in_memory(&self) -> bool {
        matches!(self.result, Passing::Aggregate(_) | Passing::InPlace)
    }

    /// The type of a call instruction, and of what `Return` takes.
    pub fn result_type(&self) -> Type {
        if self.returns_in_memory() { Type::VOID } else { self.result.value_type() }
    }

    /// The types of a call's arguments, and of the entry block's parameters.
    pub fn argument_types(&self) -> impl Iterator<Item = Type> {
        let result = self.returns_in_memory().then_some(&self.result);
        result.into_iter().chain(&self.params).map(Passing::value_type)
    }
}

/// What a driver reports about a kernel's parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KernelParam {
    pub name: Symbol,
    /// As the source spells it, without qualifiers: `float*`.
    pub type_name: Symbol,
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
}
