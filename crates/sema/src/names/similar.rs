//! Hints for a name that lookup does not find: one that is spelt much like it, or the header that it needs.

use kernc_builtins::Builtin;
use kernc_hir::{self as hir, DeclId, DeclKind, Pos, Specifiers};
use kernc_intern::Symbol;
use kernc_source::{closest, header_declaring};

use super::{Owner, Want, member_bindings, search_enclosing, search_namespace};
use crate::checker::Checker;
use crate::decls::{bases, class_definition, enum_definition};
use crate::items::names_in;
use crate::model::*;

/// For one body. Each takes a look at every name.
const MAX_HINTS: usize = 100;
const CXX20_KEYWORDS: [&str; 8] =
    ["char8_t", "co_await", "co_return", "co_yield", "concept", "consteval", "constinit", "requires"];

/// The namespaces that a search visits if it finds nothing.
pub(crate) fn visited(search: impl FnOnce(&dyn Fn(Namespace) -> Vec<()>) -> Vec<()>) -> Vec<Namespace> {
    let all = std::cell::RefCell::new(Vec::new());
    search(&|namespace| {
        all.borrow_mut().push(namespace);
        Vec::new()
    });
    all.into_inner()
}

/// The names in a class's or an enum's own scope, and some that it may lack.
pub(crate) fn member_names(tree: &hir::Tree, owner: DeclId, names: &mut Vec<Symbol>) {
    let members = match &tree[owner].kind {
        DeclKind::Enum { enumerators: Some(enumerators), .. } => enumerators,
        _ => tree[owner].members(),
    };
    for &id in members {
        let member = &tree[id];
        if member.is_anonymous_record() || matches!(member.kind, DeclKind::Enum { .. }) {
            member_names(tree, id, names);
        }
        let is_named = !member.is_constructor(tree) && !member.specifiers.contains(Specifiers::FRIEND);
        names.extend(member.identifier().filter(|_| is_named));
    }
}

impl Checker<'_> {
    /// How the error about `name` goes on. It reads whole indexes, so a body with this error is checked again
    /// after any change to them.
    pub fn hint(&self, owner: Owner, name: &str, want: Want, pos: Pos) -> String {
        // Nobody reads the errors of a failed substitution.
        if self.attempts > 0 || !self.source.item.is_user() || self.problem_count() > MAX_HINTS {
            return String::new();
        }
        if self.dialect.is_cxx() && CXX20_KEYWORDS.contains(&name) {
            return "; it is C++20, which kernc does not support".into();
        }
        let (std, symbol) = (Namespace::std(), Symbol::new(name));
        let in_std = format!("std::{name}");
        let header = match owner {
            _ if self.dialect.is_opencl() => None,
            Owner::Unqualified if self.dialect.is_cxx() && !self.lookup_in(std, symbol, want).is_empty() => {
                return format!("; did you mean '{in_std}'?");
            }
            Owner::Unqualified if self.enclosing_namespaces().contains(&std) => {
                header_declaring(name).or(header_declaring(&in_std))
            }
            Owner::Unqualified => header_declaring(name),
            Owner::Namespace(namespace) if namespace == std => header_declaring(&in_std),
            Owner::Namespace(_) | Owner::Type(_) => None,
        };
        if let Some(header) = header {
            return format!("; did you forget to include <{header}>?");
        }
        let mut near = self.similar_names(owner, name);
        near.retain(|&other| self.finds(owner, other, want, pos));
        closest(name, near.iter().map(|it| it.as_str()))
            .map_or_else(String::new, |it| format!("; did you mean '{it}'?"))
    }

    fn enclosing_namespaces(&self) -> Vec<Namespace> {
        visited(|visit| {
            search_enclosing(self.db, self.view(), self.scope.namespace(), self.names.directives(), visit)
        })
    }

    /// The nearest scopes come first. Some of the names may be out of reach.
    fn similar_names(&self, owner: Owner, word: &str) -> Vec<Symbol> {
        let is_similar = |name: &Symbol| closest(word, [name.as_str()]).is_some();
        let mut names = Vec::new();
        let namespaces = match owner {
            Owner::Type(ty) => {
                self.add_members(ty, &mut names);
                Vec::new()
            }
            Owner::Namespace(namespace) => {
                visited(|visit| search_namespace(self.db, self.view(), namespace, visit))
            }
            Owner::Unqualified => {
                names.extend(self.names.all());
                for scope in self.scope.ancestors() {
                    match &*scope {
                        ScopeData::Class(class) => self.add_members(TyKind::Class(*class).into(), &mut names),
                        ScopeData::Template { params, .. } => {
                            names.extend(params.iter().filter_map(|param| param.0))
                        }
                        _ => {}
                    }
                }
                self.enclosing_namespaces()
            }
        };
        let declared = namespaces.into_iter().flat_map(|it| names_in(self.db, self.view(), it));
        let mut declared: Vec<_> = declared.filter(|(name, _)| is_similar(name)).collect();
        declared.sort_unstable_by_key(|&(name, is_user)| (!is_user, name.as_str()));
        names.extend(declared.into_iter().map(|(name, _)| name));
        if matches!(owner, Owner::Unqualified) {
            names.extend(Builtin::names(self.dialect).iter().map(|name| Symbol::new(name)));
        }
        names.retain(is_similar);
        names
    }

    fn add_members(&self, ty: Ty, names: &mut Vec<Symbol>) {
        let definition = match *ty.kind() {
            TyKind::Enum(of) => Some(enum_definition(self.db, of)),
            TyKind::Class(class) => class_definition(self.db, class, ()).value,
            _ => None,
        };
        definition.into_iter().for_each(|it| member_names(it.tree(self.db), it.decl, names));
        for base in ty.as_class().into_iter().flat_map(|class| &bases(self.db, class, ()).value) {
            self.add_members(TyKind::Class(base.class).into(), names);
        }
    }

    fn finds(&self, owner: Owner, name: Symbol, want: Want, pos: Pos) -> bool {
        match owner {
            Owner::Unqualified if want == Want::Any && kernc_builtins::exists(name, self.dialect) => true,
            Owner::Unqualified => !self.lookup(name, want, pos).is_empty(),
            Owner::Namespace(namespace) => !self.lookup_in(namespace, name, want).is_empty(),
            Owner::Type(ty) => {
                ty.as_class().is_none_or(|class| !member_bindings(self.db, class, name, want).is_empty())
            }
        }
    }
}
