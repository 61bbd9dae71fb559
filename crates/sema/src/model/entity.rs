//! Identities. None holds an offset into a file, so each survives edits to other items and bodies.

use kernc_hir::{DeclId, Pos};
use kernc_intern::{Symbol, interned};
use kernc_preprocess::Header;
use kernc_source::{Options, Side, Unit};

use super::{Arg, LocalId, Ty};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NamespaceData {
    Global,
    /// An unnamed namespace has no name.
    Nested { parent: Namespace, name: Option<Symbol> },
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
    Template { parent: Scope, params: Vec<(Option<Symbol>, Arg)> },
    /// A point in a function's body, with the local names that are visible there.
    Block { parent: Scope, function: Option<Function>, names: Vec<(Symbol, Binding)> },
}

interned! {
    pub struct Scope(ScopeData);
}

/// What a name can stand for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// An automatic variable, with its value if that is a constant.
    Local(LocalId, Ty, Option<super::Literal>),
    /// A function parameter pack.
    LocalPack(Vec<(LocalId, Ty)>),
    Static(Variable, Ty, Option<super::Literal>),
    Type(Ty),
    /// A class or an enum, which the name of a variable or function hides.
    Tag(Ty),
    /// A class or alias template.
    Template(Entity),
    Variable(Entity),
    Functions(Vec<Entity>),
    Field(Entity),
    Enumerator { of: Entity, decl: DeclId },
    Namespace(Namespace),
    Arg(Arg),
    /// A using-directive in a block, which is kept under a name that no identifier has.
    Directive(Namespace),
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
    /// Runs a variable's initializer before `main`.
    Initializer(Variable),
    /// Destroys a variable at exit. It takes one pointer, and ignores it.
    Finalizer(Variable),
}

interned! {
    pub struct Function(FunctionData);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableData {
    Declared(Entity),
    /// An index into `Body::statics` of this function on this side.
    Local(Function, Side, u32),
}

interned! {
    /// A variable that is not automatic.
    pub struct Variable(VariableData);
}
