#!/usr/bin/env bash
# The linker for Windows. cargo-zigbuild's own drops rustc's list of exports, so a DLL would export every symbol,
# and these are more than it can hold. zig takes the list as a plain input.
arguments=()
for argument; do
    [[ $argument != -Wl,*/list.def ]] || argument=${argument#-Wl,}
    arguments+=("$argument")
done
exec cargo-zigbuild zig cc -- -fno-sanitize=all -target x86_64-windows-gnu "${arguments[@]}"
