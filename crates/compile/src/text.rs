//! `--emit=ir` and `--emit=clif`: what the back ends are given, as text.

use kernc_source::{Db, Side, Unit};

use crate::lanes::cpu_lane_code;
use crate::module::Module;
use crate::{Errors, code};

const SIDES: [(Side, &str); 2] = [(Side::Host, "; host\n\n"), (Side::Device, "; device\n\n")];

pub(crate) fn ir(db: &dyn Db, unit: Unit, errors: &mut Errors) -> String {
    let mut text = String::new();
    for (side, heading) in SIDES {
        let module = Module::gather(db, unit, side, errors);
        let globals = module.globals.iter().map(|global| global.as_ref().clone()).collect();
        let functions = module
            .functions
            .iter()
            .map(|member| kernc_lower::with_positions(db, member.ir).into_owned())
            .collect();
        if unit.dialect().is_cuda() {
            text += if text.is_empty() { "" } else { "\n" };
            text += heading;
        }
        text += &kernc_ir::text::Module { functions, globals }.to_string();
    }
    text
}

/// The host's code, and then the CPU device's.
pub(crate) fn clif(db: &dyn Db, unit: Unit, errors: &mut Errors) -> String {
    let mut functions = Vec::new();
    for (side, _) in SIDES {
        for member in Module::gather(db, unit, side, errors).functions {
            let native = match side {
                Side::Host => Ok(member.ir.clone()),
                Side::Device if member.is_kernel() => {
                    code::cpu_kernel(db, member.function, member.ir).map(|it| it.function)
                }
                Side::Device => Ok(code::cpu_function(db, member.ir)),
            };
            match native.and_then(|native| kernc_native::clif(&native, member.function.opt_level(db, side))) {
                Ok(text) => functions.push(text),
                Err(reason) => errors.cannot_compile(side, member.function, &reason),
            }
            if side == Side::Device
                && member.is_kernel()
                && let Err(reason) = cpu_lane_code(db, member.function, ())
            {
                functions.push(format!("; {} has no lanes: {reason}\n", member.ir.name));
            }
        }
    }
    functions.join("\n")
}
