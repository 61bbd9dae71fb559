//! Turns one function of kernc's IR into Cranelift's.
//!
//! `Bool` becomes an `i8` of 0 or 1, and a pointer an `i64`. Cranelift has no arithmetic for `F16`
//! and `F80`, so their values are their bits, in an `i16` and an `i128`.

mod alloca;
mod arithmetic;
mod atomic;
mod call;
mod control;
mod convert;
mod half;
mod marks;
mod math;
mod memory;
mod order;
mod unwind;
mod variadic;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::EntityRef;
use cranelift_codegen::entity::packed_option::ReservedValue;
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{self as clif, InsertBuilder, InstBuilder, MemFlagsData, types};
use kernc_intern::Symbol;
use kernc_ir::{Function, Inst, Intrinsic, Op, Scalar, Terminator, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::abi::Layout;
use crate::code::Referent;
use crate::dwarf::Mapper;
use crate::exceptions::Catches;
use crate::stub::Stub;
use call::Callee;
pub use math::exact_name;

type Result<T> = std::result::Result<T, String>;
type Values = SmallVec<[clif::Value; 8]>;

const I128: Type = Type::scalar(Scalar::I128);
const F16: Type = Type::scalar(Scalar::F16);
const F80: Type = Type::scalar(Scalar::F80);

/// Fills the empty `output`. Its external names are indexes into the list that this returns.
pub fn translate(
    function: &Function,
    output: &mut clif::Function,
) -> Result<(Vec<Referent>, Catches, Option<Mapper>)> {
    if function.insts.iter().any(|inst| inst.ty.is_vector()) {
        return Err("vector types are not supported in x86-64 code".into());
    }
    let mut translator = Translator {
        function,
        layout: &Layout::new(&function.signature),
        blocks: function.blocks.iter().map(|_| output.dfg.make_block()).collect(),
        cursor: FuncCursor::new(output),
        values: vec![clif::Value::reserved_value(); function.insts.len()],
        homes: calls_setjmp(function).then(|| vec![None; function.insts.len()]),
        slots: vec![None; function.slots.len()],
        referents: Vec::new(),
        addresses: FxHashMap::default(),
        names: FxHashMap::default(),
        saved_registers: None,
        allocations: None,
        catches: Catches::default(),
        pad: None,
        mapper: Mapper::new(function),
        mark_slot: None,
    };
    translator.body()?;
    Ok((translator.referents, translator.catches, translator.mapper))
}

/// Whether it calls a function that can return a second time.
pub fn calls_setjmp(function: &Function) -> bool {
    function.insts.iter().any(|inst| inst.op.returns_twice())
}

struct Translator<'a> {
    function: &'a Function,
    /// Of the function's own arguments.
    layout: &'a Layout,
    cursor: FuncCursor<'a>,
    blocks: Vec<clif::Block>,
    values: Vec<clif::Value>,
    /// Around `setjmp` each value lives in a slot of its own, as `longjmp` restores neither the
    /// caller-saved registers nor the spill slots, which are reused.
    homes: Option<Vec<Option<clif::StackSlot>>>,
    slots: Vec<Option<clif::StackSlot>>,
    referents: Vec<Referent>,
    names: FxHashMap<Referent, clif::ExternalName>,
    /// Keyed by whether it is thread-local too.
    addresses: FxHashMap<(Symbol, bool), clif::GlobalValue>,
    /// Where a variadic function keeps its argument registers.
    saved_registers: Option<clif::StackSlot>,
    /// Holds the head of the list of `alloca` blocks.
    allocations: Option<clif::StackSlot>,
    catches: Catches,
    pad: Option<unwind::Pad>,
    mapper: Option<Mapper>,
    /// What each statement's first instruction writes to.
    mark_slot: Option<clif::StackSlot>,
}

impl<'a> Translator<'a> {
    fn body(&mut self) -> Result<()> {
        let function = self.function;
        for (index, (block, placement)) in
            function.blocks.iter().zip(order::place_blocks(function)).enumerate()
        {
            self.enter(self.blocks[index]);
            if placement.is_cold {
                self.cursor.func.layout.set_cold(self.blocks[index]);
            }
            if index == Function::ENTRY.index() {
                self.receive_arguments();
                self.start_allocations();
            } else {
                self.locate(|mapper| Some(mapper.of_block(function, block)));
                for &param in &block.params {
                    let value = self.add_param(self.blocks[index], value_type(function[param].ty));
                    self.set(param, value);
                }
            }
            if let Terminator::Invoke { landing, catches, targets } = &block.terminator
                && let [before @ .., call] = &block.insts[..]
            {
                before.iter().try_for_each(|&value| self.define(value))?;
                self.locate(|mapper| mapper.of_instruction(function, *call));
                self.invoke(*call, *landing, catches, targets)?;
            } else {
                block.insts.iter().try_for_each(|&value| self.define(value))?;
                self.end_block(&block.terminator, placement);
            }
        }
        Ok(())
    }

    fn define(&mut self, value: Value) -> Result<()> {
        let function = self.function;
        if function[value].op.is_mark() {
            self.mark(value);
            return Ok(());
        }
        self.locate(|mapper| mapper.of_instruction(function, value));
        if let Some(result) = self.instruction(&function[value])? {
            self.set(value, result);
        }
        Ok(())
    }

    fn instruction(&mut self, inst: &Inst) -> Result<Option<clif::Value>> {
        let args = self.get_all(&inst.args);
        let (function, ty) = (self.function, inst.ty);
        let arg_type = |index: usize| function[inst.args[index]].ty;
        Ok(Some(match &inst.op {
            Op::Const(bits) => self.constant(ty, *bits),
            Op::Undef => self.constant(ty, 0),
            Op::SlotAddress(slot) => self.slot_address(*slot)?,
            Op::Address(name) => self.address(*name, false),
            Op::ThreadLocalAddress(name) => self.address(*name, true),
            Op::Unary(op) => self.unary(*op, ty, args[0]),
            Op::Binary(op) => self.binary(*op, ty, args[0], args[1]),
            Op::Compare(predicate) => self.compare(*predicate, arg_type(0), args[0], args[1]),
            Op::Select => self.ins().select(args[0], args[1], args[2]),
            Op::Convert(conversion) => self.convert(*conversion, arg_type(0), ty, args[0]),
            Op::PtrAdd => self.ins().iadd(args[0], args[1]),
            Op::Load(access) => {
                self.access(access.volatile, |this, flags| this.ins().load(value_type(ty), flags, args[0], 0))
            }
            Op::Store(access) => {
                self.access(access.volatile, |this, flags| this.ins().store(flags, args[1], args[0], 0));
                return Ok(None);
            }
            Op::Copy(access) => {
                let size = self.known_int(inst.args[2]);
                self.access(access.volatile, |this, _| this.copy(args[0], args[1], args[2], size));
                return Ok(None);
            }
            Op::Fill(access) => {
                let size = self.known_int(inst.args[2]);
                self.access(access.volatile, |this, _| this.fill(args[0], args[1], args[2], size));
                return Ok(None);
            }
            Op::Atomic(op, ordering, _) => return self.atomic(*op, *ordering, ty, &args),
            Op::Call(name, signature) => {
                return self.checked_call(Callee::Direct(Referent::Symbol(*name)), signature, &args);
            }
            Op::CallIndirect(signature) => {
                let (args, address) = args.split_at(args.len() - 1);
                return self.checked_call(Callee::Indirect(address[0]), signature, args);
            }
            Op::Selector(name) => {
                let selector = self.catches.selector(Some(*name));
                self.int(types::I32, selector.into())
            }
            Op::VaStart => return self.va_start(args[0]).map(|()| None),
            Op::VaArg(passing) => self.va_arg(args[0], passing),
            Op::Intrinsic(Intrinsic::Math(name) | Intrinsic::MathInMemory(name, None)) => {
                let types: SmallVec<[Type; 4]> = (0..args.len()).map(arg_type).collect();
                self.math(name.as_str(), &types, &args, ty)?
            }
            Op::Intrinsic(Intrinsic::Convert { from_signed, to_signed, saturate, rounding }) => {
                let (from, to) = ((arg_type(0), *from_signed), (ty, *to_signed));
                self.convert_exactly(from, to, *saturate, *rounding, args[0])?
            }
            Op::Intrinsic(Intrinsic::Fence(ordering, _)) => {
                self.fence(*ordering);
                return Ok(None);
            }
            Op::Intrinsic(Intrinsic::Instruction(name, None))
                if let Some(stub) = Stub::on_registers(name.as_str()) =>
            {
                return Ok(self.call_scalars(Referent::Stub(stub), &[(Type::PTR, args[0])], Type::VOID));
            }
            Op::Intrinsic(Intrinsic::Alloca) => self.alloca(args[0]),
            other => return Err(format!("{other:?} is not supported in x86-64 code")),
        }))
    }

    fn ins(&mut self) -> InsertBuilder<'_, &mut FuncCursor<'a>> {
        self.cursor.ins()
    }

    fn type_of(&self, value: clif::Value) -> clif::Type {
        self.cursor.func.dfg.value_type(value)
    }

    fn new_block(&mut self) -> clif::Block {
        self.cursor.func.dfg.make_block()
    }

    fn add_param(&mut self, block: clif::Block, ty: clif::Type) -> clif::Value {
        self.cursor.func.dfg.append_block_param(block, ty)
    }

    /// Places `block` last, and goes on in it.
    fn enter(&mut self, block: clif::Block) {
        self.cursor.func.layout.append_block(block);
        self.cursor.goto_bottom(block);
    }

    fn set(&mut self, value: Value, result: clif::Value) {
        self.values[value.index()] = result;
        if self.homes.is_some() {
            let home = self.new_slot(16, 16);
            self.ins().stack_store(types::I64, result, home, 0);
            self.homes.iter_mut().for_each(|homes| homes[value.index()] = Some(home));
        }
    }

    fn get(&mut self, value: Value) -> clif::Value {
        let result = self.values[value.index()];
        let Some(home) = self.homes.as_ref().and_then(|homes| homes[value.index()]) else { return result };
        let ty = self.type_of(result);
        self.ins().stack_load(types::I64, ty, home, 0)
    }

    fn get_all(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn known_int(&self, value: Value) -> Option<u64> {
        self.function.constant(value)?.try_into().ok()
    }

    fn constant(&mut self, ty: Type, bits: u128) -> clif::Value {
        match value_type(ty) {
            types::F32 => self.ins().f32const(Ieee32::with_bits(bits as u32)),
            types::F64 => self.ins().f64const(Ieee64::with_bits(bits as u64)),
            integer => self.int(integer, bits as i128),
        }
    }

    /// `value`, wrapped to the width of `ty`.
    fn int(&mut self, ty: clif::Type, value: i128) -> clif::Value {
        if ty == types::I128 {
            let (low, high) = (self.int(types::I64, value), self.int(types::I64, value >> 64));
            return self.ins().iconcat(low, high);
        }
        self.ins().iconst(ty, (value as u64 & (u64::MAX >> (64 - ty.bits()))) as i64)
    }

    /// Extends or truncates an integer.
    fn resize(&mut self, value: clif::Value, to: clif::Type, signed: bool) -> clif::Value {
        match self.type_of(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.ins().ireduce(to, value),
            std::cmp::Ordering::Less if signed => self.ins().sextend(to, value),
            std::cmp::Ordering::Less => self.ins().uextend(to, value),
        }
    }

    /// The low bits of `value` as another type, with zeros above them if that is wider.
    fn reinterpret(&mut self, value: clif::Value, to: clif::Type) -> clif::Value {
        let from = self.type_of(value);
        if from == to {
            return value;
        }
        let flags = MemFlagsData::new();
        let bits = if from.is_int() { value } else { self.ins().bitcast(from.as_int(), flags, value) };
        let bits = self.resize(bits, to.as_int(), false);
        if to.is_int() { bits } else { self.ins().bitcast(to, flags, bits) }
    }

    fn external_name(&mut self, referent: Referent) -> clif::ExternalName {
        let name = self.names.entry(referent).or_insert_with(|| {
            let name = clif::UserExternalName::new(0, self.referents.len() as u32);
            let handle = self.cursor.func.declare_imported_user_function(name);
            debug_assert_eq!(handle.index(), self.referents.len());
            self.referents.push(referent);
            clif::ExternalName::User(handle)
        });
        name.clone()
    }

    fn address(&mut self, symbol: Symbol, tls: bool) -> clif::Value {
        let name = self.external_name(Referent::Symbol(symbol));
        let global = *self.addresses.entry((symbol, tls)).or_insert_with(|| {
            let data = clif::GlobalValueData::Symbol { name, offset: 0.into(), colocated: false, tls };
            self.cursor.func.create_global_value(data)
        });
        if tls {
            self.ins().tls_value(types::I64, global)
        } else {
            self.ins().symbol_value(types::I64, global)
        }
    }
}

fn value_type(ty: Type) -> clif::Type {
    match ty.scalar {
        Scalar::Void => types::INVALID,
        Scalar::Bool | Scalar::I8 => types::I8,
        Scalar::I16 | Scalar::F16 => types::I16,
        Scalar::I32 => types::I32,
        Scalar::I64 | Scalar::Ptr(_) | Scalar::Opaque(_) => types::I64,
        Scalar::I128 | Scalar::F80 => types::I128,
        Scalar::F32 => types::F32,
        Scalar::F64 => types::F64,
    }
}
