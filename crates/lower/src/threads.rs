//! Initializing the `thread_local` variables outside functions, by the C++ ABI.
//!
//! One function runs all of a unit's initializers, when a thread first uses any of those variables.
//! Other units know it by a `_ZTH` name for each variable, which is undefined if there is nothing to run.

use kernc_intern::{Symbol, sym};
use kernc_ir::{
    self as ir, Access, AddressSpace, Builder, Global, Linkage, Op, Predicate, Signature, Terminator, Type,
};
use kernc_sema::{self as sema, Function, FunctionData, Variable};
use kernc_source::Db;

use crate::function::Lowering;
use crate::{Lowered, function_symbol, mangle, variable_symbol};

fn own_thread_start() -> Symbol {
    sym!("kernc.thread_start")
}

/// The function that initializes a variable of this unit. An inline variable or a template's is in no
/// order with the others, and has a guard of its own.
pub fn defined_thread_start(db: &dyn Db, variable: Variable) -> Symbol {
    match sema::variable_info(db, variable).linkage {
        Linkage::Shared => function_symbol(db, Function::intern(FunctionData::Initializer(variable))),
        _ => own_thread_start(),
    }
}

/// For the variable with this link name.
pub fn thread_start_of(variable: Symbol) -> Symbol {
    mangle::derived("TH", variable)
}

/// The function that runs the unit's ordered initializers.
pub fn lower_thread_start(initializers: &[Symbol]) -> Lowered<ir::Function> {
    let guard = Global {
        thread_local: true,
        ..Global::zeroed(sym!("kernc.thread_started"), AddressSpace::Generic, 1, 1)
    };
    let signature = Signature::plain([], Type::VOID);
    let mut definition = ir::Function::new(own_thread_start(), Linkage::Internal, signature);
    let [run, done] = std::array::from_fn(|_| definition.add_block());
    definition[done].terminator = Terminator::Return(None);

    let mut builder = Builder::new(&mut definition);
    let address = builder.push(Op::ThreadLocalAddress(guard.name), &[], Type::PTR);
    let (state, set) = (builder.load(Type::I8, address, Access::aligned(1)), builder.int(Type::I8, 1));
    let has_started = builder.compare(Predicate::Eq, state, set);
    builder.branch(has_started, done, run);
    // An initializer may use the variables too, so the guard is set first.
    builder.block = run;
    builder.store(address, set, Access::aligned(1));
    for &initializer in initializers {
        builder.call(initializer, &[], Type::VOID);
    }
    builder.jump(done, &[]);
    Lowered::new(definition, vec![guard])
}

impl Lowering<'_> {
    /// Before any use of a `thread_local` variable.
    pub fn start_thread(&mut self, variable: Variable) {
        let db = self.cx.db;
        let call = |this: &mut Self, name| {
            this.builder.call(name, &[], Type::VOID);
            this.catch_from(None);
        };
        if !sema::needs_thread_start(db, variable) {
            return;
        }
        if sema::variable_info(db, variable).is_defined {
            let is_own = matches!(*self.owner, FunctionData::Initializer(own) | FunctionData::Finalizer(own) if own == variable);
            if !is_own {
                call(self, defined_thread_start(db, variable));
            }
            return;
        }
        let name = thread_start_of(variable_symbol(db, variable));
        let address = self.builder.push(Op::Address(name), &[], Type::PTR);
        let exists = self.is_nonzero(address);
        self.when(exists, |this| call(this, name));
    }
}
