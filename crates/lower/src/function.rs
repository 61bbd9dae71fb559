//! The state of one function's lowering, and its entry: parameters, locals and the result.

use kernc_intern::Symbol;
use kernc_ir::{self as ir, Block, Builder, Passing, Scalar, Terminator, Type, Value};
use kernc_sema::{
    self as sema, Arithmetic, Body, ExprId, Function, FunctionData, FunctionInfo, LocalId, Number, Site, Ty,
};
use kernc_source::{DebugLevel, Side};

use crate::cleanups::{Action, Cleanup};
use crate::debug::Debugging;
use crate::exceptions::Unwinding;
use crate::globals::Globals;
use crate::places::Place;
use crate::promises::Promises;
use crate::statements::Jumps;
use crate::thunks::takes_vtt;
use crate::types::Context;
use crate::{Lowered, function_symbol};

/// As for a local variable, which is what a caller holds the value in.
const MAX_PASSED_BYTES: u64 = 1 << 30;

pub(crate) struct Lowering<'a> {
    pub cx: Context<'a>,
    /// The function whose body it is: for a block, the one around it.
    pub owner: Function,
    pub body: &'a Body,
    pub builder: Builder<'a>,
    pub globals: Globals<'a>,
    pub lines: Vec<(Symbol, Site)>,
    /// The address and alignment of each local that has been mentioned.
    locals: Vec<Option<(Value, u32)>>,
    /// Where an aggregate result goes.
    pub result: Option<Place>,
    /// The aggregate whose part was begun last.
    pub destination: Option<Value>,
    /// On a device, the address of the variable arguments.
    pub packed_arguments: Option<Value>,
    /// The objects that are alive, oldest first.
    pub cleanups: Vec<Cleanup>,
    pub unwinding: Unwinding,
    /// While a `return` cleans up, what destroys its result if that throws.
    pub returned: Option<Action>,
    /// Whether the current full expression may skip the code that is being emitted.
    pub is_conditional: bool,
    pub jumps: Jumps,
    pub promises: Promises,
    /// An operand that was evaluated ahead of its operator.
    pub evaluated: Option<(ExprId, Value)>,
    pub debugging: Debugging,
    /// The origin of code that belongs to no statement.
    unlocated: ir::Origin,
    pub site: Site,
    /// After one the lowering goes on, and its output is dropped.
    error: Option<(Site, String)>,
}

pub(crate) fn lower(cx: Context<'_>, function: Function) -> Result<Lowered<ir::Function>, (Site, String)> {
    let info = sema::function_info(cx.db, function);
    let body = sema::body(cx.db, function, cx.side);
    let (owner, block) = if let FunctionData::Block(owner, index) = *function {
        (owner, Some(index))
    } else {
        (function, None)
    };
    let (locals, statements) = block
        .map(|index| &body.blocks[index as usize])
        .map_or((&body.params, &body.statements), |block| (&block.params, &block.statements));
    let kernel = info.kernel.clone().filter(|_| !cx.is_host());
    let types = parameter_types(info, body);
    let passing = |&ty: &Ty| if kernel.is_some() { cx.passing_bytes(ty) } else { cx.passing(ty) };
    let mut params: Vec<Passing> = types.iter().map(passing).collect();
    if takes_vtt(function, body) {
        params.insert(1, Passing::Value(Type::PTR));
    }
    let named = params.len();
    let variadic = info.ty.variadic && info.ty.has_prototype;
    if variadic && !cx.is_host() {
        params.push(Passing::Value(Type::PTR));
    }
    let signature = cx.signature(params, info.ty.result, variadic.then_some(named));
    let mut definition = ir::Function::new(function_symbol(cx.db, function), info.linkage, signature);
    definition.inlining = info.inlining;
    definition.is_sanitized = cx.side == Side::Device && info.site.options().sanitizes;
    definition.kernel = kernel;

    let debug_level = crate::debug_level(cx.db, function, cx.side);
    let site =
        if debug_level > DebugLevel::None { sema::definition_site(cx.db, function) } else { info.site };
    let mut builder = Builder::new(&mut definition);
    builder.origin = ir::Origin::within(builder.function.name);
    let start = builder.function.add_block();
    builder.jump(start, &[]);
    builder.block = start;
    let mut lowering = Lowering {
        cx,
        owner,
        body,
        jumps: Jumps::new(builder.function, body.label_count),
        promises: Promises::new(info.site.options(), cx.side, body.is_exact),
        unlocated: builder.origin,
        builder,
        globals: Globals::new(cx),
        lines: Vec::new(),
        locals: vec![None; body.locals.len()],
        result: None,
        destination: None,
        packed_arguments: None,
        cleanups: Vec::new(),
        unwinding: Unwinding::default(),
        returned: None,
        is_conditional: false,
        evaluated: None,
        debugging: Debugging::new(debug_level, statements),
        site,
        error: None,
    };
    let arguments = lowering.enter_function(function, info.ty.result);
    lowering.receive_arguments(arguments, locals, &types, info);
    if let Some(index) = block {
        lowering.find_captures(owner, index);
    }
    lowering.move_to(site);
    lowering.enforce_noexcept(function);
    lowering.block(statements);
    lowering.leave(None);
    lowering.resolve_gotos();
    lowering.declare_device_variables();
    let Lowering { globals, lines, debugging, error, .. } = lowering;
    let globals = globals.into_list();
    if debug_level == DebugLevel::Steps && !cx.is_host() {
        definition.mirror_variables();
    }
    error.map_or(Ok(Lowered { definition, globals, lines, scopes: debugging.scopes }), Err)
}

/// The types that callers pass, `this` first.
fn parameter_types(info: &FunctionInfo, body: &Body) -> Vec<Ty> {
    if info.ty.has_prototype {
        return info.this.into_iter().chain(info.ty.params.iter().copied()).collect();
    }
    let promoted = |ty: Ty| match ty.as_number() {
        Some(Arithmetic::Float) => Arithmetic::Double.into(),
        Some(number) if !number.is_float() && number.size() < 4 => Arithmetic::Int.into(),
        _ => ty,
    };
    body.params.iter().map(|&param| promoted(body[param].ty)).collect()
}

impl Lowering<'_> {
    fn receive_arguments(
        &mut self,
        arguments: Vec<Value>,
        locals: &[LocalId],
        types: &[Ty],
        info: &FunctionInfo,
    ) {
        let (mut arguments, result) = (arguments.into_iter(), info.ty.result);
        self.check_supported(self.cx.value_type(result));
        types.iter().chain([&result]).for_each(|&ty| self.check_passed_size(ty));
        if result.is_aggregate() {
            self.result = arguments.next().map(|pointer| Place::new(pointer, self.cx.align_of(result)));
        }
        for (index, (&ty, argument)) in types.iter().zip(&mut arguments).enumerate() {
            self.check_supported(self.builder.ty(argument));
            let Some(&local) = locals.get(index) else { continue };
            let local_ty = self.body[local].ty;
            if local_ty.is_aggregate() {
                self.bind_local(local, argument, self.body[local].align.max(1));
                self.declare_parameter(local, ty, argument, false);
                continue;
            }
            if self.body.restricted.contains(&local) && self.builder.ty(argument).address_space().is_some() {
                self.builder.flag(argument, ir::Flags::NO_ALIAS);
            }
            let value = if local_ty.is_reference() {
                self.cast_pointer(argument, self.cx.value_type(local_ty))
            } else {
                self.convert(argument, ty, local_ty)
            };
            let place = self.local(local);
            self.store(&place, value, local_ty);
            self.declare_parameter(local, ty, argument, index == 0 && info.this.is_some());
        }
        self.packed_arguments = arguments.next();
    }

    fn check_passed_size(&mut self, ty: Ty) {
        if ty.is_aggregate()
            && let size @ MAX_PASSED_BYTES.. = self.cx.size_of(ty)
            && !self.cx.passes_by_address(ty)
        {
            self.unsupported(&format!(
                "a parameter or result of {size} bytes is too large; the limit is 1 GiB"
            ));
        }
    }

    /// Returns from the function. Without a value, one that needs a result gets zero.
    pub fn leave(&mut self, value: Option<Value>) {
        let ty = self.builder.function.signature.result_type();
        let value = (ty != Type::VOID).then(|| value.unwrap_or_else(|| self.builder.int(ty, 0)));
        self.end_block(Terminator::Return(value));
    }

    /// What follows goes to a block that nothing reaches.
    pub fn end_block(&mut self, terminator: Terminator) {
        self.builder.terminate(terminator);
        self.builder.block = self.new_block();
    }

    pub fn new_block(&mut self) -> Block {
        self.builder.function.add_block()
    }

    /// Falls through into `block`.
    pub fn enter(&mut self, block: Block) {
        self.builder.jump(block, &[]);
        self.builder.block = block;
    }

    /// Emits code that runs first, and so dominates every use, wherever jumps lead.
    pub fn at_entry<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.builder.block, ir::Function::ENTRY);
        let origin = std::mem::replace(&mut self.builder.origin, self.unlocated);
        let result = emit(self);
        (self.builder.block, self.builder.origin) = (current, origin);
        result
    }

    /// Attributes what `emit` produces to the expression's token.
    pub fn at<T>(&mut self, id: ExprId, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.site, self.body[id].site);
        let outer_origin = self.builder.origin;
        self.move_to(self.site);
        let result = emit(self);
        self.site = outer;
        self.builder.origin = outer_origin;
        result
    }

    pub fn slot(&mut self, size: u64, align: u32) -> Place {
        Place::new(self.at_entry(|this| this.builder.slot(size.max(1), align)), align)
    }

    pub fn slot_for(&mut self, ty: Ty) -> Place {
        self.slot(self.cx.size_of(ty), self.cx.align_of(ty))
    }

    pub fn local(&mut self, id: LocalId) -> Place {
        let (ty, align) = (self.body[id].ty, self.body[id].align.max(1));
        let (pointer, align) = self.locals[id.0 as usize]
            .unwrap_or_else(|| (self.slot(self.cx.size_of(ty), align).pointer, align));
        self.bind_local(id, pointer, align);
        Place::new(pointer, align)
    }

    pub fn bind_local(&mut self, id: LocalId, pointer: Value, align: u32) {
        self.locals[id.0 as usize] = Some((pointer, align));
    }

    pub fn unsupported(&mut self, message: &str) {
        self.error.get_or_insert_with(|| (self.site, message.to_owned()));
    }

    pub fn check_supported(&mut self, ty: Type) {
        match ty.scalar {
            _ if self.cx.is_host() => {}
            Scalar::F80 => self.unsupported("'long double' is not supported in device code"),
            Scalar::I128 if self.cx.dialect.is_opencl() => {
                self.unsupported("'__int128' is not supported in device code")
            }
            _ => {}
        }
    }
}
