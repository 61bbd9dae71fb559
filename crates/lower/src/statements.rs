//! Statements and jumps.

use kernc_ir::{self as ir, BinaryOp, Block, Intrinsic, Predicate, Simt, Target, Terminator, Type};
use kernc_sema::{Case, ExprId, Label, Stmt};

use crate::cleanups::{Action, Cleanup, Until};
use crate::function::Lowering;

/// A range of cases that is longer than this is tested with a comparison.
const LONGEST_LISTED_RANGE: u128 = 64;

/// Where a jump goes, and how many objects are alive there.
#[derive(Clone, Copy)]
struct Destination {
    block: Block,
    depth: usize,
}

/// A `goto` is finished last, when it is known which objects are alive at its label.
struct Goto {
    from: Block,
    label: Label,
    alive: Vec<Cleanup>,
}

pub(crate) struct Jumps {
    labels: Vec<Destination>,
    gotos: Vec<Goto>,
    on_break: Option<Destination>,
    on_continue: Option<Destination>,
}

impl Jumps {
    pub fn new(function: &mut ir::Function, label_count: u32) -> Self {
        let labels =
            (0..label_count).map(|_| Destination { block: function.add_block(), depth: 0 }).collect();
        Self { labels, gotos: Vec::new(), on_break: None, on_continue: None }
    }

    fn block(&self, label: Label) -> Block {
        self.labels[label.0 as usize].block
    }
}

impl Lowering<'_> {
    pub fn block(&mut self, statements: &[Stmt]) {
        self.scope(|this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    pub fn statement(&mut self, statement: &Stmt) {
        match *statement {
            Stmt::Expr(expr) => self.full_expression(|this| this.discard(expr)),
            Stmt::Local(local, init) => self.full_expression(|this| {
                this.declare_local(local);
                if let Some(init) = init {
                    let mut place = this.local(local);
                    place.access.volatile = this.body[local].ty.is_volatile();
                    this.build(&place, init);
                }
                this.start_life(local, true);
            }),
            Stmt::Static { variable, init, finalizer, once } => {
                self.start_static(variable, init, finalizer, once)
            }
            Stmt::Block(ref statements) => self.block(statements),
            Stmt::If(condition, ref then, ref otherwise) => {
                let starts = self.full_condition(condition);
                let join = self.new_block();
                for (start, arm) in starts.into_iter().zip([then, otherwise]) {
                    self.builder.block = start;
                    self.block(arm);
                    self.builder.jump(join, &[]);
                }
                self.builder.block = join;
            }
            Stmt::Loop { condition, step, ref body, test_first, unroll } => {
                let header = self.repeat(condition, step, body, test_first);
                self.builder.function[header].unroll = unroll;
            }
            Stmt::Switch { value, ref cases, default, ref body } => self.switch(value, cases, default, body),
            Stmt::Defer { action, only_on_throw } => {
                self.defer(Action::Evaluate(action), if only_on_throw { Until::Thrown } else { Until::Block })
            }
            Stmt::Try { ref body, ref handlers } => self.try_block(body, handlers),
            Stmt::At { site, stops } => self.pass(site, stops),
            Stmt::Label(label) => {
                self.jumps.labels[label.0 as usize].depth = self.cleanups.len();
                self.enter(self.jumps.block(label));
            }
            Stmt::Goto(label) => {
                self.jumps.gotos.push(Goto { from: self.builder.block, label, alive: self.cleanups.clone() });
                self.builder.block = self.new_block();
            }
            Stmt::Break => self.jump_out(self.jumps.on_break),
            Stmt::Continue => self.jump_out(self.jumps.on_continue),
            Stmt::Return(value) => {
                let value = self.full_expression(|this| match this.result.clone() {
                    Some(result) => {
                        this.build(&result, value?);
                        let ty = this.body[value?].ty;
                        this.returned = this.undoing_destructor(ty).map(|destructor| Action::Destroy {
                            object: result,
                            ty,
                            destructor,
                            flag: None,
                        });
                        None
                    }
                    None => this.evaluate(value?),
                });
                self.unwind_to(0);
                if self.builder.function.is_sanitized && self.builder.function.kernel.is_some() {
                    self.builder.intrinsic(Intrinsic::Simt(Simt::Leave), &[], Type::VOID);
                }
                self.returned = None;
                self.stop_at_end();
                self.leave(value);
            }
        }
    }

    fn destination(&mut self) -> Destination {
        Destination { block: self.new_block(), depth: self.cleanups.len() }
    }

    fn jump_out(&mut self, destination: Option<Destination>) {
        let Some(destination) = destination else {
            return self.unsupported("'break' and 'continue' are not supported outside a loop's body");
        };
        self.unwind_to(destination.depth);
        self.end_block(Terminator::Jump(destination.block.into()));
    }

    /// No jump enters the life of an object with a destructor, so those that are alive at a label
    /// are the oldest of those that are alive at the `goto`.
    pub fn resolve_gotos(&mut self) {
        for goto in std::mem::take(&mut self.jumps.gotos) {
            let destination = self.jumps.labels[goto.label.0 as usize];
            self.builder.block = goto.from;
            self.cleanups = goto.alive;
            self.unwind_to(destination.depth);
            self.builder.jump(destination.block, &[]);
        }
    }

    /// Returns the loop's header.
    fn repeat(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: &[Stmt],
        test_first: bool,
    ) -> Block {
        let [test, start] = std::array::from_fn(|_| self.new_block());
        let (next, done) = (self.destination(), self.destination());
        let header = if test_first { test } else { start };
        self.builder.jump(header, &[]);

        self.builder.block = test;
        if let Some(condition) = condition {
            let [yes, no] = self.full_condition(condition);
            self.builder.block = no;
            self.builder.jump(done.block, &[]);
            self.builder.block = yes;
        }
        self.enter(start);
        let outer = (self.jumps.on_break.replace(done), self.jumps.on_continue.replace(next));
        self.block(body);
        (self.jumps.on_break, self.jumps.on_continue) = outer;

        self.enter(next.block);
        if let Some(step) = step {
            self.stop_at(self.body[step].site);
            self.full_expression(|this| this.discard(step));
        }
        self.builder.jump(test, &[]);
        self.builder.block = done.block;
        header
    }

    fn switch(&mut self, value: ExprId, all_cases: &[Case], default: Option<Label>, body: &[Stmt]) {
        self.stop_at(self.body[value].site);
        let value = self.full_expression(|this| this.value(value));
        let ty = self.builder.ty(value);
        let done = self.destination();
        let mut cases = Vec::new();
        let mut targets: Vec<Target> = Vec::new();
        for case in all_cases {
            let block = self.jumps.block(case.label);
            let span = case.last.abs_diff(case.first);
            if span < LONGEST_LISTED_RANGE && ty.bits() <= 64 {
                cases.extend((case.first..=case.last).map(|it| (it as u128 & ty.mask()) as u64));
                targets.resize(cases.len(), block.into());
                continue;
            }
            let distance = self.builder.binary_with(BinaryOp::Sub, value, case.first);
            let span = self.builder.int(ty, span as i128);
            let is_inside = self.builder.compare(Predicate::ULe, distance, span);
            let outside = self.new_block();
            self.builder.branch(is_inside, block, outside);
            self.builder.block = outside;
        }
        let default = Target::from(default.map_or(done.block, |label| self.jumps.block(label)));
        if cases.is_empty() {
            self.end_block(Terminator::Jump(default));
        } else {
            targets.push(default);
            self.end_block(Terminator::Switch { value, cases, targets });
        }
        let outer = self.jumps.on_break.replace(done);
        self.block(body);
        self.jumps.on_break = outer;
        self.enter(done.block);
    }
}
