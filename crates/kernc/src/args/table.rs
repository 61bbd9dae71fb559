//! Reads the table of flags: to act on a word, to correct it, and to complete it.

use std::sync::LazyLock;

use self::Action::{Check, Ignore, Refuse, Set, Steer};
use self::Form::{Bare, Joined, Optional, OptionalOr, Prefix, Value};
use super::flags::FLAGS;
use super::parser::Parser;
use super::step;

/// How the error starts that lists a flag's values.
pub(super) const SUPPORTS: &str = "kernc supports ";

/// How a flag takes its value.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Bare,
    /// `-flag VALUE` or `-flag=VALUE`.
    Value,
    /// Those, or `-flagVALUE`.
    Joined,
    /// `-flag` or `-flag=VALUE`.
    Optional,
    /// Those, or `-flag VALUE` if the next word passes this test.
    OptionalOr(fn(&str) -> bool),
    /// The rest of the word, which may be empty.
    Prefix,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Set(fn(&mut Parser, &str)),
    /// The error says what is wrong with the value.
    Check(fn(&mut Parser, &str) -> Result<(), String>),
    /// Like `Check`, for a flag that is about the command line, and so no part of what `--dryrun` shows.
    Steer(fn(&mut Parser, &str) -> Result<(), String>),
    /// A correct program means the same without it.
    Ignore,
    /// It would change the result, and kernc cannot do that.
    Refuse,
}

/// One name of a flag.
#[derive(Clone, Copy)]
struct Spelling {
    name: &'static str,
    all_names: &'static str,
    form: Form,
    action: Action,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let spell = |&(all_names, form, action): &(&'static str, _, _)| {
        all_names.split_ascii_whitespace().map(move |name| Spelling { name, all_names, form, action })
    };
    FLAGS.iter().flat_map(spell).collect()
});

/// The flag that `word` starts with, and the rest of the word.
fn find(word: &str) -> Option<(Spelling, &str)> {
    let matches = SPELLINGS.iter().filter_map(|&flag| {
        let rest = word.strip_prefix(flag.name)?;
        let fits = match flag.form {
            Bare => rest.is_empty(),
            Joined if !flag.name.starts_with("--") => true,
            Value | Optional | OptionalOr(_) | Joined => rest.is_empty() || rest.starts_with('='),
            Prefix => true,
        };
        fits.then_some((flag, rest))
    });
    matches.min_by_key(|(_, rest)| rest.len())
}

/// Acts on the flag in `word`, which may take the next word too.
pub(super) fn apply(parser: &mut Parser, word: &str) -> Result<(), String> {
    let (flag, rest) = find(word).ok_or_else(|| format!("unknown flag '{word}'{}", correction(word)))?;
    let next = match flag.form {
        Value | Joined if rest.is_empty() => {
            Some(parser.words.pop_front().ok_or_else(|| format!("'{word}' needs a value"))?)
        }
        OptionalOr(is_value) if rest.is_empty() => parser.words.pop_front_if(|next| is_value(next)),
        _ => None,
    };
    let joined = if matches!(flag.form, Prefix) { rest } else { rest.strip_prefix('=').unwrap_or(rest) };
    let value = next.as_deref().unwrap_or(joined);
    let written = || next.as_ref().map_or(word.to_owned(), |next| format!("{word} {next}"));
    let wrong = |why| format!("cannot use '{}': {why}{}", written(), correction(word));
    match flag.action {
        Set(set) => set(parser, value),
        Check(check) => check(parser, value).map_err(wrong)?,
        Steer(steer) => return steer(parser, value).map_err(wrong),
        Ignore => return Ok(()),
        Refuse => return Err(format!("'{}' is not supported yet", written())),
    }
    parser.invocation.words.extend(match flag.form {
        Prefix => vec![word.to_owned()],
        _ => step::spell(flag.all_names, (next.is_some() || !rest.is_empty()).then_some(value)),
    });
    Ok(())
}

fn usable() -> impl Iterator<Item = Spelling> {
    SPELLINGS.iter().copied().filter(|flag| !matches!(flag.action, Refuse))
}

/// How an error goes on if `word` is close to a flag's name. A short flag may have taken it, as `-t` takes `-timings`.
fn correction(word: &str) -> String {
    let (name, value) = word.split_at(word.find('=').unwrap_or(word.len()));
    let names = || usable().map(|flag| flag.name);
    let meant = kernc_source::closest(name, names()).filter(|_| names().all(|known| known != name));
    meant.map(|meant| format!("; did you mean '{meant}{value}'?")).unwrap_or_default()
}

/// Those without an effect are offered only when no other is left.
pub(super) fn names_starting(start: &str) -> Vec<&'static str> {
    let fitting = || usable().filter(|flag| flag.name.starts_with(start));
    let has_effect = |flag: &Spelling| !matches!(flag.action, Ignore);
    let are_all_ignored = !fitting().any(|flag| has_effect(&flag));
    fitting().filter(|flag| are_all_ignored || has_effect(flag)).map(|flag| flag.name).collect()
}

pub(super) fn takes_next_word(name: &str) -> bool {
    matches!(find(name), Some((Spelling { form: Value | Joined, .. }, "")))
}

/// A flag with a choice of values lists them when it is given another.
pub(super) fn values(name: &str) -> Vec<String> {
    let Some((Spelling { action: Check(check), .. }, "")) = find(name) else { return Vec::new() };
    let error = check(&mut Parser::default(), "?").err().unwrap_or_default();
    error.strip_prefix(SUPPORTS).into_iter().flat_map(|list| list.split(", ")).map(String::from).collect()
}
