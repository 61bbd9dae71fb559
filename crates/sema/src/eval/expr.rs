//! Evaluates expressions.

use super::memory::{Base, Pointer, Tag};
use super::{Evaluator, Frame, Outcome, Reason, Value, number, refuse};
use crate::decls::{align_of, layout, size_of};
use crate::model::*;
use crate::types::arithmetic;

/// The reason that stands for an error that has been reported.
pub(super) const BROKEN: &str = "it is invalid";

pub(super) const NOT_ALLOWED: &str = "this is not allowed in a constant expression";
const OVERFLOW: &str = "its value is outside the range of its type";
const NOTHING: Value = Value::Scalar(0);

type Lanes = smallvec::SmallVec<[u128; 1]>;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub at: Pointer,
    bits: Option<Bits>,
}

impl From<Pointer> for Place {
    fn from(at: Pointer) -> Self {
        Self { at, bits: None }
    }
}

impl Value {
    pub(super) fn bits(&self) -> Outcome<u128> {
        match *self {
            Value::Scalar(bits) => Ok(bits),
            Value::Pointer(Pointer { base: Base::Null, offset, .. }) => Ok((offset as u64).into()),
            _ => refuse("an address is not known before the program is linked"),
        }
    }

    pub(super) fn pointer(&self) -> Outcome<Pointer> {
        if let Value::Pointer(pointer) = *self {
            Ok(pointer)
        } else {
            Ok(Pointer::from(Base::Null).plus(self.bits()? as u64))
        }
    }

    fn lanes(&self) -> Outcome<Lanes> {
        if let Value::Vector(lanes) = self { Ok(lanes[..].into()) } else { Ok([self.bits()?].into()) }
    }

    fn map_lanes(&self, each: impl Fn(u128) -> Outcome<u128>) -> Outcome<Self> {
        self.lanes()?.into_iter().map(each).collect::<Outcome<_>>().map(Self::of_lanes)
    }

    fn zip_lanes(&self, other: &Self, each: impl Fn(u128, u128) -> Outcome<u128>) -> Outcome<Self> {
        let pairs = self.lanes()?.into_iter().zip(other.lanes()?);
        pairs.map(|(a, b)| each(a, b)).collect::<Outcome<_>>().map(Self::of_lanes)
    }

    fn of_lanes(lanes: Lanes) -> Self {
        if let [only] = lanes[..] { Value::Scalar(only) } else { Value::Vector(lanes.into_vec()) }
    }
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn number(&self, ty: Ty) -> Arithmetic {
        arithmetic(self.cx.db, ty).unwrap_or(Arithmetic::ULong)
    }

    /// The bytes that a copy touches: a class's padding may hold something else.
    fn data_size(&self, ty: Ty) -> u64 {
        ty.as_class().map_or_else(|| size_of(self.cx.db, ty), |class| layout(self.cx.db, class).data_size)
    }

    pub(super) fn read(&self, place: Place, ty: Ty) -> Outcome<Value> {
        self.read_as(place, ty, self.number(ty).into())
    }

    fn read_as(&self, place: Place, ty: Ty, tag: Tag) -> Outcome<Value> {
        let (at, number) = (self.readable(place.at, ty)?, self.number(ty));
        match (place.bits, ty.as_vector()) {
            _ if ty.is_volatile() => refuse("it reads a volatile object"),
            (Some(Bits { start, width }), _) => {
                let size = u64::from(start + width).div_ceil(8);
                let raw = self.memory.read(at, size, Some(Tag::Any))?.bits()? << (128 - start - width);
                Ok(Value::Scalar(if number.is_signed() {
                    number.bits(raw as i128 >> (128 - width))
                } else {
                    raw >> (128 - width)
                }))
            }
            (_, Some((_, count))) => {
                let lane = |index| {
                    self.memory
                        .read(at.plus(u64::from(index) * number.size()), number.size(), Some(tag))?
                        .bits()
                };
                (0..count).map(lane).collect::<Outcome<_>>().map(Value::Vector)
            }
            _ => self.memory.read(at, size_of(self.cx.db, ty), Some(tag)),
        }
    }

    pub(super) fn write(&mut self, place: Place, ty: Ty, value: Value) -> Outcome<()> {
        let (size, tag) = (self.number(ty).size(), self.number(ty).into());
        match (place.bits, value) {
            (Some(Bits { start, width }), value) => {
                let (size, mask) =
                    (u64::from(start + width).div_ceil(8), (u128::MAX >> (128 - width)) << start);
                let others = self.memory.read(place.at, size, None)?.bits()? & !mask;
                self.memory.write_bits(place.at, size, others | (value.bits()? << start & mask), Tag::Any)
            }
            (_, Value::Vector(lanes)) => (0..).zip(lanes).try_for_each(|(index, bits)| {
                self.memory.write_bits(place.at.plus(index * size), size, bits, tag)
            }),
            (_, Value::Pointer(pointer)) if size == 8 => self.memory.write_pointer(place.at, pointer, ty),
            (_, value) => self.memory.write_bits(place.at, size_of(self.cx.db, ty), value.bits()?, tag),
        }
    }

    /// Runs `evaluate`, and tells where it failed.
    fn at<T>(&mut self, expr: &Expr, evaluate: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.step()
            .and_then(|()| evaluate(self))
            .map_err(|reason| Reason { site: reason.site.or(Some(expr.site)), ..reason })
    }

    pub(super) fn truth(&mut self, frame: &mut Frame<'a>, id: ExprId) -> Outcome<bool> {
        Ok(self.value(frame, id)?.bits()? != 0)
    }

    pub(super) fn discard(&mut self, frame: &mut Frame<'a>, id: ExprId) -> Outcome<()> {
        let expr = &frame.body[id];
        if expr.is_place() || expr.ty.is_aggregate() {
            self.place(frame, id).map(drop)
        } else {
            self.value(frame, id).map(drop)
        }
    }

    pub(super) fn place(&mut self, frame: &mut Frame<'a>, id: ExprId) -> Outcome<Place> {
        let expr = &frame.body[id];
        self.at(expr, |this| {
            Ok(match expr.kind {
                _ if !expr.is_place() => {
                    let object = this.allocate(expr.ty);
                    this.build(frame, id, object)?;
                    object.into()
                }
                ExprKind::Local(local) => match frame.locals.get(&local) {
                    Some(&object) => object.into(),
                    None if frame.is_outermost => Pointer::from(Base::Outer(local)).into(),
                    None => return refuse("it reads a variable that is not a constant"),
                },
                ExprKind::Variable(variable) if crate::is_managed(this.cx.db, variable) => {
                    return refuse("it takes the address of a __managed__ variable");
                }
                ExprKind::Variable(variable) => this.address(Addressable::Variable(variable)).into(),
                ExprKind::Function(function) => this.address(Addressable::Function(function)).into(),
                ExprKind::Literal(literal) => this.address(Addressable::Literal(literal)).into(),
                ExprKind::Temporary { local, value, extended } => {
                    if frame.body[local].destructor.is_some() {
                        return refuse("it makes an object with a destructor");
                    }
                    let identity = (extended && frame.is_outermost).then_some(expr.site);
                    let object = this.memory.allocate(
                        size_of(this.cx.db, expr.ty),
                        align_of(this.cx.db, expr.ty),
                        identity,
                    );
                    frame.locals.insert(local, object);
                    this.build(frame, value, object)?;
                    object.into()
                }
                ExprKind::Deref(pointer) => this.value(frame, pointer)?.pointer()?.into(),
                ExprKind::Field { of, offset, bits, .. } => {
                    Place { at: this.place(frame, of)?.at.plus(offset), bits }
                }
                ExprKind::Swizzle(of, ref lanes) if lanes.len() == 1 => {
                    this.place(frame, of)?.at.plus(u64::from(lanes[0]) * this.number(expr.ty).size()).into()
                }
                ExprKind::Conditional(condition, then, otherwise) => {
                    let taken = if this.truth(frame, condition)? { then } else { otherwise };
                    this.place(frame, taken)?
                }
                ExprKind::Comma(first, second) => {
                    this.discard(frame, first)?;
                    this.place(frame, second)?
                }
                ExprKind::Assign(..) | ExprKind::Update { .. } => this.modify(frame, expr)?.0,
                ExprKind::Error if expr.ty.is_error() => return refuse(BROKEN),
                _ => return refuse(NOT_ALLOWED),
            })
        })
    }

    /// An assignment's place, and the value that it had if that is the result.
    fn modify(&mut self, frame: &mut Frame<'a>, expr: &Expr) -> Outcome<(Place, Option<Value>)> {
        match expr.kind {
            ExprKind::Assign(place, value) if expr.ty.is_aggregate() => {
                let (from, to) = (self.place(frame, value)?, self.place(frame, place)?);
                self.memory.copy(to.at, from.at, self.data_size(expr.ty), true)?;
                Ok((to, None))
            }
            ExprKind::Assign(place, value) => {
                let (value, place) = (self.value(frame, value)?, self.place(frame, place)?);
                self.write(place, expr.ty, value).map(|()| (place, None))
            }
            ExprKind::Update { place, old, new, yields_old } => {
                let operand = frame
                    .body
                    .right_operand(new, old)
                    .map(|id| Ok((id, self.value(frame, id)?)))
                    .transpose()?;
                let place = self.place(frame, place)?;
                let before = self.read(place, expr.ty)?;
                let holder = self.allocate(expr.ty);
                frame.locals.insert(old, holder);
                self.write(holder.into(), expr.ty, before.clone())?;
                self.evaluated = operand;
                let after = self.value(frame, new)?;
                self.write(place, expr.ty, after).map(|()| (place, yields_old.then_some(before)))
            }
            _ => unreachable!("only assignments modify"),
        }
    }

    /// Builds a value of any type at `to`.
    pub(super) fn build(&mut self, frame: &mut Frame<'a>, id: ExprId, to: Pointer) -> Outcome<()> {
        let expr = &frame.body[id];
        let size = self.data_size(expr.ty);
        self.at(expr, |this| match expr.kind {
            ExprKind::Uninitialized => Ok(()),
            ExprKind::Call { callee, ref args } => this.call(frame, callee, args, to, expr.ty),
            _ if !expr.ty.is_aggregate() => {
                let value = this.value(frame, id)?;
                this.write(to.into(), expr.ty, value)
            }
            ExprKind::Zero => this.memory.zero(to, size),
            ExprKind::Aggregate { zeroed, ref parts } => {
                this.memory.zero(to, if zeroed { size } else { 0 })?;
                parts.iter().try_for_each(|part| this.build_part(frame, part, to))
            }
            ExprKind::Construct { constructor, ref args, zeroed } => {
                this.memory.zero(to, if zeroed { size } else { 0 })?;
                this.run(frame, constructor, Some(to), args, None)
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let taken = if this.truth(frame, condition)? { then } else { otherwise };
                this.build(frame, taken, to)
            }
            ExprKind::Comma(first, second) => {
                this.discard(frame, first).and_then(|()| this.build(frame, second, to))
            }
            // Copying an empty class reads nothing.
            ExprKind::Load(from) if size == 0 => this.discard(frame, from),
            ExprKind::Load(from) | ExprKind::Bitcast(from) => {
                let at = this.place(frame, from)?.at;
                let at = this.readable(at, frame.body[from].ty)?;
                this.memory.copy(to, at, size, matches!(expr.kind, ExprKind::Load(_)))
            }
            ExprKind::Statements(ref statements, Some(result)) => {
                this.statements(frame, statements).and_then(|()| this.build(frame, result, to))
            }
            ExprKind::Assign(..) => {
                this.modify(frame, expr).and_then(|(from, _)| this.memory.copy(to, from.at, size, true))
            }
            _ => refuse(NOT_ALLOWED),
        })
    }

    fn build_part(&mut self, frame: &mut Frame<'a>, part: &Part, object: Pointer) -> Outcome<()> {
        let ty = frame.body[part.value].ty;
        self.destination = object;
        // A long list of plain numbers is no computation, so it does not count against the limit.
        if let (ExprKind::Scalar(bits), 1) = (&frame.body[part.value].kind, part.count) {
            return self.write(
                Place { at: object.plus(part.offset), bits: part.bits },
                ty,
                Value::Scalar(*bits),
            );
        }
        if part.bits.is_some() {
            let value = self.value(frame, part.value)?;
            return self.write(Place { at: object.plus(part.offset), bits: part.bits }, ty, value);
        }
        let size = size_of(self.cx.db, ty);
        // What a constructor needs ends with it, but another element may hold on to its temporaries.
        let is_call =
            matches!(&frame.body[part.value].kind, ExprKind::Construct { args, .. } if args.is_empty());
        let steps_before = self.steps;
        (0..part.count).try_for_each(|index| {
            // Calls are the slowest steps, so the first element shows in advance whether all fit in the limit.
            if is_call && index == 1 {
                self.check_steps((self.steps - steps_before).saturating_mul(part.count - 1))?;
            }
            let mut build =
                |this: &mut Self| this.build(frame, part.value, object.plus(part.offset + index * size));
            if is_call && part.count > 1 { self.scoped(build) } else { build(self) }
        })
    }

    fn arithmetic(&self, op: BinaryOp, left: Value, right: Value, number: Arithmetic) -> Outcome<Value> {
        match (op, left, right) {
            // A pointer to a member function tests this bit of an address, in which it is never set.
            (
                BinaryOp::BitAnd,
                Value::Pointer(Pointer { base: Base::Static(Addressable::Function(_)), offset: 0, .. }),
                Value::Scalar(1),
            ) => Ok(Value::Scalar(0)),
            (BinaryOp::Add, Value::Pointer(address), Value::Scalar(bytes))
            | (BinaryOp::Add, Value::Scalar(bytes), Value::Pointer(address)) => {
                Ok(Value::Pointer(address.plus(bytes as u64)))
            }
            (BinaryOp::Sub, Value::Pointer(address), Value::Scalar(bytes)) => {
                Ok(Value::Pointer(address.plus((bytes as u64).wrapping_neg())))
            }
            (_, left, right) => left.zip_lanes(&right, |a, b| match number::wrapping(op, a, b, number) {
                _ if self.is_strict && number::overflows(op, a, b, number) => refuse(OVERFLOW),
                Some(bits) => Ok(bits),
                None => refuse("it divides by zero, or shifts by too much"),
            }),
        }
    }

    fn convert(&self, value: Value, from: Arithmetic, to: Arithmetic) -> Outcome<Value> {
        match value {
            Value::Pointer(pointer) if to == Arithmetic::Bool => self
                .compare_pointers(BinaryOp::Ne, pointer, Base::Null.into())
                .map(|is_set| Value::Scalar(is_set.into())),
            Value::Pointer(_) if to.size() == 8 && !to.is_float() => Ok(value),
            _ => value.map_lanes(|bits| match self.is_strict && number::is_out_of_range(bits, from, to) {
                true => refuse(OVERFLOW),
                false => Ok(number::convert(bits, from, to)),
            }),
        }
    }

    /// The address that a place of a reference type holds. One that is not known can still name an
    /// object whose members are not read, as in `array.size()`.
    fn referent(&mut self, frame: &mut Frame<'a>, id: ExprId) -> Outcome<Value> {
        let place = self.place(frame, id)?;
        match (self.read(place, frame.body[id].ty), place.at.base) {
            (Err(_), Base::Outer(local)) if self.cx.body[local].ty.is_reference() => {
                Ok(Value::Pointer(Base::Referent(local).into()))
            }
            (read, _) => read,
        }
    }

    pub(super) fn value(&mut self, frame: &mut Frame<'a>, id: ExprId) -> Outcome<Value> {
        if let Some((_, value)) = self.evaluated.take_if(|(early, _)| *early == id) {
            return Ok(value);
        }
        let (body, expr) = (frame.body, &frame.body[id]);
        let number = self.number(expr.ty);
        let truth = |holds: bool| Value::Scalar(holds.into());
        self.at(expr, |this| {
            Ok(match expr.kind {
                ExprKind::Swizzle(of, ref lanes) => {
                    let all = this.value(frame, of)?.lanes()?;
                    Value::of_lanes(
                        lanes.iter().map(|&lane| all.get(usize::from(lane)).copied().unwrap_or(0)).collect(),
                    )
                }
                _ if expr.is_place() => this.place(frame, id).and_then(|place| this.read(place, expr.ty))?,
                ExprKind::Scalar(bits) => Value::Scalar(bits),
                ExprKind::Zero => Value::of_lanes(
                    smallvec::smallvec![0; expr.ty.as_vector().map_or(1, |(_, count)| count.into())],
                ),
                ExprKind::Line => Value::Scalar(crate::line(this.cx.db, expr.site).into()),
                ExprKind::Destination => Value::Pointer(this.destination),
                ExprKind::IsConstantEvaluated => truth(this.is_manifest),
                // Nothing reads a literal that has no captures.
                ExprKind::Block(index) if body.blocks[index as usize].captures.is_empty() => NOTHING,
                ExprKind::Load(place) if expr.ty.is_reference() => this.referent(frame, place)?,
                ExprKind::Load(place) => this.value(frame, place)?,
                ExprKind::Bitcast(from) => {
                    this.place(frame, from).and_then(|place| this.read_as(place, expr.ty, Tag::Any))?
                }
                ExprKind::AddressOf(place) => {
                    let at = this.place(frame, place)?.at;
                    if this.is_strict && at.base == Base::Null && expr.ty.is_reference() {
                        return refuse("it binds a reference to a null pointer's target");
                    }
                    Value::Pointer(this.decay(at, body[place].ty, expr.ty))
                }
                ExprKind::Convert(operand) if expr.ty.is_void() => {
                    this.discard(frame, operand).map(|()| NOTHING)?
                }
                ExprKind::Convert(operand) => {
                    let value = this.value(frame, operand)?;
                    this.convert(value, this.number(body[operand].ty), number)?
                }
                ExprKind::Negate(operand) => this.value(frame, operand)?.map_lanes(|bits| {
                    match this.is_strict && number::overflows(BinaryOp::Sub, 0, bits, number) {
                        true => refuse(OVERFLOW),
                        false => Ok(number::negate(bits, number)),
                    }
                })?,
                ExprKind::Complement(operand) => {
                    this.value(frame, operand)?.map_lanes(|bits| Ok(number.bits(!bits as i128)))?
                }
                ExprKind::Arithmetic(op, left, right) => {
                    let (left, right) = (this.value(frame, left)?, this.value(frame, right)?);
                    this.arithmetic(op, left, right, number)?
                }
                ExprKind::Compare(op, left, right) if body[left].ty.is_pointer() => {
                    let (a, b) = (this.value(frame, left)?.pointer()?, this.value(frame, right)?.pointer()?);
                    truth(this.compare_pointers(op, a, b)?)
                }
                ExprKind::Compare(op, left, right) => {
                    let (operands, yes) = (
                        this.number(body[left].ty),
                        if expr.ty.as_vector().is_some() { number.bits(-1) } else { 1 },
                    );
                    this.value(frame, left)?.zip_lanes(&this.value(frame, right)?, |a, b| {
                        Ok(if number::holds(op, number::order(a, b, operands)) { yes } else { 0 })
                    })?
                }
                ExprKind::Not(operand) => truth(!this.truth(frame, operand)?),
                ExprKind::And(left, right) => truth(this.truth(frame, left)? && this.truth(frame, right)?),
                ExprKind::Or(left, right) => truth(this.truth(frame, left)? || this.truth(frame, right)?),
                ExprKind::Conditional(condition, then, otherwise) => {
                    let taken = if this.truth(frame, condition)? { then } else { otherwise };
                    this.value(frame, taken)?
                }
                ExprKind::Comma(first, second) => {
                    this.discard(frame, first).and_then(|()| this.value(frame, second))?
                }
                ExprKind::Assign(..) | ExprKind::Update { .. } => match this.modify(frame, expr)? {
                    (_, Some(old)) => old,
                    (place, None) => this.read(place, expr.ty)?,
                },
                ExprKind::Offset { pointer, index, stride } => {
                    let pointer = this.value(frame, pointer)?.pointer()?;
                    let index = this.value(frame, index)?.bits()? as i64;
                    Value::Pointer(this.advance(pointer, index, stride)?)
                }
                ExprKind::Distance { left, right, stride } => {
                    match (this.value(frame, left)?.pointer()?, this.value(frame, right)?.pointer()?) {
                        (a, b) if a.base == b.base => Value::Scalar(
                            number.bits((a.offset.wrapping_sub(b.offset) / stride as i64).into()),
                        ),
                        _ => return refuse("it subtracts pointers to different objects"),
                    }
                }
                ExprKind::Vector(ref parts) => {
                    let lanes = parts
                        .iter()
                        .map(|&part| this.value(frame, part)?.lanes())
                        .collect::<Outcome<Vec<_>>>()?;
                    Value::Vector(
                        lanes
                            .into_iter()
                            .flatten()
                            .cycle()
                            .take(expr.ty.as_vector().map_or(1, |(_, count)| count.into()))
                            .collect(),
                    )
                }
                ExprKind::Call { .. } => {
                    this.place(frame, id).and_then(|result| this.read(result, expr.ty))?
                }
                ExprKind::Initialize(place, value) => {
                    match this.place(frame, place)? {
                        place @ Place { bits: Some(_), .. } => this
                            .value(frame, value)
                            .and_then(|bits| this.write(place, body[value].ty, bits))?,
                        place => this.build(frame, value, place.at)?,
                    }
                    NOTHING
                }
                ExprKind::Builtin(ref builtin, ref args) => {
                    match builtin.name.as_str().strip_prefix("__builtin_") {
                        Some(name) => this.builtin(frame, name, args, expr.ty)?,
                        None => return refuse(NOT_ALLOWED),
                    }
                }
                ExprKind::Statements(ref statements, result) => {
                    this.statements(frame, statements)?;
                    result.map_or(Ok(NOTHING), |result| this.value(frame, result))?
                }
                ExprKind::OnThrow { value, .. } => this.value(frame, value)?,
                ExprKind::Throw(_) => return refuse("it throws an exception"),
                _ => return refuse(NOT_ALLOWED),
            })
        })
    }
}
