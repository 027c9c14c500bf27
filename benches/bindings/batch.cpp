// The batch of batch.rs through the C++ header. Usage: batch STORE.plm

#include <chrono>
#include <cstdio>

#include <palama.hpp>

int main(int, char **argv) {
    const auto space = palama::Space::open(argv[1]);
    std::vector<std::string_view> words;
    for (std::size_t row = 0; row < 1000; ++row) words.push_back(space.word(row));
    std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
    for (int round = 0; round < 5; ++round) {
        const auto started = std::chrono::steady_clock::now();
        space.neighbors_batch(words, 10);
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - started);
    }
    std::printf("C++ batch: %.1f ms\n", best.count());
}
