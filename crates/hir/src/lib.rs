//! Syntax trees as flat arenas, the form that kernc checks.
