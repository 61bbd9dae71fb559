//! Comparisons, and the expressions that evaluate only some of their operands.

use kernc_ir::{Block, Predicate, Type, UnaryOp, Value};
use kernc_sema::{BinaryOp as Operator, ExprId, ExprKind};

use crate::function::Lowering;

impl Lowering<'_> {
    /// Whether the expression is true, as a `Bool`.
    pub fn test(&mut self, id: ExprId) -> Value {
        self.at(id, |this| match this.body[id].kind {
            ExprKind::Compare(operator, left, right) => this.compare(operator, left, right),
            ExprKind::Not(operand) => {
                let holds = this.test(operand);
                this.builder.unary(UnaryOp::Not, holds)
            }
            ExprKind::And(..) | ExprKind::Or(..) => {
                let [yes, no, join] = std::array::from_fn(|_| this.new_block());
                this.branch(id, yes, no);
                for (block, answer) in [(yes, 1), (no, 0)] {
                    this.builder.block = block;
                    let answer = this.builder.int(Type::BOOL, answer);
                    this.builder.jump(join, &[answer]);
                }
                this.builder.block = join;
                this.builder.function.add_param(join, Type::BOOL)
            }
            ExprKind::Convert(operand) if this.cx.is_bool(this.body[id].ty) => this.test(operand),
            _ => {
                let value = this.value(id);
                this.is_nonzero(value)
            }
        })
    }

    pub fn is_nonzero(&mut self, value: Value) -> Value {
        let ty = self.builder.ty(value);
        let zero = self.builder.int(ty, 0);
        self.builder.compare(if ty.is_float() { Predicate::FNe } else { Predicate::Ne }, value, zero)
    }

    fn compare(&mut self, operator: Operator, left: ExprId, right: ExprId) -> Value {
        let signed = self.cx.is_signed(self.body[left].ty);
        let (left, right) = (self.value(left), self.value(right));
        let float = self.builder.ty(left).is_float();
        let predicate = match operator {
            Operator::Eq if float => Predicate::FEq,
            Operator::Ne if float => Predicate::FNe,
            Operator::Eq => Predicate::Eq,
            Operator::Ne => Predicate::Ne,
            Operator::Lt | Operator::Gt if float => Predicate::FLt,
            Operator::Lt | Operator::Gt if signed => Predicate::SLt,
            Operator::Lt | Operator::Gt => Predicate::ULt,
            _ if float => Predicate::FLe,
            _ if signed => Predicate::SLe,
            _ => Predicate::ULe,
        };
        match operator {
            Operator::Gt | Operator::Ge => self.builder.compare(predicate, right, left),
            _ => self.builder.compare(predicate, left, right),
        }
    }

    /// Ends the block, going to `yes` if the condition holds.
    pub fn branch(&mut self, id: ExprId, yes: Block, no: Block) {
        let kind = &self.body[id].kind;
        match *kind {
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let undecided = self.new_block();
                match kind {
                    ExprKind::And(..) => self.branch(left, undecided, no),
                    _ => self.branch(left, yes, undecided),
                }
                self.builder.block = undecided;
                self.conditionally(|this| this.branch(right, yes, no));
            }
            ExprKind::Not(operand) => self.branch(operand, no, yes),
            // In C a comparison is an `int`, so conditions are full of these round trips.
            ExprKind::Convert(operand) if self.cx.is_bool(self.body[id].ty) => self.branch(operand, yes, no),
            ExprKind::Convert(operand) if self.cx.is_bool(self.body[operand].ty) => {
                self.branch(operand, yes, no)
            }
            ExprKind::Scalar(bits) if !self.cx.value_type(self.body[id].ty).is_float() => {
                self.builder.jump(if bits == 0 { no } else { yes }, &[]);
            }
            _ => {
                let holds = self.test(id);
                self.builder.branch(holds, yes, no);
            }
        }
    }

    /// Emits one of `arms`, and yields its value unless `ty` is `VOID`.
    pub fn choose(
        &mut self,
        condition: ExprId,
        arms: [ExprId; 2],
        ty: Type,
        mut emit: impl FnMut(&mut Self, ExprId) -> Option<Value>,
    ) -> Option<Value> {
        let [yes, no, join] = std::array::from_fn(|_| self.new_block());
        let result = (ty != Type::VOID).then(|| self.builder.function.add_param(join, ty));
        self.branch(condition, yes, no);
        for (block, arm) in [yes, no].into_iter().zip(arms) {
            self.builder.block = block;
            let value = self.conditionally(|this| emit(this, arm));
            let value = result.map(|_| value.unwrap_or_else(|| self.builder.int(ty, 0)));
            self.builder.jump(join, value.as_slice());
        }
        self.builder.block = join;
        result
    }

    /// Emits code that runs only if the `Bool` holds.
    pub fn when(&mut self, holds: Value, emit: impl FnOnce(&mut Self)) {
        let [then, join] = std::array::from_fn(|_| self.new_block());
        self.builder.branch(holds, then, join);
        self.builder.block = then;
        emit(self);
        self.enter(join);
    }

    fn conditionally<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_conditional, true);
        let result = emit(self);
        self.is_conditional = outer;
        result
    }
}
