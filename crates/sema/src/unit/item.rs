//! Checks one of the user's items, whether or not anything uses it.

use kernc_hir::{DeclKind, Specifiers};
use kernc_source::{Db, Side};

use super::provides;
use crate::checker::{Checked, Checker};
use crate::decls::*;
use crate::items::{View, body_count, is_system, item_namespace, tree};
use crate::model::*;
use crate::names::access::Rights;
use crate::names::{Binding, Owner, Resolved, Want};
use crate::stmt::body;
use crate::templates::{explicit_specialization, specialized_function};

pub fn check_item(db: &dyn Db, item: Item) -> &[Problem] {
    let checked = item_roots(db, item, ());
    // Items are checked in parallel, which spares the one thread that later walks from them.
    for root in &checked.value {
        if let Addressable::Function(function) = *root {
            function_info(db, function);
        }
    }
    &checked.problems
}

/// What an item puts into the output even if nothing uses it.
#[salsa::tracked]
pub(super) fn item_roots(db: &dyn Db, item: Item, _: ()) -> Checked<Vec<Addressable>> {
    if is_system(db, item, ()) {
        return Checked::default();
    }
    let scope = Scope::from(item_namespace(db, item));
    let mut cx = Checker::new(db, item.head(), scope);
    let mut roots = Vec::new();
    for &decl in &cx.tree.roots {
        cx.check_declaration(Entity::new(scope, item.head(), decl), &mut roots);
    }
    // The bodies of templates are parsed too, though nothing may instantiate them.
    for source in (0..body_count(db, item)).map(Some).chain([None]).map(|body| Source { item, body }) {
        cx.body.problems.extend(
            tree(db, source)
                .errors
                .iter()
                .map(|(pos, message)| Problem::error(Site { source, pos: *pos }, message)),
        );
    }
    let order = |site: Site| (site.source.item == item, site.source.body, site.pos);
    cx.body.problems.sort_by_key(|problem| order(problem.site));
    cx.finish(roots)
}

impl<'db> Checker<'db> {
    /// Takes over all of a query's problems, as their owner.
    fn report<T>(&mut self, checked: &'db Checked<T>) -> &'db T {
        self.body.problems.extend_from_slice(&checked.problems);
        &checked.value
    }

    fn report_body(&mut self, function: Function, side: Side) {
        let body = body(self.db, function, side);
        self.body.problems.extend_from_slice(&body.problems);
        for &nested in &body.nested {
            let is_on_host = side == Side::Host && function_target(self.db, nested).has_body_on(side);
            self.report_body(nested, if is_on_host { Side::Host } else { Side::Device });
        }
    }

    fn check_declaration(&mut self, entity: Entity, roots: &mut Vec<Addressable>) {
        let (db, decl) = (self.db, entity.decl(self.db));
        if decl.templates.iter().any(|head| !head.is_empty()) {
            return self.check_pattern(entity);
        }
        match &decl.kind {
            DeclKind::Value { .. } => self.check_value_declaration(entity, roots),
            DeclKind::Typedef(_) => {
                let ty = *self.report(declared_type(db, entity, ()));
                self.report(validate_attributes(db, entity, ()));
                let first = redeclarations(db, entity, ()).value[0];
                let earlier = declared_type(db, first, ()).value;
                if ty != earlier && !ty.has_error() && !earlier.has_error() {
                    self.error(
                        decl.pos,
                        format!(
                            "typedef redefinition with different types ({} vs {})",
                            self.show(ty),
                            self.show(earlier)
                        ),
                    );
                    self.note(first.site(db), "previous definition is here");
                }
            }
            DeclKind::Class { .. } | DeclKind::Enum { .. }
                if decl.specifiers.contains(Specifiers::FRIEND) => {}
            DeclKind::Class { .. } | DeclKind::Enum { .. } => {
                let ty = self.elsewhere(entity.source, entity.scope, |cx| {
                    cx.with_rights(Rights::Unchecked, |cx| cx.tag_type(entity.decl))
                });
                self.check_tag_definition(ty, entity);
                let defines = decl.is_definition()
                    || (decl.specifiers & (Specifiers::INSTANTIATION | Specifiers::EXTERN)
                        == Specifiers::INSTANTIATION);
                // A second definition has been reported, and its members are not the class's.
                let is_its_own = |&class: &Entity| {
                    !decl.is_definition()
                        || class_definition(db, class, ())
                            .value
                            .is_some_and(|it| (it.source, it.decl) == (entity.source, entity.decl))
                };
                if let Some(class) = ty.as_class().filter(|_| defines).filter(is_its_own) {
                    self.check_members(class, decl.is_definition(), roots);
                }
            }
            DeclKind::Using
                if let Some(class) = entity.scope.as_class()
                    && inherits_constructors(decl) =>
            {
                self.report(checked_inherited_bases(db, class, ()));
            }
            DeclKind::Using | DeclKind::UsingDirective | DeclKind::NamespaceAlias(_) => {
                self.elsewhere(entity.source, entity.scope, |cx| _ = cx.import(decl))
            }
            DeclKind::StaticAssert { .. } => {
                let mut cx = Checker::of(db, entity);
                cx.check_assertion(decl);
                self.body.problems.extend(cx.finish(()).problems);
            }
            DeclKind::Asm(text) => roots.extend(self.check_file_asm(*text, decl.pos)),
            _ => {}
        }
    }

    /// Checks the class or enum `ty`, if `declaration` has a body for it.
    pub fn check_tag_definition(&mut self, ty: Ty, declaration: Entity) {
        let (db, decl) = (self.db, declaration.decl(self.db));
        let definition = match *ty.kind() {
            _ if !decl.is_definition() => return,
            TyKind::Class(class) => {
                self.report(class_layout(db, class, ()));
                if self.dialect.is_cxx() {
                    self.report(crate::classes::virtual_rules(db, class, ()));
                }
                class_definition(db, class, ()).value
            }
            TyKind::Enum(of) => {
                self.report(enumerators(db, of, ()));
                Some(enum_definition(db, of))
            }
            _ => return,
        };
        if let Some(other) =
            definition.filter(|other| (other.source, other.decl) != (declaration.source, declaration.decl))
        {
            self.redefinition(declaration, other);
        }
    }

    pub(super) fn redefinition(&mut self, declaration: Entity, earlier: Entity) {
        self.body.problems.push(Problem::error(
            declaration.site(self.db),
            format!("redefinition of '{}'", declaration.display(self.db)),
        ));
        self.note(earlier.site(self.db), "previous definition is here");
    }

    /// The members of a class that the item defines, or else explicitly instantiates.
    fn check_members(&mut self, class: Entity, is_definition: bool, roots: &mut Vec<Addressable>) {
        let db = self.db;
        let Some(definition) = class_definition(db, class, ()).value else { return };
        if !is_definition && layout(db, class).is_dynamic {
            roots.push(Addressable::Variable(Table::Virtual(class).variable(class.source.item)));
        }
        for &decl in definition.decl(db).members() {
            let member = Entity::new(Scope::of_class(class), definition.source, decl);
            let is_function = member.decl(db).function_type(member.tree(db)).is_some()
                && !member.is_template(db)
                && !member.decl(db).specifiers.contains(Specifiers::FRIEND);
            match is_definition {
                true => self.check_declaration(member, roots),
                false if is_function && !is_deleted(db, member.into()) => {
                    roots.push(Addressable::Function(member.into()))
                }
                false
                    if member.decl(db).specifiers.contains(Specifiers::STATIC)
                        && member.decl(db).function_type(member.tree(db)).is_none()
                        && !member.is_template(db) =>
                {
                    roots.extend(
                        variable_definition(db, member, ())
                            .value
                            .map(|_| Addressable::Variable(member.into())),
                    )
                }
                false => {}
            }
        }
    }

    /// The first declaration of what a declaration with a qualified name declares, and that
    /// declaration in its owner's scope.
    fn qualified_entity(&mut self, written: Entity) -> Option<(Entity, Entity)> {
        let (db, decl) = (self.db, written.decl(self.db));
        let path = decl.name.as_ref()?;
        let owner = self.with_rights(Rights::Unchecked, |cx| cx.resolve_owner(path));
        let (scope, candidates): (Scope, Vec<Entity>) = match owner {
            Owner::Type(ty) => {
                let class = ty.as_class().filter(|&class| self.require_definition(class, decl.pos))?;
                let (scope, definition) = (Scope::of_class(class), class_definition(db, class, ()).value?);
                let tree = definition.tree(db);
                let members = tree[definition.decl].members().iter();
                let namesakes = members.filter(|&&member| tree[member].identifier() == decl.identifier());
                (scope, namesakes.map(|&member| Entity::new(scope, definition.source, member)).collect())
            }
            Owner::Namespace(namespace) => {
                let Resolved::Found(found) = self.resolve_segment(owner, &path.last, Want::Any) else {
                    return None;
                };
                let entity = |binding| {
                    if let Binding::Function(entity) | Binding::Variable(entity) = binding {
                        Some(first_declaration(db, entity))
                    } else {
                        None
                    }
                };
                (namespace.into(), found.into_iter().filter_map(entity).collect())
            }
            Owner::Unqualified => return None,
        };
        let is_written = |other: &Entity| (other.source, other.decl) == (written.source, written.decl);
        let declaration =
            out_of_line(db, scope, View::around(written.source.item)).iter().map(|it| it.1).find(is_written);
        let declaration = declaration.unwrap_or_else(|| Entity::new(scope, written.source, written.decl));
        if declaration.template_params(db).is_some() || decl.specifiers.contains(Specifiers::INSTANTIATION) {
            return Some((declaration, declaration));
        }
        let first = candidates
            .into_iter()
            .find(|&candidate| redeclarations(db, candidate, ()).value.contains(&declaration));
        if first.is_none() && !self.report(declared_type(db, declaration, ())).has_error() {
            self.error(
                decl.pos,
                format!(
                    "out-of-line definition of '{}' does not match any declaration",
                    self.spell(&path.last)
                ),
            );
        }
        first.map(|first| (first, declaration))
    }

    fn check_value_declaration(&mut self, written: Entity, roots: &mut Vec<Addressable>) {
        let (db, decl) = (self.db, written.decl(self.db));
        let is_friend = decl.specifiers.contains(Specifiers::FRIEND);
        let found = match &decl.name {
            _ if is_friend && !decl.is_definition() => return,
            Some(path) if path.is_qualified() && decl.parent.is_none() => self.qualified_entity(written),
            _ => Some((first_declaration(db, written), written)),
        };
        let Some((mut entity, declaration)) = found else { return };
        let ty = *self.report(declared_type(db, declaration, ()));
        self.report(validate_attributes(db, declaration, ()));
        let is_instantiation = decl.specifiers.contains(Specifiers::INSTANTIATION);
        let is_specialization = declaration.template_params(db).is_some();
        if let Attributes { alias: Some(name), weakref: false, .. } =
            validate_attributes(db, declaration, ()).value
        {
            let is_function = ty.as_function().is_some();
            roots.push(if is_function {
                Addressable::Function(entity.into())
            } else {
                Addressable::Variable(entity.into())
            });
            roots.extend(super::directives::aliased(db, declaration, name));
        }
        if ty.as_function().is_none() {
            let is_field = decl.is_instance_member();
            if !is_field && !is_instantiation && !is_specialization {
                self.check_variable(entity, declaration, roots);
            }
            return;
        }
        if is_instantiation || is_specialization {
            let Some(function) = *self.report(specialized_function(db, declaration, ())) else { return };
            entity = function;
            self.check_constexpr_agrees(&explicit_specialization(db, function), declaration);
        } else {
            self.check_redeclaration(entity, declaration);
        }
        let function = Function::from(entity);
        self.check_function_rules(function, declaration);
        if is_instantiation && !decl.specifiers.contains(Specifiers::EXTERN) {
            roots.push(Addressable::Function(function));
        }
        if !decl.is_definition() || is_deleted(db, function) {
            return;
        }
        if let Some(other) = function_definition(db, entity, ())
            .filter(|other| (other.source, other.decl) != (declaration.source, declaration.decl))
        {
            // A definition that is wrong has been reported, and does not count.
            let is_kernel = |entity| declared_target(db, entity).map(|target| target == Target::Global);
            let is_other_kind = is_kernel(other).zip(is_kernel(declaration)).is_some_and(|(a, b)| a != b);
            if !declared_type(db, other, ()).problems.iter().any(Problem::is_error)
                && (!is_other_kind || is_specialization)
            {
                self.redefinition(declaration, other);
            }
            return;
        }
        if let ItemData::User { unit, .. } = *written.source.item {
            for side in [Side::Host, Side::Device] {
                if function_target(db, function).has_body_on(side)
                    && provides(db, unit, side)
                    && synthesized_kind(db, function).is_none()
                {
                    self.report_body(function, side);
                }
            }
        }
        let attributes = &function_attributes(db, entity, ()).value;
        let is_exported = matches!(function_linkage(db, function), Linkage::External | Linkage::Weak);
        if is_exported
            || attributes.used
            || attributes.is_kernel
            || attributes.constructor.or(attributes.destructor).is_some()
        {
            roots.push(Addressable::Function(function));
        }
    }

    fn check_variable(&mut self, variable: Entity, declaration: Entity, roots: &mut Vec<Addressable>) {
        let db = self.db;
        self.check_redeclaration(variable, declaration);
        self.check_variable_rules(declaration);
        let Some(definition) = variable_definition(db, variable, ()).value else { return };
        // C alone has tentative definitions.
        let defines = |entity: Entity| {
            let decl = entity.decl(db);
            let is_plain = self.dialect.is_cxx()
                && decl.parent.is_none()
                && !entity.scope.is_instantiated()
                && entity.scope.as_class().is_none();
            decl.has_initializer()
                || (is_plain && !decl.specifiers.intersects(Specifiers::EXTERN | Specifiers::EXTERN_C))
        };
        if definition != declaration && defines(declaration) && defines(definition) {
            let all = &redeclarations(db, variable, ()).value;
            let is_earlier = all.iter().position(|&other| other == declaration)
                < all.iter().position(|&other| other == definition);
            return if is_earlier {
                self.redefinition(definition, declaration)
            } else {
                self.redefinition(declaration, definition)
            };
        }
        let initial = self.report(checked_initial_value(db, variable, ()));
        let info = variable_info(db, variable.into());
        let is_named_by_host = info.storage == Storage::Device && self.dialect.is_cuda();
        if matches!(info.linkage, Linkage::External | Linkage::Weak)
            || initial.is_dynamic
            || is_named_by_host
            || variable_attributes(db, variable).used
        {
            roots.push(Addressable::Variable(variable.into()));
        }
    }
}
