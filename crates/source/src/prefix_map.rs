//! Keeps the folder that a build runs in out of its output.

/// What `-ffile-prefix-map` and its kin give: each start of a path, and what replaces it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PrefixMap(pub Vec<(String, String)>);

impl PrefixMap {
    /// Of several prefixes that match, the last counts.
    pub fn apply(&self, path: &[u8]) -> Vec<u8> {
        let replaced = |(old, new): &(String, String)| {
            Some([new.as_bytes(), path.strip_prefix(old.as_bytes())?].concat())
        };
        self.0.iter().rev().find_map(replaced).unwrap_or_else(|| path.into())
    }
}
