//! Describes one side of a unit to a debugger: its functions and variables, and the types that they lead to.

mod assembly;
mod text;
mod types;

use std::collections::VecDeque;

use kernc_intern::{Symbol, sym};
use kernc_ir::{Linkage, Position};
use kernc_lower::{self as lower, Declared, Role, Scopes};
use kernc_native::dwarf::constants::*;
use kernc_native::dwarf::{Attribute, Description, EntryId, Subprogram};
use kernc_sema::debug::{self as facts, Traceless};
use kernc_sema::{
    self as sema, Entity, Function, FunctionData, Namespace, NamespaceData, Parent, Site, Storage, Ty,
    Variable, VariableData,
};
use kernc_source::{Db, DebugLevel, Side, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::assembly::{join, make_absolute, rename, write_object};
pub(crate) use self::text::{parse, print};
use crate::definitions::{lowered, lowered_variable};

const PRODUCER: &str = concat!("kernc ", env!("CARGO_PKG_VERSION"));

struct Describer<'db> {
    db: &'db dyn Db,
    is_cxx: bool,
    has_types: bool,
    out: Description,
    namespaces: FxHashMap<Namespace, EntryId>,
    /// With the entry of the typedef that a part of it is spelled by.
    types: FxHashMap<(Ty, Option<EntryId>), EntryId>,
    typedefs: FxHashMap<(EntryId, Symbol), EntryId>,
    /// The entries of functions, and those that methods have in their classes.
    functions: FxHashMap<Function, EntryId>,
    methods: FxHashMap<Function, EntryId>,
    /// Each class that has an entry, in order, and those among them that have their members.
    classes: Vec<(Entity, EntryId)>,
    defined: FxHashSet<Entity>,
    /// Types to define, and how many pointers lead to each from a variable.
    wanted: VecDeque<(Ty, u32)>,
    coordinates: Option<EntryId>,
}

/// `None` unless an option asks. The device's names are those of its IR.
pub(crate) fn describe(db: &dyn Db, unit: Unit, side: Side) -> Option<Description> {
    let level = Some(unit.options.debug_level(side)).filter(|&level| level > DebugLevel::None)?;
    let _span = tracing::info_span!("describe").entered();
    let mut describer = Describer {
        db,
        is_cxx: unit.dialect().is_cxx(),
        has_types: level >= DebugLevel::Types,
        out: Description::default(),
        namespaces: FxHashMap::default(),
        types: FxHashMap::default(),
        typedefs: FxHashMap::default(),
        functions: FxHashMap::default(),
        methods: FxHashMap::default(),
        classes: Vec::new(),
        defined: FxHashSet::default(),
        wanted: VecDeque::new(),
        coordinates: None,
    };
    describer.heading(unit);
    let program = sema::program(db, unit);
    for &(function, _) in program.functions.iter().filter(|(_, on)| *on == side) {
        if sema::function_info(db, function).target.has_body_on(side)
            && lower::debug_level(db, function, side) > DebugLevel::None
            && let Ok(definition) = lowered(db, function, side)
        {
            describer.function(function, definition.lowered.definition.name, &definition.lowered.scopes);
        }
    }
    if describer.has_types {
        let variables = program.variables.iter().filter(|(_, on)| *on == side).map(|&(variable, _)| variable);
        let variables: Vec<_> = variables.filter(|&variable| is_stored(db, variable, side)).collect();
        variables.iter().for_each(|&variable| describer.variable(variable, true));
        if side == Side::Host || unit.options.debug_level(Side::Host) < DebugLevel::Types {
            describer.traceless(unit, &variables.into_iter().collect());
        }
        describer.define_classes();
    }
    (describer.out.entries.len() > 1).then_some(describer.out)
}

/// Whether the source names it, and this side's global holds its value rather than standing in for it.
fn is_stored(db: &dyn Db, variable: Variable, side: Side) -> bool {
    let info = sema::variable_info(db, variable);
    let holds_value = match info.storage {
        _ if matches!(*variable, VariableData::Table(..)) => false,
        Storage::Shared | Storage::DynamicShared => false,
        Storage::Device => sema::is_managed(db, variable) == (side == Side::Host),
        Storage::Host | Storage::Thread | Storage::Constant => true,
    };
    holds_value && lowered_variable(db, variable, side).is_some()
}

/// Its name with its template's arguments, which takes time to spell.
#[salsa::tracked(returns(copy))]
fn function_name(db: &dyn Db, function: Function, _: ()) -> Option<Symbol> {
    facts::own_name(db, &sema::function_info(db, function).naming)
}

impl Describer<'_> {
    fn heading(&mut self, unit: Unit) {
        let options = &unit.options.debug;
        let [name, directory] = [unit.main_file.path(self.db), &options.directory]
            .map(|path| options.mapped(path.as_os_str().as_encoded_bytes()));
        let language = if self.is_cxx { DW_LANG_C_plus_plus_14 } else { DW_LANG_C11 };
        self.out.entries[Description::UNIT].attributes = vec![
            (DW_AT_producer, Attribute::Text(Symbol::new(PRODUCER))),
            (DW_AT_language, Attribute::Unsigned(language.0.into())),
            (DW_AT_name, Attribute::Text(name)),
            (DW_AT_comp_dir, Attribute::Text(directory)),
        ];
    }

    fn named(&mut self, parent: EntryId, tag: DwTag, name: Option<Symbol>) -> EntryId {
        let entry = self.out.add(parent, tag);
        name.into_iter().for_each(|name| self.out.set(entry, DW_AT_name, Attribute::Text(name)));
        entry
    }

    fn flag(&mut self, entry: EntryId, name: DwAt, is_set: bool) {
        if is_set {
            self.out.set(entry, name, Attribute::Flag);
        }
    }

    fn number(&mut self, entry: EntryId, name: DwAt, number: impl Into<u64>) {
        self.out.set(entry, name, Attribute::Unsigned(number.into()));
    }

    fn place(&mut self, entry: EntryId, site: Site) {
        if let Some(Position { file, line, .. }) = sema::position(self.db, site) {
            self.out.set(entry, DW_AT_decl_file, Attribute::File(file));
            self.number(entry, DW_AT_decl_line, line);
        }
    }

    /// The entry that holds a member of `parent`. What a function declares stands on its own.
    fn parent(&mut self, parent: Parent) -> EntryId {
        match parent {
            Parent::Namespace(namespace) => self.namespace(namespace),
            Parent::Class(class) if self.is_cxx => self.class(class),
            Parent::Class(_) | Parent::Function(_) => Description::UNIT,
        }
    }

    fn namespace(&mut self, namespace: Namespace) -> EntryId {
        let NamespaceData::Nested { parent, name } = *namespace else { return Description::UNIT };
        if let Some(&known) = self.namespaces.get(&namespace) {
            return known;
        }
        let parent = self.namespace(parent);
        let entry = self.named(parent, DW_TAG_namespace, name);
        self.namespaces.insert(namespace, entry);
        entry
    }

    /// The abstract entry that its code and its inlined copies share.
    fn function(&mut self, function: Function, symbol: Symbol, scopes: &Scopes) {
        let info = sema::function_info(self.db, function);
        let is_written = match *function {
            FunctionData::Initializer(_) | FunctionData::Finalizer(_) => false,
            FunctionData::Entry(_, entry) => !matches!(entry, sema::Entry::Thunk { .. }),
            _ => true,
        };
        let entry = match info.naming.parent {
            _ if !is_written => self.named(Description::UNIT, DW_TAG_subprogram, Some(symbol)),
            Parent::Class(class) => {
                let (method, entry) =
                    (self.method(function, class), self.out.add(Description::UNIT, DW_TAG_subprogram));
                self.out.set(entry, DW_AT_specification, Attribute::Entry(method));
                entry
            }
            parent => {
                let parent = self.parent(parent);
                self.signature(function, parent)
            }
        };
        self.place(entry, sema::definition_site(self.db, function));
        self.number(entry, DW_AT_inline, DW_INL_inlined.0);
        self.functions.insert(function, entry);

        let mut is_used = vec![false; scopes.parents.len().max(1)];
        scopes.variables.iter().for_each(|variable| is_used[variable.scope as usize] = true);
        let mut entries = vec![entry];
        for (&parent, &is_used) in scopes.parents.iter().zip(&is_used).skip(1) {
            let parent = entries[parent as usize];
            entries.push(if is_used { self.out.add(parent, DW_TAG_lexical_block) } else { parent });
        }
        let variables =
            scopes.variables.iter().map(|it| self.local(it, entries[it.scope as usize])).collect();
        if info.ty.variadic && self.has_types {
            self.out.add(entry, DW_TAG_unspecified_parameters);
        }
        let pervasive = scopes.variables.iter().filter(|it| it.role == Role::Coordinates).count();
        self.out.subprograms.push(Subprogram {
            function: symbol,
            symbols: vec![symbol],
            scopes: entries,
            variables,
            pervasive,
        });
    }

    /// An entry with all but its parameters.
    fn signature(&mut self, function: Function, parent: EntryId) -> EntryId {
        let info = sema::function_info(self.db, function);
        let (name, symbol) =
            (function_name(self.db, function, ()), lower::function_symbol(self.db, function));
        let entry = self.named(parent, DW_TAG_subprogram, name);
        if name != Some(symbol) {
            self.out.set(entry, DW_AT_linkage_name, Attribute::Text(symbol));
        }
        self.flag(entry, DW_AT_external, info.linkage != Linkage::Internal);
        self.flag(entry, DW_AT_prototyped, info.ty.has_prototype && !self.is_cxx);
        if self.has_types {
            self.set_value_type(entry, info.ty.result, None);
        }
        entry
    }

    /// Its declaration in its class.
    fn method(&mut self, function: Function, class: Entity) -> EntryId {
        if let Some(&known) = self.methods.get(&function) {
            return known;
        }
        let (info, parent) = (sema::function_info(self.db, function), self.class(class));
        let entry = self.signature(function, parent);
        self.methods.insert(function, entry);
        self.flag(entry, DW_AT_declaration, true);
        self.flag(entry, DW_AT_artificial, !matches!(*function, FunctionData::Declared(_)));
        if !self.has_types {
            return entry;
        }
        if let Some(offset) = facts::vtable_offset(self.db, function) {
            self.number(entry, DW_AT_virtuality, DW_VIRTUALITY_virtual.0);
            self.out.set(entry, DW_AT_vtable_elem_location, Attribute::constant(offset / 8));
            self.out.set(entry, DW_AT_containing_type, Attribute::Entry(parent));
        }
        self.parameters(entry, info.this, info.ty);
        entry
    }

    fn local(&mut self, variable: &Declared, scope: EntryId) -> EntryId {
        let &Declared { name, ty, typedef, role, site, .. } = variable;
        let is_parameter = matches!(role, Role::This | Role::Parameter);
        let entry =
            self.named(scope, if is_parameter { DW_TAG_formal_parameter } else { DW_TAG_variable }, name);
        match role {
            Role::This => {
                self.out.set(scope, DW_AT_object_pointer, Attribute::Entry(entry));
                self.flag(entry, DW_AT_artificial, true);
                self.set_value_type(entry, ty, None);
            }
            Role::Parameter | Role::Local => {
                self.place(entry, site);
                self.set_value_type(entry, ty, typedef);
            }
            Role::Coordinates => {
                let coordinates = self.coordinates(ty);
                self.out.set(entry, DW_AT_type, Attribute::Entry(coordinates));
            }
        }
        entry
    }

    fn coordinates(&mut self, ty: Ty) -> EntryId {
        if let Some(known) = self.coordinates {
            return known;
        }
        let (entry, size) =
            (self.named(Description::UNIT, DW_TAG_structure_type, None), sema::size_of(self.db, ty));
        self.number(entry, DW_AT_byte_size, 3 * size);
        for (name, index) in [sym!("x"), sym!("y"), sym!("z")].into_iter().zip(0..) {
            let member = self.typed(entry, DW_TAG_member, Some(name), ty);
            self.number(member, DW_AT_data_member_location, index * size);
        }
        *self.coordinates.insert(entry)
    }

    /// One that is not stored has only its constant value.
    fn variable(&mut self, variable: Variable, is_stored: bool) {
        let info = sema::variable_info(self.db, variable);
        let (symbol, is_per_thread) =
            (lower::variable_symbol(self.db, variable), info.storage == Storage::Thread);
        let (name, location) = if is_per_thread {
            // libwild gets its offset wrong, so gdb has to find it among the symbols, as it does what is external.
            (DW_AT_linkage_name, Attribute::Text(symbol))
        } else if is_stored {
            (DW_AT_location, Attribute::Address(symbol))
        } else {
            let initial = sema::initial_value(self.db, variable);
            let (bytes, pointers) =
                initial.constant.map_or((&[][..], &[][..]), |it| (&it.data().bytes, &it.data().pointers));
            if initial.is_dynamic || !pointers.is_empty() || sema::size_of(self.db, info.ty) > 8 {
                return;
            }
            (
                DW_AT_const_value,
                Attribute::Unsigned(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))),
            )
        };
        let parent = match info.naming.parent {
            Parent::Function(function) if let Some(&entry) = self.functions.get(&function) => entry,
            Parent::Function(_) => return,
            parent => self.parent(parent),
        };
        let mut entry = self.named(parent, DW_TAG_variable, facts::own_name(self.db, &info.naming));
        self.place(entry, info.site);
        let typedef = match *variable {
            VariableData::Declared(entity) => entity.written_typedef(self.db),
            _ => None,
        };
        self.set_value_type(entry, info.ty, typedef);
        let is_local = matches!(info.naming.parent, Parent::Function(_));
        self.flag(entry, DW_AT_external, is_per_thread || (info.linkage != Linkage::Internal && !is_local));
        if let Parent::Class(_) = info.naming.parent {
            self.flag(entry, DW_AT_declaration, true);
            let member = std::mem::replace(&mut entry, self.out.add(Description::UNIT, DW_TAG_variable));
            self.out.set(entry, DW_AT_specification, Attribute::Entry(member));
        }
        self.out.set(entry, name, location);
    }

    fn traceless(&mut self, unit: Unit, stored: &FxHashSet<Variable>) {
        let db = self.db;
        for &declared in sema::user_items(db, unit).iter().flat_map(|&item| facts::traceless(db, item, ())) {
            match declared {
                Traceless::Typedef(namespace, name, ty) => {
                    self.typedef(sema::Typedef { parent: Parent::Namespace(namespace), name, ty });
                    self.wanted.push_back((ty, 0));
                }
                Traceless::Enum(ty) => _ = self.ty(ty),
                Traceless::Constant(variable) => {
                    if !stored.contains(&variable)
                        && sema::variable_info(db, variable).storage == Storage::Host
                    {
                        self.variable(variable, false);
                    }
                }
            }
        }
    }
}
