//! Reshapes CUDA kernels for devices that are not NVIDIA GPUs, from IR to IR.
//!
//! The input is a kernel into which everything that [needs it](kernc_ir::Function::needs_kernel) is
//! inlined, or [taken](CallGraph::take_in_callees). The output follows the runtime's `abi.rs`, and should
//! go through `passes::optimize`: where a transform would have to rebuild SSA form, it uses slots and leaves
//! that to promotion.

mod call_graph;
mod calls;
mod cell;
mod cpu;
mod dispatch;
mod emit;
mod flow;
mod leader;
mod lockstep;
mod opencl;
mod prepare;
mod rename;
mod rewrite;
mod sanitize;
mod services;
mod spin;
mod split;
mod uniform;
mod wait;
mod warp;

pub use call_graph::{CallGraph, calls_through_pointers, reach};
pub use cpu::{CpuKernel, for_cpu, for_cpu_lanes, unify_latches};
pub use opencl::{OpenClKernel, for_opencl};
pub use rename::{cpu_function, cpu_global, cpu_symbol, lanes_symbol};
pub use sanitize::report_text;
pub use services::Needs;
