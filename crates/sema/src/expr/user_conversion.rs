//! The constructors and conversion functions that may convert an expression, and the choice among them.

use super::Operand;
use super::overload::{Arguments, Callee, Candidate, Unresolved, UserConversions, is_explicit};
use super::rank::{Conversion, Form, Rank, Shape};
use crate::checker::Checker;
use crate::decls::*;
use crate::model::*;

impl Checker<'_> {
    /// The constructors that copy-initialization may use, or all of them.
    pub fn usable_constructors(&self, class: Entity, with_explicit: bool) -> Vec<Function> {
        let mut all = constructors(self.db, class);
        all.retain(|&constructor| with_explicit || !is_explicit(self.db, constructor));
        all
    }

    /// The constructor or conversion function that makes a `to` of an expression of another type.
    pub fn user_conversion(
        &mut self,
        expr: ExprId,
        to: Ty,
        user: UserConversions,
    ) -> Result<(Function, Conversion), Unresolved> {
        let (db, pos, target) = (self.db, self.pos(expr), to.without_reference());
        let args = [Operand::Expr(expr)];
        let mut viable = Vec::new();
        if let Some(class) = target.as_class()
            && let Some(result) = self.standard_conversion(Shape::of_result(target.unqualified()), to)
            && !self.is_too_deep(pos)
        {
            for constructor in self.usable_constructors(class, false) {
                let call = Arguments {
                    user: UserConversions::None,
                    is_operator: true,
                    ..Arguments::new(&args, pos)
                };
                viable.extend(
                    self.candidate(Callee::Function(constructor), call)
                        .map(|candidate| Candidate { result, ..candidate }),
                );
            }
        }
        for mut function in
            self.ty(expr).as_class().map(|class| conversion_functions(db, class)).unwrap_or_default()
        {
            if function.is_template(db) {
                let Some(deduced) = self.deduce_conversion(function, to, pos) else { continue };
                function = deduced;
            }
            let yields =
                self.deduced_signature(function.into()).as_function().map_or_else(Ty::error, |ty| ty.result);
            let Some(result) = self.standard_conversion(Shape::of_result(yields), to) else { continue };
            if !is_explicit(db, function.into())
                || (user == UserConversions::Explicit && result.rank == Rank::Exact)
            {
                let call = Arguments { is_operator: true, ..Arguments::new(&args, pos) };
                viable.extend(self.candidate(Callee::Function(function.into()), call).map(
                    |mut candidate| {
                        // An inherited conversion function counts as the class's own.
                        candidate.set_object_distance(0);
                        Candidate { result, ..candidate }
                    },
                ));
            }
        }
        let best = self.best(viable, 1)?;
        let Callee::Function(function) = best.callee else { return Err(Unresolved::NoMatch) };
        Ok((function, Conversion { form: Form::User, via: Some(function), ..best.result }))
    }

    /// What a class's conversion functions yield, but for templates and explicit ones.
    pub(super) fn implicit_conversion_results(&self, class: Entity) -> Vec<Ty> {
        let db = self.db;
        let usable = conversion_functions(db, class)
            .into_iter()
            .filter(|&function| !function.is_template(db) && !is_explicit(db, function.into()));
        usable
            .filter_map(|function| Some(self.deduced_signature(function.into()).as_function()?.result))
            .collect()
    }

    /// The scalar type that a class converts to where an operator needs one, if there is just one.
    pub fn scalar_conversion_type(&mut self, expr: ExprId) -> Option<Ty> {
        let class = self.ty(expr).as_class().filter(|_| self.dialect.is_cxx())?;
        let results = self
            .implicit_conversion_results(class)
            .into_iter()
            .map(|ty| super::decayed(ty.without_reference()));
        let mut scalars: Vec<Ty> = results.filter(|ty| ty.as_class().is_none()).collect();
        if self.ty(expr).is_const() || scalars.iter().all(|ty| ty.is_pointer()) {
            // `operator T*()` and `operator const T*() const` are told apart by the object.
            let is_const = self.ty(expr).is_const();
            scalars.sort_by_key(|ty| ty.pointee().is_some_and(|to| to.is_const() != is_const));
            scalars.dedup_by_key(|ty| ty.pointee().map_or(*ty, Ty::unqualified));
        }
        scalars.iter().all(|&ty| ty == scalars[0]).then(|| scalars.first().copied())?
    }
}
