# docs/install.md describes these targets.
PREFIX ?= /usr/local
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
# Without Maven the jar is left out.
MVN ?= $(shell command -v mvn)

OUT := $(if $(filter /%,$(CARGO_TARGET_DIR)),,$(CURDIR)/)$(CARGO_TARGET_DIR)
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
JAR = $(if $(MVN),$(OUT)/java/palama-$(VERSION).jar)
MAVEN = $(or $(MVN),mvn) --batch-mode --quiet --file bindings/java -Dexec.skip -Dnatives="$(OUT)/natives" -Dout="$(OUT)/java"
CARGO_FLAGS = --package palama --package palama-jni --lib --bins
CARGO_TEST = $(CARGO) test --release --locked --target-dir "$(OUT)" --workspace
PYTHON = "$(OUT)/tools/python/bin/python"
FUZZ_SECONDS ?= 600
PLATFORMS ?= linux-x86_64 linux-aarch64 windows-x86_64 macos-aarch64
CBINDGEN_VERSION = 0.29.4
# Each version writes the header a little differently, so an installed one serves only if it is this.
HAS_CBINDGEN = $(filter $(CBINDGEN_VERSION),$(shell cbindgen --version 2>/dev/null))
CBINDGEN = $(if $(HAS_CBINDGEN),cbindgen,"$(OUT)/tools/bin/cbindgen") --quiet --config cbindgen.toml src/capi/mod.rs

.PHONY: all demo natives jar wheel install install-built cbindgen header python-tools python-package test-natives \
	test test-rust test-header test-java test-python test-bindings test-wheel test-dist test-wine \
	test-consumers lint fuzz cross-targets check-platforms test-aarch64 bench-bindings dist ptx

all: natives $(if $(MVN),jar)

# Learns English to Swahili from the bundled text, and English to French from the bundled vectors, with no dictionary.
demo:
	$(CARGO) build --release --locked --target-dir "$(OUT)" --bin palama
	"$(OUT)/release/palama" learn sample/bible.en.txt.gz sample/bible.sw.txt.gz -o "$(OUT)/en-sw.plm" \
		--source-language en --target-language sw
	"$(OUT)/release/palama" translate "$(OUT)/en-sw.plm" water king sheep "high priest"
	"$(OUT)/release/palama" export "$(OUT)/en-sw.plm" -o "$(OUT)/en-sw.xlsx" --best 500
	"$(OUT)/release/palama" align sample/en.vec.gz sample/fr.vec.gz -o "$(OUT)/en-fr.plm"
	"$(OUT)/release/palama" translate "$(OUT)/en-fr.plm" bridge house water book quickly
	"$(OUT)/release/palama" evaluate "$(OUT)/en-fr.plm" sample/en-fr.test.tsv

natives:
	$(CARGO) build --release --locked --target-dir "$(OUT)" $(CARGO_FLAGS)
	install -D -C -t "$(OUT)/natives/linux-$$(uname -m)" "$(OUT)/release/libpalama_jni.so"

jar: natives
	$(MAVEN) package -Dmaven.test.skip

wheel:
	CARGO_TARGET_DIR="$(OUT)" python3 -m pip wheel --no-deps --wheel-dir "$(OUT)/wheels" .

install: all
	$(MAKE) install-built

install-built:
	packaging/install.sh "$(OUT)/release" "$(DESTDIR)$(PREFIX)" "$(JAR)"
	$(if $(MVN),,@echo "palama.jar was left out, because mvn was not found")

cbindgen:
	$(if $(HAS_CBINDGEN),,$(CARGO) install --quiet --locked --debug --config profile.dev.debug=false \
		--root "$(OUT)/tools" --version $(CBINDGEN_VERSION) cbindgen)

header: cbindgen
	$(CBINDGEN) --output include/palama.h

python-tools:
	test -x $(PYTHON) || python3 -m venv "$(OUT)/tools/python"
	$(PYTHON) -m pip install --quiet --disable-pip-version-check mypy numpy pytest ruff

# The package as a wheel holds it. maturin itself would compile everything again, with other features.
python-package: natives python-tools
	rm -rf "$(OUT)/python"
	install -D -m 644 -t "$(OUT)/python/palama" bindings/python/palama/*.py* bindings/python/palama/py.typed
	install "$(OUT)/release/lib_palama.so" "$(OUT)/python/palama/_palama.abi3.so"

# The whole workspace with its examples has the features that the tests need, so all of these share one build.
TESTS = test-natives test-rust test-java test-python test-bindings bench-bindings
$(TESTS): CARGO_FLAGS = --workspace --lib --bins --examples
$(TESTS): export RUSTC_WORKSPACE_WRAPPER = $(CURDIR)/tests/rustc.sh

test-natives: natives

# Its parts can run side by side: `make -j2 --output-sync test`.
test: test-rust test-bindings test-python test-header

test-rust: natives
	$(CARGO_TEST)
ifneq ($(wildcard ../shared/data/formats),)
	$(CARGO_TEST) --test all -- --ignored samples_have
endif

test-header: cbindgen
	$(CBINDGEN) | diff -u include/palama.h - || { echo "run 'make header'"; exit 1; }

# -Xcheck:jni only prints its warnings, so the tests' JVM keeps a log.
test-java: natives
	$(MAVEN) package
	test -s "$(OUT)/java/jvm.log" && ! grep -i -A5 'warning' "$(OUT)/java/jvm.log"

test-python: python-package
	PYTHONPATH="$(OUT)/python" $(PYTHON) -B -m pytest --quiet -p no:cacheprovider bindings/python/tests
	cd "$(OUT)/python" && $(PYTHON) -m mypy.stubtest palama

# Java's tests leave the jar.
test-bindings: test-java python-package
	tests/bindings/run.sh "$(OUT)" "$(JAR)" $(CARGO_FLAGS)

# Not part of `make test`, since it is a build of its own.
test-wheel: wheel
	tests/bindings/installed.sh "$(OUT)"/wheels/palama-$(VERSION)-*.whl

# These two try what `make dist` has made.
test-dist:
	tests/bindings/installed.sh "$(OUT)/dist/palama-$(VERSION)-linux-$$(uname -m).tar.gz"
	tests/bindings/installed.sh "$(OUT)/dist/palama-$(VERSION).jar"

test-wine:
	PATH="$(OUT)/dist/zig/bin:$$PATH" tests/wine/run.sh "$(OUT)/dist/palama-$(VERSION)-windows-x86_64.zip" \
		"$(OUT)/dist/palama-$(VERSION)-linux-x86_64/bin/palama"

# Not part of `make test`: it needs chromium and npx, and installs CTranslate2 and more from PyPI.
test-consumers: natives
	python3 -m venv "$(OUT)/tools/consumers"
	"$(OUT)/tools/consumers/bin/pip" install --quiet ctranslate2 lxml openpyxl pytest sentencepiece translate-toolkit
	PALAMA="$(OUT)/release/palama" "$(OUT)/tools/consumers/bin/python" -B -m pytest -p no:cacheprovider tests/consumers \
		--ignore tests/consumers/test_pages.py
	PALAMA="$(OUT)/release/palama" .ci/pages

lint:
	.ci/lint

OTHER_TARGETS = x86_64-pc-windows-gnu aarch64-apple-darwin
ARM_TARGET = aarch64-unknown-linux-gnu
# One rule for both checks, since rustup cannot run twice at once.
cross-targets:
	rustup --quiet target add $(OTHER_TARGETS) $(ARM_TARGET)

# Type-checks the Windows and macOS builds. With the whole workspace, they share the macros that the tests built.
# The encoder, which has no code for any one system, would need a C compiler for each.
check-platforms: cross-targets
	$(CARGO) check --release --locked --target-dir "$(OUT)" $(OTHER_TARGETS:%=--target %) \
		--workspace --exclude palama-encoder --no-default-features --features palama/cli,palama/cuda

test-aarch64: cross-targets
	tests/aarch64/run.sh $(ARM_TARGET)

fuzz: natives
	fuzz/run "$(OUT)/release/palama" $(FUZZ_SECONDS)

bench-bindings: jar python-package
	$(PYTHON) -m pip install --quiet gensim
	benches/bindings/run.sh "$(OUT)" "$(JAR)"

dist:
	MVN="$(MVN)" packaging/dist.sh "$(OUT)/dist" $(PLATFORMS)

# Needed only after a change to the kernels. CUDA 12.0 gives PTX that drivers from 525 on accept.
ptx:
	nvcc -std=c++17 -ptx -arch=compute_75 src/gpu/kernels/all.cu -o src/gpu/kernels/all.ptx
