//! Follows control through a body, so that only code that can run is warned about, and finds whether it can
//! reach the end. Each function here returns whether control goes on after its part.

use kernc_hir::{self as hir, DeclKind};
use kernc_intern::sym;
use kernc_source::{Token, Warning};

use super::Lint;
use crate::decls::{enum_definition, enumerators, function_attributes};
use crate::items::{closing_brace, tokens};
use crate::model::*;

/// Whether the innermost loop or switch has had these so far.
#[derive(Default)]
pub(super) struct Jumps {
    has_break: bool,
    has_continue: bool,
}

const NEVER_RETURN: [&str; 4] =
    ["__builtin_unreachable", "__builtin_trap", "__builtin_abort", "__builtin_exit"];

/// The last `}` of a body.
pub(super) fn end_of(tree: &hir::Tree, tokens: &[Token], body: &hir::Body) -> hir::Pos {
    let block = match &tree[body.block].kind {
        hir::StmtKind::Try { handlers, .. } if let Some(&(_, last)) = handlers.last() => last,
        _ => body.block,
    };
    closing_brace(tokens, tree[block].pos).unwrap_or(tree[block].pos)
}

impl Lint<'_, '_> {
    pub(super) fn follow_control(&mut self, written: &hir::Body) {
        self.prepare_unset();
        let reaches_end = self.statements(&self.body.statements, true);
        for block in &self.body.blocks {
            self.statements(&block.statements, true);
        }
        self.report_unset();
        let result = self.cx.function.map_or_else(Ty::void, |own| own.result);
        let is_main = || self.definition.decl(self.db).identifier() == Some(sym!("main"));
        if reaches_end && !result.is_void() && !result.has_auto() && !result.is_error() && !is_main() {
            let returns = self.tree.stmts.values().any(|it| matches!(it.kind, hir::StmtKind::Return(_)));
            let paths = if returns { " in all control paths" } else { "" };
            let end = end_of(self.tree, tokens(self.db, self.cx.source), written);
            self.warn_at(
                Warning::ReturnType,
                end,
                format!("non-void function does not return a value{paths}"),
            );
        }
    }

    fn statements(&mut self, statements: &[Stmt], is_live: bool) -> bool {
        statements.iter().fold(is_live, |is_live, statement| self.statement(statement, is_live))
    }

    /// A dead statement is entered too, since a label may be in it.
    fn statement(&mut self, statement: &Stmt, is_live: bool) -> bool {
        match *statement {
            Stmt::Expr(expr) => is_live && self.dropped_value(expr),
            Stmt::Local(local, None) => {
                self.declare_unset(local);
                is_live
            }
            Stmt::Local(_, init) | Stmt::Static { init, .. } => is_live && self.optional(init),
            Stmt::Block(ref inner) => self.statements(inner, is_live),
            Stmt::If(condition, ref then, ref otherwise) => {
                let (is_live, holds) = (is_live && self.expr(condition), self.truth(condition));
                self.statements(then, is_live && holds != Some(false))
                    | self.statements(otherwise, is_live && holds != Some(true))
            }
            Stmt::Loop { condition, step, ref body, test_first, .. } => {
                let holds = condition.map_or(Some(true), |condition| self.truth(condition));
                let outer = std::mem::take(&mut self.jumps);
                self.unset.loops += 1;
                let is_tested_first = test_first && is_live && self.optional(condition);
                let is_entered = if test_first { is_tested_first && holds != Some(false) } else { is_live };
                let repeats = (self.statements(body, is_entered) || self.jumps.has_continue)
                    && step.is_none_or(|step| self.dropped_value(step))
                    && (test_first || self.optional(condition));
                self.unset.loops -= 1;
                let has_break = std::mem::replace(&mut self.jumps, outer).has_break;
                has_break || (holds != Some(true) && (is_tested_first || repeats))
            }
            Stmt::Switch { value, ref cases, default, ref body } => {
                let is_live = is_live && self.expr(value);
                let may_miss = is_live && default.is_none() && !self.covers(value, cases);
                let outer = std::mem::take(&mut self.jumps.has_break);
                let reaches_end = self.statements(body, false);
                std::mem::replace(&mut self.jumps.has_break, outer) || reaches_end || may_miss
            }
            Stmt::Try { ref body, ref handlers } => {
                let reaches_end = self.statements(body, is_live);
                handlers.iter().fold(reaches_end, |any, it| any | self.statements(&it.body, is_live))
            }
            Stmt::Label(_) => true,
            Stmt::Goto(_) => false,
            Stmt::Break => {
                self.jumps.has_break |= is_live;
                false
            }
            Stmt::Continue => {
                self.jumps.has_continue |= is_live;
                false
            }
            Stmt::Return(value) => {
                if let Some(value) = value.filter(|_| is_live) {
                    self.expr(value);
                    self.check_returned(value);
                }
                false
            }
            Stmt::Defer { .. } | Stmt::At { .. } => is_live,
        }
    }

    /// Whether the cases leave out no value that the switch is meant for. It warns of missing enumerators.
    fn covers(&mut self, value: ExprId, cases: &[Case]) -> bool {
        let has_case = |value: i128| cases.iter().any(|case| (case.first..=case.last).contains(&value));
        let (db, original) = (self.db, &self.body[self.unconverted(value)]);
        if let Some(known) = self.constant(value) {
            return has_case(known);
        }
        let TyKind::Enum(of) = *original.ty.kind() else {
            return original.ty.as_number() == Some(Arithmetic::Bool) && has_case(0) && has_case(1);
        };
        let (definition, values) = (enum_definition(db, of), &enumerators(db, of, ()).value.values);
        let DeclKind::Enum { enumerators: Some(all), .. } = &definition.decl(db).kind else { return false };
        let lacks = |id: &&hir::DeclId| values.get(id).is_some_and(|&value| !has_case(value));
        let names = all.iter().filter(lacks).filter_map(|&id| definition.tree(db)[id].identifier());
        let missing: Vec<String> = names.map(|name| format!("'{name}'")).collect();
        let list = match &missing[..] {
            [] => return true,
            [only] => format!("value {only}"),
            [first, second] => format!("values {first} and {second}"),
            [first, second, rest @ ..] => format!("values {first}, {second} and {} more", rest.len()),
        };
        if self.wants(Warning::Switch) && !self.is_cast_condition(original.site) {
            self.warn(Warning::Switch, original.site, format!("enumeration {list} not handled in switch"));
        }
        false
    }

    /// A condition's value, if it is plainly constant.
    fn truth(&self, id: ExprId) -> Option<bool> {
        match self.body[id].kind {
            ExprKind::Scalar(bits) => Some(bits != 0),
            ExprKind::Convert(inner) => self.truth(inner),
            ExprKind::AddressOf(place) => {
                matches!(self.body[place].kind, ExprKind::Literal(_)).then_some(true)
            }
            ExprKind::Not(inner) => self.truth(inner).map(|holds| !holds),
            ExprKind::And(left, right) => self.joint_truth(left, right, false),
            ExprKind::Or(left, right) => self.joint_truth(left, right, true),
            ExprKind::Compare(op, left, right) => {
                Some(crate::eval::holds(op, Some(self.constant(left)?.cmp(&self.constant(right)?))))
            }
            _ => None,
        }
    }

    /// Of `&&` or `||`, where either operand can decide by being `decisive`.
    fn joint_truth(&self, left: ExprId, right: ExprId, decisive: bool) -> Option<bool> {
        match self.truth(right) {
            Some(holds) if holds == decisive => Some(decisive),
            Some(_) => self.truth(left),
            None => self.truth(left).filter(|&holds| holds == decisive),
        }
    }

    fn dropped_value(&mut self, id: ExprId) -> bool {
        self.check_dropped(id);
        self.expr(id)
    }

    fn optional(&mut self, id: Option<ExprId>) -> bool {
        id.is_none_or(|id| self.expr(id))
    }

    fn each(&mut self, operands: &[ExprId]) -> bool {
        operands.iter().all(|&operand| self.expr(operand))
    }

    fn returns(&self, function: Option<Entity>) -> bool {
        function.is_none_or(|function| !function_attributes(self.db, function, ()).value.noreturn)
    }

    fn expr(&mut self, id: ExprId) -> bool {
        use ExprKind::*;
        self.check_value(id);
        match self.body[id].kind {
            Local(local) => {
                self.may_set(local);
                true
            }
            Load(place) if self.reads_local(place) => true,
            Update { place, new, .. } if self.reads_local(place) => self.expr(new),
            // Naming a variable in this way is how programs say that it is unused.
            Convert(inner)
                if self.body[id].ty.is_void()
                    && matches!(self.body[inner].kind, Load(place) if matches!(self.body[place].kind, Local(_))) =>
            {
                true
            }
            AddressOf(place) if let Deref(address) = self.body[place].kind => {
                self.check_index(address, true);
                self.expr(address)
            }
            Temporary { local, value, .. } => {
                self.expr(value) && self.returns(self.body[local].destructor.and_then(|it| it.declared()))
            }
            Conditional(condition, then, otherwise) => {
                let holds = self.truth(condition);
                self.expr(condition)
                    && (holds != Some(false) && self.expr(then))
                        | (holds != Some(true) && self.expr(otherwise))
            }
            And(left, right) | Or(left, right) => {
                let (holds, decisive) = (self.truth(left), matches!(self.body[id].kind, Or(..)));
                self.expr(left) && (holds == Some(decisive) || self.expr(right) || holds.is_none())
            }
            Comma(first, second) => self.dropped_value(first) && self.expr(second),
            Call { callee, ref args } => {
                self.expr(callee) && self.each(args) && self.returns(self.called(callee))
            }
            Builtin(ref builtin, ref args) => {
                self.each(args) && !NEVER_RETURN.contains(&builtin.name.as_str())
            }
            Throw(thrown) => {
                self.optional(thrown.map(|thrown| thrown.value));
                false
            }
            Statements(ref statements, result) => self.statements(statements, true) && self.optional(result),
            Deref(only)
            | Field { of: only, .. }
            | Swizzle(only, _)
            | Load(only)
            | AddressOf(only)
            | Convert(only)
            | Bitcast(only)
            | Negate(only)
            | Complement(only)
            | Not(only)
            | Destroy(only, _)
            | OnThrow { value: only, .. }
            | VaStart(only)
            | VaArg(only) => self.expr(only),
            Assign(second, first)
            | Initialize(second, first)
            | Lane(first, second)
            | Update { place: first, new: second, .. }
            | Arithmetic(_, first, second)
            | Compare(_, first, second)
            | Offset { pointer: first, index: second, .. }
            | Distance { left: first, right: second, .. } => self.each(&[first, second]),
            Select(condition, then, otherwise) => self.each(&[condition, then, otherwise]),
            Vector(ref args) | Construct { ref args, .. } => self.each(args),
            Aggregate { ref parts, .. } => parts.iter().all(|part| self.expr(part.value)),
            Error | Variable(_) | Function(_) | Virtual(..) | Literal(_) | Scalar(_) | Zero
            | Uninitialized | Line | Block(_) | Destination | IsConstantEvaluated => true,
        }
    }
}
