//! Orders variables for their initializers, which can only point to earlier ones.
//!
//! A pointer that closes a cycle starts as null, and the runtime launches a kernel that stores it.

use std::borrow::Cow;

use kernc_intern::Symbol;
use kernc_ir::{
    Access, AddressSpace, Builder, Function, Global, Kernel, Linkage, Op, Relocation, Signature, Terminator,
    Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::CYCLES_KERNEL;

/// The variables, each after those that it points to, and that kernel if there has to be one.
pub(crate) fn order<'g>(globals: &[&'g Global]) -> Result<(Vec<Cow<'g, Global>>, Option<Function>), String> {
    let by_name: FxHashMap<Symbol, &Global> = globals.iter().map(|&global| (global.name, global)).collect();
    let (mut ordered, mut late) = (Vec::new(), Vec::new());
    let (mut seen, mut defined) = (FxHashSet::default(), FxHashSet::default());
    for &root in globals {
        let mut path = Vec::from_iter(seen.insert(root.name).then(|| (root, root.relocations.iter())));
        while let Some((global, pointers)) = path.last_mut() {
            if let Some(pointer) = pointers.next() {
                let target = by_name.get(&pointer.target).filter(|target| seen.insert(target.name));
                path.extend(target.map(|&target| (target, target.relocations.iter())));
                continue;
            }
            let is_late = |it: &Relocation| by_name.contains_key(&it.target) && !defined.contains(&it.target);
            let mut global = Cow::Borrowed(*global);
            if global.relocations.iter().any(is_late) {
                if global.in_constant_bank {
                    return Err(format!("the __constant__ variable '{}' leads back to itself", global.name));
                }
                let name = global.name;
                late.extend(
                    global.to_mut().relocations.extract_if(.., |it| is_late(it)).map(|it| (name, it)),
                );
            }
            defined.insert(global.name);
            ordered.push(global);
            path.pop();
        }
    }
    Ok((ordered, (!late.is_empty()).then(|| kernel(&late))))
}

fn kernel(pointers: &[(Symbol, Relocation)]) -> Function {
    let signature = Signature::plain([], Type::VOID);
    let mut kernel = Function::new(Symbol::new(CYCLES_KERNEL), Linkage::External, signature);
    kernel.kernel = Some(Kernel::default());
    let mut builder = Builder::new(&mut kernel);
    for &(holder, Relocation { offset, target, addend, .. }) in pointers {
        let [field, pointer] = [(holder, offset as i64), (target, addend)].map(|(name, offset)| {
            let start = builder.push(Op::Address(name), &[], Type::ptr(AddressSpace::Global));
            builder.offset(start, offset)
        });
        builder.store(field, pointer, Access::aligned(1));
    }
    builder.terminate(Terminator::Return(None));
    kernel
}
