//! One diagnostic as text, in each message format.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use kernc_source::{Diagnostic, Location, Severity, Span};
use serde_json::{Value, json};

use super::excerpt::Files;

/// Of a longer chain of macros, the text formats show only both ends.
const MAX_EXPANSIONS: usize = 6;

fn name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// The diagnostic's own message and then its notes.
fn messages(diagnostic: &Diagnostic) -> impl Iterator<Item = (&str, Option<&Location>)> {
    let notes = diagnostic.notes.iter().map(|note| (note.message.as_str(), note.location.as_ref()));
    std::iter::once((diagnostic.message.as_str(), diagnostic.location.as_ref())).chain(notes)
}

fn expansions(location: &Location) -> impl Iterator<Item = (String, Span)> {
    let skipped = MAX_EXPANSIONS / 2..location.expansions.len().saturating_sub(MAX_EXPANSIONS / 2);
    let shown = location.expansions.iter().enumerate().filter(move |(index, _)| !skipped.contains(index));
    shown.map(|(_, expansion)| (format!("expanded from macro '{}'", expansion.name), expansion.span))
}

pub fn human(files: &mut Files, diagnostic: &Diagnostic, color: bool) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut groups = Vec::new();
    for (message, location) in messages(diagnostic) {
        let title = if groups.is_empty() {
            level.clone().primary_title(message)
        } else {
            Level::NOTE.primary_title(message)
        };
        let Some(location) = location else {
            groups.push(Group::with_title(title));
            continue;
        };
        let group = title.element(snippet(files, location.span));
        groups.push(group.elements(location.includes.iter().rev().map(|&span| {
            let include = files.excerpt(span);
            Level::NOTE.message(format!("included from {}:{}", include.path, include.line))
        })));
        for (message, span) in expansions(location) {
            groups.push(Level::NOTE.primary_title(message).element(snippet(files, span)));
        }
    }
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&groups) + "\n\n"
}

fn snippet(files: &mut Files, span: Span) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let excerpt = files.excerpt(span);
    let (text, range) = excerpt.text();
    Snippet::source(text)
        .line_start(excerpt.line)
        .path(excerpt.path)
        .annotation(AnnotationKind::Primary.span(range))
}

pub fn short(files: &mut Files, diagnostic: &Diagnostic) -> String {
    let mut text = String::new();
    let mut line = |span: Option<Span>, kind: &str, message: &str| {
        let excerpt = span.map(|span| files.excerpt(span));
        let place = excerpt.map_or("kernc".into(), |at| format!("{}:{}:{}", at.path, at.line, at.column()));
        text += &format!("{place}: {kind}: {}\n", message.replace('\n', " "));
    };
    for (index, (message, location)) in messages(diagnostic).enumerate() {
        line(
            location.map(|location| location.span),
            if index == 0 { name(diagnostic.severity) } else { "note" },
            message,
        );
        location
            .into_iter()
            .flat_map(expansions)
            .for_each(|(message, span)| line(Some(span), "note", &message));
        for &span in
            location.iter().filter(|_| index == 0).flat_map(|location| location.includes.iter().rev())
        {
            line(Some(span), "note", "included from here");
        }
    }
    text
}

pub fn json(files: &mut Files, diagnostic: &Diagnostic) -> String {
    let mut location =
        |location: &Option<Location>| location.as_ref().map(|location| json_location(files, location));
    let notes = diagnostic
        .notes
        .iter()
        .map(|note| json!({"message": note.message, "location": location(&note.location)}));
    let notes: Vec<Value> = notes.collect();
    let object = json!({
        "event": "diagnostic",
        "severity": name(diagnostic.severity),
        "message": diagnostic.message,
        "location": location(&diagnostic.location),
        "notes": notes,
    });
    format!("{object}\n")
}

fn json_location(files: &mut Files, location: &Location) -> Value {
    let mut place = |span| {
        let at = files.excerpt(span);
        json!({"file": at.path, "line": at.line, "column": at.column(), "end_column": at.end_column()})
    };
    let mut object = place(location.span);
    let expansions = location.expansions.iter().map(|expansion| {
        let mut step = place(expansion.span);
        step["macro"] = expansion.name.as_str().into();
        step
    });
    object["expansions"] = expansions.collect();
    object["includes"] = location.includes.iter().map(|&span| place(span)).collect();
    object
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::Arc;

    use kernc_source::{Database, Db};

    use super::*;

    /// An error at these bytes of `source`, in the short format and then in the human one.
    fn render(source: &'static [u8], start: u32, end: u32) -> (String, String) {
        let db = Database::new(Arc::new(move |_: &Path| Ok(source.into())));
        let span = Span { file: db.file(Path::new("a.c"), false), start, end };
        let error =
            Diagnostic::error("wrong", Some(Location { span, expansions: Vec::new(), includes: Vec::new() }));
        let files = &mut Files::new(&db);
        (short(files, &error), human(files, &error, false))
    }

    #[test]
    fn the_mark_is_under_the_token_whatever_precedes_it() {
        for (source, start, place, shown) in [
            (b"a\r\n\tb bad\r\n".as_slice(), 6, "2:4", "2 |     b bad\n  |       ^^^\n"),
            (b"\xEF\xBB\xBFbad\n", 3, "1:1", "1 | bad\n  | ^^^\n"),
            (b"/*\xE9*/ bad\n", 6, "1:7", "1 | /*\u{e9}*/ bad\n  |       ^^^\n"),
            (b"/*\xC3\xA9*/ bad\n", 7, "1:8", "1 | /*\u{e9}*/ bad\n  |       ^^^\n"),
        ] {
            let (short, human) = render(source, start, start + 3);
            assert_eq!(short, format!("a.c:{place}: error: wrong\n"));
            assert!(human.contains(shown), "{human}");
        }
    }

    #[test]
    fn the_end_of_a_file_has_a_place() {
        for (source, place) in [(b"int x\n".as_slice(), "a.c:1:6"), (b"", "a.c:1:1"), (b"x\n\n", "a.c:2:1")] {
            let (short, human) = render(source, source.len() as u32, source.len() as u32);
            assert!(short.starts_with(place) && human.contains(place), "{short}{human}");
        }
    }
}
