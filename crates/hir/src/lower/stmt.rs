//! Statements.

use kernc_intern::Symbol;
use kernc_syntax::{AstNode, Leaf, Node, SyntaxKind, T, ast};

use super::Lowering;
use super::decl::Prefix;
use super::decl::new_decl;
use crate::*;

fn identifiers(node: Node) -> impl Iterator<Item = Leaf> {
    node.leaves().filter(|leaf| leaf.kind == SyntaxKind::IdentifierToken)
}

impl Lowering<'_> {
    pub(super) fn add_stmt(&mut self, kind: StmtKind, pos: Pos) -> StmtId {
        self.tree.stmts.alloc(Stmt { kind, pos })
    }

    fn stmt(&mut self, node: ast::Stmt) -> StmtId {
        if let ast::Stmt::HintedStmt(hinted) = node {
            let mut attributes = Vec::new();
            self.attributes_of(hinted, &mut attributes);
            let inner = self.child_stmt(hinted.stmt(), hinted);
            return if attributes.is_empty() {
                inner
            } else {
                self.add_stmt(StmtKind::Attributed(attributes, inner), node.pos())
            };
        }
        let kind = self.stmt_kind(node).unwrap_or(StmtKind::Empty);
        self.add_stmt(kind, node.pos())
    }

    fn child_stmt<'t>(&mut self, node: Option<ast::Stmt>, parent: impl AstNode<'t>) -> StmtId {
        match node {
            Some(node) => self.stmt(node),
            None => self.add_stmt(StmtKind::Empty, parent.pos()),
        }
    }

    pub(super) fn child_block<'t>(&mut self, node: Option<ast::Block>, parent: impl AstNode<'t>) -> StmtId {
        match node {
            Some(node) => self.stmt(ast::Stmt::Block(node)),
            None => self.add_stmt(StmtKind::Block(Vec::new()), parent.pos()),
        }
    }

    fn stmt_kind(&mut self, node: ast::Stmt) -> Option<StmtKind> {
        Some(match node {
            ast::Stmt::Block(block) => {
                let labels = self.local_labels.len();
                let stmts = block.stmts().map(|stmt| self.stmt(stmt)).collect();
                self.local_labels.truncate(labels);
                StmtKind::Block(stmts)
            }
            ast::Stmt::ExprStmt(stmt) => StmtKind::Expr(self.expr(stmt.expr()?)),
            ast::Stmt::Decl(decl) => self.decl_stmt(decl)?,
            ast::Stmt::IfStmt(stmt) => StmtKind::If {
                is_constexpr: stmt.is_constexpr().is_some(),
                init: self.init_stmt(stmt.init()),
                condition: self.condition(stmt.condition()?)?,
                then: self.child_stmt(stmt.then(), stmt),
                otherwise: stmt.otherwise().map(|it| self.stmt(it)),
            },
            ast::Stmt::SwitchStmt(stmt) => StmtKind::Switch {
                init: self.init_stmt(stmt.init()),
                condition: self.condition(stmt.condition()?)?,
                body: self.child_stmt(stmt.body(), stmt),
            },
            ast::Stmt::CaseStmt(stmt) => StmtKind::Case {
                first: self.child_expr(stmt.expr(), stmt),
                last: stmt.last().map(|it| self.expr(it)),
                then: self.child_stmt(stmt.stmt(), stmt),
            },
            ast::Stmt::DefaultStmt(stmt) => StmtKind::Default(self.child_stmt(stmt.stmt(), stmt)),
            ast::Stmt::LabelStmt(stmt) => {
                StmtKind::Label(self.label(stmt.name()?), self.child_stmt(stmt.stmt(), stmt))
            }
            ast::Stmt::WhileStmt(stmt) => StmtKind::Loop {
                init: None,
                condition: Some(self.condition(stmt.condition()?)?),
                step: None,
                body: self.child_stmt(stmt.stmt(), stmt),
            },
            ast::Stmt::DoStmt(stmt) => StmtKind::DoWhile {
                body: self.child_stmt(stmt.stmt(), stmt),
                condition: self.child_expr(stmt.expr(), stmt),
            },
            ast::Stmt::ForStmt(stmt) => StmtKind::Loop {
                init: self.init_stmt(stmt.stmt()),
                condition: stmt.condition().and_then(|it| self.condition(it)),
                step: stmt.step().map(|it| self.expr(it)),
                body: self.child_stmt(stmt.body(), stmt),
            },
            ast::Stmt::RangeForStmt(stmt) => self.range_for(stmt)?,
            ast::Stmt::JumpStmt(stmt) => match (stmt.keyword()?.kind, stmt.label()) {
                (T![break], _) => StmtKind::Break,
                (T![continue], _) => StmtKind::Continue,
                (T![return], _) => StmtKind::Return(stmt.expr().map(|it| self.expr(it))),
                (_, Some(label)) => StmtKind::Goto(self.label(label)),
                (_, None) => StmtKind::IndirectGoto(self.expr(stmt.expr()?)),
            },
            ast::Stmt::TryStmt(stmt) => {
                let body = self.child_block(stmt.block(), stmt);
                self.try_block(body, stmt.handlers())
            }
            ast::Stmt::AsmStmt(stmt) => StmtKind::Asm {
                text: self.expr(stmt.expr()?),
                operands: stmt.asm_operands().filter_map(|operand| self.asm_operand(operand)).collect(),
                is_volatile: stmt
                    .syntax()
                    .leaves()
                    .any(|it| it.kind == T![volatile] || self.text(it).as_str() == "\"memory\""),
            },
            ast::Stmt::LocalLabels(labels) => {
                for leaf in identifiers(labels.syntax()) {
                    let name = self.text(leaf);
                    self.local_labels.push((name, Symbol::new(&format!("{name}.{}", leaf.pos))));
                }
                StmtKind::Empty
            }
            ast::Stmt::EmptyStmt(_) | ast::Stmt::HintedStmt(_) => StmtKind::Empty,
        })
    }

    fn asm_operand(&mut self, node: ast::AsmOperand) -> Option<crate::AsmOperand> {
        let strings =
            node.syntax().leaves().map(|leaf| self.text(leaf).as_str()).filter(|text| text.starts_with('"'));
        let constraint = Symbol::new(&strings.map(|text| text.trim_matches('"')).collect::<String>());
        Some(crate::AsmOperand { constraint, value: self.expr(node.expr()?) })
    }

    pub(super) fn label(&self, leaf: Leaf) -> Symbol {
        let name = self.text(leaf);
        self.local_labels.iter().rev().find(|local| local.0 == name).map_or(name, |local| local.1)
    }

    fn init_stmt(&mut self, node: Option<ast::Stmt>) -> Option<StmtId> {
        node.filter(|node| !matches!(node, ast::Stmt::EmptyStmt(_))).map(|node| self.stmt(node))
    }

    /// At namespace scope, the object of a structured binding is a variable, and each name a reference into it.
    pub(super) fn root_decl(&mut self, node: ast::Decl, roots: &mut Vec<DeclId>) {
        let (object, names) = match self.decl_stmt(node) {
            Some(StmtKind::Bindings { object, names }) => (object, names),
            Some(StmtKind::Decls(decls)) => return roots.extend(decls),
            _ => return,
        };
        let (pos, count) = (self.tree[object].pos, names.len());
        let hidden: Vec<_> = names.iter().map(|name| name.as_str()).collect();
        self.tree.decls[object].name =
            Some(Path::plain(Symbol::new(&format!("[{}]", hidden.join(","))), pos));
        self.tree.decls[object].specifiers |= Specifiers::STATIC;
        roots.push(object);
        let auto = self.add_type(TypeKind::Auto, pos);
        let ty = self.add_type(TypeKind::Reference { to: auto, rvalue: true }, pos);
        for (index, name) in names.into_iter().enumerate() {
            let part = self.tree.exprs.alloc(Expr {
                kind: ExprKind::BoundPart { object, index, count },
                pos,
                tokens: pos..pos,
            });
            let kind = DeclKind::Value {
                ty,
                init: Some(Initializer::Copy(part)),
                bit_width: None,
                definition: None,
            };
            let specifiers = self.tree[object].specifiers & (Specifiers::STATIC | Specifiers::THREAD_LOCAL);
            roots.push(
                self.tree
                    .decls
                    .alloc(Decl { specifiers, ..new_decl(kind, Some(Path::plain(name, pos)), pos) }),
            );
        }
    }

    fn decl_stmt(&mut self, node: ast::Decl) -> Option<StmtKind> {
        let mut decls = Vec::new();
        self.decl(node, Prefix::default(), &mut decls);
        let ast::Decl::SimpleDecl(node) = node else { return Some(StmtKind::Decls(decls)) };
        let Some(list) = node.init_declarators().find_map(|it| it.declarator()?.binding_list()) else {
            return Some(StmtKind::Decls(decls));
        };
        let [object] = decls[..] else {
            self.error(list.pos(), "a structured binding must be the only declaration in its group");
            return None;
        };
        self.tree.decls[object].specifiers |= Specifiers::DECOMPOSED;
        Some(StmtKind::Bindings {
            object,
            names: identifiers(list.syntax()).map(|leaf| self.text(leaf)).collect(),
        })
    }

    fn condition(&mut self, node: ast::Condition) -> Option<Condition> {
        let node = match node {
            ast::Condition::Expr(expr) => return Some(Condition::Expr(self.expr(expr))),
            ast::Condition::ConditionDecl(node) => node,
        };
        let mut decls = Vec::new();
        self.simple_decl(
            node.specifiers(),
            node.syntax().children(),
            node.pos(),
            &Prefix::default(),
            &mut decls,
        );
        let decl = *decls.last()?;
        let is_single = node.syntax().children::<ast::InitDeclarator>().count() == 1;
        if is_single && matches!(self.tree[decl].kind, DeclKind::Value { init: Some(_), .. }) {
            return self.tree[decl].name.is_some().then_some(Condition::Decl(decl)).or_else(|| {
                self.error(node.pos(), "a structured binding cannot be a condition");
                None
            });
        }
        self.error(
            self.tree[decl].pos,
            "a declaration in a condition must be of one variable with an initializer",
        );
        None
    }

    fn range_for(&mut self, node: ast::RangeForStmt) -> Option<StmtKind> {
        let declaration = node.simple_decl()?;
        if declaration
            .init_declarators()
            .enumerate()
            .any(|(index, it)| index > 0 || it.initializer().is_some())
        {
            self.error(
                declaration.pos(),
                "for range declaration must declare one variable without an initializer",
            );
            return None;
        }
        Some(StmtKind::RangeFor {
            declaration: self.stmt(ast::Stmt::Decl(ast::Decl::SimpleDecl(declaration))),
            range: self.child_expr(node.expr(), node),
            body: self.child_stmt(node.body(), node),
        })
    }

    pub(super) fn try_block<'t>(
        &mut self,
        body: StmtId,
        handlers: impl Iterator<Item = ast::Handler<'t>>,
    ) -> StmtKind {
        let handler =
            |it: ast::Handler| (it.param().map(|param| self.param(param)), self.child_block(it.block(), it));
        StmtKind::Try { body, handlers: handlers.map(handler).collect() }
    }
}
