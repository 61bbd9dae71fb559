//! Modules built from IR text. `spirv-val` judges them where `SPIRV_VAL` names it.

use std::io::Write;
use std::process::{Command, Stdio};

use kernc_ir::text::{self, Module};
use kernc_ir::{Global, verify};
use kernc_spirv::{Fragment, Options, assemble, compile, refusals};
use spirv::{Capability, Decoration, LinkageType, Op};

const OPTIONS: Options = Options { opencl_version: 200, export: true };

fn parse(source: &str) -> Module {
    let module = text::parse(source).unwrap();
    module.functions.iter().for_each(|function| verify(function).unwrap());
    module
}

fn build(module: &Module, options: Options) -> Result<Vec<u32>, String> {
    let fragments: Vec<Fragment> = module.functions.iter().map(compile).collect::<Result<_, _>>()?;
    let globals: Vec<&Global> = module.globals.iter().collect();
    assemble(&fragments.iter().collect::<Vec<_>>(), &globals, options, &|_| None)
}

fn valid(module: &Module) -> Vec<u32> {
    let words = build(module, OPTIONS).unwrap();
    if let Some(validator) = std::env::var_os("SPIRV_VAL") {
        let mut command = Command::new(validator);
        let mut child = command.args(["--target-env", "spv1.0", "-"]).stdin(Stdio::piped()).spawn().unwrap();
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        child.stdin.take().unwrap().write_all(&bytes).unwrap();
        assert!(child.wait().unwrap().success(), "spirv-val refuses the module");
    }
    words
}

/// The operands of each instruction with this opcode.
fn find(words: &[u32], op: Op) -> Vec<&[u32]> {
    let (mut rest, mut found) = (&words[5..], Vec::new());
    while let Some(&head) = rest.first() {
        let (instruction, after) = rest.split_at(head as usize >> 16);
        if head & 0xffff == op as u32 {
            found.push(&instruction[1..]);
        }
        rest = after;
    }
    found
}

fn linked(words: &[u32], linkage: LinkageType) -> usize {
    let is_match = |operands: &&[u32]| {
        operands[1] == Decoration::LinkageAttributes as u32 && operands.last() == Some(&(linkage as u32))
    };
    find(words, Op::Decorate).into_iter().filter(is_match).count()
}

#[test]
fn a_called_kernel_has_a_copy_that_is_no_entry_point() {
    let words = valid(&parse(include_str!("modules/control.ir")));
    let entry_points: Vec<u32> = find(&words, Op::EntryPoint).iter().map(|operands| operands[1]).collect();
    assert_eq!((entry_points.len(), find(&words, Op::Function).len()), (2, 4));
    assert!(find(&words, Op::FunctionCall).iter().all(|call| !entry_points.contains(&call[2])));
}

#[test]
fn zeros_take_no_room() {
    assert!(valid(&parse(include_str!("modules/memory.ir"))).len() < 2000);
}

#[test]
fn an_undefined_value_is_zero() {
    let words =
        valid(&parse("function @f() -> ptr.global external {\nentry:\n%p: ptr.global = undef\nreturn %p\n}"));
    assert_eq!((find(&words, Op::Undef).len(), find(&words, Op::ConstantNull).len()), (0, 1));
}

#[test]
fn group_operations_declare_their_capabilities() {
    let words = valid(&parse(include_str!("modules/group.ir")));
    let has = |capability| find(&words, Op::Capability).contains(&&[capability as u32][..]);
    assert!(has(Capability::Groups) && has(Capability::Int64Atomics) && has(Capability::GenericPointer));
    assert!(!has(Capability::Float16Buffer) && !has(Capability::Vector16) && !has(Capability::Int16));
}

#[test]
fn a_large_initializer_is_split() {
    let mut module = parse("global @big internal constant size 200001 align 1 read_only");
    module.globals[0].bytes = (0..200_001).map(|index| (index % 251 + 1) as u8).collect();
    let words = valid(&module);
    let arrays: Vec<usize> = find(&words, Op::ConstantComposite).iter().map(|it| it.len() - 2).collect();
    assert_eq!((arrays.len(), arrays.iter().sum::<usize>()), (4, 200_001));
}

#[test]
fn a_library_imports_and_exports() {
    let module = parse(
        "function @f() -> i32 external {
         entry:
           %p: ptr.constant = address @elsewhere
           %x: i32 = call @g(ptr.constant) -> i32 %p
           return %x
         }",
    );
    let words = valid(&module);
    assert_eq!((linked(&words, LinkageType::Import), linked(&words, LinkageType::Export)), (2, 1));
    let closed = build(&module, Options { export: false, ..OPTIONS }).unwrap();
    assert_eq!(linked(&closed, LinkageType::Export), 0);
    valid(&parse(""));
}

#[test]
fn a_private_function_cannot_be_taken_for_a_drivers_own() {
    let words = valid(&parse("function @_Z7barrierj() -> void shared {\nentry:\nreturn\n}"));
    let name: Vec<u8> = find(&words, Op::Name)[0][1..].iter().flat_map(|word| word.to_le_bytes()).collect();
    assert!(name.starts_with(b"private._Z7barrierj\0"));
}

#[test]
fn what_is_unsupported_is_named() {
    let error = |body: &str| {
        let source = format!("function @f(ptr) -> void internal {{\nentry(%p: ptr):\n{body}\nreturn\n}}");
        build(&parse(&source), OPTIONS).unwrap_err()
    };
    assert!(error("%x: f80 = load align 16 %p").contains("long double"));
    assert!(error("call_indirect () -> void %p").contains("function pointer"));
    assert!(error("%x: ptr = alloca 8:i64").contains("alloca"));
    assert!(error("%x: i8 = atomic add relaxed device %p, 1:i8").contains("atomic"));
    assert!(error("call @f(ptr) -> void %p").contains("'f' is recursive"));

    let cycle = parse("global @a internal global size 8 align 8 relocation 0 @a 0 global");
    assert!(build(&cycle, OPTIONS).unwrap_err().contains("initializer of 'a'"));
}

#[test]
fn refusals_reach_every_caller() {
    let calls = [("a", "b"), ("b", "c"), ("c", "b"), ("d", "import"), ("e", "broken"), ("broken", "d")];
    let function = |(name, callee)| {
        format!("function @{name}() -> void internal {{\nentry:\ncall @{callee}() -> void\nreturn\n}}\n")
    };
    let module = parse(&calls.map(function).concat());
    let fragments: Vec<Fragment> = module.functions.iter().map(|it| compile(it).unwrap()).collect();
    let mut compiled: Vec<_> =
        module.functions.iter().map(|it| it.name).zip(fragments.iter().map(Ok)).collect();
    compiled[5].1 = Err("why");
    let refusals = refusals(&compiled);
    assert!(refusals[..3].iter().all(|it| it.as_ref().is_some_and(|it| it.contains("'b' is recursive"))));
    assert_eq!(refusals[3..], [None, Some("why".to_owned()), Some("why".to_owned())]);
}
