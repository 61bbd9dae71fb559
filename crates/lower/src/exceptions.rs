//! Throwing and catching, by the Itanium ABI. Only the host's C++ code unwinds.
//!
//! Each cleanup has at most one landing pad, which performs it and goes on to the pad of the one
//! before. So the code grows with the number of objects, however many calls can throw.

use kernc_intern::{Symbol, sym};
use kernc_ir::{Access, Block, Catch, Op, Predicate, Terminator, Type, Value};
use kernc_sema::{self as sema, ExprKind, Function, Handler, Stmt, Thrown};

use crate::cleanups::{Action, Until};
use crate::function::Lowering;
use crate::places::Place;
use crate::{function_symbol, variable_symbol};

/// Where an exception goes from some point of the function.
#[derive(Clone)]
pub(crate) struct Pad {
    block: Block,
    /// What the `try` blocks around that point catch, from the inside out.
    catches: Vec<Catch>,
}

/// What all of a function's landing pads share. Each is made on first use.
#[derive(Default)]
pub(crate) struct Unwinding {
    landing: Option<Value>,
    resume: Option<Block>,
    terminate: Option<Block>,
}

impl Lowering<'_> {
    fn unwinds(&self) -> bool {
        self.cx.is_host() && self.cx.dialect.is_cxx()
    }

    fn never_throws(&mut self, callee: Symbol) {
        let known = &mut self.builder.function.non_throwing;
        if !known.contains(&callee) {
            known.push(callee);
        }
    }

    /// Of a function of the C++ runtime that does not throw.
    fn call_runtime(&mut self, name: Symbol, args: &[Value], result: Type) -> Value {
        self.never_throws(name);
        self.builder.call(name, args, result)
    }

    /// At the start of the function.
    pub fn enforce_noexcept(&mut self, function: Function) {
        if self.unwinds() && sema::is_noexcept(self.cx.db, function) {
            self.defer(Action::Terminate, Until::Thrown);
        }
    }

    /// Must follow each call that may throw at once, with its callee if that is known.
    pub fn catch_from(&mut self, callee: Option<Function>) {
        if !self.unwinds() {
            return;
        }
        if let Some(callee) = callee.filter(|&callee| sema::is_noexcept(self.cx.db, callee)) {
            return self.never_throws(function_symbol(self.cx.db, callee));
        }
        if self.cleanups.is_empty() {
            return;
        }
        let (Pad { block, catches }, landing, next) = (self.pad(), self.landing(), self.new_block());
        self.builder.terminate(Terminator::Invoke { landing, catches, targets: [next.into(), block.into()] });
        self.builder.block = next;
    }

    fn landing(&mut self) -> Value {
        let landing = self.unwinding.landing.unwrap_or_else(|| self.slot(16, 8).pointer);
        *self.unwinding.landing.insert(landing)
    }

    fn exception(&mut self) -> Value {
        let landing = self.landing();
        self.builder.load(Type::PTR, landing, Access::aligned(8))
    }

    /// A new block with what `emit` makes, which must terminate it.
    fn aside(&mut self, emit: impl FnOnce(&mut Self)) -> Block {
        let block = self.new_block();
        let current = std::mem::replace(&mut self.builder.block, block);
        emit(self);
        self.builder.block = current;
        block
    }

    /// Where an exception goes from here.
    fn pad(&mut self) -> Pad {
        let mut stack = std::mem::take(&mut self.cleanups);
        let known = stack.iter().rposition(|cleanup| cleanup.pad.is_some()).map_or(0, |index| index + 1);
        let mut pad = stack[..known].last().and_then(|cleanup| cleanup.pad.clone());
        for cleanup in &mut stack[known..] {
            pad = Some(self.pad_for(&cleanup.action, pad));
            cleanup.pad.clone_from(&pad);
        }
        self.cleanups = stack;
        pad.unwrap_or_else(|| self.resume())
    }

    fn pad_for(&mut self, action: &Action, outer: Option<Pad>) -> Pad {
        match (action, outer) {
            (Action::Terminate, _) => self.terminate(),
            (Action::Dispatch(own, block), outer) => {
                let outer = outer.filter(|_| own.last() != Some(&None)).map(|outer| outer.catches);
                Pad {
                    block: *block,
                    catches: own.iter().copied().chain(outer.into_iter().flatten()).collect(),
                }
            }
            // Nothing need be destroyed on the way to `std::terminate`.
            (_, Some(outer)) if Some(outer.block) == self.unwinding.terminate => outer,
            (_, outer) => {
                let outer = outer.unwrap_or_else(|| self.resume());
                let block = self.aside(|this| {
                    this.on_throw(Action::Terminate, |this| this.perform(action));
                    this.builder.jump(outer.block, &[]);
                });
                Pad { block, ..outer }
            }
        }
    }

    fn resume(&mut self) -> Pad {
        let landing = self.landing();
        let block = self
            .unwinding
            .resume
            .unwrap_or_else(|| self.aside(|this| this.builder.terminate(Terminator::Resume(landing))));
        Pad { block: *self.unwinding.resume.insert(block), catches: Vec::new() }
    }

    fn terminate(&mut self) -> Pad {
        let block = self.unwinding.terminate.unwrap_or_else(|| {
            self.aside(|this| {
                // The exception counts as caught, so the handler can tell what it was.
                let exception = this.exception();
                this.call_runtime(sym!("__cxa_begin_catch"), &[exception], Type::PTR);
                this.call_runtime(sym!("_ZSt9terminatev"), &[], Type::VOID);
            })
        });
        Pad { block: *self.unwinding.terminate.insert(block), catches: vec![None] }
    }

    pub fn throw(&mut self, thrown: Option<Thrown>) {
        if let Some(Thrown { value, type_info, destructor }) = thrown {
            let ty = self.body[value].ty;
            let size = self.builder.int(Type::I64, self.cx.size_of(ty).into());
            let object = self.call_runtime(sym!("__cxa_allocate_exception"), &[size], Type::PTR);
            let (place, free) = (Place::new(object, self.cx.align_of(ty)), sym!("__cxa_free_exception"));
            self.on_throw(Action::Call(free, Some(object)), |this| this.build(&place, value));
            let destructor =
                destructor.map_or(Op::Const(0), |it| Op::Address(function_symbol(self.cx.db, it)));
            let args =
                [object, self.variable(type_info).pointer, self.builder.push(destructor, &[], Type::PTR)];
            self.builder.call(sym!("__cxa_throw"), &args, Type::VOID);
        } else {
            self.builder.call(sym!("__cxa_rethrow"), &[], Type::VOID);
        }
        self.catch_from(None);
        self.end_block(Terminator::Unreachable);
    }

    pub fn try_block(&mut self, body: &[Stmt], handlers: &[Handler]) {
        let [dispatch, done] = std::array::from_fn(|_| self.new_block());
        let name = |handler: &Handler| handler.type_info.map(|it| variable_symbol(self.cx.db, it));
        let catches: Vec<Catch> = handlers.iter().map(name).collect();
        self.on_throw(Action::Dispatch(catches.clone(), dispatch), |this| this.block(body));
        self.builder.jump(done, &[]);

        self.builder.block = dispatch;
        let (exception, landing) = (self.exception(), self.landing());
        let selector = self.builder.offset(landing, 8);
        let selector = self.builder.load(Type::I32, selector, Access::aligned(8));
        for (handler, catch) in handlers.iter().zip(catches) {
            let [chosen, other] = std::array::from_fn(|_| self.new_block());
            if let Some(name) = catch {
                let own = self.builder.push(Op::Selector(name), &[], Type::I32);
                let matches = self.builder.compare(Predicate::Eq, selector, own);
                self.builder.branch(matches, chosen, other);
            } else {
                self.builder.jump(chosen, &[]);
            }
            self.builder.block = chosen;
            self.scope(|this| this.handler(handler, exception));
            self.builder.jump(done, &[]);
            self.builder.block = other;
        }
        let outer = self.pad().block;
        self.builder.jump(outer, &[]);
        self.builder.block = done;
    }

    fn handler(&mut self, handler: &Handler, exception: Value) {
        let receive = |this: &mut Self, from| {
            let pointer = this.call_runtime(from, &[exception], Type::PTR);
            let caught = this.local(handler.caught);
            this.builder.store(caught.pointer, pointer, caught.access);
            if let Some((local, value)) = handler.parameter {
                let place = this.local(local);
                this.on_throw(Action::Terminate, |this| {
                    this.full_expression(|this| this.build(&place, value))
                });
            }
        };
        // The exception is not caught until the parameter's constructor has returned.
        if handler
            .parameter
            .is_some_and(|(_, value)| matches!(self.body[value].kind, ExprKind::Construct { .. }))
        {
            receive(self, sym!("__cxa_get_exception_ptr"));
            self.call_runtime(sym!("__cxa_begin_catch"), &[exception], Type::PTR);
        } else {
            receive(self, sym!("__cxa_begin_catch"));
        }
        self.defer(Action::Call(sym!("__cxa_end_catch"), None), Until::Block);
        if let Some((local, _)) = handler.parameter {
            self.declare_local(local);
            self.start_life(local, true);
        }
        self.block(&handler.body);
    }
}
