//! The queries that take one function through a back end. An error says what it does not support.

use std::borrow::Cow;
use std::cmp::Reverse;

use kernc_intern::Symbol;
use kernc_ir::{self as ir, Global};
use kernc_native::Code;
use kernc_sema::{self as sema, Function};
use kernc_simt::{self as simt, CpuKernel};
use kernc_source::{Database, Db, DebugLevel, Side, Unit};
use kernc_spirv::Fragment;

use crate::definitions::{
    self, CUDA_DEVICE_LEVEL, final_ir, inlined, lowered, lowered_variable, math, optimize,
};
use crate::join::Joined;
use crate::lanes::cpu_lane_code;
use crate::module::is_exported;
use crate::ptx::{has_inline_ptx, kernel_ptx};
use crate::{Workers, work};

/// Where a back end's input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    Written(Function),
    /// Made from several: relocatable device code in a link, or a kernel with its callees in it.
    Joined(Joined),
}

impl Body {
    pub fn ir(self, db: &dyn Db, side: Side) -> Result<&ir::Function, String> {
        match self {
            Body::Written(function) => final_ir(db, function, side),
            Body::Joined(joined) => Ok(&joined.data().function),
        }
    }

    /// The device IR for SPIR-V and PTX, which no debugger steps through.
    pub fn gpu_ir(self, db: &dyn Db) -> Result<Cow<'_, ir::Function>, String> {
        Ok(self.for_gpu(db, Cow::Borrowed(self.portable_ir(db)?)))
    }

    /// The device IR, unless it is for the CPU device alone.
    pub fn portable_ir(self, db: &dyn Db) -> Result<&ir::Function, String> {
        let body = self.ir(db, Side::Device)?;
        if body.is_sanitized { Err("--sanitize is for the CPU device alone".into()) } else { Ok(body) }
    }

    /// Takes out of its device IR the marks, and the locations unless an option wants them there.
    pub fn for_gpu<'f>(self, db: &dyn Db, mut body: Cow<'f, ir::Function>) -> Cow<'f, ir::Function> {
        if body.has_marks() {
            body.to_mut().remove_marks();
            optimize(body.to_mut(), CUDA_DEVICE_LEVEL, "removing marks");
        }
        if let Body::Written(function) = self
            && let options = definitions::options(db, function)
            && options.debug_level(Side::Device) > DebugLevel::None
            && !options.has_gpu_lines()
        {
            body.to_mut().insts.iter_mut().for_each(|inst| inst.origin = ir::Origin::default());
        }
        body
    }

    pub fn opt_level(self, db: &dyn Db, side: Side) -> u8 {
        match self {
            Body::Written(function) => definitions::opt_level(db, function, side),
            Body::Joined(_) => CUDA_DEVICE_LEVEL,
        }
    }

    pub fn calls_through_pointers(self, db: &dyn Db) -> bool {
        match self {
            Body::Written(function) => inlined(db, function, Side::Device).calls_through_pointers,
            Body::Joined(joined) => simt::calls_through_pointers(&joined.data().function),
        }
    }

    pub fn has_inline_ptx(self, db: &dyn Db) -> bool {
        match self {
            Body::Written(function) => inlined(db, function, Side::Device).has_inline_ptx,
            Body::Joined(joined) => has_inline_ptx(&joined.data().function),
        }
    }

    fn is_cuda(self, db: &dyn Db) -> bool {
        match self {
            Body::Written(function) => definitions::options(db, function).dialect.is_cuda(),
            Body::Joined(_) => true,
        }
    }

    /// One of the `__shared__` variables that it uses.
    pub fn shared_variable(self, db: &dyn Db, name: Symbol) -> Option<&Global> {
        match self {
            Body::Written(function) => {
                let shared = &inlined(db, function, Side::Device).shared;
                let &(_, variable) = shared.iter().find(|(known, _)| *known == name)?;
                lowered_variable(db, variable, Side::Device).as_ref().map(|lowered| &lowered.definition)
            }
            Body::Joined(joined) => joined.data().shared.iter().find(|global| global.name == name),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SpirvCode {
    pub fragment: Fragment,
    /// Work-group memory that only the SPIR-V form needs.
    pub globals: Vec<Global>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct CpuKernelCode {
    pub code: Code,
    pub static_shared_bytes: u64,
    pub frame_bytes: u64,
    pub needs: simt::Needs,
}

type Query = fn(&dyn Db, Function);

/// A kernel's back ends, the slowest first.
const KERNEL_QUERIES: &[Query] = &[
    |db, it| _ = as_written(db, it).map(|it| cpu_kernel_code(db, it, ())),
    |db, it| _ = kernel_ptx(db, Body::Written(it), definitions::options(db, it).ptx),
    |db, it| _ = as_written(db, it).map(|it| cpu_lane_code(db, it, ())),
    KERNEL_SPIRV,
];
const KERNEL_SPIRV: Query = |db, it| _ = as_written(db, it).map(|it| kernel_spirv(db, it, ()));

/// Runs the unit's queries on several threads, so that assembly finds their results.
pub(crate) fn warm(db: &Database, workers: &Workers, unit: Unit, with_native_code: bool) {
    let _span = tracing::info_span!("generate").entered();
    let mut functions = sema::program(db, unit).functions.clone();
    if !workers.is_warm() {
        // A long function that came last would leave the other threads idle.
        functions.sort_by_cached_key(|&(function, side)| {
            let has_body = sema::function_info(db, function).target.has_body_on(side);
            Reverse(if has_body { sema::body(db, function, side).exprs.len() } else { 0 })
        });
    }
    let mut tasks: Vec<(usize, Query, Function)> = Vec::new();
    for (function, side) in functions {
        let queries = queries(db, unit, function, side, with_native_code).iter().enumerate();
        tasks.extend(queries.map(|(rank, &query)| (rank, query, function)));
    }
    // Two threads that began on one kernel would wait for each other's IR.
    tasks.sort_by_key(|&(rank, ..)| rank);
    workers.map_large(db, &tasks, |db, &(_, query, function)| query(db, function));
}

fn queries(
    db: &dyn Db,
    unit: Unit,
    function: Function,
    side: Side,
    with_native_code: bool,
) -> &'static [Query] {
    const ONLY_IR: &[Query] = &[|db, it| _ = lowered(db, it, Side::Device)];
    let info = || sema::function_info(db, function);
    match side {
        Side::Host if with_native_code => &[|db, it| _ = host_code(db, Body::Written(it), ())],
        Side::Host => &[],
        _ if unit.options.is_relocatable => ONLY_IR,
        _ if info().kernel.is_some() && with_native_code => KERNEL_QUERIES,
        _ if info().kernel.is_some() => &[KERNEL_SPIRV],
        _ if is_exported(unit, side, info().linkage) => {
            &[|db, it| _ = function_spirv(db, Body::Written(it), ())]
        }
        _ => ONLY_IR,
    }
}

/// The kernel, unless it is sure to be replaced by one with its callees in it.
fn as_written(db: &dyn Db, kernel: Function) -> Option<Body> {
    Some(Body::Written(kernel)).filter(|body| !body.calls_through_pointers(db))
}

/// A host function, or a kernel's stub.
#[salsa::tracked]
pub(crate) fn host_code(db: &dyn Db, function: Body, _: ()) -> Result<Code, String> {
    let body = function.ir(db, Side::Host)?;
    let _work = (work::begin(body.name), tracing::info_span!("host_code").entered());
    kernc_native::compile(body, function.opt_level(db, Side::Host))
}

#[salsa::tracked]
pub(crate) fn kernel_spirv(db: &dyn Db, kernel: Body, _: ()) -> Result<SpirvCode, String> {
    let body = &*kernel.gpu_ir(db)?;
    let _work = (work::begin(body.name), tracing::info_span!("kernel_spirv").entered());
    if !kernel.is_cuda(db) {
        return Ok(SpirvCode { fragment: kernc_spirv::compile(body)?, globals: Vec::new() });
    }
    let mut adapted = simt::for_opencl(body)?;
    optimize(&mut adapted.function, CUDA_DEVICE_LEVEL, "adapting a kernel to OpenCL");
    ir::passes::tune(&mut adapted.function, ir::passes::Goal::Driver);
    Ok(SpirvCode { fragment: kernc_spirv::compile(&adapted.function)?, globals: adapted.globals })
}

/// A device function that is still called, or is exported.
#[salsa::tracked]
pub(crate) fn function_spirv(db: &dyn Db, function: Body, _: ()) -> Result<SpirvCode, String> {
    let body = &*function.gpu_ir(db)?;
    let _work = (work::begin(body.name), tracing::info_span!("function_spirv").entered());
    Ok(SpirvCode { fragment: kernc_spirv::compile(body)?, globals: Vec::new() })
}

#[salsa::tracked]
pub(crate) fn cpu_kernel_code(db: &dyn Db, kernel: Body, _: ()) -> Result<CpuKernelCode, String> {
    let body = kernel.ir(db, Side::Device)?;
    let _work = (work::begin(body.name), tracing::info_span!("cpu_kernel_code").entered());
    let CpuKernel { function, static_shared_bytes, frame_bytes, needs, .. } = cpu_kernel(db, kernel, body)?;
    Ok(CpuKernelCode {
        code: kernc_native::compile(&function, CUDA_DEVICE_LEVEL)?,
        static_shared_bytes,
        frame_bytes,
        needs,
    })
}

/// A device function that is still called.
#[salsa::tracked]
pub(crate) fn cpu_function_code(db: &dyn Db, function: Body, _: ()) -> Result<Code, String> {
    let body = function.ir(db, Side::Device)?;
    let _work = (work::begin(body.name), tracing::info_span!("cpu_function_code").entered());
    kernc_native::compile(&cpu_function(db, body), CUDA_DEVICE_LEVEL)
}

/// The function that runs one block of `kernel`, whose IR is `body`.
pub(crate) fn cpu_kernel(db: &dyn Db, kernel: Body, body: &ir::Function) -> Result<CpuKernel, String> {
    let body = math::expand(db, body, math::Target::Scalar);
    let mut kernel = simt::for_cpu(&body, &|name| kernel.shared_variable(db, name))?;
    optimize(&mut kernel.function, CUDA_DEVICE_LEVEL, "adapting a kernel to the CPU");
    Ok(kernel)
}

pub(crate) fn cpu_function(db: &dyn Db, body: &ir::Function) -> ir::Function {
    let mut function = simt::cpu_function(&math::expand(db, body, math::Target::Scalar));
    optimize(&mut function, CUDA_DEVICE_LEVEL, "adapting a function to the CPU");
    function
}
