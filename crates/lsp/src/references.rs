//! The search for all that refers to one thing, across a project's units.
//!
//! Two units mean the same thing if they declare it in the same place, or if the linker would join theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use kernc_intern::Symbol;
use kernc_sema::editor::{Kind, Referent, Role};
use kernc_source::{Db, Options, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{Locator, Place, spelling};
use crate::names::{Meaning, is_system, link_name, occurrences};
use crate::project::{Reach, Scan};
use crate::requests::{Cursor, Pending, Refusal};
use crate::workspace::Workspace;
use crate::written::{is_word_byte, words};

/// What tells something from its namesakes.
#[derive(Clone, Default)]
pub struct Identity {
    pub declarations: BTreeSet<Place>,
    /// What any unit knows it by, also one that shares no declaration.
    global_name: Option<String>,
    /// Whether it is a function or a variable that other units could define.
    pub is_external: bool,
    pub is_defined: bool,
}

impl Identity {
    fn of(locator: &mut Locator<'_>, meaning: &Meaning, with_namesakes: bool) -> Self {
        let (db, mut identity) = (locator.db, Self::default());
        for (location, is_definition) in meaning.declarations(db) {
            identity.declarations.insert(locator.place(spelling(&location)));
            identity.is_defined |= is_definition;
        }
        match *meaning {
            Meaning::Macro(ref it) => {
                identity.global_name = it.span().is_none().then(|| format!("#{}", it.name()))
            }
            Meaning::Name(_, Referent::Builtin(name, _)) => identity.global_name = Some(name.to_string()),
            Meaning::Name(_, namespace @ Referent::Namespace(_)) => {
                (identity.global_name, identity.is_defined) = (Some(namespace.declaration(db)), false)
            }
            Meaning::Name(unit, referent) => {
                // Whoever names a member has read its class.
                let is_free = matches!(referent.kind(db), Kind::Function | Kind::Variable);
                identity.global_name =
                    link_name(db, referent).filter(|it| it.1 && is_free).map(|it| it.0.to_string());
                identity.is_external = identity.global_name.is_some();
                for namesake in referent.namesakes(db).into_iter().filter(|_| with_namesakes) {
                    identity
                        .declarations
                        .extend(Self::of(locator, &Meaning::Name(unit, namesake), false).declarations);
                }
            }
        }
        identity
    }

    /// Two definitions with one link name belong to two programs.
    fn is(&self, other: &Self) -> bool {
        !self.declarations.is_disjoint(&other.declarations)
            || (self.global_name.is_some()
                && self.global_name == other.global_name
                && !(self.is_defined && other.is_defined))
    }

    /// Says whether that has added anything.
    fn absorb(&mut self, other: &Self) -> bool {
        let before = (self.declarations.len(), self.is_defined);
        self.declarations.extend(other.declarations.iter().cloned());
        self.is_defined |= other.is_defined;
        before != (self.declarations.len(), self.is_defined)
    }
}

/// What the uses of one written token come to.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub role: Role,
    pub means_it: bool,
    pub means_other: bool,
}

pub struct References {
    pub identity: Identity,
    /// Each token with its name that means anything.
    pub tokens: BTreeMap<Place, Verdict>,
    /// Those that name it.
    pub units: Vec<Unit>,
}

impl References {
    pub fn places(&self) -> impl Iterator<Item = (&Place, Role)> {
        self.tokens
            .iter()
            .filter(|(_, verdict)| verdict.means_it)
            .map(|(place, verdict)| (place, verdict.role))
    }
}

/// The texts of the tokens that can refer to it: an operator function has two.
fn spellings(db: &dyn Db, meaning: &Meaning, at_cursor: Symbol) -> Vec<Symbol> {
    let name = if let Meaning::Name(_, referent) = meaning { referent.name(db) } else { None };
    let operator = name.and_then(|name| name.as_str().strip_prefix("operator"));
    match operator.filter(|rest| rest.starts_with(|first: char| first.is_ascii_punctuation() && first != '_'))
    {
        Some(rest) => vec![Symbol::new("operator"), Symbol::new(rest.trim_end_matches([']', ')']))],
        None => vec![at_cursor],
    }
}

/// The units of a project whose text passes `test`. A header that no source reads is a unit of its own.
pub fn matching_units(
    workspace: &Workspace,
    origin: &Path,
    test: &dyn Fn(&[u8]) -> bool,
) -> Result<Vec<(PathBuf, Options, Reach)>, String> {
    let (mut scan, mut reached, mut units) = (Scan::new(workspace, test), FxHashSet::default(), Vec::new());
    for path in workspace.project_files(origin)? {
        if (workspace.is_source(&path) || !reached.contains(&path))
            && let Ok(it) = workspace.configuration(&path, origin)
        {
            let reach = scan.reach(&path, it.options);
            reached.extend(reach.files.iter().cloned());
            units.extend((!reach.matches.is_empty()).then_some((path, it.options, reach)));
        }
    }
    Ok(units)
}

pub struct Search<'a> {
    pub workspace: &'a Workspace,
    /// Whether to take in what has to keep the same name.
    pub with_namesakes: bool,
}

impl Search<'_> {
    /// `meaning` is one of the cursor's token, whose text is `text`.
    pub fn run(
        self,
        pending_request: &mut Pending<'_>,
        locator: &mut Locator<'_>,
        cursor: &Cursor,
        text: Symbol,
        meaning: &Meaning,
    ) -> Result<References, Refusal> {
        let spellings = spellings(locator.db, meaning, text);
        let with_headers = is_system(locator, cursor.unit, &cursor.path);
        let mut identity = Identity::of(locator, meaning, self.with_namesakes);
        let is_local = matches!(
            meaning,
            Meaning::Name(_, Referent::Local(_) | Referent::Swizzle(..) | Referent::Block(..))
        );
        let holds = |text: &[u8], wanted: &[u8]| {
            memchr::memmem::find(text, wanted).is_some()
                && (!is_word_byte(wanted[0]) || words(text).any(|word| word == wanted))
        };
        let mentions = |text: &[u8]| spellings.iter().any(|wanted| holds(text, wanted.as_bytes()));
        let mut others = if is_local || with_headers {
            Vec::new()
        } else {
            matching_units(self.workspace, &cursor.path, &mentions)?
        };
        others.retain(|(path, ..)| **path != *locator.path(cursor.unit.main_file));

        let (mut pending, mut uses) = (vec![cursor.unit], Vec::new());
        let mut identities: FxHashMap<Referent, Rc<Identity>> = FxHashMap::default();
        while !pending.is_empty() {
            for unit in pending.drain(..) {
                pending_request.may_go_on()?;
                identities.clear();
                for occurrence in spellings
                    .iter()
                    .flat_map(|&text| occurrences(locator, unit, text, with_headers, &|_| true))
                    .collect::<Vec<_>>()
                {
                    for meaning in &occurrence.meanings {
                        let mut identify = || Rc::new(Identity::of(locator, meaning, self.with_namesakes));
                        let own = match meaning {
                            Meaning::Name(_, referent) => {
                                identities.entry(*referent).or_insert_with(identify).clone()
                            }
                            Meaning::Macro(_) => identify(),
                        };
                        uses.push((unit, occurrence.place.clone(), occurrence.role, own));
                    }
                }
            }
            while uses.iter().any(|(.., other)| identity.is(other) && identity.absorb(other)) {}
            let declaring: FxHashSet<&Path> =
                identity.declarations.iter().map(|place| &*place.path).collect();
            // No scan tells who reads a system header.
            let is_everywhere = identity.global_name.is_some()
                || declaring.iter().any(|path| locator.input(path).is_system(locator.db));
            let may_name_it = |(.., reach): &mut (_, _, Reach)| {
                is_everywhere || declaring.iter().any(|&path| reach.files.contains(path))
            };
            pending.extend(
                others
                    .extract_if(.., may_name_it)
                    .map(|(path, options, _)| self.workspace.unit(&path, options)),
            );
        }

        let (mut tokens, mut units) = (BTreeMap::new(), Vec::new());
        for (unit, place, role, own) in uses {
            let (verdict, is_it) = (
                tokens.entry(place).or_insert(Verdict { role, means_it: false, means_other: false }),
                identity.is(&own),
            );
            *verdict = Verdict {
                role: verdict.role.max(role),
                means_it: verdict.means_it || is_it,
                means_other: verdict.means_other || !is_it,
            };
            units.extend((is_it && !units.contains(&unit)).then_some(unit));
        }
        Ok(References { identity, tokens, units })
    }
}
