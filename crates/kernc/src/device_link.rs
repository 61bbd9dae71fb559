//! Finds the relocatable device code that a link has to join.
//!
//! The device link comes before the host's, so it has to foresee which members of archives take part.
//! Both sides' undefined symbols draw members in, in any order, as they do in the linker.

use kernc_compile::{DEVICE_IR_PREFIX, Relocatable};
use kernc_link::{Object, Symbols};
use kernc_source::Side;
use rustc_hash::{FxHashMap, FxHashSet};

type Name<'a> = (Side, &'a str);

/// The units that have been through no device link yet. Without `is_final` the rest of the program is
/// unknown, and so every member counts.
pub fn pending_units(objects: &[Object], is_final: bool) -> Result<Vec<Relocatable>, String> {
    let read = |object: &Object| -> Result<Vec<Relocatable>, String> {
        let texts = object.contents(DEVICE_IR_PREFIX).into_iter();
        texts.map(|(symbol, text)| Relocatable::read(&object.name, symbol, text)).collect()
    };
    let units: Vec<Vec<Relocatable>> = objects.iter().map(read).collect::<Result<_, _>>()?;
    if units.iter().all(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let symbols: Vec<Symbols> = objects.iter().map(Object::symbols).collect();
    let is_required = |index: usize| !objects[index].is_optional || (!is_final && !units[index].is_empty());

    // What must be linked defines a name rather than any member.
    let (mut queue, members): (Vec<usize>, Vec<usize>) = (0..objects.len()).partition(|&it| is_required(it));
    let mut definers: FxHashMap<Name, usize> = FxHashMap::default();
    for &index in queue.iter().chain(&members) {
        let on_device = units[index].iter().flat_map(Relocatable::exports);
        for name in names(&symbols[index].defined, on_device) {
            definers.entry(name).or_insert(index);
        }
    }
    queue.extend(definers.get(&(Side::Host, "main")));
    let mut linked = FxHashSet::default();
    while let Some(index) = queue.pop() {
        if linked.insert(index) {
            let on_device = units[index].iter().flat_map(Relocatable::imports);
            queue.extend(names(&symbols[index].undefined, on_device).filter_map(|name| definers.get(&name)));
        }
    }
    let units = units.into_iter().enumerate().filter(|(index, _)| linked.contains(index)).flat_map(|it| it.1);
    let mut seen = FxHashSet::default();
    let is_pending = |name| !definers.contains_key(&(Side::Host, name));
    Ok(units.filter(|unit| is_pending(unit.registrar()) && seen.insert(unit.registrar())).collect())
}

fn names<'a>(
    on_host: &[&'a str],
    on_device: impl Iterator<Item = &'static str>,
) -> impl Iterator<Item = Name<'a>> {
    on_host.iter().map(|&name| (Side::Host, name)).chain(on_device.map(|name| (Side::Device, name)))
}
