//! The words after an opcode's name, which those who decode it take one by one.

use super::{Reduction, Space, Type};

/// Hints, and orders and scopes, which cannot matter where one thread runs at a time.
const WITHOUT_EFFECT: [&str; 25] = [
    "ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc", "weak", "volatile", "relaxed", "acquire", "release",
    "acq_rel", "sc", "cta", "gpu", "sys", "gl", "uni", "aligned", "sync", "noftz", "L1", "L2",
];

/// What follows an opcode. One that nobody takes is an error.
pub struct Modifiers<'a> {
    words: Vec<&'a str>,
    pub types: Vec<Type>,
}

impl<'a> Modifiers<'a> {
    /// An opcode's name, and what follows that.
    pub fn of(opcode: &'a str) -> (&'a str, Self) {
        let mut words = opcode.split('.').map(|word| word.split("::").next().unwrap_or(word));
        let name = words.next().unwrap_or(opcode);
        let (types, words): (Vec<_>, _) = words.partition(|word| Type::parse(word).is_some());
        (name, Self { words, types: types.into_iter().filter_map(Type::parse).collect() })
    }

    /// Whether those that are left can be ignored.
    pub fn are_without_effect(&self) -> bool {
        self.words.iter().all(|word| WITHOUT_EFFECT.contains(word))
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    pub fn pick(&mut self, choices: &[&str]) -> Option<&'a str> {
        let index = self.words.iter().position(|word| choices.contains(word))?;
        Some(self.words.remove(index))
    }

    pub fn take(&mut self, word: &str) -> bool {
        self.pick(&[word]).is_some()
    }

    /// Takes the first.
    pub fn pop(&mut self) -> Option<&'a str> {
        (!self.words.is_empty()).then(|| self.words.remove(0))
    }

    pub fn space(&mut self) -> Space {
        match self.pick(&["global", "shared", "local", "const", "param"]) {
            Some("global") => Space::Global,
            Some("shared") => Space::Shared,
            Some("local") => Space::Local,
            Some("const") => Space::Const,
            Some(_) => Space::Param,
            None => Space::Generic,
        }
    }

    pub fn reduction(&mut self) -> Option<Reduction> {
        Some(match self.pick(&["add", "popc", "min", "max", "and", "all", "or", "any", "xor"])? {
            "add" | "popc" => Reduction::Add,
            "min" => Reduction::Min,
            "max" => Reduction::Max,
            "and" | "all" => Reduction::And,
            "or" | "any" => Reduction::Or,
            _ => Reduction::Xor,
        })
    }
}
