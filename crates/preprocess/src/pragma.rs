//! `#pragma` and `_Pragma`. A pragma that is not named here has no effect.

use kernc_intern::{Symbol, sym};
use kernc_source::{Severity, TokenKind, Warning};

use crate::lexer::{Lexeme, Lexer};
use crate::literal::{self, Number};
use crate::reader::Reader;

/// What pragmas impose on the tokens after them: a packing, whether `half` is enabled, and contraction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PragmaState {
    pub pack: u8,
    pub has_half: bool,
    /// How many brackets were open where `FP_CONTRACT` was turned off, which lasts until one of them closes.
    pub exact_depth: Option<isize>,
    /// Saved values, with their labels.
    stack: Vec<(u8, Option<Symbol>)>,
}

impl Reader<'_> {
    /// `_Pragma("...")`, after the name.
    pub fn pragma_operator(&mut self, name: Lexeme) {
        let text = self.operand_of(name).and_then(|string| literal::narrow_string(string.text.as_bytes()));
        let Some(text) = text else {
            return self.error(name.place, "_Pragma takes a parenthesized string literal");
        };
        let mut lexer = Lexer::new(&text, 0, self.dialect);
        let line: Vec<_> =
            std::iter::from_fn(|| Some(Lexeme { place: name.place, ..lexer.next()? })).collect();
        self.pragma(&line);
    }

    /// It is read as a macro's argument is, so that a `_Pragma` in it does not recurse.
    fn operand_of(&mut self, name: Lexeme) -> Option<Lexeme> {
        let mut tokens = vec![self.next_unexpanded().filter(|open| open.kind == TokenKind::LParen)?];
        let mut depth = 1;
        while depth > 0 {
            let lexeme = self.next_unexpanded().filter(|lexeme| lexeme.text != name.text)?;
            depth += (lexeme.kind == TokenKind::LParen) as i32 - (lexeme.kind == TokenKind::RParen) as i32;
            tokens.push(lexeme);
        }
        let inside = 1..tokens.len() - 1;
        let expanded = self.expand_range(&mut tokens, inside);
        (expanded.len() == 1).then(|| tokens[expanded.start])
    }

    /// `EXTENSION name : enable`. Each supported extension has a macro, and only `half` needs this.
    fn opencl_extension(&mut self, line: &[Lexeme]) {
        let &[keyword, name, _, state] = line else { return };
        let is_enabled = state.text == sym!("enable");
        match name.text.as_str() {
            _ if keyword.text != sym!("EXTENSION") => {}
            "all" => self.record.pragmas.has_half &= is_enabled,
            text if is_enabled && self.lookup(name.text).is_none() => {
                self.warning(
                    Warning::Pragmas,
                    name.place,
                    &format!("unknown or unsupported OpenCL extension '{text}' - ignoring"),
                );
            }
            "cl_khr_fp16" => self.record.pragmas.has_half = is_enabled,
            _ => {}
        }
    }

    pub fn pragma(&mut self, line: &[Lexeme]) {
        let Some((&name, rest)) = line.split_first() else { return };
        match name.text.as_bytes() {
            b"once" => {
                if let Some(found) = self.current_file() {
                    self.mark_once(found.file);
                }
            }
            b"GCC" | b"clang" if rest.first().is_some_and(|it| it.text == sym!("diagnostic")) => {
                self.diagnostic_pragma(&rest[1..])
            }
            b"GCC"
                if let [kind, text] = rest
                    && let Some(text) = literal::narrow_string(text.text.as_bytes()) =>
            {
                let text = String::from_utf8_lossy(&text);
                match kind.text.as_bytes() {
                    b"error" => self.error(kind.place, text),
                    b"warning" => self.warning(Warning::Directive, kind.place, &text),
                    _ => {}
                }
            }
            b"redefine_extname" => self.refuse_pragma(name, line),
            b"scalar_storage_order" | b"ms_struct" | b"clang"
                if rest.first().is_some_and(|it| matches!(it.text.as_str(), "big" | "on" | "section")) =>
            {
                self.refuse_pragma(name, line)
            }
            b"weak" => {
                self.warning(Warning::Pragmas, name.place, "ignoring #pragma weak; use __attribute__((weak))")
            }
            b"unroll" => self.unroll(name, rest),
            b"OPENCL" | b"STDC"
                if let [word, state] = rest
                    && word.text == sym!("FP_CONTRACT") =>
            {
                self.allow_contraction(state.text != sym!("OFF"))
            }
            b"clang"
                if let [group, word, _, state, _] = rest
                    && [group.text, word.text] == [sym!("fp"), sym!("contract")] =>
            {
                self.allow_contraction(state.text != sym!("off"))
            }
            b"OPENCL" if self.dialect.is_opencl() => self.opencl_extension(rest),
            b"nounroll" => self.unroll(name, &[name.with_number(1)]),
            b"GCC" if rest.first().is_some_and(|it| it.text == sym!("unroll")) => {
                self.unroll(rest[0], &rest[1..])
            }
            b"pack" => self.pack(rest).unwrap_or_else(|| {
                let usage = "it takes 'push' or 'pop', an alignment of 1, 2, 4, 8 or 16, or both";
                self.warning(Warning::Pragmas, name.place, &format!("ignoring this #pragma pack: {usage}"));
            }),
            action @ (b"push_macro" | b"pop_macro") => {
                let text = rest.get(1).and_then(|string| literal::narrow_string(string.text.as_bytes()));
                let Some(name) = text.map(|text| Symbol::from_bytes(&text)) else {
                    return self
                        .error(name.place, format!("#pragma {} takes a parenthesized string", name.text));
                };
                if action == b"push_macro" {
                    let definition = self.lookup(name).cloned();
                    self.pushed_macros.push((name, definition));
                } else if let Some(index) = self.pushed_macros.iter().rposition(|pushed| pushed.0 == name) {
                    let (_, definition) = self.pushed_macros.remove(index);
                    self.set_macro(name, definition);
                }
            }
            _ => {}
        }
    }

    /// For those that would change a layout or a link name.
    fn refuse_pragma(&mut self, name: Lexeme, line: &[Lexeme]) {
        let text = String::from_utf8_lossy(&self.spell(line, false)).into_owned();
        self.error(name.place, format!("'#pragma {text}' is not supported"));
    }

    /// `push`, `pop`, or `ignored`, `warning` or `error` with a flag. A system header's concern only itself.
    fn diagnostic_pragma(&mut self, line: &[Lexeme]) {
        let Some(action) = line.first().filter(|_| !self.in_system_header()) else { return };
        let flag = line.get(1).and_then(|string| literal::narrow_string(string.text.as_bytes()));
        let name = flag.as_ref().and_then(|flag| str::from_utf8(flag.strip_prefix(b"-W")?).ok());
        let mut warnings = self.warnings();
        match (action.text.as_str(), name) {
            ("push", _) => self.record.pushed_warnings.push(warnings),
            ("pop", _) => warnings = self.record.pushed_warnings.pop().unwrap_or(self.options.warnings),
            ("ignored", Some(name)) => warnings.set(name, None),
            ("warning", Some(name)) => warnings.set(name, Some(Severity::Warning)),
            ("error" | "fatal", Some(name)) => warnings.set(name, Some(Severity::Error)),
            _ => {
                let usage = "it takes 'push', 'pop', or 'ignored', 'warning' or 'error' and a \"-Wname\"";
                self.warning(
                    Warning::Pragmas,
                    action.place,
                    &format!("ignoring this diagnostic pragma: {usage}"),
                );
            }
        }
        self.record.warning_changes.push((self.tokens.len() as u32, warnings));
    }

    /// Contraction is never required, so it stays off inside the brackets where it was turned off.
    fn allow_contraction(&mut self, is_allowed: bool) {
        let outer = self.record.pragmas.exact_depth.filter(|&depth| depth < self.open_brackets);
        self.record.pragmas.exact_depth = outer.or((!is_allowed).then_some(self.open_brackets));
    }

    /// The tokens go back into the input, so macros in the count expand.
    fn unroll(&mut self, name: Lexeme, count: &[Lexeme]) {
        self.expander.push(&[name.with_punctuator(TokenKind::RParen)]);
        self.expander.push(count);
        let marker = name.replaced(TokenKind::PragmaUnroll, sym!("#pragma unroll"));
        self.expander.push(&[marker, name.with_punctuator(TokenKind::LParen)]);
    }

    /// `()`, `(N)`, `(push [, label] [, N])` or `(pop [, label])`.
    fn pack(&mut self, line: &[Lexeme]) -> Option<()> {
        let mut tokens = line.to_vec();
        let expanded = self.expand_range(&mut tokens, 0..line.len());
        let [open, inside @ .., close] = &tokens[expanded] else { return None };
        (open.kind == TokenKind::LParen && close.kind == TokenKind::RParen).then_some(())?;
        let (mut action, mut label, mut alignment) = (None, None, None);
        for lexeme in inside {
            match lexeme.kind {
                TokenKind::Identifier if action.is_none() => action = Some(lexeme.text.as_str()),
                TokenKind::Identifier => label = Some(lexeme.text),
                TokenKind::Comma => {}
                _ => match literal::number(lexeme.text.as_str()) {
                    Ok(Number::Int { value: value @ (0 | 1 | 2 | 4 | 8 | 16), .. }) => {
                        alignment = Some(value as u8)
                    }
                    _ => return None,
                },
            }
        }
        let PragmaState { pack: current, stack, .. } = &mut self.record.pragmas;
        match action {
            None => *current = 0,
            Some("push") => stack.push((*current, label)),
            Some("pop") => {
                let index = stack.iter().rposition(|saved| label.is_none() || saved.1 == label)?;
                *current = stack[index].0;
                stack.truncate(index);
            }
            Some(_) => return None,
        }
        *current = alignment.unwrap_or(*current);
        Some(())
    }
}
