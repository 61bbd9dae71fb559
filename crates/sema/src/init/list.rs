//! `std::initializer_list`, the one library class that the language itself builds.

use kernc_intern::sym;

use super::Init;
use crate::checker::Checker;
use crate::decls::{layout, signature};
use crate::expr::{Arguments, Callee, List, Operand};
use crate::model::*;

impl Checker<'_> {
    /// The `E` of `std::initializer_list<E>`.
    pub fn list_element(&self, ty: Ty) -> Option<Ty> {
        let class = ty.without_reference().as_class()?;
        let Some(&[Arg::Type(element)]) = class.args.as_deref() else { return None };
        let is_in_std = class.scope == Namespace::std().into();
        (is_in_std && class.decl(self.db).identifier() == Some(sym!("initializer_list"))).then_some(element)
    }

    /// A temporary array, and the library's pointer and length for it.
    pub(super) fn initializer_list(&mut self, class: Entity, element: Ty, list: List) -> ExprId {
        let (pos, length) = (list.pos, list.elements.len() as u64);
        let [start, count] = layout(self.db, class).fields[..] else {
            return self.fail(pos, "'std::initializer_list' must hold a pointer and a length");
        };
        let array = TyKind::Array(element.qualified(Qualifiers::CONST), Some(length)).into();
        let array = self.initialize(array, Init::Copy(Operand::List(Box::new(list))), pos);
        let values = [self.load(array), self.int(length.into(), Arithmetic::ULong, pos)];
        let part =
            |(field, value): (Field, ExprId)| Part { offset: field.offset, bits: None, count: 1, value };
        let parts = [start, count].into_iter().zip(values).map(part).collect();
        self.value(ExprKind::Aggregate { zeroed: false, parts }, TyKind::Class(class), pos)
    }

    /// A constructor that takes the whole list is preferred to any that takes its elements.
    pub(super) fn construct_from_whole_list(
        &mut self,
        class: Entity,
        list: &List,
        is_direct: bool,
    ) -> Option<ExprId> {
        let mut constructors = self.usable_constructors(class, is_direct);
        constructors.retain(|&constructor| {
            let first = signature(self.db, constructor).as_function().and_then(|ty| ty.params.first());
            first.is_some_and(|&first| self.list_element(first).is_some())
        });
        let args = (!constructors.is_empty()).then(|| vec![Operand::List(Box::new(list.clone()))])?;
        let chosen = self.resolve_overload(
            constructors.into_iter().map(Callee::Function),
            Arguments::new(&args, list.pos),
        );
        let Callee::Function(constructor) = chosen.ok()?.callee else { return None };
        Some(self.construct(TyKind::Class(class).into(), constructor, args, list.pos))
    }
}
