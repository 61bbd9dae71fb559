//! What the benchmarks and the seeded checks share: sources, places in them, `kernc watch` and `kernc lsp`.

pub mod scan;
pub mod server;
pub mod source;
pub mod watcher;
