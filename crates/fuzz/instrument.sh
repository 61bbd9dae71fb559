#!/bin/sh
# A RUSTC_WORKSPACE_WRAPPER that adds libFuzzer's counters and Rust's run-time checks to the crates under test.
# Unlike RUSTFLAGS, it lets cargo reuse the dependencies that other builds have made.
case $CARGO_PKG_NAME in
kernc-preprocess | kernc-outline | kernc-syntax | kernc-hir)
    exec "$@" -Copt-level=1 -Cdebug-assertions=off -Coverflow-checks -Cpasses=sancov-module \
        -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
        -Cllvm-args=-sanitizer-coverage-pc-table
    ;;
# The preprocessor only asks these whether a name is a builtin.
kernc-ir | kernc-builtins) exec "$@" -Copt-level=0 ;;
*) exec "$@" -Copt-level=1 -Cdebug-assertions=off ;;
esac
