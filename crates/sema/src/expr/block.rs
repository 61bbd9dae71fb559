//! Blocks.
//!
//! OpenCL C lets every call be resolved while compiling, so a block's type names its invoke
//! function, and its value is only the address of what it captured. A literal is checked into the
//! body around it, and shares its locals.
//!
//! Under `-fblocks` a block is an ordinary pointer, to a `TyKind::Block` without an invoke function.
//! Calls follow the blocks ABI. A literal is only checked: lowering its invoke function is an error.

use kernc_hir::{self as hir, Pos, TypeKind};
use kernc_intern::Symbol;
use kernc_source::{Db, Side};

use super::Operand;
use crate::checker::{Checker, CurrentFunction};
use crate::decls::{function_naming, size_of};
use crate::model::*;

/// In the blocks ABI, after the class pointer, the flags and a reserved word.
const INVOKE_OFFSET: i64 = 16;

/// A literal whose body is being checked.
pub(crate) struct OpenBlock {
    index: usize,
    /// Locals from this one on are its own.
    first_local: usize,
}

/// The name of the function behind the block at `index` in `owner`.
pub(crate) fn invoke_name(db: &dyn Db, owner: Function, index: u32) -> Symbol {
    let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
    Symbol::new(&format!("__{}_block_invoke{suffix}", function_naming(db, owner).display(db)))
}

/// The layout of each block literal in a function.
pub fn block_layouts(db: &dyn Db, function: Function) -> &[BlockLayout] {
    block_layout(db, function, ())
}

#[salsa::tracked(returns(deref))]
fn block_layout(db: &dyn Db, function: Function, _: ()) -> Vec<BlockLayout> {
    let body = crate::body(db, function, Side::Device);
    let mut layouts = vec![None; body.blocks.len()];
    (0..layouts.len()).map(|index| lay_out(db, function, body, index, &mut layouts)).collect()
}

/// A captured block is held whole, so that an enqueued copy refers to nothing that it has left behind.
fn lay_out(
    db: &dyn Db,
    owner: Function,
    body: &Body,
    index: usize,
    known: &mut [Option<BlockLayout>],
) -> BlockLayout {
    if let Some(layout) = &known[index] {
        return layout.clone();
    }
    let measure = |&local: &LocalId| match *body[local].ty.kind() {
        TyKind::Block { invoke, .. } => match invoke.map(|invoke| *invoke) {
            Some(FunctionData::Block(of, inner)) if of == owner => {
                let layout = lay_out(db, owner, body, inner as usize, known);
                (local, layout.size, layout.align)
            }
            _ => (local, BlockLayout::EMPTY.size, BlockLayout::EMPTY.align),
        },
        _ => (local, size_of(db, body[local].ty), crate::align_of(db, body[local].ty)),
    };
    let mut measured: Vec<_> = body.blocks[index].captures.iter().map(measure).collect();
    measured.sort_by_key(|&(_, _, align)| std::cmp::Reverse(align));
    let mut layout = BlockLayout::EMPTY;
    for (local, size, align) in measured {
        let offset = layout.size.next_multiple_of(align.into());
        layout.captures.push(Capture { local, offset, size, align });
        (layout.size, layout.align) = (offset + size, layout.align.max(align));
    }
    known[index].insert(layout).clone()
}

impl Checker<'_> {
    /// Whether the dialect has blocks. If not, that is reported.
    pub fn require_blocks(&mut self, pos: Pos) -> bool {
        let is_enabled = if self.dialect.is_opencl() {
            self.dialect.is_opencl_2()
        } else {
            self.source.item.options().blocks
        };
        match (is_enabled, self.dialect.is_opencl()) {
            (true, true) => self.require_feature("device_enqueue", pos),
            (true, false) => {}
            (false, true) => self.error(pos, "blocks require OpenCL C 2.0 or later"),
            (false, false) => self.error(pos, "blocks support is disabled: compile with -fblocks"),
        }
        is_enabled
    }

    /// In OpenCL C a variable of this type never changes, which is what makes its calls direct.
    pub fn block_type(&mut self, signature: Ty, pos: Pos) -> Ty {
        match signature.as_function() {
            _ if !self.require_blocks(pos) || signature.is_error() => Ty::error(),
            None => self.invalid_type(pos, "block pointer to non-function type is invalid"),
            Some(_) if !self.dialect.is_opencl() => {
                Ty::from(TyKind::Block { signature, invoke: None }).pointer()
            }
            Some(ty) if ty.variadic => {
                self.invalid_type(pos, "invalid prototype, variadic arguments are not allowed in OpenCL")
            }
            Some(_) => Ty::from(TyKind::Block { signature, invoke: None }).qualified(Qualifiers::CONST),
        }
    }

    /// Reports a block type where only a variable may have one.
    pub fn reject_block(&mut self, ty: Ty, what: &str, pos: Pos) -> Ty {
        match ty.kind() {
            TyKind::Block { .. } => {
                self.invalid_type(pos, format!("{what} cannot have the block type {}", self.show(ty)))
            }
            _ => ty,
        }
    }

    pub(super) fn check_block(&mut self, written: hir::TypeId, statement: hir::StmtId, pos: Pos) -> ExprId {
        let (true, TypeKind::Function(function)) = (self.require_blocks(pos), &self.tree[written].kind)
        else {
            return self.broken(pos);
        };
        let Some(outer) = self.function else { return self.fail(pos, "a block literal is not allowed here") };
        let declared = self.resolve_type(written);
        let (false, Some(declared)) = (self.block_type(declared, pos).is_error(), declared.as_function())
        else {
            return self.broken(pos);
        };
        let result =
            if function.result.is_some() { declared.result } else { TyKind::Auto { decltype: false }.into() };

        let index = self.body.blocks.len();
        self.body.blocks.push(BlockLiteral {
            signature: Ty::error(),
            params: Vec::new(),
            statements: Vec::new(),
            captures: Vec::new(),
        });
        self.open_blocks.push(OpenBlock { index, first_local: self.body.locals.len() });
        self.function = Some(CurrentFunction { declared_result: result, result, is_kernel: false, ..outer });
        let jumps = std::mem::take(&mut self.jumps);
        let mut params = vec![self.add_object(None, literal_pointer(), pos)];
        let statements = self.scoped(|cx, out| {
            for (param, pos) in cx.declare_params(function) {
                let ty = cx.body[param].ty;
                cx.require_complete(ty, "parameter", pos);
                cx.complete_local(param, ty, crate::align_of(cx.db, ty), pos);
                params.push(param);
            }
            cx.statements_of(statement, out);
        });
        self.check_gotos();
        let result = self
            .function
            .replace(outer)
            .map(|own| own.result)
            .filter(|result| !result.has_auto())
            .unwrap_or_else(Ty::void);
        self.jumps = jumps;
        self.open_blocks.pop();

        let signature = TyKind::Function(FunctionType { result, ..declared.clone() }).into();
        let literal = &mut self.body.blocks[index];
        (literal.signature, literal.params, literal.statements) = (signature, params, statements);
        let invoke = Function::intern(FunctionData::Block(outer.function, index as u32));
        if !self.dialect.is_opencl() {
            self.body.uses.push((Addressable::Function(invoke), self.site(pos)));
            let (code, ty) =
                (self.place(ExprKind::Function(invoke), signature, pos), self.block_type(signature, pos));
            return self.value(ExprKind::AddressOf(code), ty, pos);
        }
        self.value(ExprKind::Block(index as u32), TyKind::Block { signature, invoke: Some(invoke) }, pos)
    }

    /// A local that the source names. Inside a block, one from outside is a read-only copy.
    pub(super) fn named_local(&mut self, local: LocalId, pos: Pos) -> ExprId {
        if !self.is_outside_block(local) {
            return self.local_place(local, pos);
        }
        // The blocks in between have to capture it too, to hand it on.
        for open in
            self.open_blocks.iter().filter(|open| (local.0 as usize) < open.first_local && !self.unevaluated)
        {
            let captures = &mut self.body.blocks[open.index].captures;
            if !captures.contains(&local) {
                captures.push(local);
            }
        }
        let ty = self.body[local].ty;
        if ty.is_array() && !self.dialect.is_opencl() && !self.unevaluated {
            return self.fail(pos, "cannot refer to declaration with an array type inside block");
        }
        let space = if self.dialect.is_opencl() { Qualifiers::GENERIC } else { Qualifiers::empty() };
        let access = if self.is_captured(local) { Qualifiers::CONST } else { Qualifiers::empty() };
        self.place(ExprKind::Local(local), ty.with_qualifiers((ty.qualifiers() & CV) | access | space), pos)
    }

    /// Whether the block that is being checked has a copy of it.
    pub(super) fn is_captured(&self, local: LocalId) -> bool {
        self.is_outside_block(local) && !self.shared_with_blocks.contains(&local)
    }

    fn is_outside_block(&self, local: LocalId) -> bool {
        self.open_blocks.last().is_some_and(|open| (local.0 as usize) < open.first_local)
    }

    /// A literal holds its invoke function, which takes the literal first.
    pub(super) fn call_block_pointer(
        &mut self,
        block: ExprId,
        ty: &FunctionType,
        args: Vec<Operand>,
        pos: Pos,
    ) -> ExprId {
        let params = [Ty::void().pointer()].into_iter().chain(ty.params.iter().copied()).collect();
        let invoke = Ty::from(TyKind::Function(FunctionType { params, ..ty.clone() })).pointer();
        self.with_saved(block, |cx, saved| {
            let [holder, literal] = [(); 2].map(|()| cx.local_value(saved, pos));
            let slot = cx.offset_pointer(holder, INVOKE_OFFSET, invoke.pointer());
            let slot = cx.deref(slot, pos);
            let (callee, literal) = (cx.load(slot), cx.cast_value(literal, Ty::void().pointer()));
            cx.finish_call(callee, ty, None, vec![literal], args, pos)
        })
    }

    pub(super) fn call_block(&mut self, block: ExprId, args: Vec<Operand>, pos: Pos) -> ExprId {
        let TyKind::Block { signature, invoke: Some(invoke) } = *self.ty(block).kind() else {
            return self.fail(pos, "a block cannot call itself");
        };
        let Some(ty) = signature.as_function() else { return self.broken(pos) };
        self.body.uses.push((Addressable::Function(invoke), self.site(pos)));
        let (callee, literal) = (
            self.place(ExprKind::Function(invoke), signature, pos),
            self.cast_value(block, literal_pointer()),
        );
        self.finish_call(callee, ty, None, vec![literal], args, pos)
    }
}

/// The type of an invoke function's first parameter.
pub(crate) fn literal_pointer() -> Ty {
    Ty::void().qualified(Qualifiers::GENERIC).pointer()
}
