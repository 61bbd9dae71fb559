//! A document's outline, and the search for a declaration in the whole workspace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kernc_sema::editor::{Declaration, Kind, declarations};
use kernc_source::{Db, Unit};
use serde_json::{Value, json};

use super::completion::fit;
use super::{Context, Reply};
use crate::files::Locator;
use crate::project::readings;
use crate::references::matching_units;
use crate::written::words;

/// A search compiles no further unit once it has this many.
const MAX_SYMBOLS: usize = 200;

/// The protocol's `SymbolKind`.
fn symbol_kind(kind: Kind) -> u8 {
    match kind {
        Kind::Namespace => 3,
        Kind::Method => 6,
        Kind::Field => 8,
        Kind::Constructor => 9,
        Kind::Enum => 10,
        Kind::Typedef => 11,
        Kind::Function => 12,
        Kind::Variable | Kind::Label => 13,
        Kind::Enumerator => 22,
        Kind::Class => 23,
        Kind::TemplateParameter => 26,
    }
}

/// Those of both sides, each once.
fn declarations_of(db: &dyn Db, unit: Unit) -> Vec<Declaration> {
    let mut all: Vec<_> =
        readings(db, unit).into_iter().flat_map(|reading| declarations(db, reading)).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|declaration| seen.insert((declaration.location.span, declaration.name.clone())));
    all
}

fn nested(locator: &mut Locator<'_>, path: &Path, declaration: &Declaration) -> Option<Value> {
    let (text, name) = (
        locator.text(path),
        Some(declaration.location.span).filter(|span| *locator.path(span.file) == *path)?,
    );
    let [first, last] =
        declaration.extent.each_ref().map(|it| if it.span.file == name.file { it.span } else { name });
    Some(json!({
        "name": declaration.name,
        "detail": declaration.text,
        "kind": symbol_kind(declaration.kind),
        "range": text.range(first.start.min(name.start), last.end.max(name.end)),
        "selectionRange": text.range(name.start, name.end),
        "children": declaration.members.iter().filter_map(|member| nested(locator, path, member)).collect::<Value>(),
    }))
}

/// Adds it and its members, as far as `is_wanted` picks them by their qualified names.
fn flat(
    locator: &mut Locator<'_>,
    declaration: &Declaration,
    container: &str,
    is_wanted: &mut dyn FnMut(&mut Locator<'_>, &Declaration, &str) -> bool,
    all: &mut Vec<Value>,
) {
    let qualified = if container.is_empty() {
        declaration.name.clone()
    } else {
        format!("{container}::{}", declaration.name)
    };
    if is_wanted(locator, declaration, &qualified) {
        let place = locator.place(declaration.location.span);
        let (kind, location) = (symbol_kind(declaration.kind), locator.location(&place));
        all.push(
            json!({"name": declaration.name, "kind": kind, "containerName": container, "location": location}),
        );
    }
    declaration.members.iter().for_each(|member| flat(locator, member, &qualified, is_wanted, all));
}

pub fn of_document(cx: &mut Context<'_>) -> Reply {
    let ((document, unit), locator) = (cx.document()?, &mut cx.workspace.locator());
    let (mut own, mut symbols) = (declarations_of(locator.db, unit), Vec::new());
    own.retain(|it| *locator.path(it.location.span.file) == *document.path);
    own.sort_by_key(|it| it.location.span.start);
    if cx.client["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] != true {
        own.iter().for_each(|it| flat(locator, it, &it.namespace, &mut |_, _, _| true, &mut symbols));
        return Ok(symbols.into());
    }
    for neighbours in own.chunk_by(|a, b| a.namespace == b.namespace) {
        let children: Vec<_> =
            neighbours.iter().filter_map(|it| nested(locator, &document.path, it)).collect();
        match (&neighbours[0].namespace, children.first().zip(children.last())) {
            (name, Some((first, last))) if !name.is_empty() => {
                let range = json!({"start": first["range"]["start"], "end": last["range"]["end"]});
                let kind = symbol_kind(Kind::Namespace);
                symbols.push(json!({"name": name, "kind": kind, "range": range, "selectionRange": first["selectionRange"], "children": children}));
            }
            _ => symbols.extend(children),
        }
    }
    Ok(symbols.into())
}

pub fn of_workspace(cx: &mut Context<'_>) -> Reply {
    cx.workspace.follow_disk();
    let (workspace, query) = (&*cx.workspace, cx.params["query"].as_str().unwrap_or_default());
    let open = || workspace.documents.iter().map(|document| document.path.clone());
    let mut units: Vec<(PathBuf, _)> = Vec::new();
    for unit in open().filter_map(|path| workspace.unit_of(&path).ok()) {
        units.push((unit.main_file.path(&workspace.db).clone(), unit.options));
    }
    // An empty query would compile everything, so it gets what is compiled already.
    let last_name = query.rsplit("::").next().unwrap_or_default();
    let has_match = |text: &[u8]| {
        let words = words(text).filter(|word| word.len() >= last_name.len());
        words.filter_map(|word| str::from_utf8(word).ok()).any(|word| fit(word, last_name).is_some())
    };
    // A project is known by a file in it, which need not exist.
    let in_folders = workspace.project.folders.iter().map(|folder| folder.join("file"));
    let origins: Vec<_> =
        if workspace.project.folders.is_empty() { open().collect() } else { in_folders.collect() };
    for origin in origins.iter().filter(|_| !query.is_empty()) {
        units.extend(
            matching_units(workspace, origin, &has_match)?
                .into_iter()
                .map(|(path, options, _)| (path, options)),
        );
    }

    let (locator, mut symbols, mut seen) = (&mut workspace.locator(), Vec::new(), BTreeSet::new());
    let mut is_wanted = |locator: &mut Locator<'_>, declaration: &Declaration, qualified: &str| {
        let name = if query.contains("::") {
            qualified
        } else {
            declaration.name.rsplit("::").next().unwrap_or_default()
        };
        fit(name, query).is_some()
            && seen.insert((locator.place(declaration.location.span), declaration.name.clone()))
    };
    for (path, options) in units {
        cx.pending.may_go_on()?;
        for declaration in declarations_of(locator.db, workspace.unit(&path, options)) {
            flat(locator, &declaration, &declaration.namespace, &mut is_wanted, &mut symbols);
        }
        if symbols.len() >= MAX_SYMBOLS {
            break;
        }
    }
    symbols
        .sort_by_key(|symbol| fit(symbol["name"].as_str().unwrap_or_default(), last_name).unwrap_or(u8::MAX));
    Ok(symbols.into())
}
