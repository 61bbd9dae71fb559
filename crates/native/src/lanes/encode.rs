//! Writes the bytes of a function whose registers have their places.
//!
//! The function's body comes first, then its cold code, its constants and its helpers.

use cranelift_codegen::gimli::X86_64;
use cranelift_codegen::gimli::write::{CallFrameInstruction, FrameDescriptionEntry};
use kernc_ir::Function;
use object::elf::R_X86_64_REX_GOTPCRELX;

use super::allocate::{Allocation, Place, SCRATCH, allocate};
use super::machine::{Base, Inst, Label, Machine, Memory, Operand, Plain, Reg, VECTOR_BYTES};
use super::opcode::{self as x86, Condition, Opcode, Role};
use crate::code::{Code, Referent, Relocation, UNKNOWN_ADDRESS, encode_frame};
use crate::dwarf::{CodeMap, Row};

pub const FRAME_ALIGN: u32 = 128;
const PAGE_BYTES: u32 = 4096;
const RAX: u8 = 0;
const RDX: u8 = 2;
const RSP: u8 = 4;
const RBP: u8 = 5;
const RDI: u8 = 7;
/// Those that System V has a function keep, but for `rbp`.
const CALLEE_SAVED: [u8; 5] = [3, 12, 13, 14, 15];
const VZEROUPPER: [u8; 3] = [0xc5, 0xf8, 0x77];

/// An `r/m` operand in the hardware's numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rm {
    Register(u8),
    Memory { base: Option<u8>, index: Option<(u8, u8)>, offset: i32 },
    Constant(i32),
}

impl Rm {
    fn at(base: u8, offset: i32) -> Self {
        Rm::Memory { base: Some(base), index: None, offset }
    }
}

impl From<Place> for Rm {
    fn from(place: Place) -> Self {
        match place {
            Place::Register(number) => Rm::Register(number),
            Place::Frame(offset) => Rm::at(RSP, offset),
        }
    }
}

#[derive(Clone, Copy)]
enum Goal {
    Label(Label),
    Constants,
    Helper(u32),
}

struct Encoder {
    bytes: Vec<u8>,
    places: Vec<Place>,
    labels: Vec<usize>,
    /// The end of each 32-bit field that lacks the distance from there to a goal.
    distances: Vec<(usize, Goal)>,
    relocations: Vec<Relocation>,
    map: CodeMap,
    /// Where registers are kept during a call.
    save_area: i32,
}

/// `machine` has the instructions of `function`.
pub fn encode(function: &Function, mut machine: Machine, helpers: &[Code]) -> Code {
    let Allocation { places, live_at_calls } = allocate(&mut machine);
    let save_bytes = if live_at_calls.is_empty() { 0 } else { 32 * VECTOR_BYTES as u32 };
    let mut encoder = Encoder {
        bytes: Vec::with_capacity(8 * machine.insts.len()),
        places,
        labels: vec![0; machine.label_count as usize],
        distances: Vec::new(),
        relocations: Vec::new(),
        map: CodeMap::default(),
        save_area: machine.reserve(save_bytes, VECTOR_BYTES as u32),
    };
    let unwind = encoder.prologue(machine.frame_bytes);
    let mut live_at_calls = live_at_calls.into_iter();
    let (mut parts, mut is_cold) = ([Vec::with_capacity(machine.insts.len()), Vec::new()], false);
    for inst in &machine.insts {
        match *inst {
            Inst::Cold(it) => is_cold = it,
            Inst::Move(to, Operand::Reg(from)) if encoder.place(to) == encoder.place(from) => {}
            Inst::Nothing | Inst::Declare(_) => {}
            Inst::Call(_) => parts[usize::from(is_cold)].push((inst, live_at_calls.next())),
            _ => parts[usize::from(is_cold)].push((inst, None)),
        }
    }
    parts.iter().for_each(|part| encoder.sequence(part));
    encoder.finish(&machine, helpers);
    let Encoder { bytes, relocations, map, .. } = encoder;
    let mut entry = FrameDescriptionEntry::new(UNKNOWN_ADDRESS, bytes.len() as u32);
    unwind.into_iter().for_each(|(offset, rule)| entry.add_instruction(offset, rule));
    let frame = encode_frame(entry, false).1;
    Code { name: function.name, linkage: function.linkage, bytes, relocations, frame, exceptions: None, map }
}

impl Encoder {
    /// Gives the rules for unwinding, which hold in the helpers too, since they keep `rbp` alike.
    fn prologue(&mut self, frame_bytes: u32) -> [(u32, CallFrameInstruction); 3] {
        self.bytes.extend([0x55, 0x48, 0x89, 0xe5]);
        let adjust = |this: &mut Self, opcode: Opcode, bytes: i32| {
            this.inst(opcode.with_constant().wide(true), None, 0, Rm::Register(RSP), bytes);
        };
        adjust(self, x86::SUB, 8 * CALLEE_SAVED.len() as i32);
        self.callee_saved(x86::STORE[3]);
        adjust(self, x86::AND, -(FRAME_ALIGN as i32));
        let mut left = frame_bytes.next_multiple_of(FRAME_ALIGN);
        while left > 0 {
            // No step is so long that it could pass the page that guards the stack.
            let step = left.min(PAGE_BYTES - FRAME_ALIGN);
            adjust(self, x86::SUB, step as i32);
            self.inst(x86::TEST, None, 0, Rm::at(RSP, 0), 0);
            left -= step;
        }
        [
            (1, CallFrameInstruction::CfaOffset(16)),
            (1, CallFrameInstruction::Offset(X86_64::RBP, -16)),
            (4, CallFrameInstruction::CfaRegister(X86_64::RBP)),
        ]
    }

    fn callee_saved(&mut self, opcode: Opcode) {
        for (number, index) in CALLEE_SAVED.into_iter().zip(1..) {
            self.inst(opcode, Some(number), 0, Rm::at(RBP, -8 * index), 0);
        }
    }

    /// Appends the constants and the helpers, and fills in the distances.
    fn finish(&mut self, machine: &Machine, helpers: &[Code]) {
        let mut append = |bytes: &[u8]| {
            self.bytes.resize(self.bytes.len().next_multiple_of(VECTOR_BYTES), 0xcc);
            self.bytes.extend_from_slice(bytes);
            self.bytes.len() - bytes.len()
        };
        let constants = append(machine.constants.as_flattened());
        let starts: Vec<usize> = helpers.iter().map(|helper| append(&helper.bytes)).collect();
        for (helper, &start) in helpers.iter().zip(&starts) {
            let moved = |it: &Relocation| Relocation { offset: it.offset + start as u32, ..*it };
            self.relocations.extend(helper.relocations.iter().map(moved));
        }
        for &(end, goal) in &self.distances {
            let goal = match goal {
                Goal::Label(label) => self.labels[label.0 as usize],
                Goal::Constants => constants,
                Goal::Helper(index) => starts[index as usize],
            };
            let field = self.bytes[..end].last_chunk_mut().expect("the field is there");
            *field = (i32::from_le_bytes(*field) + goal as i32 - end as i32).to_le_bytes();
        }
    }

    /// Leaves out the jumps that others make needless.
    fn sequence(&mut self, insts: &[(&Inst, Option<[u16; 2]>)]) {
        let is_next = |at: usize, label| {
            let mut labels = insts[at..].iter().map_while(|(inst, _)| match inst {
                Inst::Label(it) | Inst::Entry(it) => Some(*it),
                _ => None,
            });
            labels.any(|it| it == label)
        };
        let mut rest = insts.iter().enumerate();
        while let Some((at, &(inst, live))) = rest.next() {
            match (*inst, insts.get(at + 1)) {
                (Inst::Jump(_, label), _) if is_next(at + 1, label) => {}
                (Inst::Jump(Some(condition), near), Some((Inst::Jump(None, far), _)))
                    if is_next(at + 2, near) =>
                {
                    self.jump(Some(condition.opposite()), *far);
                    rest.next();
                }
                (Inst::Call(helper), _) => self.call(helper, live.unwrap_or_default()),
                (Inst::Source(origin), _) => {
                    self.map.add(Row { offset: self.bytes.len() as u32, origin, is_mark: false });
                }
                (inst, _) => self.single(inst),
            }
        }
    }

    fn single(&mut self, inst: Inst) {
        match inst {
            Inst::Plain(plain) => self.plain(plain),
            Inst::Move(to, Operand::Int(value)) => self.define(to, |this, to| this.constant(to, value)),
            Inst::Move(to, from) => match (self.rm(from), self.place(to)) {
                (Rm::Register(from), Place::Frame(_)) => self.store(to, from),
                (from, _) => self.define(to, |this, number| this.load(to.is_vector(), number, from)),
            },
            Inst::Set(to, condition) => self.define(to, |this, to| {
                this.bytes.extend([0x0f, 0x90 + condition.0, 0xc0]);
                this.inst(x86::ZERO_EXTEND[0], Some(to), 0, Rm::Register(RAX), 0);
            }),
            Inst::Argument(to) => self.store(to, RDI),
            Inst::Address(to, name) => self.define(to, |this, to| {
                this.bytes.extend([0x48 | to >> 3 << 2, 0x8b, (to & 7) << 3 | 5, 0, 0, 0, 0]);
                let (offset, target) = (this.bytes.len() as u32 - 4, Referent::Symbol(name));
                this.relocations.push(Relocation {
                    offset,
                    kind: R_X86_64_REX_GOTPCRELX,
                    target,
                    addend: -4,
                });
            }),
            Inst::Divide { result, args, is_signed, is_wide, wants_remainder } => {
                self.load(false, RAX, self.place(args[0]).into());
                match is_signed {
                    true => self.bytes.extend([0x40 | u8::from(is_wide) << 3, 0x99]),
                    false => self.constant(RDX, 0),
                }
                let opcode = if is_signed { x86::IDIV } else { x86::DIV };
                self.inst(opcode.wide(is_wide), None, 0, self.place(args[1]).into(), 0);
                self.store(result, if wants_remainder { RDX } else { RAX });
            }
            Inst::Fence => self.inst(x86::MFENCE, None, 0, Rm::Register(0), 0),
            Inst::Label(label) | Inst::Entry(label) => self.labels[label.0 as usize] = self.bytes.len(),
            Inst::Jump(condition, label) => self.jump(condition, label),
            Inst::Return => {
                self.callee_saved(x86::MOV.wide(true));
                self.bytes.extend(VZEROUPPER.into_iter().chain([0xc9, 0xc3]));
            }
            Inst::Trap => self.bytes.extend([0x0f, 0x0b]),
            Inst::Call(_) | Inst::Declare(_) | Inst::Cold(_) | Inst::Source(_) | Inst::Nothing => {}
        }
    }

    fn jump(&mut self, condition: Option<Condition>, label: Label) {
        match condition {
            Some(condition) => self.bytes.extend([0x0f, 0x80 + condition.0]),
            None => self.bytes.push(0xe9),
        }
        self.distance(Goal::Label(label), 0);
    }

    fn distance(&mut self, goal: Goal, addend: i32) {
        self.bytes.extend(addend.to_le_bytes());
        self.distances.push((self.bytes.len(), goal));
    }

    fn call(&mut self, helper: u32, live: [u16; 2]) {
        let transfer = |this: &mut Self, opcodes: [Opcode; 2]| {
            for (class, number) in (0..2).flat_map(|class| (0..16).map(move |number| (class, number))) {
                if live[class] >> number & 1 == 1 && (class == 1 || !CALLEE_SAVED.contains(&number)) {
                    let offset = this.save_area + ((16 * class + usize::from(number)) * VECTOR_BYTES) as i32;
                    this.inst(opcodes[class], Some(number), 0, Rm::at(RSP, offset), 0);
                }
            }
        };
        transfer(self, [x86::STORE[3], x86::VMOVUPS_STORE]);
        self.load(false, RDI, Rm::Register(RSP));
        self.bytes.extend(VZEROUPPER.into_iter().chain([0xe8]));
        self.distance(Goal::Helper(helper), 0);
        transfer(self, [x86::MOV.wide(true), x86::VMOVUPS]);
    }

    fn place(&self, reg: Reg) -> Place {
        self.places[reg.index()]
    }

    fn constant(&mut self, to: u8, value: i64) {
        if i32::try_from(value).is_ok() || u32::try_from(value).is_ok() {
            return self.inst(x86::MOV_CONSTANT.wide(value < 0), None, 0, Rm::Register(to), value as i32);
        }
        self.bytes.extend([0x48 | to >> 3, 0xb8 + (to & 7)].into_iter().chain(value.to_le_bytes()));
    }

    fn load(&mut self, is_vector: bool, to: u8, from: Rm) {
        self.inst(if is_vector { x86::VMOVUPS } else { x86::MOV.wide(true) }, Some(to), 0, from, 0);
    }

    /// Moves a hardware register to the place of `to`.
    fn store(&mut self, to: Reg, from: u8) {
        if self.place(to) != Place::Register(from) {
            let opcode = if to.is_vector() { x86::VMOVUPS_STORE } else { x86::STORE[3] };
            self.inst(opcode, Some(from), 0, self.place(to).into(), 0);
        }
    }

    /// The hardware register that stands for `reg` in one instruction: its own, or the scratch one with this index.
    fn register(&mut self, reg: Reg, role: Role, scratch: usize) -> u8 {
        let place = self.place(reg);
        if let Place::Register(number) = place {
            return number;
        }
        let number = SCRATCH[usize::from(reg.is_vector())][scratch];
        if role != Role::Write {
            self.load(reg.is_vector(), number, place.into());
        }
        number
    }

    fn define(&mut self, reg: Reg, write: impl FnOnce(&mut Self, u8)) {
        let number = self.register(reg, Role::Write, 0);
        write(self, number);
        self.store(reg, number);
    }

    fn rm(&mut self, operand: Operand) -> Rm {
        match operand {
            Operand::Reg(reg) => self.place(reg).into(),
            Operand::Memory(Memory { base: Base::Constants, offset, .. }) => Rm::Constant(offset),
            Operand::Memory(Memory { base, index, offset }) => {
                let base = match base {
                    Base::Reg(reg) => Some(self.register(reg, Role::Read, 1)),
                    Base::Frame => Some(RSP),
                    Base::Constants | Base::None => None,
                };
                let index = index.map(|(reg, scale)| (self.register(reg, Role::Read, 2), scale));
                Rm::Memory { base, index, offset }
            }
            Operand::Int(_) => unreachable!("only a move takes a number"),
        }
    }

    /// No instruction has both a scalar `vvvv` and a base, or both a selector and an index.
    fn plain(&mut self, Plain { opcode, reg, vvvv, rm, mut immediate, selector }: Plain) {
        let roles = opcode.roles;
        let mut written = [None; 3];
        let mut register = |this: &mut Self, reg: Reg, field: usize| {
            let number = this.register(reg, roles[field], field);
            written[field] = Some((reg, number)).filter(|_| roles[field] != Role::Read);
            number
        };
        let rm = match rm {
            Operand::Reg(reg) if opcode.needs_register || roles[2] != Role::Read => {
                Rm::Register(register(self, reg, 2))
            }
            _ => self.rm(rm),
        };
        let reg = reg.map(|reg| register(self, reg, 0));
        let vvvv = vvvv.map_or(0, |reg| register(self, reg, 1));
        if let Some(selector) = selector {
            immediate = i32::from(self.register(selector, Role::Read, 2)) << 4;
        }
        self.inst(opcode, reg, vvvv, rm, immediate);
        written.into_iter().flatten().for_each(|(reg, number)| self.store(reg, number));
    }

    fn inst(&mut self, opcode: Opcode, reg: Option<u8>, vvvv: u8, rm: Rm, immediate: i32) {
        let reg = reg.unwrap_or(opcode.digit);
        let (base, index) = match rm {
            Rm::Register(number) => (number, 0),
            Rm::Memory { base, index, .. } => (base.unwrap_or(0), index.map_or(0, |it| it.0)),
            Rm::Constant(_) => (0, 0),
        };
        let (high_bits, w) = (reg >> 3 << 2 | index >> 3 << 1 | base >> 3, u8::from(opcode.is_wide));
        if opcode.is_vex {
            let last = (!vvvv & 15) << 3 | u8::from(opcode.is_long) << 2 | opcode.prefix;
            if opcode.map == 1 && w == 0 && high_bits & 3 == 0 {
                self.bytes.extend([0xc5, (!high_bits & 4) << 5 | last]);
            } else {
                self.bytes.extend([0xc4, !high_bits << 5 | opcode.map, w << 7 | last]);
            }
        } else {
            self.bytes.extend([None, Some(0x66), Some(0xf3), Some(0xf2)][usize::from(opcode.prefix)]);
            // Even an empty REX prefix matters: it makes the byte registers the low ones.
            self.bytes.push(0x40 | w << 3 | high_bits);
            self.bytes.extend((opcode.map == 1).then_some(0x0f));
        }
        self.bytes.push(opcode.byte);
        self.mod_rm((reg & 7) << 3, rm, opcode.immediate_bytes);
        self.bytes.extend_from_slice(&immediate.to_le_bytes()[..opcode.immediate_bytes.into()]);
    }

    fn mod_rm(&mut self, reg: u8, rm: Rm, immediate_bytes: u8) {
        match rm {
            Rm::Register(number) => self.bytes.push(0xc0 | reg | number & 7),
            Rm::Constant(offset) => {
                self.bytes.push(reg | 5);
                self.distance(Goal::Constants, offset - i32::from(immediate_bytes));
            }
            Rm::Memory { base, index, offset } => {
                let low = base.map_or(RBP, |base| base & 7);
                let (mode, offset_bytes) = match base {
                    None => (0x00, 4),
                    Some(_) if offset == 0 && low != RBP => (0x00, 0),
                    Some(_) if i8::try_from(offset).is_ok() => (0x40, 1),
                    Some(_) => (0x80, 4),
                };
                match index.or((low == RSP).then_some((RSP, 0))) {
                    Some((index, scale)) => {
                        self.bytes.extend([mode | reg | 4, scale << 6 | (index & 7) << 3 | low]);
                    }
                    None => self.bytes.push(mode | reg | low),
                }
                self.bytes.extend_from_slice(&offset.to_le_bytes()[..offset_bytes]);
            }
        }
    }
}
