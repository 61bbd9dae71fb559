//! Types. They are canonical: a typedef leaves no trace, and equal types are one handle.

pub use kernc_builtins::{AccessMode, AddressSpace, Arithmetic, Opaque};
pub use kernc_hir::Qualifiers;
use kernc_intern::{Symbol, interned};

use super::Entity;
use super::contents::Contents;

interned! {
    pub struct Ty(TyData);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TyData {
    pub kind: TyKind,
    /// An array has none: they are on its element.
    pub qualifiers: Qualifiers,
    /// It follows from `kind`, and saves walking a type that may be huge.
    contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    /// Something was wrong, and has been reported.
    Error,
    Void,
    Nullptr,
    Number(Arithmetic),
    /// `_Complex`, with the type of its parts.
    Complex(Arithmetic),
    /// An OpenCL vector and its number of lanes.
    Vector(Arithmetic, u8),
    /// No written type is a pipe in this form, which has forgotten its packet.
    Opaque(Opaque),
    /// With the type of a packet.
    Pipe(Ty, AccessMode),
    /// One of OpenCL C's `atomic_` types.
    Atomic(Arithmetic),
    /// `__va_list_tag`, of 24 bytes. A `va_list` is an array of one.
    VaList,
    Pointer(Ty),
    Reference {
        to: Ty,
        rvalue: bool,
    },
    Array(Ty, Option<u64>),
    /// With where its length is written, except in a function's type. An array of these is one too.
    VariableArray(Ty, Option<super::Site>),
    Function(FunctionType),
    MemberPointer {
        class: Ty,
        to: Ty,
    },
    /// A block, and once its literal is known, the function that a call runs.
    Block {
        signature: Ty,
        invoke: Option<super::Function>,
    },
    Class(Entity),
    Enum(Entity),
    /// A template's parameter, by position. This and the rest occur only in patterns.
    Param(u32),
    /// `auto`, or `decltype(auto)`, before it is deduced.
    Auto {
        decltype: bool,
    },
    /// An array whose length is a template's parameter.
    ParamArray(Ty, u32),
    /// A specialization of the template that is a template's parameter.
    ParamSpecialization(u32, Vec<Arg>),
    /// `typename T::name`.
    Member(Ty, Symbol),
    /// Any other type that depends on parameters.
    Dependent(super::Formula),
    /// `T...`.
    Expansion(Ty),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Ty,
    /// Decayed and unqualified, and without `this`.
    pub params: Vec<Ty>,
    pub variadic: bool,
    /// False for C's `f()`, which takes whatever it is given.
    pub has_prototype: bool,
    pub qualifiers: Qualifiers,
    /// `Some(true)` for `&&`.
    pub ref_qualifier: Option<bool>,
    /// Never set in the type that a function's own declarator states: see `is_noexcept`.
    pub noexcept: bool,
    /// In a pattern, the template's parameter that `noexcept` is deduced for. Any other open
    /// condition is a parameter that does not exist.
    pub noexcept_param: Option<u32>,
}

impl FunctionType {
    /// Whether it has qualifiers for an object, so that only a pointer to a member can point to it.
    pub(crate) fn is_qualified(&self) -> bool {
        !self.qualifiers.is_empty() || self.ref_qualifier.is_some()
    }

    pub(crate) fn new(result: Ty, params: Vec<Ty>) -> Self {
        Self {
            result,
            params,
            variadic: false,
            has_prototype: true,
            qualifiers: Qualifiers::empty(),
            ref_qualifier: None,
            noexcept: false,
            noexcept_param: None,
        }
    }
}

/// A template argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Type(Ty),
    /// Of an integer or enum type.
    Int(i128, Ty),
    /// The bytes of a pointer, a reference or a pointer to a member.
    Constant(super::Literal, Ty),
    /// Functions that a parameter's type will choose from, and whether `&` was applied. No specialization has it.
    Overloads(std::sync::Arc<[super::Function]>, bool),
    /// A class or alias template.
    Template(Entity),
    /// Shared, since each element of an expansion looks the whole pack up again.
    Pack(std::sync::Arc<[Arg]>),
    /// A non-type or template parameter, by position. This and the rest occur only in patterns.
    Param(u32),
    /// A value that depends on parameters.
    Dependent(super::Formula),
    Expansion(Box<Arg>),
}

const SPACES: [(Qualifiers, AddressSpace); 5] = [
    (Qualifiers::GLOBAL, AddressSpace::Global),
    (Qualifiers::LOCAL, AddressSpace::Local),
    (Qualifiers::CONSTANT, AddressSpace::Constant),
    (Qualifiers::PRIVATE, AddressSpace::Private),
    (Qualifiers::GENERIC, AddressSpace::Generic),
];

pub const CV: Qualifiers = Qualifiers::CONST.union(Qualifiers::VOLATILE);
pub const ANY_SPACE: Qualifiers = CV.union(Qualifiers::RESTRICT).complement();

pub fn space_qualifier(space: AddressSpace) -> Qualifiers {
    SPACES.iter().find(|(_, known)| *known == space).map_or(Qualifiers::empty(), |(qualifier, _)| *qualifier)
}

impl Default for Ty {
    fn default() -> Self {
        Self::error()
    }
}

impl From<TyKind> for Ty {
    fn from(kind: TyKind) -> Self {
        Self::intern(TyData { contents: kind.contents(), kind, qualifiers: Qualifiers::empty() })
    }
}

impl From<Arithmetic> for Ty {
    fn from(number: Arithmetic) -> Self {
        // Nearly every expression asks for one, so these skip the table's lock.
        static NUMBERS: [std::sync::OnceLock<Ty>; 32] = [const { std::sync::OnceLock::new() }; 32];
        *NUMBERS[number as usize].get_or_init(|| TyKind::Number(number).into())
    }
}

impl Ty {
    pub fn error() -> Self {
        TyKind::Error.into()
    }

    pub fn void() -> Self {
        TyKind::Void.into()
    }

    pub fn kind(self) -> &'static TyKind {
        &self.data().kind
    }

    /// Its own qualifiers, or an array's element's.
    pub fn qualifiers(self) -> Qualifiers {
        self.innermost().qualifiers
    }

    pub fn with_qualifiers(self, qualifiers: Qualifiers) -> Self {
        match *self.kind() {
            _ if self.qualifiers() == qualifiers => self,
            TyKind::Array(element, length) => {
                TyKind::Array(element.with_qualifiers(qualifiers), length).into()
            }
            TyKind::VariableArray(element, length) => {
                TyKind::VariableArray(element.with_qualifiers(qualifiers), length).into()
            }
            TyKind::ParamArray(element, param) => {
                TyKind::ParamArray(element.with_qualifiers(qualifiers), param).into()
            }
            TyKind::Reference { .. } | TyKind::Function(_) | TyKind::Error => self,
            TyKind::Number(number) if qualifiers.is_empty() => number.into(),
            _ => Self::intern(TyData { qualifiers, ..self.data().clone() }),
        }
    }

    pub fn qualified(self, more: Qualifiers) -> Self {
        self.with_qualifiers(self.qualifiers() | more)
    }

    pub fn unqualified(self) -> Self {
        self.with_qualifiers(Qualifiers::empty())
    }

    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    /// In OpenCL C, every pointee and every place has one. In other dialects no type does.
    pub fn address_space(self) -> Option<AddressSpace> {
        let qualifiers = self.qualifiers();
        SPACES.iter().find(|(qualifier, _)| qualifiers.contains(*qualifier)).map(|(_, space)| *space)
    }

    pub fn pointer(self) -> Self {
        TyKind::Pointer(self).into()
    }

    /// A reference to it, collapsing references to references.
    pub fn reference(self, rvalue: bool) -> Self {
        match *self.kind() {
            TyKind::Reference { to, rvalue: inner } => {
                TyKind::Reference { to, rvalue: rvalue && inner }.into()
            }
            TyKind::Error => self,
            _ => TyKind::Reference { to: self, rvalue }.into(),
        }
    }

    pub fn pointee(self) -> Option<Ty> {
        if let TyKind::Pointer(to) = *self.kind() { Some(to) } else { None }
    }

    pub fn is_reference(self) -> bool {
        matches!(self.kind, TyKind::Reference { .. })
    }

    pub fn without_reference(self) -> Self {
        if let TyKind::Reference { to, .. } = *self.kind() { to } else { self }
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind, TyKind::Array(..) | TyKind::VariableArray(..) | TyKind::ParamArray(..))
    }

    pub(crate) fn is_variable_array(self) -> bool {
        matches!(self.kind, TyKind::VariableArray(..))
    }

    /// The element of an array of any rank, or else itself.
    pub fn innermost(self) -> Self {
        match *self.kind() {
            TyKind::Array(element, _)
            | TyKind::VariableArray(element, _)
            | TyKind::ParamArray(element, _) => element.innermost(),
            _ => self,
        }
    }

    /// How many `innermost` objects it holds.
    pub fn element_count(self) -> u64 {
        match *self.kind() {
            TyKind::Array(element, length) => length.unwrap_or(0).saturating_mul(element.element_count()),
            _ => 1,
        }
    }

    pub fn as_class(self) -> Option<Entity> {
        if let TyKind::Class(class) = *self.kind() { Some(class) } else { None }
    }

    pub fn as_function(self) -> Option<&'static FunctionType> {
        if let TyKind::Function(function) = self.kind() { Some(function) } else { None }
    }

    /// The class and the member's type.
    pub fn as_member_pointer(self) -> Option<(Ty, Ty)> {
        if let TyKind::MemberPointer { class, to } = *self.kind() { Some((class, to)) } else { None }
    }

    /// Only a function type changes.
    pub(crate) fn with_noexcept(self, noexcept: bool) -> Self {
        match self.as_function().filter(|function| function.noexcept != noexcept) {
            Some(function) => TyKind::Function(FunctionType { noexcept, ..function.clone() }).into(),
            None => self,
        }
    }

    pub fn as_number(self) -> Option<Arithmetic> {
        if let TyKind::Number(number) = *self.kind() { Some(number) } else { None }
    }

    /// The type of its parts.
    pub fn as_complex(self) -> Option<Arithmetic> {
        if let TyKind::Complex(number) = *self.kind() { Some(number) } else { None }
    }

    pub fn as_opaque(self) -> Option<Opaque> {
        match self.kind {
            TyKind::Opaque(opaque) => Some(opaque),
            TyKind::Pipe(_, access) => Some(Opaque::Pipe(access)),
            _ => None,
        }
    }

    pub fn is_void(self) -> bool {
        self.kind == TyKind::Void
    }

    pub fn is_error(self) -> bool {
        matches!(self.kind, TyKind::Error)
    }

    pub(crate) fn is_enum(self) -> bool {
        matches!(self.kind, TyKind::Enum(_))
    }

    /// An image, a sampler or a pipe, which can only be passed on.
    pub(crate) fn is_fixed_handle(self) -> bool {
        matches!(self.as_opaque(), Some(Opaque::Image(..) | Opaque::Sampler | Opaque::Pipe(_)))
    }

    pub fn is_block(self) -> bool {
        matches!(self.kind, TyKind::Block { .. })
    }

    pub(crate) fn is_pointer(self) -> bool {
        matches!(self.kind, TyKind::Pointer(_))
    }

    pub(crate) fn as_vector(self) -> Option<(Arithmetic, u8)> {
        if let TyKind::Vector(element, lanes) = self.kind { Some((element, lanes)) } else { None }
    }

    pub(super) fn contents(self) -> Contents {
        self.contents
    }

    /// Whether its values live in memory: a class, an array, a complex number, a `va_list` or a pointer to a member.
    pub fn is_aggregate(self) -> bool {
        matches!(
            self.kind,
            TyKind::Class(_)
                | TyKind::Array(..)
                | TyKind::VariableArray(..)
                | TyKind::Complex(_)
                | TyKind::VaList
                | TyKind::MemberPointer { .. }
        )
    }
}

/// What each arithmetic type is on every target: all are LP64.
pub trait Number: Copy {
    fn size(self) -> u64;
    fn is_float(self) -> bool;
    /// False for floats.
    fn is_signed(self) -> bool;

    /// An integer, wrapped to this type's range.
    fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.size() * 8;
        if self.is_signed() {
            value << unused >> unused
        } else {
            ((value as u128) << unused >> unused) as i128
        }
    }

    /// The zero-extended bits of an integer of this type.
    fn bits(self, value: i128) -> u128 {
        value as u128 & (u128::MAX >> (128 - self.size() * 8))
    }
}

impl Number for Arithmetic {
    fn size(self) -> u64 {
        use Arithmetic::*;
        match self {
            Bool | Char | SChar | UChar => 1,
            Short | UShort | Char16 | Half => 2,
            Int | UInt | WChar | Char32 | Float => 4,
            Long | ULong | LongLong | ULongLong | Double => 8,
            Int128 | UInt128 | LongDouble => 16,
        }
    }

    fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double | Self::LongDouble)
    }

    fn is_signed(self) -> bool {
        use Arithmetic::*;
        matches!(self, Char | SChar | Short | Int | Long | LongLong | Int128 | WChar)
    }
}
