//! Completion. The word being typed is replaced by a marker, and its statement is closed, so that the
//! parser sees whole code and the checker can tell what the marker's place offers.

use kernc_intern::Symbol;
use kernc_preprocess::editor::macros;
use kernc_sema::editor::{Candidate, Kind, Nearness, candidates, keywords};
use kernc_source::{Db, TokenKind};
use serde_json::{Value, json};

use super::{Context, Reply};
use crate::project::readings;
use crate::workspace::Workspace;
use crate::written::{Written, is_word_byte};

const MARKER: &str = "__kernc_cursor";
/// The editor asks again as the word grows.
const MAX_ITEMS: usize = 100;
const DIRECTIVES: &str = "define elif else endif error if ifdef ifndef include line pragma undef warning";

enum Offer {
    Name(Candidate),
    Macro { takes_arguments: bool },
    Keyword,
}

/// How well a name fits what has been typed, best first: as its start, in any case, or as some of its letters.
pub(super) fn fit(name: &str, typed: &str) -> Option<u8> {
    if name.starts_with(typed) {
        return Some(0);
    }
    let mut letters = name.bytes();
    let has_all = typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)));
    has_all.then(|| if name.as_bytes()[..typed.len()].eq_ignore_ascii_case(typed.as_bytes()) { 1 } else { 2 })
}

/// The protocol's `CompletionItemKind`.
fn item_kind(kind: Kind) -> u8 {
    match kind {
        Kind::Method => 2,
        Kind::Function => 3,
        Kind::Constructor => 4,
        Kind::Field => 5,
        Kind::Variable | Kind::Label => 6,
        Kind::Typedef => 8,
        Kind::Namespace => 9,
        Kind::Enum => 13,
        Kind::Enumerator => 20,
        Kind::Class => 22,
        Kind::TemplateParameter => 25,
    }
}

fn kind_and_detail(db: &dyn Db, offer: &Offer) -> (u8, Option<String>) {
    match offer {
        Offer::Name(candidate) => {
            candidate.referent(db).map_or((1, None), |it| (item_kind(it.kind(db)), Some(it.declaration(db))))
        }
        Offer::Macro { takes_arguments } => (if *takes_arguments { 3 } else { 21 }, Some("macro".into())),
        Offer::Keyword => (14, None),
    }
}

pub fn completion(cx: &mut Context<'_>) -> Reply {
    let cursor = cx.cursor()?;
    let (before, after) = cursor.text.bytes.split_at(cursor.offset as usize);
    let start = cursor.offset - before.iter().rev().take_while(|&&byte| is_word_byte(byte)).count() as u32;
    let end = cursor.offset + after.iter().take_while(|&&byte| is_word_byte(byte)).count() as u32;
    let typed = String::from_utf8_lossy(&before[start as usize..]);
    let (marker, dialect) = (Symbol::new(MARKER), cursor.unit.dialect());
    let written = Written::new(&cursor.text.replaced(start, end, MARKER), dialect);
    let index = written.count_before(start);
    let is_qualified = matches!(
        written.tokens[..index].last().map(|it| it.kind),
        Some(TokenKind::Dot | TokenKind::Arrow | TokenKind::ColonColon)
    );
    let is_by_character = cx.params["context"]["triggerKind"] == 2;
    // A comment, a string or a number swallows the marker.
    let is_in_code = written.tokens.get(index).is_some_and(|it| it.text == marker)
        && !typed.starts_with(|it: char| it.is_ascii_digit());
    if !is_in_code || (is_by_character && !is_qualified) {
        return Ok(json!({"isIncomplete": false, "items": []}));
    }

    let directive = written.directive_around(index);
    let mut offers: Vec<(Symbol, Nearness, Offer)> = Vec::new();
    if directive.is_none_or(|tokens| tokens[0].text.as_str() == "define") {
        let added = directive.map_or_else(|| written.missing_end(index + 1), |_| String::new());
        let text = cursor.text.replaced(start, end, &format!("{MARKER}{added}"));
        let names = cx.ask_of_text(&cursor, text, index, |Workspace { db, .. }| {
            readings(db, cursor.unit).into_iter().find_map(|reading| candidates(db, reading, marker))
        });
        offers.extend(names.into_iter().flatten().map(|it| (it.name, it.nearness, Offer::Name(it))));
        let words = keywords(dialect).into_iter().filter(|_| !is_qualified);
        offers.extend(words.map(|word| (word, Nearness::User, Offer::Keyword)));
    }
    let db = &cx.workspace.db;
    if directive.is_some_and(|tokens| tokens[0].text == marker) {
        offers.extend(DIRECTIVES.split(' ').map(|word| (Symbol::new(word), Nearness::User, Offer::Keyword)));
    } else if !is_qualified && !written.names_nothing(index) {
        offers.extend(macros(db, readings(db, cursor.unit)[0]).map(|it| {
            let is_users = it.span().is_some_and(|span| !span.file.is_system(db));
            (
                it.name(),
                if is_users { Nearness::User } else { Nearness::System },
                Offer::Macro { takes_arguments: it.takes_arguments() },
            )
        }));
    }

    // A name that is reserved to the implementation is offered only once it is being typed.
    let is_hidden = |name: &str| {
        let is_operator = name.strip_prefix("operator").is_some_and(|rest| !rest.bytes().all(is_word_byte));
        let is_reserved = matches!(name.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]);
        name.starts_with("__kernc_") || is_operator || (is_reserved && !typed.starts_with('_'))
    };
    let ranked = offers.into_iter().filter_map(|(name, nearness, offer)| {
        let name = Some(name.as_str()).filter(|name| !is_hidden(name))?;
        // Scattered letters fit far too many names, unless the first is right.
        name.bytes()
            .zip(typed.bytes())
            .next()
            .is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b))
            .then_some(())?;
        Some(((fit(name, &typed)?, nearness, name), offer))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut seen = rustc_hash::FxHashSet::default();
    ranked.retain(|&((.., name), _)| seen.insert(name));
    let range = cursor.text.range(start, cursor.offset);
    let item = |(number, ((.., name), offer)): (usize, &((u8, Nearness, &str), Offer))| {
        let (kind, detail) = kind_and_detail(db, offer);
        let mut item = json!({"label": name, "kind": kind, "sortText": format!("{number:03}"), "textEdit": {"range": range, "newText": name}});
        detail.into_iter().for_each(|detail| item["detail"] = detail.into());
        item
    };
    let items: Value = ranked.iter().take(MAX_ITEMS).enumerate().map(item).collect();
    Ok(json!({"isIncomplete": ranked.len() > MAX_ITEMS || typed.is_empty(), "items": items}))
}
