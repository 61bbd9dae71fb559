//! Pack expansion. A pattern is checked once for each element, and lookup hands out that element
//! of each pack that it meets. The first round is also how the number of elements is learned.

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::limits::MAX_PACK_LENGTH;
use crate::model::*;
use crate::names::Binding;

#[derive(Clone, Copy)]
pub(crate) struct Expansion {
    index: usize,
    /// Known once a pack has been met.
    length: Option<usize>,
    /// Whether this element is itself a pack that awaits its arguments.
    is_open: bool,
}

impl Checker<'_> {
    /// The result for each element, and whether that is still to be expanded.
    pub fn expand<T>(&mut self, pos: Pos, mut check: impl FnMut(&mut Self) -> T) -> Vec<(T, bool)> {
        let outer = self.expansion;
        let mut results = Vec::new();
        for index in 0.. {
            self.expansion = Some(Expansion { index, length: None, is_open: false });
            let (count, mark) = (self.problem_count(), self.mark());
            let result = check(self);
            match self.expansion {
                Some(Expansion { length: Some(0), .. }) => {
                    self.body.problems.truncate(count);
                    self.rewind(mark);
                }
                Some(Expansion { length: Some(length), is_open, .. }) => {
                    results.push((result, is_open));
                    if index + 1 < length {
                        continue;
                    }
                }
                _ => {
                    if !self.has_failed_since(count) {
                        self.error(pos, "pack expansion does not contain any unexpanded parameter packs");
                    }
                    results.push((result, false));
                }
            }
            break;
        }
        self.expansion = outer;
        results
    }

    pub fn expand_types(&mut self, pos: Pos, resolve: impl FnMut(&mut Self) -> Ty) -> Vec<Ty> {
        self.expand(pos, resolve)
            .into_iter()
            .map(|(ty, is_open)| if is_open { TyKind::Expansion(ty).into() } else { ty })
            .collect()
    }

    /// The current element of a pack, or any other binding unchanged.
    pub fn pack_element(&mut self, binding: Binding, pos: Pos) -> Binding {
        let length = match &binding {
            Binding::Arg(Arg::Pack(args)) => args.len(),
            Binding::LocalPack(locals) => locals.len(),
            Binding::OuterPack(aliases) => aliases.len(),
            _ => return binding,
        };
        let Some(mut expansion) = self.expansion else {
            return Binding::Type(self.invalid_type(pos, "parameter pack is not expanded with '...'"));
        };
        if length > MAX_PACK_LENGTH {
            let message = format!("a parameter pack has more than {MAX_PACK_LENGTH} elements");
            return Binding::Type(self.invalid_type(pos, &message));
        }
        if *expansion.length.get_or_insert(length) != length {
            return Binding::Type(
                self.invalid_type(pos, "pack expansion contains parameter packs that have different lengths"),
            );
        }
        let element = match binding {
            _ if expansion.index >= length => Binding::Type(Ty::error()),
            Binding::Arg(Arg::Pack(args)) => match args[expansion.index].clone() {
                Arg::Expansion(pattern) => {
                    expansion.is_open = true;
                    Binding::Arg(*pattern)
                }
                arg => Binding::Arg(arg),
            },
            Binding::LocalPack(locals) => {
                let local = locals[expansion.index];
                expansion.is_open |= matches!(self.body[local].ty.kind(), TyKind::Expansion(_));
                Binding::Local(local)
            }
            Binding::OuterPack(aliases) => Binding::Outer(aliases[expansion.index]),
            other => other,
        };
        self.expansion = Some(expansion);
        element
    }
}
