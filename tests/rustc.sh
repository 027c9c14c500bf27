#!/usr/bin/env bash
# Wraps rustc for `make test`. The unit tests need a copy of the whole crate, and optimising it takes far
# longer than they run. Cargo has no profile for them alone.
if [[ " $* " == *' --crate-name palama '*' --test '* ]]; then
    exec "$@" -C opt-level=0 -C debug-assertions=off
fi
# The other tests spend their time in the library.
if [[ " $* " == *' --test '* ]]; then
    exec "$@" -C opt-level=1
fi
exec "$@"
