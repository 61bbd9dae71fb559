//! Checked bodies. Every name is resolved and every conversion, call and temporary is explicit,
//! so that the lowering and the constant evaluator need no rule of the language.

use std::ops::Index;

use kernc_builtins::Builtin;
pub use kernc_hir::BinaryOp;

use super::{Addressable, Bits, Function, InitialValue, Literal, Problem, Site, Ty, Variable, VariableInfo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// Each is the operand of at most one other.
    pub exprs: Vec<Expr>,
    pub locals: Vec<Local>,
    /// `this` first, if there is one. A parameter that is passed by address has a reference type.
    pub params: Vec<LocalId>,
    /// The parameters that are declared `restrict`.
    pub restricted: Vec<LocalId>,
    /// Whether a pragma forbids contraction anywhere in it.
    pub is_exact: bool,
    /// If control reaches its end, the function returns: an undefined value, unless it is `void`.
    pub statements: Vec<Stmt>,
    pub label_count: u32,
    /// In a constructor or destructor of a class with virtual bases: what its `Entry::BaseObject` is
    /// passed after `this`. Otherwise it starts out null.
    pub vtt: Option<LocalId>,
    /// In the order of their `^`.
    pub blocks: Vec<BlockLiteral>,
    pub statics: Vec<(VariableInfo, InitialValue)>,
    /// The functions and variables that its code refers to.
    pub uses: Vec<(Addressable, Site)>,
    /// The functions that it defines: those of its lambdas and local classes.
    pub nested: Vec<Function>,
    /// For the classes that are parts of an `ExprKind::Aggregate`, in case a later part throws; and for
    /// the result, if a destructor can throw after it is built.
    pub undoing_destructors: Vec<(Ty, Function)>,
    /// Only for debug information: the locals whose types are written with one.
    pub typedefs: Vec<(LocalId, Typedef)>,
    pub problems: Vec<Problem>,
    /// Errors only if the function is emitted for the side that it was checked for.
    pub deferred_problems: Vec<Problem>,
    /// The result's type where the body decides it, or the type of the variable that it initializes.
    pub deduced_result: Option<Ty>,
    /// Of the variable that it initializes.
    pub initial_value: Option<InitialValue>,
    /// Whether checking it for the other side could give another result.
    pub depends_on_side: bool,
}

/// A block's code. Its expressions, locals and labels are those of the body around it.
#[derive(Debug, PartialEq, Eq)]
pub struct BlockLiteral {
    pub signature: Ty,
    /// The literal's address first.
    pub params: Vec<LocalId>,
    pub statements: Vec<Stmt>,
    /// In order of first use.
    pub captures: Vec<LocalId>,
}

impl Stmt {
    /// A `for` loop, after its first part.
    pub(crate) fn repeat(condition: Option<ExprId>, step: Option<ExprId>, body: Vec<Stmt>) -> Self {
        Stmt::Loop { condition, step, body, test_first: true, unroll: kernc_ir::Unroll::Allowed }
    }
}

impl Body {
    /// The right operand of the compound assignment that these parts of an `ExprKind::Update` come from.
    pub fn right_operand(&self, new: ExprId, old: LocalId) -> Option<ExprId> {
        let unconverted = |mut id: ExprId| {
            while let ExprKind::Convert(operand) | ExprKind::Load(operand) = self[id].kind {
                id = operand;
            }
            &self[id].kind
        };
        match *unconverted(new) {
            ExprKind::Arithmetic(_, left, right) | ExprKind::Offset { pointer: left, index: right, .. } => {
                (*unconverted(left) == ExprKind::Local(old)).then_some(right)
            }
            _ => None,
        }
    }
}

impl Index<ExprId> for Body {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<LocalId> for Body {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }
}

/// A name for a type, as a debugger is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Typedef {
    pub parent: super::Parent,
    pub name: kernc_intern::Symbol,
    pub ty: Ty,
}

/// An automatic variable or a temporary. A reference is stored as a pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    pub name: Option<kernc_intern::Symbol>,
    pub ty: Ty,
    pub align: u32,
    /// To call on it, or on each element from the last, when its life ends.
    pub destructor: Option<Function>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stmt {
    /// Each expression that a statement holds is a full one: its temporaries end with it. This
    /// one may be a place, which is then not read.
    Expr(ExprId),
    /// Starts a local's life, which lasts to the end of the `Block`. The value is built in place.
    Local(LocalId, Option<ExprId>),
    /// Builds `init` in the variable and registers `finalizer` to run at exit; if `once`, only the
    /// first time that any thread gets here.
    Static {
        variable: Variable,
        init: Option<ExprId>,
        finalizer: Option<Function>,
        once: bool,
    },
    Block(Vec<Stmt>),
    /// Every condition has type `bool`.
    If(ExprId, Vec<Stmt>, Vec<Stmt>),
    /// `continue` goes to `step`, and then to the condition. `do` loops are not `test_first`.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: Vec<Stmt>,
        test_first: bool,
        unroll: kernc_ir::Unroll,
    },
    Switch {
        value: ExprId,
        cases: Vec<Case>,
        default: Option<Label>,
        body: Vec<Stmt>,
    },
    /// Evaluates the `void` action whenever control leaves the enclosing `Block` from here on, in its
    /// turn among the destructors; or `only_on_throw`.
    Defer {
        action: ExprId,
        only_on_throw: bool,
    },
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
    },
    /// Only for debug information: what follows is written here. A debugger `stops` where a statement starts.
    At {
        site: Site,
        stops: bool,
    },
    Label(Label),
    Goto(Label),
    Break,
    Continue,
    /// In a `void` function the value, if any, is `void` too.
    Return(Option<ExprId>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handler {
    /// `None` catches everything.
    pub type_info: Option<Variable>,
    /// A `void *` that is given the caught object's address, or the caught pointer itself.
    pub caught: LocalId,
    /// With the value that is built in it, from `caught`.
    pub parameter: Option<(LocalId, ExprId)>,
    pub body: Vec<Stmt>,
}

/// What a `throw` builds its exception from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thrown {
    pub value: ExprId,
    pub type_info: Variable,
    pub destructor: Option<Function>,
}

/// The values from `first` to `last`, as the switch's type reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub first: i128,
    pub last: i128,
    pub label: Label,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    /// A value of a reference type is an address. No place has a reference type, but one that
    /// stores a reference.
    pub ty: Ty,
    pub category: Category,
    pub site: Site,
}

/// A value of an aggregate type is built directly where it is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Value,
    LValue,
    /// A place whose contents may be moved from.
    XValue,
}

impl Expr {
    pub fn is_place(&self) -> bool {
        self.category != Category::Value
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExprKind {
    /// Something was reported. Such a body is never lowered.
    Error,

    // Places.
    Local(LocalId),
    Variable(Variable),
    Function(Function),
    /// Only as a callee: what overrides the function, at this offset in the vtable of the call's `this`.
    Virtual(Function, u64),
    /// Its address space is its type's.
    Literal(Literal),
    /// Builds the value in the local. Its life ends with the full expression, or if `extended`
    /// with the enclosing `Block`.
    Temporary {
        local: LocalId,
        value: ExprId,
        extended: bool,
    },
    /// Of a pointer or a reference.
    Deref(ExprId),
    /// A field or a base of a place. In a packed class it may be misaligned: `align` is what holds.
    Field {
        of: ExprId,
        offset: u64,
        bits: Option<Bits>,
        align: u32,
    },

    // Places if `category` says so, and then so are the operands that yield the result.
    /// These lanes of a vector; a scalar if there is one. A lane past the end is undefined.
    Swizzle(ExprId, Vec<u8>),
    /// One lane of a vector, by an `int`.
    Lane(ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    /// The first is evaluated as a `Stmt::Expr` is.
    Comma(ExprId, ExprId),
    /// The value is evaluated first. An aggregate is then copied, up to its class's `data_size`.
    Assign(ExprId, ExprId),
    /// Reads `place` into the scalar or vector local `old`, evaluates `new`, and stores that. The
    /// result is the place, or its new value, or if `yields_old` its old one. Its `Body::right_operand`
    /// is evaluated before all of that.
    Update {
        place: ExprId,
        old: LocalId,
        new: ExprId,
        yields_old: bool,
    },

    // Values.
    /// The bits of an integer, enum or float, zero-extended; of a `long double`, all 80.
    Scalar(u128),
    /// All bytes zero, of any type. Of type `void`, nothing.
    Zero,
    /// No initialization, of any type.
    Uninitialized,
    /// The `int` that `line` gives for this site, which must not be read while lowering a function.
    Line,
    /// Reads a place, or copies it if it is an aggregate.
    Load(ExprId),
    /// The address of a place, in the address space of this pointer or reference type.
    AddressOf(ExprId),
    /// Converts as C does, by the two types: among numbers, enums and pointers (`nullptr_t` and
    /// references are pointers), to `bool` by comparing with zero, lane by lane between vectors,
    /// and to `void` from anything, a place too.
    Convert(ExprId),
    /// The same bytes as another type of equal size; aggregates too.
    Bitcast(ExprId),
    Negate(ExprId),
    Complement(ExprId),
    /// Arithmetic, bitwise or shift, on operands that have the result's type. The checker masks
    /// OpenCL's shift counts.
    Arithmetic(BinaryOp, ExprId, ExprId),
    /// Of operands of one type. The result is `bool`, or a signed vector of 0 and -1.
    Compare(BinaryOp, ExprId, ExprId),
    /// On `bool`, as are the next two, which short-circuit.
    Not(ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    /// Lane by lane, the second where the first's top bit is set, else the third.
    Select(ExprId, ExprId, ExprId),
    /// The pointer plus `index`, a `long`, times `stride` bytes.
    Offset {
        pointer: ExprId,
        index: ExprId,
        stride: i64,
    },
    /// The bytes between two pointers, divided by `stride`, as a `long`.
    Distance {
        left: ExprId,
        right: ExprId,
        stride: u64,
    },
    /// A vector from scalars and vectors of its element type; from one scalar, in every lane.
    Vector(Vec<ExprId>),
    /// An aggregate: first all zeros if `zeroed`, and then the parts in order.
    Aggregate {
        zeroed: bool,
        parts: Vec<Part>,
    },
    /// `callee` is a `Function`, or a pointer to one. `args` start with `this`, if any. A class
    /// that is passed by address is a `Temporary` here, the only argument that is a place.
    /// A reference result makes this a value of that reference type.
    Call {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    /// Calls a constructor on the destination, after zeroing that if `zeroed`. `args` lack `this`.
    Construct {
        constructor: Function,
        args: Vec<ExprId>,
        zeroed: bool,
    },
    /// Builds the value in the place. The result is `void`.
    Initialize(ExprId, ExprId),
    /// Calls the destructor on the place, or on each of its elements from the last.
    Destroy(ExprId, Function),
    /// Without an operand it rethrows. The result is `void`.
    Throw(Option<Thrown>),
    /// Evaluates `value`, and `cleanup` only if that throws. All three are `void`.
    OnThrow {
        value: ExprId,
        cleanup: ExprId,
    },
    Builtin(Box<Builtin>, Vec<ExprId>),
    /// A `Block` that ends by computing this result, if any.
    Statements(Vec<Stmt>, Option<ExprId>),
    /// This and the next take a pointer to a `TyKind::VaList`.
    VaStart(ExprId),
    VaArg(ExprId),
    /// Builds this entry of `Body::blocks`, which lives as long as the call. The result is its address.
    Block(u32),
    /// The address of the `Aggregate` that is being built, as long as this is the start of one of its parts.
    Destination,
    /// True in the constant evaluator, and false in compiled code.
    IsConstantEvaluated,
}

/// Builds `value` at `offset`, and again for each of the `count - 1` objects that follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub offset: u64,
    pub bits: Option<Bits>,
    pub count: u64,
    pub value: ExprId,
}
