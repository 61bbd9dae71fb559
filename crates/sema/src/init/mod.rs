//! Initialization, in all of its forms. The result is a value, to be built where the object is.

mod aggregate;
mod lifetime;
mod list;
mod narrowing;

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::decls::{has_trivial, is_aggregate, signature, special_members, synthesized_kind, trivial_kind};
use crate::expr::{Arguments, Callee, List, Operand, UserConversions};
use crate::model::SpecialMember::*;
use crate::model::*;

#[derive(Clone)]
pub(crate) enum Init {
    /// No initializer.
    Default,
    /// `= x` or `= { x }`, and passing or returning.
    Copy(Operand),
    /// `(x, y)`. Without arguments, value-initialization.
    Direct(Vec<Operand>),
    /// `{ x, y }`.
    Braces(Operand),
}

impl Checker<'_> {
    /// The result has `ty` without qualifiers, and with an array's length filled in.
    pub fn initialize(&mut self, ty: Ty, init: Init, pos: Pos) -> ExprId {
        let is_unsized = matches!(ty.kind(), TyKind::Array(_, None)) && !matches!(init, Init::Default);
        let is_result = matches!(&init, Init::Copy(Operand::Expr(value)) if self.ty(*value) == ty && !self.body[*value].is_place());
        if !is_result
            && !self.require_complete(
                if is_unsized { ty.innermost() } else { ty },
                "the initialized object",
                pos,
            )
        {
            return self.broken(pos);
        }
        let class = ty.as_class().filter(|_| self.dialect.is_cxx());
        match (init, class) {
            (Init::Default, _) => self.without_initializer(ty, false, pos),
            (Init::Direct(args), _) if args.is_empty() => self.without_initializer(ty, true, pos),
            (Init::Copy(Operand::List(list)), _) => self.list_initialize(ty, *list, false),
            (Init::Braces(Operand::List(list)), _) => self.list_initialize(ty, *list, true),
            (Init::Copy(operand) | Init::Braces(operand), _) => {
                self.initialize_from(ty, operand, UserConversions::Implicit)
            }
            (Init::Direct(args), Some(class)) => self.class_from_args(class, args, true, pos),
            (Init::Direct(mut args), None) if args.len() == 1 => {
                self.initialize_from(ty, args.remove(0), UserConversions::Explicit)
            }
            (Init::Direct(_), None) => self.fail(pos, "excess elements in scalar initializer"),
        }
    }

    fn initialize_from(&mut self, ty: Ty, operand: Operand, user: UserConversions) -> ExprId {
        if let Operand::List(list) = operand {
            return self.list_initialize(ty, *list, false);
        }
        let expr = self.settle_for(operand, ty);
        let pos = self.pos(expr);
        match *ty.kind() {
            _ if self.ty(expr).has_error() => self.broken(pos),
            TyKind::Reference { .. } => self.bind_reference(ty, expr, user),
            TyKind::Array(..) if self.is_string_for(ty, expr) => self.string_initialize(ty, expr),
            TyKind::Array(..) => {
                self.fail(pos, "array initializer must be an initializer list or string literal")
            }
            TyKind::Class(class) if self.dialect.is_cxx() => {
                let is_related = self.relation(self.ty(expr), ty).is_some();
                let Some(source) = (if is_related {
                    Some(expr)
                } else {
                    self.apply_user_conversion(expr, ty.unqualified(), user)
                }) else {
                    return self.broken(pos);
                };
                self.class_from_args(class, vec![source.into()], !is_related, pos)
            }
            TyKind::Number(Arithmetic::Bool)
                if user == UserConversions::Explicit && *self.ty(expr).kind() == TyKind::Nullptr =>
            {
                self.truth(expr)
            }
            _ => self.convert(expr, ty, user),
        }
    }

    /// Default-initialization, or with `zeroed` value-initialization.
    pub fn without_initializer(&mut self, ty: Ty, zeroed: bool, pos: Pos) -> ExprId {
        let is_plain = |class| has_trivial(self.db, class, DefaultConstructor);
        if zeroed
            && ty.innermost().as_class().is_none_or(is_plain)
            && let Some(null) = self.null_member_pointers(ty, pos)
        {
            return null;
        }
        let nothing = if zeroed { ExprKind::Zero } else { ExprKind::Uninitialized };
        let class = match ty.innermost().as_class() {
            _ if ty.is_reference() => {
                return self
                    .fail(pos, format!("reference of type {} requires an initializer", self.show(ty)));
            }
            Some(class) if self.dialect.is_cxx() => class,
            _ => return self.value(nothing, ty.unqualified(), pos),
        };
        if special_members(self.db, class, ()).value.is_plain(DefaultConstructor) {
            return self.value(nothing, ty.unqualified(), pos);
        }
        let mut value = self.class_from_args(class, Vec::new(), true, pos);
        if self.body[value].kind == ExprKind::Uninitialized {
            return self.replace(value, nothing, ty.unqualified());
        }
        if let ExprKind::Construct { constructor, zeroed: ref mut is_zeroed, .. } =
            self.body.exprs[value.0 as usize].kind
        {
            *is_zeroed = zeroed && synthesized_kind(self.db, constructor).is_some();
        }
        value = self.with_null_member_pointers(value);
        if !ty.is_array() {
            return value;
        }
        let parts = Vec::from_iter((ty.element_count() > 0).then_some(Part {
            offset: 0,
            bits: None,
            count: ty.element_count(),
            value,
        }));
        self.value(ExprKind::Aggregate { zeroed: false, parts }, ty.unqualified(), pos)
    }

    fn class_from_args(
        &mut self,
        class: Entity,
        args: Vec<Operand>,
        with_explicit: bool,
        pos: Pos,
    ) -> ExprId {
        let ty = Ty::from(TyKind::Class(class));
        if let [Operand::Expr(source)] = args[..]
            && self.ty(source).unqualified() == ty
        {
            // A value of the class is the object itself, and a plain struct needs no choosing.
            let kind = if self.body[source].category == Category::XValue {
                MoveConstructor
            } else {
                CopyConstructor
            };
            match self.body[source].is_place() {
                false => return self.replace(source, self.body[source].kind.clone(), ty),
                true if special_members(self.db, class, ()).value.is_plain(kind) => {
                    return self.derive(source, ExprKind::Load(source), ty);
                }
                true => {}
            }
        }
        if with_explicit && let Some(converted) = self.convert_explicitly(class, &args, pos) {
            return self.class_from_args(class, vec![converted.into()], true, pos);
        }
        match self.choose_constructor(class, &args, with_explicit, pos) {
            Some(constructor) => self.construct(ty, constructor, args, pos),
            None => self.broken(pos),
        }
    }

    /// In direct-initialization, what is copied may come from an `explicit` conversion function.
    fn convert_explicitly(&mut self, class: Entity, args: &[Operand], pos: Pos) -> Option<ExprId> {
        let [Operand::Expr(source)] = *args else { return None };
        let is_explicit = |&function: &Entity| crate::expr::is_explicit(self.db, function.into());
        crate::decls::conversion_functions(self.db, self.ty(source).as_class()?)
            .into_iter()
            .find(is_explicit)?;
        let constructors = self.usable_constructors(class, true).into_iter().map(Callee::Function);
        self.resolve_overload(constructors, Arguments::new(args, pos)).err()?;
        let (function, _) =
            self.user_conversion(source, TyKind::Class(class).into(), UserConversions::Explicit).ok()?;
        function.owner().filter(|&owner| owner != class)?;
        Some(self.call_function(function, Some(source), Vec::new(), pos))
    }

    fn choose_constructor(
        &mut self,
        class: Entity,
        args: &[Operand],
        with_explicit: bool,
        pos: Pos,
    ) -> Option<Function> {
        let (ty, constructors) =
            (Ty::from(TyKind::Class(class)), self.usable_constructors(class, with_explicit));
        // A copy beats whatever needs a conversion, and looking for one might ask whether the class can be copied.
        let plain = Arguments { user: UserConversions::None, ..Arguments::new(args, pos) };
        if matches!(*args, [Operand::Expr(source)] if self.ty(source).unqualified() == ty)
            && let Ok(chosen) =
                self.resolve_overload(constructors.iter().copied().map(Callee::Function), plain)
            && let Callee::Function(copy) = chosen.callee
            && signature(self.db, copy).as_function().is_some_and(|it| !it.params.is_empty())
        {
            return Some(copy);
        }
        let what = |cx: &Self| format!("constructor for initialization of {}", cx.show(ty));
        self.choose_function(&constructors, Arguments::new(args, pos), what)
    }

    fn construct_from_elements(
        &mut self,
        class: Entity,
        args: Vec<Operand>,
        is_direct: bool,
        pos: Pos,
    ) -> ExprId {
        let Some(constructor) = self.choose_constructor(class, &args, is_direct, pos) else {
            return self.broken(pos);
        };
        let params = signature(self.db, constructor).as_function().map_or(&[][..], |ty| &ty.params);
        args.iter().zip(params).for_each(|(arg, &param)| self.check_narrowing(arg, param));
        self.construct(TyKind::Class(class).into(), constructor, args, pos)
    }

    /// Calls the constructor that overload resolution chose.
    pub fn construct(&mut self, ty: Ty, constructor: Function, args: Vec<Operand>, pos: Pos) -> ExprId {
        let (db, ty) = (self.db, ty.unqualified());
        self.check_structor(constructor, pos);
        let converted = signature(db, constructor)
            .as_function()
            .and_then(|signature| self.deeper(|cx| cx.convert_args(signature, Some(constructor), args, pos)));
        let Some(args) = converted.filter(|_| self.require_complete(ty, "the constructed object", pos))
        else {
            return self.broken(pos);
        };
        self.reject_abstract(ty, pos);
        let kind = match (trivial_kind(db, constructor), &args[..]) {
            (Some(_), &[source]) => ExprKind::Load(self.through_reference(source)),
            (Some(_), _) => ExprKind::Uninitialized,
            (None, _) => {
                ExprKind::Construct { constructor: self.use_function(constructor, pos), args, zeroed: false }
            }
        };
        self.value(kind, ty, pos)
    }

    fn list_initialize(&mut self, ty: Ty, list: List, is_direct: bool) -> ExprId {
        let pos = list.pos;
        let has_designators = list.elements.iter().any(|element| !element.designators.is_empty());
        let only = match &list.elements[..] {
            [only] if !has_designators => only.value.as_expr(),
            _ => None,
        };
        let is_copy = only.is_some_and(|only| {
            self.relation(self.ty(only), ty.without_reference()).is_some()
                && (self.dialect.is_cxx() || !ty.is_aggregate())
        });
        let user = if is_direct { UserConversions::Explicit } else { UserConversions::Implicit };
        let values = |list: List| list.elements.into_iter().map(|element| element.value).collect::<Vec<_>>();
        match (ty.kind(), only) {
            (&TyKind::Class(class), _)
                if (is_copy || list.elements.is_empty() && !self.has_default_constructor(class))
                    && let Some(value) = self.construct_from_whole_list(class, &list, is_direct) =>
            {
                value
            }
            (_, Some(only)) if is_copy || self.is_string_for(ty, only) => {
                self.initialize_from(ty, only.into(), user)
            }
            (&TyKind::Enum(of), Some(only))
                if is_direct
                    && self.number(self.ty(only)).is_some()
                    && let Some(underlying) = crate::decls::fixed_underlying(self.db, of, ()).value =>
            {
                let value = self.list_initialize(underlying.into(), list, false);
                self.cast_value(value, ty)
            }
            (TyKind::Reference { to, .. }, _) => {
                let value = self.initialize(*to, Init::Copy(Operand::List(Box::new(list))), pos);
                self.bind_reference(ty, value, user)
            }
            (TyKind::Class(class), _) if let Some(element) = self.list_element(ty) => {
                self.initializer_list(*class, element, list)
            }
            (TyKind::Class(class), _) if !is_aggregate(self.db, *class) && !has_designators => {
                match list.elements.is_empty() {
                    true => self.without_initializer(ty, true, pos),
                    false => self.construct_from_whole_list(*class, &list, is_direct).unwrap_or_else(|| {
                        self.construct_from_elements(*class, values(list), is_direct, pos)
                    }),
                }
            }
            (TyKind::Class(class), _) if is_aggregate(self.db, *class) => self.aggregate_initialize(ty, list),
            (TyKind::Array(..), _) => self.aggregate_initialize(ty, list),
            _ if has_designators => self.fail(
                pos,
                format!("designator in initializer for type {}, which is no aggregate", self.show(ty)),
            ),
            _ if list.elements.is_empty() => self.without_initializer(ty, true, pos),
            (&TyKind::Complex(number), _) if let [real, imaginary] = &list.elements[..] => {
                let parts = [real, imaginary]
                    .map(|part| Some(self.initialize_from(number.into(), part.value.clone(), user)));
                self.complex(parts, number, pos)
            }
            (TyKind::Vector(..), _) if list.elements.len() > 1 => {
                let mut load = |operand| {
                    let expr = self.settle(operand);
                    self.load(expr)
                };
                let parts = values(list).into_iter().map(&mut load).collect();
                self.vector_from(ty, parts, pos)
            }
            _ if list.elements.len() > 1 => self.fail(pos, "excess elements in scalar initializer"),
            _ => {
                self.check_narrowing(&list.elements[0].value, ty);
                self.initialize_from(ty, values(list).remove(0), user)
            }
        }
    }

    fn has_default_constructor(&mut self, class: Entity) -> bool {
        let all = &special_members(self.db, class, ()).value;
        all.is_plain(DefaultConstructor)
            || !all.of(DefaultConstructor).is_empty()
            || self
                .choose_special(TyKind::Class(class).into(), DefaultConstructor, Qualifiers::empty())
                .is_some()
    }

    fn is_string_for(&self, ty: Ty, expr: ExprId) -> bool {
        let unit_size = |array: Ty| {
            if let TyKind::Array(element, _) = *array.kind() {
                element.as_number().filter(|n| !n.is_float()).map(Number::size)
            } else {
                None
            }
        };
        self.is_string(expr) && unit_size(ty) == unit_size(self.ty(expr))
    }

    fn string_initialize(&mut self, ty: Ty, string: ExprId) -> ExprId {
        let (pos, length) = (self.pos(string), self.ty(string).element_count());
        let TyKind::Array(element, room) = *ty.unqualified().kind() else { return self.broken(pos) };
        let room = room.unwrap_or(length);
        // C may leave out the final zero.
        if room < length - u64::from(!self.dialect.is_cxx()) {
            return self.fail(pos, "initializer-string for char array is too long");
        }
        let value = self.derive(
            string,
            ExprKind::Load(string),
            TyKind::Array(element, Some(length.min(room))).into(),
        );
        let parts = vec![Part { offset: 0, bits: None, count: 1, value }];
        self.value(
            ExprKind::Aggregate { zeroed: room > length, parts },
            TyKind::Array(element, Some(room)),
            pos,
        )
    }
}
