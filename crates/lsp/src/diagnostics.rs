//! The thread that checks the open documents and publishes what it finds. A change to the database unwinds it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use kernc_compile::{Emit, STACK_BYTES, Workers};
use kernc_source::{Database, Diagnostic, Location, Span, Unit};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::files::{Files, Locator, is_embedded};
use crate::server::internal_error;
use crate::transport::{Event, Output};
use crate::workspace::Workspace;

struct Job {
    db: Database,
    files: Files,
    documents: Vec<Subject>,
}

struct Subject {
    path: PathBuf,
    version: Value,
    unit: Result<Unit, String>,
    published: Arc<Mutex<Value>>,
}

pub struct Checks(Sender<Job>);

impl Checks {
    pub fn start(output: Output, events: Sender<Event>) -> std::io::Result<Self> {
        let (sender, jobs) = channel::<Job>();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let mut workers = Workers::new(None);
            for job in jobs {
                if job
                    .documents
                    .iter()
                    .try_for_each(|document| publish(&job, document, &workers, &output))
                    .is_some()
                {
                    workers.expect_little_work();
                    _ = events.send(Event::Checked);
                }
            }
        })?;
        Ok(Self(sender))
    }

    pub fn submit(&self, workspace: &Workspace) {
        let subjects =
            workspace.documents.iter().filter(|it| !is_embedded(&it.path)).map(|document| Subject {
                path: document.path.clone(),
                version: document.version.clone(),
                unit: catch_unwind(AssertUnwindSafe(|| workspace.unit_of(&document.path)))
                    .unwrap_or_else(|panic| Err(internal_error(&*panic))),
                published: document.published.clone(),
            });
        _ = self.0.send(Job {
            documents: subjects.collect(),
            db: workspace.db.clone(),
            files: workspace.files.clone(),
        });
    }
}

fn is_cancelled(db: &Database) -> bool {
    salsa::Cancelled::catch(AssertUnwindSafe(|| salsa::Database::unwind_if_revision_cancelled(db))).is_err()
}

/// `None` if the job is cancelled.
fn publish(job: &Job, document: &Subject, workers: &Workers, output: &Output) -> Option<()> {
    let check = || {
        let unit = document.unit.as_ref()?;
        let mut locator = Locator::new(&job.db, &job.files);
        let is_main = *locator.path(unit.main_file) == *document.path;
        let all = kernc_compile::compile(&job.db, workers, *unit, Emit::Nothing).diagnostics;
        let shown = all.iter().filter_map(|it| converted(&mut locator, it, &document.path, is_main));
        Ok(shown.collect())
    };
    let diagnostics = match catch_unwind(AssertUnwindSafe(check)) {
        Ok(checked) => checked.unwrap_or_else(|message: &String| vec![at_start(message, true)]),
        Err(_) if is_cancelled(&job.db) => return None,
        Err(panic) => vec![at_start(&internal_error(&*panic), true)],
    };
    let params = json!({"uri": job.files.uris[&document.path], "version": document.version, "diagnostics": diagnostics});
    let mut published = document.published.lock();
    if *published != params {
        output.notify("textDocument/publishDiagnostics", params.clone());
        *published = params;
    }
    Some(())
}

fn at_start(message: &str, is_error: bool) -> Value {
    let start = json!({"line": 0, "character": 0});
    json!({"range": {"start": start, "end": start}, "severity": if is_error { 1 } else { 2 }, "source": "kernc", "message": message})
}

/// As the document at `path` shows it. One that is in another file stands at the note or the `#include`
/// that leads there from this one. A header leaves out those that nothing in it leads to.
fn converted(
    locator: &mut Locator<'_>,
    diagnostic: &Diagnostic,
    path: &Path,
    is_main: bool,
) -> Option<Value> {
    let is_error = diagnostic.is_error();
    let Some(location) = &diagnostic.location else { return Some(at_start(&diagnostic.message, is_error)) };
    let notes = || {
        diagnostic.notes.iter().filter_map(|note| Some((note.location.as_ref()?.span, note.message.clone())))
    };
    let expansions =
        location.expansions.iter().map(|it| (it.span, format!("expanded from macro '{}'", it.name)));
    let Location { span: own, includes, .. } = location;
    let leading_there =
        notes().map(|(span, _)| span).filter(|_| is_main).chain(includes.iter().rev().copied());
    let shown = [*own].into_iter().chain(leading_there).find(|span| *locator.path(span.file) == *path);
    let mut message = diagnostic.message.clone();
    if shown != Some(*own) {
        let place = locator.place(*own);
        message = format!(
            "in {}:{}: {message}",
            place.path.file_name()?.display(),
            locator.text(&place.path).line_at(place.start) + 1
        );
    }
    message.extend(
        diagnostic
            .notes
            .iter()
            .filter(|note| note.location.is_none())
            .map(|note| format!("\n{}", note.message)),
    );
    let mut value = at_start(&message, is_error);
    match shown {
        Some(span) => value["range"] = locator.text(path).range(span.start, span.end),
        None if is_main => {}
        None => return None,
    }
    let origin = (shown != Some(*own)).then(|| (*own, diagnostic.message.clone()));
    let related =
        origin.into_iter().chain(expansions).chain(notes()).map(|(span, message): (Span, String)| {
            let place = locator.place(span);
            json!({"location": locator.location(&place), "message": message})
        });
    value["relatedInformation"] = related.collect();
    Some(value)
}
