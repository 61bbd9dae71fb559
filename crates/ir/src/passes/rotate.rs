//! Moves a loop's test from its top to its bottom, and puts a copy before it.
//!
//! A round then takes one jump. And the body is sure to run once the loop is entered, so loads can leave it.

use super::duplicate::{close_regions, duplicate};
use super::nest::Nest;
use crate::{Function, Op};

const MAX_TEST_INSTS: usize = 24;

/// Returns whether any loop changed.
pub(super) fn rotate_loops(function: &mut Function) -> bool {
    let Some(nest) = Nest::of_loops(function) else { return false };
    let mut chosen = Vec::new();
    for it in nest.simple_loops() {
        let Some((_, stay)) = nest.exit_test(function, it.header, it.header) else { continue };
        let test = &function[it.header].insts;
        let can_copy = |op: &Op| op.is_pure() || matches!(op, Op::Load(_) | Op::Store(_));
        if !it.exiting.contains(&it.latch)
            && test.len() <= MAX_TEST_INSTS
            && test.iter().all(|&value| can_copy(&function[value].op))
        {
            chosen.push((it, stay));
        }
    }
    close_regions(function, chosen.iter().map(|(it, _)| std::slice::from_ref(&it.header)));
    for (it, stay) in &chosen {
        let body = function[it.header].terminator.targets()[*stay].block;
        let header = function.add_block_before(body);
        function[header].unroll = std::mem::take(&mut function[it.header].unroll);
        function.redirect(it.header, body, header);
        let guard = duplicate(function, &[it.header])[&it.header];
        function.redirect(it.preheader, it.header, guard);
    }
    nest.has_new_blocks || !chosen.is_empty()
}
