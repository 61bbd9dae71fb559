//! Macro definitions, and the tables that are indexed by symbol.

use std::sync::Arc;

use kernc_intern::Symbol;
use kernc_source::File;

use crate::builtin::Builtin;
use crate::lexer::Lexeme;

/// `Lexeme::parameter` of `__VA_OPT__`.
pub(crate) const VA_OPT: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MacroKind {
    Object,
    /// The count includes the variadic parameter.
    Function {
        parameters: u16,
        is_variadic: bool,
    },
    Builtin(Builtin),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Macro {
    pub name: Symbol,
    pub kind: MacroKind,
    /// Without `#` and `##`, which became flags. A token's place is its offset in the defining file.
    pub body: Box<[Lexeme]>,
    /// The defining file, and the offset of the name in it.
    pub origin: Option<(File, u32)>,
}

impl Macro {
    pub fn without_body(name: Symbol, kind: MacroKind) -> Arc<Self> {
        Arc::new(Self { name, kind, body: Box::new([]), origin: None })
    }

    /// The same definition, equal wherever it was written.
    pub fn placeless(&self) -> Self {
        let body = self.body.iter().map(|&lexeme| Lexeme { place: 0, ..lexeme }).collect();
        Self { name: self.name, kind: self.kind, body, origin: None }
    }
}

const PAGE: usize = 64;

type Page = [Option<Arc<Macro>>; PAGE];

/// The macros in force. Copies share their pages, so each header can keep a whole table.
#[derive(Clone, Default)]
pub(crate) struct MacroTable(Vec<Option<Arc<Page>>>);

impl MacroTable {
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&Arc<Macro>> {
        self.0.get(name.index() / PAGE)?.as_ref()?[name.index() % PAGE].as_ref()
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Macro>> {
        self.0.iter().flatten().flat_map(|page| page.iter().flatten())
    }

    pub fn set(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        let index = name.index() / PAGE;
        if index >= self.0.len() {
            self.0.resize(index + 1, None);
        }
        let page = self.0[index].get_or_insert_with(|| Arc::new([const { None }; PAGE]));
        Arc::make_mut(page)[name.index() % PAGE] = definition;
    }
}

#[derive(Default)]
pub(crate) struct SymbolSet(Vec<u64>);

impl SymbolSet {
    #[inline]
    pub fn contains(&self, name: Symbol) -> bool {
        self.0.get(name.index() / 64).is_some_and(|word| word >> (name.index() % 64) & 1 != 0)
    }

    #[inline]
    pub fn insert(&mut self, name: Symbol) {
        let index = name.index() / 64;
        if index >= self.0.len() {
            self.0.resize(index + 64, 0);
        }
        self.0[index] |= 1 << (name.index() % 64);
    }

    pub fn remove(&mut self, name: Symbol) {
        if let Some(word) = self.0.get_mut(name.index() / 64) {
            *word &= !(1 << (name.index() % 64));
        }
    }
}
