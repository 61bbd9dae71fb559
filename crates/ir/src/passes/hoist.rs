//! Moves pure instructions out of the loops in which their arguments do not change.

use super::nest::Nest;
use crate::Function;

/// How many instructions may leave one loop. Each result then lives through all of it, so beyond this
/// they only fill the stack, and make register allocation quadratic.
const MAX_HOISTED: usize = 512;

/// Returns whether anything changed. It may leave empty blocks behind.
pub(super) fn hoist_invariants(function: &mut Function) -> bool {
    let Some(Nest { cfg, dominators, loops, has_new_blocks }) = Nest::of_loops(function) else {
        return false;
    };
    let mut homes = function.homes();
    let mut hoisted = vec![0; function.blocks.len()];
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
            let home = preheader.filter(|it| hoisted[it.index()] < MAX_HOISTED).unwrap_or(block);
            hoisted[home.index()] += usize::from(home != block);
            function[home].insts.push(value);
            homes[value.index()] = Some(home);
        }
    }
    has_new_blocks || hoisted.iter().any(|&count| count > 0)
}
