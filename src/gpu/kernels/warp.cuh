// What the 32 lanes of a warp do together for one word: dot products and a sorted list of matches.
#pragma once

constexpr unsigned WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// A match as `Match::key` packs it, so that a larger key is a better match. Zero is a vacancy.
using Key = unsigned long long;

__device__ Key key_of(float score, unsigned row) {
    const int bits = __float_as_int(__fadd_rn(score, 0.0f));
    return Key(unsigned(bits) ^ (unsigned(bits >> 31) | 1u << 31)) << 32 | ~row;
}

// A vacancy's score is NaN.
__device__ float score_of(Key key) {
    const int ordered = int(key >> 32);
    return __uint_as_float(unsigned(ordered) ^ (unsigned(~ordered >> 31) | 1u << 31));
}

__device__ unsigned row_of(Key key) { return ~unsigned(key); }

__device__ unsigned lane() { return threadIdx.x % WARP; }

__device__ unsigned warp_in_grid() { return blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP; }

template <typename T> __device__ T warp_sum(T value) {
    for (unsigned distance = WARP / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    }
    return value;
}

// Adds in the order of `algebra::dot` under AVX2, whose four sums of eight are one lane each here,
// so both give the same bits. Every lane gets the result.
__device__ float dot(const float *__restrict__ a, const float *__restrict__ b, unsigned dimension) {
    constexpr unsigned VECTOR = 8, LOADS_IN_FLIGHT = 10;
    const unsigned rest = dimension % WARP, whole = dimension - rest;
    const float a_rest = lane() < rest ? a[whole + lane()] : 0.0f;
    const float b_rest = lane() < rest ? b[whole + lane()] : 0.0f;
    float sum = 0.0f;
#pragma unroll 1
    for (unsigned first = lane(); first < whole; first += LOADS_IN_FLIGHT * WARP) {
        const float *a_first = a + first, *b_first = b + first;
#pragma unroll
        for (unsigned at = 0; at < LOADS_IN_FLIGHT * WARP; at += WARP) {
            const bool within = first + at < whole;
            sum = __fmaf_rn(within ? a_first[at] : 0.0f, within ? b_first[at] : 0.0f, sum);
        }
    }
    sum += __shfl_xor_sync(ALL_LANES, sum, VECTOR);
    sum += __shfl_xor_sync(ALL_LANES, sum, 2 * VECTOR);
    unsigned at = 0;
#pragma unroll 1
    for (; at + VECTOR <= rest; at += VECTOR) {
        const unsigned from = at + lane() % VECTOR;
        sum = __fmaf_rn(__shfl_sync(ALL_LANES, a_rest, from), __shfl_sync(ALL_LANES, b_rest, from), sum);
    }
    for (unsigned distance = VECTOR / 2; distance > 0; distance /= 2) {
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    }
    float tail = 0.0f;
#pragma unroll 1
    for (; at < rest; at++) {
        tail += __shfl_sync(ALL_LANES, __fmul_rn(a_rest, b_rest), at);
    }
    return sum + tail;
}

extern __shared__ Key shared_keys[];

// The warp's best `width` matches, best first, in the launch's shared memory.
struct List {
    Key *keys;
    unsigned width;

    // Starts as a copy of `from`, or vacant.
    __device__ explicit List(unsigned width, const Key *from = nullptr)
        : keys(shared_keys + threadIdx.x / WARP * width), width(width) {
#pragma unroll 1
        for (unsigned at = lane(); at < width; at += WARP) {
            keys[at] = from ? from[at] : 0;
        }
        __syncwarp();
    }

    __device__ bool admits(float score, unsigned row) const {
        return !isnan(score) && key_of(score, row) > keys[width - 1];
    }

    // All lanes offer the same match.
    __device__ void offer(float score, unsigned row) {
        if (!admits(score, row)) {
            return;
        }
        const Key key = key_of(score, row);
#pragma unroll 1
        for (int first = (width - 1) / WARP * WARP; first >= 0; first -= WARP) {
            const unsigned at = first + lane();
            const bool moves = at < width && keys[at] < key;
            const Key replacement = moves && at > 0 ? min(keys[at - 1], key) : key;
            __syncwarp();
            if (moves) {
                keys[at] = replacement;
            }
            __syncwarp();
        }
    }

    __device__ void store(Key *to) const {
#pragma unroll 1
        for (unsigned at = lane(); at < width; at += WARP) {
            to[at] = keys[at];
        }
    }
};
