//! The kinds of edit. Each knows only tokens and brackets, so some results do not compile.

use std::ops::Range;

use super::files::{FOLDERS, Files};
use super::program::Program;
use super::words::*;
use crate::editing::scan::{self, Piece};
use crate::trust::random::Random;

/// It gives `None` if the file has no place for it.
type Change = fn(&mut Editor) -> Option<()>;

/// With how often each is drawn.
const CHANGES: &[(&str, usize, Change)] = &[
    ("number", 14, |it| it.change_number()),
    ("macro value", 4, |it| it.change_macro()),
    ("operator", 6, |it| it.swap_word(OPERATORS)),
    ("type", 8, |it| it.swap_word(TYPES)),
    ("keyword", 3, |it| it.swap_word(KEYWORDS)),
    ("type everywhere", 2, |it| it.change_type_everywhere()),
    ("rename", 4, |it| it.rename()),
    ("other name", 3, |it| it.use_other_name()),
    ("dependency", 4, |it| it.add_dependency()),
    ("new statement", 5, |it| it.add_statement()),
    ("delete statement", 4, |it| it.delete(true)),
    ("copy statement", 3, |it| it.copy(true)),
    ("move statement", 3, |it| it.shift(true)),
    ("parameter", 3, |it| it.add_parameter()),
    ("specifier", 4, |it| it.add_specifier()),
    ("member", 6, |it| it.add_member()),
    ("new item", 5, |it| it.add_item()),
    ("delete item", 4, |it| it.delete(false)),
    ("copy item", 1, |it| it.copy(false)),
    ("move item", 8, |it| it.shift(false)),
    ("overload", 4, |it| it.overload()),
    ("wrap item", 3, |it| it.wrap()),
    ("directive", 4, |it| it.add_directive()),
    ("comment", 3, |it| it.add_comment()),
    ("new header", 2, |it| it.extract_header()),
    ("header appears", 3, |it| it.copy_header()),
    ("system header appears", 1, |it| it.shadow_system_header()),
    ("file vanishes", 2, |it| it.remove_file()),
    ("damage", 3, |it| it.damage()),
];

/// The edits of one round.
pub struct Changes(Vec<(&'static str, Change)>);

impl Changes {
    /// One kind makes up a third of them, since some faults take several rare edits together.
    pub fn new(seed: u64) -> Self {
        let copies = |&(name, _, change): &(_, _, Change), count| std::iter::repeat_n((name, change), count);
        let mut all: Vec<_> = CHANGES.iter().flat_map(|kind| copies(kind, kind.1)).collect();
        all.extend(copies(&CHANGES[seed as usize % CHANGES.len()], all.len() / 2));
        Self(all)
    }

    /// The name of an edit, and the files after it. It edits a source or one of the files in `read`.
    pub fn draw(
        &self,
        files: &Files,
        read: &[String],
        program: &Program,
        random: &mut Random,
    ) -> (&'static str, Files) {
        let is_read = |path: &&String| program.is_source(path) || read.contains(path);
        let paths: Vec<_> = files.0.keys().filter(is_read).collect();
        while !paths.is_empty() {
            // The longer of two, so that tiny headers do not get most edits.
            let path =
                std::cmp::max_by_key(random.pick(&paths), random.pick(&paths), |&it| files.0[it].len());
            let (name, change) = random.pick(&self.0);
            let mut editor = Editor { files: files.clone(), path, text: &files.0[path], program, random };
            if change(&mut editor).is_some() && editor.files != *files {
                return (name, editor.files);
            }
        }
        ("restore", program.files.clone())
    }
}

struct Editor<'a> {
    files: Files,
    path: &'a str,
    /// The file's before the edit.
    text: &'a str,
    program: &'a Program,
    random: &'a mut Random,
}

impl<'a> Editor<'a> {
    fn any<T>(&mut self, all: impl IntoIterator<Item = T>) -> Option<T> {
        let mut all: Vec<_> = all.into_iter().collect();
        (!all.is_empty()).then(|| all.swap_remove(self.random.below(all.len())))
    }

    fn token(&mut self, within: Range<usize>, is_wanted: impl Fn(&str) -> bool) -> Option<Range<usize>> {
        let tokens = scan::tokens(&self.text[within.clone()]).filter(|(_, token)| is_wanted(token));
        self.any(tokens).map(|(at, token)| within.start + at..within.start + at + token.len())
    }

    fn any_token(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<Range<usize>> {
        self.token(0..self.text.len(), is_wanted)
    }

    fn name(&mut self) -> Option<&'a str> {
        self.any_token(is_name).map(|at| &self.text[at])
    }

    fn piece(&mut self, is_wanted: impl Fn(&Piece) -> bool) -> Option<Range<usize>> {
        self.any(scan::pieces(self.text).into_iter().filter(is_wanted)).map(|piece| piece.at)
    }

    /// One of `common`, or in C++ of `cxx` too.
    fn choice<T: Clone>(&mut self, common: &[T], cxx: &[T]) -> T {
        self.random.pick(&[common, if self.program.is_cxx() { cxx } else { &[] }].concat())
    }

    fn snippet(&mut self, common: &[&str], cxx: &[&str]) -> Option<String> {
        let snippet = self.choice(common, cxx).replace('@', &(1 + self.random.below(200)).to_string());
        Some(if snippet.contains('$') { snippet.replace('$', self.name()?) } else { snippet })
    }

    fn replace(&mut self, at: Range<usize>, new: &str) -> Option<()> {
        let text = [&self.text[..at.start], new, &self.text[at.end..]].concat();
        self.files.0.insert(self.path.to_owned(), text.into()).map(drop)
    }

    fn insert_line(&mut self, at: usize, line: &str) -> Option<()> {
        self.replace(at..at, &format!("\n{line}\n"))
    }

    fn replace_everywhere(&mut self, old: &str, new: &str) -> Option<()> {
        self.files.0.values_mut().for_each(|text| *text = replace_word(text, old, new).into());
        Some(())
    }

    fn change_number(&mut self) -> Option<()> {
        let at = self.any_token(|token| token.parse::<u32>().is_ok())?;
        self.renumber(at)
    }

    fn change_macro(&mut self) -> Option<()> {
        let at = self.any(scan::outline(self.text).numbers)?;
        self.renumber(at)
    }

    fn renumber(&mut self, at: Range<usize>) -> Option<()> {
        let old: u64 = self.text[at.clone()].parse().ok()?;
        let new = self.random.pick(&[old + 1, old + 2, old * 2, old / 2]);
        self.replace(at, &new.to_string())
    }

    fn swap_word(&mut self, groups: &[&[&str]]) -> Option<()> {
        // A sign with a space on each side is no part of a longer one, and seldom of a declarator.
        let is_alone = |&(at, token): &(usize, &str)| {
            token.starts_with(scan::is_word)
                || (self.text[..at].ends_with(' ') && self.text[at + token.len()..].starts_with(' '))
        };
        let group_of = |token| groups.iter().find(|group| group.contains(&token));
        let tokens: Vec<_> =
            scan::tokens(self.text).filter(|it| group_of(it.1).is_some() && is_alone(it)).collect();
        let (at, token) = self.any(tokens)?;
        let new = self.random.pick(group_of(token)?);
        self.replace(at..at + token.len(), new)
    }

    fn change_type_everywhere(&mut self) -> Option<()> {
        let (old, new) = self.random.pick(&[("float", "double"), ("double", "float"), ("short", "int")]);
        self.replace_everywhere(old, new)
    }

    /// The last name at the start of a declaration, which is mostly the one that it declares.
    fn declared_name(&mut self) -> Option<&'a str> {
        let piece = self.piece(|piece| !piece.is_in_function)?;
        let head =
            scan::tokens(&self.text[piece]).take_while(|(_, it)| !["(", "{", "=", ":", "["].contains(it));
        head.map(|(_, token)| token).filter(|token| is_name(token)).last()
    }

    /// This is how cycles come about.
    fn add_dependency(&mut self) -> Option<()> {
        let (at, name) =
            (self.any_token(|it| it == "int" || it.parse::<u32>().is_ok())?, self.declared_name()?);
        let form = self.random.pick(&["$", "$()", "$(1)", "sizeof($)"]);
        self.replace(
            at.clone(),
            &if &self.text[at] == "int" { name.to_owned() } else { form.replace('$', name) },
        )
    }

    fn rename(&mut self) -> Option<()> {
        let old = self.declared_name()?;
        self.replace_everywhere(old, &format!("{old}_"))
    }

    fn use_other_name(&mut self) -> Option<()> {
        let piece = self.piece(|_| true)?;
        let (at, other) = (self.token(piece.clone(), is_name)?, self.token(piece, is_name)?);
        self.replace(at, &self.text[other])
    }

    fn add_statement(&mut self) -> Option<()> {
        let (at, statement) =
            (self.piece(|it| it.is_in_function)?, self.snippet(STATEMENTS, CXX_STATEMENTS)?);
        self.insert_line(at.start, &statement)
    }

    fn add_item(&mut self) -> Option<()> {
        let (at, item) = (self.piece(|it| it.block == 0)?, self.snippet(ITEMS, CXX_ITEMS)?);
        self.insert_line(at.end, &item)
    }

    fn add_member(&mut self) -> Option<()> {
        let (at, member) = (self.any(scan::outline(self.text).structs)?, self.snippet(MEMBERS, CXX_MEMBERS)?);
        self.insert_line(at, &member)
    }

    fn add_directive(&mut self) -> Option<()> {
        let (at, directive) = (self.piece(|it| !it.is_in_function)?, self.snippet(DIRECTIVES, &[])?);
        let at = self.random.pick(&[0, at.start, at.start]);
        self.insert_line(at, &directive)
    }

    fn add_comment(&mut self) -> Option<()> {
        let at = self.piece(|_| true)?.start;
        let comment = self.random.pick(&["\n", "  ", "/* a */", "// b\n", "/* c\n\n */ "]);
        self.replace(at..at, comment)
    }

    fn add_parameter(&mut self) -> Option<()> {
        let function = self.any(scan::outline(self.text).functions)?;
        let default = if self.program.is_cxx() { " = @" } else { "" };
        let (end, parameter) =
            (function.parameters_end, self.snippet(&[&format!("int edited@{default}")], &[])?);
        let comma = if self.text[..end].ends_with('(') { "" } else { ", " };
        self.replace(end..end, &format!("{comma}{parameter}"))
    }

    fn add_specifier(&mut self) -> Option<()> {
        let (at, specifier) =
            (self.any(scan::outline(self.text).functions)?.start, self.choice(SPECIFIERS, CXX_SPECIFIERS));
        self.replace(at..at, &format!("{specifier} "))
    }

    fn delete(&mut self, is_in_function: bool) -> Option<()> {
        let at = self.piece(|piece| piece.is_in_function == is_in_function)?;
        self.replace(at, "")
    }

    fn copy(&mut self, is_in_function: bool) -> Option<()> {
        let at = self.piece(|piece| piece.is_in_function == is_in_function)?;
        self.insert_line(at.end, &self.text[at])
    }

    /// Moves a piece past the next few of its block, or those past it.
    fn shift(&mut self, is_in_function: bool) -> Option<()> {
        let pieces = scan::pieces(self.text);
        let first = self.any(pieces.iter().filter(|piece| piece.is_in_function == is_in_function))?;
        let later = pieces.iter().filter(|it| it.block == first.block && it.at.start > first.at.start);
        let last = self.any(later.take(3))?;
        let cut = self.random.pick(&[first.at.end, last.at.start]);
        let swapped = format!("\n{}\n{}\n", &self.text[cut..last.at.end], &self.text[first.at.start..cut]);
        self.replace(first.at.start..last.at.end, &swapped)
    }

    /// Copies a declaration with another type in it, and in C with another name.
    fn overload(&mut self) -> Option<()> {
        let function = self.any(scan::outline(self.text).functions)?;
        let mut copy = self.text[function.start..function.body.end].to_owned();
        let old = self.token(function.start..function.parameters_end, |it| TYPES.concat().contains(&it))?;
        copy = replace_word(&copy, &self.text[old], self.random.pick(&["long", "double", "float", "int"]));
        if !self.program.is_cxx() {
            copy = copy.replacen('(', "_copy(", 1);
        }
        let at = self.random.pick(&[function.start, function.body.end]);
        self.insert_line(at, &copy)
    }

    fn wrap(&mut self) -> Option<()> {
        let (at, (before, after)) = (self.piece(|it| it.block == 0)?, self.choice(WRAPPERS, CXX_WRAPPERS));
        self.replace(at.clone(), &format!("\n{before}\n{}\n{after}\n", &self.text[at]))
    }

    fn extract_header(&mut self) -> Option<()> {
        let at = self.piece(|_| true)?;
        let is_new = |name: &String| self.files.0.keys().all(|path| !path.ends_with(name));
        let name = (1..).map(|count| format!("extracted{count}.h")).find(is_new)?;
        self.files.0.insert(format!("{}/{name}", self.random.pick(&FOLDERS)), self.text[at.clone()].into());
        self.replace(at, &format!("\n#include \"{name}\"\n"))
    }

    /// A changed copy in another folder, which hides the header or takes over when that vanishes.
    fn copy_header(&mut self) -> Option<()> {
        let (_, name) = self.path.split_once('/').filter(|_| !self.program.is_source(self.path))?;
        self.change_number()?;
        let changed = self.files.0.insert(self.path.to_owned(), self.text.into())?;
        if self.random.percent(30) {
            self.files.0.remove(self.path);
        }
        self.files.0.insert(format!("{}/{name}", self.random.pick(&FOLDERS)), changed);
        Some(())
    }

    /// The system's headers search the user's folders too. A second such edit takes the file away again.
    fn shadow_system_header(&mut self) -> Option<()> {
        let name = self.any(SYSTEM_HEADERS.iter().filter(|_| self.text.contains("#include <")))?;
        let path = format!("{}/{name}", self.random.pick(&FOLDERS[1..]));
        let added = self.snippet(&["#define EDITED @", "#undef EOF\n#define EOF (-@)", "#warning @"], &[])?;
        if self.files.0.remove(&path).is_none() {
            self.files.0.insert(path, format!("#include_next <{name}>\n{added}\n").into());
        }
        Some(())
    }

    fn remove_file(&mut self) -> Option<()> {
        let is_wanted = !self.program.is_source(self.path) || self.random.percent(10);
        self.files.0.remove(self.path).filter(|_| is_wanted).map(drop)
    }

    /// What a file is like halfway through typing.
    fn damage(&mut self) -> Option<()> {
        let (at, stray) = (self.any_token(|_| true)?, self.random.pick(STRAY));
        match self.random.below(5) {
            0 => self.replace(at.start..self.text.len(), ""),
            1 | 2 => self.replace(at, ""),
            _ => self.replace(at.start..at.start, &format!(" {stray} ")),
        }
    }
}

/// Whether it is a word, and none of the commonest keywords.
fn is_name(token: &str) -> bool {
    const COMMON: &str =
        "if else for while return void int float double char const struct template typename main";
    token.starts_with(char::is_alphabetic) && COMMON.split(' ').all(|keyword| keyword != token)
}

/// In macros and comments too, but not in the name of a header.
fn replace_word(text: &str, old: &str, new: &str) -> String {
    let (mut replaced, mut end) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        let after = &text[at + old.len()..];
        if !text[..at].ends_with(scan::is_word)
            && !after.starts_with(scan::is_word)
            && !after.starts_with(".h")
        {
            replaced.extend([&text[end..at], new]);
            end = at + old.len();
        }
    }
    replaced + &text[end..]
}
