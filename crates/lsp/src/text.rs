//! Offsets in a file's bytes, and the lines and characters that the protocol counts in.

use std::sync::Arc;

use serde_json::{Value, json};

/// What a position's character counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        if self == Encoding::Utf8 { "utf-8" } else { "utf-16" }
    }

    /// The bytes and the units of each character. An editor shows a byte that is no UTF-8 as one character.
    fn characters(self, bytes: &[u8]) -> impl Iterator<Item = (usize, usize)> {
        let sizes = move |it: char| {
            (it.len_utf8(), if self == Encoding::Utf8 { it.len_utf8() } else { it.len_utf16() })
        };
        bytes.utf8_chunks().flat_map(move |chunk| {
            chunk.valid().chars().map(sizes).chain(chunk.invalid().iter().map(|_| (1, 1)))
        })
    }

    pub fn length(self, bytes: &[u8]) -> usize {
        self.characters(bytes).map(|(_, units)| units).sum()
    }
}

pub struct Text {
    pub bytes: Arc<[u8]>,
    line_starts: Vec<usize>,
    /// The end of each character with more bytes than units, and how many more there are up to there.
    /// Counting a line for each of its positions would take too long in generated code.
    surplus: Vec<(usize, usize)>,
    encoding: Encoding,
}

impl Text {
    pub fn new(bytes: Arc<[u8]>, encoding: Encoding) -> Self {
        // An editor hides a byte order mark.
        let first = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let line_starts = [first].into_iter().chain(ends.map(|end| end + 1)).collect();
        let (mut surplus, mut end, mut total) = (Vec::new(), 0, 0);
        for (size, units) in encoding.characters(if bytes.is_ascii() { &[] } else { &bytes }) {
            (end, total) = (end + size, total + size - units);
            surplus.extend((size > units).then_some((end, total)));
        }
        Self { bytes, line_starts, surplus, encoding }
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - passed.last().map_or(0, |&(_, total)| total)
    }

    /// From 0.
    pub fn line_at(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset as usize).saturating_sub(1)
    }

    /// Without its end.
    pub fn line(&self, number: usize) -> &[u8] {
        let rest = &self.bytes[self.line_starts[number]..];
        &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())]
    }

    fn position(&self, offset: u32) -> Value {
        let line = self.line_at(offset);
        let [start, end] =
            [self.line_starts[line], self.bytes.len().min(offset as usize)].map(|it| self.units_before(it));
        json!({"line": line, "character": end.saturating_sub(start)})
    }

    pub fn range(&self, start: u32, end: u32) -> Value {
        json!({"start": self.position(start), "end": self.position(end)})
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, position: &Value) -> Option<u32> {
        let (line, mut units) =
            (position["line"].as_u64()? as usize, position["character"].as_u64()? as usize);
        let Some(start) = self.line_starts.get(line) else { return Some(self.bytes.len() as u32) };
        let passed = self.encoding.characters(self.line(line)).map_while(|(bytes, own)| {
            units = units.checked_sub(own)?;
            Some(bytes)
        });
        Some((start + passed.sum::<usize>()) as u32)
    }

    pub fn replaced(&self, start: u32, end: u32, new: &str) -> Arc<[u8]> {
        [&self.bytes[..start as usize], new.as_bytes(), &self.bytes[end.max(start) as usize..]]
            .concat()
            .into()
    }
}
