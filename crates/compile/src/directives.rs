//! Tells the object writer what a program asks for its symbols.

use kernc_ir::Linkage;
use kernc_lower as lower;
use kernc_native::{Alias, Directives};
use kernc_sema::{self as sema, Addressable, Directive, Program};
use kernc_source::{Db, Side};

use crate::Errors;
use crate::module::Module;

pub(crate) fn gather(db: &dyn Db, program: &Program, host: &Module, errors: &mut Errors) -> Directives {
    let constructor = |&(function, priority)| (lower::function_symbol(db, function), priority);
    let mut all = Directives {
        constructors: program.constructors.iter().map(constructor).collect(),
        ..Directives::default()
    };
    let defines = |name| {
        host.functions.iter().any(|it| it.ir.name == name) || host.globals.iter().any(|it| it.name == name)
    };
    for &(subject, directive) in &program.directives {
        let (name, linkage, is_defined, site) = match subject {
            Addressable::Function(function) => {
                let info = sema::function_info(db, function);
                (lower::function_symbol(db, function), info.linkage, info.is_defined, info.site)
            }
            Addressable::Variable(variable) => {
                let info = sema::variable_info(db, variable);
                (lower::variable_symbol(db, variable), info.linkage, info.is_defined, info.site)
            }
            Addressable::Literal(_) => continue,
        };
        match directive {
            Directive::Section(section) => all.sections.push((name, section)),
            Directive::Reference => all.references.push(name),
            Directive::WeakReference => all.weak_references.push(name),
            Directive::Alias(target) if defines(target) => all.aliases.push(Alias { name, linkage, target }),
            Directive::Alias(target) => errors.add(
                Side::Host,
                site,
                format!("the alias's target '{target}' is not defined in this file"),
            ),
            Directive::ThreadStart if !is_defined => all.weak_references.push(lower::thread_start_of(name)),
            Directive::ThreadStart
                if let Addressable::Variable(variable) = subject
                    && linkage != Linkage::Internal =>
            {
                all.aliases.push(Alias {
                    name: lower::thread_start_of(name),
                    linkage,
                    target: lower::defined_thread_start(db, variable),
                })
            }
            Directive::ThreadStart => {}
        }
    }
    all
}
