//! Inheriting constructors: `using Base::Base;`.

use kernc_hir::{self as hir, DeclKind, Specifiers};
use kernc_source::Db;

use super::class::members;
use super::{bases, constructors};
use crate::checker::{Checked, Checker, cyclic};
use crate::model::*;
use crate::names::Owner;

/// Whether a using-declaration repeats its qualifier's name, and so declares no name of its own.
pub(crate) fn inherits_constructors(decl: &hir::Decl) -> bool {
    let names_its_owner =
        |path: &hir::Path| path.qualifiers.last().is_some_and(|owner| owner.name == path.last.name);
    decl.kind == DeclKind::Using && decl.parent.is_some() && decl.name.as_ref().is_some_and(names_its_owner)
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn checked_inherited_bases(db: &dyn Db, class: Entity, _: ()) -> Checked<Vec<Entity>> {
    let direct = &bases(db, class, ()).value;
    // Through a typedef, the last name may also be the base's own.
    let names_base = |decl: &hir::Decl| {
        decl.kind == DeclKind::Using
            && direct.iter().any(|base| base.class.decl(db).identifier() == decl.identifier())
    };
    let declarations = members(db, class, |decl, _| inherits_constructors(decl) || names_base(decl));
    let Some(&first) = declarations.first() else { return Checked::default() };
    let mut cx = Checker::of(db, first);
    let mut inherited = Vec::new();
    for decl in declarations.iter().map(|declaration| declaration.decl(db)) {
        let Some(path) = &decl.name else { continue };
        let owners = match decl.specifiers.contains(Specifiers::PACK) {
            true => cx.expand(decl.pos, |cx| cx.resolve_owner(path)),
            false => vec![(cx.resolve_owner(path), false)],
        };
        for (owner, _) in owners {
            let ty = if let Owner::Type(ty) = owner { ty } else { Ty::void() };
            match ty.as_class().filter(|&class| direct.iter().any(|base| base.class == class)) {
                Some(base)
                    if inherits_constructors(decl) || base.decl(db).identifier() == decl.identifier() =>
                {
                    inherited.push(base);
                }
                None if inherits_constructors(decl) && !ty.is_error() => {
                    cx.error(decl.pos, "constructors can only be inherited from a direct base class");
                }
                _ => {}
            }
        }
    }
    cx.finish(inherited)
}

/// The bases whose constructors a class inherits.
pub(crate) fn inherited_bases(db: &dyn Db, class: Entity) -> &[Entity] {
    if bases(db, class, ()).value.is_empty() { &[] } else { &checked_inherited_bases(db, class, ()).value }
}

/// Overload resolution drops those that would copy or move, and prefers the class's own to the rest.
pub(super) fn inherited_constructors(db: &dyn Db, class: Entity) -> impl Iterator<Item = Function> {
    let all = inherited_bases(db, class).iter().flat_map(move |&base| constructors(db, base));
    all.map(move |constructor| Function::intern(FunctionData::Inherited(class, constructor)))
}

impl Function {
    /// The constructor that an inheriting one stands for, or else itself.
    pub(crate) fn original(self) -> Self {
        if let FunctionData::Inherited(_, constructor) = *self { constructor.original() } else { self }
    }

    /// For any entry into an inheriting constructor, the base that declares it.
    pub fn inherited_from(self) -> Option<Entity> {
        match *self {
            FunctionData::Entry(function, _) => function.inherited_from(),
            FunctionData::Inherited(..) => self.original().owner(),
            _ => None,
        }
    }

    /// Through how many classes a constructor is inherited.
    pub(crate) fn inheritance_depth(self) -> u32 {
        if let FunctionData::Inherited(_, constructor) = *self {
            constructor.inheritance_depth() + 1
        } else {
            0
        }
    }

    /// The class that it is a member of, or that declares it a friend.
    pub(crate) fn owner(self) -> Option<Entity> {
        match *self {
            FunctionData::Declared(entity) => entity.scope.as_class(),
            FunctionData::Implicit(class, _) | FunctionData::Inherited(class, _) => Some(class),
            _ => None,
        }
    }
}
