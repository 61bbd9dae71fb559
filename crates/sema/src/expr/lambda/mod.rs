//! Lambda expressions: the closure class that each makes, and the object of it.

mod body;
mod uses;

use kernc_hir::{self as hir, Pos};
use kernc_intern::Symbol;
use kernc_source::{Db, TokenKind};

use self::uses::{Use, free_names};
use super::Overloads;
use crate::checker::Checker;
use crate::decls::{declared_type, is_method, layout};
use crate::init::Init;
use crate::model::*;
use crate::names::{Binding, Resolved, Want};

/// A closure class's call operator, and the static function that a pointer to it points to.
pub(crate) fn closure_functions(db: &dyn Db, class: Entity) -> [Entity; 2] {
    [0, 1].map(|index| Entity::new(Scope::of_class(class), class.source, class.decl(db).members()[index]))
}

/// One for each capture; none if `class` is no closure's.
pub(crate) fn closure_fields(class: Entity) -> Vec<Entity> {
    let ScopeData::Closure { closure, field, .. } = *class.scope else { return Vec::new() };
    // All share one declaration, and bind the name of its type.
    let instance = |(index, captured): (i128, &Captured)| {
        let params = vec![
            (Some(hir::Lambda::capture_name()), Arg::Type(captured.field)),
            (None, Arg::Int(index, Arithmetic::Int.into())),
        ];
        let scope = Scope::intern(ScopeData::Template { parent: Scope::of_class(class), params });
        Entity::new(scope, class.source, field)
    };
    (0..).zip(&closure.captures).map(instance).collect()
}

/// The captures so far, each with the value of its field.
type Captures = Vec<(Captured, ExprId)>;

impl Checker<'_> {
    pub(super) fn check_lambda(&mut self, id: hir::ExprId, lambda: &hir::Lambda, pos: Pos) -> ExprId {
        let (db, errors) = (self.db, self.problem_count());
        let mut data = self.surroundings(id);
        let (captures, values): (Vec<_>, Vec<_>) = self.captures(lambda, &data, pos).into_iter().unzip();
        // A signature can name what an initialized capture declares.
        let declared = lambda.captures.iter().filter(|written| written.init.is_some());
        for name in declared.filter_map(|written| written.name) {
            data.names.retain(|&(other, _)| other != name);
            let captured = captures.iter().find(|captured| captured.name == Some(name));
            data.names.extend(captured.map(|captured| (name, Binding::Outer(captured.alias))));
        }
        data.captures = captures;

        let class_of = |cx: &Self, data: &ClosureData| {
            let closure = Closure::intern(data.clone());
            let scope = ScopeData::Closure { parent: cx.scope, closure, field: lambda.field };
            Entity::new(Scope::intern(scope), cx.source, lambda.class)
        };
        let [operator, _] = closure_functions(db, class_of(self, &data));
        let signature = *self.take(declared_type(db, operator, ()), operator, pos);
        let (Some(signature), false) = (signature.as_function(), self.has_failed_since(errors)) else {
            return self.broken(pos);
        };
        if matches!(*self.scope, ScopeData::Block { .. }) {
            data.number = self.lambdas.iter().filter(|&&params| params == signature.params).count() as u32;
            self.lambdas.push(&signature.params);
        }
        let class = class_of(self, &data);
        let [operator, _] = closure_functions(db, class);
        if !operator.is_template(db) {
            self.body.nested.push(operator.into());
        }
        if !self.require_complete(TyKind::Class(class).into(), "the lambda", pos) {
            return self.broken(pos);
        }
        let part =
            |(field, value): (&Field, ExprId)| Part { offset: field.offset, bits: None, count: 1, value };
        let parts = layout(db, class).fields.iter().zip(values).map(part).collect();
        self.value(ExprKind::Aggregate { zeroed: false, parts }, TyKind::Class(class), pos)
    }

    /// What the identifiers in a lambda mean in the blocks around it.
    fn surroundings(&mut self, lambda: hir::ExprId) -> ClosureData {
        let hir::Expr { tokens: range, pos, .. } = &self.tree[lambda];
        let tokens = &crate::items::tokens(self.db, self.source)[range.start as usize..range.end as usize];
        // A pack that the lambda does not expand belongs to an expansion around it.
        let takes_elements =
            self.expansion.is_some() && tokens.iter().all(|token| token.kind != TokenKind::Ellipsis);
        let (mut names, mut statics) = (Vec::new(), Vec::new());
        let mut seen = rustc_hash::FxHashSet::default();
        for name in tokens
            .iter()
            .filter(|it| it.kind == TokenKind::Identifier && seen.insert(it.text))
            .map(|it| it.text)
        {
            let mut found = self.names.find(name, Want::Any, self.dialect);
            if found.is_empty() && takes_elements {
                found = self.lookup(name, Want::Any, *pos);
                found.retain(|binding| matches!(binding, Binding::Arg(Arg::Pack(_))));
            }
            for binding in found {
                let binding = if takes_elements { self.pack_element(binding, *pos) } else { binding };
                if let Binding::Static(variable, _) = binding {
                    statics
                        .extend(self.static_constants.get(&variable).map(|&constant| (variable, constant)));
                }
                let seen_from_inside = match binding {
                    Binding::Local(_) | Binding::Part(..) => Binding::Outer(self.alias_of(&binding)),
                    Binding::LocalPack(locals) => Binding::OuterPack(
                        locals.into_iter().map(|local| self.alias_of(&Binding::Local(local))).collect(),
                    ),
                    other => other,
                };
                names.push((name, seen_from_inside));
            }
        }
        let is_on_device = matches!(self.target, Target::Device | Target::Global);
        ClosureData {
            captures: Vec::new(),
            names,
            directives: self.names.directives(),
            statics,
            target: if is_on_device { Target::Device } else { Target::HostDevice },
            number: 0,
        }
    }

    fn alias_of(&self, variable: &Binding) -> Alias {
        match *variable {
            Binding::Local(local) => self.aliases.get(&local).copied().unwrap_or_else(|| Alias {
                declared: self.declared_local_type(local),
                constant: self.local_constants.get(&local).copied(),
            }),
            Binding::Part(_, field) => {
                Alias { declared: declared_type(self.db, field, ()).value, constant: None }
            }
            _ => Alias { declared: Ty::error(), constant: None },
        }
    }

    fn captures(&mut self, lambda: &hir::Lambda, around: &ClosureData, pos: Pos) -> Captures {
        let mut all = Captures::new();
        let has = |all: &Captures, name| all.iter().any(|(captured, _)| captured.name == name);
        for written in &lambda.captures {
            let pos = written.pos;
            match (written.name, &written.init) {
                (name, _) if has(&all, name) => {
                    self.error(pos, "a capture can appear only once in a capture list")
                }
                (None, _) => self.capture_this(written.by_reference, pos, &mut all),
                (Some(name), Some(init)) => {
                    self.capture_value(name, init, written.by_reference, pos, &mut all)
                }
                (Some(name), None) => {
                    if !self.capture_variable(name, around, written.by_reference, pos, &mut all) {
                        self.error(
                            pos,
                            format!("'{name}' in capture list does not name an automatic variable"),
                        );
                    }
                }
            }
        }
        let Some(by_reference) = lambda.default_by_reference else { return all };
        for used in free_names(self.tree, lambda) {
            let found = match used {
                Use::Variable(name)
                    if has(&all, Some(name))
                        || self.capture_variable(name, around, by_reference, pos, &mut all) =>
                {
                    continue;
                }
                _ if self.this.is_none() || has(&all, None) => continue,
                Use::This => None,
                Use::Variable(name) => Some(self.lookup(name, Want::Any, pos)),
                Use::Other(path) => match self.attempt(|cx| cx.resolve_path(path, Want::Any)) {
                    Some(Resolved::Found(found)) => Some(found),
                    // Its class depends on the lambda's parameters, and may be a base.
                    _ => None,
                },
            };
            let needs_object = |binding: &Binding| match *binding {
                Binding::Function(function) => is_method(self.db, function),
                _ => matches!(binding, Binding::Field(_)),
            };
            if found.is_none_or(|found| found.iter().any(needs_object)) {
                self.capture_this(true, pos, &mut all);
            }
        }
        all
    }

    fn capture_this(&mut self, by_reference: bool, pos: Pos, all: &mut Captures) {
        let Some(object) = self.implicit_object(pos) else {
            return self.error(pos, "'this' cannot be captured in this context");
        };
        let declared = self.ty(object);
        let field = if by_reference { declared.reference(false) } else { declared };
        let value = self.initialize(field, Init::Direct(vec![object.into()]), pos);
        all.push((
            Captured { name: None, is_pack: false, field, alias: Alias { declared, constant: None } },
            value,
        ));
    }

    /// `[name = init]`.
    fn capture_value(
        &mut self,
        name: Symbol,
        init: &hir::Initializer,
        by_reference: bool,
        pos: Pos,
        all: &mut Captures,
    ) {
        let auto = Ty::from(TyKind::Auto { decltype: false });
        let mut init = self.check_init(init);
        let field = self.deduce_from_init(
            if by_reference { auto.reference(false) } else { auto },
            &mut init,
            None,
            pos,
        );
        let (alias, value) = (Alias { declared: field, constant: None }, self.initialize(field, init, pos));
        all.push((Captured { name: Some(name), is_pack: false, field, alias }, value));
    }

    /// Whether `name` is an automatic variable, or a pack of them.
    fn capture_variable(
        &mut self,
        name: Symbol,
        around: &ClosureData,
        by_reference: bool,
        pos: Pos,
        all: &mut Captures,
    ) -> bool {
        let is_pack =
            around.names.iter().any(|(other, it)| *other == name && matches!(it, Binding::OuterPack(_)));
        let variables = match self.names.find(name, Want::Any, self.dialect).pop() {
            Some(Binding::LocalPack(locals)) if is_pack => locals.into_iter().map(Binding::Local).collect(),
            Some(variable @ (Binding::Local(_) | Binding::LocalPack(_) | Binding::Part(..))) => {
                vec![self.pack_element(variable, pos)]
            }
            // A constant needs no capture.
            Some(Binding::Outer(alias)) => return alias.constant.is_some(),
            _ => return false,
        };
        for variable in variables {
            let alias = self.alias_of(&variable);
            let place = self.automatic_variable(&variable, pos);
            let (field, value) = match (self.ty(place), alias.declared.without_reference()) {
                (ty, _) if by_reference || ty.as_function().is_some() => {
                    (ty.reference(false), self.initialize(ty.reference(false), Init::Copy(place.into()), pos))
                }
                (_, ty) => (ty, self.copy_of(ty, place, pos)),
            };
            all.push((Captured { name: Some(name), is_pack, field, alias }, value));
        }
        true
    }

    /// The function that a lambda without captures is, where a pointer of type `to` is wanted.
    pub(super) fn closure_as_function(&mut self, closure: Ty, to: Ty, pos: Pos) -> Option<Function> {
        let invoker = self.invoker(closure)?;
        let set = Overloads::new(vec![invoker.into()], pos);
        match to.without_reference().kind() {
            TyKind::Pointer(_) => self.function_of_type(&set, to),
            TyKind::Number(Arithmetic::Bool) => self.only_function(&set),
            _ => None,
        }
    }

    pub(super) fn invoker(&self, closure: Ty) -> Option<Entity> {
        let class =
            closure.as_class().filter(|class| class.closure().is_some_and(|it| it.captures.is_empty()))?;
        Some(closure_functions(self.db, class)[1])
    }
}
