//! Variables and literals as globals.

use std::hash::{DefaultHasher, Hash, Hasher};

use kernc_intern::Symbol;
use kernc_ir::{AddressSpace, Global, Linkage, Relocation};
use kernc_sema::{
    self as sema, Addressable, ItemData, Literal, NamespaceData, Site, Storage, Table, Variable, VariableData,
};
use kernc_source::Side;
use rustc_hash::FxHashMap;

use crate::types::Context;
use crate::{Lowered, function_symbol, variable_symbol};

/// The unnamed data that one definition needs.
pub(crate) struct Globals<'db> {
    cx: Context<'db>,
    list: Vec<Global>,
    names: FxHashMap<Literal, Symbol>,
}

impl<'db> Globals<'db> {
    pub fn new(cx: Context<'db>) -> Self {
        Self { cx, list: Vec::new(), names: FxHashMap::default() }
    }

    pub fn into_list(self) -> Vec<Global> {
        self.list
    }

    pub fn add(&mut self, global: Global) {
        self.list.push(global);
    }

    /// The name of the literal's global. It follows from the contents, so functions agree on it.
    pub fn literal(&mut self, literal: Literal) -> Symbol {
        if let Some(&name) = self.names.get(&literal) {
            return name;
        }
        let space = self.cx.literal_space();
        let relocations = self.relocations(literal);
        let mut hasher = DefaultHasher::new();
        (space, literal.size, literal.align, &literal.bytes).hash(&mut hasher);
        for Relocation { offset, target, addend, space } in &relocations {
            (offset, target.as_bytes(), addend, space).hash(&mut hasher);
        }
        if let Some(site) = literal.identity {
            hash_site(site, &mut hasher);
        }
        let name = Symbol::new(&format!("literal.{:016x}", hasher.finish()));
        self.names.insert(literal, name);
        self.add(Global {
            read_only: literal.identity.is_none() || space == AddressSpace::Constant,
            bytes: literal.bytes.clone(),
            relocations,
            ..Global::zeroed(name, space, literal.size, literal.align)
        });
        name
    }

    fn relocations(&mut self, literal: Literal) -> Vec<Relocation> {
        let relocation = |pointer: &sema::StoredPointer| Relocation {
            offset: pointer.offset,
            target: match pointer.target {
                Addressable::Function(function) => function_symbol(self.cx.db, function),
                Addressable::Variable(variable) => variable_symbol(self.cx.db, variable),
                Addressable::Literal(literal) => self.literal(literal),
            },
            addend: pointer.addend,
            space: self.cx.value_type(pointer.ty).address_space().unwrap_or(AddressSpace::Generic),
        };
        literal.pointers.iter().map(relocation).collect()
    }
}

/// Hashes spellings and numbers, which unlike handles are the same in every process.
fn hash_site(site: Site, hasher: &mut DefaultHasher) {
    (site.source.body, site.pos).hash(hasher);
    match *site.source.item.data() {
        ItemData::Header(_, index) => index.hash(hasher),
        ItemData::User { mut namespace, name, ordinal, .. } => {
            (name.map(Symbol::as_bytes), ordinal).hash(hasher);
            while let NamespaceData::Nested { parent, name } = *namespace.data() {
                name.map(Symbol::as_bytes).hash(hasher);
                namespace = parent;
            }
        }
    }
}

pub(crate) fn variable(cx: Context<'_>, variable: Variable) -> Option<Lowered<Global>> {
    let info = sema::variable_info(cx.db, variable);
    let is_managed = sema::is_managed(cx.db, variable);
    let has_contents = match (info.storage, cx.side) {
        _ if !info.is_defined => return None,
        (Storage::DynamicShared, _) | (Storage::Shared, Side::Host) | (Storage::Thread, Side::Device) => {
            return None;
        }
        _ if is_managed => cx.is_host(),
        (Storage::Shared, Side::Device) => false,
        (Storage::Device, Side::Host) => sema::is_texture_reference(cx.db, info.ty),
        _ => true,
    };
    let name = variable_symbol(cx.db, variable);
    let mut globals = Globals::new(cx);
    let (size, align) = match (is_managed, cx.is_host()) {
        (true, false) => (8, 8),
        // A GPU's driver pins whole pages, and may refuse one that another variable has pinned.
        (true, true) => (cx.size_of(info.ty), info.align.max(4096)),
        (false, _) => (cx.size_of(info.ty), info.align),
    };
    let mut definition = Global {
        linkage: if info.storage == Storage::Host && !cx.is_host() {
            Linkage::Internal
        } else {
            info.linkage
        },
        thread_local: info.storage == Storage::Thread,
        in_constant_bank: !cx.is_host() && sema::is_in_constant_bank(cx.db, variable),
        ..Global::zeroed(name, cx.variable_space(info.storage), size, align)
    };
    if has_contents {
        let initial = sema::initial_value(cx.db, variable);
        definition.read_only = initial.read_only;
        if let Some(literal) = initial.constant {
            // The elements of a flexible array member lie beyond the type's size.
            definition.size = definition.size.max(literal.size);
            definition.bytes.clone_from(&literal.bytes);
            definition.relocations = globals.relocations(literal);
        }
    }
    if let VariableData::Table(Table::TypeName(_), ..) = *variable {
        // The library compares by address the names that start with a star.
        let star = if info.linkage == Linkage::Internal { "*" } else { "" };
        definition.bytes = format!("{star}{}\0", name.as_str().trim_start_matches("_ZTS")).into_bytes();
        definition.size = definition.bytes.len() as u64;
    }
    Some(Lowered::new(definition, globals.into_list()))
}

pub(crate) fn line(cx: Context<'_>, name: Symbol, site: Site) -> Global {
    let bytes = sema::line(cx.db, site).to_le_bytes().to_vec();
    Global::constant(name, cx.literal_space(), bytes, 4)
}
