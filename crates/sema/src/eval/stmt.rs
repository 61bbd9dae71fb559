//! Evaluates calls and statements.

use kernc_source::Side;
use rustc_hash::FxHashMap;

use super::expr::{BROKEN, NOT_ALLOWED};
use super::memory::{Base, Pointer};
use super::{Evaluator, Frame, MAX_CALL_DEPTH, Outcome, Reason, Value, give_up, refuse};
use crate::decls::{function_definition, function_target, synthesized_kind};
use crate::model::*;

/// How a statement ends.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return,
    /// Statements are passed over until this label.
    Seek(Label),
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn call(
        &mut self,
        frame: &mut Frame<'a>,
        callee: ExprId,
        args: &[ExprId],
        result: Pointer,
        ty: Ty,
    ) -> Outcome<()> {
        let target = if frame.body[callee].is_place() {
            self.place(frame, callee)?.at
        } else {
            self.value(frame, callee)?.pointer()?
        };
        match target.base {
            Base::Static(Addressable::Function(function))
                if self.may_call(function).is_err()
                    && let Some(name) = self.library_name(function) =>
            {
                let value = self.builtin(frame, name, args, ty)?;
                self.write(result.into(), ty, value)
            }
            Base::Static(Addressable::Function(function)) => {
                self.run(frame, function, None, args, Some(result))
            }
            _ => refuse("it calls through a pointer that is no function's"),
        }
    }

    fn may_call(&self, function: Function) -> Outcome<()> {
        let db = self.cx.db;
        let is_constexpr = function.entity().decl(db).specifiers.contains(kernc_hir::Specifiers::CONSTEXPR);
        match *function {
            _ if self.depth >= MAX_CALL_DEPTH => give_up("constant evaluation hit its limit of nested calls"),
            _ if synthesized_kind(db, function).is_some() => Ok(()),
            _ if !is_constexpr && !self.calls_anything => refuse("it calls a function that is not constexpr"),
            FunctionData::Declared(entity)
                if function_definition(db, entity, ()).is_some_and(|it| {
                    self.calls_anything || entity.is_instantiated() || !self.cx.precedes(it.source.item)
                }) && self.cx.function.is_none_or(|own| own.function != function) =>
            {
                Ok(())
            }
            _ => refuse("it calls a function that is not defined yet"),
        }
    }

    /// A new object with this address in it, for `this` or a parameter that is passed by address.
    fn hold(&mut self, address: Pointer) -> Outcome<Pointer> {
        let ty = Ty::void().pointer();
        let holder = self.allocate(ty);
        self.write(holder.into(), ty, Value::Pointer(address)).map(|()| holder)
    }

    /// Runs a function; a constructor on `object`.
    pub(super) fn run(
        &mut self,
        caller: &mut Frame<'a>,
        function: Function,
        object: Option<Pointer>,
        args: &[ExprId],
        result: Option<Pointer>,
    ) -> Outcome<()> {
        self.may_call(function)?;
        // The arguments come first: most calls fail there, and then the body need not be checked.
        let mut objects = Vec::new();
        if let Some(object) = object {
            objects.push(self.hold(object)?);
        }
        for &arg in args {
            let at = self.place(caller, arg)?.at;
            objects.push(if caller.body[arg].is_place() { self.hold(at)? } else { at });
        }
        let db = self.cx.db;
        let side = [self.cx.side, Side::Host]
            .into_iter()
            .find(|&side| function_target(db, function).has_body_on(side));
        let body = crate::body(db, function, side.unwrap_or(Side::Device));
        if let Some(problem) = body.problems.iter().find(|problem| problem.is_error()) {
            let is_reported = problem.site.source.item.is_user() && !function.entity().is_instantiated();
            return Err(Reason {
                is_limit: false,
                site: Some(problem.site),
                why: if is_reported { BROKEN } else { "it calls a function that is invalid here" },
            });
        }
        let locals: FxHashMap<_, _> = body.params.iter().copied().zip(objects).collect();
        let mut frame = Frame { body, locals, result, is_outermost: false };
        self.depth += 1;
        let flow = self.block(&mut frame, &body.statements, Flow::Next)?;
        self.depth -= 1;
        match flow {
            Flow::Seek(_) => refuse("it jumps backwards"),
            Flow::Next if result.is_some() && !crate::function_info(db, function).ty.result.is_void() => {
                refuse("it reaches the end of a function without a result")
            }
            _ => Ok(()),
        }
    }

    /// Those of a statement expression, whose locals stay alive for its result.
    pub(super) fn statements(&mut self, frame: &mut Frame<'a>, statements: &'a [Stmt]) -> Outcome<()> {
        match self.sequence(frame, statements, Flow::Next)? {
            Flow::Next => Ok(()),
            _ => refuse("it jumps out of a statement expression"),
        }
    }

    fn block(&mut self, frame: &mut Frame<'a>, statements: &'a [Stmt], flow: Flow) -> Outcome<Flow> {
        self.scoped(|this| this.sequence(frame, statements, flow))
    }

    /// `flow` is `Next`, or what to seek.
    fn sequence(&mut self, frame: &mut Frame<'a>, statements: &'a [Stmt], mut flow: Flow) -> Outcome<Flow> {
        for statement in statements {
            flow = self.statement(frame, statement, flow)?;
            if !matches!(flow, Flow::Next | Flow::Seek(_)) {
                break;
            }
        }
        Ok(flow)
    }

    fn statement(&mut self, frame: &mut Frame<'a>, statement: &'a Stmt, flow: Flow) -> Outcome<Flow> {
        let is_running = flow == Flow::Next;
        Ok(match *statement {
            Stmt::Label(label) if flow == Flow::Seek(label) => Flow::Next,
            Stmt::Block(ref statements) => self.block(frame, statements, flow)?,
            Stmt::Local(local, init) => {
                let declared = &frame.body[local];
                if declared.destructor.is_some() {
                    return refuse("it makes an object with a destructor");
                }
                let object = self.allocate(declared.ty);
                frame.locals.insert(local, object);
                init.filter(|_| is_running)
                    .map_or(Ok(()), |init| self.build(frame, init, object))
                    .map(|()| flow)?
            }
            Stmt::If(condition, ref then, ref otherwise) if is_running => {
                let taken = if self.truth(frame, condition)? { then } else { otherwise };
                self.block(frame, taken, flow)?
            }
            Stmt::If(_, ref then, ref otherwise) => match self.block(frame, then, flow)? {
                still if still == flow => self.block(frame, otherwise, flow)?,
                other => other,
            },
            Stmt::Loop { condition, step, ref body, test_first, .. } => {
                let (mut flow, mut is_tested) = (flow, test_first && is_running);
                loop {
                    self.step()?;
                    if let Some(condition) = condition.filter(|_| is_tested)
                        && !self.scoped(|this| this.truth(frame, condition))?
                    {
                        break Flow::Next;
                    }
                    match self.block(frame, body, flow)? {
                        Flow::Break => break Flow::Next,
                        Flow::Next | Flow::Continue => {
                            step.map_or(Ok(()), |step| self.scoped(|this| this.discard(frame, step)))?
                        }
                        leaving => break leaving,
                    }
                    (flow, is_tested) = (Flow::Next, true);
                }
            }
            _ if !is_running => flow,
            Stmt::Switch { value, ref cases, default, ref body } => {
                let bits = self.value(frame, value)?.bits()? as i128;
                let value = self.cx.integer(frame.body[value].ty).map_or(bits, |integer| integer.wrap(bits));
                let label = cases
                    .iter()
                    .find(|case| (case.first..=case.last).contains(&value))
                    .map(|case| case.label)
                    .or(default);
                match label.map_or(Ok(Flow::Next), |label| self.block(frame, body, Flow::Seek(label)))? {
                    Flow::Break => Flow::Next,
                    other => other,
                }
            }
            Stmt::Expr(expr) => self.scoped(|this| this.discard(frame, expr)).map(|()| flow)?,
            Stmt::Label(_) | Stmt::At { .. } => flow,
            Stmt::Defer { only_on_throw: true, .. } => Flow::Next,
            Stmt::Defer { .. } | Stmt::Try { .. } => {
                return refuse(NOT_ALLOWED);
            }
            Stmt::Goto(label) => Flow::Seek(label),
            Stmt::Break => Flow::Break,
            Stmt::Continue => Flow::Continue,
            Stmt::Return(value) => value
                .zip(frame.result)
                .map_or(Ok(()), |(value, to)| self.build(frame, value, to))
                .map(|()| Flow::Return)?,
            Stmt::Static { .. } => return refuse("it initializes a static variable"),
        })
    }
}
