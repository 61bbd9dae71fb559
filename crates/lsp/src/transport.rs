//! Messages in and out.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, RequestId};
use parking_lot::Mutex;
use serde_json::{Value, json};

pub enum Event {
    Message(Message),
    Malformed(String),
    /// The open documents have been checked.
    Checked,
    Closed,
}

#[derive(Clone)]
pub struct Output(Arc<Mutex<File>>);

impl Output {
    pub fn new(file: File) -> Self {
        Self(Arc::new(Mutex::new(file)))
    }

    /// A client that has gone away also closes the input, which ends the server.
    pub fn send(&self, message: impl Into<Message>) {
        let mut bytes = Vec::new();
        _ = message.into().write(&mut bytes).and_then(|()| self.0.lock().write_all(&bytes));
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(Notification { method: method.into(), params });
    }

    /// For the editor's log.
    pub fn warn(&self, message: &str) {
        self.notify("window/logMessage", json!({"type": 2, "message": message}));
    }
}

pub struct Inbox {
    events: Receiver<Event>,
    pub sender: Sender<Event>,
    /// Taken from `events`, and not yet handled.
    queue: VecDeque<Event>,
    /// Held while bytes have left the input and are not yet events.
    reading: Arc<Mutex<()>>,
}

fn wait_for_bytes(input: &File) {
    let mut wanted = libc::pollfd { fd: input.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is to one `pollfd`. If the call fails, the read that follows waits instead.
    unsafe { libc::poll(&mut wanted, 1, -1) };
}

fn read_all(input: File, reading: &Mutex<()>, events: &Sender<Event>) -> Option<()> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    loop {
        wait_for_bytes(input.get_ref());
        let _reading = reading.lock();
        loop {
            let event = match Message::read(&mut input) {
                Ok(message) => Event::Message(message?),
                Err(error) if error.kind() == ErrorKind::InvalidData => Event::Malformed(error.to_string()),
                Err(_) => return None,
            };
            events.send(event).ok()?;
            if input.buffer().is_empty() {
                break;
            }
        }
    }
}

impl Inbox {
    pub fn new(input: File) -> io::Result<Self> {
        let ((sender, events), reading) = (channel(), Arc::new(Mutex::new(())));
        let inbox = Self { events, sender: sender.clone(), queue: VecDeque::new(), reading: reading.clone() };
        std::thread::Builder::new().spawn(move || {
            read_all(input, &reading, &sender);
            _ = sender.send(Event::Closed);
        })?;
        Ok(inbox)
    }

    /// `None` if nothing comes in that time.
    pub fn next(&mut self, patience: Duration) -> Option<Event> {
        self.queue.pop_front().or_else(|| self.events.recv_timeout(patience).ok())
    }

    pub fn is_empty(&mut self) -> bool {
        self.queue.extend(self.events.try_iter());
        self.queue.is_empty()
    }

    fn has_waiting(&mut self, test: impl Fn(&Notification) -> bool) -> bool {
        !self.is_empty()
            && self
                .queue
                .iter()
                .any(|event| matches!(event, Event::Message(Message::Notification(it)) if test(it)))
    }

    pub fn has_edit(&mut self) -> bool {
        self.has_waiting(|it| it.method == "textDocument/didChange")
    }

    pub fn has_cancelled(&mut self, id: &RequestId) -> bool {
        self.has_waiting(|it| it.method == "$/cancelRequest" && it.params["id"] == json!(id))
    }

    /// Runs `action` unless a message is waiting or on its way in. None is read meanwhile.
    pub fn while_empty<T>(&mut self, action: impl FnOnce() -> T) -> Option<T> {
        let reading = self.reading.clone();
        let _reading = reading.try_lock()?;
        self.is_empty().then(action)
    }
}
