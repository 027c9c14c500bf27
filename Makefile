# docs/install.md describes these targets.
PREFIX ?= /usr/local
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
# Without Maven the jar is left out.
MVN ?= $(shell command -v mvn)

OUT := $(if $(filter /%,$(CARGO_TARGET_DIR)),,$(CURDIR)/)$(CARGO_TARGET_DIR)
VERSION := $(shell sed -n '0,/^version = "\(.*\)"/s//\1/p' Cargo.toml)
JAR = $(if $(MVN),$(OUT)/java/palama-$(VERSION).jar)
MAVEN = $(or $(MVN),mvn) --batch-mode --quiet --file bindings/java -Dexec.skip -Dnatives="$(OUT)/natives" -Dout="$(OUT)/java"
CARGO_FLAGS = --workspace --lib --bins
FUZZ_SECONDS ?= 600
CBINDGEN_VERSION = 0.29.4
CBINDGEN = "$(OUT)/tools/bin/cbindgen" --quiet --config cbindgen.toml src/capi/mod.rs

.PHONY: all demo natives jar install install-built cbindgen header test test-rust test-header test-java \
	test-bindings test-consumers lint fuzz bench-bindings dist ptx
.NOTPARALLEL:

all: natives $(if $(MVN),jar)

# Learns English to French from the bundled vectors, with no dictionary, and translates.
demo:
	$(CARGO) build --release --locked --target-dir "$(OUT)" --bin palama
	"$(OUT)/release/palama" align sample/en.vec.gz sample/fr.vec.gz -o "$(OUT)/en-fr.plm"
	"$(OUT)/release/palama" translate "$(OUT)/en-fr.plm" bridge house water book quickly
	"$(OUT)/release/palama" evaluate "$(OUT)/en-fr.plm" sample/en-fr.test.tsv

natives:
	$(CARGO) build --release --locked --target-dir "$(OUT)" $(CARGO_FLAGS)
	install -D -C -t "$(OUT)/natives/linux-$$(uname -m)" "$(OUT)/release/libpalama_jni.so"

jar: natives
	$(MAVEN) package -Dmaven.test.skip

install: all install-built

install-built:
	packaging/install.sh "$(OUT)/release" "$(DESTDIR)$(PREFIX)" "$(JAR)"
	$(if $(MVN),,@echo "palama.jar was left out, because mvn was not found")

cbindgen:
	$(CARGO) install --quiet --locked --debug --root "$(OUT)/tools" --version $(CBINDGEN_VERSION) cbindgen

header: cbindgen
	$(CBINDGEN) --output include/palama.h

# Examples bring in the features of the test dependencies, so everything here shares one build.
test-java test-bindings bench-bindings: CARGO_FLAGS += --examples

test: test-rust test-header test-java test-bindings

test-rust:
	$(CARGO) test --release --locked --target-dir "$(OUT)" --workspace
ifneq ($(wildcard ../shared/data/formats),)
	$(CARGO) test --release --locked --target-dir "$(OUT)" --workspace --test all -- --ignored samples_have
endif

test-header: cbindgen
	$(CBINDGEN) | diff -u include/palama.h - || { echo "run 'make header'"; exit 1; }

# -Xcheck:jni only prints its warnings, so the tests' JVM keeps a log.
test-java: natives
	$(MAVEN) package
	test -s "$(OUT)/java/jvm.log" && ! grep -i -A5 'warning' "$(OUT)/java/jvm.log"

test-bindings: jar
	tests/bindings/run.sh "$(OUT)" "$(JAR)" $(CARGO_FLAGS)

# Not part of `make test`: it needs chromium and npx, and installs CTranslate2 and more from PyPI.
test-consumers: natives
	python3 -m venv "$(OUT)/tools/consumers"
	"$(OUT)/tools/consumers/bin/pip" install --quiet ctranslate2 playwright pytest sentencepiece translate-toolkit
	PALAMA="$(OUT)/release/palama" "$(OUT)/tools/consumers/bin/python" -B -m pytest -p no:cacheprovider tests/consumers
	npx --yes @biomejs/biome@2 check src/html/page

lint:
	.ci/lint

fuzz: natives
	fuzz/run "$(OUT)/release/palama" $(FUZZ_SECONDS)

bench-bindings: jar
	benches/bindings/run.sh "$(OUT)" "$(JAR)"

dist:
	packaging/dist.sh "$(OUT)/dist"

# Needed only after a change to the kernels. CUDA 12.0 gives PTX that drivers from 525 on accept.
ptx:
	nvcc -std=c++17 -ptx -arch=compute_75 src/gpu/kernels/all.cu -o src/gpu/kernels/all.ptx
