//! Locations in the text form. A function lists them first, and an instruction ends with `!` and a number.
//!
//! ```text
//!   !0 = @outer scope 0 "a.cu" 12 3
//!   !1 = @inner scope 2 "a.cu" 4 10 inlined_at !0
//! ```

use std::fmt::{self, Display, Formatter, from_fn};

use kernc_intern::Symbol;
use rustc_hash::FxHashMap;

use super::parse::{Result, Words};
use super::print::link_name;
use crate::{Function, Location, Origin, Point, Position};

/// The numbers of a function's locations.
pub(super) struct Numbers(FxHashMap<Origin, usize>);

impl Numbers {
    /// Prints the list.
    pub fn list(function: &Function, f: &mut Formatter<'_>) -> std::result::Result<Self, fmt::Error> {
        let mut numbers = Self(FxHashMap::default());
        function.listed().try_for_each(|value| numbers.add(function[value].origin, f))?;
        Ok(numbers)
    }

    fn add(&mut self, origin: Origin, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(location) = origin.location().filter(|_| !self.0.contains_key(&origin)) else {
            return Ok(());
        };
        self.add(location.inlined_at, f)?;
        write!(f, "  !{} = {} scope {}", self.0.len(), link_name(location.function), location.scope)?;
        if let Point::Fixed(Position { file, line, column }) = location.point {
            write!(f, " \"{}\" {line} {column}", escaped(file.as_str()))?;
        }
        self.0.insert(origin, self.0.len());
        writeln!(f, "{}", self.mention(" inlined_at", location.inlined_at))
    }

    /// Nothing, unless `origin` has a location.
    pub fn mention(&self, prefix: &str, origin: Origin) -> impl Display {
        from_fn(move |f| self.0.get(&origin).map_or(Ok(()), |number| write!(f, "{prefix} !{number}")))
    }
}

/// Text that fits in quotes on one line: `%22` stands for a quote, and so on.
pub fn escaped(text: &str) -> impl Display {
    from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '"' | '%' | '\0'..' ' => write!(f, "%{:02x}", c as u8),
            _ => c.fmt(f),
        })
    })
}

pub fn unescaped(text: &str) -> Option<String> {
    let mut pieces = text.split('%');
    let mut plain = String::from(pieces.next()?);
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        plain.push(u8::from_str_radix(code, 16).ok()?.into());
        plain.push_str(rest);
    }
    Some(plain)
}

impl Words<'_> {
    /// What follows the `!` that starts a line. `known` are the earlier ones.
    pub(super) fn location(&mut self, known: &[Origin]) -> Result<Origin> {
        self.expect(&known.len().to_string())?;
        self.expect("=")?;
        let (function, scope) = (self.link_name()?, self.number_after("scope")?);
        let file = self.take("a file", |word| unescaped(word.strip_prefix('"')?.strip_suffix('"')?))?;
        let position = Position { file: Symbol::new(&file), line: self.number()?, column: self.number()? };
        let inlined_at = if self.eat("inlined_at") { self.origin(known)? } else { Origin::default() };
        Ok(Location { function, point: Point::Fixed(position), scope, inlined_at }.into())
    }

    /// The one that is mentioned next, if any.
    pub(super) fn origin(&mut self, known: &[Origin]) -> Result<Origin> {
        if !self.eat("!") {
            return Ok(Origin::default());
        }
        self.take("a location", |word| known.get(word.parse::<usize>().ok()?).copied())
    }
}
