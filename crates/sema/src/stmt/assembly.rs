//! GNU `asm` statements. There is no assembler: a template may only hold instructions that name no
//! operand, and whose meaning is known here. Anything else is [PTX](super::ptx) in CUDA device code, and
//! elsewhere an error if its function is emitted.

use kernc_hir::{self as hir, AsmOperand, Pos};
use kernc_intern::{Symbol, sym};
use kernc_source::Side;

use crate::checker::Checker;
use crate::model::*;

/// The constraints for `rax`, `rbx`, `rcx` and `rdx`, in the order in which the `x86_` builtins take them.
const REGISTERS: &str = "abcd";
/// The values of `__ATOMIC_ACQ_REL` and `__ATOMIC_SEQ_CST`.
const ACQUIRE_RELEASE: i128 = 4;
const SEQUENTIAL: i128 = 5;

#[derive(Clone, Copy)]
enum Instruction {
    Nothing,
    Fence,
    Trap,
    /// It works on the four registers.
    Builtin(Symbol),
}

/// Without comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(';')).map(str::trim)
}

fn instruction(text: &str, side: Side) -> Option<Instruction> {
    Some(match (text.split_whitespace().collect::<Vec<_>>().join(" ").as_str(), side) {
        ("", _) | ("nop" | "pause" | "rep" | "rep nop", Side::Host) => Instruction::Nothing,
        ("lfence" | "sfence" | "mfence", Side::Host) => Instruction::Fence,
        ("ud2", Side::Host) | ("trap", Side::Device) => Instruction::Trap,
        (name @ ("cpuid" | "rdtsc" | "rdtscp" | "xgetbv"), Side::Host) => {
            Instruction::Builtin(Symbol::new(&format!("__builtin_x86_{name}")))
        }
        _ => return None,
    })
}

/// A checked operand.
struct AsmValue {
    constraint: &'static str,
    /// For an output, a local with its address.
    address: Option<LocalId>,
}

impl AsmValue {
    fn is_output(&self) -> bool {
        self.constraint.starts_with(['=', '+'])
    }

    fn register(&self) -> Option<usize> {
        let letter = self.constraint.trim_start_matches(['=', '+', '&']);
        REGISTERS.find(letter).filter(|_| letter.len() == 1)
    }
}

impl Checker<'_> {
    pub(super) fn check_asm(
        &mut self,
        text: hir::ExprId,
        written: &[AsmOperand],
        is_volatile: bool,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        let text = self.string_text(text).unwrap_or_default();
        self.body.depends_on_side |= self.dialect.is_cuda();

        let instructions =
            lines(&text).map(|line| instruction(line, self.side).ok_or(line)).collect::<Result<Vec<_>, _>>();
        if instructions.is_err() && self.dialect.is_cuda() && self.side == Side::Device {
            return self.check_ptx(&text, written, is_volatile, pos, out);
        }
        let instructions = match instructions {
            _ if written.iter().any(|operand| operand.constraint.as_str().contains(['A', '@'])) => {
                Err("with this constraint".to_owned())
            }
            other => other.map_err(|line| format!("'{line}'")),
        };
        let instructions = match instructions {
            Ok(instructions) => instructions,
            Err(what) => {
                let problem =
                    Problem::error(self.site(pos), format!("inline assembly {what} is not supported"));
                return self.body.deferred_problems.push(problem);
            }
        };

        let registers = self.add_object(None, TyKind::Array(Arithmetic::ULong.into(), Some(4)).into(), pos);
        let mut operands = Vec::new();
        for operand in written {
            let operand = self.asm_operand(operand, &operands, registers, out);
            operands.push(operand);
        }
        // Whatever it does, no memory access moves across it.
        for instruction in instructions {
            let (builtin, args) = match instruction {
                Instruction::Nothing if self.dialect.is_cuda() && self.side == Side::Device => {
                    (sym!("__kernc_fence_block"), Vec::new())
                }
                Instruction::Nothing => (
                    sym!("__atomic_thread_fence"),
                    vec![self.int(ACQUIRE_RELEASE, Arithmetic::Int, pos).into()],
                ),
                Instruction::Fence => {
                    (sym!("__atomic_thread_fence"), vec![self.int(SEQUENTIAL, Arithmetic::Int, pos).into()])
                }
                Instruction::Trap => (sym!("__builtin_trap"), Vec::new()),
                Instruction::Builtin(name) => (name, vec![self.local_place(registers, pos).into()]),
            };
            out.push(Stmt::Expr(self.call_builtin(builtin, args, pos)));
        }
        for operand in operands {
            if let (Some(address), Some(index)) = (operand.address, operand.register()) {
                let (place, register) = (self.pointed_to(address, pos), self.register(registers, index, pos));
                out.push(self.move_bits(place, register, pos));
            }
        }
    }

    /// At file scope there may only be `.globl`, which makes the linker look for these symbols.
    pub fn check_file_asm(&mut self, text: hir::ExprId, pos: Pos) -> Vec<Addressable> {
        let mut symbols = Vec::new();
        for line in lines(&self.string_text(text).unwrap_or_default()) {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                [".globl" | ".global", name] => symbols.push(Addressable::Variable(
                    Table::Library(Symbol::new(name)).variable(self.source.item),
                )),
                _ => self.error(pos, format!("inline assembly '{line}' is not supported")),
            }
        }
        symbols
    }

    /// Evaluates an operand, and puts an input where its constraint says.
    fn asm_operand(
        &mut self,
        written: &AsmOperand,
        earlier: &[AsmValue],
        registers: LocalId,
        out: &mut Vec<Stmt>,
    ) -> AsmValue {
        let (mut value, pos) = (self.check_unconverted(written.value), self.tree[written.value].pos);
        let mut operand = AsmValue { constraint: written.constraint.as_str(), address: None };
        if operand.is_output() {
            let address = self.keep_address(value, pos, out);
            (operand.address, value) = (Some(address), self.pointed_to(address, pos));
        }
        // A number ties an input to that output.
        let tied = operand.constraint.parse().ok().and_then(|index: usize| earlier.get(index));
        let destination = match (tied.unwrap_or(&operand).register(), tied.and_then(|tied| tied.address)) {
            _ if operand.constraint.starts_with('=') => return operand,
            (Some(index), _) => Some(self.register(registers, index, pos)),
            (None, address) => address.map(|address| self.pointed_to(address, pos)),
        };
        out.push(match destination {
            Some(place) => self.move_bits(place, value, pos),
            None => Stmt::Expr(self.discard(value)),
        });
        operand
    }

    /// A new local with the address of `place`.
    pub(super) fn keep_address(&mut self, place: ExprId, pos: Pos, out: &mut Vec<Stmt>) -> LocalId {
        let pointer = self.take_address(place, pos);
        let address = self.add_object(None, self.ty(pointer), pos);
        out.push(Stmt::Local(address, Some(pointer)));
        address
    }

    fn register(&mut self, registers: LocalId, index: usize, pos: Pos) -> ExprId {
        let all = self.local_place(registers, pos);
        self.subobject(all, 8 * index as u64, None, Arithmetic::ULong.into())
    }

    fn move_bits(&mut self, place: ExprId, value: ExprId, pos: Pos) -> Stmt {
        let value = self.load(value);
        let (to, from) = (self.ty(place).unqualified(), self.ty(value));
        let is_word = |ty: Ty| ty.is_pointer() || ty.is_error() || self.integer(ty).is_some();
        if to != from && !(is_word(to) && is_word(from)) {
            return Stmt::Expr(self.fail(pos, "this 'asm' operand must be an integer or a pointer"));
        }
        let value = self.cast_value(value, to);
        Stmt::Expr(self.assign(None, place, value.into(), pos))
    }
}
