//! Which of a module's device functions may call which, and the numbers that stand for their addresses.

use kernc_intern::Symbol;
use kernc_ir::{Builder, Conversion, Function, Global, Op, Relocation, Signature, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sanitize::calls_heap;

/// The address of a device function, the same on every device and in every kernel. It is never null,
/// and even, as a pointer to a member function needs.
pub fn function_id(name: Symbol) -> u64 {
    let fnv = name.as_bytes().iter().fold(0xcbf2_9ce4_8422_2325, |hash: u64, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    (fnv << 3) >> 2 | 1 << 62
}

pub struct CallGraph<'f> {
    functions: FxHashMap<Symbol, &'f Function>,
    /// Those whose address is taken, in order of first use.
    addressed: Vec<Symbol>,
}

pub(crate) struct Node<'f> {
    pub function: &'f Function,
    pub is_recursive: bool,
}

impl<'f> CallGraph<'f> {
    /// `functions` has all that they and `globals` refer to, each after inlining.
    pub fn new<'g>(functions: &[&'f Function], globals: impl Iterator<Item = &'g Global>) -> Self {
        let by_name: FxHashMap<_, _> = functions.iter().map(|&function| (function.name, function)).collect();
        let in_code = functions.iter().flat_map(|function| {
            function.listed().filter_map(|value| match function[value].op {
                Op::Address(name) => Some(name),
                _ => None,
            })
        });
        let in_data = globals.flat_map(|global| &global.relocations).map(|relocation| relocation.target);
        let mut seen = FxHashSet::default();
        let addressed =
            in_code.chain(in_data).filter(|name| by_name.contains_key(name) && seen.insert(*name));
        Self { addressed: addressed.collect(), functions: by_name }
    }

    /// What a call through a pointer may reach.
    pub(crate) fn targets(&self, signature: &Signature) -> impl Iterator<Item = Symbol> {
        self.addressed.iter().copied().filter(move |name| {
            self.functions[name].signature == *signature && self.functions[name].kernel.is_none()
        })
    }

    fn callees(&self, name: Symbol) -> Vec<Symbol> {
        let (function, mut callees) = (self.functions[&name], Vec::new());
        for value in function.listed() {
            match &function[value].op {
                op if function.is_sanitized && calls_heap(op) => {}
                Op::Call(callee, _) => callees.push(*callee),
                Op::CallIndirect(signature) => callees.extend(self.targets(signature)),
                _ => {}
            }
        }
        callees
    }

    /// The kernel and all that it reaches, unless plain calls serve on every device.
    pub(crate) fn to_take_in(&self, kernel: Symbol) -> Option<Vec<Node<'f>>> {
        let mut edges = FxHashMap::default();
        let reached =
            reach(vec![kernel], |name| edges.entry(name).or_insert_with(|| self.callees(name)).clone());
        let node = |name: Symbol| Node {
            function: self.functions[&name],
            is_recursive: reach(edges[&name].clone(), |it| edges[&it].clone()).contains(&name),
        };
        let nodes: Vec<Node> = reached.into_iter().map(node).collect();
        let is_needed = |Node { function, is_recursive }: &Node| {
            *is_recursive
                || calls_through_pointers(function)
                || (function.name != kernel && function.needs_kernel().is_some())
        };
        nodes.iter().any(is_needed).then_some(nodes)
    }

    /// `function` with numbers for the addresses of functions, if it takes any.
    pub fn with_ids(&self, function: &Function) -> Option<Function> {
        let id = |op: &Op| match op {
            Op::Address(name) if self.functions.contains_key(name) => Some(function_id(*name)),
            _ => None,
        };
        function.listed().find_map(|value| id(&function[value].op))?;
        let mut function = function.clone();
        for block in function.block_ids() {
            let insts = std::mem::take(&mut function[block].insts);
            let builder = &mut Builder::at(&mut function, block);
            for value in insts {
                if let Some(id) = id(&builder.function[value].op) {
                    let id = builder.int(Type::I64, id.into());
                    builder.function[value].op = Op::Convert(Conversion::IntToPtr);
                    builder.function[value].args.push(id);
                }
                builder.keep(value);
            }
        }
        Some(function)
    }

    /// Likewise.
    pub fn global_with_ids(&self, global: &Global) -> Option<Global> {
        let (to_functions, relocations): (Vec<Relocation>, _) =
            global.relocations.iter().partition(|it| self.functions.contains_key(&it.target));
        let end = to_functions.last()?.offset as usize + 8;
        let mut global = Global { relocations, ..global.clone() };
        global.bytes.resize(global.bytes.len().max(end), 0);
        for relocation in to_functions {
            let id = function_id(relocation.target).wrapping_add_signed(relocation.addend);
            global.bytes[relocation.offset as usize..][..8].copy_from_slice(&id.to_le_bytes());
        }
        Some(global)
    }
}

pub fn calls_through_pointers(function: &Function) -> bool {
    function.listed().any(|value| matches!(function[value].op, Op::CallIndirect(_)))
}

/// `roots` and all that follows from them, each once, in the order of finding.
pub fn reach(roots: Vec<Symbol>, mut successors: impl FnMut(Symbol) -> Vec<Symbol>) -> Vec<Symbol> {
    let mut seen = FxHashSet::default();
    let mut found: Vec<Symbol> = roots.into_iter().filter(|&name| seen.insert(name)).collect();
    let mut next = 0;
    while let Some(&name) = found.get(next) {
        found.extend(successors(name).into_iter().filter(|&name| seen.insert(name)));
        next += 1;
    }
    found
}
