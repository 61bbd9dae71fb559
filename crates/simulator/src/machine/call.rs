//! Calls. Each gets registers after its caller's, and a frame at the top of the lane's local memory.

use super::warp::Warp;
use super::{Fault, GARBAGE, Result, Surroundings};
use crate::Code;
use crate::ptx::{FRAME, Module, Op, Operand, Slot, Space};

/// What a call takes of the stack besides its variables: a return address and a few registers.
const CALL_BYTES: u64 = 16;

#[derive(Clone, Copy)]
pub struct Activation {
    pub function: usize,
    base: usize,
    frame: usize,
    /// The caller's place.
    call: usize,
    stack_bytes: u64,
}

impl Warp {
    /// The function has a body.
    pub fn enter(&mut self, lane: usize, module: &Module, index: usize, base: usize) -> Activation {
        let (function, own) = (&module.functions[index], &mut self.lanes[lane]);
        let frame = own.local_memory.len().next_multiple_of(function.frame_align as usize);
        own.local_memory.resize(frame + function.frame_bytes as usize, GARBAGE);
        let stack_bytes =
            own.calls.last().map_or(0, |caller| caller.stack_bytes) + CALL_BYTES + function.local_bytes;
        let activation = Activation { function: index, base, frame, call: own.pc, stack_bytes };
        own.calls.push(activation);
        (own.pc, own.base) = (function.start.unwrap_or_default(), base);
        self.reserve_rows(base + function.registers);
        self.write(lane, FRAME, Space::Local.start() + frame as u64);
        activation
    }

    pub fn call(
        &mut self,
        around: &Surroundings,
        lane: usize,
        callee: Operand,
        args: &[Slot],
        results: &[Slot],
    ) -> Result {
        let (module, calls) = (around.module, &self.lanes[lane].calls);
        let address = self.read(module, lane, callee);
        let index = address.wrapping_sub(module.first_function) as usize;
        let Some(function) = module.functions.get(index).filter(|it| it.start.is_some() && !it.is_kernel)
        else {
            return Err(Fault(Code::InvalidPc, format!("this module defines no function at {address:#x}")));
        };
        if (args.len(), results.len()) != (function.params.len(), function.results.len()) {
            return Err(Fault(Code::IllegalInstruction, format!("the call does not suit {}", function.name)));
        }
        let caller = calls[calls.len() - 1];
        // The driver makes room for what it can foresee, which is all but recursion.
        if caller.stack_bytes > around.grid.stack_limit && calls.iter().any(|call| call.function == index) {
            return Err(Fault(Code::IllegalAddress, "the stack overflows".into()));
        }
        let callee =
            self.enter(lane, module, index, caller.base + module.functions[caller.function].registers);
        self.pass(module, lane, (caller, args), (callee, &function.params))
    }

    pub fn leave(&mut self, module: &Module, lane: usize) -> Result {
        let [.., caller, callee] = self.lanes[lane].calls[..] else { unreachable!("a kernel exits instead") };
        let Op::Call { results, .. } = &module.code[callee.call].op else {
            unreachable!("only a call enters")
        };
        self.pass(module, lane, (callee, &module.functions[callee.function].results), (caller, results))?;
        let own = &mut self.lanes[lane];
        own.calls.pop();
        own.local_memory.truncate(caller.frame + module.functions[caller.function].frame_bytes as usize);
        (own.pc, own.base) = (callee.call + 1, caller.base);
        Ok(())
    }

    fn pass(
        &mut self,
        module: &Module,
        lane: usize,
        from: (Activation, &[Slot]),
        to: (Activation, &[Slot]),
    ) -> Result {
        let range = |owner: Activation, offset: u64, size: u64| {
            owner.frame + offset as usize..owner.frame + (offset + size) as usize
        };
        for (&source, &target) in from.1.iter().zip(to.1) {
            let bytes = match source {
                Slot::Value(operand) => self.row(module, from.0.base, operand)[lane].to_le_bytes().to_vec(),
                Slot::Bytes { offset, size } => {
                    self.lanes[lane].local_memory[range(from.0, offset, size)].to_vec()
                }
            };
            match target {
                Slot::Value(Operand::Register(register)) if bytes.len() <= 8 => {
                    self.rows[to.0.base + register][lane] =
                        bytes.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
                }
                Slot::Bytes { offset, size }
                    if size == bytes.len() as u64 || matches!(source, Slot::Value(_)) && size < 8 =>
                {
                    self.lanes[lane].local_memory[range(to.0, offset, size)]
                        .copy_from_slice(&bytes[..size as usize]);
                }
                _ => {
                    return Err(Fault(
                        Code::IllegalInstruction,
                        "a parameter or a result has another size".into(),
                    ));
                }
            }
        }
        Ok(())
    }
}
