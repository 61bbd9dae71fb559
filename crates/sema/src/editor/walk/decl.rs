//! The walk through declarations outside blocks, function bodies and written types.

use kernc_hir::{self as hir, DeclId, DeclKind, Definition, Name, Specifiers, TemplateArg, TypeKind};
use kernc_source::Side;

use super::Walk;
use crate::checker::{Checker, CurrentFunction};
use crate::decls::{declared_type, function_target, is_method};
use crate::editor::identity::{first, in_owner, name_site, outside};
use crate::editor::{Kind, LocalName, Referent, Role};
use crate::items::{body_source, tokens, tree};
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

/// The class whose members a definition lists: as other declarations name it, if they can.
fn defined_class(cx: &mut Checker<'_>, definition: Entity) -> Entity {
    let Some(path) = &definition.decl(cx.db).name else { return definition };
    match cx.resolve_path(path, Want::Tag) {
        Resolved::Found(found)
            if let [Binding::Template(primary)] = found[..]
                && path.last.args.is_none() =>
        {
            primary
        }
        _ if cx.in_pattern => definition,
        _ => cx.tag_type(definition.decl).as_class().unwrap_or(definition),
    }
}

impl<'db> Walk<'db> {
    /// `written` is in the scope where it stands.
    pub(super) fn declaration(&mut self, written: Entity) {
        let (entity, decl, count) = (in_owner(self.db, written), written.decl(self.db), self.locals.len());
        let cx = &mut Checker::of(self.db, entity);
        decl.templates.iter().for_each(|head| self.template_params(cx, head));
        match &decl.kind {
            DeclKind::Value { .. } => self.value_declaration(entity),
            DeclKind::Class { body, .. } => {
                self.tag_name(cx, written.decl);
                body.iter().flat_map(|body| &body.bases).for_each(|base| self.written_type(cx, base.ty));
                let scope = Scope::of_class(defined_class(cx, entity));
                decl.members()
                    .iter()
                    .for_each(|&member| self.declaration(Entity::new(scope, written.source, member)));
            }
            DeclKind::Enum { underlying, enumerators, .. } => {
                self.tag_name(cx, written.decl);
                underlying.iter().for_each(|&ty| self.written_type(cx, ty));
                let of = if let TyKind::Enum(of) = *cx.tag_type(written.decl).kind() { of } else { entity };
                self.enumerators(cx, of, enumerators.as_deref().unwrap_or_default());
            }
            DeclKind::Typedef(_) | DeclKind::NamespaceAlias(_) => {
                self.declared_name(cx, entity);
                self.parts(cx, decl);
            }
            _ => self.parts(cx, decl),
        }
        self.attributes(cx, &decl.attributes);
        self.locals.truncate(count);
    }

    fn template_params(&mut self, cx: &mut Checker<'db>, params: &[DeclId]) {
        for &id in params {
            let decl = &cx.tree[id];
            self.parts(cx, decl);
            if let Some(name) = decl.identifier() {
                let (kind, site) = (Kind::TemplateParameter, cx.site(decl.pos));
                self.add_local(
                    LocalName { name, kind, site, decl: Some(id), ty: Ty::error(), block: None },
                    None,
                );
            }
        }
    }

    fn enumerators(&mut self, cx: &mut Checker<'db>, of: Entity, enumerators: &[DeclId]) {
        for &id in enumerators {
            let decl = &cx.tree[id];
            self.parts(cx, decl);
            decl.identifier()
                .into_iter()
                .for_each(|name| cx.names.declare(name, Binding::Enumerator { of, decl: id }));
            self.note(cx.site(decl.pos), Role::Definition, [Referent::Enumerator { of, decl: id }]);
        }
    }

    /// The name after `struct` or `enum`, which may be one that an earlier declaration has introduced.
    fn tag_name(&mut self, cx: &mut Checker<'db>, id: DeclId) {
        let decl = &cx.tree[id];
        let Some(path) = &decl.name else { return };
        self.path(cx, path, Want::Tag);
        if decl.declares_tag() && !decl.specifiers.intersects(Specifiers::FRIEND | Specifiers::INSTANTIATION)
        {
            let is_primary = decl.is_definition() && path.last.args.is_none();
            self.note(
                cx.site(path.last.pos),
                if is_primary { Role::Definition } else { Role::Declaration },
                [],
            );
        }
    }

    fn declared_name(&mut self, cx: &mut Checker<'db>, entity: Entity) {
        let decl = entity.decl(self.db);
        let Some(path) = &decl.name else { return };
        // The qualifiers are written outside the scope that they open.
        let around =
            if path.is_qualified() && decl.parent.is_none() { outside(self.db, entity) } else { cx.scope };
        cx.elsewhere(cx.source, around, |cx| self.qualifiers(cx, path));
        self.arguments(cx, path.last.args.as_deref().unwrap_or_default());
        if let Name::Conversion(to) = path.last.name {
            self.written_type(cx, to);
        }
        let Site { pos, .. } = name_site(self.db, entity);
        let is_only_declared = match decl.function_type(cx.tree) {
            Some(_) => !decl.is_definition(),
            None if decl.parent.is_some() => {
                decl.specifiers.contains(Specifiers::STATIC) && !decl.has_initializer()
            }
            None => decl.specifiers.contains(Specifiers::EXTERN) && !decl.has_initializer(),
        };
        if self.is_wanted(cx, pos) {
            self.offer_name(cx, path);
            let role = if is_only_declared { Role::Declaration } else { Role::Definition };
            self.note(cx.site(pos), role, [Referent::Entity(entity)]);
        }
    }

    /// A function, a variable or a field.
    pub(super) fn value_declaration(&mut self, entity: Entity) {
        let (db, decl) = (self.db, entity.decl(self.db));
        let cx = &mut Checker::of(db, entity);
        self.declared_name(cx, entity);
        let Some(written) = decl.function_type(cx.tree) else {
            self.declare_this(cx, entity, Qualifiers::empty());
            if decl.has_initializer() && cx.dialect.is_opencl_2() {
                let function = Function::intern(FunctionData::Initializer(first(db, entity).into()));
                cx.function = Some(current(function, Ty::void()));
            }
            return self.parts(cx, decl);
        };
        let DeclKind::Value { definition: Some(Definition::Body(body)), .. } = &decl.kind else {
            self.declare_this(cx, entity, written.qualifiers);
            return self.function_type(cx, written, |_, _| {});
        };
        let source = body_source(db, cx.site(body.pos));
        let holds_word = tokens(db, source).iter().any(|token| token.text == self.wanted);
        let function = Function::from(first(db, entity));
        let target = function_target(db, function);
        for side in [Side::Host, Side::Device].into_iter().filter(|&side| target.has_body_on(side)) {
            let cx = &mut Checker::of(db, entity);
            (cx.target, cx.side) = (target, side);
            self.declare_this(cx, function.entity(), written.qualifiers);
            self.function_type(cx, written, |walk, cx| {
                let body = if source == cx.source { Some(body) } else { tree(db, source).body.as_ref() };
                if let Some(body) = body.filter(|_| holds_word) {
                    let result = declared_type(db, entity, ())
                        .value
                        .as_function()
                        .map_or_else(Ty::error, |ty| ty.result);
                    (cx.source, cx.tree) = (source, tree(db, source));
                    cx.scope = Scope::intern(ScopeData::Block { parent: cx.scope, function });
                    cx.function = Some(current(function, result));
                    walk.body(cx, body, result);
                }
            });
        }
    }

    fn declare_this(&mut self, cx: &mut Checker<'db>, member: Entity, qualifiers: Qualifiers) {
        match member.scope.as_class().filter(|_| is_method(self.db, member)) {
            // Only a generic lambda's instantiation gets here. That lets it name what it has not captured.
            Some(class) if class.closure().is_some() => cx.unevaluated = true,
            Some(class) => {
                cx.this =
                    Some(cx.add_local(None, Ty::from(TyKind::Class(class)).qualified(qualifiers).pointer()))
            }
            None => {}
        }
    }

    pub(super) fn body(&mut self, cx: &mut Checker<'db>, body: &hir::Body, result: Ty) {
        let outer = (self.result, self.body_start, std::mem::take(&mut self.enclosing));
        (self.result, self.body_start) = (result, body.pos);
        body.member_inits.iter().for_each(|init| self.member_init(cx, init));
        self.statement(cx, body.block);
        (self.result, self.body_start, self.enclosing) = outer;
    }

    /// Everything in a declaration but its own name, its attributes, and its members or body.
    pub(super) fn parts(&mut self, cx: &mut Checker<'db>, decl: &hir::Decl) {
        match decl.kind {
            DeclKind::Value { ty, bit_width, .. } => {
                self.written_type(cx, ty);
                self.exprs(cx, bit_width);
                self.declared_value(cx, decl);
            }
            DeclKind::Typedef(ty) | DeclKind::FriendType(ty) => self.written_type(cx, ty),
            DeclKind::DeductionGuide(ty) => {
                decl.name.iter().for_each(|path| self.path(cx, path, Want::Type));
                self.written_type(cx, ty);
            }
            DeclKind::TypeParam { default } | DeclKind::TemplateParam { default, .. } => {
                default.into_iter().for_each(|ty| self.written_type(cx, ty))
            }
            DeclKind::Enumerator(value) => self.exprs(cx, value),
            DeclKind::StaticAssert { condition, .. } => self.expr(cx, condition),
            DeclKind::Using => decl.name.iter().for_each(|path| self.path(cx, path, Want::Any)),
            DeclKind::UsingDirective => decl.name.iter().for_each(|path| self.path(cx, path, Want::Type)),
            DeclKind::NamespaceAlias(ref path) => self.path(cx, path, Want::Type),
            _ => {}
        }
    }

    pub(super) fn declared_value(&mut self, cx: &mut Checker<'db>, decl: &hir::Decl) {
        if let DeclKind::Value { init: Some(init), .. } = &decl.kind {
            self.initializer(cx, init, &|cx| cx.type_of_decl(decl));
        }
    }

    pub(super) fn attributes(&mut self, cx: &mut Checker<'db>, attributes: &[hir::Attribute]) {
        attributes.iter().for_each(|attribute| self.arguments(cx, &attribute.args));
    }

    pub(super) fn arguments(&mut self, cx: &mut Checker<'db>, args: &[TemplateArg]) {
        for &arg in args {
            match arg {
                TemplateArg::Type(ty) => self.written_type(cx, ty),
                TemplateArg::Expr(expr) => self.expr(cx, expr),
            }
        }
    }

    /// `inside` runs with the parameters in scope.
    pub(super) fn function_type(
        &mut self,
        cx: &mut Checker<'db>,
        function: &hir::FunctionType,
        inside: impl FnOnce(&mut Self, &mut Checker<'db>),
    ) {
        function
            .result
            .filter(|_| !function.is_trailing)
            .into_iter()
            .for_each(|ty| self.written_type(cx, ty));
        self.scoped(cx, |walk, cx| {
            cx.declare_params(function);
            for &id in &function.params {
                let param = &cx.tree[id];
                walk.parts(cx, param);
                walk.attributes(cx, &param.attributes);
                param.identifier().into_iter().for_each(|name| walk.bind(cx, name, param.pos, Some(id)));
            }
            function
                .result
                .filter(|_| function.is_trailing)
                .into_iter()
                .for_each(|ty| walk.written_type(cx, ty));
            if let hir::Noexcept::If(condition) = function.noexcept {
                walk.expr(cx, condition);
            }
            inside(walk, cx);
        });
    }

    pub(super) fn written_type(&mut self, cx: &mut Checker<'db>, id: hir::TypeId) {
        let kind = &cx.tree[id].kind;
        match *kind {
            TypeKind::Named(ref path) => self.path(cx, path, Want::Type),
            // A definition is also among the declarations around it.
            TypeKind::Tag(decl) if !cx.tree[decl].is_definition() => self.tag_name(cx, decl),
            TypeKind::Decltype(expr) | TypeKind::Typeof(expr) => self.expr(cx, expr),
            TypeKind::Function(ref function) => return self.function_type(cx, function, |_, _| {}),
            TypeKind::Array { size, .. } => self.exprs(cx, size),
            TypeKind::Attributed(inner, ref attributes) => {
                self.attributes(cx, attributes);
                self.written_type(cx, inner);
            }
            TypeKind::Transform(_, inner)
            | TypeKind::Complex(inner)
            | TypeKind::Atomic(inner)
            | TypeKind::BlockPointer(inner)
            | TypeKind::Pipe(inner)
            | TypeKind::Pack(inner)
            | TypeKind::MemberPointer { class: inner, .. } => self.written_type(cx, inner),
            _ => {}
        }
        kind.derived_from().into_iter().for_each(|inner| self.written_type(cx, inner));
    }
}

fn current(function: Function, result: Ty) -> CurrentFunction {
    CurrentFunction { function, declared_result: result, result, is_kernel: false }
}
