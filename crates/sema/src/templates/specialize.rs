//! Explicit and partial specializations.

use kernc_hir::{DeclKind, Specifiers};
use kernc_outline::NameKind;
use kernc_source::Db;

use super::matching::{Deduction, is_more_specialized};
use crate::checker::{Checked, Checker, cyclic};
use crate::decls::{
    are_on_opposite_sides, class_definition, constructors, declared_type, first_declaration, out_of_line,
    states_side,
};
use crate::items::{View, attached, item_namespace, tree};
use crate::model::*;
use crate::names::order::Dated;
use crate::names::{Binding, Resolved, Want};

/// The declarations that may specialize a template, as far as their names tell.
fn candidates(db: &dyn Db, template: Entity) -> Vec<Entity> {
    let name = template.decl(db).identifier();
    let view = View::around(template.source.item);
    let mut all = Vec::new();
    match template.scope.as_class() {
        Some(class) => {
            let definition = class_definition(db, class, ()).value.unwrap_or(class);
            all.extend(
                definition
                    .decl(db)
                    .members()
                    .iter()
                    .map(|&member| Entity::new(template.scope, definition.source, member)),
            );
            all.extend(out_of_line(db, template.scope, view).iter().filter(|it| it.0 == name).map(|it| it.1));
        }
        None => {
            for &item in name.map_or(&[][..], |name| attached(db, view, name, NameKind::Specialization)) {
                let scope = Scope::from(item_namespace(db, item));
                all.extend(
                    tree(db, item.head()).roots.iter().map(|&decl| Entity::new(scope, item.head(), decl)),
                );
            }
        }
    }
    all.retain(|other| {
        let decl = other.decl(db);
        let is_special = |params: &[_]| {
            params.is_empty() || decl.name.as_ref().is_some_and(|path| path.last.args.is_some())
        };
        decl.identifier() == name
            && !decl.specifiers.contains(Specifiers::FRIEND)
            && other.template_params(db).is_some_and(is_special)
    });
    all
}

/// The class or variable that the name of a specialization stands for: a pattern, unless the
/// specialization is bound to arguments.
#[salsa::tracked(cycle_result = Dated::cyclic)]
fn specialized(db: &dyn Db, specialization: Entity, _: ()) -> Dated<Option<Entity>> {
    Dated::new(db, specialization, resolve_specialized)
}

fn resolve_specialized(cx: &mut Checker<'_>, specialization: Entity) -> Option<Entity> {
    let db = cx.db;
    let path = specialization.decl(db).name.as_ref()?;
    let Resolved::Found(found) = cx.resolve_path(path, Want::Any) else { return None };
    let args = cx.template_args(path.last.args.as_ref()?);
    match *found.first()? {
        Binding::Template(template) => cx.specialize_type(template, args, path.last.pos).as_class(),
        Binding::Variable(template) => cx.specialize(first_declaration(db, template), args, path.last.pos),
        _ => None,
    }
}

/// The arguments with which a specialization's pattern matches `args`.
fn matching_args(db: &dyn Db, specialization: Entity, args: &[Arg]) -> Option<Vec<Option<Arg>>> {
    let pattern = specialized(db, specialization, ()).value?;
    let mut deduction = Deduction::new(db, specialization);
    deduction.is_ordering = args.iter().any(Arg::is_dependent);
    deduction.list(pattern.args.as_ref()?, args).then(|| deduction.finish(db, specialization))
}

/// The specialization that defines a class or variable instead of its primary template, bound to
/// its own arguments.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn chosen_specialization(db: &dyn Db, entity: Entity, _: ()) -> Checked<Option<Entity>> {
    let Some(args) = &entity.args else { return Checked::default() };
    let mut cx = Checker::of(db, entity);
    let pos = entity.decl(db).pos;
    let mut bind = |candidate: Entity| {
        specialized(db, candidate, ()).value.filter(|pattern| pattern.template() == entity.template())?;
        let deduced = matching_args(db, candidate, args)?;
        let bound = cx.attempt(|cx| cx.complete_args(candidate, deduced, pos))??;
        let substituted = cx.substituted(bound, || specialized(db, bound, ()), resolve_specialized);
        (substituted.value == Some(entity) && !substituted.problems.iter().any(Problem::is_error))
            .then_some(bound)
    };
    let mut matches: Vec<Entity> =
        candidates(db, entity.template()).into_iter().filter_map(&mut bind).collect();

    let pattern = |bound: Entity| specialized(db, bound.template(), ()).value;
    let covers = |a: Entity, b: Entity| {
        pattern(b).and_then(|b| matching_args(db, a.template(), b.args.as_ref()?)).is_some()
    };
    let is_defined = |bound: &Entity| !matches!(bound.decl(db).kind, DeclKind::Class { body: None, .. });
    // A specialization may be declared before it is defined.
    let all = matches.clone();
    matches.retain(|&a| is_defined(&a) || !all.iter().any(|&b| is_defined(&b) && pattern(a) == pattern(b)));
    let is_explicit = |bound: Entity| bound.args.as_ref().is_some_and(Vec::is_empty);
    let is_best = |&a: &Entity| {
        is_explicit(a)
            || matches.iter().all(|&b| a == b || (!is_explicit(b) && covers(b, a) && !covers(a, b)))
    };
    let best = matches.iter().copied().find(is_best);
    if best.is_none() && !matches.is_empty() {
        cx.error(pos, format!("ambiguous partial specializations of '{}'", entity.display(db)));
        for other in &matches {
            cx.note(other.site(db), "this one matches");
        }
    }
    cx.finish(best.or(matches.first().copied()))
}

/// The function that an explicit specialization or instantiation names.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn specialized_function(db: &dyn Db, declaration: Entity, _: ()) -> Checked<Option<Entity>> {
    let mut cx = Checker::of(db, declaration);
    let decl = declaration.decl(db);
    let ty = *cx.take(declared_type(db, declaration, ()), declaration, decl.pos);
    let (Some(ty), Some(path)) = (ty.as_function(), &decl.name) else { return cx.finish(None) };
    let named: Vec<Entity> = match declaration.scope.as_class() {
        Some(class) if decl.is_constructor(cx.tree) => constructors(db, class)
            .into_iter()
            .map(Function::entity)
            .filter(|&entity| entity != class)
            .collect(),
        _ => match cx.resolve_path(path, Want::Any) {
            Resolved::Found(found) => found
                .into_iter()
                .filter_map(
                    |binding| if let Binding::Function(entity) = binding { Some(entity) } else { None },
                )
                .collect(),
            _ => return cx.finish(None),
        },
    };
    let explicit = path.last.args.as_ref().map(|args| cx.template_args(args)).unwrap_or_default();
    let (mut matches, is_alone) =
        (Vec::new(), named.iter().all(|&other| !are_on_opposite_sides(db, other, named[0])));
    for candidate in named {
        let function = match candidate.is_template(db) {
            true => cx.deduce_by_type(candidate, &explicit, ty, decl.pos),
            false => Some(candidate).filter(|&member| {
                member.is_instantiated() && declared_type(db, member, ()).value.as_function() == Some(ty)
            }),
        };
        // Of two templates that differ in their side, it means the one on its own.
        let is_on_its_side = |&function: &Entity| {
            !are_on_opposite_sides(db, function, declaration) || (!states_side(decl) && is_alone)
        };
        matches.extend(function.filter(is_on_its_side).map(|function| first_declaration(db, function)));
    }
    let is_best = |&a: &Entity| {
        matches.iter().all(|&b| a == b || is_more_specialized(db, a.template(), b.template(), usize::MAX))
    };
    let best = matches.iter().copied().find(is_best);
    if best.is_none() {
        cx.error(
            decl.pos,
            format!("no single function template matches this declaration of '{}'", cx.spell(&path.last)),
        );
    }
    cx.finish(best)
}

/// The declarations of the explicit specialization for a function template's arguments.
pub(crate) fn explicit_specialization(db: &dyn Db, function: Entity) -> Vec<Entity> {
    let mut all = candidates(db, function.template());
    all.retain(|&candidate| specialized_function(db, candidate, ()).value == Some(function));
    all
}
