//! A rough outline of a source text, without preprocessing: enough to find places for edits.

use std::ops::Range;

#[derive(Default)]
pub struct Outline<'a> {
    pub functions: Vec<Function<'a>>,
    /// The closing brace of each struct and class.
    pub structs: Vec<usize>,
    /// The value of each macro that is a whole number.
    pub numbers: Vec<Range<usize>>,
}

/// A definition. The numbers are offsets in the text.
pub struct Function<'a> {
    /// The tokens before the parameters' closing bracket, where `parameters_end` is.
    head: Vec<&'a str>,
    pub start: usize,
    pub parameters_end: usize,
    /// From just inside the braces to just after them.
    pub body: Range<usize>,
}

impl Function<'_> {
    pub fn says(&self, word: &str) -> bool {
        self.head.contains(&word)
    }

    pub fn is_kernel(&self) -> bool {
        self.says("__global__") || self.says("__kernel") || self.head[0] == "kernel"
    }

    pub fn is_for_device(&self) -> bool {
        self.is_kernel() || self.says("__device__")
    }

    pub fn is_main(&self) -> bool {
        self.head.starts_with(&["int", "main", "("])
    }
}

pub fn includes(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter_map(|(_, token)| directive(token, "include")?.get(1..)?.split(['"', '>']).next())
}

pub fn outline(text: &str) -> Outline<'_> {
    let mut outline = Outline::default();
    let (mut head, mut open) = (Vec::<(usize, &str)>::new(), Vec::new());
    let mut tokens = tokens(text);
    while let Some((at, token)) = tokens.next() {
        let says = |word| head.iter().any(|&(_, token)| token == word);
        match token {
            "{" if let [(start, _), .., (end, ")")] | [(start, _), .., (end, ")"), (_, "const")] =
                head[..] =>
            {
                let mut depth = 1;
                let closes = |&(_, token): &(usize, &str)| {
                    depth += i32::from(token == "{") - i32::from(token == "}");
                    depth == 0
                };
                let Some((close, _)) = tokens.find(closes) else { break };
                let head = head.iter().filter(|(at, _)| *at < end).map(|&(_, token)| token).collect();
                outline.functions.push(Function {
                    head,
                    start,
                    parameters_end: end,
                    body: at + 1..close + 1,
                });
            }
            "{" => open.push((says("struct") || says("class")) && !says("enum") && !says("=")),
            "}" => outline.structs.extend((open.pop() == Some(true)).then_some(at)),
            ";" => {}
            _ => {
                if !token.starts_with('#') {
                    head.push((at, token));
                } else if let Some(value) =
                    directive(token, "define").and_then(|it| it.split_whitespace().nth(1))
                    && value.parse::<u32>().is_ok()
                {
                    let start = value.as_ptr().addr() - text.as_ptr().addr();
                    outline.numbers.push(start..start + value.len());
                }
                continue;
            }
        }
        head.clear();
    }
    outline
}

/// What follows the name, if the token is that directive.
fn directive<'a>(token: &'a str, name: &str) -> Option<&'a str> {
    Some(token.strip_prefix('#')?.trim_start().strip_prefix(name)?.trim_start())
}

/// Words, literals, punctuation and whole directives, with their offsets.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut at = 0;
    let next = move || {
        let rest = &text[at..];
        let first = rest.chars().next()?;
        let unescaped = |end: char| {
            let mut is_escaped = false;
            let ends = |c: char| {
                let was_escaped = is_escaped;
                is_escaped = (c == '\\' && !was_escaped) || (c == '\r' && was_escaped);
                (c == end || c == '\n') && !was_escaped
            };
            rest[1..].find(ends).map(|length| length + 2)
        };
        let length = match first {
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map(|length| length + 4),
            '/' if rest.starts_with("//") => unescaped('\n'),
            '#' => unescaped('\n'),
            '"' | '\'' => unescaped(first),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token = (at, &rest[..length.unwrap_or(rest.len())]);
        at += token.1.len();
        Some(token)
    };
    let is_blank =
        |token: &str| token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*");
    std::iter::from_fn(next).filter(move |(_, token)| !is_blank(token))
}
