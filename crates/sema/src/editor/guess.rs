//! Types and members inside a template that is not instantiated.
//!
//! The checker is asked only about what depends on no parameter. For the rest, declared types are followed
//! as far as they go, and a specialization for open arguments is taken to be its template.

use kernc_hir::{self as hir, DeclKind, ExprKind as Syntax, Name, Pos};
use kernc_intern::{Symbol, sym};
use kernc_outline::NameKind;
use kernc_source::{Db, TokenKind};

use crate::checker::{Checker, has_placeholders};
use crate::decls::{bases, class_definition, declared_type};
use crate::items::{View, attached, tokens, tree};
use crate::model::*;
use crate::names::{Binding, Bindings, Owner, Resolved, Want, member_bindings};

/// Whether it is a template, or is in one, so that it has no layout, no value and no link name.
pub(super) fn is_pattern(db: &dyn Db, entity: Entity) -> bool {
    entity.is_template(db)
        || entity.args.iter().flatten().any(Arg::is_dependent)
        || has_placeholders(db, entity.scope)
}

pub(super) fn is_open_type(db: &dyn Db, ty: Ty) -> bool {
    ty.is_dependent()
        || ty.any(
            &|part| matches!(*part.kind(), TyKind::Class(tag) | TyKind::Enum(tag) if is_pattern(db, tag)),
        )
}

/// Whether the expression may depend on a template's parameter.
pub(super) fn is_open(cx: &mut Checker<'_>, expr: hir::ExprId) -> bool {
    if !cx.in_pattern {
        return false;
    }
    let (db, all) = (cx.db, tokens(cx.db, cx.source));
    cx.tree[expr].tokens.clone().any(|pos| {
        let Some(token) = all.get(pos as usize).filter(|token| token.kind == TokenKind::Identifier) else {
            return false;
        };
        let before = pos.checked_sub(1).map(|before| all[before as usize].kind);
        let found = match before {
            Some(TokenKind::Dot | TokenKind::Arrow | TokenKind::ColonColon) => return false,
            _ if token.text == sym!("this") => {
                return cx.this.is_some_and(|this| is_open_type(db, cx.body[this].ty));
            }
            _ => cx.lookup(token.text, Want::Any, pos),
        };
        found.iter().any(|binding| match binding {
            Binding::Arg(arg) => arg.is_dependent(),
            Binding::Local(_) | Binding::Type(_) => is_open_type(db, type_of_binding(cx, binding)),
            Binding::LocalPack(_) => true,
            _ => binding
                .entity()
                .is_some_and(|entity| has_placeholders(db, entity.scope) || is_open_tag(db, binding)),
        })
    })
}

fn is_open_tag(db: &dyn Db, binding: &Binding) -> bool {
    matches!(*binding, Binding::Tag(ty) if is_open_type(db, ty))
}

/// The class of a type. For open arguments: the partial specialization that is written so, or else the template.
pub(super) fn pattern_class(db: &dyn Db, ty: Ty) -> Option<Entity> {
    let class = ty.as_class()?;
    if !class.args.iter().flatten().any(Arg::is_dependent) {
        return Some(class);
    }
    let items =
        attached(db, View::around(class.source.item), class.decl(db).identifier()?, NameKind::Specialization);
    let mut partial =
        items.iter().filter_map(|&item| Some(item.entity(db, *tree(db, item.head()).roots.first()?)));
    let is_it = |partial: &Entity| {
        let path =
            partial.decl(db).name.as_ref().filter(|_| partial.is_template(db) && partial.decl(db).is_tag());
        path.is_some_and(|path| Checker::of(db, *partial).path_type(path).as_class() == Some(class))
    };
    Some(partial.find(is_it).unwrap_or(class.template()))
}

/// The class and all of its bases, nearest first, also those that depend on its parameters.
pub(super) fn with_bases(db: &dyn Db, class: Entity) -> Vec<Entity> {
    let (mut all, mut next) = (vec![class], 0);
    while let Some(&class) = all.get(next) {
        let direct: Vec<Entity> = match class_definition(db, class, ()).value {
            Some(definition)
                if is_pattern(db, class)
                    && let DeclKind::Class { body: Some(body), .. } = &definition.decl(db).kind =>
            {
                let mut cx = Checker::of(db, definition);
                let types = body.bases.iter().flat_map(|base| cx.resolve_types(base.ty));
                types.filter_map(|ty| pattern_class(db, ty)).collect()
            }
            _ => bases(db, class, ()).value.iter().map(|base| base.class).collect(),
        };
        for base in direct {
            if !all.contains(&base) {
                all.push(base);
            }
        }
        next += 1;
    }
    all
}

/// A lookup that reports nothing, and also sees into a template.
pub(super) fn find(cx: &mut Checker<'_>, owner: Owner, name: Symbol, want: Want, pos: Pos) -> Bindings {
    let db = cx.db;
    match owner {
        Owner::Type(ty) if let Some(class) = pattern_class(db, ty).filter(|&class| is_pattern(db, class)) => {
            let mut found =
                with_bases(db, class).into_iter().map(|class| member_bindings(db, class, name, want));
            found.find(|found| !found.is_empty()).unwrap_or_default()
        }
        Owner::Type(ty) if let Some(class) = ty.as_class() => member_bindings(db, class, name, want),
        _ => match cx.resolve_segment(owner, &hir::Segment::plain(name, pos), want) {
            Resolved::Found(found) => found,
            _ => Bindings::new(),
        },
    }
}

pub(super) fn type_of_binding(cx: &Checker<'_>, binding: &Binding) -> Ty {
    match *binding {
        Binding::Local(local) => cx.aliases.get(&local).map_or(cx.body[local].ty, |alias| alias.declared),
        Binding::Static(_, ty) | Binding::Type(ty) | Binding::Tag(ty) => ty,
        Binding::Part(_, entity)
        | Binding::Typedef(entity)
        | Binding::Variable(entity)
        | Binding::Function(entity)
        | Binding::Field(entity) => declared_type(cx.db, entity, ()).value,
        _ => Ty::error(),
    }
}

/// Of overloads, the first's.
pub(super) fn type_of_name(cx: &mut Checker<'_>, owner: Owner, name: Symbol, pos: Pos) -> Ty {
    find(cx, owner, name, Want::Any, pos)
        .first()
        .map_or_else(Ty::error, |binding| type_of_binding(cx, binding))
}

fn target_of(ty: Ty) -> Ty {
    match *ty.kind() {
        TyKind::Pointer(to)
        | TyKind::Array(to, _)
        | TyKind::VariableArray(to, _)
        | TyKind::ParamArray(to, _) => to,
        _ => Ty::error(),
    }
}

/// The type whose member a `.` or a `->` selects.
pub(super) fn object_type(cx: &mut Checker<'_>, object: hir::ExprId, arrow: bool) -> Ty {
    if !is_open(cx, object) {
        return cx.without_code(|cx| {
            let object = cx.check_object(object, arrow, cx.tree[object].pos);
            cx.ty(object)
        });
    }
    if arrow { target_of(type_of(cx, object)) } else { type_of(cx, object) }
}

/// An error where nothing tells it.
pub(super) fn type_of(cx: &mut Checker<'_>, id: hir::ExprId) -> Ty {
    if !is_open(cx, id) {
        return cx.without_code(|cx| {
            let expr = cx.check_unconverted(id);
            cx.ty(expr)
        });
    }
    let hir::Expr { ref kind, pos, .. } = cx.tree[id];
    let ty = match *kind {
        Syntax::This => cx.this.map_or_else(Ty::error, |this| cx.body[this].ty),
        Syntax::Name(ref path) if let Name::Identifier(name) = path.last.name => {
            let owner = cx.resolve_owner(path);
            type_of_name(cx, owner, name, pos)
        }
        Syntax::Member { object, arrow, ref name } if let Name::Identifier(name) = name.last.name => {
            let owner = Owner::Type(object_type(cx, object, arrow).unqualified());
            type_of_name(cx, owner, name, pos)
        }
        Syntax::Paren(inner) | Syntax::Assign(_, inner, _) => type_of(cx, inner),
        Syntax::Call { callee, .. } => {
            type_of(cx, callee).as_function().map_or_else(Ty::error, |ty| ty.result)
        }
        Syntax::Index(base, _) | Syntax::Unary(hir::UnaryOp::Deref, base) => target_of(type_of(cx, base)),
        Syntax::Unary(hir::UnaryOp::AddressOf, place) => type_of(cx, place).pointer(),
        Syntax::Binary(BinaryOp::Add, left, _) => {
            Some(type_of(cx, left)).filter(|ty| ty.is_pointer()).unwrap_or_default()
        }
        Syntax::Cast(_, ty, _) | Syntax::Construct(ty, _) | Syntax::CompoundLiteral(ty, _) => {
            cx.resolve_type(ty)
        }
        Syntax::New { ty, .. } => cx.resolve_type(ty).innermost().pointer(),
        _ => Ty::error(),
    };
    ty.without_reference()
}
