//! What a token means, whether the preprocessor or the checker gives it its meaning.

use std::path::Path;

use kernc_intern::Symbol;
use kernc_preprocess::editor::{Definition, macro_mentions, macro_named};
use kernc_sema::editor::{self as sema, Referent, Role};
use kernc_sema::{Addressable, Linkage};
use kernc_source::{Db, Location, Span, Unit};

use crate::files::{Locator, Place, spelling};
use crate::project::readings;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Macro(Definition),
    /// In this reading of a unit.
    Name(Unit, Referent),
}

/// One use of a written token. One in a macro's definition has a use for each expansion.
pub struct Occurrence {
    pub place: Place,
    pub role: Role,
    pub meanings: Vec<Meaning>,
    pub overloads: Vec<Referent>,
}

/// The uses of tokens with this text in a unit, on both sides, as far as `is_wanted` picks their spelling.
pub fn occurrences(
    locator: &mut Locator<'_>,
    unit: Unit,
    text: Symbol,
    with_headers: bool,
    is_wanted: &dyn Fn(Span) -> bool,
) -> Vec<Occurrence> {
    let (db, mut all) = (locator.db, Vec::new());
    let is_wanted = |location: &Location| is_wanted(spelling(location));
    for reading in readings(db, unit) {
        for (location, definition) in
            macro_mentions(db, reading, text).into_iter().filter(|it| is_wanted(&it.0))
        {
            let span = spelling(&location);
            let role = if definition.span() == Some(span) { Role::Definition } else { Role::Use };
            all.push(Occurrence {
                place: locator.place(span),
                role,
                meanings: vec![Meaning::Macro(definition)],
                overloads: Vec::new(),
            });
        }
        for word in sema::words(db, reading, text, with_headers, is_wanted) {
            let meanings =
                word.referents.into_iter().map(|referent| Meaning::Name(reading, referent)).collect();
            all.push(Occurrence {
                place: locator.place(spelling(&word.location)),
                role: word.role,
                meanings,
                overloads: word.overloads,
            });
        }
    }
    all
}

/// Whether a unit reads the file as a system header.
pub fn is_system(locator: &mut Locator<'_>, unit: Unit, path: &Path) -> bool {
    let db = locator.db;
    let mut files =
        readings(db, unit).into_iter().flat_map(|reading| kernc_preprocess::files_read(db, reading));
    files.any(|(file, is_system)| {
        is_system && file.path(db).file_name() == path.file_name() && *locator.path(file) == *path
    })
}

/// All uses of the token at a place, as one.
pub fn occurrence_at(locator: &mut Locator<'_>, unit: Unit, place: Place, text: Symbol) -> Occurrence {
    let with_headers = is_system(locator, unit, &place.path);
    let mut found = occurrences(locator, unit, text, with_headers, &|span| span.start == place.start);
    found.retain(|it| it.place == place);
    let mut merged = Occurrence { place, role: Role::Use, meanings: Vec::new(), overloads: Vec::new() };
    if found.is_empty() {
        // In a system header, in code that is left out, and in a macro that nothing expands.
        merged
            .meanings
            .extend(macro_named(locator.db, readings(locator.db, unit)[0], text).map(Meaning::Macro));
    }
    for Occurrence { role, meanings, overloads, .. } in found {
        merged.role = merged.role.max(role);
        merged.meanings.extend(meanings);
        merged.overloads.extend(overloads);
    }
    merged.meanings.dedup();
    merged
}

/// The name that the linker knows a function or a variable by, and whether other units can use it.
pub fn link_name(db: &dyn Db, referent: Referent) -> Option<(Symbol, bool)> {
    let (linked, linkage) = referent.linked(db)?;
    let name = match linked {
        Addressable::Function(function) => kernc_lower::function_symbol(db, function),
        Addressable::Variable(variable) => kernc_lower::variable_symbol(db, variable),
        Addressable::Literal(_) => return None,
    };
    Some((name, linkage != Linkage::Internal))
}

impl Meaning {
    /// Where its own unit declares it, each with whether that is the definition.
    pub fn declarations(&self, db: &dyn Db) -> Vec<(Location, bool)> {
        match *self {
            Meaning::Macro(ref definition) => {
                let location = |span| (Location { span, expansions: Vec::new(), includes: Vec::new() }, true);
                Vec::from_iter(definition.span().map(location))
            }
            Meaning::Name(unit, referent) => referent
                .declarations(db, unit)
                .into_iter()
                .map(|it| (it.location, it.is_definition))
                .collect(),
        }
    }
}
