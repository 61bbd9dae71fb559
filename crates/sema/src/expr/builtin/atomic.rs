//! GNU's atomic builtins on objects that are no plain integers. Each becomes one on the unsigned
//! integer of the same size or, where there is none, a call of libatomic as GCC makes it.

use kernc_hir::Pos;
use kernc_intern::{Symbol, sym};

use super::builtin_overloads;
use crate::checker::Checker;
use crate::decls::{align_of, size_of};
use crate::eval::read_bits;
use crate::expr::{Operand, UserConversions, decayed};
use crate::model::*;
use crate::types::integer_of_size;

fn is_native_size(size: u64) -> bool {
    matches!(size, 1 | 2 | 4 | 8)
}

impl Checker<'_> {
    /// `None` if the table of builtins has this call as it is.
    pub(super) fn call_atomic_builtin(&mut self, name: Symbol, args: &[Operand], pos: Pos) -> Option<ExprId> {
        let stem =
            name.as_str().strip_prefix("__atomic_").or_else(|| name.as_str().strip_prefix("__sync_"))?;
        // How many pointers to objects the generic form takes, and how many other arguments.
        let generic = match (stem, args) {
            ("always_lock_free" | "is_lock_free", [size, object]) => {
                return Some(self.lock_freedom(
                    stem == "always_lock_free",
                    size.clone(),
                    object.clone(),
                    pos,
                ));
            }
            ("load" | "store", _) => Some((2, 1)),
            ("exchange", _) => Some((3, 1)),
            ("compare_exchange", _) => Some((3, 3)),
            _ => None,
        };
        let object = decayed(self.ty(args.first()?.as_expr()?)).pointee()?;
        match (generic, object.kind()) {
            (Some((pointers, others)), _) if args.len() != pointers + others => {
                Some(self.fail(pos, format!("'{name}' takes {} arguments", pointers + others)))
            }
            (Some((pointers, _)), _) => Some(self.generic_atomic(name, object, args.to_vec(), pointers, pos)),
            (
                None,
                TyKind::Pointer(_)
                | TyKind::Enum(_)
                | TyKind::Number(Arithmetic::WChar | Arithmetic::Char16 | Arithmetic::Char32),
            ) => self.scalar_atomic(name, object, args.to_vec(), pos),
            _ => None,
        }
    }

    /// Converts an argument to `ty`, and then takes its bits as a `to`.
    fn reinterpreted(&mut self, arg: Operand, ty: Ty, to: Ty) -> ExprId {
        let expr = self.settle_for(arg, ty);
        let value = self.convert(expr, ty, UserConversions::Implicit);
        self.cast_value(value, to)
    }

    fn scalar_atomic(
        &mut self,
        name: Symbol,
        object: Ty,
        mut args: Vec<Operand>,
        pos: Pos,
    ) -> Option<ExprId> {
        let integer = Ty::from(integer_of_size(size_of(self.db, object), false));
        let signature = builtin_overloads(self.db, name, self.dialect)
            .iter()
            .filter_map(|(_, ty)| ty.as_function())
            .find(|ty| {
                ty.params.first().and_then(|first| first.pointee()).map(Ty::unqualified) == Some(integer)
            })?;
        // Arithmetic on a pointer counts bytes.
        let is_arithmetic = name.as_str().contains("fetch");
        for (arg, &param) in args.iter_mut().zip(&signature.params) {
            if let Some(pointee) = param.pointee() {
                let qualifiers = (pointee.qualifiers() & CV) | (object.qualifiers() - Qualifiers::VOLATILE);
                let [from, to] = [object, pointee].map(|ty| ty.with_qualifiers(qualifiers).pointer());
                *arg = self.reinterpreted(arg.clone(), from, to).into();
            } else if param == integer && !is_arithmetic {
                *arg = self.reinterpreted(arg.clone(), object, integer).into();
            }
        }
        let result = self.call_builtin(name, args, pos);
        Some(if signature.result == integer { self.cast_value(result, object) } else { result })
    }

    /// The forms that take each value through one of their first `pointers` arguments.
    fn generic_atomic(
        &mut self,
        name: Symbol,
        object: Ty,
        mut args: Vec<Operand>,
        pointers: usize,
        pos: Pos,
    ) -> ExprId {
        if !self.require_complete(object, "the atomic object", pos) {
            return self.broken(pos);
        }
        if object.is_const() && name != sym!("__atomic_load") {
            return self.fail(pos, format!("'{name}' cannot change an object of type {}", self.show(object)));
        }
        let size = size_of(self.db, object);
        let bytes = if is_native_size(size) { integer_of_size(size, false).into() } else { Ty::void() };
        let mut addresses = Vec::new();
        for arg in args.drain(..pointers) {
            let expr = self.settle(arg);
            let address = self.load(expr);
            match self.ty(address).pointee().filter(|&to| size_of(self.db, to) == size) {
                Some(to) => {
                    addresses.push(
                        self.cast_value(address, bytes.qualified(to.qualifiers() & ANY_SPACE).pointer()),
                    );
                }
                None => return self.fail(pos, format!("'{name}' needs pointers to objects of one size")),
            }
        }
        if !is_native_size(size) {
            // The library's exchange is always strong.
            let orders = args.split_off(usize::from(name == sym!("__atomic_compare_exchange")));
            addresses.insert(0, self.int(size.into(), Arithmetic::ULong, pos));
            let args = addresses.into_iter().map(Operand::from).chain(orders).collect();
            return self.call_builtin(Symbol::new(&format!("__builtin_{name}")), args, pos);
        }
        let result = addresses.pop_if(|_| matches!(name.as_str(), "__atomic_load" | "__atomic_exchange"));
        if let [_, .., operand] = &mut addresses[..] {
            *operand = self.deref(*operand, pos);
        }
        let args = addresses.into_iter().map(Operand::from).chain(args).collect();
        let call = self.call_builtin(Symbol::new(&format!("{name}_n")), args, pos);
        let Some(result) = result else { return call };
        let place = self.deref(result, pos);
        self.value(ExprKind::Initialize(place, call), Ty::void(), pos)
    }

    fn lock_freedom(&mut self, is_always: bool, size: Operand, object: Operand, pos: Pos) -> ExprId {
        let size = self.reinterpreted(size, Arithmetic::ULong.into(), Arithmetic::ULong.into());
        let object = self.settle(object);
        let object = self.load(object);
        let mut address = object;
        while let ExprKind::Convert(inner) = self.body[address].kind {
            address = inner;
        }
        let number = |value| Some(read_bits(&self.constant(value, None).ok()?.bytes, 0, 8) as u64);
        // A constant address tells its alignment, and a null one stands for the usual.
        let address = match self.ty(address).pointee() {
            Some(to) if self.body[address].kind != ExprKind::Zero => align_of(self.db, to).into(),
            _ => number(address).unwrap_or(1),
        };
        match number(size).map(|size| is_native_size(size) && address % size == 0) {
            Some(holds) if holds || is_always => self.int(holds.into(), Arithmetic::Bool, pos),
            _ if is_always => {
                self.fail(pos, "the size given to '__atomic_always_lock_free' must be a constant")
            }
            _ => self.call_builtin(
                sym!("__builtin___atomic_is_lock_free"),
                vec![size.into(), object.into()],
                pos,
            ),
        }
    }
}
