// Builds each sentence's target shortlist, as a decoder does before it cuts down its output layer.
// It reads tokenised sentences, and prints the size and the words of each shortlist.
//
//   cmake -B build && cmake --build build
//   echo the house is on fire | build/shortlist en-fr.plm

#include <algorithm>
#include <iostream>
#include <iterator>
#include <numeric>
#include <sstream>

#include <palama.hpp>

namespace {

/// The most frequent target words, which any sentence may need.
constexpr std::size_t first = 100;
/// The translations that each source word adds.
constexpr std::size_t best = 10;

/// The allowed target rows, in order. A decoder would map them to its own ids through a table made once.
std::vector<std::size_t> shortlist(const palama::Alignment &model, const std::vector<std::string> &words) {
    std::vector<std::size_t> rows(std::min(first, model.space(palama::Side::target).size()));
    std::iota(rows.begin(), rows.end(), std::size_t{0});
    // One call for the whole sentence scans the target vectors once.
    for (const palama::Matches &translations : model.translate_batch(words, best)) {
        for (const palama::Match &match : translations) rows.push_back(match.row);
    }
    std::sort(rows.begin(), rows.end());
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 2) {
        std::cerr << "usage: " << argv[0] << " MODEL < SENTENCES\n";
        return 2;
    }
    const auto model = palama::Alignment::open(argv[1]);
    const palama::Space &target = model.space(palama::Side::target);
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream sentence(line);
        const auto rows = shortlist(model, {std::istream_iterator<std::string>(sentence), {}});
        std::cout << rows.size();
        for (const std::size_t row : rows) std::cout << ' ' << target.word(row);
        std::cout << std::endl;
    }
    return 0;
} catch (const palama::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
