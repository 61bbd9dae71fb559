//! Moves pure instructions out of the loops in which their arguments do not change.

use super::prune;
use crate::cfg::{Cfg, Dominators, Loops};
use crate::{Block, Builder, Function, Values};

/// How many instructions may leave one loop. Each result then lives through all of it, so beyond this
/// they only fill the stack, and make register allocation quadratic.
const MAX_HOISTED: usize = 512;

/// Returns whether the function has a loop. It leaves empty blocks behind.
pub(super) fn hoist_invariants(function: &mut Function) -> bool {
    let cfg = prune(function);
    if !cfg.reverse_postorder().iter().any(|&block| cfg.starts_cycle(block)) {
        return false;
    }
    add_preheaders(function, &cfg);
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut homes = function.homes();
    for &block in cfg.reverse_postorder().iter().filter(|&&block| loops.innermost(block).is_some()) {
        for value in std::mem::take(&mut function[block].insts) {
            // A value that dominates the use lies outside the loop exactly if it comes before the header.
            let latest = function[value]
                .args
                .iter()
                .filter_map(|arg| homes[arg.index()])
                .map(|it| cfg.position(it))
                .max();
            let left = loops.around(block).take_while(|&header| latest < Some(cfg.position(header))).last();
            let preheader =
                left.filter(|_| function.can_speculate(value)).and_then(|it| dominators.immediate(it));
            let home = preheader.filter(|&it| function[it].insts.len() < MAX_HOISTED).unwrap_or(block);
            function[home].insts.push(value);
            homes[value.index()] = Some(home);
        }
    }
    true
}

/// Gives each loop one block that leads into it, and nowhere else.
fn add_preheaders(function: &mut Function, cfg: &Cfg) {
    let dominators = Dominators::new(cfg);
    for &header in Loops::new(cfg, &dominators).headers() {
        let preheader = function.add_block();
        let params = function[header].params.clone();
        let args: Values =
            params.iter().map(|&param| function.add_param(preheader, function[param].ty)).collect();
        Builder::at(function, preheader).jump(header, &args);
        let is_outside = |block: &&Block| !dominators.dominates(header, **block);
        for &outside in cfg.predecessors(header).iter().filter(is_outside) {
            for target in
                function[outside].terminator.targets_mut().iter_mut().filter(|it| it.block == header)
            {
                target.block = preheader;
            }
        }
    }
}
