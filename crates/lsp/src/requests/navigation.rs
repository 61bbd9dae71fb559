//! Going to a definition, a declaration or an included file, and listing references.

use std::collections::BTreeSet;

use kernc_intern::Symbol;
use kernc_preprocess::editor::included_file;
use kernc_sema::editor::{Kind, Role};
use serde_json::Value;

use super::{Context, Cursor, Reply};
use crate::files::{Locator, Place};
use crate::names::Meaning;
use crate::references::Search;
use crate::written::included_name;

fn locations(locator: &mut Locator<'_>, places: BTreeSet<Place>) -> Reply {
    Ok(places.iter().map(|place| locator.location(place)).collect())
}

/// The start of the file that the cursor's line includes.
fn included(locator: &mut Locator<'_>, cursor: &Cursor) -> Option<Place> {
    let (name, is_angled) = included_name(cursor.text.line(cursor.text.line_at(cursor.offset)))?;
    let file = included_file(
        locator.db,
        cursor.unit.options,
        locator.input(&cursor.path),
        Symbol::new(name),
        is_angled,
    )?;
    Some(Place { path: locator.path(file), start: 0, end: 0 })
}

pub fn definition(cx: &mut Context<'_>) -> Reply {
    let (cursor, locator) = (cx.cursor()?, &mut cx.workspace.locator());
    if let Some(file) = included(locator, &cursor) {
        return locations(locator, [file].into());
    }
    let Some((token, occurrence)) = cursor.occurrence(locator) else { return Ok(Value::Null) };
    let (db, mut places) = (locator.db, BTreeSet::new());
    for meaning in &occurrence.meanings {
        let declarations = meaning.declarations(db);
        let mut found: Vec<_> =
            declarations.iter().filter(|it| it.1).map(|it| locator.place(it.0.span)).collect();
        let is_the_users = declarations.iter().any(|(location, _)| !location.span.file.is_system(db));
        if found.is_empty()
            && is_the_users
            && !matches!(meaning, Meaning::Name(_, it) if it.kind(db) == Kind::Enum)
        {
            let search = Search { workspace: cx.workspace, with_namesakes: false };
            let references = search.run(&mut cx.pending, locator, &cursor, token.text, meaning)?;
            found.extend(references.places().filter(|it| it.1 == Role::Definition).map(|it| it.0.clone()));
        }
        let first = declarations.first().filter(|_| found.is_empty()).map(|it| locator.place(it.0.span));
        places.extend(found.into_iter().chain(first));
    }
    locations(locator, places)
}

pub fn declaration(cx: &mut Context<'_>) -> Reply {
    let (cursor, locator) = (cx.cursor()?, &mut cx.workspace.locator());
    let meanings = cursor.occurrence(locator).map(|(_, occurrence)| occurrence.meanings).unwrap_or_default();
    let first = |meaning: &Meaning| Some(locator.place(meaning.declarations(locator.db).first()?.0.span));
    let mut places: BTreeSet<_> = meanings.iter().filter_map(first).collect();
    places.extend(included(locator, &cursor));
    locations(locator, places)
}

pub fn references(cx: &mut Context<'_>) -> Reply {
    cx.workspace.follow_disk();
    let (cursor, locator) = (cx.cursor()?, &mut cx.workspace.locator());
    let Some((token, occurrence)) = cursor.occurrence(locator) else { return Ok(Value::Null) };
    let with_declarations = cx.params["context"]["includeDeclaration"] != false;
    let (mut places, mut searched) = (BTreeSet::new(), BTreeSet::new());
    for meaning in &occurrence.meanings {
        // Instantiations and sides give one thing many meanings.
        let first = meaning.declarations(locator.db).first().map(|it| locator.place(it.0.span));
        if searched.insert(first) {
            let search = Search { workspace: cx.workspace, with_namesakes: false };
            let references = search.run(&mut cx.pending, locator, &cursor, token.text, meaning)?;
            places.extend(
                references
                    .places()
                    .filter(|it| with_declarations || it.1 == Role::Use)
                    .map(|it| it.0.clone()),
            );
            places.extend(references.identity.declarations.into_iter().filter(|_| with_declarations));
        }
    }
    locations(locator, places)
}
