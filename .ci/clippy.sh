#!/usr/bin/env bash
# Wraps rustc for .ci/run and .ci/lint: clippy lints each of the workspace's crates as it compiles it.
exec "$(dirname "$0")/../tests/rustc.sh" clippy-driver "$@" --deny warnings
