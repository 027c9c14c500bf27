#!/usr/bin/env bash
# Usage: cross.sh FOLDER PLATFORM, from the repository's root, with cargo-zigbuild on the PATH.
# Makes the archive for windows-x86_64 or macos-aarch64, and adds its library to those of the jar.
set -euo pipefail
out=$(realpath "$1") platform=$2
version=$(sed -n '0,/^version = "\(.*\)"/s//\1/p' Cargo.toml)
name=palama-$version-$platform

case $platform in
windows-x86_64)
    target=x86_64-pc-windows-gnu jni=palama_jni.dll
    files=(bin/palama.exe bin/palama.dll lib/libpalama.dll.a)
    ;;
macos-aarch64)
    target=aarch64-apple-darwin jni=libpalama_jni.dylib
    files=(bin/palama lib/libpalama.dylib)
    # Names the library @rpath/libpalama.dylib, and not by where it was built.
    export CARGO_TARGET_AARCH64_APPLE_DARWIN_RUSTFLAGS="-C rpath"
    ;;
*) echo "$platform is neither windows-x86_64 nor macos-aarch64" >&2 && exit 2 ;;
esac

rustup target add "$target"
# The encoder is left out: its downloads need Apple's SDK to link.
cargo zigbuild --release --locked -p palama -p palama-jni --no-default-features --features palama/cli,palama/cuda \
    --target "$target" --target-dir "$out/cargo"
built=$out/cargo/$target/release
install -D -t "$out/natives/$platform" "$built/$jni"

rm -rf "${out:?}/$name"
for file in "${files[@]}"; do
    install -D "$built/${file#*/}" "$out/$name/$file"
done
install -D -m 644 -t "$out/$name/include" include/palama.h bindings/cpp/palama.hpp
packaging/documents.sh "$out/$name"
cd "$out"
if [[ $platform == windows-* ]]; then
    python3 -m zipfile --create "$name.zip" "$name"
else
    tar --create --gzip --owner=0 --group=0 --file "$name.tar.gz" "$name"
fi
