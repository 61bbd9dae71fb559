//! Parameters and calls.
//!
//! A kernel takes its parameters as with nvcc. Only this crate's code calls other functions, and it passes
//! them an aggregate's address, as the IR does.

use std::fmt::{self, Display};

use kernc_ir::{Access, Function, Op, Passing, Signature, Slot, Type, Value};

use super::bulk::Source;
use super::memory::Place;
use super::{Emitter, flag, part_count};
use crate::identifier;
use crate::operand::{Address, Base, Class, Operand, list};
use crate::spaces::Space;

/// How a parameter is declared.
#[derive(Clone, Copy)]
enum Layout {
    Scalar { bits: u32 },
    Bytes { size: u32, align: u32 },
}

impl Layout {
    fn of_kernel(passing: &Passing) -> Self {
        match (passing, passing.value_type()) {
            (Passing::Aggregate(it), _) => Layout::Bytes { size: it.size.max(1), align: it.align },
            (_, ty) if part_count(ty) == 1 => Layout::Scalar { bits: ty.bits() },
            (_, ty) => Layout::of_function(ty),
        }
    }

    fn of_function(ty: Type) -> Self {
        match part_count(ty) {
            1 => Layout::Scalar { bits: ty.bits().max(32) },
            _ => Layout::Bytes { size: ty.size(), align: ty.size() },
        }
    }

    fn declaration(self, name: impl Display) -> impl Display {
        fmt::from_fn(move |f| match self {
            Layout::Scalar { bits } => write!(f, ".param .b{bits} {name}"),
            Layout::Bytes { size, align } => write!(f, ".param .align {align} .b8 {name}[{size}]"),
        })
    }
}

/// What goes before a function's name.
fn result_declaration(signature: &Signature, name: impl Display) -> String {
    match signature.result_type() {
        Type::VOID => String::new(),
        ty => format!("({}) ", Layout::of_function(ty).declaration(name)),
    }
}

pub(super) fn heading(function: &Function) -> String {
    let signature = &function.signature;
    let (start, layouts): (String, Vec<Layout>) = if function.kernel.is_some() {
        (".visible .entry ".into(), signature.params.iter().map(Layout::of_kernel).collect())
    } else {
        let start = format!(".func {}", result_declaration(signature, Base::Result));
        (start, signature.argument_types().map(Layout::of_function).collect())
    };
    let params = layouts.iter().enumerate().map(|(index, layout)| layout.declaration(Base::Param(index)));
    format!("{start}{}({})", identifier(function.name), list(params))
}

fn param_place(base: Base, align: u32) -> Place {
    Place::new(Address::new(Space::Param, base), Access::aligned(align))
}

impl Emitter<'_> {
    pub(super) fn receive_params(&mut self) {
        let function = self.function;
        for (index, &param) in function.params().iter().enumerate() {
            if !self.is_wanted[param.index()] {
                continue;
            }
            match function.kernel.as_ref().map(|_| &function.signature.params[index]) {
                Some(Passing::Aggregate(_)) if self.space(param) == Space::Param => self.take_address(param),
                Some(Passing::Aggregate(aggregate)) => {
                    let slot = Base::Slot(Slot(self.slots.len() as u32));
                    self.slots.push((aggregate.size.into(), aggregate.align));
                    let from = param_place(Base::Param(index), aggregate.align);
                    let to = Place::new(Address::new(Space::Local, slot), from.access);
                    self.move_bytes(
                        to,
                        Source::Memory(from),
                        Operand::Immediate(Class::B64, aggregate.size.into()),
                    );
                    self.move_address(self.result(param, 0), slot);
                }
                _ => self.load_value(param, param_place(Base::Param(index), self.ty(param).size())),
            }
        }
    }

    pub(super) fn call(&mut self, value: Value, signature: &Signature) {
        let inst = &self.function[value];
        let args = &inst.args[..signature.argument_types().count()];
        self.append("\t{\n");
        for (index, &arg) in args.iter().enumerate() {
            emit!(self, "{}", Layout::of_function(self.ty(arg)).declaration(Base::Argument(index)));
            self.store_value(arg, param_place(Base::Argument(index), self.ty(arg).size()));
        }
        let returns = inst.ty != Type::VOID;
        if returns {
            emit!(self, "{}", Layout::of_function(inst.ty).declaration(Base::Returned));
        }
        let result = if returns { format!("({})", Base::Returned) } else { String::new() };
        let (comma, arguments) = (flag(returns, ", "), list((0..args.len()).map(Base::Argument)));
        if let Op::Call(callee, _) = inst.op {
            emit!(self, "call.uni {result}{comma}{}, ({arguments})", identifier(callee));
        } else {
            self.code.uses_function_pointers = true;
            let callee = self.operand_in(inst.args[args.len()], 0, Space::Generic);
            let (callee, prototype) = (self.in_register(callee), self.new_label());
            let params: Vec<_> =
                signature.argument_types().map(|ty| Layout::of_function(ty).declaration('_')).collect();
            emit!(
                self,
                "{prototype}: .callprototype {}_ ({})",
                result_declaration(signature, '_'),
                list(&params)
            );
            emit!(self, "call {result}{comma}{callee}, ({arguments}), {prototype}");
        }
        if returns {
            self.load_value(value, param_place(Base::Returned, inst.ty.size()));
        }
        self.append("\t}\n");
    }
}
