//! Encodes instructions as words, and remembers which words are ids.

use spirv::Op;

/// The word count of an instruction has 16 bits.
pub(crate) const MAX_WORDS: usize = 0xffff;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id(pub u32);

/// A sequence of instructions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stream {
    pub words: Vec<u32>,
    /// The index in `words` of each id.
    ids: Vec<u32>,
    /// The first instruction that has more than [`MAX_WORDS`].
    too_long: Option<Op>,
}

impl Stream {
    /// Starts an instruction, which ends when the result is dropped.
    pub fn op(&mut self, op: Op) -> Instruction<'_> {
        let start = self.words.len();
        self.words.push(0);
        Instruction { stream: self, op, start }
    }

    /// Appends a copy of `other` with each id replaced.
    pub fn append(&mut self, other: &Stream, renumber: impl Fn(Id) -> Id) {
        let start = self.words.len();
        self.words.extend_from_slice(&other.words);
        let copy = &mut self.words[start..];
        for &index in &other.ids {
            copy[index as usize] = renumber(Id(copy[index as usize])).0;
        }
    }

    pub fn check(&self) -> Result<(), String> {
        self.too_long.map_or(Ok(()), |op| Err(format!("an Op{op:?} exceeds SPIR-V's {MAX_WORDS} words")))
    }
}

pub(crate) struct Instruction<'s> {
    stream: &'s mut Stream,
    op: Op,
    start: usize,
}

impl Instruction<'_> {
    pub fn id(self, id: Id) -> Self {
        self.stream.ids.push(self.stream.words.len() as u32);
        self.word(id.0)
    }

    pub fn ids(self, ids: &[Id]) -> Self {
        ids.iter().fold(self, |instruction, &id| instruction.id(id))
    }

    pub fn word(self, word: u32) -> Self {
        self.stream.words.push(word);
        self
    }

    pub fn words(self, words: impl IntoIterator<Item = u32>) -> Self {
        self.stream.words.extend(words);
        self
    }

    /// A literal of a type with this many bits, the low word first.
    pub fn number(self, number: u64, bits: u32) -> Self {
        self.word(number as u32).words((bits > 32).then_some((number >> 32) as u32))
    }

    /// The bytes, then at least one zero.
    pub fn string(self, bytes: &[u8]) -> Self {
        let (whole, rest) = bytes.as_chunks();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        self.words(whole.iter().chain([&last]).map(|&chunk| u32::from_le_bytes(chunk)))
    }
}

impl Drop for Instruction<'_> {
    fn drop(&mut self) {
        let count = self.stream.words.len() - self.start;
        if count > MAX_WORDS {
            self.stream.too_long.get_or_insert(self.op);
        }
        self.stream.words[self.start] = (count as u32) << 16 | self.op as u32;
    }
}
