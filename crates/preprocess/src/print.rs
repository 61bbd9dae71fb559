//! Tokens as text again, for `-E`.

use kernc_intern::Symbol;
use kernc_source::{Token, TokenKind};

use crate::expand::quote;
use crate::places::{Place, Places};

/// Up to this many empty lines are shorter than a line marker.
const MAX_GAP: u32 = 8;

#[derive(Default)]
pub(crate) struct Printer {
    text: Vec<u8>,
    /// The file and line that a reader of `text` would take its last line for.
    position: Option<(Symbol, u32)>,
    pack: u8,
    /// The open parentheses of the `#pragma unroll` that is being printed.
    pragma_depth: Option<u32>,
}

impl Printer {
    pub fn print(&mut self, tokens: &[Token], token_places: &[Place], places: &Places) {
        for (index, (token, &place)) in tokens.iter().zip(token_places).enumerate() {
            let (file, line) = places.presumed(place);
            let number;
            let mut spelling = token.text.as_bytes();
            if token.kind == TokenKind::Line {
                number = line.to_string();
                spelling = number.as_bytes();
            }
            if let Some(depth) = self.pragma_depth {
                self.print_in_pragma(token.kind, spelling, depth);
                continue;
            }
            if token.pack != self.pack {
                self.pack = token.pack;
                let value = if token.pack == 0 { String::new() } else { token.pack.to_string() };
                self.start_directive(format!("#pragma pack({value})\n").as_bytes());
            }
            if token.kind == TokenKind::PragmaUnroll {
                self.start_directive(spelling);
                self.pragma_depth = Some(0);
                continue;
            }
            self.move_to(file, line);
            let touches = |before: usize| {
                Places::touch(token_places[before], tokens[before].text.as_bytes().len(), place)
            };
            if !self.is_at_line_start() && !index.checked_sub(1).is_some_and(touches) {
                self.text.push(b' ');
            }
            self.text.extend_from_slice(spelling);
            if spelling.contains(&b'\n') {
                self.position = None;
            }
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.start_directive(b"");
        self.text
    }

    /// The outermost parentheses are not the source's.
    fn print_in_pragma(&mut self, kind: TokenKind, spelling: &[u8], depth: u32) {
        let after =
            (depth + (kind == TokenKind::LParen) as u32).saturating_sub((kind == TokenKind::RParen) as u32);
        self.pragma_depth = (after > 0).then_some(after);
        if depth > 0 && after > 0 {
            self.text.push(b' ');
            self.text.extend_from_slice(spelling);
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.text.last().is_none_or(|&last| last == b'\n')
    }

    fn start_directive(&mut self, text: &[u8]) {
        if !self.is_at_line_start() {
            self.text.push(b'\n');
        }
        self.text.extend_from_slice(text);
        self.position = None;
    }

    fn move_to(&mut self, file: Symbol, line: u32) {
        let current = self.position.filter(|position| position.0 == file).map(|position| position.1);
        match current {
            // A macro's body follows its arguments, which may be on later lines.
            Some(current) if line <= current && current - line <= MAX_GAP => return,
            Some(current) if line > current && line - current <= MAX_GAP => {
                self.text.extend((current..line).map(|_| b'\n'));
            }
            _ => self.start_directive(format!("# {line} {}\n", quote(file.as_bytes())).as_bytes()),
        }
        self.position = Some((file, line));
    }
}
