//! The declarations of a unit's own files as a tree, from their syntax alone.

use kernc_hir::{self as hir, DeclId, DeclKind, Definition, Pos, Specifiers};
use kernc_source::{Db, Location, Unit};

use super::Kind;
use super::identity::kind_of;
use super::written::Printer;
use crate::items::{body_source, is_system, item_namespace, location, user_items};
use crate::model::*;

pub struct Declaration {
    /// As it is written, so perhaps qualified.
    pub name: String,
    pub kind: Kind,
    pub text: String,
    /// Empty for a member.
    pub namespace: String,
    pub location: Location,
    /// Its first and last tokens. Of a member, its name and the end of its body.
    pub extent: [Location; 2],
    pub members: Vec<Declaration>,
}

/// A position past the end of any syntax stands for its last token.
const END: Pos = Pos::MAX / 2;

pub fn declarations(db: &dyn Db, unit: Unit) -> Vec<Declaration> {
    let mut all = Vec::new();
    for &item in user_items(db, unit).iter().filter(|&&item| !is_system(db, item, ())) {
        let source = item.head();
        let [Some(first), Some(last)] = [0, END].map(|pos| location(db, unit, Site { source, pos })) else {
            continue;
        };
        for declaration in listed(db, unit, source, &crate::items::tree(db, source).roots) {
            let (namespace, extent) = (item_namespace(db, item).display(), [first.clone(), last.clone()]);
            all.push(Declaration { namespace, extent, ..declaration });
        }
    }
    all
}

fn listed(db: &dyn Db, unit: Unit, source: Source, decls: &[DeclId]) -> Vec<Declaration> {
    let printer = Printer::new(db, source);
    let declaration = |&id: &DeclId| {
        let decl: &hir::Decl = &printer.tree[id];
        let is_listed = match decl.is_tag() {
            true => decl.is_definition(),
            false => {
                decl.name.is_some() && (decl.is_definition() || !decl.specifiers.contains(Specifiers::FRIEND))
            }
        };
        let kind = kind_of(decl, printer.tree, decl.parent.is_some()).filter(|_| is_listed)?;
        let at = location(db, unit, Site { source, pos: decl.pos })?;
        let members = match &decl.kind {
            DeclKind::Enum { enumerators: Some(enumerators), .. } => listed(db, unit, source, enumerators),
            _ => listed(db, unit, source, decl.members()),
        };
        let last = match &decl.kind {
            DeclKind::Value { definition: Some(Definition::Body(body)), .. } => location(
                db,
                unit,
                Site { source: body_source(db, Site { source, pos: body.pos }), pos: END },
            )?,
            _ => members.last().map_or(&at, |member| &member.extent[1]).clone(),
        };
        let name = Some(printer.name(decl)).filter(|name| !name.is_empty()).unwrap_or("(unnamed)".into());
        let (text, extent) = (printer.declaration(id), [at.clone(), last]);
        Some(Declaration { name, kind, text, namespace: String::new(), location: at, extent, members })
    };
    decls.iter().filter_map(declaration).collect()
}
