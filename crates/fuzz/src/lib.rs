//! Takes any bytes through the preprocessor, the outline and the parser, and panics if a result breaks a promise.
//!
//! An input's first byte picks the dialect. Form feeds cut the rest into the main file, `"a.h"` and the system
//! header `<s.h>`. No other file exists.

mod parsing;
mod preprocessing;

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use kernc_source::{Database, Db, Dialect, Language, Options, OptionsData, Unit};
use parking_lot::Mutex;

const PATHS: [&str; 3] = ["/main", "/a.h", "/system/s.h"];

/// `xtask/src/trust/parser.rs` relies on this order.
const DIALECTS: [Dialect; 6] = [
    Dialect { language: Language::C, version: 201710 },
    Dialect { language: Language::Cxx, version: 201703 },
    Dialect { language: Language::Cuda, version: 201703 },
    Dialect { language: Language::OpenCl, version: 200 },
    Dialect { language: Language::OpenCl, version: 120 },
    Dialect { language: Language::Cxx, version: 201103 },
];

/// Each input is an edit to one database, so the predefined macros are read once.
pub struct Reader {
    db: Database,
    texts: Arc<Mutex<[Arc<[u8]>; PATHS.len()]>>,
}

impl Default for Reader {
    fn default() -> Self {
        let texts = Arc::<Mutex<[Arc<[u8]>; _]>>::default();
        let shared = texts.clone();
        let load = move |path: &Path| match PATHS.iter().position(|known| path == *known) {
            Some(index) => Ok(shared.lock()[index].clone()),
            // Those that a dialect includes unasked.
            None if path.starts_with("/standard") && !path.ends_with("missing.h") => Ok(Arc::default()),
            None => Err(ErrorKind::NotFound),
        };
        Self { db: Database::new(Arc::new(load)), texts }
    }
}

impl Reader {
    pub fn read(&mut self, input: &[u8]) {
        let Some((&choice, input)) = input.split_first() else { return };
        let mut parts = input.splitn(PATHS.len(), |&byte| byte == b'\x0c');
        *self.texts.lock() = PATHS.map(|_| parts.next().unwrap_or_default().into());
        let files = PATHS.map(|path| self.db.file(path.as_ref(), path.starts_with("/system")));
        files.iter().for_each(|&file| _ = self.db.reload(file));

        let options = Options::intern(OptionsData {
            standard_dirs: vec!["/system".into(), "/standard".into()],
            ..OptionsData::new(DIALECTS[usize::from(choice) % DIALECTS.len()])
        });
        let unit = Unit::new(files[0], options);
        preprocessing::check(&self.db, unit);
        parsing::check(&kernc_preprocess::user_tokens(&self.db, unit).tokens, unit.dialect());
    }
}
