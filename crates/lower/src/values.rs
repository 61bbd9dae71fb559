//! Expressions whose results are scalars or vectors, or are not wanted.

use kernc_intern::Symbol;
use kernc_ir::{Access, BinaryOp, Conversion, Op, Predicate, Type, UnaryOp, Value, Values};
use kernc_sema::{BinaryOp as Operator, ExprId, ExprKind, LocalId, Site};

use crate::cleanups::Action;
use crate::function::Lowering;
use crate::places::{Place, names_memory};

/// What a compound assignment or an increment did.
pub(crate) struct Updated {
    pub place: Place,
    old: Value,
    new: Value,
}

impl Lowering<'_> {
    /// Evaluates a scalar or a vector. A place is read.
    pub fn value(&mut self, id: ExprId) -> Value {
        self.evaluate(id).unwrap_or_else(|| {
            self.unsupported("this expression has no value");
            self.builder.int(Type::I32, 0)
        })
    }

    /// Evaluates any expression for its effects. A place is not read.
    pub fn discard(&mut self, id: ExprId) {
        let expr = &self.body[id];
        match expr.kind {
            ExprKind::Conditional(condition, then, otherwise) => {
                self.choose(condition, [then, otherwise], Type::VOID, |this, arm| {
                    this.discard(arm);
                    None
                });
            }
            _ if expr.is_place() || expr.ty.is_aggregate() => {
                self.place(id);
            }
            _ => {
                self.evaluate(id);
            }
        }
    }

    /// Like `value`, but the type may be `void`.
    pub fn evaluate(&mut self, id: ExprId) -> Option<Value> {
        if let Some((_, value)) = self.evaluated.take_if(|(early, _)| *early == id) {
            return Some(value);
        }
        self.at(id, |this| {
            let ty = this.cx.value_type(this.body[id].ty);
            this.check_supported(ty);
            this.effect_or_value(id, ty)
        })
    }

    /// The expressions that may be `void`.
    fn effect_or_value(&mut self, id: ExprId, ty: Type) -> Option<Value> {
        match self.body[id].kind {
            // Choosing between values rather than between addresses keeps variables in registers.
            ExprKind::Conditional(condition, then, otherwise) => {
                return self.choose(condition, [then, otherwise], ty, Self::evaluate);
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                return self.evaluate(second);
            }
            ExprKind::Statements(ref statements, result) => {
                return self.statement_expression(statements, |this| this.evaluate(result?));
            }
            ExprKind::Call { callee, ref args } => return self.call(callee, args, self.body[id].ty, None),
            ExprKind::Builtin(ref builtin, ref args) => {
                let args: Values = args.iter().map(|&arg| self.value(arg)).collect();
                let result = builtin.emit(&mut self.builder, self.cx.side, &args);
                return result.inspect(|&result| self.set_errno_for(result));
            }
            ExprKind::Initialize(place, value) => {
                let place = self.place(place);
                self.build(&place, value);
            }
            ExprKind::Destroy(object, destructor) => {
                let place = self.place(object);
                self.destroy(&place, self.body[object].ty, destructor);
            }
            ExprKind::Throw(thrown) => self.throw(thrown),
            ExprKind::OnThrow { value, cleanup } => {
                self.on_throw(Action::Evaluate(cleanup), |this| this.discard(value))
            }
            ExprKind::VaStart(list) => self.start_arguments(list),
            _ if ty != Type::VOID => return Some(self.operation(id, ty)),
            ExprKind::Convert(operand) | ExprKind::Load(operand) | ExprKind::Deref(operand) => {
                self.discard(operand);
            }
            _ => {}
        }
        None
    }

    fn operation(&mut self, id: ExprId, ty: Type) -> Value {
        let expr = &self.body[id];
        match expr.kind {
            ExprKind::Scalar(bits) if ty.address_space().is_some() => {
                let address = self.builder.int(Type::I64, bits as i128);
                self.integer_to_pointer(address, ty)
            }
            ExprKind::Scalar(bits) => self.builder.int(ty, bits as i128),
            ExprKind::Zero | ExprKind::IsConstantEvaluated => self.builder.int(ty, 0),
            ExprKind::Uninitialized => self.builder.push(Op::Undef, &[], ty),
            ExprKind::Line => self.line(expr.site),
            ExprKind::Block(index) => {
                self.block_literal(&kernc_sema::block_layouts(self.cx.db, self.owner)[index as usize])
            }
            // A block that is not automatic has captured nothing, so its variable holds no literal.
            ExprKind::Load(place)
                if expr.ty.is_block() && matches!(self.body[place].kind, ExprKind::Variable(_)) =>
            {
                self.block_literal(&kernc_sema::BlockLayout::EMPTY)
            }
            ExprKind::Load(place) => self.value(place),
            ExprKind::AddressOf(place) => {
                let place = self.place(place);
                self.address(&place, ty)
            }
            ExprKind::Destination => self.cast_pointer(self.destination.expect("it is in a part"), ty),
            ExprKind::Assign(place, value) => self.assign(place, value).1.expect("it is no aggregate"),
            ExprKind::Update { place, old, new, yields_old } => {
                let updated = self.update(place, old, new);
                if yields_old { updated.old } else { updated.new }
            }
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.convert(value, self.body[operand].ty, expr.ty)
            }
            ExprKind::Bitcast(operand) => self.bitcast(operand, expr.ty),
            ExprKind::Negate(operand) => {
                let value = self.value(operand);
                self.builder.unary(if ty.is_float() { UnaryOp::FNeg } else { UnaryOp::Neg }, value)
            }
            ExprKind::Complement(operand) => {
                let value = self.value(operand);
                self.builder.unary(UnaryOp::Not, value)
            }
            ExprKind::Arithmetic(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                let is_signed = self.cx.is_signed(expr.ty);
                let op = binary_op(operator, ty.is_float(), is_signed);
                let result = self.builder.binary(op, left, right);
                self.builder.flag(result, self.promises.flags(op, ty, is_signed))
            }
            ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) => {
                let holds = self.test(id);
                self.builder.resize(holds, ty, ty.is_vector())
            }
            ExprKind::Select(mask, then, otherwise) => {
                let (mask, then, otherwise) = (self.value(mask), self.value(then), self.value(otherwise));
                let zero = self.builder.int(self.builder.ty(mask), 0);
                let is_set = self.builder.compare(Predicate::SLt, mask, zero);
                self.builder.select(is_set, then, otherwise)
            }
            ExprKind::Offset { pointer, index, stride } => {
                let (pointer, index) = (self.value(pointer), self.value(index));
                self.advance(pointer, index, stride)
            }
            ExprKind::Distance { left, right, stride } => self.distance(left, right, stride.max(1)),
            ExprKind::Vector(ref parts) => self.vector(parts, ty),
            ExprKind::Swizzle(vector, ref lanes) if !expr.is_place() => {
                let vector = self.value(vector);
                self.swizzle(vector, lanes)
            }
            ExprKind::Lane(vector, index) if !expr.is_place() => {
                let args = [self.value(vector), self.value(index)];
                self.builder.push(Op::Extract, &args, ty)
            }
            ExprKind::VaArg(list) => {
                let place = self.next_argument(list, expr.ty);
                self.load(&place, expr.ty)
            }
            ref kind if names_memory(kind) || matches!(kind, ExprKind::Swizzle(..) | ExprKind::Lane(..)) => {
                let place = self.place(id);
                self.load(&place, expr.ty)
            }
            _ => {
                self.unsupported("this expression is not supported as a scalar or a vector");
                self.builder.push(Op::Undef, &[], ty)
            }
        }
    }

    /// Returns the place, and its new value unless it is an aggregate.
    pub fn assign(&mut self, place: ExprId, value: ExprId) -> (Place, Option<Value>) {
        let ty = self.body[place].ty;
        if ty.is_aggregate() {
            let source = match self.body[value].kind {
                ExprKind::Load(source) => self.place(source),
                _ => self.place(value),
            };
            let place = self.place(place);
            self.copy(&place, &source, self.cx.data_size(ty));
            return (place, None);
        }
        let value = self.value(value);
        let place = self.place(place);
        let stored = self.store(&place, value, ty);
        (place, Some(stored))
    }

    pub fn update(&mut self, target: ExprId, old_local: LocalId, new: ExprId) -> Updated {
        // In `x += f()` the call comes first, since it may change `x`.
        let early = self.body.right_operand(new, old_local).map(|operand| (operand, self.value(operand)));
        let ty = self.body[target].ty;
        let place = self.place(target);
        let old = self.load(&place, ty);
        let holder = self.local(old_local);
        self.store(&holder, old, ty);
        self.evaluated = early;
        let new = self.value(new);
        let new = self.store(&place, new, ty);
        Updated { place, old, new }
    }

    fn line(&mut self, site: Site) -> Value {
        let name = Symbol::new(&format!("{}.line.{}", self.builder.function.name, self.lines.len()));
        self.lines.push((name, site));
        let address = self.builder.push(Op::Address(name), &[], Type::ptr(self.cx.literal_space()));
        self.builder.load(Type::I32, address, Access::aligned(4))
    }

    fn distance(&mut self, left: ExprId, right: ExprId, stride: u64) -> Value {
        let [left, right] = [left, right].map(|pointer| {
            let pointer = self.value(pointer);
            self.builder.convert(Conversion::PtrToInt, pointer, Type::I64)
        });
        let bytes = self.builder.binary(BinaryOp::Sub, left, right);
        if stride.is_power_of_two() {
            self.builder.binary_with(BinaryOp::AShr, bytes, stride.ilog2().into())
        } else {
            self.builder.binary_with(BinaryOp::SDiv, bytes, stride.into())
        }
    }

    fn vector(&mut self, parts: &[ExprId], ty: Type) -> Value {
        let mut lanes = Values::new();
        for &part in parts {
            let part = self.value(part);
            if self.builder.ty(part) == ty {
                return part;
            }
            lanes.extend((0..self.builder.ty(part).lanes).map(|lane| self.builder.lane(part, lane)));
        }
        match lanes[..] {
            [scalar] => self.builder.splat(scalar, ty.lanes),
            _ => self.builder.push(Op::Compose, &lanes, ty),
        }
    }

    pub fn swizzle(&mut self, vector: Value, lanes: &[u8]) -> Value {
        let ty = self.builder.ty(vector);
        let lanes: Box<[u8]> = lanes.iter().map(|&lane| lane.min(ty.lanes - 1)).collect();
        if let [lane] = lanes[..] {
            return self.builder.lane(vector, lane);
        }
        let result = Type { lanes: lanes.len() as u8, ..ty };
        self.builder.push(Op::Shuffle(lanes), &[vector, vector], result)
    }
}

fn binary_op(operator: Operator, float: bool, signed: bool) -> BinaryOp {
    match operator {
        Operator::Add if float => BinaryOp::FAdd,
        Operator::Sub if float => BinaryOp::FSub,
        Operator::Mul if float => BinaryOp::FMul,
        Operator::Div if float => BinaryOp::FDiv,
        Operator::Div if signed => BinaryOp::SDiv,
        Operator::Rem if signed => BinaryOp::SRem,
        Operator::Shr if signed => BinaryOp::AShr,
        Operator::Add => BinaryOp::Add,
        Operator::Sub => BinaryOp::Sub,
        Operator::Mul => BinaryOp::Mul,
        Operator::Div => BinaryOp::UDiv,
        Operator::Rem => BinaryOp::URem,
        Operator::Shl => BinaryOp::Shl,
        Operator::Shr => BinaryOp::LShr,
        Operator::BitAnd => BinaryOp::And,
        Operator::BitOr => BinaryOp::Or,
        Operator::BitXor => BinaryOp::Xor,
        _ => unreachable!("{operator:?} is not arithmetic"),
    }
}
