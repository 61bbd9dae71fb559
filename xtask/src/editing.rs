//! What the benchmarks and the check of rebuilds share: sources, places in them, and `kernc watch`.

pub mod scan;
pub mod source;
pub mod watcher;
