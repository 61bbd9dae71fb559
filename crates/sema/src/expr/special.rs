//! Overload resolution among special members and inheriting constructors.

use super::overload::Candidate;
use super::{Arguments, Callee, Operand};
use crate::checker::Checker;
use crate::decls::{base_distance, constructors, function_target, signature, source_param, special_members};
use crate::model::SpecialMember::*;
use crate::model::*;

impl Checker<'_> {
    /// The function that does a special member's job on an object of the class type `ty`, from a
    /// source that has `qualifiers` besides.
    pub fn choose_special(
        &mut self,
        ty: Ty,
        kind: SpecialMember,
        qualifiers: Qualifiers,
    ) -> Option<Function> {
        let (db, class) = (self.db, ty.as_class()?);
        let all = &special_members(db, class, ()).value;
        match all.of(kind) {
            &[only] if all.is_plain(kind) && !(kind.is_assignment() && ty.is_const()) => return Some(only),
            own if kind == Destructor => return self.single_preferred(own.to_vec()),
            _ => {}
        }

        let source = (kind != DefaultConstructor).then(|| ty.qualified(qualifiers).reference(kind.is_move()));
        let args: Vec<Operand> = source.iter().map(|&source| self.declval(source, 0).into()).collect();
        let object = kind.is_assignment().then(|| self.declval(ty.reference(false), 0));
        let choose = |cx: &mut Self, functions: &[Function]| {
            let call = Arguments { object, ..Arguments::new(&args, 0) };
            let chosen = cx.resolve_overload(functions.iter().copied().map(Callee::Function), call);
            if let Callee::Function(function) = chosen.ok()?.callee { Some(function) } else { None }
        };
        // No template beats an exact match, so their constraints, which may ask about the class
        // that holds this one, need not be looked at.
        let exact = choose(self, all.of(kind)).filter(|&function| {
            (source.is_none() || source_param(db, function) == source)
                && signature(db, function).as_function().is_some_and(|ty| ty.qualifiers.is_empty())
                && function_target(db, function).has_body_on(self.side)
        });
        exact.or_else(|| {
            let functions =
                if kind.is_assignment() { self.assignment_operators(class) } else { constructors(db, class) };
            choose(self, &functions)
        })
    }

    /// A base's constructor as a candidate for `class`, which inherits it.
    pub(super) fn inherited_candidate(
        &mut self,
        class: Entity,
        constructor: Function,
        call: Arguments<'_>,
    ) -> Option<Candidate> {
        let db = self.db;
        let mut candidate = self.candidate(Callee::Function(constructor), call)?;
        let Callee::Function(constructor) = candidate.callee else { return None };
        // What would copy or move the class, or a base on the way to the constructor's, is not inherited.
        let source =
            source_param(db, constructor).filter(|param| param.is_reference() && call.args.len() == 1);
        if let Some(source) = source.and_then(|param| param.without_reference().as_class())
            && base_distance(db, class, source).is_some()
            && base_distance(db, source, constructor.original().owner()?).is_some()
        {
            return None;
        }
        let inheriting = Function::intern(FunctionData::Inherited(class, constructor));
        (candidate.callee, candidate.preference) =
            (Callee::Function(inheriting), self.preference(inheriting));
        Some(candidate)
    }
}

impl Callee {
    /// Of two constructors that are equally good, the one that is inherited through fewer classes wins.
    pub(super) fn inheritance_depth(self) -> u32 {
        if let Callee::Function(function) = self { function.inheritance_depth() } else { 0 }
    }
}
