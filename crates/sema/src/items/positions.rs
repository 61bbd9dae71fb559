//! The lines and columns of tokens, as debug information states them.

use kernc_intern::Symbol;
use kernc_ir::Position;
use kernc_preprocess as preprocess;
use kernc_source::Db;

use super::index::item_outline;
use crate::decls::function_definition;
use crate::model::{Function, FunctionData, ItemData, Site, Source};

/// Where the function's body is written, or else what it is made for.
pub fn definition_site(db: &dyn Db, function: Function) -> Site {
    match *function {
        FunctionData::Entry(target, _) => definition_site(db, target),
        FunctionData::Declared(entity) => function_definition(db, entity, ()).unwrap_or(entity).site(db),
        _ => crate::function_info(db, function).site,
    }
}

/// It changes with edits above it. In a macro's expansion it is that of the macro's use.
pub fn position(db: &dyn Db, site: Site) -> Option<Position> {
    let all = source_positions(db, site.source, ());
    all.get(site.pos as usize).or(all.last()).copied()
}

#[salsa::tracked(returns(deref))]
fn source_positions(db: &dyn Db, source: Source, _: ()) -> Vec<Position> {
    let Some((outline, header)) = item_outline(db, source.item) else { return Vec::new() };
    let indices: Vec<u32> = match source.body {
        Some(body) => outline.bodies.get(body as usize).cloned().unwrap_or_default().collect(),
        None => {
            // Of each body, the head has the two braces.
            let starts = [outline.tokens.start].into_iter().chain(outline.bodies.iter().map(|it| it.end - 1));
            let ends = outline.bodies.iter().map(|it| it.start + 1).chain([outline.tokens.end]);
            starts.zip(ends).flat_map(|(start, end)| start..end).collect()
        }
    };
    let places = match (header, *source.item) {
        (Some(header), _) => preprocess::header_positions(db, header, &indices),
        (None, ItemData::User { unit, .. }) => preprocess::user_positions(db, unit, &indices),
        (None, ItemData::Header(..)) => unreachable!("a header's item is in a header"),
    };
    let (options, mut latest) = (source.item.options(), None);
    let mut mapped = |name: Symbol| match latest {
        Some((known, file)) if known == name => file,
        _ => latest.insert((name, options.debug.mapped(name.as_bytes()))).1,
    };
    places.into_iter().map(|(name, line, column)| Position { file: mapped(name), line, column }).collect()
}
