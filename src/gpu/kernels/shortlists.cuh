// CSLS over lists of candidates that stay on the device, with a warp per word.
#pragma once

#include "warp.cuh"

// Scores a word's candidates by plain similarity, and derives its penalty from the nearest.
extern "C" __global__ void rescore(const float *words, const float *others, Key *lists, float *penalties,
                                   unsigned count, unsigned width, unsigned dimension,
                                   unsigned neighborhood) {
    const size_t word = warp_in_grid();
    if (word >= count) {
        return;
    }
    List list(width);
    Key *candidates = lists + word * width;
#pragma unroll 1
    for (unsigned at = 0; at < width && candidates[at] != 0; at++) {
        const unsigned row = row_of(candidates[at]);
        list.offer(dot(words + word * dimension, others + size_t(row) * dimension, dimension), row);
    }
    __syncwarp();
    list.store(candidates);
    const unsigned nearest = min(neighborhood, width);
    const float sum = warp_sum(lane() < nearest ? score_of(list.keys[lane()]) : 0.0f);
    if (lane() == 0) {
        penalties[word] = sum / float(2 * nearest);
    }
}

// Finds the candidate at a given rank by CSLS, and reports it with the word's highest similarity.
extern "C" __global__ void choose(const Key *lists, const float *other_penalties, const unsigned *ranks,
                                  uint2 *choices, unsigned count, unsigned width) {
    const size_t word = warp_in_grid();
    if (word >= count) {
        return;
    }
    List list(width);
    const Key *candidates = lists + word * width;
#pragma unroll 1
    for (unsigned at = 0; at < width && candidates[at] != 0; at++) {
        const unsigned row = row_of(candidates[at]);
        list.offer(score_of(candidates[at]) - other_penalties[row], row);
    }
    if (lane() == 0) {
        choices[word] = {row_of(list.keys[ranks[word] % width]), __float_as_uint(score_of(candidates[0]))};
    }
}
