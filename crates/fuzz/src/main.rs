//! Hands libFuzzer's inputs to the reader. Given a file, it repeats that one input.

#![no_main]

use std::cell::RefCell;

use kernc_fuzz::Reader;

thread_local! {
    static READER: RefCell<Reader> = RefCell::default();
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| READER.with_borrow_mut(|reader| reader.read(input)));
