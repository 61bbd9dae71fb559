//! What a type or a template argument is made of.

use rustc_hash::FxHashSet;

use super::{Arg, Ty, TyKind};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(super) struct Contents: u8 {
        const ERROR = 1;
        const DEPENDENT = 1 << 1;
        const AUTO = 1 << 2;
        /// A template's parameter, in a place where matching can deduce it.
        const DEDUCIBLE = 1 << 3;
    }
}

const PARAMETER: Contents = Contents::DEPENDENT.union(Contents::DEDUCIBLE);

impl TyKind {
    pub(super) fn contents(&self) -> Contents {
        let of_args = |args: &[Arg]| args.iter().map(Arg::contents).collect::<Contents>();
        match *self {
            TyKind::Error => Contents::ERROR,
            TyKind::Auto { .. } => PARAMETER | Contents::AUTO,
            TyKind::Param(_) => PARAMETER,
            TyKind::ParamArray(element, _) => PARAMETER | element.contents(),
            TyKind::ParamSpecialization(_, ref args) => PARAMETER | of_args(args),
            TyKind::Dependent(_) => Contents::DEPENDENT,
            TyKind::Member(owner, _) => Contents::DEPENDENT | (owner.contents() - Contents::DEDUCIBLE),
            TyKind::Expansion(pattern) => Contents::DEPENDENT | pattern.contents(),
            TyKind::Class(class) => of_args(class.args.as_deref().unwrap_or_default()),
            TyKind::MemberPointer { class, to } => class.contents() | to.contents(),
            TyKind::Function(ref function) => {
                let own = function.noexcept_param.map(|_| PARAMETER);
                function.params.iter().chain([&function.result]).map(|ty| ty.contents()).chain(own).collect()
            }
            _ => self.derived_from().map_or(Contents::empty(), Ty::contents),
        }
    }

    /// For the kinds that are made of one other type.
    fn derived_from(&self) -> Option<Ty> {
        match *self {
            TyKind::Pointer(inner)
            | TyKind::Reference { to: inner, .. }
            | TyKind::Array(inner, _)
            | TyKind::VariableArray(inner, _)
            | TyKind::ParamArray(inner, _)
            | TyKind::Block { signature: inner, .. }
            | TyKind::Member(inner, _)
            | TyKind::Expansion(inner) => Some(inner),
            _ => None,
        }
    }
}

/// A walk that passes no part twice: written out, a type can be exponentially longer than it is.
struct Search<'t, F> {
    test: &'t F,
    /// Most types have fewer parts, which is not worth a table.
    free_visits: u32,
    seen: FxHashSet<Ty>,
}

impl<'t, F: Fn(Ty) -> bool> Search<'t, F> {
    fn new(test: &'t F) -> Self {
        Self { test, free_visits: 32, seen: FxHashSet::default() }
    }

    fn ty(&mut self, ty: Ty) -> bool {
        if self.free_visits > 0 {
            self.free_visits -= 1;
        } else if !self.seen.insert(ty) {
            return false;
        }
        (self.test)(ty)
            || match ty.kind() {
                TyKind::Function(function) => {
                    self.ty(function.result) || function.params.iter().any(|&ty| self.ty(ty))
                }
                TyKind::MemberPointer { class, to } => self.ty(*class) || self.ty(*to),
                TyKind::Class(class) => class.args.iter().flatten().any(|arg| self.arg(arg)),
                kind => kind.derived_from().is_some_and(|inner| self.ty(inner)),
            }
    }

    fn arg(&mut self, arg: &Arg) -> bool {
        match arg {
            Arg::Type(ty) | Arg::Int(_, ty) | Arg::Constant(_, ty) => self.ty(*ty),
            Arg::Pack(args) => args.iter().any(|arg| self.arg(arg)),
            Arg::Expansion(arg) => self.arg(arg),
            Arg::Template(_) | Arg::Overloads(..) | Arg::Param(_) | Arg::Dependent(_) => false,
        }
    }
}

impl Ty {
    /// Whether it, or a type that it is made of, passes `test`.
    pub(crate) fn any(self, test: &impl Fn(Ty) -> bool) -> bool {
        Search::new(test).ty(self)
    }

    pub(crate) fn has_error(self) -> bool {
        self.contents().contains(Contents::ERROR)
    }

    pub(crate) fn is_dependent(self) -> bool {
        self.contents().contains(Contents::DEPENDENT)
    }

    pub(crate) fn is_deducible(self) -> bool {
        self.contents().contains(Contents::DEDUCIBLE)
    }

    pub(crate) fn has_auto(self) -> bool {
        self.contents().contains(Contents::AUTO)
    }
}

impl Arg {
    fn contents(&self) -> Contents {
        match self {
            Arg::Type(ty) | Arg::Int(_, ty) | Arg::Constant(_, ty) => ty.contents(),
            Arg::Pack(args) => args.iter().map(Arg::contents).collect(),
            Arg::Expansion(pattern) => Contents::DEPENDENT | pattern.contents(),
            Arg::Param(_) => PARAMETER,
            Arg::Dependent(_) => Contents::DEPENDENT,
            Arg::Template(_) | Arg::Overloads(..) => Contents::empty(),
        }
    }

    pub(crate) fn any_type(&self, test: &impl Fn(Ty) -> bool) -> bool {
        Search::new(test).arg(self)
    }

    pub(crate) fn has_error(&self) -> bool {
        self.contents().contains(Contents::ERROR)
    }

    pub(crate) fn is_dependent(&self) -> bool {
        self.contents().contains(Contents::DEPENDENT)
    }
}
