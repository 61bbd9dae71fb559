//! Takes the loops that retry a compare-and-swap out of code for lanes, as in `atomicAdd` on a float.
//!
//! In step, eight lanes with one address would need eight turns, and one would win each. So such a loop becomes
//! one operation, `lane_update`, which the back end leaves to a helper that runs the lanes one by one.

use kernc_intern::{Symbol, sym};
use kernc_ir::passes::{Policy, inline, optimize};
use kernc_ir::{
    Access, AtomicOp, Block, Builder, Conversion, Function, Inst, Intrinsic, Linkage, Op, Predicate,
    Signature, Target, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

use super::atomics::unlock_shared_atomics;
use crate::rewrite::replace_insts;

/// Each takes an address and what else its loop uses, and gives the value that it has replaced.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Updates(Vec<Function>);

/// A block that computes a new value from `old`, its only parameter, until `swap` succeeds.
struct Retry {
    old: Value,
    swap: Value,
    exit: Target,
    /// The address, then the other values from outside.
    inputs: Vec<Value>,
}

impl Retry {
    fn find(kernel: &Function, block: Block) -> Option<Self> {
        let (data, &[old]) = (&kernel[block], &kernel[block].params[..]) else { return None };
        let Terminator::Branch(condition, targets) = &data.terminator else { return None };
        let (exit, again) = match kernel[*condition].op {
            Op::Compare(Predicate::Eq) => (&targets[0], &targets[1]),
            Op::Compare(Predicate::Ne) => (&targets[1], &targets[0]),
            _ => return None,
        };
        let &[swap] = &again.args[..] else { return None };
        let Inst { op: Op::Atomic(AtomicOp::CompareExchange, ..), args, .. } = &kernel[swap] else {
            return None;
        };
        let is_inside = |value: Value| value == old || data.insts.contains(&value);
        let retries = (again.block == block && exit.block != block)
            && (args[1] == old && is_inside(swap) && !is_inside(args[0]))
            && [old, swap].iter().all(|it| kernel[*condition].args.contains(it))
            && data.insts.iter().all(|&value| value == swap || kernel.can_speculate(value));
        if !retries {
            return None;
        }
        let mut inputs = vec![args[0]];
        for &arg in data.insts.iter().flat_map(|&value| &kernel[value].args) {
            if !is_inside(arg) && !inputs.contains(&arg) {
                inputs.push(arg);
            }
        }
        let can_pass = is_inside(*condition)
            && inputs.iter().all(|&it| kernel[it].ty != Type::BOOL)
            && data.insts.iter().all(|&it| it == swap || !kernel[it].args.contains(&args[0]))
            && data.insts.iter().all(|&it| !kernel[it].args.is_empty() || kernel.constant(it).is_some());
        can_pass.then(|| Self { old, swap, exit: exit.clone(), inputs })
    }

    fn function(&self, kernel: &Function, block: Block, name: Symbol) -> Function {
        let ty = kernel[self.old].ty;
        let types = [Type::PTR].into_iter().chain(self.inputs[1..].iter().map(|&it| kernel[it].ty));
        let mut function = Function::new(name, Linkage::Internal, Signature::plain(types, ty));
        let mut copies: FxHashMap<Value, Value> =
            self.inputs.iter().copied().zip(function.params().to_vec()).collect();
        let [body, exit] = [(); 2].map(|()| function.add_block());
        let old = function.add_param(body, ty);
        copies.insert(self.old, old);
        let builder = &mut Builder::new(&mut function);
        let first = builder.load(ty, copies[&self.inputs[0]], Access { align: ty.size(), volatile: true });
        builder.jump(body, &[first]);
        builder.block = body;
        for &value in &kernel[block].insts {
            let args: Vec<Value> = kernel[value].args.iter().map(|arg| copies[arg]).collect();
            copies.insert(value, builder.push(kernel[value].op.clone(), &args, kernel[value].ty));
        }
        let found = copies[&self.swap];
        let succeeded = builder.compare(Predicate::Eq, found, old);
        builder.terminate(Terminator::Branch(
            succeeded,
            [exit.into(), Target { block: body, args: [found][..].into() }],
        ));
        function[exit].terminator = Terminator::Return(Some(old));
        function
    }
}

impl Updates {
    pub(super) fn take_from(kernel: &mut Function) -> Self {
        let (mut updates, mut guesses) = (Vec::new(), Vec::new());
        for block in kernel.block_ids() {
            let Some(retry) = Retry::find(kernel, block) else { continue };
            let number = updates.len() as u32;
            updates.push(retry.function(kernel, block, Symbol::new(&format!("kernc.update.{number}"))));
            // The block stays as the last turn, for what later code takes from it.
            let insts = std::mem::take(&mut kernel[block].insts);
            kernel[block].params.clear();
            for edge in kernel
                .blocks
                .iter_mut()
                .flat_map(|it| it.terminator.targets_mut())
                .filter(|it| it.block == block)
            {
                guesses.extend(edge.args.pop());
            }
            kernel[retry.old].op = Op::Intrinsic(Intrinsic::Instruction(sym!("lane_update"), Some(number)));
            kernel[retry.old].args = retry.inputs.into();
            kernel[block].insts =
                [retry.old].into_iter().chain(insts.into_iter().filter(|&it| it != retry.swap)).collect();
            kernel[block].terminator = Terminator::Jump(retry.exit);
            kernel.map_uses(|value| if value == retry.swap { retry.old } else { value });
        }
        if !updates.is_empty() {
            drop_first_guesses(kernel, &guesses);
        }
        Self(updates)
    }

    /// Makes plain scalar code of a helper that the back end asks for.
    pub fn complete_helper(&self, helper: &mut Function) {
        replace_insts(helper, |builder, value| {
            let Inst { op: Op::Intrinsic(Intrinsic::Instruction(name, Some(number))), ref args, ty, .. } =
                builder.function[value]
            else {
                return None;
            };
            let (update, mut args) =
                (self.0.get(number as usize).filter(|_| name == sym!("lane_update"))?, args.clone());
            args[0] = builder.convert(Conversion::AddressSpace, args[0], Type::PTR);
            Some(builder.push(Op::Call(update.name, Box::new(update.signature.clone())), &args, ty))
        });
        if inline(helper, &mut |name| self.0.iter().find(|it| it.name == name), Policy::Everything) {
            optimize(helper, 1);
        }
        unlock_shared_atomics(helper);
    }
}

/// Removes the loads that only gave such a loop its first value. A volatile one would pass for polling.
fn drop_first_guesses(kernel: &mut Function, guesses: &[Value]) {
    let mut is_dropped = vec![false; kernel.insts.len()];
    guesses.iter().for_each(|&it| is_dropped[it.index()] = matches!(kernel[it].op, Op::Load(_)));
    kernel.map_uses(|value| {
        is_dropped[value.index()] = false;
        value
    });
    kernel.blocks.iter_mut().for_each(|block| block.insts.retain(|it| !is_dropped[it.index()]));
}
