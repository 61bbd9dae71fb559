//! One build: from an invocation's sources to its outputs on the disk.

mod join;

use std::path::Path;

use kernc_compile::{Compiled, Emit, Workers};
use kernc_source::{Database, Db, Diagnostic, Options, Unit};

use crate::args::{Invocation, Product, Source};
use crate::destinations::{self, Destination};
use crate::input::cannot_read;
use crate::output::{self, Mode};
use crate::report::Reporter;
use crate::report::progress::Progress;
use crate::{depfile, environment, timings};

/// What lasts from one build to the next, besides the database.
pub struct Driver {
    pub invocation: &'static Invocation,
    pub reporter: Reporter,
    workers: Workers,
    /// One for each source, once the system's headers are found.
    units: Vec<Unit>,
}

/// Why a build stopped.
enum Failure {
    Reported,
    Message(String),
    /// An output is one of the files that were read, so nothing may be written.
    Overwrites(String),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl Driver {
    pub fn new(invocation: &'static Invocation) -> Self {
        let (reporter, workers) = (Reporter::new(invocation.messages), Workers::new(invocation.threads));
        Self { invocation, reporter, workers, units: Vec::new() }
    }

    /// Builds, reports, and says whether all went well.
    pub fn build(&mut self, db: &Database) -> bool {
        self.build_to(db, &destinations::linked_path(self.invocation))
    }

    /// Likewise, with another place for what is linked.
    pub fn build_to(&mut self, db: &Database, linked_path: &Path) -> bool {
        let built = tracing::info_span!("build").in_scope(|| self.try_build(db, linked_path));
        self.workers.expect_little_work();
        let timed = match (&built, &self.invocation.timings) {
            (Err(Failure::Overwrites(_)), _) | (_, None) => Ok(()),
            (_, Some(timings)) => timings::report(timings),
        };
        match built.and(timed.map_err(Failure::from)) {
            Ok(()) => return true,
            Err(Failure::Message(message) | Failure::Overwrites(message)) => self.reporter.error(db, message),
            Err(Failure::Reported) => {}
        }
        false
    }

    /// Fills the database as a build would, and shows and writes nothing.
    pub fn warm_up(&mut self, db: &Database) {
        _ = self.compile(db, Progress::hidden());
        self.workers.expect_little_work();
    }

    fn try_build(&mut self, db: &Database, linked_path: &Path) -> Result<(), Failure> {
        let compiled = self.compile(db, Progress::start(self.invocation))?;
        // What follows cannot be taken back, and a link runs no query that would notice a save.
        salsa::Database::unwind_if_revision_cancelled(db);
        let destinations = destinations::of(self.invocation, linked_path);
        destinations::spare_files_read(self.invocation, &destinations, db).map_err(Failure::Overwrites)?;
        let errors = self.reporter.diagnostics(db, compiled.iter().flat_map(|unit| &unit.diagnostics));
        let outputs: Option<Vec<_>> = compiled.into_iter().map(|unit| unit.output).collect();
        let outputs = outputs.filter(|_| errors == 0).ok_or(Failure::Reported)?;
        let Some(emit) = self.invocation.emit else {
            let mode = if self.invocation.product == Product::Linked { Mode::Program } else { Mode::Data };
            return Ok(self.write(db, &destinations[0], &self.units, &self.join(db, outputs)?, mode)?);
        };
        for ((destination, &unit), bytes) in destinations.iter().zip(&self.units).zip(&outputs) {
            match emit {
                Emit::Module => {
                    self.write(db, destination, &[unit], &self.link_module(bytes)?, Mode::Program)
                }
                _ => self.write(db, destination, &[unit], bytes, Mode::Data),
            }?;
        }
        Ok(())
    }

    /// The rule goes first: under an old rule, make could take a new output for up to date when it is not.
    fn write(
        &self,
        db: &Database,
        to: &Destination,
        units: &[Unit],
        bytes: &[u8],
        mode: Mode,
    ) -> Result<(), String> {
        if let Some(path) = &to.depfile {
            output::write(path, &depfile::rule(db, &self.invocation.depfile, &to.target, units), Mode::Data)?;
        }
        to.path.as_ref().map_or(Ok(()), |path| output::write(path, bytes, mode))
    }

    fn unit(&self, db: &Database, source: &Source) -> Result<Unit, String> {
        let options = environment::options(self.invocation, source.language)?;
        Ok(Unit::new(db.file(&source.path, false), Options::intern(options)))
    }

    /// What each source becomes.
    fn compile(&mut self, db: &Database, progress: Progress) -> Result<Vec<Compiled>, String> {
        if self.units.is_empty() {
            self.units =
                self.invocation.sources().map(|source| self.unit(db, source)).collect::<Result<_, _>>()?;
        }
        let (emit, workers) = (self.invocation.emit.unwrap_or(Emit::Object), &self.workers);
        let compiled = workers.map_large(db, &self.units, |db, &unit| match unit.main_file.contents(db) {
            Ok(_) => progress
                .compiling(unit.main_file.path(db), || kernc_compile::compile(db, workers, unit, emit)),
            Err(error) => Compiled {
                output: None,
                diagnostics: vec![Diagnostic::error(cannot_read(unit.main_file.path(db), *error), None)],
            },
        });
        Ok(compiled)
    }
}
