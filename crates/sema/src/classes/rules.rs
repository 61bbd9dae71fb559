//! What virtual functions must satisfy, and what an abstract class may not be used for.

use kernc_hir::{self as hir, Pos, Specifiers};
use kernc_source::{Db, Side};

use super::subobjects::unimplemented_function;
use super::virtuals::{Signature, Virtual, is_pure, virtuals};
use super::{base_paths, is_abstract, subobjects};
use crate::checker::{Checked, Checker, cyclic};
use crate::decls::{
    class_definition, function_target, is_deleted, is_method, layout, members, synthesized_kind,
};
use crate::function_name;
use crate::model::*;

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn virtual_rules(db: &dyn Db, class: Entity, _: ()) -> Checked<()> {
    let mut problems = Vec::new();
    let Some(definition) = class_definition(db, class, ()).value else { return Checked::default() };
    let is_dynamic = layout(db, class).is_dynamic;
    let is_marked = |decl: &hir::Decl| {
        is_pure(decl)
            || decl.specifiers.intersects(Specifiers::VIRTUAL | Specifiers::OVERRIDE | Specifiers::FINAL)
    };
    let may_be_wrong = |decl: &hir::Decl, tree: &hir::Tree| {
        decl.function_type(tree).is_some()
            && (is_marked(decl) || (is_dynamic && decl.specifiers.contains(Specifiers::STATIC)))
    };
    for member in members(db, class, may_be_wrong) {
        problems.extend(misdeclaration(db, class, member).map(|why| Problem::error(member.site(db), why)));
    }
    for field in &layout(db, class).fields {
        if field.ty.innermost().as_class().is_some_and(|inner| is_abstract(db, inner)) {
            problems.push(Problem::error(
                field.entity.site(db),
                format!("field has abstract class type '{}'", field.ty.display(db)),
            ));
        }
    }
    if !is_dynamic {
        return Checked { value: (), problems };
    }
    let all = virtuals(db, class);
    for &own in &all.own {
        let mut overridden = all.inherited.iter().filter(|other| other.signature == own.signature);
        if let Some((other, why)) = overridden.find_map(|&other| Some((other, mismatch(db, own, other)?))) {
            let site = own.function.entity().site(db);
            let mut problem = Problem::error(site, format!("'{}' {why}", function_name(db, own.function)));
            problem
                .add_note(other.function.entity().site(db), || "overridden virtual function is here".into());
            problems.push(problem);
        }
    }
    // Overriders can only meet in a base that is shared.
    if !layout(db, class).virtual_bases.is_empty()
        && let Some((function, overriders)) =
            subobjects(db, class).functions(db).find(|(_, all)| all.len() > 1)
    {
        let (name, class) = (function_name(db, function.function), class.display(db));
        let message = format!("virtual function '{name}' has more than one final overrider in '{class}'");
        let mut problem = Problem::error(definition.site(db), message);
        for (_, overrider) in overriders {
            problem.add_note(overrider.function.entity().site(db), || "final overrider is here".into());
        }
        problems.push(problem);
    }
    Checked { value: (), problems }
}

/// Why a member function cannot have its specifiers.
fn misdeclaration(db: &dyn Db, class: Entity, member: Entity) -> Option<&'static str> {
    let (decl, all) = (member.decl(db), virtuals(db, class));
    let has = |specifier| decl.specifiers.contains(specifier);
    let own = all.own.iter().find(|own| own.function == member.into());
    let signature = own.map(|own| own.signature).or_else(|| Signature::of(db, member.into()))?;
    let overrides =
        decl.templates.is_empty() && all.inherited.iter().any(|other| other.signature == signature);
    Some(match own {
        Some(_) if layout(db, class).is_union => "a union cannot have virtual functions",
        Some(own) if own.result(db).has_auto() => "a virtual function cannot have a deduced return type",
        Some(_) if has(Specifiers::OVERRIDE) && !overrides => {
            "function is marked 'override' but overrides nothing"
        }
        Some(_) => return None,
        None if has(Specifiers::VIRTUAL) && !decl.templates.is_empty() => {
            "a function template cannot be virtual"
        }
        None if has(Specifiers::VIRTUAL) && decl.is_constructor(member.tree(db)) => {
            "a constructor cannot be virtual"
        }
        None if !is_method(db, member) && (has(Specifiers::VIRTUAL) || overrides) => {
            "a static member function cannot be virtual, nor override one that is"
        }
        None if has(Specifiers::OVERRIDE) => "function is marked 'override' but overrides nothing",
        None if has(Specifiers::FINAL) => "only a virtual function can be marked 'final'",
        None if is_pure(decl) => "only a virtual function can be pure",
        None => return None,
    })
}

/// Why `own` cannot override `other`.
fn mismatch(db: &dyn Db, own: Virtual, other: Virtual) -> Option<String> {
    let (result, expected) = (own.result(db), other.result(db));
    let [target, needed] = [own, other].map(|function| function_target(db, function.function));
    let is_inferred = synthesized_kind(db, own.function).or(synthesized_kind(db, other.function)).is_some();
    let lacks = |side| needed.has_body_on(side) && !target.has_body_on(side);
    Some(if other.is_final(db) {
        "overrides a 'final' function".into()
    } else if result != expected
        && !result.has_error()
        && !expected.has_error()
        && !is_covariant(db, own, other)
    {
        let (result, expected) = (result.display(db), expected.display(db));
        format!(
            "returns '{result}', which is not covariant with the '{expected}' of the function that it overrides"
        )
    } else if is_deleted(db, own.function) != is_deleted(db, other.function) {
        "must be deleted if, and only if, the function that it overrides is".into()
    } else if crate::is_noexcept(db, other.function)
        && !is_deleted(db, own.function)
        && !crate::is_noexcept(db, own.function)
    {
        "may throw, but overrides a function that is 'noexcept'".into()
    } else if !is_inferred && (lacks(Side::Host) || lacks(Side::Device)) {
        format!("is a {} function, but overrides a {} function", target.keywords(), needed.keywords())
    } else {
        return None;
    })
}

fn is_covariant(db: &dyn Db, own: Virtual, other: Virtual) -> bool {
    let (from, to) = match (own.result(db).kind(), other.result(db).kind()) {
        (TyKind::Pointer(from), TyKind::Pointer(to)) => (from, to),
        (TyKind::Reference { to: from, rvalue: a }, TyKind::Reference { to, rvalue: b }) if a == b => {
            (from, to)
        }
        _ => return false,
    };
    let is_base = |(derived, base)| derived == base || base_paths(db, derived, base).len() == 1;
    to.qualifiers().contains(from.qualifiers()) && from.as_class().zip(to.as_class()).is_some_and(is_base)
}

impl Checker<'_> {
    /// Reports it, if no complete object of this type can exist.
    pub fn reject_abstract(&mut self, ty: Ty, pos: Pos) {
        let db = self.db;
        let Some(class) =
            ty.as_class().filter(|&class| self.constructed_base != Some(class) && is_abstract(db, class))
        else {
            return;
        };
        self.error(pos, format!("cannot make an object of abstract class type {}", self.show(ty)));
        if let Some(function) = unimplemented_function(db, class, ()) {
            self.note(
                function.entity().site(db),
                format!("'{}' is pure virtual", function_name(db, function)),
            );
        }
    }
}
