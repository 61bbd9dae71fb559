//! The functions of the C library that optimized host code does in a few instructions instead of a call.

use kernc_intern::{Symbol, sym};
use kernc_ir::{Access, Conversion, Inst, Intrinsic, Op, Predicate, Type, Value};
use kernc_sema::FunctionInfo;

use crate::function::Lowering;

impl Lowering<'_> {
    /// The result of a call, if the callee is one of them.
    pub fn expand_library_call(
        &mut self,
        callee: &FunctionInfo,
        args: &[Value],
        result: Type,
    ) -> Option<Value> {
        let options = callee.site.options();
        let name =
            callee.plain_name.filter(|_| self.cx.is_host() && options.opt_level > 0 && !callee.is_defined)?;
        let builder = &mut self.builder;
        let types: Vec<Type> = args.iter().map(|&arg| builder.ty(arg)).collect();
        let stem = match result {
            Type::F32 => name.as_str().strip_suffix('f')?,
            _ => name.as_str(),
        };
        let is_real = matches!(result, Type::F32 | Type::F64) && types.iter().all(|&ty| ty == result);
        let mut math = |name: &str| builder.intrinsic(Intrinsic::Math(Symbol::new(name)), args, result);
        match (stem, &types[..], result) {
            ("fabs" | "floor" | "ceil" | "trunc" | "rint", [_], _) | ("copysign", [_, _], _) if is_real => {
                Some(math(stem))
            }
            ("abs", [Type::I32], Type::I32) | ("labs" | "llabs", [Type::I64], Type::I64) => {
                Some(math("s_abs"))
            }
            ("sqrt", [_], _) if is_real => {
                let root = math(stem);
                self.set_errno_for(root);
                Some(root)
            }
            ("memcpy", [Type::PTR, Type::PTR, Type::I64], Type::PTR) => {
                builder.push(Op::Copy(Access::aligned(1)), args, Type::VOID);
                Some(args[0])
            }
            ("memset", [Type::PTR, Type::I32, Type::I64], Type::PTR) => {
                let byte = builder.convert(Conversion::Truncate, args[1], Type::I8);
                builder.push(Op::Fill(Access::aligned(1)), &[args[0], byte, args[2]], Type::VOID);
                Some(args[0])
            }
            _ => None,
        }
    }

    /// If `result` is a square root on the host, calls the library when that is a NaN, so that it sets `errno`.
    pub fn set_errno_for(&mut self, result: Value) {
        let &Inst { op: Op::Intrinsic(Intrinsic::Math(name)), ref args, ty, .. } =
            &self.builder.function[result]
        else {
            return;
        };
        if name != sym!("sqrt") || !self.cx.is_host() || self.site.options().fast_math {
            return;
        }
        let (callee, operand) = (if ty == Type::F32 { sym!("sqrtf") } else { name }, args[0]);
        let is_nan = self.builder.compare(Predicate::FUnordered, result, result);
        self.when(is_nan, |this| _ = this.builder.call(callee, &[operand], ty));
    }
}
