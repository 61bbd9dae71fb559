//! Sorts a function's rows into a tree: its lexical scopes, the calls that were inlined, and theirs.
//!
//! Code may stand several times, as a kernel's does around a barrier. A debugger sets one breakpoint in each
//! scope, so each further copy of a statement gets a scope, and each of an inlined call an instance.

use std::ops::Range;

use kernc_intern::Symbol;
use kernc_ir::{Location, Origin, Point, Position};
use rustc_hash::FxHashMap;

use super::{CodeMap, Description, EntryId, Subprogram};

/// A function, and the call that it was inlined at.
type Call = (Symbol, Origin);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// With how many copies of the call come earlier.
    Function(Call, u32),
    Scope(EntryId),
    /// Of statements that have stood this often before.
    Copy(u32),
}

pub(super) struct Instance<'d> {
    pub parent: usize,
    pub kind: Kind,
    pub subprogram: &'d Subprogram,
    pub inlined_at: Origin,
    /// The first is where it is entered.
    pub ranges: Vec<Range<u32>>,
}

pub(super) struct Instances<'a, 'd> {
    description: &'d Description,
    subprograms: &'a FxHashMap<Symbol, &'d Subprogram>,
    /// Each comes after its parent. The first is the function itself.
    pub list: Vec<Instance<'d>>,
    known: FxHashMap<(usize, Kind), usize>,
    /// The first statement of each call, and how often the rows so far have had it.
    entries: FxHashMap<Call, (Origin, u32)>,
}

impl<'a, 'd> Instances<'a, 'd> {
    pub fn new(
        description: &'d Description,
        subprograms: &'a FxHashMap<Symbol, &'d Subprogram>,
        own: &'d Subprogram,
        (map, size): (&CodeMap, u32),
        position: &dyn Fn(Point) -> Option<Position>,
    ) -> Self {
        let inlined_at = Origin::default();
        let kind = Kind::Function((own.function, inlined_at), 0);
        let list = vec![Instance { parent: 0, kind, subprogram: own, inlined_at, ranges: Vec::new() }];
        let entries = first_statements(map, position);
        let mut tree = Self { description, subprograms, list, known: FxHashMap::default(), entries };
        let (mut copies, mut starts) = (FxHashMap::default(), Vec::new());
        for (row, end) in map.rows.iter().zip(map.rows.iter().skip(1).map(|next| next.offset).chain([size])) {
            let Some(location) = row.origin.location() else { continue };
            let entry = tree.entries.get_mut(&(location.function, location.inlined_at));
            let is_entry = entry.filter(|it| row.is_mark && it.0 == row.origin).map(|it| it.1 += 1).is_some();
            let (function, mut node) = tree.place(location);
            starts.extend(is_entry.then_some((function, row.offset)));
            if row.is_mark {
                let copy = *copies.entry((node, row.origin)).and_modify(|count| *count += 1).or_insert(0);
                node = if copy > 0 { tree.child(node, Kind::Copy(copy), None) } else { node };
            }
            tree.cover(node, row.offset..end);
        }
        starts.into_iter().rev().for_each(|(function, offset)| tree.enter_at(function, offset));
        tree
    }

    /// Where a breakpoint on the function itself belongs, if its statements are marked.
    pub fn first_statement(&self) -> Option<Origin> {
        self.entries.get(&(self.list[0].subprogram.function, Origin::default())).map(|entry| entry.0)
    }

    /// The instance of the function that `location` is in, and that of its scope.
    fn place(&mut self, location: &Location) -> (usize, usize) {
        let around = location.inlined_at.location().map_or((0, 0), |call| self.place(call));
        let Some(&subprogram) = self.subprograms.get(&location.function) else { return around };
        let call = (location.function, location.inlined_at);
        let function = if self.list[0].kind == Kind::Function(call, 0) {
            0
        } else {
            let earlier = self.entries.get(&call).map_or(0, |entry| entry.1.saturating_sub(1));
            self.child(around.1, Kind::Function(call, earlier), Some((subprogram, location.inlined_at)))
        };
        let scope = subprogram.scopes.get(location.scope as usize).unwrap_or(&subprogram.scopes[0]);
        (function, self.scope(function, *scope))
    }

    fn scope(&mut self, function: usize, entry: EntryId) -> usize {
        if entry <= self.list[function].subprogram.scopes[0] {
            return function;
        }
        let parent = self.scope(function, self.description.entries[entry].parent);
        self.child(parent, Kind::Scope(entry), None)
    }

    fn child(&mut self, parent: usize, kind: Kind, call: Option<(&'d Subprogram, Origin)>) -> usize {
        *self.known.entry((parent, kind)).or_insert_with(|| {
            let around = &self.list[parent];
            let (subprogram, inlined_at) = call.unwrap_or((around.subprogram, around.inlined_at));
            self.list.push(Instance { parent, kind, subprogram, inlined_at, ranges: Vec::new() });
            self.list.len() - 1
        })
    }

    pub fn has_child(&self, parent: usize, kind: Kind) -> bool {
        self.known.contains_key(&(parent, kind))
    }

    fn cover(&mut self, mut node: usize, range: Range<u32>) {
        while node != 0 {
            let instance = &mut self.list[node];
            match instance.ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => instance.ranges.push(range.clone()),
            }
            node = instance.parent;
        }
    }

    /// Moves the range that starts at `offset` to the front, which is where gdb takes a function to start.
    fn enter_at(&mut self, function: usize, offset: u32) {
        let ranges = &mut self.list[function].ranges;
        let Some(index) = ranges.iter().position(|range| range.contains(&offset)) else { return };
        let end = std::mem::replace(&mut ranges[index].end, offset);
        ranges.retain(|range| !range.is_empty());
        ranges.insert(0, offset..end);
    }
}

/// In the order of the source, which need not be that of the code.
fn first_statements(
    map: &CodeMap,
    position: &dyn Fn(Point) -> Option<Position>,
) -> FxHashMap<Call, (Origin, u32)> {
    let order =
        |origin: Origin| origin.location().and_then(|it| position(it.point)).map(|it| (it.line, it.column));
    let mut first = FxHashMap::default();
    for origin in map.rows.iter().filter(|row| row.is_mark).map(|row| row.origin) {
        let Some(location) = origin.location() else { continue };
        let (known, _) = first.entry((location.function, location.inlined_at)).or_insert((origin, 0));
        *known = std::cmp::min_by_key(*known, origin, |&it| order(it));
    }
    first
}
