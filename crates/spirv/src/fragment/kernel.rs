//! What a driver is told about a kernel: its attributes, and its parameters' names and types.

use kernc_ir::{
    self as ir, AddressSpace, BinaryOp, Flags, Function, Kernel, KernelParam, Passing, Scalar, Type,
};
use spirv::{Decoration, ExecutionMode, FunctionParameterAttribute, Op};

use super::{Fragment, Unsupported, Writer, unsupported};
use crate::encode::Id;

impl Writer<'_> {
    pub(super) fn describe_kernel(&mut self, kernel: &Kernel, params: &[Id]) -> Result<(), Unsupported> {
        for passing in self.function.signature.params.iter().skip(kernel.is_block.into()) {
            if let Passing::Value(ty) = passing
                && let Some(AddressSpace::Generic | AddressSpace::Private) = ty.address_space()
            {
                return unsupported("a kernel parameter that points to generic or private memory");
            }
        }
        let mut mode = |mode: ExecutionMode, operands: &[u32]| {
            self.out
                .modes
                .op(Op::ExecutionMode)
                .id(Fragment::ID)
                .word(mode as u32)
                .words(operands.iter().copied());
        };
        if forbids_contraction(self.function) {
            mode(ExecutionMode::ContractionOff, &[]);
        }
        if let Some(size) = kernel.required_group_size {
            mode(ExecutionMode::LocalSize, &size);
        }
        if let Some(size) = kernel.group_size_hint {
            mode(ExecutionMode::LocalSizeHint, &size);
        }
        if let Some(hint) = kernel.vector_type_hint.and_then(vector_type_hint) {
            mode(ExecutionMode::VecTypeHint, &[hint]);
        }

        // Parameters that the source does not have, such as those of a CUDA launch, have no description.
        if kernel.params.len() != params.len() || params.is_empty() {
            return Ok(());
        }
        for ((param, &id), &value) in kernel.params.iter().zip(params).zip(self.function.params()) {
            self.out.names.op(Op::Name).id(id).string(param.name.as_bytes());
            // Told that a written buffer has no alias, a driver may move its accesses across barriers.
            if param.is_restrict && param.is_const && self.function[value].ty.address_space().is_some() {
                self.decorate(id, Decoration::FuncParamAttr).word(FunctionParameterAttribute::NoAlias as u32);
            }
        }
        self.list("kernel_arg_type", kernel.params.iter().map(|param| param.type_name.as_str().to_owned()));
        let function = self.function;
        let types = function.params().iter().map(|&value| function[value].ty);
        self.list("kernel_arg_type_qual", kernel.params.iter().zip(types).map(qualifiers));
        Ok(())
    }

    /// `clGetKernelArgInfo` answers from strings of the form `KEY.KERNEL.FIRST,SECOND,`.
    fn list(&mut self, key: &str, entries: impl Iterator<Item = String>) {
        let text = entries.fold(format!("{key}.{}.", self.function.name), |text, entry| text + &entry + ",");
        let id = self.fresh();
        self.out.strings.op(Op::String).id(id).string(text.as_bytes());
    }
}

/// Whether a sum takes a product that it may not be fused with. SPIR-V can say so only for a whole kernel.
fn forbids_contraction(function: &Function) -> bool {
    let sums = function
        .insts
        .iter()
        .filter(|inst| matches!(inst.op, ir::Op::Binary(BinaryOp::FAdd | BinaryOp::FSub)));
    let mut pairs = sums.flat_map(|sum| sum.args.iter().map(move |&arg| (sum, &function[arg])));
    pairs.any(|(sum, arg)| {
        arg.op == ir::Op::Binary(BinaryOp::FMul) && !(sum.flags & arg.flags).contains(Flags::CONTRACT)
    })
}

fn qualifiers((param, ty): (&KernelParam, Type)) -> String {
    let is_pipe = matches!(ty.scalar, Scalar::Opaque(ir::Opaque::Pipe(_)));
    let all = [
        (param.is_restrict, "restrict"),
        (param.is_const, "const"),
        (param.is_volatile, "volatile"),
        (is_pipe, "pipe"),
    ];
    all.iter().filter_map(|&(has, word)| has.then_some(word)).collect::<Vec<_>>().join(" ")
}

/// The number of lanes in the high half, and the element's code in the low.
fn vector_type_hint(ty: Type) -> Option<u32> {
    use Scalar::{F16, F32, F64, I8, I16, I32, I64};
    let element = [I8, I16, I32, I64, F16, F32, F64].iter().position(|&scalar| scalar == ty.scalar)?;
    let lanes = if ty.is_vector() { u32::from(ty.lanes) } else { 0 };
    Some(lanes << 16 | element as u32)
}
