//! The walk through names: what each part of a path and each member refers to.

use kernc_hir::{self as hir, Name, Path, Pos, Segment};
use kernc_intern::Symbol;
use kernc_outline::NameKind;

use super::{Walk, find_token};
use crate::checker::Checker;
use crate::editor::guess::{find, is_open, is_open_type, object_type, pattern_class};
use crate::editor::{Candidate, LocalName, Nearness, Referent, Role, complete};
use crate::items::{Declared, declared, tree};
use crate::model::*;
use crate::names::{Binding, Owner, Resolved, Want, builtin_type, search_enclosing};

/// How many expressions around an overloaded name may decide which function it is, as in `f((T) &g)`.
const DECIDING_DEPTH: usize = 4;

pub(super) fn function_of(expr: &Expr) -> Option<Entity> {
    let (ExprKind::Function(function) | ExprKind::Virtual(function, _)) = expr.kind else { return None };
    function.declared()
}

/// What the first `count` qualifiers of a path stand for.
fn owner_at(cx: &mut Checker<'_>, path: &Path, count: usize) -> Owner {
    cx.resolve_owner(&Path {
        global: path.global,
        qualifiers: path.qualifiers[..count].to_vec(),
        last: path.last.clone(),
    })
}

/// The alias that is called `name`. A lookup gives only the namespace that it stands for.
fn namespace_alias(cx: &Checker<'_>, owner: Owner, name: Symbol) -> Option<Entity> {
    let (db, view) = (cx.db, cx.view());
    let alias = |declared: &Declared| {
        let Declared::Item { item, kind: NameKind::NamespaceAlias, .. } = *declared else { return None };
        Some(item.entity(db, *tree(db, item.head()).roots.first()?))
    };
    let innermost = if let Owner::Namespace(namespace) = owner { namespace } else { cx.scope.namespace() };
    let aliases = |namespace| declared(db, view, namespace, name).iter().filter_map(alias).collect();
    search_enclosing(db, view, innermost, cx.names.directives(), aliases).pop()
}

impl<'db> Walk<'db> {
    pub(super) fn path(&mut self, cx: &mut Checker<'db>, path: &Path, want: Want) {
        self.qualifiers(cx, path);
        self.part(cx, path, path.qualifiers.len(), want);
    }

    pub(super) fn qualifiers(&mut self, cx: &mut Checker<'db>, path: &Path) {
        (0..path.qualifiers.len()).for_each(|index| self.part(cx, path, index, Want::Type));
    }

    fn part(&mut self, cx: &mut Checker<'db>, path: &Path, index: usize, want: Want) {
        let segment = path.qualifiers.get(index).unwrap_or(&path.last);
        self.inside_segment(cx, segment);
        if self.is_wanted(cx, segment.pos) {
            let owner = owner_at(cx, path, index);
            self.segment(cx, owner, segment, want, false);
        }
    }

    /// The names in a segment's arguments, and the type in that of a conversion or a destructor.
    fn inside_segment(&mut self, cx: &mut Checker<'db>, segment: &Segment) {
        self.arguments(cx, segment.args.as_deref().unwrap_or_default());
        match segment.name {
            Name::Conversion(ty) | Name::Type(ty) => self.written_type(cx, ty),
            Name::Destructor(name) => self.plain_name(cx, name, segment.pos),
            Name::Identifier(_) => {}
        }
    }

    /// An unqualified name that the syntax has no place for: the first from `start` on.
    pub(super) fn plain_name(&mut self, cx: &mut Checker<'db>, name: Symbol, start: Pos) {
        if let Some(pos) = find_token(cx, start..Pos::MAX, name) {
            self.segment(cx, Owner::Unqualified, &Segment::plain(name, pos), Want::Any, false);
        }
    }

    pub(super) fn member(&mut self, cx: &mut Checker<'db>, object: hir::ExprId, arrow: bool, name: &Path) {
        if name.is_qualified() {
            return self.path(cx, name, Want::Any);
        }
        self.inside_segment(cx, &name.last);
        if !self.is_wanted(cx, name.last.pos) {
            return;
        }
        remember_call(cx, object);
        let ty = object_type(cx, object, arrow);
        self.segment(cx, Owner::Type(ty.unqualified()), &name.last, Want::Any, true);
        if let (Some(_), Some(lanes)) = (ty.as_vector(), name.as_plain()) {
            let vector = cx.value(ExprKind::Zero, ty.unqualified(), name.last.pos);
            let ty = cx.member(vector, name).as_expr().map(|lanes| cx.ty(lanes)).filter(|ty| !ty.is_error());
            self.note(cx.site(name.last.pos), Role::Use, ty.map(|ty| Referent::Swizzle(lanes, ty)));
        }
    }

    pub(super) fn member_init(&mut self, cx: &mut Checker<'db>, init: &hir::MemberInit) {
        let class = cx.function.and_then(|own| own.function.entity().scope.as_class());
        let owner = Owner::Type(class.map_or_else(Ty::error, |class| TyKind::Class(class).into()));
        let Segment { pos, .. } = init.name.last;
        let is_field = |cx: &mut Checker<'_>, name| {
            matches!(find(cx, owner, name, Want::Any, pos)[..], [Binding::Field(_)])
        };
        match init.name.as_plain() {
            Some(name) if self.is_completing || is_field(cx, name) => {
                self.segment(cx, owner, &init.name.last, Want::Any, true)
            }
            _ => self.path(cx, &init.name, Want::Type),
        }
        self.exprs(cx, init.init.exprs().iter().copied());
    }

    /// A declaration's own name is the user's to choose, unless it is qualified.
    pub(super) fn offer_name(&mut self, cx: &mut Checker<'db>, path: &Path) {
        let owner =
            if path.is_qualified() && self.is_completing { Some(cx.resolve_owner(path)) } else { None };
        // Without a type before it, the parser takes the start of a declaration for the declared name.
        let starts_item = path.last.pos == 0 && cx.source.body.is_none();
        match owner.or(starts_item.then_some(Owner::Unqualified)) {
            Some(owner) => self.offer_in(cx, owner, path.last.pos, false),
            None => self.offer(|_| Vec::new()),
        }
    }

    fn offer_in(&mut self, cx: &mut Checker<'db>, owner: Owner, pos: Pos, has_object: bool) {
        self.offer(|walk| match owner {
            Owner::Unqualified => {
                let local = |(local, _): &(LocalName, _)| {
                    Candidate::known(local.name, Nearness::Block, Referent::Local(*local))
                };
                walk.locals.iter().rev().map(local).chain(complete::in_scope(cx, pos)).collect()
            }
            Owner::Namespace(namespace) => complete::in_namespace(cx, namespace),
            Owner::Type(ty) => complete::in_type(cx, ty, pos, has_object),
        });
    }

    pub(super) fn segment(
        &mut self,
        cx: &mut Checker<'db>,
        owner: Owner,
        segment: &Segment,
        want: Want,
        has_object: bool,
    ) {
        let (Name::Identifier(name), true) = (segment.name, self.is_wanted(cx, segment.pos)) else { return };
        let site = cx.site(segment.pos);
        self.offer_in(cx, owner, segment.pos, has_object);
        let mut found = find(cx, owner, name, want, segment.pos);
        if found.is_empty() && want == Want::Type {
            // The parser can only guess what a template's argument is.
            found = find(cx, owner, name, Want::Any, segment.pos);
        }
        let mut referents: Vec<_> =
            found.iter().filter_map(|binding| self.referent(cx, owner, segment, binding)).collect();
        if found.is_empty() && owner == Owner::Unqualified {
            referents.extend(builtin_type(name, cx.dialect).and_then(Result::ok).map(Referent::Type));
            referents
                .extend(kernc_builtins::exists(name, cx.dialect).then_some(Referent::Builtin(name, None)));
        }
        let is_in_pattern = matches!(owner, Owner::Type(ty) if is_open_type(self.db, ty));
        // An undeclared callee may still be found through its arguments.
        if want == Want::Any && matches!(found.first(), None | Some(Binding::Function(_))) {
            let chosen = self.chosen_function(cx, name, segment.pos);
            self.note(site, Role::Use, chosen);
        } else if !is_in_pattern {
            self.note(site, Role::Use, referents.iter().copied());
        }
        self.note_lookup(site, referents);
    }

    fn referent(
        &self,
        cx: &mut Checker<'db>,
        owner: Owner,
        segment: &Segment,
        binding: &Binding,
    ) -> Option<Referent> {
        let Name::Identifier(name) = segment.name else { return None };
        let expected = Some(binding).filter(|binding| !matches!(binding, Binding::Arg(_)));
        let local = self.locals.iter().rfind(|(local, own)| local.name == name && own.as_ref() == expected);
        if let Some(&(local, _)) = local.filter(|_| owner == Owner::Unqualified) {
            return Some(Referent::Local(local));
        }
        match *binding {
            Binding::Namespace(namespace) if !matches!(*namespace, NamespaceData::Nested { name: own, .. } if own == Some(name)) => {
                namespace_alias(cx, owner, name).map(Referent::Entity)
            }
            Binding::Template(template) if segment.args.is_some() && template.decl(self.db).is_tag() => {
                let ty = cx.named_type(Resolved::Found([binding.clone()].into()), segment);
                Some(Referent::Entity(ty.as_class().filter(|_| !ty.is_dependent()).unwrap_or(template)))
            }
            Binding::Tag(ty) if ty.is_dependent() => pattern_class(self.db, ty).map(Referent::Entity),
            _ => Referent::of(binding),
        }
    }

    /// Has the checker resolve the expressions around a function's name, and looks at what it made of that.
    fn chosen_function(&self, cx: &mut Checker<'db>, name: Symbol, pos: Pos) -> Option<Referent> {
        // A call stands where its callee starts.
        let sites = [pos, cx.tree[*self.enclosing.last()?].pos].map(|pos| cx.site(pos));
        let chosen = |cx: &Checker<'_>| {
            cx.body.exprs.iter().rev().filter(|expr| sites.contains(&expr.site)).find_map(|expr| match &expr
                .kind
            {
                ExprKind::Builtin(builtin, _) if builtin.name == name => {
                    let overloads = crate::expr::builtin_overloads(cx.db, name, cx.dialect);
                    Some(Referent::Builtin(
                        name,
                        overloads.iter().find(|(it, _)| it == &**builtin).map(|it| it.1),
                    ))
                }
                _ => function_of(expr)
                    .filter(|it| it.decl(cx.db).identifier() == Some(name))
                    .map(Referent::Entity),
            })
        };
        cx.without_code(|cx| {
            for &around in self.enclosing.iter().rev().take(DECIDING_DEPTH) {
                if chosen(cx).is_some() || is_open(cx, around) {
                    break;
                }
                cx.check(around);
            }
            chosen(cx)
        })
    }
}

/// Each link in a chain of calls would otherwise check all those before it again.
fn remember_call(cx: &mut Checker<'_>, call: hir::ExprId) {
    if !matches!(cx.tree[call].kind, hir::ExprKind::Call { .. }) || is_open(cx, call) {
        return;
    }
    let (ty, category) = cx.without_code(|cx| {
        let result = cx.check_unconverted(call);
        (cx.ty(result), cx.body[result].category)
    });
    if ty.as_class().is_some() || ty.is_pointer() {
        let ty = if category == Category::LValue { ty.reference(false) } else { ty };
        cx.known_calls.insert((cx.source, call), ty);
    }
}
