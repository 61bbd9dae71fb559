//! Tells the parser which names are types and templates.
//!
//! It reads only the outline and the syntax of earlier items, never a type. A template stands for
//! all of its specializations. So parsing cannot depend on an instantiation that needs the parse.

use std::cell::{Cell, RefCell};

use kernc_hir::{self as hir, DeclId, DeclKind, Definition, Name, NameClass, Pos, Tree, TypeKind};
use kernc_intern::Symbol;
use kernc_outline::NameKind;
use kernc_source::Db;
use rustc_hash::FxHashMap;

use super::{Declared, View, attached, declared, item_namespace, tree};
use crate::model::{Item, Namespace};
use crate::names::{builtin_type, is_declared_outside, search_enclosing, search_namespace};

/// How many typedefs and bases one question may follow. Only a cycle among them needs more.
const MAX_STEPS: u32 = 2000;

/// A declaration in an item's head.
#[derive(Clone, Copy)]
struct Place {
    item: Item,
    decl: DeclId,
}

#[derive(Clone, Copy)]
enum Found {
    Namespace(Namespace),
    /// At namespace scope, where the outline alone tells the class.
    Outlined(Item, Symbol, NameClass),
    Declared(Place, NameClass),
    Other(NameClass),
}

impl Found {
    fn class(self) -> NameClass {
        match self {
            Found::Namespace(_) => NameClass::Namespace,
            Found::Outlined(_, _, class) | Found::Declared(_, class) | Found::Other(class) => class,
        }
    }
}

pub(super) struct SyntacticOracle<'db> {
    db: &'db dyn Db,
    item: Item,
    /// Whether the item's own head is what is being parsed, and so cannot be read.
    parsing_head: bool,
    /// The function whose body is being parsed.
    function: Option<DeclId>,
    steps: Cell<u32>,
    plain_names: RefCell<FxHashMap<Symbol, NameClass>>,
}

impl hir::Oracle for SyntacticOracle<'_> {
    fn classify(&self, global: bool, path: &[Symbol]) -> NameClass {
        self.steps.set(0);
        let classify = || {
            self.path(self.item, self.function, global, path, false).map_or(NameClass::Unknown, Found::class)
        };
        match *path {
            [name] if !global => *self.plain_names.borrow_mut().entry(name).or_insert_with(classify),
            _ => classify(),
        }
    }
}

fn class_of(decl: &hir::Decl) -> NameClass {
    match (&decl.kind, decl.templates.is_empty()) {
        (
            DeclKind::Typedef(_)
            | DeclKind::Class { .. }
            | DeclKind::Enum { .. }
            | DeclKind::TypeParam { .. },
            true,
        ) => NameClass::Type,
        (DeclKind::Typedef(_) | DeclKind::Class { .. } | DeclKind::TemplateParam { .. }, _) => {
            NameClass::TypeTemplate
        }
        (_, true) => NameClass::Value,
        (_, false) => NameClass::ValueTemplate,
    }
}

fn identifiers<'a>(segments: impl Iterator<Item = &'a hir::Segment>) -> Option<Vec<Symbol>> {
    segments
        .map(|segment| if let Name::Identifier(name) = segment.name { Some(name) } else { None })
        .collect()
}

/// The one that decides among namesakes: a function or variable hides a class.
fn strongest(found: impl IntoIterator<Item = Found>, as_scope: bool) -> Option<Found> {
    let strength = |found: &Found| match found.class() {
        NameClass::ValueTemplate if !as_scope => 0,
        NameClass::Value if !as_scope => 1,
        NameClass::TypeTemplate => 2,
        NameClass::Type | NameClass::Namespace => 3,
        _ => 4,
    };
    found.into_iter().min_by_key(strength)
}

impl<'db> SyntacticOracle<'db> {
    pub fn for_item(db: &'db dyn Db, item: Item) -> Self {
        Self {
            db,
            item,
            parsing_head: true,
            function: None,
            steps: Cell::new(0),
            plain_names: RefCell::default(),
        }
    }

    /// For the body whose place in the item's head is `pos`.
    pub fn for_body(db: &'db dyn Db, item: Item, pos: Option<Pos>) -> Self {
        let function = tree(db, item.head()).decls.iter().find_map(|(id, decl)| match &decl.kind {
            DeclKind::Value { definition: Some(Definition::Body(body)), .. } if Some(body.pos) == pos => {
                Some(id)
            }
            _ => None,
        });
        Self { parsing_head: false, function, ..Self::for_item(db, item) }
    }

    fn tree(&self, item: Item) -> &'db Tree {
        tree(self.db, item.head())
    }

    /// Looks a path up from inside `within`, or from `item` itself.
    fn path(
        &self,
        item: Item,
        within: Option<DeclId>,
        global: bool,
        path: &[Symbol],
        as_scope: bool,
    ) -> Option<Found> {
        let (&first, rest) = path.split_first()?;
        let first_as_scope = as_scope || !rest.is_empty();
        let mut found = match global {
            true => self.member(item, Found::Namespace(Namespace::global()), first, first_as_scope),
            false => self.unqualified(item, within, first, first_as_scope),
        }?;
        for (index, &name) in rest.iter().enumerate() {
            found = self.member(item, found, name, as_scope || index + 1 < rest.len())?;
        }
        Some(found)
    }

    fn written_path(
        &self,
        item: Item,
        within: Option<DeclId>,
        path: &hir::Path,
        as_scope: bool,
    ) -> Option<Found> {
        self.path(
            item,
            within,
            path.global,
            &identifiers(path.qualifiers.iter().chain([&path.last]))?,
            as_scope,
        )
    }

    fn unqualified(&self, item: Item, within: Option<DeclId>, name: Symbol, as_scope: bool) -> Option<Found> {
        let (item, within, namespace) = match within {
            Some(decl) => match self.inside(Place { item, decl }, name, as_scope) {
                Ok(found) => return Some(found),
                Err(namespace) => (item, within, namespace),
            },
            None => (item, None, item_namespace(self.db, item)),
        };
        let view = View::At(item);
        let found = search_enclosing(self.db, view, namespace, Vec::new(), |ns| {
            self.in_namespace(item, within, ns, name)
        });
        let builtin = || match name == kernc_intern::sym!("__type_pack_element") {
            true => Some(Found::Other(NameClass::TypeTemplate)),
            false => builtin_type(name, item.options().dialect).map(|_| Found::Other(NameClass::Type)),
        };
        strongest(found, as_scope).or_else(builtin)
    }

    /// Searches the parameters and classes around a declaration. Fails with the namespace to go on in.
    fn inside(
        &self,
        Place { item, decl: id }: Place,
        name: Symbol,
        as_scope: bool,
    ) -> Result<Found, Namespace> {
        let tree = self.tree(item);
        let decl = &tree[id];
        let function = decl.function_type(tree).map_or(&[][..], |function| &function.params);
        let mut params = function.iter().chain(decl.templates.iter().flatten()).map(|&param| &tree[param]);
        if let Some(param) = params.find(|param| param.identifier() == Some(name)) {
            return Ok(Found::Other(class_of(param)));
        }
        self.step().ok_or_else(Namespace::global)?;
        let owner = match (decl.parent, &decl.name) {
            (Some(parent), _) => Some(Found::Declared(Place { item, decl: parent }, NameClass::Type)),
            (None, Some(path)) if !matches!(decl.kind, DeclKind::Using) => {
                identifiers(path.qualifiers.iter())
                    .and_then(|qualifiers| self.path(item, None, path.global, &qualifiers, true))
                    .and_then(|owner| self.scope(owner))
            }
            _ => None,
        };
        match owner {
            Some(Found::Declared(class, _)) => {
                let member = match decl.parent {
                    Some(_) => self.class_member(class, name, as_scope),
                    None => self.member_of_any_form(item, class, name, as_scope),
                };
                member.map_or_else(|| self.inside(class, name, as_scope), Ok)
            }
            Some(Found::Namespace(namespace)) => Err(namespace),
            _ => Err(item_namespace(self.db, item)),
        }
    }

    fn in_namespace(
        &self,
        from: Item,
        within: Option<DeclId>,
        namespace: Namespace,
        name: Symbol,
    ) -> Vec<Found> {
        let is_cxx = from.options().dialect.is_cxx();
        let all = declared(self.db, View::At(from), namespace, name);
        let has_tag = all
            .iter()
            .any(|it| matches!(*it, Declared::Item { kind: NameKind::Tag, item, .. } if item != self.item));
        let classify = |declared: &Declared| {
            let (item, kind, is_template) = match *declared {
                Declared::Namespace(namespace) => return Some(Found::Namespace(namespace)),
                Declared::Item { item, kind, is_template } => (item, kind, is_template),
            };
            let class = match kind {
                // The parser knows what the tokens before it declare.
                _ if item == self.item && self.parsing_head && kind != NameKind::TagMention => return None,
                NameKind::Using | NameKind::NamespaceAlias if item == from && within.is_none() => {
                    return None;
                }
                NameKind::Using | NameKind::NamespaceAlias => {
                    let tree = self.tree(item);
                    let decl = tree
                        .roots
                        .iter()
                        .map(|&id| &tree[id])
                        .find(|decl| decl.identifier() == Some(name))?;
                    let path = if let DeclKind::NamespaceAlias(path) = &decl.kind {
                        path
                    } else {
                        decl.name.as_ref()?
                    };
                    return self.written_path(item, None, path, false);
                }
                NameKind::TagMention if has_tag || (is_cxx && is_declared_outside(self.db, item, name)) => {
                    return None;
                }
                NameKind::Value if is_template => NameClass::ValueTemplate,
                NameKind::Value => NameClass::Value,
                NameKind::Tag | NameKind::TagMention if !is_cxx => return None,
                NameKind::Tag | NameKind::Typedef if is_template => NameClass::TypeTemplate,
                _ => NameClass::Type,
            };
            Some(Found::Outlined(item, name, class))
        };
        // The last declaration of a class is the likeliest to be its definition.
        let mut found: Vec<_> = all.iter().rev().filter_map(classify).collect();
        if found.len() > 1 {
            found.sort_by_key(
                |&found| !matches!(found, Found::Outlined(item, ..) if self.defines_class(item, found)),
            );
        }
        found
    }

    /// A quick guess that needs no parse.
    fn defines_class(&self, item: Item, found: Found) -> bool {
        matches!(found.class(), NameClass::Type | NameClass::TypeTemplate)
            && super::tokens(self.db, item.head())
                .iter()
                .any(|token| token.kind == kernc_source::TokenKind::LBrace)
    }

    fn member(&self, from: Item, owner: Found, name: Symbol, as_scope: bool) -> Option<Found> {
        match self.scope(owner)? {
            Found::Namespace(namespace) => {
                let in_namespace = |namespace| self.in_namespace(from, None, namespace, name);
                strongest(search_namespace(self.db, View::At(from), namespace, in_namespace), as_scope)
            }
            Found::Declared(class, _) => self.member_of_any_form(from, class, name, as_scope),
            _ => None,
        }
    }

    /// A member of a class, or of the first of its specializations that has one.
    fn member_of_any_form(&self, from: Item, class: Place, name: Symbol, as_scope: bool) -> Option<Found> {
        let decl = &self.tree(class.item)[class.decl];
        self.class_member(class, name, as_scope).or_else(|| {
            let template = decl.identifier().filter(|_| !decl.templates.is_empty())?;
            let items = attached(self.db, View::At(from), template, NameKind::Specialization);
            let mut earlier = items.iter().filter(|&&item| item != from && item != self.item);
            earlier.find_map(|&item| {
                self.class_member(Place { item, decl: *self.tree(item).roots.first()? }, name, as_scope)
            })
        })
    }

    fn step(&self) -> Option<()> {
        (self.steps.replace(self.steps.get() + 1) < MAX_STEPS).then_some(())
    }

    /// The namespace, class or enum behind any typedefs.
    fn scope(&self, found: Found) -> Option<Found> {
        self.step()?;
        let place = match found {
            Found::Outlined(item, ..) if item == self.item && self.parsing_head => return None,
            Found::Outlined(item, name, _) => {
                let tree = self.tree(item);
                Place { item, decl: *tree.roots.iter().find(|&&id| tree[id].identifier() == Some(name))? }
            }
            Found::Declared(place, _) => place,
            Found::Namespace(_) => return Some(found),
            Found::Other(_) => return None,
        };
        match self.tree(place.item)[place.decl].kind {
            DeclKind::Typedef(ty) => self.scope(self.written_type(place, ty)?),
            _ => Some(Found::Declared(place, NameClass::Type)),
        }
    }

    fn written_type(&self, from: Place, ty: hir::TypeId) -> Option<Found> {
        match &self.tree(from.item)[ty].kind {
            TypeKind::Named(path) => self.written_path(from.item, Some(from.decl), path, true),
            TypeKind::Tag(decl) => Some(Found::Declared(Place { decl: *decl, ..from }, NameClass::Type)),
            TypeKind::Qualified(inner, _) => self.written_type(from, *inner),
            _ => None,
        }
    }

    fn class_member(&self, class: Place, name: Symbol, as_scope: bool) -> Option<Found> {
        let tree = self.tree(class.item);
        let own = &tree[class.decl];
        self.step()?;
        let DeclKind::Class { body: Some(body), .. } = &own.kind else {
            return matches!(own.kind, DeclKind::Enum { .. }).then_some(Found::Other(NameClass::Value));
        };
        if own.identifier() == Some(name) {
            return Some(Found::Declared(class, class_of(own)));
        }
        let named = |decl: DeclId| match (&tree[decl].kind, &tree[decl].name) {
            (DeclKind::Using, Some(path)) => self.written_path(class.item, Some(class.decl), path, as_scope),
            _ => Some(Found::Declared(Place { decl, ..class }, class_of(&tree[decl]))),
        };
        let members = crate::names::members_named(tree, class.decl, name).into_iter().filter_map(named);
        let in_base = |base: &hir::Base| match self.scope(self.written_type(class, base.ty)?)? {
            Found::Declared(base, _) if (base.item, base.decl) == (class.item, class.decl) => None,
            Found::Declared(base, _) => self.class_member(base, name, as_scope),
            _ => None,
        };
        strongest(members, as_scope).or_else(|| body.bases.iter().find_map(in_base))
    }
}
