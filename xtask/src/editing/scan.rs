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

/// A declaration, a statement or a directive.
pub struct Piece {
    pub at: Range<usize>,
    /// Just inside the brace around it, or 0.
    pub block: usize,
    pub is_in_function: bool,
}

/// All of them, at any depth. An inner one comes before the one that holds it.
pub fn pieces(text: &str) -> Vec<Piece> {
    #[derive(Default)]
    struct Block {
        inside: usize,
        is_in_function: bool,
        /// Whether the piece around it goes on after it, as that of a class or an initializer does.
        is_followed: bool,
        /// Of the piece that is under way.
        start: Option<usize>,
        brackets: i32,
        has_parameters: bool,
        has_value: bool,
        has_tag: bool,
    }
    let (mut pieces, mut outer, mut block) = (Vec::new(), Vec::new(), Block::default());
    let mut tokens = tokens(text).peekable();
    while let Some((at, token)) = tokens.next() {
        let is_directive = token.starts_with('#') && block.start.is_none();
        let mut ends = is_directive || (token == ";" && block.brackets == 0);
        block.start.get_or_insert(at);
        match token {
            "(" => block.brackets += 1,
            ")" => (block.brackets, block.has_parameters) = (block.brackets - 1, true),
            "=" | "return" | "do" if block.brackets == 0 => block.has_value = true,
            "operator" => _ = tokens.by_ref().find(|&(_, token)| token == "(").map(|_| block.brackets += 1),
            "struct" | "class" | "union" | "enum" => block.has_tag = true,
            "{" => {
                let inner = Block {
                    inside: at + 1,
                    is_in_function: block.is_in_function || block.has_parameters,
                    is_followed: block.brackets > 0
                        || block.has_value
                        || (block.has_tag && !block.has_parameters),
                    ..Block::default()
                };
                outer.push(std::mem::replace(&mut block, inner));
            }
            "}" if let Some(around) = outer.pop() => {
                ends = !std::mem::replace(&mut block, around).is_followed
            }
            _ => {}
        }
        let goes_on = |&(_, next): &(usize, &str)| ["else", "catch", ";", ","].contains(&next);
        if ends && !tokens.peek().is_some_and(goes_on) {
            let Block { inside, is_in_function, is_followed, start, .. } = block;
            pieces.push(Piece { at: start.unwrap_or(at)..at + token.len(), block: inside, is_in_function });
            block = Block { inside, is_in_function, is_followed, ..Block::default() };
        }
    }
    pieces
}

/// What follows the name, if the token is that directive.
fn directive<'a>(token: &'a str, name: &str) -> Option<&'a str> {
    Some(token.strip_prefix('#')?.trim_start().strip_prefix(name)?.trim_start())
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Words, literals, punctuation and whole directives, with their offsets.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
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
            ' ' | '\t' | '\n' => rest.find(|c: char| !c.is_whitespace()),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_end_where_declarations_and_statements_do() {
        let text = "#define A\nstruct S { int a; } s; int t[] = {1}; void f() { for (;;) if (a) {} else b; }";
        let found: Vec<_> = pieces(text).into_iter().map(|it| (&text[it.at], it.is_in_function)).collect();
        let expected = [
            ("#define A\n", false),
            ("int a;", false),
            ("struct S { int a; } s;", false),
            ("int t[] = {1};", false),
            ("for (;;) if (a) {} else b;", true),
            ("void f() { for (;;) if (a) {} else b; }", false),
        ];
        assert_eq!(found, expected);
    }
}
