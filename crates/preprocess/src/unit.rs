//! The run over a unit's own files, which is all that an edit to them repeats.

use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use kernc_intern::{Symbol, sym};
use kernc_source::{Db, Language, TokenKind, Unit};

use crate::UserTokens;
use crate::editor::Mention;
use crate::expand::quote;
use crate::header::{HeaderUse, UserState};
use crate::include::Found;
use crate::lexer::{Flags, Lexeme};
use crate::macros::{Macro, MacroKind};
use crate::predefined::predefined;
use crate::reader::{Environment, Reader, Record};
use crate::text::HEADING;

pub(crate) struct UnitRun {
    pub tokens: Arc<UserTokens>,
    pub headers: Vec<HeaderUse>,
    pub record: Record,
    pub mentions: Vec<Mention>,
}

#[salsa::tracked(no_eq)]
pub(crate) fn preprocess_unit(db: &dyn Db, unit: Unit, _: ()) -> UnitRun {
    read_unit(db, unit, None)
}

/// With `mentions`, it also lists where macros are named.
pub(crate) fn read_unit(db: &dyn Db, unit: Unit, mentions: Option<Vec<Mention>>) -> UnitRun {
    let _span = tracing::info_span!("preprocess_unit").entered();
    let start = predefined(db, unit.options, ());
    let is_preprocessed = matches!(unit.main_file.contents(db), Ok(it) if it.starts_with(HEADING.as_bytes()));
    let environment = if is_preprocessed { Environment::default() } else { start.environment.clone() };
    let mut reader = Reader::new(db, unit.options, environment);
    reader.record.diagnostics = start.diagnostics.clone();
    reader.user.insert(UserState::default()).mentions = mentions;

    // These two count as the user's macros, so that units and sides share the headers that ignore them.
    let path = unit.main_file.path(db).as_os_str().as_bytes();
    reader.define_as(
        sym!("__BASE_FILE__"),
        TokenKind::String,
        quote(&unit.options.macro_prefixes.apply(path)),
    );
    if unit.device_pass {
        reader.define_as(
            sym!("__CUDA_ARCH__"),
            TokenKind::Number,
            Symbol::new(&unit.options.cuda_arch.to_string()),
        );
    }

    reader.outer_files = 1;
    match unit.dialect().language {
        _ if is_preprocessed => {}
        Language::Cuda => reader.include_implicit("cuda_runtime.h"),
        Language::OpenCl => reader.include_implicit("opencl-c-base.h"),
        Language::Cxx => reader.include_implicit("kernc/allocation.h"),
        Language::C => {}
    }
    reader.run();
    for path in unit.options.forced_includes.iter().filter(|_| !is_preprocessed) {
        let name = Symbol::from_bytes(path.as_os_str().as_bytes());
        let found = reader.probe(path, false, 0).or_else(|| reader.find(name, false, false));
        reader.include(name, found, None);
        reader.run();
    }
    reader.outer_files = 0;
    if !reader.record.ended_early {
        reader.enter_file(Found { file: unit.main_file, is_system: false, next_folder: 0 }, None);
        reader.run();
    }

    reader.trim();
    let UserState { headers, system_ranges, mentions, .. } = reader.user.unwrap_or_default();
    let positions = headers.iter().map(|used| (used.header, used.tokens_before)).collect();
    let tokens = Arc::new(UserTokens { tokens: reader.tokens, headers: positions, system_ranges });
    UnitRun { tokens, headers, record: reader.record, mentions: mentions.unwrap_or_default() }
}

impl Reader<'_> {
    fn define_as(&mut self, name: Symbol, kind: TokenKind, text: Symbol) {
        let body = Box::new([Lexeme { kind, flags: Flags::empty(), parameter: 0, text, place: 0 }]);
        self.set_macro(name, Some(Arc::new(Macro { name, kind: MacroKind::Object, body, origin: None })));
    }
}
