//! The names that a lambda's body evaluates and does not declare, which a capture default captures.
//!
//! It reads syntax alone: a generic lambda's body is checked only once its class exists.

use kernc_hir::{
    self as hir, Condition, DeclId, DeclKind, ExprKind as Syntax, Initializer, Path, StmtId, StmtKind, Tree,
};
use kernc_intern::Symbol;

/// In order of first use.
pub(super) fn free_names<'t>(tree: &'t Tree, lambda: &'t hir::Lambda) -> Vec<Use<'t>> {
    let mut walk = Walk { tree, declared: Vec::new(), uses: Vec::new() };
    walk.lambda_body(lambda);
    walk.uses
}

#[derive(Clone, Copy)]
pub(super) enum Use<'t> {
    This,
    Variable(Symbol),
    /// A name that is no variable of a block, but may be a member.
    Other(&'t Path),
}

struct Walk<'t> {
    tree: &'t Tree,
    declared: Vec<Symbol>,
    uses: Vec<Use<'t>>,
}

impl<'t> Walk<'t> {
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let count = self.declared.len();
        walk(self);
        self.declared.truncate(count);
    }

    fn variable(&mut self, name: Symbol) {
        if !self.declared.contains(&name) {
            self.uses.push(Use::Variable(name));
        }
    }

    fn lambda_body(&mut self, lambda: &'t hir::Lambda) {
        let tree = self.tree;
        let operator = &tree[tree[lambda.class].members()[0]];
        self.scoped(|walk| {
            walk.declared
                .extend(lambda.captures.iter().filter(|it| it.init.is_some()).filter_map(|it| it.name));
            let params = operator.function_type(tree).into_iter().flat_map(|function| &function.params);
            walk.declared.extend(params.filter_map(|&param| tree[param].identifier()));
            if let DeclKind::Value { definition: Some(hir::Definition::Body(body)), .. } = &operator.kind {
                walk.statement(body.block);
            }
        });
    }

    fn initializer(&mut self, init: &Initializer) {
        init.exprs().iter().for_each(|&expr| self.expr(expr));
    }

    fn decl(&mut self, id: DeclId) {
        let decl = &self.tree[id];
        if let DeclKind::Value { ty, .. } = decl.kind {
            self.array_sizes(ty);
        }
        self.declared.extend(decl.identifier());
        if let DeclKind::Value { init: Some(init), .. } = &decl.kind {
            self.initializer(init);
        }
    }

    fn array_sizes(&mut self, mut ty: hir::TypeId) {
        while let hir::TypeKind::Array { element, size, .. } = self.tree[ty].kind {
            size.into_iter().for_each(|size| self.expr(size));
            ty = element;
        }
    }

    fn condition(&mut self, condition: Condition) {
        match condition {
            Condition::Expr(expr) => self.expr(expr),
            Condition::Decl(decl) => self.decl(decl),
        }
    }

    fn statement(&mut self, id: StmtId) {
        match &self.tree[id].kind {
            StmtKind::Decls(decls) => decls.iter().for_each(|&decl| self.decl(decl)),
            StmtKind::Bindings { object, names } => {
                self.decl(*object);
                self.declared.extend(names);
            }
            StmtKind::Case { then, .. }
            | StmtKind::Default(then)
            | StmtKind::Label(_, then)
            | StmtKind::Attributed(_, then) => self.statement(*then),
            kind => self.scoped(|walk| walk.compound(kind)),
        }
    }

    fn statements(&mut self, all: impl IntoIterator<Item = StmtId>) {
        all.into_iter().for_each(|each| self.statement(each));
    }

    /// A statement whose declarations end with it.
    fn compound(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) | StmtKind::IndirectGoto(expr) => {
                self.expr(expr)
            }
            StmtKind::Asm { ref operands, .. } => {
                operands.iter().for_each(|operand| self.expr(operand.value))
            }
            StmtKind::Block(ref children) => self.statements(children.iter().copied()),
            StmtKind::If { init, condition, then, otherwise, .. } => {
                self.statements(init);
                self.condition(condition);
                self.statements([then].into_iter().chain(otherwise));
            }
            StmtKind::Switch { init, condition, body } => {
                self.statements(init);
                self.condition(condition);
                self.statement(body);
            }
            StmtKind::Loop { init, condition, step, body } => {
                self.statements(init);
                condition.into_iter().chain(step.map(Condition::Expr)).for_each(|each| self.condition(each));
                self.statement(body);
            }
            StmtKind::DoWhile { body, condition } => {
                self.statement(body);
                self.expr(condition);
            }
            StmtKind::RangeFor { declaration, range, body } => {
                self.expr(range);
                self.statements([declaration, body]);
            }
            StmtKind::Try { body, ref handlers } => {
                self.statement(body);
                for &(caught, block) in handlers {
                    self.scoped(|walk| {
                        caught.into_iter().for_each(|decl| walk.decl(decl));
                        walk.statement(block);
                    });
                }
            }
            _ => {}
        }
    }

    fn expr(&mut self, id: hir::ExprId) {
        let kind = &self.tree[id].kind;
        match kind {
            Syntax::This => self.uses.push(Use::This),
            Syntax::Name(path) => match path.as_plain() {
                Some(name) => self.variable(name),
                None => self.uses.push(Use::Other(path)),
            },
            Syntax::Lambda(inner) => {
                for capture in &inner.captures {
                    match (&capture.init, capture.name) {
                        (Some(init), _) => self.initializer(init),
                        (None, Some(name)) => self.variable(name),
                        (None, None) => self.uses.push(Use::This),
                    }
                }
                if inner.default_by_reference.is_some() {
                    self.lambda_body(inner);
                }
            }
            Syntax::Statements(block) => self.statement(*block),
            Syntax::New { ty, .. } => self.array_sizes(*ty),
            _ => {}
        }
        kind.evaluated_operands().into_iter().for_each(|operand| self.expr(operand));
    }
}
