//! The parser's flat output, and the rowan tree that is built from it.

use std::cell::RefCell;

use rowan::{GreenNode, GreenToken, NodeOrToken};

use crate::{MAX_DEPTH, SyntaxKind};

/// Events come in postorder, so wrapping what was just parsed and rewinding both take constant time.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    Token(SyntaxKind),
    /// The front of a token that is split.
    Piece(SyntaxKind),
    /// A node made of the last `len` events.
    Node {
        kind: SyntaxKind,
        len: u32,
    },
    /// One node that was parsed ahead, as a range of the saved events.
    Saved {
        start: u32,
        end: u32,
    },
}

/// Trees hold no spellings, so all tokens of a kind are one, and so are most nodes around one token.
#[derive(Clone)]
struct Shared {
    token: GreenToken,
    parent: Option<GreenNode>,
}

thread_local! {
    static SHARED: RefCell<Vec<Option<Shared>>> = RefCell::new(vec![None; SyntaxKind::ALL.len()]);
}

/// An element that has no parent yet.
struct Orphan {
    element: NodeOrToken<GreenNode, GreenToken>,
    first_event: u32,
    height: u32,
}

struct Builder<'a> {
    saved: &'a [Event],
    shared: &'a mut [Option<Shared>],
    stack: Vec<Orphan>,
    pos: u32,
    too_deep: Option<u32>,
}

fn raw(kind: SyntaxKind) -> rowan::SyntaxKind {
    rowan::SyntaxKind(kind as u16)
}

/// The tree whose root the last event closes, and the first token at which it grew too deep. The
/// parser builds chains such as `a + b + c` in a loop, so only here is their depth known.
pub(crate) fn build(events: &[Event], saved: &[Event]) -> (GreenNode, Option<u32>) {
    SHARED.with_borrow_mut(|shared| {
        let mut builder = Builder { saved, shared, stack: Vec::with_capacity(64), pos: 0, too_deep: None };
        builder.run(events);
        let root = builder.stack.pop().and_then(|root| root.element.into_node());
        (root.expect("the parser ends with the root"), builder.too_deep)
    })
}

impl Builder<'_> {
    fn run(&mut self, events: &[Event]) {
        let base = self.stack.len();
        for (index, &event) in (0..).zip(events) {
            let (element, first_event, height) = match event {
                Event::Token(kind) => {
                    self.pos += 1;
                    let new = || Shared { token: GreenToken::new(raw(kind), "."), parent: None };
                    (self.shared[kind as usize].get_or_insert_with(new).token.clone().into(), index, 0)
                }
                Event::Piece(kind) => (GreenToken::new(raw(kind), "").into(), index, 0),
                Event::Node { kind, len } => {
                    let children =
                        self.stack[base..].iter().rev().take_while(|it| it.first_event >= index - len);
                    let (count, height) = children.fold((0, 0), |(n, most), it| (n + 1, it.height.max(most)));
                    let node = self.node(kind, count);
                    if height < MAX_DEPTH || kind == SyntaxKind::Root {
                        (node.into(), index - len, height + 1)
                    } else {
                        (self.flatten(&node).into(), index - len, 1)
                    }
                }
                Event::Saved { start, end } => {
                    self.run(&self.saved[start as usize..end as usize]);
                    let node = self.stack.pop().expect("saved events make one node");
                    (node.element, index, node.height)
                }
            };
            self.stack.push(Orphan { element, first_event, height });
        }
    }

    fn node(&mut self, kind: SyntaxKind, count: usize) -> GreenNode {
        let first = self.stack.len() - count;
        let shared = match &self.stack[first..] {
            [Orphan { element: NodeOrToken::Token(token), .. }] if !token.text().is_empty() => {
                self.shared[usize::from(token.kind().0)].as_mut()
            }
            _ => None,
        };
        let children = self.stack.drain(first..).map(|child| child.element);
        match shared {
            Some(Shared { parent: Some(node), .. }) if node.kind() == raw(kind) => node.clone(),
            Some(shared) => shared.parent.insert(GreenNode::new(raw(kind), children)).clone(),
            None => GreenNode::new(raw(kind), children),
        }
    }

    /// An `Error` that covers the same tokens as `node`.
    fn flatten(&mut self, node: &GreenNode) -> GreenNode {
        self.too_deep.get_or_insert(self.pos.saturating_sub(1));
        let text = ".".repeat(node.text_len().into());
        GreenNode::new(raw(SyntaxKind::Error), [GreenToken::new(raw(SyntaxKind::UnknownToken), &text).into()])
    }
}
