CARGO ?= cargo

.PHONY: test lint

test:
	$(CARGO) test --release --locked --workspace

lint:
	.ci/lint
