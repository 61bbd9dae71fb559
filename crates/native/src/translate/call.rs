//! Both ends of a call. Arguments are cut into registers and stack words here, as `abi` places
//! them, so Cranelift only hands out registers in order.

use cranelift_codegen::ir::{self as clif, AbiParam, ArgumentPurpose, InstBuilder, Value, types};
use cranelift_codegen::isa::CallConv;
use kernc_intern::Symbol;
use kernc_ir::{Function, Passing, Signature, Type};

use super::memory::{INLINE_BYTES, PLAIN, STACK_ALIGN};
use super::{F80, I128, Result, Translator, Values, value_type};
use crate::abi::{Class, INTEGER_REGISTERS, Layout, Part, Place, stack_room};
use crate::code::Referent;
use crate::stub::{Stub, X87};

pub(super) enum Callee {
    Direct(Referent),
    Indirect(Value),
}

/// The operands of a call instruction.
#[derive(Default)]
struct Outgoing {
    params: Vec<AbiParam>,
    values: Values,
    stack_size: u32,
}

impl Outgoing {
    fn push(&mut self, param: AbiParam, value: Value) {
        self.params.push(param);
        self.values.push(value);
    }

    /// The integer registers must be used up.
    fn push_stack_word(&mut self, word: Value) {
        self.push(AbiParam::new(types::I64), word);
        self.stack_size += 8;
    }
}

impl Translator<'_> {
    /// Calls a function of the C library or of libgcc.
    pub(super) fn call_function(&mut self, name: &str, args: &[(Type, Value)], result: Type) -> Value {
        self.call_scalars(Referent::Symbol(Symbol::new(name)), args, result).expect("it has a result")
    }

    pub(super) fn call_for_effect(&mut self, name: &str, args: &[(Type, Value)]) {
        self.call_scalars(Referent::Symbol(Symbol::new(name)), args, Type::VOID);
    }

    pub(super) fn call_x87(&mut self, operation: X87, args: &[(Type, Value)], result: Type) -> Value {
        let bits = |ty| if ty == F80 { I128 } else { ty };
        let args: Vec<_> = args.iter().map(|&(ty, value)| (bits(ty), value)).collect();
        self.call_scalars(Referent::Stub(Stub::X87(operation)), &args, bits(result)).expect("it has a result")
    }

    pub(super) fn call_scalars(
        &mut self,
        callee: Referent,
        args: &[(Type, Value)],
        result: Type,
    ) -> Option<Value> {
        let signature = Signature::plain(args.iter().map(|&(ty, _)| ty), result);
        let values: Values = args.iter().map(|&(_, value)| value).collect();
        self.call(Callee::Direct(callee), &signature, &values)
    }

    pub(super) fn checked_call(
        &mut self,
        callee: Callee,
        signature: &Signature,
        args: &[Value],
    ) -> Result<Option<Value>> {
        // `va_arg` finds such an argument by rounding its address, and the stack is not aligned enough.
        let mut variable = signature.params.iter().skip(signature.named_params.unwrap_or(u32::MAX) as usize);
        if variable.any(|passing| stack_room(passing).1 > STACK_ALIGN) {
            return Err("a variable argument that is aligned to more than 16 bytes is not supported".into());
        }
        Ok(self.call(callee, signature, args))
    }

    fn call(&mut self, callee: Callee, signature: &Signature, args: &[Value]) -> Option<Value> {
        let layout = Layout::new(signature);
        let (destination, args) = args.split_at(signature.returns_in_memory().into());
        let arguments = || signature.params.iter().zip(&layout.places).zip(args.iter().copied());

        let mut outgoing = Outgoing::default();
        if layout.result == Class::Memory {
            outgoing.push(AbiParam::new(types::I64), destination[0]);
        }
        for ((passing, place), value) in arguments() {
            if let Place::Registers(parts) = place {
                for &part in parts {
                    outgoing.push(AbiParam::new(part.ty), self.part_of(passing, value, part));
                }
            }
        }
        let variadic = signature.named_params.is_some();
        if layout.stack_size > 0 || (variadic && matches!(callee, Callee::Indirect(_))) {
            let zero = self.int(types::I64, 0);
            (layout.integers..INTEGER_REGISTERS).for_each(|_| outgoing.push(AbiParam::new(types::I64), zero));
            for ((passing, place), value) in arguments() {
                if let Place::Stack(offset) = *place {
                    (outgoing.stack_size..offset).step_by(8).for_each(|_| outgoing.push_stack_word(zero));
                    self.push_on_stack(&mut outgoing, passing, value);
                }
            }
        }
        let callee = match callee {
            Callee::Direct(Referent::Symbol(name)) if variadic => {
                Callee::Direct(Referent::Stub(Stub::Variadic(name)))
            }
            Callee::Indirect(address) if variadic => {
                outgoing.push_stack_word(address);
                Callee::Direct(Referent::Stub(Stub::VariadicIndirect(layout.stack_size)))
            }
            other => other,
        };

        let mut registers = self.emit_call(callee, outgoing, layout.returns());
        let parts = match &layout.result {
            Class::Memory => return None,
            Class::Registers(parts) => parts.clone(),
            Class::X87 | Class::ComplexX87 => {
                let parts = layout.result.x87_parts();
                for _ in parts.chunks(2) {
                    let bits = self.call_x87(X87::Pop, &[], F80);
                    let (low, high) = self.ins().isplit(bits);
                    registers.extend([low, high]);
                }
                parts
            }
        };
        self.join(&signature.result, &parts, &registers, destination.first().copied())
    }

    fn emit_call(&mut self, callee: Callee, outgoing: Outgoing, returns: Vec<AbiParam>) -> Values {
        let signature = clif::Signature { params: outgoing.params, returns, call_conv: CallConv::SystemV };
        let signature = self.cursor.func.import_signature(signature);
        let (args, ways_on) =
            (&outgoing.values, self.pad.take().map(|pad| self.exception_table(signature, pad)));
        let call = match (callee, ways_on) {
            (Callee::Indirect(address), None) => self.ins().call_indirect(signature, address, args),
            (Callee::Indirect(address), Some((table, _))) => {
                self.ins().try_call_indirect(address, args, table)
            }
            (Callee::Direct(referent), _) => {
                let name = self.external_name(referent);
                // "Colocated" asks for a relative call, which the linker leads through the PLT if need be.
                let data = clif::ExtFuncData { name, signature, colocated: true, patchable: false };
                let function = self.cursor.func.import_function(data);
                match ways_on {
                    None => self.ins().call(function, args),
                    Some((table, _)) => self.ins().try_call(function, args, table),
                }
            }
        };
        let Some((_, returned)) = ways_on else { return self.cursor.func.dfg.inst_results(call).into() };
        self.enter(returned);
        self.cursor.func.dfg.block_params(returned).into()
    }

    fn push_on_stack(&mut self, outgoing: &mut Outgoing, passing: &Passing, value: Value) {
        let mut copied = 0;
        if let Passing::Aggregate(aggregate) = passing
            && aggregate.size > INLINE_BYTES
        {
            copied = aggregate.size / 8 * 8;
            outgoing.push(AbiParam::special(types::I64, ArgumentPurpose::StructArgument(copied)), value);
            outgoing.stack_size += copied;
        }
        for offset in (copied..stack_room(passing).0).step_by(8) {
            outgoing.push_stack_word(self.part_of(passing, value, Part { offset, ty: types::I64 }));
        }
    }

    /// One register's worth of an argument or a result.
    fn part_of(&mut self, passing: &Passing, value: Value, part: Part) -> Value {
        match passing {
            Passing::Aggregate(aggregate) => self.load_eightbyte(part.ty, value, aggregate.size, part.offset),
            Passing::Narrow { signed, .. } => self.resize(value, part.ty, *signed),
            _ if self.type_of(value) == types::I128 => {
                let (low, high) = self.ins().isplit(value);
                if part.offset == 0 { low } else { high }
            }
            _ => self.reinterpret(value, part.ty),
        }
    }

    /// Puts `registers` together again: an aggregate at `destination`, a scalar as the result.
    fn join(
        &mut self,
        passing: &Passing,
        parts: &[Part],
        registers: &[Value],
        destination: Option<Value>,
    ) -> Option<Value> {
        if let (Passing::Aggregate(aggregate), Some(destination)) = (passing, destination) {
            for (part, &register) in parts.iter().zip(registers) {
                self.store_eightbyte(register, destination, aggregate.size, part.offset);
            }
            return None;
        }
        match *registers {
            [register] => Some(self.reinterpret(register, value_type(passing.value_type()))),
            [low, high] => Some(self.ins().iconcat(low, high)),
            _ => None,
        }
    }

    /// Declares the next argument register of its kind.
    pub(super) fn receive_register(&mut self, ty: clif::Type) -> Value {
        self.cursor.func.signature.params.push(AbiParam::new(ty));
        self.add_param(self.blocks[Function::ENTRY.index()], ty)
    }

    /// The address of an argument on the stack, past the saved frame pointer and the return address.
    pub(super) fn stack_argument(&mut self, offset: u32) -> Value {
        let frame = self.ins().get_frame_pointer(types::I64);
        self.offset(frame, 16 + offset)
    }

    /// Gives the entry block's parameters their values.
    pub(super) fn receive_arguments(&mut self) {
        let (function, layout) = (self.function, self.layout);
        self.cursor.func.signature.call_conv = CallConv::SystemV;
        self.cursor.func.signature.returns = layout.returns();
        let (destination, params) = function.params().split_at(function.signature.returns_in_memory().into());
        if let [destination] = *destination {
            let address = match layout.result {
                Class::Memory => self.receive_register(types::I64),
                _ => {
                    let (size, align) = stack_room(&function.signature.result);
                    self.temporary(size.max(16), align.max(16))
                }
            };
            self.set(destination, address);
        }
        for ((passing, place), &param) in function.signature.params.iter().zip(&layout.places).zip(params) {
            let value = self.receive(passing, place);
            self.set(param, value);
        }
        if function.signature.named_params.is_some() {
            self.save_registers();
        }
    }

    fn receive(&mut self, passing: &Passing, place: &Place) -> Value {
        let (size, align) = stack_room(passing);
        let is_aggregate = matches!(passing, Passing::Aggregate(_));
        match *place {
            Place::Registers(ref parts) => {
                let registers: Values = parts.iter().map(|part| self.receive_register(part.ty)).collect();
                let room = is_aggregate.then(|| self.temporary(size, align));
                self.join(passing, parts, &registers, room).or(room).expect("no argument is void")
            }
            Place::Stack(offset) => {
                let address = self.stack_argument(offset);
                if !is_aggregate {
                    return self.ins().load(value_type(passing.value_type()), PLAIN, address, 0);
                }
                if align <= STACK_ALIGN {
                    return address;
                }
                // A caller that kernc compiled has aligned only the offset.
                let (room, bytes) = (self.temporary(size, align), self.int(types::I64, size.into()));
                self.copy(room, address, bytes, Some(size.into()));
                room
            }
        }
    }

    pub(super) fn return_result(&mut self, value: Option<Value>) {
        self.free_allocations();
        let function = self.function;
        let passing = &function.signature.result;
        let value =
            if function.signature.returns_in_memory() { Some(self.get(function.params()[0])) } else { value };
        let mut registers = Values::new();
        match (value, &self.layout.result) {
            (None, _) => {}
            (Some(address), Class::Memory) => registers.push(address),
            (Some(value), Class::Registers(parts)) => {
                registers.extend(parts.iter().map(|&part| self.part_of(passing, value, part)));
            }
            (Some(value), class @ (Class::X87 | Class::ComplexX87)) => {
                for parts in class.x87_parts().rchunks(2) {
                    let halves =
                        [parts[0], parts[1]].map(|part| (Type::I64, self.part_of(passing, value, part)));
                    self.call_scalars(Referent::Stub(Stub::X87(X87::Push)), &halves, Type::VOID);
                }
            }
        }
        self.ins().return_(&registers);
    }
}
