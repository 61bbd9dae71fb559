//! What a lambda takes from the body around it.
//!
//! This is part of the closure class's identity. So the class's layout and the lambda's body are
//! ordinary queries, which can run while the body around them is still being checked.

use kernc_intern::{Symbol, interned};

use super::{Entity, Literal, Namespace, ScopeData, Target, Ty, Variable};
use crate::names::Binding;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClosureData {
    /// One for each field, in order.
    pub(crate) captures: Vec<Captured>,
    /// The other names of the enclosing blocks that the lambda mentions.
    pub(crate) names: Vec<(Symbol, Binding)>,
    pub(crate) directives: Vec<Namespace>,
    /// The values of the constants among the static locals in `names`.
    pub(crate) statics: Vec<(Variable, Literal)>,
    /// The sides of its call operator, unless that states its own.
    pub(crate) target: Target,
    /// How many lambdas with the same parameters precede it in its function.
    pub(crate) number: u32,
}

interned! {
    pub struct Closure(ClosureData);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Captured {
    /// `None` for `this`. The elements of a pack are neighbours with one name.
    pub name: Option<Symbol>,
    pub is_pack: bool,
    /// A reference unless it is a copy.
    pub field: Ty,
    pub alias: Alias,
}

/// What a name keeps of a variable that it only refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Alias {
    /// What `decltype` gives.
    pub declared: Ty,
    pub constant: Option<Literal>,
}

impl Entity {
    /// If it is a lambda's class.
    pub fn closure(self) -> Option<Closure> {
        if let ScopeData::Closure { closure, .. } = *self.scope { Some(closure) } else { None }
    }
}
