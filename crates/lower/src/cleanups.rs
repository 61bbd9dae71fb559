//! Lifetimes: which objects are alive at each point, and destroying them on the way out.
//!
//! Every object with a destructor is on one stack from the moment that it is complete, and each
//! way out of a scope emits the part of the stack that it leaves. An unwinding edge is one more
//! such way out.

use kernc_ir::{Block, Type};
use kernc_sema::{Arithmetic, ExprId, Function, LocalId, Stmt, Ty};

use crate::calls::call_simple;
use crate::function::Lowering;
use crate::function_symbol;
use crate::places::Place;

#[derive(Clone)]
pub(crate) struct Cleanup {
    local: LocalId,
    destructor: Function,
    /// For an object that may not have been built, a byte that is set while it is alive.
    flag: Option<Place>,
    /// Whether it lasts to the end of the block, rather than of the full expression.
    extended: bool,
}

impl Lowering<'_> {
    /// Call this once the local is built.
    pub fn start_life(&mut self, local: LocalId, extended: bool) {
        let Some(destructor) = self.body[local].destructor else { return };
        let flag = self.is_conditional.then(|| {
            let flag = self.slot(1, 1);
            self.at_entry(|this| this.set_flag(&flag, false));
            self.set_flag(&flag, true);
            flag
        });
        self.cleanups.push(Cleanup { local, destructor, flag, extended });
    }

    pub fn set_flag(&mut self, flag: &Place, to: bool) {
        let value = self.builder.int(Type::I8, to.into());
        self.builder.store(flag.pointer, value, flag.access);
    }

    /// Destroys these objects, the last first.
    pub fn clean_up(&mut self, cleanups: &[Cleanup]) {
        for cleanup in cleanups.iter().rev() {
            let (object, ty) = (self.local(cleanup.local), self.body[cleanup.local].ty);
            let Some(flag) = &cleanup.flag else {
                self.destroy(&object, ty, cleanup.destructor);
                continue;
            };
            let state = self.load(flag, Arithmetic::Bool.into());
            let is_alive = self.is_nonzero(state);
            self.when(is_alive, |this| {
                // The expression may be evaluated again, and then skip the object.
                this.set_flag(flag, false);
                this.destroy(&object, ty, cleanup.destructor);
            });
        }
    }

    /// For a jump: destroys all but the oldest `depth` objects, which other paths still have.
    pub fn unwind_to(&mut self, depth: usize) {
        let left = self.cleanups[depth..].to_vec();
        self.clean_up(&left);
    }

    pub fn destroy(&mut self, object: &Place, ty: Ty, destructor: Function) {
        let name = function_symbol(self.cx.db, destructor);
        self.for_each(object, ty.innermost(), ty.element_count(), true, |this, element| {
            let address = this.address(element, Type::PTR);
            call_simple(&mut this.builder, name, &[address], Type::VOID);
        });
    }

    pub fn scope<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.cleanups.len();
        let result = emit(self);
        let ended = self.cleanups.split_off(depth);
        self.clean_up(&ended);
        result
    }

    /// Emits a full expression, and returns the temporaries that end with it.
    fn with_temporaries<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> (T, Vec<Cleanup>) {
        let depth = self.cleanups.len();
        let outer = std::mem::take(&mut self.is_conditional);
        let result = emit(self);
        self.is_conditional = outer;
        (result, self.cleanups.extract_if(depth.., |cleanup| !cleanup.extended).collect())
    }

    pub fn full_expression<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (result, temporaries) = self.with_temporaries(emit);
        self.clean_up(&temporaries);
        result
    }

    /// Evaluates a full expression, and returns the blocks where it was true and where it was false.
    pub fn full_condition(&mut self, condition: ExprId) -> [Block; 2] {
        let [yes, no] = std::array::from_fn(|_| self.new_block());
        let ((), temporaries) = self.with_temporaries(|this| this.branch(condition, yes, no));
        [yes, no].map(|block| {
            self.builder.block = block;
            self.clean_up(&temporaries);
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
