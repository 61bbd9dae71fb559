//! Builds one compilation unit: its description, and for each function's code its lines and concrete entries.

use cranelift_codegen::gimli::constants::*;
use cranelift_codegen::gimli::write::{
    Address, AttributeValue, Expression, FileId, LineProgram, LineString, Range, RangeList, StringTable,
    Unit, UnitEntryId,
};
use cranelift_codegen::gimli::{Encoding, Format, LineEncoding, X86_64};
use kernc_intern::Symbol;
use kernc_ir::{Origin, Point, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instances::{Instance, Instances, Kind};
use super::{Attribute, Base, CodeMap, Description, EntryId, Home, Subprogram};
use crate::Code;

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 5, address_size: 8 };

struct Builder<'a> {
    description: &'a Description,
    position: &'a dyn Fn(Point) -> Option<Position>,
    unit: Unit,
    strings: &'a mut StringTable,
    bases: &'a mut Vec<Base>,
    /// Of the description's entries.
    ids: Vec<UnitEntryId>,
    files: FxHashMap<Symbol, FileId>,
}

pub(super) fn build(
    description: &Description,
    functions: &[&Code],
    globals: &FxHashSet<Symbol>,
    position: &dyn Fn(Point) -> Option<Position>,
    strings: &mut StringTable,
    bases: &mut Vec<Base>,
) -> Unit {
    let [directory, name] = [DW_AT_comp_dir, DW_AT_name].map(|it| match description.entries[0].get(it) {
        Some(&Attribute::Text(text)) => LineString::String(terminable(text)),
        _ => LineString::String(".".into()),
    });
    let unit =
        Unit::new(ENCODING, LineProgram::new(ENCODING, LineEncoding::default(), directory, None, name, None));
    let ids = vec![unit.root()];
    let mut builder =
        Builder { description, position, unit, strings, bases, ids, files: FxHashMap::default() };
    builder.add_description(globals);

    // Of several units' copies of a function, a device link keeps the first.
    let all = || description.subprograms.iter().rev();
    let subprograms = all().map(|it| (it.function, it)).collect();
    let symbols: FxHashMap<_, _> =
        all().flat_map(|it| it.symbols.iter().map(move |&name| (name, it))).collect();
    let mut ranges = Vec::new();
    for (index, code) in functions.iter().enumerate().filter(|(_, code)| !code.map.rows.is_empty()) {
        let Some(own) = symbols.get(&code.name) else { continue };
        let (start, size) = (builder.base(Base::Code(index)), code.bytes.len() as u32);
        let instances = Instances::new(description, &subprograms, own, (&code.map, size), position);
        builder.add_lines(own, &code.map, instances.first_statement(), start, size);
        builder.add_instances(&instances, &code.map, start, size);
        ranges.push(range(start, &(0..size)));
    }
    if !ranges.is_empty() {
        let list = builder.unit.ranges.add(RangeList(ranges));
        builder.set(builder.ids[0], DW_AT_ranges, AttributeValue::RangeListRef(list));
    }
    builder.unit
}

/// Without the zeros that `#line` can put in a name.
fn terminable(text: Symbol) -> Vec<u8> {
    text.as_bytes().iter().copied().filter(|&byte| byte != 0).collect()
}

fn address(base: usize, offset: u32) -> Address {
    Address::Symbol { symbol: base, addend: offset.into() }
}

/// Each has a whole address, so that a linker can cancel those of a function that it drops.
fn range(base: usize, range: &std::ops::Range<u32>) -> Range {
    Range::StartLength { begin: address(base, range.start), length: range.len() as u64 }
}

fn expression(build: impl FnOnce(&mut Expression)) -> AttributeValue {
    let mut expression = Expression::new();
    build(&mut expression);
    AttributeValue::Exprloc(expression)
}

impl Builder<'_> {
    fn set(&mut self, entry: UnitEntryId, name: DwAt, value: AttributeValue) {
        self.unit.get_mut(entry).set(name, value);
    }

    fn base(&mut self, base: Base) -> usize {
        self.bases.push(base);
        self.bases.len() - 1
    }

    fn file(&mut self, name: Symbol) -> FileId {
        let lines = &mut self.unit.line_program;
        *self.files.entry(name).or_insert_with(|| {
            lines.add_file(LineString::String(terminable(name)), lines.default_directory(), None)
        })
    }

    fn position(&self, origin: Origin) -> Option<Position> {
        (self.position)(origin.location()?.point)
    }

    /// A variable whose global is not in the object has been optimized out.
    fn add_description(&mut self, globals: &FxHashSet<Symbol>) {
        for entry in &self.description.entries[1..] {
            self.ids.push(self.unit.add(self.ids[entry.parent], entry.tag));
        }
        for (index, entry) in self.description.entries.iter().enumerate() {
            for (name, attribute) in &entry.attributes {
                if matches!(attribute, Attribute::Address(it) if !globals.contains(it)) {
                    continue;
                }
                let value = self.value(attribute);
                self.set(self.ids[index], *name, value);
            }
        }
    }

    fn value(&mut self, attribute: &Attribute) -> AttributeValue {
        match *attribute {
            Attribute::Flag => AttributeValue::FlagPresent,
            Attribute::Unsigned(number) => AttributeValue::Udata(number),
            Attribute::Signed(number) => AttributeValue::Sdata(number),
            Attribute::Text(text) => AttributeValue::StringRef(self.strings.add(terminable(text))),
            Attribute::File(name) => AttributeValue::FileIndex(Some(self.file(name))),
            Attribute::Entry(entry) => AttributeValue::UnitRef(self.ids[entry]),
            Attribute::Expression(ref bytes) => AttributeValue::Exprloc(Expression::raw(bytes.clone())),
            Attribute::Address(name) => {
                expression(|it| it.op_addr(address(self.base(Base::Symbol(name)), 0)))
            }
        }
    }

    /// Code without a location has the function's own line. Where statements are marked, only they are stops.
    fn add_lines(&mut self, own: &Subprogram, map: &CodeMap, first: Option<Origin>, start: usize, size: u32) {
        let entry = &self.description.entries[own.scopes[0]];
        let (Some(&Attribute::File(file)), Some(&Attribute::Unsigned(line))) =
            (entry.get(DW_AT_decl_file), entry.get(DW_AT_decl_line))
        else {
            return;
        };
        let heading = Position { file, line: line as u32, column: 0 };
        self.unit.line_program.begin_sequence(Some(address(start, 0)));
        self.add_line(0, heading, true);
        let (mut latest, mut is_in_prologue) = (heading, true);
        for row in &map.rows {
            let position = self.position(row.origin);
            let is_new_line =
                position.is_some_and(|it| is_in_prologue || (it.file, it.line) != (latest.file, latest.line));
            let is_stop = if first.is_some() { row.is_mark } else { is_new_line };
            let position = position.unwrap_or(heading);
            if is_stop || position != latest {
                let ends_prologue = is_in_prologue && is_stop && first.is_none_or(|it| it == row.origin);
                self.unit.line_program.row().prologue_end = ends_prologue;
                self.add_line(row.offset, position, is_stop);
                (latest, is_in_prologue) = (position, is_in_prologue && !ends_prologue);
            }
        }
        self.unit.line_program.end_sequence(size.into());
    }

    fn add_line(&mut self, offset: u32, position: Position, is_stop: bool) {
        let file = self.file(position.file);
        let row = self.unit.line_program.row();
        (row.address_offset, row.file, row.is_statement) = (offset.into(), file, is_stop);
        (row.line, row.column) = (position.line.into(), position.column.into());
        self.unit.line_program.generate_row();
    }

    fn add_instances(&mut self, tree: &Instances<'_, '_>, map: &CodeMap, start: usize, size: u32) {
        let own = tree.list[0].subprogram;
        let mut ids = Vec::new();
        for (index, instance) in tree.list.iter().enumerate() {
            let (tag, original) = match instance.kind {
                Kind::Function(..) if index == 0 => (DW_TAG_subprogram, own.scopes[0]),
                Kind::Function(..) => (DW_TAG_inlined_subroutine, instance.subprogram.scopes[0]),
                Kind::Scope(entry) => (DW_TAG_lexical_block, entry),
                Kind::Copy(_) => {
                    ids.push(self.add_copy(ids[instance.parent], instance, start));
                    continue;
                }
            };
            let id =
                self.add_concrete(if index == 0 { self.ids[0] } else { ids[instance.parent] }, tag, original);
            ids.push(id);
            if index == 0 {
                self.set_ranges(id, start, std::slice::from_ref(&(0..size)));
                self.set(id, DW_AT_frame_base, expression(|it| it.op_reg(X86_64::RBP)));
            } else {
                self.set_ranges(id, start, &instance.ranges);
            }
            let Subprogram { function, variables, scopes, .. } = instance.subprogram;
            let entries = &self.description.entries;
            for (&variable, number) in
                variables.iter().zip(0..).filter(|it| entries[*it.0].parent == original)
            {
                self.add_variable(id, variable, map.homes.get(&(*function, instance.inlined_at, number)));
            }
            // Of a scope that has no code, gdb would move the variables to this one.
            for (number, &scope) in scopes.iter().enumerate().filter(|it| entries[*it.1].parent == original) {
                if !scopes[..number].contains(&scope) && !tree.has_child(index, Kind::Scope(scope)) {
                    let empty = self.add_concrete(id, DW_TAG_lexical_block, scope);
                    let offset = instance.ranges.first().map_or(0, |range| range.start);
                    self.set_ranges(empty, start, std::slice::from_ref(&(offset..offset)));
                }
            }
            if tag == DW_TAG_inlined_subroutine {
                self.set_call(id, instance.inlined_at);
                for number in own.variables.len() - own.pervasive..own.variables.len() {
                    let home = map.homes.get(&(own.function, Origin::default(), number as u32));
                    home.into_iter().for_each(|home| self.add_pervasive(id, own.variables[number], home));
                }
            }
        }
    }

    fn add_concrete(&mut self, parent: UnitEntryId, tag: DwTag, original: EntryId) -> UnitEntryId {
        let id = self.unit.add(parent, tag);
        self.set(id, DW_AT_abstract_origin, AttributeValue::UnitRef(self.ids[original]));
        id
    }

    /// gdb drops a scope that declares nothing, and lists no labels among the locals.
    fn add_copy(&mut self, parent: UnitEntryId, copy: &Instance<'_>, start: usize) -> UnitEntryId {
        let id = self.unit.add(parent, DW_TAG_lexical_block);
        self.set_ranges(id, start, &copy.ranges);
        let label = self.unit.add(id, DW_TAG_label);
        self.set(label, DW_AT_name, AttributeValue::String("__copy".into()));
        self.set(label, DW_AT_low_pc, AttributeValue::Address(address(start, copy.ranges[0].start)));
        id
    }

    fn set_ranges(&mut self, id: UnitEntryId, start: usize, ranges: &[std::ops::Range<u32>]) {
        if let [only] = ranges {
            self.set(id, DW_AT_low_pc, AttributeValue::Address(address(start, only.start)));
            self.set(id, DW_AT_high_pc, AttributeValue::Udata(only.len() as u64));
        } else {
            let list = self.unit.ranges.add(RangeList(ranges.iter().map(|it| range(start, it)).collect()));
            self.set(id, DW_AT_ranges, AttributeValue::RangeListRef(list));
        }
    }

    fn set_call(&mut self, id: UnitEntryId, call: Origin) {
        let Some(Position { file, line, column }) = self.position(call) else { return };
        let file = self.file(file);
        self.set(id, DW_AT_call_file, AttributeValue::FileIndex(Some(file)));
        self.set(id, DW_AT_call_line, AttributeValue::Udata(line.into()));
        self.set(id, DW_AT_call_column, AttributeValue::Udata(column.into()));
    }

    fn add_variable(&mut self, parent: UnitEntryId, original: EntryId, home: Option<&Home<i64>>) {
        let id = self.add_concrete(parent, self.description.entries[original].tag, original);
        home.into_iter().for_each(|home| self.set_home(id, home));
    }

    /// It has no abstract origin, which would have to be in the inlined function.
    fn add_pervasive(&mut self, parent: UnitEntryId, original: EntryId, home: &Home<i64>) {
        let id = self.unit.add(parent, DW_TAG_variable);
        for (name, attribute) in &self.description.entries[original].attributes {
            let value = self.value(attribute);
            self.set(id, *name, value);
        }
        self.set_home(id, home);
    }

    fn set_home(&mut self, id: UnitEntryId, home: &Home<i64>) {
        let location = expression(|it| match *home {
            Home::In(offset) => it.op_fbreg(offset),
            Home::Through(offset) => {
                it.op_fbreg(offset);
                it.op_deref();
            }
        });
        self.set(id, DW_AT_location, location);
    }
}
