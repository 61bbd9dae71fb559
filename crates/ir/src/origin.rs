//! Where instructions come from in the source.
//!
//! A pass only copies an [`Origin`], from the instruction that it replaces. No origin that the front end
//! makes holds a line, so edits elsewhere leave a function's IR alone.

use std::any::Any;
use std::hash::{Hash, Hasher};

use kernc_intern::{Symbol, interned};
use rustc_hash::FxHashMap;

use crate::Function;

/// The default stands for code that nobody wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(Option<Interned>);

interned! {
    struct Interned(Location);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The link name of the function that it was written in.
    pub function: Symbol,
    pub point: Point,
    /// The number of one of that function's lexical scopes. The outermost is 0.
    pub scope: u32,
    /// The call that this copy of the function has replaced.
    pub inlined_at: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// No option has asked for it, or the function is one of the compiler's own.
    Unknown,
    /// An index into a run of tokens.
    Token(Anchor, u32),
    Fixed(Position),
}

/// Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: Symbol,
    pub line: u32,
    pub column: u32,
}

/// A value that the front end has interned, and that only it can read.
#[derive(Clone, Copy, Debug)]
pub struct Anchor(pub &'static (dyn Any + Send + Sync));

impl PartialEq for Anchor {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self.0, other.0)
    }
}

impl Eq for Anchor {}

impl Hash for Anchor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::from_ref(self.0).addr().hash(state);
    }
}

impl From<Location> for Origin {
    fn from(location: Location) -> Self {
        Self(Some(Interned::intern(location)))
    }
}

impl Origin {
    /// Somewhere in the function.
    pub fn within(function: Symbol) -> Self {
        Location { function, point: Point::Unknown, scope: 0, inlined_at: Self::default() }.into()
    }

    pub fn function(self) -> Option<Symbol> {
        self.0.map(|location| location.function)
    }

    /// Only if its point is known.
    pub fn location(self) -> Option<&'static Location> {
        self.0.map(Interned::data).filter(|location| location.point != Point::Unknown)
    }

    /// Its location, and then those of the calls that it was inlined at.
    pub fn frames(self) -> impl Iterator<Item = &'static Location> {
        std::iter::successors(self.location(), |location| location.inlined_at.location())
    }

    /// What it becomes when its function is inlined at `call`. Code without a location takes the call's.
    pub fn inlined_at(self, call: Self) -> Self {
        match (self.location(), call.location()) {
            (_, None) => self,
            (None, _) => call,
            (Some(&own), _) => Location { inlined_at: own.inlined_at.inlined_at(call), ..own }.into(),
        }
    }

    fn map(self, change: &mut impl FnMut(Location) -> Location) -> Self {
        let Some(&own) = self.location() else { return self };
        let inlined_at = own.inlined_at.map(change);
        change(Location { inlined_at, ..own }).into()
    }
}

impl Function {
    /// Changes the location of each instruction, and of the calls that it was inlined at.
    pub fn map_locations(&mut self, mut change: impl FnMut(Location) -> Location) {
        let mut known = FxHashMap::default();
        for inst in &mut self.insts {
            inst.origin = *known.entry(inst.origin).or_insert_with(|| inst.origin.map(&mut change));
        }
    }
}
