//! The ABI's tables as variables: which unit defines each, and with what bytes.

use kernc_hir::{DeclKind, Specifiers};
use kernc_source::{Db, Side};

use super::virtuals::virtuals;
use super::{WORD, rtti, subobjects, virtual_function};
use crate::decls::{class_definition, function_definition, function_naming, has_internal_type, layout};
use crate::model::*;

/// A table's contents so far.
pub(super) struct Words {
    pub side: Side,
    near: Item,
    bytes: Vec<u8>,
    pointers: Vec<StoredPointer>,
}

impl Words {
    pub fn number(&mut self, value: i64) {
        self.bytes.extend(value.to_le_bytes());
    }

    pub fn pointer(&mut self, target: Addressable, addend: u64) {
        let (offset, addend, ty) = (self.bytes.len() as u64, addend as i64, Ty::void().pointer());
        self.pointers.push(StoredPointer { offset, target, addend, ty });
        self.number(0);
    }

    pub fn address(&self, table: Table) -> Addressable {
        Addressable::Variable(table.variable(self.near))
    }

    pub fn table(&mut self, table: Table, addend: u64) {
        self.pointer(self.address(table), addend);
    }
}

/// The function whose unit defines the class's tables: its first that is virtual, and neither pure nor inline.
fn key_function(db: &dyn Db, class: Entity) -> Option<Function> {
    let definition = class_definition(db, class, ()).value?;
    if definition.scope.is_instantiated() || definition.decl(db).templates.iter().any(|head| !head.is_empty())
    {
        return None;
    }
    let is_out_of_line = |decl: &kernc_hir::Decl| {
        matches!(decl.kind, DeclKind::Value { definition: None, .. })
            && !decl.specifiers.contains(Specifiers::INLINE)
    };
    virtuals(db, class)
        .own
        .iter()
        .find(|own| own.decl(db).is_some_and(is_out_of_line))
        .map(|own| own.function)
}

/// Whether this unit has to define the host's tables of a class, if it uses them.
pub(super) fn defines_tables(db: &dyn Db, class: Entity) -> bool {
    !layout(db, class).is_dynamic
        || has_internal_type(db, TyKind::Class(class).into())
        || match key_function(db, class) {
            Some(key) => function_definition(db, key.entity(), ()).is_some(),
            None => !crate::templates::is_instantiated_elsewhere(db, class),
        }
}

/// What other units expect from one that exports this function.
pub(crate) fn exported_with(db: &dyn Db, function: Function, side: Side) -> Vec<Addressable> {
    let Some(class) = function.owner() else { return Vec::new() };
    let is_structor = matches!(function_naming(db, function).name, Name::Constructor | Name::Destructor);
    let mut entries = Vec::from_iter(is_structor.then(|| function.entry(Entry::BaseObject)));
    let own = virtual_function(db, function);
    entries.extend(own.into_iter().flat_map(|own| subobjects(db, class).entries(db, own)));
    let is_key = own.is_some() && side == Side::Host && key_function(db, class) == Some(function);
    let vtable = is_key.then(|| Addressable::Variable(Table::Virtual(class).variable(class.source.item)));
    entries.into_iter().map(Addressable::Function).chain(vtable).collect()
}

/// Its type is an array without elements: its size is that of its contents.
#[salsa::tracked]
pub(crate) fn table_info(db: &dyn Db, table: Table, side: Side, near: Item) -> VariableInfo {
    let linkage_of = |ty| if has_internal_type(db, ty) { Linkage::Internal } else { Linkage::Shared };
    let (linkage, is_defined) = match table {
        Table::Virtual(class) | Table::Construction { class, .. } | Table::Vtt(class) => {
            (linkage_of(TyKind::Class(class).into()), side == Side::Device || defines_tables(db, class))
        }
        Table::TypeInfo(ty) if rtti::leads_to_incomplete(db, ty) => (Linkage::Internal, true),
        Table::TypeInfo(ty) => (linkage_of(ty), rtti::is_defined(db, ty)),
        Table::TypeName(ty) => (linkage_of(ty), true),
        Table::Library(_) => (Linkage::External, false),
    };
    VariableInfo {
        naming: Naming::unnamed(),
        plain_name: if let Table::Library(name) = table { Some(name) } else { None },
        section: None,
        ty: TyKind::Array(Ty::void().pointer(), Some(0)).into(),
        align: if matches!(table, Table::TypeName(_)) { 1 } else { WORD as u32 },
        storage: Storage::Host,
        linkage,
        is_defined,
        site: Site { source: near.head(), pos: 0 },
    }
}

#[salsa::tracked]
pub(crate) fn table_value(db: &dyn Db, table: Table, side: Side, near: Item) -> InitialValue {
    let mut words = Words { side, near, bytes: Vec::new(), pointers: Vec::new() };
    match table {
        _ if !table_info(db, table, side, near).is_defined => {}
        Table::Virtual(class) => subobjects(db, class).write_vtables(db, 0, &mut words),
        Table::Construction { class, base, offset } => {
            let all = subobjects(db, class);
            all.find(base, offset).into_iter().for_each(|top| all.write_vtables(db, top, &mut words));
        }
        Table::Vtt(class) => {
            let all = subobjects(db, class);
            for (top, of) in all.vtt(db) {
                let (group, address_point) = all.address_point(db, top, of);
                words.table(group, address_point);
            }
        }
        Table::TypeInfo(ty) => rtti::write_type_info(db, ty, &mut words),
        Table::TypeName(_) | Table::Library(_) => {}
    }
    let Words { bytes, pointers, .. } = words;
    let literal =
        LiteralData { size: bytes.len() as u64, align: WORD as u32, bytes, pointers, identity: None };
    InitialValue { constant: Some(Literal::intern(literal)), is_dynamic: false, read_only: true }
}
