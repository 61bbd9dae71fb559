//! `__managed__` variables: device variables whose one object is the host's, and which the device reaches
//! through a pointer.

use kernc_source::Db;

use crate::decls::variable_attributes;
use crate::{Storage, Variable, VariableData};

pub fn is_managed(db: &dyn Db, variable: Variable) -> bool {
    matches!(*variable, VariableData::Declared(entity)
        if crate::decls::storage(db, entity) == Storage::Device && variable_attributes(db, entity).managed)
}
