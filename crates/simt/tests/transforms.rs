//! A kernel computes on both devices what an interpreter of CUDA's rules does.

#[path = "../../runtime/src/abi.rs"]
pub mod abi;
#[path = "../../ir/tests/support/mod.rs"]
pub mod support;

use std::mem::offset_of;

use kernc_ir::cfg::{Cfg, Dominators};
use kernc_ir::passes::optimize;
use kernc_ir::text::{Module, parse};
use kernc_ir::{Function, Passing, verify};
use kernc_simt::{CpuKernel, cpu_function, cpu_global, for_cpu, for_opencl};
use support::interpreter::Machine;
use support::programs::{self, BUFFER_BYTES};

const SEEDS: u64 = 60;
const BLOCK: [u64; 3] = [3, 2, 2];
/// The second argument: a number, or the bytes of a struct.
const ARGUMENT: u64 = 7;

fn finish(mut function: Function) -> Function {
    verify(&function).unwrap_or_else(|fault| panic!("{fault}\n{function}"));
    optimize(&mut function, 1);
    verify(&function).unwrap_or_else(|fault| panic!("{fault}\n{function}"));
    function
}

fn place(machine: &mut Machine<'_>, words: &[u64]) -> u64 {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let address = machine.allocate(bytes.len() as u64);
    machine.bytes(address, bytes.len() as u64).copy_from_slice(&bytes);
    address
}

fn argument(machine: &mut Machine<'_>, kernel: &Function) -> u64 {
    if matches!(kernel.signature.params[1], Passing::Aggregate(_)) {
        place(machine, &[ARGUMENT])
    } else {
        ARGUMENT
    }
}

fn reference(module: &Module) -> Vec<u8> {
    let (mut machine, kernel) = (Machine::new(module), &module.functions[0]);
    let buffer = machine.allocate(BUFFER_BYTES);
    machine.launch(kernel, BLOCK, |machine| vec![buffer, argument(machine, kernel)]);
    machine.bytes(buffer, BUFFER_BYTES).to_vec()
}

fn cpu_kernel(module: &Module) -> Result<CpuKernel, String> {
    for_cpu(&module.functions[0], &|name| module.globals.iter().find(|it| it.name == name))
}

fn on_cpu(module: &Module) -> Vec<u8> {
    let kernel = cpu_kernel(module).unwrap();
    let function = finish(kernel.function);
    assert!(function.listed().all(|value| !function[value].op.is_barrier()));
    let mut machine = Machine::new(module);
    let buffer = machine.allocate(BUFFER_BYTES);
    let args = [buffer, ARGUMENT].map(|value| place(&mut machine, &[value]));
    let pointers = [
        (offset_of!(abi::Block, args), place(&mut machine, &args)),
        (offset_of!(abi::Block, static_shared), machine.allocate(kernel.static_shared_bytes)),
        (offset_of!(abi::Block, dynamic_shared), machine.dynamic_shared),
        (
            offset_of!(abi::Block, frames),
            machine.allocate(kernel.frame_bytes * BLOCK.iter().product::<u64>()),
        ),
    ];
    let dimensions = [
        (offset_of!(abi::Block, grid_dim), machine.group_count),
        (offset_of!(abi::Block, block_dim), BLOCK),
        (offset_of!(abi::Block, block_idx), machine.group_id),
    ];
    let block = machine.allocate(size_of::<abi::Block>() as u64);
    for (offset, pointer) in pointers {
        machine.bytes(block + offset as u64, 8).copy_from_slice(&pointer.to_le_bytes());
    }
    for (offset, sizes) in dimensions {
        let bytes = sizes.map(|size| (size as u32).to_le_bytes());
        machine.bytes(block + offset as u64, 12).copy_from_slice(bytes.as_flattened());
    }
    machine.call(&function, &[block]);
    machine.bytes(buffer, BUFFER_BYTES).to_vec()
}

fn opencl_module(module: &Module) -> Module {
    let kernel = for_opencl(&module.functions[0]).unwrap();
    Module {
        functions: vec![finish(kernel.function)],
        globals: [module.globals.clone(), kernel.globals].concat(),
    }
}

fn on_opencl(module: &Module, [x, y, z]: [u64; 3]) -> Vec<u8> {
    let module = opencl_module(module);
    let (mut machine, kernel) = (Machine::new(&module), &module.functions[0]);
    let cfg = Cfg::new(kernel);
    let dominators = Dominators::new(&cfg);
    for block in kernel.block_ids() {
        let is_natural = |&next| next > block || dominators.dominates(next, block);
        assert!(cfg.successors(block).iter().all(is_natural), "irreducible:\n{kernel}");
    }
    let buffer = machine.allocate(BUFFER_BYTES);
    let args = vec![buffer, argument(&mut machine, kernel), machine.dynamic_shared, x, y, z, 0];
    assert!(
        machine.launch(kernel, [x * y * z, 1, 1], |_| args.clone()),
        "threads part at a barrier:\n{kernel}"
    );
    machine.bytes(buffer, BUFFER_BYTES).to_vec()
}

/// Returns the optimized module.
fn check(mut module: Module, name: &str) -> Module {
    let expected = reference(&module);
    module.functions[0] = finish(module.functions[0].clone());
    assert_eq!(on_cpu(&module), expected, "{name} on the CPU");
    assert_eq!(on_opencl(&module, BLOCK), expected, "{name} on OpenCL");
    module
}

fn kernel(second: &str, body: &str) -> Module {
    let ty = if second == "i32" { second } else { "ptr.private" };
    let text = format!(
        "global @tile internal local size 256 align 4
         function @k(ptr, {second}) -> void external kernel {{
         entry(%buffer: ptr, %n: {ty}):
           %x: i64 = local_id 0
           %offset: i64 = mul %x, 8:i64
           %mine: ptr = ptradd %buffer, %offset
           {body}
         }}"
    );
    parse(&text).unwrap()
}

fn barriers(function: &Function) -> usize {
    function.listed().filter(|&value| function[value].op.is_barrier()).count()
}

#[test]
fn random_kernels_whose_threads_part() {
    for seed in 0..SEEDS {
        check(programs::kernel(seed, seed % 3 == 0, false), &format!("seed {seed}"));
    }
}

#[test]
fn random_kernels_whose_threads_stay_together() {
    for seed in 0..SEEDS {
        check(programs::kernel(seed, seed % 3 == 0, true), &format!("seed {seed}"));
    }
}

#[test]
fn uniform_loop_keeps_only_what_varies() {
    let body = "jump head(0:i32, 0:i64)
        head(%i: i32, %sum: i64):
          %more: bool = slt %i, %n
          branch %more, body, done
        body:
          %first: bool = eq %x, 0:i64
          branch %first, write, wait
        write:
          store align 8 %buffer, %sum
          jump wait
        wait:
          barrier local global
          %seen: i64 = load align 8 %buffer
          %step: i64 = add %seen, %x
          %next: i64 = add %sum, %step
          %j: i32 = add %i, 1:i32
          barrier local global
          jump head(%j, %next)
        done:
          store align 8 %mine, %sum
          return";
    let module = check(kernel("i32", body), "loop");
    // The sum and its successor; no state, counter or address.
    assert_eq!(cpu_kernel(&module).unwrap().frame_bytes, 16);
    let opencl = opencl_module(&module);
    assert_eq!((barriers(&opencl.functions[0]), &opencl.globals), (2, &module.globals));
}

#[test]
fn trap_before_barriers_of_both_kinds() {
    let body = "%first: bool = eq %x, 0:i64
          branch %first, leave, stay
        leave:
          trap
        stay:
          barrier local global
          %odd: bool = eq %x, 1:i64
          %count: i32 = barrier_count %odd
          barrier local global
          store align 4 %mine, %count
          return";
    let module = check(kernel("i32", body), "trap");
    assert_eq!(reference(&module)[8], 4);
    assert_eq!(barriers(&opencl_module(&module).functions[0]), 1);
}

#[test]
fn each_thread_writes_its_own_struct_argument() {
    let body = "%byte: ptr.private = ptradd %n, %x
          store align 1 %byte, 9:i8
          barrier local global
          copy align 8 %mine, %n, 8:i64
          return";
    let written = check(kernel("aggregate(8 align 8)", body), "written");
    assert_eq!(cpu_kernel(&written).unwrap().frame_bytes, 8);
    let read =
        check(kernel("aggregate(8 align 8)", "barrier local\ncopy align 8 %mine, %n, 8:i64\nreturn"), "read");
    assert_eq!(cpu_kernel(&read).unwrap().frame_bytes, 0);
}

#[test]
fn indices_are_exact_in_the_largest_blocks() {
    // Each thread adds the square of its flat index, computed from its three.
    let body = "%y: i64 = local_id 1
          %z: i64 = local_id 2
          %width: i64 = local_size 0
          %height: i64 = local_size 1
          %rows: i64 = mul %z, %height
          %row: i64 = add %rows, %y
          %start: i64 = mul %row, %width
          %flat: i64 = add %start, %x
          %inside: bool = ult %x, %width
          %kept: i64 = select %inside, %flat, 0:i64
          %square: i64 = mul %kept, %kept
          %old: i64 = atomic add relaxed device %buffer, %square
          return";
    for size in [[1024, 1, 1], [1023, 1, 1], [1, 1024, 1], [3, 341, 1], [511, 2, 1], [1, 16, 64], [7, 11, 13]]
    {
        let sum = u64::from_le_bytes(on_opencl(&kernel("i32", body), size)[..8].try_into().unwrap());
        let expected: u64 = (0..size.iter().product()).map(|flat: u64| flat * flat).sum();
        assert_eq!(sum - u64::from_le_bytes([0xa5; 8]), expected, "{size:?}");
    }
}

#[test]
fn device_code_is_renamed_or_refused() {
    let module = parse(
        "global @table external global size 8 align 8 relocation 0 @f 0 generic
         function @f() -> void external {
         entry:
           call @g() -> void
           return
         }",
    )
    .unwrap();
    let global = "global @table.device internal global size 8 align 8 relocation 0 @f.device 0 generic\n";
    assert_eq!(cpu_global(&module.globals[0]).to_string(), global);
    let function = "function @f.device() -> void internal {\nb0:\n  call @g.device() -> void\n  return\n}\n";
    assert_eq!(cpu_function(&module.functions[0]).to_string(), function);
    let undefined = kernel("i32", "%p: ptr.local = address @other\nstore align 4 %p, %n\nreturn");
    assert_eq!(cpu_kernel(&undefined).unwrap_err(), "the shared variable `other` is not defined");
}

#[test]
fn a_driver_is_not_asked_to_unroll_a_loop_that_waits() {
    for (step, is_asked) in [("", true), ("barrier local global", false), ("%lanes: i32 = simt step", false)]
    {
        let text = format!(
            "function @k(ptr, i32) -> void external kernel {{
             entry(%out: ptr, %n: i32):
               jump head(0:i32)
             head(%i: i32) unroll:
               {step}
               store align 4 %out, %i
               %next: i32 = add %i, 1:i32
               %more: bool = slt %next, %n
               branch %more, head(%next), done
             done:
               return
             }}"
        );
        let adapted = finish(for_opencl(&parse(&text).unwrap().functions[0]).unwrap().function).to_string();
        assert_eq!(adapted.contains(" unroll:"), is_asked, "{adapted}");
    }
}
