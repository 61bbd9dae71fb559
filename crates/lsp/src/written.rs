//! A file's tokens as they are written: what is at the cursor, and what is around it.

use kernc_preprocess::editor::{WrittenToken, written_tokens};
use kernc_source::Dialect;
use kernc_source::TokenKind::*;

pub struct Written {
    pub tokens: Vec<WrittenToken>,
}

/// The name in an `#include` line, and whether it is in angle brackets.
pub fn included_name(line: &[u8]) -> Option<(&str, bool)> {
    let rest = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start().strip_prefix(b"include")?;
    let (&open, rest) = rest.trim_ascii_start().split_first().filter(|(open, _)| b"<\"".contains(open))?;
    let end = rest.iter().position(|&byte| byte == if open == b'<' { b'>' } else { b'"' })?;
    Some((str::from_utf8(&rest[..end]).ok()?, open == b'<'))
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Its identifiers, and also the words of its comments, strings and numbers.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_word_byte(byte))
}

impl Written {
    pub fn new(text: &[u8], dialect: Dialect) -> Self {
        Self { tokens: written_tokens(text, dialect) }
    }

    /// How many tokens start before an offset.
    pub fn count_before(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }

    /// The token at a cursor. Between two, an identifier wins.
    pub fn index_at(&self, offset: u32) -> Option<usize> {
        let next = self.count_before(offset + 1);
        let mut touching =
            (next.saturating_sub(2)..next).rev().filter(|&index| offset <= self.tokens[index].end);
        touching.clone().find(|&index| self.tokens[index].kind == Identifier).or(touching.next())
    }

    /// The tokens after the `#` of the directive that holds a token.
    pub fn directive_around(&self, index: usize) -> Option<&[WrittenToken]> {
        let start = self.tokens[..=index].iter().rposition(|token| token.starts_line)?;
        let rest = self.tokens.get(start + 1..).filter(|_| self.tokens[start].kind == Hash)?;
        Some(&rest[..rest.iter().position(|token| token.starts_line).unwrap_or(rest.len())])
    }

    /// Of the macro whose `#define` holds a token, if it takes arguments.
    pub fn macro_parameters(&self, index: usize) -> Option<Vec<&[WrittenToken]>> {
        let [directive, name, open, rest @ ..] = self.directive_around(index)? else { return None };
        (directive.text.as_str() == "define" && open.kind == LParen && open.start == name.end)
            .then_some(())?;
        let list = &rest[..rest.iter().position(|token| token.kind == RParen)?];
        Some(list.split(|token| token.kind == Comma).filter(|parameter| !parameter.is_empty()).collect())
    }

    /// Whether a word is a macro's parameter, a directive's name, or mere text, and so names nothing.
    pub fn names_nothing(&self, index: usize) -> bool {
        let token = self.tokens[index];
        let Some([directive, rest @ ..]) = self.directive_around(index) else { return false };
        let is_parameter =
            self.macro_parameters(index).into_iter().flatten().any(|it| it[0].text == token.text);
        *directive == token
            || matches!(directive.text.as_str(), "error" | "warning")
            || (directive.text.as_str().starts_with("include") && rest.first() != Some(&token))
            || (is_parameter && rest[0] != token)
    }

    /// The brackets that are open after the first `count` tokens, innermost first, up to a brace. Each comes
    /// with the number of commas so far.
    pub fn open_brackets(&self, count: usize) -> Vec<(usize, usize)> {
        let (mut open, mut depth, mut commas) = (Vec::new(), 0, 0);
        for (index, token) in self.tokens[..count].iter().enumerate().rev() {
            match token.kind {
                RParen | RBracket | RBrace => depth += 1,
                LParen | LBracket | LBrace if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                LBrace => break,
                LParen | LBracket => open.push((index, std::mem::take(&mut commas))),
                // Only a launch has `<<<`, but `>>>` also ends templates.
                LessLessLess => {
                    match self.tokens[index..count].iter().any(|later| later.kind == GreaterGreaterGreater) {
                        true => commas = 0,
                        false => open.push((index, std::mem::take(&mut commas))),
                    }
                }
                Comma => commas += 1,
                _ => {}
            }
        }
        open
    }

    /// What ends the statement that is being typed after the first `count` tokens, if nothing does yet.
    pub fn missing_end(&self, count: usize) -> std::string::String {
        let (mut depth, mut closed) = (0, 0);
        for token in &self.tokens[count..] {
            match token.kind {
                LParen | LBracket | LBrace => depth += 1,
                RParen | RBracket | RBrace if depth > 0 => depth -= 1,
                RBrace => break,
                RParen | RBracket => closed += 1,
                _ => {}
            }
        }
        let mut open: Vec<_> =
            self.open_brackets(count).into_iter().map(|(index, _)| self.tokens[index].kind).collect();
        let rest_of_line = || self.tokens[count..].iter().take_while(|token| !token.starts_line);
        open.retain(|&kind| {
            kind != LessLessLess || rest_of_line().all(|token| token.kind != GreaterGreaterGreater)
        });
        let closer = |kind: &_| match kind {
            LParen => ")",
            LBracket => "]",
            _ => ">>>()",
        };
        let unclosed = open[..open.len().saturating_sub(closed)].iter().map(closer);
        let goes_on = |next: &WrittenToken| {
            !next.starts_line || !matches!(next.kind, Identifier | RBrace | Hash | Star | PlusPlus)
        };
        let is_last = closed == 0 && !self.tokens.get(count).is_some_and(goes_on);
        unclosed.chain(is_last.then_some(";")).collect()
    }
}
