//! Whole listings of the indexes, for an editor. No query may read them: they change with every new item.

use kernc_intern::Symbol;
use kernc_preprocess::{TokenRef, header_tokens, user_tokens};
use kernc_source::{Db, Token, Unit};

use super::view::{View, visible, with_transparent};
use super::{index_of_headers, user_index, user_outline};
use crate::model::{Item, ItemData, Namespace, NamespaceData};

/// The user's items that hold a token with this text, and perhaps the headers' too.
pub(crate) fn items_with(db: &dyn Db, unit: Unit, text: Symbol, with_headers: bool) -> Vec<Item> {
    let holds = |item: &kernc_outline::Item, stream: &[Token]| {
        stream[item.tokens.start as usize..item.tokens.end as usize].iter().any(|token| token.text == text)
    };
    let (user, stream) = (user_index(db, unit, ()), &user_tokens(db, unit).tokens);
    let own = user.items.iter().zip(&user_outline(db, unit, ()).items);
    let mut found: Vec<Item> =
        own.filter(|(_, outline)| holds(outline, stream)).map(|(&item, _)| item).collect();
    if with_headers {
        let index = index_of_headers(db, user.headers);
        for ((outline, &start), &header) in index.outlines.iter().zip(&index.starts).zip(&user.headers.list) {
            let stream = header_tokens(db, header);
            let holding = (start..).zip(&outline.items).filter(|(_, item)| holds(item, stream));
            found.extend(holding.map(|(position, _)| Item::intern(ItemData::Header(user.headers, position))));
        }
    }
    found
}

/// The name in each definition of a namespace that is called `name`.
pub(crate) fn namespace_heads(db: &dyn Db, unit: Unit, name: Symbol) -> Vec<(Namespace, TokenRef)> {
    let headers = user_index(db, unit, ()).headers;
    let of_headers =
        index_of_headers(db, headers).outlines.iter().zip(headers.list.iter().copied().map(Some));
    let mut heads = Vec::new();
    for (outline, header) in of_headers.chain([(user_outline(db, unit, ()), None)]) {
        for (head, namespace) in outline.namespaces.iter().zip(super::namespaces_of(outline)) {
            let token =
                header.map_or(TokenRef::User(head.token), |header| TokenRef::Header(header, head.token));
            heads.extend((head.name == Some(name)).then_some((namespace, token)));
        }
    }
    heads
}

/// The names that are declared in a namespace, in no particular order, and whether the user declares each.
pub(crate) fn names_in(db: &dyn Db, view: View, namespace: Namespace) -> Vec<(Symbol, bool)> {
    let indexes = visible(db, view);
    let all = with_transparent(&indexes, namespace);
    let mut names = Vec::new();
    for visible in &indexes {
        let declared = visible.index.names.iter().filter_map(|((owner, name), entries)| {
            (all.contains(owner) && entries[0].position < visible.count).then_some(*name)
        });
        let nested = visible.index.namespaces.iter().filter_map(|child| match **child {
            NamespaceData::Nested { parent, name } if all.contains(&parent) => name,
            _ => None,
        });
        names.extend(declared.chain(nested).map(|name| (name, visible.items.is_ok())));
    }
    names
}
