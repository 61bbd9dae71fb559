//! The error-tolerant parser for C, C++, CUDA and OpenCL C, and its syntax trees.

use kernc_intern::Symbol;

/// What a name stands for, as far as the grammar cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameClass {
    Type,
    /// A class or alias template, or a class template's own name inside it.
    TypeTemplate,
    Value,
    /// A variable template, or a set of functions of which one is a template.
    ValueTemplate,
    Namespace,
    /// Undeclared, or a member of a type that cannot be known before instantiation.
    Unknown,
}

/// Answers for the names that are declared outside the tokens being parsed. The parser keeps track
/// of those declared inside.
pub trait Oracle {
    /// `path` is the qualifiers, without template arguments, and then the name. `global` says that
    /// it starts with `::`.
    fn classify(&self, global: bool, path: &[Symbol]) -> NameClass;
}
