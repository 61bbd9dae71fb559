//! Renaming. It is refused unless every token with the old name is accounted for, and unless a trial of the
//! edits leaves each name with its meaning and adds no error.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use kernc_intern::Symbol;
use kernc_preprocess::editor::{WrittenToken, macro_named};
use kernc_sema::editor::keywords;
use kernc_source::{Db, TokenKind, Unit};
use serde_json::{Map, Value, json};

use super::{Context, Cursor, Refusal, Reply};
use crate::files::{Locator, Place, spelling};
use crate::names::{Meaning, is_system};
use crate::project::readings;
use crate::references::Search;
use crate::written::Written;

fn refuse<T>(name: Symbol, reason: String) -> Result<T, Refusal> {
    Err(format!("cannot rename '{name}': {reason}").into())
}

/// The name at the cursor, if it is the user's to change.
fn subject(locator: &mut Locator<'_>, cursor: &Cursor) -> Result<(WrittenToken, Meaning), Refusal> {
    let found = cursor.occurrence(locator).filter(|(token, _)| token.kind == TokenKind::Identifier);
    let (token, occurrence) = found.ok_or("there is no name here to rename".to_owned())?;
    let is_keyword = keywords(cursor.unit.dialect()).contains(&token.text);
    let Some(meaning) = occurrence.meanings.into_iter().next().filter(|_| !is_keyword) else {
        return refuse(token.text, "it names nothing that is declared".into());
    };
    let declarations = meaning.declarations(locator.db);
    if declarations.is_empty() {
        return refuse(token.text, "it is built in, or comes from a flag".into());
    }
    for (location, _) in declarations {
        let place = locator.place(spelling(&location));
        if is_system(locator, cursor.unit, &place.path) {
            return refuse(token.text, format!("a system header declares it, at {}", locator.show(&place)));
        }
    }
    Ok((token, meaning))
}

pub fn prepare(cx: &mut Context<'_>) -> Reply {
    let cursor = cx.cursor()?;
    let (token, _) = subject(&mut cx.workspace.locator(), &cursor)?;
    Ok(json!({"range": cursor.text.range(token.start, token.end), "placeholder": token.text.as_str()}))
}

/// Each written token in the units' own files that could be a use of `name`.
fn written_uses(locator: &mut Locator<'_>, units: &[Unit], name: Symbol) -> Vec<Place> {
    let (db, mut seen, mut places) = (locator.db, BTreeSet::new(), Vec::new());
    for reading in units.iter().flat_map(|&unit| readings(db, unit)) {
        for (file, _) in
            kernc_preprocess::files_read(db, reading).into_iter().filter(|&(_, is_system)| !is_system)
        {
            let path = locator.path(file);
            if seen.insert(path.clone()) {
                let written = Written::new(&locator.text(&path).bytes, reading.dialect());
                let uses = written
                    .tokens
                    .iter()
                    .enumerate()
                    .filter(|&(index, it)| it.text == name && !written.names_nothing(index));
                places.extend(uses.map(|(_, token)| Place {
                    path: path.clone(),
                    start: token.start,
                    end: token.end,
                }));
            }
        }
    }
    places
}

/// The tokens to change, and the units that read them.
fn plan(cx: &mut Context<'_>, cursor: &Cursor) -> Result<(BTreeSet<Place>, Vec<Unit>), Refusal> {
    let locator = &mut cx.workspace.locator();
    let (WrittenToken { text: name, .. }, meaning) = subject(locator, cursor)?;
    let search = Search { workspace: cx.workspace, with_namesakes: true };
    let references = search.run(&mut cx.pending, locator, cursor, name, &meaning)?;
    if references.identity.is_external && !references.identity.is_defined {
        return refuse(name, "no file of the project defines it".into());
    }
    if references.identity.is_external && name.as_str() == "main" {
        return refuse(name, "the program starts there".into());
    }
    let mut places: BTreeSet<Place> = references.places().map(|(place, _)| place.clone()).collect();
    for place in places.iter().chain(&references.identity.declarations) {
        let reason = match references.tokens.get(place) {
            _ if locator.text(&place.path).bytes.get(place.start as usize..place.end as usize)
                != Some(name.as_bytes()) =>
            {
                "a macro puts the name together"
            }
            _ if locator.input(&place.path).is_system(locator.db) => "a system header names it",
            Some(verdict) if verdict.means_other => "the same token also means something else",
            _ => continue,
        };
        return refuse(name, format!("{reason}, at {}", locator.show(place)));
    }
    let scope = match (&meaning, references.identity.declarations.first()) {
        (&Meaning::Name(unit, referent), Some(start)) => {
            referent.end_of_scope(locator.db, unit).map(|end| (start, locator.place(end.span)))
        }
        _ => None,
    };
    for place in written_uses(locator, &references.units, name) {
        if references.tokens.contains_key(&place)
            || scope
                .as_ref()
                .is_some_and(|(start, end)| start.path == end.path && !(*start..=end).contains(&&place))
        {
            continue;
        }
        // A macro has no scope, so it takes every token with its name.
        if !matches!(meaning, Meaning::Macro(_)) {
            return refuse(
                name,
                format!(
                    "nothing tells what it means at {}, which is not compiled, or has an error",
                    locator.show(&place)
                ),
            );
        }
        places.insert(place);
    }
    Ok((places, references.units))
}

fn errors(db: &dyn Db, units: &[Unit]) -> Vec<String> {
    let all = units.iter().flat_map(|&unit| kernc_sema::diagnostics(db, readings(db, unit)[0]));
    all.filter(|diagnostic| diagnostic.is_error()).map(|diagnostic| diagnostic.message.clone()).collect()
}

pub fn rename(cx: &mut Context<'_>) -> Reply {
    cx.workspace.follow_disk();
    let (cursor, new) = (cx.cursor()?, cx.params["newName"].as_str().ok_or(Refusal::invalid("new name"))?);
    let (places, units) = plan(cx, &cursor)?;
    let (db, old) =
        (&cx.workspace.db, cursor.written.index_at(cursor.offset).map(|index| cursor.written.tokens[index]));
    let (old, new_name) = (old.ok_or(Refusal::invalid("name"))?, Symbol::new(new));
    let tokens = Written::new(new.as_bytes(), cursor.unit.dialect()).tokens;
    let is_identifier =
        matches!(tokens[..], [only] if only.kind == TokenKind::Identifier && only.text == new_name);
    for &unit in units.iter().filter(|_| new_name != old.text) {
        if !is_identifier || keywords(unit.dialect()).contains(&new_name) {
            return refuse(old.text, format!("'{new}' is no identifier"));
        } else if macro_named(db, readings(db, unit)[0], new_name).is_some() {
            return refuse(old.text, format!("'{new}' is a macro"));
        }
    }

    let errors_before = errors(db, &units);
    let mut locator = cx.workspace.locator();
    let mut by_file: BTreeMap<Rc<Path>, Vec<&Place>> = BTreeMap::new();
    places.iter().for_each(|place| by_file.entry(place.path.clone()).or_default().push(place));
    let (mut changes, mut texts, mut expected, mut offset) = (Map::new(), Vec::new(), BTreeSet::new(), 0);
    for (path, places) in by_file {
        let (text, mut edited, mut done) = (locator.text(&path), Vec::new(), 0);
        for &place in &places {
            edited.extend(&text.bytes[done..place.start as usize]);
            let start = edited.len() as u32;
            expected.insert(Place { path: path.clone(), start, end: start + new.len() as u32 });
            if *place == cursor.place(old) {
                offset = start;
            }
            edited.extend(new.as_bytes());
            done = place.end as usize;
        }
        edited.extend(&text.bytes[done..]);
        let edits =
            places.iter().map(|place| json!({"range": text.range(place.start, place.end), "newText": new}));
        changes.insert(locator.uri(&path), edits.collect::<Value>());
        texts.push((path, edited));
    }

    texts.into_iter().for_each(|(path, text)| cx.workspace.try_text(&path, text.into()));
    let errors_after = errors(&cx.workspace.db, &units);
    if errors_after.len() > errors_before.len() {
        let added =
            errors_after.iter().find(|error| !errors_before.contains(error)).unwrap_or(&errors_after[0]);
        return refuse(old.text, format!("with '{new}' there is an error: {added}"));
    }
    let cursor = Cursor::new(cx.workspace, cursor.path, cursor.unit, offset);
    let locator = &mut cx.workspace.locator();
    let (_, meaning) = subject(locator, &cursor)?;
    let search = Search { workspace: cx.workspace, with_namesakes: true };
    let mut tokens = search.run(&mut cx.pending, locator, &cursor, new_name, &meaning)?.tokens.into_iter();
    match tokens.find(
        |(place, verdict)| if expected.contains(place) { verdict.means_other } else { verdict.means_it },
    ) {
        Some((place, _)) => {
            refuse(old.text, format!("'{new}' would change its meaning at {}", locator.show(&place)))
        }
        None => Ok(json!({"changes": changes})),
    }
}
