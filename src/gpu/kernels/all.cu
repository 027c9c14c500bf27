// Every kernel of the CUDA back end. `make ptx` compiles this file to all.ptx, which the crate embeds.

#include "rotation.cuh"
#include "search.cuh"
#include "shortlists.cuh"
