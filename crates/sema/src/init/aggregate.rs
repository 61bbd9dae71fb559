//! Braced lists for arrays, structs and unions: designators, and braces that are left out.

use std::collections::VecDeque;

use kernc_hir::{DeclKind, Pos};
use kernc_source::Warning;
use rustc_hash::FxHashMap;

use super::Init;
use crate::checker::Checker;
use crate::decls::{find_field, has_trivial, is_aggregate, layout, size_of};
use crate::expr::{Designator, Element, List, Operand, UserConversions};
use crate::model::*;

/// A base, field or element.
#[derive(Clone, Copy)]
struct Member {
    ty: Ty,
    offset: u64,
    bits: Option<Bits>,
    field: Option<Field>,
}

enum Members {
    Elements { ty: Ty, size: u64, length: Option<u64> },
    Record { members: Vec<Member>, is_union: bool },
}

impl Members {
    fn get(&self, index: u64) -> Option<Member> {
        match *self {
            Members::Elements { ty, size, length } => length
                .is_none_or(|length| index < length)
                .then_some(Member { ty, offset: index.saturating_mul(size), bits: None, field: None }),
            Members::Record { ref members, .. } => members.get(index as usize).copied(),
        }
    }
}

/// One braced list, as it is used up.
struct Filling {
    elements: VecDeque<Element>,
    parts: Vec<Part>,
    may_grow: bool,
    /// The member of each union so far, by the union's offset and type.
    active: FxHashMap<(u64, Ty), u64>,
    pos: Pos,
}

impl Checker<'_> {
    pub(super) fn aggregate_initialize(&mut self, ty: Ty, list: List) -> ExprId {
        let may_grow = std::mem::take(&mut self.may_fill_flexible_array) && !ty.is_array();
        let mut filling = Filling {
            elements: list.elements.into(),
            parts: Vec::new(),
            may_grow,
            active: FxHashMap::default(),
            pos: list.pos,
        };
        let length = self.fill(ty, 0, true, &mut filling);
        if let Some(extra) = filling.elements.front() {
            let (pos, message) = (
                self.operand_pos(&extra.value),
                format!("excess elements in initializer for {}", self.show(ty)),
            );
            if self.dialect.is_cxx() {
                self.error(pos, message)
            } else {
                self.warn(Warning::ExcessInitializers, pos, message)
            }
        }
        let ty = if let TyKind::Array(element, None) = *ty.kind() {
            TyKind::Array(element, Some(length)).into()
        } else {
            ty
        };
        if !self.require_complete(ty, "the array", list.pos) {
            return self.broken(list.pos);
        }
        self.value(ExprKind::Aggregate { zeroed: true, parts: filling.parts }, ty.unqualified(), list.pos)
    }

    fn members_of(&self, ty: Ty) -> Members {
        match *ty.kind() {
            TyKind::Array(element, length) => {
                Members::Elements { ty: element, size: size_of(self.db, element), length }
            }
            TyKind::Class(class) => {
                let layout = layout(self.db, class);
                let bases = layout.bases.iter().map(|&(base, offset)| Member {
                    ty: TyKind::Class(base).into(),
                    offset,
                    bits: None,
                    field: None,
                });
                let fields = layout.fields.iter().map(|&field| Member {
                    ty: field.ty,
                    offset: field.offset,
                    bits: field.bits,
                    field: Some(field),
                });
                Members::Record { members: bases.chain(fields).collect(), is_union: layout.is_union }
            }
            _ => Members::Record { members: Vec::new(), is_union: false },
        }
    }

    /// Initializes the members of the object at `offset`, and returns how far that got. Without
    /// braces of its own, it ends at a designator, which is for the object that has them.
    fn fill(&mut self, ty: Ty, offset: u64, has_braces: bool, filling: &mut Filling) -> u64 {
        let members = self.members_of(ty);
        let is_union = matches!(members, Members::Record { is_union: true, .. });
        let (mut index, mut end, mut is_first) = (0, 0, true);
        while let Some(element) = filling.elements.front_mut() {
            let mut count = 1;
            if !element.designators.is_empty() {
                if !has_braces && !is_first {
                    break;
                }
                match self.designate(ty, &members, element) {
                    Some((first, length)) => (index, count) = (first, length),
                    None => {
                        filling.elements.pop_front();
                        continue;
                    }
                }
            } else if is_union && !is_first {
                break;
            }
            let Some(member) = members.get(index) else { break };
            if !is_union {
                self.fill_omitted(&members, end..index, offset, filling);
            } else if filling.active.insert((offset, ty), index).is_some_and(|earlier| earlier != index) {
                // Nothing remains of the member that was designated before.
                let value = self.value(ExprKind::Zero, ty.unqualified(), filling.pos);
                filling.parts.push(Part { offset, bits: None, count: 1, value });
            }
            self.fill_member(member, offset + member.offset, count, filling);
            (index, is_first) = (index + count, false);
            end = end.max(index);
        }
        let total = match &members {
            Members::Elements { length, .. } => length.unwrap_or(end),
            Members::Record { members, .. } => members.len() as u64,
        };
        if !is_union || is_first {
            self.fill_omitted(&members, end..total, offset, filling);
        }
        end
    }

    /// The first member and how many that the element's next designator means.
    fn designate(&mut self, ty: Ty, members: &Members, element: &mut Element) -> Option<(u64, u64)> {
        let pos = self.operand_pos(&element.value);
        match (element.designators[0], members) {
            (Designator::Range(first, last), Members::Elements { .. }) if members.get(last).is_some() => {
                element.designators.remove(0);
                return Some((first, last - first + 1));
            }
            (Designator::Range(..), _) => {
                self.error(pos, format!("array designator is out of bounds for {}", self.show(ty)))
            }
            (Designator::Field(name), _) => {
                let is_named = |field: &Field| field.name == Some(name);
                let holds = |field: Field| {
                    field.name.is_none()
                        && field
                            .ty
                            .as_class()
                            .is_some_and(|class| find_field(self.db, class, &is_named).is_some())
                };
                let mut fields = (0..)
                    .map_while(|index| Some((index, members.get(index).filter(|_| !ty.is_array())?.field)));
                match fields.find(|(_, field)| field.is_some_and(|field| is_named(&field) || holds(field))) {
                    Some((index, field)) => {
                        // An anonymous member reads the designator again.
                        if field.is_some_and(|field| is_named(&field)) {
                            element.designators.remove(0);
                        }
                        return Some((index, 1));
                    }
                    None => self.error(
                        pos,
                        format!(
                            "field designator '{name}' does not refer to any field in type {}",
                            self.show(ty)
                        ),
                    ),
                }
            }
        }
        None
    }

    fn fill_member(&mut self, member: Member, offset: u64, count: u64, filling: &mut Filling) {
        let Some(element) = filling.elements.front() else { return };
        let pos = self.operand_pos(&element.value);
        let is_open =
            member.ty.is_array() || member.ty.as_class().is_some_and(|class| is_aggregate(self.db, class));
        let is_for_inside = !element.designators.is_empty()
            || match element.value {
                Operand::List(_) => false,
                Operand::Expr(value) if member.ty.is_array() => !self.is_string_for(member.ty, value),
                Operand::Expr(value) if self.ty(value).is_error() => false,
                ref value => is_open && self.classify(value, member.ty, UserConversions::Implicit).is_none(),
            };
        let remaining = filling.elements.len();
        match member.ty.kind() {
            TyKind::Array(_, None) if !filling.may_grow => {
                self.error(pos, "initialization of flexible array member is not allowed")
            }
            _ if is_for_inside && count > 1 => {
                self.unsupported(pos, "a range designator without braces around its value is")
            }
            _ if is_for_inside => {
                self.fill(member.ty, offset, false, filling);
                if filling.elements.len() < remaining {
                    return;
                }
                self.error(pos, format!("initializer for {} requires explicit braces", self.show(member.ty)));
            }
            _ => {
                filling
                    .elements
                    .iter()
                    .take(1)
                    .for_each(|element| self.check_narrowing(&element.value, member.ty));
                let value =
                    filling.elements.pop_front().map_or(Init::Default, |element| Init::Copy(element.value));
                let value = self.initialize(member.ty, value, pos);
                return self.add_part(Part { offset, bits: member.bits, count, value }, filling);
            }
        }
        filling.elements.pop_front();
    }

    /// In C, the value for a range of elements is evaluated once.
    fn add_part(&mut self, part: Part, filling: &mut Filling) {
        if part.count == 1 || self.dialect.is_cxx() || self.constant(part.value, None).is_ok() {
            return filling.parts.push(part);
        }
        let ty = self.ty(part.value);
        let pointer = self.automatic(ty).pointer();
        let whole = self.value(ExprKind::Destination, pointer, filling.pos);
        let first = self.offset_pointer(whole, part.offset as i64, pointer);
        let first = self.deref(first, filling.pos);
        let value = self.derive(first, ExprKind::Load(first), ty);
        let rest =
            Part { offset: part.offset + size_of(self.db, ty), bits: None, count: part.count - 1, value };
        filling.parts.extend([Part { count: 1, ..part }, rest]);
    }

    /// Members that the list skips are zero, unless C++ gives them an initializer or a constructor.
    fn fill_omitted(
        &mut self,
        members: &Members,
        range: std::ops::Range<u64>,
        offset: u64,
        filling: &mut Filling,
    ) {
        if !self.dialect.is_cxx() || range.is_empty() {
            return;
        }
        let (count, is_union) = match members {
            Members::Elements { .. } => (range.end - range.start, false),
            Members::Record { is_union, .. } => (1, *is_union),
        };
        for member in range.step_by(count as usize).filter_map(|index| members.get(index)) {
            let default = member.field.and_then(|field| self.omitted_field(field, offset, filling.pos));
            let value = match default {
                Some(value) => value,
                None if is_union || matches!(member.ty.kind(), TyKind::Array(_, None) | TyKind::Error) => {
                    continue;
                }
                // It is initialized from `{}`, for which an aggregate needs no constructor.
                None if let Some(class) = member.ty.as_class()
                    && is_aggregate(self.db, class)
                    && !has_trivial(self.db, class, SpecialMember::DefaultConstructor) =>
                {
                    self.aggregate_initialize(
                        member.ty,
                        List { elements: Vec::new(), pos: filling.pos, tried: Default::default() },
                    )
                }
                None => self.without_initializer(member.ty, true, filling.pos),
            };
            if self.body[value].kind != ExprKind::Zero {
                filling.parts.push(Part { offset: offset + member.offset, bits: member.bits, count, value });
            }
        }
    }

    /// A field's own initializer, in which `this` is the object at `offset` of the aggregate.
    fn omitted_field(&mut self, field: Field, offset: u64, pos: Pos) -> Option<ExprId> {
        let class = field.entity.scope.as_class().filter(|_| field.entity.decl(self.db).has_initializer())?;
        let ty = Ty::from(TyKind::Class(class)).pointer();
        let (this, first) = (self.add_object(None, ty, pos), self.mark().exprs);
        let outer = self.this.replace(this);
        let value = self.default_member_init(field);
        self.this = outer;
        if !self.body.exprs[first..].iter().any(|it| matches!(it.kind, ExprKind::Local(id) if id == this)) {
            return value;
        }
        let whole = self.value(ExprKind::Destination, ty, pos);
        let address = self.offset_pointer(whole, offset as i64, ty);
        let saved = self.place(ExprKind::Temporary { local: this, value: address, extended: false }, ty, pos);
        Some(self.sequence(saved, value?))
    }

    /// The value of the initializer that a field has in its class.
    pub fn default_member_init(&mut self, field: Field) -> Option<ExprId> {
        let decl = field.entity.decl(self.db);
        let DeclKind::Value { init: Some(init), .. } = &decl.kind else { return None };
        self.elsewhere(field.entity.source, field.entity.scope, |cx| {
            if cx.open_initializers.contains(&field.entity) {
                return Some(cx.fail(decl.pos, "a default member initializer is needed within itself"));
            }
            if cx.is_too_much_to_copy(decl.pos) {
                return None;
            }
            cx.open_initializers.push(field.entity);
            let init = cx.check_init(init);
            let value = cx.initialize(field.ty, init, decl.pos);
            cx.open_initializers.pop();
            Some(value)
        })
    }
}
