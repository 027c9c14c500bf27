// Builds each sentence's target shortlist, as a decoder does before it cuts down its output layer.
// It reads sentences, and prints the size and the tokens of each shortlist. Given the MT model's two
// SentencePiece files, those are its pieces; otherwise they are words.
//
//   cmake -B build && cmake --build build
//   echo the house is on fire | build/shortlist en-fr.plm

#include <iostream>

#include <palama.hpp>

int main(int argc, char **argv) try {
    if (argc != 2 && argc != 4) {
        std::cerr << "usage: " << argv[0] << " MODEL [SOURCE.spm TARGET.spm] < SENTENCES\n";
        return 2;
    }
    palama::Options options{{"k", 10}, {"always", 100}};
    if (argc == 4) options.insert(options.end(), {{"source_spm", argv[2]}, {"target_spm", argv[3]}});
    const auto shortlist = palama::Alignment::open(argv[1]).shortlist(options);
    for (std::string line; std::getline(std::cin, line);) {
        const auto ids = shortlist.ids(line);
        std::cout << ids.size();
        for (const auto id : ids) std::cout << ' ' << shortlist.token(id);
        std::cout << std::endl;
    }
    return 0;
} catch (const palama::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
