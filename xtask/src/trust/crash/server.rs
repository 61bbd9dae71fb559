//! Mutants of a test as edits in `kernc lsp`, each followed by requests at random places.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Lineage, allowance, language_flags};
use crate::editing::server::Server;
use crate::trust::Subject;
use crate::trust::random::Random;

const MUTANTS: usize = 100;
const REQUESTS_AN_EDIT: usize = 2;

/// The cheap ones are drawn more often.
const METHODS: [&str; 16] = [
    "textDocument/hover",
    "textDocument/hover",
    "textDocument/hover",
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/definition",
    "textDocument/declaration",
    "textDocument/signatureHelp",
    "textDocument/signatureHelp",
    "textDocument/references",
    "textDocument/references",
    "textDocument/prepareRename",
    "textDocument/rename",
    "textDocument/completion",
    "textDocument/documentSymbol",
    "workspace/symbol",
];

pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let dir = TempDir::new()?;
    // Other tests than the compiler's check has for this seed.
    let edited = edit(subject, dir.path(), Lineage::new(!seed));
    edited.with_context(|| format!("the last text is in {}", dir.keep().display()))
}

fn edit(subject: &Subject, dir: &Path, mut lineage: Lineage) -> Result<()> {
    let (case, log) = (lineage.case, dir.join("log"));
    let path = dir.join(case.file_name());
    fs::write(&path, &case.text)?;
    fs::write(dir.join("compile_flags.txt"), language_flags(case).join("\n") + "\n-Wall\n-Wextra")?;
    let mut command = Command::new(&subject.kernc);
    command.arg("lsp").stderr(File::create(&log)?);
    let mut server = Server::start(&mut command, &path, &case.text)?;
    for _ in 0..MUTANTS {
        if !allowance::renew(subject, server.id())? {
            break;
        }
        let change = lineage.next_change();
        let parent = &lineage.parent.text;
        let text = String::from_utf8_lossy(&change.apply(parent)).into_owned();
        let range =
            json!({"start": position(parent, change.range.start), "end": position(parent, change.range.end)});
        let edits = [
            json!({"text": parent}),
            json!({"range": range, "text": String::from_utf8_lossy(&change.bytes)}),
        ];
        let offsets = change.range.start..change.range.start + change.bytes.len();
        let random = &mut lineage.random;
        let requests = [(); REQUESTS_AN_EDIT].map(|()| request(&text, offsets.clone(), random));
        // Without waiting, the requests meet a check that is under way.
        let waits = random.percent(80);
        let mut exchange = || {
            server.change(&edits)?;
            if waits {
                server.errors()?;
            }
            for (method, params) in &requests {
                server.request(method, params.clone())?;
            }
            let is_valid = server.errors()?.is_empty();
            // The server outlives a panic, and prints nothing else.
            ensure!(log.metadata()?.len() == 0, "the server panicked");
            Ok(is_valid)
        };
        subject.count("edits", 1);
        subject.count("requests", requests.len());
        match exchange() {
            Ok(is_valid) => lineage.consider(text.as_bytes(), is_valid),
            Err(error) => {
                fs::write(&path, text)?;
                return Err(error.context(format!("{}{}", fs::read_to_string(log)?, json!(requests))));
            }
        }
    }
    Ok(())
}

/// Half of them are about the changed bytes, or just after.
fn request(text: &str, changed: std::ops::Range<usize>, random: &mut Random) -> (&'static str, Value) {
    let offset = match random.percent(50) {
        true => changed.start + random.below(changed.len() + 8),
        false => random.below(text.len() + 1),
    };
    let params = json!({
        "position": position(text, text.floor_char_boundary(offset)),
        "context": {"includeDeclaration": true},
        "newName": random.pick(&["renamed", "renamed", "x", "main", "int", ""]),
        "query": random.pick(&["", "a", "::"]),
    });
    (random.pick(&METHODS), params)
}

fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
    json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
}
