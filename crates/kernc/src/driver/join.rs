//! Makes one product of all the inputs: a program, a library, or joined device code.

use kernc_compile::{Emit, Relocatable};
use kernc_link::Request;
use kernc_source::{Database, Diagnostic, libraries};
use kernc_spirv_link::Undefined;

use super::{Driver, Failure};
use crate::args::{Input, Product};
use crate::device_link::pending_units;
use crate::environment;
use crate::input::cannot_read;

/// The parts of the CUDA toolkit that kernc's runtime stands in for.
const RUNTIME_LIBRARIES: [&str; 4] = ["cudart", "cudart_static", "cudadevrt", "cuda"];

impl Driver {
    /// The sources among the inputs have become `outputs`.
    pub(super) fn join(&self, db: &Database, outputs: Vec<Vec<u8>>) -> Result<Vec<u8>, Failure> {
        match self.invocation.product {
            Product::Linked => self.link(db, self.link_request(&outputs)?),
            Product::Spirv => self.link_spirv(db, outputs),
            Product::DeviceCode(emit) => {
                let units = pending_units(&self.link_request(&outputs)?.objects()?, false)?;
                self.link_device_code(db, units, emit)
            }
            Product::Archive => {
                let mut request = self.link_request(&outputs)?;
                request.inputs.retain(|input| !matches!(input, kernc_link::Input::Library(_)));
                Ok(kernc_link::write_archive(&request.objects()?)?)
            }
        }
    }

    /// The library that the driver API loads as a module.
    pub(super) fn link_module(&self, object: &[u8]) -> Result<Vec<u8>, String> {
        kernc_link::link(&Request {
            system: environment::system(self.invocation)?,
            inputs: vec![kernc_link::Input::Memory { name: "the module", bytes: object }],
            library_dirs: &[],
            flags: kernc_link::Flags { shared: true, ..Default::default() },
            runtime: kernc_runtime::ARCHIVE,
        })
    }

    fn link_request<'a>(&self, objects: &'a [Vec<u8>]) -> Result<Request<'a>, String> {
        let invocation = self.invocation;
        let (mut objects, mut flags) = (objects.iter(), invocation.link_flags);
        let mut inputs = Vec::new();
        for input in &invocation.inputs {
            match input {
                Input::Source(source) => {
                    let name = source.path.to_str().unwrap_or_default();
                    inputs.extend(objects.next().map(|bytes| kernc_link::Input::Memory { name, bytes }));
                }
                Input::Binary(path) => {
                    path.metadata().map_err(|error| cannot_read(path, error.kind()))?;
                    inputs.push(kernc_link::Input::File(path.clone()));
                }
                Input::Library(name) if RUNTIME_LIBRARIES.contains(&name.as_str()) => {}
                Input::Library(name) if name == "gomp" => flags.openmp = true,
                // Even where it is installed, it would know nothing of this runtime's memory.
                Input::Library(name) if let Some(library) = libraries::of_link_name(name) => {
                    return Err(format!("'-l{name}' belongs to {library}, which kernc does not have"));
                }
                Input::Library(name) => inputs.push(kernc_link::Input::Library(name.clone())),
                // The linker gets the same word, and the device link looks inside.
                Input::LinkerOption(_) if let Some(path) = input.passed_file().filter(|it| it.is_file()) => {
                    inputs.push(kernc_link::Input::File(path.into()));
                }
                Input::LinkerOption(word) => inputs.push(kernc_link::Input::Argument(word.clone())),
            }
        }
        Ok(Request {
            system: environment::system(invocation)?,
            inputs,
            library_dirs: &invocation.library_dirs,
            flags,
            runtime: kernc_runtime::ARCHIVE,
        })
    }

    fn link(&self, db: &Database, request: Request) -> Result<Vec<u8>, Failure> {
        let units = pending_units(&request.objects()?, true)?;
        let device_object =
            (!units.is_empty()).then(|| self.link_device_code(db, units, Emit::Object)).transpose()?;
        let mut request = request;
        let name = "the linked device code";
        request
            .inputs
            .extend(device_object.as_deref().map(|bytes| kernc_link::Input::Memory { name, bytes }));
        Ok(kernc_link::link(&request)?)
    }

    fn link_device_code(
        &self,
        db: &Database,
        units: Vec<Relocatable>,
        emit: Emit,
    ) -> Result<Vec<u8>, Failure> {
        let linked = kernc_compile::link_device_code(db, &self.workers, units, emit);
        self.reporter.diagnostics(db, linked.diagnostics.iter());
        linked.output.ok_or(Failure::Reported)
    }

    fn link_spirv(&self, db: &Database, modules: Vec<Vec<u8>>) -> Result<Vec<u8>, Failure> {
        let mut modules = modules.into_iter();
        let mut files = Vec::new();
        for input in &self.invocation.inputs {
            match input {
                Input::Source(source) => files.extend(modules.next().map(|bytes| (&source.path, bytes))),
                Input::Binary(path) => {
                    files.push((path, std::fs::read(path).map_err(|error| cannot_read(path, error.kind()))?));
                }
                Input::Library(_) | Input::LinkerOption(_) => {}
            }
        }
        let inputs: Vec<_> = (files.iter())
            .map(|(path, bytes)| kernc_spirv_link::Input { name: path.to_str().unwrap_or_default(), bytes })
            .collect();
        let undefined = if self.invocation.keeps_imports { Undefined::Keep } else { Undefined::Refuse };
        kernc_spirv_link::link(&inputs, undefined).map_err(|messages| {
            let errors: Vec<_> =
                messages.into_iter().map(|message| Diagnostic::error(message, None)).collect();
            self.reporter.diagnostics(db, errors.iter());
            Failure::Reported
        })
    }
}
