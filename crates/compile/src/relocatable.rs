//! Relocatable device code: how an object carries its unit's device IR to the link.
//!
//! Three symbols end in a hash of the unit. The object defines its IR as text, and an array of the
//! addresses of its stubs and stand-ins, which may be local. Its constructor calls the third, which the
//! device link defines. The text is a heading, the options for PTX, a line for each root, an empty line, and the IR.
//! After another empty line may come what a debugger is told.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use kernc_intern::Symbol;
use kernc_ir::{self as ir, AddressSpace, Global, Linkage, Relocation};
use kernc_native::dwarf::Description;
use kernc_source::{Db, PtxOptions, Side, Unit};
use rustc_hash::FxHashSet;

use crate::debug;
use crate::module::Module;

/// The start of the name of the symbol whose contents [`Relocatable::read`] takes.
pub const DEVICE_IR_PREFIX: &str = "kernc.device_ir.";
const HEADING: &str = concat!("kernc ", env!("CARGO_PKG_VERSION"), ", format 2");

/// One unit's device code, read back from its object.
pub struct Relocatable {
    /// What errors call the object.
    pub(crate) file: String,
    hash: String,
    pub(crate) ptx: PtxOptions,
    pub(crate) roots: Vec<Root>,
    pub(crate) ir: ir::text::Module,
    pub(crate) description: Option<Description>,
}

/// A kernel or a variable that the runtime is told of.
pub(crate) struct Root {
    pub name: Symbol,
    /// Whether it has the next entry in the array of host addresses.
    pub is_on_host: bool,
}

fn host_addresses(hash: &str) -> Symbol {
    Symbol::new(&format!("kernc.host_addresses.{hash}"))
}

/// Another linker shows this name to whoever has left out `-dlink`.
fn registrar(hash: &str) -> Symbol {
    Symbol::new(&format!("kernc.needs_dlink.{hash}"))
}

/// The object's globals, and the function that its constructor has to call.
pub(crate) fn write(
    db: &dyn Db,
    unit: Unit,
    on_host: &FxHashSet<Symbol>,
    device: &Module,
) -> (Vec<Global>, Symbol) {
    let kernels = device.functions.iter().filter(|it| it.is_kernel()).map(|it| it.ir.name);
    let variables = device.device_variables.iter().map(|variable| variable.name);
    let mut text = format!("{HEADING}\n{}\n", write_options(unit.options.ptx));
    let mut relocations = Vec::new();
    for name in kernels.chain(variables) {
        let is_on_host = on_host.contains(&name);
        _ = writeln!(text, "{is_on_host} {name}");
        if is_on_host {
            let offset = 8 * relocations.len() as u64;
            relocations.push(Relocation { offset, target: name, addend: 0, space: AddressSpace::Generic });
        }
    }
    text.push('\n');
    device.globals.iter().for_each(|global| _ = write!(text, "{global}"));
    device
        .functions
        .iter()
        .for_each(|member| _ = write!(text, "{}", kernc_lower::with_positions(db, member.ir)));
    if let Some(description) = debug::describe(db, unit, Side::Device) {
        text.push('\n');
        debug::print(&description, &mut text);
    }

    // Two units with equal device code still have stubs and variables of their own.
    let mut host_names: Vec<&str> = on_host.iter().map(|name| name.as_str()).collect();
    host_names.sort_unstable();
    let mut hasher = DefaultHasher::new();
    // Not the folder, which differs from machine to machine.
    (unit.main_file.path(db).file_name(), &text, host_names).hash(&mut hasher);
    kernc_preprocess::user_tokens(db, unit).tokens.iter().for_each(|it| it.text.as_bytes().hash(&mut hasher));
    let hash = format!("{:016x}", hasher.finish());

    let data =
        |name, linkage, bytes| Global { linkage, ..Global::constant(name, AddressSpace::Generic, bytes, 8) };
    // A shared global has a section of its own, which a program's link drops as unused.
    let text = data(Symbol::new(&format!("{DEVICE_IR_PREFIX}{hash}")), Linkage::Shared, text.into_bytes());
    let addresses = data(host_addresses(&hash), Linkage::External, vec![0; 8 * relocations.len()]);
    (vec![text, Global { relocations, ..addresses }], registrar(&hash))
}

/// As numbers, where 0 is none.
fn write_options(options: PtxOptions) -> String {
    let PtxOptions { target, flushes_subnormals, approximates_division, approximates_sqrt, max_registers } =
        options;
    let (number, variant) = target.unwrap_or_default();
    let [variant, registers] = [variant.map(u32::from), max_registers].map(Option::unwrap_or_default);
    let [flushes, division, sqrt] =
        [flushes_subnormals, approximates_division, approximates_sqrt].map(u8::from);
    format!("{number} {variant} {flushes} {division} {sqrt} {registers}")
}

fn read_options(line: &str) -> Option<PtxOptions> {
    let words = line.split(' ').map(|word| word.parse().ok().map(|it: u16| (it > 0).then_some(it)));
    let [number, variant, flushes, division, sqrt, registers] =
        words.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(PtxOptions {
        target: number.map(|number| (number, variant.and_then(|it| char::from_u32(it.into())))),
        flushes_subnormals: flushes.is_some(),
        approximates_division: division.is_some(),
        approximates_sqrt: sqrt.is_some(),
        max_registers: registers.map(u32::from),
    })
}

impl Relocatable {
    /// Reads the `contents` of `symbol`, which starts with [`DEVICE_IR_PREFIX`], in the object `file`.
    pub fn read(file: &str, symbol: &str, contents: &[u8]) -> Result<Self, String> {
        let read = || {
            let (head, body) = str::from_utf8(contents).ok()?.split_once("\n\n")?;
            let mut lines = head.lines();
            lines.next().filter(|&heading| heading == HEADING)?;
            let ptx = read_options(lines.next()?)?;
            let (body, mut description) = match body.split_once("\n\n") {
                Some((body, description)) => (body, Some(debug::parse(description)?)),
                None => (body, None),
            };
            let mut ir = ir::text::parse(body).ok()?;
            description.iter_mut().for_each(|it| debug::make_absolute(it, &mut ir.functions));
            let mut roots = Vec::new();
            for line in lines {
                let (is_on_host, name) = line.split_once(' ')?;
                roots.push(Root { name: Symbol::new(name), is_on_host: is_on_host.parse().ok()? });
            }
            ir.functions.iter().all(|function| ir::verify(function).is_ok()).then_some(())?;
            Some(Self {
                file: file.into(),
                ptx,
                hash: symbol.strip_prefix(DEVICE_IR_PREFIX)?.into(),
                roots,
                ir,
                description,
            })
        };
        read().ok_or_else(|| {
            format!(
                "the device code in '{file}' is damaged, or from another version of kernc; compile it again"
            )
        })
    }

    /// The host function that exists once this unit has been through a device link.
    pub fn registrar(&self) -> &'static str {
        registrar(&self.hash).as_str()
    }

    pub(crate) fn host_addresses(&self) -> Symbol {
        host_addresses(&self.hash)
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = (Symbol, Linkage)> {
        let functions = self.ir.functions.iter().map(|function| (function.name, function.linkage));
        functions.chain(self.ir.globals.iter().map(|global| (global.name, global.linkage)))
    }

    /// The device symbols that other units can use.
    pub fn exports(&self) -> impl Iterator<Item = &'static str> {
        self.definitions().filter(|it| it.1 != Linkage::Internal).map(|it| it.0.as_str())
    }

    /// The device symbols that it uses and does not define. One may come twice.
    pub fn imports(&self) -> impl Iterator<Item = &'static str> {
        let own: FxHashSet<Symbol> = self.definitions().map(|it| it.0).collect();
        let in_code = self.ir.functions.iter().flat_map(ir::Function::referenced_symbols);
        let in_data = self.ir.globals.iter().flat_map(|global| &global.relocations).map(|it| it.target);
        in_code.chain(in_data).filter(move |name| !own.contains(name)).map(Symbol::as_str)
    }
}
