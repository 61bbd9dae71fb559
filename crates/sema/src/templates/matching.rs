//! Matching patterns against types and arguments, and the partial order of templates that follows.
//!
//! Matching passes over whatever it cannot deduce from. Callers substitute the result into the
//! template's syntax again, and that is what decides.

use kernc_source::Db;

use super::args::{ParamKind, packs, param_kinds};
use crate::decls::{bases, declared_type};
use crate::model::*;

#[derive(Clone)]
pub(super) struct Deduction {
    pub args: Vec<Option<Arg>>,
    is_pack: Vec<bool>,
    /// Whether `T&&` matches an lvalue reference, as in a function template's own parameters.
    pub forwards: bool,
    /// The parameters before this one are a class's, whose `T&&` is a plain rvalue reference.
    pub first_forwarding: u32,
    /// Whether the arguments are a pattern too, so that what is not deduced matches no bare parameter.
    pub is_ordering: bool,
}

/// A list of arguments without its packs' brackets.
fn flatten(args: &[Arg]) -> Vec<Arg> {
    args.iter()
        .flat_map(|arg| if let Arg::Pack(inner) = arg { inner.to_vec() } else { vec![arg.clone()] })
        .collect()
}

pub(super) fn as_args(types: &[Ty]) -> Vec<Arg> {
    let as_arg = |&ty: &Ty| match *ty.kind() {
        TyKind::Expansion(pattern) => Arg::Expansion(Box::new(Arg::Type(pattern))),
        _ => Arg::Type(ty),
    };
    types.iter().map(as_arg).collect()
}

fn is_bare_param(ty: Ty) -> bool {
    matches!(ty.kind, TyKind::Param(_) | TyKind::Auto { .. }) && ty.qualifiers.is_empty()
}

impl Deduction {
    pub fn new(db: &dyn Db, template: Entity) -> Self {
        Self::of_packs(packs(db, template))
    }

    pub fn of_packs(is_pack: Vec<bool>) -> Self {
        Self {
            args: vec![None; is_pack.len()],
            is_pack,
            forwards: false,
            first_forwarding: 0,
            is_ordering: false,
        }
    }

    /// The arguments, with those that follow from the types of the deduced values.
    pub fn finish(mut self, db: &dyn Db, template: Entity) -> Vec<Option<Arg>> {
        if self.args.contains(&None)
            && self.args.iter().any(|arg| matches!(arg, Some(Arg::Int(..) | Arg::Constant(..))))
        {
            for (index, &(kind, _)) in param_kinds(db, template, ()).value.iter().enumerate() {
                if let (ParamKind::Value(pattern), &Some(Arg::Int(_, ty) | Arg::Constant(_, ty))) =
                    (kind, &self.args[index])
                    && !pattern.has_auto()
                {
                    self.ty(pattern, ty, false);
                }
            }
        }
        self.args
    }

    pub fn bind(&mut self, index: u32, arg: Arg) -> bool {
        match (self.args.get_mut(index as usize), arg) {
            (Some(Some(Arg::Int(known, _))), Arg::Int(value, _)) => *known == value,
            (Some(slot), arg) => *slot.get_or_insert_with(|| arg.clone()) == arg,
            (None, _) => false,
        }
    }

    /// `loosely` lets the pattern have more qualifiers, as it may behind a reference or a pointer.
    pub fn ty(&mut self, pattern: Ty, actual: Ty, loosely: bool) -> bool {
        let (wanted, present) = (pattern.qualifiers(), actual.qualifiers());
        match (pattern.kind(), actual.kind()) {
            (TyKind::Member(..) | TyKind::Dependent(_), actual) => {
                !(self.is_ordering && matches!(actual, TyKind::Param(_)))
            }
            (TyKind::Param(_) | TyKind::Auto { .. }, _) => {
                let index = if let TyKind::Param(index) = *pattern.kind() { index } else { 0 };
                (loosely || present.contains(wanted))
                    && self.bind(index, Arg::Type(actual.with_qualifiers(present - wanted)))
            }
            (TyKind::Array(p, m), TyKind::Array(a, n)) => m == n && self.ty(*p, *a, loosely),
            (TyKind::ParamArray(p, index), TyKind::Array(a, Some(length))) => {
                self.bind(*index, Arg::Int((*length).into(), Arithmetic::ULong.into()))
                    && self.ty(*p, *a, loosely)
            }
            (TyKind::ParamArray(p, index), TyKind::ParamArray(a, other)) => {
                self.bind(*index, Arg::Param(*other)) && self.ty(*p, *a, loosely)
            }
            _ if !loosely && wanted != present => false,
            (TyKind::Reference { to, rvalue: true }, TyKind::Reference { rvalue: false, .. })
                if self.forwards && is_bare_param(*to) =>
            {
                self.ty(*to, actual, false)
            }
            (TyKind::Pointer(p), TyKind::Pointer(a)) => self.ty(*p, *a, loosely),
            (TyKind::MemberPointer { class: c, to: p }, TyKind::MemberPointer { class: d, to: a }) => {
                self.ty(*c, *d, false) && self.ty(*p, *a, loosely)
            }
            (TyKind::Reference { to: p, rvalue: x }, TyKind::Reference { to: a, rvalue: y }) => {
                x == y && self.ty(*p, *a, false)
            }
            (TyKind::Function(p), TyKind::Function(a)) => {
                (p.variadic, p.qualifiers, p.ref_qualifier) == (a.variadic, a.qualifiers, a.ref_qualifier)
                    && match (p.noexcept_param, a.noexcept_param) {
                        (Some(u32::MAX), _) => true,
                        (Some(index), Some(other)) => self.bind(index, Arg::Param(other)),
                        (Some(index), None) => {
                            self.bind(index, Arg::Int(a.noexcept.into(), Arithmetic::Bool.into()))
                        }
                        (None, open) => {
                            open.is_none() && (p.noexcept == a.noexcept || (loosely && a.noexcept))
                        }
                    }
                    && self.ty(p.result, a.result, false)
                    && self.list(&as_args(&p.params), &as_args(&a.params))
            }
            (TyKind::Class(p), TyKind::Class(a)) if let (Some(x), Some(y)) = (&p.args, &a.args) => {
                p.template() == a.template() && self.list(x, y)
            }
            (TyKind::ParamSpecialization(index, x), TyKind::Class(a)) if let Some(y) = &a.args => {
                self.bind(*index, Arg::Template(a.template())) && self.list(x, y)
            }
            (TyKind::ParamSpecialization(index, x), TyKind::ParamSpecialization(other, y)) => {
                self.bind(*index, Arg::Param(*other)) && self.list(x, y)
            }
            (p, a) => p == a,
        }
    }

    fn arg(&mut self, pattern: &Arg, actual: &Arg) -> bool {
        match (pattern, actual) {
            (_, Arg::Expansion(_)) => false,
            (Arg::Type(p), Arg::Type(a)) => self.ty(*p, *a, false),
            (Arg::Param(index), _) => self.bind(*index, actual.clone()),
            (Arg::Dependent(_), _) => !(self.is_ordering && matches!(actual, Arg::Param(_))),
            (Arg::Int(p, _), Arg::Int(a, _)) => p == a,
            _ => pattern == actual,
        }
    }

    pub fn list(&mut self, patterns: &[Arg], actuals: &[Arg]) -> bool {
        let (patterns, actuals) = (flatten(patterns), flatten(actuals));
        for (index, pattern) in patterns.iter().enumerate() {
            let rest = actuals.get(index..).unwrap_or_default();
            match pattern {
                Arg::Expansion(_) if index + 1 < patterns.len() => return true,
                Arg::Expansion(pattern) => {
                    return self.pack(rest, |deduction, actual| match actual {
                        Arg::Expansion(actual) => deduction.arg(pattern, actual),
                        _ => deduction.arg(pattern, actual),
                    });
                }
                _ if rest.first().is_some_and(|actual| self.arg(pattern, actual)) => {}
                _ => return false,
            }
        }
        patterns.len() == actuals.len()
    }

    /// Matches one pattern against each of `actuals`, and gathers what that gives for each pack.
    pub fn pack<T>(&mut self, actuals: &[T], mut matches: impl FnMut(&mut Self, &T) -> bool) -> bool {
        let packs: Vec<usize> = (0..self.args.len()).filter(|&index| self.is_pack[index]).collect();
        let earlier: Vec<_> = packs.iter().map(|&index| self.args[index].take()).collect();
        let mut gathered = vec![Vec::new(); packs.len()];
        for actual in actuals {
            if !matches(self, actual) {
                return false;
            }
            for (&index, elements) in packs.iter().zip(&mut gathered) {
                elements.extend(self.args[index].take());
            }
        }
        packs.iter().zip(earlier).zip(gathered).all(|((&index, earlier), elements)| {
            self.args[index] = earlier;
            elements.is_empty() || self.bind(index as u32, Arg::Pack(elements.into()))
        })
    }

    /// Matches a parameter against an argument of this type, as a call does.
    pub fn argument(&mut self, db: &dyn Db, param: Ty, actual: Ty, is_lvalue: bool) -> bool {
        let (pattern, actual) = match *param.kind() {
            TyKind::Reference { to, rvalue: true }
                if is_lvalue
                    && is_bare_param(to)
                    && !matches!(to.kind, TyKind::Param(index) if index < self.first_forwarding) =>
            {
                (to, actual.reference(false))
            }
            TyKind::Reference { to, .. } => (to, actual),
            _ => (param.unqualified(), crate::expr::decayed(actual)),
        };
        let before = self.clone();
        if self.ty(pattern, actual, true) {
            return true;
        }
        // A specialization of a template may be a base of the argument.
        let (pattern, actual) = pattern.pointee().zip(actual.pointee()).unwrap_or((pattern, actual));
        let mut pending: Vec<Entity> = actual.as_class().into_iter().collect();
        while let Some(class) = pending.pop() {
            for base in &bases(db, class, ()).value {
                self.clone_from(&before);
                if self.ty(pattern, TyKind::Class(base.class).into(), true) {
                    return true;
                }
                pending.push(base.class);
            }
        }
        false
    }
}

/// Whether the first function template is more specialized, for a call with `count` arguments.
pub(crate) fn is_more_specialized(db: &dyn Db, a: Entity, b: Entity, count: usize) -> bool {
    let params = |template| {
        let all = declared_type(db, template, ()).value.as_function().map_or(&[][..], |ty| &ty.params);
        let is_pack = all.last().is_some_and(|ty| matches!(ty.kind(), TyKind::Expansion(_)));
        if is_pack { all } else { &all[..count.min(all.len())] }
    };
    let (x, y) = (params(a), params(b));
    let covers = |template, patterns: &[Ty], actuals: &[Ty]| {
        let strip = |&ty: &Ty| match *ty.kind() {
            TyKind::Expansion(inner) => TyKind::Expansion(inner.without_reference().unqualified()).into(),
            _ => ty.without_reference().unqualified(),
        };
        let (patterns, mut actuals): (Vec<Ty>, Vec<Ty>) =
            (patterns.iter().map(strip).collect(), actuals.iter().map(strip).collect());
        // Two fixed types have been ranked by their conversions already.
        for (pattern, actual) in
            patterns.iter().zip(&mut actuals).filter(|(p, a)| !p.is_dependent() && !a.is_dependent())
        {
            *actual = *pattern;
        }
        Deduction { is_ordering: true, ..Deduction::new(db, template) }
            .list(&as_args(&patterns), &as_args(&actuals))
    };
    let is_narrower = |(&a, &b): (&Ty, &Ty)| match (a.kind(), b.kind()) {
        (TyKind::Reference { rvalue: false, .. }, TyKind::Reference { rvalue: true, .. }) => true,
        (TyKind::Reference { to: p, rvalue: x }, TyKind::Reference { to: q, rvalue: y }) => {
            x == y && p.qualifiers() != q.qualifiers() && p.qualifiers().contains(q.qualifiers())
        }
        _ => false,
    };
    covers(b, y, x)
        && (!covers(a, x, y) || (x.iter().zip(y).any(is_narrower) && !y.iter().zip(x).any(is_narrower)))
}
