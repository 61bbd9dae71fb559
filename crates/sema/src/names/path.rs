//! Qualified names.

use kernc_hir::{self as hir, DeclKind, Name, Path};
use kernc_intern::Symbol;

use super::{Binding, Bindings, Want, builtin_type, member_bindings};
use crate::checker::Checker;
use crate::decls::{conversion_functions, declared_type, enum_definition};
use crate::model::*;
use crate::names::access::Route;

/// What a name's qualifiers stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Unqualified,
    Namespace(Namespace),
    /// A class, an enum, a dependent type or an error.
    Type(Ty),
}

impl Owner {
    pub fn as_class(self) -> Option<Entity> {
        if let Owner::Type(ty) = self { ty.as_class() } else { None }
    }
}

pub(crate) enum Resolved {
    /// Empty if it is undeclared, which is not yet reported.
    Found(Bindings),
    /// A member of this type, which depends on a template's parameters.
    Dependent(Ty),
    Failed,
}

impl Checker<'_> {
    pub fn resolve_owner(&mut self, path: &Path) -> Owner {
        let mut owner = if path.global { Owner::Namespace(Namespace::global()) } else { Owner::Unqualified };
        for segment in &path.qualifiers {
            let resolved = match segment.name {
                Name::Type(ty) => Resolved::Found([Binding::Type(self.resolve_type(ty))].into()),
                _ => self.resolve_segment(owner, segment, Want::Type),
            };
            owner = match resolved {
                Resolved::Found(ref found) if let Some(&Binding::Namespace(namespace)) = found.first() => {
                    Owner::Namespace(namespace)
                }
                Resolved::Found(found) if found.is_empty() => {
                    self.undeclared_in(owner, segment, Want::Type);
                    Owner::Type(Ty::error())
                }
                resolved => Owner::Type(self.named_type(resolved, segment).unqualified()),
            };
        }
        owner
    }

    pub fn resolve_path(&mut self, path: &Path, want: Want) -> Resolved {
        // Any declaration may need another, and that one a third.
        if self.is_too_deep(path.last.pos) {
            return Resolved::Failed;
        }
        let owner = self.resolve_owner(path);
        self.resolve_segment(owner, &path.last, want)
    }

    pub fn resolve_segment(&mut self, owner: Owner, segment: &hir::Segment, want: Want) -> Resolved {
        let (db, pos) = (self.db, segment.pos);
        let found = match (owner, segment.name) {
            (Owner::Unqualified, Name::Identifier(name)) => self.lookup(name, want, pos),
            (Owner::Namespace(namespace), Name::Identifier(name)) => self.lookup_in(namespace, name, want),
            (Owner::Type(ty), _) if ty.is_error() => return Resolved::Failed,
            (Owner::Type(ty), _) if self.in_pattern && ty.is_dependent() => return Resolved::Dependent(ty),
            (Owner::Type(ty), name) => match (ty.kind(), name) {
                (TyKind::Class(class), _) if !self.require_definition(*class, pos) => {
                    return Resolved::Failed;
                }
                (TyKind::Class(class), Name::Identifier(name)) => {
                    let mut found = member_bindings(db, *class, name, want);
                    if self.is_unfinished(*class, false) {
                        found.retain(|binding| {
                            binding.entity().is_none_or(|member| !self.is_declared_later(member))
                        });
                    }
                    found
                }
                (TyKind::Class(class), Name::Conversion(to)) => {
                    let to = self.resolve_type(to);
                    let yielding = |function: Entity| {
                        let function = if function.is_template(db) {
                            self.deduce_conversion(function, to, pos)?
                        } else {
                            function
                        };
                        let types =
                            [declared_type(db, function, ()).value, self.deduced_signature(function.into())];
                        types
                            .iter()
                            .any(|ty| ty.as_function().is_some_and(|ty| ty.result == to))
                            .then_some(Binding::Function(function))
                    };
                    conversion_functions(db, *class).into_iter().filter_map(yielding).collect()
                }
                (TyKind::Enum(of), Name::Identifier(name)) => {
                    self.enumerator_named(*of, name).into_iter().collect()
                }
                _ => {
                    self.error(
                        pos,
                        format!(
                            "type {} cannot be used prior to '::' because it has no members",
                            self.show(ty)
                        ),
                    );
                    return Resolved::Failed;
                }
            },
            _ => Bindings::new(),
        };
        if found.len() > 1
            && found.iter().any(|binding| !matches!(binding, Binding::Function(_)) && !binding.is_type())
        {
            self.error(
                pos,
                format!("member '{}' found in multiple base classes of different types", self.spell(segment)),
            );
            return Resolved::Failed;
        }
        if let (Name::Identifier(name), Owner::Unqualified | Owner::Type(_)) = (segment.name, owner) {
            self.check_found(&found, name, Route { class: owner.as_class(), object: None }, pos);
        }
        Resolved::Found(found)
    }

    fn enumerator_named(&self, of: Entity, name: Symbol) -> Option<Binding> {
        let definition = enum_definition(self.db, of);
        let tree = definition.tree(self.db);
        let DeclKind::Enum { enumerators: Some(enumerators), .. } = &tree[definition.decl].kind else {
            return None;
        };
        let decl = *enumerators.iter().find(|&&decl| tree[decl].identifier() == Some(name))?;
        Some(Binding::Enumerator { of, decl })
    }

    /// The type that a looked-up name stands for, with the segment's template arguments.
    pub fn named_type(&mut self, resolved: Resolved, segment: &hir::Segment) -> Ty {
        let pos = segment.pos;
        let binding = match (resolved, segment.name, &segment.args) {
            (Resolved::Found(mut found), ..) if !found.is_empty() => {
                self.pack_element(found.swap_remove(0), pos)
            }
            (Resolved::Dependent(owner), Name::Identifier(name), None) => {
                return TyKind::Member(owner, name).into();
            }
            (Resolved::Dependent(owner), Name::Identifier(name), Some(args)) => {
                let args = self.template_args(args);
                let spelling = format!(
                    "{}::{name}{}",
                    owner.display(self.db),
                    crate::display::args_text(self.db, &args)
                );
                let form = Form::Name { owner: Some(owner), name, args: Some(args) };
                return TyKind::Dependent(Formula::new(&spelling, Some(form))).into();
            }
            _ => return Ty::error(),
        };
        let template = match (binding, &segment.args) {
            (Binding::Type(ty), _) if ty.is_error() => return ty,
            (Binding::Type(ty) | Binding::Tag(ty) | Binding::Arg(Arg::Type(ty)), None) => return ty,
            (Binding::Typedef(typedef), None) => {
                return *self.take(declared_type(self.db, typedef, ()), typedef, pos);
            }
            (Binding::Template(template) | Binding::Arg(Arg::Template(template)), _) => template,
            // Inside a class template, its own name is a template again if arguments follow.
            (Binding::Tag(ty), Some(_))
                if let Some(class) = ty.as_class().filter(|class| class.args.is_some()) =>
            {
                class.template()
            }
            (Binding::Arg(Arg::Param(index)), Some(args)) => {
                return TyKind::ParamSpecialization(index, self.template_args(args)).into();
            }
            (binding, _) => {
                let what = if binding.is_type() { "template" } else { "type" };
                self.error(pos, format!("'{}' does not name a {what}", self.spell(segment)));
                return Ty::error();
            }
        };
        let Some(args) = &segment.args else {
            if self.placeholder == Some(pos) && template.decl(self.db).is_tag() {
                return TyKind::Auto { decltype: false }.into();
            }
            self.error(
                pos,
                format!("use of class template '{}' requires template arguments", self.spell(segment)),
            );
            return Ty::error();
        };
        let args = self.template_args(args);
        self.specialize_type(template, args, pos)
    }

    pub fn path_type(&mut self, path: &Path) -> Ty {
        let owner = self.resolve_owner(path);
        let resolved = self.resolve_segment(owner, &path.last, Want::Type);
        if !matches!(&resolved, Resolved::Found(found) if found.is_empty()) {
            return self.named_type(resolved, &path.last);
        }
        if let Some(element) = self.type_pack_element(&path.last) {
            return element;
        }
        let pos = path.last.pos;
        match (path.as_plain().and_then(|name| builtin_type(name, self.dialect)), owner) {
            (Some(Ok(ty)), _) => return ty,
            (Some(Err(what)), _) => self.unsupported(pos, what),
            (None, _) => {
                let name = self.spell(&path.last);
                let message = match owner {
                    Owner::Unqualified => format!("unknown type name '{name}'"),
                    _ => format!("no type named '{name}' in {}", self.show_owner(owner)),
                };
                self.error(pos, message + &self.hint(owner, &name, Want::Type, pos))
            }
        }
        Ty::error()
    }

    pub fn undeclared(&mut self, path: &Path) {
        let owner = self.resolve_owner(path);
        self.undeclared_in(owner, &path.last, Want::Any);
    }

    pub fn undeclared_in(&mut self, owner: Owner, segment: &hir::Segment, want: Want) {
        let name = self.spell(segment);
        let message = match owner {
            Owner::Unqualified => format!("use of undeclared identifier '{name}'"),
            _ => format!("no member named '{name}' in {}", self.show_owner(owner)),
        };
        self.error(segment.pos, message + &self.hint(owner, &name, want, segment.pos));
    }

    fn show_owner(&self, owner: Owner) -> String {
        match owner {
            Owner::Type(ty) => self.show(ty),
            Owner::Namespace(namespace) if namespace != Namespace::global() => {
                format!("namespace '{}'", namespace.display())
            }
            _ => "the global namespace".into(),
        }
    }

    pub fn spell(&self, segment: &hir::Segment) -> String {
        match segment.name {
            Name::Identifier(name) => name.to_string(),
            Name::Destructor(name) => format!("~{name}"),
            Name::Conversion(_) => "conversion function".into(),
            Name::Type(_) => "decltype".into(),
        }
    }
}
