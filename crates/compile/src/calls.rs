//! Rids a CUDA module of recursion and of the addresses of functions, which takes all of it at once.

use std::borrow::Cow;

use kernc_intern::Symbol;
use kernc_ir::{self as ir, AddressSpace};
use kernc_simt::{CallGraph, reach};
use kernc_source::Side;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Errors;
use crate::code::Body;
use crate::definitions::{CUDA_DEVICE_LEVEL, optimize};
use crate::join::{Joined, JoinedData};
use crate::module::{Member, Module};

impl Module<'_> {
    /// The module must define all that it refers to.
    pub fn resolve_calls(&mut self, errors: &mut Errors) {
        let is_plain =
            |member: &Member| member.is_kernel() && !member.function.calls_through_pointers(errors.db);
        if !errors.list.is_empty() || self.functions.iter().all(is_plain) {
            return;
        }
        let functions: Vec<_> = self.functions.iter().map(|member| member.ir).collect();
        let graph = CallGraph::new(&functions, self.globals.iter().map(AsRef::as_ref));
        for index in 0..self.functions.len() {
            let member = &self.functions[index];
            let merged = if member.is_kernel() { graph.take_in_callees(member.ir.name) } else { Ok(None) };
            let merged = merged.unwrap_or_else(|reason| {
                errors.cannot_compile(Side::Device, member.function, &reason);
                None
            });
            if let Some(changed) = graph.with_ids(merged.as_ref().unwrap_or(member.ir)).or(merged) {
                self.functions[index] = self.member(changed);
            }
        }
        for global in &mut self.globals {
            if let Some(changed) = graph.global_with_ids(global) {
                *global = Cow::Owned(changed);
            }
        }
        self.drop_uncalled();
    }

    fn member(&self, mut function: ir::Function) -> Member<'static> {
        optimize(&mut function, CUDA_DEVICE_LEVEL, "resolving calls");
        let references = function.referenced_symbols();
        let shared =
            self.globals.iter().filter(|it| it.space == AddressSpace::Local && references.contains(&it.name));
        let shared = shared.map(|global| global.as_ref().clone()).collect();
        let joined =
            Joined::intern(JoinedData { function, references, shared, for_ptx: None, constants: Vec::new() });
        Member {
            function: Body::Joined(joined),
            ir: &joined.data().function,
            references: &joined.data().references,
        }
    }

    fn drop_uncalled(&mut self) {
        let references: FxHashMap<Symbol, &[Symbol]> =
            self.functions.iter().map(|member| (member.ir.name, member.references)).collect();
        let kernels = self.functions.iter().filter(|member| member.is_kernel()).map(|member| member.ir.name);
        let used =
            reach(kernels.collect(), |name| references.get(&name).map_or_else(Vec::new, |it| it.to_vec()));
        let used = FxHashSet::from_iter(used);
        self.functions.retain(|member| used.contains(&member.ir.name));
    }
}
