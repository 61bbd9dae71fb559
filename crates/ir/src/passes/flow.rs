//! Simplifies control flow: decided branches, needless parameters, empty blocks, and short arms.

use super::{Aliases, refresh, retain_params};
use crate::cfg::Cfg;
use crate::{Block, Builder, Conversion, Edges, Function, Op, Target, Terminator, Type, Value};

/// An arm of a branch with at most this many cheap instructions runs unconditionally instead.
const MAX_SPECULATED: usize = 3;

/// How often one change of edges may lead to the next, before values get their turn again.
const MAX_SWEEPS: usize = 4;

/// Returns whether that may have left something to fold or remove. `cfg` may be stale, before and after.
pub(super) fn simplify_flow(function: &mut Function, cfg: &mut Cfg, speculate: bool) -> bool {
    let mut exposed = false;
    for _ in 0..MAX_SWEEPS {
        if function[Function::ENTRY].terminator.targets().is_empty() {
            return exposed;
        }
        for block in function.block_ids() {
            if let Some(target) = decided(function, &function[block].terminator, |value| value) {
                function[block].terminator = Terminator::Jump(target);
                exposed = true;
            }
        }
        refresh(function, cfg);
        if function.blocks[1..].iter().any(|block| !block.params.is_empty()) {
            let incoming = function.incoming_args();
            exposed |= remove_constant_params(function, cfg, &incoming);
            exposed |= narrow_truths(function, &incoming);
        }
        if merge_blocks(function, cfg) {
            refresh(function, cfg);
        }
        let skipped = skip_empty_blocks(function, cfg);
        if skipped {
            refresh(function, cfg);
        }
        let flattened = speculate && flatten_branches(function, cfg);
        exposed |= flattened;
        if !skipped && !flattened {
            return exposed;
        }
    }
    true
}

/// The edge that a branch or switch must take, with its operand seen through `resolve`.
fn decided(function: &Function, terminator: &Terminator, resolve: impl Fn(Value) -> Value) -> Option<Target> {
    let known = function.constant(resolve(terminator.operand()?));
    match (terminator, known) {
        (Terminator::Invoke { .. }, _) => None,
        (Terminator::Branch(_, targets), Some(holds)) => Some(targets[usize::from(holds == 0)].clone()),
        (Terminator::Switch { cases, targets, .. }, Some(bits)) => Some(
            targets[cases.iter().position(|&case| u128::from(case) == bits).unwrap_or(cases.len())].clone(),
        ),
        _ => {
            let (first, rest) = terminator.targets().split_first()?;
            rest.iter().all(|target| target == first).then(|| first.clone())
        }
    }
}

/// Replaces each parameter that only ever receives one value, or itself.
fn remove_constant_params(function: &mut Function, cfg: &Cfg, incoming: &[Edges]) -> bool {
    let mut aliases = Aliases::default();
    let mut progress = true;
    while std::mem::take(&mut progress) {
        for &block in &cfg.reverse_postorder()[1..] {
            for (index, &param) in function[block].params.iter().enumerate() {
                let args = incoming[block.index()].iter().map(|&edge| function.edge_args(edge)[index]);
                let mut others = args.map(|arg| aliases.resolve(arg)).filter(|&arg| arg != param);
                if aliases.resolve(param) == param
                    && let Some(first) = others.next()
                    && others.all(|arg| arg == first)
                {
                    aliases.set(param, first);
                    progress = true;
                }
            }
        }
    }
    if aliases.0.is_empty() {
        return false;
    }
    retain_params(function, |param| aliases.resolve(param) == param);
    aliases.apply(function);
    true
}

/// Makes a `Bool` of each integer parameter that only receives truth values, as C's `&&` and `||` give.
fn narrow_truths(function: &mut Function, incoming: &[Edges]) -> bool {
    let is_truth = |function: &Function, value: Value| match function[value].op {
        Op::Const(bits) => bits <= 1,
        Op::Convert(Conversion::ZeroExtend) => function[function[value].args[0]].ty == Type::BOOL,
        _ => false,
    };
    let mut changed = false;
    for block in function.block_ids().skip(1) {
        for index in 0..function[block].params.len() {
            let (param, edges) = (function[block].params[index], &incoming[block.index()]);
            let ty = function[param].ty;
            if !ty.is_int()
                || ty.is_vector()
                || !edges.iter().all(|&it| is_truth(function, function.edge_args(it)[index]))
            {
                continue;
            }
            for &(from, target) in edges {
                let arg = function.edge_args((from, target))[index];
                let truth = match function.constant(arg) {
                    Some(bits) => Builder::at(function, Function::ENTRY).int(Type::BOOL, bits as i128),
                    None => function[arg].args[0],
                };
                function[from].terminator.targets_mut()[target].args[index] = truth;
            }
            function.retype_param(block, index, Type::BOOL, Conversion::ZeroExtend);
            changed = true;
        }
    }
    changed
}

/// Appends each block to the only one that jumps to it, unless it has parameters.
pub(super) fn merge_blocks(function: &mut Function, cfg: &Cfg) -> bool {
    let mut changed = false;
    for &block in cfg.reverse_postorder() {
        while let Terminator::Jump(Target { block: next, .. }) = function[block].terminator
            && cfg.predecessors(next).len() == 1
            && function[next].params.is_empty()
        {
            let next = std::mem::take(&mut function[next]);
            function[block].insts.extend(next.insts);
            function[block].terminator = next.terminator;
            changed = true;
        }
    }
    changed
}

/// Leads edges past empty blocks whose way on is known. Never into a loop, which would get two entries.
fn skip_empty_blocks(function: &mut Function, cfg: &Cfg) -> bool {
    let skippable = skippable_blocks(function, cfg);
    let mut changed = false;
    for &block in cfg.reverse_postorder().iter().rev() {
        if !cfg.successors(block).iter().any(|next| skippable[next.index()]) {
            continue;
        }
        let mut terminator = std::mem::take(&mut function[block].terminator);
        for target in terminator.targets_mut() {
            while skippable[target.block.index()] {
                let empty = &function[target.block];
                let pass = |value| {
                    empty.params.iter().position(|&it| it == value).map_or(value, |at| target.args[at])
                };
                let mut next = match &empty.terminator {
                    Terminator::Jump(next) => next.clone(),
                    other if let Some(next) = decided(function, other, pass) => next,
                    _ => break,
                };
                next.args.iter_mut().for_each(|arg| *arg = pass(*arg));
                *target = next;
                changed = true;
            }
        }
        function[block].terminator = terminator;
    }
    changed
}

/// The empty blocks that start no cycle, and whose parameters no other block uses.
fn skippable_blocks(function: &Function, cfg: &Cfg) -> Vec<bool> {
    let (mut skippable, mut has_params) = (vec![false; function.blocks.len()], false);
    for &block in &cfg.reverse_postorder()[1..] {
        let data = &function[block];
        if data.insts.is_empty() && !data.terminator.targets().is_empty() && !cfg.starts_cycle(block) {
            skippable[block.index()] = true;
            has_params |= !data.params.is_empty();
        }
    }
    if has_params {
        let homes = function.param_homes();
        for &block in cfg.reverse_postorder() {
            let mut note_use = |value: Value| {
                if let Some(home) = homes[value.index()].filter(|&home| home != block) {
                    skippable[home.index()] = false;
                }
            };
            for &value in &function[block].insts {
                function[value].args.iter().copied().for_each(&mut note_use);
            }
            function[block].terminator.values().for_each(note_use);
        }
    }
    skippable
}

/// Turns branches whose arms are short and meet again at once into selects.
fn flatten_branches(function: &mut Function, cfg: &Cfg) -> bool {
    let mut changed = false;
    for &block in cfg.reverse_postorder().iter().rev() {
        let Terminator::Branch(condition, ref targets) = function[block].terminator else { continue };
        let [(first_arm, then), (second_arm, otherwise)] =
            targets.each_ref().map(|it| short_arm(function, cfg, it));
        if then.block != otherwise.block || !then.args.iter().all(|&arg| function[arg].ty.is_ordinary()) {
            continue;
        }
        let (mut then, otherwise) = (then.clone(), otherwise.clone());
        let mut builder = Builder::at(function, block);
        for arm in [first_arm, second_arm].into_iter().flatten() {
            std::mem::take(&mut builder.function[arm])
                .insts
                .into_iter()
                .for_each(|value| builder.keep(value));
        }
        builder.origin = builder.function[condition].origin;
        for (arg, other) in then.args.iter_mut().zip(otherwise.args).filter(|(arg, other)| **arg != *other) {
            *arg = builder.select(condition, *arg, other);
        }
        builder.terminate(Terminator::Jump(then));
        changed = true;
    }
    changed
}

/// The block that `target` leads to and the edge out of it, if that block may run in any case.
fn short_arm<'f>(function: &'f Function, cfg: &Cfg, target: &'f Target) -> (Option<Block>, &'f Target) {
    let arm = &function[target.block];
    let is_cheap = |&value: &Value| {
        function.can_speculate(value)
            && !matches!(function[value].op, Op::Intrinsic(_) | Op::ThreadLocalAddress(_))
    };
    match &arm.terminator {
        Terminator::Jump(next)
            if cfg.predecessors(target.block).len() == 1
                && arm.params.is_empty()
                && arm.insts.len() <= MAX_SPECULATED
                && arm.insts.iter().all(is_cheap) =>
        {
            (Some(target.block), next)
        }
        _ => (None, target),
    }
}
