//! Identities. None holds an offset into a file, so each survives edits to other items and bodies.

use kernc_hir::{DeclId, Pos};
use kernc_intern::{Symbol, interned, sym};
use kernc_preprocess::Header;
use kernc_source::{Options, Side, Unit};

use super::Arg;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NamespaceData {
    Global,
    /// An unnamed namespace has no name.
    Nested {
        parent: Namespace,
        name: Option<Symbol>,
    },
}

interned! {
    pub struct Namespace(NamespaceData);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeadersData {
    pub list: Vec<Header>,
    pub options: Options,
    /// The unit, only if it adds to what the headers declare. Otherwise nothing that is computed
    /// about the headers can read the user's files, and all of it stays durable.
    pub extended_by: Option<Unit>,
    /// The unit's.
    pub generation: u32,
}

interned! {
    /// The system headers of a unit.
    pub struct Headers(HeadersData);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemData {
    /// By its position in the headers' index.
    Header(Headers, u32),
    /// By its first name, and how many namesakes precede it.
    User { unit: Unit, namespace: Namespace, name: Option<Symbol>, ordinal: u32 },
}

interned! {
    /// One declaration at namespace scope.
    pub struct Item(ItemData);
}

/// What is parsed at once: an item without its bodies, or one of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub item: Item,
    pub body: Option<u32>,
}

/// A token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub source: Source,
    pub pos: Pos,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ScopeData {
    Namespace(Namespace),
    Class(Entity),
    /// A template's parameters, with what they stand for.
    Template {
        parent: Scope,
        params: Vec<(Option<Symbol>, Arg)>,
    },
    /// A function's body.
    Block {
        parent: Scope,
        function: Function,
    },
    /// What is around a lambda's class. `field` is the declaration that its fields share.
    Closure {
        parent: Scope,
        closure: super::Closure,
        field: DeclId,
    },
}

interned! {
    pub struct Scope(ScopeData);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntityData {
    /// What it is a member of.
    pub scope: Scope,
    /// Where its first declaration is.
    pub source: Source,
    pub decl: DeclId,
    /// If it is a template's specialization, an argument for each parameter.
    pub args: Option<Vec<Arg>>,
}

interned! {
    /// Something declared: a class, enum, function, variable, field or typedef, or a template of one.
    pub struct Entity(EntityData);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpecialMember {
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionData {
    Declared(Entity),
    /// A class's implicit member.
    Implicit(Entity, SpecialMember),
    /// The constructor that a class inherits from this one of a direct base.
    Inherited(Entity, Function),
    Entry(Function, super::Entry),
    /// Runs a variable's initializer before `main`.
    Initializer(Variable),
    /// Destroys a variable at exit. It takes one pointer, and ignores it.
    Finalizer(Variable),
    /// The invoke function of an entry in this function's `Body::blocks`, which is its body too.
    Block(Function, u32),
    /// The kernel that calls this invoke function, for `enqueue_kernel`.
    BlockKernel(Function),
}

interned! {
    pub struct Function(FunctionData);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableData {
    Declared(Entity),
    /// An index into `Body::statics` of this function on this side.
    Local(Function, Side, u32),
    /// With an item that tells its unit.
    Table(super::Table, Side, Item),
}

interned! {
    /// A variable that is not automatic.
    pub struct Variable(VariableData);
}

impl Namespace {
    pub fn global() -> Self {
        Self::intern(NamespaceData::Global)
    }

    pub(crate) fn std() -> Self {
        Self::global().child(Some(sym!("std")))
    }

    pub fn child(self, name: Option<Symbol>) -> Self {
        Self::intern(NamespaceData::Nested { parent: self, name })
    }

    /// Itself, and then each namespace around it.
    pub fn ancestors(self) -> impl Iterator<Item = Namespace> {
        std::iter::successors(Some(self), |namespace| match *namespace.data() {
            NamespaceData::Global => None,
            NamespaceData::Nested { parent, .. } => Some(parent),
        })
    }
}

impl Item {
    pub fn options(self) -> Options {
        match *self {
            ItemData::Header(headers, _) => headers.options,
            ItemData::User { unit, .. } => unit.options,
        }
    }

    pub fn is_user(self) -> bool {
        matches!(*self, ItemData::User { .. })
    }

    pub(crate) fn head(self) -> Source {
        Source { item: self, body: None }
    }
}

impl Site {
    pub fn options(self) -> Options {
        self.source.item.options()
    }
}

impl From<Namespace> for Scope {
    fn from(namespace: Namespace) -> Self {
        Self::intern(ScopeData::Namespace(namespace))
    }
}

impl Scope {
    pub(crate) fn of_class(class: Entity) -> Self {
        Self::intern(ScopeData::Class(class))
    }

    /// The class, namespace or block that it is, or whose template parameters it adds to.
    pub(crate) fn declaring(self) -> Self {
        match *self {
            ScopeData::Template { parent, .. } | ScopeData::Closure { parent, .. } => parent.declaring(),
            _ => self,
        }
    }

    pub(crate) fn as_class(self) -> Option<Entity> {
        if let ScopeData::Class(class) = *self.declaring() { Some(class) } else { None }
    }

    /// Itself, and then each scope that it is a member of.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(self), |scope| match *scope.data() {
            ScopeData::Namespace(_) => None,
            ScopeData::Class(class) => Some(class.scope),
            ScopeData::Template { parent, .. }
            | ScopeData::Block { parent, .. }
            | ScopeData::Closure { parent, .. } => Some(parent),
        })
    }

    /// The innermost namespace around it.
    pub(crate) fn namespace(self) -> Namespace {
        match self.ancestors().last().map(Scope::data) {
            Some(ScopeData::Namespace(namespace)) => *namespace,
            _ => unreachable!("every chain of scopes ends in a namespace"),
        }
    }

    pub(crate) fn is_instantiated(self) -> bool {
        self.ancestors().any(|scope| match &*scope {
            ScopeData::Class(class) => class.args.is_some(),
            ScopeData::Template { params, .. } => !params.is_empty(),
            _ => false,
        })
    }
}

impl Entity {
    pub(crate) fn new(scope: Scope, source: Source, decl: DeclId) -> Self {
        Self::intern(EntityData { scope, source, decl, args: None })
    }

    pub(crate) fn with_args(self, args: Option<Vec<Arg>>) -> Self {
        if self.args == args { self } else { Self::intern(EntityData { args, ..*self.data() }) }
    }

    /// The template that it is a specialization of, or else itself.
    pub fn template(self) -> Self {
        self.with_args(None)
    }

    pub(crate) fn dialect(self) -> kernc_source::Dialect {
        self.source.item.options().dialect
    }

    /// Whether it is, or is inside, a specialization of a template.
    pub(crate) fn is_instantiated(self) -> bool {
        self.args.is_some() || self.scope.is_instantiated()
    }
}

impl From<Entity> for Function {
    fn from(entity: Entity) -> Self {
        Self::intern(FunctionData::Declared(entity))
    }
}

impl From<Entity> for Variable {
    fn from(entity: Entity) -> Self {
        Self::intern(VariableData::Declared(entity))
    }
}

impl Function {
    /// Its declaration, unless the compiler makes it.
    pub(crate) fn declared(self) -> Option<Entity> {
        if let FunctionData::Declared(entity) = *self { Some(entity) } else { None }
    }

    /// The declaration that it is, or that it belongs to.
    pub(crate) fn entity(self) -> Entity {
        match *self {
            FunctionData::Declared(entity) | FunctionData::Implicit(entity, _) => entity,
            FunctionData::Inherited(_, target) | FunctionData::Entry(target, _) => target.entity(),
            FunctionData::Block(owner, _) | FunctionData::BlockKernel(owner) => owner.entity(),
            FunctionData::Initializer(variable) | FunctionData::Finalizer(variable) => match *variable {
                VariableData::Declared(entity) => entity,
                VariableData::Local(function, ..) => function.entity(),
                VariableData::Table(..) => unreachable!("a table is constant"),
            },
        }
    }
}
