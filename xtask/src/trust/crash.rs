//! Bad input must get a diagnostic: never a panic, a signal or a hang.

pub mod compiler;
mod mutate;
pub mod parser;
pub mod server;
mod words;

use std::sync::LazyLock;

use self::mutate::{Change, Program};
use super::allowance;
use super::random::Random;
use crate::test::Case;

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| Case::matching("").expect("the tests can be read"));

/// Each byte of the tests is as likely as any other, since a longer one has more to change.
fn draw_case(random: &mut Random) -> &'static Case {
    let byte = random.below(CASES.iter().map(|case| case.text.len()).sum());
    let ends = CASES.iter().scan(0, |end, case| {
        *end += case.text.len();
        Some(*end)
    });
    &CASES[ends.take_while(|&end| end <= byte).count()]
}

/// Those that decide what a copy of the test means in another folder.
fn language_flags(case: &Case) -> Vec<String> {
    let is_kept = |flag: &&str| ["-cl-", "-std", "-f", "-rdc"].iter().any(|start| flag.starts_with(start));
    let own = case.setting("flags").into_iter().filter(is_kept).map(String::from);
    own.chain(["-iquote".into(), case.dir().display().to_string()]).collect()
}

/// The mutants of one test. Those without errors are mutated further, so that it drifts into odd but valid code.
struct Lineage {
    case: &'static Case,
    parent: Program,
    donor: Program,
    random: Random,
}

impl Lineage {
    fn new(seed: u64) -> Self {
        let mut random = Random(seed);
        let (case, donor) = (draw_case(&mut random), draw_case(&mut random));
        Self {
            case,
            parent: Program::new(case.text.clone()),
            donor: Program::new(donor.text.clone()),
            random,
        }
    }

    /// A change to the parent.
    fn next_change(&mut self) -> Change {
        self.parent.mutate(&self.donor, &mut self.random)
    }

    /// Perhaps makes the mutant the parent. A few with errors are taken too, and later given up.
    fn consider(&mut self, mutant: &[u8], is_valid: bool) {
        let is_whole = mutant.len() * 4 > self.case.text.len() * 3;
        if is_whole && self.random.percent(if is_valid { 80 } else { 2 }) {
            self.parent = Program::new(String::from_utf8_lossy(mutant).into());
        } else if !is_valid && self.random.percent(5) {
            self.parent = Program::new(self.case.text.clone());
        }
    }
}
