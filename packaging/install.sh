#!/usr/bin/env bash
# Usage: install.sh BUILT PREFIX [JAR]
# Installs what cargo has put in the folder BUILT. For another architecture, CROSS names its binutils,
# as in CROSS=aarch64-linux-gnu-.
set -euo pipefail
built=$1 prefix=$2 jar=${3:-}
root=$(dirname "$0")/..
version=$(sed -n '0,/^version = "\(.*\)"/s//\1/p' "$root/Cargo.toml")
abi=$(sed -n 's/^#define PALAMA_ABI_VERSION //p' "$root/include/palama.h")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: put MODE FILE PATH. An unchanged file keeps its date, so nothing is linked again.
put() {
    install -D -C -m "$1" "$2" "$prefix/$3"
}

# Cargo's archive exposes Rust's runtime, which can clash with that of another Rust library in the same
# program. So it is linked into one object that shows only palama's functions.
mapfile -t exports < <(grep -v '^ *//' "$root/include/palama.h" | grep -o 'palama_[a-z_]*(' | tr -d '(')
"${CROSS:-}ld" -r --gc-sections --force-group-allocation --strip-debug \
    "${exports[@]/#/--require-defined=}" "$built/libpalama.a" -o "$work/palama.o"
"${CROSS:-}objcopy" --wildcard --keep-global-symbol='palama_*' --remove-section='.llvm*' "$work/palama.o"
"${CROSS:-}ar" rcsD "$work/libpalama.a" "$work/palama.o"
put 644 "$work/libpalama.a" lib/libpalama.a

put 755 "$built/libpalama.so" "lib/libpalama.so.$version"
ln -sf "libpalama.so.$version" "$prefix/lib/libpalama.so.$abi"
ln -sf "libpalama.so.$abi" "$prefix/lib/libpalama.so"
put 644 "$root/include/palama.h" include/palama.h
put 644 "$root/bindings/cpp/palama.hpp" include/palama.hpp

for file in pkgconfig/palama.pc cmake/palama/palama{Config,ConfigVersion,Targets}.cmake; do
    sed "s/@VERSION@/$version/" "$root/packaging/${file##*/}" >"$work/filled"
    put 644 "$work/filled" "lib/$file"
done
if [[ -f $built/palama ]]; then put 755 "$built/palama" bin/palama; fi
if [[ -n $jar ]]; then put 644 "$jar" share/java/palama.jar; fi
