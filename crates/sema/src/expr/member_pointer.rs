//! Pointers to members, as the Itanium ABI lays them out. Both kinds are small aggregates.
//!
//! One to a field is its offset, or -1 if it is null. One to a function is two words: the function's
//! address, or for a virtual one its offset in the vtable plus 1; and what to add to the object's address.

use kernc_hir::{self as hir, ExprKind as Syntax, Pos};

use super::rank::{Conversion, Rank};
use super::{Operand, UserConversions};
use crate::checker::Checker;
use crate::decls::{declared_type, find_field, layout, size_of};
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

const NULL_FIELD: i128 = -1;
const ADJUSTMENT: u64 = 8;

impl Checker<'_> {
    pub fn member_pointer_type(&mut self, class: Ty, to: Ty, pos: Pos) -> Ty {
        match () {
            _ if class.is_error() || to.is_error() => Ty::error(),
            _ if class.as_class().is_none() && !class.is_dependent() => self
                .invalid_type(pos, format!("member pointer refers into non-class type {}", self.show(class))),
            _ if to.is_reference() || to.is_void() => {
                self.invalid_type(pos, format!("cannot form a pointer to a member of type {}", self.show(to)))
            }
            _ => TyKind::MemberPointer { class: class.unqualified(), to }.into(),
        }
    }

    fn words(&mut self, words: &[ExprId], ty: Ty, pos: Pos) -> ExprId {
        let part = |(index, &value): (u64, _)| Part { offset: index * 8, bits: None, count: 1, value };
        let parts = (0..).zip(words).map(part).collect();
        self.value(ExprKind::Aggregate { zeroed: false, parts }, ty.unqualified(), pos)
    }

    /// The word at `offset` of the pointer that `local` holds.
    fn word(&mut self, local: LocalId, offset: u64, ty: Ty, pos: Pos) -> ExprId {
        let pointer = self.local_place(local, pos);
        let word = self.subobject(pointer, offset, None, ty);
        self.load(word)
    }

    fn first_word(&mut self, local: LocalId, pos: Pos) -> ExprId {
        let ty =
            if is_to_function(self.body[local].ty) { Ty::void().pointer() } else { Arithmetic::Long.into() };
        self.word(local, 0, ty, pos)
    }

    /// `&C::m`, if that is what `operand` spells and `m` is a field.
    pub(super) fn field_pointer(&mut self, operand: hir::ExprId, pos: Pos) -> Option<ExprId> {
        let (db, Syntax::Name(path)) = (self.db, &self.tree[operand].kind) else { return None };
        let path = Some(path).filter(|path| path.is_qualified())?;
        let Resolved::Found(found) = self.attempt(|cx| cx.resolve_path(path, Want::Any))? else {
            return None;
        };
        let &Binding::Field(field) = found.first()? else { return None };
        let ty = *self.take(declared_type(db, field, ()), field, pos);
        let mut class = field.scope.as_class().filter(|_| ty.as_function().is_none())?;
        while class.decl(db).is_anonymous_record() {
            class = class.scope.as_class()?;
        }
        let ty = self.member_pointer_type(TyKind::Class(class).into(), ty, pos);
        let offset = match find_field(db, class, &|candidate| candidate.entity == field) {
            Some(place) if place.field.bits.is_some() => {
                return Some(self.fail(pos, "address of bit-field requested"));
            }
            Some(place) => place.offset,
            None if self.unevaluated => 0,
            None => return Some(self.fail(pos, format!("incomplete type '{}'", class.display(db)))),
        };
        let offset = self.int(offset.into(), Arithmetic::Long, pos);
        Some(self.words(&[offset], ty, pos))
    }

    /// The type of `&C::f`, or `None` if `function` takes no object.
    pub fn method_pointer_type(&self, function: Function) -> Option<Ty> {
        let class = TyKind::Class(self.object_class(function)?).into();
        Some(TyKind::MemberPointer { class, to: self.type_as_value(function) }.into())
    }

    pub(super) fn method_pointer(&mut self, function: Function, ty: Ty, pos: Pos) -> ExprId {
        let first = match crate::classes::vtable_offset(self.db, function) {
            Some(offset) => {
                let tagged = self.int((offset + 1).into(), Arithmetic::Long, pos);
                self.cast_value(tagged, Ty::void().pointer())
            }
            None => {
                let place = self.function_place(function, pos);
                self.address_of(place)
            }
        };
        let words = [first, self.int(0, Arithmetic::Long, pos)];
        self.words(&words, ty, pos)
    }

    /// The zero-initialized value of a type, if that is not all zero bytes.
    pub fn null_member_pointers(&mut self, ty: Ty, pos: Pos) -> Option<ExprId> {
        let is_base = ty.as_class().is_some_and(|class| self.constructed_base == Some(class));
        self.nulls_in(ty, is_base, pos)
    }

    fn nulls_in(&mut self, ty: Ty, is_base: bool, pos: Pos) -> Option<ExprId> {
        let mut parts = Vec::new();
        match *ty.kind() {
            TyKind::MemberPointer { .. } if !is_to_function(ty) => {
                let null = self.int(NULL_FIELD, Arithmetic::Long, pos);
                return Some(self.words(&[null], ty, pos));
            }
            TyKind::Array(element, Some(count @ 1..)) => {
                parts.push(Part { offset: 0, bits: None, count, value: self.nulls_in(element, false, pos)? })
            }
            TyKind::Class(class) if self.dialect.is_cxx() => {
                let layout = layout(self.db, class);
                let bases = layout.bases.iter().chain(layout.virtual_bases.iter().filter(|_| !is_base));
                let bases = bases.map(|&(base, offset)| (TyKind::Class(base).into(), offset, true));
                let fields = layout.fields.iter().map(|field| (field.ty, field.offset, false));
                for (ty, offset, is_base) in
                    bases.chain(fields).take(if layout.is_union { 1 } else { usize::MAX })
                {
                    let value = self.nulls_in(ty, is_base, pos);
                    parts.extend(value.map(|value| Part { offset, bits: None, count: 1, value }));
                }
            }
            _ => {}
        }
        (!parts.is_empty())
            .then(|| self.value(ExprKind::Aggregate { zeroed: true, parts }, ty.unqualified(), pos))
    }

    /// A constructor's call that zeroes its object first also makes the pointers to members in it null.
    pub fn with_null_member_pointers(&mut self, value: ExprId) -> ExprId {
        let (ty, pos) = (self.ty(value), self.pos(value));
        let is_zeroed = matches!(self.body[value].kind, ExprKind::Construct { zeroed: true, .. });
        let Some(null) = is_zeroed.then(|| self.null_member_pointers(ty, pos)).flatten() else {
            return value;
        };
        if let ExprKind::Construct { zeroed, .. } = &mut self.body.exprs[value.0 as usize].kind {
            *zeroed = false;
        }
        self.build_over(null, value)
    }

    /// Builds `value` in an object that holds `null` already.
    pub fn build_over(&mut self, null: ExprId, value: ExprId) -> ExprId {
        let (ty, pos) = (self.ty(value), self.pos(value));
        let bytes = self.value(
            ExprKind::Bitcast(null),
            TyKind::Array(Arithmetic::UChar.into(), Some(size_of(self.db, ty))),
            pos,
        );
        let parts = [bytes, value].map(|value| Part { offset: 0, bits: None, count: 1, value }).into();
        self.value(ExprKind::Aggregate { zeroed: false, parts }, ty, pos)
    }

    /// A base's member is also one of the classes that derive from it.
    pub(super) fn member_pointer_conversion(&self, from: Ty, to: Ty) -> Option<Conversion> {
        let ((base, member), (derived, wanted)) = from.as_member_pointer().zip(to.as_member_pointer())?;
        let distance = self.relation(derived, base)?;
        let inner =
            self.pointer_conversion(member, wanted, false).filter(|inner| inner.rank == Rank::Exact)?;
        Some(if distance == 0 { inner } else { Conversion { rank: Rank::Conversion, distance, ..inner } })
    }

    /// Converts a null constant or a pointer to a member of a related class.
    pub(super) fn convert_member_pointer(&mut self, value: ExprId, to: Ty) -> ExprId {
        let pos = self.pos(value);
        let Some(((from, _), (class, _))) = self.ty(value).as_member_pointer().zip(to.as_member_pointer())
        else {
            let null =
                self.null_member_pointers(to, pos).unwrap_or_else(|| self.value(ExprKind::Zero, to, pos));
            return self.sequence(value, null);
        };
        let bytes = self.class_adjustment(class, from, pos).unwrap_or(0);
        if bytes == 0 {
            return self.derive(value, ExprKind::Bitcast(value), to);
        }
        self.with_saved(value, |cx, local| {
            let mut moved = |offset| {
                let (word, bytes) = (
                    cx.word(local, offset, Arithmetic::Long.into(), pos),
                    cx.int(bytes.into(), Arithmetic::Long, pos),
                );
                cx.binary(BinaryOp::Add, word, bytes.into(), pos)
            };
            if is_to_function(to) {
                let (adjustment, function) = (moved(ADJUSTMENT), cx.first_word(local, pos));
                return cx.words(&[function, adjustment], to, pos);
            }
            let (offset, is_set) = (moved(0), cx.is_set(local, pos));
            let kind = ExprKind::Conditional(is_set, offset, cx.int(NULL_FIELD, Arithmetic::Long, pos));
            let offset = cx.value(kind, Arithmetic::Long, pos);
            cx.words(&[offset], to, pos)
        })
    }

    /// Between two pointers to members, or from a null constant. `None` if the cast is invalid.
    pub(super) fn cast_member_pointer(
        &mut self,
        value: ExprId,
        to: Ty,
        kind: hir::CastKind,
    ) -> Option<ExprId> {
        use hir::CastKind::*;
        let from = self.ty(value);
        let Some(((a, member), (b, wanted))) = from.as_member_pointer().zip(to.as_member_pointer()) else {
            return self.shape(value).is_null.then(|| self.convert_member_pointer(value, to));
        };
        let is_related = self.relation(a, b).or(self.relation(b, a)).is_some()
            && member.unqualified().with_noexcept(false) == wanted.unqualified().with_noexcept(false);
        match kind {
            CStyle | Static | Const if is_related => Some(self.convert_member_pointer(value, to)),
            CStyle | Reinterpret if size_of(self.db, from) == size_of(self.db, to) => {
                Some(self.derive(value, ExprKind::Bitcast(value), to))
            }
            _ => None,
        }
    }

    fn is_set(&mut self, local: LocalId, pos: Pos) -> ExprId {
        let word = self.first_word(local, pos);
        if is_to_function(self.body[local].ty) {
            return self.truth(word);
        }
        let null = self.int(NULL_FIELD, Arithmetic::Long, pos);
        self.binary(BinaryOp::Ne, word, null.into(), pos)
    }

    pub(super) fn member_pointer_truth(&mut self, value: ExprId) -> ExprId {
        let pos = self.pos(value);
        self.with_saved(value, |cx, local| cx.is_set(local, pos))
    }

    /// `==` or `!=` of two values of one type.
    pub(super) fn compare_member_pointers(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        pos: Pos,
    ) -> ExprId {
        let are_equal = self.with_saved(left, |cx, a| {
            cx.with_saved(right, |cx, b| {
                let [x, y] = [a, b].map(|local| cx.first_word(local, pos));
                let same_member = cx.binary(BinaryOp::Eq, x, y.into(), pos);
                if !is_to_function(cx.body[a].ty) {
                    return same_member;
                }
                // A null pointer's adjustment means nothing.
                let [x, y] = [a, b].map(|local| cx.word(local, ADJUSTMENT, Arithmetic::Long.into(), pos));
                let (same_adjustment, is_set) =
                    (cx.binary(BinaryOp::Eq, x, y.into(), pos), cx.is_set(a, pos));
                let is_null = cx.unary(hir::UnaryOp::Not, is_set, pos);
                let rest = cx.binary(BinaryOp::Or, same_adjustment, is_null.into(), pos);
                cx.binary(BinaryOp::And, same_member, rest.into(), pos)
            })
        });
        if op == BinaryOp::Eq { are_equal } else { self.unary(hir::UnaryOp::Not, are_equal, pos) }
    }

    /// The object on the left of `.*` or `->*` as the pointer's class, the pointer, and its member's type.
    fn bound_operands(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        pos: Pos,
    ) -> Option<(ExprId, ExprId, Ty)> {
        let pointer = self.convert_class_to_scalar(right);
        let Some((class, member)) = self.ty(pointer).as_member_pointer() else {
            self.error(
                pos,
                format!("right operand has non-pointer-to-member type {}", self.show_type_of(pointer)),
            );
            return None;
        };
        let object = match op {
            BinaryOp::ArrowStar => self.unary(hir::UnaryOp::Deref, left, pos),
            _ => self.materialize(left),
        };
        let Some(base) = class.as_class().filter(|_| self.relation(self.ty(object), class).is_some()) else {
            let message =
                format!("left operand of type {} is no {}", self.show_type_of(object), self.show(class));
            self.error(pos, message);
            return None;
        };
        Some((self.base_object(object, base), pointer, member))
    }

    /// `.*` or `->*` that is not called.
    pub(super) fn member_through_pointer(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        pos: Pos,
    ) -> ExprId {
        let Some((object, pointer, member)) = self.bound_operands(op, left, right, pos) else {
            return self.broken(pos);
        };
        if member.as_function().is_some() {
            return self.fail(pos, "reference to non-static member function must be called");
        }
        let Expr { ty, category, .. } = self.body[object];
        let (start, offset) =
            (self.address_of(object), self.value(ExprKind::Bitcast(pointer), Arithmetic::Long, pos));
        let address = self.plus_bytes(start, offset, member.qualified(ty.qualifiers()).pointer());
        let place = self.deref(address, pos);
        self.set_category(place, category)
    }

    /// `(left.*right)(args)`, or with `->*`.
    pub(super) fn call_through_member_pointer(
        &mut self,
        op: BinaryOp,
        [left, right]: [ExprId; 2],
        args: Vec<Operand>,
        pos: Pos,
    ) -> ExprId {
        let is_bound = self.ty(right).as_member_pointer().is_some_and(|(_, to)| to.as_function().is_some())
            && (op == BinaryOp::DotStar || self.ty(left).as_class().is_none());
        if !is_bound {
            let callee = self.binary(op, left, right.into(), pos);
            return self.call(callee.into(), args, pos);
        }
        let Some((object, pointer, member)) = self.bound_operands(op, left, right, pos) else {
            return self.broken(pos);
        };
        let Some((ty, class)) = member.as_function().zip(self.ty(object).as_class()) else {
            return self.broken(pos);
        };
        if self.object_conversion(object, class, ty).is_none() {
            let message = format!(
                "cannot call {} on this object of type {}",
                self.show(member),
                self.show_type_of(object)
            );
            return self.fail(pos, message);
        }
        let (address, untyped) = (self.address_of(object), Ty::void().pointer());
        self.with_saved(address, |cx, start| {
            cx.with_saved(pointer, |cx, pointer| {
                let adjusted = |cx: &mut Self, to: Ty| {
                    let (start, bytes) = (
                        cx.local_value(start, pos),
                        cx.word(pointer, ADJUSTMENT, Arithmetic::Long.into(), pos),
                    );
                    cx.plus_bytes(start, bytes, to)
                };
                let [tested, slot] = [(); 2].map(|()| cx.word(pointer, 0, Arithmetic::Long.into(), pos));
                let one = cx.int(1, Arithmetic::Long, pos);
                let is_virtual = cx.binary(BinaryOp::BitAnd, tested, one.into(), pos);
                let table = adjusted(cx, untyped.pointer());
                let table = cx.deref(table, pos);
                let table = cx.load(table);
                let table = cx.offset_pointer(table, -1, untyped);
                let entry = cx.plus_bytes(table, slot, member.pointer().pointer());
                let entry = cx.deref(entry, pos);
                let kind = ExprKind::Conditional(
                    cx.truth(is_virtual),
                    cx.load(entry),
                    cx.word(pointer, 0, member.pointer(), pos),
                );
                let (callee, this) = (cx.value(kind, member.pointer(), pos), adjusted(cx, untyped));
                cx.finish_call(callee, ty, None, vec![this], args, pos)
            })
        })
    }

    /// The type that two pointers to members, or one and a null constant, both convert to.
    pub(super) fn common_member_pointer(&mut self, left: ExprId, right: ExprId) -> Option<(ExprId, ExprId)> {
        let fits = |to: &Ty| {
            to.as_member_pointer().is_some()
                && [left, right].iter().all(|&each| self.standard_conversion(self.shape(each), *to).is_some())
        };
        let common = [self.ty(left), self.ty(right)].into_iter().find(fits)?;
        Some((
            self.convert(left, common, UserConversions::None),
            self.convert(right, common, UserConversions::None),
        ))
    }
}

fn is_to_function(ty: Ty) -> bool {
    ty.as_member_pointer().is_some_and(|(_, to)| to.as_function().is_some())
}
