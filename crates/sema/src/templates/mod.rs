//! Templates: their arguments, packs, deduction, and the choice among specializations.

mod args;
mod builtin;
mod deduce;
mod packs;
mod specialize;

pub(crate) use args::{param_kinds, placeholders};
pub(crate) use deduce::is_more_specialized;
pub(crate) use packs::Expansion;
pub(crate) use specialize::{chosen_specialization, explicit_specialization, specialized_function};
