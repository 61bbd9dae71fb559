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

// SAFETY: the tables and the strings and words that they point to never change, so any thread may read them.
unsafe impl Send for Module {}
// SAFETY: a kernel's table is as constant as its module's.
unsafe impl Send for Kernel {}

/// # Safety
/// `start` points to `count` values that live for ever, or `count` is 0.
unsafe fn table<T>(start: *const T, count: u64) -> &'static [T] {
    // SAFETY: `count` is not 0, so the caller vouches for that many values.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count as usize) } }
}

/// # Safety
/// `start` is null, or a C string that lives for ever.
unsafe fn text(start: *const c_char) -> Option<&'static CStr> {
    // SAFETY: `start` is not null, so the caller vouches for the string.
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
        // SAFETY: by `new`, a module has `spirv_words` words.
        unsafe { table(self.0.spirv, self.0.spirv_words) }
    }

    /// Empty if the unit has no variables, and each kernel has a module of its own.
    pub fn ptx(self) -> &'static CStr {
        // SAFETY: by `new`, `ptx` is null or a string.
        unsafe { text(self.0.ptx) }.unwrap_or_default()
    }

    pub fn kernels(self) -> impl Iterator<Item = Kernel> {
        // SAFETY: by `new`, a module has `kernel_count` kernels.
        let kernels = unsafe { table(self.0.kernels, self.0.kernel_count) };
        kernels.iter().map(move |table| Kernel { module: self, table })
    }

    pub fn variables(self) -> impl ExactSizeIterator<Item = Variable> {
        // SAFETY: by `new`, a module has `variable_count` variables.
        unsafe { table(self.0.variables, self.0.variable_count) }.iter().map(Variable)
    }
}

impl Kernel {
    /// # Safety
    /// `table` is as [`Module::new`] requires, and outlives the result.
    pub unsafe fn with_table(self, table: *const abi::Kernel) -> Kernel {
        // SAFETY: the caller keeps the table for as long as the result is used.
        Kernel { table: unsafe { &*table }, ..self }
    }

    pub fn id(self) -> usize {
        (&raw const *self.table).addr()
    }

    pub fn name(self) -> Cow<'static, str> {
        self.c_name().to_string_lossy()
    }

    pub fn c_name(self) -> &'static CStr {
        // SAFETY: by `Module::new`, every kernel has a name.
        unsafe { CStr::from_ptr(self.table.name) }
    }

    /// The SPIR-V module that it is in.
    pub fn spirv(self) -> &'static [u32] {
        // SAFETY: by `Module::new`, a kernel has `spirv_words` words.
        let own = unsafe { table(self.table.spirv, self.table.spirv_words) };
        if own.is_empty() { self.module.spirv() } else { own }
    }

    pub fn spirv_refusal(self) -> Option<Cow<'static, str>> {
        // SAFETY: by `Module::new`, a refusal is null or a string.
        unsafe { text(self.table.spirv_refusal) }.map(CStr::to_string_lossy)
    }

    /// The PTX module that it is in.
    pub fn ptx(self) -> &'static CStr {
        // SAFETY: by `Module::new`, `ptx` is null or a string.
        unsafe { text(self.table.ptx) }.unwrap_or_else(|| self.module.ptx())
    }

    pub fn ptx_name(self) -> &'static CStr {
        // SAFETY: by `Module::new`, `ptx_name` is null or a string.
        unsafe { text(self.table.ptx_name) }.unwrap_or_default()
    }

    pub fn ptx_refusal(self) -> Option<Cow<'static, str>> {
        // SAFETY: by `Module::new`, a refusal is null or a string.
        unsafe { text(self.table.ptx_refusal) }.map(CStr::to_string_lossy)
    }

    pub fn cpu_refusal(self) -> Option<Cow<'static, str>> {
        // SAFETY: by `Module::new`, a refusal is null or a string.
        unsafe { text(self.table.cpu_refusal) }.map(CStr::to_string_lossy)
    }

    pub fn params(self) -> &'static [abi::Param] {
        // SAFETY: by `Module::new`, a kernel has `param_count` parameters.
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
        // SAFETY: by `Module::new`, every variable has a name.
        unsafe { CStr::from_ptr(self.0.name) }
    }

    pub fn ptx_name(self) -> &'static CStr {
        // SAFETY: by `Module::new`, `ptx_name` is null or a string.
        unsafe { text(self.0.ptx_name) }.unwrap_or_default()
    }
}

impl Deref for Variable {
    type Target = abi::Variable;

    fn deref(&self) -> &abi::Variable {
        self.0
    }
}
