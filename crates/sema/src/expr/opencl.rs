//! OpenCL C's opaque values, and the builtins whose types follow from their arguments: pipes,
//! `enqueue_kernel` and `to_global`. Each becomes a builtin of the table, with more arguments.

use kernc_hir::Pos;
use kernc_intern::{Symbol, sym};
use kernc_source::Warning;

use super::{Operand, UserConversions, literal_pointer};
use crate::checker::Checker;
use crate::decls::{align_of, declared_type, size_of};
use crate::init::Init;
use crate::model::*;
use crate::names::{Binding, Want};

/// The bits of a sampler that hold its addressing mode, and the last mode.
const ADDRESSING: i128 = 0xe;
const MIRRORED_REPEAT: i128 = 8;

impl Checker<'_> {
    /// Finishes a conversion to an opaque or atomic type that the rules allow.
    pub(super) fn convert_to_opencl(&mut self, value: ExprId, to: Ty) -> ExprId {
        let pos = self.pos(value);
        match *to.kind() {
            TyKind::Atomic(number) => {
                let value = self.cast_value(value, number.into());
                self.derive(value, ExprKind::Bitcast(value), to)
            }
            TyKind::Opaque(Opaque::Sampler) if size_of(self.db, self.ty(value)) != 4 => self.fail(
                pos,
                format!("sampler_t initialization requires 32-bit integer, not {}", self.show_type_of(value)),
            ),
            TyKind::Opaque(Opaque::Sampler) => {
                match self.int_value(value, "a sampler's initializer is not a compile-time constant") {
                    Some(bits) if bits & ADDRESSING <= MIRRORED_REPEAT => {
                        self.value(ExprKind::Scalar(Arithmetic::UInt.bits(bits)), to, pos)
                    }
                    Some(bits) => {
                        self.warn(
                            Warning::Sampler,
                            pos,
                            "sampler initializer has invalid addressing mode bits; CLK_ADDRESS_NONE is used",
                        );
                        self.value(ExprKind::Scalar(Arithmetic::UInt.bits(bits & !ADDRESSING)), to, pos)
                    }
                    None => self.broken(pos),
                }
            }
            _ => self.replace(value, ExprKind::Zero, to),
        }
    }

    /// Two handles of one type, or one and zero, as integers that can be tested for equality.
    pub(super) fn handles_as_integers(&mut self, left: ExprId, right: ExprId) -> Option<[ExprId; 2]> {
        let has_identity = |ty: &Ty| matches!(ty.as_opaque(), Some(Opaque::Queue | Opaque::DeviceEvent));
        let ty = [self.ty(left), self.ty(right)].into_iter().find(has_identity)?;
        self.standard_conversion(self.shape(left), ty)
            .and(self.standard_conversion(self.shape(right), ty))?;
        Some([left, right].map(|operand| {
            let handle = self.convert(operand, ty, UserConversions::None);
            self.bit_cast(Arithmetic::ULong.into(), handle, self.pos(operand))
        }))
    }

    /// `None` if `name` is no such builtin.
    pub(super) fn call_opencl_builtin(&mut self, name: Symbol, args: &[Operand], pos: Pos) -> Option<ExprId> {
        let text = name.as_str();
        let prepare = match () {
            _ if !self.dialect.is_opencl_2() => return None,
            _ if text.contains("_pipe") => Self::pipe_args,
            _ if text.contains("_kernel") => Self::block_args,
            _ if text.starts_with("to_") => Self::pointer_arg,
            _ => return None,
        };
        let builtin = Symbol::new(&format!("__kernc_{name}"));
        if !kernc_builtins::exists(builtin, self.dialect) {
            return None;
        }
        if text.starts_with("to_") {
            self.require_feature("generic_address_space", pos);
        }
        let mut values = Vec::new();
        for arg in args {
            let expr = self.settle(arg.clone());
            values.push(self.load(expr));
        }
        if values.iter().any(|&value| self.ty(value).has_error()) {
            return Some(self.broken(pos));
        }
        let pointee = values.first().and_then(|&first| self.ty(first).pointee());
        let call = match prepare(self, text, values, pos) {
            Ok(args) => self.call_builtin(builtin, args.into_iter().map(Operand::from).collect(), pos),
            Err(problem) => self.fail(pos, format!("invalid call to '{name}': {problem}")),
        };
        // `to_global` and its kin change only the address space.
        Some(match pointee.zip(self.ty(call).pointee()) {
            Some((own, space)) => {
                let qualifiers = (own.qualifiers() & CV) | space.qualifiers();
                self.cast_value(call, own.with_qualifiers(qualifiers).pointer())
            }
            None => call,
        })
    }

    fn pointer_arg(&mut self, _: &str, args: Vec<ExprId>, _: Pos) -> Result<Vec<ExprId>, String> {
        match args[..] {
            [only] if self.ty(only).is_pointer() => Ok(args),
            _ => Err("it takes one generic pointer".into()),
        }
    }

    /// Adds the size and the alignment of a packet.
    fn pipe_args(&mut self, name: &str, mut args: Vec<ExprId>, pos: Pos) -> Result<Vec<ExprId>, String> {
        let Some(&TyKind::Pipe(packet, access)) = args.first().map(|&pipe| self.ty(pipe).kind()) else {
            return Err("the first argument must be a pipe".into());
        };
        let (needed, counts) = match name {
            "read_pipe" => (AccessMode::ReadOnly, &[2, 4][..]),
            "write_pipe" => (AccessMode::WriteOnly, &[2, 4][..]),
            _ if name.ends_with("read_pipe") => (AccessMode::ReadOnly, &[2][..]),
            _ if name.ends_with("write_pipe") => (AccessMode::WriteOnly, &[2][..]),
            _ => (access, &[1][..]),
        };
        if access != needed {
            return Err(format!("invalid pipe access modifier (expecting {})", needed.name()));
        }
        if !counts.contains(&args.len()) {
            return Err(format!("it cannot take {} arguments", args.len()));
        }
        let last = self.ty(args[args.len() - 1]);
        if counts.len() > 1 && last.pointee().is_none_or(|to| self.relation(to, packet).is_none()) {
            return Err(format!("expecting a pointer to {}, having {}", self.show(packet), self.show(last)));
        }
        args[0] = self.cast_value(args[0], TyKind::Opaque(Opaque::Pipe(access)).into());
        let measures = [size_of(self.db, packet), align_of(self.db, packet).into()];
        args.extend(measures.map(|bytes| self.int(bytes.into(), Arithmetic::UInt, pos)));
        Ok(args)
    }

    /// Passes a range by its address, and a block as its kernel and its literal.
    fn block_args(&mut self, name: &str, mut args: Vec<ExprId>, pos: Pos) -> Result<Vec<ExprId>, String> {
        let found = args.iter().enumerate().find_map(|(index, &arg)| match *self.ty(arg).kind() {
            TyKind::Block { signature, invoke } => Some((index, signature.as_function()?, invoke?)),
            _ => None,
        });
        let (index, signature, invoke) = found.ok_or("expected a block argument")?;
        let is_enqueue = name == "enqueue_kernel";
        let (range, places) = match () {
            _ if is_enqueue => (Some(2), &[3, 6][..]),
            _ if name.ends_with("ndrange") => (Some(0), &[1][..]),
            _ => (None, &[0][..]),
        };
        if !places.contains(&index) {
            return Err(format!("the block cannot follow {index} arguments"));
        }
        let local_pointer = Ty::void().qualified(Qualifiers::LOCAL).pointer();
        if signature.result.is_aggregate() || signature.params.iter().any(|&param| param != local_pointer) {
            return Err(
                "the block may not return a struct, and its parameters must have type 'local void *'".into(),
            );
        }
        let sizes = args.split_off(index + 1);
        if sizes.len() != if is_enqueue { signature.params.len() } else { 0 } {
            return Err("mismatch in number of block parameters and local size arguments".into());
        }
        for &size in &sizes {
            if self.integer(self.ty(size)).is_none() {
                self.error(self.pos(size), "a local size must have an integer type");
            }
        }

        let is_untyped =
            |&list: &ExprId| self.ty(list).pointee().is_some_and(Ty::is_void) && !self.shape(list).is_null;
        if index == 6 && args[4..6].iter().any(is_untyped) {
            return Err("expected 'clk_event_t *' argument type".into());
        }

        let kernel = Function::intern(FunctionData::BlockKernel(invoke));
        self.body.uses.extend([invoke, kernel].map(|it| (Addressable::Function(it), self.site(pos))));
        let literal = self.cast_value(args[index], literal_pointer());
        args.truncate(index);
        if let Some(range) = range {
            let value = self.initialize(self.range_type(), Init::Copy(args[range].into()), pos);
            let place = self.materialize(value);
            args[range] = self.address_of(place);
        }
        if is_enqueue && index == 3 {
            // No events to wait for, and none to return.
            args.extend([(); 3].map(|()| self.int(0, Arithmetic::Int, pos)));
        }
        let kernel = self.place(ExprKind::Function(kernel), TyKind::Function(signature.clone()).into(), pos);
        args.extend([self.value(ExprKind::AddressOf(kernel), literal_pointer(), pos), literal]);
        args.extend(sizes.into_iter().map(|size| self.cast_value(size, Arithmetic::ULong.into())));
        Ok(args)
    }

    fn range_type(&self) -> Ty {
        match self.lookup_in_namespaces(sym!("ndrange_t"), Want::Type).first() {
            Some(&Binding::Typedef(typedef)) => declared_type(self.db, typedef, ()).value,
            _ => Ty::error(),
        }
    }
}
