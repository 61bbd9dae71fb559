//! OpenCL C's vectors.

use kernc_hir::{self as hir, ExprKind as Syntax, Pos};
use kernc_intern::Symbol;

use super::UserConversions;
use super::binary::{is_comparison, needs_integers};
use crate::checker::Checker;
use crate::model::*;
use crate::types::{arithmetic, integer_of_size, rank};

/// The lanes that a component name selects from a vector of `count`.
fn lanes_named(name: &str, count: u8) -> Option<Vec<u8>> {
    // Three lanes split as if they were four.
    let half = count.next_power_of_two() / 2;
    let by_letters = |letters: &str| {
        name.chars().map(|letter| letters.find(letter).map(|lane| lane as u8)).collect::<Option<Vec<u8>>>()
    };
    let lanes = match name {
        "lo" => return Some((0..half).collect()),
        "hi" => return Some((half..2 * half).collect()),
        "even" => return Some((0..half).map(|lane| 2 * lane).collect()),
        "odd" => return Some((0..half).map(|lane| 2 * lane + 1).collect()),
        _ if let Some(digits) = name.strip_prefix(['s', 'S']) => {
            digits.chars().map(|digit| digit.to_digit(16).map(|lane| lane as u8)).collect()
        }
        _ => by_letters("xyzw").or_else(|| by_letters("rgba")),
    };
    lanes.filter(|lanes: &Vec<u8>| {
        matches!(lanes.len(), 1..=4 | 8 | 16) && lanes.iter().all(|&lane| lane < count)
    })
}

fn vector_of(element: Arithmetic, lanes: usize) -> Ty {
    if lanes == 1 { element.into() } else { TyKind::Vector(element, lanes as u8).into() }
}

/// The signed vector that comparing two of this type gives.
fn mask_type(element: Arithmetic, lanes: u8) -> Ty {
    vector_of(
        if element.size() == 1 { Arithmetic::Char } else { integer_of_size(element.size(), true) },
        lanes.into(),
    )
}

impl Checker<'_> {
    pub fn swizzle(&mut self, vector: ExprId, name: Symbol, pos: Pos) -> ExprId {
        let Expr { ty, category, .. } = self.body[vector];
        let selected =
            ty.as_vector().and_then(|(element, count)| Some((element, lanes_named(name.as_str(), count)?)));
        let Some((element, lanes)) = selected else {
            return self.fail(
                pos,
                format!("illegal vector component name '{name}' for {}", self.show(ty.unqualified())),
            );
        };
        let result = vector_of(element, lanes.len()).qualified(ty.qualifiers());
        self.add(ExprKind::Swizzle(vector, lanes), result, category, pos)
    }

    pub(super) fn lane(&mut self, vector: ExprId, index: ExprId, pos: Pos) -> ExprId {
        let Expr { ty, category, .. } = self.body[vector];
        let (Some((element, _)), Some(_)) = (ty.as_vector(), self.integer(self.ty(index))) else {
            return self.fail(pos, "array subscript is not an integer");
        };
        let index = self.cast_value(index, Arithmetic::Int.into());
        self.add(ExprKind::Lane(vector, index), Ty::from(element).qualified(ty.qualifiers()), category, pos)
    }

    /// Two vectors of one type, or a vector and a scalar that is no wider than its lanes.
    pub(super) fn common_vector(&mut self, left: ExprId, right: ExprId) -> Option<(ExprId, ExprId)> {
        let (a, b) = (self.ty(left), self.ty(right));
        let (vector, other) = if a.as_vector().is_some() { (a, b) } else { (b, a) };
        let (element, _) = vector.as_vector()?;
        (a == b || rank(self.number(other)?) <= rank(element))
            .then(|| (self.cast_value(left, vector), self.cast_value(right, vector)))
    }

    pub(super) fn vector_binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        pos: Pos,
    ) -> Option<ExprId> {
        let (a, b) = (self.ty(left), self.ty(right));
        if needs_integers(op) && (arithmetic(self.db, a)?.is_float() || arithmetic(self.db, b)?.is_float()) {
            return None;
        }
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
            let (_, lanes) = a.as_vector()?;
            return b
                .as_vector()
                .is_none_or(|(_, count)| count == lanes)
                .then(|| self.shift(op, left, right, pos));
        }
        let (left, right) = self.common_vector(left, right)?;
        let ty = self.ty(left);
        let mask = ty.as_vector().map(|(element, lanes)| mask_type(element, lanes))?;
        let mut is_set = |operand| {
            let zero = self.value(ExprKind::Zero, ty, pos);
            self.value(ExprKind::Compare(BinaryOp::Ne, operand, zero), mask, pos)
        };
        let (kind, ty) = match op {
            BinaryOp::And => (ExprKind::Arithmetic(BinaryOp::BitAnd, is_set(left), is_set(right)), mask),
            BinaryOp::Or => (ExprKind::Arithmetic(BinaryOp::BitOr, is_set(left), is_set(right)), mask),
            _ if is_comparison(op) => (ExprKind::Compare(op, left, right), mask),
            _ => (ExprKind::Arithmetic(op, left, right), ty),
        };
        Some(self.value(kind, ty, pos))
    }

    /// `?:` with a vector condition, which evaluates both arms.
    pub(super) fn vector_select(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        pos: Pos,
    ) -> ExprId {
        let condition = self.load(condition);
        let (then, otherwise) = (self.load(then), self.load(otherwise));
        let arms = if self.ty(then) == self.ty(otherwise) {
            Some((then, otherwise))
        } else {
            self.unify(then, otherwise, pos)
        };
        if let (Some((selector, lanes)), Some((then, otherwise))) = (self.ty(condition).as_vector(), arms)
            && let Some(element) = arithmetic(self.db, self.ty(then))
            && !selector.is_float()
            && element.size() == selector.size()
            && self.ty(then).as_vector().is_none_or(|(_, count)| count == lanes)
        {
            let ty = vector_of(element, lanes.into());
            let kind = ExprKind::Select(condition, self.cast_value(then, ty), self.cast_value(otherwise, ty));
            return self.value(kind, ty, pos);
        }
        self.fail(
            pos,
            format!(
                "vector condition type {} does not match the types of the operands",
                self.show_type_of(condition)
            ),
        )
    }

    /// `(float4)(a, b)`, with the components that are selected from it. `None` for another cast.
    pub(super) fn vector_literal(&mut self, ty: Ty, operand: hir::ExprId, pos: Pos) -> Option<ExprId> {
        let mut rest = match &self.tree[operand].kind {
            Syntax::Member { object, arrow: false, name } => {
                let literal = self.vector_literal(ty, *object, pos)?;
                return self.member(literal, name).as_expr();
            }
            Syntax::Paren(inner) => *inner,
            _ => return None,
        };
        let mut written = Vec::new();
        while let Syntax::Binary(BinaryOp::Comma, left, right) = self.tree[rest].kind {
            written.push(right);
            rest = left;
        }
        let parts: Vec<_> =
            [rest].into_iter().chain(written.into_iter().rev()).map(|part| self.check_value(part)).collect();
        Some(match parts[..] {
            [only] => self.cast_scalar(only, ty, hir::CastKind::CStyle, pos),
            _ => self.vector_from(ty, parts, pos),
        })
    }

    pub fn vector_from(&mut self, ty: Ty, mut parts: Vec<ExprId>, pos: Pos) -> ExprId {
        let Some((element, expected)) = ty.as_vector() else { return self.broken(pos) };
        let mut count = 0;
        for part in &mut parts {
            let lanes = self.ty(*part).as_vector().map_or(1, |(_, lanes)| usize::from(lanes));
            *part = self.convert(*part, vector_of(element, lanes), UserConversions::None);
            count += lanes;
        }
        if count != usize::from(expected) {
            let amount = if count < expected.into() { "few" } else { "many" };
            return self.fail(pos, format!("too {amount} elements in vector initialization (expected {expected} elements, have {count})"));
        }
        self.value(ExprKind::Vector(parts), ty.unqualified(), pos)
    }
}
