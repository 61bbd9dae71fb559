//! Special members: which ones a class has implicitly, and whether each is trivial or deleted.

use kernc_hir::{self as hir, DeclKind, Definition, Name};
use kernc_intern::sym;
use kernc_source::Db;

use super::class::members;
use super::{declared_type, layout};
use crate::checker::{Checked, cyclic};
use crate::model::SpecialMember::*;
use crate::model::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Special {
    is_declared: bool,
    is_implicit: bool,
    /// Whether it does nothing, or only copies bytes.
    pub is_trivial: bool,
    pub is_deleted: bool,
}

impl Special {
    fn exists(self) -> bool {
        self.is_declared || self.is_implicit
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpecialMembers {
    members: [Special; 6],
    /// Whether it declares any constructor or assignment operator at all.
    pub has_own_operations: bool,
}

impl SpecialMembers {
    /// The member that does this job: a copy stands in for a missing move.
    pub fn get(&self, kind: SpecialMember) -> Special {
        match (kind, self.members[kind as usize]) {
            (MoveConstructor, own) if !own.exists() => self.get(CopyConstructor),
            (MoveAssignment, own) if !own.exists() => self.get(CopyAssignment),
            (_, own) => own,
        }
    }
}

/// Which special member a declared one is, if any.
pub(crate) fn special_kind(db: &dyn Db, member: Entity) -> Option<SpecialMember> {
    let (tree, class) = (member.tree(db), member.scope.as_class()?);
    let decl = &tree[member.decl];
    let written = decl.function_type(tree).filter(|_| member.template_params(db).is_none())?;
    let is_constructor = match decl.name.as_ref()?.last.name {
        Name::Destructor(_) => return Some(Destructor),
        Name::Identifier(name) if name == sym!("operator=") => false,
        _ if decl.is_constructor(tree) => true,
        _ => return None,
    };
    let required = written
        .params
        .iter()
        .take_while(|&&param| matches!(tree[param].kind, DeclKind::Value { init: None, .. }))
        .count();
    if required == 0 {
        return is_constructor.then_some(DefaultConstructor);
    }
    let first = *declared_type(db, member, ()).value.as_function()?.params.first()?;
    let is_move = matches!(first.kind(), TyKind::Reference { rvalue: true, .. });
    (required == 1 && first.without_reference().as_class() == Some(class)).then_some(
        match (is_constructor, is_move) {
            (true, false) => CopyConstructor,
            (true, true) => MoveConstructor,
            (false, false) => CopyAssignment,
            (false, true) => MoveAssignment,
        },
    )
}

fn definition_of(decl: &hir::Decl) -> Option<&Definition> {
    if let DeclKind::Value { definition, .. } = &decl.kind { definition.as_ref() } else { None }
}

/// What the implicit or defaulted member would be, from what it calls in bases and fields.
fn by_default(db: &dyn Db, class: Entity, kind: SpecialMember) -> Special {
    let layout = layout(db, class);
    let mut special = Special { is_trivial: true, ..Special::default() };
    let calls = |special: &mut Special, inner: Entity| {
        let inner = special_members(db, inner, ()).value.get(kind);
        special.is_trivial &= inner.is_trivial;
        special.is_deleted |= inner.is_deleted || !inner.exists() || (layout.is_union && !inner.is_trivial);
    };
    for &(base, _) in &layout.bases {
        calls(&mut special, base);
    }
    for field in &layout.fields {
        let has_init = field.entity.decl(db).has_initializer();
        match (kind, field.ty.innermost().as_class()) {
            (DefaultConstructor, _) if has_init => special.is_trivial = false,
            (DefaultConstructor, None) => special.is_deleted |= field.ty.is_reference(),
            (CopyAssignment | MoveAssignment, _) if field.ty.is_reference() || field.ty.is_const() => {
                special.is_deleted = true
            }
            (_, Some(inner)) => calls(&mut special, inner),
            _ => {}
        }
    }
    special
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn special_members(db: &dyn Db, class: Entity, _: ()) -> Checked<SpecialMembers> {
    const KINDS: [SpecialMember; 6] =
        [DefaultConstructor, CopyConstructor, MoveConstructor, CopyAssignment, MoveAssignment, Destructor];
    let mut all =
        SpecialMembers { members: KINDS.map(|kind| by_default(db, class, kind)), has_own_operations: false };
    let mut has_constructor = false;
    for member in members(db, class, |decl, tree| decl.function_type(tree).is_some()) {
        let decl = member.decl(db);
        has_constructor |= decl.is_constructor(member.tree(db));
        all.has_own_operations |= has_constructor || decl.identifier() == Some(sym!("operator="));
        let Some(kind) = special_kind(db, member) else { continue };
        let special = &mut all.members[kind as usize];
        special.is_declared = true;
        match definition_of(decl) {
            Some(Definition::Default) => {}
            Some(Definition::Delete) => special.is_deleted = true,
            _ => (special.is_trivial, special.is_deleted) = (false, false),
        }
    }
    let declared = all.members.map(|special| special.is_declared);
    let declares = |kinds: &[SpecialMember]| kinds.iter().any(|&kind| declared[kind as usize]);
    for (kind, special) in KINDS.into_iter().zip(&mut all.members).filter(|(_, special)| !special.is_declared)
    {
        special.is_implicit = match kind {
            DefaultConstructor => !has_constructor,
            MoveConstructor | MoveAssignment => !special.is_deleted && !declares(&KINDS[1..]),
            CopyConstructor | CopyAssignment | Destructor => true,
        };
        special.is_deleted |=
            matches!(kind, CopyConstructor | CopyAssignment) && declares(&[MoveConstructor, MoveAssignment]);
        special.is_trivial &= special.is_implicit;
    }
    Checked { value: all, problems: Vec::new() }
}

/// Those of `kinds` that the class has without declaring them.
pub(crate) fn implicit_members(db: &dyn Db, class: Entity, kinds: &[SpecialMember]) -> Vec<Function> {
    let all = &special_members(db, class, ()).value;
    let implicit = kinds.iter().filter(|&&kind| all.members[kind as usize].is_implicit);
    implicit.map(|&kind| Function::intern(FunctionData::Implicit(class, kind))).collect()
}

/// The class and kind of a member that is implicit, or defaulted where it is first declared.
pub(crate) fn synthesized_kind(db: &dyn Db, function: Function) -> Option<(Entity, SpecialMember)> {
    match *function {
        FunctionData::Implicit(class, kind) => Some((class, kind)),
        FunctionData::Declared(member) if definition_of(member.decl(db)) == Some(&Definition::Default) => {
            member.scope.as_class().zip(special_kind(db, member))
        }
        _ => None,
    }
}

/// The kind of a special member that need not be called.
pub(crate) fn trivial_kind(db: &dyn Db, function: Function) -> Option<SpecialMember> {
    let (class, kind) = synthesized_kind(db, function)?;
    special_members(db, class, ()).value.get(kind).is_trivial.then_some(kind)
}

/// Whether the C++ ABI passes and returns objects of this type by address.
pub fn passes_by_address(db: &dyn Db, ty: Ty) -> bool {
    let Some(class) = ty.as_class().filter(|class| class.dialect().is_cxx()) else { return false };
    let all = &special_members(db, class, ()).value;
    let copies = [all.get(CopyConstructor), all.get(MoveConstructor)];
    !all.get(Destructor).is_trivial
        || copies.iter().any(|copy| !copy.is_trivial && !copy.is_deleted)
        || copies.iter().all(|copy| copy.is_deleted)
}
