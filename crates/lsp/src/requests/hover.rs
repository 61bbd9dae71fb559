//! What a hover shows: a declaration with its comment, what the compiler makes of it, and its layout.

use kernc_preprocess::editor::Definition;
use kernc_source::Span;
use serde_json::{Value, json};

use super::{Context, Reply};
use crate::files::Locator;
use crate::names::{Meaning, link_name};
use crate::text::Text;

/// How many of a token's meanings are shown, such as a template's instantiations.
const MAX_MEANINGS: usize = 5;
/// A longer comment or macro is cut.
const MAX_LINES: usize = 30;

fn line(text: &Text, number: usize) -> String {
    String::from_utf8_lossy(text.line(number)).into_owned()
}

/// The comment that ends on the line above a declaration, or above its `template` line.
fn comment_above(locator: &mut Locator<'_>, span: Span) -> String {
    let path = locator.path(span.file);
    let text = locator.text(&path);
    let above = (0..text.line_at(span.start)).rev().map(|number| line(&text, number).trim().to_owned());
    let mut above = above
        .skip_while(|line| line.starts_with("template") && line.ends_with('>'))
        .take(MAX_LINES)
        .peekable();
    let mut lines = Vec::new();
    if above.peek().is_some_and(|line| line.ends_with("*/")) {
        lines.extend(above);
        let start =
            lines.iter().position(|line| line.contains("/*")).filter(|&start| lines[start].starts_with("/*"));
        lines.truncate(start.map_or(0, |start| start + 1));
    } else {
        lines.extend(above.take_while(|line| line.starts_with("//")));
    }
    lines.iter().rev().map(|line| format!("{line}\n")).collect()
}

fn macro_text(locator: &mut Locator<'_>, definition: &Definition) -> String {
    let Some(span) = definition.span() else {
        return format!("#define {} {}", definition.name(), definition.replacement());
    };
    let path = locator.path(span.file);
    let text = locator.text(&path);
    let numbers = text.line_at(span.start)..=text.line_at(text.bytes.len() as u32);
    let mut lines: Vec<_> = numbers.take(MAX_LINES).map(|number| line(&text, number)).collect();
    lines.truncate(lines.iter().position(|line| !line.ends_with('\\')).map_or(MAX_LINES, |last| last + 1));
    lines.join("\n")
}

/// Text that Markdown leaves as it is, between enough backticks.
fn quoted(text: &str, least: usize, around: [&str; 2]) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(least.max(longest + 1));
    format!("{fence}{}{text}{}{fence}", around[0], around[1])
}

pub fn hover(cx: &mut Context<'_>) -> Reply {
    let (cursor, locator) = (cx.cursor()?, &mut cx.workspace.locator());
    let Some((token, occurrence)) = cursor.occurrence(locator).filter(|it| !it.1.meanings.is_empty()) else {
        return Ok(Value::Null);
    };
    let formats = cx.client["textDocument"]["hover"]["contentFormat"].as_array();
    let is_markdown = formats.is_some_and(|formats| formats.contains(&"markdown".into()));
    let block = |text: &str, language: &str| {
        if is_markdown { quoted(text.trim_end(), 3, [language, "\n"]) } else { text.trim_end().into() }
    };
    let (db, mut parts) = (locator.db, Vec::new());
    for meaning in occurrence.meanings.iter().take(MAX_MEANINGS) {
        let mut comments =
            meaning.declarations(db).into_iter().map(|(location, _)| comment_above(locator, location.span));
        let comment = comments.find(|comment| !comment.is_empty()).unwrap_or_default();
        let mut own = Vec::new();
        match *meaning {
            Meaning::Macro(ref definition) => {
                own.push(block(&(comment + &macro_text(locator, definition)), "cpp\n"))
            }
            Meaning::Name(_, referent) => {
                let is_local = referent.end_of_scope(db, cursor.unit).is_some();
                own.push(block(
                    &(if is_local { String::new() } else { comment } + &referent.declaration(db)),
                    "cpp\n",
                ));
                let mut description = referent.describe(db);
                description
                    .facts
                    .extend(link_name(db, referent).map(|(name, _)| ("Symbol", name.to_string())));
                let fact = |(title, text): &(&str, String)| match is_markdown {
                    true => format!("- {title}: {}\n", quoted(text, 1, ["", ""])),
                    false => format!("{title}: {text}\n"),
                };
                own.push(description.facts.iter().map(fact).collect::<String>().trim_end().into());
                own.extend(description.layout.map(|layout| block(&layout, "text\n")));
            }
        }
        own.retain(|part| !part.is_empty() && !parts.contains(part));
        parts.extend(own);
    }
    let contents =
        json!({"kind": if is_markdown { "markdown" } else { "plaintext" }, "value": parts.join("\n\n")});
    Ok(json!({"contents": contents, "range": cursor.text.range(token.start, token.end)}))
}
