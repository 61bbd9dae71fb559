//! Names for the parts of an unnamed local: structured bindings, and the members of an anonymous union.

use kernc_hir::{DeclId, Pos, UnaryOp};
use kernc_intern::{Symbol, sym};

use crate::checker::Checker;
use crate::decls::{bases, class_definition, declared_type, find_field, layout};
use crate::expr::{Operand, Overloads};
use crate::init::Init;
use crate::model::*;
use crate::names::{Binding, Want, member_bindings};

/// How an object comes apart.
#[derive(Clone, Copy)]
enum Parts<'db> {
    Elements(Ty),
    /// Through `std::tuple_size`, `std::tuple_element` and `get`.
    Tuple,
    Fields(&'db [Field]),
}

impl<'db> Checker<'db> {
    /// The place that a `Binding::Local` or a `Binding::Part` names.
    pub fn automatic_variable(&mut self, variable: &Binding, pos: Pos) -> ExprId {
        match *variable {
            Binding::Local(local) => {
                let place = self.local_place(local, pos);
                self.through_reference(place)
            }
            Binding::Part(local, field) => {
                let object = self.automatic_variable(&Binding::Local(local), pos);
                self.use_field(field, Some(object), pos)
            }
            _ => self.broken(pos),
        }
    }

    /// A copy of a place, or what is moved out of it. An array is copied by element.
    pub fn copy_of(&mut self, ty: Ty, place: ExprId, pos: Pos) -> ExprId {
        if !ty.is_array() {
            return self.initialize(ty, Init::Direct(vec![place.into()]), pos);
        }
        let (Expr { ty: from, category, .. }, count) = (self.body[place].clone(), ty.element_count());
        let cursor = self.add_object(None, from.innermost().pointer(), pos);
        let next = self.local_place(cursor, pos);
        let next = self.unary(UnaryOp::PostIncrement, next, pos);
        let next = self.deref(next, pos);
        self.set_category(next, category);
        let value = self.initialize(ty.innermost(), Init::Direct(vec![next.into()]), pos);
        if count == 0 || matches!(self.body[value].kind, ExprKind::Load(_)) {
            return self.derive(place, ExprKind::Load(place), ty.unqualified());
        }
        let first = self.derive(place, ExprKind::AddressOf(place), self.body[cursor].ty);
        let start = self.place(
            ExprKind::Temporary { local: cursor, value: first, extended: false },
            self.ty(first),
            pos,
        );
        let parts = vec![Part { offset: 0, bits: None, count, value }];
        let elements = self.value(ExprKind::Aggregate { zeroed: false, parts }, ty.unqualified(), pos);
        self.sequence(start, elements)
    }

    /// The type and value of a structured binding's object, if `init` is an array and that is copied.
    pub(super) fn copied_array(&mut self, declared: Ty, init: &Init, pos: Pos) -> Option<(Ty, ExprId)> {
        let only = match init {
            Init::Copy(only) => only,
            Init::Direct(args) if let [only] = &args[..] => only,
            Init::Braces(Operand::List(list)) if let [only] = &list.elements[..] => &only.value,
            _ => return None,
        };
        let array = only.as_expr().filter(|&only| self.ty(only).is_array() && !declared.is_reference())?;
        let (ty, array) = (self.ty(array).qualified(declared.qualifiers()), self.materialize(array));
        Some((ty, self.copy_of(ty, array, pos)))
    }

    pub(super) fn anonymous_union(&mut self, id: DeclId, out: &mut Vec<Stmt>) {
        let (ty, pos) = (self.tag_type(id), self.tree[id].pos);
        let value = self.initialize(ty, Init::Default, pos);
        let local = self.add_object(None, ty, pos);
        out.push(Stmt::Local(local, Some(value)));
        let mut pending = vec![ty];
        while let Some(class) = pending.pop().and_then(Ty::as_class) {
            for field in &layout(self.db, class).fields {
                match field.name {
                    Some(name) => self.names.declare(name, Binding::Part(local, field.entity)),
                    None => pending.push(field.ty),
                }
            }
        }
    }

    /// `auto [names] = init`, where the initializer is `given` in a range `for`.
    pub fn structured_bindings(
        &mut self,
        object: DeclId,
        names: &[Symbol],
        given: Option<Init>,
        out: &mut Vec<Stmt>,
    ) {
        let pos = self.tree[object].pos;
        let parts =
            self.bound_object(object, given, out).and_then(|local| self.bound_parts(local, names, pos, out));
        for (index, &name) in names.iter().enumerate() {
            if self.names.in_this_block(name).next().is_some() {
                self.error(pos, format!("redefinition of '{name}'"));
            }
            self.names.declare(
                name,
                parts.as_ref().map_or(Binding::Type(Ty::error()), |parts| parts[index].clone()),
            );
        }
    }

    fn bound_object(&mut self, id: DeclId, given: Option<Init>, out: &mut Vec<Stmt>) -> Option<LocalId> {
        let decl = &self.tree[id];
        let (declared, pos) = (self.type_of_decl(decl), decl.pos);
        if decl.specifiers.intersects(kernc_hir::Specifiers::STATIC | kernc_hir::Specifiers::THREAD_LOCAL) {
            self.error(pos, "a structured binding cannot have a storage class");
        }
        let (ty, value) = self.variable_init(decl, declared, given);
        let local = self.add_object(None, ty, pos);
        self.jumps.guarded.push(local);
        out.push(Stmt::Local(local, Some(value)));
        (!ty.has_error()).then_some(local)
    }

    fn bound_parts(
        &mut self,
        local: LocalId,
        names: &[Symbol],
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) -> Option<Vec<Binding>> {
        let held = self.body[local].ty;
        let parts = self.decompose(held.without_reference(), names.len(), pos)?;
        let bind = |(index, &name): (usize, &Symbol)| {
            if let Parts::Fields(fields) = parts {
                return Some(Binding::Part(local, fields[index].entity));
            }
            let object = self.automatic_variable(&Binding::Local(local), pos);
            let (part, declared) = self.bound_part(parts, held, object, index, pos)?;
            let reference = declared.reference(self.body[part].category != Category::LValue);
            let value = self.initialize(reference, Init::Copy(part.into()), pos);
            self.extend_temporaries(value);
            let alias = self.add_object(Some(name), reference, pos);
            out.push(Stmt::Local(alias, Some(value)));
            self.aliases.insert(alias, Alias { declared, constant: None });
            Some(Binding::Local(alias))
        };
        names.iter().enumerate().map(bind).collect()
    }

    /// The same as `bound_part`, of the variable that a structured binding at namespace scope declares.
    pub fn static_part(
        &mut self,
        object: DeclId,
        index: usize,
        count: usize,
        pos: Pos,
    ) -> Option<(ExprId, Ty)> {
        let stored = self.use_variable(Entity::new(self.scope, self.source, object), None, pos);
        let held = Some(self.ty(stored)).filter(|ty| !ty.has_error())?;
        let (parts, object) =
            (self.decompose(held.without_reference(), count, pos)?, self.through_reference(stored));
        self.bound_part(parts, held, object, index, pos)
    }

    /// One part of `object`, which a variable of type `held` names, and the type that the part's name has.
    fn bound_part(
        &mut self,
        parts: Parts<'_>,
        held: Ty,
        object: ExprId,
        index: usize,
        pos: Pos,
    ) -> Option<(ExprId, Ty)> {
        match parts {
            Parts::Elements(element) => Some((
                self.subobject(object, crate::size_of(self.db, element) * index as u64, None, element),
                element,
            )),
            Parts::Tuple => self.tuple_element(held, object, index as i128, pos),
            Parts::Fields(fields) => {
                let declared = fields[index].ty.qualified(self.ty(object).qualifiers());
                Some((self.use_field(fields[index].entity, Some(object), pos), declared))
            }
        }
    }

    fn decompose(&mut self, ty: Ty, given: usize, pos: Pos) -> Option<Parts<'db>> {
        let has_count = |cx: &mut Self, count: u64| {
            if count != given as u64 {
                cx.error(
                    pos,
                    format!(
                        "type {} decomposes into {count} elements, but {given} names were provided",
                        cx.show(ty)
                    ),
                );
            }
            (count == given as u64).then_some(())
        };
        match *ty.kind() {
            TyKind::Array(element, Some(length)) => {
                has_count(self, length).and(Some(Parts::Elements(element)))
            }
            TyKind::Class(_)
                if let Some(size) =
                    self.tuple_member(sym!("tuple_size"), vec![Arg::Type(ty)], sym!("value"), pos) =>
            {
                let segment = kernc_hir::Segment::plain(sym!("value"), pos);
                let size = self.unevaluated(|cx| {
                    let size = cx.use_bindings([size].into(), &segment, None);
                    let size = cx.settle(size);
                    let size = cx.load(size);
                    cx.int_value(size, "'std::tuple_size' has no constant value")
                })?;
                has_count(self, size as u64).and(Some(Parts::Tuple))
            }
            TyKind::Class(class) if self.require_complete(ty, "the decomposed object", pos) => {
                let mut holder = class;
                while layout(self.db, holder).fields.is_empty()
                    && let Some(base) = bases(self.db, holder, ())
                        .value
                        .iter()
                        .find(|base| find_field(self.db, base.class, &|_| true).is_some())
                {
                    holder = base.class;
                }
                let fields = &layout(self.db, holder).fields;
                if layout(self.db, holder).is_union
                    || find_field(self.db, class, &|it| it.name.is_none() || !fields.contains(it)).is_some()
                {
                    self.error(
                        pos,
                        format!(
                            "cannot decompose {}: its fields must be named, and of one class",
                            self.show(ty)
                        ),
                    );
                    return None;
                }
                has_count(self, fields.len() as u64).and(Some(Parts::Fields(fields)))
            }
            _ => {
                self.error(pos, format!("cannot decompose non-class, non-array type {}", self.show(ty)));
                None
            }
        }
    }

    /// A specialization of one of the library's class templates, if that is declared.
    pub fn library_class(&mut self, template: Symbol, args: Vec<Arg>, pos: Pos) -> Option<Entity> {
        let std = Namespace::std();
        let &Binding::Template(template) = self.lookup_in(std, template, Want::Type).first()? else {
            return None;
        };
        self.specialize_type(template, args, pos).as_class()
    }

    fn tuple_member(
        &mut self,
        template: Symbol,
        args: Vec<Arg>,
        member: Symbol,
        pos: Pos,
    ) -> Option<Binding> {
        let class = self.library_class(template, args, pos)?;
        class_definition(self.db, class, ()).value?;
        member_bindings(self.db, class, member, Want::Any).pop()
    }

    fn tuple_element(&mut self, held: Ty, object: ExprId, index: i128, pos: Pos) -> Option<(ExprId, Ty)> {
        let index = Arg::Int(index, Arithmetic::ULong.into());
        let ty = held.without_reference();
        let declared = match self.tuple_member(
            sym!("tuple_element"),
            vec![index.clone(), Arg::Type(ty)],
            sym!("type"),
            pos,
        ) {
            Some(Binding::Typedef(typedef)) => *self.take(declared_type(self.db, typedef, ()), typedef, pos),
            _ => self.invalid_type(pos, format!("'std::tuple_element' has no type for {}", self.show(ty))),
        };
        if !matches!(held.kind(), TyKind::Reference { rvalue: false, .. }) {
            self.set_category(object, Category::XValue);
        }
        let mut members =
            crate::expr::functions_of(member_bindings(self.db, ty.as_class()?, sym!("get"), Want::Any));
        members.retain(|member| member.entity().is_template(self.db));
        let set = Overloads { explicit: Some(vec![index]), ..Overloads::new(members, pos) };
        let part = match set.functions.is_empty() {
            true => self.call(Overloads { name: Some(sym!("get")), ..set }.into(), vec![object.into()], pos),
            false => self.call(Overloads { object: Some(object), ..set }.into(), Vec::new(), pos),
        };
        Some((part, declared))
    }
}
