//! Calls, and variable arguments on both ends of one.

use kernc_ir::{Access, Flags, Op, Passing, Terminator, Type, Value, Values};
use kernc_sema::{self as sema, ExprId, ExprKind, Function, FunctionType, Ty};

use crate::function::Lowering;
use crate::function_symbol;
use crate::places::Place;

/// On a device, each variable argument starts at a multiple of this.
const PACKED_ALIGN: u32 = 8;

#[derive(Clone, Copy)]
enum Callee {
    Direct(Function),
    Indirect(Value),
    /// With its offset in the vtable.
    Virtual(Function, u64),
}

impl Lowering<'_> {
    /// An aggregate result is built in `to`; any other is returned.
    pub fn call(&mut self, callee: ExprId, args: &[ExprId], result: Ty, to: Option<&Place>) -> Option<Value> {
        let named = match self.body[callee].kind {
            ExprKind::AddressOf(function) => function,
            _ => callee,
        };
        let callee_ty = self.body[callee].ty.without_reference();
        let written = callee_ty.pointee().unwrap_or(callee_ty).as_function();
        let (callee, ty) = match self.body[named].kind {
            // The checker gives a launch from a kernel the type of what this packs.
            ExprKind::Function(kernel)
                if !result.is_void() && sema::function_info(self.cx.db, kernel).kernel.is_some() =>
            {
                return Some(self.pack_launch(kernel, args));
            }
            ExprKind::Function(function) => {
                (Callee::Direct(function), written.unwrap_or(sema::function_info(self.cx.db, function).ty))
            }
            ExprKind::Virtual(function, offset) => {
                (Callee::Virtual(function, offset), written.expect("a callee's type"))
            }
            _ => {
                let is_place = self.body[callee].ty.as_function().is_some();
                let address = if is_place { self.place(callee).pointer } else { self.value(callee) };
                (Callee::Indirect(self.cast_pointer(address, Type::PTR)), written.expect("a callee's type"))
            }
        };
        self.invoke(callee, ty, None, args, result, to)
    }

    pub fn construct(&mut self, object: &Place, constructor: Function, args: &[ExprId]) {
        let this = self.address(object, Type::PTR);
        let ty = sema::function_info(self.cx.db, constructor).ty;
        self.invoke(Callee::Direct(constructor), ty, Some(this), args, Ty::void(), None);
    }

    /// `this` comes before `args` if it is not among them.
    fn invoke(
        &mut self,
        callee: Callee,
        ty: &FunctionType,
        this: Option<Value>,
        args: &[ExprId],
        result: Ty,
        to: Option<&Place>,
    ) -> Option<Value> {
        let info = match callee {
            Callee::Direct(function) | Callee::Virtual(function, _) => {
                Some(sema::function_info(self.cx.db, function))
            }
            Callee::Indirect(_) => None,
        };
        let mut values: Values = this.into_iter().collect();
        let mut params: Vec<Passing> = this.map(|_| Passing::Value(Type::PTR)).into_iter().collect();
        let named = if !ty.has_prototype {
            // The callee may be variadic, unless it takes nothing.
            (!args.is_empty()).then_some(args.len())
        } else {
            ty.variadic.then(|| ty.params.len() + usize::from(info.is_some_and(|info| info.this.is_some())))
        };
        let packed_from = named.filter(|_| ty.has_prototype && !self.cx.is_host());
        let split = packed_from.map_or(args.len(), |named| (named - values.len()).min(args.len()));
        for &arg in &args[..split] {
            let passing = self.cx.passing(self.body[arg].ty);
            values.push(self.argument(arg, &passing));
            params.push(passing);
        }
        if packed_from.is_some() {
            values.push(self.pack(&args[split..]));
            params.push(Passing::Value(Type::PTR));
        }

        let signature = Box::new(self.cx.signature(params, result, named));
        if let Some(to) = to {
            let pointer = signature.argument_types().next().expect("the result's address is an argument");
            values.insert(0, self.address(to, pointer));
        }
        let result_type = signature.result_type();
        if let Some(value) = info.and_then(|info| self.expand_library_call(info, &values, result_type)) {
            return Some(value);
        }
        let op = match callee {
            Callee::Direct(function) => Op::Call(function_symbol(self.cx.db, function), signature),
            Callee::Indirect(address) => {
                values.push(address);
                Op::CallIndirect(signature)
            }
            Callee::Virtual(_, offset) => {
                let address = self.read_vtable(values[usize::from(to.is_some())], offset as i64, Type::PTR);
                values.push(address);
                Op::CallIndirect(signature)
            }
        };
        let value = self.builder.push(op, &values, result_type);
        if result_type.is_float() && info.is_some_and(|info| info.plain_name.is_some() && !info.is_defined) {
            self.builder.flag(value, Flags::LIBRARY);
        }
        match callee {
            Callee::Direct(function) | Callee::Virtual(function, _) => self.catch_from(Some(function)),
            _ if ty.noexcept => {}
            _ => self.catch_from(None),
        }
        if matches!(callee, Callee::Direct(_)) && info.is_some_and(|info| info.is_noreturn) {
            self.end_block(Terminator::Unreachable);
        }
        (result_type != Type::VOID).then_some(value)
    }

    fn argument(&mut self, arg: ExprId, passing: &Passing) -> Value {
        let ty = self.body[arg].ty;
        match passing {
            Passing::Aggregate(_) => {
                let copy = self.slot_for(ty);
                self.build(&copy, arg);
                copy.pointer
            }
            _ if ty.is_aggregate() => {
                let temporary = self.place(arg);
                self.address(&temporary, Type::PTR)
            }
            _ => self.value(arg),
        }
    }

    fn packed_size(&self, ty: Ty) -> u64 {
        self.cx.size_of(ty).next_multiple_of(PACKED_ALIGN.into())
    }

    /// The address of a device function's variable arguments.
    fn pack(&mut self, args: &[ExprId]) -> Value {
        self.pack_after(0, args).0
    }

    /// The address and size of a buffer that has the arguments from `offset` on.
    fn pack_after(&mut self, mut offset: u64, args: &[ExprId]) -> (Value, u64) {
        let size = offset + args.iter().map(|&arg| self.packed_size(self.body[arg].ty)).sum::<u64>();
        let buffer = self.slot(size, PACKED_ALIGN);
        for &arg in args {
            let place = self.part(&buffer, offset, None);
            self.build(&place, arg);
            offset += self.packed_size(self.body[arg].ty);
        }
        (self.address(&buffer, Type::PTR), size)
    }

    /// The address of what `kernc/cuda_nested.h` queues: a count of words, the name, and the arguments.
    fn pack_launch(&mut self, kernel: Function, args: &[ExprId]) -> Value {
        let mut name = function_symbol(self.cx.db, kernel).as_str().as_bytes().to_vec();
        name.resize((name.len() + 1).next_multiple_of(8), 0);
        let (start, size) = self.pack_after(8 + name.len() as u64, args);
        let words = [size / 8].into_iter().chain(name.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)));
        for (word, offset) in words.zip((0..).step_by(8)) {
            let (word, address) =
                (self.builder.int(Type::I64, word.into()), self.builder.offset(start, offset));
            self.builder.store(address, word, Access::aligned(PACKED_ALIGN));
        }
        start
    }

    pub fn start_arguments(&mut self, list: ExprId) {
        let list = self.value(list);
        if let Some(first) = self.packed_arguments {
            self.builder.store(list, first, Access::aligned(PACKED_ALIGN));
        } else if self.builder.function.signature.named_params.is_some() {
            self.builder.push(Op::VaStart, &[list], Type::VOID);
        } else {
            self.unsupported("'va_start' used in function with fixed args");
        }
    }

    /// Steps over the next variable argument, and returns where it is.
    pub fn next_argument(&mut self, list: ExprId, ty: Ty) -> Place {
        if self.cx.passes_by_address(ty) {
            self.unsupported("'va_arg' of a class that is not trivially copyable is not supported");
        }
        let list = self.value(list);
        let argument = if self.cx.is_host() {
            self.builder.push(Op::VaArg(Box::new(self.cx.passing(ty))), &[list], Type::PTR)
        } else {
            let access = Access::aligned(PACKED_ALIGN);
            let cursor = self.builder.load(Type::PTR, list, access);
            let next = self.builder.offset(cursor, self.packed_size(ty) as i64);
            self.builder.store(list, next, access);
            cursor
        };
        Place::new(argument, self.cx.align_of(ty).min(PACKED_ALIGN))
    }
}
