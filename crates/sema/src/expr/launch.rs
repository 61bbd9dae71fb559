//! CUDA's kernel launches.

use kernc_hir::{self as hir, Pos};
use kernc_intern::sym;

use super::Arguments;
use crate::checker::Checker;
use crate::decls::function_target;
use crate::model::*;

impl Checker<'_> {
    fn called_function(&self, call: ExprId) -> Option<Function> {
        let ExprKind::Call { callee, .. } = self.body[call].kind else { return None };
        if let ExprKind::Function(function) = self.body[callee].kind { Some(function) } else { None }
    }

    pub(super) fn called_kernel(&self, call: ExprId) -> Option<Function> {
        self.called_function(call).filter(|&function| {
            self.dialect.is_cuda() && function_target(self.db, function) == Target::Global
        })
    }

    /// `k<<<c>>>(args)` is `push(c) ? (void)0 : k(args)`, where the host's `k` pops and launches.
    /// On the device it is `queue(k(args), c)`, where the call stands for the address of its packed arguments.
    pub(super) fn check_launch(
        &mut self,
        kernel: hir::ExprId,
        configuration: &[hir::ExprId],
        args: &[hir::ExprId],
        pos: Pos,
    ) -> ExprId {
        self.body.depends_on_side = true;
        let kernel = self.check_callee(kernel);
        let (mut configuration, args) = (self.check_args(configuration), self.check_args(args));
        let outer = std::mem::replace(&mut self.is_launching, true);
        let call = self.call(kernel, args, pos);
        self.is_launching = outer;
        if let (Some(function), None) = (self.called_function(call), self.called_kernel(call)) {
            return self.fail(
                pos,
                format!("kernel call to non-global function '{}'", crate::function_name(self.db, function)),
            );
        }
        if !self.ty(call).is_void() && !self.ty(call).is_error() {
            return self.fail(pos, "a kernel must have void return type");
        }
        let is_nested = self.side == kernc_source::Side::Device;
        if is_nested {
            if self.ty(call).is_error() {
                return call;
            }
            if self.called_kernel(call).is_none() {
                self.forbid_on_device("a launch through a pointer", pos);
                return call;
            }
            let packed = self.replace(call, self.body[call].kind.clone(), Ty::void().pointer());
            configuration.insert(0, packed.into());
        }
        let name = if is_nested { sym!("__kernc_queue_launch") } else { sym!("__cudaPushCallConfiguration") };
        let (push, what) = (self.functions_named(name, pos), |_: &Self| "execution configuration".to_owned());
        let Some(push) = self.choose_function(&push, Arguments::new(&configuration, pos), what) else {
            return self.broken(pos);
        };
        let pushed = self.call_function(push, None, configuration, pos);
        if is_nested {
            return pushed;
        }
        let (failed, nothing) = (self.truth(pushed), self.value(ExprKind::Zero, Ty::void(), pos));
        self.value(ExprKind::Conditional(failed, nothing, call), Ty::void(), pos)
    }
}
