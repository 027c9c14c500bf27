#!/usr/bin/env bash
# Wraps rustc for `make test`. Optimising the tests, the benchmarks and the programs that only fit weights takes
# far longer than they run there. Cargo has no profile for them alone.
if [[ " $* " =~ ' --'(test|'cfg test')' ' || " $* " =~ ' --crate-name '(cases|encoded?|entries|features)' ' ]]; then
    exec "$@" -C opt-level=0 -C debug-assertions=off
fi
exec "$@"
