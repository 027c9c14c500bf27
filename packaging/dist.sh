#!/usr/bin/env bash
# Usage: dist.sh FOLDER, from the repository's root (`make dist`).
# Makes an archive for each platform and one jar for all, linked by zig, on Linux against an old glibc.
# Needs Python, Maven, rustup, and binutils for both architectures.
set -euo pipefail
mkdir -p "$1"
out=$(realpath "$1")
architectures=(x86_64 aarch64)
glibc=2.17
version=$(sed -n '0,/^version = "\(.*\)"/s//\1/p' Cargo.toml)

python3 -m venv "$out/zig"
"$out/zig/bin/pip" install --quiet cargo-zigbuild==0.24.0 ziglang==0.15.2
export PATH="$out/zig/bin:$PATH"

for architecture in "${architectures[@]}"; do
    target=$architecture-unknown-linux-gnu
    rustup target add "$target"
    cargo zigbuild --release --locked -p palama -p palama-jni --target "$target.$glibc" --target-dir "$out/cargo"
    install -D -t "$out/natives/linux-$architecture" "$out/cargo/$target/release/libpalama_jni.so"
done
for platform in ${OTHER_PLATFORMS-windows-x86_64 macos-aarch64}; do
    packaging/cross.sh "$out" "$platform"
done
mvn --batch-mode --quiet --file bindings/java package -DskipTests -Dexec.skip \
    -Dnatives="$out/natives" -Dout="$out/java"
cp "$out"/java/palama-"$version"*.jar "$out"

for architecture in "${architectures[@]}"; do
    name=palama-$version-linux-$architecture
    rm -rf "${out:?}/$name"
    CROSS=$architecture-linux-gnu- packaging/install.sh \
        "$out/cargo/$architecture-unknown-linux-gnu/release" "$out/$name" "$out/palama-$version.jar"
    packaging/documents.sh "$out/$name"
    tar --create --gzip --owner=0 --group=0 --directory "$out" --file "$out/$name.tar.gz" "$name"

    needed=$(objdump -T "$out/$name"/{bin/palama,lib/libpalama.so} "$out/natives/linux-$architecture"/*.so |
        grep -o 'GLIBC_[0-9.]*' | sort --version-sort | tail -1)
    echo "$out/$name.tar.gz needs $needed"
    printf '%s\n' "$needed" "GLIBC_$glibc" | sort --version-sort --check
done
