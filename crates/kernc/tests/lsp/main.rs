//! Drives `kernc lsp` by its protocol, and through Neovim.

mod client;
mod navigation;
mod neovim;
mod panics;
mod session;
mod typing;
