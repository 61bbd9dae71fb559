//! A cursor over rowan's green trees, on which the typed AST is built.
//!
//! Every token's text is one byte long, so an offset is an index into the parsed tokens, which hold
//! the spellings. Where a token such as `>>` is split, all pieces but the last are empty. Lowering
//! only walks downwards, so the cursor has no parent and, unlike a red node, allocates nothing.

use std::fmt::Write;
use std::ops::Range;

use kernc_source::Token;
use rowan::{GreenNodeData, NodeOrToken};

use crate::SyntaxKind;

#[derive(Clone, Copy)]
pub struct Node<'t> {
    green: &'t GreenNodeData,
    start: u32,
}

/// A token in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub kind: SyntaxKind,
    /// Its index in the parsed tokens.
    pub pos: u32,
}

pub type Element<'t> = NodeOrToken<Node<'t>, Leaf>;

/// A typed view of a node.
pub trait AstNode<'t>: Copy {
    fn cast(node: Node<'t>) -> Option<Self>;

    fn syntax(self) -> Node<'t>;

    /// The index of its first token.
    fn pos(self) -> u32 {
        self.syntax().start
    }
}

fn kind_of(raw: rowan::SyntaxKind) -> SyntaxKind {
    SyntaxKind::ALL[usize::from(raw.0)]
}

impl<'t> Node<'t> {
    pub(crate) fn root(green: &'t GreenNodeData) -> Self {
        Self { green, start: 0 }
    }

    #[inline]
    pub fn kind(self) -> SyntaxKind {
        kind_of(self.green.kind())
    }

    #[inline]
    pub fn tokens(self) -> Range<u32> {
        self.start..self.start + u32::from(self.green.text_len())
    }

    #[inline]
    pub fn elements(self) -> impl Iterator<Item = Element<'t>> {
        let mut next = self.start;
        self.green.children().map(move |child| {
            let start = next;
            next += u32::from(child.text_len());
            match child {
                NodeOrToken::Node(green) => Element::Node(Node { green, start }),
                NodeOrToken::Token(token) => Element::Token(Leaf { kind: kind_of(token.kind()), pos: start }),
            }
        })
    }

    #[inline]
    pub fn children<N: AstNode<'t>>(self) -> impl Iterator<Item = N> {
        self.elements().filter_map(|element| N::cast(element.into_node()?))
    }

    /// The tokens that are its direct children.
    #[inline]
    pub fn leaves(self) -> impl Iterator<Item = Leaf> {
        self.elements().filter_map(Element::into_token)
    }

    pub(crate) fn leaf(self, kinds: &[SyntaxKind]) -> Option<Leaf> {
        self.leaves().find(|leaf| kinds.contains(&leaf.kind))
    }

    pub(crate) fn after<N: AstNode<'t>>(self, kind: SyntaxKind) -> Option<N> {
        N::cast(self.elements().skip_while(|it| !is_leaf(it, kind)).nth(1)?.into_node()?)
    }

    pub(crate) fn before<N: AstNode<'t>>(self, kind: SyntaxKind) -> Option<N> {
        N::cast(self.elements().take_while(|it| !is_leaf(it, kind)).last()?.into_node()?)
    }

    /// The tree as indented text, with the spellings of the `tokens` that were parsed.
    pub fn dump(self, tokens: &[Token]) -> String {
        let mut text = String::new();
        self.dump_into(&mut text, tokens, 0).expect("a string accepts any text");
        text
    }

    fn dump_into(self, out: &mut String, tokens: &[Token], indent: usize) -> std::fmt::Result {
        writeln!(out, "{:indent$}{:?}", "", self.kind())?;
        let indent = indent + 2;
        for element in self.elements() {
            match element {
                Element::Node(node) => node.dump_into(out, tokens, indent)?,
                Element::Token(Leaf { kind, pos }) => {
                    // A split token is spelled by its piece.
                    let is_angle = kind.spelling().starts_with(['<', '>']);
                    let text = if is_angle { kind.spelling() } else { tokens[pos as usize].text.as_str() };
                    writeln!(out, "{:indent$}{kind:?} {text:?}", "")?;
                }
            }
        }
        Ok(())
    }
}

fn is_leaf(element: &Element, kind: SyntaxKind) -> bool {
    element.as_token().is_some_and(|leaf| leaf.kind == kind)
}
