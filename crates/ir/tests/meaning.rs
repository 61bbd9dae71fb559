//! Random programs compute the same before and after the passes.

pub mod support;

use kernc_ir::passes::{Goal, Policy, compact, inline, optimize, tune};
use kernc_ir::text::{Module, parse};
use kernc_ir::verify;
use support::interpreter::Machine;
use support::programs::loops::{ARRAY_BYTES, nest};
use support::programs::{self, BUFFER_BYTES};

const SEEDS: u64 = 150;
const GOALS: [Goal; 4] = [Goal::Host, Goal::Gpu, Goal::CpuDevice, Goal::Gpu];

fn outputs(module: &Module) -> Vec<u8> {
    module
        .functions
        .iter()
        .for_each(|function| verify(function).unwrap_or_else(|it| panic!("{it}\n{function}")));
    let mut machine = Machine::new(module);
    let buffer = machine.allocate(BUFFER_BYTES);
    for argument in [0, 1, 7, 0xffff_fffe] {
        machine.call(module.functions.last().unwrap(), &[buffer, argument]);
    }
    machine.bytes(buffer, BUFFER_BYTES).to_vec()
}

#[test]
fn passes_keep_meaning() {
    for seed in 0..SEEDS {
        let mut module = programs::host(seed);
        let expected = outputs(&module);
        module.functions.iter_mut().for_each(|function| optimize(function, (seed % 2) as u8));
        assert_eq!(outputs(&module), expected, "seed {seed}");

        let (main, callees) = module.functions.split_last_mut().unwrap();
        inline(main, &mut |name| callees.iter().find(|it| it.name == name), Policy::Everything);
        verify(main).unwrap();
        optimize(main, 1);
        assert_eq!(main.referenced_symbols(), []);
        assert_eq!(outputs(&module), expected, "seed {seed}, inlined");

        tune(module.functions.last_mut().unwrap(), GOALS[seed as usize / 2 % GOALS.len()]);
        assert_eq!(outputs(&module), expected, "seed {seed}, tuned");
    }
}

fn arrays(module: &Module) -> Vec<u8> {
    let function = &module.functions[0];
    verify(function).unwrap_or_else(|it| panic!("{it}\n{function}"));
    let mut machine = Machine::new(module);
    let start = machine.allocate(3 * ARRAY_BYTES);
    machine
        .bytes(start, 3 * ARRAY_BYTES)
        .iter_mut()
        .zip(0u32..)
        .for_each(|(byte, at)| *byte = (at * at / 7) as u8);
    for (distance, count) in [(0, 0), (16, 1), (0, 4), (ARRAY_BYTES, 7), (32, 12)] {
        machine.call(function, &[start, start + distance, start + 2 * ARRAY_BYTES, count]);
    }
    machine.bytes(start, 3 * ARRAY_BYTES).to_vec()
}

#[test]
fn loops_keep_meaning() {
    for seed in 0..SEEDS {
        let mut module = nest(seed);
        let expected = arrays(&module);
        optimize(&mut module.functions[0], 1);
        tune(&mut module.functions[0], GOALS[seed as usize % GOALS.len()]);
        assert!(arrays(&module) == expected, "seed {seed}\n{module}");
    }
}

#[test]
fn compact_functions_are_canonical() {
    for seed in 0..SEEDS / 10 {
        for mut function in programs::host(seed).functions {
            optimize(&mut function, 1);
            let mut again = parse(&function.to_string()).unwrap().functions.remove(0);
            compact(&mut again);
            assert_eq!(again, function, "seed {seed}");
        }
    }
}
