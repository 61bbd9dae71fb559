//! An editor as far as the protocol goes, with `kernc lsp` as its server.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

/// Only turns a hang into a failure.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Client {
    pub child: Child,
    messages: Receiver<Message>,
    /// Its name has a space and a letter that a URI escapes.
    dir: tempfile::TempDir,
    is_utf8: bool,
    texts: HashMap<String, String>,
    /// Counts requests and versions alike.
    count: i32,
    /// The last for each URI.
    published: HashMap<String, Value>,
    versions: HashMap<String, i32>,
    pub log: Vec<String>,
}

impl Client {
    /// Opens the first file. `@DIR@` in a text is the project's folder.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with_encoding(files, "utf-16")
    }

    pub fn with_encoding(files: &[(&str, &str)], encoding: &str) -> Self {
        let dir = tempfile::Builder::new().prefix("my café").tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_kernc"));
        command.arg("lsp").env("XDG_CACHE_HOME", dir.path().join(".cache"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdout, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stdout).unwrap()).try_for_each(|it| sender.send(it).ok())
        });
        let (texts, published, versions, log) = Default::default();
        let mut client = Self {
            child,
            messages,
            dir,
            is_utf8: encoding == "utf-8",
            texts,
            count: 0,
            published,
            versions,
            log,
        };
        files.iter().for_each(|(name, text)| client.write(name, text));
        let capabilities = json!({
            "general": {"positionEncodings": [encoding]},
            "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}},
        });
        let reply =
            client.request("initialize", json!({"rootUri": client.uri(""), "capabilities": capabilities}));
        assert_eq!(reply.unwrap()["capabilities"]["positionEncoding"], encoding);
        client.open(files[0].0);
        client
    }

    fn path(&self, name: &str) -> PathBuf {
        self.dir.path().canonicalize().unwrap().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    pub fn write(&mut self, name: &str, text: &str) {
        let (path, text) = (self.path(name), text.replace("@DIR@", self.dir.path().to_str().unwrap()));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, &text).unwrap();
        self.texts.insert(name.into(), text);
    }

    pub fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.child.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification { method: method.into(), params });
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(TIMEOUT).unwrap();
        if let Message::Notification(Notification { params, .. }) = &message {
            self.published.extend(params["uri"].as_str().map(|uri| (uri.into(), params.clone())));
            self.log.extend(params["message"].as_str().map(String::from));
        }
        message
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.count += 1;
        self.send(Request { id: self.count.into(), method: method.into(), params });
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, self.count.into());
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn next_version(&mut self, name: &str) -> i32 {
        self.count += 1;
        self.versions.insert(name.into(), self.count);
        self.count
    }

    pub fn open(&mut self, name: &str) {
        let text = self
            .texts
            .entry(name.into())
            .or_insert_with_key(|name| std::fs::read_to_string(self.dir.path().join(name)).unwrap())
            .clone();
        let document = json!({"uri": self.uri(name), "version": self.next_version(name), "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn close(&mut self, name: &str) {
        self.versions.remove(name);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    fn position(&self, name: &str, offset: usize) -> Value {
        let before = &self.texts[name][..offset];
        let line = before.rsplit('\n').next().unwrap();
        json!({"line": before.matches('\n').count(), "character": if self.is_utf8 { line.len() } else { line.encode_utf16().count() }})
    }

    #[track_caller]
    fn find(&self, name: &str, text: &str) -> usize {
        self.texts[name].find(text).unwrap_or_else(|| panic!("{name} lacks {text}"))
    }

    /// Replaces the first `old` in the buffer, and leaves the disk alone.
    #[track_caller]
    pub fn edit(&mut self, name: &str, old: &str, new: &str) {
        let start = self.find(name, old);
        let range =
            json!({"start": self.position(name, start), "end": self.position(name, start + old.len())});
        self.texts.get_mut(name).unwrap().replace_range(start..start + old.len(), new);
        let document = json!({"uri": self.uri(name), "version": self.next_version(name)});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": range, "text": new}]}),
        );
    }

    /// A request at the `$` in `place`, which is a piece of the file's text.
    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, place: &str, mut params: Value) -> Result<Value, String> {
        params["position"] =
            self.position(name, self.find(name, &place.replace('$', "")) + place.find('$').unwrap());
        params["textDocument"] = json!({"uri": self.uri(name)});
        self.request(&format!("textDocument/{method}"), params)
    }

    /// As `NAME:LINE:TEXT`, with the text of its range.
    pub fn show(&self, uri: &Value, range: &Value) -> String {
        let name =
            uri.as_str().unwrap().replace(&self.uri(""), "").replace("file://", "").replace("%20", " ");
        let text = self
            .texts
            .get(&name)
            .cloned()
            .unwrap_or_else(|| std::fs::read_to_string(self.path(&name)).unwrap());
        let [line, start, end] =
            [&range["start"]["line"], &range["start"]["character"], &range["end"]["character"]]
                .map(|it| it.as_u64().unwrap() as usize);
        let whole = text.split('\n').nth(line).unwrap();
        let covered = match self.is_utf8 {
            true => whole[start..end].into(),
            false => String::from_utf16(&whole.encode_utf16().collect::<Vec<_>>()[start..end]).unwrap(),
        };
        format!("{name}:{}:{covered}", line + 1)
    }

    #[track_caller]
    pub fn locations(&mut self, method: &str, name: &str, place: &str) -> String {
        let reply = self.ask(method, name, place, json!({"context": {"includeDeclaration": true}})).unwrap();
        let all = reply.as_array().into_iter().flatten().map(|it| self.show(&it["uri"], &it["range"]));
        all.collect::<Vec<_>>().join(" ")
    }

    /// Waits until the file's current version has this many diagnostics, and gives each with its notes.
    pub fn diagnostics(&mut self, name: &str, count: usize) -> Vec<String> {
        let (uri, version) = (self.uri(name), json!(self.versions.get(name)));
        let is_awaited = |params: &Value| {
            params["version"] == version && params["diagnostics"].as_array().unwrap().len() == count
        };
        while !self.published.get(&uri).is_some_and(is_awaited) {
            println!("waiting for {count} in {name}: {:?}", self.published.get(&uri).map(Value::to_string));
            self.receive();
        }
        let text = |it: &Value| {
            let notes = it["relatedInformation"].as_array().into_iter().flatten().map(|note| {
                format!(
                    " | {} {}",
                    self.show(&note["location"]["uri"], &note["location"]["range"]),
                    note["message"].as_str().unwrap()
                )
            });
            format!(
                "{} {}{}",
                self.show(&json!(uri), &it["range"]),
                it["message"].as_str().unwrap(),
                notes.collect::<String>()
            )
        };
        self.published[&uri]["diagnostics"].as_array().unwrap().iter().map(text).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
