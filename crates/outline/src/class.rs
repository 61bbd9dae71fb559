//! Class and enum specifiers: the tags, enumerators and bodies inside them.

use kernc_intern::{Symbol, sym};
use kernc_source::TokenKind::*;

use crate::NameKind;
use crate::cursor::Outliner;
use crate::declaration::{Context, Scope};
use crate::keyword::Keyword;

/// Classes nested deeper than this are jumped over. The parser reports them.
const MAX_DEPTH: u32 = 256;

impl Outliner<'_> {
    /// Notes the `X` of a `struct X` at `at`.
    pub fn mention(&mut self, at: usize) {
        let at = self.attributes(at + 1);
        if let Some(name) = self.name(at).filter(|_| !matches!(self.kind(at + 1), ColonColon | Less)) {
            self.declare(name, NameKind::TagMention);
        }
    }

    /// A specifier inside parentheses, an initializer or an alias.
    pub fn nested_class_specifier(&mut self, at: usize) -> usize {
        let scope =
            if self.depth == 0 { Scope::Namespace } else { Scope::Class { name: None, exports: false } };
        self.class_specifier(at, Context { is_nested: true, ..Context::new(scope) })
    }

    /// `struct` attributes name `final` `:` bases `{` members `}`, where all but the key is optional.
    pub fn class_specifier(&mut self, key: usize, context: Context) -> usize {
        if self.depth == MAX_DEPTH {
            return key + 1;
        }
        self.depth += 1;
        let end = self.class_or_enum(key, context);
        self.depth -= 1;
        end
    }

    fn class_or_enum(&mut self, key: usize, context: Context) -> usize {
        let is_enum = self.keyword(key) == Some(Keyword::Enum);
        let is_scoped = is_enum && self.keyword(key + 1) == Some(Keyword::Class);
        let start = self.attributes(key + 1 + usize::from(is_scoped));
        let path = self.path(start);
        let is_final = self.is(path.end, sym!("final")) || self.is(path.end, sym!("__final"));
        let mut at = path.end + usize::from(is_final && matches!(self.kind(path.end + 1), Colon | LBrace));

        // C has no class scope: what a struct declares belongs to the file.
        let is_visible = context.scope == Scope::Namespace || !self.dialect.is_cxx();
        let starts_bases =
            self.kind(at) == Colon && (self.dialect.is_cxx() || is_enum && self.kind(at + 1) == Identifier);
        if starts_bases && !context.is_nested {
            while !matches!(self.kind(at), LBrace | Semicolon | RBrace) {
                at = if self.starts_path(at) { self.path(at).end } else { self.after(at) };
            }
        }
        let is_definition = self.kind(at) == LBrace;
        let is_declaration = self.kind(at) == Semicolon && !context.is_friend && !context.is_nested;
        if is_definition || is_declaration && (self.dialect.is_cxx() || context.scope == Scope::Namespace) {
            let scope =
                if is_visible { Scope::Namespace } else { Scope::Class { name: None, exports: false } };
            self.declare_path(&path, NameKind::Tag, Context { scope, ..context });
        } else if path.is_plain() {
            self.note_template(&path, context);
            self.declare(self.text(&path), NameKind::TagMention);
        }
        if !is_definition {
            return at;
        }

        let end = self.after(at);
        let exports = is_visible || context.scope.exports();
        if is_enum {
            self.enumerators(at + 1, exports && !is_scoped && !path.is_qualified);
        } else {
            let is_anonymous = path.is_incomplete() && self.kind(self.attributes(end)) == Semicolon;
            let name = (!path.is_incomplete()).then(|| self.text(&path));
            self.members(
                at + 1,
                name,
                is_anonymous && exports && self.dialect.is_cxx() && !context.is_nested,
            );
        }
        end
    }

    fn enumerators(&mut self, mut at: usize, exports: bool) {
        while exports && self.kind(at) != RBrace {
            if let Some(name) = self.name(at) {
                self.declare(name, NameKind::Value);
            }
            at = self.expression(at);
            at += usize::from(matches!(self.kind(at), Comma | Semicolon));
        }
    }

    fn members(&mut self, mut at: usize, name: Option<Symbol>, exports: bool) {
        while self.kind(at) != RBrace {
            at = if self.keyword(at) == Some(Keyword::Access) && self.kind(at + 1) == Colon {
                at + 2
            } else {
                self.declaration(at, Scope::Class { name, exports })
            };
        }
    }
}
