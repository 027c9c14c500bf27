#!/usr/bin/env bash
# Usage: run.sh CARGO_TARGET_DIR JAR CARGO_FLAG..., from the repository's root (`make test-bindings`).
# Installs palama, moves the prefix, and uses it from outside the checkout through every interface.
set -euo pipefail
out=$1 jar=$2 cargo_flags=("${@:3}")
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
: "${CC:=cc}" "${CXX:=c++}"

step() { printf '%4ds %s\n' "$SECONDS" "$1"; }
# Shows a command's output only if it fails.
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && false; }; }

step 'installing, and moving the prefix'
packaging/install.sh "$out/release" "$work/original" "$jar"
prefix=$work/moved
mv "$work/original" "$prefix"
cp -r examples LICENSE-APACHE sample/*.{gz,tsv} tests/bindings/* "$work"
cd "$work"
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig LC_ALL=C.UTF-8 ASAN_OPTIONS=detect_leaks=1
read -ra shared <<<"$(pkg-config --cflags --libs palama) -Wl,-rpath,$prefix/lib"
read -ra static <<<"$(pkg-config --static --cflags --libs palama)"
strict=(-Wall -Wextra -Wpedantic -Wconversion -Werror)
sanitized=("${strict[@]}" -g '-fsanitize=address,undefined' -fno-sanitize-recover=all -pthread)
java=(java -Xcheck:jni -XX:+AllowUserSignalHandlers -cp "$prefix/share/java/palama.jar:classes")
python=(env PYTHONPATH="$out/python" "$out/tools/python/bin/python" -B)

step 'the libraries export what the header declares, and nothing else'
grep -v '^ *//' "$prefix/include/palama.h" | grep -oP 'palama_\w+(?=\()' | sort >declared
nm --dynamic --defined-only --just-symbols "$prefix/lib/libpalama.so" | sort | diff declared -
nm --extern-only --defined-only --just-symbols "$prefix/lib/libpalama.a" | sort | diff declared -
soname=$(objdump -p "$prefix/lib/libpalama.so" | awk '$1 == "SONAME" { print $2 }')
[[ $soname == "$(readlink "$prefix/lib/libpalama.so")" ]]
[[ $(palama --version) == "palama $(pkg-config --modversion palama)" ]]

step 'training vectors that have subwords'
quietly palama clean LICENSE-APACHE -o licence.txt
quietly palama train licence.txt -o subwords.plm --model fasttext --dimension 16 --min-count 1
tr ' ' '\n' <licence.txt | sort -u | sed 's/.*/&\t&/' >same.tsv

step 'making parallel text out of the test dictionary'
{ printf 'house\tmaison\n' && awk '!seen[$1]++ && !seen[$2]++' en-fr.test.tsv; } | awk -F'\t' '
    { source[NR] = $1; target[NR] = $2 }
    END {
        for (line = 0; line < 600; line++) {
            for (word = 0; word < 4 + line % 7; word++) {
                row = (state = (75 * state + 74) % 65537) % 120 + 1
                printf "%s ", source[row] >"text.en"
                printf "%s ", target[row] >"text.fr"
            }
            print "." >"text.en"
            print "." >"text.fr"
        }
    }'
head -40 text.en >some.en
head -40 text.fr | tee some.fr | sort >shuffled.fr
tr aeiou ouaie <text.fr >text.xx
quietly palama learn --parallel text.fr text.xx -o second.plm
printf 'house\tmaison\t0\nhouse\tfoyer\t1\tNOUN\n' >decisions.tsv
printf 'house\tfoyer\t0\n' >second-thoughts.tsv

step 'C and C++ under the sanitizers'
for program in api named allocations cases; do
    "$CC" -std=c99 "${sanitized[@]}" $program.c "${shared[@]}" -lm -o $program-c
done
# A second unit with the header in it exposes any definition that is not inline.
echo '#include <palama.hpp>' | "$CXX" -std=c++20 "${strict[@]}" -I"$prefix/include" -x c++ -c - -o unit.o
for program in api cases; do
    "$CXX" -std=c++17 "${sanitized[@]}" $program.cpp unit.o "${shared[@]}" -o $program-cpp
done
./api-c
./named-c
./allocations-c
./api-cpp

step 'one table of cases through Rust, C, C++, Java, Python and the command line'
javac --release 11 -Xlint:all -Werror -cp "$prefix/share/java/palama.jar" -d classes Cases.java examples/java/*.java
# Usage: answer COMMAND... Prints its answers without spaces, since the command line indents its JSON, and
# then the checksums of the files that it wrote.
answer() {
    rm -rf out && mkdir out
    "$@" <cases.tsv 2>log | tr -d ' ' || { cat log >&2 && false; }
    cksum out/*
}
answer "$out/release/examples/cases" >expected
(($(wc -l <expected) > $(wc -l <cases.tsv)))
grep -q '^copyrihgt' expected
[[ $(grep -xE 'known|found|guessed' expected | xargs) == 'guessed known found known found' ]]
grep -qP '\tfoyer\tnoun\t' expected
answer ./cases-c | diff expected -
answer ./cases-cpp | diff expected -
# The JVM prints the warnings of -Xcheck:jni among the answers.
answer "${java[@]}" Cases | diff expected -
answer "${python[@]}" cases.py | diff expected -
answer ./cases.sh | diff expected -

# Usage: align_and_translate ALIGN TRANSLATE [COMMAND THAT STARTS THEM...]
align_and_translate() {
    rm -f en-fr.plm
    quietly "${@:3}" "$1" en.vec.gz fr.vec.gz en-fr.plm
    palama translate en-fr.plm house water King >expected
    "${@:3}" "$2" en-fr.plm house water King | diff expected -
}

# Usage: c_examples FLAG...
c_examples() {
    for program in align translate; do
        quietly "$CC" -std=c99 "${strict[@]}" examples/c/$program.c "$@" -o $program
    done
    align_and_translate ./align ./translate
}

step 'C through pkg-config'
c_examples "${shared[@]}"

step 'a fully static executable'
c_examples -static "${static[@]}"
[[ $(objdump -p translate) != *NEEDED* ]]

step 'beside a second Rust static library'
rustc --edition 2024 --crate-type staticlib -C lto second.rs
c_examples second.c libsecond.a "${static[@]/#-lpalama/-l:libpalama.a}"

step "in a plug-in that is unloaded, beside the host's handler for SIGBUS"
"$CC" -shared -Wl,-u,palama_alignment_open "${static[@]/#-lpalama/-l:libpalama.a}" -o plugin.so
"$CC" -std=c99 "${strict[@]}" -I"$prefix/include" host.c -ldl -o host
[[ $( (ulimit -c 0 && ./host ./plugin.so en-fr.plm) || kill -l $?) == $'handled\nBUS' ]]

step 'C++ through CMake'
quietly cmake -S examples/cpp -B cpp -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_FLAGS="${strict[*]}"
quietly cmake --build cpp --parallel 2
align_and_translate cpp/align cpp/translate
[[ $(cpp/shortlist en-fr.plm <<<'the house') == *' maison '* ]]

step 'Java from the jar alone'
align_and_translate Align Translate "${java[@]}"

step 'Python'
align_and_translate examples/python/{align,translate}.py "${python[@]}"

step 'CMake from the source'
# PyO3 is built again whenever PATH changes.
PATH=${PATH#"$prefix/bin:"}
quietly cmake -S . -B source -DPALAMA_SOURCE="$root" -DPALAMA_CARGO_TARGET_DIR="$out" \
    -DPALAMA_CARGO_FLAGS="$(IFS=';' && echo "${cargo_flags[*]}")"
quietly cmake --build source
source/translate en-fr.plm house water King | diff expected -

step 'passed'
