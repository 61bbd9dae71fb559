//! `typeid` and `dynamic_cast`.

use kernc_hir::{Pos, TemplateArg};
use kernc_intern::{Symbol, sym};

use crate::checker::Checker;
use crate::classes::{TYPE_INFO, cast_hint, is_polymorphic};
use crate::model::*;
use crate::names::{Binding, Want};

impl Checker<'_> {
    /// The host's `std::type_info` object for a type. Whoever asks for it has to record the use.
    pub fn type_info(&self, ty: Ty) -> Variable {
        Table::TypeInfo(ty.without_reference().unqualified()).variable(self.source.item)
    }

    /// The `void *` to a byte of a table.
    pub fn table_address(&mut self, table: Variable, offset: u64, pos: Pos) -> ExprId {
        let byte = Ty::from(Arithmetic::Char);
        let start = self.place(ExprKind::Variable(table), byte, pos);
        let place = self.subobject(start, offset, None, byte);
        self.value(ExprKind::AddressOf(place), Ty::void().pointer(), pos)
    }

    fn call_library(&mut self, name: Symbol, args: Vec<ExprId>, result: Ty, pos: Pos) -> ExprId {
        let params = args.iter().map(|&arg| self.ty(arg)).collect();
        // Those without arguments are there to throw.
        let ty = FunctionType { noexcept: !args.is_empty(), ..FunctionType::new(result, params) };
        let address = self.table_address(Table::Library(name).variable(self.source.item), 0, pos);
        let callee = self.cast_value(address, Ty::from(TyKind::Function(ty)).pointer());
        self.value(ExprKind::Call { callee, args }, result, pos)
    }

    /// A pointer that is not null, as the library's function `thrower` is called otherwise.
    fn throw_if_null(&mut self, pointer: ExprId, thrower: Symbol, pos: Pos) -> ExprId {
        let ty = self.ty(pointer);
        self.with_saved(pointer, |cx, local| {
            let [tested, result] = [(); 2].map(|()| cx.local_value(local, pos));
            let kind = ExprKind::Conditional(
                cx.truth(tested),
                result,
                cx.call_library(thrower, Vec::new(), ty, pos),
            );
            cx.value(kind, ty, pos)
        })
    }

    pub(super) fn check_typeid(&mut self, operand: TemplateArg, pos: Pos) -> ExprId {
        self.require_host("typeid", pos);
        let found = self.lookup_in(Namespace::std(), sym!("type_info"), Want::Type);
        let Some(&Binding::Tag(result)) = found.first() else {
            return self.fail(pos, "include <typeinfo> before using 'typeid'");
        };
        let ty = self.operand_type(operand).without_reference();
        if ty.has_error()
            || (ty.as_class().is_some() && !self.require_complete(ty, "the operand of 'typeid'", pos))
        {
            return self.broken(pos);
        }
        let is_place = |cx: &mut Self, written| {
            let expr = cx.attempt(|cx| cx.check_unconverted(written));
            expr.is_some_and(|expr| cx.body[expr].is_place())
        };
        let address = match operand {
            TemplateArg::Expr(written)
                if ty.as_class().is_some_and(|class| is_polymorphic(self.db, class))
                    && self.unevaluated(|cx| is_place(cx, written)) =>
            {
                let object = self.check_unconverted(written);
                let address = match self.body[object].kind {
                    ExprKind::Deref(pointer) if self.ty(pointer).is_pointer() => {
                        self.throw_if_null(pointer, sym!("__cxa_bad_typeid"), pos)
                    }
                    _ => self.address_of(object),
                };
                self.read_vtable(address, TYPE_INFO, Ty::void().pointer())
            }
            _ => self.table_address(self.type_info(ty), 0, pos),
        };
        let address = self.cast_value(address, result.qualified(Qualifiers::CONST).pointer());
        self.deref(address, pos)
    }

    pub(super) fn dynamic_cast(&mut self, to: Ty, expr: ExprId, pos: Pos) -> ExprId {
        let (address, target) = match *to.kind() {
            TyKind::Pointer(target) if target.is_void() || target.as_class().is_some() => {
                (self.load(expr), target)
            }
            TyKind::Reference { to: target, rvalue } if target.as_class().is_some() => {
                if !rvalue && self.body[expr].category != Category::LValue {
                    return self.fail(pos, format!("'dynamic_cast' to {} needs an lvalue", self.show(to)));
                }
                let place = self.materialize(expr);
                (self.address_of(place), target)
            }
            _ => {
                return self.fail(pos, format!("{} is not a pointer or reference to a class", self.show(to)));
            }
        };
        let from = self.ty(address).pointee().unwrap_or(Ty::void());
        let Some(class) = from.as_class().filter(|_| target.qualifiers().contains(from.qualifiers() & CV))
        else {
            return self.invalid_cast(self.ty(expr), to, pos);
        };
        if ![from, target].into_iter().all(|ty| ty.is_void() || self.require_complete(ty, "the object", pos))
        {
            return self.broken(pos);
        }
        let pointer = target.pointer();
        let converted = match target.as_class() {
            Some(base) if self.relation(from, target).is_some() => self.base_pointer(address, base, pointer),
            _ if !is_polymorphic(self.db, class) => {
                return self.fail(pos, format!("{} is not polymorphic", self.show(from)));
            }
            None => self.map_pointer(address, pointer, |cx, address| {
                let whole = cx.whole_object_address(address);
                cx.cast_value(whole, pointer)
            }),
            Some(derived) => {
                self.require_host("dynamic_cast", pos);
                let found = self.map_pointer(address, pointer, |cx, address| {
                    let [from, to] = [from, target].map(|ty| cx.table_address(cx.type_info(ty), 0, pos));
                    let args = vec![
                        address,
                        from,
                        to,
                        cx.int(cast_hint(cx.db, derived, class).into(), Arithmetic::Long, pos),
                    ];
                    cx.call_library(sym!("__dynamic_cast"), args, pointer, pos)
                });
                if to.is_reference() { self.throw_if_null(found, sym!("__cxa_bad_cast"), pos) } else { found }
            }
        };
        let result = self.cast_value(converted, to);
        self.through_reference(result)
    }
}
