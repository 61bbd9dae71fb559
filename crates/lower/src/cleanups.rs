//! Lifetimes: which objects are alive at each point, and destroying them on the way out.
//!
//! Every object with a destructor is on one stack from the moment that it is complete, and each
//! way out of a scope emits the part of the stack that it leaves. What matters only to an exception
//! is on that stack too.

use kernc_intern::Symbol;
use kernc_ir::{Block, Catch, Predicate, Type, Value};
use kernc_sema::{Arithmetic, ExprId, Function, LocalId, Stmt, Ty};

use crate::exceptions::Pad;
use crate::function::Lowering;
use crate::function_symbol;
use crate::places::Place;

#[derive(Clone)]
pub(crate) struct Cleanup {
    pub action: Action,
    until: Until,
    /// The code that an exception runs from here down, once some call has needed it.
    pub pad: Option<Pad>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Until {
    FullExpression,
    Block,
    /// It is dropped at the end of its block, and only an exception runs it.
    Thrown,
}

#[derive(Clone)]
pub(crate) enum Action {
    /// For an object that may not have been built, `flag` is a byte that is set while it is alive.
    Destroy {
        object: Place,
        ty: Ty,
        destructor: Function,
        flag: Option<Place>,
    },
    /// Destroys the objects of type `ty` from `first` to before the address `end`.
    DestroyRange {
        first: Place,
        end: Value,
        ty: Ty,
        destructor: Function,
    },
    Evaluate(ExprId),
    /// Of a function of the C++ runtime.
    Call(Symbol, Option<Value>),
    /// A `try` block, and where its handler is chosen.
    Dispatch(Vec<Catch>, Block),
    Terminate,
}

impl Lowering<'_> {
    pub fn defer(&mut self, action: Action, until: Until) {
        self.cleanups.push(Cleanup { action, until, pad: None });
    }

    /// Emits code from which an exception goes through `action`.
    pub fn on_throw<T>(&mut self, action: Action, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.with_throw_actions(|this| {
            this.defer(action, Until::Thrown);
            emit(this)
        })
    }

    /// Afterwards drops what `emit` has deferred for exceptions alone. Its temporaries live on.
    pub fn with_throw_actions<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.cleanups.len();
        let result = emit(self);
        self.take_out(depth, Until::Thrown);
        result
    }

    /// Takes the cleanups of one kind out of all but the oldest `depth`.
    fn take_out(&mut self, depth: usize, until: Until) -> Vec<Cleanup> {
        let moved = self.cleanups[depth..].iter_mut().skip_while(|cleanup| cleanup.until != until);
        moved.for_each(|cleanup| cleanup.pad = None);
        self.cleanups.extract_if(depth.., |cleanup| cleanup.until == until).collect()
    }

    pub fn undoing_destructor(&self, ty: Ty) -> Option<Function> {
        self.body.undoing_destructors.iter().find(|known| known.0 == ty.unqualified()).map(|known| known.1)
    }

    /// Call this once the local is built.
    pub fn start_life(&mut self, local: LocalId, extended: bool) {
        let Some(destructor) = self.body[local].destructor else { return };
        let flag = self.is_conditional.then(|| {
            let flag = self.slot(1, 1);
            self.at_entry(|this| this.set_flag(&flag, false));
            self.set_flag(&flag, true);
            flag
        });
        let action = Action::Destroy { object: self.local(local), ty: self.body[local].ty, destructor, flag };
        self.defer(action, if extended { Until::Block } else { Until::FullExpression });
    }

    pub fn set_flag(&mut self, flag: &Place, to: bool) {
        let value = self.builder.int(Type::I8, to.into());
        self.builder.store(flag.pointer, value, flag.access);
    }

    pub fn perform(&mut self, action: &Action) {
        match *action {
            Action::Destroy { ref object, ty, destructor, flag: None } => {
                self.destroy(object, ty, destructor)
            }
            Action::Destroy { ref object, ty, destructor, flag: Some(ref flag) } => {
                let state = self.load(flag, Arithmetic::Bool.into());
                let is_alive = self.is_nonzero(state);
                self.when(is_alive, |this| {
                    // The expression may be evaluated again, and then skip the object.
                    this.set_flag(flag, false);
                    this.destroy(object, ty, destructor);
                });
            }
            Action::DestroyRange { ref first, end, ty, destructor } => {
                self.destroy_range(first, end, ty, destructor)
            }
            Action::Evaluate(expr) => self.full_expression(|this| this.discard(expr)),
            Action::Call(name, argument) => {
                self.builder.call(name, argument.as_slice(), Type::VOID);
                self.catch_from(None);
            }
            Action::Dispatch(..) | Action::Terminate => unreachable!("these end an exception's way"),
        }
    }

    /// Ends all but the oldest `depth`, the last first. If one throws, those before it still run.
    fn clean_up(&mut self, depth: usize) {
        while self.cleanups.len() > depth
            && let Some(cleanup) = self.cleanups.pop()
        {
            match self.returned.take() {
                Some(result) if cleanup.until != Until::Thrown => {
                    self.on_throw(result.clone(), |this| this.perform(&cleanup.action));
                    self.returned = Some(result);
                }
                None if cleanup.until != Until::Thrown => self.perform(&cleanup.action),
                returned => self.returned = returned,
            }
        }
    }

    fn end_temporaries(&mut self, temporaries: Vec<Cleanup>) {
        let depth = self.cleanups.len();
        self.cleanups.extend(temporaries);
        self.clean_up(depth);
    }

    /// For a jump: destroys all but the oldest `depth` objects, which other paths still have.
    pub fn unwind_to(&mut self, depth: usize) {
        let left = self.cleanups.get(depth..).unwrap_or_default().to_vec();
        self.clean_up(depth);
        self.cleanups.extend(left);
    }

    pub fn destroy(&mut self, object: &Place, ty: Ty, destructor: Function) {
        if ty.is_array() {
            let end = self.builder.offset(object.pointer, self.cx.size_of(ty) as i64);
            return self.destroy_range(object, end, ty.innermost(), destructor);
        }
        let address = self.address(object, Type::PTR);
        self.builder.call(function_symbol(self.cx.db, destructor), &[address], Type::VOID);
        self.catch_from(Some(destructor));
    }

    fn destroy_range(&mut self, first: &Place, end: Value, ty: Ty, destructor: Function) {
        let [test, next, done] = std::array::from_fn(|_| self.new_block());
        let past = self.builder.function.add_param(test, self.builder.ty(end));
        self.builder.jump(test, &[end]);
        self.builder.block = test;
        let goes_on = self.builder.compare(Predicate::Ne, past, first.pointer);
        self.builder.branch(goes_on, next, done);

        self.builder.block = next;
        let stride = self.cx.size_of(ty);
        let last = self.builder.offset(past, -(stride as i64));
        let rest = Action::DestroyRange { first: first.clone(), end: last, ty, destructor };
        self.on_throw(rest, |this| this.destroy(&first.moved(last, stride), ty, destructor));
        self.builder.jump(test, &[last]);
        self.builder.block = done;
    }

    pub fn scope<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.lexical_scope(|this| {
            let depth = this.cleanups.len();
            let result = emit(this);
            this.clean_up(depth);
            result
        })
    }

    /// Emits a full expression, and returns the temporaries that end with it.
    fn with_temporaries<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> (T, Vec<Cleanup>) {
        let depth = self.cleanups.len();
        let outer = std::mem::take(&mut self.is_conditional);
        let result = emit(self);
        self.is_conditional = outer;
        (result, self.take_out(depth, Until::FullExpression))
    }

    pub fn full_expression<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (result, temporaries) = self.with_temporaries(emit);
        self.end_temporaries(temporaries);
        result
    }

    /// Evaluates a full expression, and returns the blocks where it was true and where it was false.
    pub fn full_condition(&mut self, condition: ExprId) -> [Block; 2] {
        self.stop_at(self.body[condition].site);
        let [yes, no] = std::array::from_fn(|_| self.new_block());
        let ((), temporaries) = self.with_temporaries(|this| this.branch(condition, yes, no));
        [yes, no].map(|block| {
            self.builder.block = block;
            self.end_temporaries(temporaries.clone());
            self.builder.block
        })
    }

    pub fn statement_expression<T>(&mut self, statements: &[Stmt], result: impl FnOnce(&mut Self) -> T) -> T {
        self.scope(|this| {
            statements.iter().for_each(|statement| this.statement(statement));
            this.full_expression(result)
        })
    }
}
