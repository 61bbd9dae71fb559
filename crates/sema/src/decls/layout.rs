//! Sizes, alignments and offsets, by the x86-64 System V and Itanium C++ ABIs. Devices use the same.

mod inheritance;
mod overlap;

use kernc_hir::{self as hir, Access, ClassKey, DeclKind, Specifiers};
use kernc_intern::{Symbol, sym};
use kernc_source::Db;
use rustc_hash::FxHashSet;

use self::inheritance::VirtualBases;
use self::overlap::{Occupant, unpadded_size};
use super::{bases, class_definition, declared_type, enum_underlying, validate_attributes};
use crate::checker::{Checked, Checker, cyclic};
use crate::model::*;

/// The size of a process's address space, which also keeps offsets in bits from overflowing.
pub(super) const MAX_OBJECT_SIZE: u64 = 1 << 47;

/// Whatever asks about all members, such as a trait or the ABI, visits each.
const MAX_PARTS: u32 = 1 << 20;

pub fn layout(db: &dyn Db, class: Entity) -> &Layout {
    &class_layout(db, class, ()).value
}

/// A reference has a pointer's. That of an incomplete type is 0.
pub fn size_of(db: &dyn Db, ty: Ty) -> u64 {
    match *ty.kind() {
        TyKind::Number(number) | TyKind::Atomic(number) => number.size(),
        TyKind::Vector(element, lanes) => element.size() * u64::from(lanes.next_power_of_two()),
        TyKind::Enum(of) => enum_underlying(db, of).0.size(),
        TyKind::Pointer(_)
        | TyKind::Reference { .. }
        | TyKind::Nullptr
        | TyKind::Opaque(_)
        | TyKind::Pipe(..)
        | TyKind::Block { .. } => 8,
        TyKind::Complex(number) => 2 * number.size(),
        TyKind::VaList => 24,
        TyKind::MemberPointer { to, .. } => {
            if to.as_function().is_some() {
                16
            } else {
                8
            }
        }
        TyKind::Array(element, length) => size_of(db, element).saturating_mul(length.unwrap_or(0)),
        TyKind::Class(class) => layout(db, class).size,
        _ => 0,
    }
}

pub fn align_of(db: &dyn Db, ty: Ty) -> u32 {
    match *ty.innermost().kind() {
        TyKind::Class(class) => layout(db, class).align.max(1),
        TyKind::Complex(number) => number.size() as u32,
        TyKind::VaList | TyKind::MemberPointer { .. } => 8,
        _ => size_of(db, ty.innermost()).max(1) as u32,
    }
}

struct Builder<'a, 'db> {
    cx: &'a mut Checker<'db>,
    layout: Layout,
    /// Where the next member may start, in bits.
    end: u64,
    packed: bool,
    /// From `#pragma pack`.
    max_align: u32,
    /// The bases and members of empty classes so far.
    empty: Vec<Occupant>,
    /// Those of other classes.
    filled: Vec<Occupant>,
    virtual_bases: VirtualBases,
}

impl Builder<'_, '_> {
    fn first_free(&self, align: u32) -> u64 {
        if self.layout.is_union { 0 } else { self.end.div_ceil(8).next_multiple_of(align.into()) }
    }

    /// GCC's `#pragma pack` does not reach what takes no room.
    fn capped(&self, align: u32, is_empty: bool) -> u32 {
        if is_empty { align } else { align.min(self.max_align) }
    }

    fn extend_data(&mut self, to: u64) {
        self.end = self.end.max(to.min(2 * MAX_OBJECT_SIZE) * 8);
    }

    fn note_data_member(&mut self) {
        (self.layout.is_empty, self.layout.is_nearly_empty) = (false, false);
    }

    /// A member that `may_overlap` gives up its padding, and takes no room if it is empty.
    fn place_object(&mut self, ty: Ty, align: u32, may_overlap: bool) -> u64 {
        let db = self.cx.db;
        let overlapped = ty.as_class().filter(|_| may_overlap).map(|class| layout(db, class));
        let is_empty = overlapped.is_some_and(|inner| inner.is_empty);
        let offset = match ty.innermost().as_class() {
            Some(_) => {
                let member = Occupant { ty, offset: 0, is_base: false };
                let offset = self.find_room(&[member], is_empty, align);
                self.occupy(Occupant { offset, ..member });
                offset
            }
            None => self.first_free(align),
        };
        if is_empty {
            self.layout.size = self.layout.size.max(offset + size_of(db, ty));
        } else {
            self.note_data_member();
            self.extend_data(offset + overlapped.map_or(size_of(db, ty), |inner| unpadded_size(db, inner)));
        }
        offset
    }

    fn add_field(&mut self, entity: Entity, is_last: bool) {
        let (db, decl) = (self.cx.db, entity.decl(self.cx.db));
        let ty = *self.cx.take(declared_type(db, entity, ()), entity, decl.pos);
        let ty = self.cx.reject_block(ty, "a field", decl.pos);
        let ty = self.cx.check_opencl_use(ty, crate::types::Use::Field, decl.pos);
        let stored = match *ty.kind() {
            TyKind::Function(_) => return,
            TyKind::Array(element, None) if is_last => element,
            _ => ty,
        };
        if !self.cx.require_complete(stored, "field", decl.pos) {
            // It stays a member, so that its uses are not reported too.
            return self.layout.fields.push(Field {
                name: decl.identifier(),
                entity,
                ty: Ty::error(),
                offset: 0,
                bits: None,
            });
        }
        let attributes = self.cx.take(validate_attributes(db, entity, ()), entity, decl.pos);
        // GCC packs no object whose own code may rely on its alignment.
        let can_pack = !ty.is_reference()
            && ty
                .innermost()
                .as_class()
                .map(|class| layout(db, class))
                .is_none_or(|inner| inner.is_pod || inner.is_packed);
        self.layout.is_packed &= can_pack;
        let may_overlap = decl.has_attribute(sym!("no_unique_address"));
        // Nor one that takes no room.
        let is_empty = may_overlap && ty.as_class().is_some_and(|class| layout(db, class).is_empty);
        let packed = !is_empty && ((self.packed && can_pack) || attributes.packed);
        let natural = if packed { 1 } else { self.cx.declared_alignment(decl, ty) };
        let align = self.capped(natural.max(attributes.aligned.unwrap_or(1)), is_empty);
        let has_init = decl.has_initializer();
        let inner = ty.innermost().as_class();
        self.layout.is_pod &= decl.access == Access::Public
            && !has_init
            && !may_overlap
            && !ty.is_reference()
            && inner.is_none_or(|class| layout(db, class).is_pod);

        let (offset, bits) = match decl.kind {
            DeclKind::Value { bit_width: Some(width), .. } => {
                let Some(place) = self.place_bits(decl, ty, width, align, packed) else { return };
                place
            }
            _ => (self.place_object(ty, align, may_overlap), None),
        };
        self.layout.align = self.layout.align.max(align);
        self.layout.fields.push(Field { name: decl.identifier(), entity, ty, offset, bits });
    }

    /// `None` if it is only padding.
    fn place_bits(
        &mut self,
        decl: &hir::Decl,
        ty: Ty,
        width: hir::ExprId,
        align: u32,
        packed: bool,
    ) -> Option<(u64, Option<Bits>)> {
        let unit = size_of(self.cx.db, ty) * 8;
        let width = self.cx.constant_int(width)?;
        let problem = match u64::try_from(width) {
            _ if self.cx.dialect.is_opencl() => "bit-fields are not supported in OpenCL".into(),
            _ if self.cx.integer(ty).is_none() => {
                format!("bit-field has non-integral type {}", self.cx.show(ty))
            }
            Err(_) => format!("bit-field has negative width ({width})"),
            Ok(0) if decl.name.is_some() => "named bit-field has zero width".into(),
            Ok(width) if width > 64 && width <= unit => {
                "bit-fields wider than 64 bits are not supported".into()
            }
            Ok(width) if width > unit => {
                format!("width of bit-field ({width} bits) exceeds the width of its type")
            }
            Ok(width) => {
                let mut start = if self.layout.is_union { 0 } else { self.end };
                let may_straddle = packed || self.max_align != u32::MAX;
                if width == 0 || (!may_straddle && start % unit + width > unit) {
                    start = start.next_multiple_of(unit);
                }
                if decl.has_attribute(sym!("aligned")) {
                    start = start.next_multiple_of(u64::from(align) * 8);
                }
                self.end = self.end.max(start + width);
                if width > 0 {
                    self.note_data_member();
                }
                if decl.name.is_some() {
                    return Some((start / 8, Some(Bits { start: (start % 8) as u8, width: width as u8 })));
                }
                if width > 0 || self.layout.is_union {
                    self.layout.unnamed_bit_fields.push(start / 8..(start + width.max(1)).div_ceil(8));
                }
                return None;
            }
        };
        self.cx.error(decl.pos, problem);
        None
    }
}

fn is_field(decl: &hir::Decl, tree: &hir::Tree) -> bool {
    let is_value = matches!(decl.kind, DeclKind::Value { .. }) && decl.function_type(tree).is_none();
    (is_value && !decl.specifiers.intersects(Specifiers::STATIC | Specifiers::FRIEND))
        || decl.is_anonymous_record()
}

#[salsa::tracked(cycle_result = cyclic)]
pub(crate) fn class_layout(db: &dyn Db, class: Entity, _: ()) -> Checked<Layout> {
    let checked = class_definition(db, class, ());
    let Some(definition) = checked.value else {
        return Checked { value: Layout::default(), problems: checked.problems.clone() };
    };
    let mut cx = Checker::new(db, definition.source, Scope::of_class(class));
    let tree = cx.tree;
    let decl = &tree[definition.decl];
    let DeclKind::Class { key, body: Some(body), .. } = &decl.kind else { return Checked::default() };
    cx.take(checked, class, decl.pos);
    let attributes = cx.take(validate_attributes(db, definition, ()), class, decl.pos);
    let layout = Layout {
        align: attributes.aligned.unwrap_or(1),
        is_union: *key == ClassKey::Union,
        is_packed: attributes.packed,

        ..Layout::default()
    };
    let max_align = if body.pack == 0 { u32::MAX } else { body.pack.into() };
    let mut builder = Builder {
        cx: &mut cx,
        layout,
        end: 0,
        packed: attributes.packed,
        max_align,
        empty: Vec::new(),
        filled: Vec::new(),
        virtual_bases: VirtualBases::default(),
    };

    let mut direct = builder.cx.take(bases(db, class, ()), class, decl.pos).clone();
    direct
        .retain(|base| builder.cx.require_complete(TyKind::Class(base.class).into(), "base class", decl.pos));
    let declares_virtual =
        body.members.iter().any(|&member| tree[member].specifiers.contains(Specifiers::VIRTUAL));
    builder.add_leading_bases(&direct, declares_virtual);
    crate::expr::closure_fields(class).into_iter().for_each(|field| builder.add_field(field, false));
    let last_field = body.members.iter().rfind(|&&member| is_field(&tree[member], tree));
    let mut names: FxHashSet<Symbol> = FxHashSet::default();
    for id in &body.members {
        let member = &tree[*id];
        if is_field(member, tree) {
            if let Some(name) = member.identifier().filter(|&name| !names.insert(name)) {
                builder.cx.error(member.pos, format!("duplicate member '{name}'"));
            }
            builder.add_field(
                Entity::new(Scope::of_class(class), definition.source, *id),
                Some(id) == last_field,
            );
        } else if let DeclKind::Value { definition: None | Some(hir::Definition::Body(_)), .. } = member.kind
        {
            let is_assignment = member.identifier() == Some(sym!("operator="))
                && super::special_kind(db, Entity::new(Scope::of_class(class), definition.source, *id))
                    == Some(SpecialMember::CopyAssignment);
            builder.layout.is_pod &=
                !(member.is_constructor(tree) || member.is_destructor() || is_assignment);
        }
    }

    builder.add_virtual_bases(&direct);

    let (mut layout, used) = (builder.layout, builder.end.div_ceil(8));
    let least = u64::from(cx.dialect.is_cxx() && layout.is_empty);
    layout.size = layout.size.max(used).max(least).next_multiple_of(layout.align.into());
    layout.data_size = used;
    if layout.is_pod && !layout.is_empty {
        (layout.data_size, layout.base_size) = (layout.size, layout.size);
    }
    if layout.size > MAX_OBJECT_SIZE {
        cx.error(decl.pos, "class is too large");
    }
    let fields = layout.fields.iter().map(|field| field.ty.innermost().as_class());
    let parts = fields.chain(direct.iter().map(|base| Some(base.class)));
    let count = |part: Option<Entity>| 1 + part.map_or(0, |class| self::layout(db, class).parts);
    layout.parts = parts.map(count).fold(0, u32::saturating_add);
    if layout.parts > MAX_PARTS {
        cx.error(decl.pos, format!("class is too large: it has more than {MAX_PARTS} members at any depth"));
        layout.fields.iter_mut().for_each(|field| field.ty = Ty::error());
        layout.parts = 0;
    }
    cx.finish(layout)
}

/// The offset of each `base` object in a `derived` one, apart from those in its virtual bases.
pub(crate) fn base_offsets(db: &dyn Db, derived: Entity, base: Entity) -> Vec<u64> {
    if derived == base {
        return vec![0];
    }
    let through = |&(next, offset): &(Entity, u64)| {
        base_offsets(db, next, base).into_iter().map(move |inner| offset + inner)
    };
    layout(db, derived).bases.iter().flat_map(through).collect()
}

/// Where a field is in the class that was searched.
#[derive(Clone, Copy)]
pub(crate) struct FieldPlace {
    pub field: Field,
    pub offset: u64,
}

/// The first field that is `wanted`, among a class's own, those of its anonymous members and its
/// non-virtual bases'.
pub(crate) fn find_field(db: &dyn Db, class: Entity, wanted: &impl Fn(&Field) -> bool) -> Option<FieldPlace> {
    let layout = layout(db, class);
    if let Some(&field) = layout.fields.iter().find(|field| wanted(field)) {
        return Some(FieldPlace { field, offset: field.offset });
    }
    let anonymous = layout
        .fields
        .iter()
        .filter(|field| field.name.is_none())
        .filter_map(|field| Some((field.ty.as_class()?, field.offset)));
    anonymous.chain(layout.bases.iter().copied()).find_map(|(inner, offset)| {
        find_field(db, inner, wanted).map(|place| FieldPlace { offset: offset + place.offset, ..place })
    })
}
