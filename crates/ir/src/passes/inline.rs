//! Replaces calls by the bodies of their callees, and then the calls in those.
//!
//! An aggregate argument is the callee's to overwrite and a result is its to fill, so both pointers
//! are simply handed on. In the body of an invoked call every call is invoked, and a `Resume` becomes
//! a jump to where the call's exceptions go.

use std::ops::Deref;

use kernc_intern::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::join_blocks;
use crate::{
    Access, Block, Builder, Catch, Function, Inlining, Intrinsic, Linkage, Op, Signature, Target, Terminator,
    Type, Value, Values, verify_after,
};

/// A callee of at most this many instructions and bytes of slots costs about as much as its call.
const TINY_INSTS: usize = 24;
const TINY_SLOT_BYTES: u64 = 128;
/// In a loop, a callee may have so many, where each call that it makes counts as several.
const HOT_INSTS: usize = 160;
const INSTS_PER_CALL: usize = 8;
/// Unless the caller has grown to this many.
const HOT_CALLER_INSTS: usize = 6_000;
/// A caller with this many instructions takes in only the callees that must be inlined.
const LARGE_INSTS: usize = 50_000;
/// A caller with this many takes in none.
const MAX_INSTS: usize = 1_000_000;
/// Host code gains so many for each of its own beyond a first allowance: from any callees, and from those
/// that must be inlined. Calls that branch at each level would otherwise fill every function on the way.
const GROWTH: usize = 32;
const FORCED_GROWTH: usize = 512;
/// And it follows calls so deep, or each function of a long chain would hold all the rest.
const MAX_HOST_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Policy {
    /// For host code: callees that are tiny or `Inlining::Always`, and small ones in a loop.
    Small,
    /// For kernels: all callees, but for `Inlining::Never` and in a large caller. Even then, one that
    /// [needs its kernel](Function::needs_kernel) is inlined, as is one that calls such a function.
    Everything,
}

/// Inlines what `policy` chooses among the functions that `callee` gives, but no recursive call.
/// All must be [compact](super::compact). Returns whether it inlined any; the function then wants
/// [`optimize`](super::optimize) again.
pub fn inline<F: Deref<Target = Function>>(
    function: &mut Function,
    callee: &mut dyn FnMut(Symbol) -> Option<F>,
    policy: Policy,
) -> bool {
    let _span = tracing::info_span!("inline").entered();
    let mut inliner =
        Inliner { callee, policy, own_size: function.insts.len(), needs_kernel: FxHashMap::default() };
    let mut bodies = vec![Body { function: function.name, caller: None, depth: 0, unwinding: None }];
    let mut body_of_block = vec![Some(0); function.blocks.len()];
    let mut is_in_loop: Vec<bool> = blocks_in_loops(function);
    let mut next = 0;
    while let Some(&body) = body_of_block.get(next) {
        let mut block = Block(next as u32);
        let is_hot = is_in_loop[next];
        next += 1;
        let Some(body) = body else { continue };
        let insts = std::mem::take(&mut function[block].insts);
        let invoked =
            insts.last().copied().filter(|_| matches!(function[block].terminator, Terminator::Invoke { .. }));
        for value in insts {
            let mut callers =
                std::iter::successors(Some(body), |&it| bodies[it].caller).map(|it| bodies[it].function);
            if let Op::Call(name, ref signature) = function[value].op
                && !callers.any(|caller| caller == name)
                && let Some(callee) =
                    inliner.choose(name, signature, function.insts.len(), bodies[body].depth, is_hot)
            {
                let own = if invoked == Some(value) {
                    Unwinding::take(&mut function[block].terminator)
                } else {
                    None
                };
                let unwinding = own
                    .or_else(|| bodies[body].unwinding.clone().filter(|it| it.concerns(&function[value].op)))
                    .map(|it| Unwinding { non_throwing: callee.non_throwing.clone(), ..it });
                block = splice(function, block, value, &callee);
                body_of_block.push(None);
                is_in_loop.push(false);
                is_in_loop.extend(blocks_in_loops(&callee).into_iter().map(|own| own || is_hot));
                if let Some(unwinding) = &unwinding {
                    (body_of_block.len()..function.blocks.len())
                        .for_each(|it| unwinding.enclose(function, Block(it as u32)));
                }
                body_of_block.resize(function.blocks.len(), Some(bodies.len()));
                bodies.push(Body {
                    function: name,
                    caller: Some(body),
                    depth: bodies[body].depth + 1,
                    unwinding,
                });
                continue;
            }
            function[block].insts.push(value);
            if let Some(unwinding) = &bodies[body].unwinding
                && unwinding.concerns(&function[value].op)
                && invoked != Some(value)
            {
                block = unwinding.invoke(function, block);
                body_of_block.push(None);
                is_in_loop.push(false);
            }
        }
    }
    // Until the bodies are joined to their calls, nothing would fold across them.
    if bodies.len() > 1 && check_inlined_size(function).is_ok() {
        verify_after("inline", function);
        join_blocks(function);
    }
    bodies.len() > 1
}

/// Whether [`inline`] had room for all that had to be inlined.
pub fn check_inlined_size(function: &Function) -> Result<(), String> {
    let message = || format!("it exceeds {MAX_INSTS} instructions once its callees are inlined");
    if function.insts.len() < MAX_INSTS { Ok(()) } else { Err(message()) }
}

/// The function's own body, or one that was inlined.
struct Body {
    function: Symbol,
    /// The index of the body that called it.
    caller: Option<usize>,
    depth: usize,
    unwinding: Option<Unwinding>,
}

/// Where the exceptions that leave an inlined body go.
#[derive(Clone)]
struct Unwinding {
    landing: Value,
    catches: Vec<Catch>,
    pad: Target,
    /// The body's.
    non_throwing: Vec<Symbol>,
}

impl Unwinding {
    /// Leaves a jump in the place of an `Invoke`.
    fn take(terminator: &mut Terminator) -> Option<Self> {
        let Terminator::Invoke { landing, catches, targets: [next, pad] } = terminator.clone() else {
            return None;
        };
        *terminator = Terminator::Jump(next);
        Some(Self { landing, catches, pad, non_throwing: Vec::new() })
    }

    /// Whether an exception may come out of this operation of the body.
    fn concerns(&self, op: &Op) -> bool {
        op.is_call() && op.symbol().is_none_or(|callee| !self.non_throwing.contains(&callee))
    }

    /// Makes the terminator of one of the body's blocks hand exceptions on.
    fn enclose(&self, function: &mut Function, block: Block) {
        match function[block].terminator {
            Terminator::Invoke { ref mut catches, .. } if catches.last() != Some(&None) => {
                catches.extend(&self.catches)
            }
            Terminator::Resume(inner) => {
                let mut builder = Builder::at(function, block);
                let args = [self.landing, inner, builder.int(Type::I64, 16)];
                builder.push(Op::Copy(Access::aligned(8)), &args, Type::VOID);
                builder.terminate(Terminator::Jump(self.pad.clone()));
            }
            _ => {}
        }
    }

    /// Invokes the call that `block` has last. Returns a new block for what follows.
    fn invoke(&self, function: &mut Function, block: Block) -> Block {
        let after = function.add_block();
        let (catches, targets) = (self.catches.clone(), [after.into(), self.pad.clone()]);
        let invoke = Terminator::Invoke { landing: self.landing, catches, targets };
        function[after].terminator = std::mem::replace(&mut function[block].terminator, invoke);
        after
    }
}

struct Inliner<'c, F> {
    callee: &'c mut dyn FnMut(Symbol) -> Option<F>,
    policy: Policy,
    own_size: usize,
    needs_kernel: FxHashMap<Symbol, bool>,
}

impl<F: Deref<Target = Function>> Inliner<'_, F> {
    fn choose(
        &mut self,
        name: Symbol,
        signature: &Signature,
        caller_size: usize,
        depth: usize,
        is_hot: bool,
    ) -> Option<F> {
        let callee = (self.callee)(name).filter(|callee| callee.signature == *signature)?;
        let has_room = callee.inlining == Inlining::Allowed && caller_size < LARGE_INSTS;
        let is_forced = callee.inlining == Inlining::Always;
        let wanted = match self.policy {
            Policy::Small if is_forced => caller_size < LARGE_INSTS + FORCED_GROWTH * self.own_size,
            Policy::Small
                if depth >= MAX_HOST_DEPTH || caller_size >= HOT_CALLER_INSTS + GROWTH * self.own_size =>
            {
                false
            }
            Policy::Small if is_hot && caller_size < HOT_CALLER_INSTS => {
                has_room && (is_tiny(&callee) || is_small(&callee))
            }
            Policy::Small => has_room && is_tiny(&callee),
            Policy::Everything => is_forced || has_room || self.reaches_kernel_need(name),
        };
        (wanted && caller_size < MAX_INSTS && can_inline(&callee)).then_some(callee)
    }

    fn reaches_kernel_need(&mut self, root: Symbol) -> bool {
        let (mut seen, mut work) = (FxHashSet::from_iter([root]), vec![root]);
        while let Some(name) = work.pop() {
            let known = self.needs_kernel.get(&name).copied();
            let body = if known.is_none() { (self.callee)(name) } else { None };
            if known == Some(true) || body.as_ref().is_some_and(|body| body.needs_kernel().is_some()) {
                self.needs_kernel.insert(root, true);
                return true;
            }
            work.extend(body.iter().flat_map(|body| body.referenced_symbols()).filter(|&it| seen.insert(it)));
        }
        self.needs_kernel.extend(seen.into_iter().map(|name| (name, false)));
        false
    }
}

fn is_tiny(callee: &Function) -> bool {
    callee.listed().filter(|&value| !callee[value].op.is_free()).nth(TINY_INSTS).is_none()
        && callee.blocks.len() <= TINY_INSTS
        && callee.slots.iter().map(|slot| slot.size).sum::<u64>() <= TINY_SLOT_BYTES
}

fn is_small(callee: &Function) -> bool {
    let cost = |op: &Op| if op.is_call() { INSTS_PER_CALL } else { usize::from(!op.is_free()) };
    callee.blocks.len() <= HOT_INSTS
        && callee.listed().map(|value| cost(&callee[value].op)).sum::<usize>() <= HOT_INSTS
        && callee.slots.iter().map(|slot| slot.size).sum::<u64>() <= 2 * TINY_SLOT_BYTES
}

/// A guess, from the order of a compact function: the blocks that a later one jumps to or back over.
fn blocks_in_loops(function: &Function) -> Vec<bool> {
    let mut in_loops = vec![false; function.blocks.len()];
    let mut earliest = Block(u32::MAX);
    for block in function.block_ids().rev() {
        let terminator = &function[block].terminator;
        earliest = terminator.successors().fold(earliest, Block::min);
        in_loops[block.index()] = earliest <= block && !terminator.targets().is_empty();
    }
    in_loops
}

fn can_inline(callee: &Function) -> bool {
    callee.linkage != Linkage::Weak
        && callee.signature.named_params.is_none()
        && callee.listed().all(|value| match callee[value].op {
            Op::VaStart | Op::Intrinsic(Intrinsic::Alloca) => false,
            ref op => !op.returns_twice(),
        })
}

/// Ends `block` with the body of `call`. Adds a block for what follows, which it returns, then the body's.
fn splice(function: &mut Function, block: Block, call: Value, callee: &Function) -> Block {
    let (after, first_inst) = (function.add_block(), function.insts.len());
    let entry = Target { block: function.append(callee), args: std::mem::take(&mut function[call].args) };
    let (call_origin, mut latest) = (function[call].origin, None);
    for inst in &mut function.insts[first_inst..] {
        inst.origin = match latest {
            Some((own, inlined)) if own == inst.origin => inlined,
            _ => latest.insert((inst.origin, inst.origin.inlined_at(call_origin))).1,
        };
    }
    for data in &mut function.blocks[entry.block.index()..] {
        if let Terminator::Return(result) = data.terminator {
            data.terminator = Terminator::Jump(Target { block: after, args: Values::from_iter(result) });
        }
    }
    function[after].terminator = std::mem::replace(&mut function[block].terminator, Terminator::Jump(entry));
    if function[call].ty != Type::VOID {
        function[call].op = Op::Param;
        function[after].params.push(call);
    }
    after
}
