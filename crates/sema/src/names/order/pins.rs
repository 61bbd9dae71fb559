//! Where the user's files first need a specialization, if that is before something that it asks about.
//!
//! Checking the items to find out would need the answer, so this reads syntax alone. It starts at
//! the template-ids that name a user's class, and follows them through the parts of templates that
//! are instantiated with their class. It stops at whatever it would have to evaluate, such as the
//! choice of a partial specialization. So it may miss a pin, but the pins that it finds are real.

use kernc_hir::{
    self as hir, DeclId, DeclKind, ExprKind as Syntax, Initializer, Specifiers, TemplateArg, TypeKind,
};
use kernc_intern::Symbol;
use kernc_outline::NameKind;
use kernc_source::{Db, TokenKind};

use super::Point;
use crate::checker::Checker;
use crate::decls::redeclarations;
use crate::items::{View, attached, body_count, item_namespace, items_between, tokens, tree};
use crate::model::*;
use crate::names::{Binding, Want};

/// How many templates one scan may pass through. Only one that makes ever new arguments needs more.
const MAX_NEEDS: usize = 1000;

/// A specialization as it is spelled.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Need {
    template: Entity,
    /// `None` for one that only evaluation could tell.
    args: Vec<Option<Arg>>,
    /// The name after its `::`.
    member: Option<Symbol>,
}

impl Need {
    fn specialization(&self, db: &dyn Db) -> Option<Entity> {
        let args = self.args.iter().cloned().collect::<Option<_>>()?;
        Checker::new(db, self.template.source, self.template.scope).specialize(self.template, args, 0)
    }
}

/// Reads one item, body or template.
struct Scan<'db> {
    /// Only for lookups in namespaces.
    cx: Checker<'db>,
    subject: Entity,
    /// What the template's parameters stand for, if it is one.
    params: Option<Vec<(Option<Symbol>, Option<Arg>)>>,
    /// The member that the template's user names.
    member: Option<Symbol>,
    found: Vec<(Need, hir::Pos)>,
}

impl<'db> Scan<'db> {
    fn new(db: &'db dyn Db, source: Source, subject: Entity) -> Self {
        let cx = Checker::new(db, source, item_namespace(db, source.item).into());
        Self { cx, subject, params: None, member: None, found: Vec::new() }
    }

    fn lookup(&self, namespace: Option<Namespace>, segment: &hir::Segment) -> Option<Binding> {
        let hir::Name::Identifier(name) = segment.name else { return None };
        match namespace {
            Some(namespace) => self.cx.lookup_in(namespace, name, Want::Any).pop(),
            None => self.cx.lookup_in_namespaces(name, Want::Any).pop(),
        }
    }

    /// The first segment of a path that is no namespace, by its index, and what it names.
    fn resolve<'p>(&self, path: &'p hir::Path) -> Option<(usize, &'p hir::Segment, Binding)> {
        let mut namespace = path.global.then(Namespace::global);
        for (index, segment) in path.qualifiers.iter().chain([&path.last]).enumerate() {
            match self.lookup(namespace, segment)? {
                Binding::Namespace(inner) => namespace = Some(inner),
                other => return Some((index, segment, other)),
            }
        }
        None
    }

    fn named(&self, path: &hir::Path) -> Option<Arg> {
        let own = self.subject.decl(self.cx.db).identifier().map(hir::Name::Identifier);
        let is_plain = |arg: &TemplateArg| match *arg {
            TemplateArg::Type(ty) => {
                matches!(&self.cx.tree[ty].kind, TypeKind::Named(it) if it.as_plain().is_some())
            }
            TemplateArg::Expr(expr) => {
                matches!(&self.cx.tree[expr].kind, Syntax::Name(it) if it.as_plain().is_some())
            }
        };
        if let Some((_, arg)) =
            self.params.iter().flatten().find(|(name, _)| name.is_some() && *name == path.as_plain())
        {
            return arg.clone();
        }
        match self.resolve(path) {
            Some((index, _, Binding::Tag(ty))) if index == path.qualifiers.len() => Some(Arg::Type(ty)),
            // A nested class, or a template's name for itself.
            _ => (self.params.is_none()
                && Some(path.last.name) == own
                && path.last.args.iter().flatten().all(is_plain))
            .then(|| Arg::Type(TyKind::Class(self.subject).into())),
        }
    }

    fn type_arg(&mut self, written: hir::TypeId) -> Option<Ty> {
        Some(match &self.cx.tree[written].kind {
            TypeKind::Void | TypeKind::Number(_) => self.cx.resolve_type(written),
            TypeKind::Named(path) if let Arg::Type(ty) = self.named(path)? => ty,
            TypeKind::Qualified(inner, qualifiers) => self.type_arg(*inner)?.qualified(*qualifiers & CV),
            TypeKind::Pointer(to) => self.type_arg(*to)?.pointer(),
            TypeKind::Reference { to, rvalue } => self.type_arg(*to)?.reference(*rvalue),
            _ => return None,
        })
    }

    fn arg(&mut self, written: TemplateArg) -> Option<Arg> {
        match written {
            TemplateArg::Type(ty) => self.type_arg(ty).map(Arg::Type),
            TemplateArg::Expr(expr) => match &self.cx.tree[expr].kind {
                Syntax::Name(path) => self.named(path),
                Syntax::Number(_) | Syntax::Bool(_) | Syntax::Line => {
                    Some(Arg::Int(self.cx.constant_int(expr)?, Arithmetic::Int.into()))
                }
                _ => None,
            },
        }
    }

    /// `is_needed` says whether what the whole path names has to be complete, and `member` what is named in that.
    fn path(&mut self, path: &hir::Path, is_needed: bool, member: Option<Symbol>) {
        let segments = || path.qualifiers.iter().chain([&path.last]);
        for &arg in segments().flat_map(|segment| segment.args.iter().flatten()) {
            match arg {
                TemplateArg::Type(ty) => self.ty(ty, false, None),
                TemplateArg::Expr(expr) => self.expr(expr),
            }
        }
        let Some((index, segment, Binding::Template(template) | Binding::Variable(template))) =
            segments().any(|segment| segment.args.is_some()).then(|| self.resolve(path)).flatten()
        else {
            return;
        };
        let is_class = template.decl(self.cx.db).is_tag();
        let member = match segments().nth(index + 1).map(|next| next.name) {
            Some(hir::Name::Identifier(name)) => Some(name),
            None if is_needed || !is_class => member,
            _ => return,
        };
        let args: Vec<_> = segment.args.iter().flatten().map(|&arg| self.arg(arg)).collect();
        if template == self.subject
            || args.iter().flatten().any(|arg| arg.any_type(&|ty| ty.as_class() == Some(self.subject)))
        {
            self.found.push((Need { template, args, member }, segment.pos));
        }
    }

    fn ty(&mut self, written: hir::TypeId, is_needed: bool, member: Option<Symbol>) {
        let tree = self.cx.tree;
        match &tree[written].kind {
            TypeKind::Named(path) => self.path(path, is_needed, member),
            TypeKind::Qualified(inner, _) | TypeKind::Attributed(inner, _) => {
                self.ty(*inner, is_needed, member)
            }
            TypeKind::Array { element, size, .. } => {
                self.ty(*element, is_needed, None);
                size.iter().for_each(|&size| self.expr(size));
            }
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } => self.ty(*to, false, None),
            TypeKind::Decltype(expr) => self.expr(*expr),
            TypeKind::Function(function) => {
                let params = function.params.iter().filter_map(|&param| match tree[param].kind {
                    DeclKind::Value { ty, .. } => Some(ty),
                    _ => None,
                });
                params.chain(function.result).for_each(|ty| self.ty(ty, false, None));
            }
            _ => {}
        }
    }

    fn expr(&mut self, written: hir::ExprId) {
        let tree = self.cx.tree;
        match &tree[written].kind {
            Syntax::Name(path) => self.path(path, true, None),
            Syntax::Sizeof(TemplateArg::Type(ty))
            | Syntax::Alignof(TemplateArg::Type(ty))
            | Syntax::Construct(ty, _) => self.ty(*ty, true, None),
            Syntax::Paren(inner)
            | Syntax::Unary(_, inner)
            | Syntax::Cast(_, _, inner)
            | Syntax::Sizeof(TemplateArg::Expr(inner)) => self.expr(*inner),
            Syntax::Binary(_, left, right) => [*left, *right].into_iter().for_each(|inner| self.expr(inner)),
            Syntax::Conditional { condition, then, otherwise } => {
                [*condition, *otherwise].into_iter().chain(*then).for_each(|inner| self.expr(inner))
            }
            Syntax::Call { callee, args } => args.iter().chain([callee]).for_each(|&inner| self.expr(inner)),
            Syntax::List(elements) => elements.iter().for_each(|element| self.expr(element.value)),
            _ => {}
        }
    }

    /// What a declaration needs where it stands, or where its class is instantiated.
    fn decl(&mut self, id: DeclId, is_root: bool) {
        let (tree, decl) = (self.cx.tree, &self.cx.tree[id]);
        let is_lazy = !is_root && (self.params.is_some() || self.subject.args.is_some());
        match &decl.kind {
            _ if !is_root && !decl.templates.is_empty() => {}
            DeclKind::Class { body: Some(body), .. } if !is_lazy => {
                body.bases.iter().for_each(|base| self.ty(base.ty, true, self.member));
                body.members.iter().for_each(|&member| self.decl(member, false));
            }
            DeclKind::Enum { enumerators: Some(all), .. } => {
                all.iter().for_each(|&each| self.decl(each, false))
            }
            DeclKind::Enumerator(Some(expr)) | DeclKind::StaticAssert { condition: expr, .. } => {
                self.expr(*expr)
            }
            DeclKind::Typedef(ty) => self.ty(*ty, is_root && self.member.is_some(), self.member),
            DeclKind::Value { ty, init, .. } => {
                let is_field = decl.is_instance_member();
                self.ty(
                    *ty,
                    is_field || (decl.parent.is_none() && !decl.specifiers.contains(Specifiers::EXTERN)),
                    None,
                );
                match init.as_ref().filter(|_| decl.function_type(tree).is_none()) {
                    _ if is_field || (is_lazy && decl.identifier() != self.member) => {}
                    Some(Initializer::Copy(value) | Initializer::Braces(value)) => self.expr(*value),
                    Some(Initializer::Parens(args)) => args.iter().for_each(|&arg| self.expr(arg)),
                    None => {}
                }
            }
            _ => {}
        }
    }

    fn body(&mut self) {
        let tree = self.cx.tree;
        for (id, _) in tree.exprs.iter().filter(|(_, expr)| {
            matches!(expr.kind, Syntax::Name(_) | Syntax::Sizeof(_) | Syntax::Construct(..))
        }) {
            self.expr(id);
        }
        for statement in tree.stmts.values() {
            if let hir::StmtKind::Decls(decls) = &statement.kind {
                decls.iter().for_each(|&decl| self.decl(decl, false));
            }
        }
    }
}

/// What instantiating `need` needs in turn.
fn implied(db: &dyn Db, need: &Need, subject: Entity) -> Vec<(Need, hir::Pos)> {
    let decl = need.template.decl(db);
    let is_specialized = decl.identifier().is_some_and(|name| {
        !attached(db, View::around(need.template.source.item), name, NameKind::Specialization).is_empty()
    });
    let definition = match decl.is_tag() {
        _ if is_specialized => None,
        true => {
            redeclarations(db, need.template, ()).value.iter().copied().find(|it| it.decl(db).is_definition())
        }
        false => Some(need.template),
    };
    let Some(definition) = definition else { return Vec::new() };
    let mut scan = Scan::new(db, definition.source, subject);
    let names = definition
        .template_params(db)
        .unwrap_or_default()
        .iter()
        .map(|&param| scan.cx.tree[param].identifier());
    scan.params = Some(names.zip(need.args.iter().cloned().chain(std::iter::repeat(None))).collect());
    scan.member = need.member;
    scan.decl(definition.decl, true);
    scan.found
}

/// The specializations for or of `subject` that are needed, in order: from its first declaration up to
/// the bodies of `last`, or else to the end.
#[salsa::tracked(returns(deref))]
fn early_needs(db: &dyn Db, subject: Entity, last: Option<Item>) -> Vec<(Need, Point)> {
    let name = subject.decl(db).identifier();
    let is_argument = |source: &Source| {
        let tokens = tokens(db, *source);
        let mut inside = tokens.iter().skip_while(|token| last.is_some() && token.kind != TokenKind::Less);
        inside.any(|token| Some(token.text) == name)
    };
    // A specialization is incomplete only while it is being instantiated.
    let first = last.filter(|_| subject.args.is_some()).unwrap_or(subject.source.item);
    let mut all: Vec<(Need, Point)> = Vec::new();
    for item in items_between(db, first, last) {
        let head = tree(db, item.head());
        let is_template = head.roots.iter().any(|&root| head[root].templates.iter().any(|it| !it.is_empty()));
        let has_bodies =
            Some(item) != last && head.decls.values().all(|decl| decl.templates.iter().all(Vec::is_empty));
        let bodies = (0..if has_bodies { body_count(db, item) } else { 0 }).map(Some);
        let sources = [None].into_iter().chain(bodies).map(|body| Source { item, body });
        for source in sources.filter(|_| is_template == subject.args.is_some()).filter(is_argument) {
            let mut scan = Scan::new(db, source, subject);
            match source.body {
                None => head.roots.iter().for_each(|&root| scan.decl(root, true)),
                Some(_) => scan.body(),
            }
            scan.found.sort_by_key(|&(_, pos)| pos);
            for (need, pos) in scan.found {
                let point = Point { item, pos: source.body.is_none().then_some(pos) };
                let mut pending = vec![need];
                while let Some(need) = pending.pop().filter(|_| all.len() < MAX_NEEDS) {
                    if all.iter().all(|(known, _)| *known != need) {
                        pending.extend(implied(db, &need, subject).into_iter().map(|(inner, _)| inner));
                        all.push((need, point));
                    }
                }
            }
        }
    }
    all
}

/// The specializations of a user's class template that the user's files are seen to need.
pub(super) fn needed_specializations(db: &dyn Db, template: Entity) -> impl Iterator<Item = Entity> {
    let needs = early_needs(db, template, None).iter().filter(move |(need, _)| need.template == template);
    needs.filter_map(move |(need, _)| need.specialization(db))
}

/// Where `specialization` is first needed, or its lazy `member`, if that is not after `last`. That
/// defaults to the definition of each class among its arguments.
pub(super) fn pin(
    db: &dyn Db,
    specialization: Entity,
    member: Option<Symbol>,
    last: Option<Item>,
) -> Option<Point> {
    specialization.args.iter().flatten().flat_map(super::user_classes).find_map(|subject| {
        let definition = || {
            let all = &redeclarations(db, subject.template(), ()).value;
            all.iter().find(|it| it.decl(db).is_definition()).map(|it| it.source.item)
        };
        let last = last.filter(|_| subject.args.is_none()).or_else(definition)?;
        let is_wanted = |need: &Need| {
            need.template == specialization.template()
                && (member.is_none() || need.member == member)
                && need.specialization(db) == Some(specialization)
        };
        early_needs(db, subject, Some(last)).iter().find(|(need, _)| is_wanted(need)).map(|&(_, point)| point)
    })
}
