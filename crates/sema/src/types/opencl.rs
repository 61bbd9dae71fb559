//! OpenCL C's images, samplers, pipes, events and atomics: their names, and where each may appear.

use kernc_hir::{self as hir, DeclKind, Pos, TypeKind};
use kernc_source::{Dialect, Warning};

use crate::checker::Checker;
use crate::model::*;

/// What a type is given to, other than a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Automatic,
    /// Any variable that is not automatic.
    Static,
    Field,
    Element,
    Pointee,
    Result,
}

/// The type of this name, if the dialect has it without a declaration. An image is `read_only`.
pub(crate) fn opencl_type(name: &str, dialect: Dialect) -> Option<Ty> {
    use Arithmetic::*;
    if let Some(value) = name.strip_prefix("atomic_").filter(|_| dialect.is_opencl_2()) {
        let all = [
            ("int", Int),
            ("uint", UInt),
            ("long", Long),
            ("ulong", ULong),
            ("float", Float),
            ("double", Double),
        ];
        return all.iter().find(|(name, _)| *name == value).map(|&(_, value)| TyKind::Atomic(value).into());
    }
    let stem = name.strip_suffix("_t")?;
    let exists = |opaque: &Opaque| match opaque {
        Opaque::Event | Opaque::Sampler | Opaque::Image(_, AccessMode::ReadOnly) => true,
        Opaque::Reservation | Opaque::Queue | Opaque::DeviceEvent => dialect.is_opencl_2(),
        Opaque::Image(..) | Opaque::Pipe(_) => false,
    };
    Opaque::all().filter(exists).find(|opaque| opaque.name() == stem).map(|it| TyKind::Opaque(it).into())
}

fn access_of(attribute: &hir::Attribute) -> Option<AccessMode> {
    AccessMode::ALL.into_iter().find(|access| access.name() == attribute.name.as_str())
}

/// The type with the access that a qualifier gives. `check_access_qualifiers` reports those that do not fit.
pub(super) fn with_access(ty: Ty, attribute: &hir::Attribute) -> Ty {
    match (ty.kind(), access_of(attribute)) {
        (&TyKind::Opaque(Opaque::Image(shape, _)), Some(access)) => {
            TyKind::Opaque(Opaque::Image(shape, access)).into()
        }
        (&TyKind::Pipe(packet, _), Some(access)) => TyKind::Pipe(packet, access).into(),
        _ => ty,
    }
}

impl Checker<'_> {
    pub(super) fn pipe_type(&mut self, packet: hir::TypeId, pos: Pos) -> Ty {
        self.require_feature("pipes", pos);
        let packet = self.resolve_type(packet);
        if packet.as_opaque().is_some() {
            return self
                .invalid_type(pos, format!("a pipe cannot carry packets of type {}", self.show(packet)));
        }
        match self.require_complete(packet, "a pipe's packet", pos) {
            true => TyKind::Pipe(packet.unqualified(), AccessMode::ReadOnly).into(),
            false => Ty::error(),
        }
    }

    /// Checks the access qualifiers of a declaration.
    pub fn check_access_qualifiers(&mut self, decl: &hir::Decl) {
        let (DeclKind::Value { ty: written, .. } | DeclKind::Typedef(written)) = decl.kind else { return };
        let mut stated = decl.attributes.iter().filter_map(|it| Some((it, access_of(it)?))).peekable();
        // A type that is wrong is reported where it is used.
        let Some(ty) = stated.peek().and_then(|_| self.attempt(|cx| cx.resolve_type(written))) else {
            return;
        };
        let mut known = ty.as_opaque().and_then(Opaque::access).filter(|_| self.is_typedef(written));
        for (attribute, access) in stated {
            let (name, pos) = (attribute.spelling, attribute.pos);
            let is_both = access == AccessMode::ReadWrite;
            match ty.as_opaque() {
                _ if ty.is_error() => {}
                _ if known == Some(access) => self.warn(
                    Warning::DuplicateSpecifier,
                    pos,
                    format!("duplicate '{name}' access qualifier"),
                ),
                _ if known.is_some() => self.error(pos, "multiple access qualifiers"),
                Some(Opaque::Pipe(_)) if is_both => {
                    self.error(pos, format!("access qualifier '{name}' cannot be used for a pipe"));
                }
                Some(Opaque::Image(..)) if is_both && !self.dialect.is_opencl_2() => {
                    self.error(pos, format!("access qualifier '{name}' requires OpenCL C 2.0 or later"));
                }
                Some(Opaque::Image(..) | Opaque::Pipe(_)) => {
                    if is_both {
                        self.require_feature("read_write_images", pos);
                    }
                    known = Some(access);
                }
                _ => self.error(
                    pos,
                    format!("access qualifier '{name}' can only be used for pipe and image types"),
                ),
            }
        }
    }

    fn is_typedef(&self, written: hir::TypeId) -> bool {
        match &self.tree[written].kind {
            TypeKind::Qualified(inner, _) => self.is_typedef(*inner),
            TypeKind::Named(path) => {
                path.as_plain().is_none_or(|name| opencl_type(name.as_str(), self.dialect).is_none())
            }
            _ => false,
        }
    }

    /// The type, or an error if OpenCL C does not allow it this use.
    pub fn check_opencl_use(&mut self, ty: Ty, usage: Use, pos: Pos) -> Ty {
        match usage {
            Use::Automatic | Use::Static => self.require_half(ty, "a variable", pos),
            Use::Field => self.require_half(ty, "a field", pos),
            Use::Result => self.require_half(ty, "a result", pos),
            Use::Element | Use::Pointee => {}
        }
        let Some(opaque) = ty.innermost().as_opaque() else { return ty };
        let is_fixed = match ty.address_space() {
            None => ty.is_const(),
            space => space == Some(AddressSpace::Constant),
        };
        let rule = match (opaque, usage) {
            (Opaque::Image(..) | Opaque::Pipe(_), _) => "can only be used as a function parameter",
            (Opaque::Sampler, Use::Automatic) => return ty,
            (Opaque::Sampler, Use::Static) if is_fixed => return ty,
            (Opaque::Sampler, Use::Static) => "must be private, const or in the constant address space",
            (Opaque::Sampler, _) => "can only be used for a variable or a parameter",
            (Opaque::Event, Use::Field) => "cannot be used to declare a structure or union field",
            (Opaque::Reservation | Opaque::Queue | Opaque::DeviceEvent, Use::Static)
                if ty.address_space() == Some(AddressSpace::Local) =>
            {
                return ty;
            }
            (_, Use::Static) => "can only be used for a variable in the private address space",
            _ => return ty,
        };
        self.invalid_type(pos, format!("type {} {rule}", self.show(ty.unqualified())))
    }
}
