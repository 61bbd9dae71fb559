//! Writes one function, and gives its instructions their operands.
//!
//! It goes backwards, so that a value is computed only if something has asked for its register. That is how
//! an offset vanishes into an address, and a product into a `mad`.

/// Appends an instruction. Its operands may append theirs first.
macro_rules! emit {
    ($emitter:expr, $($format:tt)*) => {{
        let line = format_args!($($format)*);
        $emitter.instruction(line)
    }};
}

mod assembly;
mod atomic;
mod bulk;
mod call;
mod control;
mod convert;
mod division;
mod float;
mod integer;
mod intrinsic;
mod memory;
mod pointer;
mod select;
mod wide;

use std::fmt::{self, Display, Write};

use kernc_intern::Symbol;
use kernc_ir::cfg::Cfg;
use kernc_ir::{
    BinaryOp, Block, Conversion, Function, Inst, Op, Origin, Point, Scalar, Type, UnaryOp, Unroll, Value,
};
use kernc_source::PtxOptions;

use self::control::Label;
use crate::operand::{Base, Class, Operand, Operands};
use crate::spaces::{self, Space};
use crate::{Code, Requirements};

/// What PTX lacks.
type Unsupported = String;

/// `constants` are the variables in the constant bank. The function must be compact.
pub fn compile(function: &Function, constants: &[Symbol], options: PtxOptions) -> Result<Code, String> {
    let _span = tracing::info_span!("ptx").entered();
    write(function, constants, options).map_err(|what| format!("PTX cannot express {what}"))
}

fn write(function: &Function, constants: &[Symbol], options: PtxOptions) -> Result<Code, Unsupported> {
    let cfg = Cfg::new(function);
    let mut emitter = Emitter::new(function, &cfg, constants, options)?;
    let mut next = None;
    for &block in cfg.reverse_postorder().iter().rev() {
        emitter.terminator(block, next)?;
        emitter.end_piece(Origin::default());
        for &value in function[block].insts.iter().rev() {
            if emitter.is_wanted[value.index()] || function[value].op.has_effect() {
                emitter.compute(value)?;
                emitter.end_piece(function[value].origin);
            }
        }
        if block == Function::ENTRY {
            emitter.receive_params();
        } else {
            emitter.place(Label::Block(block));
        }
        if function[block].unroll == Unroll::By(1) && cfg.starts_cycle(block) {
            emit!(emitter, ".pragma \"nounroll\"");
        }
        emitter.end_piece(Origin::default());
        next = Some(block);
    }
    Ok(emitter.finish())
}

struct Emitter<'f> {
    function: &'f Function,
    options: PtxOptions,
    /// For each value: its state space, its first register, how often the IR uses it, whether the text does,
    /// and its block.
    spaces: Vec<Space>,
    registers: Vec<u32>,
    uses: Vec<u32>,
    is_wanted: Vec<bool>,
    homes: Vec<Option<Block>>,
    /// By class.
    register_counts: [u32; 6],
    label_count: u32,
    /// The outputs of inline PTX that later instructions have asked for.
    outputs: Vec<(Value, u8, Operand)>,
    /// The sizes and alignments of the function's slots, and of those that are added here.
    slots: Vec<(u64, u32)>,
    /// The text of each instruction of the IR, from the last to the first, and where each ends.
    text: String,
    piece_ends: Vec<(usize, Origin)>,
    code: Code,
}

/// How many registers a value takes.
fn part_count(ty: Type) -> usize {
    usize::from(ty.lanes) * if ty.scalar == Scalar::I128 { 2 } else { 1 }
}

/// How many bits of each have meaning.
fn part_bits(ty: Type) -> u32 {
    ty.bits().min(64)
}

/// `text` if `is_set`.
fn flag(is_set: bool, text: &'static str) -> &'static str {
    if is_set { text } else { "" }
}

impl<'f> Emitter<'f> {
    fn new(
        function: &'f Function,
        cfg: &Cfg,
        constants: &[Symbol],
        options: PtxOptions,
    ) -> Result<Self, Unsupported> {
        let count = function.insts.len();
        let mut emitter = Self {
            function,
            options,
            spaces: spaces::solve(function, cfg, constants),
            registers: vec![0; count],
            uses: vec![0; count],
            is_wanted: vec![false; count],
            homes: function.homes(),
            register_counts: [0; 6],
            label_count: 0,
            outputs: Vec::new(),
            slots: function.slots.iter().map(|slot| (slot.size, slot.align)).collect(),
            text: String::with_capacity(32 * count),
            piece_ends: Vec::with_capacity(count),
            code: Code {
                name: function.name,
                references: function.referenced_symbols(),
                uses_function_pointers: false,
                heading: call::heading(function),
                body: String::new(),
                positions: Vec::new(),
                requirements: Requirements::new(options),
                uses_dynamic_shared: false,
                uses_services: false,
            },
        };
        for &block in cfg.reverse_postorder() {
            for &value in function[block].params.iter().chain(&function[block].insts) {
                let Inst { op, args, ty, .. } = &function[value];
                args.iter().for_each(|arg| emitter.uses[arg.index()] += 1);
                match ty.scalar {
                    Scalar::F80 => return Err("'long double'".into()),
                    Scalar::Opaque(opaque) => return Err(format!("the type '{opaque}'")),
                    Scalar::Void => {}
                    _ if matches!(op, Op::Const(_) | Op::Undef) => {}
                    _ => {
                        let count = &mut emitter.register_counts[emitter.class(value) as usize];
                        emitter.registers[value.index()] = *count;
                        *count += part_count(*ty) as u32;
                    }
                }
            }
            function[block].terminator.values().for_each(|value| emitter.uses[value.index()] += 1);
        }
        Ok(emitter)
    }

    fn finish(self) -> Code {
        let mut body = String::with_capacity(self.text.len() + 256);
        self.write_declarations(&mut body).expect("writing to a string succeeds");
        let mut positions: Vec<_> = Vec::new();
        for (index, &(end, origin)) in self.piece_ends.iter().enumerate().rev() {
            if let Some(Point::Fixed(position)) = origin.location().map(|location| location.point) {
                positions.push((body.len(), position));
            }
            body += &self.text[index.checked_sub(1).map_or(0, |before| self.piece_ends[before].0)..end];
        }
        positions.dedup_by_key(|(_, position)| *position);
        Code { body: body + "}\n", positions, ..self.code }
    }

    fn write_declarations(&self, body: &mut String) -> fmt::Result {
        if let Some(kernel) = &self.function.kernel {
            match (kernel.max_threads, kernel.max_registers.or(self.options.max_registers)) {
                (Some(threads), _) => {
                    writeln!(body, ".maxntid {threads}, 1, 1")?;
                    kernel
                        .min_blocks
                        .iter()
                        .try_for_each(|blocks| writeln!(body, ".minnctapersm {blocks}"))?;
                }
                (None, Some(registers)) => writeln!(body, ".maxnreg {registers}")?,
                (None, None) => {}
            }
        }
        body.push_str("{\n");
        for (class, count) in Class::ALL.into_iter().zip(self.register_counts).filter(|it| it.1 > 0) {
            writeln!(body, "\t.reg .{class} {}<{count}>;", class.prefix())?;
        }
        self.slots.iter().zip(0..).try_for_each(|(&(size, align), slot)| {
            writeln!(
                body,
                "\t.local .align {align} .b8 {}[{}];",
                Base::Slot(kernc_ir::Slot(slot)),
                size.max(1)
            )
        })
    }

    fn instruction(&mut self, line: fmt::Arguments<'_>) {
        self.text.push('\t');
        self.append(line);
        self.text.push_str(";\n");
    }

    fn append(&mut self, text: impl Display) {
        write!(self.text, "{text}").expect("writing to a string succeeds");
    }

    fn end_piece(&mut self, origin: Origin) {
        self.piece_ends.push((self.text.len(), origin));
    }

    fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    fn class(&self, value: Value) -> Class {
        match self.ty(value).scalar {
            Scalar::Ptr(_) => self.space(value).class(),
            scalar => Class::of(scalar),
        }
    }

    fn temporary(&mut self, class: Class) -> Operand {
        self.register_counts[class as usize] += 1;
        Operand::Register(class, self.register_counts[class as usize] - 1)
    }

    /// A new register, which the instruction that starts with `opcode` computes from `sources`.
    fn computed(&mut self, class: Class, opcode: impl Display, sources: &[Operand]) -> Operand {
        let result = self.temporary(class);
        emit!(self, "{opcode} {result}, {}", crate::operand::list(sources));
        result
    }

    fn copy(&mut self, to: Operand, from: Operand) {
        let class = to.class();
        if class == from.class() {
            emit!(self, "mov.{class} {to}, {from}");
        } else {
            emit!(self, "mov.b{} {to}, {}", class.bits(), self.in_register(from));
        }
    }

    fn in_register(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Immediate(class, _) => self.computed(class, format_args!("mov.{class}"), &[operand]),
            Operand::Register(..) => operand,
        }
    }

    /// The register that receives a part of `value`.
    fn result(&self, value: Value, part: usize) -> Operand {
        Operand::Register(self.class(value), self.registers[value.index()] + part as u32)
    }

    fn results(&self, value: Value) -> Operands {
        (0..part_count(self.ty(value))).map(|part| self.result(value, part)).collect()
    }

    /// A part of `value`. A pointer is in its own space.
    fn operand(&mut self, value: Value, part: usize) -> Operand {
        let Inst { op, args, ty, .. } = &self.function[value];
        match *op {
            Op::Const(bits) if ty.scalar == Scalar::I128 => {
                Operand::Immediate(Class::B64, (bits >> (64 * part)) as i64)
            }
            Op::Const(bits) if ty.is_int() => Operand::Immediate(self.class(value), ty.signed(bits) as i64),
            Op::Const(bits) => Operand::Immediate(self.class(value), bits as i64),
            Op::Undef => Operand::Immediate(self.class(value), 0),
            Op::Compose => self.operand(args[part], 0),
            Op::Extract if let Some(lane) = self.function.constant(args[1]) => {
                self.operand(args[0], lane as usize % part_count(self.ty(args[0])))
            }
            Op::Shuffle(ref picks) => {
                let (pick, lanes) = (usize::from(picks[part]), part_count(self.ty(args[0])));
                self.operand(args[pick / lanes % 2], pick % lanes)
            }
            Op::Convert(Conversion::AddressSpace) => self.operand(args[0], part),
            _ => {
                self.is_wanted[value.index()] = true;
                self.result(value, part)
            }
        }
    }

    fn register(&mut self, value: Value, part: usize) -> Operand {
        let operand = self.operand(value, part);
        self.in_register(operand)
    }

    /// All its parts as memory holds them.
    fn stored_parts(&mut self, value: Value) -> Operands {
        (0..part_count(self.ty(value))).map(|part| self.operand_in(value, part, Space::Generic)).collect()
    }

    fn compute(&mut self, value: Value) -> Result<(), Unsupported> {
        let inst = &self.function[value];
        let (args, lanes) = (&inst.args, 0..usize::from(inst.ty.lanes));
        let is_wide =
            inst.ty.scalar == Scalar::I128 || args.iter().any(|&arg| self.ty(arg).scalar == Scalar::I128);
        match inst.op {
            Op::SlotAddress(_) | Op::Address(_) => self.take_address(value),
            Op::PtrAdd => self.add_to_pointer(value),
            Op::Select => (0..part_count(inst.ty)).for_each(|part| self.select(value, part)),
            Op::Convert(Conversion::Bitcast) => self.reinterpret(value),
            Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Convert(_) if is_wide => self.wide(value),
            Op::Unary(UnaryOp::FNeg) => lanes.for_each(|lane| self.negate_float(value, lane)),
            Op::Unary(op) => lanes.for_each(|lane| self.integer_unary(op, value, lane)),
            Op::Binary(op @ (BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv)) => {
                lanes.for_each(|lane| self.float_binary(op, value, lane))
            }
            Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::UDiv | BinaryOp::SRem | BinaryOp::URem)) => {
                lanes.for_each(|lane| self.divide(op, value, lane))
            }
            Op::Binary(op) => lanes.for_each(|lane| self.integer_binary(op, value, lane)),
            Op::Compare(predicate) if self.ty(args[0]).is_float() => {
                lanes.for_each(|lane| self.compare_floats(predicate, value, lane))
            }
            Op::Compare(predicate) => lanes.for_each(|lane| self.compare(predicate, value, lane)),
            Op::Convert(conversion) => lanes.for_each(|lane| self.convert(conversion, value, lane)),
            Op::Extract => self.extract(value),
            Op::Insert => self.insert(value),
            Op::Load(access) => self.load(value, access),
            Op::Store(access) => self.store(value, access),
            Op::Copy(access) | Op::Fill(access) => self.copy_or_fill(value, access),
            Op::Atomic(..) if is_wide => return Err("an atomic operation on 16 bytes".into()),
            Op::Atomic(op, ordering, scope) => self.atomic(value, op, ordering, scope),
            Op::Call(_, ref signature) | Op::CallIndirect(ref signature) => self.call(value, signature),
            Op::Intrinsic(intrinsic) => self.intrinsic(value, intrinsic)?,
            ref op => return Err(format!("the operation '{op}'")),
        }
        Ok(())
    }
}
