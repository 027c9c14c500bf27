// Prints the best translation of each word.
//
//   cmake -B build && cmake --build build
//   build/translate en-fr.plm house water

#include <iomanip>
#include <iostream>

#include <palama.hpp>

int main(int argc, char **argv) try {
    if (argc < 3) {
        std::cerr << "usage: " << argv[0] << " MODEL WORD...\n";
        return 2;
    }
    const auto model = palama::Alignment::open(argv[1]);
    const std::vector<std::string> words(argv + 2, argv + argc);
    const auto translations = model.translate_batch(words);

    bool translated = false;
    std::cout << std::fixed << std::setprecision(4);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (translations[i].empty()) std::cerr << '"' << words[i] << "\" is not in the vocabulary\n";
        for (const palama::Match &match : translations[i]) {
            std::cout << words[i] << '\t' << match.word << '\t' << match.score << '\n';
            translated = true;
        }
    }
    return translated ? 0 : 1;
} catch (const palama::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
