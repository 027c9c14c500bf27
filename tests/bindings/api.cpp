// What the C++ header adds to the C interface. It writes files into the current folder.

#include <array>
#include <filesystem>
#include <random>
#include <type_traits>

#include <palama.hpp>

#include "check.h"

using namespace palama;

namespace {

template <class T, class = void> constexpr bool gives_views = false;
template <class T> constexpr bool gives_views<T, std::void_t<decltype(std::declval<T>().vector("a"))>> = true;

static_assert(gives_views<const Space &> && !gives_views<Space>);
static_assert(!std::is_copy_constructible_v<Alignment> && std::is_nothrow_move_constructible_v<Alignment>);
static_assert(std::is_nothrow_move_assignable_v<Space> && std::is_base_of_v<std::runtime_error, Error>);

template <class Call> palama_status status_of(Call call) try {
    call();
    return PALAMA_OK;
} catch (const Error &error) {
    return error.status();
}

constexpr std::size_t dimension = 8;

/// Two languages with the same vectors.
struct Languages {
    std::array<std::vector<std::string>, 2> words;
    std::vector<float> values;

    Languages() {
        std::minstd_rand random;
        for (int row = 0; row < 300; ++row) {
            words[0].push_back("w" + std::to_string(row));
            words[1].push_back("𠮷" + std::to_string(row));
            std::generate_n(std::back_inserter(values), dimension,
                            [&] { return std::normal_distribution<float>()(random); });
        }
    }
};

void spaces_give_views_and_optionals(const Space &space, const Languages &made) {
    CHECK(space.matrix().data() == made.values.data() && space.matrix().size() == made.values.size());
    CHECK(space.vector("w2")->data() == space.row(2).data() &&
          space.row(2)[1] == made.values[2 * dimension + 1]);
    CHECK(space.find("W3") == 3u && space.word(3) == "w3" && space.language() == "en");
    CHECK(!space.find("absent") && !space.vector("absent") && space.neighbors("absent", 1).empty());
    CHECK(space.neighbors("w1", SIZE_MAX).size() == space.size() - 1);
    CHECK(space.neighbors_batch({"absent", "w1"}, 2)[1][0].word == space.search(space.row(1), 2)[0][1].word);
    CHECK(space.approximate().neighbors("w1", 1)[0].word == space.neighbors("w1", 1)[0].word);

    CHECK(!space.embed("x100") && space.near_spellings("x100") == std::vector<std::string>{"w100"});
    const auto trained = Space::open("subwords.plm");
    CHECK(trained.search(trained.embed("relicensing").value(), 1)[0][0].word ==
          trained.neighbors("relicensing", 1)[0].word);

    const auto unit = Transform::fit(space, "unit");
    unit.apply(space).save("unit.plm");
    const auto opened = Space::open("unit.plm", {Access::verified, 5, "si"});
    CHECK(opened.size() == 5 && opened.language() == "si" && opened.row(4)[0] == unit.apply(space.row(4))[0]);
}

void alignments_translate(const Space &source, const Space &target, const Languages &made) {
    const auto seeds = Lexicon::of(made.words[0], made.words[1]);
    AlignOptions options{"vecmap", &seeds};
    options.self_learning = false;
    Alignment::learn(source, target, options).save("model.plm");
    options.start = "auto"; // It cannot go with a dictionary.
    CHECK(status_of([&] { Alignment::learn(source, target, options); }) == PALAMA_INVALID_ARGUMENT);
    auto opened = Alignment::open("model.plm");
    const auto model = std::move(opened);
    CHECK(model.translate("w5", 1, {Side::source, "nn"})[0].word == "𠮷5" &&
          model.translate("absent").empty());
    CHECK(model.translate_batch(made.words[1], 2, {Side::target, "nn"}).back()[0].word ==
          made.words[0].back());
    CHECK(model.translate_vectors(source.matrix(), 1, {Side::source, "nn"})[7][0].row == 7);
    CHECK(model.evaluate(seeds, {Side::source, "nn"}).p_at_1 == 1 && seeds.at(1).target == "𠮷1");
    CHECK(model.space(Side::target).word(0) == "𠮷0" &&
          model.transform(Side::target).input_dimension() == dimension);
    CHECK(model.rating() != Rating::failed && !model.verdict().empty() && model.report().front() == '{');
    CHECK(model.translate("w5")[0].score == 1 && model.expectation().value().safe_entries == 0); // All known.
    const auto few = Lexicon::of(std::vector(made.words[0].begin(), made.words[0].begin() + 100),
                                 std::vector(made.words[1].begin(), made.words[1].begin() + 100));
    CHECK(Alignment::learn(source, target, {"procrustes", &few}).expectation().value().known_entries == 100);
    // cppcheck-suppress accessMoved
    CHECK(status_of([&] { opened.translate("w5"); }) == PALAMA_INVALID_ARGUMENT);
}

void a_dictionary_is_inferred_through_a_pivot() {
    std::filesystem::create_directory("known");
    Lexicon::of({"bridge"}, {"puente"}).save("known/en-es.tsv");
    Lexicon::of({"pont"}, {"puente"}).save("known/fr-es.tsv");
    CHECK(Lexicon::infer("known", "en", "fr").at(0).target == "pont");
    CHECK(status_of([] { Lexicon::infer("known", "en", "fr", {"embedding"}); }) == PALAMA_INVALID_ARGUMENT);
}

void chosen_words_are_exported(const Space &source, const Space &target, const Languages &made) {
    const auto seeds = Lexicon::of(made.words[0], made.words[1]);
    const auto model = Alignment::learn(source, target, {"vecmap", &seeds, 0, false, false});
    ExportOptions options{"lexicon", Side::target};
    options.words = {"𠮷5"};
    model.export_to("chosen.tsv", options);
    const auto chosen = Lexicon::open("chosen.tsv");
    CHECK(chosen.size() == 1 && chosen.at(0).source == "𠮷5");
    options.words = {};
    CHECK(status_of([&] { model.export_to("none.tsv", options); }) == PALAMA_INVALID_ARGUMENT);
    options.words = std::vector<std::string>();
    CHECK(!options.words.is_everything() && ExportOptions().words.is_everything());
}

void failures_are_exceptions(const Space &space, const Languages &made) {
    CHECK(status_of([] { Space::open("missing.vec"); }) == PALAMA_IO_ERROR);
    CHECK(status_of([] { Alignment::open("unit.plm"); }) == PALAMA_BAD_FILE);
    CHECK(status_of([] { Space::open(std::string("unit.plm\0.vec", 13)); }) == PALAMA_INVALID_ARGUMENT);
    CHECK(status_of([&] { Space::borrow({"a", "b"}, made.values, dimension); }) == PALAMA_INVALID_ARGUMENT);
    CHECK(status_of([&] { space.search(std::vector<float>(dimension + 1), 1); }) == PALAMA_INVALID_ARGUMENT);
    CHECK(status_of([&] { space.row(space.size()); }) == PALAMA_INVALID_ARGUMENT);
    CHECK(status_of([&] { space.neighbors("w1", 1, {0, {}, "abacus"}); }) == PALAMA_INVALID_ARGUMENT);
    CHECK(status_of([&] { space.find("\xff"); }) == PALAMA_INVALID_UTF8);
}

void options_go_by_name(const Space &source, const Space &target, const Languages &made) {
    const auto seeds = Lexicon::of(made.words[0], made.words[1]);
    AlignOptions options;
    options.more = {{"method", "procrustes"}, {"dictionary", seeds}, {"keep_failed", true}};
    const auto model = Alignment::learn(source, target, options);
    CHECK(model.lexicon({{"words", {"w1", "w2"}}, {"min_confidence", 0.5}}).size() == 2);
    CHECK(model.glossary({{"best", 3}, {"reverse", true}})[2].translations[0].known);
    CHECK(!model.entries({"absent"})[0]);
    CHECK(status_of([&] { model.lexicon({{"top", -1}}); }) == PALAMA_INVALID_ARGUMENT);
    CHECK(model.revise(Lexicon::of({"w1"}, {"𠮷1"}, {0})).translate("w1")[0].word != "𠮷1");
    CHECK(model.revise(Lexicon::of({"𠮷7"}, {"own"}), {{"reverse", true}}).translate("own")[0].word == "𠮷7");
    CHECK(Lexicon::open("decisions.tsv").pos(1) == "noun" && Lexicon::open("decisions.tsv").pos(0).empty());

    const auto shortlist = model.shortlist({{"k", 1}, {"always", 1}});
    CHECK(shortlist.ids("W9, absent") == shortlist.ids(std::vector<std::uint32_t>{9}));
    CHECK(shortlist.token(shortlist.ids("w9").back()) == "𠮷9");
    model.transform(Side::source).save("mapping.plm");
    CHECK(Transform::open("mapping.plm").apply(source.row(1)).size() ==
          model.map(Side::source, source).dimension());
    CHECK(Space::open("subwords.plm").neighbors("relicensing", 1)[0].origin == Origin::guessed);
    export_dictionary("same.tsv", "same.csv");
    CHECK(Lexicon::open("same.csv").size() > 0);
}

void the_callback_cancels_or_throws(const Space &source, const Space &target) {
    const RunOptions refuse{1, [](const Event &) { return false; }};
    CHECK(status_of([&] { Alignment::learn(source, target, {}, refuse); }) == PALAMA_CANCELLED);
    CHECK(status_of([&] { source.neighbors_batch({"w1", "w2"}, 1, refuse); }) == PALAMA_CANCELLED);
    CHECK(status_of([&] { Lexicon::of({"a"}, {"b"}).save("cancelled.tsv", refuse); }) == PALAMA_CANCELLED);
    const RunOptions fail{1,
                          [](const Event &) -> bool { throw Error(PALAMA_IO_ERROR, "from the callback"); }};
    CHECK(status_of([&] { Alignment::learn(source, target, {}, fail); }) == PALAMA_IO_ERROR);
}

} // namespace

int main() {
    const Languages made;
    const auto source = Space::borrow(made.words[0], made.values, dimension, "en");
    const auto target = Space::borrow(made.words[1], made.values, dimension);
    spaces_give_views_and_optionals(source, made);
    alignments_translate(source, target, made);
    a_dictionary_is_inferred_through_a_pivot();
    chosen_words_are_exported(source, target, made);
    options_go_by_name(source, target, made);
    failures_are_exceptions(source, made);
    the_callback_cancels_or_throws(source, target);
}
