//! Classes: their definitions, their bases, and the members that have no name to look up.

use kernc_hir::{self as hir, Access, DeclKind, Specifiers, TypeKind};
use kernc_intern::sym;
use kernc_source::Db;

use super::{implicit_members, redeclarations};
use crate::checker::{Checked, Checker, cyclic};

use crate::items::{View, attached, tokens};
use crate::model::*;
use crate::names::order::Vantage;
use crate::templates::chosen_specialization;

/// Lookups and conversions follow each path to each base.
const MAX_BASE_PATHS: u32 = 1 << 14;

/// The declaration with the class's body, bound to the arguments of its own template parameters.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn class_definition(db: &dyn Db, class: Entity, _: ()) -> Checked<Option<Entity>> {
    let has_body = |entity: &Entity| matches!(entity.decl(db).kind, DeclKind::Class { body: Some(_), .. });
    let mut problems = Vec::new();
    if let Some(args) = &class.args {
        if args.iter().any(Arg::is_dependent) {
            return Checked::default();
        }
        let chosen = chosen_specialization(db, class, ());
        if let Some(specialization) = chosen.value {
            return Checked {
                value: Some(specialization).filter(has_body),
                problems: chosen.problems.clone(),
            };
        }
        problems.clone_from(&chosen.problems);
    }
    let definition = specialized_member(db, class).or(Some(class)).filter(has_body).or_else(|| {
        let all = &redeclarations(db, class.template(), ()).value;
        all.iter().copied().find(has_body).map(|definition| definition.with_args(class.args.clone()))
    });
    Checked { value: definition, problems }
}

/// `template <> struct Outer<int>::Inner { };`
fn specialized_member(db: &dyn Db, class: Entity) -> Option<Entity> {
    let outer = class.scope.as_class().filter(|outer| outer.is_instantiated())?;
    // Most classes have no such member, which their tokens tell without parsing any.
    let starts_like_one = |item: &Item| matches!(tokens(db, item.head()), [_, _, close, key, ..] if close.text == sym!(">") && matches!(key.text.as_str(), "struct" | "class" | "union" | "template"));
    let members = attached(
        db,
        View::around(class.source.item),
        outer.decl(db).identifier()?,
        kernc_outline::NameKind::Member,
    );
    members.iter().find(|item| starts_like_one(item))?;
    let is_specialized = |other: &Entity| other.decl(db).templates.first().is_some_and(Vec::is_empty);
    let declaration = redeclarations(db, class.template(), ()).value.iter().copied().rfind(is_specialized)?;
    Some(declaration.with_args(class.args.clone()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Base {
    pub class: Entity,
    /// Whether it is written with the parameters of a template.
    pub is_dependent: bool,
    pub is_virtual: bool,
    pub access: Access,
    /// How many paths lead through it to a base, itself included.
    paths: u32,
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn bases(db: &dyn Db, class: Entity, _: ()) -> Checked<Vec<Base>> {
    let Some(definition) = class_definition(db, class, ()).value else { return Checked::default() };
    let DeclKind::Class { body: Some(body), .. } = &definition.decl(db).kind else {
        return Checked::default();
    };
    if body.bases.is_empty() {
        return Checked::default();
    }
    let mut cx = Checker::of(db, definition);
    cx.vantage.set(Vantage::Of(class));
    let mut bases: Vec<Base> = Vec::new();
    for base in &body.bases {
        let pos = cx.tree[base.ty].pos;
        let (is_virtual, access) = (base.is_virtual, base.access);
        let is_dependent = definition.is_instantiated() && cx.depends_on_parameters(base.ty, definition);
        for ty in cx.resolve_types(base.ty) {
            match ty.as_class() {
                Some(base) if bases.iter().any(|earlier| earlier.class == base) => {
                    cx.error(pos, format!("base class {} is specified more than once", cx.show(ty)))
                }
                Some(base) if cx.require_definition(base, pos) => {
                    if is_final(db, base) {
                        cx.error(pos, format!("base {} is marked 'final'", cx.show(ty)));
                    }
                    bases.push(Base {
                        class: base,
                        is_dependent,
                        is_virtual,
                        access,
                        paths: 1 + paths(self::bases(db, base, ())),
                    })
                }
                None if !ty.is_error() => cx.error(pos, "base specifier must name a class"),
                _ => {}
            }
        }
    }
    if bases.iter().map(|base| u64::from(base.paths)).sum::<u64>() > MAX_BASE_PATHS.into() {
        let message = format!("a class has more than {MAX_BASE_PATHS} direct and indirect base classes");
        cx.body.problems.push(Problem::fatal(definition.site(db), message));
        bases.clear();
    }
    cx.finish(bases)
}

fn paths(bases: &Checked<Vec<Base>>) -> u32 {
    bases.value.iter().map(|base| base.paths).sum()
}

pub(crate) fn is_final(db: &dyn Db, class: Entity) -> bool {
    let definition = class_definition(db, class, ()).value;
    definition.is_some_and(|definition| definition.decl(db).specifiers.contains(Specifiers::FINAL))
}

impl Checker<'_> {
    /// Whether a base would be another type for other arguments. That of a class inside a template
    /// is taken to be, unless it is a plain name from outside.
    fn depends_on_parameters(&mut self, base: hir::TypeId, definition: Entity) -> bool {
        if definition.scope.is_instantiated() {
            return !matches!(&self.tree[base].kind, TypeKind::Named(path) if path.as_plain().is_some() && path.as_plain() != definition.decl(self.db).identifier());
        }
        let pattern = definition.template().inner_scope(self.db);
        let types = self.elsewhere(self.source, pattern, |cx| cx.attempt(|cx| cx.resolve_types(base)));
        types.is_none_or(|types| types.iter().any(|ty| ty.is_dependent()))
    }
}

/// The `static_assert`s of an instantiated class.
#[salsa::tracked(cycle_result = cyclic)]
pub(super) fn assertions(db: &dyn Db, class: Entity, _: ()) -> Checked<()> {
    let all = members(db, class, |decl, _| matches!(decl.kind, DeclKind::StaticAssert { .. }));
    let Some(&first) = all.first() else { return Checked::default() };
    let mut cx = Checker::of(db, first);
    all.iter().for_each(|assertion| cx.check_assertion(assertion.decl(db)));
    cx.finish(())
}

/// How many steps of inheritance lead from `derived` to `base`.
pub(crate) fn base_distance(db: &dyn Db, derived: Entity, base: Entity) -> Option<u32> {
    if derived == base {
        return Some(0);
    }
    bases(db, derived, ())
        .value
        .iter()
        .filter_map(|next| base_distance(db, next.class, base))
        .min()
        .map(|steps| steps + 1)
}

/// The members that the class itself declares.
pub(crate) fn members(
    db: &dyn Db,
    class: Entity,
    wanted: impl Fn(&hir::Decl, &hir::Tree) -> bool,
) -> Vec<Entity> {
    let Some(definition) = class_definition(db, class, ()).value else { return Vec::new() };
    let tree = definition.tree(db);
    let is_wanted =
        |&&id: &&hir::DeclId| !tree[id].specifiers.contains(Specifiers::FRIEND) && wanted(&tree[id], tree);
    tree[definition.decl]
        .members()
        .iter()
        .filter(is_wanted)
        .map(|&id| Entity::new(Scope::of_class(class), definition.source, id))
        .collect()
}

fn is_value(decl: &hir::Decl) -> bool {
    matches!(decl.kind, DeclKind::Value { .. })
}

/// The declared constructors and their templates, and then the implicit and the inherited ones.
pub(crate) fn constructors(db: &dyn Db, class: Entity) -> Vec<Function> {
    use SpecialMember::*;
    let declared = members(db, class, hir::Decl::is_constructor).into_iter().map(Function::from);
    declared
        .chain(implicit_members(db, class, &[DefaultConstructor, CopyConstructor, MoveConstructor]))
        .chain(super::inherited::inherited_constructors(db, class))
        .collect()
}

pub(crate) fn destructor(db: &dyn Db, class: Entity) -> Function {
    let declared = members(db, class, |decl, _| decl.is_destructor() && is_value(decl));
    declared.first().map_or_else(
        || Function::intern(FunctionData::Implicit(class, SpecialMember::Destructor)),
        |&entity| entity.into(),
    )
}

/// Its own, and those of its bases that nothing hides.
pub(crate) fn conversion_functions(db: &dyn Db, class: Entity) -> Vec<Entity> {
    let own = |class| members(db, class, |decl, _| decl.is_conversion() && is_value(decl));
    let mut all = own(class);
    for function in bases(db, class, ()).value.iter().flat_map(|base| conversion_functions(db, base.class)) {
        if !all.contains(&function) {
            all.push(function);
        }
    }
    let hides = |outer: Entity, inner: Entity| {
        let owners = outer.scope.as_class().zip(inner.scope.as_class());
        owners.is_some_and(|(derived, base)| derived != base && base_distance(db, derived, base).is_some())
            && super::same_function(db, outer, inner)
    };
    all.iter().copied().filter(|&inner| !all.iter().any(|&outer| hides(outer, inner))).collect()
}

/// It needs no layout.
pub(crate) fn has_virtual_base(db: &dyn Db, class: Entity, wanted: Entity) -> bool {
    bases(db, class, ())
        .value
        .iter()
        .any(|base| (base.is_virtual && base.class == wanted) || has_virtual_base(db, base.class, wanted))
}

/// Whether a braced list initializes its members directly.
pub(crate) fn is_aggregate(db: &dyn Db, class: Entity) -> bool {
    let prevents = |decl: &hir::Decl, tree: &hir::Tree| match &decl.kind {
        DeclKind::Value { definition, .. } if decl.is_constructor(tree) => {
            !matches!(definition, Some(hir::Definition::Default | hir::Definition::Delete))
                || decl.specifiers.contains(Specifiers::EXPLICIT)
        }
        DeclKind::Value { .. } => {
            decl.access != Access::Public
                && decl.function_type(tree).is_none()
                && !decl.specifiers.contains(Specifiers::STATIC)
        }
        _ => super::inherits_constructors(decl),
    };
    !class.dialect().is_cxx()
        || class.closure().is_none()
            && members(db, class, prevents).is_empty()
            && !super::layout(db, class).is_dynamic
}
