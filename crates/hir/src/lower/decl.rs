//! Declarations, classes and enums.

use kernc_intern::sym;
use kernc_syntax::{AstNode, SyntaxKind, T, ast};

use super::Lowering;
use super::specifiers::{Specified, specifier};
use super::ty::Declared;
use crate::{
    Access, Base, Body, ClassBody, ClassKey, Decl, DeclId, DeclKind, Definition, ExprKind, Initializer,
    MemberInit, Name, Path, Pos, Specifiers, TypeId, TypeKind,
};

/// What comes before a declaration proper: `template <...>` and `extern "C"`.
#[derive(Default)]
pub(super) struct Prefix {
    templates: Vec<Vec<DeclId>>,
    specifiers: Specifiers,
}

/// `start` is the declaration's first token.
pub(super) fn new_decl(kind: DeclKind, name: Option<Path>, start: Pos) -> Decl {
    Decl {
        kind,
        pos: name.as_ref().map_or(start, |name| name.last.pos),
        name,
        specifiers: Specifiers::empty(),
        attributes: Vec::new(),
        templates: Vec::new(),
        parent: None,
        access: Access::Public,
    }
}

fn access(kind: SyntaxKind) -> Access {
    match kind {
        T![private] => Access::Private,
        T![protected] => Access::Protected,
        _ => Access::Public,
    }
}

impl Prefix {
    fn apply(&self, decl: &mut Decl) {
        decl.templates.clone_from(&self.templates);
        decl.specifiers |= self.specifiers;
    }
}

impl Lowering<'_> {
    pub(super) fn decl(&mut self, node: ast::Decl, mut prefix: Prefix, out: &mut Vec<DeclId>) {
        let inner = match node {
            ast::Decl::SimpleDecl(node) => {
                return self.simple_decl(
                    node.specifiers(),
                    node.init_declarators(),
                    node.pos(),
                    &prefix,
                    out,
                );
            }
            ast::Decl::TemplateDecl(template) => {
                match template.template_params() {
                    Some(params) => prefix.templates.push(self.template_params(params)),
                    None => prefix.specifiers |= Specifiers::INSTANTIATION,
                }
                if template.is_extern().is_some() {
                    prefix.specifiers |= Specifiers::EXTERN;
                }
                template.decl()
            }
            ast::Decl::LinkageDecl(linkage) => {
                match linkage.language().map(|leaf| self.text(leaf).as_str()) {
                    Some("\"C\"") => prefix.specifiers |= Specifiers::EXTERN_C,
                    Some("\"C++\"") => prefix.specifiers |= Specifiers::EXTERN_CXX,
                    _ => self.error(linkage.pos() + 1, "unknown linkage language"),
                }
                linkage.decl()
            }
            ast::Decl::UsingDecl(using) => {
                for declarator in using.using_declarators() {
                    let Some(name) = self.optional_path(declarator.path()) else { continue };
                    let mut decl = new_decl(DeclKind::Using, Some(name), using.pos());
                    decl.specifiers.set(Specifiers::PACK, declarator.pack().is_some());
                    self.attributes_of(declarator, &mut decl.attributes);
                    out.push(self.tree.decls.alloc(decl));
                }
                None
            }
            _ => {
                if let Some(mut decl) = self.single_decl(node) {
                    prefix.apply(&mut decl);
                    out.push(self.tree.decls.alloc(decl));
                }
                None
            }
        };
        if let Some(inner) = inner {
            self.decl(inner, prefix, out);
        }
    }

    /// The declarations that have no list of declarators.
    fn single_decl(&mut self, node: ast::Decl) -> Option<Decl> {
        let mut attributes = Vec::new();
        self.attributes_of(node, &mut attributes);
        let (kind, name) = match node {
            ast::Decl::AliasDecl(alias) => {
                let ty = self.bare_type_name(alias.type_name(), alias.pos(), &mut attributes);
                (DeclKind::Typedef(ty), Some(self.path(alias.path()?)?))
            }
            ast::Decl::UsingDirective(using) => (DeclKind::UsingDirective, Some(self.path(using.path()?)?)),
            ast::Decl::NamespaceAlias(alias) => {
                (DeclKind::NamespaceAlias(self.path(alias.target()?)?), Some(self.path(alias.path()?)?))
            }
            ast::Decl::StaticAssert(assertion) => {
                let condition = self.child_expr(assertion.expr(), assertion);
                (
                    DeclKind::StaticAssert {
                        condition,
                        message: assertion.message().map(|it| self.expr(it)),
                    },
                    None,
                )
            }
            ast::Decl::AsmDecl(asm) => (DeclKind::Asm(self.expr(asm.expr()?)), None),
            _ => return None,
        };
        Some(Decl { attributes, ..new_decl(kind, name, node.pos()) })
    }

    fn template_params(&mut self, node: ast::TemplateParams) -> Vec<DeclId> {
        let lower = |param| match param {
            ast::TemplateParam::Param(param) => {
                let param = self.param(param);
                if let DeclKind::Value { ty, .. } = self.tree[param].kind {
                    self.allow_auto(ty);
                }
                param
            }
            ast::TemplateParam::TypeParam(param) => {
                let params = param.template_params().map(|params| self.template_params(params));
                let default = param.type_name().map(|ty| self.type_name(Some(ty), ty.pos()));
                let kind = match params {
                    Some(params) => DeclKind::TemplateParam { params, default },
                    None => DeclKind::TypeParam { default },
                };
                let mut decl = new_decl(kind, self.optional_path(param.path()), param.pos());
                decl.specifiers.set(Specifiers::PACK, param.pack().is_some());
                self.tree.decls.alloc(decl)
            }
        };
        node.template_params().map(lower).collect()
    }

    pub(super) fn simple_decl<'t>(
        &mut self,
        specifiers: Option<ast::Specifiers>,
        declarators: impl Iterator<Item = ast::InitDeclarator<'t>>,
        start: Pos,
        prefix: &Prefix,
        out: &mut Vec<DeclId>,
    ) {
        let specified = self.specifiers(specifiers, start);
        let mut declarators = declarators.peekable();
        let is_alone = declarators.peek().is_none();
        if let Some(tag) = specified.tag {
            self.complete_tag(tag, &specified, prefix, is_alone);
            out.push(tag);
        } else if let Some(ty) =
            specified.ty.filter(|_| is_alone && specified.specifiers.contains(Specifiers::FRIEND))
        {
            let decl =
                Decl { specifiers: specified.specifiers, ..new_decl(DeclKind::FriendType(ty), None, start) };
            out.push(self.tree.decls.alloc(decl));
        }
        for declarator in declarators {
            if let Some(mut decl) = self.init_declarator(declarator, &specified, start) {
                prefix.apply(&mut decl);
                out.push(self.tree.decls.alloc(decl));
            }
        }
    }

    /// Gives a class or an enum what the declaration around it says of it.
    fn complete_tag(&mut self, tag: DeclId, specified: &Specified, prefix: &Prefix, is_alone: bool) {
        let decl = &mut self.tree.decls[tag];
        let (is_defined, is_standalone) = match &mut decl.kind {
            DeclKind::Class { body, is_standalone, .. } => (body.is_some(), is_standalone),
            DeclKind::Enum { enumerators, is_standalone, .. } => (enumerators.is_some(), is_standalone),
            _ => return,
        };
        *is_standalone = is_alone;
        if is_alone || is_defined {
            prefix.apply(decl);
        }
        if is_alone {
            decl.specifiers |= specified.specifiers;
            decl.attributes.extend_from_slice(&specified.attributes);
        }
    }

    /// `None` if the name is missing where one is needed.
    fn init_declarator(
        &mut self,
        node: ast::InitDeclarator,
        specified: &Specified,
        start: Pos,
    ) -> Option<Decl> {
        let mut declared = Declared { attributes: specified.attributes.clone(), ..Declared::default() };
        let ty = self.declarator(node.declarator(), specified.ty, &mut declared);
        let ty = self.or_error(ty, start);
        if !specified.is_typedef && (self.dialect.is_cxx() || node.initializer().is_some()) {
            self.allow_auto(ty);
        }
        self.attributes_of(node, &mut declared.attributes);
        let bit_width = node.width().map(|width| self.expr(width));
        let has_bindings = || node.declarator().is_some_and(|it| it.binding_list().is_some());
        if declared.name.is_none() && bit_width.is_none() && !has_bindings() {
            return None;
        }
        let mut init = node.initializer().map(|init| self.initializer(init));
        let definition = self.definition(node, ty, &mut init);
        let is_guide = specified.ty.is_none()
            && matches!(&self.tree[ty].kind, TypeKind::Function(function) if function.is_trailing)
            && declared.name.as_ref().is_some_and(|name| matches!(name.last.name, Name::Identifier(_)));
        let kind = if specified.is_typedef {
            if init.is_some() || definition.is_some() {
                self.error(node.pos(), "illegal initializer (only variables can be initialized)");
            }
            DeclKind::Typedef(ty)
        } else if is_guide {
            DeclKind::DeductionGuide(ty)
        } else {
            DeclKind::Value { ty, init, bit_width, definition }
        };
        let specifiers =
            node.syntax().leaves().fold(specified.specifiers, |all, leaf| all | specifier(leaf.kind));
        Some(Decl { specifiers, attributes: declared.attributes, ..new_decl(kind, declared.name, start) })
    }

    /// Takes `init` if it is the `= 0` of a function.
    fn definition(
        &mut self,
        node: ast::InitDeclarator,
        ty: TypeId,
        init: &mut Option<Initializer>,
    ) -> Option<Definition> {
        let TypeKind::Function(function) = &self.tree[ty].kind else { return None };
        if let Some(body) = node.function_body() {
            if !function.has_prototype {
                self.type_old_parameters(node, &function.params.clone());
            }
            return Some(Definition::Body(self.body(body)));
        }
        if let Some(special) = node.special() {
            return Some(if special.kind == T![default] { Definition::Default } else { Definition::Delete });
        }
        let zero = ExprKind::Number(sym!("0"));
        let is_pure =
            |init: &mut Initializer| matches!(*init, Initializer::Copy(it) if self.tree[it].kind == zero);
        init.take_if(|init| self.dialect.is_cxx() && is_pure(init)).map(|_| Definition::Pure)
    }

    /// Gives the parameters of a K&R definition the types that are declared before its body.
    fn type_old_parameters(&mut self, node: ast::InitDeclarator, params: &[DeclId]) {
        let mut decls = Vec::new();
        for decl in node.simple_decls() {
            self.decl(ast::Decl::SimpleDecl(decl), Prefix::default(), &mut decls);
        }
        for decl in decls {
            let name_of = |decl: DeclId| self.tree[decl].name.as_ref().and_then(Path::as_plain);
            let (DeclKind::Value { .. }, Some(name)) = (&self.tree[decl].kind, name_of(decl)) else {
                continue;
            };
            match params.iter().find(|&&param| name_of(param) == Some(name)) {
                _ if self.tree[decl].has_initializer() => {
                    self.error(self.tree[decl].pos, format!("parameter '{name}' cannot be initialized"));
                }
                Some(&param) => self.tree.decls[param] = self.tree[decl].clone(),
                None => self.error(self.tree[decl].pos, format!("parameter named '{name}' is missing")),
            }
        }
    }

    pub(super) fn initializer(&mut self, node: ast::Initializer) -> Initializer {
        match node {
            ast::Initializer::CopyInit(init) => Initializer::Copy(self.child_expr(init.expr(), init)),
            ast::Initializer::ArgList(args) => Initializer::Parens(self.exprs(args.exprs())),
            ast::Initializer::InitList(list) => Initializer::Braces(self.expr(ast::Expr::InitList(list))),
        }
    }

    pub(super) fn body(&mut self, node: ast::FunctionBody) -> Body {
        let member_init = |init: ast::MemberInit| {
            let (name, is_pack) = (self.path(init.path()?)?, init.pack().is_some());
            Some(MemberInit { name, init: self.initializer(init.initializer()?), is_pack })
        };
        let member_inits = node.member_inits().filter_map(member_init).collect();
        let mut block = self.child_block(node.block(), node);
        if node.is_try().is_some() {
            let kind = self.try_block(block, node.handlers());
            block = self.add_stmt(kind, node.pos());
        }
        Body { pos: node.pos(), member_inits, block }
    }

    pub(super) fn class(&mut self, node: ast::Class) -> DeclId {
        let (key, default) = match node.key().map(|key| key.kind) {
            Some(T![class]) => (ClassKey::Class, Access::Private),
            Some(T![union]) => (ClassKey::Union, Access::Public),
            _ => (ClassKey::Struct, Access::Public),
        };
        let name = self.optional_path(node.path());
        let body = node.member_list().map(|list| ClassBody {
            bases: node.bases().filter_map(|base| self.base(base, default)).collect(),
            members: self.members(list, default),
            pack: self.tokens.get(list.pos() as usize).map_or(0, |brace| brace.pack),
        });
        let members = body.as_ref().map(|body| body.members.clone());
        let mut decl = new_decl(DeclKind::Class { key, body, is_standalone: false }, name, node.pos());
        decl.specifiers.set(Specifiers::FINAL, node.is_final().is_some());
        self.attributes_of(node, &mut decl.attributes);
        self.add_parent(decl, members)
    }

    fn add_parent(&mut self, decl: Decl, children: Option<Vec<DeclId>>) -> DeclId {
        let parent = self.tree.decls.alloc(decl);
        for child in children.into_iter().flatten() {
            self.tree.decls[child].parent = Some(parent);
        }
        parent
    }

    fn base(&mut self, node: ast::Base, default: Access) -> Option<Base> {
        let mut ty = self.named_type(node.path()?);
        if node.pack().is_some() {
            ty = self.add_type(TypeKind::Pack(ty), self.tree[ty].pos);
        }
        let access = node.access().map_or(default, |leaf| access(leaf.kind));
        Some(Base { ty, access, is_virtual: node.is_virtual().is_some() })
    }

    fn members(&mut self, list: ast::MemberList, mut current: Access) -> Vec<DeclId> {
        let mut members = Vec::new();
        for member in list.members() {
            let first = members.len();
            match member {
                ast::Member::AccessLabel(label) => {
                    current = label.access().map_or(current, |it| access(it.kind))
                }
                ast::Member::Decl(decl) => self.decl(decl, Prefix::default(), &mut members),
            }
            for &member in &members[first..] {
                self.tree.decls[member].access = current;
            }
        }
        members
    }

    pub(super) fn enumeration(&mut self, node: ast::Enum) -> DeclId {
        let name = self.optional_path(node.path());
        let underlying = node.type_name().map(|ty| self.type_name(Some(ty), ty.pos()));
        let enumerators: Option<Vec<_>> = node
            .enumerator_list()
            .map(|list| list.enumerators().filter_map(|it| self.enumerator(it)).collect());
        let scoped = node.scoped().is_some();
        let kind =
            DeclKind::Enum { scoped, underlying, enumerators: enumerators.clone(), is_standalone: false };
        let mut decl = new_decl(kind, name, node.pos());
        self.attributes_of(node, &mut decl.attributes);
        self.add_parent(decl, enumerators)
    }

    fn enumerator(&mut self, node: ast::Enumerator) -> Option<DeclId> {
        let name = Path::plain(self.text(node.name()?), node.pos());
        let mut decl =
            new_decl(DeclKind::Enumerator(node.expr().map(|it| self.expr(it))), Some(name), node.pos());
        self.attributes_of(node, &mut decl.attributes);
        Some(self.tree.decls.alloc(decl))
    }
}
