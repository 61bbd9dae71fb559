//! Binary operators, assignments and the conditional operator.

use kernc_hir::{self as hir, Pos};

use super::{Operand, UserConversions, decayed};
use crate::checker::Checker;
use crate::decls::{is_scoped, size_of, special_members};
use crate::init::Init;
use crate::model::BinaryOp::*;
use crate::model::*;
use crate::types::{arithmetic, rank, to_unsigned};

pub(crate) fn spelling(op: BinaryOp) -> &'static str {
    match op {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        Shl => "<<",
        Shr => ">>",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        Eq => "==",
        Ne => "!=",
        Lt => "<",
        Le => "<=",
        Gt => ">",
        Ge => ">=",
        And => "&&",
        Or => "||",
        Comma => ",",
        DotStar => ".*",
        ArrowStar => "->*",
    }
}

pub(super) fn is_comparison(op: BinaryOp) -> bool {
    matches!(op, Eq | Ne | Lt | Le | Gt | Ge)
}

pub(super) fn needs_integers(op: BinaryOp) -> bool {
    matches!(op, Rem | Shl | Shr | BitAnd | BitOr | BitXor)
}

/// The usual arithmetic conversions, of promoted types.
fn common_number(a: Arithmetic, b: Arithmetic) -> Arithmetic {
    let (high, low) = if rank(a) >= rank(b) { (a, b) } else { (b, a) };
    if high.is_signed() && !low.is_signed() && high.size() == low.size() { to_unsigned(high) } else { high }
}

impl Checker<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: Operand, pos: Pos) -> ExprId {
        let mut operands = [left.into(), right];
        if let Some(result) = self.overloaded_operator(spelling(op), &mut operands, pos) {
            return result;
        }
        let [left, right] = operands.map(|operand| self.settle(operand));
        if self.ty(left).is_error() || self.ty(right).is_error() {
            return self.broken(pos);
        }
        if matches!(op, And | Or) && (self.lacks_logic(left) || self.lacks_logic(right)) {
            return self
                .fail(pos, format!("'{}' on floating-point operands requires OpenCL C 1.2", spelling(op)));
        }
        let has_vector = self.ty(left).as_vector().or(self.ty(right).as_vector()).is_some();
        match op {
            Comma => {
                let (left, right) =
                    (self.discard(left), if self.dialect.is_cxx() { right } else { self.load(right) });
                self.sequence(left, right)
            }
            And | Or if !has_vector => {
                let (left, right) = (self.truth(left), self.truth(right));
                let result = self.value(
                    if op == And { ExprKind::And(left, right) } else { ExprKind::Or(left, right) },
                    Arithmetic::Bool,
                    pos,
                );
                self.cast_value(result, self.truth_type())
            }
            DotStar | ArrowStar => self.member_through_pointer(op, left, right, pos),
            _ => self.builtin_binary(op, left, right, pos),
        }
    }

    fn is_opencl_float(&self, expr: ExprId) -> bool {
        self.dialect.is_opencl() && arithmetic(self.db, self.ty(expr)).is_some_and(Number::is_float)
    }

    /// Whether this version of OpenCL C has no logical operators for the operand.
    pub(super) fn lacks_logic(&self, operand: ExprId) -> bool {
        self.dialect.version < 120 && self.is_opencl_float(operand)
    }

    fn builtin_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> ExprId {
        let (left, right) = (self.convert_class_to_scalar(left), self.convert_class_to_scalar(right));
        let (a, b) = (self.ty(left), self.ty(right));
        let result = match (self.number(a), self.number(b)) {
            _ if a.is_error() || b.is_error() => Some(self.broken(pos)),
            _ if a.as_vector().or(b.as_vector()).is_some() => self.vector_binary(op, left, right, pos),
            _ if let Some(number) = self.common_part(a, b) => {
                self.complex_binary(op, [left, right], number, pos)
            }
            (Some(x), Some(y)) if needs_integers(op) && (x.is_float() || y.is_float()) => None,
            (Some(_), Some(_)) => Some(self.number_binary(op, left, right, pos)),
            _ if is_comparison(op) => self.compare_others(op, left, right, pos),
            (None, Some(index)) if a.is_pointer() && !index.is_float() && matches!(op, Add | Sub) => {
                Some(self.advance(left, right, if op == Add { 1 } else { -1 }, pos))
            }
            (Some(index), None) if b.is_pointer() && !index.is_float() && op == Add => {
                Some(self.advance(right, left, 1, pos))
            }
            _ if op == Sub => self.distance(left, right, pos),
            _ => None,
        };
        result.unwrap_or_else(|| {
            self.fail(
                pos,
                format!("invalid operands to binary expression ({} and {})", self.show(a), self.show(b)),
            )
        })
    }

    fn balance(&mut self, left: ExprId, right: ExprId) -> (ExprId, ExprId, Ty) {
        let (left, right) = (self.promote(left), self.promote(right));
        let common = self
            .ty(left)
            .as_number()
            .zip(self.ty(right).as_number())
            .map_or_else(Ty::error, |(a, b)| common_number(a, b).into());
        (self.cast_value(left, common), self.cast_value(right, common), common)
    }

    fn number_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> ExprId {
        if matches!(op, Shl | Shr) {
            let left = self.promote(left);
            return self.shift(op, left, right, pos);
        }
        let (left, right, ty) = self.balance(left, right);
        if is_comparison(op) {
            self.comparison(op, left, right, pos)
        } else {
            self.operation(op, left, right, ty, pos)
        }
    }

    /// Constants are folded, so that they can be null pointers and fill tables.
    fn operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Ty, pos: Pos) -> ExprId {
        let folded = match (&self.body[left].kind, &self.body[right].kind, ty.as_number()) {
            (&ExprKind::Scalar(a), &ExprKind::Scalar(b), Some(number)) => {
                crate::eval::operate(op, a, b, number)
            }
            _ => None,
        };
        self.value(folded.map_or(ExprKind::Arithmetic(op, left, right), ExprKind::Scalar), ty, pos)
    }

    pub(super) fn shift(&mut self, op: BinaryOp, value: ExprId, count: ExprId, pos: Pos) -> ExprId {
        let ty = self.ty(value);
        let mut count = self.cast_value(count, ty);
        // OpenCL C takes the count modulo the width.
        if let Some(number) = arithmetic(self.db, ty).filter(|_| self.dialect.is_opencl()) {
            let mask = self.int(i128::from(number.size()) * 8 - 1, number, pos);
            let mask = self.cast_value(mask, ty);
            count = self.operation(BitAnd, count, mask, ty, pos);
        }
        self.operation(op, value, count, ty, pos)
    }

    fn comparison(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> ExprId {
        let result = self.value(ExprKind::Compare(op, left, right), Arithmetic::Bool, pos);
        self.cast_value(result, self.truth_type())
    }

    fn compare_others(&mut self, op: BinaryOp, left: ExprId, right: ExprId, pos: Pos) -> Option<ExprId> {
        if self.ty(left) == self.ty(right) && is_scoped(self.db, self.ty(left)) {
            return Some(self.comparison(op, left, right, pos));
        }
        if matches!(op, Eq | Ne)
            && let Some([left, right]) = self.handles_as_integers(left, right)
        {
            return Some(self.comparison(op, left, right, pos));
        }
        if matches!(op, Eq | Ne)
            && let Some((left, right)) = self.common_member_pointer(left, right)
        {
            return Some(self.compare_member_pointers(op, left, right, pos));
        }
        let common = self.common_pointer(left, right)?;
        let (left, right) = (
            self.convert(left, common, UserConversions::None),
            self.convert(right, common, UserConversions::None),
        );
        Some(self.comparison(op, left, right, pos))
    }

    /// The type that two pointers, or a pointer and a null constant, both convert to.
    fn common_pointer(&self, left: ExprId, right: ExprId) -> Option<Ty> {
        let (a, b) = (self.ty(left), self.ty(right));
        let cv = |ty: Ty| ty.pointee().map_or(Qualifiers::empty(), |to| to.qualifiers() & CV);
        let widened = |ty: Ty| match ty.kind() {
            TyKind::Pointer(to) => Some(to.qualified(cv(a) | cv(b)).pointer()),
            TyKind::Nullptr => Some(ty),
            _ => None,
        };
        let cost = |&to: &Ty| {
            let (x, y) = (
                self.standard_conversion(self.shape(left), to)?,
                self.standard_conversion(self.shape(right), to)?,
            );
            // `void*` absorbs other pointers, but not as C's null constant.
            let is_void = to.pointee().is_some_and(Ty::is_void)
                && !self.shape(left).is_null
                && !self.shape(right).is_null;
            let is_null_type = to.pointee().is_some_and(Ty::is_void) && !is_void;
            Some((x.rank.max(y.rank), !is_void, is_null_type))
        };
        [a, b].into_iter().filter_map(widened).filter(|to| cost(to).is_some()).min_by_key(cost)
    }

    /// The size of what a pointer points to. As in GNU C and nvcc, `void` counts as a byte.
    fn stride(&mut self, pointer: ExprId, pos: Pos) -> u64 {
        let pointee = self.ty(pointer).pointee().unwrap_or_default();
        let has_size = !pointee.is_void() && pointee.as_function().is_none();
        if has_size && self.require_complete(pointee, "the target of pointer arithmetic", pos) {
            size_of(self.db, pointee)
        } else {
            1
        }
    }

    pub fn advance(&mut self, pointer: ExprId, index: ExprId, direction: i64, pos: Pos) -> ExprId {
        let index = self.cast_value(index, Arithmetic::Long.into());
        let (index, stride) = match self.variable_stride(pointer, pos) {
            Some(stride) => (self.binary(Mul, index, stride.into(), pos), direction),
            None => (index, self.stride(pointer, pos) as i64 * direction),
        };
        self.value(ExprKind::Offset { pointer, index, stride }, self.ty(pointer), pos)
    }

    fn distance(&mut self, left: ExprId, right: ExprId, pos: Pos) -> Option<ExprId> {
        self.relation(self.ty(left).pointee()?, self.ty(right).pointee()?).filter(|&steps| steps == 0)?;
        let common = self.common_pointer(left, right)?;
        let variable = self.variable_stride(left, pos);
        let stride = if variable.is_some() { 1 } else { self.stride(left, pos).max(1) };
        let (left, right) = (self.cast_value(left, common), self.cast_value(right, common));
        let distance = self.value(ExprKind::Distance { left, right, stride }, Arithmetic::Long, pos);
        Some(variable.map_or(distance, |stride| self.binary(Div, distance, stride.into(), pos)))
    }

    fn is_assignable(&mut self, place: ExprId, pos: Pos) -> bool {
        self.check_half_access(place);
        let Expr { ty, category, ref kind, .. } = self.body[place];
        let problem = match kind {
            _ if ty.is_error() => return false,
            ExprKind::Swizzle(_, lanes)
                if (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index])) =>
            {
                "vector is not assignable (contains duplicate components)".into()
            }
            &ExprKind::Local(local) if self.is_captured(local) => {
                "variable is not assignable: a block captures a read-only copy".into()
            }
            _ if category != Category::LValue => "expression is not assignable".into(),
            _ if matches!(ty.kind(), TyKind::Atomic(_)) => {
                "an atomic variable can only be changed by the atomic functions".into()
            }
            _ if ty.is_array() || ty.as_function().is_some() || ty.is_void() || ty.is_fixed_handle() => {
                format!("type {} is not assignable", self.show(ty))
            }
            _ if ty.is_const() || ty.address_space() == Some(AddressSpace::Constant) => {
                format!("cannot assign to a read-only place of const-qualified type {}", self.show(ty))
            }
            _ => return true,
        };
        self.error(pos, problem);
        false
    }

    /// The category of an assignment's result.
    fn assigned(&mut self, kind: ExprKind, ty: Ty, pos: Pos) -> ExprId {
        if self.dialect.is_cxx() {
            self.place(kind, ty, pos)
        } else {
            self.value(kind, ty.unqualified(), pos)
        }
    }

    pub fn assign(
        &mut self,
        op: Option<BinaryOp>,
        mut place: ExprId,
        mut value: Operand,
        pos: Pos,
    ) -> ExprId {
        let ty = self.ty(place);
        // A plain struct is copied without overload resolution, even a volatile one.
        let is_plain = op.is_none()
            && self.body[place].category == Category::LValue
            && ty.as_class().is_none_or(|class| {
                let all = &special_members(self.db, class, ()).value;
                all.is_plain(SpecialMember::CopyAssignment)
                    && all.is_plain(SpecialMember::CopyConstructor)
                    && all.is_plain(SpecialMember::Destructor)
            });
        if op.is_some() || (!is_plain && ty.as_class().is_some()) {
            let name = op.map_or_else(|| "=".into(), |op| format!("{}=", spelling(op)));
            let mut operands = [place.into(), value];
            if let Some(result) = self.overloaded_operator(&name, &mut operands, pos) {
                return result;
            }
            let [left, right] = operands;
            (place, value) = (self.settle(left), right);
        }
        if let Some(op) = op {
            let value = self.settle(value);
            return self.update(op, place, value, false, pos);
        }
        if !self.is_assignable(place, pos) {
            return self.broken(pos);
        }
        let value = self.initialize(ty.unqualified(), Init::Copy(value), pos);
        self.assigned(ExprKind::Assign(place, value), ty, pos)
    }

    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        yields_old: bool,
        pos: Pos,
    ) -> ExprId {
        let ty = self.ty(place);
        if ty.as_class().is_some() {
            return self.fail(pos, format!("no viable overloaded '{}=' for {}", spelling(op), self.show(ty)));
        }
        if !self.is_assignable(place, pos) {
            return self.broken(pos);
        }
        if ty.as_complex().is_some() {
            return self.update_complex(op, place, operand, pos);
        }
        let old = self.add_object(None, ty.unqualified(), pos);
        let left = self.local_value(old, pos);
        let result = self.builtin_binary(op, left, operand, pos);
        let new = self.convert(result, ty, UserConversions::None);
        let kind = ExprKind::Update { place, old, new, yields_old };
        if yields_old { self.value(kind, ty.unqualified(), pos) } else { self.assigned(kind, ty, pos) }
    }

    pub(super) fn check_conditional(
        &mut self,
        condition: hir::ExprId,
        then: Option<hir::ExprId>,
        otherwise: hir::ExprId,
        pos: Pos,
    ) -> ExprId {
        let condition = self.check_unconverted(condition);
        let (then, otherwise) =
            (then.map(|then| self.check_unconverted(then)), self.check_unconverted(otherwise));
        match then {
            _ if self.is_opencl_float(condition) => self.fail(
                pos,
                format!(
                    "used type {} where floating point type is not allowed",
                    self.show(decayed(self.ty(condition)))
                ),
            ),
            Some(then) if self.ty(condition).as_vector().is_some() => {
                self.vector_select(condition, then, otherwise, pos)
            }
            Some(then) => self.conditional(condition, then, otherwise, pos),
            None => {
                let value = self.copy(condition);
                self.with_saved(value, |cx, local| {
                    let (condition, then) = (cx.local_place(local, pos), cx.local_value(local, pos));
                    cx.conditional(condition, then, otherwise, pos)
                })
            }
        }
    }

    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, pos: Pos) -> ExprId {
        let condition = self.truth(condition);
        let [then, otherwise] =
            if self.dialect.is_cxx() { self.meet(then, otherwise) } else { [then, otherwise] };
        if let Some(result) = self.throwing_conditional(condition, [then, otherwise], pos) {
            return result;
        }
        let (Expr { ty: a, category, .. }, b) = (self.body[then].clone(), self.ty(otherwise));
        if a.is_fixed_handle() {
            return self
                .fail(pos, format!("invalid operands of type {} to '?:'", self.show(a.unqualified())));
        }
        if a.is_block() || b.is_block() {
            return self.fail(pos, "block type cannot be used as expression in ternary expression in OpenCL");
        }
        if self.dialect.is_cxx()
            && category != Category::Value
            && category == self.body[otherwise].category
            && a.unqualified() == b.unqualified()
        {
            return self.add(
                ExprKind::Conditional(condition, then, otherwise),
                a.qualified(b.qualifiers()),
                category,
                pos,
            );
        }
        let Some((then, otherwise)) = self.unify(then, otherwise, pos) else {
            return self.fail(
                pos,
                format!(
                    "incompatible operand types ({} and {})",
                    self.show(decayed(a)),
                    self.show(decayed(b))
                ),
            );
        };
        let kept = if a.as_class().is_some() && self.dialect.is_cxx() {
            a.qualifiers() | b.qualifiers()
        } else {
            Qualifiers::empty()
        };
        let ty = if self.ty(otherwise).is_error() { Ty::error() } else { self.ty(then).qualified(kept) };
        self.value(ExprKind::Conditional(condition, then, otherwise), ty, pos)
    }

    /// If one arm of a conditional converts to what the other is, and not the other way round, converts it.
    fn meet(&mut self, left: ExprId, right: ExprId) -> [ExprId; 2] {
        let (a, b) = (self.ty(left), self.ty(right));
        if a.unqualified() == b.unqualified() || a.as_class().or(b.as_class()).is_none() {
            return [left, right];
        }
        let convert = |cx: &mut Self, arm: ExprId, to: Ty| {
            let value = cx.initialize(to, Init::Copy(arm.into()), cx.pos(arm));
            cx.through_reference(value)
        };
        match (self.conversion_target(left, right), self.conversion_target(right, left)) {
            (Some(to), None) => [convert(self, left, to), right],
            (None, Some(to)) => [left, convert(self, right, to)],
            _ => [left, right],
        }
    }

    /// The type that `arm` converts to in order to match `other`, if it can.
    fn conversion_target(&mut self, arm: ExprId, other: ExprId) -> Option<Ty> {
        let (from, Expr { ty, category, .. }) = (self.ty(arm), self.body[other].clone());
        if category != Category::Value {
            // Only a reference that binds directly counts, and one to a type without `const` binds no other way.
            let direct = ty.unqualified().qualified(
                if from.as_class().is_some() && self.relation(from, ty).is_some() {
                    from.qualifiers()
                } else {
                    Qualifiers::empty()
                },
            );
            let is_alike = self.relation(from, ty).is_none()
                || (self.body[arm].category == category && ty.qualifiers().contains(from.qualifiers()));
            let reference = ty.reference(category == Category::XValue);
            let probe = if category == Category::LValue { direct.reference(false) } else { reference };
            if is_alike && self.classify(&arm.into(), probe, UserConversions::Implicit).is_some() {
                return Some(reference);
            }
        }
        let is_downward = self.relation(ty, from).is_some();
        (!is_downward && self.classify(&arm.into(), decayed(ty), UserConversions::Implicit).is_some())
            .then(|| decayed(ty))
    }

    /// The two arms of a conditional, as values of one type.
    pub(super) fn unify(&mut self, left: ExprId, right: ExprId, pos: Pos) -> Option<(ExprId, ExprId)> {
        let (a, b) = (decayed(self.ty(left)), decayed(self.ty(right)));
        let both_as = |cx: &mut Self, ty: Ty| {
            Some((
                cx.initialize(ty, Init::Copy(left.into()), pos),
                cx.initialize(ty, Init::Copy(right.into()), pos),
            ))
        };
        if a.is_error() || b.is_error() {
            return both_as(self, Ty::error());
        }
        if (a.is_void() && b.is_void()) || (!self.dialect.is_cxx() && (a.is_void() || b.is_void())) {
            return Some((self.cast_value(left, Ty::void()), self.cast_value(right, Ty::void())));
        }
        if a == b && (self.dialect.is_cxx() || self.number(a).is_none()) {
            return both_as(self, a);
        }
        let (left, right) = (self.convert_class_to_scalar(left), self.convert_class_to_scalar(right));
        if let Some(number) = self.common_part(self.ty(left), self.ty(right)) {
            let common = TyKind::Complex(number).into();
            return Some((self.cast_value(left, common), self.cast_value(right, common)));
        }
        if a.as_vector().or(b.as_vector()).is_some() {
            return self.common_vector(left, right);
        }
        if self.number(self.ty(left)).and(self.number(self.ty(right))).is_some() {
            let (left, right, _) = self.balance(left, right);
            return Some((left, right));
        }
        if let Some(both) = self.common_member_pointer(left, right) {
            return Some(both);
        }
        // C lets pointers to different types meet as pointers to `void`.
        let spaces = a
            .pointee()
            .zip(b.pointee())
            .map(|(a, b)| (a.qualifiers() | b.qualifiers(), a.address_space() == b.address_space()));
        let untyped = spaces
            .filter(|&(_, is_same)| is_same && !self.dialect.is_cxx())
            .map(|(all, _)| Ty::void().qualified(all).pointer());
        let common = self.common_pointer(left, right).or(untyped)?;
        Some((
            self.convert(left, common, UserConversions::None),
            self.convert(right, common, UserConversions::None),
        ))
    }

    pub(super) fn check_fold(
        &mut self,
        op: BinaryOp,
        left: Option<hir::ExprId>,
        right: Option<hir::ExprId>,
        pos: Pos,
    ) -> ExprId {
        // Of two operands, the one that can be checked without expanding it is the initial value.
        let outer = self.expansion.take();
        let is_left_fold = left.is_none_or(|left| {
            right.is_some() && self.unevaluated(|cx| cx.attempt(|cx| cx.check(left))).is_some()
        });
        self.expansion = outer;
        let (initial, Some(pattern)) = (if is_left_fold { (left, right) } else { (right, left) }) else {
            return self.broken(pos);
        };
        let initial = initial.map(|initial| self.check_unconverted(initial));
        let elements =
            self.expand(pos, |cx| cx.check_unconverted(pattern)).into_iter().map(|(element, _)| element);
        let folded = match is_left_fold {
            true => initial
                .into_iter()
                .chain(elements)
                .reduce(|left, right| self.binary(op, left, right.into(), pos)),
            false => {
                elements.chain(initial).rev().reduce(|right, left| self.binary(op, left, right.into(), pos))
            }
        };
        folded.unwrap_or_else(|| match op {
            And | Or => self.int((op == And).into(), Arithmetic::Bool, pos),
            Comma => self.value(ExprKind::Zero, Ty::void(), pos),
            _ => self.fail(
                pos,
                format!("unary fold expression has empty expansion for operator '{}'", spelling(op)),
            ),
        })
    }
}
