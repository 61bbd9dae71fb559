//! Expressions: from syntax to typed nodes in which every conversion is explicit.

mod allocate;
mod assign;
mod bases;
mod binary;
mod bit_field;
mod block;
mod builtin;
mod builtin_operator;
mod call;
mod cast;
mod complex;
mod conditional;
mod convert;
mod deallocate;
mod dispatch;
mod fold;
mod function;
mod lambda;
mod launch;
mod literal;
mod measure;
mod member;
mod member_pointer;
mod name;
mod opencl;
mod operator;
mod overload;
mod rank;
mod rtti;
mod side;
mod special;
mod suffix;
mod unary;
mod user_conversion;
mod value;
mod vector;

pub(crate) use binary::spelling;
pub use block::block_layouts;
pub(crate) use block::{OpenBlock, invoke_name, literal_pointer};
pub(crate) use builtin::builtin_overloads;
pub(crate) use call::functions_of;
use kernc_hir::{self as hir, ExprKind as Syntax, Pos};
use kernc_intern::Symbol;
pub(crate) use lambda::{closure_fields, closure_functions};
pub(crate) use overload::{Arguments, Callee, Candidate, UserConversions, is_explicit};
pub(crate) use value::decayed;

use crate::checker::Checker;
use crate::init::Init;
use crate::model::*;
use crate::names::access::Route;

/// What an expression is before its use decides the rest.
#[derive(Clone)]
pub(crate) enum Operand {
    Expr(ExprId),
    Overloads(Box<Overloads>),
    List(Box<List>),
}

/// The functions that a name may mean.
#[derive(Clone)]
pub(crate) struct Overloads {
    pub functions: Vec<Function>,
    /// For a plain name, which may also be a builtin or be found through the arguments.
    pub name: Option<Symbol>,
    pub explicit: Option<Vec<Arg>>,
    pub object: Option<ExprId>,
    pub route: Route,
    /// Whether `&` was applied to it.
    pub is_address: bool,
    pub pos: Pos,
}

#[derive(Clone)]
pub(crate) struct List {
    pub elements: Vec<Element>,
    pub pos: Pos,
    /// Whether it could initialize each type that it was tried for. Its copies share this: otherwise each level
    /// of nested lists would multiply the tries of those inside.
    pub tried: std::rc::Rc<std::cell::RefCell<Vec<(Ty, bool)>>>,
}

#[derive(Clone)]
pub(crate) struct Element {
    pub designators: Vec<Designator>,
    pub value: Operand,
}

#[derive(Clone, Copy)]
pub(crate) enum Designator {
    Field(Symbol),
    /// The first and the last index.
    Range(u64, u64),
}

impl Overloads {
    pub fn new(functions: Vec<Function>, pos: Pos) -> Self {
        Self {
            functions,
            name: None,
            explicit: None,
            object: None,
            route: Route::default(),
            is_address: false,
            pos,
        }
    }
}

impl From<ExprId> for Operand {
    fn from(expr: ExprId) -> Self {
        Operand::Expr(expr)
    }
}

impl From<Overloads> for Operand {
    fn from(set: Overloads) -> Self {
        Operand::Overloads(Box::new(set))
    }
}

impl Operand {
    pub fn as_expr(&self) -> Option<ExprId> {
        if let Operand::Expr(expr) = *self { Some(expr) } else { None }
    }
}

impl Checker<'_> {
    pub fn check(&mut self, id: hir::ExprId) -> Operand {
        let hir::Expr { kind, pos, .. } = &self.tree[id];
        let pos = *pos;
        Operand::Expr(match kind {
            Syntax::Error => self.broken(pos),
            Syntax::Number(spelling) if let Some(call) = self.suffixed_number(*spelling, pos) => call,
            Syntax::Char(spelling) if let Some(call) = self.suffixed_char(*spelling, pos) => call,
            Syntax::String(spellings) if let Some(call) = self.suffixed_string(spellings, pos) => call,
            Syntax::Number(spelling) => self.number_literal(*spelling, pos),
            Syntax::Char(spelling) => self.char_literal(*spelling, pos),
            Syntax::String(spellings) => self.string_literal(spellings, pos),
            Syntax::Bool(value) => self.int((*value).into(), Arithmetic::Bool, pos),
            Syntax::Nullptr => self.value(ExprKind::Zero, TyKind::Nullptr, pos),
            Syntax::Null => self.int(0, Arithmetic::Long, pos),
            Syntax::Line => self.value(ExprKind::Line, Arithmetic::Int, pos),
            Syntax::This => self.this_pointer(pos).unwrap_or_else(|| {
                self.fail(pos, "invalid use of 'this' outside of a non-static member function")
            }),
            Syntax::Name(path) => return self.check_name(path),
            Syntax::Paren(inner) => {
                let mut operand = self.check(*inner);
                if let Operand::Overloads(set) = &mut operand
                    && !set.functions.is_empty()
                {
                    set.name = None;
                }
                return operand;
            }
            Syntax::Unary(op, operand) => return self.check_unary(*op, *operand, pos),
            Syntax::Binary(op, left, right) => {
                let (left, right) = (self.check_unconverted(*left), self.check(*right));
                self.binary(*op, left, right, pos)
            }
            Syntax::Assign(op, left, right) => {
                let (left, right) = (self.check_unconverted(*left), self.check(*right));
                self.assign(*op, left, right, pos)
            }
            Syntax::Conditional { condition, then, otherwise } => {
                self.check_conditional(*condition, *then, *otherwise, pos)
            }
            Syntax::Call { .. } if let Some(&ty) = self.known_calls.get(&(self.source, id)) => {
                self.declval(ty, pos)
            }
            Syntax::Call { callee, args } => self.check_call(*callee, args, pos),
            Syntax::Launch { kernel, configuration, args } => {
                self.check_launch(*kernel, configuration, args, pos)
            }
            Syntax::Index(base, index) => self.check_index(*base, *index, pos),
            Syntax::Member { object, arrow, name } => return self.check_member(*object, *arrow, name),
            Syntax::Cast(kind, ty, operand) => self.check_cast(*kind, *ty, *operand, pos),
            Syntax::Construct(ty, init) => self.check_construct(*ty, init, pos),
            Syntax::CompoundLiteral(ty, list) => self.check_compound_literal(*ty, *list, pos),
            Syntax::List(elements) => return self.check_list(elements, pos),
            Syntax::Sizeof(operand) | Syntax::Alignof(operand) | Syntax::VecStep(operand) => {
                self.check_measure(kind, *operand, pos)
            }
            Syntax::SizeofPack(name) => self.check_pack_size(*name, pos),
            Syntax::Fold { op, left, right } => self.check_fold(*op, [*left, *right], pos),
            Syntax::AssignmentFold { op, left, right } => {
                self.check_assignment_fold(*op, [*left, *right], pos)
            }
            &Syntax::BoundPart { object, index, count } => {
                match self.static_part(object, index, count, pos) {
                    Some((part, _)) => part,
                    None => self.broken(pos),
                }
            }
            Syntax::Statements(block) => self.check_statement_expr(*block, pos),
            Syntax::Generic { control, cases } => return self.check_generic(*control, cases, pos),
            Syntax::Offsetof(ty, designators) => self.check_offsetof(*ty, designators, pos),
            Syntax::TypeBuiltin(name, args) => self.check_type_builtin(*name, args, pos),
            Syntax::New { global, placement, ty, init } => {
                self.check_new(*global, placement, *ty, init.as_ref(), pos)
            }
            Syntax::Delete { global, array, operand } => self.check_delete(*global, *array, *operand, pos),
            Syntax::Pack(_) => self.fail(pos, "a pack expansion is not allowed here"),
            Syntax::Noexcept(operand) => self.check_noexcept(*operand, pos),
            Syntax::Typeid(operand) => self.check_typeid(*operand, pos),
            Syntax::Throw(operand) => self.check_throw(*operand, pos),
            Syntax::Lambda(lambda) => self.check_lambda(id, lambda, pos),
            Syntax::Block { ty, body } => self.check_block(*ty, *body, pos),
            Syntax::LabelAddress(name) => self.label_address(*name, pos),
        })
    }

    /// An expression that must make sense on its own. A place stays a place.
    pub fn check_unconverted(&mut self, id: hir::ExprId) -> ExprId {
        let operand = self.check(id);
        self.settle(operand)
    }

    pub fn check_value(&mut self, id: hir::ExprId) -> ExprId {
        let expr = self.check_unconverted(id);
        self.load(expr)
    }

    /// An expression whose result is not used.
    pub fn check_discarded(&mut self, id: hir::ExprId) -> ExprId {
        let expr = self.check_unconverted(id);
        self.discard(expr)
    }

    pub fn check_condition(&mut self, id: hir::ExprId) -> ExprId {
        let expr = self.check_unconverted(id);
        self.truth(expr)
    }

    /// What an operand is where no type is asked of it.
    pub fn settle(&mut self, operand: Operand) -> ExprId {
        match operand {
            Operand::Expr(expr) => expr,
            Operand::List(list) => self.fail(list.pos, "an initializer list cannot be used here"),
            Operand::Overloads(set) => match self.only_function(&set) {
                Some(function) => self.function_named(function, &set),
                None if set.functions.is_empty() => {
                    self.fail(set.pos, "builtin functions must be directly called")
                }
                None => self.fail(set.pos, "reference to overloaded function could not be resolved"),
            },
        }
    }

    /// Arguments, with packs expanded.
    pub fn check_args(&mut self, args: &[hir::ExprId]) -> Vec<Operand> {
        let mut operands = Vec::with_capacity(args.len());
        for &arg in args {
            match self.tree[arg].kind {
                Syntax::Pack(pattern) => {
                    operands.extend(
                        self.expand(self.tree[arg].pos, |cx| cx.check(pattern))
                            .into_iter()
                            .map(|(operand, _)| operand),
                    );
                }
                _ => operands.push(self.check(arg)),
            }
        }
        operands
    }

    fn check_list(&mut self, written: &[hir::Element], pos: Pos) -> Operand {
        let mut elements = Vec::with_capacity(written.len());
        for element in written {
            let mut designators: Vec<_> =
                element.designators.iter().filter_map(|&designator| self.designator(designator)).collect();
            for value in self.check_args(&[element.value]) {
                elements.push(Element { designators: std::mem::take(&mut designators), value });
            }
        }
        Operand::List(Box::new(List { elements, pos, tried: Default::default() }))
    }

    fn designator(&mut self, written: hir::Designator) -> Option<Designator> {
        let (first, last) = match written {
            hir::Designator::Field(name) => return Some(Designator::Field(name)),
            hir::Designator::Index(index) => (index, index),
            hir::Designator::Range(first, last) => (first, last),
        };
        match (u64::try_from(self.constant_int(first)?), u64::try_from(self.constant_int(last)?)) {
            (Ok(first), Ok(last)) if first <= last && last < u64::MAX => {
                return Some(Designator::Range(first, last));
            }
            _ => self.error(self.tree[first].pos, "array designator is negative or an empty range"),
        }
        None
    }

    pub fn check_init(&mut self, written: &hir::Initializer) -> Init {
        match written {
            hir::Initializer::Copy(value) => Init::Copy(self.check(*value)),
            hir::Initializer::Parens(args) => Init::Direct(self.check_args(args)),
            hir::Initializer::Braces(list) => Init::Braces(self.check(*list)),
        }
    }

    pub fn operand_pos(&self, operand: &Operand) -> Pos {
        match operand {
            Operand::Expr(expr) => self.pos(*expr),
            Operand::Overloads(set) => set.pos,
            Operand::List(list) => list.pos,
        }
    }

    /// Whether a fault in it has been reported.
    pub fn is_broken(&self, operand: &Operand) -> bool {
        match operand {
            Operand::Expr(expr) => self.ty(*expr).has_error(),
            Operand::Overloads(set) => set.explicit.iter().flatten().any(Arg::has_error),
            Operand::List(list) => list.elements.iter().any(|element| self.is_broken(&element.value)),
        }
    }

    pub fn show_operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Expr(expr) => self.show_type_of(*expr),
            Operand::Overloads(_) => "an overloaded function".into(),
            Operand::List(_) => "an initializer list".into(),
        }
    }

    pub fn show_type_of(&self, expr: ExprId) -> String {
        self.show(self.ty(expr))
    }
}
