//! Expressions.

use kernc_syntax::{AstNode, Leaf, SyntaxKind, T, ast};

use super::Lowering;

use crate::{
    BinaryOp, CastKind, Designator, Element, Expr, ExprId, ExprKind, FunctionType, Noexcept, Pos, Qualifiers,
    TemplateArg, TypeId, TypeKind, UnaryOp,
};

/// The operator of a binary expression, or of a compound assignment.
fn binary_op(kind: SyntaxKind) -> Option<BinaryOp> {
    Some(match kind {
        T![+] | T![+=] => BinaryOp::Add,
        T![-] | T![-=] => BinaryOp::Sub,
        T![*] | T![*=] => BinaryOp::Mul,
        T![/] | T![/=] => BinaryOp::Div,
        T![%] | T![%=] => BinaryOp::Rem,
        T![<<] | T![<<=] => BinaryOp::Shl,
        T![>>] | T![>>=] => BinaryOp::Shr,
        T![&] | T![&=] => BinaryOp::BitAnd,
        T![|] | T![|=] => BinaryOp::BitOr,
        T![^] | T![^=] => BinaryOp::BitXor,
        T![==] => BinaryOp::Eq,
        T![!=] => BinaryOp::Ne,
        T![<] => BinaryOp::Lt,
        T![<=] => BinaryOp::Le,
        T![>] => BinaryOp::Gt,
        T![>=] => BinaryOp::Ge,
        T![&&] => BinaryOp::And,
        T![||] => BinaryOp::Or,
        T![,] => BinaryOp::Comma,
        T![.*] => BinaryOp::DotStar,
        T![->*] => BinaryOp::ArrowStar,
        _ => return None,
    })
}

fn prefix_op(kind: SyntaxKind) -> Option<UnaryOp> {
    Some(match kind {
        T![+] => UnaryOp::Plus,
        T![-] => UnaryOp::Minus,
        T![!] => UnaryOp::Not,
        T![~] => UnaryOp::Complement,
        T![*] => UnaryOp::Deref,
        T![&] => UnaryOp::AddressOf,
        T![++] => UnaryOp::PreIncrement,
        T![--] => UnaryOp::PreDecrement,
        T![__real__] => UnaryOp::Real,
        T![__imag__] => UnaryOp::Imag,
        _ => return None,
    })
}

/// An expression's first token of its own.
fn operator<'t>(node: impl AstNode<'t>) -> Option<Leaf> {
    node.syntax().leaves().next()
}

impl Lowering<'_> {
    pub(super) fn expr(&mut self, node: ast::Expr) -> ExprId {
        if let ast::Expr::PrefixExpr(prefix) = node
            && operator(prefix).is_some_and(|leaf| leaf.kind == T![__extension__])
        {
            return self.child_expr(prefix.expr(), prefix);
        }
        let tokens = node.syntax().tokens();
        let (kind, pos) = self.operation(node).unwrap_or((ExprKind::Error, tokens.start));
        self.tree.exprs.alloc(Expr { kind, pos, tokens })
    }

    pub(super) fn child_expr<'t>(&mut self, node: Option<ast::Expr>, parent: impl AstNode<'t>) -> ExprId {
        match node {
            Some(node) => self.expr(node),
            None => {
                let tokens = parent.syntax().tokens();
                self.tree.exprs.alloc(Expr { kind: ExprKind::Error, pos: tokens.start, tokens })
            }
        }
    }

    pub(super) fn exprs<'t>(&mut self, nodes: impl Iterator<Item = ast::Expr<'t>>) -> Vec<ExprId> {
        nodes.map(|node| self.expr(node)).collect()
    }

    /// The expressions whose position is not their first token, and then the others.
    fn operation(&mut self, node: ast::Expr) -> Option<(ExprKind, Pos)> {
        Some(match node {
            ast::Expr::BinaryExpr(binary) => {
                let Leaf { kind, pos } = operator(binary)?;
                let (left, right) = (self.expr(binary.expr()?), self.expr(binary.right()?));
                let kind = match binary_op(kind) {
                    Some(op) if !kind.is_assignment() => ExprKind::Binary(op, left, right),
                    op => ExprKind::Assign(op, left, right),
                };
                (kind, pos)
            }
            ast::Expr::PostfixExpr(postfix) => {
                let Leaf { kind, pos } = operator(postfix)?;
                let op = if kind == T![++] { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                (ExprKind::Unary(op, self.expr(postfix.expr()?)), pos)
            }
            ast::Expr::ConditionalExpr(node) => {
                let condition = self.expr(node.expr()?);
                let then = node.then().map(|it| self.expr(it));
                let otherwise = self.expr(node.otherwise()?);
                (ExprKind::Conditional { condition, then, otherwise }, operator(node)?.pos)
            }
            ast::Expr::CallExpr(call) => {
                let callee = self.expr(call.expr()?);
                (ExprKind::Call { callee, args: self.exprs(call.arg_list()?.exprs()) }, self.tree[callee].pos)
            }
            ast::Expr::LaunchExpr(launch) => {
                let kernel = self.expr(launch.expr()?);
                let configuration = self.exprs(launch.launch_configuration()?.exprs());
                let args = self.exprs(launch.arg_list()?.exprs());
                (ExprKind::Launch { kernel, configuration, args }, self.tree[kernel].pos)
            }
            ast::Expr::IndexExpr(node) => {
                (ExprKind::Index(self.expr(node.expr()?), self.expr(node.index()?)), operator(node)?.pos)
            }
            ast::Expr::MemberExpr(member) => {
                let (object, name) = (self.expr(member.expr()?), self.path(member.name()?)?);
                let pos = name.last.pos;
                (ExprKind::Member { object, arrow: member.arrow().is_some(), name }, pos)
            }
            _ => (self.expr_kind(node)?, node.pos()),
        })
    }

    fn expr_kind(&mut self, node: ast::Expr) -> Option<ExprKind> {
        let pos = node.pos();
        Some(match node {
            ast::Expr::Path(path) => ExprKind::Name(self.path(path)?),
            ast::Expr::Literal(literal) => self.literal(literal.value()?),
            ast::Expr::StringLiteral(_) => {
                ExprKind::String(node.syntax().leaves().map(|it| self.text(it)).collect())
            }
            ast::Expr::ParenExpr(paren) => ExprKind::Paren(self.expr(paren.expr()?)),
            ast::Expr::PrefixExpr(prefix) => {
                ExprKind::Unary(prefix_op(operator(prefix)?.kind)?, self.expr(prefix.expr()?))
            }
            ast::Expr::CastExpr(cast) => ExprKind::Cast(
                CastKind::CStyle,
                self.type_name(cast.type_name(), pos),
                self.expr(cast.expr()?),
            ),
            ast::Expr::NamedCast(cast) => {
                let kind = match cast.keyword()?.kind {
                    T![static_cast] => CastKind::Static,
                    T![reinterpret_cast] => CastKind::Reinterpret,
                    T![const_cast] => CastKind::Const,
                    _ => CastKind::Dynamic,
                };
                ExprKind::Cast(kind, self.type_name(cast.type_name(), pos), self.expr(cast.expr()?))
            }
            ast::Expr::ConstructExpr(node) => ExprKind::Construct(
                self.specifiers(node.specifiers(), pos).ty?,
                self.initializer(node.initializer()?),
            ),
            ast::Expr::CompoundLiteral(node) => {
                let ty = self.type_name(node.type_name(), pos);
                ExprKind::CompoundLiteral(ty, self.expr(ast::Expr::InitList(node.init_list()?)))
            }
            ast::Expr::InitList(list) => {
                ExprKind::List(list.list_elements().map(|it| self.element(it)).collect())
            }
            ast::Expr::QueryExpr(query) => match (query.keyword()?.kind, self.argument(query.argument()?)) {
                (T![sizeof], operand) => ExprKind::Sizeof(operand),
                (T![alignof], operand) => ExprKind::Alignof(operand),
                (T![vec_step], operand) => ExprKind::VecStep(operand),
                (T![noexcept], TemplateArg::Expr(operand)) => ExprKind::Noexcept(operand),
                (_, operand) => ExprKind::Typeid(operand),
            },
            ast::Expr::SizeofPack(node) => ExprKind::SizeofPack(self.text(node.name()?)),
            ast::Expr::PackExpr(pack) => ExprKind::Pack(self.expr(pack.expr()?)),
            ast::Expr::FoldExpr(fold) => self.fold(fold)?,
            ast::Expr::ThrowExpr(throw) => ExprKind::Throw(throw.expr().map(|it| self.expr(it))),
            ast::Expr::NewExpr(new) => ExprKind::New {
                global: new.global().is_some(),
                placement: new.placement().map(|args| self.exprs(args.exprs())).unwrap_or_default(),
                ty: self.deducible_type_name(new.type_name(), pos),
                init: new.new_init().and_then(ast::NewInit::initializer).map(|init| self.initializer(init)),
            },
            ast::Expr::DeleteExpr(delete) => ExprKind::Delete {
                global: delete.global().is_some(),
                array: delete.array().is_some(),
                operand: self.expr(delete.expr()?),
            },
            ast::Expr::LambdaExpr(lambda) => ExprKind::Lambda(Box::new(self.lambda(lambda)?)),
            ast::Expr::BlockExpr(block) => {
                ExprKind::Block { ty: self.block_type(block), body: self.child_block(block.block(), block) }
            }
            ast::Expr::StmtExpr(node) => ExprKind::Statements(self.child_block(node.block(), node)),
            ast::Expr::GenericExpr(generic) => {
                let control = self.expr(generic.expr()?);
                let case = |case: ast::GenericCase| {
                    (
                        case.type_name().map(|ty| self.type_name(Some(ty), pos)),
                        self.child_expr(case.expr(), case),
                    )
                };
                ExprKind::Generic { control, cases: generic.generic_cases().map(case).collect() }
            }
            ast::Expr::OffsetofExpr(node) => ExprKind::Offsetof(
                self.type_name(node.type_name(), pos),
                self.designators(node.designators()),
            ),
            ast::Expr::TypeBuiltin(builtin) => {
                ExprKind::TypeBuiltin(self.text(operator(builtin)?), self.arguments(builtin.arguments()))
            }
            ast::Expr::LabelAddress(address) => ExprKind::LabelAddress(self.label(address.label()?)),
            _ => ExprKind::Error,
        })
    }

    fn literal(&self, leaf: Leaf) -> ExprKind {
        match leaf.kind {
            SyntaxKind::NumberToken => ExprKind::Number(self.text(leaf)),
            SyntaxKind::CharToken => ExprKind::Char(self.text(leaf)),
            SyntaxKind::LineToken => ExprKind::Line,
            T![nullptr] => ExprKind::Nullptr,
            T![__null] => ExprKind::Null,
            T![this] => ExprKind::This,
            kind => ExprKind::Bool(kind == T![true]),
        }
    }

    fn element(&mut self, node: ast::ListElement) -> Element {
        match node {
            ast::ListElement::Expr(value) => Element { designators: Vec::new(), value: self.expr(value) },
            ast::ListElement::Designated(node) => Element {
                designators: self.designators(node.designators()),
                value: self.child_expr(node.expr(), node),
            },
        }
    }

    fn designators<'t>(&mut self, nodes: impl Iterator<Item = ast::Designator<'t>>) -> Vec<Designator> {
        let designator = |node: ast::Designator| {
            if let Some(field) = node.field() {
                return Some(Designator::Field(self.text(field)));
            }
            let first = self.expr(node.expr()?);
            Some(
                node.last()
                    .map_or(Designator::Index(first), |last| Designator::Range(first, self.expr(last))),
            )
        };
        nodes.filter_map(designator).collect()
    }

    fn fold(&mut self, node: ast::FoldExpr) -> Option<ExprKind> {
        let token = node
            .syntax()
            .leaves()
            .map(|leaf| leaf.kind)
            .find(|&kind| kind.is_assignment() || binary_op(kind).is_some())?;
        let ellipsis = node.ellipsis()?.pos;
        let (mut left, mut right) = (None, None);
        for operand in node.exprs() {
            *(if operand.pos() < ellipsis { &mut left } else { &mut right }) = Some(self.expr(operand));
        }
        left.or(right).map(|_| match binary_op(token) {
            Some(op) if !token.is_assignment() => ExprKind::Fold { op, left, right },
            op => ExprKind::AssignmentFold { op, left, right },
        })
    }

    /// A block literal's function type, which always has a prototype.
    fn block_type(&mut self, node: ast::BlockExpr) -> TypeId {
        let ty = match node.function_suffix() {
            Some(suffix) => self.function_type(suffix, None, &mut Vec::new()),
            None => self.bare_type_name(node.type_name(), node.pos(), &mut Vec::new()),
        };
        if let TypeKind::Function(function) = &mut self.tree.types[ty].kind {
            function.has_prototype = true;
            return ty;
        }
        let function = FunctionType {
            result: Some(ty),
            is_trailing: false,
            params: Vec::new(),
            variadic: false,
            has_prototype: true,
            qualifiers: Qualifiers::empty(),
            ref_qualifier: None,
            noexcept: Noexcept::No,
        };
        self.add_type(TypeKind::Function(Box::new(function)), node.pos())
    }
}
