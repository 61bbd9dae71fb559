//! What an editor shows about a referent: its declaration, type, sides and layout, and how it is called.

use kernc_hir::{DeclKind, Specifiers};
use kernc_intern::sym;
use kernc_source::{Db, Dialect};

use super::guess::{is_open_type, is_pattern, pattern_class};
use super::identity::first;
use super::written::Printer;
use super::{Kind, Referent};
use crate::decls::*;
use crate::model::SpecialMember::*;
use crate::model::*;
use crate::names::{Binding, Want, member_bindings};
use crate::unit::{block_text, record_text};

/// What is known of a referent, besides its declaration.
#[derive(Default)]
pub struct Description {
    /// Each is a title and a text.
    pub facts: Vec<(&'static str, String)>,
    /// Of a record or a block literal, as `--emit=layouts` writes it.
    pub layout: Option<String>,
}

/// One way to call something.
pub struct Signature {
    /// It holds the parameters in parentheses, with a comma and a space between them.
    pub text: String,
    pub params: Vec<String>,
}

impl Signature {
    fn of_type(db: &dyn Db, name: &str, ty: Ty) -> Option<Self> {
        let function = ty.as_function()?;
        let params = function
            .params
            .iter()
            .map(|param| param.display(db))
            .chain(function.variadic.then(|| "...".into()));
        Some(Self { text: ty.declaration(db, name.into()), params: params.collect() })
    }

    fn of_function(db: &dyn Db, entity: Entity) -> Option<Self> {
        let printer = Printer::new(db, entity.source);
        let params = printer.params(entity.decl(db).function_type(printer.tree)?);
        Some(Self { text: printer.declaration(entity.decl), params })
    }
}

/// Why a member that the compiler writes is on its sides, or is deleted.
fn implicit_reason(db: &dyn Db, function: Function) -> String {
    let mut problem = Problem::error(function.entity().site(db), "");
    explain_obstacle(db, function, &mut problem);
    let reasons: Vec<_> = problem.notes.into_iter().map(|(_, reason)| reason).collect();
    match reasons.is_empty() {
        true => "__host__ __device__, because both sides have all that it calls".into(),
        false => reasons.join("; "),
    }
}

fn side_text(db: &dyn Db, entity: Entity) -> String {
    let (function, decl) = (Function::from(entity), entity.decl(db));
    let target = function_target(db, function);
    let is_stated =
        [sym!("host"), sym!("device"), sym!("global")].into_iter().any(|word| decl.has_attribute(word));
    let reason = match target {
        _ if is_stated => "",
        _ if !is_pattern(db, entity) && synthesized_kind(db, function).is_some() => {
            return implicit_reason(db, function);
        }
        Target::HostDevice if decl.specifiers.contains(Specifiers::CONSTEXPR) => ", because it is constexpr",
        Target::Host => ", because it states no side",
        _ => "",
    };
    format!("{}{reason}", target.keywords())
}

impl Description {
    fn add_type(&mut self, db: &dyn Db, ty: Ty) {
        if ty.has_error() || ty.has_auto() || is_open_type(db, ty) {
            return;
        }
        self.facts.push(("Type", ty.display(db)));
        let is_defined = |class| class_definition(db, class, ()).value.is_some();
        if ty.is_aggregate() && ty.innermost().as_class().is_none_or(is_defined) && size_of(db, ty) > 0 {
            self.facts.push(("Size", format!("{}, aligned to {}", size_of(db, ty), align_of(db, ty))));
        }
    }

    fn add_class(&mut self, db: &dyn Db, class: Entity) {
        let definition = class_definition(db, class, ()).value.filter(|_| !is_pattern(db, class));
        let Some(&DeclKind::Class { key, .. }) = definition.map(|definition| &definition.decl(db).kind)
        else {
            return;
        };
        self.layout = Some(record_text(db, class, key));
        if !class.dialect().is_cuda() {
            return;
        }
        let all = &special_members(db, class, ()).value;
        let titles = [
            (DefaultConstructor, "Implicit default constructor"),
            (CopyConstructor, "Implicit copy constructor"),
            (MoveConstructor, "Implicit move constructor"),
            (CopyAssignment, "Implicit copy assignment"),
            (MoveAssignment, "Implicit move assignment"),
            (Destructor, "Implicit destructor"),
        ];
        // Nothing needs saying of a struct of C.
        for (kind, title) in
            titles.into_iter().filter(|&(kind, _)| !all.is_plain(kind) && !has_trivial(db, class, kind))
        {
            let implicit = implicit_members(db, class, &[kind]);
            self.facts.extend(implicit.into_iter().map(|function| (title, implicit_reason(db, function))));
        }
    }

    fn add_entity(&mut self, db: &dyn Db, entity: Entity, kind: Kind) {
        let entity = if kind == Kind::Class { entity } else { first(db, entity) };
        let is_concrete = !is_pattern(db, entity);
        if is_concrete && !matches!(*entity.scope, ScopeData::Block { .. }) {
            let name = entity.display(db);
            self.facts.extend(name.contains([':', '<']).then_some(("Name", name)));
        }
        match kind {
            Kind::Class => self.add_class(db, entity),
            Kind::Function | Kind::Method | Kind::Constructor => {
                if let Some((Addressable::Function(function), _)) = Referent::Entity(entity).linked(db) {
                    self.add_type(db, TyKind::Function(function_info(db, function).ty.clone()).into());
                }
                self.facts.extend(entity.dialect().is_cuda().then(|| ("Side", side_text(db, entity))));
            }
            Kind::Variable if is_concrete => self.add_type(db, variable_type(db, entity, ()).value),
            Kind::Field | Kind::Typedef => {
                let ty = declared_type(db, entity, ()).value;
                self.add_type(db, ty);
                match entity.scope.as_class().filter(|_| is_concrete) {
                    Some(class) if kind == Kind::Field => {
                        let field = layout(db, class).fields.iter().find(|field| field.entity == entity);
                        self.facts.extend(field.map(|field| ("Offset", field.offset.to_string())));
                    }
                    _ => ty.as_class().into_iter().for_each(|class| self.add_class(db, class)),
                }
            }
            Kind::Enum if is_concrete => {
                self.facts.push(("Underlying type", Ty::from(enum_underlying(db, entity).0).display(db)))
            }
            _ => {}
        }
    }
}

impl Referent {
    /// Its declaration, on one line.
    pub fn declaration(self, db: &dyn Db) -> String {
        match self {
            Referent::Entity(entity) => {
                let definition =
                    if self.kind(db) == Kind::Class { class_definition(db, entity, ()).value } else { None };
                let shown = definition.unwrap_or(entity);
                Printer::new(db, shown.source).declaration(shown.decl)
            }
            Referent::Enumerator { of, decl } => {
                Printer::new(db, enum_definition(db, of).source).declaration(decl)
            }
            Referent::Local(local) => match local.decl {
                Some(decl) => Printer::new(db, local.site.source).declaration(decl),
                None if local.kind == Kind::Label => format!("{}:", local.name),
                None => format!("auto {}", local.name),
            },
            Referent::Namespace(namespace) => format!("namespace {}", namespace.display()),
            Referent::Builtin(name, Some(ty)) | Referent::Swizzle(name, ty) => {
                ty.declaration(db, name.to_string())
            }
            Referent::Builtin(name, None) => format!("{name}(...)"),
            Referent::Type(ty) => ty.display(db),
            Referent::Block(owner, index) => {
                signature(db, Function::intern(FunctionData::Block(owner, index)))
                    .declaration(db, "(^)".into())
            }
        }
    }

    pub fn describe(self, db: &dyn Db) -> Description {
        let mut description = Description::default();
        match self {
            Referent::Entity(entity) => description.add_entity(db, entity, self.kind(db)),
            Referent::Enumerator { of, decl } if !is_pattern(db, of) => {
                description.add_type(db, TyKind::Enum(of).into());
                let value = enumerators(db, of, ()).value.values.get(&decl);
                description.facts.extend(value.map(|value| ("Value", value.to_string())));
            }
            Referent::Local(local) => {
                description.add_type(db, local.ty);
                description.layout = local.block.and_then(|(owner, index)| block_text(db, owner, index));
                if let Some(class) = local
                    .ty
                    .as_class()
                    .filter(|class| class.closure().is_some() || local.kind == Kind::Typedef)
                {
                    description.add_class(db, class);
                }
            }
            Referent::Block(owner, index) => description.layout = block_text(db, owner, index),
            _ => {}
        }
        description
    }

    /// What the parentheses after it take. After a variable that `is_declared` there, that is its constructors.
    pub fn signatures(self, db: &dyn Db, dialect: Dialect, is_declared: bool) -> Vec<Signature> {
        let name = self.name(db).map_or("", |name| name.as_str());
        let ty = match self {
            Referent::Builtin(name, _) => {
                let overloads = crate::expr::builtin_overloads(db, name, dialect).iter();
                return overloads.filter_map(|&(_, ty)| Signature::of_type(db, name.as_str(), ty)).collect();
            }
            Referent::Entity(entity) => match self.kind(db) {
                Kind::Function | Kind::Method | Kind::Constructor => {
                    return Vec::from_iter(Signature::of_function(db, entity));
                }
                Kind::Class => TyKind::Class(entity).into(),
                Kind::Variable if !is_pattern(db, entity) => variable_type(db, first(db, entity), ()).value,
                Kind::Variable | Kind::Field | Kind::Typedef => declared_type(db, entity, ()).value,
                _ => return Vec::new(),
            },
            Referent::Local(local) => local.ty,
            _ => return Vec::new(),
        };
        let ty = ty.without_reference();
        let functions = match (pattern_class(db, ty), ty.kind()) {
            (Some(class), _) if is_declared || matches!(self.kind(db), Kind::Class | Kind::Typedef) => {
                members(db, class, kernc_hir::Decl::is_constructor)
            }
            (Some(class), _) => member_bindings(db, class, sym!("operator()"), Want::Any)
                .iter()
                .filter_map(Binding::entity)
                .collect(),
            (None, &TyKind::Block { signature, .. }) => {
                return Vec::from_iter(Signature::of_type(db, name, signature));
            }
            _ => return Vec::from_iter(Signature::of_type(db, name, ty.pointee().unwrap_or(ty))),
        };
        functions.into_iter().filter_map(|function| Signature::of_function(db, function)).collect()
    }
}
