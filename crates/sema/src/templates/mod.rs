//! Templates: their arguments, packs, deduction, and the choice among specializations.

mod args;
mod builtin;
mod constant;
mod deduce;
mod elsewhere;
mod forms;
mod guides;
mod matching;
mod packs;
mod specialize;

pub(crate) use args::{param_kinds, placeholders};
pub use constant::pointed_field;
pub(crate) use elsewhere::{is_instantiated_elsewhere, is_worth_inlining};
pub(crate) use matching::is_more_specialized;
pub(crate) use packs::Expansion;
pub(crate) use specialize::{chosen_specialization, explicit_specialization, specialized_function};
