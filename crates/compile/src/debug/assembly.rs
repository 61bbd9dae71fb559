//! Fits descriptions to the object that holds their code, which may be a device link's.

use std::path::Path;

use kernc_intern::Symbol;
use kernc_ir::{self as ir, Global, Location, Point, Position};
use kernc_native::dwarf::constants::DW_AT_comp_dir;
use kernc_native::dwarf::{Attribute, DebugInfo, Description};
use kernc_native::{Code, Directives};
use kernc_simt::{cpu_symbol, lanes_symbol};
use kernc_source::Db;

/// An object with the descriptions that there are of the host and of the device.
pub(crate) fn write_object(
    db: &dyn Db,
    functions: &[&Code],
    globals: &[&Global],
    directives: &Directives,
    [host, mut device]: [Option<Description>; 2],
) -> Vec<u8> {
    if let Some(device) = &mut device {
        rename_globals(device, cpu_symbol);
        for subprogram in &mut device.subprograms {
            let scalar = cpu_symbol(subprogram.function);
            subprogram.symbols = vec![scalar, lanes_symbol(scalar)];
        }
    }
    let units: Vec<_> = host.into_iter().chain(device).collect();
    let debug = DebugInfo { units: &units, position: &|point| kernc_lower::position(db, point) };
    kernc_native::write_object(functions, globals, directives, debug)
}

/// One description for a link, since it inlines the functions of one unit into another's.
pub(crate) fn join<'d>(descriptions: impl Iterator<Item = &'d Description>) -> Option<Description> {
    descriptions.cloned().reduce(|mut all, next| {
        all.append(next);
        all
    })
}

/// Lets a unit's files be found from any other unit's directory.
pub(crate) fn make_absolute(description: &mut Description, functions: &mut [ir::Function]) {
    let Some(&Attribute::Text(directory)) = description.entries[Description::UNIT].get(DW_AT_comp_dir) else {
        return;
    };
    let absolute =
        |file: Symbol| Symbol::new(&Path::new(directory.as_str()).join(file.as_str()).to_string_lossy());
    for value in values(description) {
        if let Attribute::File(file) = value {
            *file = absolute(*file);
        }
    }
    let moved = |location: Location| match location.point {
        Point::Fixed(it) => {
            Location { point: Point::Fixed(Position { file: absolute(it.file), ..it }), ..location }
        }
        _ => location,
    };
    functions.iter_mut().for_each(|function| function.map_locations(moved));
}

/// Follows a change of a unit's link names.
pub(crate) fn rename(
    description: &mut Description,
    functions: &mut [ir::Function],
    new: impl Fn(Symbol) -> Symbol,
) {
    rename_globals(description, &new);
    description.subprograms.iter_mut().for_each(|it| it.function = new(it.function));
    functions
        .iter_mut()
        .for_each(|it| it.map_locations(|old| Location { function: new(old.function), ..old }));
}

fn rename_globals(description: &mut Description, new: impl Fn(Symbol) -> Symbol) {
    for value in values(description) {
        if let Attribute::Address(name) = value {
            *name = new(*name);
        }
    }
}

fn values(description: &mut Description) -> impl Iterator<Item = &mut Attribute> {
    description.entries.iter_mut().flat_map(|entry| &mut entry.attributes).map(|(_, value)| value)
}
