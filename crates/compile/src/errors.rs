//! The errors that are found after checking: by lowering, by a back end, or in a device link.

use kernc_preprocess as preprocess;
use kernc_sema::{self as sema, Site};
use kernc_source::{Db, Diagnostic, Side, Unit};

use crate::code::Body;
use crate::names::demangled;

pub(crate) struct Errors<'db> {
    pub db: &'db dyn Db,
    /// `None` in a link.
    pub unit: Option<Unit>,
    pub list: Vec<Diagnostic>,
}

impl Errors<'_> {
    pub fn add(&mut self, side: Side, site: Site, message: impl Into<String>) {
        let pass = |unit| if side == Side::Device { preprocess::device_unit(self.db, unit) } else { unit };
        let location = self.unit.and_then(|unit| sema::location(self.db, pass(unit), site));
        let error = Diagnostic::error(message, location);
        // Both sides, or two back ends, may find the same fault.
        if !self.list.contains(&error) {
            self.list.push(error);
        }
    }

    /// A back end's refusal.
    pub fn cannot_compile(&mut self, side: Side, body: Body, reason: &str) {
        let message = |name| format!("cannot compile '{name}': {reason}");
        match body {
            Body::Written(function) => {
                let name = sema::function_name(self.db, function).to_string();
                self.add(side, sema::function_info(self.db, function).site, message(name));
            }
            Body::Joined(joined) => {
                self.list.push(Diagnostic::error(message(demangled(joined.function.name)), None));
            }
        }
    }
}
