#!/usr/bin/env bash
# Usage: run.sh ARCHIVE.zip PALAMA, with wine and cargo-zigbuild on the PATH (`make test-wine`).
# Runs the Windows archive under Wine, and compares its answers with those of the Linux command.
set -euo pipefail
here=$(realpath "$(dirname "$0")") linux=$(realpath "$2") work=$(mktemp -d)
sample=$here/../../sample
trap 'echo "failed: line $LINENO" >&2' ERR
trap 'wineserver --kill || true; rm -rf "$work"' EXIT
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
python3 -m zipfile --extract "$1" "$work"
prefix=$(echo "$work"/palama-*)
compile() { cargo-zigbuild zig cc -- -target x86_64-windows-gnu "$@"; }
compile -shared "$here/random.c" -o "$prefix/bin/bcryptprimitives.dll"
mkdir "$WINEPREFIX" "$work/ශබ්ද කෝෂය"
wineserver --persistent
wineboot >/dev/null 2>&1
cd "$work/ශබ්ද කෝෂය"

windows() { wine "$prefix/bin/palama.exe" --quiet "$@"; }
passed() { echo "ok: $1"; }
# Usage: refused STATUS MESSAGE ARGUMENT...
refused() {
    local status=0
    windows "${@:3}" 2>"$work/message" || status=$?
    grep "$2" "$work/message" && [[ $status == "$1" ]]
}

"$linux" --quiet convert "$sample/en.vec.gz" anglais-é.vec.gz --limit 700
"$linux" --quiet convert "$sample/fr.vec.gz" 法语.plm --limit 700
"$linux" --quiet align "$sample"/{en,fr}.vec.gz -o linux.plm
"$linux" --quiet export linux.plm -o словарь.xlsx --top 400 --function-words
windows align anglais-é.vec.gz 法语.plm --source-language en --target-language fr -o '.\modèle 🌉.plm'
"$linux" translate 'modèle 🌉.plm' house | grep -q maison
passed "aligning with non-ASCII paths, into a model that Linux reads"

diff <(windows translate linux.plm --reverse été chien | cut -f 1,2) \
    <("$linux" translate linux.plm --reverse été chien | cut -f 1,2)
[[ $(printf 'été\r\n' | windows translate linux.plm --reverse) == été$'\t'* ]]
passed "non-ASCII words as arguments and on standard input"

for format in tbx tmx lift csv xlsx; do
    windows export словарь.xlsx -o "පාලම.$format"
    "$linux" --quiet export словарь.xlsx -o "linux.$format"
done
for format in tbx tmx lift csv; do
    cmp "පාලම.$format" "linux.$format"
done
# A zip archive records the system that made it.
python3 -m zipfile --extract පාලම.xlsx "$work/sheets/windows"
python3 -m zipfile --extract linux.xlsx "$work/sheets/linux"
diff --recursive "$work"/sheets/{windows,linux}
passed "glossaries are the same as on Linux"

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
windows align 法语.plm anglais-é.vec.gz --method procrustes --keep-failed --no-self-learning \
    --dictionary fr-en.tsv -o ouvert-é.plm
ask water eau
windows translate ouvert-é.plm maison | grep -q house
input=${reader[1]}
exec {input}>&-
wait
windows export словарь.xlsx -o linux.csv
[[ -z $(find . -name '.palama-*') ]]
passed "a model is replaced while open: its reader keeps the old one, and no file is left behind"

deep=$(printf 'dossier-à-long-nom-%s/' {1..16})
mkdir -p "$deep" && echo old >"$deep/a.csv"
windows export словарь.xlsx -o "${deep//\//\\}a.csv"
cmp "$deep/a.csv" linux.csv
passed "a path of more than 260 characters"

compile "$prefix/share/doc/palama/examples/c/translate.c" -I"$prefix/include" "$prefix/lib/libpalama.dll.a" \
    -o "$prefix/bin/translate.exe"
wine "$prefix/bin/translate.exe" linux.plm house | grep -q maison
passed "a C program that is linked with the DLL"

# Usage: same OUTPUT ARGUMENT... Both commands must write the same bytes.
same() {
    windows "${@:2}" -o "$1"
    "$linux" --quiet "${@:2}" -o "linux-$1"
    cmp "$1" "linux-$1"
    passed "$2 writes the same bytes as on Linux"
}
# Usage: says TEXT ARGUMENT...
says() {
    windows "${@:2}" >"$work/said"
    grep -q "$1" "$work/said"
    passed "$2"
}

mkdir -p Ánglais/sous réseau
for language in en sw; do
    zcat "$sample/bible.$language.txt.gz" | sed -n '1,400s/$/\r/p' >"$language-é.txt"
    head -50 "$language-é.txt" >"peu.$language"
done
cp en-é.txt Ánglais/sous/мат.txt
cp "$sample/en-fr.test.tsv" épreuve.tsv
printf 'house\tfoyer\t1\r\n' >décisions.tsv
head -300 fr-en.tsv | cut -f 1,2 | tee réseau/fr-en.tsv | sed -E 's/(.*)\t(.*)/\2\t\1o/' >réseau/en-es.tsv
model='modèle 🌉.plm'

same corpus.txt clean Ánglais
windows convert anglais-é.vec.gz é.bin
says 700 info é.bin
same rare.tsv testset rare 法语.plm anglais-é.vec.gz fr-en.tsv
windows train corpus.txt -o entraîné.plm --dimension 16 --epochs 1
says jesus neighbors entraîné.plm jesus
windows process 法语.plm unit center -o traité.npy
says 700 info traité.npy
windows map "$model" anglais-é.vec.gz -o projeté.vec
says '^house' neighbors projeté.vec house
says p_at_1 evaluate "$model" épreuve.tsv --json
says procrustes compare anglais-é.vec.gz 法语.plm --test épreuve.tsv --methods procrustes --dictionary словарь.xlsx
says maisono infer réseau --from fr --to es --method all-pivot
for page in report review; do
    windows "$page" "$model" -o "$page-é.html"
    grep -q maison "$page-é.html"
    passed "$page"
done
windows revise "$model" décisions.tsv -o "$model"
says foyer translate "$model" house
windows learn --parallel en-é.txt sw-é.txt -o appris.plm
says yesu translate appris.plm jesus
says Yesu mine appris.plm peu.en peu.sw
says 0-0 align-words peu.en peu.sw
[[ -z $(find . -name '.palama-*') ]]
