//! Mangling the expressions and types that depend on a template's parameters.

use kernc_intern::Symbol;
use kernc_sema::{Arg, CastKind, Form, Formula, Parent, Ty, TyKind};

use super::names::operator_code;
use super::{Component, Mangler};

impl Mangler<'_> {
    pub(super) fn dependent_type(&mut self, formula: Formula) {
        match formula.data().form {
            Some(Form::Decltype { ref operand, is_name }) => {
                self.put(if is_name { "Dt" } else { "DT" });
                self.expression(operand);
                self.put('E');
            }
            Some(Form::Array(element, ref length)) => {
                self.put('A');
                self.expression(length);
                self.put('_');
                self.ty(element);
            }
            Some(Form::Name { owner: Some(owner), name, ref args }) => {
                self.member_type(owner, name, args.as_deref())
            }
            _ => {
                self.put('u');
                self.spelling(formula.spelling);
            }
        }
    }

    /// `typename owner::name`, with template arguments or without.
    pub(super) fn member_type(&mut self, owner: Ty, name: Symbol, args: Option<&[Arg]>) {
        self.put('N');
        self.member_components(owner, name, args);
        self.put('E');
    }

    fn member_components(&mut self, owner: Ty, name: Symbol, args: Option<&[Arg]>) {
        let owner = owner.unqualified();
        if let Some(args) = args {
            self.substitutable(Component::MemberTemplate(owner, name), |this| {
                this.member_components(owner, name, None)
            });
            return self.template_args(args);
        }
        let mut nested = |outer, inner, args| {
            self.substitutable(Component::Type(owner), |this| this.member_components(outer, inner, args))
        };
        match *owner.kind() {
            TyKind::Member(outer, inner) => nested(outer, inner, None),
            TyKind::Dependent(formula)
                if let Some(Form::Name { owner: Some(outer), name, ref args }) = formula.data().form =>
            {
                nested(outer, name, args.as_deref())
            }
            TyKind::Class(class) => self.prefix(Parent::Class(class)),
            _ => self.ty(owner),
        }
        self.source_name(name.as_str());
    }

    /// Source text as an identifier: other bytes become `_` and two hexadecimal digits.
    fn spelling(&mut self, spelling: Symbol) {
        let escape = |&byte: &u8| match byte {
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("_{byte:02x}"),
        };
        let escaped: String = spelling.as_bytes().iter().map(escape).collect();
        self.source_name(&format!("_{escaped}"));
    }

    /// `<expression>`
    pub(super) fn expression(&mut self, arg: &Arg) {
        match *arg {
            Arg::Param(index) => self.template_param(index),
            Arg::Dependent(formula) => match &formula.form {
                Some(form) => self.form(form),
                None => self.spelling(formula.spelling),
            },
            Arg::Expansion(ref pattern) => {
                self.put("sp");
                self.expression(pattern);
            }
            _ => self.template_arg(arg),
        }
    }

    fn forms(&mut self, forms: &[Form]) {
        forms.iter().for_each(|form| self.form(form));
    }

    fn form(&mut self, form: &Form) {
        match *form {
            Form::Arg(ref arg) => self.expression(arg),
            Form::Nullptr => self.put("LDnE"),
            Form::This => self.put("fpT"),
            Form::Parameter(index) => {
                self.put(if self.is_in_parameters { "fL0p" } else { "fp" });
                self.ordinal(index);
            }
            Form::Variable(variable) => {
                self.put("L_Z");
                self.variable_name(variable);
                self.put('E');
            }
            Form::Name { owner, name, ref args } => {
                if let Some(owner) = owner {
                    self.put("sr");
                    self.ty(owner);
                }
                match name.as_str().strip_prefix("operator").and_then(|tokens| operator_code(tokens, false)) {
                    Some(code) => self.put(format_args!("on{code}")),
                    None => self.source_name(name.as_str()),
                }
                args.iter().for_each(|args| self.template_args(args));
            }
            Form::Operator(tokens, ref operands) => {
                self.put(expression_code(tokens, operands));
                self.forms(operands);
                self.put(if tokens.as_str() == "()" { "E" } else { "" });
            }
            Form::Postfix(tokens, ref operand) => {
                self.put(if tokens.as_str() == "++" { "pp" } else { "mm" });
                self.form(operand);
            }
            Form::Cast(kind, ty, ref operands) => {
                self.put(match kind {
                    CastKind::CStyle => "cv",
                    CastKind::Static => "sc",
                    CastKind::Reinterpret => "rc",
                    CastKind::Const => "cc",
                    CastKind::Dynamic => "dc",
                });
                self.ty(ty);
                let [open, close] = if operands.len() == 1 { ["", ""] } else { ["_", "E"] };
                self.put(open);
                self.forms(operands);
                self.put(close);
            }
            Form::Braced(ty, ref operands) => {
                self.put("tl");
                self.ty(ty);
                self.forms(operands);
                self.put('E');
            }
            Form::Fold { operator, is_right, ref operands } => {
                self.put([["fl", "fr"], ["fL", "fR"]][operands.len() - 1][usize::from(is_right)]);
                self.put(expression_code(operator, &[]));
                self.forms(operands);
            }
            Form::Decltype { .. } | Form::Array(..) => unreachable!("these are types"),
        }
    }
}

fn expression_code(tokens: Symbol, operands: &[Form]) -> &'static str {
    let is_of_type = matches!(operands, [Form::Arg(Arg::Type(_))]);
    match tokens.as_str() {
        "." => "dt",
        ".*" => "ds",
        "?" => "qu",
        "..." => "sp",
        "++" => "pp_",
        "--" => "mm_",
        "sizeof" if is_of_type => "st",
        "sizeof" => "sz",
        "alignof" if is_of_type => "at",
        "alignof" => "az",
        "sizeof..." => "sZ",
        "noexcept" => "nx",
        other => operator_code(other, operands.len() == 1).expect("every other operator can be overloaded"),
    }
}
