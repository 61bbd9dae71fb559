//! The query for a kernel's second version on the CPU device, which runs eight threads at once.

use kernc_ir::passes::{self, Goal};
use kernc_native::{Code, LANES};
use kernc_runtime::abi;
use kernc_simt as simt;
use kernc_source::{Db, Side};

use crate::code::Body;
use crate::definitions::{self, CUDA_DEVICE_LEVEL, math, optimize};
use crate::work;

/// A kernel of more instructions would take too long to compile twice.
const MAX_INSTS: usize = 40_000;

const _: () = assert!(LANES == abi::LANES);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct LaneCode {
    pub code: Code,
    pub frame_bytes: u64,
    pub needs_whole_groups: bool,
}

/// An error says why the kernel has no such version, which is no fault.
#[salsa::tracked]
pub(crate) fn cpu_lane_code(db: &dyn Db, kernel: Body, _: ()) -> Result<LaneCode, String> {
    if matches!(kernel, Body::Written(function) if definitions::options(db, function).has_scalar_kernels)
        || kernel.ir(db, Side::Device)?.has_marks()
    {
        return Err("the options forbid it".into());
    }
    let mut body = kernel.ir(db, Side::Device)?.clone();
    let _work = (work::begin(body.name), tracing::info_span!("cpu_lane_code").entered());
    let check_size = |count| if count > MAX_INSTS { Err("the kernel is too long") } else { Ok(()) };
    check_size(body.insts.len())?;
    passes::tune(&mut body, Goal::CpuDevice);
    let body = math::expand(db, &body, math::Target::Vector);
    let simt::CpuKernel { mut function, frame_bytes, needs_whole_groups, updates, .. } =
        simt::for_cpu_lanes(&body, &|name| kernel.shared_variable(db, name), LANES)?;
    check_size(function.insts.len() / 2)?;
    optimize(&mut function, CUDA_DEVICE_LEVEL, "adapting a kernel to the CPU's lanes");
    simt::unify_latches(&mut function);
    let code = kernc_native::compile_lanes(&function, |mut helper| {
        updates.complete_helper(&mut helper);
        optimize(&mut helper, 0, "making a helper");
        kernc_native::compile(&helper, 0)
    })?;
    Ok(LaneCode { code, frame_bytes, needs_whole_groups })
}
