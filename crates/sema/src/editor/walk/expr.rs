//! The walk through expressions and initializers.

use kernc_hir::{self as hir, DeclKind, Designator, ExprKind as Syntax, Initializer, Pos, TypeKind};
use kernc_intern::sym;
use kernc_source::{Side, TokenKind};
use rustc_hash::FxHashMap;

use super::stmt::declare_unchecked;
use super::{Walk, find_token};
use crate::checker::Checker;
use crate::editor::guess::{is_open, is_open_type, type_of, type_of_name};
use crate::editor::{Referent, Role};
use crate::items::tokens;
use crate::model::*;
use crate::names::{Owner, Want};

/// The type of what a list initializes. Few walks need it.
pub(super) type Expected<'a, 'db> = &'a dyn Fn(&mut Checker<'db>) -> Ty;

/// The function that holds the expression, and its index there, if it is a block literal.
pub(super) fn block_literal(cx: &Checker<'_>, id: hir::ExprId) -> Option<(Function, u32)> {
    let is_block = |expr: &&hir::Expr| matches!(expr.kind, Syntax::Block { .. });
    let pos = Some(&cx.tree[id]).filter(is_block)?.pos;
    let index = cx.tree.exprs.values().filter(is_block).filter(|earlier| earlier.pos < pos).count();
    Some((cx.function?.function, index as u32))
}

impl<'db> Walk<'db> {
    pub(super) fn exprs(&mut self, cx: &mut Checker<'db>, all: impl IntoIterator<Item = hir::ExprId>) {
        all.into_iter().for_each(|each| self.expr(cx, each));
    }

    pub(super) fn expr(&mut self, cx: &mut Checker<'db>, id: hir::ExprId) {
        self.value(cx, id, &|_| Ty::error());
    }

    pub(super) fn initializer(
        &mut self,
        cx: &mut Checker<'db>,
        init: &Initializer,
        expected: Expected<'_, 'db>,
    ) {
        init.exprs().iter().for_each(|&value| self.value(cx, value, expected));
    }

    pub(super) fn value(&mut self, cx: &mut Checker<'db>, id: hir::ExprId, expected: Expected<'_, 'db>) {
        if self.find_wanted(cx, cx.tree[id].tokens.clone()).is_some() {
            self.enclosing.push(id);
            self.operands(cx, id, expected);
            self.enclosing.pop();
            // They have no values, which a declaration may need.
            if self.enclosing.is_empty() {
                cx.known_calls.clear();
            }
        }
    }

    fn operands(&mut self, cx: &mut Checker<'db>, id: hir::ExprId, expected: Expected<'_, 'db>) {
        let hir::Expr { ref kind, pos, tokens: ref range } = cx.tree[id];
        if matches!(kind, Syntax::Unary(..) | Syntax::Binary(..) | Syntax::Assign(..) | Syntax::Index(..))
            && self.is_wanted(cx, pos)
        {
            self.operator(cx, id);
        }
        match *kind {
            Syntax::Name(ref path) => self.path(cx, path, Want::Any),
            Syntax::Member { object, arrow, ref name } => {
                self.expr(cx, object);
                self.member(cx, object, arrow, name);
            }
            Syntax::Assign(_, left, right) => {
                self.expr(cx, left);
                self.value(cx, right, &|cx| type_of(cx, left));
            }
            Syntax::Cast(_, ty, operand) | Syntax::CompoundLiteral(ty, operand) => {
                self.written_type(cx, ty);
                self.value(cx, operand, &|cx| cx.resolve_type(ty));
            }
            Syntax::Construct(ty, ref init) => {
                self.written_type(cx, ty);
                self.initializer(cx, init, &|cx| cx.resolve_type(ty));
            }
            Syntax::New { ref placement, ty, ref init, .. } => {
                self.exprs(cx, placement.iter().copied());
                self.written_type(cx, ty);
                init.iter().for_each(|init| self.initializer(cx, init, &|cx| cx.resolve_type(ty)));
            }
            Syntax::List(ref elements) => {
                let ty = expected(cx);
                self.list(cx, elements, ty, range.start);
            }
            Syntax::Sizeof(arg) | Syntax::Alignof(arg) | Syntax::VecStep(arg) | Syntax::Typeid(arg) => {
                self.arguments(cx, &[arg])
            }
            Syntax::TypeBuiltin(_, ref args) => self.arguments(cx, args),
            Syntax::Noexcept(operand) => self.expr(cx, operand),
            Syntax::SizeofPack(name) => self.plain_name(cx, name, pos),
            Syntax::LabelAddress(name) => self.label(cx, name, pos + 1, Role::Use),
            Syntax::Offsetof(ty, ref path) => {
                self.written_type(cx, ty);
                let ty = cx.resolve_type(ty);
                self.designators(cx, path, ty, range.start..range.end);
            }
            Syntax::Generic { control, ref cases } => {
                self.expr(cx, control);
                for &(ty, value) in cases {
                    ty.into_iter().for_each(|ty| self.written_type(cx, ty));
                    self.expr(cx, value);
                }
            }
            Syntax::Statements(block) => self.statement(cx, block),
            Syntax::Lambda(ref lambda) => self.lambda(cx, lambda),
            Syntax::Block { ty, body } if let TypeKind::Function(function) = &cx.tree[ty].kind => {
                self.note(
                    cx.site(pos),
                    Role::Use,
                    block_literal(cx, id).map(|(owner, index)| Referent::Block(owner, index)),
                );
                let body = hir::Body { pos, member_inits: Vec::new(), block: body };
                self.function_type(cx, function, |walk, cx| walk.body(cx, &body, Ty::error()));
            }
            _ => self.exprs(cx, kind.evaluated_operands()),
        }
    }

    /// Notes the function that an operator calls, if any.
    fn operator(&mut self, cx: &mut Checker<'db>, id: hir::ExprId) {
        if is_open(cx, id) {
            return;
        }
        let site = cx.site(cx.tree[id].pos);
        if !self.operators.contains_key(&site) {
            self.find_operators(cx, id);
        }
        let called = self.operators.remove(&site).flatten();
        self.note(site, Role::Use, called.map(Referent::Entity));
    }

    /// One check tells of all operators in the expression. One for each would be quadratic in a chain.
    fn find_operators(&mut self, cx: &mut Checker<'db>, id: hir::ExprId) {
        let first = cx.body.exprs.len();
        cx.check(id);
        let is_operator = |entity: &Entity| {
            entity.decl(self.db).identifier().is_some_and(|name| name.as_str().starts_with("operator"))
        };
        let is_inside = |site: Site| site.source == cx.source && cx.tree[id].tokens.contains(&site.pos);
        let mut found = FxHashMap::default();
        for expr in cx.body.exprs.iter().skip(first).filter(|expr| is_inside(expr.site)) {
            let called = found.entry(expr.site).or_insert(None);
            *called = super::name::function_of(expr).filter(is_operator).or(*called);
        }
        self.operators.extend(found);
    }

    fn list(&mut self, cx: &mut Checker<'db>, elements: &[hir::Element], ty: Ty, mut start: Pos) {
        let fields = match ty.as_class().filter(|_| !is_open_type(self.db, ty)) {
            Some(class) => &crate::layout(self.db, class).fields[..],
            None => &[],
        };
        // Once braces are left out or a designator has come, a place in the list no longer tells the field.
        let mut is_in_step = true;
        for (index, element) in elements.iter().enumerate() {
            let value = &cx.tree[element.value];
            let own = match (&element.designators[..], ty.kind()) {
                ([], TyKind::Array(element, _)) => *element,
                ([], _) => fields.get(index).filter(|_| is_in_step).map_or_else(Ty::error, |field| field.ty),
                (designators, _) => self.designators(cx, designators, ty, start..value.tokens.start),
            };
            is_in_step &= element.designators.is_empty()
                && (matches!(value.kind, Syntax::List(_)) || !own.is_aggregate());
            self.value(cx, element.value, &|_| own);
            start = value.tokens.end;
        }
    }

    /// The type that they select from `ty`. The syntax has no places for their names, which are in `range`.
    fn designators(
        &mut self,
        cx: &mut Checker<'db>,
        path: &[Designator],
        mut ty: Ty,
        mut range: std::ops::Range<Pos>,
    ) -> Ty {
        for &designator in path {
            ty = match designator {
                Designator::Field(name) => {
                    let all = tokens(self.db, cx.source);
                    let is_field = |&pos: &Pos| {
                        all[pos as usize].text == name
                            && (matches!(all[pos as usize - 1].kind, TokenKind::Dot | TokenKind::Comma)
                                || all
                                    .get(pos as usize + 1)
                                    .is_some_and(|next| next.kind == TokenKind::Colon))
                    };
                    let Some(pos) = range.by_ref().skip(1).find(is_field) else { return Ty::error() };
                    let segment = hir::Segment::plain(name, pos);
                    self.segment(cx, Owner::Type(ty), &segment, Want::Any, true);
                    range.start = pos;
                    type_of_name(cx, Owner::Type(ty), name, pos)
                }
                Designator::Index(first) | Designator::Range(first, _) => {
                    self.expr(cx, first);
                    if let Designator::Range(_, last) = designator {
                        self.expr(cx, last);
                    }
                    if let TyKind::Array(element, _) = *ty.kind() { element } else { Ty::error() }
                }
            };
        }
        ty
    }

    fn lambda(&mut self, cx: &mut Checker<'db>, lambda: &hir::Lambda) {
        let mut initialized = Vec::new();
        for capture in &lambda.captures {
            match (capture.name, &capture.init) {
                (Some(name), Some(init)) => {
                    self.exprs(cx, init.exprs().iter().copied());
                    let ty = init.exprs().first().map_or_else(Ty::error, |&value| type_of(cx, value));
                    initialized
                        .extend(find_token(cx, capture.pos..Pos::MAX, name).map(|pos| (name, pos, ty)));
                }
                (Some(name), None) => self.plain_name(cx, name, capture.pos),
                (None, _) => {}
            }
        }
        let operator = &cx.tree[cx.tree[lambda.class].members()[0]];
        let (Some(function), DeclKind::Value { definition: Some(hir::Definition::Body(body)), .. }) =
            (operator.function_type(cx.tree), &operator.kind)
        else {
            return;
        };
        let outer = (cx.target, cx.side);
        if operator.has_attribute(sym!("device")) {
            (cx.target, cx.side) = (Target::Device, Side::Device);
        }
        self.scoped(cx, |walk, cx| {
            for (name, pos, ty) in initialized {
                declare_unchecked(cx, name, ty);
                walk.bind(cx, name, pos, None);
            }
            walk.function_type(cx, function, |walk, cx| walk.body(cx, body, Ty::error()));
        });
        (cx.target, cx.side) = outer;
    }
}
