//! ABI tags. A name has those that are written on it. A function or variable also takes on those of
//! its result or its type that its name would otherwise not show, as `B5cxx11` for a `std::string`.

use kernc_intern::Symbol;
use kernc_sema::{self as sema, Function, FunctionData, Namespace, Ty, Variable, VariableData};

use super::Mangler;
use super::names::Details;

impl Mangler<'_> {
    /// `<abi-tag> ::= B <source-name>`
    pub(super) fn tags(&mut self, tags: &[Symbol]) {
        let mut names: Vec<&str> = tags.iter().map(|tag| tag.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            self.put('B');
            self.source_name(name);
        }
        self.tags_met.iter_mut().for_each(|met| met.extend(tags));
    }

    /// A namespace's tags are not written, since its name is.
    pub(super) fn meet_tags_of(&mut self, namespace: Namespace) {
        if let Some(met) = &mut self.tags_met {
            met.extend(sema::namespace_abi_tags(self.db, self.site, namespace));
        }
    }

    fn tags_in(&self, write: impl FnOnce(&mut Mangler<'_>)) -> Vec<Symbol> {
        let mut trial = Mangler { tags_met: Some(Vec::new()), ..Mangler::new(self.db, self.site) };
        write(&mut trial);
        trial.tags_met.unwrap_or_default()
    }

    /// `written`, and the tags of `ty` that are not in what `write` makes.
    fn with_implied(
        &self,
        written: Vec<Symbol>,
        ty: Ty,
        write: impl FnOnce(&mut Mangler<'_>),
    ) -> Vec<Symbol> {
        if !self.implies_tags {
            return written;
        }
        // The type may be local to this very function, whose tags are not known yet.
        let mut tags = self.tags_in(|trial| {
            trial.implies_tags = false;
            trial.ty(ty);
        });
        if !tags.is_empty() {
            let shown = self.tags_in(write);
            tags.retain(|tag| !shown.contains(tag));
        }
        tags.extend(written);
        tags
    }

    pub(super) fn function_tags(&self, function: Function) -> Vec<Symbol> {
        let entity = match *function {
            FunctionData::Declared(entity) => entity,
            FunctionData::Entry(target, _) => return self.function_tags(target),
            _ => return Vec::new(),
        };
        let result = sema::function_info(self.db, function).ty.result;
        self.with_implied(sema::abi_tags(self.db, entity), result, |trial| {
            trial.encoding_with(function, Details::default())
        })
    }

    pub(super) fn variable_tags(&self, variable: Variable) -> Vec<Symbol> {
        let info = sema::variable_info(self.db, variable);
        let written = match *variable {
            VariableData::Declared(entity) => sema::abi_tags(self.db, entity),
            _ => Vec::new(),
        };
        self.with_implied(written, info.ty, |trial| trial.name(&info.naming, Details::default()))
    }
}
