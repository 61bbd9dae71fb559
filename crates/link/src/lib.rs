//! In-process linking for kernc.
