//! Marks the loads through a kernel's `restrict` parameters that it never writes through.
//!
//! All threads run the same code, so nothing writes those bytes, and a GPU may cache them as it likes.

use rustc_hash::FxHashSet;

use super::alias::{Aliasing, Object, is_plain_access};
use super::prune;
use crate::{Flags, Function, Op, Value};

pub(super) fn mark_read_only(function: &mut Function) {
    let is_restricted = |&param: &Value| function[param].flags.contains(Flags::NO_ALIAS);
    if function.kernel.is_none() || !function.params().iter().any(is_restricted) {
        return;
    }
    let cfg = prune(function);
    let aliasing = Aliasing::new(function, &cfg);
    let (mut written, mut reads) = (FxHashSet::default(), Vec::new());
    for value in function.listed() {
        let inst = &function[value];
        for index in (0..2).filter(|&index| inst.op.accesses(index)) {
            let object = aliasing.object(inst.args[index]);
            if is_plain_access(&inst.op) && (index == 1 || matches!(inst.op, Op::Load(_))) {
                reads.push((value, object));
            } else {
                written.insert(object);
            }
        }
    }
    for (value, object) in reads {
        if matches!(object, Object::Restricted(_)) && !aliasing.escapes(object) && !written.contains(&object)
        {
            function[value].flags |= Flags::READ_ONLY;
        }
    }
}
