#!/usr/bin/env bash
# Runs the tests of src/similarity/kernels for 64-bit ARM under QEMU, without compiling the rest of the crate.
# Needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=${1:?run this through make test-aarch64}
crate=$PWD/target/aarch64-kernels

mkdir -p "$crate/src"
cp Cargo.lock "$crate"
cat >"$crate/Cargo.toml" <<MANIFEST
[package]
name = "kernels"
edition = "2024"

[workspace]

[dependencies]
bytemuck = { version = "1", features = ["aarch64_simd", "derive", "min_const_generics"] }
proptest = { version = "1", default-features = false, features = ["std"] }

[profile.dev]
debug = false

[profile.dev.package.kernels]
opt-level = 2
MANIFEST
cat >"$crate/src/lib.rs" <<ROOT
#![deny(warnings)]
#[allow(dead_code)]
mod similarity {
    #[path = "$PWD/src/similarity/kernels/mod.rs"]
    mod kernels;
}
ROOT

# Usage: test_on PROCESSOR KERNEL [FILTER]
test_on() {
    cargo test --quiet --manifest-path "$crate/Cargo.toml" --target "$target" --lib \
        --config "target.$target.linker='aarch64-linux-gnu-gcc'" \
        --config "target.$target.runner='qemu-aarch64 -cpu $1 -L /usr/aarch64-linux-gnu'" -- --nocapture "${@:3}" |
        tee "$crate/log"
    grep --quiet "kernels: \[\"$2\"" "$crate/log"
}
test_on neoverse-n1 neon-dot
# This one lacks the dot-product extension.
test_on cortex-a72 portable its_own_kernels
