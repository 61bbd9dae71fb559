//! Lookup, types, overloads, templates and constants for kernc.
