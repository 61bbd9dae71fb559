//! A description as text, in which relocatable device code carries it to the link.
//!
//! Each entry and subprogram is a line of words. An attribute is its number, a letter for its kind, and its value.

use std::fmt::Write;

use kernc_intern::Symbol;
use kernc_ir::text::{escaped, unescaped};
use kernc_native::dwarf::constants::{DwAt, DwTag};
use kernc_native::dwarf::{Attribute, Description, Entry, EntryId, Subprogram};

/// No escaped text holds one.
const SEPARATOR: char = '\t';

pub(crate) fn print(description: &Description, text: &mut String) {
    let list = |ids: &[EntryId]| ids.iter().map(EntryId::to_string).collect::<Vec<_>>().join(" ");
    for Entry { parent, tag, attributes } in &description.entries {
        _ = write!(text, "entry{SEPARATOR}{parent}{SEPARATOR}{}", tag.0);
        for (name, value) in attributes {
            _ = write!(text, "{SEPARATOR}{} ", name.0);
            _ = match value {
                Attribute::Flag => write!(text, "b"),
                Attribute::Unsigned(number) => write!(text, "u{number}"),
                Attribute::Signed(number) => write!(text, "s{number}"),
                Attribute::Text(name) => write!(text, "t{}", escaped(name.as_str())),
                Attribute::File(name) => write!(text, "f{}", escaped(name.as_str())),
                Attribute::Entry(entry) => write!(text, "e{entry}"),
                Attribute::Expression(bytes) => {
                    write!(text, "x{}", list(&Vec::from_iter(bytes.iter().map(|&it| it.into()))))
                }
                Attribute::Address(name) => write!(text, "a{}", escaped(name.as_str())),
            };
        }
        text.push('\n');
    }
    for Subprogram { function, scopes, variables, pervasive, .. } in &description.subprograms {
        let words =
            [escaped(function.as_str()).to_string(), list(scopes), list(variables), pervasive.to_string()];
        _ = writeln!(text, "subprogram{SEPARATOR}{}", words.join(SEPARATOR.encode_utf8(&mut [0])));
    }
}

/// `None` if it is damaged.
pub(crate) fn parse(text: &str) -> Option<Description> {
    let count = text.lines().take_while(|line| line.starts_with("entry")).count();
    let id = |word: &str| word.parse().ok().filter(|&id: &EntryId| id < count);
    let ids = |words: &str| words.split_whitespace().map(id).collect::<Option<Vec<_>>>();
    let symbol = |word: &str| Some(Symbol::new(&unescaped(word)?));
    let attribute = |word: &str| {
        let (name, value) = word.split_once(' ')?;
        let value = match value.split_at_checked(1)? {
            ("b", "") => Attribute::Flag,
            ("u", number) => Attribute::Unsigned(number.parse().ok()?),
            ("s", number) => Attribute::Signed(number.parse().ok()?),
            ("t", name) => Attribute::Text(symbol(name)?),
            ("f", name) => Attribute::File(symbol(name)?),
            ("e", entry) => Attribute::Entry(id(entry)?),
            ("x", bytes) => {
                Attribute::Expression(bytes.split(' ').map(|it| it.parse().ok()).collect::<Option<_>>()?)
            }
            ("a", name) => Attribute::Address(symbol(name)?),
            _ => return None,
        };
        Some((DwAt(name.parse().ok()?), value))
    };
    let mut description = Description { entries: Vec::new(), subprograms: Vec::new() };
    for line in text.lines() {
        match line.split(SEPARATOR).collect::<Vec<_>>()[..] {
            ["entry", parent, tag, ref attributes @ ..] => description.entries.push(Entry {
                parent: id(parent).filter(|&parent| parent < description.entries.len().max(1))?,
                tag: DwTag(tag.parse().ok()?),
                attributes: attributes.iter().copied().map(attribute).collect::<Option<_>>()?,
            }),
            ["subprogram", function, scopes, variables, pervasive] => {
                let (function, variables) = (symbol(function)?, ids(variables)?);
                let scopes = ids(scopes).filter(|scopes| !scopes.is_empty())?;
                let pervasive = pervasive.parse().ok().filter(|&count| count <= variables.len())?;
                description.subprograms.push(Subprogram {
                    function,
                    symbols: vec![function],
                    scopes,
                    variables,
                    pervasive,
                });
            }
            _ => return None,
        }
    }
    (count > 0).then_some(description)
}
