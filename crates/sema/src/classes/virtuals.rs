//! Which functions of a class are virtual, and where its vtable has them.

use kernc_hir::{self as hir, DeclKind, Definition, Specifiers};
use kernc_intern::sym;
use kernc_source::Db;

use super::{BasePath, WORD, base_paths};
use crate::checker::{Checked, cyclic};
use crate::decls::{
    bases, declared_target, destructor, function_naming, implicit_members, is_method, layout, members,
    signature,
};
use crate::model::*;

/// What a function has in common with those that it overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub name: Name,
    params: &'static [Ty],
    variadic: bool,
    qualifiers: Qualifiers,
    ref_qualifier: Option<bool>,
    /// Whether it is the `__device__` one of two functions that differ only in their sides.
    is_device_twin: bool,
}

impl Signature {
    pub(super) fn of(db: &dyn Db, function: Function) -> Option<Self> {
        let FunctionType { ref params, variadic, qualifiers, ref_qualifier, .. } =
            *signature(db, function).as_function()?;
        let name = function_naming(db, function).name;
        Some(Self { name, params, variadic, qualifiers, ref_qualifier, is_device_twin: false })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Virtual {
    pub class: Entity,
    pub function: Function,
    pub signature: Signature,
}

impl Virtual {
    /// `None` if it is implicit.
    pub(super) fn decl(self, db: &dyn Db) -> Option<&hir::Decl> {
        if let FunctionData::Declared(entity) = *self.function { Some(entity.decl(db)) } else { None }
    }

    pub fn is_final(self, db: &dyn Db) -> bool {
        self.decl(db).is_some_and(|decl| decl.specifiers.contains(Specifiers::FINAL))
    }

    pub(super) fn is_pure(self, db: &dyn Db) -> bool {
        self.decl(db).is_some_and(is_pure)
    }

    pub(super) fn result(self, db: &dyn Db) -> Ty {
        signature(db, self.function).as_function().map_or_else(Ty::error, |ty| ty.result)
    }

    /// The class that its result points or refers to.
    pub(super) fn result_class(self, db: &dyn Db) -> Option<Entity> {
        let result = self.result(db);
        result.pointee().or(result.is_reference().then(|| result.without_reference()))?.as_class()
    }

    /// The way from its result to that of a function that it overrides, unless they are one address.
    pub(super) fn result_path(self, db: &dyn Db, overridden: Self) -> Option<(Entity, BasePath)> {
        let (derived, base) = (self.result_class(db)?, overridden.result_class(db)?);
        let path = *(derived != base).then(|| base_paths(db, derived, base))?.first()?;
        (path != BasePath::default()).then_some((derived, path))
    }
}

pub(super) fn is_pure(decl: &hir::Decl) -> bool {
    matches!(decl.kind, DeclKind::Value { definition: Some(Definition::Pure), .. })
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Virtuals {
    /// In order of declaration, and then the implicit ones.
    pub own: Vec<Virtual>,
    /// Of all bases, overridden or not.
    pub inherited: Vec<Virtual>,
}

/// The virtual functions that the class itself declares.
pub(crate) fn own_virtuals(db: &dyn Db, class: Entity) -> Vec<Function> {
    virtuals(db, class).own.iter().map(|own| own.function).collect()
}

pub(super) fn virtuals(db: &dyn Db, class: Entity) -> &Virtuals {
    &virtual_functions(db, class, ()).value
}

#[salsa::tracked(cycle_result = cyclic)]
fn virtual_functions(db: &dyn Db, class: Entity, _: ()) -> Checked<Virtuals> {
    let mut inherited: Vec<Virtual> = Vec::new();
    for base in bases(db, class, ()).value.iter().filter(|base| is_polymorphic(db, base.class)) {
        let (of_base, known) = (virtuals(db, base.class), inherited.len());
        for function in of_base.own.iter().chain(&of_base.inherited) {
            if !inherited[..known].contains(function) {
                inherited.push(*function);
            }
        }
    }
    let inherits = |name| inherited.iter().any(|function| function.signature.name == name);
    // Only these need their types resolved.
    let may_be_virtual = |decl: &hir::Decl, tree: &hir::Tree| {
        matches!(decl.kind, DeclKind::Value { .. })
            && decl.templates.is_empty()
            && !decl.is_constructor(tree)
            && (decl.specifiers.contains(Specifiers::VIRTUAL)
                || decl.identifier().map_or(!inherited.is_empty(), |name| inherits(Name::Identifier(name))))
    };
    let declared = members(db, class, may_be_virtual).into_iter().filter(|&member| is_method(db, member));
    let mut candidates: Vec<Function> = declared.map(Function::from).collect();
    if inherits(Name::Identifier(sym!("operator="))) {
        let assignments = [SpecialMember::CopyAssignment, SpecialMember::MoveAssignment];
        candidates.extend(implicit_members(db, class, &assignments));
    }
    let destructor = destructor(db, class);
    candidates.extend(matches!(*destructor, FunctionData::Implicit(..)).then_some(destructor));

    let describe = |function| Some(Virtual { class, function, signature: Signature::of(db, function)? });
    let all: Vec<Virtual> = candidates.into_iter().filter_map(describe).collect();
    let overrides = |signature| inherited.iter().any(|function| function.signature == signature);
    let mut own = Vec::new();
    for mut function in all.iter().copied() {
        if function.decl(db).is_some()
            && declared_target(db, function.function.entity()) == Some(Target::Device)
        {
            let namesakes = all.iter().filter(|other| other.signature == function.signature).count();
            function.signature.is_device_twin =
                namesakes > 1 || overrides(Signature { is_device_twin: true, ..function.signature });
        }
        let is_marked = function.decl(db).is_some_and(|decl| decl.specifiers.contains(Specifiers::VIRTUAL));
        own.extend((is_marked || overrides(function.signature)).then_some(function));
    }
    Checked { value: Virtuals { own, inherited }, problems: Vec::new() }
}

/// `None` if the function is not virtual.
pub(crate) fn virtual_function(db: &dyn Db, function: Function) -> Option<Virtual> {
    let class = function.owner().filter(|&class| is_polymorphic(db, class))?;
    virtuals(db, class).own.iter().copied().find(|own| own.function == function)
}

/// Whether a member of the class or of a base passes `test`. It reads only their syntax.
pub(super) fn any_member(db: &dyn Db, class: Entity, test: &impl Fn(&hir::Decl) -> bool) -> bool {
    is_polymorphic(db, class)
        && (!members(db, class, |decl, _| test(decl)).is_empty()
            || bases(db, class, ()).value.iter().any(|base| any_member(db, base.class, test)))
}

/// It needs no layout, so a member's type may depend on it.
pub(crate) fn is_polymorphic(db: &dyn Db, class: Entity) -> bool {
    #[salsa::tracked(cycle_result = cyclic)]
    fn polymorphic(db: &dyn Db, class: Entity, _: ()) -> Checked<bool> {
        let value = !members(db, class, |decl, _| decl.specifiers.contains(Specifiers::VIRTUAL)).is_empty()
            || bases(db, class, ()).value.iter().any(|base| is_polymorphic(db, base.class));
        Checked { value, problems: Vec::new() }
    }
    polymorphic(db, class, ()).value
}

pub(crate) fn has_virtual_destructor(db: &dyn Db, class: Entity) -> bool {
    any_member(db, class, &|decl| decl.specifiers.contains(Specifiers::VIRTUAL) && decl.is_destructor())
}

/// A function pointer in a vtable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    /// The last function, down the chain of primary bases, that is called through it.
    pub owner: Virtual,
    /// A destructor has a second slot, for `delete`.
    pub is_deleting: bool,
}

pub(super) fn slots(db: &dyn Db, class: Entity) -> &[Slot] {
    &vtable_slots(db, class, ()).value
}

#[salsa::tracked(cycle_result = cyclic)]
fn vtable_slots(db: &dyn Db, class: Entity, _: ()) -> Checked<Vec<Slot>> {
    let own = layout(db, class);
    let primary = own.bases.iter().map(|&(base, _)| base).find(|&base| layout(db, base).is_dynamic);
    let mut all = primary.or(own.virtual_primary).map_or(Vec::new(), |primary| slots(db, primary).to_vec());
    for &owner in &virtuals(db, class).own {
        let kinds = if owner.signature.name == Name::Destructor { &[false, true][..] } else { &[false] };
        for &is_deleting in kinds {
            let is_namesake =
                |slot: &&mut Slot| (slot.owner.signature, slot.is_deleting) == (owner.signature, is_deleting);
            match all.iter_mut().rfind(is_namesake) {
                Some(slot) if owner.result_path(db, slot.owner).is_none() => slot.owner = owner,
                _ => all.push(Slot { owner, is_deleting }),
            }
        }
    }
    Checked { value: all, problems: Vec::new() }
}

/// Where its own class's vtable has a function, in bytes from the address point, if it is virtual.
pub fn vtable_offset(db: &dyn Db, function: Function) -> Option<u64> {
    let owner = virtual_function(db, function)?;
    slots(db, owner.class).iter().position(|slot| slot.owner == owner).map(|index| index as u64 * WORD)
}
