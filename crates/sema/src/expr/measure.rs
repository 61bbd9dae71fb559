//! `sizeof`, `alignof`, `offsetof` and `vec_step`.

use kernc_hir::{self as hir, ExprKind as Syntax, Pos, TemplateArg};
use kernc_intern::Symbol;

use crate::checker::Checker;
use crate::decls::{align_of, find_field, size_of};
use crate::model::*;
use crate::names::{Binding, Want};

impl Checker<'_> {
    /// The type that an operand of `sizeof` or of a trait is, or has.
    pub(super) fn operand_type(&mut self, operand: TemplateArg) -> Ty {
        match operand {
            TemplateArg::Type(ty) => self.resolve_type(ty),
            TemplateArg::Expr(mut expr) => {
                // A name that the parser could not know may turn out to be a type.
                while let Syntax::Paren(inner) = self.tree[expr].kind {
                    expr = inner;
                }
                if let Syntax::Name(path) = &self.tree[expr].kind
                    && path.is_qualified()
                    && let Some(ty) = self.attempt(|cx| cx.path_type(path))
                {
                    return ty;
                }
                self.unevaluated(|cx| {
                    let expr = cx.check_unconverted(expr);
                    cx.ty(expr)
                })
            }
        }
    }

    pub(super) fn check_measure(&mut self, what: &Syntax, operand: TemplateArg, pos: Pos) -> ExprId {
        self.with_type(
            |cx| cx.operand_type(operand).without_reference(),
            |cx, ty| match what {
                Syntax::Sizeof(_) if ty.is_variable_array() => cx.variable_size(ty, pos),
                _ => cx.measure(what, operand, if ty.is_variable_array() { ty.innermost() } else { ty }, pos),
            },
        )
    }

    fn measure(&mut self, what: &Syntax, operand: TemplateArg, ty: Ty, pos: Pos) -> ExprId {
        if let Syntax::VecStep(_) = what {
            return match *ty.kind() {
                TyKind::Vector(_, lanes) => self.int(lanes.next_power_of_two().into(), Arithmetic::Int, pos),
                TyKind::Number(_) | TyKind::Enum(_) | TyKind::Void | TyKind::Error => {
                    self.int(1, Arithmetic::Int, pos)
                }
                _ => self.fail(
                    pos,
                    format!("'vec_step' requires built-in scalar or vector type, {} invalid", self.show(ty)),
                ),
            };
        }
        // GNU C gives `void` and functions a size.
        let is_sizeless = !self.dialect.is_cxx()
            && !self.dialect.is_opencl()
            && (ty.is_void() || ty.as_function().is_some());
        if !is_sizeless && !self.require_complete(ty, "the operand", pos) {
            return self.broken(pos);
        }
        let value = match (what, operand) {
            _ if is_sizeless => 1,

            (Syntax::Sizeof(_), _) => size_of(self.db, ty),
            (_, TemplateArg::Type(written)) => self.written_alignment(written, ty).into(),
            (_, TemplateArg::Expr(expr)) => self.unevaluated(|cx| {
                let expr = cx.check_unconverted(expr);
                match cx.body[expr].kind {
                    ExprKind::Local(local) => cx.body[local].align.max(align_of(cx.db, ty)),
                    ExprKind::Variable(variable) if matches!(*variable, VariableData::Declared(_)) => {
                        crate::variable_info(cx.db, variable).align
                    }
                    ExprKind::Field { align, .. } => align,
                    _ => align_of(cx.db, ty),
                }
                .into()
            }),
        };
        self.int(value.into(), Arithmetic::ULong, pos)
    }

    pub(super) fn check_pack_size(&mut self, name: Symbol, pos: Pos) -> ExprId {
        match self.lookup(name, Want::Any, pos).first() {
            Some(Binding::Arg(Arg::Pack(args))) => self.int(args.len() as i128, Arithmetic::ULong, pos),
            Some(Binding::OuterPack(aliases)) => self.int(aliases.len() as i128, Arithmetic::ULong, pos),
            Some(Binding::LocalPack(locals)) => self.int(locals.len() as i128, Arithmetic::ULong, pos),
            _ => self.fail(pos, format!("'{name}' does not refer to the name of a parameter pack")),
        }
    }

    pub(super) fn check_offsetof(
        &mut self,
        written: hir::TypeId,
        path: &[hir::Designator],
        pos: Pos,
    ) -> ExprId {
        let (mut ty, mut offset) = (self.resolve_type(written), self.int(0, Arithmetic::ULong, pos));
        for &designator in path {
            if !self.require_complete(
                if ty.is_array() { ty.innermost() } else { ty },
                "the operand of 'offsetof'",
                pos,
            ) {
                return self.broken(pos);
            }
            let step = match (designator, ty.kind()) {
                (hir::Designator::Field(name), TyKind::Class(class)) => {
                    let found = crate::names::member_bindings(self.db, *class, name, Want::Any);
                    let place =
                        find_field(self.db, *class, &|field| found.contains(&Binding::Field(field.entity)));
                    let Some(place) = place.filter(|place| place.field.bits.is_none()) else {
                        return self
                            .fail(pos, format!("no addressable member named '{name}' in {}", self.show(ty)));
                    };
                    ty = place.field.ty;
                    self.int(place.offset.into(), Arithmetic::ULong, pos)
                }
                (hir::Designator::Index(index), TyKind::Array(element, _)) => {
                    ty = *element;
                    let (size, index) = (
                        self.int(crate::size_of(self.db, ty).into(), Arithmetic::ULong, pos),
                        self.check(index),
                    );
                    self.binary(BinaryOp::Mul, size, index, pos)
                }
                _ => return self.fail(pos, format!("'offsetof' cannot select from {}", self.show(ty))),
            };
            offset = self.binary(BinaryOp::Add, offset, step.into(), pos);
        }
        offset
    }
}
