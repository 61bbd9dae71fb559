//! A client of a language server, with one open document.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

pub struct Server {
    child: Child,
    messages: BufReader<ChildStdout>,
    uri: String,
    version: usize,
    /// The diagnostics of that version, once they have come.
    diagnostics: Option<Vec<Value>>,
}

impl Server {
    pub fn start(command: &mut Command, path: &Path, text: &str) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let messages = BufReader::new(child.stdout.take().context("it has no output")?);
        let uri = format!("file://{}", path.display());
        let mut server = Self { child, messages, uri, version: 0, diagnostics: None };
        server.request("initialize", json!({"capabilities": {}}))?;
        let document = json!({"uri": server.uri, "languageId": "cuda", "version": 0, "text": text});
        server.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}))?;
        Ok(server)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn change(&mut self, changes: &[Value]) -> Result<()> {
        (self.version, self.diagnostics) = (self.version + 1, None);
        let document = json!({"uri": self.uri, "version": self.version});
        // Without `wantDiagnostics`, clangd would first wait for further edits.
        let params = json!({"textDocument": document, "contentChanges": changes, "wantDiagnostics": true});
        self.send(json!({"method": "textDocument/didChange", "params": params}))
    }

    /// The whole response, which may be a refusal. `params` gain the document.
    pub fn request(&mut self, method: &str, mut params: Value) -> Result<Value> {
        params["textDocument"] = json!({"uri": self.uri});
        self.send(json!({"id": 0, "method": method, "params": params}))?;
        loop {
            let message = self.receive()?;
            if message["id"] == 0 {
                return Ok(message);
            }
        }
    }

    /// Waits for those of the current version.
    pub fn errors(&mut self) -> Result<Vec<Value>> {
        loop {
            if let Some(all) = &self.diagnostics {
                return Ok(all.iter().filter(|diagnostic| diagnostic["severity"] == 1).cloned().collect());
            }
            self.receive()?;
        }
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let (body, input) = (message.to_string(), self.child.stdin.as_mut().context("it has no input")?);
        Ok(input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
    }

    fn receive(&mut self) -> Result<Value> {
        let headers = (&mut self.messages).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let length = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last();
        let Some(length) = length else { bail!("the server has ended: {}", self.child.wait()?) };
        let mut body = vec![0; length];
        self.messages.read_exact(&mut body)?;
        let message: Value = serde_json::from_slice(&body)?;
        if message["params"]["version"] == self.version {
            self.diagnostics = message["params"]["diagnostics"].as_array().cloned();
        }
        Ok(message)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
