//! Link names, by the Itanium C++ ABI. The rules in comments are its grammar's.

mod formulas;
mod names;
mod special;
mod tags;
mod types;

use std::fmt::Write;

use kernc_intern::Symbol;
use kernc_ir::Linkage;
use kernc_sema::{
    self as sema, Entry, Function, FunctionData, Name, Namespace, Parent, Site, Ty, Variable, VariableData,
};
use kernc_source::{Db, Mangling};

use self::names::Details;
use crate::{function_symbol, variable_symbol};

/// Something that is written in full once, and by its number after that.
#[derive(Clone, Copy, PartialEq)]
enum Component {
    Namespace(Namespace),
    Template(Parent, Name),
    /// Of a type that depends on parameters.
    MemberTemplate(Ty, Symbol),
    Type(Ty),
}

struct Mangler<'db> {
    db: &'db dyn Db,
    mode: Mangling,
    text: String,
    seen: Vec<Component>,
    /// Somewhere in the unit.
    site: Site,
    /// In a trial run, the ABI tags of all that has been written.
    tags_met: Option<Vec<Symbol>>,
    implies_tags: bool,
    is_in_parameters: bool,
}

pub(crate) fn function(db: &dyn Db, function: Function) -> Symbol {
    let derived = |role: &str, variable| Symbol::new(&format!("{}.{role}", variable_symbol(db, variable)));
    match *function.data() {
        FunctionData::Initializer(variable) => derived("initializer", variable),
        FunctionData::Finalizer(variable) => derived("finalizer", variable),
        FunctionData::Declared(_)
        | FunctionData::Implicit(..)
        | FunctionData::Inherited(..)
        | FunctionData::Entry(..)
        | FunctionData::Block(..)
        | FunctionData::BlockKernel(_) => {
            let info = sema::function_info(db, function);
            info.plain_name.unwrap_or_else(|| mangled(db, info.site, |mangler| mangler.encoding(function)))
        }
    }
}

pub(crate) fn variable(db: &dyn Db, variable: Variable) -> Symbol {
    let info = sema::variable_info(db, variable);
    if let Some(name) = info.plain_name {
        return name;
    }
    if let VariableData::Table(table, ..) = *variable {
        return mangled(db, info.site, |mangler| mangler.table(table));
    }
    let naming = &info.naming;
    if let (false, Name::Identifier(name)) = (info.site.options().dialect.is_cxx(), naming.name) {
        let Parent::Function(function) = naming.parent else { return name };
        let function = function_symbol(db, function);
        return Symbol::new(&match naming.discriminator {
            0 => format!("{function}.{name}"),
            number => format!("{function}.{name}.{number}"),
        });
    }
    let symbol = mangled(db, info.site, |mangler| mangler.variable_name(variable));
    // A name that would only get its length is left as it is.
    match naming.name {
        Name::Identifier(name) if symbol.as_str() == format!("_Z{}{name}", name.as_str().len()) => name,
        _ => symbol,
    }
}

/// The name of something that belongs to a variable, such as its guard, by its code in the ABI.
pub(crate) fn derived(code: &str, variable: Symbol) -> Symbol {
    Symbol::new(&match variable.as_str().strip_prefix("_Z") {
        Some(mangled) => format!("_Z{code}{mangled}"),
        None => format!("_Z{code}{}{variable}", variable.as_str().len()),
    })
}

fn mangled(db: &dyn Db, site: Site, write: impl FnOnce(&mut Mangler<'_>)) -> Symbol {
    let mut mangler = Mangler::new(db, site);
    write(&mut mangler);
    Symbol::new(&mangler.text)
}

/// `S_`, `S0_` and so on, in base 36.
fn substitution(index: usize) -> String {
    let mut text = String::from("S_");
    let mut rest = index.checked_sub(1);
    while let Some(number) = rest {
        text.insert(1, b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36].into());
        rest = (number >= 36).then_some(number / 36);
    }
    text
}

impl<'db> Mangler<'db> {
    fn new(db: &'db dyn Db, site: Site) -> Self {
        Self {
            db,
            mode: site.options().mangling,
            text: "_Z".into(),
            seen: Vec::new(),
            site,
            tags_met: None,
            implies_tags: true,
            is_in_parameters: false,
        }
    }

    fn put(&mut self, text: impl std::fmt::Display) {
        write!(self.text, "{text}").expect("writing to a string cannot fail");
    }

    fn source_name(&mut self, name: &str) {
        self.put(format_args!("{}{name}", name.len()));
    }

    /// The ABI's way to count: `_`, `0_`, `1_`.
    fn ordinal(&mut self, index: u32) {
        if let Some(number) = index.checked_sub(1) {
            self.put(number);
        }
        self.put('_');
    }

    /// Refers back to the component if it has been written, and else calls `write`.
    fn substitutable(&mut self, component: Component, write: impl FnOnce(&mut Self)) {
        if let Some(index) = self.seen.iter().position(|seen| *seen == component) {
            return self.put(substitution(index));
        }
        write(self);
        if self.mode == Mangling::Itanium {
            self.seen.push(component);
        }
    }

    /// `<encoding> ::= <name> <bare-function-type>`
    fn encoding(&mut self, function: Function) {
        if let FunctionData::Entry(target, Entry::Thunk { this, result }) = *function {
            return self.thunk(target, this, result);
        }
        self.encoding_with(function, Details { tags: &self.function_tags(function), ..Details::default() });
    }

    fn encoding_with(&mut self, function: Function, details: Details) {
        let info = sema::function_info(self.db, function);
        let ty = info.pattern.unwrap_or(info.ty);
        let details = Details {
            is_static: info.is_static,
            is_unary: info.ty.params.len() + usize::from(info.this.is_some()) == 1,
            method: info.this.map(|_| info.ty),
            entry: if let FunctionData::Entry(_, entry) = *function { Some(entry) } else { None },
            inherited_from: function.inherited_from().map(|base| sema::TyKind::Class(base).into()),
            ..details
        };
        self.name(&info.naming, details);
        if info.naming.args.is_some() && matches!(info.naming.name, Name::Identifier(_)) {
            self.ty(ty.result);
        }
        self.parameters(ty);
    }

    fn variable_name(&mut self, variable: Variable) {
        let (info, tags) = (sema::variable_info(self.db, variable), &self.variable_tags(variable));
        let is_static =
            info.linkage == Linkage::Internal && !names::is_in_unnamed_namespace(info.naming.parent);
        self.name(&info.naming, Details { is_static, tags, ..Details::default() });
    }

    /// The function in a `<local-name>`. One whose own name is not mangled has no types here.
    fn enclosing(&mut self, function: Function) {
        let is_derived = matches!(function.data(), FunctionData::Initializer(_) | FunctionData::Finalizer(_));
        if is_derived || sema::function_info(self.db, function).plain_name.is_some() {
            self.source_name(function_symbol(self.db, function).as_str());
        } else {
            let (tags, outer) = (&self.function_tags(function), std::mem::take(&mut self.is_in_parameters));
            self.encoding_with(function, Details { tags, is_enclosing: true, ..Details::default() });
            self.is_in_parameters = outer;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn substitutions_count_in_base_36() {
        assert_eq!(
            [0, 1, 10, 11, 36, 37, 38].map(super::substitution),
            ["S_", "S0_", "S9_", "SA_", "SZ_", "S10_", "S11_"]
        );
    }
}
