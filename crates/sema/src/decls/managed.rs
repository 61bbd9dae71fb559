//! The special kinds of CUDA device variable.

use kernc_source::Db;

use crate::decls::{Attributes, variable_attributes};
use crate::{Storage, Variable, VariableData};

/// `__managed__`: its one object is the host's, which the device reaches through a pointer.
pub fn is_managed(db: &dyn Db, variable: Variable) -> bool {
    device_attributes(db, variable).is_some_and(|attributes| attributes.managed)
}

/// `__constant__`.
pub fn is_in_constant_bank(db: &dyn Db, variable: Variable) -> bool {
    device_attributes(db, variable).is_some_and(|attributes| attributes.in_constant_bank)
}

fn device_attributes(db: &dyn Db, variable: Variable) -> Option<Attributes> {
    let VariableData::Declared(entity) = *variable else { return None };
    (crate::decls::storage(db, entity) == Storage::Device).then(|| variable_attributes(db, entity))
}
