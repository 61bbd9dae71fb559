//! Compiles one function: its header, its variables, and the ids that its instructions use.

mod control;
mod counter;
mod instruction;
mod intrinsic;
mod kernel;
mod loops;
mod memory;
mod pointers;
mod value;

use kernc_intern::Symbol;
use kernc_ir::{self as ir, Function, Inlining, Linkage, Passing, Point, Scalar, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Capability, Decoration, FunctionControl, FunctionParameterAttribute, Op, StorageClass};

use crate::declaration::{Data, Declaration, FunctionType, Shape};
use crate::encode::{Id, Instruction, Stream};

/// What fits in a call instruction. SPIR-V promises only 255, but drivers take as many as OpenCL allows.
const MAX_PARAMS: usize = 65_531;

/// Marks an id as an index into [`Fragment::declarations`]. Other ids count from [`Fragment::ID`].
const DECLARED: u32 = 1 << 31;

/// The SPIR-V of one function, with ids of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    pub(crate) name: Symbol,
    pub(crate) linkage: Linkage,
    pub(crate) is_kernel: bool,
    pub(crate) ty: FunctionType,
    /// How many ids it defines itself.
    pub(crate) id_count: u32,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) modes: Stream,
    pub(crate) strings: Stream,
    pub(crate) names: Stream,
    pub(crate) decorations: Stream,
    pub(crate) body: Stream,
    /// The index in `body` of each `OpLine`, whose operands are still to be filled in.
    pub(crate) lines: Vec<(usize, Point)>,
}

impl Fragment {
    /// The function's own id.
    pub(crate) const ID: Id = Id(0);

    /// Turns ids into a module's, given the function's id there and the id of each declaration.
    pub(crate) fn renumbering(first: Id, declared: &[Id]) -> impl Fn(Id) -> Id + Copy {
        move |Id(id)| if id & DECLARED == 0 { Id(first.0 + id) } else { declared[(id - DECLARED) as usize] }
    }

    pub(crate) fn callees(&self) -> impl Iterator<Item = Symbol> {
        self.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Function(name, _) => Some(*name),
            _ => None,
        })
    }
}

/// Compiles a function, or says what in it SPIR-V cannot express.
pub fn compile(function: &Function) -> Result<Fragment, String> {
    let mut writer = Writer {
        function,
        out: Fragment {
            name: function.name,
            linkage: function.linkage,
            is_kernel: function.kernel.is_some(),
            ty: FunctionType::new(&function.signature),
            id_count: 1 + function.blocks.len() as u32,
            declarations: Vec::new(),
            modes: Stream::default(),
            strings: Stream::default(),
            names: Stream::default(),
            decorations: Stream::default(),
            body: Stream::default(),
            lines: Vec::new(),
        },
        declared: FxHashMap::default(),
        values: vec![None; function.insts.len()],
        slots: Vec::new(),
        touched: Vec::new(),
    };
    match writer.write() {
        Ok(()) => Ok(writer.out),
        Err(Unsupported(what)) => {
            Err(format!("{what} is not supported on OpenCL devices (in '{}')", function.name))
        }
    }
}

/// Names something that SPIR-V or its drivers lack.
struct Unsupported(String);

fn unsupported<T>(what: impl Into<String>) -> Result<T, Unsupported> {
    Err(Unsupported(what.into()))
}

type Ids = SmallVec<[Id; 6]>;

struct Writer<'f> {
    function: &'f Function,
    out: Fragment,
    declared: FxHashMap<Declaration, Id>,
    /// The id of each value that has been defined or used so far.
    values: Vec<Option<Id>>,
    /// The variable of each slot.
    slots: Vec<Id>,
    /// The variables for [`Self::touch_variables`].
    touched: Vec<Id>,
}

impl Writer<'_> {
    fn write(&mut self) -> Result<(), Unsupported> {
        let function = self.function;
        self.check_types()?;
        let control = match function.inlining {
            Inlining::Allowed => FunctionControl::NONE,
            Inlining::Always => FunctionControl::INLINE,
            Inlining::Never => FunctionControl::DONT_INLINE,
        };
        let (result, ty) =
            (self.ty(self.out.ty.result), self.declare(Declaration::FunctionType(self.out.ty.clone())));
        self.op(Op::Function).id(result).id(Fragment::ID).word(control.bits()).id(ty);

        let params = self.params();
        if let Some(kernel) = &function.kernel {
            self.describe_kernel(kernel, &params)?;
        }
        self.op(Op::Label).id(control::label(Function::ENTRY));
        self.variables(&params);
        self.blocks()?;
        self.op(Op::FunctionEnd);
        let streams = [&self.out.strings, &self.out.names, &self.out.body];
        streams
            .into_iter()
            .try_for_each(Stream::check)
            .or_else(|_| unsupported("a switch or a name this large"))
    }

    fn check_types(&mut self) -> Result<(), Unsupported> {
        let function = self.function;
        if function.signature.named_params.is_some() {
            return unsupported("a variadic function");
        }
        if function.params().len() > MAX_PARAMS {
            return unsupported(format!("a function with more than {MAX_PARAMS} parameters"));
        }
        let values = function.blocks.iter().flat_map(|block| block.params.iter().chain(&block.insts));
        for ty in values.map(|&value| function[value].ty).chain([self.out.ty.result]) {
            match ty.scalar {
                Scalar::I128 => return unsupported("'__int128'"),
                Scalar::F80 => return unsupported("'long double'"),
                // Pointers to `half` need less.
                Scalar::F16 => self.require(Capability::Float16),
                _ => {}
            }
        }
        Ok(())
    }

    /// Declares the parameters. One that points to an aggregate is not yet its value's id.
    fn params(&mut self) -> Vec<Id> {
        let (params, types) = (self.function.params(), self.out.ty.params.clone());
        let declare = |(&param, data)| {
            let is_aggregate = matches!(data, Data::Pointer(_, Shape::Struct(..)));
            let id = if is_aggregate { self.fresh() } else { self.id(param) };
            let ty = self.data(data);
            self.op(Op::FunctionParameter).id(ty).id(id);
            id
        };
        params.iter().zip(types).map(declare).collect()
    }

    /// Declares the slots, and gives the values of aggregate parameters their byte pointers. A kernel works on
    /// copies, because drivers let all its work-items share the originals.
    fn variables(&mut self, params: &[Id]) {
        let function = self.function;
        self.slots = function.slots.iter().map(|slot| self.variable(slot.size, slot.align)).collect();
        let passed = function.signature.params.iter().rev().zip(function.params().iter().zip(params).rev());
        let mut aggregates = Vec::new();
        for (passing, (&value, &param)) in passed {
            if let Passing::Aggregate(aggregate) = passing {
                let copy = self.out.is_kernel.then(|| self.variable(aggregate.size.into(), aggregate.align));
                aggregates.push((aggregate, value, param, copy));
            }
        }
        // Unless it is told that a variable starts afresh, Intel's CPU driver fills it once for a whole
        // work-group, and so for one work-item of each vector.
        for variable in self.slots.clone().into_iter().chain(aggregates.iter().filter_map(|it| it.3)) {
            self.op(Op::LifetimeStart).id(variable).word(0);
        }
        if function.listed().any(|value| function[value].op.is_barrier()) {
            let written = aggregates.iter().filter(|it| !function.only_reads(it.1)).filter_map(|it| it.3);
            self.touched = self.slots.iter().copied().chain(written).collect();
            self.touch_variables();
        }
        for (aggregate, value, param, copy) in aggregates {
            self.define(value, Op::Bitcast).id(copy.unwrap_or(param));
            if copy.is_some() {
                self.decorate(param, Decoration::FuncParamAttr)
                    .word(FunctionParameterAttribute::ByVal as u32);
                self.decorate(param, Decoration::Alignment).word(aggregate.align);
                let source = self.temporary(Op::Bitcast, function[value].ty, &[param]);
                let (destination, size) =
                    (self.id(value), self.constant(Type::I64, aggregate.size.max(1).into()));
                self.copy([destination, source, size], ir::Access::aligned(aggregate.align));
            }
        }
    }

    /// Private memory. Variables must come first in the entry block.
    fn variable(&mut self, size: u64, align: u32) -> Id {
        let ty = self.data(Data::Pointer(StorageClass::Function, Shape::memory(size, align)));
        let variable = self.fresh();
        self.op(Op::Variable).id(ty).id(variable).word(StorageClass::Function as u32);
        self.decorate(variable, Decoration::Alignment).word(align);
        variable
    }

    /// States where `value` comes from, unless that is the `latest` point of its block.
    fn locate(&mut self, value: Value, latest: &mut Option<Point>) {
        let inst = &self.function[value];
        if let Some(location) = inst.origin.location()
            && !inst.op.is_free()
            && latest.replace(location.point) != Some(location.point)
        {
            self.out.lines.push((self.out.body.words.len(), location.point));
            self.op(Op::Line).words([0; 3]);
        }
    }

    fn fresh(&mut self) -> Id {
        self.out.id_count += 1;
        Id(self.out.id_count - 1)
    }

    fn declare(&mut self, declaration: Declaration) -> Id {
        *self.declared.entry(declaration).or_insert_with_key(|declaration| {
            self.out.declarations.push(declaration.clone());
            Id(DECLARED + self.out.declarations.len() as u32 - 1)
        })
    }

    fn require(&mut self, capability: Capability) {
        self.declare(Declaration::Capability(capability));
    }

    fn data(&mut self, data: Data) -> Id {
        self.declare(Declaration::Type(data))
    }

    fn ty(&mut self, ty: Type) -> Id {
        self.data(Data::of(ty))
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Id {
        self.declare(Declaration::Constant(ty, bits & ty.mask() as u64))
    }

    fn id(&mut self, value: Value) -> Id {
        if let Some(id) = self.values[value.index()] {
            return id;
        }
        let inst = &self.function[value];
        let id = match inst.op {
            ir::Op::Const(bits) => self.constant(inst.ty, bits as u64),
            ir::Op::Undef if matches!(inst.ty.scalar, ir::Scalar::Opaque(_)) => {
                self.declare(Declaration::Undefined(inst.ty))
            }
            // Intel's driver can drop a whole kernel that carries an `OpUndef` across barriers.
            ir::Op::Undef => self.constant(inst.ty, 0),
            _ => self.fresh(),
        };
        *self.values[value.index()].insert(id)
    }

    fn ids(&mut self, values: &[Value]) -> Ids {
        values.iter().map(|&value| self.id(value)).collect()
    }

    fn op(&mut self, op: Op) -> Instruction<'_> {
        self.out.body.op(op)
    }

    /// Starts the instruction that computes `value`.
    fn define(&mut self, value: Value, op: Op) -> Instruction<'_> {
        let (ty, id) = (self.ty(self.function[value].ty), self.id(value));
        self.op(op).id(ty).id(id)
    }

    /// An instruction whose result is no value of the IR.
    fn temporary(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let (ty, id) = (self.ty(ty), self.fresh());
        self.op(op).id(ty).id(id).ids(operands);
        id
    }

    fn decorate(&mut self, target: Id, decoration: Decoration) -> Instruction<'_> {
        self.out.decorations.op(Op::Decorate).id(target).word(decoration as u32)
    }
}
