//! The names that could be written at a place.

use kernc_builtins::Builtin;
use kernc_hir::{self as hir, Pos};
use kernc_intern::Symbol;
use kernc_source::Db;

use super::Referent;
use super::guess::{find, is_pattern, pattern_class, with_bases};
use crate::checker::Checker;
use crate::decls::{class_definition, enum_definition};
use crate::items::{View, names_in};
use crate::model::*;
use crate::names::access::Route;
use crate::names::similar::{member_names, visited};
use crate::names::{
    Binding, Owner, Want, builtin_type, namespace_bindings, search_enclosing, search_namespace,
};

/// How close a name's declaration is, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Block,
    Class,
    User,
    System,
}

pub struct Candidate {
    pub name: Symbol,
    pub nearness: Nearness,
    origin: Origin,
}

enum Origin {
    Known(Referent),
    /// There are thousands of these, and only those that are shown get parsed.
    Namespace(View, Namespace),
}

impl Candidate {
    pub(super) fn known(name: Symbol, nearness: Nearness, referent: Referent) -> Self {
        Self { name, nearness, origin: Origin::Known(referent) }
    }

    /// Of overloads, the first.
    pub fn referent(&self, db: &dyn Db) -> Option<Referent> {
        match self.origin {
            Origin::Known(referent) => Some(referent),
            Origin::Namespace(view, namespace) => [Want::Any, Want::Tag].into_iter().find_map(|want| {
                namespace_bindings(db, view, namespace, self.name, want).iter().find_map(Referent::of)
            }),
        }
    }
}

fn declared_in(cx: &Checker<'_>, namespace: Namespace) -> Vec<Candidate> {
    let candidate = |(name, is_user)| Candidate {
        name,
        nearness: if is_user { Nearness::User } else { Nearness::System },
        origin: Origin::Namespace(cx.view(), namespace),
    };
    names_in(cx.db, cx.view(), namespace).into_iter().map(candidate).collect()
}

/// After `namespace::`.
pub(super) fn in_namespace(cx: &Checker<'_>, namespace: Namespace) -> Vec<Candidate> {
    let all = visited(|visit| search_namespace(cx.db, cx.view(), namespace, visit));
    all.into_iter().flat_map(|namespace| declared_in(cx, namespace)).collect()
}

/// What an unqualified name may be, apart from the variables of blocks.
pub(super) fn in_scope(cx: &mut Checker<'_>, pos: Pos) -> Vec<Candidate> {
    let (db, dialect) = (cx.db, cx.dialect);
    let mut all = Vec::new();
    // A local class, an enumerator, or what a using-declaration has brought in.
    for name in cx.tree.decls.values().filter_map(hir::Decl::identifier) {
        let referent = cx.names.find(name, Want::Any, dialect).iter().find_map(Referent::of);
        all.extend(referent.map(|referent| Candidate::known(name, Nearness::Block, referent)));
    }
    for scope in cx.scope.ancestors().filter(|_| dialect.is_cxx()) {
        if let ScopeData::Class(class) = *scope {
            all.extend(in_type(cx, TyKind::Class(class).into(), pos, false));
        }
    }
    let namespaces =
        visited(|visit| search_enclosing(db, cx.view(), cx.scope.namespace(), cx.names.directives(), visit));
    all.extend(namespaces.into_iter().flat_map(|namespace| declared_in(cx, namespace)));
    let builtins = Builtin::names(dialect).into_iter().map(|name| Symbol::new(&name));
    all.extend(builtins.map(|name| Candidate::known(name, Nearness::System, Referent::Builtin(name, None))));
    let opaque = Opaque::all().map(|opaque| format!("{}_t", opaque.name()));
    for name in opaque.map(|name| Symbol::new(&name)) {
        let ty = builtin_type(name, dialect).and_then(Result::ok);
        all.extend(ty.map(|ty| Candidate::known(name, Nearness::System, Referent::Type(ty))));
    }
    all
}

fn swizzles(cx: &mut Checker<'_>, ty: Ty, lanes: u8, pos: Pos) -> Vec<Candidate> {
    let named = "x y z w xy xyz xyzw lo hi even odd".split(' ').map(String::from);
    let candidate = |name: String| {
        let (name, vector) = (Symbol::new(&name), cx.value(ExprKind::Zero, ty, pos));
        let selected = cx.swizzle(vector, name, pos);
        let ty = Some(cx.ty(selected)).filter(|ty| !ty.is_error())?;
        Some(Candidate::known(name, Nearness::Class, Referent::Swizzle(name, ty)))
    };
    named.chain((0..lanes).map(|lane| format!("s{lane:x}"))).filter_map(candidate).collect()
}

/// After `type::`, or with an object after `.` or `->`.
pub(super) fn in_type(cx: &mut Checker<'_>, ty: Ty, pos: Pos, has_object: bool) -> Vec<Candidate> {
    let db = cx.db;
    let class = pattern_class(db, ty);
    let definitions = match *ty.kind() {
        TyKind::Vector(_, lanes) => return swizzles(cx, ty, lanes, pos),
        TyKind::Enum(of) if !has_object => vec![enum_definition(db, of)],
        _ => class
            .into_iter()
            .flat_map(|class| with_bases(db, class))
            .filter_map(|class| class_definition(db, class, ()).value)
            .collect(),
    };
    let mut names = Vec::new();
    definitions
        .into_iter()
        .for_each(|definition| member_names(definition.tree(db), definition.decl, &mut names));
    let route = Route { class, object: class.filter(|_| has_object) };
    let candidate = |name| {
        let found = find(cx, Owner::Type(ty), name, Want::Any, pos);
        let is_usable = |binding: &&Binding| match (binding, class) {
            _ if has_object && binding.is_type() => false,
            (_, Some(class)) if is_pattern(db, class) => {
                let is_inside = cx.scope.ancestors().any(|scope| scope.as_class() == Some(class));
                is_inside
                    || binding.entity().is_none_or(|member| member.decl(db).access == hir::Access::Public)
            }
            (Binding::Function(function), _) => {
                cx.attempt(|cx| cx.check_chosen((*function).into(), route, pos)).is_some()
            }
            _ => cx.attempt(|cx| cx.check_found(&found, name, route, pos)).is_some(),
        };
        Some(Candidate::known(name, Nearness::Class, Referent::of(found.iter().find(is_usable)?)?))
    };
    names.into_iter().filter_map(candidate).collect()
}
