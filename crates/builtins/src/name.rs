//! Finds the rows of the table that a name belongs to, and reads what its suffix says.

use kernc_ir::Rounding;
use kernc_source::{Dialect, Side};

use crate::Arithmetic::{self, *};
use crate::Builtin;
use crate::table::{Row, TABLES};

/// What may follow a stem.
#[derive(Clone, Copy)]
pub(crate) enum Suffix {
    None,
    /// `f`, nothing or `l`: `T` is `float`, `double` or `long double`.
    Precision,
    /// Nothing, `l` or `ll`: `T` is the first, second or third of the row's types.
    Length,
    /// The lanes of `T`, which a scalar leaves out.
    Lanes,
    /// The same, then an optional `_rte`, `_rtz`, `_rtp` or `_rtn`.
    LanesAndRounding,
    /// The type `D`, an optional `_sat` and an optional rounding. `T` has as many lanes.
    Conversion,
    /// The type `D`. `T` has the same size.
    Reinterpretation,
}

/// What a suffix says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// The only element type of `T`.
    pub element: Option<Arithmetic>,
    /// The only number of lanes of `T`.
    pub lanes: Option<u8>,
    /// The type `D`.
    pub destination: Option<(Arithmetic, u8)>,
    pub saturate: bool,
    pub rounding: Option<Rounding>,
}

/// A name, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Found {
    table: usize,
    row: usize,
    /// The name without the table's prefix and the row's suffix.
    pub stem: &'static str,
    pub variant: Variant,
}

impl Found {
    pub fn row(&self) -> &'static Row {
        &TABLES[self.table].rows[self.row]
    }

    /// The only side that has the function, if the other does not.
    pub fn side(&self) -> Option<Side> {
        let is_long_double = self.variant.element == Some(LongDouble);
        self.row().side.or(TABLES[self.table].side).or(is_long_double.then_some(Side::Host))
    }
}

/// Outside OpenCL C, an ordinary name fails at the tables' prefixes and reaches no row.
pub(crate) fn find(name: &'static str, dialect: Dialect) -> impl Iterator<Item = Found> {
    let tables = TABLES.iter().enumerate().filter(move |(_, table)| (table.is_in)(dialect));
    let tables = tables.filter_map(move |(index, table)| Some((index, name.strip_prefix(table.prefix)?)));
    let found = tables.flat_map(|(table, name)| {
        TABLES[table].rows.iter().enumerate().filter_map(move |(index, row)| {
            row.stems.split_ascii_whitespace().find_map(|stem| {
                let variant = read_suffix(row, name.strip_prefix(stem)?)?;
                Some(Found { table, row: index, stem, variant })
            })
        })
    });
    found.filter(move |found| !(dialect.is_opencl() && found.side() == Some(Side::Host)))
}

impl Builtin {
    /// Every name that the dialect has a builtin for. One may come twice.
    pub fn names(dialect: Dialect) -> Vec<String> {
        let mut names = Vec::new();
        for table in TABLES.iter().filter(|table| (table.is_in)(dialect)) {
            for row in table.rows {
                let mut suffixes = row.suffix.spellings();
                suffixes.retain(|suffix| read_suffix(row, suffix).is_some());
                for stem in row.stems.split_ascii_whitespace() {
                    names.extend(suffixes.iter().map(|suffix| [table.prefix, stem, suffix].concat()));
                }
            }
        }
        names
    }
}

impl Suffix {
    /// All that `read_suffix` may accept for it, and more.
    fn spellings(self) -> Vec<String> {
        fn words<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
            choices.iter().map(|choice| choice.0).collect()
        }
        let optional_parts = match self {
            Suffix::None => vec![],
            Suffix::Precision | Suffix::Length => vec![vec!["f", "l", "ll"]],
            Suffix::Lanes | Suffix::LanesAndRounding => vec![words(LANES), words(ROUNDINGS)],
            Suffix::Conversion => vec![words(ELEMENTS), words(LANES), vec!["_sat"], words(ROUNDINGS)],
            Suffix::Reinterpretation => vec![[words(ELEMENTS), words(POINTER_SIZED)].concat(), words(LANES)],
        };
        let mut all = vec![String::new()];
        for part in optional_parts {
            let longer = all.iter().flat_map(|start| part.iter().map(move |word| format!("{start}{word}")));
            all.extend(longer.collect::<Vec<_>>());
        }
        all
    }
}

fn read_suffix(row: &Row, mut text: &str) -> Option<Variant> {
    let text = &mut text;
    let mut variant = Variant::default();
    match row.suffix {
        Suffix::None => {}
        Suffix::Precision => {
            variant.element = Some(take(text, &[("f", Float), ("l", LongDouble)]).unwrap_or(Double));
        }
        Suffix::Length => {
            variant.element = Some(row.types.elements[take(text, &[("ll", 2), ("l", 1)]).unwrap_or(0)]);
        }
        Suffix::Lanes => variant.lanes = Some(take_lanes(text)),
        Suffix::LanesAndRounding => {
            variant.lanes = Some(take_lanes(text));
            variant.rounding = take(text, ROUNDINGS);
        }
        Suffix::Conversion => {
            let (element, lanes) = (take(text, ELEMENTS)?, take_lanes(text));
            variant.destination = Some((element, lanes));
            variant.lanes = Some(lanes);
            variant.saturate =
                !matches!(element, Half | Float | Double) && take(text, &[("_sat", ())]).is_some();
            variant.rounding = take(text, ROUNDINGS);
        }
        Suffix::Reinterpretation => {
            let alias = take(text, POINTER_SIZED).map(|element| (element, 1));
            variant.destination = Some(alias.or_else(|| Some((take(text, ELEMENTS)?, take_lanes(text))))?);
        }
    }
    (text.is_empty() && variant.lanes.is_none_or(|lanes| row.types.lanes.contains(&lanes))).then_some(variant)
}

/// OpenCL C's names of the element types.
pub(crate) const ELEMENTS: &[(&str, Arithmetic)] = &[
    ("char", Char),
    ("uchar", UChar),
    ("short", Short),
    ("ushort", UShort),
    ("int", Int),
    ("uint", UInt),
    ("long", Long),
    ("ulong", ULong),
    ("half", Half),
    ("float", Float),
    ("double", Double),
];

const POINTER_SIZED: &[(&str, Arithmetic)] =
    &[("size_t", ULong), ("ptrdiff_t", Long), ("intptr_t", Long), ("uintptr_t", ULong)];

const ROUNDINGS: &[(&str, Rounding)] = &[
    ("_rte", Rounding::NearestEven),
    ("_rtz", Rounding::TowardZero),
    ("_rtp", Rounding::Up),
    ("_rtn", Rounding::Down),
];

const LANES: &[(&str, u8)] = &[("2", 2), ("3", 3), ("4", 4), ("8", 8), ("16", 16)];

fn take_lanes(text: &mut &str) -> u8 {
    take(text, LANES).unwrap_or(1)
}

/// Removes the first of `choices` that `text` starts with.
pub(crate) fn take<T: Copy>(text: &mut &str, choices: &[(&str, T)]) -> Option<T> {
    let (word, meaning) = choices.iter().find(|(word, _)| text.starts_with(word))?;
    *text = &text[word.len()..];
    Some(*meaning)
}
