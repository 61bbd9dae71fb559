//! The entries of types. A class is at first only declared, and gets its members if a debugger can come upon one.

use kernc_intern::{Symbol, sym};
use kernc_native::dwarf::constants::*;
use kernc_native::dwarf::{Attribute, Description, EntryId};
use kernc_sema::debug::{self as facts, Members};
use kernc_sema::{
    self as sema, Arg, Arithmetic, Entity, FunctionType, Number, Parent, Qualifiers, Ty, TyKind, Typedef,
};

use super::Describer;

/// How many pointers may lead from a variable to a template's specialization. Those may never end.
const MAX_DISTANCE: u32 = 4;

const QUALIFIERS: [(Qualifiers, DwTag); 3] = [
    (Qualifiers::CONST, DW_TAG_const_type),
    (Qualifiers::VOLATILE, DW_TAG_volatile_type),
    (Qualifiers::RESTRICT, DW_TAG_restrict_type),
];

fn encoding(number: Arithmetic) -> DwAte {
    match number {
        Arithmetic::Bool => DW_ATE_boolean,
        Arithmetic::Char | Arithmetic::SChar => DW_ATE_signed_char,
        Arithmetic::UChar => DW_ATE_unsigned_char,
        Arithmetic::Char16 | Arithmetic::Char32 => DW_ATE_UTF,
        _ if number.is_float() => DW_ATE_float,
        _ if number.is_signed() => DW_ATE_signed,
        _ => DW_ATE_unsigned,
    }
}

fn integer(value: i128) -> Attribute {
    i64::try_from(value)
        .ok()
        .filter(|&value| value < 0)
        .map_or(Attribute::Unsigned(value as u64), Attribute::Signed)
}

impl Describer<'_> {
    pub(super) fn typed(&mut self, parent: EntryId, tag: DwTag, name: Option<Symbol>, ty: Ty) -> EntryId {
        let entry = self.named(parent, tag, name);
        self.set_type(entry, ty, None);
        entry
    }

    /// For something whose value a debugger shows.
    pub(super) fn set_value_type(&mut self, entry: EntryId, ty: Ty, typedef: Option<Typedef>) {
        self.set_type(entry, ty, typedef);
        self.wanted.push_back((ty, 0));
    }

    fn set_type(&mut self, entry: EntryId, ty: Ty, typedef: Option<Typedef>) {
        if let Some(ty) = self.spelled(ty, typedef) {
            self.out.set(entry, DW_AT_type, Attribute::Entry(ty));
        }
    }

    /// `void` has no entry.
    pub(super) fn ty(&mut self, ty: Ty) -> Option<EntryId> {
        self.spelled(ty, None)
    }

    /// With `typedef` in the place of what that stands for.
    fn spelled(&mut self, ty: Ty, typedef: Option<Typedef>) -> Option<EntryId> {
        if let Some(typedef) = typedef.filter(|typedef| typedef.ty == ty) {
            return Some(self.typedef(typedef));
        }
        if ty.is_void() && ty.qualifiers.is_empty() {
            return None;
        }
        let is_derived =
            !ty.qualifiers.is_empty() || ty.is_array() || ty.is_reference() || ty.pointee().is_some();
        let typedef = typedef.filter(|_| is_derived);
        let key = (ty, typedef.map(|typedef| self.typedef(typedef)));
        let entry = self.types.get(&key).copied().unwrap_or_else(|| self.new_type(ty, typedef));
        self.types.insert(key, entry);
        Some(entry)
    }

    pub(super) fn typedef(&mut self, Typedef { parent, name, ty }: Typedef) -> EntryId {
        let key = (self.parent(parent), name);
        let entry = self
            .typedefs
            .get(&key)
            .copied()
            .unwrap_or_else(|| self.typed(key.0, DW_TAG_typedef, Some(name), ty));
        self.typedefs.insert(key, entry);
        entry
    }

    pub(super) fn class(&mut self, class: Entity) -> EntryId {
        self.ty(TyKind::Class(class).into()).expect("it is not void")
    }

    fn new_type(&mut self, ty: Ty, typedef: Option<Typedef>) -> EntryId {
        let (db, unit) = (self.db, Description::UNIT);
        let derived = |this: &mut Self, tag, from| {
            let entry = this.out.add(unit, tag);
            this.set_type(entry, from, typedef);
            entry
        };
        if let Some(&(qualifier, tag)) = QUALIFIERS.iter().find(|it| ty.qualifiers.contains(it.0)) {
            return derived(self, tag, ty.with_qualifiers(ty.qualifiers - qualifier));
        }
        let name = || Some(Symbol::new(&ty.display(db)));
        let entry = match *ty.kind() {
            TyKind::Number(number) | TyKind::Atomic(number) | TyKind::Complex(number) => {
                let entry = self.named(unit, DW_TAG_base_type, name());
                let encoding =
                    if ty.as_complex().is_some() { DW_ATE_complex_float } else { encoding(number) };
                self.number(entry, DW_AT_encoding, encoding.0);
                entry
            }
            // The length of a variable array is in no entry.
            TyKind::Pointer(to) | TyKind::Reference { to, .. }
                if matches!(to.kind(), TyKind::VariableArray(..)) =>
            {
                derived(self, DW_TAG_pointer_type, to.innermost())
            }
            TyKind::Pointer(to) => derived(self, DW_TAG_pointer_type, to),
            TyKind::Reference { to, rvalue: false } => derived(self, DW_TAG_reference_type, to),
            TyKind::Reference { to, rvalue: true } => derived(self, DW_TAG_rvalue_reference_type, to),
            TyKind::VaList => self.named(unit, DW_TAG_structure_type, name()),
            TyKind::Array(element, length) => {
                let entry = derived(self, DW_TAG_array_type, element);
                let range = self.typed(entry, DW_TAG_subrange_type, None, Arithmetic::ULong.into());
                length.into_iter().for_each(|length| self.number(range, DW_AT_count, length));
                return entry;
            }
            TyKind::Function(ref function) => return self.function_type(None, function),
            TyKind::MemberPointer { class, to } => return self.member_pointer(class, to),
            TyKind::Class(entity) | TyKind::Enum(entity) => return self.tag(ty, entity),
            TyKind::Nullptr => {
                return self.named(unit, DW_TAG_unspecified_type, Some(sym!("decltype(nullptr)")));
            }
            _ => return self.named(unit, DW_TAG_unspecified_type, name()),
        };
        self.number(entry, DW_AT_byte_size, sema::size_of(db, ty));
        entry
    }

    fn function_type(&mut self, this: Option<Ty>, function: &FunctionType) -> EntryId {
        let entry = self.typed(Description::UNIT, DW_TAG_subroutine_type, None, function.result);
        self.flag(entry, DW_AT_prototyped, function.has_prototype && !self.is_cxx);
        self.parameters(entry, this, function);
        entry
    }

    pub(super) fn parameters(&mut self, entry: EntryId, this: Option<Ty>, function: &FunctionType) {
        for (index, &ty) in this.iter().chain(&function.params).enumerate() {
            let parameter = self.typed(entry, DW_TAG_formal_parameter, None, ty);
            self.flag(parameter, DW_AT_artificial, index == 0 && this.is_some());
        }
        if function.variadic {
            self.out.add(entry, DW_TAG_unspecified_parameters);
        }
    }

    fn member_pointer(&mut self, class: Ty, to: Ty) -> EntryId {
        let member = match to.as_function() {
            Some(method) => {
                Some(self.function_type(Some(class.qualified(method.qualifiers).pointer()), method))
            }
            None => self.ty(to),
        };
        let entry = self.out.add(Description::UNIT, DW_TAG_ptr_to_member_type);
        for (name, ty) in [(DW_AT_type, member), (DW_AT_containing_type, self.ty(class))] {
            ty.into_iter().for_each(|ty| self.out.set(entry, name, Attribute::Entry(ty)));
        }
        entry
    }

    fn tag(&mut self, ty: Ty, entity: Entity) -> EntryId {
        let tag = facts::tag(self.db, entity, ());
        let parent = self.parent(tag.parent);
        if ty.as_class().is_some() {
            let entry = self.named(
                parent,
                if tag.is_union { DW_TAG_union_type } else { DW_TAG_structure_type },
                tag.name,
            );
            self.classes.push((entity, entry));
            self.flag(entry, DW_AT_declaration, !self.has_types);
            return entry;
        }
        let enumeration = facts::enumeration(self.db, entity);
        let entry = self.typed(parent, DW_TAG_enumeration_type, tag.name, enumeration.underlying.into());
        self.number(entry, DW_AT_byte_size, enumeration.underlying.size());
        self.flag(entry, DW_AT_enum_class, enumeration.is_scoped);
        for (name, value) in enumeration.values {
            let enumerator = self.named(entry, DW_TAG_enumerator, Some(name));
            self.out.set(enumerator, DW_AT_const_value, integer(value));
        }
        entry
    }

    /// Once all that is wanted is known.
    pub(super) fn define_classes(&mut self) {
        while let Some((ty, distance)) = self.wanted.pop_front() {
            self.define(ty, distance);
        }
        for (class, entry) in std::mem::take(&mut self.classes) {
            self.flag(entry, DW_AT_declaration, !self.defined.contains(&class));
        }
    }

    fn define(&mut self, ty: Ty, distance: u32) {
        let db = self.db;
        match *ty.innermost().kind() {
            TyKind::Pointer(to) | TyKind::Reference { to, .. } => self.want(to, distance + 1),
            TyKind::Class(class) if !self.defined.contains(&class) => {
                if let Some(members) = facts::class_members(db, class, ()) {
                    self.defined.insert(class);
                    self.define_class(class, members, distance);
                }
            }
            _ => {}
        }
    }

    fn want(&mut self, ty: Ty, distance: u32) {
        let is_instantiated = |class| facts::tag(self.db, class, ()).is_instantiated;
        if distance <= MAX_DISTANCE || !ty.innermost().as_class().is_some_and(is_instantiated) {
            self.wanted.push_back((ty, distance));
        }
    }

    fn define_class(&mut self, class: Entity, members: &Members, distance: u32) {
        let (db, entry) = (self.db, self.class(class));
        let layout = sema::layout(db, class);
        self.number(entry, DW_AT_byte_size, layout.size);
        self.place(entry, members.site);
        if self.is_cxx && sema::passes_by_address(db, TyKind::Class(class).into()) {
            self.number(entry, DW_AT_calling_convention, DW_CC_pass_by_reference.0);
        }
        for &(base, offset) in &layout.bases {
            let base = self.base(entry, base, distance);
            self.number(base, DW_AT_data_member_location, offset);
        }
        for &(base, slot) in &members.virtual_bases {
            let base = self.base(entry, base, distance);
            // The object's address, plus what its vtable holds at the slot.
            let find = [DW_OP_dup.0, DW_OP_deref.0, DW_OP_const8s.0].into_iter().chain(slot.to_le_bytes());
            let address = find.chain([DW_OP_plus.0, DW_OP_deref.0, DW_OP_plus.0]).collect();
            self.out.set(base, DW_AT_data_member_location, Attribute::Expression(address));
            self.number(base, DW_AT_virtuality, DW_VIRTUALITY_virtual.0);
        }
        if layout.is_dynamic && !layout.bases.iter().any(|&(base, _)| sema::layout(db, base).is_dynamic) {
            let name = facts::tag(db, class, ()).name.and_then(|name| name.as_str().split('<').next());
            let name = Symbol::new(&format!("_vptr.{}", name.unwrap_or_default()));
            let pointer = self.typed(entry, DW_TAG_member, Some(name), Ty::void().pointer().pointer());
            self.number(pointer, DW_AT_data_member_location, 0u8);
            self.flag(pointer, DW_AT_artificial, true);
        }
        for field in &layout.fields {
            self.define(field.ty, distance);
            let member = self.named(entry, DW_TAG_member, field.name);
            self.set_type(member, field.ty, field.entity.written_typedef(db));
            match field.bits {
                None => self.number(member, DW_AT_data_member_location, field.offset),
                Some(bits) => {
                    self.number(member, DW_AT_data_bit_offset, 8 * field.offset + u64::from(bits.start));
                    self.number(member, DW_AT_bit_size, bits.width);
                }
            }
        }
        members.virtual_functions.iter().for_each(|&function| _ = self.method(function, class));
        members
            .typedefs
            .iter()
            .for_each(|&(name, ty)| _ = self.typedef(Typedef { parent: Parent::Class(class), name, ty }));
        members.arguments.iter().for_each(|(name, argument)| self.argument(entry, *name, argument, distance));
    }

    fn base(&mut self, derived: EntryId, base: Entity, distance: u32) -> EntryId {
        let ty = TyKind::Class(base).into();
        self.define(ty, distance);
        self.typed(derived, DW_TAG_inheritance, None, ty)
    }

    /// gdb counts only the arguments that have a name.
    fn argument(&mut self, parent: EntryId, name: Option<Symbol>, argument: &Arg, distance: u32) {
        let name = name.or(Some(sym!("_")));
        match *argument {
            Arg::Type(ty) => {
                self.typed(parent, DW_TAG_template_type_parameter, name, ty);
                self.want(ty, distance + 1);
            }
            Arg::Int(value, ty) => {
                let entry = self.typed(parent, DW_TAG_template_value_parameter, name, ty);
                self.out.set(entry, DW_AT_const_value, integer(value));
            }
            Arg::Constant(_, ty) => _ = self.typed(parent, DW_TAG_template_value_parameter, name, ty),
            Arg::Pack(ref arguments) => {
                let pack = self.named(parent, DW_TAG_GNU_template_parameter_pack, name);
                arguments.iter().for_each(|argument| self.argument(pack, None, argument, distance));
            }
            _ => _ = self.named(parent, DW_TAG_GNU_template_template_param, name),
        }
    }
}
