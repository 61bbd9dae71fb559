//! The constant evaluator: an interpreter of checked bodies over objects made of bytes.

mod address;
mod builtin;
mod expr;
mod math;
mod memory;
mod number;
mod stmt;

use kernc_hir::{self as hir, Pos};
use kernc_source::Side;
pub(crate) use memory::read_bits;
use memory::{Base, Memory, Pointer};
pub(crate) use number::{convert, holds, is_finite, negate, operate, parse_float};
use rustc_hash::FxHashMap;

use crate::checker::Checker;
use crate::decls::{align_of, size_of};
use crate::model::*;

const MAX_STEPS: u64 = 1 << 24;
const MAX_CALL_DEPTH: u32 = 512;
/// Writing so many bytes counts as a step.
const BYTES_PER_STEP: u64 = 256;

/// Why something is not a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reason {
    site: Option<Site>,
    why: &'static str,
    /// It may well be one, but finding out takes too much.
    is_limit: bool,
}

type Outcome<T> = Result<T, Reason>;

fn refuse<T>(why: &'static str) -> Outcome<T> {
    Err(Reason { site: None, why, is_limit: false })
}

fn give_up<T>(why: &'static str) -> Outcome<T> {
    Err(Reason { site: None, why, is_limit: true })
}

/// A value that is no aggregate.
#[derive(Clone, Debug)]
enum Value {
    Scalar(u128),
    Pointer(Pointer),
    Vector(Vec<u128>),
}

/// A call that is running, or the expression that started it all.
struct Frame<'a> {
    body: &'a Body,
    locals: FxHashMap<LocalId, Pointer>,
    /// Where `return` builds the result.
    result: Option<Pointer>,
    is_outermost: bool,
}

struct Evaluator<'a, 'db> {
    cx: &'a Checker<'db>,
    memory: Memory,
    /// The variable that is being initialized, and its object.
    own: Option<(Variable, Pointer)>,
    /// A device has no dynamic initialization, so there any function is tried, `constexpr` or not.
    calls_anything: bool,
    /// Whether undefined behaviour is refused. In C and on a device, whatever can be folded is.
    is_strict: bool,
    /// What `std::is_constant_evaluated` gives.
    is_manifest: bool,
    /// The aggregate whose part was begun last.
    destination: Pointer,
    /// The right operand of the compound assignment that is under way.
    evaluated: Option<(ExprId, Value)>,
    steps: u64,
    depth: u32,
}

impl Checker<'_> {
    /// The bytes of a value, which initializes `variable` if there is one.
    pub fn constant(&self, value: ExprId, variable: Option<Variable>) -> Outcome<Literal> {
        self.evaluate(value, variable, true)
    }

    /// The bytes that a value would have when the program runs, where the language asks for no constant.
    pub fn folded(&self, value: ExprId) -> Outcome<Literal> {
        self.evaluate(value, None, false)
    }

    fn evaluate(&self, value: ExprId, variable: Option<Variable>, is_manifest: bool) -> Outcome<Literal> {
        if self.body.problems.last().is_some_and(|problem| problem.is_fatal) {
            return refuse(expr::BROKEN);
        }
        let ty = self.ty(value);
        let calls_anything = variable.is_some() && self.side == Side::Device && self.dialect.is_cxx();
        let is_strict = self.dialect.is_cxx() && !calls_anything;
        let mut evaluator = Evaluator {
            cx: self,
            memory: Memory::new(is_strict),
            own: None,
            calls_anything,
            is_strict,
            is_manifest,
            destination: Base::Null.into(),
            evaluated: None,
            steps: 0,
            depth: 0,
        };
        // A flexible array member reaches past the end of its struct.
        let last = if let ExprKind::Aggregate { parts, .. } = &self.body[value].kind {
            parts.iter().max_by_key(|part| part.offset)
        } else {
            None
        };
        let end = last
            .filter(|part| part.bits.is_none())
            .map_or(0, |part| part.offset + size_of(self.db, self.ty(part.value)));
        let object = evaluator.memory.allocate(size_of(self.db, ty).max(end), align_of(self.db, ty), None);
        evaluator.own = variable.map(|variable| (variable, object));
        let mut frame =
            Frame { body: &self.body, locals: FxHashMap::default(), result: None, is_outermost: true };
        evaluator.build(&mut frame, value, object)?;
        evaluator.memory.freeze(object, variable)
    }

    pub fn not_constant(&mut self, pos: Pos, message: &str, reason: Reason) {
        if reason.is_limit {
            self.body.problems.push(Problem::fatal(self.site(pos), format!("{message}: {}", reason.why)));
        } else if reason.why != expr::BROKEN {
            self.error(pos, message);
            self.note(reason.site.unwrap_or(self.site(pos)), reason.why);
        } else if !self.has_failed_since(0) {
            self.error(pos, crate::unit::INVALID_DECLARATION);
        }
    }

    /// The value of an integer or enum. Anything else is reported, with `message` if it is not constant.
    pub fn int_value(&mut self, value: ExprId, message: &str) -> Option<i128> {
        let (ty, pos) = (self.ty(value), self.pos(value));
        let Some(integer) = self.integer(ty) else {
            if !ty.is_error() {
                self.error(
                    pos,
                    format!("integer constant expression must have integer type, not {}", self.show(ty)),
                );
            }
            return None;
        };
        let bits = match self.body[value].kind {
            ExprKind::Scalar(bits) => Ok(bits),
            _ => self.constant(value, None).and_then(|literal| match literal.pointers.is_empty() {
                true => Ok(read_bits(&literal.bytes, 0, integer.size())),
                false => refuse("an address is not known before the program is linked"),
            }),
        };
        bits.map_err(|reason| self.not_constant(pos, message, reason))
            .ok()
            .map(|bits| integer.wrap(bits as i128))
    }

    pub fn constant_int(&mut self, written: hir::ExprId) -> Option<i128> {
        self.constant_int_or(written, "expression is not an integer constant expression")
    }

    pub fn constant_int_or(&mut self, written: hir::ExprId, message: &str) -> Option<i128> {
        self.unevaluated(|cx| {
            let expr = cx.check_unconverted(written);
            let value = cx.convert_class_to_scalar(expr);
            cx.int_value(value, message)
        })
    }
}

impl Evaluator<'_, '_> {
    fn step(&mut self) -> Outcome<()> {
        self.steps += 1;
        self.check_steps(0)
    }

    fn check_steps(&self, to_come: u64) -> Outcome<()> {
        let steps = (self.steps + self.memory.written / BYTES_PER_STEP).saturating_add(to_come);
        if steps > MAX_STEPS { give_up("constant evaluation hit its limit of steps") } else { Ok(()) }
    }

    fn allocate(&mut self, ty: Ty) -> Pointer {
        self.memory.allocate(size_of(self.cx.db, ty), align_of(self.cx.db, ty), None)
    }

    /// Runs `evaluate`, and then ends the lives of the objects that it made.
    fn scoped<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let height = self.memory.height();
        let result = evaluate(self);
        self.memory.release(height);
        result
    }
}
