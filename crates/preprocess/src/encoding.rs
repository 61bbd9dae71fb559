//! What is not ASCII: files that are no text, and the characters of names.

use kernc_source::TokenKind;

use crate::reader::Reader;
use crate::scan::word_end;

/// Why `text` is not source code.
pub(crate) fn encoding_fault(text: &[u8]) -> Option<&'static str> {
    let start = &text[..text.len().min(1024)];
    match start {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("is encoded in UTF-32; save it as UTF-8"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..0x7f, 0, 1..0x7f, 0, ..] | [0, 1..0x7f, 0, 1..0x7f, ..] => {
            Some("is encoded in UTF-16; save it as UTF-8")
        }
        _ if memchr::memchr_iter(0, start).count() > 2 => Some("is a binary file, not source code"),
        _ if memchr::memchr(b'\n', text).is_none() && text.trim_ascii_end().contains(&b'\r') => {
            Some("ends its lines with carriage returns alone; save it with LF or CRLF")
        }
        _ => None,
    }
}

/// An identifier such as `caf\u00e9` in UTF-8, and its end. `None` if it has no such escape.
pub(crate) fn escaped_name(text: &[u8], start: usize) -> Option<(Vec<u8>, usize)> {
    let letter = |at: usize| {
        let length = match text.get(at..at + 2)? {
            b"\\u" => 4,
            b"\\U" => 8,
            _ => return None,
        };
        let mut digits = text.get(at + 2..at + 2 + length)?.iter();
        let code = digits.try_fold(0, |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?))?;
        let letter =
            char::from_u32(code).filter(|&it| !it.is_ascii() && unicode_ident::is_xid_continue(it))?;
        Some((letter, at + 2 + length))
    };
    let mut at = word_end(text, start);
    letter(at)?;
    let mut name = text[start..at].to_vec();
    while let Some((letter, next)) = letter(at) {
        at = word_end(text, next);
        name.extend(letter.encode_utf8(&mut [0; 4]).as_bytes().iter().chain(&text[next..at]));
    }
    Some((name, at))
}

/// The lexer takes any byte beyond ASCII for a letter, a no-break space or a curly quote too.
fn name_fault(name: &[u8]) -> Option<String> {
    let Ok(text) = str::from_utf8(name) else {
        return Some("this name is not UTF-8; save the file as UTF-8".into());
    };
    let stray = text.chars().find(|&it| !it.is_ascii() && !unicode_ident::is_xid_continue(it))?;
    let what =
        if stray.is_whitespace() { "a space that is not ASCII's".into() } else { format!("{stray:?}") };
    Some(format!("character U+{:04X}, {what}, is allowed only in comments and literals", u32::from(stray)))
}

impl Reader<'_> {
    /// This comes after all is read, so that it costs nothing where the user's files are ASCII.
    pub fn check_names(&mut self) {
        if !std::mem::take(&mut self.has_foreign_text) {
            return;
        }
        let tokens = self.tokens.iter().zip(&self.record.token_places);
        let names = tokens
            .filter(|(token, _)| token.kind == TokenKind::Identifier && !token.text.as_bytes().is_ascii());
        let faults: Vec<_> =
            names.filter_map(|(token, &place)| Some((place, name_fault(token.text.as_bytes())?))).collect();
        faults.into_iter().for_each(|(place, fault)| self.error(place, fault));
    }
}
