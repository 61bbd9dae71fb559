//! A server in this process, whose host panics.

use std::fs::File;
use std::io::{BufReader, ErrorKind, pipe};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Arc;

use kernc_lsp::{Configuration, Host, serve};
use kernc_source::{Dialect, Language, Options, OptionsData};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

/// It panics inside the query that reads a header.
struct Faulty;

impl Host for Faulty {
    fn load(&self, _: &Path) -> Result<Arc<[u8]>, ErrorKind> {
        panic!("on purpose")
    }

    fn language_of(&self, _: &Path) -> Option<Language> {
        Some(Language::C)
    }

    fn configure(&self, _: &Path, _: &[String], language: Language) -> Result<Configuration, String> {
        let options = Options::intern(OptionsData::new(Dialect::new(language)));
        Ok(Configuration { options, ignored: Vec::new() })
    }

    fn is_memory_spent(&self) -> bool {
        false
    }

    fn replace_process(&self, _: &str, _: &str) {}
}

#[test]
fn a_panic_fails_one_check_or_request() {
    let ((server_input, mut input), (output, server_output)) = (pipe().unwrap(), pipe().unwrap());
    let files = [OwnedFd::from(server_input), OwnedFd::from(server_output)].map(File::from);
    let serve = move || {
        let [input, output] = files;
        serve(Faulty, input, output)
    };
    std::thread::Builder::new().stack_size(kernc_compile::STACK_BYTES).spawn(serve).unwrap();
    let mut output = BufReader::new(output);
    let mut exchange = |is_request: bool, method: &str, params: Value| {
        let message: Message = match is_request {
            true => Request { id: 1.into(), method: method.into(), params }.into(),
            false => Notification { method: method.into(), params }.into(),
        };
        message.write(&mut input).unwrap();
        serde_json::to_string(&Message::read(&mut output).unwrap()).unwrap()
    };
    let dir = tempfile::tempdir().unwrap();
    let uri = format!("file://{}/a.c", dir.path().display());
    let opened = |text: &str| json!({"textDocument": {"uri": uri, "version": 1, "text": text}});
    let place = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 4}});
    exchange(true, "initialize", json!({}));
    let error = "internal error in kernc: on purpose";
    assert!(exchange(false, "textDocument/didOpen", opened("int x;\n#include \"a.h\"")).contains(error));
    assert!(exchange(true, "textDocument/hover", place.clone()).contains("internal error in kernc"));
    assert!(exchange(false, "textDocument/didOpen", opened("int x;")).contains(r#""diagnostics":[]"#));
    assert!(exchange(true, "textDocument/hover", place).contains("int x"));
}
