//! The requests about code, and what they share: the cursor, and the ways to refuse.

mod completion;
mod hover;
mod navigation;
mod rename;
mod signature;
mod symbols;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use kernc_preprocess::editor::{WrittenToken, macro_named};
use kernc_source::Unit;
use lsp_server::{ErrorCode, RequestId};
use serde_json::Value;

use crate::files::{Locator, Place};
use crate::names::{Occurrence, occurrence_at};
use crate::project::readings;
use crate::text::Text;
use crate::transport::Inbox;
use crate::workspace::{Document, Workspace};
use crate::written::Written;

pub struct Refusal(pub ErrorCode, pub String);

impl Refusal {
    pub fn cancelled() -> Self {
        Self(ErrorCode::RequestCanceled, "the request is cancelled".into())
    }

    fn invalid(what: &str) -> Self {
        Self(ErrorCode::InvalidParams, format!("the request has no {what}"))
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self(ErrorCode::RequestFailed, message)
    }
}

type Reply = Result<Value, Refusal>;

pub struct Context<'a> {
    pub workspace: &'a mut Workspace,
    pub pending: Pending<'a>,
    /// Its capabilities.
    pub client: &'a Value,
    pub params: &'a Value,
}

pub fn reply(method: &str, cx: &mut Context<'_>) -> Reply {
    match method {
        "textDocument/definition" => navigation::definition(cx),
        "textDocument/declaration" => navigation::declaration(cx),
        "textDocument/references" => navigation::references(cx),
        "textDocument/prepareRename" => rename::prepare(cx),
        "textDocument/rename" => rename::rename(cx),
        "textDocument/hover" => hover::hover(cx),
        "textDocument/completion" => completion::completion(cx),
        "textDocument/signatureHelp" => signature::signature_help(cx),
        "textDocument/documentSymbol" => symbols::of_document(cx),
        "workspace/symbol" => symbols::of_workspace(cx),
        _ => Err(Refusal(ErrorCode::MethodNotFound, format!("kernc has no '{method}'"))),
    }
}

/// A position in a document.
pub struct Cursor {
    pub path: Rc<Path>,
    pub unit: Unit,
    pub text: Text,
    pub written: Written,
    pub offset: u32,
}

impl Cursor {
    fn new(workspace: &Workspace, path: Rc<Path>, unit: Unit, offset: u32) -> Self {
        let text = Text::new(workspace.peek(&path).unwrap_or_default(), workspace.files.encoding);
        Self { written: Written::new(&text.bytes, unit.dialect()), path, unit, text, offset }
    }

    fn place(&self, token: WrittenToken) -> Place {
        Place { path: self.path.clone(), start: token.start, end: token.end }
    }

    /// The token at the cursor, and what it means.
    fn occurrence(&self, locator: &mut Locator<'_>) -> Option<(WrittenToken, Occurrence)> {
        let index = self.written.index_at(self.offset).filter(|&index| !self.written.names_nothing(index))?;
        let token = self.written.tokens[index];
        Some((token, occurrence_at(locator, self.unit, self.place(token), token.text)))
    }
}

/// What a long request needs to give way to its cancellation, or to an edit.
pub struct Pending<'a> {
    pub inbox: &'a mut Inbox,
    pub id: &'a RequestId,
}

impl Pending<'_> {
    pub fn may_go_on(&mut self) -> Result<(), Refusal> {
        match (self.inbox.has_cancelled(self.id), self.inbox.has_edit()) {
            (true, _) => Err(Refusal::cancelled()),
            (_, true) => Err(Refusal(ErrorCode::ContentModified, "a document has changed".into())),
            _ => Ok(()),
        }
    }
}

impl Context<'_> {
    fn document(&self) -> Result<(&Document, Unit), Refusal> {
        let index =
            self.workspace.index_of(&self.params["textDocument"]).ok_or(Refusal::invalid("open document"))?;
        let document = &self.workspace.documents[index];
        Ok((document, self.workspace.unit_of(&document.path)?))
    }

    /// Asks about the document as if it had this text, whose first `count` tokens are the same. A macro drops
    /// its arguments until it has them all, so a second try does without the calls that are open there.
    fn ask_of_text<T>(
        &mut self,
        cursor: &Cursor,
        text: Arc<[u8]>,
        count: usize,
        ask: impl Fn(&Workspace) -> Option<T>,
    ) -> Option<T> {
        self.workspace.try_text(&cursor.path, text.clone());
        ask(self.workspace).or_else(|| {
            let (db, mut text) = (&self.workspace.db, text.to_vec());
            let callees = cursor
                .written
                .open_brackets(count)
                .into_iter()
                .filter_map(|(open, _)| cursor.written.tokens[..open].last());
            for name in
                callees.filter(|name| macro_named(db, readings(db, cursor.unit)[0], name.text).is_some())
            {
                text[name.start as usize..name.end as usize].fill(b' ');
            }
            self.workspace.try_text(&cursor.path, text.into());
            ask(self.workspace)
        })
    }

    fn cursor(&self) -> Result<Cursor, Refusal> {
        let (document, unit) = self.document()?;
        let offset = document.text.offset(&self.params["position"]).ok_or(Refusal::invalid("position"))?;
        Ok(Cursor::new(self.workspace, document.path.as_path().into(), unit, offset))
    }
}
