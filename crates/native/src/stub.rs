//! Tiny functions in machine code, for what Cranelift cannot express. Each object holds the ones it uses.

use kernc_intern::Symbol;
use kernc_ir::Linkage;
use object::elf::R_X86_64_PLT32;

use crate::code::{Code, Referent, Relocation, encode_frame, leaf_frame};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stub {
    /// Goes on to a variadic function, with `al` set to a bound on the vector registers in use.
    Variadic(Symbol),
    /// The same, to the address that follows this many bytes of arguments on the stack.
    VariadicIndirect(u32),
    X87(X87),
    /// Runs this instruction on the `rax`, `rbx`, `rcx` and `rdx` that its argument points to.
    OnRegisters(&'static str, &'static [u8]),
}

/// An operation on `long double`s, which it takes and gives as 128-bit integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum X87 {
    /// Leaves its argument in `st0`, for the caller to return.
    Push,
    /// Takes the result of the last call from `st0`.
    Pop,
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    Less,
    LessOrEqual,
    Unordered,
    FromF64,
    ToF32,
    ToF64,
}

/// `mov [rsp-16], rdi; mov [rsp-8], rsi; fld tbyte [rsp-16]`, in the red zone.
const FIRST: &[u8] = &[0x48, 0x89, 0x7c, 0x24, 0xf0, 0x48, 0x89, 0x74, 0x24, 0xf8, 0xdb, 0x6c, 0x24, 0xf0];
/// `mov [rsp-16], rdx; mov [rsp-8], rcx; fld tbyte [rsp-16]`
const SECOND: &[u8] = &[0x48, 0x89, 0x54, 0x24, 0xf0, 0x48, 0x89, 0x4c, 0x24, 0xf8, 0xdb, 0x6c, 0x24, 0xf0];
/// `fstp tbyte [rsp-16]; mov rax, [rsp-16]; movzx edx, word [rsp-8]`
const RESULT: &[u8] = &[0xdb, 0x7c, 0x24, 0xf0, 0x48, 0x8b, 0x44, 0x24, 0xf0, 0x0f, 0xb7, 0x54, 0x24, 0xf8];
/// `fucomip st0, st1; fstp st0`, which compares the second with the first.
const COMPARE: &[u8] = &[0xdf, 0xe9, 0xdd, 0xd8];
const RET: u8 = 0xc3;
/// `mov al, 8`
const EIGHT_VECTORS: [u8; 2] = [0xb0, 8];

impl X87 {
    fn instructions(self) -> &'static [&'static [u8]] {
        match self {
            X87::Push => &[FIRST],
            X87::Pop => &[RESULT],
            // faddp, fsubp, fmulp, fdivp
            X87::Add => &[FIRST, SECOND, &[0xde, 0xc1], RESULT],
            X87::Subtract => &[FIRST, SECOND, &[0xde, 0xe9], RESULT],
            X87::Multiply => &[FIRST, SECOND, &[0xde, 0xc9], RESULT],
            X87::Divide => &[FIRST, SECOND, &[0xde, 0xf9], RESULT],
            // sete al; setnp cl; and al, cl
            X87::Equal => &[FIRST, SECOND, COMPARE, &[0x0f, 0x94, 0xc0, 0x0f, 0x9b, 0xc1, 0x20, 0xc8]],
            // seta al, setae al, setp al
            X87::Less => &[FIRST, SECOND, COMPARE, &[0x0f, 0x97, 0xc0]],
            X87::LessOrEqual => &[FIRST, SECOND, COMPARE, &[0x0f, 0x93, 0xc0]],
            X87::Unordered => &[FIRST, SECOND, COMPARE, &[0x0f, 0x9a, 0xc0]],
            // movsd [rsp-16], xmm0; fld qword [rsp-16]
            X87::FromF64 => &[&[0xf2, 0x0f, 0x11, 0x44, 0x24, 0xf0, 0xdd, 0x44, 0x24, 0xf0], RESULT],
            // fstp dword [rsp-16]; movss xmm0, [rsp-16]
            X87::ToF32 => &[FIRST, &[0xd9, 0x5c, 0x24, 0xf0, 0xf3, 0x0f, 0x10, 0x44, 0x24, 0xf0]],
            // fstp qword [rsp-16]; movsd xmm0, [rsp-16]
            X87::ToF64 => &[FIRST, &[0xdd, 0x5c, 0x24, 0xf0, 0xf2, 0x0f, 0x10, 0x44, 0x24, 0xf0]],
        }
    }
}

/// `mov r8, rbx; mov rax, [rdi]; mov rbx, [rdi+8]; mov rcx, [rdi+16]; mov rdx, [rdi+24]`
const LOAD_REGISTERS: &[u8] =
    &[0x49, 0x89, 0xd8, 0x48, 0x8b, 0x07, 0x48, 0x8b, 0x5f, 8, 0x48, 0x8b, 0x4f, 16, 0x48, 0x8b, 0x57, 24];
/// The same the other way, and `mov rbx, r8`.
const STORE_REGISTERS: &[u8] =
    &[0x48, 0x89, 0x07, 0x48, 0x89, 0x5f, 8, 0x48, 0x89, 0x4f, 16, 0x48, 0x89, 0x57, 24, 0x4c, 0x89, 0xc3];

impl Stub {
    pub fn on_registers(name: &'static str) -> Option<Self> {
        Some(Stub::OnRegisters(
            name,
            match name {
                "x86_cpuid" => &[0x0f, 0xa2],
                "x86_rdtsc" => &[0x0f, 0x31],
                "x86_rdtscp" => &[0x0f, 0x01, 0xf9],
                "x86_xgetbv" => &[0x0f, 0x01, 0xd0],
                _ => return None,
            },
        ))
    }

    /// The dots keep it apart from every name in a program.
    pub fn name(self) -> Symbol {
        Symbol::new(&match self {
            Stub::Variadic(target) => format!("{target}.variadic"),
            Stub::VariadicIndirect(offset) => format!("kernc.variadic.{offset}"),
            Stub::OnRegisters(name, _) => format!("kernc.{name}"),
            Stub::X87(operation) => format!("kernc.x87.{operation:?}"),
        })
    }

    /// It is internal, so that a call never goes through the dynamic linker, and so that it can lead
    /// to an internal function.
    pub fn code(self) -> Code {
        let mut relocations = Vec::new();
        let bytes = match self {
            Stub::Variadic(name) => {
                let target = Referent::Symbol(name);
                relocations.push(Relocation { offset: 3, kind: R_X86_64_PLT32, target, addend: -4 });
                // jmp name
                [&EIGHT_VECTORS[..], &[0xe9, 0, 0, 0, 0]].concat()
            }
            // jmp [rsp + 8 + offset]
            Stub::VariadicIndirect(offset) => {
                [&EIGHT_VECTORS[..], &[0xff, 0xa4, 0x24], &(8 + offset).to_le_bytes()].concat()
            }
            Stub::OnRegisters(_, instruction) => {
                [LOAD_REGISTERS, instruction, STORE_REGISTERS, &[RET]].concat()
            }
            Stub::X87(operation) => operation.instructions().concat().into_iter().chain([RET]).collect(),
        };
        let (_, frame) = encode_frame(leaf_frame(bytes.len()), false);
        Code {
            name: self.name(),
            linkage: Linkage::Internal,
            bytes,
            relocations,
            frame,
            exceptions: None,
            map: Default::default(),
        }
    }
}
