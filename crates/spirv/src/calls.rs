//! Walks the call graph to find the functions that no module can hold.

use kernc_intern::Symbol;
use rustc_hash::FxHashMap;

use crate::Fragment;

/// For each function with what [`compile`](crate::compile) made of it, why a module cannot hold it:
/// it failed or is recursive, or it reaches such a function. The others can be assembled together.
pub fn refusals(functions: &[(Symbol, Result<&Fragment, &str>)]) -> Vec<Option<String>> {
    let indices: FxHashMap<Symbol, usize> = functions.iter().map(|&(name, _)| name).zip(0..).collect();
    let callees = |index: usize| {
        let callees = functions[index].1.into_iter().flat_map(Fragment::callees);
        callees.filter_map(|callee| indices.get(&callee).copied())
    };
    let mut refusals: Vec<_> =
        functions.iter().map(|(_, compiled)| compiled.err().map(str::to_owned)).collect();
    let mut states = vec![State::New; functions.len()];
    let mut path = Vec::new();
    for root in 0..functions.len() {
        if states[root] == State::New {
            states[root] = State::OnPath;
            path.push((root, callees(root).peekable()));
        }
        while let Some((caller, rest)) = path.last_mut() {
            let caller = *caller;
            let Some(&callee) = rest.peek().filter(|_| refusals[caller].is_none()) else {
                states[caller] = State::Done;
                path.pop();
                continue;
            };
            match states[callee] {
                State::New => {
                    states[callee] = State::OnPath;
                    path.push((callee, callees(callee).peekable()));
                }
                State::OnPath => {
                    let name = functions[callee].0;
                    refusals[caller] =
                        Some(format!("'{name}' is recursive, which OpenCL devices do not support"));
                }
                State::Done => {
                    refusals[caller] = refusals[callee].clone();
                    rest.next();
                }
            }
        }
    }
    refusals
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    New,
    OnPath,
    Done,
}
