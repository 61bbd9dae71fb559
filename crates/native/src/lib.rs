//! The x86-64 back end: IR to machine code through Cranelift, and machine code to ELF objects.
//!
//! Code follows the System V ABI, is position-independent, and needs an x86-64-v2 processor. This
//! crate knows nothing before the IR. Functions compile one by one, so that each can be cached.

mod abi;
mod code;
pub mod dwarf;
mod elf;
mod exceptions;
mod lanes;
mod stub;
mod translate;

use std::cell::RefCell;
use std::fmt::Write;
use std::sync::OnceLock;

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::entity::EntityRef;
use cranelift_codegen::ir::{ExternalName, LibCall, UserFuncName};
use cranelift_codegen::isa::unwind::UnwindInfo;
use cranelift_codegen::isa::{self, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CodegenError, Context, FinalizedMachReloc, FinalizedRelocTarget};
use kernc_intern::Symbol;
use kernc_ir::Function;
use object::elf::{R_X86_64_PLT32, R_X86_64_REX_GOTPCRELX, R_X86_64_TLSGD};

pub use code::Code;
use code::{Referent, Relocation, UNKNOWN_ADDRESS, encode_frame};
pub use elf::{Alias, Directives, write_object};
pub use lanes::{LANES, compile_lanes};
use translate::{calls_setjmp, translate};

/// The most instructions that Cranelift optimizes again. It moves any number of them out of loops, which
/// makes its register allocation quadratic.
const MAX_OPTIMIZED: usize = 16_000;

thread_local! {
    /// Reused for its allocations. It has no effect on the code.
    static CONTEXT: RefCell<Context> = RefCell::new(Context::new());
}

/// Compiles a verified function that is compact. An error names what is not supported.
pub fn compile(function: &Function, opt_level: u8) -> Result<Code, String> {
    let code = CONTEXT.with_borrow_mut(|context| {
        context.clear();
        let (referents, catches, mapper) = translate(function, &mut context.func)?;
        let isa = target(function, opt_level);
        let compiled = match context.compile(isa, &mut ControlPlane::default()).map_err(|e| e.inner) {
            // Cranelift's optimizer can make instructions that its back end lacks, such as `smin.i128`.
            Err(CodegenError::Unsupported(_)) if opt_level > 0 => return Ok(None),
            result => result.map_err(explain)?,
        };
        let Ok(Some(UnwindInfo::SystemV(unwind))) = compiled.create_unwind_info(isa) else {
            unreachable!("System V functions have unwind information")
        };
        let exceptions = catches.table(compiled.buffer.call_sites(), compiled.buffer.total_size());
        Ok::<_, String>(Some(Code {
            name: function.name,
            linkage: function.linkage,
            bytes: compiled.code_buffer().to_vec(),
            relocations: compiled.buffer.relocs().iter().map(|reloc| relocation(reloc, &referents)).collect(),
            frame: encode_frame(unwind.to_fde(UNKNOWN_ADDRESS), exceptions.is_some()).1,
            exceptions,
            map: mapper.map(|mapper| mapper.finish(function, &compiled.buffer)).unwrap_or_default(),
        }))
    })?;
    code.map_or_else(|| compile(function, 0), Ok)
}

/// The function in Cranelift's IR, as its instruction selection sees it.
pub fn clif(function: &Function, opt_level: u8) -> Result<String, String> {
    let mut context = Context::new();
    let (referents, ..) = translate(function, &mut context.func)?;
    context.func.name = UserFuncName::testcase(function.name.as_bytes());
    context.optimize(target(function, opt_level), &mut ControlPlane::default()).map_err(explain)?;
    let mut text = String::new();
    for (index, referent) in referents.iter().enumerate() {
        _ = writeln!(text, "; u0:{index} is {}", referent.name());
    }
    Ok(text + &context.func.to_string())
}

fn target(function: &Function, opt_level: u8) -> &'static dyn TargetIsa {
    static TARGETS: [OnceLock<OwnedTargetIsa>; 2] = [const { OnceLock::new() }; 2];
    // Optimizing could take values out of the slots that keep them safe from `longjmp`.
    let optimize = opt_level > 0
        && function.insts.len() <= MAX_OPTIMIZED
        && !calls_setjmp(function)
        && !function.has_marks();
    &**TARGETS[usize::from(optimize)].get_or_init(|| {
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", if optimize { "speed" } else { "none" }),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("is_pic", "true"),
            ("tls_model", "elf_gd"),
            ("preserve_frame_pointers", "true"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).expect("Cranelift has this setting");
        }
        let mut builder = isa::lookup_by_name("x86_64-unknown-linux-gnu").expect("x86-64 is compiled in");
        builder.enable("x86-64-v2").expect("Cranelift has this preset");
        builder.finish(settings::Flags::new(flags)).expect("the settings agree")
    })
}

fn explain(error: CodegenError) -> String {
    match error {
        CodegenError::ImplLimitExceeded | CodegenError::CodeTooLarge => {
            "the function, its local variables or its arguments are too large".into()
        }
        other => panic!("Cranelift refused a function: {other:?}"),
    }
}

fn relocation(reloc: &FinalizedMachReloc, referents: &[Referent]) -> Relocation {
    let library = |name| Referent::Symbol(Symbol::new(name));
    let target = match &reloc.target {
        FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => referents[name.index()],
        FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call)) => match call {
            LibCall::Memcpy => library("memcpy"),
            LibCall::ElfTlsGetAddr => library("__tls_get_addr"),
            other => unreachable!("x86-64-v2 needs no call to {other}"),
        },
        other => unreachable!("nothing refers to {other:?}"),
    };
    let kind = match reloc.kind {
        Reloc::X86CallPCRel4 | Reloc::X86CallPLTRel4 => R_X86_64_PLT32,
        // It is always a 64-bit `mov`, which the linker may turn into a `lea`.
        Reloc::X86GOTPCRel4 => R_X86_64_REX_GOTPCRELX,
        Reloc::ElfX86_64TlsGd => R_X86_64_TLSGD,
        other => unreachable!("position-independent ELF code has no {other}"),
    };
    Relocation { offset: reloc.offset, kind, target, addend: reloc.addend }
}
