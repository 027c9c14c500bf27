#!/usr/bin/env bash
# Runs the tests of src/similarity/kernels for 64-bit ARM under QEMU, without compiling the rest of the crate.
# Needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross, and rustup.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=aarch64-unknown-linux-gnu
crate=$PWD/target/aarch64-kernels
rustup --quiet target add "$target"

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

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
# Usage: test_on PROCESSOR KERNEL [FILTER]
test_on() {
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -cpu $1 -L /usr/aarch64-linux-gnu" \
        cargo test --quiet --manifest-path "$crate/Cargo.toml" --target "$target" --lib -- --nocapture "${@:3}" |
        tee "$crate/log"
    grep --quiet "kernels: \[\"$2\"" "$crate/log"
}
test_on neoverse-n1 neon-dot
# This one lacks the dot-product extension.
test_on cortex-a72 portable its_own_kernels
