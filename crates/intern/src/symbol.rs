//! Interned strings.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::num::NonZeroU32;

use rustc_hash::FxBuildHasher;

use crate::table::Shards;

/// An interned byte string: a name, or the spelling of a token.
///
/// String literals need not be UTF-8, so the bytes are the identity and the text is for people.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(NonZeroU32);

struct Spelling {
    bytes: &'static [u8],
    text: Cow<'static, str>,
}

static SPELLINGS: boxcar::Vec<Spelling> = boxcar::Vec::new();
static SYMBOLS: Shards<(&'static [u8], Symbol)> = Shards::new();

impl Symbol {
    pub fn new(text: &str) -> Self {
        Self::from_bytes(text.as_bytes())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let hash = FxBuildHasher.hash_one(bytes);
        let mut shard = SYMBOLS.of(hash).lock();
        let entry = shard.entry(hash, |known| known.0 == bytes, |known| FxBuildHasher.hash_one(known.0));
        let add = || {
            let bytes: &'static [u8] = Box::leak(bytes.into());
            let index = SPELLINGS.push(Spelling { bytes, text: String::from_utf8_lossy(bytes) });
            (bytes, Symbol(NonZeroU32::MIN.saturating_add(index as u32)))
        };
        entry.or_insert_with(add).get().1
    }

    pub fn as_bytes(self) -> &'static [u8] {
        SPELLINGS[self.index()].bytes
    }

    /// The text, with U+FFFD for bytes that are not UTF-8.
    pub fn as_str(self) -> &'static str {
        &SPELLINGS[self.index()].text
    }

    /// A small number that no other symbol has, to index tables with.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
