//! From tokens to items, and from an item to its syntax, on demand.
//!
//! An edit changes the outline's offsets, which nothing but the tokens of each item and body read.
//! Those that come out equal stop the rebuild there.

mod index;
mod oracle;
mod positions;
mod syntax;

pub(crate) use index::listing::{items_with, names_in, namespace_heads};
pub use index::user_items;
pub(crate) use index::view::{
    Declared, View, attached, declared, directive_items, members_of_typedefs, namespace_tags,
};
pub(crate) use index::{follows, is_extern_c, is_system, item_namespace, items_between, unnamed_roots};
pub use positions::{definition_site, position};
pub(crate) use syntax::{body_count, body_source, closing_brace, outline_errors, tokens, tree, warnings_at};
pub use syntax::{line, location, syntax_text};
