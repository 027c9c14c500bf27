// Top-k search. `filter` multiplies half-precision copies on the tensor cores and keeps one bit per
// pair: whether it could enter the query's list. `collect` scores the marked pairs in f32.
#pragma once

#include "warp.cuh"

// A warp multiplies a group of queries by a group of rows, and a block does two by two groups.
constexpr unsigned GROUP = 64, TILE = 2 * GROUP;
// A step is 16 dimensions of a group: four fragments, of 16 bytes in each lane.
constexpr unsigned FRAGMENTS = 4, STEP = FRAGMENTS * WARP;
constexpr unsigned PADDING = 0xffffffff;

// What is known of the vector at one position of a packed side.
struct alignas(16) Term {
    float length; // after multiplying by the factor
    float penalty;
    float factor;
    unsigned row;
};

// Turns 8-bit codes into floats, in which their products are still exact.
extern "C" __global__ void widen(const unsigned char *codes, float *values, size_t count, float zero) {
    const size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (at < count) {
        values[at] = float(codes[at]) - zero;
    }
}

// A warp per position: stores row `position * stride % count` at length 1, in the order in which
// the lanes of `mma.sync` hold their operands, so that `filter` loads straight into registers.
extern "C" __global__ void pack(const float *values, const float *factors, const float *penalties,
                                unsigned *halves, Term *terms, unsigned count, unsigned dimension,
                                unsigned steps, unsigned stride, unsigned as_rows, float penalty_share) {
    const unsigned position = warp_in_grid(), row = unsigned(size_t(position) * stride % count);
    const unsigned filled = position < count ? dimension : 0;
    const float *vector = values + size_t(row) * dimension;
    double squares = 0.0;
#pragma unroll 1
    for (unsigned at = lane(); at < filled; at += WARP) {
        squares += double(vector[at]) * vector[at];
    }
    const double length = sqrt(warp_sum(squares)), shrink = length > 0.0 ? 1.0 / length : 0.0;
    if (lane() == 0) {
        terms[position] = {float(length * factors[row]), penalties[row] * penalty_share, factors[row],
                           position < count ? row : PADDING};
    }

    // Rows are dealt out so that each lane's 16 results are 16 neighbouring positions.
    const unsigned place = position % GROUP;
    const unsigned fragment = as_rows ? place / 4 % 4 : place / 16;
    const unsigned quad = as_rows ? place / 16 * 2 + place % 2 : place % 8;
#pragma unroll 1
    for (unsigned pair = lane(); pair < steps * 8; pair += WARP) {
        const float low = 2 * pair < filled ? float(vector[2 * pair] * shrink) : 0.0f;
        const float high = 2 * pair + 1 < filled ? float(vector[2 * pair + 1] * shrink) : 0.0f;
        const unsigned later = pair / 4 % 2;
        const unsigned word = as_rows ? place / 2 % 2 * 2 + later : later * 2 + place / 8 % 2;
        const size_t step = size_t(position / GROUP) * steps + pair / 8;
        asm("{ .reg .f16 low, high; cvt.rn.f16.f32 low, %1; cvt.rn.f16.f32 high, %2; mov.b32 %0, {low, "
            "high}; }"
            : "=r"(halves[(step * STEP + fragment * WARP + quad * 4 + pair % 4) * 4 + word])
            : "f"(low), "f"(high));
    }
}

// Two instructions of 8 dimensions, which Turing has too, are as fast here as one of 16.
__device__ void multiply_add(float (&sums)[4], uint4 queries, unsigned rows_low, unsigned rows_high) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
                 "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(queries.x), "r"(queries.y), "r"(queries.z), "r"(queries.w), "r"(rows_low),
                   "r"(rows_high));
}

// A lane's share of a warp's products: 8 queries by 16 rows.
using Sums = float[FRAGMENTS][2 * FRAGMENTS][4];

// A lane's share of one step of both operands.
struct Step {
    uint4 queries[FRAGMENTS], rows[FRAGMENTS];

    __device__ Step(const uint4 *all_queries, const uint4 *all_rows, unsigned step) {
#pragma unroll
        for (unsigned at = 0; at < FRAGMENTS; at++) {
            queries[at] = __ldg(all_queries + size_t(step) * STEP + at * WARP);
            rows[at] = __ldg(all_rows + size_t(step) * STEP + at * WARP);
        }
    }

    __device__ void add_to(Sums &sums) const {
#pragma unroll
        for (unsigned down = 0; down < FRAGMENTS; down++) {
#pragma unroll
            for (unsigned across = 0; across < FRAGMENTS; across++) {
                multiply_add(sums[down][2 * across], queries[down], rows[across].x, rows[across].y);
                multiply_add(sums[down][2 * across + 1], queries[down], rows[across].z, rows[across].w);
            }
        }
    }
};

// Marks the pairs of each query with `tiles` tiles of rows, from `first_tile` on, whose score could
// reach the last of the query's list. `slack` bounds the error of a half-precision cosine.
extern "C" __global__ void __launch_bounds__(TILE, 2)
    filter(const uint4 *queries, const Term *query_terms, const uint4 *rows, const Term *row_terms,
           const Key *lists, unsigned short *marks, unsigned count, unsigned width, unsigned steps,
           unsigned first_tile, unsigned tiles, float slack) {
    __shared__ float lengths[TILE], floors[TILE];
    const size_t first_query = size_t(blockIdx.x) * TILE, own = first_query + threadIdx.x;
    lengths[threadIdx.x] = query_terms[own].length;
    floors[threadIdx.x] = own < count ? score_of(lists[own * width + width - 1]) : 0.0f;
    __syncthreads();

    const unsigned query_group = threadIdx.x / WARP / 2, row_group = threadIdx.x / WARP % 2;
    const unsigned top = query_group * GROUP + lane() / 4, left = row_group * GROUP + lane() % 4 * 16;
    queries += (size_t(blockIdx.x) * 2 + query_group) * steps * STEP + lane();
#pragma unroll 1
    for (unsigned tile = blockIdx.y; tile < tiles; tile += gridDim.y) {
        Sums sums;
#pragma unroll
        for (unsigned at = 0; at < 128; at++) {
            sums[at / 32][at / 4 % 8][at % 4] = slack;
        }
        // Each step is loaded while the one before it is multiplied.
        const uint4 *group = rows + (size_t(first_tile + tile) * 2 + row_group) * steps * STEP + lane();
        Step even(queries, group, 0);
#pragma unroll 1
        for (unsigned step = 1; step < steps; step += 2) {
            const Step odd(queries, group, step);
            even.add_to(sums);
            even = Step(queries, group, min(step + 1, steps - 1));
            odd.add_to(sums);
        }
        if (steps % 2 == 1) {
            even.add_to(sums);
        }

        const Term *terms = row_terms + size_t(first_tile + tile) * TILE + left;
        float2 columns[16];
#pragma unroll
        for (unsigned column = 0; column < 16; column++) {
            columns[column] = __ldg(reinterpret_cast<const float2 *>(terms + column));
        }
#pragma unroll
        for (unsigned line = 0; line < 8; line++) {
            const unsigned query = top + 8 * line;
            const float length = lengths[query], floor = floors[query];
            unsigned bits = 0;
#pragma unroll
            for (unsigned column = 0; column < 16; column++) {
                const auto [row_length, penalty] = columns[column];
                const float cosine = sums[line / 2][column / 2][line % 2 * 2 + column % 2];
                // Negated, so that a list with a vacancy lets everything through.
                if (!(__fmaf_rn(cosine * row_length, length, -penalty) < floor)) {
                    bits |= 1 << column;
                }
            }
            marks[((first_query + query) * tiles + tile) * (TILE / 16) + left / 16] = bits;
        }
    }
}

// The order in which a dot product meets its two factors, which decides its last bit.
enum Scaling : unsigned { TOGETHER, QUERY_FIRST, ROW_FIRST };

// A warp per query: offers the rows that `filter` marked to the query's list.
extern "C" __global__ void collect(const float *queries, const Term *query_terms, const float *rows,
                                   const Term *row_terms, Key *lists, const unsigned long long *marks,
                                   unsigned count, unsigned width, unsigned dimension, unsigned first_tile,
                                   unsigned tiles, unsigned first_row, Scaling scaling) {
    const size_t index = warp_in_grid();
    if (index >= count) {
        return;
    }
    const Term query = query_terms[index];
    const unsigned words = tiles * (TILE / 64);
    List list(width, lists + index * width);
#pragma unroll 1
    for (unsigned word = lane(); word - lane() < words; word += WARP) {
        unsigned long long bits = word < words ? marks[index * words + word] : 0;
        for (; __any_sync(ALL_LANES, bits != 0); bits &= bits - 1) {
            Term own = {0.0f, 0.0f, 0.0f, PADDING};
            if (bits != 0) {
                own = row_terms[size_t(first_tile) * TILE + word * 64 + __ffsll(bits) - 1];
            }
            // A zero query ties with every row, and needs no product to tell them apart.
            const bool wanted = own.row != PADDING &&
                                (query.length != 0.0f || list.admits(-own.penalty, first_row + own.row));
            for (unsigned lanes = __ballot_sync(ALL_LANES, wanted); lanes != 0; lanes &= lanes - 1) {
                const unsigned from = __ffs(lanes) - 1, row = __shfl_sync(ALL_LANES, own.row, from);
                const float factor = __shfl_sync(ALL_LANES, own.factor, from);
                const float product =
                    dot(queries + index * dimension, rows + size_t(row) * dimension, dimension);
                const float similarity = scaling == TOGETHER      ? product * (query.factor * factor)
                                         : scaling == QUERY_FIRST ? product * query.factor * factor
                                                                  : product * factor * query.factor;
                list.offer(__fsub_rn(similarity, __shfl_sync(ALL_LANES, own.penalty, from)), first_row + row);
            }
        }
    }
    list.store(lists + index * width);
}
