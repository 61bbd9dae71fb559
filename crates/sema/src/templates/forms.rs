//! Takes a dependent expression apart, as far as its link name needs.

use kernc_hir::{self as hir, ExprKind as Syntax, Initializer, Pos, TemplateArg, UnaryOp};
use kernc_intern::{Symbol, sym};

use crate::checker::Checker;
use crate::decls::first_declaration;
use crate::expr::spelling;
use crate::model::*;
use crate::names::{Binding, Owner, Resolved, Want};

impl Checker<'_> {
    pub(super) fn formula(&mut self, spelling: &str, expr: hir::ExprId) -> Formula {
        let expansion = self.expansion;
        let form = self.unevaluated(|cx| cx.attempt(|cx| cx.form(expr))).flatten();
        self.expansion = expansion;
        Formula::new(spelling, form)
    }

    fn form(&mut self, id: hir::ExprId) -> Option<Form> {
        let hir::Expr { kind, pos, .. } = &self.tree[id];
        match *kind {
            Syntax::Number(_) | Syntax::Char(_) | Syntax::Bool(_) => self.constant_form(id),
            Syntax::Nullptr => Some(Form::Nullptr),
            Syntax::This => Some(Form::This),
            Syntax::Name(ref path) => self.name_form(id, path),
            Syntax::Paren(inner) => self.form(inner),
            Syntax::Unary(op, operand) => {
                let operator = crate::items::tokens(self.db, self.source).get(*pos as usize)?.text;
                match op {
                    UnaryOp::PostIncrement | UnaryOp::PostDecrement => {
                        Some(Form::Postfix(operator, self.form(operand)?.into()))
                    }
                    UnaryOp::Real | UnaryOp::Imag => None,
                    UnaryOp::Not => self.operator_form("!", &[operand]),
                    UnaryOp::Complement => self.operator_form("~", &[operand]),
                    _ => self.operator_form(operator.as_str(), &[operand]),
                }
            }
            Syntax::Binary(op, left, right) => self.operator_form(spelling(op), &[left, right]),
            Syntax::Assign(op, left, right) => {
                self.operator_form(&format!("{}=", op.map_or("", spelling)), &[left, right])
            }
            Syntax::Conditional { condition, then, otherwise } => {
                self.operator_form("?", &[condition, then?, otherwise])
            }
            Syntax::Call { callee, ref args } => self.operator_form("()", &[&[callee], &args[..]].concat()),
            Syntax::Index(base, index) => self.operator_form("[]", &[base, index]),
            Syntax::Noexcept(operand) => self.operator_form("noexcept", &[operand]),
            Syntax::Member { object, arrow, ref name } if !name.is_qualified() => {
                let operands = vec![self.form(object)?, self.unresolved(None, &name.last)?];
                Some(Form::Operator(if arrow { sym!("->") } else { sym!(".") }, operands))
            }
            Syntax::Cast(kind, ty, operand) => {
                Some(Form::Cast(kind, self.resolve_type(ty), self.forms(&[operand])?))
            }
            Syntax::Construct(ty, Initializer::Parens(ref args)) => {
                Some(Form::Cast(CastKind::CStyle, self.resolve_type(ty), self.forms(args)?))
            }
            Syntax::Construct(ty, Initializer::Braces(list))
                if let Syntax::List(elements) = &self.tree[list].kind =>
            {
                let values = elements.iter().map(|it| it.designators.is_empty().then_some(it.value));
                Some(Form::Braced(self.resolve_type(ty), self.forms(&values.collect::<Option<Vec<_>>>()?)?))
            }
            Syntax::Sizeof(operand) | Syntax::Alignof(operand) => {
                let operand = match operand {
                    TemplateArg::Type(ty) => Form::Arg(Arg::Type(self.resolve_type(ty))),
                    TemplateArg::Expr(expr) => self.form(expr)?,
                };
                let keyword = if let Syntax::Sizeof(_) = kind { sym!("sizeof") } else { sym!("alignof") };
                Some(Form::Operator(keyword, vec![operand]))
            }
            Syntax::SizeofPack(name) => {
                let pack = match self.lookup(name, Want::Any, *pos).first()? {
                    Binding::Arg(Arg::Pack(args)) if let [Arg::Expansion(pattern)] = &args[..] => {
                        match **pattern {
                            Arg::Type(ty) if let TyKind::Param(index) = *ty.kind() => {
                                Form::Arg(Arg::Param(index))
                            }
                            Arg::Param(index) => Form::Arg(Arg::Param(index)),
                            _ => return None,
                        }
                    }
                    Binding::LocalPack(locals) if let [local] = locals[..] => self.parameter_form(local)?,
                    _ => return None,
                };
                Some(Form::Operator(sym!("sizeof..."), vec![pack]))
            }
            Syntax::Fold { op, left, right } => {
                let pack = left.and_then(|left| self.attempt(|cx| cx.open_pattern(left, *pos)).flatten());
                let (is_right, mut operands) = (pack.is_some(), Vec::from_iter(pack));
                if is_right {
                    operands.extend(self.forms(right.as_slice())?);
                } else {
                    operands = self.forms(left.as_slice())?;
                    operands.push(self.open_pattern(right?, *pos)?);
                }
                Some(Form::Fold { operator: Symbol::new(spelling(op)), is_right, operands })
            }
            _ => None,
        }
    }

    fn operator_form(&mut self, tokens: &str, operands: &[hir::ExprId]) -> Option<Form> {
        Some(Form::Operator(Symbol::new(tokens), self.forms(operands)?))
    }

    fn forms(&mut self, list: &[hir::ExprId]) -> Option<Vec<Form>> {
        let mut forms = Vec::new();
        for &id in list {
            let Syntax::Pack(pattern) = self.tree[id].kind else {
                forms.push(self.form(id)?);
                continue;
            };
            for (form, is_open) in self.expand(self.tree[id].pos, |cx| cx.form(pattern)) {
                forms.push(if is_open { Form::Operator(sym!("..."), vec![form?]) } else { form? });
            }
        }
        Some(forms)
    }

    /// A pattern whose packs await their arguments.
    fn open_pattern(&mut self, pattern: hir::ExprId, pos: Pos) -> Option<Form> {
        let [(form, is_open)] = self.expand(pos, |cx| cx.form(pattern)).try_into().ok()?;
        form.filter(|_| is_open)
    }

    fn constant_form(&mut self, id: hir::ExprId) -> Option<Form> {
        let value = self.check_value(id);
        let (&ExprKind::Scalar(bits), ty) = (&self.body[value].kind, self.ty(value)) else { return None };
        Some(Form::Arg(Arg::Int(self.integer(ty)?.wrap(bits as i128), ty)))
    }

    /// A signature's only locals are `this`, and then its parameters.
    fn parameter_form(&self, local: LocalId) -> Option<Form> {
        local.0.checked_sub(self.this.is_some().into()).map(Form::Parameter)
    }

    pub(super) fn unresolved(&mut self, owner: Option<Ty>, segment: &hir::Segment) -> Option<Form> {
        let hir::Name::Identifier(name) = segment.name else { return None };
        Some(Form::Name { owner, name, args: segment.args.as_ref().map(|args| self.template_args(args)) })
    }

    fn name_form(&mut self, id: hir::ExprId, path: &hir::Path) -> Option<Form> {
        let owner = self.resolve_owner(path);
        let class = if let Owner::Type(ty) = owner { Some(ty) } else { None };
        let binding = match self.resolve_segment(owner, &path.last, Want::Any) {
            Resolved::Found(mut found) if !found.is_empty() => {
                self.pack_element(found.swap_remove(0), path.last.pos)
            }
            _ => return self.unresolved(class, &path.last),
        };
        match binding {
            Binding::Arg(arg) => Some(Form::Arg(arg)),
            Binding::Local(local) => self.parameter_form(local),
            Binding::Enumerator { .. } => self.constant_form(id),
            Binding::Variable(variable) if path.last.args.is_none() => {
                Some(Form::Variable(first_declaration(self.db, variable).into()))
            }
            Binding::Field(_) if class.is_none() => {
                let object = Form::Operator(sym!("*"), vec![Form::This]);
                Some(Form::Operator(sym!("."), vec![object, self.unresolved(None, &path.last)?]))
            }
            Binding::Function(_) | Binding::Variable(_) | Binding::Field(_) => {
                self.unresolved(class, &path.last)
            }
            _ => None,
        }
    }
}
