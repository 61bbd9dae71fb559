//! The main loop: a session's life, the notifications that change documents, and a reply to each request.

use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::diagnostics::Checks;
use crate::requests::{self, Context, Pending, Refusal};
use crate::transport::{Event, Inbox, Output};
use crate::workspace::Workspace;
use crate::{Host, handover, text};

/// After this long without a message, the server looks for changes on the disk.
const IDLE: Duration = Duration::from_millis(500);
/// A process that has outgrown its memory is replaced when it is idle, or else after this many checks.
const MAX_OVERDUE_CHECKS: u32 = 20;

struct Server {
    host: Arc<dyn Host>,
    inbox: Inbox,
    output: Output,
    checks: Checks,
    /// The parameters of `initialize`, and what it has set up.
    session: Option<(Value, Workspace)>,
    is_shut_down: bool,
    overdue_checks: u32,
}

/// Serves one client, and says whether it asked for a shutdown before it left. It needs a stack of
/// [`kernc_compile::STACK_BYTES`], and a panic hook that returns.
pub fn serve(host: impl Host, input: File, output: File) -> io::Result<bool> {
    let (inbox, output) = (Inbox::new(input)?, Output::new(output));
    let checks = Checks::start(output.clone(), inbox.sender.clone())?;
    let mut server = Server {
        host: Arc::new(host),
        inbox,
        output,
        checks,
        session: None,
        is_shut_down: false,
        overdue_checks: 0,
    };
    if let Some(session) = handover::inherited_session() {
        let workspace = server.initialize(session["initialize"].clone());
        session["documents"]
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|document| _ = workspace.open(document));
    }
    loop {
        // Whatever panics, the documents stay as the editor has them.
        if matches!(catch_unwind(AssertUnwindSafe(|| server.step())), Ok(false)) {
            return Ok(server.is_shut_down);
        }
    }
}

/// What to tell the user of a panic.
pub(crate) fn internal_error(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("internal error in kernc: {}", text.unwrap_or("a panic"))
}

impl Server {
    /// Says whether to go on.
    fn step(&mut self) -> bool {
        if let Some((_, workspace)) = self.session.as_mut().filter(|_| self.inbox.is_empty())
            && std::mem::take(&mut workspace.needs_check)
        {
            self.checks.submit(workspace);
        }
        match self.inbox.next(IDLE) {
            Some(Event::Closed) => return false,
            Some(Event::Message(Message::Notification(it))) if it.method == "exit" => return false,
            Some(Event::Message(Message::Notification(it))) => self.notification(it),
            Some(Event::Message(Message::Request(it))) => self.request(it),
            Some(Event::Message(Message::Response(_))) => {}
            Some(Event::Malformed(error)) => self.output.warn(&error),
            Some(Event::Checked) => {
                self.overdue_checks += u32::from(self.host.is_memory_spent());
                self.renew_after(MAX_OVERDUE_CHECKS);
            }
            None => {
                self.renew_after(1);
                self.session.iter_mut().for_each(|(_, workspace)| workspace.follow_disk());
            }
        }
        true
    }

    /// Only a new process is rid of interned names and types, and of the results for what edits have removed.
    fn renew_after(&mut self, checks: u32) {
        let is_due = self.overdue_checks >= checks && !self.is_shut_down;
        let Some((params, workspace)) = self.session.as_mut().filter(|_| is_due) else { return };
        // No message may be half written.
        workspace.cancel_check();
        let session = json!({"initialize": params, "documents": workspace.open_documents()});
        if let Some(Err(error)) = self.inbox.while_empty(|| handover::replace_process(&*self.host, &session))
        {
            self.output.warn(&format!("cannot restart to free memory: {error}"));
            self.overdue_checks = 0;
        }
    }

    fn initialize(&mut self, params: Value) -> &mut Workspace {
        let workspace = Workspace::new(self.host.clone(), self.output.clone(), &params);
        &mut self.session.insert((params, workspace)).1
    }

    fn notification(&mut self, Notification { method, params }: Notification) {
        let Some((initialize, workspace)) = &mut self.session else { return };
        let document = &params["textDocument"];
        let handled = match method.as_str() {
            "textDocument/didOpen" => workspace.open(document),
            "textDocument/didChange" => workspace.change(document, &params["contentChanges"]),
            "textDocument/didClose" => workspace.close(document),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                return workspace.reconsider(document);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let list = |folders: &Value| folders.as_array().cloned().unwrap_or_default();
                let (mut folders, removed) =
                    (list(&initialize["workspaceFolders"]), list(&params["event"]["removed"]));
                folders.retain(|folder| removed.iter().all(|other| other["uri"] != folder["uri"]));
                initialize["workspaceFolders"] = [folders, list(&params["event"]["added"])].concat().into();
                return workspace.set_folders(initialize);
            }
            _ => return,
        };
        if handled.is_none() {
            self.output.warn(&format!(
                "{method} is ignored: it is malformed, or {} is no open file",
                document["uri"]
            ));
        }
    }

    fn request(&mut self, request: Request) {
        let reply = catch_unwind(AssertUnwindSafe(|| self.reply(&request)))
            .unwrap_or_else(|panic| Err(Refusal(ErrorCode::InternalError, internal_error(&*panic))));
        self.output.send(match reply {
            Ok(result) => Response { id: request.id, response_result: Ok(result) },
            Err(Refusal(code, message)) => Response::new_err(request.id, code as i32, message),
        });
        self.session.iter_mut().for_each(|(_, workspace)| workspace.end_trial());
    }

    fn reply(&mut self, Request { id, method, params }: &Request) -> Result<Value, Refusal> {
        match (method.as_str(), &mut self.session) {
            _ if self.is_shut_down => {
                Err(Refusal(ErrorCode::InvalidRequest, "the server has shut down".into()))
            }
            ("initialize", None) if params.is_object() => {
                Ok(capabilities(self.initialize(params.clone()).files.encoding))
            }
            (_, None) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "the first request is 'initialize'".into()))
            }
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ if self.inbox.has_cancelled(id) => Err(Refusal::cancelled()),
            (_, Some((initialize, workspace))) => {
                let client = &initialize["capabilities"];
                requests::reply(
                    method,
                    &mut Context {
                        workspace,
                        pending: Pending { inbox: &mut self.inbox, id },
                        client,
                        params,
                    },
                )
            }
        }
    }
}

fn capabilities(encoding: text::Encoding) -> Value {
    let capabilities = json!({
        "positionEncoding": encoding.name(),
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "definitionProvider": true,
        "declarationProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "hoverProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "completionProvider": {"triggerCharacters": [".", ">", ":"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ",", "<"], "retriggerCharacters": [")"]},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    });
    json!({"capabilities": capabilities, "serverInfo": {"name": "kernc", "version": env!("CARGO_PKG_VERSION")}})
}
