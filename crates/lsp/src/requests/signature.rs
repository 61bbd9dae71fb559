//! Signature help: the parameters of the call, construction, macro or launch that the cursor is in.

use kernc_preprocess::editor::{Definition, WrittenToken};
use kernc_sema::editor::{Role, Signature, keywords};
use kernc_source::Dialect;
use kernc_source::TokenKind::{
    self, Comma, Greater, GreaterGreater, GreaterGreaterGreater, Identifier, LParen, Less, LessLessLess,
    RParen, Semicolon,
};
use serde_json::{Value, json};

use super::{Context, Reply};
use crate::files::Locator;
use crate::names::{Meaning, occurrence_at};
use crate::text::Encoding;
use crate::written::Written;

const LAUNCH: [&str; 4] =
    ["dim3 gridDim", "dim3 blockDim", "size_t sharedBytes = 0", "cudaStream_t stream = 0"];

/// The name before the `(` that follows `tokens`, past a launch's configuration and template arguments.
fn callee(mut tokens: &[WrittenToken]) -> Option<WrittenToken> {
    let statement = tokens.iter().rposition(|token| token.kind == Semicolon).map_or(0, |end| end + 1);
    let launch = tokens[statement..].iter().rposition(|token| token.kind == LessLessLess);
    if let Some(launch) =
        launch.filter(|_| tokens.last().is_some_and(|last| last.kind == GreaterGreaterGreater))
    {
        tokens = &tokens[..statement + launch];
    }
    let mut depth = 0;
    let is_outside_angles = |token: &&WrittenToken| {
        let before = depth;
        depth += [Greater, GreaterGreater, GreaterGreaterGreater]
            .iter()
            .position(|&kind| kind == token.kind)
            .map_or(0, |it| it as i32 + 1);
        depth -= i32::from(token.kind == Less && before > 0);
        before == 0 && depth == 0
    };
    tokens[statement..].iter().rev().find(is_outside_angles).copied().filter(|token| token.kind == Identifier)
}

fn macro_signature(
    locator: &mut Locator<'_>,
    definition: &Definition,
    dialect: Dialect,
) -> Option<Signature> {
    let place = locator.place(definition.span()?);
    let written = Written::new(&locator.text(&place.path).bytes, dialect);
    let spelled =
        |tokens: &[WrittenToken]| tokens.iter().map(|token| token.text.as_str()).collect::<String>();
    let params: Vec<_> =
        written.macro_parameters(written.index_at(place.start)?)?.into_iter().map(spelled).collect();
    Some(Signature { text: format!("{}({})", definition.name(), params.join(", ")), params })
}

/// The parameter that takes the argument after this many commas.
fn parameter_for(signature: &Signature, commas: usize) -> Option<usize> {
    let last = signature.params.len().checked_sub(1)?;
    if commas <= last { Some(commas) } else { signature.params[last].contains("...").then_some(last) }
}

fn help(signatures: &[Signature], chosen: Option<&str>, commas: usize, encoding: Encoding) -> Value {
    let information = |signature: &Signature| {
        let (text, list) = (&signature.text, signature.params.join(", "));
        let found = text.find(&format!("({list})")).map(|open| open + 1).or(text.find(&list));
        let mut start = encoding.length(&text.as_bytes()[..found.unwrap_or(0)]);
        let parameter = |param: &String| {
            let (first, end) = (start, start + encoding.length(param.as_bytes()));
            start = end + ", ".len();
            json!({"label": [first, end]})
        };
        let parameters: Value = signature.params.iter().map(parameter).collect();
        json!({"label": text, "parameters": parameters, "activeParameter": parameter_for(signature, commas).unwrap_or(commas)})
    };
    let rank =
        |(_, it): &(usize, &Signature)| (parameter_for(it, commas).is_none(), Some(&*it.text) != chosen);
    let Some((active, signature)) = signatures.iter().enumerate().min_by_key(rank) else {
        return Value::Null;
    };
    let all: Value = signatures.iter().map(information).collect();
    json!({"signatures": all, "activeSignature": active, "activeParameter": parameter_for(signature, commas).unwrap_or(commas)})
}

pub fn signature_help(cx: &mut Context<'_>) -> Reply {
    let (cursor, encoding) = (cx.cursor()?, cx.workspace.files.encoding);
    let (tokens, count, dialect) =
        (&cursor.written.tokens, cursor.written.count_before(cursor.offset), cursor.unit.dialect());
    let keywords = keywords(dialect);
    let call = |(open, commas): (usize, usize)| match tokens[open].kind {
        LessLessLess => Some((None, commas)),
        LParen => {
            Some((Some(callee(&tokens[..open]).filter(|name| !keywords.contains(&name.text))?), commas))
        }
        _ => None,
    };
    let Some((name, commas)) = cursor.written.open_brackets(count).into_iter().find_map(call) else {
        return Ok(Value::Null);
    };
    let Some(name) = name else {
        let launch = Signature {
            text: format!("<<<{}>>>", LAUNCH.join(", ")),
            params: LAUNCH.map(String::from).into(),
        };
        return Ok(help(&[launch], None, commas, encoding));
    };
    // Without an argument, `dim3 grid()` would declare a function.
    let ends = |kind: TokenKind| matches!(kind, RParen | Semicolon);
    let lacks_argument = matches!(tokens[count - 1].kind, LParen | Comma)
        && tokens.get(count).is_none_or(|next| next.starts_line || ends(next.kind));
    let (end, added) = (
        tokens[count - 1].end,
        if lacks_argument { "0" } else { "" }.to_owned() + &cursor.written.missing_end(count),
    );
    let text = cursor.text.replaced(end, end, &added);
    let occurrence = cx.ask_of_text(&cursor, text, cursor.written.count_before(name.start), |workspace| {
        Some(occurrence_at(&mut workspace.locator(), cursor.unit, cursor.place(name), name.text))
            .filter(|it| !it.meanings.is_empty())
    });
    let Some(occurrence) = occurrence else { return Ok(Value::Null) };
    let (db, locator) = (&cx.workspace.db, &mut cx.workspace.locator());
    let (mut signatures, mut referents, mut chosen) = (Vec::new(), occurrence.overloads, None);
    for meaning in occurrence.meanings {
        match meaning {
            Meaning::Macro(definition) => signatures.extend(macro_signature(locator, &definition, dialect)),
            Meaning::Name(_, referent) => {
                referents.push(referent);
                chosen.get_or_insert_with(|| referent.declaration(db));
            }
        }
    }
    signatures.extend(
        referents.into_iter().flat_map(|it| it.signatures(db, dialect, occurrence.role != Role::Use)),
    );
    let mut seen = rustc_hash::FxHashSet::default();
    signatures.retain(|signature| seen.insert(signature.text.clone()));
    Ok(help(&signatures, chosen.as_deref(), commas, encoding))
}
