//! Takes a kernel's callees into its own body, once each, which is how every device runs recursion and
//! calls through pointers, with barriers and thread indices anywhere.
//!
//! The kernel becomes a loop around a switch over *states*: each function's start, and the point after
//! each call. A caller leaves the arguments and its own state in cells, and names the callee's state.
//! A function's address is a [number](function_id), which a call turns into a state by another switch.
//!
//! A function that may call itself keeps its slots, and the values that outlive a call, on a stack
//! from the runtime. That is global memory, so all private pointers of such a kernel become generic.

use kernc_intern::Symbol;
use kernc_ir::passes::compact;
use kernc_ir::{
    AddressSpace, BinaryOp, Block, Builder, Conversion, Function, Intrinsic, Op, Predicate, Signature, Simt,
    Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::call_graph::{CallGraph, Node, function_id};
use crate::cell::Cell;
use crate::dispatch::{cut_back_edges, restore_dominance, split_entry};
use crate::flow::Flow;
use crate::rewrite::prepend;
use crate::sanitize::calls_heap;
use crate::services::{Failure, failing_block, stack_bytes};
use crate::spin::insert_pauses;
use crate::split::split_at;

const PRIVATE: Type = Type::ptr(AddressSpace::Private);
/// How the runtime aligns a stack.
const STACK_ALIGN: u32 = 128;
const MIN_FRAME_ALIGN: u32 = 16;

/// The argument with this index, or the result.
type Channel = (Option<usize>, Type);

struct Merger<'g> {
    graph: &'g CallGraph<'g>,
    /// The state in which each function starts.
    starts: FxHashMap<Symbol, usize>,
    /// The block of each state.
    states: Vec<Block>,
    /// Takes a state.
    dispatch: Block,
    /// The state in which the caller goes on.
    link: Cell,
    channels: FxHashMap<Channel, Cell>,
    /// The start of the running function's frame, if it has one. The stack grows down.
    top: Cell,
    /// For each block, the index of its function.
    owners: Vec<usize>,
}

/// The bytes that a recursive function takes from the stack.
#[derive(Default)]
struct Frame {
    size: u64,
    offsets: FxHashMap<Value, u64>,
    /// The constants that stand for the size, until it is known.
    size_values: Vec<Value>,
}

impl Frame {
    fn place(&mut self, size: u64, align: u32) -> u64 {
        let offset = self.size.next_multiple_of(align.max(1).into());
        self.size = offset + size;
        offset
    }
}

impl CallGraph<'_> {
    /// `kernel` with its callees in it, if it needs that.
    pub fn take_in_callees(&self, kernel: Symbol) -> Result<Option<Function>, String> {
        let Some(nodes) = self.to_take_in(kernel) else { return Ok(None) };
        let _span = tracing::info_span!("simt_take_in_callees").entered();
        let recursive = || nodes.iter().filter(|node| node.is_recursive);
        let slots = recursive().flat_map(|node| &node.function.slots);
        let frame_align = slots.map(|slot| slot.align).fold(MIN_FRAME_ALIGN, u32::max);
        if frame_align > STACK_ALIGN {
            return Err(format!(
                "a recursive function's variable is aligned to more than {STACK_ALIGN} bytes"
            ));
        }
        let has_stack = recursive().next().is_some();
        let bodies = nodes.iter().map(|node| own_body(node, has_stack));
        let mut bodies = bodies.collect::<Vec<_>>().into_iter();
        let mut merged = bodies.next().expect("the kernel is the first");
        let start = split_entry(&mut merged);
        Builder::new(&mut merged).jump(start, &[]);
        let kernel_cuts = Cuts::new(&mut merged);
        let mut owners = vec![0; merged.blocks.len()];
        let mut parts = vec![(start, kernel_cuts)];
        for mut body in bodies {
            let cuts = Cuts::new(&mut body);
            let entry = merged.append(&body);
            parts.push((entry, cuts.moved_to(entry)));
            owners.resize(merged.blocks.len(), parts.len() - 1);
        }

        let (dispatch, overflow) = (merged.add_block(), failing_block(&mut merged, Failure::StackOverflow));
        let state = merged.add_param(dispatch, Type::I32);
        let builder = &mut Builder::new(&mut merged);
        let mut merger = Merger {
            graph: self,
            starts: nodes.iter().map(|node| node.function.name).zip(0..).collect(),
            states: parts.iter().map(|&(start, _)| start).collect(),
            dispatch,
            link: Cell::new(builder, Type::I32),
            channels: FxHashMap::default(),
            top: Cell::new(builder, Type::PTR),
            owners,
        };
        let bottom = has_stack.then(|| merger.start_stack(builder));
        merger.go_to(builder, 0);
        let mut frames: Vec<_> = nodes.iter().map(|node| node.is_recursive.then(Frame::default)).collect();
        for (owner, ((start, cuts), frame)) in parts.into_iter().zip(&mut frames).enumerate() {
            let blocks: Vec<Block> =
                (0..).map(Block).zip(&merger.owners).filter(|it| *it.1 == owner).map(|it| it.0).collect();
            merger.owners.resize(builder.function.blocks.len(), 0);
            if owner > 0 {
                let stack = frame.as_mut().zip(bottom).map(|(frame, bottom)| (frame, bottom, overflow));
                merger.enter_and_leave(builder, start, &blocks, stack);
            }
            merger.connect(builder, cuts);
            merger.owners.resize(builder.function.blocks.len(), owner);
        }
        builder.block = dispatch;
        let cases: Vec<_> = merger.states.iter().copied().enumerate().skip(1).collect();
        builder.switch(state, &cases, start);
        merger.keep_values(&mut merged, &mut frames);
        for frame in frames.iter().flatten() {
            let size = frame.size.next_multiple_of(frame_align.into());
            frame.size_values.iter().for_each(|&value| merged[value].op = Op::Const(size.into()));
        }
        Ok(Some(merged))
    }
}

fn own_body(node: &Node, has_stack: bool) -> Function {
    let mut body = node.function.clone();
    // Its loops are about to lose their shape.
    insert_pauses(&mut body);
    body.redeclare_after(Op::is_call);
    if has_stack {
        make_pointers_generic(&mut body, node.is_recursive);
    }
    compact(&mut body);
    body
}

/// Leaves only a kernel's parameters and the addresses of slots private, the latter unless they are `on_stack`.
fn make_pointers_generic(function: &mut Function, on_stack: bool) {
    let stays = |function: &Function, value: Value| match function[value].op {
        Op::SlotAddress(_) => !on_stack,
        _ => function.kernel.is_some() && function.params().contains(&value),
    };
    let homes = function.homes();
    let private = (0..homes.len() as u32)
        .map(Value)
        .filter(|&it| homes[it.index()].is_some() && function[it].ty == PRIVATE);
    let (staying, changing): (Vec<Value>, Vec<Value>) = private.partition(|&it| stays(function, it));
    changing.iter().for_each(|&value| function[value].ty = Type::PTR);
    let mut casts = FxHashMap::default();
    prepend(function, |builder| {
        for value in staying {
            let op = builder.function[value].op.clone();
            let source = if op == Op::Param { value } else { builder.push(op, &[], PRIVATE) };
            casts.insert(value, builder.convert(Conversion::AddressSpace, source, Type::PTR));
        }
    });
    let mut same = FxHashMap::default();
    for value in function.listed().filter(|it| it.index() < homes.len()).collect::<Vec<_>>() {
        if function[value].op == Op::Convert(Conversion::AddressSpace) && function[value].ty == Type::PTR {
            let source = function[value].args[0];
            if function[source].ty == Type::PTR || casts.contains_key(&source) {
                same.insert(value, source);
            }
        }
    }
    let own_args: Vec<_> = casts.values().map(|&cast| (cast, function[cast].args.clone())).collect();
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|value| !same.contains_key(value)));
    function.map_uses(|value| {
        let source = std::iter::successors(Some(value), |it| same.get(it).copied()).last().unwrap_or(value);
        casts.get(&source).copied().unwrap_or(source)
    });
    own_args.into_iter().for_each(|(cast, args)| function[cast].args = args);
}

/// Where a function leaves for the switch.
struct Cuts {
    /// The block that ends with each call, and the one that takes its result.
    calls: Vec<(Block, Block)>,
    back_edges: Vec<(Block, Block)>,
}

impl Cuts {
    fn new(function: &mut Function) -> Self {
        let is_sanitized = function.is_sanitized;
        let calls = split_at(function, |op| {
            matches!(op, Op::Call(..) | Op::CallIndirect(_)) && !(is_sanitized && calls_heap(op))
        });
        let back_edges =
            cut_back_edges(function, &Flow::new(function), calls.iter().map(|it| it.0).collect());
        Self { calls, back_edges }
    }

    /// The same in a copy of the function that starts at `entry`.
    fn moved_to(mut self, entry: Block) -> Self {
        for (before, after) in self.calls.iter_mut().chain(&mut self.back_edges) {
            (before.0, after.0) = (before.0 + entry.0, after.0 + entry.0);
        }
        self
    }
}

impl Merger<'_> {
    /// Gives the stack's lowest address.
    fn start_stack(&self, builder: &mut Builder<'_>) -> Value {
        let (bottom, size) =
            (builder.intrinsic(Intrinsic::Simt(Simt::Stack), &[], Type::PTR), stack_bytes(builder));
        let top = builder.ptr_add(bottom, size);
        self.top.set(builder, top);
        bottom
    }

    fn channel(&mut self, builder: &mut Builder<'_>, channel: Channel) -> Cell {
        *self.channels.entry(channel).or_insert_with(|| Cell::new(builder, channel.1))
    }

    fn go_to(&self, builder: &mut Builder<'_>, state: usize) {
        let state = builder.int(Type::I32, state as i128);
        builder.jump(self.dispatch, &[state]);
    }

    fn add_state(&mut self, block: Block) -> usize {
        self.states.push(block);
        self.states.len() - 1
    }

    /// Gives a callee its state's block before `entry`, and makes its returns go back to the switch.
    /// `stack` has its frame, the stack's bottom and the block for an overflow.
    fn enter_and_leave(
        &mut self,
        builder: &mut Builder<'_>,
        entry: Block,
        blocks: &[Block],
        stack: Option<(&mut Frame, Value, Block)>,
    ) {
        let start = builder.function.add_block();
        self.states[self.owners[entry.index()]] = start;
        builder.block = start;
        let mut own_frame = None;
        if let Some((frame, bottom, overflow)) = stack {
            let (size, top) = (builder.int(Type::I64, 0), self.top.get(builder));
            let (limit, fits) = (builder.ptr_add(bottom, size), builder.function.add_block());
            let has_room = builder.compare(Predicate::ULe, limit, top);
            builder.branch(has_room, fits, overflow);
            builder.block = fits;
            let zero = builder.int(Type::I64, 0);
            let down = builder.binary(BinaryOp::Sub, zero, size);
            let own = builder.ptr_add(top, down);
            self.top.set(builder, own);
            frame.size_values.push(size);
            own_frame = Some(frame);
        }
        let link = self.link.get(builder);
        let params = builder.function[entry].params.clone();
        let args: Vec<Value> = (params.iter().enumerate())
            .map(|(index, &param)| self.channel(builder, (Some(index), builder.ty(param))).get(builder))
            .collect();
        builder.jump(entry, &args);
        if let Some(frame) = &mut own_frame {
            self.move_slots(builder, blocks, frame);
        }
        for &block in blocks {
            let Terminator::Return(result) = builder.function[block].terminator else { continue };
            builder.block = block;
            if let Some(result) = result {
                self.channel(builder, (None, builder.ty(result))).set(builder, result);
            }
            // The frame ends in a block of its own, after the last use of a value that is kept there.
            let leave = builder.function.add_block();
            let state = builder.function.add_param(leave, Type::I32);
            builder.jump(leave, &[link]);
            builder.block = leave;
            if let Some(frame) = &mut own_frame {
                let (size, top) = (builder.int(Type::I64, 0), self.top.get(builder));
                let above = builder.ptr_add(top, size);
                self.top.set(builder, above);
                frame.size_values.push(size);
            }
            builder.jump(self.dispatch, &[state]);
        }
    }

    fn move_slots(&self, builder: &mut Builder<'_>, blocks: &[Block], frame: &mut Frame) {
        let mut offsets = FxHashMap::default();
        for &block in blocks {
            builder.block = block;
            for value in std::mem::take(&mut builder.function[block].insts) {
                if let Op::SlotAddress(slot) = builder.function[value].op {
                    let data = builder.function[slot];
                    let offset = *offsets.entry(slot).or_insert_with(|| frame.place(data.size, data.align));
                    let args = [self.top.get(builder), builder.int(Type::I64, offset.into())];
                    (builder.function[value].op, builder.function[value].args) =
                        (Op::PtrAdd, args[..].into());
                }
                builder.keep(value);
            }
        }
    }

    fn connect(&mut self, builder: &mut Builder<'_>, cuts: Cuts) {
        for (before, after) in cuts.calls {
            let resume = builder.function.add_block();
            builder.block = resume;
            let results = builder.function[after].params.clone();
            let results: Vec<Value> = results
                .iter()
                .map(|&it| self.channel(builder, (None, builder.ty(it))).get(builder))
                .collect();
            builder.jump(after, &results);

            builder.block = before;
            let call = builder.function[before].insts.pop().expect("it ends with its call");
            let mut args = builder.function[call].args.clone();
            let op = builder.function[call].op.clone();
            let pointer = if let Op::CallIndirect(_) = op { args.pop() } else { None };
            for (index, &arg) in args.iter().enumerate() {
                self.channel(builder, (Some(index), builder.ty(arg))).set(builder, arg);
            }
            let state = self.add_state(resume);
            self.link.set_int(builder, state);
            match (op, pointer) {
                (Op::CallIndirect(signature), Some(pointer)) => self.go_through(builder, pointer, &signature),
                (op, _) => self.go_to(builder, self.starts[&op.symbol().expect("it names its callee")]),
            }
        }
        for (before, after) in cuts.back_edges {
            builder.block = before;
            let state = self.add_state(after);
            self.go_to(builder, state);
        }
    }

    fn go_through(&self, builder: &mut Builder<'_>, pointer: Value, signature: &Signature) {
        let (id, from) = (builder.convert(Conversion::PtrToInt, pointer, Type::I64), builder.block);
        let mut cases = Vec::new();
        for target in self.graph.targets(signature) {
            builder.block = builder.function.add_block();
            self.go_to(builder, self.starts[&target]);
            cases.push((function_id(target) as usize, builder.block));
        }
        let unknown = failing_block(builder.function, Failure::NoSuchFunction);
        builder.block = from;
        builder.switch(id, &cases, unknown);
    }

    /// Keeps what outlives a call in its function's frame, or else in a cell.
    fn keep_values(&self, merged: &mut Function, frames: &mut [Option<Frame>]) {
        let mut cells = FxHashMap::default();
        restore_dominance(merged, |builder, value| {
            let ty = builder.ty(value);
            let Some(frame) = &mut frames[self.owners[builder.block.index()]] else {
                return cells.entry(value).or_insert_with(|| Cell::new(builder, ty)).address(builder);
            };
            let size = ty.size();
            let offset = frame.offsets.get(&value).copied().unwrap_or_else(|| frame.place(size.into(), size));
            frame.offsets.insert(value, offset);
            let top = self.top.get(builder);
            builder.offset(top, offset as i64)
        });
    }
}
