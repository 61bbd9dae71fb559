//! What the names in scope stand for: those that the parsed tokens declare, then the oracle's.
//!
//! This is only as much lookup as the grammar needs. It knows no template arguments, so a member
//! of `A<int>` is taken for that of the primary template.

use kernc_intern::Symbol;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{NameClass, Oracle};

/// Something that has members: what a qualifier stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Owner(u32);

impl Owner {
    /// The oracle's own scope.
    const OUTSIDE: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    /// A type that depends on a template parameter.
    pub const DEPENDENT: Self = Self(2);
    /// A type of whose members nothing is known.
    pub const OPAQUE: Self = Self(3);
    const FIRST_FREE: u32 = 4;
}

enum OwnerData {
    /// A name for the oracle, which is asked only once its answer is needed.
    Outside { parent: Owner, name: Symbol, class: Option<NameClass> },
    /// A class or an enum that is defined in the parsed tokens, with its bases at any depth.
    Local { bases: Vec<Owner> },
}

#[derive(Clone, Copy)]
pub(crate) struct Entity {
    /// `None` if it is the oracle's to say.
    class: Option<NameClass>,
    pub owner: Owner,
}

impl Entity {
    pub const VALUE: Self = Self::new(NameClass::Value, Owner::OPAQUE);
    const UNKNOWN: Self = Self::new(NameClass::Unknown, Owner::OPAQUE);

    pub const fn new(class: NameClass, owner: Owner) -> Self {
        Self { class: Some(class), owner }
    }

    fn is_value(self) -> bool {
        matches!(self.class, Some(NameClass::Value | NameClass::ValueTemplate))
    }
}

struct Binding {
    name: Symbol,
    entity: Entity,
    hides: Option<usize>,
}

/// The state to return to at the end of a scope.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    bindings: usize,
    opened: usize,
}

pub(crate) struct Scopes<'a> {
    oracle: &'a dyn Oracle,
    bindings: Vec<Binding>,
    innermost: FxHashMap<Symbol, usize>,
    /// The owners whose members are in scope, each with the number of bindings that it hides.
    opened: Vec<(Owner, usize)>,
    owners: Vec<OwnerData>,
    members: FxHashMap<(Owner, Symbol), Entity>,
    /// Grows with each mention of something dependent, so comparing it tells whether a part has one.
    pub dependent_uses: u32,
}

impl<'a> Scopes<'a> {
    pub fn new(oracle: &'a dyn Oracle) -> Self {
        Self {
            oracle,
            bindings: Vec::new(),
            innermost: FxHashMap::default(),
            opened: Vec::new(),
            owners: Vec::new(),
            members: FxHashMap::default(),
            dependent_uses: 0,
        }
    }

    pub fn enter(&self) -> Scope {
        Scope { bindings: self.bindings.len(), opened: self.opened.len() }
    }

    pub fn leave(&mut self, scope: Scope) {
        self.close(scope);
        while self.bindings.len() > scope.bindings
            && let Some(Binding { name, hides, .. }) = self.bindings.pop()
        {
            match hides {
                Some(hidden) => self.innermost.insert(name, hidden),
                None => self.innermost.remove(&name),
            };
        }
    }

    /// Leaves `scope`, but keeps what was declared since `kept`.
    pub fn leave_keeping(&mut self, scope: Scope, kept: Scope) {
        let kept: SmallVec<[_; 2]> =
            self.bindings[kept.bindings..].iter().map(|it| (it.name, it.entity)).collect();
        self.leave(scope);
        for (name, entity) in kept {
            self.bind(name, entity);
        }
    }

    pub fn names_since(&self, scope: Scope) -> impl Iterator<Item = Symbol> {
        self.bindings[scope.bindings..].iter().filter(|it| it.entity.is_value()).map(|it| it.name)
    }

    pub fn bind(&mut self, name: Symbol, entity: Entity) {
        let hides = self.innermost.insert(name, self.bindings.len());
        self.bindings.push(Binding { name, entity, hides });
    }

    /// Binds `name`, which is also a member of `class` if there is one.
    pub fn declare(&mut self, class: Option<Owner>, name: Symbol, mut entity: Entity) {
        if let Some(class) = class {
            let member = self.members.entry((class, name)).or_insert(entity);
            // One template makes a whole set of overloads a template.
            if entity.is_value() && member.class == Some(NameClass::ValueTemplate) {
                entity = *member;
            }
            *member = entity;
        }
        self.bind(name, entity);
    }

    /// Brings the members of `owner` into scope.
    pub fn open(&mut self, owner: Owner) {
        if self.data(owner).is_some() {
            self.opened.push((owner, self.bindings.len()));
        }
    }

    /// Brings the members of `owner` and of all its qualifiers into scope.
    pub fn open_enclosing(&mut self, owner: Owner) {
        let parent = |&owner: &Owner| match self.data(owner) {
            Some(&OwnerData::Outside { parent, .. }) => Some(parent),
            _ => None,
        };
        let chain: SmallVec<[Owner; 4]> = std::iter::successors(Some(owner), parent).collect();
        chain.into_iter().rev().for_each(|owner| self.open(owner));
    }

    /// Undoes the `open`s since `scope`.
    pub fn close(&mut self, scope: Scope) {
        self.opened.truncate(scope.opened);
    }

    pub fn new_class(&mut self) -> Owner {
        self.add(OwnerData::Local { bases: Vec::new() })
    }

    pub fn add_base(&mut self, class: Owner, base: Owner) {
        let mut all = vec![base];
        match self.data(base) {
            Some(OwnerData::Local { bases }) => all.extend(bases),
            Some(OwnerData::Outside { .. }) => {}
            None => return,
        }
        if let OwnerData::Local { bases } = &mut self.owners[(class.0 - Owner::FIRST_FREE) as usize] {
            all.retain(|base| !bases.contains(base));
            bases.extend(all);
        }
    }

    /// Whether `owner` is a class that the parser is inside or has seen whole. Even with dependent
    /// template arguments, its members need no `typename`.
    pub fn is_at_hand(&self, owner: Owner) -> bool {
        matches!(self.data(owner), Some(OwnerData::Local { .. }))
            || self.opened.iter().any(|it| it.0 == owner)
    }

    /// Unqualified lookup. That of a qualifier passes over variables and functions.
    pub fn lookup(&mut self, name: Symbol, is_qualifier: bool) -> Entity {
        let mut binding = self.innermost.get(&name).copied();
        while is_qualifier && let Some(index) = binding.filter(|&it| self.bindings[it].entity.is_value()) {
            binding = self.bindings[index].hides;
        }
        for index in (0..self.opened.len()).rev() {
            let (owner, hidden) = self.opened[index];
            if binding.is_some_and(|binding| binding >= hidden) {
                break;
            }
            let entity = self.member(owner, name);
            if self.class(entity) != NameClass::Unknown {
                return entity;
            }
        }
        let Some(index) = binding else { return self.member(Owner::OUTSIDE, name) };
        let entity = self.bindings[index].entity;
        self.dependent_uses += u32::from(entity.owner == Owner::DEPENDENT);
        entity
    }

    pub fn member(&mut self, owner: Owner, name: Symbol) -> Entity {
        if let Some(entity) = self.own_member(owner, name) {
            return entity;
        }
        let Some(OwnerData::Local { bases }) = self.data(owner) else { return Entity::UNKNOWN };
        let inherited = bases.clone().into_iter().find_map(|base| {
            let entity = self.own_member(base, name)?;
            (self.class(entity) != NameClass::Unknown).then_some(entity)
        });
        inherited.unwrap_or(Entity::UNKNOWN)
    }

    fn own_member(&mut self, owner: Owner, name: Symbol) -> Option<Entity> {
        if let Some(&entity) = self.members.get(&(owner, name)) {
            return Some(entity);
        }
        if owner > Owner::GLOBAL && !matches!(self.data(owner), Some(OwnerData::Outside { .. })) {
            return None;
        }
        let entity =
            Entity { class: None, owner: self.add(OwnerData::Outside { parent: owner, name, class: None }) };
        self.members.insert((owner, name), entity);
        Some(entity)
    }

    pub fn class(&mut self, entity: Entity) -> NameClass {
        entity.class.unwrap_or_else(|| self.ask(entity.owner))
    }

    fn ask(&mut self, owner: Owner) -> NameClass {
        if let Some(&OwnerData::Outside { class: Some(class), .. }) = self.data(owner) {
            return class;
        }
        let (mut path, mut root) = (SmallVec::<[Symbol; 4]>::new(), owner);
        while let Some(&OwnerData::Outside { parent, name, .. }) = self.data(root) {
            path.push(name);
            root = parent;
        }
        path.reverse();
        let answer = self.oracle.classify(root == Owner::GLOBAL, &path);
        if let OwnerData::Outside { class, .. } = &mut self.owners[(owner.0 - Owner::FIRST_FREE) as usize] {
            *class = Some(answer);
        }
        answer
    }

    fn data(&self, owner: Owner) -> Option<&OwnerData> {
        self.owners.get(owner.0.checked_sub(Owner::FIRST_FREE)? as usize)
    }

    fn add(&mut self, data: OwnerData) -> Owner {
        self.owners.push(data);
        Owner(Owner::FIRST_FREE + self.owners.len() as u32 - 1)
    }
}
