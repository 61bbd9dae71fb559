//! Places and values: reading, taking addresses, temporaries, and the plain conversions.

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::decls::{align_of, checked_initial_value, destructor, trivial_kind, variable_definition};
use crate::eval;
use crate::init::Init;
use crate::model::*;
use crate::types::{arithmetic, promote_number};

/// The type of the value that a place of this type gives.
pub(crate) fn decayed(ty: Ty) -> Ty {
    match *ty.kind() {
        TyKind::Array(element, _) | TyKind::VariableArray(element, _) => element.pointer(),
        TyKind::Function(_) => ty.pointer(),
        _ => ty.unqualified(),
    }
}

impl Checker<'_> {
    pub fn int(&mut self, value: i128, ty: Arithmetic, pos: Pos) -> ExprId {
        self.value(ExprKind::Scalar(ty.bits(value)), ty, pos)
    }

    /// A new value at the position of `from`.
    pub fn derive(&mut self, from: ExprId, kind: ExprKind, ty: Ty) -> ExprId {
        self.body.exprs.push(Expr { kind, ty, category: Category::Value, site: self.body[from].site });
        ExprId(self.body.exprs.len() as u32 - 1)
    }

    /// Changes a node that nothing else refers to yet.
    pub fn replace(&mut self, expr: ExprId, kind: ExprKind, ty: Ty) -> ExprId {
        let site = self.body[expr].site;
        self.body.exprs[expr.0 as usize] = Expr { kind, ty, category: Category::Value, site };
        expr
    }

    pub fn set_category(&mut self, expr: ExprId, category: Category) -> ExprId {
        self.body.exprs[expr.0 as usize].category = category;
        expr
    }

    pub fn local_place(&mut self, local: LocalId, pos: Pos) -> ExprId {
        self.place(ExprKind::Local(local), self.automatic(self.body[local].ty), pos)
    }

    pub fn local_value(&mut self, local: LocalId, pos: Pos) -> ExprId {
        let place = self.local_place(local, pos);
        self.load(place)
    }

    /// The object whose address a local holds.
    pub fn pointed_to(&mut self, address: LocalId, pos: Pos) -> ExprId {
        let address = self.local_value(address, pos);
        self.deref(address, pos)
    }

    /// If `expr` stores or yields a reference, the place that it refers to.
    pub fn through_reference(&mut self, expr: ExprId) -> ExprId {
        let ty = self.ty(expr);
        let TyKind::Reference { to, rvalue } = *ty.kind() else { return expr };
        let is_named = self.body[expr].is_place();
        let address = if is_named { self.derive(expr, ExprKind::Load(expr), ty) } else { expr };
        let place = self.derive(expr, ExprKind::Deref(address), to);
        let is_expiring = rvalue && !is_named && to.as_function().is_none();
        self.set_category(place, if is_expiring { Category::XValue } else { Category::LValue })
    }

    /// What `std::declval` gives: an operand that can be asked about, but has no value.
    pub fn declval(&mut self, ty: Ty, pos: Pos) -> ExprId {
        let reference = self.value(ExprKind::Uninitialized, ty.reference(true), pos);
        self.through_reference(reference)
    }

    pub fn deref(&mut self, pointer: ExprId, pos: Pos) -> ExprId {
        self.place(ExprKind::Deref(pointer), self.ty(pointer).pointee().unwrap_or_default(), pos)
    }

    pub fn address_of(&mut self, place: ExprId) -> ExprId {
        self.derive(place, ExprKind::AddressOf(place), self.ty(place).pointer())
    }

    /// The value of an expression. A class is left as it is in C++, where copying it is a call.
    pub fn load(&mut self, expr: ExprId) -> ExprId {
        let from = self.ty(expr);
        let ty = decayed(from);
        if from.is_array() || from.as_function().is_some() {
            let place = self.materialize(expr);
            return self.derive(place, ExprKind::AddressOf(place), ty);
        }
        if !self.body[expr].is_place()
            || from.is_error()
            || (self.dialect.is_cxx() && from.as_class().is_some())
        {
            return expr;
        }
        // A constant need not exist at run time, nor on this side.
        if let Some(bits) = self.known_scalar(expr) {
            return self.replace(expr, ExprKind::Scalar(bits), ty);
        }
        match self.body[expr].kind {
            ExprKind::Conditional(condition, then, otherwise) => {
                let kind = ExprKind::Conditional(condition, self.load(then), self.load(otherwise));
                self.replace(expr, kind, ty)
            }
            ExprKind::Comma(first, second) => {
                let kind = ExprKind::Comma(first, self.load(second));
                self.replace(expr, kind, ty)
            }
            ExprKind::Assign(..) | ExprKind::Update { .. } => {
                self.replace(expr, self.body[expr].kind.clone(), ty)
            }
            _ if ty.is_void() => self.derive(expr, ExprKind::Convert(expr), ty),
            _ => match self.require_complete(ty, "the value", self.pos(expr)) {
                true => {
                    self.check_available_value(ty, self.pos(expr));
                    self.check_half_access(expr);
                    self.derive(expr, ExprKind::Load(expr), ty)
                }
                false => self.broken(self.pos(expr)),
            },
        }
    }

    pub(super) fn check_half_access(&mut self, place: ExprId) {
        if matches!(self.body[place].kind, ExprKind::Deref(_)) {
            self.require_half(self.ty(place), "a direct load or store", self.pos(place));
        }
    }

    /// A value of the expression's own type, copied or moved as its class asks.
    pub fn copy(&mut self, expr: ExprId) -> ExprId {
        self.initialize(decayed(self.ty(expr)), Init::Copy(expr.into()), self.pos(expr))
    }

    fn known_scalar(&self, place: ExprId) -> Option<u128> {
        let ty = self.ty(place);
        let of_sampler = (ty.as_opaque() == Some(Opaque::Sampler)).then_some(Arithmetic::UInt);
        let number = arithmetic(self.db, ty)
            .or(of_sampler)
            .filter(|_| ty.as_vector().is_none() && !ty.is_volatile())?;
        let literal = match self.body[place].kind {
            ExprKind::Local(local) => *self.local_constants.get(&local)?,
            ExprKind::Literal(literal) => literal,
            ExprKind::Deref(address)
                if let ExprKind::Load(alias) = self.body[address].kind
                    && let ExprKind::Local(alias) = self.body[alias].kind =>
            {
                self.aliases.get(&alias)?.constant?
            }
            ExprKind::Variable(variable) => self.constant_of(variable, ty)?,
            _ => return None,
        };
        literal.pointers.is_empty().then(|| eval::read_bits(&literal.bytes, 0, number.size()))
    }

    /// Whether this is the body of `function`, or of a lambda in it.
    fn is_inside(&self, function: Function) -> bool {
        self.function.is_some_and(|own| own.function == function)
  || self.scope.ancestors().any(|scope| matches!(*scope, ScopeData::Closure { parent, .. } if matches!(*parent, ScopeData::Block { function: outer, .. } if outer == function)))
    }

    /// The value of a variable of this type that never changes.
    pub fn constant_of(&self, variable: Variable, ty: Ty) -> Option<Literal> {
        let is_fixed =
            ty.is_const() || ty.is_reference() || ty.address_space() == Some(AddressSpace::Constant);
        let is_being_initialized =
            self.function.is_some_and(|own| *own.function == FunctionData::Initializer(variable));
        match *variable {
            _ if !is_fixed || ty.is_volatile() || is_being_initialized => None,
            VariableData::Declared(entity) => {
                variable_definition(self.db, entity, ()).value?;
                checked_initial_value(self.db, entity, ()).value.constant
            }
            VariableData::Local(function, ..) if self.is_inside(function) => {
                self.static_constants.get(&variable).copied()
            }
            VariableData::Local(..) | VariableData::Table(..) => {
                crate::initial_value(self.db, variable).constant
            }
        }
    }

    /// The destructor that ends an object of this type, unless that does nothing.
    pub fn destructor_for(&mut self, ty: Ty, pos: Pos) -> Option<Function> {
        let class = ty.innermost().as_class().filter(|_| self.dialect.is_cxx())?;
        let destructor = destructor(self.db, class);
        self.check_structor(destructor, pos);
        trivial_kind(self.db, destructor).is_none().then(|| {
            self.use_function(destructor, pos);
            destructor
        })
    }

    /// A local for an object of a complete type.
    pub fn add_object(&mut self, name: Option<kernc_intern::Symbol>, ty: Ty, pos: Pos) -> LocalId {
        let local = self.add_local(name, ty);
        self.complete_local(local, ty, align_of(self.db, ty), pos);
        local
    }

    pub fn complete_local(&mut self, local: LocalId, ty: Ty, align: u32, pos: Pos) {
        let destructor = self.destructor_for(ty, pos);
        let name = self.body[local].name;
        self.body.locals[local.0 as usize] = Local { name, ty, align, destructor };
    }

    /// A place that holds the expression: itself, or a temporary.
    pub fn materialize(&mut self, expr: ExprId) -> ExprId {
        let (ty, pos) = (self.ty(expr), self.pos(expr));
        if self.body[expr].is_place() {
            return expr;
        }
        let local = self.add_object(None, ty, pos);
        self.add(
            ExprKind::Temporary { local, value: expr, extended: false },
            self.automatic(ty),
            Category::XValue,
            pos,
        )
    }

    pub fn discard(&mut self, expr: ExprId) -> ExprId {
        let Expr { ty, category, .. } = self.body[expr];
        match category {
            Category::Value if ty.is_aggregate() && self.dialect.is_cxx() => self.materialize(expr),
            Category::LValue
                if (ty.is_volatile() || self.dialect.is_opencl())
                    && !ty.is_aggregate()
                    && ty.as_function().is_none() =>
            {
                self.load(expr)
            }
            _ => expr,
        }
    }

    /// Converts a value between scalar or vector types, without asking whether it may.
    pub fn cast_value(&mut self, value: ExprId, to: Ty) -> ExprId {
        let (from, to) = (self.ty(value), to.unqualified());
        // Converted even to its own type, a bit-field's value no longer promotes by its width.
        let is_same = from == to && self.promoted_bit_field(value).is_none_or(|it| to == it.into());
        if is_same || from.is_error() {
            return value;
        }
        if from.as_complex().or(to.as_complex()).is_some() && !to.is_void() {
            return self.convert_complex(value, to);
        }
        if let (Some((element, _)), None) = (to.as_vector(), from.as_vector()) {
            let mut lane = self.cast_value(value, element.into());
            // A true condition is all ones in a vector.
            if from.as_number() == Some(Arithmetic::Bool) && !element.is_float() {
                lane = self.derive(lane, ExprKind::Negate(lane), element.into());
            }
            return self.derive(lane, ExprKind::Vector(vec![lane]), to);
        }
        match (&self.body[value].kind, arithmetic(self.db, from), arithmetic(self.db, to)) {
            (&ExprKind::Scalar(bits), Some(from), Some(number)) => {
                self.replace(value, ExprKind::Scalar(eval::convert(bits, from, number)), to)
            }
            (ExprKind::Scalar(0) | ExprKind::Zero, ..) if to.is_pointer() => {
                self.replace(value, ExprKind::Zero, to)
            }
            // C's comparisons are `int`s, which a condition turns back.
            (&ExprKind::Convert(inner), Some(_), Some(Arithmetic::Bool)) if self.ty(inner) == to => inner,
            _ => self.derive(value, ExprKind::Convert(value), to),
        }
    }

    /// The integer promotions, of a value.
    pub fn promote(&mut self, value: ExprId) -> ExprId {
        let Some(number) = self.number(self.ty(value)) else { return value };
        let promoted = self.promoted_bit_field(value).unwrap_or(promote_number(number));
        self.cast_value(value, promoted.into())
    }

    /// An expression as a condition.
    pub fn truth(&mut self, expr: ExprId) -> ExprId {
        let (boolean, pos) = (Ty::from(Arithmetic::Bool), self.pos(expr));
        if self.dialect.is_cxx() && self.ty(expr).as_class().is_some() {
            return self.initialize(boolean, Init::Direct(vec![expr.into()]), pos);
        }
        let value = self.load(expr);
        let ty = self.ty(value);
        if ty.as_member_pointer().is_some() {
            return self.member_pointer_truth(value);
        }
        if self.number(ty).is_none()
            && !matches!(ty.kind(), TyKind::Pointer(_) | TyKind::Nullptr | TyKind::Complex(_) | TyKind::Error)
        {
            return self.fail(
                pos,
                format!("value of type {} is not contextually convertible to 'bool'", self.show(ty)),
            );
        }
        self.cast_value(value, boolean)
    }

    /// What is known to divide a place's address.
    fn place_alignment(&self, place: ExprId) -> u32 {
        if let ExprKind::Field { align, .. } = self.body[place].kind {
            align
        } else {
            align_of(self.db, self.ty(place))
        }
    }

    /// A part of a place, which has the place's category.
    pub fn subobject(&mut self, of: ExprId, offset: u64, bits: Option<Bits>, ty: Ty) -> ExprId {
        let align =
            self.place_alignment(of).min(align_of(self.db, ty)).min(1 << offset.trailing_zeros().min(31));
        let part = self.derive(of, ExprKind::Field { of, offset, bits, align }, ty);
        self.set_category(part, self.body[of].category)
    }

    pub fn offset_pointer(&mut self, pointer: ExprId, bytes: i64, to: Ty) -> ExprId {
        let index = self.int(bytes.into(), Arithmetic::Long, self.pos(pointer));
        self.plus_bytes(pointer, index, to)
    }

    /// The same for a `long` that is known only at run time.
    pub fn plus_bytes(&mut self, pointer: ExprId, index: ExprId, to: Ty) -> ExprId {
        let moved = self.derive(pointer, ExprKind::Offset { pointer, index, stride: 1 }, self.ty(pointer));
        self.cast_value(moved, to)
    }

    /// Evaluates `value` once, for `build` to read from a local as often as it likes.
    pub fn with_saved(&mut self, value: ExprId, build: impl FnOnce(&mut Self, LocalId) -> ExprId) -> ExprId {
        let (ty, pos) = (self.ty(value), self.pos(value));
        let local = self.add_object(None, ty, pos);
        let saved =
            self.place(ExprKind::Temporary { local, value, extended: false }, self.automatic(ty), pos);
        let result = build(self, local);
        self.sequence(saved, result)
    }

    pub fn sequence(&mut self, first: ExprId, second: ExprId) -> ExprId {
        let both = self.derive(second, ExprKind::Comma(first, second), self.ty(second));
        self.set_category(both, self.body[second].category)
    }
}
