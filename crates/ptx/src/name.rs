//! Spells link names as PTX identifiers. The names that this crate makes up start with `$` and no hexadecimal digit.

use std::fmt::{self, Display};

use kernc_intern::Symbol;

/// What the assembler takes for something else.
const RESERVED: [&str; 6] = ["_", "A7", "WARP_SZ", "generic", "function_name", "inlined_at"];

/// A byte that cannot stand for itself becomes `$` and its code.
pub fn identifier(name: Symbol) -> impl Display {
    fmt::from_fn(move |f| {
        let text = name.as_str();
        let starts_badly = text.starts_with(|first: char| first.is_ascii_digit()) || RESERVED.contains(&text);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if !starts_badly && text.bytes().all(is_plain) {
            return f.write_str(text);
        }
        text.bytes().enumerate().try_for_each(|(index, byte)| {
            if is_plain(byte) && !(starts_badly && index == 0) {
                write!(f, "{}", char::from(byte))
            } else {
                write!(f, "${byte:02X}")
            }
        })
    })
}
