//! `--timings`: records the compiler's tracing spans, and shows them as a table or a trace.

use std::cell::RefCell;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::json;
use tracing::span::Id;
use tracing_subscriber::Registry;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::args::Timings;
use crate::output;

struct Record {
    name: &'static str,
    thread: u32,
    start: Instant,
    total: Duration,
    /// Without the spans inside it.
    own: Duration,
}

static RECORDS: Mutex<Vec<Record>> = Mutex::new(Vec::new());
static THREADS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static THREAD: u32 = THREADS.fetch_add(1, Ordering::Relaxed);
    /// When each open span began, and how long the spans inside it took.
    static OPEN: RefCell<Vec<(Instant, Duration)>> = const { RefCell::new(Vec::new()) };
}

struct Recorder;

impl Layer<Registry> for Recorder {
    fn enabled(&self, metadata: &tracing::Metadata, _: Context<Registry>) -> bool {
        metadata.is_span() && metadata.target().starts_with("kernc")
    }

    fn on_enter(&self, _: &Id, _: Context<Registry>) {
        OPEN.with_borrow_mut(|open| open.push((Instant::now(), Duration::ZERO)));
    }

    fn on_exit(&self, id: &Id, context: Context<Registry>) {
        OPEN.with_borrow_mut(|open| {
            let Some(((start, inner), span)) = open.pop().zip(context.metadata(id)) else { return };
            let total = start.elapsed();
            if let Some((_, outer)) = open.last_mut() {
                *outer += total;
            }
            let thread = THREAD.with(|thread| *thread);
            RECORDS.lock().push(Record {
                name: span.name(),
                thread,
                start,
                total,
                own: total.saturating_sub(inner),
            });
        });
    }
}

pub fn start() {
    _ = tracing::subscriber::set_global_default(Registry::default().with(Recorder));
}

/// Shows what was recorded since the last call.
pub fn report(timings: &Timings) -> Result<(), String> {
    let records = std::mem::take(&mut *RECORDS.lock());
    match timings {
        Timings::Table => _ = std::io::stderr().write_all(table(&records).as_bytes()),
        Timings::Trace(path) => output::write(path, trace(&records).as_bytes(), output::Mode::Data)?,
    }
    Ok(())
}

fn table(records: &[Record]) -> String {
    let mut rows = std::collections::BTreeMap::<&str, (usize, Duration)>::new();
    for record in records {
        let (count, own) = rows.entry(record.name).or_default();
        *count += 1;
        *own += record.own;
    }
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|&(_, (_, own))| std::cmp::Reverse(own));
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let mut text = format!("{:<28}{:>8}{:>12}\n", "phase", "count", "own ms");
    text.extend(
        rows.into_iter()
            .map(|(name, (count, own))| format!("{name:<28}{count:>8}{:>12.3}\n", milliseconds(own))),
    );
    let elapsed = records.iter().map(|record| record.total).max().unwrap_or_default();
    text + &format!("{:<36}{:>12.3}\n", "elapsed", milliseconds(elapsed))
}

/// Chrome's trace event format, which counts in microseconds.
fn trace(records: &[Record]) -> String {
    let origin = records.iter().map(|record| record.start).min().unwrap_or_else(Instant::now);
    let event = |record: &Record| {
        let (start, total) = ((record.start - origin).as_secs_f64() * 1e6, record.total.as_secs_f64() * 1e6);
        json!({"name": record.name, "ph": "X", "pid": 1, "tid": record.thread, "ts": start, "dur": total})
    };
    json!({"traceEvents": records.iter().map(event).collect::<Vec<_>>()}).to_string()
}
