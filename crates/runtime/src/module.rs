//! Safe views of the tables that a compiled object registers.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::ops::Deref;
use std::slice;

use crate::abi;

#[derive(Clone, Copy)]
pub struct Module(&'static abi::Module);

#[derive(Clone, Copy)]
pub struct Kernel {
    pub module: Module,
    table: &'static abi::Kernel,
}

#[derive(Clone, Copy)]
pub struct Variable(&'static abi::Variable);

// SAFETY: the tables never change.
unsafe impl Send for Module {}
// SAFETY: as above.
unsafe impl Send for Kernel {}

/// # Safety
/// `start` points to `count` values that live for ever, or `count` is 0.
unsafe fn table<T>(start: *const T, count: u64) -> &'static [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count as usize) } }
}

/// # Safety
/// `start` is null, or a C string that lives for ever.
unsafe fn text(start: *const c_char) -> Option<&'static CStr> {
    // SAFETY: the caller's promise.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })
}

impl Module {
    /// # Safety
    /// All that `module` points to is as [`abi`] describes it, and lives for ever.
    pub unsafe fn new(module: &'static abi::Module) -> Module {
        Module(module)
    }

    pub fn id(self) -> usize {
        (&raw const *self.0).addr()
    }

    pub fn spirv(self) -> &'static [u32] {
        // SAFETY: the promise made to `new`.
        unsafe { table(self.0.spirv, self.0.spirv_words) }
    }

    /// Empty if the unit has no variables, and each kernel has a module of its own.
    pub fn ptx(self) -> &'static CStr {
        // SAFETY: the promise made to `new`.
        unsafe { text(self.0.ptx) }.unwrap_or_default()
    }

    pub fn kernels(self) -> impl Iterator<Item = Kernel> {
        // SAFETY: the promise made to `new`.
        let kernels = unsafe { table(self.0.kernels, self.0.kernel_count) };
        kernels.iter().map(move |table| Kernel { module: self, table })
    }

    pub fn variables(self) -> impl ExactSizeIterator<Item = Variable> {
        // SAFETY: the promise made to `new`.
        unsafe { table(self.0.variables, self.0.variable_count) }.iter().map(Variable)
    }
}

impl Kernel {
    /// # Safety
    /// `table` is as [`Module::new`] requires, and outlives the result.
    pub unsafe fn with_table(self, table: *const abi::Kernel) -> Kernel {
        // SAFETY: the caller's promise.
        Kernel { table: unsafe { &*table }, ..self }
    }

    pub fn id(self) -> usize {
        (&raw const *self.table).addr()
    }

    pub fn name(self) -> Cow<'static, str> {
        // SAFETY: the promise made to `Module::new`.
        unsafe { CStr::from_ptr(self.table.name) }.to_string_lossy()
    }

    /// The SPIR-V module that it is in.
    pub fn spirv(self) -> &'static [u32] {
        // SAFETY: the promise made to `Module::new`.
        let own = unsafe { table(self.table.spirv, self.table.spirv_words) };
        if own.is_empty() { self.module.spirv() } else { own }
    }

    pub fn spirv_refusal(self) -> Option<Cow<'static, str>> {
        // SAFETY: the promise made to `Module::new`.
        unsafe { text(self.table.spirv_refusal) }.map(CStr::to_string_lossy)
    }

    /// The PTX module that it is in.
    pub fn ptx(self) -> &'static CStr {
        // SAFETY: the promise made to `Module::new`.
        unsafe { text(self.table.ptx) }.unwrap_or_else(|| self.module.ptx())
    }

    pub fn ptx_name(self) -> &'static CStr {
        // SAFETY: the promise made to `Module::new`.
        unsafe { text(self.table.ptx_name) }.unwrap_or_default()
    }

    pub fn ptx_refusal(self) -> Option<Cow<'static, str>> {
        // SAFETY: the promise made to `Module::new`.
        unsafe { text(self.table.ptx_refusal) }.map(CStr::to_string_lossy)
    }

    pub fn cpu_refusal(self) -> Option<Cow<'static, str>> {
        // SAFETY: the promise made to `Module::new`.
        unsafe { text(self.table.cpu_refusal) }.map(CStr::to_string_lossy)
    }

    pub fn params(self) -> &'static [abi::Param] {
        // SAFETY: the promise made to `Module::new`.
        unsafe { table(self.table.params, self.table.param_count) }
    }
}

impl Deref for Kernel {
    type Target = abi::Kernel;

    fn deref(&self) -> &abi::Kernel {
        self.table
    }
}

impl Variable {
    pub fn name(self) -> &'static CStr {
        // SAFETY: the promise made to `Module::new`.
        unsafe { CStr::from_ptr(self.0.name) }
    }

    pub fn ptx_name(self) -> &'static CStr {
        // SAFETY: the promise made to `Module::new`.
        unsafe { text(self.0.ptx_name) }.unwrap_or_default()
    }
}

impl Deref for Variable {
    type Target = abi::Variable;

    fn deref(&self) -> &abi::Variable {
        self.0
    }
}
