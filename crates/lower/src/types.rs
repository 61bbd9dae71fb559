//! What source types are in the IR, and how calls pass them.

use kernc_ir::{AddressSpace, Aggregate, Passing, Signature, Type};
use kernc_sema::{self as sema, Arithmetic, Number, Site, Storage, Ty, TyKind};
use kernc_source::{Db, Dialect, Side};

/// The largest aggregate that the host ABI may pass in registers.
const REGISTER_PAIR: u64 = 16;

/// The side and the dialect that something is lowered for.
#[derive(Clone, Copy)]
pub(crate) struct Context<'db> {
    pub db: &'db dyn Db,
    pub side: Side,
    pub dialect: Dialect,
}

/// The space that a pointer to `pointee` points into.
pub(crate) fn space_of(pointee: Ty) -> AddressSpace {
    pointee.address_space().unwrap_or(AddressSpace::Generic)
}

impl<'db> Context<'db> {
    /// For the unit that `site` is in.
    pub fn new(db: &'db dyn Db, site: Site, side: Side) -> Self {
        Self { db, side, dialect: site.options().dialect }
    }

    pub fn is_host(self) -> bool {
        self.side == Side::Host
    }

    pub fn size_of(self, ty: Ty) -> u64 {
        sema::size_of(self.db, ty)
    }

    pub fn align_of(self, ty: Ty) -> u32 {
        match ty.kind() {
            TyKind::Void | TyKind::Function(_) => 1,
            _ => sema::align_of(self.db, ty).max(1),
        }
    }

    /// The bytes that are an object's alone: in the rest, a derived class may keep other things.
    pub fn data_size(self, ty: Ty) -> u64 {
        ty.as_class().map_or_else(|| self.size_of(ty), |class| sema::layout(self.db, class).data_size)
    }

    fn arithmetic(self, ty: Ty) -> Option<Arithmetic> {
        match *ty.kind() {
            TyKind::Number(number) | TyKind::Vector(number, _) => Some(number),
            TyKind::Enum(_) => sema::arithmetic(self.db, ty),
            _ => None,
        }
    }

    pub fn is_signed(self, ty: Ty) -> bool {
        self.arithmetic(ty).is_some_and(Number::is_signed)
    }

    pub fn is_bool(self, ty: Ty) -> bool {
        self.arithmetic(ty) == Some(Arithmetic::Bool)
    }

    /// The type of a value, or `VOID` for a type whose objects are never values.
    pub fn value_type(self, ty: Ty) -> Type {
        match *ty.kind() {
            TyKind::Vector(number, lanes) => Type { scalar: number.scalar(), lanes },
            TyKind::Pointer(to) | TyKind::Reference { to, .. } => Type::ptr(space_of(to)),
            TyKind::Nullptr => Type::PTR,
            TyKind::Block { .. } => Type::PTR,
            TyKind::Atomic(number) => Type::scalar(number.scalar()),
            _ if let Some(opaque) = ty.as_opaque() => Type::opaque(opaque),
            _ => self.arithmetic(ty).map_or(Type::VOID, |number| Type::scalar(number.scalar())),
        }
    }

    pub fn variable_space(self, storage: Storage) -> AddressSpace {
        match storage {
            _ if self.is_host() => AddressSpace::Generic,
            Storage::Host | Storage::Thread | Storage::Device => AddressSpace::Global,
            Storage::Constant => AddressSpace::Constant,
            Storage::Shared | Storage::DynamicShared => AddressSpace::Local,
        }
    }

    pub fn literal_space(self) -> AddressSpace {
        self.variable_space(if self.dialect.is_opencl() { Storage::Constant } else { Storage::Device })
    }

    pub fn passes_by_address(self, ty: Ty) -> bool {
        ty.as_class().is_some() && sema::passes_by_address(self.db, ty)
    }

    /// How a parameter or an argument of this type is passed.
    pub fn passing(self, ty: Ty) -> Passing {
        if self.passes_by_address(ty) { Passing::Value(Type::PTR) } else { self.passing_bytes(ty) }
    }

    /// How it is passed where the C++ ABI has no say: a launch copies any class byte by byte.
    pub fn passing_bytes(self, ty: Ty) -> Passing {
        if ty.is_aggregate() {
            let size = self.size_of(ty);
            let mut scalars = Vec::new();
            if size <= REGISTER_PAIR || ty.as_complex().is_some() {
                self.collect_scalars(ty, 0, &mut scalars);
            }
            let (align, is_blank) = (self.align_of(ty), self.is_blank(ty));
            return Passing::Aggregate(Aggregate { size: size as u32, align, scalars, is_blank });
        }
        let value = self.value_type(ty);
        if value == Type::I8 || value == Type::I16 {
            Passing::Narrow { ty: value, signed: self.is_signed(ty) }
        } else {
            Passing::Value(value)
        }
    }

    fn is_blank(self, ty: Ty) -> bool {
        match *ty.kind() {
            TyKind::Array(element, length) => length == Some(0) || self.is_blank(element),
            TyKind::Class(class) => {
                let layout = sema::layout(self.db, class);
                !layout.is_dynamic
                    && layout.fields.iter().all(|field| self.is_blank(field.ty))
                    && layout.bases.iter().all(|&(base, _)| self.is_blank(TyKind::Class(base).into()))
            }
            _ => false,
        }
    }

    fn collect_scalars(self, ty: Ty, offset: u64, scalars: &mut Vec<(u32, Type)>) {
        match *ty.kind() {
            TyKind::MemberPointer { .. } => scalars
                .extend((offset..offset + self.size_of(ty)).step_by(8).map(|at| (at as u32, Type::I64))),
            TyKind::Complex(number) => scalars.extend(
                [offset, offset + number.size()].map(|at| (at as u32, Type::scalar(number.scalar()))),
            ),
            TyKind::Array(element, length) => {
                let stride = self.size_of(element);
                for index in 0..length.unwrap_or(0).min(REGISTER_PAIR) {
                    self.collect_scalars(element, offset + index * stride, scalars);
                }
            }
            TyKind::Class(class) => {
                let layout = sema::layout(self.db, class);
                for &(base, at) in &layout.bases {
                    self.collect_scalars(TyKind::Class(base).into(), offset + at, scalars);
                }
                let unnamed = layout.unnamed_bit_fields.iter().cloned().flatten();
                scalars.extend(unnamed.map(|byte| ((offset + byte) as u32, Type::I8)));
                for field in &layout.fields {
                    let at = offset + field.offset;
                    match field.bits {
                        Some(bits) => {
                            let bytes = (u32::from(bits.start) + u32::from(bits.width)).div_ceil(8);
                            scalars.extend((0..bytes).map(|byte| (at as u32 + byte, Type::I8)));
                        }
                        None => self.collect_scalars(field.ty, at, scalars),
                    }
                }
            }
            _ => scalars.push((offset as u32, self.value_type(ty))),
        }
    }

    /// The signature with these parameters, of which a variadic function names the first `named`.
    ///
    /// A device cannot reach shared or global memory through a `Private` pointer. So there, a
    /// result that must be built in place is an ordinary first parameter, which is `Generic`.
    pub fn signature(self, mut params: Vec<Passing>, result: Ty, named: Option<usize>) -> Signature {
        let result = match self.passes_by_address(result) {
            false => self.passing_bytes(result),
            true if self.is_host() => Passing::InPlace,
            true => {
                params.insert(0, Passing::Value(Type::PTR));
                Passing::Value(Type::VOID)
            }
        };
        let named_params = named.filter(|_| self.is_host()).map(|count| count as u32);
        Signature { params, result, named_params }
    }
}
