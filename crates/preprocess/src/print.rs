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
    has_markers: bool,
    /// The file and line that a reader of `text` would take its last line for.
    position: Option<(Symbol, u32)>,
    is_system: bool,
    pack: u8,
    has_half: bool,
    is_exact: bool,
    /// The open parentheses of the `#pragma unroll` that is being printed.
    pragma_depth: Option<u32>,
}

impl Printer {
    pub fn new(has_markers: bool) -> Self {
        Self { has_markers, ..Self::default() }
    }

    /// `is_system` takes a token's index.
    pub fn print(
        &mut self,
        tokens: &[Token],
        token_places: &[Place],
        places: &Places,
        is_system: impl Fn(usize) -> bool,
    ) {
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
            self.set_pragmas(token.pack, token.has_half, token.is_exact);
            if token.kind == TokenKind::PragmaUnroll {
                self.start_directive(spelling);
                self.pragma_depth = Some(0);
                continue;
            }
            self.move_to(file, line, is_system(index));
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

    pub fn line(&mut self, text: &str) {
        self.start_directive(text.as_bytes());
        self.text.push(b'\n');
    }

    pub fn set_pragmas(&mut self, pack: u8, has_half: bool, is_exact: bool) {
        if std::mem::replace(&mut self.is_exact, is_exact) != is_exact {
            self.line(if is_exact {
                "#pragma STDC FP_CONTRACT OFF"
            } else {
                "#pragma STDC FP_CONTRACT DEFAULT"
            });
        }
        if std::mem::replace(&mut self.pack, pack) != pack {
            let value = if pack == 0 { String::new() } else { pack.to_string() };
            self.line(&format!("#pragma pack({value})"));
        }
        if std::mem::replace(&mut self.has_half, has_half) != has_half {
            let state = if has_half { "enable" } else { "disable" };
            self.line(&format!("#pragma OPENCL EXTENSION cl_khr_fp16 : {state}"));
        }
    }

    /// Starts a line, and says where it comes from.
    pub fn mark(&mut self, file: Symbol, line: u32, is_system: bool) {
        self.start_directive(b"");
        if self.has_markers {
            // Caches look for a file on the disk unless its name is in angle brackets.
            let name = match file.as_bytes().strip_prefix(b"/<kernc>") {
                Some(own) => quote(&[b"<kernc", own, b">"].concat()),
                None => quote(file.as_bytes()),
            };
            self.line(&format!("# {line} {name}{}", if is_system { " 3" } else { "" }));
        }
        (self.position, self.is_system) = (Some((file, line)), is_system);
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

    fn move_to(&mut self, file: Symbol, line: u32, is_system: bool) {
        let current = self.position.filter(|position| position.0 == file && self.is_system == is_system);
        match current.map(|position| position.1) {
            // A macro's body follows its arguments, which may be on later lines.
            Some(current) if line <= current && current - line <= MAX_GAP => {}
            Some(current) if self.has_markers && line > current && line - current <= MAX_GAP => {
                self.text.extend((current..line).map(|_| b'\n'));
                self.position = Some((file, line));
            }
            _ => self.mark(file, line, is_system),
        }
    }
}
