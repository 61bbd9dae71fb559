//! Functions as operands: which of an overload set is meant, its type, and the record of its use.

use kernc_hir::Pos;

use super::Overloads;
use crate::checker::Checker;
use crate::decls::*;
use crate::model::*;
use crate::names::access::Route;
use crate::names::order::injected_definition;

impl Checker<'_> {
    /// The one function that a set holds for this side, if there is nothing to choose.
    pub fn only_function(&mut self, set: &Overloads) -> Option<Function> {
        let db = self.db;
        let mut functions = Vec::new();
        for &function in &set.functions {
            match (&set.explicit, function.entity().is_template(db)) {
                (None, false) => functions.push(function),
                (Some(explicit), true) => functions
                    .extend(self.deduce_call(function.entity(), explicit, &[], set.pos).map(Function::from)),
                (None, true) => return None,
                (Some(_), false) => {}
            }
        }
        self.single_preferred(functions)
    }

    /// A function as an expression, or its address if the set asks for that.
    pub fn function_named(&mut self, function: Function, set: &Overloads) -> ExprId {
        self.check_chosen(function, Route { object: set.route.class, ..set.route }, set.pos);
        if let Some(ty) = self.method_pointer_type(function) {
            return match set.is_address {
                true => self.method_pointer(function, ty, set.pos),
                false => self.fail(set.pos, "reference to non-static member function must be called"),
            };
        }
        let place = self.function_place(function, set.pos);
        if !self.ty(place).is_error() {
            self.body.exprs[place.0 as usize].ty = self.type_as_value(function);
        }
        if set.is_address { self.address_of(place) } else { place }
    }

    /// A declaration's type, with the result that the body has decided so far.
    pub fn deduced_signature(&self, declaration: Function) -> Ty {
        let ty = signature(self.db, declaration);
        let Some(declared) = ty.as_function().filter(|declared| declared.result.has_auto()) else {
            return ty;
        };
        let function = Function::from(first_declaration(self.db, declaration.entity()));
        let result = match self.function.filter(|own| own.function == function) {
            Some(own) => own.result,
            None => function_info(self.db, function).ty.result,
        };
        TyKind::Function(FunctionType { result, ..declared.clone() }).into()
    }

    /// Refers to the function that a declaration declares, and makes sure that it may be used here.
    pub fn function_place(&mut self, declaration: Function, pos: Pos) -> ExprId {
        let db = self.db;
        let function = self.use_function(declaration, pos);
        // In C, a later declaration can know more than the first.
        let ty = self.deduced_signature(declaration);
        if ty.as_function().is_some_and(|ty| ty.result.has_auto()) {
            return self
                .fail(pos, "a function with a deduced return type cannot be used before it is defined");
        }
        if ty.has_error() && signature(db, declaration).has_auto() {
            self.adopt(&crate::body(db, function, self.side).problems, function.entity(), pos);
        }
        self.place(ExprKind::Function(function), ty, pos)
    }

    /// Records a use of the function that `declaration` declares, and returns that.
    pub fn use_function(&mut self, declaration: Function, pos: Pos) -> Function {
        let db = self.db;
        let mut function = declaration;
        if let FunctionData::Declared(entity) = *declaration {
            self.take(declared_type(db, entity, ()), entity, pos);
            self.take(validate_attributes(db, entity, ()), entity, pos);
            function =
                injected_definition(db, entity).unwrap_or_else(|| first_declaration(db, entity)).into();
        }
        if is_deleted(db, function) {
            let implicitly = if synthesized_kind(db, function).is_some() { "implicitly-" } else { "" };
            self.error(
                pos,
                format!("call to {implicitly}deleted function '{}'", crate::function_name(db, function)),
            );
            if let Some(problem) = self.body.problems.last_mut() {
                explain_obstacle(db, function, problem);
            }
            return function;
        }
        self.check_side(function, pos);
        self.body.uses.push((Addressable::Function(function), self.site(pos)));
        function
    }

    /// The member of an overload set that a pointer or reference of this type can refer to.
    pub fn function_of_type(&mut self, set: &Overloads, to: Ty) -> Option<Function> {
        let to = to.without_reference();
        let member = to.as_member_pointer().map(|(_, member)| member);
        let specified = member.or(to.pointee()).unwrap_or(to);
        let wanted = specified.with_noexcept(false).as_function()?;
        let of_its_kind = set
            .functions
            .iter()
            .filter(|&&function| self.object_class(function).is_some() == member.is_some());
        let (templates, plain): (Vec<Function>, _) =
            of_its_kind.partition(|function| function.entity().is_template(self.db));
        let mut matches: Vec<Function> = plain
            .into_iter()
            .filter(|&function| {
                self.deduced_signature(function).with_noexcept(false).as_function() == Some(wanted)
            })
            .collect();
        if matches.is_empty() || set.explicit.is_some() {
            let explicit = set.explicit.as_deref().unwrap_or_default();
            let all: Vec<Entity> = templates
                .iter()
                .filter_map(|template| self.deduce_by_type(template.entity(), explicit, wanted, set.pos))
                .collect();
            let is_beaten = |a: &Entity| {
                all.iter().any(|b| {
                    crate::templates::is_more_specialized(self.db, b.template(), a.template(), usize::MAX)
                })
            };
            matches = all.iter().filter(|a| !is_beaten(a)).map(|&entity| entity.into()).collect();
        }
        matches.retain(|&function| {
            specified.as_function() == Some(wanted) || crate::is_noexcept(self.db, function)
        });
        self.single_preferred(matches)
    }
}
