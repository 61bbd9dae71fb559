//! Prints the text form.

use std::fmt::{Display, Formatter, Result, from_fn};

use kernc_intern::Symbol;

use super::Module;
use super::names::Named;
use super::origins::Numbers;
use super::parse::is_word_char;
use crate::{
    Access, Assembly, Block, Flags, Function, Global, Inlining, Intrinsic, Op, Passing, Scalar, Signature,
    Target, Terminator, Type, Unroll, Value,
};

fn list<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { ", " }))
    })
}

fn flag(set: bool, word: &str) -> impl Display {
    from_fn(move |f| if set { write!(f, " {word}") } else { Ok(()) })
}

fn number_after(word: &str, number: Option<u32>) -> impl Display {
    from_fn(move |f| number.map_or(Ok(()), |number| write!(f, " {word} {number}")))
}

pub(super) fn link_name(name: Symbol) -> impl Display {
    from_fn(move |f| match name.as_str() {
        name if name.chars().all(is_word_char) => write!(f, "@{name}"),
        name => write!(f, "@\"{name}\""),
    })
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "%{}", self.0)
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "b{}", self.0)
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(self.scalar.name())?;
        if self.is_vector() { write!(f, "x{}", self.lanes) } else { Ok(()) }
    }
}

impl Display for Passing {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Passing::Value(ty) => write!(f, "{ty}"),
            Passing::Narrow { ty, signed } => write!(f, "{} {ty}", if *signed { "sext" } else { "zext" }),
            Passing::Aggregate(aggregate) => {
                write!(f, "aggregate({} align {}", aggregate.size, aggregate.align)?;
                f.write_str(if aggregate.is_blank { " blank" } else { "" })?;
                aggregate.scalars.iter().try_for_each(|(offset, ty)| write!(f, ", {offset}: {ty}"))?;
                f.write_str(")")
            }
            Passing::InPlace => f.write_str("in_place"),
        }
    }
}

impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(
            f,
            "({}){} -> {}",
            list(&self.params),
            number_after("variadic", self.named_params),
            self.result
        )
    }
}

impl Display for Flags {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_ascii_lowercase()))
    }
}

impl Display for Unroll {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Unroll::Allowed => Ok(()),
            Unroll::Fully => f.write_str(" unroll"),
            Unroll::By(count) => write!(f, " unroll {count}"),
        }
    }
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "align {}{}", self.align, flag(self.volatile, "volatile"))
    }
}

fn hexadecimal(bytes: &[u8]) -> impl Display {
    std::fmt::from_fn(move |f| {
        f.write_str("\"")?;
        bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str("\"")
    })
}

impl Display for Intrinsic {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match *self {
            Intrinsic::Math(name) => write!(f, "math {}", name.as_str()),
            Intrinsic::MathInMemory(name, literal) => {
                write!(f, "math_in_memory {name}{}", number_after("literal", literal))
            }
            Intrinsic::Convert { from_signed, to_signed, saturate, rounding } => {
                let (from, to) = (flag(from_signed, "from_signed"), flag(to_signed, "to_signed"));
                write!(f, "convert{from}{to}{}", flag(saturate, "saturate"))?;
                rounding.map_or(Ok(()), |rounding| write!(f, " {}", rounding.name()))
            }
            Intrinsic::WorkItem(item, dimension) => write!(f, "{} {dimension}", item.name()),
            Intrinsic::WorkDimensions => f.write_str("work_dimensions"),
            Intrinsic::DynamicShared => f.write_str("dynamic_shared"),
            Intrinsic::Barrier { local, global } => {
                write!(f, "barrier{}{}", flag(local, "local"), flag(global, "global"))
            }
            Intrinsic::BarrierCount => f.write_str("barrier_count"),
            Intrinsic::Simt(op) => write!(f, "simt {}", op.name()),
            Intrinsic::Fence(ordering, scope) => write!(f, "fence {} {}", ordering.name(), scope.name()),
            Intrinsic::Printf => f.write_str("printf"),
            Intrinsic::AsyncCopy(ty) => write!(f, "async_copy {ty}"),
            Intrinsic::WaitEvents => f.write_str("wait_events"),
            Intrinsic::Instruction(name, literal) => {
                write!(f, "instruction {name}{}", number_after("literal", literal))
            }
            Intrinsic::Variable(name) => write!(f, "variable {}", name.as_str()),
            Intrinsic::Alloca => f.write_str("alloca"),
            Intrinsic::Statement => f.write_str("statement"),
            Intrinsic::Declare(variable) => write!(f, "declare {variable}"),
            Intrinsic::OnPtx => f.write_str("on_ptx"),
            Intrinsic::Assembly(Assembly { text, outputs, is_volatile }) => {
                write!(
                    f,
                    "assembly {} \"{outputs}\"{}",
                    hexadecimal(text.as_bytes()),
                    flag(is_volatile, "volatile")
                )
            }
            Intrinsic::AssemblyOutput(index) => write!(f, "assembly_output {index}"),
        }
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Op::Param => f.write_str("param"),
            Op::Const(bits) => write!(f, "const {bits:#x}"),
            Op::Undef => f.write_str("undef"),
            Op::SlotAddress(slot) => write!(f, "slot_address ${}", slot.0),
            Op::Address(name) => write!(f, "address {}", link_name(*name)),
            Op::ThreadLocalAddress(name) => write!(f, "thread_local_address {}", link_name(*name)),
            Op::Unary(op) => f.write_str(op.name()),
            Op::Binary(op) => f.write_str(op.name()),
            Op::Compare(predicate) => f.write_str(predicate.name()),
            Op::Select => f.write_str("select"),
            Op::Convert(conversion) => f.write_str(conversion.name()),
            Op::PtrAdd => f.write_str("ptradd"),
            Op::Load(access) => write!(f, "load {access}"),
            Op::Store(access) => write!(f, "store {access}"),
            Op::Copy(access) => write!(f, "copy {access}"),
            Op::Fill(access) => write!(f, "fill {access}"),
            Op::Atomic(op, ordering, scope) => {
                write!(f, "atomic {} {} {}", op.name(), ordering.name(), scope.name())
            }
            Op::Compose => f.write_str("compose"),
            Op::Extract => f.write_str("extract"),
            Op::Insert => f.write_str("insert"),
            Op::Shuffle(lanes) => write!(f, "shuffle ({})", list(lanes)),
            Op::Call(name, signature) => write!(f, "call {}{signature}", link_name(*name)),
            Op::CallIndirect(signature) => write!(f, "call_indirect {signature}"),
            Op::Selector(name) => write!(f, "selector {}", link_name(*name)),
            Op::VaStart => f.write_str("va_start"),
            Op::VaArg(passing) => write!(f, "va_arg {passing}"),
            Op::Intrinsic(intrinsic) => intrinsic.fmt(f),
        }
    }
}

/// One instruction of a function.
pub(crate) struct Line<'f>(pub &'f Function, pub Value);

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let inst = &self.0[self.1];
        if inst.ty != Type::VOID {
            write!(f, "{}: {} = ", self.1, inst.ty)?;
        }
        match (&inst.op, inst.ty.scalar) {
            (&Op::Const(bits), _) if bits > inst.ty.mask() => inst.op.fmt(f)?,
            (&Op::Const(bits), Scalar::F32) if f32::from_bits(bits as u32).is_finite() => {
                write!(f, "const {:?}", f32::from_bits(bits as u32))?
            }
            (&Op::Const(bits), Scalar::F64) if f64::from_bits(bits as u64).is_finite() => {
                write!(f, "const {:?}", f64::from_bits(bits as u64))?
            }
            (&Op::Const(bits), _) if inst.ty.is_int() => write!(f, "const {}", inst.ty.signed(bits))?,
            (&Op::Const(bits), _) if !inst.ty.is_float() => write!(f, "const {bits}")?,
            (op, _) => op.fmt(f)?,
        }
        inst.flags.fmt(f)?;
        if inst.args.is_empty() { Ok(()) } else { write!(f, " {}", list(&inst.args)) }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.block.fmt(f)?;
        if self.args.is_empty() { Ok(()) } else { write!(f, "({})", list(&self.args)) }
    }
}

impl Display for Terminator {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Terminator::Jump(target) => write!(f, "jump {target}"),
            Terminator::Branch(condition, targets) => write!(f, "branch {condition}, {}", list(targets)),
            Terminator::Switch { value, cases, targets } => {
                write!(f, "switch {value}")?;
                targets.iter().enumerate().try_for_each(|(index, target)| match cases.get(index) {
                    Some(case) => write!(f, ", {case}: {target}"),
                    None => write!(f, ", default: {target}"),
                })
            }
            Terminator::Invoke { landing, catches, targets } => {
                let catches =
                    catches.iter().map(|it| it.map_or("any".into(), |name| link_name(name).to_string()));
                write!(f, "invoke ({}) {landing}, {}", list(catches), list(targets))
            }
            Terminator::Resume(landing) => write!(f, "resume {landing}"),
            Terminator::Return(Some(value)) => write!(f, "return {value}"),
            Terminator::Return(None) => f.write_str("return"),
            Terminator::Trap => f.write_str("trap"),
            Terminator::Unreachable => f.write_str("unreachable"),
        }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "function {}{} {}", link_name(self.name), self.signature, self.linkage.name())?;
        let inlining = flag(self.inlining != Inlining::Allowed, self.inlining.name());
        write!(
            f,
            "{inlining}{}{}",
            flag(self.is_sanitized, "sanitized"),
            flag(self.kernel.is_some(), "kernel")
        )?;
        if let Some(kernel) = &self.kernel {
            number_after("max_threads", kernel.max_threads).fmt(f)?;
            number_after("min_blocks", kernel.min_blocks).fmt(f)?;
            number_after("max_registers", kernel.max_registers).fmt(f)?;
        }
        writeln!(f, " {{")?;
        for (index, slot) in self.slots.iter().enumerate() {
            writeln!(f, "  ${index} = slot {} align {}", slot.size, slot.align)?;
        }
        let locations = Numbers::list(self, f)?;
        for block in self.block_ids() {
            let data = &self[block];
            if data.params.is_empty() {
                writeln!(f, "{block}{}:", data.unroll)?;
            } else {
                let params = data
                    .params
                    .iter()
                    .map(|&param| format!("{param}: {}{}", self[param].ty, self[param].flags));
                writeln!(f, "{block}({}){}:", list(params), data.unroll)?;
            }
            for &value in &data.insts {
                writeln!(f, "  {}{}", Line(self, value), locations.mention("", self[value].origin))?;
            }
            writeln!(f, "  {}", data.terminator)?;
        }
        writeln!(f, "}}")
    }
}

impl Display for Global {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "global {} {} {}", link_name(self.name), self.linkage.name(), self.space.name())?;
        write!(f, " size {} align {}", self.size, self.align)?;
        write!(f, "{}{}", flag(self.read_only, "read_only"), flag(self.thread_local, "thread_local"))?;
        write!(f, "{}", flag(self.in_constant_bank, "in_constant_bank"))?;
        if !self.bytes.is_empty() {
            write!(f, " bytes {}", hexadecimal(&self.bytes))?;
        }
        for it in &self.relocations {
            write!(
                f,
                " relocation {} {} {} {}",
                it.offset,
                link_name(it.target),
                it.addend,
                it.space.name()
            )?;
        }
        writeln!(f)
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.globals.iter().try_for_each(|global| global.fmt(f))?;
        self.functions.iter().try_for_each(|function| function.fmt(f))
    }
}
