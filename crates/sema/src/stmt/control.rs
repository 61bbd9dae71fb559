//! Labels, jumps and `switch`.

use std::collections::BTreeMap;

use kernc_hir::{self as hir, Pos, StmtKind};
use kernc_intern::Symbol;
use rustc_hash::FxHashMap;

use crate::checker::Checker;
use crate::init::Init;
use crate::model::*;

struct Switch {
    /// The type that its cases are read in.
    integer: Arithmetic,
    /// By their first value.
    cases: BTreeMap<i128, Case>,
    default: Option<Label>,
    guarded: usize,
}

/// What control can leave, and where it can go, at the point of checking.
#[derive(Default)]
pub(crate) struct Jumps {
    /// What is in scope that no jump may pass over: a variable that needs cleaning up, or the mark of a `try`.
    pub guarded: Vec<LocalId>,
    /// A local that comes before all those of the innermost `try` block.
    pub innermost_try: Option<LocalId>,
    /// The parameters that are references only because of how they are passed.
    pub by_address: Vec<LocalId>,
    loops: u32,
    switches: Vec<Switch>,
    /// With what is guarded there, once it is defined.
    labels: FxHashMap<Symbol, (Label, Option<Vec<LocalId>>)>,
    gotos: Vec<(Symbol, Pos, Vec<LocalId>)>,
}

const BYPASS: &str = "this jump bypasses the initialization of a variable with a destructor or a variable length, or enters a 'try' statement or a discarded branch";

impl Checker<'_> {
    pub(super) fn new_label(&mut self) -> Label {
        self.body.label_count += 1;
        Label(self.body.label_count - 1)
    }

    fn named_label(&mut self, name: Symbol) -> &mut (Label, Option<Vec<LocalId>>) {
        let label = if self.jumps.labels.contains_key(&name) { Label(0) } else { self.new_label() };
        self.jumps.labels.entry(name).or_insert((label, None))
    }

    pub(super) fn in_loop<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.jumps.loops += 1;
        let result = check(self);
        self.jumps.loops -= 1;
        result
    }

    pub(super) fn jump(&mut self, kind: &StmtKind, pos: Pos) -> Option<Stmt> {
        match *kind {
            StmtKind::Goto(name) => {
                self.jumps.gotos.push((name, pos, self.jumps.guarded.clone()));
                return Some(Stmt::Goto(self.named_label(name).0));
            }
            StmtKind::Break if self.jumps.loops > 0 || !self.jumps.switches.is_empty() => {
                return Some(Stmt::Break);
            }
            StmtKind::Break => self.error(pos, "'break' statement not in loop or switch statement"),
            _ if self.jumps.loops > 0 => return Some(Stmt::Continue),
            _ => self.error(pos, "'continue' statement not in loop statement"),
        }
        None
    }

    /// The labels whose addresses the body takes. Each address is a position in this list, from 1.
    fn addressed_labels(&self) -> Vec<Symbol> {
        let mut seen = rustc_hash::FxHashSet::default();
        let label = |expr: &hir::Expr| {
            if let hir::ExprKind::LabelAddress(name) = expr.kind { Some(name) } else { None }
        };
        self.tree.exprs.values().filter_map(label).filter(|&name| seen.insert(name)).collect()
    }

    pub fn label_address(&mut self, name: Symbol, pos: Pos) -> ExprId {
        if self.function.is_none() || self.dialect.is_opencl() {
            return self.fail(pos, "the address of a label is not allowed here");
        }
        let earlier = self.addressed_labels().into_iter().take_while(|&other| other != name).count();
        let number = self.int(earlier as i128 + 1, Arithmetic::ULong, pos);
        self.cast_value(number, Ty::void().pointer())
    }

    /// `goto *address` is a switch over every label that it could go to.
    pub(super) fn computed_goto(&mut self, address: hir::ExprId, pos: Pos) -> Stmt {
        let (address, any_pointer) = (self.check(address), Ty::void().qualified(CV).pointer());
        let address = self.initialize(any_pointer, Init::Copy(address), pos);
        let (mut cases, mut body) = (Vec::new(), Vec::new());
        for (number, name) in (1..).zip(self.addressed_labels()) {
            let label = self.new_label();
            cases.push(Case { first: number, last: number, label });
            body.extend([Stmt::Label(label)].into_iter().chain(self.jump(&StmtKind::Goto(name), pos)));
        }
        Stmt::Switch { value: self.cast_value(address, Arithmetic::ULong.into()), cases, default: None, body }
    }

    /// Once all labels are known.
    pub fn check_gotos(&mut self) {
        for (name, pos, guarded) in std::mem::take(&mut self.jumps.gotos) {
            match &self.jumps.labels[&name].1 {
                None => self.error(pos, format!("use of undeclared label '{name}'")),
                Some(at_label) if !guarded.starts_with(at_label) => self.error(pos, BYPASS),
                Some(_) => {}
            }
        }
    }

    pub(super) fn label_statement(&mut self, kind: &StmtKind, pos: Pos) -> Option<Label> {
        let range = match *kind {
            StmtKind::Label(name, _) => {
                let guarded = self.jumps.guarded.clone();
                let (label, definition) = self.named_label(name);
                let label = *label;
                if definition.replace(guarded).is_some() {
                    self.error(pos, format!("redefinition of label '{name}'"));
                }
                return Some(label);
            }
            StmtKind::Case { first, last, .. } => {
                let first = self.constant_int(first)?;
                Some((first, last.map_or(Some(first), |last| self.constant_int(last))?))
            }
            _ => None,
        };
        let (label, guarded) = (self.new_label(), self.jumps.guarded.len());
        let problem = match (self.jumps.switches.last_mut(), range) {
            (None, _) => "'case' or 'default' statement not in switch statement".into(),
            (Some(switch), _) if guarded > switch.guarded => BYPASS.into(),
            (Some(switch), None) if switch.default.is_some() => {
                "multiple default labels in one switch".into()
            }
            (Some(switch), None) => return Some(*switch.default.insert(label)),
            (Some(switch), Some((first, last))) => {
                let (first, last) = (switch.integer.wrap(first), switch.integer.wrap(last));
                if switch.integer == Arithmetic::UInt128 && (first < 0) != (last < 0) {
                    self.unsupported(pos, "a case range across the middle of 'unsigned __int128' is");
                    return None;
                }
                if switch.cases.range(..=last).next_back().is_none_or(|(_, earlier)| earlier.last < first) {
                    switch.cases.extend((first <= last).then_some((first, Case { first, last, label })));
                    return Some(label);
                }
                format!("duplicate case value '{first}'")
            }
        };
        self.error(pos, problem);
        None
    }

    pub(super) fn switch(&mut self, value: ExprId, body: hir::StmtId, pos: Pos) -> Stmt {
        let value = self.convert_class_to_scalar(value);
        let value = self.promote(value);
        let integer = self.integer(self.ty(value));
        if integer.is_none() && !self.ty(value).is_error() {
            self.error(
                pos,
                format!(
                    "statement requires expression of integer type ({} invalid)",
                    self.show_type_of(value)
                ),
            );
        }
        let integer = integer.unwrap_or(Arithmetic::Long);
        self.jumps.switches.push(Switch {
            integer,
            cases: BTreeMap::new(),
            default: None,
            guarded: self.jumps.guarded.len(),
        });
        let body = self.substatement(body);
        let Switch { cases, default, .. } = self.jumps.switches.pop().expect("it was pushed above");
        Stmt::Switch { value, cases: cases.into_values().collect(), default, body }
    }
}
