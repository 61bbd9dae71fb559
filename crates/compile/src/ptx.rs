//! A unit's PTX: the query for each function, and the modules that they are put in.
//!
//! It has a walk of its own over the unit, since its code is not that of the other devices: the headers give
//! it their instructions, and its calls stay calls. As with SPIR-V, a kernel that shares nothing with others
//! gets a module of its own, so that the driver compiles only what runs, and caches what an edit has left alone.

use std::borrow::Cow;

use kernc_intern::Symbol;
use kernc_ir::passes::{self, Goal};
use kernc_ir::{self as ir, Global, Intrinsic, Op};
use kernc_ptx::Code;
use kernc_simt::reach;
use kernc_source::{Db, Diagnostic, PtxOptions, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::Body;
use crate::definitions::{inlined, math, ptx_ir};
use crate::join::JoinedData;
use crate::module::{Module, can_copy};
use crate::{Errors, work};

/// What a name in device code stands for.
pub(crate) enum Found<'db> {
    Function(Body),
    Global(Cow<'db, Global>),
}

/// Where a kernel's PTX is.
pub(crate) enum Part<'db> {
    Own(&'db str),
    Common,
    /// Nowhere, for this reason.
    Refused(&'db str),
}

pub(crate) struct Parts<'db> {
    pub kernels: FxHashMap<Symbol, Part<'db>>,
    /// The variables, and the kernels that use them or function pointers.
    pub common: Option<&'db str>,
}

#[salsa::tracked]
pub(crate) fn kernel_ptx(db: &dyn Db, kernel: Body, options: PtxOptions) -> Result<Code, String> {
    generate(db, kernel, options)
}

/// A device function that is still called.
#[salsa::tracked]
fn function_ptx(db: &dyn Db, function: Body, options: PtxOptions) -> Result<Code, String> {
    generate(db, function, options)
}

fn generate(db: &dyn Db, body: Body, options: PtxOptions) -> Result<Code, String> {
    let _work = (work::begin(body.portable_ir(db)?.name), tracing::info_span!("kernel_ptx").entered());
    let (function, constants) = match body {
        Body::Written(function) => (ptx_ir(db, function)?, &inlined(db, function, Side::Device).constants),
        Body::Joined(joined) => {
            let JoinedData { function, for_ptx, constants, .. } = joined.data();
            (for_ptx.as_ref().unwrap_or(function).clone(), constants)
        }
    };
    let mut function = body.for_gpu(db, Cow::Owned(function)).into_owned();
    let target = if options.flushes_subnormals { math::Target::FlushingPtx } else { math::Target::Ptx };
    if let Cow::Owned(expanded) = math::expand(db, &function, target) {
        function = expanded;
    }
    passes::tune(&mut function, Goal::Gpu);
    math::call_for_huge_angles(db, &mut function);
    kernc_ptx::compile(&kernc_lower::with_positions(db, &function), constants, options)
}

fn code(db: &dyn Db, body: Body, options: PtxOptions) -> Result<&Code, &str> {
    let is_kernel = body.ir(db, Side::Device).is_ok_and(|function| function.kernel.is_some());
    if is_kernel { kernel_ptx(db, body, options) } else { function_ptx(db, body, options) }
        .as_ref()
        .map_err(String::as_str)
}

#[salsa::tracked]
fn ptx_module(db: &dyn Db, contents: Contents, options: PtxOptions) -> Result<String, String> {
    let codes =
        contents.functions.iter().map(|&body| code(db, body, options)).collect::<Result<Vec<_>, _>>()?;
    kernc_ptx::assemble(&codes, &contents.globals.iter().collect::<Vec<_>>(), options)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Contents {
    functions: Vec<Body>,
    globals: Vec<Global>,
}

/// A unit's device code, and how to find all that its kernels and variables refer to.
pub(crate) struct Source<'s, 'db> {
    pub module: &'s Module<'s>,
    pub find: &'s dyn Fn(Symbol) -> Option<Found<'db>>,
    pub options: PtxOptions,
    pub db: &'db dyn Db,
}

impl<'db> Source<'_, 'db> {
    fn kernels(&self) -> impl Iterator<Item = Symbol> {
        self.module.functions.iter().filter(|member| member.is_kernel()).map(|kernel| kernel.ir.name)
    }

    fn variables(&self) -> impl Iterator<Item = Symbol> {
        self.module.device_variables.iter().map(|variable| variable.name)
    }

    /// `roots` and all that they need.
    fn needs(&self, roots: Vec<Symbol>) -> (Vec<Body>, Vec<Cow<'db, Global>>) {
        let (mut functions, mut globals) = (Vec::new(), Vec::new());
        let in_library = |name| Some(Found::Function(Body::Written(math::huge_angle_callee(self.db, name)?)));
        reach(roots, |name| match (self.find)(name).or_else(|| in_library(name)) {
            Some(Found::Function(body)) => {
                functions.push(body);
                code(self.db, body, self.options).map_or_else(|_| Vec::new(), |code| code.references.clone())
            }
            Some(Found::Global(global)) => {
                let targets = global.relocations.iter().map(|relocation| relocation.target).collect();
                globals.push(global);
                targets
            }
            None => Vec::new(),
        });
        (functions, globals)
    }

    fn assemble(&self, (functions, globals): (Vec<Body>, Vec<Cow<Global>>)) -> Result<&'db str, &'db str> {
        let contents = Contents { functions, globals: globals.into_iter().map(Cow::into_owned).collect() };
        ptx_module(self.db, contents, self.options).as_deref().map_err(String::as_str)
    }

    pub fn parts(&self) -> Parts<'db> {
        let _span = tracing::info_span!("ptx_parts").entered();
        let known_to_host: FxHashSet<Symbol> = self.variables().collect();
        let (mut kernels, mut together) = (FxHashMap::default(), Vec::new());
        for name in self.kernels() {
            let (functions, globals) = self.needs(vec![name]);
            let codes: Result<Vec<_>, _> =
                functions.iter().map(|&body| code(self.db, body, self.options)).collect();
            let is_alone = |codes: Vec<&Code>| {
                !codes.iter().any(|code| code.uses_function_pointers)
                    && globals.iter().all(|global| can_copy(global, &known_to_host))
            };
            match codes.map(is_alone) {
                Ok(false) => together.push(name),
                _ => {
                    _ = kernels.insert(
                        name,
                        self.assemble((functions, globals)).map_or_else(Part::Refused, Part::Own),
                    )
                }
            }
        }
        let roots: Vec<Symbol> = together.iter().copied().chain(self.variables()).collect();
        let common = (!roots.is_empty()).then(|| self.assemble(self.needs(roots)));
        let part = || common.and_then(Result::err).map_or(Part::Common, Part::Refused);
        kernels.extend(together.into_iter().map(|name| (name, part())));
        Parts { kernels, common: common.and_then(Result::ok) }
    }

    /// One module as an output of its own, where whatever it would lack is an error.
    pub fn whole(&self, errors: &mut Errors) -> Vec<u8> {
        if !errors.list.is_empty() {
            return Vec::new();
        }
        let all = self.needs(self.kernels().chain(self.variables()).collect());
        for &body in &all.0 {
            if let Err(what) = code(self.db, body, self.options) {
                errors.cannot_compile(Side::Device, body, what);
            }
        }
        match self.assemble(all) {
            Ok(text) => return text.into(),
            Err(reason) if errors.list.is_empty() => errors.list.push(Diagnostic::error(reason, None)),
            Err(_) => {}
        }
        Vec::new()
    }
}

pub(crate) fn has_inline_ptx(function: &ir::Function) -> bool {
    function.listed().any(|value| matches!(function[value].op, Op::Intrinsic(Intrinsic::Assembly(_))))
}

/// The functions that no other device can run, since they or their callees have inline PTX.
pub(crate) fn users_of_inline_ptx(db: &dyn Db, module: &Module) -> Vec<Symbol> {
    let users = module.functions.iter().filter(|member| member.function.has_inline_ptx(db));
    reach(users.map(|member| member.ir.name).collect(), |callee| {
        module.functions.iter().filter(|it| it.references.contains(&callee)).map(|it| it.ir.name).collect()
    })
}
