//! Puts the source functions of `kernc/math` in place of the math operations that a target lacks.
//!
//! Each file there is a unit of its own, which is read when a function first needs it. So a program pays
//! for the functions that it uses alone, and the passes before this see each as one operation.

use std::borrow::Cow;
use std::path::Path;

use kernc_intern::Symbol;
use kernc_ir::passes::{self, Policy};
use kernc_ir::{
    self as ir, BinaryOp, Builder, Conversion, Flags, Inlining, Intrinsic, Op, Signature, Type, Value,
};
use kernc_lower::function_symbol;
use kernc_sema as sema;
use kernc_source::{Db, Dialect, Language, MacroFlag, Options, OptionsData, Side, Unit};

use super::{CUDA_DEVICE_LEVEL, final_ir, optimize, ptx_ir};

/// Each lacks all that those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Target {
    /// Whichever it will be. None has CUDA's own functions.
    Any,
    /// The CPU device's scalar code. It has no `fma` instruction, so it keeps the C library's functions,
    /// unless those are outside CUDA's bounds.
    Scalar,
    /// The CPU device's vector code, which would have to call the C library lane by lane.
    Vector,
    Ptx,
    /// With `-ftz=true`.
    FlushingPtx,
}

/// A file, the first target that needs these of its functions, and their names. `_f64` leaves out `float`.
#[rustfmt::skip]
const LIBRARY: &[(&str, Target, &str)] = &[
    ("exponential.h", Target::Scalar, "exp10_f64 cosh_f64 tanh_f64"),
    ("exponential.h", Target::Vector, "exp exp2 exp10 expm1 sinh cosh tanh"),
    ("logarithm.h", Target::Scalar, "log10_f64"),
    ("logarithm.h", Target::Vector, "log log2 log10 log1p asinh acosh atanh"),
    ("power.h", Target::Vector, "pow"),
    ("trigonometric.h", Target::Vector, "sin cos tan sinpi cospi"),
    ("arc.h", Target::Vector, "asin acos atan atan2"),
    ("root.h", Target::Any, "rcbrt rhypot norm3d rnorm3d norm4d rnorm4d"),
    ("root.h", Target::Scalar, "cbrt_f64"),
    ("root.h", Target::Vector, "cbrt hypot"),
    ("root.h", Target::Ptx, "rsqrt"),
    ("error.h", Target::Any, "erfinv erfcinv erfcx normcdf normcdfinv"),
    ("error.h", Target::Vector, "erf erfc"),
    ("gamma.h", Target::Scalar, "lgamma tgamma"),
    ("bessel.h", Target::Any, "j0 j1 jn y0 y1 yn cyl_bessel_i0 cyl_bessel_i1"),
    ("exact.h", Target::Vector, "round fdim ldexp"),
    ("exact.h", Target::Ptx, "frexp modf ilogb logb nextafter fmod remainder remquo"),
];

/// The operations on `double` that remain in PTX after [`expand`], on the long and rare way for a huge angle.
const HUGE_ANGLES: [&str; 3] = ["sin", "cos", "tan"];

/// What `--use_fast_math` turns into its intrinsic.
const APPROXIMATED: &str = "exp exp10 log log2 log10 sin cos tan tanh pow";

/// The name of a scalar math operation, and the type of its floating-point arguments.
fn operation(function: &ir::Function, value: Value) -> Option<(&'static str, Type)> {
    let inst = &function[value];
    let name = match inst.op {
        Op::Intrinsic(Intrinsic::Math(name) | Intrinsic::MathInMemory(name, _)) => name.as_str(),
        Op::Binary(BinaryOp::FDiv) if inst.flags.contains(Flags::APPROXIMATE) => "divide",
        _ => return None,
    };
    let ty = inst.args.iter().map(|&arg| function[arg].ty).find(|ty| ty.is_float())?;
    (ty == Type::F32 || ty == Type::F64).then_some((name, ty))
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// The file and the function in it that `target` needs for an operation, if any.
fn replacement(name: &str, ty: Type, flags: Flags, target: Target) -> Option<(&'static str, Symbol)> {
    let entry = format!("{name}_f{}", ty.bits());
    if target >= Target::Ptx && flags.contains(Flags::APPROXIMATE) {
        let prefix = if target == Target::FlushingPtx { "flushing" } else { "approx" };
        return Some(("approximate.h", Symbol::new(&format!("{prefix}_{entry}"))));
    }
    let is_listed = |names| is_among(names, name) || is_among(names, &entry);
    let &(file, ..) = LIBRARY.iter().find(|&&(_, first, names)| first <= target && is_listed(names))?;
    Some((file, Symbol::new(&entry)))
}

/// What is done to a CUDA function before its target is known.
pub(crate) fn prepare(db: &dyn Db, function: &mut ir::Function, is_fast: bool) {
    if is_fast {
        approximate(function);
    }
    if let Cow::Owned(expanded) = expand(db, function, Target::Any) {
        *function = expanded;
    }
}

fn approximate(function: &mut ir::Function) {
    for value in function.listed().collect::<Vec<_>>() {
        if matches!(operation(function, value), Some((name, Type::F32)) if is_among(APPROXIMATED, name)) {
            function[value].flags |= Flags::APPROXIMATE;
        }
    }
}

/// A CUDA function without the math operations that `target` lacks.
pub(crate) fn expand<'f>(db: &dyn Db, function: &'f ir::Function, target: Target) -> Cow<'f, ir::Function> {
    let mut expanded = Cow::Borrowed(function);
    let mut callees: Vec<&ir::Function> = Vec::new();
    for value in function.listed() {
        let Some((name, ty)) = operation(function, value) else { continue };
        if let Some((file, entry)) = replacement(name, ty, function[value].flags, target) {
            let callee = library_function(db, file, entry, target);
            expanded.to_mut()[value].op = Op::Call(callee.name, Box::new(callee.signature.clone()));
            if !callees.iter().any(|known| known.name == callee.name) {
                callees.push(callee);
            }
        }
    }
    if !callees.is_empty() {
        let _span = tracing::info_span!("math").entered();
        let mut callee = |name| callees.iter().copied().find(|known| known.name == name);
        let function = expanded.to_mut();
        pass_generic_pointers(function, |name| callee(name).is_some());
        passes::inline(function, &mut callee, Policy::Small);
        optimize(function, CUDA_DEVICE_LEVEL, "expanding math");
    }
    expanded
}

/// Makes calls of the [`HUGE_ANGLES`]. This comes after the passes, to which a call would write all memory.
pub(crate) fn call_for_huge_angles(db: &dyn Db, function: &mut ir::Function) {
    for value in function.listed().collect::<Vec<_>>() {
        if let Some((name, Type::F64)) = operation(function, value)
            && HUGE_ANGLES.contains(&name)
        {
            let callee = function_symbol(db, for_huge_angle(db, name));
            function[value].op = Op::Call(callee, Box::new(Signature::plain([Type::F64], Type::F64)));
        }
    }
}

/// The function that such a call names.
pub(crate) fn huge_angle_callee(db: &dyn Db, name: Symbol) -> Option<sema::Function> {
    HUGE_ANGLES.into_iter().map(|it| for_huge_angle(db, it)).find(|&it| function_symbol(db, it) == name)
}

fn for_huge_angle(db: &dyn Db, operation: &str) -> sema::Function {
    source_function(db, "trigonometric.h", Symbol::new(&format!("__kernc_huge_{operation}")))
}

/// An operation writes its second result to a slot, but source code has only generic pointers.
fn pass_generic_pointers(function: &mut ir::Function, mut is_library: impl FnMut(Symbol) -> bool) {
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        let mut builder = Builder::at(function, block);
        for value in insts {
            let inst = &builder.function[value];
            if let (&Op::Call(name, _), Some(&last)) = (&inst.op, inst.args.last())
                && builder.ty(last).address_space().is_some()
                && is_library(name)
            {
                let index = inst.args.len() - 1;
                builder.function[value].args[index] =
                    builder.convert(Conversion::AddressSpace, last, Type::PTR);
            }
            builder.keep(value);
        }
    }
}

/// The operations that are left in it are the target's own, even one of its own name.
#[salsa::tracked]
fn library_function(db: &dyn Db, file: &'static str, entry: Symbol, target: Target) -> ir::Function {
    let function = source_function(db, file, entry);
    let body = if target >= Target::Ptx {
        ptx_ir(db, function)
    } else {
        final_ir(db, function, Side::Device).cloned()
    };
    ir::Function { inlining: Inlining::Always, ..body.expect("the library has no errors") }
}

fn source_function(db: &dyn Db, file: &str, entry: Symbol) -> sema::Function {
    let mut options = OptionsData::new(Dialect::new(Language::Cuda));
    options.contracts = false;
    options.warnings.are_hidden = true;
    options.standard_dirs.push(kernc_headers::DIR.into());
    // The guard keeps out the implicit header.
    options.macros.push(MacroFlag::Define("__CUDA_RUNTIME_H__".into()));
    let path = Path::new(kernc_headers::DIR).join("kernc/math").join(file);
    let unit = Unit::new(db.file(&path, true), Options::intern(options));
    sema::exported_function(db, unit, entry).expect("the file defines what the table says")
}
