//! The tokens and the syntax of each item and body, and the way back from a token to its place.

use kernc_hir::{Pos, Tree};
use kernc_intern::sym;
use kernc_preprocess::{self as preprocess, Header, TokenRef};
use kernc_source::{Db, Diagnostic, Location, Token, TokenKind, Unit, Warnings};

use super::index::{is_system, item_outline, user_items, user_outline};
use super::oracle::SyntacticOracle;
use crate::model::{Item, ItemData, Site, Source};

/// An item with `{ }` for each body.
#[derive(Debug, Default, PartialEq, Eq)]
struct Head {
    tokens: Vec<Token>,
    /// Where those are.
    bodies: Vec<Pos>,
}

fn stream(db: &dyn Db, item: Item, header: Option<Header>) -> &[Token] {
    match (header, *item) {
        (Some(header), _) => preprocess::header_tokens(db, header),
        (None, ItemData::User { unit, .. }) => &preprocess::user_tokens(db, unit).tokens,
        (None, ItemData::Header(..)) => unreachable!("a header's item is in a header"),
    }
}

#[salsa::tracked]
fn item_tokens(db: &dyn Db, item: Item, _: ()) -> Head {
    let Some((outline, header)) = item_outline(db, item) else { return Head::default() };
    let stream = stream(db, item, header);
    let mut head = Head::default();
    let brace = |kind, text| Token { kind, pack: 0, has_half: false, is_exact: false, text };
    let mut next = outline.tokens.start as usize;
    for body in &outline.bodies {
        head.tokens.extend(&stream[next..body.start as usize]);
        head.bodies.push(head.tokens.len() as Pos);
        head.tokens.extend([brace(TokenKind::LBrace, sym!("{")), brace(TokenKind::RBrace, sym!("}"))]);
        next = body.end as usize;
    }
    head.tokens.extend(&stream[next..outline.tokens.end as usize]);
    head
}

#[salsa::tracked(returns(deref))]
fn body_tokens(db: &dyn Db, item: Item, body: u32) -> Vec<Token> {
    let tokens = item_outline(db, item).and_then(|(outline, header)| {
        let range = outline.bodies.get(body as usize)?;
        Some(&stream(db, item, header)[range.start as usize..range.end as usize])
    });
    tokens.unwrap_or_default().to_vec()
}

pub(crate) fn tokens(db: &dyn Db, source: Source) -> &[Token] {
    match source.body {
        None => &item_tokens(db, source.item, ()).tokens,
        Some(body) => body_tokens(db, source.item, body),
    }
}

#[salsa::tracked]
fn parse_item(db: &dyn Db, item: Item, _: ()) -> Tree {
    let _span = tracing::info_span!("parse").entered();
    kernc_hir::parse_item(
        tokens(db, item.head()),
        item.options().dialect,
        &SyntacticOracle::for_item(db, item),
    )
}

#[salsa::tracked]
fn parse_body(db: &dyn Db, item: Item, body: u32) -> Tree {
    let _span = tracing::info_span!("parse").entered();
    kernc_hir::parse_body(body_tokens(db, item, body), item.options().dialect, &body_oracle(db, item, body))
}

fn body_oracle(db: &dyn Db, item: Item, body: u32) -> SyntacticOracle<'_> {
    SyntacticOracle::for_body(db, item, item_tokens(db, item, ()).bodies.get(body as usize).copied())
}

pub(crate) fn tree(db: &dyn Db, source: Source) -> &Tree {
    match source.body {
        None => parse_item(db, source.item, ()),
        Some(body) => parse_body(db, source.item, body),
    }
}

pub(crate) fn body_count(db: &dyn Db, item: Item) -> u32 {
    item_tokens(db, item, ()).bodies.len() as u32
}

/// Where the body that starts at `site` is parsed: on its own, unless it is a local class's.
pub(crate) fn body_source(db: &dyn Db, site: Site) -> Source {
    let Source { item, body: None } = site.source else { return site.source };
    Source {
        item,
        body: item_tokens(db, item, ()).bodies.binary_search(&site.pos).ok().map(|body| body as u32),
    }
}

fn token_ref(db: &dyn Db, site: Site) -> Option<TokenRef> {
    let (outline, header) = item_outline(db, site.source.item)?;
    let index = match site.source.body {
        Some(body) => {
            let range = outline.bodies.get(body as usize)?;
            (range.start + site.pos).min(range.end - 1)
        }
        None => {
            let mut index = outline.tokens.start + site.pos;
            for body in &outline.bodies {
                if index > body.start {
                    index = index + (body.end - body.start) - 2;
                }
            }
            index.min(outline.tokens.end - 1)
        }
    };
    Some(header.map_or(TokenRef::User(index), |header| TokenRef::Header(header, index)))
}

pub fn location(db: &dyn Db, unit: Unit, site: Site) -> Option<Location> {
    let unit = if let ItemData::User { unit, .. } = *site.source.item { unit } else { unit };
    preprocess::location(db, unit, token_ref(db, site)?)
}

/// What the flags and the pragmas say there. `None` in a system header.
pub(crate) fn warnings_at(db: &dyn Db, site: Site) -> Option<Warnings> {
    let (ItemData::User { unit, .. }, TokenRef::User(index)) = (&*site.source.item, token_ref(db, site)?)
    else {
        return None;
    };
    let is_system =
        preprocess::user_tokens(db, *unit).system_ranges.iter().any(|range| range.contains(&index));
    (!is_system).then(|| preprocess::warnings_at(db, *unit, index))
}

/// The value of `__LINE__` at `site`. It changes with edits above it.
pub fn line(db: &dyn Db, site: Site) -> u32 {
    line_at(db, site, ())
}

#[salsa::tracked(returns(copy))]
fn line_at(db: &dyn Db, site: Site, _: ()) -> u32 {
    match (*site.source.item, token_ref(db, site)) {
        (ItemData::User { unit, .. }, Some(TokenRef::User(index))) => {
            preprocess::line_number(db, unit, index)
        }
        _ => 0,
    }
}

/// The errors in what no item covers.
pub(crate) fn outline_errors(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Diagnostic> {
    user_outline(db, unit, ()).errors.iter().map(move |(token, message)| {
        Diagnostic::error(message.clone(), preprocess::location(db, unit, TokenRef::User(*token)))
    })
}

/// The text of `--emit=tree`.
pub fn syntax_text(db: &dyn Db, unit: Unit) -> String {
    let whole_item = |&item: &Item| {
        let (outline, header) = item_outline(db, item).filter(|_| !is_system(db, item, ()))?;
        let tokens = &stream(db, item, header)[outline.tokens.start as usize..outline.tokens.end as usize];
        Some(kernc_hir::item_syntax(tokens, unit.dialect(), &SyntacticOracle::for_item(db, item)))
    };
    user_items(db, unit).iter().filter_map(whole_item).collect()
}

/// The `}` that matches the `{` at `open`.
pub(crate) fn closing_brace(tokens: &[Token], open: Pos) -> Option<Pos> {
    let mut depth = 0;
    let length = tokens.get(open as usize..)?.iter().position(|token| {
        depth += i32::from(token.kind == TokenKind::LBrace) - i32::from(token.kind == TokenKind::RBrace);
        depth == 0
    })?;
    Some(open + length as Pos)
}
