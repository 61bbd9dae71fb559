//! Deducing a class template's arguments from an initializer.

use kernc_hir::{self as hir, DeclKind, Pos, TypeKind};
use kernc_outline::NameKind;

use super::args::{packs, placeholders, placeholders_from};
use super::matching::{Deduction, is_more_specialized};
use crate::checker::Checker;
use crate::decls::{class_definition, declared_type, members};
use crate::expr::{Arguments, Callee, Candidate, Operand, is_explicit};
use crate::init::Init;
use crate::items::{View, attached, item_namespace, tree};
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

/// Where a guide comes from. Between equal conversions, the first is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Copy,
    Written,
    Constructor,
    ConstructorTemplate,
}

struct Guide {
    result: Ty,
    origin: Origin,
    /// The deduction guide as it is written.
    template: Option<Entity>,
    fit: Candidate,
}

impl Checker<'_> {
    /// Resolves a type where the bare name of a class template may stand for `auto`.
    pub fn with_class_placeholder(
        &mut self,
        written: hir::TypeId,
        resolve: impl FnOnce(&mut Self) -> Ty,
    ) -> Ty {
        let outer =
            std::mem::replace(&mut self.placeholder, bare_name(self.tree, written).map(|path| path.last.pos));
        let ty = resolve(self);
        self.placeholder = outer;
        ty
    }

    /// The class that `init` makes of the template that `written` names. `None` if it names none.
    pub fn deduce_class(&mut self, written: hir::TypeId, init: &Init, pos: Pos) -> Option<Ty> {
        let Resolved::Found(found) = self.resolve_path(bare_name(self.tree, written)?, Want::Type) else {
            return None;
        };
        let (Binding::Template(template) | Binding::Arg(Arg::Template(template))) = *found.first()? else {
            return None;
        };
        let is_direct = !matches!(init, Init::Copy(_));
        let args = match init {
            Init::Default => Vec::new(),
            Init::Direct(args) => args.clone(),
            Init::Copy(whole @ Operand::List(list)) | Init::Braces(whole @ Operand::List(list)) => {
                let elements: Vec<_> = list.elements.iter().map(|element| element.value.clone()).collect();
                let is_copy = matches!(elements[..], [Operand::Expr(only)] if self.ty(only).as_class().map(Entity::template) == Some(template));
                if !is_copy
                    && !elements.is_empty()
                    && let Some(ty) = self.best_guide(template, std::slice::from_ref(whole), true, pos)
                {
                    return Some(ty);
                }
                elements
            }
            Init::Copy(only) | Init::Braces(only) => vec![only.clone()],
        };
        Some(match self.best_guide(template, &args, is_direct, pos) {
            Some(ty) => ty,
            None if args.iter().any(|arg| self.is_broken(arg)) => Ty::error(),
            None => {
                let name = template.display(self.db);
                self.invalid_type(pos, format!("no viable constructor or deduction guide for deduction of template arguments of '{name}'"))
            }
        })
    }

    fn best_guide(
        &mut self,
        template: Entity,
        args: &[Operand],
        with_explicit: bool,
        pos: Pos,
    ) -> Option<Ty> {
        let db = self.db;
        let is_usable = |&entity: &Entity| with_explicit || !is_explicit(db, entity.into());
        let constructors = class_definition(db, template, ()).value.map_or_else(Vec::new, |definition| {
            let member = |&decl| Entity::new(Scope::of_class(template), definition.source, decl);
            let all = definition.decl(db).members().iter().map(member);
            all.filter(|member| member.decl(db).is_constructor(member.tree(db))).collect()
        });
        let mut guides = Vec::new();
        for guide in self.written_guides(template).into_iter().filter(is_usable) {
            guides.extend(self.written_guide(guide, args, pos));
        }
        for constructor in constructors.iter().copied().filter(is_usable) {
            guides.extend(self.constructor_guide(template, constructor, args, pos));
        }
        guides.extend(self.copy_guide(template, args, pos));
        let is_before = |a: &Guide, b: &Guide| match a.template.zip(b.template) {
            Some((a, b)) => is_more_specialized(db, a, b, args.len()),
            None => a.origin < b.origin,
        };
        let best = guides.into_iter().reduce(|best, next| {
            let is_better = next
                .fit
                .compare_conversions(&best.fit)
                .is_some_and(|order| order.is_lt() || (order.is_eq() && is_before(&next, &best)));
            if is_better { next } else { best }
        });
        best.map(|guide| guide.result).or_else(|| {
            let class = (args.is_empty() && constructors.is_empty())
                .then(|| self.attempt(|cx| cx.specialize(template, Vec::new(), pos)));
            Some(TyKind::Class(class???).into())
        })
    }

    fn written_guides(&self, template: Entity) -> Vec<Entity> {
        let db = self.db;
        let Some(name) = template.decl(db).identifier() else { return Vec::new() };
        let is_guide = |decl: &hir::Decl| matches!(decl.kind, DeclKind::DeductionGuide(_));
        if let Some(class) = template.scope.as_class() {
            return members(db, class, |decl, _| is_guide(decl) && decl.identifier() == Some(name));
        }
        let view = if self.scope.is_instantiated() { View::around(self.source.item) } else { self.view() };
        let mut guides = Vec::new();
        for &item in attached(db, view, name, NameKind::DeductionGuide) {
            let scope = Scope::from(item_namespace(db, item));
            let roots = tree(db, item.head()).roots.iter().filter(|_| scope == template.scope);
            guides.extend(roots.map(|&decl| Entity::new(scope, item.head(), decl)));
        }
        guides.retain(|guide| is_guide(guide.decl(db)));
        guides
    }

    fn written_guide(&mut self, guide: Entity, args: &[Operand], pos: Pos) -> Option<Guide> {
        let fit = self.candidate(Callee::Function(guide.into()), Arguments::new(args, pos))?;
        let Callee::Function(chosen) = fit.callee else { return None };
        let result = declared_type(self.db, chosen.entity(), ()).value.as_function()?.result;
        Some(Guide { result, origin: Origin::Written, template: Some(guide), fit })
    }

    /// The constructor's own template parameters are deduced too, numbered after the class's.
    fn constructor_guide(
        &mut self,
        template: Entity,
        constructor: Entity,
        args: &[Operand],
        pos: Pos,
    ) -> Option<Guide> {
        let (db, count) = (self.db, placeholders(self.db, template).len());
        let is_template = constructor.is_template(db);
        let shifted = is_template.then(|| placeholders_from(db, constructor, count as u32));
        let pattern = declared_type(db, constructor.with_args(shifted), ()).value.as_function()?;
        let mut deduction = Deduction::of_packs([packs(db, template), packs(db, constructor)].concat());
        deduction.first_forwarding = count as u32;
        self.deduce_arguments(&mut deduction, pattern, args).then_some(())?;
        deduction.args.truncate(count);
        let class = self.attempt(|cx| cx.complete_args(template, deduction.args, pos))??;
        let member = Entity::new(Scope::of_class(class), constructor.source, constructor.decl);
        let fit = self.candidate(Callee::Function(member.into()), Arguments::new(args, pos))?;
        let origin = if is_template { Origin::ConstructorTemplate } else { Origin::Constructor };
        Some(Guide { result: TyKind::Class(class).into(), origin, template: None, fit })
    }

    fn copy_guide(&mut self, template: Entity, args: &[Operand], pos: Pos) -> Option<Guide> {
        let mut deduction = Deduction::new(self.db, template);
        let own = TyKind::Class(template.with_args(Some(placeholders(self.db, template)))).into();
        (args.len() == 1
            && self.deduce_arguments(&mut deduction, &FunctionType::new(Ty::void(), vec![own]), args))
        .then_some(())?;
        let result =
            TyKind::Class(self.attempt(|cx| cx.complete_args(template, deduction.args, pos))??).into();
        let ty = TyKind::Function(FunctionType::new(Ty::void(), vec![result])).into();
        let fit = self.candidate(Callee::Builtin(ty, 0), Arguments::new(args, pos))?;
        Some(Guide { result, origin: Origin::Copy, template: None, fit })
    }
}

/// A type's name, if it has no template arguments.
fn bare_name(tree: &hir::Tree, written: hir::TypeId) -> Option<&hir::Path> {
    match &tree[written].kind {
        TypeKind::Qualified(inner, _) => bare_name(tree, *inner),
        TypeKind::Named(path) if path.last.args.is_none() => Some(path),
        _ => None,
    }
}
