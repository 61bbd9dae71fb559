//! The passes that every target shares, and the order in which they run.
//!
//! Each pass takes about linear time and leaves the function valid. Between passes, blocks that
//! cannot be reached are empty; only [`compact`] removes them.

mod addresses;
mod alias;
mod compact;
mod contract;
mod count;
mod dead;
mod duplicate;
mod evaluate;
mod extended;
mod flow;
mod fold;
mod hoist;
mod inline;
mod loads;
mod nest;
mod number;
mod promote;
mod read_only;
mod rotate;
mod slots;
mod spaces;
mod split;
mod stores;
mod tune;
mod unroll;
mod unroll_partly;
mod vectors;

pub use compact::compact;
pub use inline::{Policy, check_inlined_size, inline};
pub use tune::{Goal, tune};

use crate::cfg::{Cfg, Dominators};
use crate::{BlockData, Function, Op, Value, run_pass};

/// One round can expose work for the next, as when a promoted slot held another's address.
const MAX_ROUNDS: usize = 16;

/// Optimizes and compacts. Level 0 only promotes slots, folds and cleans up.
pub fn optimize(function: &mut Function, level: u8) {
    let _span = tracing::info_span!("optimize").entered();
    // A debugger expects each instruction to stay with its statement.
    let motion = if level > 0 && function.has_marks() { 0 } else { level };
    simplify(function, motion);
    if (level > 0 && run_pass!(spaces::infer(function)))
        | (motion > 0 && run_pass!(hoist::hoist_invariants(function)))
    {
        simplify(function, motion);
    }
    run_pass!(compact(function));
}

fn simplify(function: &mut Function, level: u8) {
    let mut cfg = prune(function);
    // A front end leaves many blocks that only follow each other.
    run_pass!(flow::merge_blocks(function, &cfg));
    let mut exposed = true;
    for round in 0..MAX_ROUNDS {
        refresh(function, &mut cfg);
        let dominators = Dominators::new(&cfg);
        let promoted = run_pass!(promote::promote_slots(function, &cfg, &dominators));
        if !promoted && !exposed {
            break;
        }
        let chose_values = run_pass!(number::number_values(function, &cfg, &dominators));
        run_pass!(dead::remove_dead(function));
        exposed = run_pass!(flow::simplify_flow(function, &mut cfg, level > 0));
        // Numbering has left each slot's address in the entry, if it is still used.
        if !function[Function::ENTRY].insts.iter().any(|&it| matches!(function[it].op, Op::SlotAddress(_))) {
            function.slots.clear();
        }
        // Folding alone may have made an offset into a slot constant.
        let may_promote = !function.slots.is_empty() && (promoted || chose_values || round == 0);
        if !exposed && !may_promote {
            break;
        }
    }
}

/// Tidies the blocks that a pass has added, and no values.
fn join_blocks(function: &mut Function) {
    let mut cfg = prune(function);
    run_pass!(flow::simplify_flow(function, &mut cfg, false));
}

/// Brings a result of [`prune`] up to date. The edges are mostly the same, which is quick to see.
fn refresh(function: &mut Function, cfg: &mut Cfg) {
    if !cfg.describes(function) {
        *cfg = prune(function);
    }
}

/// Empties the blocks that cannot be reached.
fn prune(function: &mut Function) -> Cfg {
    let cfg = Cfg::new(function);
    for block in function.block_ids().filter(|&block| !cfg.is_reachable(block)) {
        function[block] = BlockData::default();
    }
    cfg
}

/// Values that stand for others, until their uses are rewritten.
#[derive(Default)]
struct Aliases(Vec<Option<Value>>);

impl Aliases {
    fn set(&mut self, value: Value, to: Value) {
        if self.0.len() <= value.index() {
            self.0.resize((value.index() + 1).next_power_of_two(), None);
        }
        self.0[value.index()] = Some(self.resolve(to));
    }

    fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.0.get(value.index()) {
            value = next;
        }
        value
    }

    fn apply(&self, function: &mut Function) {
        if !self.0.is_empty() {
            function.map_uses(|value| self.resolve(value));
        }
    }
}

/// Drops each block parameter that `keep` refuses, with its argument on every edge.
fn retain_params(function: &mut Function, keep: impl Fn(Value) -> bool) {
    if function.blocks[1..].iter().flat_map(|block| &block.params).all(|&param| keep(param)) {
        return;
    }
    for block in function.block_ids() {
        if function[block].terminator.targets().iter().all(|target| target.args.is_empty()) {
            continue;
        }
        let mut terminator = std::mem::take(&mut function[block].terminator);
        for target in terminator.targets_mut() {
            let mut params = function[target.block].params.iter();
            target.args.retain(|_| params.next().is_some_and(|&param| keep(param)));
        }
        function[block].terminator = terminator;
    }
    for block in &mut function.blocks[1..] {
        block.params.retain(|param| keep(*param));
    }
}
