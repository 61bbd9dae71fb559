//! What later phases need to know about functions, variables and classes.

use kernc_intern::{Symbol, interned};
pub use kernc_ir::{Inlining, Kernel, Linkage};
use kernc_source::{Side, Warning};

use super::{Arg, Entity, Function, FunctionType, Namespace, Site, Ty, Variable};

/// A diagnostic before it has a place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// `None` for an error.
    pub warning: Option<Warning>,
    /// A limit was passed. That takes long, so nothing after it is checked.
    pub is_fatal: bool,
    pub site: Site,
    pub message: String,
    pub notes: Vec<(Site, String)>,
}

/// How something is named, for mangling and for messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Naming {
    pub parent: Parent,
    pub name: Name,
    pub args: Option<Vec<Arg>>,
    /// How many namesakes come earlier in the same function.
    pub discriminator: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    Namespace(Namespace),
    Class(Entity),
    Function(Function),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// An operator's is `operator` and its tokens: `operator+=`, `operatornew[]`.
    Identifier(Symbol),
    Constructor,
    Destructor,
    Conversion(Ty),
    /// A class or enum without even a typedef's name, and a number unique in its parent.
    Unnamed(u32),
    /// A lambda's class: the type of its call operator, and how many with those parameters precede it.
    Closure(Ty, u32),
}

impl Naming {
    /// For what has no name in the source.
    pub(crate) fn unnamed() -> Self {
        Self {
            parent: Parent::Namespace(Namespace::global()),
            name: Name::Unnamed(0),
            args: None,
            discriminator: 0,
        }
    }
}

/// The sides that a function exists on. Outside CUDA there is only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Host,
    Device,
    HostDevice,
    /// CUDA's `__global__`: a kernel on the device, and on the host a stub that launches it.
    Global,
}

impl Target {
    pub fn has_body_on(self, side: Side) -> bool {
        match self {
            Target::Host => side == Side::Host,
            Target::Device | Target::Global => side == Side::Device,
            Target::HostDevice => true,
        }
    }
}

/// All declarations of a function, merged. It does not depend on the body, unless that decides
/// the result's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionInfo {
    /// An initializer's and a finalizer's is their variable's.
    pub naming: Naming,
    /// The link name, unless that is mangled: in C, under `extern "C"`, for `main`, by a label.
    pub plain_name: Option<Symbol>,
    /// A constructor's and a destructor's result is `void`.
    pub ty: &'static FunctionType,
    /// For a template's specialization, the template's own type, which is what mangles.
    pub pattern: Option<&'static FunctionType>,
    /// The type of `this`, which is passed before the parameters.
    pub this: Option<Ty>,
    pub target: Target,
    pub linkage: Linkage,
    /// Declared `static` at namespace scope, which mangles as `L`.
    pub is_static: bool,
    pub inlining: Inlining,
    pub kernel: Option<Kernel>,
    pub is_noreturn: bool,
    pub is_constexpr: bool,
    pub is_defined: bool,
    pub site: Site,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// If device code uses it, it is a constant, of which the device has a copy.
    Host,
    Thread,
    /// CUDA's `__device__` and `__constant__`, and OpenCL's `global`. The host has a stand-in.
    Device,
    /// OpenCL's `constant`.
    Constant,
    /// `__shared__`, and OpenCL's `local`.
    Shared,
    /// `extern __shared__`, which is no global: it is the launch's dynamic shared memory.
    DynamicShared,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariableInfo {
    pub naming: Naming,
    /// As for a function.
    pub plain_name: Option<Symbol>,
    pub section: Option<Symbol>,
    /// A reference is stored as a pointer.
    pub ty: Ty,
    pub align: u32,
    pub storage: Storage,
    pub linkage: Linkage,
    pub is_defined: bool,
    pub site: Site,
}

/// How a defined variable starts out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InitialValue {
    /// `None` is all zeros.
    pub constant: Option<Literal>,
    /// Whether an initializer or a finalizer has to run.
    pub is_dynamic: bool,
    /// Whether nothing ever writes to it.
    pub read_only: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LiteralData {
    pub size: u64,
    pub align: u32,
    /// The first bytes; the rest are zero.
    pub bytes: Vec<u8>,
    /// By rising offset.
    pub pointers: Vec<StoredPointer>,
    /// For a compound literal or a temporary of static duration, which may be written to: what
    /// tells it from an equal one.
    pub identity: Option<Site>,
}

interned! {
    /// Bytes that are known at compile time: a string, or a variable's first value.
    pub struct Literal(LiteralData);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StoredPointer {
    pub offset: u64,
    pub target: Addressable,
    pub addend: i64,
    /// The pointer's own type, which tells its address space.
    pub ty: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressable {
    Function(Function),
    Variable(Variable),
    /// In OpenCL C it is in the `constant` space.
    Literal(Literal),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
    /// The size without the padding at its end that a derived class may reuse; 0 if it is empty.
    pub data_size: u64,
    /// What it takes as a base, which lacks its virtual bases.
    pub base_size: u64,
    pub base_align: u32,
    /// Its members and bases at any depth, where an array counts as one element.
    pub parts: u32,
    pub is_union: bool,
    /// Whether it is a POD as C++03 defines it, whose padding no derived class reuses.
    pub is_pod: bool,
    /// Whether it has the attribute `packed`, and that holds for all of its fields.
    pub is_packed: bool,
    pub is_empty: bool,
    /// Whether it has virtual functions or virtual bases, and so starts with a vtable pointer.
    pub is_dynamic: bool,
    /// Whether that pointer is all that it holds outside its virtual bases.
    pub is_nearly_empty: bool,
    /// The direct bases that are not virtual. The first dynamic one is its primary base.
    pub bases: Vec<(Entity, u64)>,
    /// Indirect ones too, in order of construction, with their offsets in a complete object.
    pub virtual_bases: Vec<(Entity, u64)>,
    /// Its primary base, which shares its vtable pointer, if that base is virtual.
    pub virtual_primary: Option<Entity>,
    /// In order of declaration, without unnamed bit-fields.
    pub fields: Vec<Field>,
    /// The bytes of those, which GCC passes as it does integers.
    pub unnamed_bit_fields: Vec<std::ops::Range<u64>>,
}

impl Layout {
    pub(crate) fn direct_base_offset(&self, base: Entity) -> Option<u64> {
        self.bases.iter().find(|&&(class, _)| class == base).map(|&(_, offset)| offset)
    }

    pub(crate) fn virtual_base_offset(&self, base: Entity) -> Option<u64> {
        self.virtual_bases.iter().find(|&&(class, _)| class == base).map(|&(_, offset)| offset)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// An anonymous struct or union has none.
    pub name: Option<Symbol>,
    pub entity: Entity,
    pub ty: Ty,
    pub offset: u64,
    pub bits: Option<Bits>,
}

/// A block literal: its size and alignment as two `int`s, and then a copy of each capture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockLayout {
    pub size: u64,
    pub align: u32,
    /// By falling alignment.
    pub captures: Vec<Capture>,
}

impl BlockLayout {
    pub const EMPTY: Self = Self { size: 8, align: 4, captures: Vec::new() };
}

/// The copy of a local in a block literal. Of a block, it is the whole literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    pub local: super::LocalId,
    pub offset: u64,
    pub size: u64,
    pub align: u32,
}

/// A bit-field: `width` bits, from bit `start` (below 8) of the byte at its offset upwards. Only
/// the bytes that hold them may be touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    pub start: u8,
    pub width: u8,
}

/// What a unit's output holds: its own definitions, and all that they need, in a fixed order.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// The defined functions. A CUDA kernel is here twice: as a stub and as itself.
    pub functions: Vec<(Function, Side)>,
    /// The variables that are used or defined. A `Storage::Device` one may be here for both sides.
    pub variables: Vec<(Variable, Side)>,
    /// The host functions to run before `main`, in order, with the priority that some state.
    pub constructors: Vec<(Function, Option<u16>)>,
    /// The initializers of the `thread_local` variables outside functions that have an order.
    pub thread_constructors: Vec<Function>,
    pub directives: Vec<(Addressable, Directive)>,
    /// The host functions to run after it.
    pub destructors: Vec<Function>,
}

/// What the linker is told about one of the host's functions or variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Section(Symbol),
    /// It is another name for the definition with this link name.
    Alias(Symbol),
    /// The object refers to it, even if no code does.
    Reference,
    /// Its address is null if no unit defines it.
    WeakReference,
    /// See [`needs_thread_start`](crate::needs_thread_start).
    ThreadStart,
}
