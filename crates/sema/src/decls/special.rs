//! Which special members a class has, declared or implicit.
//!
//! This needs no overload resolution, so it is safe to ask while a trait is being evaluated. What
//! an implicit or defaulted member does is decided for each on its own, in `synthesized`.

use kernc_hir::{DeclKind, Definition, Name, Specifiers};
use kernc_intern::sym;
use kernc_source::Db;
use smallvec::SmallVec;

use super::class::members;
use super::{declared_type, inherited_bases, layout, signature};
use crate::checker::{Checked, cyclic};
use crate::classes::{has_virtual_destructor, is_abstract};
use crate::model::SpecialMember::*;
use crate::model::*;

const KINDS: [SpecialMember; 6] =
    [DefaultConstructor, CopyConstructor, MoveConstructor, CopyAssignment, MoveAssignment, Destructor];

impl SpecialMember {
    pub(crate) fn is_assignment(self) -> bool {
        matches!(self, CopyAssignment | MoveAssignment)
    }

    pub(crate) fn is_constructor(self) -> bool {
        matches!(self, DefaultConstructor | CopyConstructor | MoveConstructor)
    }

    pub(crate) fn is_move(self) -> bool {
        matches!(self, MoveConstructor | MoveAssignment)
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Special {
    functions: SmallVec<[Function; 1]>,
    takes_const: bool,
    is_plain: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct SpecialMembers([Special; 6]);

impl SpecialMembers {
    /// The declared members of this kind, or else the implicit one, if there is any.
    pub fn of(&self, kind: SpecialMember) -> &[Function] {
        &self.0[kind as usize].functions
    }

    /// Whether the job is done as for a struct of C: trivially, and with nothing to choose from.
    pub fn is_plain(&self, kind: SpecialMember) -> bool {
        self.0[kind as usize].is_plain
    }

    /// Whether a member of this kind can copy a `const` object.
    fn takes_const(&self, kind: SpecialMember) -> bool {
        self.0[kind as usize].takes_const
    }
}

/// A base or a field that a special member acts on. The fields of anonymous members count as the
/// class's own, and an array as its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub ty: Ty,
    pub field: Option<Entity>,
    /// Whether it shares its storage with the other members of a union.
    pub is_variant: bool,
    pub has_initializer: bool,
    /// Whether another member of its union has an initializer.
    pub is_inactive: bool,
    pub is_mutable: bool,
}

fn add_fields(db: &dyn Db, class: Entity, is_variant: bool, parts: &mut Vec<Part>) {
    let (layout, first) = (layout(db, class), parts.len());
    let is_variant = is_variant || layout.is_union;
    for field in &layout.fields {
        let decl = field.entity.decl(db);
        match field.ty.as_class().filter(|_| decl.is_anonymous_record()) {
            Some(anonymous) => add_fields(db, anonymous, is_variant, parts),
            None => parts.push(Part {
                ty: field.ty.innermost(),
                field: Some(field.entity),
                is_variant,
                has_initializer: decl.has_initializer(),
                is_inactive: false,
                is_mutable: decl.specifiers.contains(Specifiers::MUTABLE),
            }),
        }
    }
    if layout.is_union && parts[first..].iter().any(|part| part.has_initializer) {
        parts[first..].iter_mut().for_each(|part| part.is_inactive = !part.has_initializer);
    }
}

/// An assignment acts on the direct bases. The other members leave virtual bases to the complete object.
pub(super) fn parts(db: &dyn Db, class: Entity, kind: SpecialMember) -> Vec<Part> {
    let of_base = |base: Entity| Part {
        ty: TyKind::Class(base).into(),
        field: None,
        is_variant: false,
        has_initializer: false,
        is_inactive: false,
        is_mutable: false,
    };
    let direct =
        super::bases(db, class, ()).value.iter().filter(|base| kind.is_assignment() || !base.is_virtual);

    let shared =
        layout(db, class).virtual_bases.iter().filter(|_| !kind.is_assignment() && !is_abstract(db, class));
    let mut parts = shared.map(|&(base, _)| base).chain(direct.map(|base| base.class)).map(of_base).collect();
    add_fields(db, class, false, &mut parts);
    parts
}

/// Whether a member of this kind is not trivial because its class is dynamic.
pub(super) fn handles_vtable(db: &dyn Db, class: Entity, kind: SpecialMember) -> bool {
    if kind == Destructor { has_virtual_destructor(db, class) } else { layout(db, class).is_dynamic }
}

impl Part {
    /// Why the language lets no member of this kind handle it, whatever its class offers.
    pub(super) fn forbids(self, kind: SpecialMember) -> Option<&'static str> {
        match (kind, self.ty.kind()) {
            (DefaultConstructor, _) if self.has_initializer || self.is_variant => None,
            (DefaultConstructor, TyKind::Reference { .. }) => Some("is a reference without an initializer"),
            (CopyConstructor, TyKind::Reference { rvalue: true, .. }) => Some("is an rvalue reference"),
            (CopyAssignment | MoveAssignment, TyKind::Reference { .. }) => Some("is a reference"),
            (_, TyKind::Class(_)) => None,
            (DefaultConstructor, _) if self.ty.is_const() => Some("is const, and has no initializer"),
            (CopyAssignment | MoveAssignment, _) if self.ty.is_const() => Some("is const"),
            _ => None,
        }
    }

    pub(super) fn is_plain(self, db: &dyn Db, kind: SpecialMember) -> bool {
        let of_class = |class| {
            let inner = &special_members(db, class, ()).value;
            let writes_const = self.ty.is_const() && (kind == DefaultConstructor || kind.is_assignment());
            inner.is_plain(kind) && !writes_const && (!kind.is_constructor() || inner.is_plain(Destructor))
        };
        // A move from a `const` object is a copy.
        self.forbids(if kind == MoveConstructor { CopyConstructor } else { kind }).is_none()
            && !(kind == DefaultConstructor && self.has_initializer)
            && self.ty.as_class().is_none_or(of_class)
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
    let required = written.params.iter().take_while(|&&param| !tree[param].has_initializer()).count();
    if required != 1 {
        return (required == 0 && is_constructor).then_some(DefaultConstructor);
    }
    let first = *declared_type(db, member, ()).value.as_function()?.params.first()?;
    let is_move = matches!(first.kind(), TyKind::Reference { rvalue: true, .. });
    (first.without_reference().as_class() == Some(class)).then_some(match (is_constructor, is_move) {
        (true, false) => CopyConstructor,
        (true, true) => MoveConstructor,
        (false, false) => CopyAssignment,
        (false, true) => MoveAssignment,
    })
}

/// The parameter of a member that copies or moves.
pub(crate) fn source_param(db: &dyn Db, function: Function) -> Option<Ty> {
    signature(db, function).as_function()?.params.first().copied()
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn special_members(db: &dyn Db, class: Entity, _: ()) -> Checked<SpecialMembers> {
    let mut all = SpecialMembers::default();
    if !class.dialect().is_cxx() {
        all.0.iter_mut().for_each(|special| special.is_plain = true);
        return Checked { value: all, problems: Vec::new() };
    }
    let (mut has_constructor, mut has_assignment) = (false, false);
    for member in
        members(db, class, |decl, tree| decl.function_type(tree).is_some() || decl.kind == DeclKind::Using)
    {
        let decl = member.decl(db);
        has_constructor |= decl.is_constructor(member.tree(db));
        has_assignment |= decl.identifier() == Some(sym!("operator="));
        if let Some(kind) = special_kind(db, member) {
            let special = &mut all.0[kind as usize];
            special.functions.push(member.into());
            special.takes_const |= source_param(db, member.into())
                .is_some_and(|param| !param.is_reference() || param.without_reference().is_const());
        }
    }
    let declared = KINDS.map(|kind| !all.of(kind).is_empty());
    let declares = |kinds: &[SpecialMember]| kinds.iter().any(|&kind| declared[kind as usize]);
    let has_other_constructors = has_constructor || !inherited_bases(db, class).is_empty();
    // Every part counts here, so that this query needs no virtual function.
    let parts = parts(db, class, CopyAssignment);
    for (kind, special) in KINDS.into_iter().zip(&mut all.0).filter(|(kind, _)| !declares(&[*kind])) {
        let (exists, has_choice) = match kind {
            DefaultConstructor | MoveAssignment if class.closure().is_some() => (false, true),
            CopyAssignment if class.closure().is_some() => (true, true),
            DefaultConstructor => (!has_constructor, has_constructor),
            CopyConstructor => (true, has_other_constructors || declares(&[MoveAssignment])),
            MoveConstructor => (!declares(&KINDS[1..]), has_other_constructors || declares(&KINDS[1..])),
            CopyAssignment => (true, has_assignment || declares(&[MoveConstructor])),
            MoveAssignment => (!declares(&KINDS[1..]), has_assignment || declares(&KINDS[1..])),
            Destructor => (true, false),
        };
        special.functions.extend(exists.then(|| Function::intern(FunctionData::Implicit(class, kind))));
        special.is_plain = !has_choice
            && !handles_vtable(db, class, kind)
            && parts.iter().all(|part| part.is_plain(db, kind));
        special.takes_const = matches!(kind, CopyConstructor | CopyAssignment)
            && parts
                .iter()
                .filter_map(|part| part.ty.as_class())
                .all(|inner| special_members(db, inner, ()).value.takes_const(kind));
    }
    Checked { value: all, problems: Vec::new() }
}

pub(super) fn implicit_signature(db: &dyn Db, class: Entity, kind: SpecialMember) -> FunctionType {
    let ty = Ty::from(TyKind::Class(class));
    let params = match kind {
        DefaultConstructor | Destructor => vec![],
        _ if special_members(db, class, ()).value.takes_const(kind) => {
            vec![ty.qualified(Qualifiers::CONST).reference(false)]
        }
        _ => vec![ty.reference(kind.is_move())],
    };
    FunctionType::new(if kind.is_assignment() { ty.reference(false) } else { Ty::void() }, params)
}

/// Those of `kinds` that the class has without declaring them.
pub(crate) fn implicit_members(db: &dyn Db, class: Entity, kinds: &[SpecialMember]) -> Vec<Function> {
    let all = &special_members(db, class, ()).value;
    let functions = kinds.iter().flat_map(|&kind| all.of(kind)).copied();
    functions.filter(|function| matches!(**function, FunctionData::Implicit(..))).collect()
}

/// The class and kind of a member that is implicit, or defaulted where it is first declared. An
/// inheriting constructor treats all but its base as the default constructor does.
pub(crate) fn synthesized_kind(db: &dyn Db, function: Function) -> Option<(Entity, SpecialMember)> {
    match *function {
        FunctionData::Implicit(class, kind) => Some((class, kind)),
        FunctionData::Inherited(class, _) => Some((class, DefaultConstructor)),
        FunctionData::Declared(member) if member.decl(db).definition() == Some(&Definition::Default) => {
            member.scope.as_class().zip(special_kind(db, member))
        }
        _ => None,
    }
}
