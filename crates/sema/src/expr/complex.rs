//! `_Complex` numbers. One is an aggregate of its two parts, and its operators are spelled out on
//! those as in C's Annex G, so that neither the lowering nor the evaluator knows any arithmetic for it.

use kernc_hir::{Pos, UnaryOp};
use kernc_intern::Symbol;
use kernc_source::Side;

use super::Operand;
use crate::checker::Checker;
use crate::model::BinaryOp::*;
use crate::model::*;
use crate::types::rank;

/// The functions of `<complex.h>` whose result is real.
const REAL_RESULTS: [&str; 4] = ["cabs", "carg", "cimag", "creal"];

impl Checker<'_> {
    pub fn complex_type(&mut self, part: Ty, pos: Pos) -> Ty {
        match part.as_number() {
            _ if part.is_error() => part,
            _ if self.dialect.is_opencl() => {
                self.invalid_type(pos, "complex types are not supported in OpenCL C")
            }
            Some(number @ (Arithmetic::Float | Arithmetic::Double | Arithmetic::LongDouble)) => {
                TyKind::Complex(number).into()
            }
            _ => self.invalid_type(pos, format!("complex numbers of {} are not supported", self.show(part))),
        }
    }

    /// A complex value. A missing part is zero.
    pub fn complex(&mut self, values: [Option<ExprId>; 2], number: Arithmetic, pos: Pos) -> ExprId {
        let part = |(index, value): (u64, Option<ExprId>)| {
            let value = value.unwrap_or_else(|| self.int(0, number, pos));
            Part {
                offset: index * number.size(),
                bits: None,
                count: 1,
                value: self.cast_value(value, number.into()),
            }
        };
        let parts = (0..).zip(values).map(part).collect();
        self.value(ExprKind::Aggregate { zeroed: false, parts }, TyKind::Complex(number), pos)
    }

    /// GNU's `1.0i`, whose `i` or `j` may stand anywhere in the suffix. `None` for any other number.
    pub(super) fn imaginary_literal(&mut self, spelling: Symbol, pos: Pos) -> Option<ExprId> {
        let (digits, suffix) = spelling.as_str().split_once(['i', 'I', 'j', 'J'])?;
        let real = Symbol::new(&format!("{digits}{suffix}"));
        let value = self.attempt(|cx| cx.number_literal(real, pos))?;
        Some(match *self.complex_type(self.ty(value), pos).kind() {
            TyKind::Complex(number) => self.complex([None, Some(value)], number, pos),
            _ => self.broken(pos),
        })
    }

    /// `__real__` or `__imag__`, which of a place is a place.
    pub(super) fn complex_part(&mut self, op: UnaryOp, operand: ExprId, pos: Pos) -> ExprId {
        let ty = self.ty(operand);
        match (ty.as_complex(), ty.as_number()) {
            (Some(number), _) => {
                let (is_place, whole) = (self.body[operand].is_place(), self.materialize(operand));
                let offset = if op == UnaryOp::Imag { number.size() } else { 0 };
                let part = self.subobject(whole, offset, None, Ty::from(number).qualified(ty.qualifiers()));
                if is_place { part } else { self.load(part) }
            }
            (_, Some(number)) if op == UnaryOp::Imag => {
                let zero = self.int(0, number, pos);
                self.sequence(operand, zero)
            }
            _ if ty.as_number().is_some() || ty.is_error() => operand,
            _ => self.fail(pos, format!("{} has no real and imaginary parts", self.show(ty))),
        }
    }

    /// The values of the parts of a local. A real number has no imaginary one, not even zero.
    fn parts_of(&mut self, local: LocalId, pos: Pos) -> [Option<ExprId>; 2] {
        let is_complex = self.body[local].ty.as_complex().is_some();
        [UnaryOp::Real, UnaryOp::Imag].map(|op| {
            (is_complex || op == UnaryOp::Real).then(|| {
                let whole = self.local_place(local, pos);
                let part = self.complex_part(op, whole, pos);
                self.load(part)
            })
        })
    }

    /// `op` on two parts. A missing one is left out of a sum, and makes a product vanish.
    fn combine(
        &mut self,
        op: BinaryOp,
        left: Option<ExprId>,
        right: Option<ExprId>,
        pos: Pos,
    ) -> Option<ExprId> {
        match (op, left, right) {
            (_, Some(left), Some(right)) => Some(self.binary(op, left, right.into(), pos)),
            (Sub, None, Some(right)) => Some(self.unary(UnaryOp::Minus, right, pos)),
            (Add | Sub, ..) => left.or(right),
            _ => None,
        }
    }

    /// Between two numbers of which at least one is complex.
    pub(super) fn convert_complex(&mut self, value: ExprId, to: Ty) -> ExprId {
        let pos = self.pos(value);
        match (self.ty(value).as_complex(), to.as_complex()) {
            (None, Some(number)) => self.complex([Some(value), None], number, pos),
            (_, Some(number)) => self.with_saved(value, |cx, local| {
                let parts = cx.parts_of(local, pos);
                cx.complex(parts, number, pos)
            }),
            _ if to.as_number() == Some(Arithmetic::Bool) => {
                let zero = self.int(0, Arithmetic::Int, pos);
                let differs = self.binary(Ne, value, zero.into(), pos);
                self.cast_value(differs, to)
            }
            _ => {
                let real = self.complex_part(UnaryOp::Real, value, pos);
                self.cast_value(real, to)
            }
        }
    }

    /// `+`, `-`, or `~` for the conjugate.
    pub(super) fn complex_sign(
        &mut self,
        op: UnaryOp,
        value: ExprId,
        number: Arithmetic,
        pos: Pos,
    ) -> ExprId {
        self.with_saved(value, |cx, local| {
            let mut parts = cx.parts_of(local, pos);
            let negated = match op {
                UnaryOp::Minus => 0,
                UnaryOp::Complement => 1,
                _ => 2,
            };
            parts[negated..].iter_mut().for_each(|part| *part = cx.combine(Sub, None, *part, pos));
            cx.complex(parts, number, pos)
        })
    }

    /// The type of the parts that two numbers meet in, if one of them is complex.
    pub(super) fn common_part(&self, a: Ty, b: Ty) -> Option<Arithmetic> {
        a.as_complex().or(b.as_complex())?;
        let [a, b] = [a, b].map(|ty| ty.as_complex().or(self.number(ty)));
        Some(std::cmp::max_by_key(a?, b?, |&number| rank(number)))
    }

    /// Converts to the precision of `number`, and leaves a real value real.
    fn widen_to(&mut self, value: ExprId, number: Arithmetic) -> ExprId {
        let is_complex = self.ty(value).as_complex().is_some();
        self.cast_value(value, if is_complex { TyKind::Complex(number).into() } else { number.into() })
    }

    pub(super) fn complex_binary(
        &mut self,
        op: BinaryOp,
        [left, right]: [ExprId; 2],
        number: Arithmetic,
        pos: Pos,
    ) -> Option<ExprId> {
        if !matches!(op, Add | Sub | Mul | Div | Eq | Ne) {
            return None;
        }
        let [left, right] = [left, right].map(|value| match op {
            Eq | Ne => self.cast_value(value, TyKind::Complex(number).into()),
            _ => self.widen_to(value, number),
        });
        Some(self.with_saved(left, |cx, x| {
            cx.with_saved(right, |cx, y| cx.operate_on_parts(op, [x, y], number, pos))
        }))
    }

    fn operate_on_parts(
        &mut self,
        op: BinaryOp,
        [x, y]: [LocalId; 2],
        number: Arithmetic,
        pos: Pos,
    ) -> ExprId {
        let [x_is_real, y_is_real] = [x, y].map(|local| self.body[local].ty.as_complex().is_none());
        let parts = match op {
            Mul if x_is_real || y_is_real => self.product(x, y, false, pos),
            Mul => return self.complex_product([x, y], number, pos),
            Div if !y_is_real => return self.complex_quotient([x, y], number, pos),
            Div => self.parts_of(x, pos).map(|part| {
                let divisor = self.local_value(y, pos);
                self.combine(Div, part, Some(divisor), pos)
            }),
            _ => {
                let ([a, b], [c, d]) = (self.parts_of(x, pos), self.parts_of(y, pos));
                [self.combine(op, a, c, pos), self.combine(op, b, d, pos)]
            }
        };
        match (op, parts) {
            (Eq | Ne, [Some(real), Some(imaginary)]) => {
                self.binary(if op == Eq { And } else { Or }, real, imaginary.into(), pos)
            }
            _ => self.complex(parts, number, pos),
        }
    }

    /// The textbook's `x * y`, or `x` times the `conjugate` of `y`.
    fn product(&mut self, x: LocalId, y: LocalId, conjugate: bool, pos: Pos) -> [Option<ExprId>; 2] {
        let [ac, bd, bc, ad] = [(0, 0), (1, 1), (1, 0), (0, 1)].map(|(first, second)| {
            let (left, right) = (self.parts_of(x, pos)[first], self.parts_of(y, pos)[second]);
            self.combine(Mul, left, right, pos)
        });
        let (for_real, for_imaginary) = if conjugate { (Add, Sub) } else { (Sub, Add) };
        [self.combine(for_real, ac, bd, pos), self.combine(for_imaginary, bc, ad, pos)]
    }

    /// Where both parts come out as NaN, libgcc recovers an infinite result. A device has no libgcc.
    fn complex_product(&mut self, operands: [LocalId; 2], number: Arithmetic, pos: Pos) -> ExprId {
        let parts = self.product(operands[0], operands[1], false, pos);
        let product = self.complex(parts, number, pos);
        self.body.depends_on_side = true;
        if self.side == Side::Device {
            return product;
        }
        self.with_saved(product, |cx, product| {
            let ([a, b], [c, d]) = (cx.parts_of(product, pos), cx.parts_of(product, pos));
            let (real, imaginary) = (cx.combine(Eq, a, c, pos), cx.combine(Eq, b, d, pos));
            let Some(is_number) = cx.combine(Or, real, imaginary, pos) else { return cx.broken(pos) };
            let (is_number, product) = (cx.truth(is_number), cx.local_value(product, pos));
            let kind =
                ExprKind::Conditional(is_number, product, cx.call_libgcc("mul", operands, number, pos));
            cx.value(kind, TyKind::Complex(number), pos)
        })
    }

    /// libgcc scales the operands against overflow. A constant is worked out with a wider exponent instead.
    fn complex_quotient(&mut self, operands: [LocalId; 2], number: Arithmetic, pos: Pos) -> ExprId {
        let [x, y] = operands.map(|local| {
            let value = self.local_value(local, pos);
            self.widen_to(value, Arithmetic::LongDouble)
        });
        let folded = self.with_saved(x, |cx, x| {
            cx.with_saved(y, |cx, y| {
                let parts = cx.product(x, y, true, pos).map(|part| {
                    let [norm, _] = cx.product(y, y, true, pos);
                    cx.combine(Div, part, norm, pos)
                });
                cx.complex(parts, number, pos)
            })
        });
        let is_constant = self.value(ExprKind::IsConstantEvaluated, Arithmetic::Bool, pos);
        let kind = ExprKind::Conditional(is_constant, folded, self.call_libgcc("div", operands, number, pos));
        self.value(kind, TyKind::Complex(number), pos)
    }

    fn call_libgcc(
        &mut self,
        operation: &str,
        operands: [LocalId; 2],
        number: Arithmetic,
        pos: Pos,
    ) -> ExprId {
        let mode = match number {
            Arithmetic::Float => 's',
            Arithmetic::Double => 'd',
            _ => 'x',
        };
        let parts = operands.map(|local| self.parts_of(local, pos)).concat();
        let args =
            parts.into_iter().map(|part| part.unwrap_or_else(|| self.int(0, number, pos)).into()).collect();
        let ty = FunctionType::new(TyKind::Complex(number).into(), vec![number.into(); 4]);
        self.call_by_address(&format!("__{operation}{mode}c3"), ty, args, pos)
    }

    /// The table of builtins has no complex types, so it gives only the addresses of these functions.
    fn call_by_address(&mut self, name: &str, ty: FunctionType, args: Vec<Operand>, pos: Pos) -> ExprId {
        let address = self.call_builtin(Symbol::new(&format!("__kernc_address_of_{name}")), Vec::new(), pos);
        let ty = FunctionType { noexcept: true, ..ty };
        let callee = self.cast_value(address, Ty::from(TyKind::Function(ty.clone())).pointer());
        self.finish_call(callee, &ty, None, Vec::new(), args, pos)
    }

    /// `__builtin_complex`, and the builtins for `<complex.h>`. `None` if `name` is none of them.
    pub(super) fn call_complex_builtin(
        &mut self,
        name: Symbol,
        args: &[Operand],
        pos: Pos,
    ) -> Option<ExprId> {
        let name = name.as_str().strip_prefix("__builtin_").filter(|name| name.starts_with('c'))?;
        if let ("complex", &[Operand::Expr(real), Operand::Expr(imaginary)]) = (name, args) {
            let number = self.complex_type(self.ty(real).unqualified(), pos).as_complex();
            let parts = [real, imaginary].map(|part| Some(self.load(part)));
            return Some(
                match number.filter(|_| self.ty(real).unqualified() == self.ty(imaginary).unqualified()) {
                    Some(number) => self.complex(parts, number, pos),
                    None => {
                        self.fail(pos, "'__builtin_complex' takes two floating-point numbers of one type")
                    }
                },
            );
        }
        let exists = |name: &str| {
            kernc_builtins::exists(Symbol::new(&format!("__kernc_address_of_{name}")), self.dialect)
        };
        let precisions = [("f", Arithmetic::Float), ("l", Arithmetic::LongDouble), ("", Arithmetic::Double)];
        let (stem, number) = precisions.into_iter().find_map(|(suffix, number)| {
            Some((name.strip_suffix(suffix).filter(|stem| exists(stem))?, number))
        })?;
        let complex = Ty::from(TyKind::Complex(number));
        let result = if REAL_RESULTS.contains(&stem) { number.into() } else { complex };
        let ty = FunctionType::new(result, vec![complex; if stem == "cpow" { 2 } else { 1 }]);
        Some(self.call_by_address(name, ty, args.to_vec(), pos))
    }

    /// A compound assignment to a complex place.
    pub(super) fn update_complex(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        pos: Pos,
    ) -> ExprId {
        let (value, address) = (self.convert_class_to_scalar(operand), self.address_of(place));
        self.with_saved(value, |cx, value| {
            cx.with_saved(address, |cx, address| {
                let [read, written] = [(); 2].map(|()| cx.pointed_to(address, pos));
                let value = cx.local_value(value, pos);
                let result = cx.binary(op, read, value.into(), pos);
                cx.assign(None, written, result.into(), pos)
            })
        })
    }
}
