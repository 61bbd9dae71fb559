//! The range `for`.

use kernc_hir::{self as hir, Pos, StmtKind};
use kernc_intern::sym;

use crate::checker::Checker;
use crate::init::Init;
use crate::model::*;
use crate::names::{Want, member_bindings};

impl Checker<'_> {
    /// The variables for the start and the end of a range.
    pub fn range_bounds(&mut self, range: hir::ExprId, out: &mut Vec<Stmt>) -> [LocalId; 2] {
        let pos = self.tree[range].pos;
        let mut range = self.check(range);
        if let crate::expr::Operand::List(_) = range {
            let mut init = Init::Copy(range);
            let ty = self.deduce_from_init(TyKind::Auto { decltype: false }.into(), &mut init, None, pos);
            range = self.initialize(ty, init, pos).into();
        }
        let range = self.settle(range);
        let range =
            self.hidden_variable(Ty::from(TyKind::Auto { decltype: false }).reference(true), range, out);
        ["begin", "end"].map(|name| {
            let bound = self.range_bound(range, name, pos);
            self.hidden_variable(TyKind::Auto { decltype: false }.into(), bound, out)
        })
    }

    pub(super) fn range_for(
        &mut self,
        declaration: hir::StmtId,
        range: hir::ExprId,
        body: hir::StmtId,
        out: &mut Vec<Stmt>,
    ) {
        let (pos, [begin, end]) = (self.tree[range].pos, self.range_bounds(range, out));
        let [tested, stepped, read, last] =
            [begin, begin, begin, end].map(|local| self.local_place(local, pos));
        let condition = self.binary(BinaryOp::Ne, tested, last.into(), pos);
        let step = self.unary(hir::UnaryOp::PreIncrement, stepped, pos);
        let (condition, step) = (Some(self.truth(condition)), Some(self.discard(step)));
        let body = self.scoped(|cx, out| {
            let element = cx.unary(hir::UnaryOp::Deref, read, pos);
            let given = Some(Init::Copy(element.into()));
            match &cx.tree[declaration].kind {
                StmtKind::Bindings { object, names } => cx.structured_bindings(*object, names, given, out),
                StmtKind::Decls(decls) if let Some(&decl) = decls.last() => {
                    cx.local_variable(decl, given, out)
                }
                _ => {}
            }
            out.extend(cx.in_loop(|cx| cx.substatement(body)));
        });
        out.push(Stmt::repeat(condition, step, body));
    }

    fn range_bound(&mut self, range: LocalId, name: &str, pos: Pos) -> ExprId {
        let range = self.local_place(range, pos);
        let range = self.through_reference(range);
        let symbol = kernc_intern::Symbol::new(name);
        let has_members = |class| {
            [sym!("begin"), sym!("end")]
                .into_iter()
                .all(|name| !member_bindings(self.db, class, name, Want::Any).is_empty())
        };
        match *self.ty(range).kind() {
            TyKind::Error => range,
            TyKind::Array(_, Some(length)) => {
                let offset = self.int(if name == "end" { length.into() } else { 0 }, Arithmetic::Long, pos);
                self.binary(BinaryOp::Add, range, offset.into(), pos)
            }
            TyKind::VariableArray(..) if name == "end" => {
                let length = self.variable_length(self.ty(range), pos);
                self.binary(BinaryOp::Add, range, length.into(), pos)
            }
            TyKind::VariableArray(..) => self.load(range),
            TyKind::Class(class) if has_members(class) => {
                let callee = self.member(range, &hir::Path::plain(symbol, pos));
                self.call(callee, Vec::new(), pos)
            }
            _ => {
                let callee = crate::expr::Overloads {
                    name: Some(symbol),
                    ..crate::expr::Overloads::new(Vec::new(), pos)
                };
                self.call(callee.into(), vec![range.into()], pos)
            }
        }
    }
}
