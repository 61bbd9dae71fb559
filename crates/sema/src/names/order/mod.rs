//! What a substitution can see from where it happens, although nothing is checked in order.
//!
//! A memo holds the result for the whole unit, and the latest of the user's items that it read.
//! Whoever stands before that item works the result out again, without a memo. Ordinary code stands
//! where it is written; a class or variable specialization where it is first needed (`pins`); and an
//! instantiated function body at the end of the unit.

mod injected;
mod pins;

use std::borrow::Cow;
use std::ops::Deref;

pub(crate) use injected::{as_friend, injected_definition};
use kernc_hir::{DeclKind, Pos, Specifiers};
use kernc_source::{Db, TokenKind};
use smallvec::SmallVec;

use crate::checker::{Checked, Checker, cyclic};
use crate::decls::{class_definition, declared_type, layout, redeclarations};
use crate::items::{closing_brace, follows, tokens};
use crate::model::*;

/// A place in the user's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Point {
    item: Item,
    /// In the item's head. `None` is its end, which is where its bodies stand.
    pos: Option<Pos>,
}

/// From where a checker sees the unit.
#[derive(Clone, Copy)]
pub(crate) enum Vantage {
    End,
    /// From the end too, but it notes the latest item that it reads.
    Memo(Option<Item>),
    /// From where this is declared or instantiated.
    Of(Entity),
}

/// A result, and the latest of the user's items that it depends on.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Dated<T> {
    checked: Checked<T>,
    latest: Option<Item>,
}

impl<T> Deref for Dated<T> {
    type Target = Checked<T>;

    fn deref(&self) -> &Checked<T> {
        &self.checked
    }
}

impl<T: Default> Dated<T> {
    pub fn new(db: &dyn Db, entity: Entity, work: fn(&mut Checker<'_>, Entity) -> T) -> Self {
        let mut cx = Checker::of(db, entity);
        if entity.args.is_some() {
            cx.vantage.set(Vantage::Memo(None));
        }
        let value = work(&mut cx, entity);
        let latest = if let Vantage::Memo(latest) = cx.vantage.get() { latest } else { None };
        Self { checked: cx.finish(value), latest }
    }

    pub fn cyclic(db: &dyn Db, id: salsa::Id, entity: Entity, _: ()) -> Self {
        Self { checked: cyclic(db, id, entity, ()), latest: None }
    }
}

/// The classes in an argument that the user's files declare outside functions.
fn user_classes(arg: &Arg) -> SmallVec<[Entity; 2]> {
    let found = std::cell::RefCell::new(SmallVec::new());
    arg.any_type(&|ty| {
        let is_users = |class: &Entity| class.source.item.is_user() && class.source.body.is_none();
        found.borrow_mut().extend(ty.as_class().filter(is_users));
        false
    });
    found.into_inner()
}

/// Where the braces around a class's members are.
fn braces(db: &dyn Db, definition: Entity) -> [Pos; 2] {
    let tokens = tokens(db, definition.source);
    let mut rest = (0..).zip(tokens).skip(definition.decl(db).pos as usize);
    let open = rest.find(|(_, token)| token.kind == TokenKind::LBrace).map_or(0, |(pos, _)| pos);
    [open, closing_brace(tokens, open).unwrap_or(Pos::MAX)]
}

/// Where `entity` is checked, if that can be before the item `read`, or without one before the end of a class.
fn point_of(db: &dyn Db, entity: Entity, read: Option<Item>) -> Option<Point> {
    let decl = entity.decl(db);
    let is_function = || decl.function_type(entity.tree(db)).is_some();
    if !entity.is_instantiated() {
        let is_member = decl.parent.is_some() && entity.source.body.is_none() && !is_function();
        // A class's implicit members are defined where they are used.
        let has_point = entity.source.item.is_user() && !matches!(decl.kind, DeclKind::Class { .. });
        return (has_point && (is_member || read.is_some()))
            .then_some(Point { item: entity.source.item, pos: is_member.then_some(decl.pos) });
    }
    match decl.kind {
        _ if is_function() => None,
        _ if entity.args.is_some() => pins::pin(db, entity, None, read),
        DeclKind::Class { .. } => None,
        _ => {
            let lazy = decl.identifier().filter(|_| decl.specifiers.contains(Specifiers::STATIC));
            pins::pin(db, entity.scope.as_class()?, lazy, read)
        }
    }
}

impl<'db> Checker<'db> {
    /// Notes that this reads `item`, and tells where it stands unless that is after it.
    fn point_before(&self, item: Item) -> Option<Point> {
        match self.vantage.get() {
            _ if !item.is_user() || !self.dialect.is_cxx() => None,
            Vantage::Memo(latest) if latest.is_none_or(|latest| follows(self.db, item, latest)) => {
                self.vantage.set(Vantage::Memo(Some(item)));
                None
            }
            Vantage::End | Vantage::Memo(_) => None,
            Vantage::Of(entity) => point_of(self.db, entity, Some(item)).filter(|point| {
                follows(self.db, item, point.item) || (point.item == item && point.pos.is_some())
            }),
        }
    }

    /// Whether a substitution cannot see the token that `pos` gives in the head of `item`. Outside
    /// one the program would be invalid, and accepting it does no harm.
    fn is_too_late(&self, item: Item, pos: impl FnOnce() -> Pos) -> bool {
        (self.attempts > 0 || matches!(self.vantage.get(), Vantage::Memo(_)))
            && self.point_before(item).is_some_and(|point| point.item != item || point.pos < Some(pos()))
    }

    /// Whether a function or a member is declared too late for this substitution.
    pub fn is_declared_later(&self, entity: Entity) -> bool {
        entity.source.body.is_none() && self.is_too_late(entity.source.item, || entity.decl(self.db).pos)
    }

    /// Whether a class is still incomplete for this substitution, or if `needs_members` alone, has not even begun.
    pub fn is_unfinished(&self, class: Entity, needs_members: bool) -> bool {
        let definition =
            class.source.item.is_user().then(|| class_definition(self.db, class, ()).value).flatten();
        definition.filter(|it| it.source.body.is_none()).is_some_and(|definition| {
            self.is_too_late(definition.source.item, || {
                braces(self.db, definition)[usize::from(!needs_members)]
            })
        })
    }

    /// Whether a class has default member initializers, which are read only once the classes around it end.
    pub fn awaits_initializers(&self, class: Entity) -> bool {
        class.scope.ancestors().filter_map(Scope::as_class).last().is_some_and(|outermost| {
            self.is_unfinished(outermost, false)
                && layout(self.db, class)
                    .fields
                    .iter()
                    .any(|field| field.entity.decl(self.db).has_initializer())
        })
    }

    /// Whether ordinary code, which is written here, comes before `item`.
    pub fn precedes(&self, item: Item) -> bool {
        follows(self.db, item, self.source.item) && !self.scope.is_instantiated()
    }

    /// Whether only a later declaration gives this array its length.
    pub fn awaits_bound(&self, declaration: Entity) -> bool {
        let is_unsized = |it: Entity| {
            matches!(declared_type(self.db, it, ()).value.kind(), TyKind::Array(_, None))
                && !it.decl(self.db).has_initializer()
        };
        declaration.source.item.is_user()
            && declaration.args.is_none()
            && !self.scope.is_instantiated()
            && is_unsized(declaration)
            && redeclarations(self.db, declaration, ())
                .value
                .iter()
                .all(|&it| is_unsized(it) || self.precedes(it.source.item))
    }

    /// What `work` makes of a specialization from here. `memo` has the same for the end of the unit.
    pub fn substituted<T: Clone>(
        &self,
        entity: Entity,
        memo: impl FnOnce() -> &'db Dated<T>,
        work: fn(&mut Checker<'_>, Entity) -> T,
    ) -> Cow<'db, Checked<T>> {
        // The memo may need the size of a class whose layout is what led here.
        let is_inside_class = matches!(self.vantage.get(), Vantage::Of(own) if point_of(self.db, own, None).is_some())
            && entity.args.iter().flatten().any(|arg| !user_classes(arg).is_empty());
        if let Some(known) = (!is_inside_class).then(memo)
            && known.latest.is_none_or(|item| self.point_before(item).is_none())
        {
            return Cow::Borrowed(known);
        }
        let mut cx = Checker::of(self.db, entity);
        let is_alias = matches!(entity.decl(self.db).kind, DeclKind::Typedef(_));
        cx.attempts = self.attempts + u32::from(!is_alias);
        cx.vantage.set(self.vantage.get());
        let value = work(&mut cx, entity);
        Cow::Owned(cx.finish(value))
    }
}
