//! The queries that give a function's or a variable's IR.
//!
//! A function finds what it refers to through its own body, never through a table of the unit:
//! such a table would change with any edit, and take every function with it.

pub(crate) mod math;

use kernc_intern::Symbol;
use kernc_ir::passes::{self, Goal, Policy};
use kernc_ir::{self as ir, Global};
use kernc_lower::{self as lower, Lowered};
use kernc_sema::{self as sema, Addressable, Function, Site, Storage, Variable};
use kernc_source::{Db, Options, Side};
use rustc_hash::FxHashMap;

use crate::work;

/// As in nvcc, `-O` is for the host alone.
pub(crate) const CUDA_DEVICE_LEVEL: u8 = 2;

/// Enough for a recursion over the bits of a number.
const MAX_UNFOLDINGS: usize = 64;
/// A recursion that branches soon has more.
const MAX_UNFOLDED_CALLS: usize = 16;

/// A function that is optimized on its own.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub lowered: Lowered<ir::Function>,
    /// The defined functions that it may inline.
    callees: Vec<(Symbol, Function)>,
    /// The `__shared__` variables that it uses.
    shared: Vec<(Symbol, Variable)>,
    /// The `__constant__` ones.
    constants: Vec<Symbol>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Inlined {
    /// `None` if it is still as lowered.
    function: Option<ir::Function>,
    /// The functions and globals that it still refers to.
    pub references: Vec<Symbol>,
    pub calls_through_pointers: bool,
    pub has_inline_ptx: bool,
    /// The `__shared__` variables of it and its callees.
    pub shared: Vec<(Symbol, Variable)>,
    /// The `__constant__` ones.
    pub constants: Vec<Symbol>,
    /// Whether PTX gets other code.
    tests_target: bool,
    refusal: Option<String>,
}

pub(crate) fn options(db: &dyn Db, function: Function) -> Options {
    sema::function_info(db, function).site.options()
}

pub(crate) fn opt_level(db: &dyn Db, function: Function, side: Side) -> u8 {
    let options = options(db, function);
    if side == Side::Device && options.dialect.is_cuda() { CUDA_DEVICE_LEVEL } else { options.opt_level }
}

fn inlining_policy(db: &dyn Db, function: Function, side: Side) -> Option<Policy> {
    let is_kernel = sema::function_info(db, function).kernel.is_some();
    if side == Side::Device && options(db, function).is_relocatable {
        // The link inlines it, once every callee is known.
        None
    } else if side == Side::Device && (is_kernel || options(db, function).dialect.is_cuda()) {
        Some(Policy::Everything)
    } else {
        (opt_level(db, function, side) > 0).then_some(Policy::Small)
    }
}

/// What will run a function, if that is one kind of machine. Each back end tunes CUDA's device code itself.
fn goal(db: &dyn Db, function: Function, side: Side) -> Option<Goal> {
    match side {
        _ if opt_level(db, function, side) == 0 => None,
        Side::Host => Some(Goal::Host),
        Side::Device => options(db, function).dialect.is_opencl().then_some(Goal::Driver),
    }
}

#[salsa::tracked]
pub(crate) fn lowered(db: &dyn Db, function: Function, side: Side) -> Result<Definition, (Site, String)> {
    let _work = work::begin(lower::function_symbol(db, function));
    let mut lowered = lower::lower_function(db, function, side)?;
    optimize(&mut lowered.definition, opt_level(db, function, side), "lowering");
    if options(db, function).dialect.is_cuda() {
        math::prepare(db, &mut lowered.definition, side == Side::Device && options(db, function).fast_math);
    }

    let mut definition =
        Definition { lowered, callees: Vec::new(), shared: Vec::new(), constants: Vec::new() };
    let is_stub = !sema::function_info(db, function).target.has_body_on(side);
    if is_stub || (side == Side::Host && inlining_policy(db, function, side).is_none()) {
        return Ok(definition);
    }
    for &(used, _) in &sema::body(db, function, side).uses {
        match used {
            Addressable::Function(callee) => {
                let info = sema::function_info(db, callee);
                if info.is_defined && info.target.has_body_on(side) {
                    definition.callees.push((lower::function_symbol(db, callee), callee));
                }
            }
            Addressable::Variable(variable)
                if sema::variable_info(db, variable).storage == Storage::Shared =>
            {
                definition.shared.push((lower::variable_symbol(db, variable), variable));
            }
            Addressable::Variable(variable) if sema::is_in_constant_bank(db, variable) => {
                definition.constants.push(lower::variable_symbol(db, variable));
            }
            Addressable::Variable(_) | Addressable::Literal(_) => {}
        }
    }
    Ok(definition)
}

#[salsa::tracked]
pub(crate) fn inlined(db: &dyn Db, function: Function, side: Side) -> Inlined {
    take_in_callees(db, function, side, false)
}

/// It reads its callees as lowered, so recursion makes no cycle of queries.
fn take_in_callees(db: &dyn Db, function: Function, side: Side, is_ptx: bool) -> Inlined {
    let Ok(own) = lowered(db, function, side) else { return Inlined::default() };
    let _work = work::begin(own.lowered.definition.name);
    let (mut shared, mut constants, mut tests_target) = (own.shared.clone(), own.constants.clone(), false);
    let policy =
        inlining_policy(db, function, side).filter(|_| side == Side::Device || !own.callees.is_empty());
    let mut refusal = None;
    let mut changed = policy.and_then(|policy| {
        let mut known: FxHashMap<Symbol, Function> = own.callees.iter().copied().collect();
        let mut bodies = FxHashMap::default();
        let mut callee = |name| {
            let callee = *known.get(&name)?;
            *bodies.entry(name).or_insert_with(|| {
                let callee = lowered(db, callee, side).as_ref().ok()?;
                known.extend(callee.callees.iter().copied());
                shared.extend_from_slice(&callee.shared);
                constants.extend_from_slice(&callee.constants);
                Some(&callee.lowered.definition)
            })
        };
        let mut round = |body: &mut ir::Function| {
            let has_inlined = passes::inline(body, &mut callee, policy);
            if has_inlined
                && policy == Policy::Everything
                && let Err(why) = passes::check_inlined_size(body)
            {
                refusal = Some(why);
                return false;
            }
            let has_tested = body.resolve_target(is_ptx);
            tests_target |= has_tested;
            (has_inlined || has_tested)
                .then(|| optimize(body, opt_level(db, function, side), "inlining"))
                .is_some()
        };
        let mut body = own.lowered.definition.clone();
        round(&mut body).then(|| {
            for _ in 0..MAX_UNFOLDINGS {
                if policy != Policy::Everything || !should_unfold(&body) || !round(&mut body) {
                    break;
                }
            }
            body
        })
    });
    if refusal.is_some() {
        return Inlined { refusal, ..Inlined::default() };
    }
    if let Some(goal) = goal(db, function, side) {
        passes::tune(changed.get_or_insert_with(|| own.lowered.definition.clone()), goal);
    }
    let body = changed.as_ref().unwrap_or(&own.lowered.definition);
    let is_device = side == Side::Device;
    Inlined {
        references: body.referenced_symbols(),
        calls_through_pointers: is_device && kernc_simt::calls_through_pointers(body),
        has_inline_ptx: is_device && crate::ptx::has_inline_ptx(body),
        function: changed,
        shared,
        constants,
        tests_target,
        refusal,
    }
}

/// Like [`final_ir`], for PTX.
pub(crate) fn ptx_ir(db: &dyn Db, function: Function) -> Result<ir::Function, String> {
    let differs = inlined(db, function, Side::Device).tests_target;
    match differs.then(|| take_in_callees(db, function, Side::Device, true)) {
        Some(Inlined { refusal: Some(why), .. }) => Err(why),
        Some(Inlined { function: Some(own), .. }) => Ok(own),
        _ => final_ir(db, function, Side::Device).cloned(),
    }
}

/// Whether all calls that inlining has left, which are mostly recursive, have constant arguments alone.
/// More inlining may then end the recursion, which is slow on a device.
fn should_unfold(body: &ir::Function) -> bool {
    let calls = body.listed().map(|value| &body[value]).filter(|inst| matches!(inst.op, ir::Op::Call(..)));
    let calls: Vec<_> = calls.take(MAX_UNFOLDED_CALLS + 1).collect();
    (1..=MAX_UNFOLDED_CALLS).contains(&calls.len())
        && calls.iter().flat_map(|call| &call.args).all(|&arg| body.constant(arg).is_some())
}

/// The IR that back ends take, unless the function cannot be lowered.
pub(crate) fn final_ir(db: &dyn Db, function: Function, side: Side) -> Result<&ir::Function, String> {
    match inlined(db, function, side) {
        Inlined { refusal: Some(why), .. } => Err(why.clone()),
        Inlined { function: Some(inlined), .. } => Ok(inlined),
        _ => lowered(db, function, side)
            .as_ref()
            .map(|own| &own.lowered.definition)
            .map_err(|(_, why)| why.clone()),
    }
}

#[salsa::tracked]
pub(crate) fn lowered_variable(db: &dyn Db, variable: Variable, side: Side) -> Option<Lowered<Global>> {
    let _work = work::begin(lower::variable_symbol(db, variable));
    lower::lower_variable(db, variable, side)
}

/// Optimizes what the phase named `after` gave.
pub(crate) fn optimize(function: &mut ir::Function, level: u8, after: &str) {
    ir::verify_after(after, function);
    passes::optimize(function, level);
}
