//! "Did you mean": finds what a misspelt word was meant to be.

/// The first of the candidates that are nearest to `word`, if a third of its letters at most differ.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let limit = word.len() / 3;
    let plausible = candidates.into_iter().filter(|it| *it != word && it.len().abs_diff(word.len()) <= limit);
    let distance = |it: &str| if it.eq_ignore_ascii_case(word) { 0 } else { strsim::osa_distance(word, it) };
    let near = plausible.map(|it| (distance(it), it)).filter(|&(distance, _)| distance <= limit);
    near.min_by_key(|&(distance, _)| distance).map(|(_, it)| it)
}
