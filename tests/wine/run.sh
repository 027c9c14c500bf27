#!/usr/bin/env bash
# Usage: run.sh PALAMA.EXE PALAMA, with wine and cargo-zigbuild on the PATH. Not part of CI.
# Runs the Windows command under Wine, and compares its answers with those of the Linux command.
set -euo pipefail
here=$(realpath "$(dirname "$0")") linux=$(realpath "$2") work=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$work"' EXIT
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
cp "$1" "$work/palama.exe"
cargo-zigbuild zig cc -- -target x86_64-windows-gnu -shared "$here/random.c" -o "$work/bcryptprimitives.dll"
mkdir "$work/ශබ්ද කෝෂය"
cd "$work/ශබ්ද කෝෂය"

windows() { wine "$work/palama.exe" --quiet "$@"; }
passed() { echo "ok: $1"; }
# Usage: refused STATUS MESSAGE ARGUMENT...
refused() {
    local status=0
    windows "${@:3}" 2>"$work/message" || status=$?
    [[ $status == "$1" ]] && grep -q "$2" "$work/message"
}

"$linux" --quiet convert "$here/../../sample/en.vec.gz" anglais-é.vec.gz --limit 400
"$linux" --quiet convert "$here/../../sample/fr.vec.gz" 法语.plm --limit 400
"$linux" --quiet align "$here"/../../sample/{en,fr}.vec.gz -o linux.plm
"$linux" --quiet export linux.plm -o словарь.xlsx --top 400 --function-words
windows align anglais-é.vec.gz 法语.plm --dictionary словарь.xlsx --method vecmap --no-self-learning \
    --source-language en --target-language fr --keep-failed -o '.\modèle 🌉.plm'
"$linux" translate 'modèle 🌉.plm' house | grep -q maison
passed "aligning with non-ASCII paths, into a model that Linux reads"

diff <(windows translate linux.plm --reverse été chien | cut -f 1,2) \
    <("$linux" translate linux.plm --reverse été chien | cut -f 1,2)
[[ $(printf 'été\r\n' | windows translate linux.plm --reverse) == été$'\t'* ]]
passed "non-ASCII words as arguments and on standard input"

for format in tbx tmx lift csv xlsx; do
    windows export словарь.xlsx -o "පාලම.$format"
    "$linux" --quiet export словарь.xlsx -o "linux.$format"
    cmp "පාලම.$format" "linux.$format"
done
passed "glossaries are the same bytes as on Linux"

refused 2 "one of the inputs" export словарь.xlsx -o "..\\ශබ්ද කෝෂය\\СЛОВАРЬ.xlsx"
refused 1 "" export словарь.xlsx -o "missing\\a.tsv"
windows export словарь.xlsx -o NUL
[[ ! -e NUL && $(windows export словарь.xlsx -o - --best 1) == *$'\t'* ]]
passed "an input is not overwritten under another name; NUL and standard output take results"

# A model above 16 MiB is mapped, not copied.
cp linux.plm ouvert-é.plm
(($(stat --format %s ouvert-é.plm) > 16 << 20))
"$linux" --quiet export словарь.xlsx --reverse -o fr-en.tsv
coproc reader { windows translate ouvert-é.plm; }
ask() { echo "$1" >&"${reader[1]}" && read -r -t 120 _ answer _ <&"${reader[0]}" && [[ $answer == "$2" ]]; }
ask dog chien
windows align 法语.plm anglais-é.vec.gz --method vecmap --keep-failed --no-self-learning \
    --dictionary fr-en.tsv -o ouvert-é.plm
ask water eau
windows translate ouvert-é.plm maison | grep -q house
input=${reader[1]}
exec {input}>&-
wait
windows export словарь.xlsx -o linux.csv
[[ -z $(find . -name '.palama-*') ]]
passed "a model is replaced while open: its reader keeps the old one, and no file is left behind"
