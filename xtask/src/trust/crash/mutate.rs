//! Small random changes to a program. Most keep it close to valid, so that they get past the parser.

use std::ops::Range;

use super::words::{self, entries};
use crate::editing::scan;
use crate::trust::random::Random;

/// How many tokens away a name or an operand may be and count as nearby, and so perhaps as in scope.
const NEARBY: usize = 40;

const TYPE_WORDS: &str = "void bool char short int long unsigned float double auto size_t half uint T";
const OTHER_KEYWORDS: &str = "if else for while do switch case default return break continue goto struct class \
    union enum typedef static const constexpr extern inline template typename using namespace public private \
    virtual operator kernel global local __global__ __device__ __host__ __shared__ CHECK EXPECT CUDA";

type Mutation = fn(&mut Mutator) -> Option<Change>;

/// Each with its share of the draws.
const MUTATIONS: [(usize, Mutation); 16] = [
    (20, |it| it.replace_operand()),
    (12, |it| it.replace_type()),
    (10, |it| it.replace_name()),
    (6, |it| it.refer_to_itself()),
    (8, |it| it.replace_number()),
    (4, |it| it.replace_operator()),
    (8, |it| it.add_specifier()),
    (7, |it| it.change_declarator()),
    (2, |it| it.end_function()),
    (9, |it| it.wrap_statement()),
    (4, |it| it.delete_statement()),
    (5, |it| it.splice_statement()),
    (4, |it| it.change_list()),
    (4, |it| it.disturb_tokens()),
    (2, |it| it.cut_off()),
    (1, |it| it.add_noise()),
];

/// New bytes for a range of a text.
pub struct Change {
    pub range: Range<usize>,
    pub bytes: Vec<u8>,
}

impl Change {
    pub fn apply(&self, text: &str) -> Vec<u8> {
        [&text.as_bytes()[..self.range.start], &self.bytes, &text.as_bytes()[self.range.end..]].concat()
    }
}

/// A text as tokens. Ranges count those, unless they are a [`Change`]'s.
pub struct Program {
    pub text: String,
    tokens: Vec<Range<usize>>,
}

impl Program {
    pub fn new(text: String) -> Self {
        let mut tokens = Vec::<Range<usize>>::new();
        for (start, token) in scan::tokens(&text) {
            let joins = |last: &str| {
                (is_operator(last) && is_operator(token))
                    || (is_number(last) && (token == "." || last.ends_with('.') && is_word(token)))
            };
            match tokens.last_mut() {
                Some(last) if last.end == start && joins(&text[last.clone()]) => last.end += token.len(),
                _ => tokens.push(start..start + token.len()),
            }
        }
        Self { text, tokens }
    }

    /// Empty outside the text.
    fn token(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |range| &self.text[range.clone()])
    }

    fn before(&self, index: usize) -> &str {
        self.token(index.wrapping_sub(1))
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.tokens.get(tokens.start).map_or(self.text.len(), |first| first.start);
        start..if tokens.is_empty() { start } else { self.tokens[tokens.end - 1].end }
    }

    fn spelling(&self, tokens: Range<usize>) -> &str {
        &self.text[self.bytes(tokens)]
    }

    fn is_type(&self, index: usize) -> bool {
        let is_before_a_name = || self.is_name(index) && self.is_name(index + 1);
        lists(TYPE_WORDS, self.token(index)) || is_before_a_name()
    }

    fn is_name(&self, index: usize) -> bool {
        let token = self.token(index);
        is_word(token) && !is_number(token) && !lists(TYPE_WORDS, token) && !lists(OTHER_KEYWORDS, token)
    }

    fn is_declared(&self, index: usize) -> bool {
        let stars = usize::from(matches!(self.before(index), "*" | "&"));
        self.is_name(index) && self.is_type(index.wrapping_sub(1 + stars))
    }

    fn is_introduced(&self, index: usize) -> bool {
        self.is_name(index) && lists("struct class union enum using namespace", self.before(index))
    }

    fn starts_operand(&self, index: usize) -> bool {
        let is_value = self.is_name(index) && !self.is_type(index) && !self.is_declared(index);
        (is_value || is_number(self.token(index))) && !matches!(self.before(index), "." | "->" | "::")
    }

    fn starts_statement(&self, index: usize) -> bool {
        (matches!(self.before(index), ";" | "{" | "}") || self.before(index).starts_with('#'))
            && is_word(self.token(index))
    }

    /// After this token, or after the brackets that it opens.
    fn after(&self, start: usize) -> usize {
        let mut depth = 0;
        let closes = |&index: &usize| {
            depth += i32::from(is_opener(self.token(index))) - i32::from(is_closer(self.token(index)));
            depth <= 0
        };
        (start..self.tokens.len()).find(closes).map_or(self.tokens.len(), |last| last + 1)
    }

    /// With its calls, subscripts and members.
    fn operand(&self, start: usize) -> Range<usize> {
        let mut end = start + 1;
        loop {
            end = match self.token(end) {
                "(" | "[" => self.after(end),
                "." | "->" | "::" if self.is_name(end + 1) => end + 2,
                _ => return start..end,
            }
        }
    }

    /// Or a declaration.
    fn statement(&self, start: usize) -> Range<usize> {
        let mut end = start;
        loop {
            let (token, next) = (self.token(end), self.after(end));
            match token {
                "" | ")" | "]" | "}" => return start..end,
                ";" => return start..next,
                "{" if !matches!(self.token(next), ";" | "," | "else" | "catch") => return start..next,
                _ => end = next,
            }
        }
    }

    /// A change that makes a difference. Some take a statement from the `donor`.
    pub fn mutate(&self, donor: &Self, random: &mut Random) -> Change {
        let mut mutator = Mutator { program: self, donor, random };
        loop {
            let mut draw = mutator.random.below(MUTATIONS.iter().map(|(share, _)| share).sum());
            let is_drawn =
                |(share, _): &&(usize, Mutation)| draw.checked_sub(*share).map(|rest| draw = rest).is_none();
            if let Some(change) =
                MUTATIONS.iter().find(is_drawn).and_then(|(_, mutation)| mutation(&mut mutator))
                && change.bytes != self.text.as_bytes()[change.range.clone()]
            {
                return change;
            }
        }
    }
}

struct Mutator<'a> {
    program: &'a Program,
    donor: &'a Program,
    random: &'a mut Random,
}

impl Mutator<'_> {
    /// A token in this range that passes the test, if a few draws find one.
    fn draw(&mut self, range: Range<usize>, test: impl Fn(usize) -> bool) -> Option<usize> {
        (0..range.len().min(50))
            .map(|_| range.start + self.random.below(range.len()))
            .find(|&index| test(index))
    }

    fn anywhere(&mut self, test: impl Fn(&Program, usize) -> bool) -> Option<usize> {
        let program = self.program;
        self.draw(0..program.tokens.len(), |index| test(program, index))
    }

    fn near(&mut self, at: usize, test: impl Fn(&Program, usize) -> bool) -> Option<usize> {
        let program = self.program;
        self.draw(at.saturating_sub(NEARBY)..at, |index| test(program, index))
    }

    fn put(&self, tokens: Range<usize>, text: &str) -> Option<Change> {
        Some(Change { range: self.program.bytes(tokens), bytes: format!(" {text} ").into() })
    }

    /// Replaces the tokens with an entry of the list.
    fn put_entry(&mut self, tokens: Range<usize>, list: &'static str) -> Option<Change> {
        let mut text = String::new();
        for character in self.random.pick(&entries(list)).chars() {
            match character {
                '@' => text += self.program.spelling(tokens.clone()),
                '$' => {
                    let is_usable = |it: &Program, index| it.starts_operand(index) || it.is_declared(index);
                    let start = self.near(tokens.start, is_usable)?;
                    let whole = self.random.percent(50);
                    text += self.program.spelling(if whole {
                        self.program.operand(start)
                    } else {
                        start..start + 1
                    });
                }
                _ => text.push(character),
            }
        }
        self.put(tokens, &text)
    }

    fn replace_operand(&mut self) -> Option<Change> {
        let start = self.anywhere(Program::starts_operand)?;
        let tokens = if self.random.percent(75) { self.program.operand(start) } else { start..start + 1 };
        self.put_entry(tokens, words::EXPRESSIONS)
    }

    fn replace_type(&mut self) -> Option<Change> {
        let at = self.anywhere(Program::is_type)?;
        if self.random.percent(70) {
            return self.put_entry(at..at + 1, words::TYPES);
        }
        let other =
            self.anywhere(|it, index| it.is_name(index) && (it.is_type(index) || it.is_introduced(index)))?;
        self.put(at..at + 1, self.program.token(other))
    }

    fn replace_name(&mut self) -> Option<Change> {
        let at = self.anywhere(Program::is_name)?;
        let other = match self.random.percent(70) {
            true => self.near(at, Program::is_name)?,
            false => self.anywhere(Program::is_name)?,
        };
        self.put(at..at + 1, self.program.token(other))
    }

    /// Puts in the name of one of the last few declarations, or of the next, and so often makes a cycle.
    fn refer_to_itself(&mut self) -> Option<Change> {
        let program = self.program;
        let at =
            self.anywhere(|it, index| it.is_type(index) || it.is_name(index) || it.starts_operand(index))?;
        let mut declared =
            (0..at + 3).rev().filter(|&it| program.is_declared(it) || program.is_introduced(it));
        let name = program.token(declared.nth(self.random.below(4))?);
        let reference = self.random.pick(&entries(words::REFERENCES)).replace('@', name);
        self.put(at..at + 1, &reference)
    }

    fn replace_number(&mut self) -> Option<Change> {
        let at = self.anywhere(|it, index| is_number(it.token(index)))?;
        self.put_entry(at..at + 1, words::NUMBERS)
    }

    fn replace_operator(&mut self) -> Option<Change> {
        let at = self.anywhere(|it, index| is_operator(it.token(index)))?;
        self.put_entry(at..at + 1, words::OPERATORS)
    }

    fn add_specifier(&mut self) -> Option<Change> {
        let starts_item = |it: &Program, index| it.starts_statement(index) && !it.is_name(index);
        let at = self.anywhere(|it, index| it.is_type(index) || starts_item(it, index))?;
        self.put_entry(at..at, words::SPECIFIERS)
    }

    fn change_declarator(&mut self) -> Option<Change> {
        let at = self.anywhere(Program::is_declared)?;
        self.put_entry(at..at + 1, words::DECLARATORS)
    }

    fn end_function(&mut self) -> Option<Change> {
        let at = self.anywhere(|it, index| it.before(index) == ")" && it.token(index) == "{")?;
        let end = if self.random.percent(30) { self.program.after(at) } else { at };
        self.put_entry(at..end, words::FUNCTION_ENDS)
    }

    fn wrap_statement(&mut self) -> Option<Change> {
        let start = self.anywhere(Program::starts_statement)?;
        self.put_entry(self.program.statement(start), words::STATEMENTS)
    }

    fn delete_statement(&mut self) -> Option<Change> {
        let start = self.anywhere(Program::starts_statement)?;
        self.put(self.program.statement(start), "")
    }

    fn splice_statement(&mut self) -> Option<Change> {
        let source = if self.random.percent(30) { self.donor } else { self.program };
        let start = self.draw(0..source.tokens.len(), |index| source.starts_statement(index))?;
        let at = self.anywhere(Program::starts_statement)?;
        self.put(at..at, source.spelling(source.statement(start)))
    }

    /// Empties brackets, or drops or repeats one of the things in them.
    fn change_list(&mut self) -> Option<Change> {
        let program = self.program;
        let at = self.anywhere(|it, index| is_opener(it.token(index)) || it.token(index) == ",")?;
        if program.token(at) != "," {
            return self.put(at + 1..program.after(at) - 1, "");
        }
        let mut ends = std::iter::successors(Some(at + 1), |&index| Some(program.after(index)));
        let end = ends.find(|&end| matches!(program.token(end), "" | "," | ";" | ">" | ")" | "]" | "}"))?;
        let copies = self.random.pick(&[0, 0, 2]);
        self.put(at..end, &program.spelling(at..end).repeat(copies))
    }

    /// Deletes a few, swaps two, or puts one in the place of another.
    fn disturb_tokens(&mut self) -> Option<Change> {
        let program = self.program;
        let at = self.anywhere(|it, index| index + 3 < it.tokens.len())?;
        match self.random.below(4) {
            0 | 1 => {
                let count = self.random.pick(&[1, 1, 2, 3]);
                self.put(at..at + count, "")
            }
            2 => self.put(at..at + 2, &format!("{} {}", program.token(at + 1), program.token(at))),
            _ => {
                let other = self.anywhere(|_, _| true)?;
                self.put(at..at + 1, program.token(other))
            }
        }
    }

    fn offset(&mut self) -> usize {
        self.program.text.floor_char_boundary(self.random.below(self.program.text.len() + 1))
    }

    fn cut_off(&mut self) -> Option<Change> {
        Some(Change { range: self.offset()..self.program.text.len(), bytes: Vec::new() })
    }

    fn add_noise(&mut self) -> Option<Change> {
        let at = self.offset();
        let bytes = match self.random.percent(50) {
            true => self
                .random
                .pick(&["é", "\u{1f600}", "\u{301}", "\t", "\r", "\\\n", "\"", "'", "/*", "\n#"])
                .into(),
            false => (0..=self.random.below(3)).map(|_| self.random.below(256) as u8).collect(),
        };
        Some(Change { range: at..at, bytes })
    }
}

fn lists(words: &str, token: &str) -> bool {
    is_word(token) && words.split(' ').any(|word| word == token)
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

fn is_operator(token: &str) -> bool {
    token.starts_with(['+', '-', '*', '/', '%', '&', '|', '^', '<', '>', '=', '!', ':'])
}

fn is_opener(token: &str) -> bool {
    matches!(token, "(" | "[" | "{")
}

fn is_closer(token: &str) -> bool {
    matches!(token, ")" | "]" | "}")
}
