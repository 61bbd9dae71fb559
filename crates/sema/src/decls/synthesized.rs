//! What an implicit, defaulted or inheriting member is, from what it calls in bases and fields:
//! deleted or not, trivial, `constexpr`, and on which of CUDA's sides.
//!
//! Each member is a query of its own, since deciding one may evaluate traits that ask about another.

use kernc_hir::{Definition, Specifiers};
use kernc_source::{Db, Side};

use super::class::members;
use super::special::{Part, handles_vtable, parts};
use super::{
    class_definition, function_target, source_param, special_kind, special_members, synthesized_kind,
};
use crate::checker::Checker;
use crate::function_name;
use crate::model::SpecialMember::*;
use crate::model::*;

/// Why a member cannot exist, on one side or at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Obstacle {
    DeclaresMove(Function),
    Closure,
    Part(Part, &'static str),
    Deleted(Function),
    Inaccessible(Function),
    WrongSide(Function),
    /// A host function and a device function.
    BothSides(Function, Function),
    Cycle,
}

#[derive(Debug, PartialEq, Eq)]
struct Synthesized {
    /// `None` if it is deleted.
    target: Option<Target>,
    /// Why it is deleted, or missing from one side.
    obstacle: Option<Obstacle>,
    is_trivial: bool,
    is_constexpr: bool,
}

const PLAIN: Synthesized =
    Synthesized { target: Some(Target::HostDevice), obstacle: None, is_trivial: true, is_constexpr: true };

/// Goes through the parts of a class, as one of its members does on one side.
struct Survey<'db> {
    cx: Checker<'db>,
    function: Function,
    kind: SpecialMember,
    is_trivial: bool,
    is_constexpr: bool,
}

impl Survey<'_> {
    /// The first obstacle. The rest of the parts still count for being trivial.
    fn on_side(&mut self, side: Side, parts: &[Part]) -> Option<Obstacle> {
        self.cx.side = side;
        let obstacles: Vec<_> = parts.iter().filter_map(|&part| self.visit(part).err()).collect();
        obstacles.into_iter().min_by_key(|obstacle| matches!(obstacle, Obstacle::WrongSide(_)))
    }

    fn visit(&mut self, part: Part) -> Result<(), Obstacle> {
        let (db, kind) = (self.cx.db, self.kind);
        let is_defaulted = kind != DefaultConstructor || !(part.has_initializer || part.is_inactive);
        self.is_trivial &= is_defaulted;
        if let Some(reason) = part.forbids(kind) {
            return Err(Obstacle::Part(part, reason));
        }
        let Some(inner) = part.ty.as_class() else {
            self.is_constexpr &= kind != DefaultConstructor || !is_defaulted;
            return Ok(());
        };
        let outcome = match *self.function {
            FunctionData::Inherited(_, callee) if part.field.is_none() && callee.owner() == Some(inner) => {
                self.call(part, callee)
            }
            _ if is_defaulted => self.choose(part, inner).and_then(|callee| self.call(part, callee)),
            _ => Ok(()),
        };
        // A constructor that throws has to destroy what it has built.
        if kind.is_constructor() && !part.is_variant {
            self.require_usable(part, super::destructor(db, inner))?;
        }
        outcome
    }

    fn choose(&mut self, part: Part, inner: Entity) -> Result<Function, Obstacle> {
        let db = self.cx.db;
        if self.kind == DefaultConstructor && part.ty.is_const() && !is_fully_initialized(db, inner) {
            return Err(Obstacle::Part(part, "is const, and has no initializer"));
        }
        let param = source_param(db, self.function).filter(|_| self.kind != DefaultConstructor);
        let mut qualifiers =
            param.map_or(Qualifiers::empty(), |param| param.without_reference().qualifiers());
        qualifiers.set(Qualifiers::CONST, qualifiers.contains(Qualifiers::CONST) && !part.is_mutable);
        let missing = match self.kind {
            DefaultConstructor => "has no single best default constructor",
            CopyConstructor | MoveConstructor => "has no single best constructor to copy or move it",
            CopyAssignment | MoveAssignment => "has no single best assignment operator",
            Destructor => "has no single destructor",
        };
        self.cx.choose_special(part.ty, self.kind, qualifiers).ok_or(Obstacle::Part(part, missing))
    }

    fn call(&mut self, part: Part, callee: Function) -> Result<(), Obstacle> {
        let db = self.cx.db;
        let is_trivial = is_trivial(db, callee);
        self.is_trivial &= is_trivial;
        self.is_constexpr &= is_constexpr(db, callee);
        self.require_usable(part, callee)?;
        match is_trivial {
            true => Ok(()),
            false if part.is_variant => Err(Obstacle::Part(part, "is a union's member, and not trivial")),
            false if function_target(db, callee).has_body_on(self.cx.side) => Ok(()),
            false => Err(Obstacle::WrongSide(callee)),
        }
    }

    fn require_usable(&mut self, part: Part, callee: Function) -> Result<(), Obstacle> {
        let db = self.cx.db;
        if super::is_deleted(db, callee) {
            Err(Obstacle::Deleted(callee))
        } else if self.cx.may_use_special(callee, part.field.is_some()) {
            Ok(())
        } else {
            Err(Obstacle::Inaccessible(callee))
        }
    }
}

/// Whether default-initialization leaves nothing undefined, so that a `const` object may rely on it.
fn is_fully_initialized(db: &dyn Db, class: Entity) -> bool {
    let is_provided = |decl: &kernc_hir::Decl, tree: &kernc_hir::Tree| {
        decl.is_constructor(tree) && decl.definition() != Some(&Definition::Default)
    };
    let is_set = |part: &Part| {
        part.has_initializer
            || part.is_inactive
            || part.ty.as_class().is_some_and(|inner| is_fully_initialized(db, inner))
    };
    let defaults = special_members(db, class, ()).value.of(DefaultConstructor);
    let is_synthesized = defaults.iter().any(|&function| synthesized_kind(db, function).is_some());
    (!is_synthesized && !members(db, class, is_provided).is_empty())
        || parts(db, class, DefaultConstructor).iter().all(is_set)
}

fn depends_on_itself(db: &dyn Db, _: salsa::Id, _: Function, _: ()) -> Synthesized {
    db.generations().end_current();
    Synthesized { target: None, obstacle: Some(Obstacle::Cycle), is_trivial: false, is_constexpr: false }
}

#[salsa::tracked(cycle_result = depends_on_itself)]
fn synthesized_member(db: &dyn Db, function: Function, _: ()) -> Synthesized {
    let Some((class, kind)) = synthesized_kind(db, function) else { return PLAIN };
    let Some(definition) = class_definition(db, class, ()).value else { return PLAIN };
    let mut cx = Checker::new(db, definition.source, Scope::of_class(class));
    (cx.target, cx.unevaluated) = (Target::HostDevice, true);
    let is_trivial = !matches!(*function, FunctionData::Inherited(..)) && !handles_vtable(db, class, kind);
    let is_constexpr = kind != Destructor && super::layout(db, class).virtual_bases.is_empty();
    let mut survey = Survey { cx, function, kind, is_trivial, is_constexpr };
    let parts = parts(db, class, kind);
    let mut host = survey.on_side(Side::Host, &parts);
    let differs = survey.cx.body.depends_on_side || !survey.is_trivial;
    let mut device =
        if class.dialect().is_cuda() && differs { survey.on_side(Side::Device, &parts) } else { host };
    if let FunctionData::Implicit(_, CopyConstructor | CopyAssignment) = *function {
        let all = &special_members(db, class, ()).value;
        let mut moves = all.of(MoveConstructor).iter().chain(all.of(MoveAssignment));
        if let Some(&declared) = moves.find(|other| matches!(***other, FunctionData::Declared(_))) {
            [host, device] = [Some(Obstacle::DeclaresMove(declared)); 2];
        }
    }
    if class.closure().is_some() && kind.is_assignment() {
        [host, device] = [Some(Obstacle::Closure); 2];
    }
    let (target, obstacle) = match (host, device) {
        (None, None) => (Some(Target::HostDevice), None),
        (None, obstacle) => (Some(Target::Host), obstacle),
        (obstacle, None) => (Some(Target::Device), obstacle),
        (Some(Obstacle::WrongSide(on_device)), Some(Obstacle::WrongSide(on_host))) => {
            (None, Some(Obstacle::BothSides(on_host, on_device)))
        }
        (Some(Obstacle::WrongSide(_)), obstacle) | (obstacle, _) => (None, obstacle),
    };
    Synthesized { target, obstacle, is_trivial: survey.is_trivial, is_constexpr: survey.is_constexpr }
}

/// `None` for a function that the user provides or deletes.
fn synthesized(db: &dyn Db, function: Function) -> Option<&Synthesized> {
    let (class, kind) = synthesized_kind(db, function)?;
    // A plain default constructor may still leave a field undefined, which no constant may.
    let is_plain = matches!(*function, FunctionData::Implicit(..))
        && kind != DefaultConstructor
        && special_members(db, class, ()).value.is_plain(kind);
    Some(if is_plain { &PLAIN } else { synthesized_member(db, function, ()) })
}

pub(crate) fn is_deleted(db: &dyn Db, function: Function) -> bool {
    match synthesized(db, function) {
        Some(member) => member.target.is_none(),
        None => function.entity().decl(db).definition() == Some(&Definition::Delete),
    }
}

/// A move that is deleted by default leaves the job to a copy.
pub(crate) fn is_ignored_move(db: &dyn Db, function: Function) -> bool {
    synthesized_kind(db, function).is_some_and(|(_, kind)| kind.is_move()) && is_deleted(db, function)
}

pub(super) fn is_constexpr(db: &dyn Db, function: Function) -> bool {
    synthesized(db, function).is_some_and(|member| member.is_constexpr)
        || function.entity().decl(db).specifiers.contains(Specifiers::CONSTEXPR)
}

/// The sides of a synthesized member that states none.
pub(super) fn inferred_target(db: &dyn Db, function: Function) -> Target {
    synthesized(db, function).and_then(|member| member.target).unwrap_or(Target::HostDevice)
}

/// Whether a special member would do nothing, or only copy bytes. It may be deleted all the same.
fn is_trivial(db: &dyn Db, function: Function) -> bool {
    let member = synthesized(db, function);
    if !is_deleted(db, function) {
        return member.is_some_and(|member| member.is_trivial);
    }
    // As in GCC and clang, a deleted one is judged by all that its class's parts have of its kind.
    let declared = || function.owner().zip(special_kind(db, function.entity()));
    let Some((class, kind)) = synthesized_kind(db, function).or_else(declared) else { return true };
    let mut inner = parts(db, class, kind).into_iter().filter_map(|part| part.ty.as_class());
    member.is_none_or(|member| member.is_trivial)
        && !handles_vtable(db, class, kind)
        && inner.all(|inner| has_trivial(db, inner, kind))
}

/// The kind of a special member that need not be called.
pub(crate) fn trivial_kind(db: &dyn Db, function: Function) -> Option<SpecialMember> {
    let member = synthesized(db, function)?;
    synthesized_kind(db, function)
        .filter(|_| member.is_trivial && member.target.is_some())
        .map(|(_, kind)| kind)
}

/// Whether every member of this kind is trivial. A class may lack a move, but not a default constructor.
pub(crate) fn has_trivial(db: &dyn Db, class: Entity, kind: SpecialMember) -> bool {
    let all = &special_members(db, class, ()).value;
    all.is_plain(kind)
        || (kind.is_move() || !all.of(kind).is_empty())
            && all.of(kind).iter().all(|&function| is_trivial(db, function))
}

/// Whether the C++ ABI passes and returns objects of this type by address.
pub fn passes_by_address(db: &dyn Db, ty: Ty) -> bool {
    let Some(class) = ty.as_class() else { return false };
    let all = &special_members(db, class, ()).value;
    if !has_trivial(db, class, Destructor) {
        return true;
    }
    if all.is_plain(CopyConstructor) && all.is_plain(MoveConstructor) {
        return false;
    }
    let copies = all.of(CopyConstructor).iter().chain(all.of(MoveConstructor));
    let mut usable = copies.filter(|&&function| !is_deleted(db, function)).peekable();
    usable.peek().is_none() || usable.any(|&function| !is_trivial(db, function))
}

/// Adds why a synthesized member is deleted or lacks a side, down to the declaration that causes it.
pub(crate) fn explain_obstacle(db: &dyn Db, mut function: Function, problem: &mut Problem) {
    while let Some(&Synthesized { target, obstacle: Some(obstacle), .. }) = synthesized(db, function) {
        let name = |function| format!("'{}'", function_name(db, function));
        let own = function.owner().unwrap_or(function.entity());
        let (entity, reason) = match obstacle {
            Obstacle::DeclaresMove(declared) => {
                (declared.entity(), "its class declares a move constructor or move assignment".into())
            }
            Obstacle::Part(Part { field: Some(field), .. }, reason) => {
                (field, format!("field '{}' {reason}", field.display(db)))
            }
            Obstacle::Part(base, reason) => (own, format!("base class '{}' {reason}", base.ty.display(db))),
            Obstacle::Deleted(callee) => {
                (callee.entity(), format!("it needs {}, which is deleted", name(callee)))
            }
            Obstacle::Inaccessible(callee) => {
                (callee.entity(), format!("it needs {}, which is inaccessible", name(callee)))
            }
            Obstacle::WrongSide(callee) => {
                let keywords = function_target(db, callee).keywords();
                (callee.entity(), format!("it calls {keywords} function {}", name(callee)))
            }
            Obstacle::BothSides(host, device) => (
                own,
                format!(
                    "it calls both __host__ function {} and __device__ function {}",
                    name(host),
                    name(device)
                ),
            ),
            Obstacle::Closure => (own, "its class is a lambda's".into()),
            Obstacle::Cycle => (own, "whether it exists depends on itself".into()),
        };
        let what = target.map_or("deleted", Target::keywords);
        problem.add_note(entity.site(db), || {
            format!("{} is implicitly {what} because {reason}", name(function))
        });
        let (Obstacle::Deleted(callee) | Obstacle::WrongSide(callee)) = obstacle else { return };
        function = callee;
    }
}
