// Answers the cases on standard input through the C++ header; cases.sh describes them.

#include <cstdio>
#include <fstream>
#include <iostream>

#include <palama.hpp>

static void print(const std::string &word, const palama::Matches &matches) {
    for (const auto &match : matches)
        std::printf("%s\t%s\t%.4f\n", word.c_str(), match.word.c_str(), match.score);
}

static std::vector<std::string> lines(const std::string &path) {
    std::ifstream file(path);
    std::vector<std::string> all;
    for (std::string line; std::getline(file, line);) all.push_back(line);
    return all;
}

static palama::Options sentences(const std::string &source, const std::string &target) {
    return {{"source_sentences", lines(source)}, {"target_sentences", lines(target)}};
}

/// The cases with a model and two names.
static void use(const palama::Alignment &model, const std::string &action, const std::string &first,
                const std::string &second) {
    auto texts = sentences(first, second);
    texts.emplace_back("model", model);
    if (action == "through") {
        print(second, model.translate_through(palama::Alignment::open(first), {second}, 2)[0]);
    } else if (action == "lexicon") {
        model.lexicon({{"top", first}}).save(second);
    } else if (action == "export") {
        palama::ExportOptions options;
        options.more = {{"best", first}};
        model.export_to(second, options);
    } else if (action == "pages") {
        model.write_report(first);
        model.write_review(second, {{"questions", 20}});
    } else if (action == "mine") {
        for (const auto &pair : palama::mine(texts))
            std::printf("%.4f\t%zu\t%zu\n", pair.score, pair.source + 1, pair.target + 1);
    } else {
        for (const auto &links : palama::align_words(texts)) {
            for (const auto &[own, other] : links) std::printf("%zu-%zu ", own, other);
            std::puts("");
        }
    }
}

int main() {
    std::optional<palama::Space> source, target;
    std::optional<palama::Lexicon> dictionary;
    std::optional<palama::Alignment> model;
    std::string action, first, word;
    while (std::cin >> action >> first) {
        palama::TranslateOptions how{first == "source" ? palama::Side::source : palama::Side::target};
        std::size_t k = 0;
        if (action == "open") {
            std::string second, third;
            std::cin >> second >> third;
            source = palama::Space::open(first);
            target = palama::Space::open(second);
            dictionary = palama::Lexicon::open(third);
        } else if (action == "align") {
            palama::AlignOptions options{first, &dictionary.value()};
            std::cin >> options.seed >> options.effort >> options.source_steps >> options.target_steps;
            options.self_learning = false;
            options.keep_failed = true;
            model = palama::Alignment::learn(source.value(), target.value(), options);
            std::puts(model->report().c_str());
        } else if (action == "translate") {
            std::cin >> how.retrieval >> k >> word;
            print(word, model.value().translate(word, k, how));
        } else if (action == "neighbors") {
            std::cin >> k >> word;
            print(word, (first == "source" ? source : target).value().neighbors(word, k));
        } else if (action == "evaluate") {
            std::cin >> how.retrieval;
            const auto got = model.value().evaluate(dictionary.value(), how);
            std::printf("%.6f\t%.6f\t%.6f\t%.6f\t%.6f\n", got.p_at_1, got.p_at_5, got.p_at_10, got.mrr,
                        got.coverage);
        } else if (action == "revise") {
            model = model.value().revise(palama::Lexicon::open(first));
        } else if (action == "origin") {
            std::puts(
                std::array{"found", "known",
                           "guessed"}[static_cast<std::size_t>(model.value().translate(first)[0].origin)]);
        } else if (action == "entry") {
            const auto entry = model.value().entries({first})[0].value();
            const auto &best = entry.translations[0];
            std::cout << entry.headword << '\t' << entry.forms[0].word << '\t' << best.headword << '\t'
                      << best.pos << '\t' << best.example.source << '\n';
        } else if (std::cin >> word; action == "process") {
            palama::Transform::fit(source.value(), first).save(word);
        } else if (action == "clean") {
            palama::clean({first}, word, {{"script", "latin"}});
        } else if (action == "train") {
            palama::Space::train({first}, {{"dimension", 16}, {"min_count", 1}}, {1}).save(word);
        } else if (action == "learn") {
            model = palama::Alignment::learn(sentences(first, word), {1});
            std::puts(std::array{"failed", "doubtful", "good"}[static_cast<std::size_t>(model->rating())]);
        } else {
            use(model.value(), action, first, word);
        }
    }
}
