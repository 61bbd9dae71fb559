//! What the preprocessor promises: every place lies in its file, and every literal has a value or an error.

use kernc_preprocess::{self as preprocess, TokenRef, editor, literal};
use kernc_source::{Db, Location, Span, TokenKind, Unit};

/// How many of a unit's tokens are traced to their places.
const TRACED: usize = 16;

pub fn check(db: &dyn Db, unit: Unit) {
    let tokens = &preprocess::user_tokens(db, unit).tokens;
    for token in tokens {
        match token.kind {
            TokenKind::Number => _ = literal::number(token.text.as_str()),
            TokenKind::Char => _ = literal::character(token.text.as_bytes()),
            TokenKind::String => _ = literal::string([token.text.as_bytes()].into_iter()),
            _ => {}
        }
    }
    for index in (0..=tokens.len()).step_by(tokens.len() / TRACED + 1) {
        check_location(db, preprocess::location(db, unit, TokenRef::User(index as u32)).as_ref());
    }
    let diagnostics = preprocess::diagnostics(db, unit);
    for diagnostic in &diagnostics {
        check_location(db, diagnostic.location.as_ref());
        diagnostic.notes.iter().for_each(|note| check_location(db, note.location.as_ref()));
    }
    let has_error = diagnostics.iter().any(|it| it.is_error());
    assert!(has_error || !preprocess::ended_early(db, unit), "the tokens end early without an error");
    if !has_error {
        preprocess::preprocessed_text(db, unit);
    }

    let text = unit.main_file.contents(db).as_deref().unwrap_or_default();
    let mut end = 0;
    for token in editor::written_tokens(text, unit.dialect()) {
        assert!(end <= token.start && token.start < token.end, "{token:?} overlaps another, or is empty");
        end = token.end;
    }
    assert!(end as usize <= text.len(), "a token ends after the text");
}

fn check_location(db: &dyn Db, location: Option<&Location>) {
    let Some(Location { span, expansions, includes }) = location else { return };
    for &Span { file, start, end } in expansions.iter().map(|it| &it.span).chain(includes).chain([span]) {
        let length = file.contents(db).as_ref().map_or(0, |text| text.len());
        assert!(start <= end && end as usize <= length, "{start}..{end} is not in {length} bytes");
    }
}
