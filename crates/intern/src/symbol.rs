//! Interned strings.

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
    text: &'static str,
}

/// A symbol with enough of its hash to move it without reading its bytes.
struct Known {
    bytes: &'static [u8],
    hash: u32,
    symbol: Symbol,
}

static SPELLINGS: boxcar::Vec<Spelling> = boxcar::Vec::new();
static SYMBOLS: Shards<Known> = Shards::new();

impl Symbol {
    pub fn new(text: &str) -> Self {
        Self::from_bytes(text.as_bytes())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let whole_hash = FxBuildHasher.hash_one(bytes);
        let hash = whole_hash as u32;
        let widened = |hash| u64::from(hash) << 32 | u64::from(hash);
        let mut shard = SYMBOLS.of(whole_hash).lock();
        let entry = shard.entry(widened(hash), |known| known.bytes == bytes, |known| widened(known.hash));
        let add = || {
            let bytes: &'static [u8] = Box::leak(bytes.into());
            let text =
                str::from_utf8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned().leak());
            let index = SPELLINGS.push(Spelling { bytes, text });
            Known { bytes, hash, symbol: Symbol(NonZeroU32::MIN.saturating_add(index as u32)) }
        };
        entry.or_insert_with(add).get().symbol
    }

    #[inline]
    pub fn as_bytes(self) -> &'static [u8] {
        SPELLINGS[self.index()].bytes
    }

    /// The text, with U+FFFD for bytes that are not UTF-8.
    #[inline]
    pub fn as_str(self) -> &'static str {
        SPELLINGS[self.index()].text
    }

    /// A small number that no other symbol has, to index tables with.
    #[inline]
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
