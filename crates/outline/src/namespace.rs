//! Namespaces and linkage blocks, and the items between their braces.

use std::mem::take;

use kernc_intern::{Symbol, sym};
use kernc_source::TokenKind::*;

use crate::cursor::Outliner;
use crate::declaration::Scope;
use crate::keyword::Keyword;
use crate::{Item, Namespace, Outline};

/// Those who read the outline walk a namespace's parents.
const MAX_DEPTH: usize = 256;

/// What holds between the braces of a namespace or a linkage block.
#[derive(Clone, Copy, Default)]
struct Block {
    open: usize,
    namespace: Option<u32>,
    extern_c: bool,
    /// Each part of `namespace a::b` counts.
    depth: usize,
}

impl Outliner<'_> {
    pub fn outline(mut self) -> Outline {
        let mut outline = Outline::default();
        let mut blocks: Vec<Block> = Vec::new();
        let mut at = 0;
        while at < self.tokens.len() {
            let outer = blocks.last().copied().unwrap_or_default();
            if self.kind(at) == Semicolon {
                at += 1;
            } else if self.kind(at) == RBrace {
                if blocks.pop().is_none() {
                    outline.errors.push((at as u32, "extraneous closing brace ('}')".to_owned()));
                }
                at += 1;
            } else if let Some(block) = self.block(at, outer, &mut outline.namespaces) {
                if block.depth > MAX_DEPTH {
                    outline.errors.push((at as u32, format!("namespaces nest more than {MAX_DEPTH} deep")));
                    at = self.after(block.open);
                } else {
                    blocks.push(block);
                    at = block.open + 1;
                }
            } else {
                self.item_is_template = self.keyword(at) == Some(Keyword::Template);
                let start = at;
                at = self.declaration(start, Scope::Namespace).min(self.tokens.len());
                self.forget_bodies_after(at);
                let Block { namespace, extern_c, .. } = outer;
                let (bodies, names) = (take(&mut self.bodies), take(&mut self.names));
                outline.items.push(Item {
                    namespace,
                    extern_c,
                    tokens: start as u32..at as u32,
                    bodies,
                    names,
                });
            }
        }
        if let Some(block) = blocks.last() {
            outline.errors.push((block.open as u32, "expected '}' to match this '{'".to_owned()));
        }
        outline
    }

    /// What an `abi_tag` attribute in a namespace's head lists. Without a list, the tag is the name.
    fn abi_tags(&self, mut head: std::ops::Range<usize>, name: Option<Symbol>) -> Vec<Symbol> {
        match head.find(|&at| self.is(at, sym!("abi_tag")) || self.is(at, sym!("__abi_tag__"))) {
            Some(at) if self.kind(at + 1) == LParen => (at + 2..self.closer(at + 1))
                .filter(|&at| self.kind(at) == String)
                .map(|at| Symbol::new(self.tokens[at].text.as_str().trim_matches('"')))
                .collect(),
            Some(_) => Vec::from_iter(name),
            None => Vec::new(),
        }
    }

    /// The head of a linkage block or of a namespace definition, if one starts at `at`.
    fn block(&self, at: usize, outer: Block, namespaces: &mut Vec<Namespace>) -> Option<Block> {
        let keyword = self.keyword(at).filter(|_| self.dialect.is_cxx())?;
        if keyword == Keyword::Extern && self.kind(at + 1) == String && self.kind(at + 2) == LBrace {
            return Some(Block {
                open: at + 2,
                extern_c: self.is(at + 1, sym!("\"C\"")),
                depth: outer.depth + 1,
                ..outer
            });
        }
        let mut is_inline = keyword == Keyword::Inline;
        let mut at = at + usize::from(is_inline);
        (self.keyword(at) == Some(Keyword::Namespace)).then_some(())?;
        let first = namespaces.len();
        let (mut parent, mut depth) = (outer.namespace, outer.depth);
        let mut start = at + 1;
        at = self.attributes(start);
        loop {
            let (name, token) = (self.name(at), at as u32);
            at = self.attributes(at + usize::from(name.is_some()));
            depth += 1;
            if depth <= MAX_DEPTH {
                namespaces.push(Namespace {
                    parent,
                    name,
                    token,
                    is_inline,
                    abi_tags: self.abi_tags(start..at, name),
                });
                parent = Some(namespaces.len() as u32 - 1);
            }
            match self.kind(at) {
                LBrace => return Some(Block { open: at, namespace: parent, depth, ..outer }),
                ColonColon if name.is_some() => {
                    is_inline = self.keyword(at + 1) == Some(Keyword::Inline);
                    at += 1 + usize::from(is_inline);
                    start = at;
                }
                _ => {
                    namespaces.truncate(first);
                    return None;
                }
            }
        }
    }
}
