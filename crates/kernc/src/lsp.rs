//! `kernc lsp`: gives the language server its streams, its files and the meaning of flags.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;

use kernc_lsp::Configuration;
use kernc_source::{Language, Options};
use parking_lot::Mutex;

use crate::args::{self, Invocation};
use crate::exit::Status;
use crate::renewal::{self, Budget};
use crate::{environment, input, report};

struct Host(Mutex<Budget>);

impl kernc_lsp::Host for Host {
    fn load(&self, path: &Path) -> Result<Arc<[u8]>, ErrorKind> {
        input::load(path)
    }

    fn language_of(&self, path: &Path) -> Option<Language> {
        args::implied_language(path)
    }

    fn configure(
        &self,
        directory: &Path,
        arguments: &[String],
        language: Language,
    ) -> Result<Configuration, String> {
        // Flags name files relative to it. Every other path in the server is absolute.
        _ = std::env::set_current_dir(directory);
        let (invocation, stated, ignored) = Invocation::parse_leniently(arguments);
        let mut options = environment::options(&invocation, stated.unwrap_or(language))?;
        let folders = [
            &mut options.quote_dirs,
            &mut options.include_dirs,
            &mut options.system_dirs,
            &mut options.standard_dirs,
        ];
        // A file to include that is not there is searched for.
        let files = options.forced_includes.iter_mut().filter(|path| path.exists());
        folders.into_iter().flatten().chain(files).for_each(|path| *path = directory.join(&path));
        // Units that differ only in what they emit can then share their headers.
        options.debug = Default::default();
        Ok(Configuration { options: Options::intern(options), ignored })
    }

    fn is_memory_spent(&self) -> bool {
        self.0.lock().is_spent()
    }

    fn replace_process(&self, variable: &str, value: &str) {
        renewal::replace_process(variable, value);
    }
}

pub fn serve() -> Status {
    // The server reports a panic to the editor, and goes on.
    drop(std::panic::take_hook());
    renewal::keep_name();
    let serve = || {
        let [input, output] =
            [io::stdin().as_fd(), io::stdout().as_fd()].map(|it| it.try_clone_to_owned().map(File::from));
        kernc_lsp::serve(Host(Mutex::default()), input?, output?)
    };
    match serve().inspect_err(|error| report::plain_error(&format!("cannot start the server: {error}"))) {
        Ok(true) => Status::Success,
        _ => Status::Failure,
    }
}
