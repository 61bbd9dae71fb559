//! Initializing static variables at run time, by the C++ ABI's guards and exit handlers.

use kernc_intern::sym;
use kernc_ir::{AddressSpace, AtomicOp, Global, Linkage, MemoryScope, Op, Ordering, Predicate, Type};
use kernc_sema::{self as sema, ExprId, ExprKind, Function, Storage, Variable, VariableInfo};

use crate::cleanups::Action;
use crate::function::Lowering;
use crate::places::Place;
use crate::{function_symbol, mangle, variable_symbol};

impl Lowering<'_> {
    pub fn start_static(
        &mut self,
        variable: Variable,
        init: Option<ExprId>,
        finalizer: Option<Function>,
        once: bool,
    ) {
        let init = init.filter(|&init| self.body[init].kind != ExprKind::Uninitialized);
        if init.is_none() && finalizer.is_none() {
            return;
        }
        if !self.cx.is_host() {
            return self
                .unsupported("dynamic initialization of a static variable is not supported in device code");
        }
        let info = sema::variable_info(self.cx.db, variable);
        let per_thread = info.storage == Storage::Thread;
        let start = |this: &mut Self| {
            if let Some(init) = init {
                let place = this.variable(variable);
                this.full_expression(|this| this.build(&place, init));
            }
            if let Some(finalizer) = finalizer {
                this.at_exit(finalizer, per_thread);
            }
        };
        if !once {
            return start(self);
        }
        let guard = self.guard(variable, info);
        let load = Op::Atomic(AtomicOp::Load, Ordering::Acquire, MemoryScope::System);
        let state = self.builder.push(load, &[guard.pointer], Type::I8);
        let zero = self.builder.int(Type::I8, 0);
        let is_fresh = self.builder.compare(Predicate::Eq, state, zero);
        self.when(is_fresh, |this| {
            if per_thread {
                start(this);
                return this.set_flag(&guard, true);
            }
            let turn = this.builder.call(sym!("__cxa_guard_acquire"), &[guard.pointer], Type::I32);
            let is_first = this.is_nonzero(turn);
            this.when(is_first, |this| {
                this.on_throw(Action::Call(sym!("__cxa_guard_abort"), Some(guard.pointer)), start);
                this.builder.call(sym!("__cxa_guard_release"), &[guard.pointer], Type::VOID);
            });
        });
    }

    /// Eight bytes, of which the first is set once the variable is initialized.
    fn guard(&mut self, variable: Variable, info: &VariableInfo) -> Place {
        let name = mangle::derived("GV", variable_symbol(self.cx.db, variable));
        let linkage = if info.linkage == Linkage::External { Linkage::Internal } else { info.linkage };
        let thread_local = info.storage == Storage::Thread;
        self.globals.add(Global {
            linkage,
            thread_local,
            ..Global::zeroed(name, AddressSpace::Generic, 8, 8)
        });
        let address = if thread_local { Op::ThreadLocalAddress(name) } else { Op::Address(name) };
        Place::new(self.builder.push(address, &[], Type::PTR), 8)
    }

    fn at_exit(&mut self, finalizer: Function, per_thread: bool) {
        let args = [
            self.builder.push(Op::Address(function_symbol(self.cx.db, finalizer)), &[], Type::PTR),
            self.builder.int(Type::PTR, 0),
            self.builder.push(Op::Address(sym!("__dso_handle")), &[], Type::PTR),
        ];
        let register = if per_thread { sym!("__cxa_thread_atexit") } else { sym!("__cxa_atexit") };
        self.builder.call(register, &args, Type::I32);
    }
}
