//! What `-cl-ext` can take away: `double`, `half`, and the optional features.

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::items::{is_system, tokens};
use crate::model::*;

impl Checker<'_> {
    /// Whether something that came with OpenCL C 2.0 is there. `feature` is its macro after `__opencl_c_`.
    pub fn has_feature(&self, feature: &str) -> bool {
        self.dialect.is_opencl_2() && !self.is_turned_off(feature)
    }

    fn is_turned_off(&self, feature: &str) -> bool {
        let extensions = &self.source.item.options().data().extensions;
        *extensions != Default::default() && extensions.is_off(&format!("__opencl_c_{feature}"))
    }

    /// Reports the use of a feature that is turned off.
    pub fn require_feature(&mut self, feature: &str, pos: Pos) {
        if self.is_turned_off(feature) && !is_system(self.db, self.source.item, ()) {
            self.error(pos, format!("this requires the feature __opencl_c_{feature}, which is turned off"));
        }
    }

    /// The extension that a number or a vector needs, if it is off. The headers may still name the type.
    fn missing_extension(&self, ty: Ty) -> Option<&'static str> {
        if !self.dialect.is_opencl() {
            return None;
        }
        let name = match ty.as_number().or(ty.as_vector().map(|(lane, _)| lane))? {
            Arithmetic::Double => "cl_khr_fp64",
            Arithmetic::Half => "cl_khr_fp16",
            _ => return None,
        };
        let item = self.source.item;
        (item.options().extensions.is_off(name) && !is_system(self.db, item, ())).then_some(name)
    }

    /// A type as it is written. `half` is a format for storage even without its extension.
    pub(super) fn available_type(&mut self, ty: Ty, pos: Pos) -> Ty {
        match ty.as_opaque() {
            Some(Opaque::Image(..) | Opaque::Sampler) => self.require_feature("images", pos),
            Some(Opaque::Pipe(_) | Opaque::Reservation) => self.require_feature("pipes", pos),
            Some(Opaque::Queue | Opaque::DeviceEvent) => self.require_feature("device_enqueue", pos),
            _ => {}
        }
        match self.missing_extension(ty).filter(|_| ty.as_number() != Some(Arithmetic::Half)) {
            Some(name) => self.invalid_type(pos, format!("type {} requires {name}", self.show(ty))),
            None => ty,
        }
    }

    /// Reports a body's first value of each type that is unavailable.
    pub fn check_available_value(&mut self, ty: Ty, pos: Pos) {
        if let Some(name) = self.missing_extension(ty)
            && !self.body.exprs.iter().rev().any(|expr| expr.category == Category::Value && expr.ty == ty)
        {
            self.error(pos, format!("a value of type {} requires {name}", self.show(ty)));
        }
    }

    /// Without its pragma, `half` is only a format to point to.
    pub fn require_half(&mut self, ty: Ty, what: &str, pos: Pos) {
        if self.dialect.is_opencl()
            && ty.innermost().as_number() == Some(Arithmetic::Half)
            && tokens(self.db, self.source).get(pos as usize).is_some_and(|token| !token.has_half)
            && !is_system(self.db, self.source.item, ())
        {
            self.error(
                pos,
                format!("{what} of type 'half' requires '#pragma OPENCL EXTENSION cl_khr_fp16 : enable'"),
            );
        }
    }

    /// The type of a floating constant, and of a variadic function's floating argument.
    pub fn widest_float(&self) -> Arithmetic {
        if self.missing_extension(Arithmetic::Double.into()).is_some() {
            Arithmetic::Float
        } else {
            Arithmetic::Double
        }
    }
}
