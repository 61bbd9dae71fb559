//! Template arguments: reading them, and fitting them to a template's parameters.

use kernc_hir::{self as hir, DeclKind, ExprKind as Syntax, Pos, Specifiers, TemplateArg, TypeKind};
use kernc_source::{Db, TokenKind};

use crate::checker::{Checked, Checker, cyclic};
use crate::decls::redeclarations;
use crate::model::*;
use crate::names::{Binding, Owner, Resolved, Want};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParamKind {
    Type,
    Value(Ty),
    Template,
}

/// What each parameter of a template takes, and whether it is a pack.
#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn param_kinds(db: &dyn Db, template: Entity, _: ()) -> Checked<Vec<(ParamKind, bool)>> {
    let mut cx = Checker::of(db, template);
    let tree = cx.tree;
    let open = placeholders(db, template);
    let kind = |(index, &param): (usize, &hir::DeclId)| {
        let decl = &tree[param];
        // A parameter's name is not visible in its own type.
        cx.scope = template.scope_with(db, &open[..index]);
        let kind = match decl.kind {
            DeclKind::TypeParam { .. } => ParamKind::Type,
            DeclKind::TemplateParam { .. } => ParamKind::Template,
            _ => cx.value_param_kinds(decl).pop().unwrap_or(ParamKind::Value(Ty::void())),
        };
        (kind, decl.specifiers.contains(Specifiers::PACK))
    };
    let kinds = template.template_params(db).unwrap_or_default().iter().enumerate().map(kind).collect();
    cx.finish(kinds)
}

pub(super) fn packs(db: &dyn Db, template: Entity) -> Vec<bool> {
    let tree = template.tree(db);
    template
        .template_params(db)
        .unwrap_or_default()
        .iter()
        .map(|&param| tree[param].specifiers.contains(Specifiers::PACK))
        .collect()
}

/// The arguments that leave a template a pattern.
pub(crate) fn placeholders(db: &dyn Db, template: Entity) -> Vec<Arg> {
    placeholders_from(db, template, 0)
}

pub(super) fn placeholders_from(db: &dyn Db, template: Entity, first: u32) -> Vec<Arg> {
    let tree = template.tree(db);
    let placeholder = |(index, &param): (u32, &hir::DeclId)| {
        let one = match tree[param].kind {
            DeclKind::TypeParam { .. } => Arg::Type(TyKind::Param(index).into()),
            _ => Arg::Param(index),
        };
        if tree[param].specifiers.contains(Specifiers::PACK) {
            Arg::Pack([Arg::Expansion(Box::new(one))].into())
        } else {
            one
        }
    };
    (first..).zip(template.template_params(db).unwrap_or_default()).map(placeholder).collect()
}

/// Hands written arguments out to the parameters. `None` if there are too many.
pub(super) fn distribute(db: &dyn Db, template: Entity, args: Vec<Arg>) -> Option<Vec<Option<Arg>>> {
    let mut args = args.into_iter().peekable();
    let take = |is_pack: bool| match is_pack {
        true => args.peek().is_some().then(|| Arg::Pack(args.by_ref().collect())),
        false => args.next(),
    };
    let given = packs(db, template).into_iter().map(take).collect();
    args.next().is_none().then_some(given)
}

fn error_arg() -> Arg {
    Arg::Type(Ty::error())
}

impl Checker<'_> {
    /// The arguments as they are written, with packs expanded in place.
    pub fn template_args(&mut self, written: &[TemplateArg]) -> Vec<Arg> {
        let mut args = Vec::new();
        for &arg in written {
            let (pattern, pos) = match arg {
                _ if let Some(indices) = self.integer_pack(arg) => {
                    args.extend(indices);
                    continue;
                }
                TemplateArg::Type(ty) if let TypeKind::Pack(pattern) = self.tree[ty].kind => {
                    (TemplateArg::Type(pattern), self.tree[ty].pos)
                }
                TemplateArg::Expr(expr) if let Syntax::Pack(pattern) = self.tree[expr].kind => {
                    (TemplateArg::Expr(pattern), self.tree[expr].pos)
                }
                _ => {
                    args.push(self.template_arg(arg));
                    continue;
                }
            };
            let each = self.expand(pos, |cx| cx.template_arg(pattern));
            args.extend(
                each.into_iter()
                    .map(|(arg, is_open)| if is_open { Arg::Expansion(Box::new(arg)) } else { arg }),
            );
        }
        args
    }

    fn template_arg(&mut self, written: TemplateArg) -> Arg {
        let tree = self.tree;
        let path = match written {
            TemplateArg::Type(ty) if let TypeKind::Named(path) = &tree[ty].kind => Some(path),
            TemplateArg::Expr(expr) if let Syntax::Name(path) = &tree[expr].kind => Some(path),
            _ => None,
        };
        // The parser can only guess what a bare name is.
        let is_bare = |path: &&hir::Path| path.last.args.is_none() || matches!(written, TemplateArg::Expr(_));
        let mut names_type = matches!(written, TemplateArg::Type(_));
        if let Some(path) = path.filter(is_bare) {
            match self.resolve_path(path, Want::Any) {
                Resolved::Failed => return error_arg(),
                Resolved::Found(mut found) if !found.is_empty() => {
                    match self.pack_element(found.swap_remove(0), path.last.pos) {
                        Binding::Arg(arg) if path.last.args.is_none() => return arg,
                        Binding::Template(template) if path.last.args.is_none() => {
                            return Arg::Template(template);
                        }
                        binding if binding.is_type() => {
                            return Arg::Type(self.named_type(Resolved::Found([binding].into()), &path.last));
                        }
                        _ => names_type = false,
                    }
                }
                _ => {}
            }
        }
        match (written, path) {
            (TemplateArg::Type(ty), _) if names_type => Arg::Type(self.resolve_type(ty)),
            (TemplateArg::Expr(expr), _) => {
                self.dependent_value(expr).unwrap_or_else(|| self.value_arg(|cx| cx.check(expr)))
            }
            (_, path) => self.value_arg(|cx| cx.check_name(path.expect("only a name is read the other way"))),
        }
    }

    /// What stands for an expression in a pattern, if it names anything that is still open.
    pub fn dependent_value(&mut self, expr: hir::ExprId) -> Option<Arg> {
        if !self.in_pattern {
            return None;
        }
        // A member of an open type is spelled by that type, which sees through aliases.
        if let Syntax::Name(path) = &self.tree[expr].kind
            && path.last.args.is_none()
            && let Some(Owner::Type(owner)) = self.attempt(|cx| cx.resolve_owner(path))
            && owner.is_dependent()
        {
            let spelling = format!("{}::{}", owner.display(self.db), self.spell(&path.last));
            return Some(Arg::Dependent(Formula::new(&spelling, self.unresolved(Some(owner), &path.last))));
        }
        let range = &self.tree[expr].tokens;
        let tokens =
            crate::items::tokens(self.db, self.source).get(range.start as usize..range.end as usize)?;
        let mut is_dependent = false;
        let mut words = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let is_member = index > 0
                && matches!(
                    tokens[index - 1].kind,
                    TokenKind::Dot | TokenKind::Arrow | TokenKind::ColonColon
                );
            let mut found = match token.kind {
                TokenKind::Identifier if !is_member => self.lookup(token.text, Want::Any, range.start),
                _ => Default::default(),
            };
            if self.expansion.is_some() && !found.is_empty() {
                found[0] = self.pack_element(found[0].clone(), range.start);
            }
            let open = match found.first() {
                Some(Binding::Arg(arg @ Arg::Param(_))) if tokens.len() == 1 => return Some(arg.clone()),
                Some(Binding::Arg(arg)) => Some((arg.is_dependent(), arg.display(self.db))),
                Some(Binding::Local(local)) => {
                    Some((self.body[*local].ty.is_dependent(), format!("${}", local.0)))
                }
                Some(Binding::LocalPack(locals)) => {
                    Some((locals.iter().any(|&local| self.body[local].ty.is_dependent()), "$...".into()))
                }
                _ => None,
            };
            is_dependent |= open.as_ref().is_some_and(|open| open.0);
            words.push(open.map_or_else(|| token.text.to_string(), |open| open.1));
        }
        is_dependent.then(|| Arg::Dependent(self.formula(&words.join(" "), expr)))
    }

    /// A class or alias template with written arguments.
    pub fn specialize_type(&mut self, template: Entity, args: Vec<Arg>, pos: Pos) -> Ty {
        let is_alias = matches!(template.decl(self.db).kind, DeclKind::Typedef(_));
        // An open pack could fill any number of parameters, so nothing can be fitted yet.
        let mut fixed = args.iter().zip(packs(self.db, template).into_iter().take_while(|is_pack| !is_pack));
        if fixed.any(|(arg, _)| matches!(arg, Arg::Expansion(_))) {
            let open = Ty::from(TyKind::Class(template.with_args(Some(args))));
            return if is_alias {
                TyKind::Dependent(Formula::new(&open.display(self.db), None)).into()
            } else {
                open
            };
        }
        match self.specialize(template, args, pos) {
            Some(alias) if is_alias => self.substituted_type(alias, pos),
            Some(class) => TyKind::Class(class).into(),
            None => Ty::error(),
        }
    }

    pub fn specialize(&mut self, template: Entity, args: Vec<Arg>, pos: Pos) -> Option<Entity> {
        let Some(given) = distribute(self.db, template, args) else {
            self.error(pos, format!("too many template arguments for '{}'", template.display(self.db)));
            return None;
        };
        self.complete_args(template, given, pos)
    }

    /// Fills in the defaults, and converts each argument for its parameter.
    pub(super) fn complete_args(
        &mut self,
        template: Entity,
        given: Vec<Option<Arg>>,
        pos: Pos,
    ) -> Option<Entity> {
        let db = self.db;
        if given.iter().flatten().any(Arg::has_error) || self.is_too_deep(pos) {
            return None;
        }
        let tree = template.tree(db);
        let mut args = Vec::new();
        for (arg, &param) in given.into_iter().zip(template.template_params(db).unwrap_or_default()) {
            let param = &tree[param];
            let arg = match arg {
                Some(arg) => arg,
                None if param.specifiers.contains(Specifiers::PACK) => Arg::Pack([].into()),
                None => self.default_template_arg(template, &args, pos)?,
            };
            let expected = match param.kind {
                DeclKind::TypeParam { .. } => vec![ParamKind::Type],
                DeclKind::TemplateParam { .. } => vec![ParamKind::Template],
                _ => self.elsewhere(template.source, template.scope_with(db, &args), |cx| {
                    cx.value_param_kinds(param)
                }),
            };
            args.push(match (arg, &expected[..]) {
                (arg, &[expected]) => self.fit_arg(arg, expected, pos)?,
                (Arg::Pack(each), _) if each.len() == expected.len() => {
                    let fitted = each
                        .iter()
                        .zip(expected)
                        .map(|(arg, expected)| self.fit_arg(arg.clone(), expected, pos));
                    Arg::Pack(fitted.collect::<Option<_>>()?)
                }
                (arg, _) if arg.is_dependent() => arg,
                _ => {
                    self.error(
                        pos,
                        format!("wrong number of template arguments for '{}'", template.display(db)),
                    );
                    return None;
                }
            });
        }
        Some(template.with_args(Some(args)))
    }

    /// One kind, unless the parameter's type expands a pack, as in `template <T... values>`.
    fn value_param_kinds(&mut self, param: &hir::Decl) -> Vec<ParamKind> {
        let expands =
            param.specifiers.contains(Specifiers::PACK) && self.attempt(|cx| cx.param_type(param)).is_none();
        let types = if expands {
            self.expand_types(param.pos, |cx| cx.param_type(param))
        } else {
            vec![self.param_type(param)]
        };
        types.into_iter().map(ParamKind::Value).collect()
    }

    fn default_template_arg(&mut self, template: Entity, earlier: &[Arg], pos: Pos) -> Option<Arg> {
        let db = self.db;
        let default_in = |declaration: Entity| {
            let default = match declaration.tree(db)[*declaration.template_params(db)?.get(earlier.len())?]
                .kind
            {
                DeclKind::TypeParam { default } | DeclKind::TemplateParam { default, .. } => {
                    TemplateArg::Type(default?)
                }
                DeclKind::Value { init: Some(hir::Initializer::Copy(expr)), .. } => TemplateArg::Expr(expr),
                _ => return None,
            };
            Some((declaration, default))
        };
        let found = default_in(template)
            .or_else(|| redeclarations(db, template, ()).value.iter().copied().find_map(default_in));
        let Some((declaration, default)) = found else {
            self.error(pos, format!("too few template arguments for '{}'", template.display(db)));
            return None;
        };
        let arg = self.elsewhere(declaration.source, declaration.scope_with(db, earlier), |cx| {
            cx.template_arg(default)
        });
        (!arg.has_error()).then_some(arg)
    }

    fn fit_arg(&mut self, arg: Arg, expected: ParamKind, pos: Pos) -> Option<Arg> {
        let wanted = match (arg, expected) {
            (_, ParamKind::Value(ty)) if ty.is_error() => return None,
            (Arg::Pack(args), _) => {
                return args
                    .iter()
                    .map(|arg| self.fit_arg(arg.clone(), expected, pos))
                    .collect::<Option<_>>()
                    .map(Arg::Pack);
            }
            (arg @ Arg::Type(_), ParamKind::Type) | (arg @ Arg::Template(_), ParamKind::Template) => {
                return Some(arg);
            }
            (arg, _) if arg.is_dependent() => return Some(arg),
            (Arg::Overloads(functions, is_address), ParamKind::Value(to)) => {
                return self.fit_overloads(&functions, is_address, to, pos);
            }
            (Arg::Constant(value, from), ParamKind::Value(to)) => {
                return self.fit_constant(value, from, to, pos);
            }
            (arg @ Arg::Int(..), ParamKind::Value(ty)) if ty.is_dependent() => return Some(arg),
            (Arg::Int(value, from), ParamKind::Value(to)) => match self.integer(to) {
                Some(Arithmetic::Bool) => return Some(Arg::Int((value != 0).into(), to.unqualified())),
                Some(integer)
                    if integer.wrap(value) == value && (from == to.unqualified() || !to.is_enum()) =>
                {
                    return Some(Arg::Int(value, to.unqualified()));
                }
                _ => format!("a value that converts to {} without narrowing", self.show(to)),
            },
            // Inside a class template, its own name serves as the template.
            (Arg::Type(ty), ParamKind::Template)
                if let Some(class) = ty.as_class().filter(|class| class.args.is_some()) =>
            {
                return Some(Arg::Template(class.template()));
            }
            (_, ParamKind::Type) => "a type".into(),
            (_, ParamKind::Value(_)) => "an expression".into(),
            (_, ParamKind::Template) => "a class template or type alias template".into(),
        };
        self.error(pos, format!("template argument must be {wanted}"));
        None
    }
}
