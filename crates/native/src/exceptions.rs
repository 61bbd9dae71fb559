//! The table by which C++'s personality routine finds a function's landing pads: its LSDA.
//!
//! The format is the one that libstdc++'s `__gxx_personality_v0` reads: a header, the call sites,
//! the actions, and the caught types from last to first.

use cranelift_codegen::gimli::leb128::write::Leb128;
use cranelift_codegen::gimli::{DW_EH_PE_absptr, DW_EH_PE_omit, DW_EH_PE_uleb128};
use cranelift_codegen::{FinalizedMachCallSite, FinalizedMachExceptionHandler};
use kernc_intern::Symbol;
use kernc_ir::Catch;

/// Two encodings, and the distance to the table's end. That is padded to four digits, so that the
/// types' alignment does not depend on it.
const HEADER_BYTES: usize = 6;

/// What one function's calls catch.
#[derive(Default)]
pub(crate) struct Catches {
    /// A type's selector is its position, from 1.
    types: Vec<Catch>,
    /// Lists of selectors. A call's exception tag is an index into these.
    lists: Vec<Vec<u32>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ExceptionTable {
    pub bytes: Vec<u8>,
    /// The offsets that hold the address of a `type_info`.
    pub types: Vec<(u64, Symbol)>,
}

/// The index of `item`, which is added if it is new.
fn index_of<T: PartialEq>(items: &mut Vec<T>, item: T) -> u32 {
    let known = items.iter().position(|other| *other == item);
    known.unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    }) as u32
}

impl Catches {
    pub fn selector(&mut self, catch: Catch) -> u32 {
        index_of(&mut self.types, catch) + 1
    }

    pub fn tag(&mut self, catches: &[Catch]) -> u32 {
        let list = catches.iter().map(|&catch| self.selector(catch)).collect();
        index_of(&mut self.lists, list)
    }

    /// The table for code of `length` bytes, unless that has no landing pad.
    pub fn table<'a>(
        &self,
        calls: impl Iterator<Item = FinalizedMachCallSite<'a>>,
        length: u32,
    ) -> Option<ExceptionTable> {
        if self.lists.is_empty() {
            return None;
        }
        let (actions, first_actions) = self.actions();
        // An exception ends the program if it passes a call that is not listed, so the gaps are too.
        let (mut sites, mut covered) = (Vec::new(), 0);
        let mut site = |end: u32, pad: u32, action: u32| {
            for number in [covered, end - covered, pad, action] {
                sites.extend_from_slice(Leb128::unsigned(number.into()).bytes());
            }
            covered = end;
        };
        for call in calls {
            if let [FinalizedMachExceptionHandler::Tag(tag, pad)] = *call.exception_handlers {
                site(call.ret_addr - 1, 0, 0);
                site(call.ret_addr, pad, first_actions[tag.as_u32() as usize]);
            }
        }
        site(length, 0, 0);

        let body =
            [&[DW_EH_PE_uleb128.0], Leb128::unsigned(sites.len() as u64).bytes(), &sites, &actions].concat();
        let types_start = (HEADER_BYTES + body.len()).next_multiple_of(8);
        let end = types_start + 8 * self.types.len();
        let digit = |index: usize| {
            ((end - HEADER_BYTES) >> (7 * index)) as u8 & 0x7f | if index < 3 { 0x80 } else { 0 }
        };
        let mut bytes = vec![DW_EH_PE_omit.0, DW_EH_PE_absptr.0];
        bytes.extend((0..4).map(digit).chain(body));
        bytes.resize(end, 0);
        let offsets = (types_start as u64..).step_by(8);
        let types = offsets.zip(self.types.iter().rev()).filter_map(|(offset, &name)| Some((offset, name?)));
        Some(ExceptionTable { bytes, types: types.collect() })
    }

    /// A chain of records for each list, and one more than the offset of each chain. Every chain ends
    /// with the selector 0, which asks for the pad even if no type matches.
    fn actions(&self) -> (Vec<u8>, Vec<u32>) {
        let (mut actions, mut firsts) = (Vec::new(), Vec::new());
        for list in &self.lists {
            firsts.push(actions.len() as u32 + 1);
            for &selector in list {
                actions.extend_from_slice(Leb128::signed(selector.into()).bytes());
                // The distance to the next record.
                actions.push(1);
            }
            actions.extend([0, 0]);
        }
        (actions, firsts)
    }
}
