// Aligns two sets of vectors, and names each stage as it starts.
//
//   cmake -B build && cmake --build build
//   build/align en.vec.gz fr.vec.gz en-fr.plm

#include <iostream>

#include <palama.hpp>

int main(int argc, char **argv) try {
    if (argc != 4) {
        std::cerr << "usage: " << argv[0] << " SOURCE TARGET OUT.plm\n";
        return 2;
    }
    palama::RunOptions run;
    run.progress = [last = std::string()](const palama::Event &event) mutable {
        const std::string line = event.note ? event.note : event.stage;
        if (line != std::exchange(last, line)) std::cerr << line << '\n';
        return true; // false would cancel
    };

    const auto source = palama::Space::open(argv[1], {}, run);
    const auto target = palama::Space::open(argv[2], {}, run);
    const auto model = palama::Alignment::learn(source, target, {}, run);
    model.save(argv[3]);
    std::cerr << model.verdict() << '\n';
} catch (const palama::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
