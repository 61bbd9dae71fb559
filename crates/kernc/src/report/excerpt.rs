//! From a span of bytes to its line, its column and the text around it.

use std::ops::Range;

use kernc_source::{Database, File, Span};
use rustc_hash::FxHashMap;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Debug, PartialEq, Eq)]
pub struct Excerpt<'db> {
    pub path: String,
    pub line: usize,
    /// The line, without its end.
    bytes: &'db [u8],
    /// The part of the span that is on that line.
    range: Range<usize>,
}

impl Excerpt<'_> {
    /// In bytes from 1, as clang counts.
    pub fn column(&self) -> usize {
        self.range.start + 1
    }

    pub fn end_column(&self) -> usize {
        self.range.end + 1
    }

    /// The line, and the span within it. A line that is not UTF-8 is taken for Latin-1.
    pub fn text(&self) -> (String, Range<usize>) {
        let Range { start, end } = self.range;
        if let Ok(text) = str::from_utf8(self.bytes) {
            return (text.to_owned(), text.floor_char_boundary(start)..text.ceil_char_boundary(end));
        }
        let latin1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
        (latin1(self.bytes), latin1(&self.bytes[..start]).len()..latin1(&self.bytes[..end]).len())
    }
}

/// Remembers where the lines of each file start.
pub struct Files<'db> {
    db: &'db Database,
    line_starts: FxHashMap<File, Vec<usize>>,
}

impl<'db> Files<'db> {
    pub fn new(db: &'db Database) -> Self {
        Self { db, line_starts: FxHashMap::default() }
    }

    pub fn excerpt(&mut self, span: Span) -> Excerpt<'db> {
        let contents: &[u8] = span.file.contents(self.db).as_deref().unwrap_or_default();
        let starts = self.line_starts.entry(span.file).or_insert_with(|| {
            let first = if contents.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
            // The end of the file is shown at the end of its last line, not on an empty one.
            let later = memchr::memchr_iter(b'\n', contents)
                .map(|end| end + 1)
                .filter(|&start| start < contents.len());
            std::iter::once(first).chain(later).collect()
        });
        let line = starts.partition_point(|&start| start <= span.start as usize).max(1);
        let start = starts[line - 1];
        let bytes = &contents[start..starts.get(line).copied().unwrap_or(contents.len())];
        let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
        let within = |offset: u32| (offset as usize).saturating_sub(start).min(bytes.len());
        let range = within(span.start)..within(span.end.max(span.start));
        Excerpt { path: span.file.path(self.db).display().to_string(), line, bytes, range }
    }
}
