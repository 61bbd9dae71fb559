//! Decides from the file system's events when a file is ready to be read again.
//!
//! A finished save ends with a close or a rename, and is acted on at once. Any other event means
//! that a save is probably under way, and counts only if that end does not come.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RenameMode};
use notify::{Event, EventKind, RecommendedWatcher};
use rustc_hash::FxHashMap;

use super::tracker::Tracker;

/// How long a file may be missing: some editors move the old one away before they write the new one.
const MISSING: Duration = Duration::from_millis(100);
/// How long a writer may pause with the file open.
const UNFINISHED: Duration = Duration::from_secs(1);

pub struct Changes {
    events: Receiver<notify::Result<Event>>,
    /// When to read each file that an event has named.
    due: FxHashMap<PathBuf, Instant>,
}

impl Changes {
    pub fn new() -> notify::Result<(Self, RecommendedWatcher)> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| matches!(event.kind, EventKind::Access(AccessKind::Open(_))))
            {
                _ = sender.send(event);
            }
        })?;
        Ok((Self { events, due: FxHashMap::default() }, watcher))
    }

    /// Waits until some files may have changed, and gives the paths that they were asked for by.
    pub fn wait(&mut self, tracker: &Tracker) -> Result<Vec<PathBuf>, String> {
        loop {
            let timeout = self
                .due
                .values()
                .min()
                .map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            let mut next = match self.events.recv_timeout(timeout) {
                Err(RecvTimeoutError::Disconnected) => return Err("the watcher has stopped".into()),
                received => received.ok(),
            };
            while let Some(event) = next {
                self.note(&event.map_err(|error| error.to_string())?, tracker);
                next = self.events.try_recv().ok();
            }
            let now = Instant::now();
            let ready: Vec<PathBuf> =
                self.due.extract_if(|_, due| *due <= now).map(|(path, _)| path).collect();
            if !ready.is_empty() {
                return Ok(ready);
            }
        }
    }

    fn note(&mut self, event: &Event, tracker: &Tracker) {
        let now = Instant::now();
        if event.need_rescan() {
            return self.due.extend(tracker.forget_all().into_iter().map(|path| (path, now)));
        }
        let Some(entry) = event.paths.first() else { return };
        let (files, delay) = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Create(CreateKind::Folder) => (tracker.files_at(entry), Duration::ZERO),
            EventKind::Modify(ModifyKind::Name(RenameMode::To)) => (tracker.forget(entry), Duration::ZERO),
            EventKind::Modify(ModifyKind::Name(RenameMode::From)) | EventKind::Remove(_) => {
                (tracker.forget(entry), MISSING)
            }
            EventKind::Create(_) | EventKind::Modify(ModifyKind::Data(_)) => {
                let files = tracker.files_at(entry);
                let is_link = !files.is_empty() && entry.is_symlink();
                (files, if is_link { Duration::ZERO } else { UNFINISHED })
            }
            // A change of mode can make a file readable, and must not put off a finished save.
            EventKind::Modify(ModifyKind::Metadata(_)) => {
                return tracker
                    .files_at(entry)
                    .into_iter()
                    .for_each(|path| _ = self.due.entry(path).or_insert(now + MISSING));
            }
            _ => return,
        };
        self.due.extend(files.into_iter().map(|path| (path, now + delay)));
    }
}
