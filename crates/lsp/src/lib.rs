//! The language server: the protocol, open documents and projects, over the compiler's own queries.
//!
//! One thread reads messages. One owns the database, puts each edit into it and answers requests. One
//! checks the open documents, until an edit cancels that. What a name means is `kernc_sema::editor`'s job,
//! and what a flag means is the [`Host`]'s.

mod diagnostics;
mod files;
mod handover;
mod names;
mod project;
mod references;
mod requests;
mod server;
mod text;
mod transport;
mod workspace;
mod written;

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use kernc_source::{Language, Options};
pub use server::serve;

/// How a file is compiled.
#[derive(Clone, Debug)]
pub struct Configuration {
    /// All of its paths are absolute.
    pub options: Options,
    /// What is wrong with each flag that was left out.
    pub ignored: Vec<String>,
}

/// What the server needs of the `kernc` command.
pub trait Host: Send + Sync + 'static {
    fn load(&self, path: &Path) -> Result<Arc<[u8]>, ErrorKind>;

    /// What the name of a source says of it. A header's says nothing.
    fn language_of(&self, path: &Path) -> Option<Language>;

    /// Reads a compiler's arguments, as given in `directory`. Their `-x` overrides `language`.
    fn configure(
        &self,
        directory: &Path,
        arguments: &[String],
        language: Language,
    ) -> Result<Configuration, String>;

    /// Counts a check of the open documents, and says whether the process has outgrown what they need.
    fn is_memory_spent(&self) -> bool;

    /// Starts this program again in this process, with one more environment variable. Returns only if it cannot.
    fn replace_process(&self, variable: &str, value: &str);
}
