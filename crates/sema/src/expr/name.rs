//! Names as expressions.

use std::ops::Deref;

use kernc_hir::{self as hir, Path, Pos};
use kernc_intern::{Symbol, sym};

use super::{Operand, Overloads};
use crate::checker::Checker;
use crate::decls::*;
use crate::model::*;
use crate::names::{Binding, Bindings, Owner, Resolved, Want};

impl Checker<'_> {
    pub fn check_name(&mut self, path: &Path) -> Operand {
        self.name_or_callee(path, false)
    }

    /// A callee's plain name may be undeclared, as the arguments can still lead to it.
    pub(super) fn name_or_callee(&mut self, path: &Path, is_callee: bool) -> Operand {
        let pos = path.last.pos;
        let owner = self.resolve_owner(path);
        let Resolved::Found(found) = self.resolve_segment(owner, &path.last, Want::Any) else {
            return self.broken(pos).into();
        };
        let plain = if let (Owner::Unqualified, hir::Name::Identifier(name)) = (owner, path.last.name) {
            Some(name)
        } else {
            None
        };
        let own_class = || {
            self.scope
                .ancestors()
                .find_map(|scope| scope.as_class().filter(|class| class.closure().is_none()))
        };
        if path.last.name == hir::Name::Identifier(sym!("operator="))
            && let Some(class) = owner.as_class().or_else(own_class)
        {
            let object = self.implicit_object(pos);
            return self.assignment_overloads(class, &path.last, object);
        }
        if found.is_empty() {
            return match plain {
                Some(name) if let Some(text) = self.predefined_name(name) => {
                    self.string(Arithmetic::Char, text.bytes().map(u32::from), pos).into()
                }
                Some(name) if is_callee || kernc_builtins::exists(name, self.dialect) => {
                    Overloads { name: plain, ..Overloads::new(Vec::new(), pos) }.into()
                }
                _ => {
                    self.undeclared_in(owner, &path.last, Want::Any);
                    self.broken(pos).into()
                }
            };
        }
        let mut operand = self.use_bindings(found, &path.last, None);
        if let Operand::Overloads(set) = &mut operand {
            set.route.class = owner.as_class();
            match set.functions.iter().any(|function| function.entity().scope.as_class().is_some()) {
                true => set.object = self.implicit_object(pos),
                false => set.name = plain,
            }
        }
        operand
    }

    fn predefined_name(&self, name: Symbol) -> Option<String> {
        let is_pretty = name == sym!("__PRETTY_FUNCTION__");
        if !is_pretty && name != sym!("__func__") && name != sym!("__FUNCTION__") {
            return None;
        }
        let Some(current) = self.function else { return Some(String::new()) };
        let naming = function_naming(self.db, current.function);
        let full = naming.display(self.db);
        Some(match naming.name {
            _ if is_pretty && self.dialect.is_cxx() => {
                signature(self.db, current.function).declaration(self.db, full)
            }
            Name::Identifier(name) => name.to_string(),
            _ => full.rsplit("::").next().unwrap_or_default().to_owned(),
        })
    }

    pub fn this_pointer(&mut self, pos: Pos) -> Option<ExprId> {
        Some(self.local_value(self.this?, pos))
    }

    pub fn implicit_object(&mut self, pos: Pos) -> Option<ExprId> {
        let this = self.this_pointer(pos)?;
        Some(self.deref(this, pos))
    }

    /// What the result of a lookup is in an expression; a member's, if there is an `object`.
    pub fn use_bindings(
        &mut self,
        mut found: Bindings,
        segment: &hir::Segment,
        object: Option<ExprId>,
    ) -> Operand {
        let (db, pos) = (self.db, segment.pos);
        let explicit = segment.args.as_ref().map(|args| self.template_args(args));
        let as_function = |binding: &Binding| match *binding {
            Binding::Function(entity) => Some(Function::from(entity)),
            Binding::Variable(entity) | Binding::Field(entity)
                if declared_type(db, entity, ()).value.as_function().is_some() =>
            {
                Some(entity.into())
            }
            _ => None,
        };
        let functions: Vec<Function> = found.iter().filter_map(as_function).collect();
        if !functions.is_empty() {
            return Overloads { explicit, object, ..Overloads::new(functions, pos) }.into();
        }
        let expr = match self.pack_element(found.swap_remove(0), pos) {
            Binding::Local(local) => self.named_local(local, pos),
            part @ Binding::Part(..) => self.automatic_variable(&part, pos),
            Binding::Outer(alias) => self.outer_variable(alias, &self.spell(segment), pos),
            Binding::Arg(Arg::Constant(value, ty)) => self.constant_value(value, ty, pos),
            Binding::Static(variable, ty) => self.place(ExprKind::Variable(variable), ty, pos),
            Binding::Variable(variable) => self.use_variable(variable, explicit, pos),
            Binding::Field(field) => return self.use_field(field, object, pos).into(),
            Binding::Enumerator { of, decl } => self.use_enumerator(of, decl, pos),
            Binding::Arg(Arg::Int(value, ty)) => self.typed_int(value, ty, pos),
            Binding::Type(ty) if ty.is_error() => self.broken(pos),
            Binding::Namespace(_) => self.fail(
                pos,
                format!("unexpected namespace name '{}': expected expression", self.spell(segment)),
            ),
            _ => {
                self.fail(pos, format!("unexpected type name '{}': expected expression", self.spell(segment)))
            }
        };
        let expr = self.through_reference(expr);
        object.map_or(expr, |object| self.sequence(object, expr)).into()
    }

    pub fn typed_int(&mut self, value: i128, ty: Ty, pos: Pos) -> ExprId {
        self.value(ExprKind::Scalar(self.integer(ty).map_or(0, |integer| integer.bits(value))), ty, pos)
    }

    fn use_enumerator(&mut self, of: Entity, decl: hir::DeclId, pos: Pos) -> ExprId {
        if let Some(&(value, ty)) = self.enumerators.get(&(of, decl)) {
            return self.typed_int(value, ty, pos);
        }
        match self.take(enumerators(self.db, of, ()), of, pos).values.get(&decl) {
            Some(&value) if !self.dialect.is_cxx() && Arithmetic::Int.wrap(value) == value => {
                self.int(value, Arithmetic::Int, pos)
            }
            Some(&value) => self.typed_int(value, TyKind::Enum(of).into(), pos),
            None => self.broken(pos),
        }
    }

    /// A static variable of the function around a local class, unless it is a constant.
    fn outer_static(&mut self, declaration: Entity, pos: Pos) -> Option<ExprId> {
        let (db, ScopeData::Block { function, .. }) = (self.db, &*declaration.scope) else { return None };
        let is_static = declaration.decl(db).specifiers.contains(hir::Specifiers::STATIC);
        let is_constant = || {
            declared_type(db, declaration, ()).value.is_const()
                && checked_initial_value(db, declaration, ()).value.read_only
        };
        if !is_static || self.unevaluated || is_constant() {
            return None;
        }
        let side =
            if function_target(db, *function).has_body_on(self.side) { self.side } else { return None };
        let mut statics = (0..).zip(&crate::body(db, *function, side).statics);
        let (index, (info, _)) = statics.find(|(_, (info, _))| info.site == declaration.site(db))?;
        self.body.depends_on_side = true;
        Some(self.place(
            ExprKind::Variable(Variable::intern(VariableData::Local(*function, side, index))),
            info.ty,
            pos,
        ))
    }

    pub fn use_variable(&mut self, declaration: Entity, explicit: Option<Vec<Arg>>, pos: Pos) -> ExprId {
        let db = self.db;
        if let Some(place) = self.outer_static(declaration, pos) {
            return place;
        }
        if self.reject_outer_local(declaration, pos) {
            return self.broken(pos);
        }
        let first = first_declaration(db, declaration);
        let variable = match (explicit, first.is_template(db)) {
            (None, false) => first,
            (Some(args), true) => match self.specialize(first, args, pos) {
                Some(variable) => variable,
                None => return self.broken(pos),
            },
            (None, true) => {
                return self.fail(
                    pos,
                    format!("use of variable template '{}' requires template arguments", first.display(db)),
                );
            }
            (Some(_), false) => {
                return self.fail(pos, format!("'{}' does not name a template", first.display(db)));
            }
        };
        if let Some(getter) = self.take(validate_attributes(db, variable, ()), variable, pos).computed_by {
            return self.call_function(getter.into(), None, Vec::new(), pos);
        }
        let is_own =
            self.function.is_some_and(|own| *own.function == FunctionData::Initializer(variable.into()));
        // Its full type may be what this initializer decides.
        let ty = *self.take(
            if is_own || self.awaits_bound(declaration) {
                declared_type(db, declaration, ()).deref()
            } else {
                variable_type(db, variable, ())
            },
            variable,
            pos,
        );
        if ty.has_auto() {
            return self.fail(
                pos,
                "a variable declared with deduced type 'auto' cannot appear in its own initializer",
            );
        }
        if !is_own && variable.is_instantiated() {
            self.take(checked_initial_value(db, variable, ()), variable, pos);
        }
        self.place(ExprKind::Variable(variable.into()), ty, pos)
    }

    /// Whether `variable` is an automatic variable of a function around the local class being checked.
    fn reject_outer_local(&mut self, variable: Entity, pos: Pos) -> bool {
        let decl = variable.decl(self.db);
        let is_local = matches!(*variable.scope, ScopeData::Block { .. })
            && !decl.specifiers.contains(hir::Specifiers::EXTERN);
        let is_rejected =
            is_local && !self.unevaluated && !declared_type(self.db, variable, ()).value.is_const();
        if is_rejected {
            self.error(
                pos,
                format!(
                    "reference to local variable '{}' declared in enclosing function",
                    variable.display(self.db)
                ),
            );
        }
        is_rejected
    }
}
