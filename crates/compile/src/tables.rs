//! The data that describes a unit's device code to the runtime, laid out as its `abi` module declares it.

use std::mem::offset_of;

use kernc_intern::{Symbol, sym};
use kernc_ir::{self as ir, AddressSpace, Global, Passing, Relocation};
use kernc_runtime::abi::{self, Kernel, Module, Param, Variable};
use kernc_simt::Needs;

use crate::code::CpuKernelCode;
use crate::device::Part;
use crate::lanes::LaneCode;
use crate::names::written_name;
use crate::ptx;

/// The name of the unit's [`Module`].
pub(crate) fn module_symbol() -> Symbol {
    sym!("kernc.module")
}

/// A symbol, and a count of bytes from it.
type Address = (Symbol, usize);

/// A read-only global that grows at its end.
struct Table(Global);

impl Table {
    fn new(name: Symbol, bytes: Vec<u8>) -> Self {
        Self(Global::constant(name, AddressSpace::Generic, bytes, 8))
    }

    fn end(&self) -> Address {
        (self.0.name, self.0.bytes.len())
    }

    fn count<T>(&self) -> u64 {
        (self.0.bytes.len() / size_of::<T>()) as u64
    }

    /// Appends a zeroed `T`.
    fn add<T>(&mut self) -> Record<'_> {
        let start = self.0.bytes.len();
        self.0.bytes.resize(start + size_of::<T>(), 0);
        Record { global: &mut self.0, start }
    }

    fn add_c_string(&mut self, text: &[u8]) -> Address {
        let address = self.end();
        self.0.bytes.extend_from_slice(text);
        self.0.bytes.push(0);
        address
    }

    fn finish(mut self) -> Global {
        self.0.size = self.0.bytes.len() as u64;
        self.0.relocations.sort_by_key(|relocation| relocation.offset);
        self.0
    }
}

/// One struct in a table, whose fields are set by their offsets.
struct Record<'t> {
    global: &'t mut Global,
    start: usize,
}

impl Record<'_> {
    fn bytes(self, offset: usize, bytes: &[u8]) -> Self {
        self.global.bytes[self.start + offset..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    fn u32(self, offset: usize, value: u32) -> Self {
        self.bytes(offset, &value.to_le_bytes())
    }

    fn u64(self, offset: usize, value: u64) -> Self {
        self.bytes(offset, &value.to_le_bytes())
    }

    /// `None` leaves it null.
    fn pointer(self, offset: usize, address: impl Into<Option<Address>>) -> Self {
        let offset = (self.start + offset) as u64;
        let relocation = |(target, addend)| Relocation {
            offset,
            target,
            addend: addend as i64,
            space: AddressSpace::Generic,
        };
        self.global.relocations.extend(address.into().map(relocation));
        self
    }
}

/// A kernel's code for the devices that have drivers.
pub(crate) struct Images<'a> {
    pub spirv: &'a Part,
    pub ptx: &'a ptx::Part<'a>,
}

pub(crate) struct Tables {
    kernels: Table,
    params: Table,
    variables: Table,
    strings: Table,
    own_modules: Table,
    /// The local variables of all device functions. None has two frames on the host's stack at once.
    callee_stack_bytes: u64,
}

fn local_bytes(function: &ir::Function) -> u64 {
    function.slots.iter().map(|slot| slot.size + u64::from(slot.align)).sum()
}

impl Tables {
    pub fn new<'f>(callees: impl Iterator<Item = &'f ir::Function>) -> Self {
        let table = |name| Table::new(name, Vec::new());
        Self {
            kernels: table(sym!("kernc.kernels")),
            params: table(sym!("kernc.params")),
            variables: table(sym!("kernc.variables")),
            strings: table(sym!("kernc.strings")),
            own_modules: table(sym!("kernc.own_spirv")),
            callee_stack_bytes: callees.map(local_bytes).sum(),
        }
    }

    /// Makes room at once for what can be megabytes.
    pub fn reserve<'a>(&mut self, images: impl Iterator<Item = Images<'a>>) {
        let (mut spirv_bytes, mut ptx_bytes) = (0, 0);
        for Images { spirv, ptx } in images {
            spirv_bytes += if let Part::Own(bytes) = spirv { bytes.len() } else { 0 };
            ptx_bytes += if let ptx::Part::Own(text) = ptx { text.len() } else { 0 };
        }
        self.own_modules.0.bytes.reserve(spirv_bytes);
        // The names go there too.
        self.strings.0.bytes.reserve(ptx_bytes + ptx_bytes / 4);
    }

    /// Its stub has its name.
    pub fn add_kernel(
        &mut self,
        kernel: &ir::Function,
        has_stub: bool,
        Images { spirv, ptx }: Images,
        on_cpu: Result<&CpuKernelCode, &str>,
        on_lanes: Option<&LaneCode>,
    ) {
        let params = self.params.end();
        for param in &kernel.signature.params {
            let (size, align, is_pointer) = match (param, param.value_type()) {
                (Passing::Aggregate(aggregate), _) => (aggregate.size, aggregate.align, false),
                (_, scalar) => (scalar.size(), scalar.size(), scalar.address_space().is_some()),
            };
            self.params
                .add::<Param>()
                .u32(offset_of!(Param, size), size)
                .u32(offset_of!(Param, align), align)
                .u32(offset_of!(Param, is_pointer), is_pointer.into());
        }
        let (cpu_refusal, on_cpu) = (on_cpu.err(), on_cpu.ok());
        // Unless the CPU device's code says otherwise, PTX may use them.
        let needs = on_cpu.map_or(Needs { services: true, ..Needs::default() }, |it| it.needs);
        let needs = [
            (needs.services, abi::NEEDS_SERVICES),
            (needs.stacks, abi::NEEDS_STACKS),
            (needs.other_blocks, abi::NEEDS_OTHER_BLOCKS),
            (kernel.is_sanitized, abi::NEEDS_SANITIZER),
            (on_lanes.is_some_and(|it| it.needs_whole_groups), abi::NEEDS_WHOLE_GROUPS),
        ];
        let (own_module, spirv_refusal) = match spirv {
            Part::Own(bytes) => (&bytes[..], None),
            Part::Common => (&[][..], None),
            Part::Refused(reason) => (&[][..], Some(reason)),
        };
        let (own_ptx, ptx_refusal) = match *ptx {
            ptx::Part::Own(text) => (Some(text), None),
            ptx::Part::Common => (None, None),
            ptx::Part::Refused(reason) => (None, Some(reason)),
        };
        let ptx_name = kernc_ptx::identifier(kernel.name).to_string();
        let [own_ptx, ptx_name, ptx_refusal, cpu_refusal] =
            [own_ptx, Some(&ptx_name), ptx_refusal, cpu_refusal]
                .map(|text| text.map(|text| self.strings.add_c_string(text.as_bytes())));
        let max_threads = kernel.kernel.as_ref().and_then(|kernel| kernel.max_threads);
        self.kernels
            .add::<Kernel>()
            .pointer(offset_of!(Kernel, stub), has_stub.then_some((kernel.name, 0)))
            .pointer(offset_of!(Kernel, name), self.strings.add_c_string(kernel.name.as_bytes()))
            .pointer(
                offset_of!(Kernel, spirv_refusal),
                spirv_refusal.map(|why| self.strings.add_c_string(why.as_bytes())),
            )
            .pointer(offset_of!(Kernel, spirv), self.own_modules.end())
            .u64(offset_of!(Kernel, spirv_words), (own_module.len() / size_of::<u32>()) as u64)
            .pointer(offset_of!(Kernel, ptx), own_ptx)
            .pointer(offset_of!(Kernel, ptx_name), ptx_name)
            .pointer(offset_of!(Kernel, ptx_refusal), ptx_refusal)
            .pointer(offset_of!(Kernel, cpu_refusal), cpu_refusal)
            .pointer(offset_of!(Kernel, run_block), (kernc_simt::cpu_symbol(kernel.name), 0))
            .pointer(offset_of!(Kernel, run_lanes), on_lanes.map(|it| (it.code.name, 0)))
            .u64(offset_of!(Kernel, lane_frame_bytes), on_lanes.map_or(0, |it| it.frame_bytes))
            .pointer(offset_of!(Kernel, params), params)
            .u64(offset_of!(Kernel, param_count), kernel.signature.params.len() as u64)
            .u64(offset_of!(Kernel, static_shared_bytes), on_cpu.map_or(0, |it| it.static_shared_bytes))
            .u64(offset_of!(Kernel, frame_bytes), on_cpu.map_or(0, |it| it.frame_bytes))
            .u64(offset_of!(Kernel, stack_bytes), local_bytes(kernel) + self.callee_stack_bytes)
            .u64(offset_of!(Kernel, needs), needs.iter().filter(|(has, _)| *has).map(|(_, bit)| bit).sum())
            .u64(offset_of!(Kernel, max_threads), max_threads.unwrap_or(0).into());
        self.own_modules.0.bytes.extend_from_slice(own_module);
    }

    /// Its stand-in has its name.
    pub fn add_variable(&mut self, variable: &Global, has_shadow: bool) {
        self.variables
            .add::<Variable>()
            .pointer(offset_of!(Variable, shadow), has_shadow.then_some((variable.name, 0)))
            .pointer(
                offset_of!(Variable, name),
                self.strings.add_c_string(written_name(variable.name).as_bytes()),
            )
            .pointer(
                offset_of!(Variable, ptx_name),
                self.strings.add_c_string(kernc_ptx::identifier(variable.name).to_string().as_bytes()),
            )
            .pointer(offset_of!(Variable, on_cpu), (kernc_simt::cpu_symbol(variable.name), 0))
            .u64(offset_of!(Variable, size), variable.size);
    }

    pub fn finish(mut self, spirv: Vec<u8>, ptx: Option<&str>) -> [Global; 7] {
        let spirv = Table::new(sym!("kernc.spirv"), spirv);
        let mut module = Table::new(module_symbol(), Vec::new());
        module
            .add::<Module>()
            .pointer(offset_of!(Module, spirv), (spirv.0.name, 0))
            .u64(offset_of!(Module, spirv_words), spirv.count::<u32>())
            .pointer(offset_of!(Module, ptx), ptx.map(|text| self.strings.add_c_string(text.as_bytes())))
            .pointer(offset_of!(Module, kernels), (self.kernels.0.name, 0))
            .u64(offset_of!(Module, kernel_count), self.kernels.count::<Kernel>())
            .pointer(offset_of!(Module, variables), (self.variables.0.name, 0))
            .u64(offset_of!(Module, variable_count), self.variables.count::<Variable>());
        [module, self.kernels, self.params, self.variables, self.strings, self.own_modules, spirv]
            .map(Table::finish)
    }
}
