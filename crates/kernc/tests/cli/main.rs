//! Drives the real `kernc` binary. Each test works in a folder of its own.

mod building;
mod debugging;
mod farms;
mod files;
mod incremental;
mod linking;
mod messages;
mod opencl;
mod outputs;
mod project;
mod ptx;
mod rebuilds;
mod terminal;
mod watching;
