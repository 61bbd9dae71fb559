//! What the spelling of a literal means. An error is the message to show.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number {
    Int {
        value: u64,
        decimal: bool,
        unsigned: bool,
        /// How many `l`s the suffix has.
        longs: u8,
    },
    Float {
        /// Decimal or hexadecimal, without suffix and separators.
        digits: String,
        suffix: FloatSuffix,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

pub fn number(spelling: &str) -> Result<Number, String> {
    todo!()
}

/// The value of a character literal, and whether it has several characters. A single plain
/// character is sign-extended.
pub fn character(spelling: &[u8]) -> Result<(Encoding, i64, bool), String> {
    todo!()
}

/// Joins adjacent string literals, raw ones too, into code units, without the final zero.
pub fn string<'a>(spellings: impl Iterator<Item = &'a [u8]> + Clone) -> Result<(Encoding, Vec<u32>), String> {
    todo!()
}
