//! A unit as a whole: checking each of the user's items, and finding all that they need.

mod directives;
mod headers;
mod item;
mod layouts;
mod opencl;
mod patterns;
mod reach;
mod rules;

pub use directives::needs_thread_start;
pub(crate) use headers::may_be_root;
pub use item::check_item;
use kernc_intern::Symbol;
use kernc_preprocess as preprocess;
use kernc_source::{Db, Diagnostic, Location, Note, Severity, Side, Unit};
pub use layouts::layouts_text;
pub(crate) use layouts::{block_text, record_text};
use rustc_hash::FxHashSet;

use crate::items::{location, outline_errors, user_items, warnings_at};
use crate::lint;
use crate::model::*;

/// A unit is checked no further once it has so many.
pub const MAX_ERRORS: usize = 1000;

/// Shown only if nothing else explains why a body is broken.
pub(crate) const INVALID_DECLARATION: &str = "this uses a declaration that is invalid";

#[salsa::tracked(returns(copy))]
fn device_unit(db: &dyn Db, unit: Unit, _: ()) -> Unit {
    if unit.device_pass { unit } else { preprocess::device_unit(db, unit) }
}

/// Whether this reading of a file is the one that a side's code comes from.
fn provides(db: &dyn Db, unit: Unit, side: Side) -> bool {
    if unit.device_pass {
        side == Side::Device
    } else {
        side == Side::Host || device_unit(db, unit, ()) == unit
    }
}

/// The unit, and its second reading if it has one.
fn readings(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Unit> {
    [unit].into_iter().chain(Some(device_unit(db, unit, ())).filter(|&other| other != unit))
}

/// What the output holds. Only meaningful without errors. Device entries may come from a second
/// reading of the file, so a kernel and its stub are matched by their link name.
pub fn program(db: &dyn Db, unit: Unit) -> &Program {
    joined_program(db, unit, ())
}

/// The function that the unit's own files export under this name, without checking their other items.
pub fn exported_function(db: &dyn Db, unit: Unit, wanted: Symbol) -> Option<Function> {
    let is_wanted = |item: &&Item| matches!(***item, ItemData::User { name, .. } if name == Some(wanted));
    match item::item_roots(db, *user_items(db, unit).iter().find(is_wanted)?, ()).value[..] {
        [Addressable::Function(function)] => Some(function),
        _ => None,
    }
}

#[salsa::tracked]
fn joined_program(db: &dyn Db, unit: Unit, _: ()) -> Program {
    let mut joined = Program::default();
    for reading in readings(db, unit) {
        let program = &reach::reachable(db, reading, ()).value;
        let sides = [Side::Host, Side::Device].map(|side| provides(db, reading, side));
        joined.functions.extend(program.functions.iter().filter(|(_, side)| sides[*side as usize]));
        joined.variables.extend(program.variables.iter().filter(|(_, side)| sides[*side as usize]));
        if sides[Side::Host as usize] {
            joined.constructors.clone_from(&program.constructors);
            joined.thread_constructors.clone_from(&program.thread_constructors);
            joined.destructors.clone_from(&program.destructors);
            joined.directives.clone_from(&program.directives);
        }
    }
    joined
}

/// Every error and warning of the unit, on both sides, the preprocessor's included.
pub fn diagnostics(db: &dyn Db, unit: Unit) -> &[Diagnostic] {
    all_diagnostics(db, unit, ())
}

/// `None` for a warning that is not wanted there.
fn diagnostic(db: &dyn Db, reading: Unit, problem: &Problem) -> Option<Diagnostic> {
    let (severity, message) = match problem.warning {
        Some(warning) => warnings_at(db, problem.site)?.judge(warning, &problem.message)?,
        None => (Severity::Error, problem.message.clone()),
    };
    let place = location(db, reading, problem.site);
    if let Some((warning, last)) = problem.warning.zip(place.as_ref().and_then(|it| it.expansions.last()))
        && lint::is_silent_in_macro(warning, || {
            preprocess::files_read(db, reading).contains(&(last.span.file, true))
        })
    {
        return None;
    }
    let note = |(site, message): &(Site, String)| Note {
        message: message.clone(),
        location: location(db, reading, *site),
    };
    Some(Diagnostic { severity, message, location: place, notes: problem.notes.iter().map(note).collect() })
}

#[derive(Default)]
struct Found {
    all: Vec<Diagnostic>,
    /// Everything that uses a faulty declaration repeats its error.
    seen: FxHashSet<(Option<Location>, String)>,
    errors: usize,
}

impl Found {
    /// `None` if checking ends here.
    fn add(&mut self, diagnostic: Diagnostic) -> Option<()> {
        if !self.seen.insert((diagnostic.location.clone(), diagnostic.message.clone())) {
            return Some(());
        }
        self.errors += usize::from(diagnostic.is_error());
        if self.errors > MAX_ERRORS {
            self.all.push(Diagnostic::error(format!("too many errors: stopping after {MAX_ERRORS}"), None));
            return None;
        }
        self.all.push(diagnostic);
        Some(())
    }

    fn add_problems(&mut self, db: &dyn Db, reading: Unit, problems: &[Problem]) -> Option<()> {
        // What else is wrong with an item that has passed a limit may follow from that.
        let fatal = problems
            .iter()
            .filter(|it| it.is_fatal)
            .reduce(|first, other| if other.notes.len() > first.notes.len() { other } else { first });
        let mut shown =
            fatal.map_or(problems, std::slice::from_ref).iter().filter_map(|it| diagnostic(db, reading, it));
        shown.try_for_each(|it| self.add(it)).filter(|()| fatal.is_none())
    }

    fn read(&mut self, db: &dyn Db, reading: Unit) -> Option<()> {
        preprocess::diagnostics(db, reading).into_iter().try_for_each(|it| self.add(it))?;
        if preprocess::ended_early(db, reading) {
            return None;
        }
        outline_errors(db, reading).into_iter().try_for_each(|it| self.add(it))?;
        user_items(db, reading)
            .iter()
            .try_for_each(|&item| self.add_problems(db, reading, check_item(db, item)))?;
        self.add_problems(db, reading, &reach::reachable(db, reading, ()).problems)
    }
}

#[salsa::tracked(returns(deref))]
fn all_diagnostics(db: &dyn Db, unit: Unit, _: ()) -> Vec<Diagnostic> {
    let mut found = Found::default();
    _ = readings(db, unit).try_for_each(|reading| found.read(db, reading));
    let mut all = found.all;
    if all.iter().any(|diagnostic| diagnostic.is_error() && diagnostic.message != INVALID_DECLARATION) {
        all.retain(|diagnostic| diagnostic.message != INVALID_DECLARATION);
    }
    if !all.iter().any(Diagnostic::is_error) {
        let unused = lint::unused_items(db, &readings(db, unit).collect::<Vec<_>>());
        // A header's are there for any file that may want them.
        let is_own = |it: &Diagnostic| it.location.as_ref().is_some_and(|at| at.span.file == unit.main_file);
        all.extend(unused.iter().filter_map(|problem| diagnostic(db, unit, problem)).filter(is_own));
    }
    all
}
