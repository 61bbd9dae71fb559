//! Writes static libraries, in GNU ar's format and with an index of symbols.

use std::io::Write;

use crate::Object;

const MAGIC: &[u8] = b"!<arch>\n";
const HEADER_BYTES: usize = 60;

pub fn write_archive(objects: &[Object]) -> Result<Vec<u8>, String> {
    // Every name goes in the table of long names, and a header refers to it by its offset.
    let (mut names, mut members) = (Vec::new(), Vec::new());
    let (mut symbols, mut offsets) = (Vec::new(), Vec::new());
    for object in objects {
        for symbol in object.symbols().defined {
            symbols.extend(symbol.bytes().chain([0]));
            offsets.push(members.len());
        }
        add_member(&mut members, &format!("/{}", names.len()), &object.bytes);
        let name = &object.file_name;
        // An object that is named after its source must not replace that when it is extracted.
        let suffix = if name.ends_with(".o") { "" } else { ".o" };
        names.extend(format!("{name}{suffix}/\n").bytes());
    }
    let room = |bytes: usize| HEADER_BYTES + bytes.next_multiple_of(2);
    let start = MAGIC.len() + room(4 + 4 * offsets.len() + symbols.len()) + room(names.len());
    let mut index = Vec::new();
    for number in [offsets.len()].into_iter().chain(offsets.iter().map(|offset| start + offset)) {
        index.extend(u32::try_from(number).map_err(|_| "the archive would exceed 4 GiB")?.to_be_bytes());
    }
    index.extend(symbols);

    let mut archive = MAGIC.to_vec();
    add_member(&mut archive, "/", &index);
    add_member(&mut archive, "//", &names);
    archive.extend(members);
    Ok(archive)
}

/// Its time, owner and group are 0, so that the output is always the same.
fn add_member(archive: &mut Vec<u8>, name: &str, bytes: &[u8]) {
    _ = writeln!(archive, "{name:<16}{0:<12}{0:<6}{0:<6}{1:<8}{2:<10}`", 0, 644, bytes.len());
    archive.extend(bytes);
    archive.resize(archive.len().next_multiple_of(2), b'\n');
}
