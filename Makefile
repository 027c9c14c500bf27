CARGO ?= cargo

.PHONY: test lint ptx

test:
	$(CARGO) test --release --locked --workspace

lint:
	.ci/lint

# Needed only after a change to the kernels. CUDA 12.0 gives PTX that drivers from 525 on accept.
ptx:
	nvcc -std=c++17 -ptx -arch=compute_75 src/gpu/kernels/all.cu -o src/gpu/kernels/all.ptx
