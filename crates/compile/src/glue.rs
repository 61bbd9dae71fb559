//! The small native functions that no source defines. Most start a program and register its device code.

use kernc_intern::{Symbol, sym};
use kernc_ir::{
    self as ir, Access, AddressSpace, Builder, Global, Linkage, Op, Predicate, Signature, Terminator, Type,
    Value,
};
use kernc_lower::{self as lower, Lowered};
use kernc_native::Code;
use kernc_source::Db;
use rustc_hash::FxHashMap;

use crate::definitions::optimize;
use crate::tables;

/// How the runtime learns of a unit's device code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Registration {
    None,
    OfModule,
    /// A function that the link defines.
    Through(Symbol),
}

/// The unit's first constructor. What it registers to run at exit runs last, in reverse order.
#[salsa::tracked]
pub(crate) fn startup_code(
    _db: &dyn Db,
    registration: Registration,
    managed: Vec<(Symbol, u64)>,
    destructors: Vec<Symbol>,
) -> Code {
    procedure(sym!("kernc.startup"), Linkage::Internal, [], |builder| {
        match registration {
            Registration::None => {}
            Registration::OfModule => register_module(builder),
            Registration::Through(registrar) => call(builder, registrar, &[], Type::VOID),
        }
        for (name, size) in managed {
            let start = address(builder, name);
            let end = builder.offset(start, size as i64);
            call(builder, sym!("__kernc_register_managed"), &[start, end], Type::VOID);
        }
        for destructor in destructors {
            let args = [
                address(builder, destructor),
                builder.int(Type::PTR, 0),
                address(builder, sym!("__dso_handle")),
            ];
            call(builder, sym!("__cxa_atexit"), &args, Type::I32);
        }
    })
}

/// The function that runs these initializers once in each thread, and its guard.
#[salsa::tracked]
pub(crate) fn thread_start_code(_db: &dyn Db, initializers: Vec<Symbol>, _: ()) -> (Code, Vec<Global>) {
    let Lowered { mut definition, globals, .. } = lower::lower_thread_start(&initializers);
    optimize(&mut definition, 0, "lowering");
    (kernc_native::compile(&definition, 0).expect("plain calls always compile"), globals)
}

/// Stands on the CPU device for a function that it never runs.
#[salsa::tracked]
pub(crate) fn refused_code(_db: &dyn Db, name: Symbol, _: ()) -> Code {
    procedure(kernc_simt::cpu_symbol(name), Linkage::Internal, [Type::PTR], |_| {})
}

/// Where a unit's object keeps the address of a stub or a stand-in: an array, and an offset in it.
pub(crate) type HostAddress = (Symbol, i64);

/// The function that registers a device link's module when it is first called. Stubs and stand-ins may be
/// local to their objects, so it also takes over the relocations in `globals` that name them.
pub(crate) fn link_registration(
    globals: &mut Vec<Global>,
    host_addresses: &FxHashMap<Symbol, HostAddress>,
) -> Code {
    let is_done = sym!("kernc.is_registered");
    globals.push(Global::zeroed(is_done, AddressSpace::Generic, 8, 8));
    procedure(sym!("kernc.register"), Linkage::Internal, [], |builder| {
        let access = Access::aligned(8);
        let field = |builder: &mut Builder, (name, offset)| {
            let start = address(builder, name);
            builder.offset(start, offset)
        };
        let flag = address(builder, is_done);
        let (value, one) = (builder.load(Type::I64, flag, access), builder.int(Type::I64, 1));
        let is_set = builder.compare(Predicate::Eq, value, one);
        let [done, first] = [(); 2].map(|()| builder.function.add_block());
        builder.branch(is_set, done, first);
        builder.block = done;
        builder.terminate(Terminator::Return(None));
        builder.block = first;
        builder.store(flag, one, access);
        for global in globals {
            for relocation in global.relocations.extract_if(.., |it| host_addresses.contains_key(&it.target))
            {
                global.read_only = false;
                let entry = field(builder, host_addresses[&relocation.target]);
                let target = builder.load(Type::PTR, entry, access);
                let target = builder.offset(target, relocation.addend);
                let pointer = field(builder, (global.name, relocation.offset as i64));
                builder.store(pointer, target, access);
            }
        }
        register_module(builder);
    })
}

/// The function of this `name` that a linked unit's constructor calls, and that calls `registration`.
pub(crate) fn registrar(name: Symbol, registration: Symbol) -> Code {
    procedure(name, Linkage::External, [], |builder| call(builder, registration, &[], Type::VOID))
}

/// A function without a result.
fn procedure(
    name: Symbol,
    linkage: Linkage,
    params: impl IntoIterator<Item = Type>,
    build: impl FnOnce(&mut Builder),
) -> Code {
    let mut function = ir::Function::new(name, linkage, Signature::plain(params, Type::VOID));
    let mut builder = Builder::new(&mut function);
    build(&mut builder);
    builder.terminate(Terminator::Return(None));
    kernc_native::compile(&function, 0).expect("loads, stores and calls always compile")
}

fn register_module(builder: &mut Builder) {
    let module = address(builder, tables::module_symbol());
    call(builder, sym!("__kernc_register_module"), &[module], Type::VOID);
}

fn address(builder: &mut Builder, name: Symbol) -> Value {
    builder.push(Op::Address(name), &[], Type::PTR)
}

fn call(builder: &mut Builder, name: Symbol, pointers: &[Value], result: Type) {
    let signature = Signature::plain(pointers.iter().map(|_| Type::PTR), result);
    builder.push(Op::Call(name, Box::new(signature)), pointers, result);
}
