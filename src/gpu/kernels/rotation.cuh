// The f32 products that fit and apply a rotation. Sums have a fixed order, so runs repeat exactly.
#pragma once

#include "warp.cuh"

// A block of 256 threads computes SIDE by SIDE values, DEPTH terms at a time.
constexpr unsigned SIDE = 64, DEPTH = 16, PATCH = 4;

// Sums `left(row, term) * right(term, column)` over `first..end` for the block's square of the result.
// Neighbouring threads read neighbouring terms of `left` if `ALONG_TERMS`, or else neighbouring rows.
template <bool ALONG_TERMS, typename Left, typename Right, typename Store>
__device__ void product(unsigned rows, unsigned columns, unsigned first, unsigned end, Left left, Right right,
                        Store store) {
    __shared__ alignas(16) float lefts[DEPTH][SIDE + PATCH], rights[DEPTH][SIDE];
    const unsigned top = blockIdx.x * SIDE, edge = blockIdx.y * SIDE;
    const unsigned down = threadIdx.x / DEPTH * PATCH, across = threadIdx.x % DEPTH * PATCH;
    const unsigned column = threadIdx.x % SIDE, right_term = threadIdx.x / SIDE * PATCH;
    const auto row = [&](unsigned at) { return ALONG_TERMS ? down + at : column; };
    const auto left_term = [&](unsigned at) { return ALONG_TERMS ? threadIdx.x % DEPTH : right_term + at; };

    float sums[PATCH][PATCH] = {}, next_lefts[PATCH] = {}, next_rights[PATCH] = {};
    // Each round multiplies what the round before it fetched, and the first multiplies zeros.
#pragma unroll 1
    for (unsigned start = first; start < end + DEPTH; start += DEPTH) {
        __syncthreads();
#pragma unroll
        for (unsigned at = 0; at < PATCH; at++) {
            lefts[left_term(at)][row(at)] = next_lefts[at];
            rights[right_term + at][column] = next_rights[at];
            const bool has_left = top + row(at) < rows && start + left_term(at) < end;
            const bool has_right = edge + column < columns && start + right_term + at < end;
            next_lefts[at] = has_left ? left(top + row(at), start + left_term(at)) : 0.0f;
            next_rights[at] = has_right ? right(start + right_term + at, edge + column) : 0.0f;
        }
        __syncthreads();
#pragma unroll 4
        for (unsigned term = 0; term < DEPTH; term++) {
            const float4 a = *reinterpret_cast<const float4 *>(&lefts[term][down]);
            const float4 b = *reinterpret_cast<const float4 *>(&rights[term][across]);
            const float as[] = {a.x, a.y, a.z, a.w}, bs[] = {b.x, b.y, b.z, b.w};
#pragma unroll
            for (unsigned at = 0; at < PATCH * PATCH; at++) {
                sums[at / PATCH][at % PATCH] += as[at / PATCH] * bs[at % PATCH];
            }
        }
    }
#pragma unroll
    for (unsigned at = 0; at < PATCH * PATCH; at++) {
        const unsigned y = top + down + at / PATCH, x = edge + across + at % PATCH;
        if (y < rows && x < columns) {
            store(size_t(y) * columns + x, sums[at / PATCH][at % PATCH]);
        }
    }
}

// `scale * left * right`, plus `keep * left` unless `keep` is zero.
extern "C" __global__ void multiply(const float *__restrict__ left, const float *__restrict__ right,
                                    float *result, unsigned rows, unsigned terms, unsigned columns,
                                    float scale, float keep) {
    product<true>(
        rows, columns, 0, terms, [=](size_t row, unsigned term) { return left[row * terms + term]; },
        [=](size_t term, unsigned column) { return right[term * columns + column]; },
        [=](size_t at, float sum) { result[at] = scale * sum + (keep != 0.0f ? keep * left[at] : 0.0f); });
}

struct Pair {
    unsigned left, right;
    float weight;
};

// The sum of the outer products of paired rows, in a part per layer of the grid. Without `pairs`,
// each row is paired with the row of the same number.
extern "C" __global__ void cross(const float *__restrict__ left, const float *__restrict__ right,
                                 const Pair *__restrict__ pairs, float *parts, unsigned count, unsigned rows,
                                 unsigned columns) {
    const unsigned share = (count + gridDim.z - 1) / gridDim.z, first = share * blockIdx.z;
    const auto pair = [=](unsigned at) { return pairs ? pairs[at] : Pair{at, at, 1.0f}; };
    product<false>(
        rows, columns, first, min(first + share, count),
        [=](unsigned row, unsigned at) { return pair(at).weight * left[size_t(pair(at).left) * rows + row]; },
        [=](unsigned at, unsigned column) { return right[size_t(pair(at).right) * columns + column]; },
        [=](size_t at, float sum) { parts[size_t(blockIdx.z) * rows * columns + at] = sum; });
}

extern "C" __global__ void add_parts(const float *parts, float *total, unsigned size, unsigned count) {
    const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < size) {
        float sum = 0.0f;
        for (size_t part = 0; part < count; part++) {
            sum += parts[part * size + at];
        }
        total[at] = sum;
    }
}

// One block of 1024 threads: scales `values` to length 1.
extern "C" __global__ void normalize(float *values, unsigned size) {
    __shared__ float sums[WARP];
    float squares = 0.0f;
    for (unsigned at = threadIdx.x; at < size; at += WARP * WARP) {
        squares += values[at] * values[at];
    }
    squares = warp_sum(squares);
    if (lane() == 0) {
        sums[threadIdx.x / WARP] = squares;
    }
    __syncthreads();
    const float factor = rsqrtf(warp_sum(sums[lane()]));
    for (unsigned at = threadIdx.x; at < size; at += WARP * WARP) {
        values[at] *= factor;
    }
}
