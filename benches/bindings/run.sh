#!/usr/bin/env bash
# Usage: run.sh CARGO_TARGET_DIR JAR [build|look-up|batch|python|share|soak|calls]..., from the repository's root
# (`make bench-bindings`). Measures C, C++, Java and Python on a store of 200,000 words and 300 dimensions.
# `calls` runs only if named. It takes a model and its test dictionary, as absolute paths, from MODEL and TEST.
set -euo pipefail
out=$1 jar=$2 parts=("${@:3}")
((${#parts[@]})) || parts=(build look-up batch python share soak)
root=$PWD here=$PWD/benches/bindings
mkdir -p "$out/bench-bindings"
cd "$out/bench-bindings"
jmh=(java -cp "$jar:jmh/*:classes" org.openjdk.jmh.Main -foe true -o jmh.log)

for part in "${parts[@]}"; do
    case $part in
    build)
        "$root/packaging/install.sh" "$out/release" prefix
        flags=(-O2 -pthread -Iprefix/include -I"$root/tests/bindings" -Lprefix/lib -lpalama "-Wl,-rpath,$PWD/prefix/lib")
        cc "$here/serve.c" "${flags[@]}" -lm -o serve
        c++ -std=c++17 "$here/batch.cpp" "${flags[@]}" -o batch
        c++ -std=c++17 "$here/calls.cpp" "${flags[@]}" -o calls
        mvn --batch-mode --quiet --file "$here" -DoutputDirectory="$PWD/jmh" \
            org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
        javac -cp "$jar:jmh/*" -processor org.openjdk.jmh.generators.BenchmarkProcessor -d classes "$here"/*.java
        [[ -f store.plm ]] || "$out/release/examples/batch" store.plm >/dev/null
        ;;
    look-up)
        ./serve store.plm look-up
        "${jmh[@]}" lookUp
        awk '/p0\.50 / { print "Java look-up, " ($2 == "true" ? "evenly" : "Zipf") ": " $4 " ns" }' jmh.log
        ;;
    batch)
        "$out/release/examples/batch" store.plm
        ./batch store.plm
        "${jmh[@]}" batch -p evenly=false
        awk '/^Iteration/ { print $3 }' jmh.log | sort -n | xargs | awk '{ print "Java batch: " $1 " ms" }'
        ;;
    python)
        [[ -f sample.plm ]] || "$out/release/palama" align "$root"/sample/{en,fr}.vec.gz -o sample.plm --quiet
        "$out/release/examples/batch" store.plm
        PYTHONPATH=$out/python "$out/tools/python/bin/python" "$here/calls.py" store.plm "${MODEL:-sample.plm}"
        ;;
    calls)
        ./calls "${MODEL:?}" "${TEST:?}"
        java -cp "$jar:classes" benches.Calls "$MODEL" "$TEST"
        ;;
    *) ./serve store.plm "$part" ;;
    esac
done
