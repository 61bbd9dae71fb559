//! The attributes that make one type of another.

use super::{integer_of_size, opencl};
use crate::checker::Checker;
use crate::model::*;
use kernc_hir::{self as hir, ExprKind as Syntax, TemplateArg};

impl Checker<'_> {
    pub(super) fn apply_type_attributes(&mut self, mut ty: Ty, attributes: &[hir::Attribute]) -> Ty {
        for attribute in attributes {
            let changed = match attribute.name.as_str() {
                _ if ty.is_error() => break,
                "ext_vector_type" => self.vector_of(ty, attribute),
                "read_only" | "write_only" | "read_write" => opencl::with_access(ty, attribute),
                "mode" => self.with_mode(ty, attribute),
                "address_space" => {
                    self.invalid_type(attribute.pos, "the 'address_space' attribute is not supported yet")
                }
                "vector_size" => {
                    self.invalid_type(attribute.pos, "the 'vector_size' attribute is not supported yet")
                }
                _ => continue,
            };
            ty = changed.qualified(ty.qualifiers());
        }
        ty
    }

    fn vector_of(&mut self, element: Ty, attribute: &hir::Attribute) -> Ty {
        let Some(lanes) = self.int_argument(attribute, 0) else { return Ty::error() };
        match element.as_number() {
            _ if !self.dialect.is_opencl() => {
                self.invalid_type(attribute.pos, "vector types are not supported yet outside OpenCL C")
            }
            None | Some(Arithmetic::Bool) => self
                .invalid_type(attribute.pos, format!("invalid vector element type {}", self.show(element))),
            Some(number) if matches!(lanes, 2 | 3 | 4 | 8 | 16) => TyKind::Vector(number, lanes as u8).into(),
            Some(_) => self.invalid_type(attribute.pos, "a vector has 2, 3, 4, 8 or 16 elements"),
        }
    }

    fn with_mode(&mut self, ty: Ty, attribute: &hir::Attribute) -> Ty {
        let mode = match attribute.args.first() {
            Some(&TemplateArg::Expr(expr)) if let Syntax::Name(path) = &self.tree[expr].kind => {
                self.spell(&path.last)
            }
            _ => String::new(),
        };
        let size = match mode.trim_matches('_') {
            "QI" | "byte" => 1,
            "HI" => 2,
            "SI" => 4,
            "DI" | "word" | "pointer" => 8,
            "TI" => 16,
            _ => 0,
        };
        match ty.as_number().filter(|number| !number.is_float() && size != 0) {
            Some(number) => integer_of_size(size, number.is_signed()).into(),
            None => {
                self.invalid_type(attribute.pos, format!("the machine mode '{mode}' is not supported yet"))
            }
        }
    }
}
