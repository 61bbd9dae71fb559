//! Link names as a device link changes them, and as messages show them.

use cpp_demangle::DemangleOptions;
use kernc_intern::Symbol;

/// Follows a local name that another unit has too, and precedes the unit's number.
const UNIT_MARK: &str = ".unit";

/// What tells the local `name` of a link's unit from those of its other units.
pub(crate) fn in_unit(name: Symbol, number: usize) -> Symbol {
    Symbol::new(&format!("{name}{UNIT_MARK}{number}"))
}

/// The link name that it had in its own unit.
pub(crate) fn written_name(name: Symbol) -> &'static str {
    let parts = name.as_str().rsplit_once(UNIT_MARK).filter(|(_, number)| number.parse::<u32>().is_ok());
    parts.map_or(name.as_str(), |(written, _)| written)
}

pub(crate) fn demangled(name: Symbol) -> String {
    demangled_with(written_name(name), &Default::default())
}

pub(crate) fn demangled_with(name: &str, options: &DemangleOptions) -> String {
    let symbol = cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"));
    symbol.and_then(|symbol| symbol.demangle(options).ok()).unwrap_or_else(|| name.into())
}
