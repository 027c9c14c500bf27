#!/usr/bin/env bash
# Usage: dist.sh FOLDER PLATFORM..., from the repository's root (`make dist`). MVN names Maven.
# Makes an archive for each platform that this machine can build, and one jar for them all. Says what it left out.
set -euo pipefail
mkdir -p "$1"
out=$(realpath "$1") platforms=("${@:2}")
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
host=linux-$(uname -m) glibc=2.17 jar='' status=0
declare -A targets=([linux-x86_64]=x86_64-unknown-linux-gnu [linux-aarch64]=aarch64-unknown-linux-gnu
    [windows-x86_64]=x86_64-pc-windows-gnu [macos-aarch64]=aarch64-apple-darwin)
zig="cargo-zigbuild and ziglang, from PyPI"
built=() left_out=()

has() { command -v "$1" >/dev/null; }

# zig links for the other systems, and on Linux against an old glibc.
fetch_zig() {
    export PATH=$out/zig/bin:$PATH
    has cargo-zigbuild ||
        { python3 -m venv "$out/zig" && "$out/zig/bin/pip" install --quiet cargo-zigbuild==0.24.0 ziglang==0.15.2; }
}

# Usage: binutils PLATFORM. Prints how the names of its binutils begin.
binutils() { [[ $1 == "$host" ]] || echo "${1#linux-}-linux-gnu-"; }

# Usage: lacking PLATFORM. Prints what this machine would need to build it, if anything.
lacking() {
    local target=${targets[$1]}
    if [[ $1 == "$host" ]]; then
        return
    elif ! has cargo-zigbuild; then
        echo "$zig"
    elif [[ $1 == linux-* ]] && ! has "$(binutils "$1")ld"; then
        echo "binutils for ${1#linux-}-linux-gnu"
    elif [[ ! -d $(rustc --print target-libdir --target "$target") ]] && ! rustup target add "$target" >&2; then
        echo "Rust's target $target"
    fi
}

# Usage: build PLATFORM. Also adds its library to those of the jar.
build() {
    local target=${targets[$1]} flags="-C strip=symbols" command=(zigbuild --target "${targets[$1]}")
    case $1 in
    linux-*) if has cargo-zigbuild; then command[2]+=.$glibc; else command[0]=build; fi ;;
    windows-*) export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$PWD/packaging/link-windows.sh ;;
    macos-*)
        # Names the library @rpath/libpalama.dylib, and not by where it was built.
        flags+=" -C rpath"
        # The encoder's downloads need Apple's SDK to link.
        command+=(--no-default-features --features 'palama/cli,palama/cuda')
        ;;
    esac
    RUSTFLAGS="${RUSTFLAGS-} $flags" cargo "${command[@]}" --release --locked -p palama -p palama-jni \
        --target-dir "$out/cargo" || return
    find "$out/cargo/$target/release" -maxdepth 1 -regex '.*palama_jni\.\(so\|dll\|dylib\)' \
        -exec install -D -t "$out/natives/$1" {} +
}

# Usage: check_glibc BINARY...
check_glibc() {
    local needed
    needed=$(objdump -T "$@" | grep -oP 'GLIBC_\K[0-9.]+' | sort --version-sort | tail -1)
    if ! has cargo-zigbuild; then
        left_out+=("support for a glibc older than $needed: it needs $zig")
    elif ! printf '%s\n' "$needed" "$glibc" | sort --version-sort --check=quiet; then
        echo "one of $* needs glibc $needed, and not $glibc" >&2 && exit 1
    fi
}

# Usage: pack PLATFORM
pack() {
    local name=palama-$version-$1 release=$out/cargo/${targets[$1]}/release
    local prefix=$out/$name
    case $1 in
    linux-*)
        CROSS=$(binutils "$1") packaging/install.sh "$release" "$prefix" "$jar"
        check_glibc "$prefix"/{bin/palama,lib/libpalama.so} "$out/natives/$1"/*
        ;;
    windows-*)
        install -D -t "$prefix/bin" "$release"/palama.{exe,dll}
        install -D -m 644 -t "$prefix/lib" "$release/libpalama.dll.a"
        ;;
    macos-*)
        install -D -t "$prefix/bin" "$release/palama"
        install -D -t "$prefix/lib" "$release/libpalama.dylib"
        ;;
    esac
    install -D -m 644 -t "$prefix/include" include/palama.h bindings/cpp/palama.hpp
    packaging/documents.sh "$prefix"
    if [[ $1 == windows-* ]]; then
        (cd "$out" && python3 -m zipfile --create "$name.zip" "$name")
    else
        tar --create --gzip --owner=0 --group=0 --directory "$out" --file "$prefix.tar.gz" "$name"
    fi
}

for platform in "${platforms[@]}"; do
    [[ -v targets[$platform] ]] || { echo "$platform is none of ${!targets[*]}" >&2 && exit 2; }
done
# What an earlier run made must not pass for part of this one.
rm -rf "$out"/{natives,java,"palama-$version"*}
fetch_zig || true

for platform in "${platforms[@]}"; do
    need=$(lacking "$platform")
    if [[ $need ]]; then
        left_out+=("$platform: it needs $need")
    elif build "$platform"; then
        built+=("$platform")
    else
        left_out+=("$platform: its build failed") status=1
    fi
done
if [[ -z ${MVN-} ]]; then
    left_out+=("the jar: it needs Maven")
elif ((${#built[@]})); then
    "$MVN" --batch-mode --quiet --file bindings/java package -Dmaven.test.skip -Dexec.skip \
        -Dnatives="$out/natives" -Dout="$out/java"
    cp "$out/java/palama-$version"*.jar "$out"
    jar=$out/palama-$version.jar
fi
for platform in "${built[@]}"; do
    pack "$platform"
done

find "$out" -maxdepth 1 -type f -name "palama-$version*" -printf 'made %p\n' | sort
for item in "${left_out[@]}"; do
    echo "left out $item"
done
((${#built[@]})) && exit "$status"
