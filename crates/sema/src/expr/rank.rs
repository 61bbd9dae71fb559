//! Implicit conversion sequences: whether one exists, and which of two is better. Nothing is built here.

use std::cmp::Ordering;
use std::ops::Range;

use super::{List, Operand, UserConversions, decayed};
use crate::checker::Checker;
use crate::decls::base_distance;
use crate::model::*;
use crate::types::{compatible, promote_number};

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Exact,
    /// The promotion of an enum to the type under it.
    ToUnderlying,
    Promotion,
    Conversion,
    /// From a scalar to an OpenCL vector, or to a complex number.
    Splat,
    /// What C allows with a warning.
    Incompatible,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    Standard,
    User,
    Ellipsis,
    /// The object of a static member function, which is neither better nor worse than any other.
    Ignored,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversion {
    pub form: Form,
    /// The constructor or conversion function. The rest describes what follows that.
    pub via: Option<Function>,
    pub rank: Rank,
    pub(super) pointer_to_bool: bool,
    /// Steps from a derived class to its base; to `void*` is the farthest.
    pub(super) distance: u32,
    /// How many qualifiers the pointee or the referred type gains.
    pub(super) added_qualifiers: u32,
    /// For a reference, whether it is an rvalue reference.
    pub(super) binds_rvalue: Option<bool>,
    /// Whether it makes a `std::initializer_list`, which beats any other conversion of a list.
    pub(super) makes_list: bool,
}

impl Conversion {
    pub const EXACT: Self = Self::ranked(Rank::Exact);

    const fn ranked(rank: Rank) -> Self {
        Self {
            form: Form::Standard,
            via: None,
            rank,
            pointer_to_bool: false,
            distance: 0,
            added_qualifiers: 0,
            binds_rvalue: None,
            makes_list: false,
        }
    }

    pub const fn of_form(form: Form) -> Self {
        Self { form, ..Self::EXACT }
    }

    /// `Less` if this one is better.
    pub fn compare(&self, other: &Self) -> Ordering {
        if self.form == Form::Ignored || other.form == Form::Ignored {
            return Ordering::Equal;
        }
        if self.makes_list != other.makes_list {
            return other.makes_list.cmp(&self.makes_list);
        }
        if self.form != other.form || self.via != other.via {
            return self.form.cmp(&other.form);
        }
        let key = |c: &Self| (c.rank, c.pointer_to_bool, c.distance);
        let by_reference = self.binds_rvalue.zip(other.binds_rvalue).map(|(own, others)| others.cmp(&own));
        // A copy and a reference to `const` are equally good.
        let is_comparable = self.binds_rvalue.is_some() == other.binds_rvalue.is_some();
        let by_qualifiers =
            if is_comparable { self.added_qualifiers.cmp(&other.added_qualifiers) } else { Ordering::Equal };
        key(self).cmp(&key(other)).then(by_reference.unwrap_or(Ordering::Equal)).then(by_qualifiers)
    }
}

/// What conversions need to know of an expression.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub ty: Ty,
    pub category: Category,
    pub is_null: bool,
    is_string: bool,
}

impl Shape {
    /// The result of a function that returns this type.
    pub fn of_result(ty: Ty) -> Self {
        let category = match ty.kind() {
            TyKind::Reference { rvalue: true, .. } => Category::XValue,
            TyKind::Reference { .. } => Category::LValue,
            _ => Category::Value,
        };
        Self { ty: ty.without_reference(), category, is_null: false, is_string: false }
    }
}

/// How many qualifiers an object gains when it is seen as `to`, or `None` if it would lose any.
fn added_qualifiers(from: Ty, to: Ty) -> Option<u32> {
    let to_generic = match (from.address_space(), to.address_space()) {
        (from, to) if from == to => 0,
        (Some(from), Some(AddressSpace::Generic)) if from != AddressSpace::Constant => 4,
        _ => return None,
    };
    let (from, to) = (from.qualifiers() & CV, to.qualifiers() & CV);
    to.contains(from).then(|| (to - from).bits().count_ones() + to_generic)
}

impl Checker<'_> {
    fn plain_void_pointer(&self) -> Ty {
        Ty::void().qualified(self.default_space()).pointer()
    }

    pub fn shape(&self, expr: ExprId) -> Shape {
        let Expr { ref kind, ty, category, .. } = self.body[expr];
        let is_null = match kind {
            ExprKind::Scalar(0) => ty.as_number().is_some_and(|number| !number.is_float()),
            ExprKind::Zero => !self.dialect.is_cxx() && ty == self.plain_void_pointer(),
            _ => false,
        };
        Shape {
            ty,
            category,
            is_null: is_null || *ty.kind() == TyKind::Nullptr,
            is_string: self.is_string(expr),
        }
    }

    pub fn classify(&mut self, operand: &Operand, to: Ty, user: UserConversions) -> Option<Conversion> {
        match operand {
            Operand::Expr(expr) => match self.standard_conversion(self.shape(*expr), to) {
                None if user != UserConversions::None
                    && let Some(invoker) = self.closure_as_function(self.ty(*expr), to, self.pos(*expr)) =>
                {
                    Some(Conversion { via: Some(invoker), ..Conversion::of_form(Form::User) })
                }
                None if user != UserConversions::None
                    && self.dialect.is_cxx()
                    && self.may_bind_converted(*expr, to) =>
                {
                    self.user_conversion(*expr, to, user).ok().map(|(_, conversion)| conversion)
                }
                found => found,
            },
            Operand::Overloads(set) => match self.function_of_type(set, to) {
                Some(_) if to.without_reference().as_function().is_some() => {
                    self.standard_conversion(Shape::of_result(to.reference(false)), to)
                }
                Some(_) => Some(Conversion::EXACT),
                None => {
                    let function = self.only_function(set)?;
                    self.without_code(|cx| {
                        let expr = cx.attempt(|cx| cx.function_named(function, set))?;
                        cx.classify(&expr.into(), to, user)
                    })
                }
            },
            Operand::List(list) => self.list_conversion(list, to, user),
        }
    }

    /// A reference that failed to bind to its own kind of object does not bind to a converted copy.
    fn may_bind_converted(&self, expr: ExprId, to: Ty) -> bool {
        let (from, target) = (self.ty(expr), to.without_reference());
        (from.as_class().is_some() || target.as_class().is_some()) && self.relation(from, target).is_none()
    }

    /// The steps from `from` to `to`, if that is the same type or a base, whatever their qualifiers.
    pub fn relation(&self, from: Ty, to: Ty) -> Option<u32> {
        match (from.as_class(), to.as_class()) {
            (Some(from), Some(to)) if from != to && self.dialect.is_cxx() => {
                base_distance(self.db, from, to).filter(|_| !self.is_defined_later(from))
            }
            _ if from.with_noexcept(false) == to => Some(0),
            _ => {
                compatible(self.db, from.unqualified(), to.unqualified(), self.dialect.is_cxx()).then_some(0)
            }
        }
    }

    pub fn standard_conversion(&self, from: Shape, to: Ty) -> Option<Conversion> {
        let TyKind::Reference { to: referred, rvalue } = *to.kind() else {
            return self.value_conversion(from, to.unqualified());
        };
        let takes_rvalues = rvalue || referred.qualifiers() & CV == Qualifiers::CONST;
        let conversion = match self.relation(from.ty, referred) {
            Some(distance) => {
                let fits = if from.category == Category::LValue {
                    !rvalue || referred.as_function().is_some()
                } else {
                    takes_rvalues
                };
                let added_qualifiers = added_qualifiers(from.ty, referred).filter(|_| fits)?;
                Conversion {
                    distance,
                    added_qualifiers,
                    ..Conversion::ranked(if distance == 0 { Rank::Exact } else { Rank::Conversion })
                }
            }
            None => self.value_conversion(from, referred.unqualified()).filter(|_| takes_rvalues)?,
        };
        // A function is an lvalue that either kind of reference binds, and it prefers the lvalue one.
        Some(Conversion { binds_rvalue: Some(rvalue != referred.as_function().is_some()), ..conversion })
    }

    fn value_conversion(&self, shape: Shape, to: Ty) -> Option<Conversion> {
        let (from, is_cxx) = (decayed(shape.ty), self.dialect.is_cxx());
        let number = self.number(from);
        let rank = match (from.kind(), to.kind()) {
            _ if from == to => Rank::Exact,
            (TyKind::Class(_), TyKind::Class(_)) => {
                return Some(Conversion {
                    distance: self.relation(from, to)?,
                    ..Conversion::ranked(Rank::Conversion)
                });
            }
            (_, TyKind::Pointer(_) | TyKind::Nullptr | TyKind::MemberPointer { .. }) if shape.is_null => {
                Rank::Conversion
            }
            (_, TyKind::MemberPointer { .. }) => return self.member_pointer_conversion(from, to),
            (TyKind::Pointer(from), TyKind::Pointer(to)) => {
                return self.pointer_conversion(*from, *to, shape.is_string);
            }
            (TyKind::Pointer(_) | TyKind::MemberPointer { .. }, TyKind::Number(Arithmetic::Bool)) => {
                return Some(Conversion { pointer_to_bool: true, ..Conversion::ranked(Rank::Conversion) });
            }
            (TyKind::Pointer(_), TyKind::Number(to))
                if !is_cxx && !to.is_float() && !self.dialect.is_opencl() =>
            {
                Rank::Incompatible
            }
            (_, TyKind::Pointer(_)) if !is_cxx && !number?.is_float() && !self.dialect.is_opencl() => {
                Rank::Incompatible
            }
            (TyKind::Number(Arithmetic::Float), TyKind::Number(Arithmetic::Double))
            | (TyKind::Complex(Arithmetic::Float), TyKind::Complex(Arithmetic::Double)) => Rank::Promotion,
            (TyKind::Complex(_), TyKind::Complex(_) | TyKind::Number(Arithmetic::Bool)) => Rank::Conversion,
            (TyKind::Complex(_), TyKind::Number(_)) if !is_cxx => Rank::Conversion,
            (_, TyKind::Number(to)) if number? == *to => Rank::ToUnderlying,
            (_, TyKind::Number(to)) if promote_number(number?) == *to => Rank::Promotion,
            (_, TyKind::Number(_)) => Rank::Conversion,
            (_, TyKind::Enum(_)) if !is_cxx => number.and(Some(Rank::Conversion))?,
            (_, TyKind::Vector(..) | TyKind::Complex(_)) => number.and(Some(Rank::Splat))?,
            (_, TyKind::Atomic(_)) => number.and(Some(Rank::Conversion))?,
            (_, TyKind::Opaque(Opaque::Sampler)) if !number?.is_float() => Rank::Conversion,
            (_, TyKind::Opaque(to)) if shape.is_null && to.access().is_none() => Rank::Conversion,
            _ => return None,
        };
        Some(Conversion::ranked(rank))
    }

    pub(super) fn pointer_conversion(&self, from: Ty, to: Ty, is_string: bool) -> Option<Conversion> {
        let is_cxx = self.dialect.is_cxx();
        let lenient = Some(Conversion::ranked(Rank::Incompatible));
        let Some(added) = added_qualifiers(from, to) else {
            let same_space = added_qualifiers(from.qualified(CV), to.qualified(CV)).is_some();
            // Old C++ code passes string literals as `char*`, and compilers let it.
            return lenient
                .filter(|_| if is_cxx { is_string && from.unqualified() == to } else { same_space });
        };
        let (rank, distance) = match self.relation(from, to) {
            Some(0) => (Rank::Exact, 0),
            Some(distance) => (Rank::Conversion, distance),
            None if to.is_void() && !(is_cxx && from.as_function().is_some()) => (Rank::Conversion, u32::MAX),
            None if from.is_void() && !is_cxx => (Rank::Conversion, 0),
            None if to.is_const() && only_gains_qualifiers(from, to) => (Rank::Exact, 0),
            // OpenCL C could reach the wrong address space through a mistyped pointer to a pointer.
            None => {
                return lenient.filter(|_| {
                    !(is_cxx || self.dialect.is_opencl() && (from.is_pointer() || to.is_pointer()))
                });
            }
        };
        let added_qualifiers = added + u32::from(distance == 0 && from.unqualified() != to.unqualified());
        Some(Conversion { distance, added_qualifiers, ..Conversion::ranked(rank) })
    }

    fn try_list(&mut self, target: Ty, list: &List) -> bool {
        if let Some(&(_, is_valid)) = list.tried.borrow().iter().find(|(tried, _)| *tried == target) {
            return is_valid;
        }
        // Trying it changes nodes, so the list is checked on a copy of them.
        let nodes = nodes_of(list).unwrap_or_default();
        let saved = self.body.exprs[nodes.clone()].to_vec();
        let init = crate::init::Init::Copy(Operand::List(Box::new(list.clone())));
        let is_valid = self
            .with_rights(crate::names::access::Rights::Unchecked, |cx| {
                cx.unevaluated(|cx| cx.attempt(|cx| cx.initialize(target, init, list.pos)))
            })
            .is_some();
        self.body.exprs[nodes].clone_from_slice(&saved);
        list.tried.borrow_mut().push((target, is_valid));
        is_valid
    }

    fn list_conversion(&mut self, list: &List, to: Ty, user: UserConversions) -> Option<Conversion> {
        let target = to.without_reference();
        let binds_rvalue =
            if let TyKind::Reference { rvalue, .. } = *to.kind() { Some(rvalue) } else { None };
        let takes_temporary = binds_rvalue != Some(false) || target.is_const();
        let of_array = match *target.kind() {
            TyKind::Array(element, length) if length >= Some(list.elements.len() as u64) => Some(element),
            _ => None,
        };
        // A list of values converts as well as its worst one does.
        if let Some(element) = self.list_element(target).or(of_array).filter(|_| takes_temporary) {
            let each = list
                .elements
                .iter()
                .map(|each| self.classify(&each.value, element, UserConversions::Implicit));
            let worst = each.collect::<Option<Vec<_>>>()?.into_iter().max_by(Conversion::compare);
            return Some(Conversion {
                makes_list: of_array.is_none(),
                binds_rvalue,
                ..worst.unwrap_or(Conversion::EXACT)
            });
        }
        if let [only] = &list.elements[..]
            && !target.is_array()
        {
            let is_same_class =
                only.value.as_expr().is_some_and(|expr| self.relation(self.ty(expr), target).is_some());
            if is_same_class || target.as_class().is_none() {
                return self.classify(&only.value, to, user);
            }
        }
        if !takes_temporary {
            return None;
        }
        let form = match target.as_class() {
            Some(_) if user == UserConversions::None => return None,
            Some(_) => Form::User,
            None => Form::Standard,
        };
        let is_valid = self.try_list(target, list);
        // Any one function of the class tells that two such conversions are of the same kind.
        let via = target.as_class().map(|class| crate::decls::destructor(self.db, class));
        is_valid.then_some(Conversion { binds_rvalue, via, ..Conversion::of_form(form) })
    }
}

/// Whether `to` is the pointer `from` with qualifiers added safely at its inner levels.
fn only_gains_qualifiers(from: Ty, to: Ty) -> bool {
    let (Some(from), Some(to)) = (from.pointee(), to.pointee()) else { return false };
    added_qualifiers(from, to).is_some()
        && (from.unqualified() == to.unqualified() || (to.is_const() && only_gains_qualifiers(from, to)))
}

/// From the first to the last of its elements, at any depth.
fn nodes_of(list: &List) -> Option<Range<usize>> {
    let each = list.elements.iter().filter_map(|element| match &element.value {
        Operand::List(inner) => nodes_of(inner),
        other => other.as_expr().map(|expr| expr.0 as usize..expr.0 as usize + 1),
    });
    each.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end))
}
