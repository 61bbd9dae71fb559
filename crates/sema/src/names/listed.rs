//! Finds the declarations of a name within one item: by a scan, or in a long item by an index.

use kernc_hir::{DeclId, DeclKind, Specifiers, Tree};
use kernc_intern::Symbol;
use kernc_source::Db;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::decls::inherits_constructors;
use crate::items::tree;
use crate::model::Source;

/// With more declarations than any class of the C++ library has, an index pays.
const MAX_SCANNED: usize = 2048;

type Found = SmallVec<[DeclId; 2]>;

/// Some of an item's declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Among {
    All,
    Roots,
    /// A class's own scope: its members, the enumerators of its unscoped enums, and the members of its
    /// anonymous structs and unions.
    Members(DeclId),
}

impl Among {
    fn visit(self, tree: &Tree, is_wanted: &impl Fn(Symbol) -> bool, add: &mut impl FnMut(Symbol, DeclId)) {
        let name = |id: DeclId| tree[id].identifier().filter(|&name| is_wanted(name));
        let named = |id: DeclId| Some((name(id)?, id));
        let class = match self {
            Self::All => {
                return tree.decls.iter().filter_map(|(id, _)| named(id)).for_each(|it| add(it.0, it.1));
            }
            Self::Roots => {
                return tree.roots.iter().filter_map(|&id| named(id)).for_each(|it| add(it.0, it.1));
            }
            Self::Members(class) => class,
        };
        for &id in tree[class].members() {
            let member = &tree[id];
            match &member.kind {
                _ if member.specifiers.contains(Specifiers::FRIEND) => continue,
                DeclKind::DeductionGuide(_) => continue,
                DeclKind::Using if inherits_constructors(member) => continue,
                DeclKind::Class { body: None, is_standalone: false, .. }
                | DeclKind::Enum { enumerators: None, is_standalone: false, .. } => continue,
                DeclKind::Class { .. } if member.is_anonymous_record() => {
                    Self::Members(id).visit(tree, is_wanted, add)
                }
                DeclKind::Enum { scoped: false, enumerators: Some(enumerators), .. } => {
                    enumerators.iter().filter_map(|&id| named(id)).for_each(|it| add(it.0, it.1))
                }
                _ => {}
            }
            // A name with arguments is that of a specialization.
            if let Some(name) = name(id)
                && !member.is_constructor(tree)
                && member.name.as_ref().is_some_and(|path| path.last.args.is_none())
            {
                add(name, id);
            }
        }
    }

    pub fn scan(self, tree: &Tree, name: Symbol) -> Found {
        let mut found = Found::new();
        self.visit(tree, &|other| other == name, &mut |_, id| found.push(id));
        found
    }

    /// `tree` is that of `source`.
    pub fn named(self, db: &dyn Db, source: Source, tree: &Tree, name: Symbol) -> Found {
        if tree.decls.len() <= MAX_SCANNED {
            return self.scan(tree, name);
        }
        name_index(db, source, self).get(&name).cloned().unwrap_or_default()
    }
}

#[salsa::tracked]
fn name_index(db: &dyn Db, source: Source, among: Among) -> FxHashMap<Symbol, Found> {
    let mut index: FxHashMap<Symbol, Found> = FxHashMap::default();
    among.visit(tree(db, source), &|_| true, &mut |name, id| index.entry(name).or_default().push(id));
    index
}

/// The declarations that a class's own scope has for `name`.
pub(crate) fn members_named(tree: &Tree, class: DeclId, name: Symbol) -> Found {
    Among::Members(class).scan(tree, name)
}
