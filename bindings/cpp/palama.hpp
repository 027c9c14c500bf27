// palama for C++17: ownership, exceptions and views around palama.h, which documents each call in full.
// MIT OR Apache-2.0.
//
// Objects are move-only and immutable, so threads may share them. A view lasts as long as the object
// that gave it; a temporary object gives none.

#ifndef PALAMA_HPP
#define PALAMA_HPP

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "palama.h"

namespace palama {

/// A failed call. An unknown word is not one: it gives an empty optional or an empty list.
class Error : public std::runtime_error {
  public:
    Error(palama_status status, const char *message) : std::runtime_error(message), status_(status) {}
    palama_status status() const noexcept { return status_; }

  private:
    palama_status status_;
};

enum class Access : std::uint32_t {
    mapped = PALAMA_MAPPED,
    verified = PALAMA_VERIFIED,
    copied = PALAMA_COPIED
};
enum class Side : std::uint32_t { source = PALAMA_SOURCE, target = PALAMA_TARGET };
enum class Rating {
    failed = PALAMA_RATING_FAILED,
    doubtful = PALAMA_RATING_DOUBTFUL,
    good = PALAMA_RATING_GOOD
};
/// Found by the model, known from the user's dictionary, or guessed from a word's subwords.
enum class Origin { found = PALAMA_FOUND, known = PALAMA_KNOWN, guessed = PALAMA_GUESSED };

/// A view of floats: one vector, or several row after row. It converts from std::vector and to std::span.
class Floats {
  public:
    Floats(const float *data, std::size_t size) noexcept : data_(data), size_(size) {}
    template <class Range, class = decltype(std::data(std::declval<const Range &>()))>
    Floats(const Range &values) noexcept : Floats(std::data(values), std::size(values)) {}

    const float *data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }
    const float *begin() const noexcept { return data_; }
    const float *end() const noexcept { return data_ + size_; }
    float operator[](std::size_t index) const noexcept { return data_[index]; }

  private:
    const float *data_;
    std::size_t size_;
};

/// An argument that is a list of words: any container of strings or string views, or {"a", "b"}.
class Words {
  public:
    template <class Range, class = decltype(std::string_view(*std::begin(std::declval<const Range &>())))>
    Words(const Range &words) {
        for (std::string_view word : words) words_.push_back({word.data(), word.size()});
    }
    Words(std::initializer_list<std::string_view> words) : Words(std::vector<std::string_view>(words)) {}

    const palama_word *data() const noexcept { return words_.data(); }
    std::size_t size() const noexcept { return words_.size(); }

  private:
    std::vector<palama_word> words_;
};

/// One result of a search.
struct Match {
    std::string word;
    std::size_t row; ///< Also the word's frequency rank. Beyond the space for a known word with no vector.
    float score;     ///< Higher is better. By the default retrieval, exactly 1 marks a known pair.
    Origin origin = Origin::found;
};

/// The results for one query, best first.
using Matches = std::vector<Match>;
using Event = palama_event;
using Evaluation = palama_evaluation;
using Expectation = palama_expectation;

/// How a call runs.
struct RunOptions {
    std::size_t threads = 0; ///< 0 for every core; 1 to start no thread.
    /// Called on the calling thread. It cancels the job by returning false, or by throwing.
    std::function<bool(const Event &)> progress{};
    std::string device{}; ///< "auto" or "cuda"; empty for "cpu".
};

struct OpenOptions {
    Access access = Access::mapped;
    std::size_t limit = 0;  ///< Read only this many words, from the top; 0 for all.
    std::string language{}; ///< A tag to give the space, such as "si".
};

struct TranslateOptions {
    Side from = Side::source;
    std::string retrieval{};       ///< As for `palama translate --retrieval`; empty for the default.
    float inverse_temperature = 0; ///< The beta of "invsoftmax"; 0 for the default.
};

class Alignment;
class Lexicon;
class Space;
namespace detail {
class RawOptions;
}

/// One option of a call, named as the command's flag is, with underscores: {"min_count", 5}. It refers to an
/// object that it is given, for which the object's path may stand.
class Option {
  public:
    Option(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {}
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Option(std::string name, Number number) : name_(std::move(name)) {
        if constexpr (std::is_same_v<Number, bool>) {
            text_ = number ? "true" : "false";
        } else {
            char digits[64];
            text_.emplace(digits, std::to_chars(digits, std::end(digits), number).ptr);
        }
    }
    Option(std::string name, std::vector<std::string> items)
        : name_(std::move(name)), items_(std::move(items)) {}
    Option(std::string name, std::initializer_list<std::string> items)
        : name_(std::move(name)), items_(items) {}
    Option(std::string name, const Lexicon &lexicon);
    Option(std::string name, const Space &space);
    Option(std::string name, const Alignment &alignment);

  private:
    friend class detail::RawOptions;
    std::string name_;
    std::optional<std::string> text_;
    std::vector<std::string> items_;
    palama_option handles_{};
};

using Options = std::vector<Option>;

namespace detail {

inline void check(palama_status status) {
    if (status != PALAMA_OK) throw Error(status, palama_last_error());
}

inline void require(bool condition, const char *message) {
    if (!condition) throw Error(PALAMA_INVALID_ARGUMENT, message);
}

/// Whether a look-up found its word.
inline bool found(palama_status status) {
    if (status != PALAMA_UNKNOWN_WORD) check(status);
    return status == PALAMA_OK;
}

inline std::string_view view(palama_word word) noexcept { return {word.text, word.length}; }

inline const char *text(const std::string &name) {
    require(name.find('\0') == std::string::npos, "a name or path holds a NUL");
    return name.c_str();
}

inline const char *optional_text(const std::string &name) { return name.empty() ? nullptr : text(name); }

template <class Object> auto optional_handle(const Object *object) {
    require(!object || object->get(), "an object among the options was moved from");
    return object ? object->get() : nullptr;
}

inline std::size_t rows(Floats vectors, std::size_t dimension) {
    require(dimension > 0 && vectors.size() % dimension == 0, "the values do not make whole vectors");
    return vectors.size() / dimension;
}

template <class Struct> Struct defaults() noexcept {
    Struct zeroed{};
    zeroed.struct_size = sizeof zeroed;
    return zeroed;
}

/// Makes a C call that takes run options. An exception from `progress` waits until that has returned.
template <class Call> void run(const RunOptions &options, Call call) {
    struct State {
        const RunOptions &options;
        std::exception_ptr thrown;
    } state{options, nullptr};
    auto raw = defaults<palama_run_options>();
    raw.threads = options.threads;
    raw.device = optional_text(options.device);
    raw.user_data = &state;
    if (options.progress) {
        raw.callback = [](const palama_event *event, void *data) -> int {
            auto &own = *static_cast<State *>(data);
            try {
                return own.options.progress(*event) ? 0 : 1;
            } catch (...) {
                own.thrown = std::current_exception();
                return 1;
            }
        };
    }
    const palama_status status = call(&raw);
    if (state.thrown) std::rethrow_exception(state.thrown);
    check(status);
}

/// Makes a batch call with `k` slots for each of `count` queries, and copies the filled ones.
template <class Call>
std::vector<Matches> search(std::size_t count, std::size_t k, const RunOptions &options, Call call,
                            const palama_origin *origins = nullptr) {
    std::vector<palama_match> slots(count * k);
    run(options, [&](auto raw) { return call(k, raw, slots.data(), slots.size()); });
    std::vector<Matches> lists(count);
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        const palama_match &match = slots[slot];
        const Origin origin = origins ? static_cast<Origin>(origins[slot]) : Origin::found;
        if (match.word.text)
            lists[slot / k].push_back({std::string(view(match.word)), match.row, match.score, origin});
    }
    return lists;
}

/// Owns a C handle.
template <class Raw, void (*free_raw)(Raw *)> class Handle {
  public:
    /// The handle, for calls to the C API.
    const Raw *get() const noexcept { return raw_.get(); }

  protected:
    /// Takes the handle that `make` gives, even if an exception follows.
    template <class Make> Handle(const RunOptions &options, Make make) {
        run(options, [&](auto raw) {
            Raw *made = nullptr;
            const palama_status status = make(raw, &made);
            raw_.reset(made);
            return status;
        });
    }

  private:
    struct Free {
        void operator()(Raw *raw) const noexcept { free_raw(raw); }
    };
    std::unique_ptr<Raw, Free> raw_;
};

/// A result that is a tree.
class Data : public Handle<palama_data, palama_data_free> {
  public:
    template <class Make> Data(const RunOptions &run, Make make) : Handle(run, make) {}
};

template <class Read> auto list(const palama_data *items, Read read) {
    std::vector<decltype(read(items))> result;
    for (std::size_t at = 0; at < palama_data_size(items); ++at)
        result.push_back(read(palama_data_at(items, at)));
    return result;
}

inline std::string text(const palama_data *record, const char *key) {
    return std::string(view(palama_data_text(palama_data_get(record, key))));
}

template <class Number> Number number(const palama_data *record, const char *key) {
    return static_cast<Number>(palama_data_number(palama_data_get(record, key)));
}

/// Options as the C API takes them.
class RawOptions {
  public:
    explicit RawOptions(const Options &options) {
        lists_.reserve(options.size());
        for (const Option &option : options) {
            const Words &items = lists_.emplace_back(option.items_);
            palama_option &raw = raw_.emplace_back(option.handles_);
            raw.name = text(option.name_);
            raw.text = option.text_ ? text(*option.text_) : nullptr;
            raw.items = items.data();
            raw.item_count = items.size();
        }
    }

    const palama_option *data() const noexcept { return raw_.data(); }
    std::size_t size() const noexcept { return raw_.size(); }

  private:
    std::vector<Words> lists_;
    std::vector<palama_option> raw_;
};

/// A C call with its first arguments and its options, which still needs its run options and output.
template <class Call, class... First> auto with_options(const Options &options, Call call, First... first) {
    return [&options, call, first...](auto... rest) {
        const RawOptions raw(options);
        return call(first..., raw.data(), raw.size(), rest...);
    };
}

inline std::vector<const char *> paths(const std::vector<std::string> &names) {
    std::vector<const char *> raw;
    for (const std::string &name : names) raw.push_back(text(name));
    return raw;
}

} // namespace detail

inline std::string_view version() noexcept { return palama_version(); }

/// Words in frequency order with their vectors.
class Space : public detail::Handle<palama_space, palama_space_free> {
    template <class Make> Space(const RunOptions &run, Make make) : Handle(run, make) {}
    friend class Transform;
    friend class Alignment;

  public:
    /// Opens a .plm store or another tool's vectors.
    static Space open(const std::string &path, const OpenOptions &options = {}, const RunOptions &run = {}) {
        auto given = detail::defaults<palama_open_options>();
        given.limit = options.limit;
        given.language = detail::optional_text(options.language);
        given.access = static_cast<std::uint32_t>(options.access);
        return {run,
                [&](auto raw, auto out) { return palama_space_open(detail::text(path), &given, raw, out); }};
    }

    /// Learns word vectors from files of cleaned text.
    static Space train(const std::vector<std::string> &inputs, const Options &options = {},
                       const RunOptions &run = {}) {
        return {run,
                detail::with_options(options, palama_train, detail::paths(inputs).data(), inputs.size())};
    }

    /// A space over the caller's matrix, a row for each word. It must stay as it is while the space lives.
    static Space borrow(const Words &words, Floats vectors, std::size_t dimension,
                        const std::string &language = {}) {
        detail::require(detail::rows(vectors, dimension) == words.size(),
                        "there must be one vector for each word");
        const char *tag = detail::optional_text(language);
        return {{}, [&](auto, auto out) {
                    return palama_space_borrow(words.data(), vectors.data(), words.size(), dimension, tag,
                                               out);
                }};
    }
    static Space borrow(const Words &, std::vector<float> &&, std::size_t, const std::string & = {}) = delete;

    /// Writes the format that the extension names.
    void save(const std::string &path, const RunOptions &run = {}) const {
        detail::run(run, [&](auto raw) { return palama_space_save(get(), detail::text(path), raw); });
    }

    std::size_t size() const noexcept { return palama_space_size(get()); }
    std::size_t dimension() const noexcept { return palama_space_dimension(get()); }
    /// The language tag; empty if there is none.
    std::string language() const { return std::string(detail::view(palama_space_language(get()))); }

    /// The row of a word, or of its most frequent variant in letter case or encoding.
    std::optional<std::size_t> find(std::string_view word) const {
        std::size_t row = 0;
        if (!detail::found(palama_space_find(get(), word.data(), word.size(), &row))) return std::nullopt;
        return row;
    }

    std::string_view word(std::size_t row) const & {
        palama_word found{};
        detail::check(palama_space_word(get(), row, &found));
        return detail::view(found);
    }

    std::optional<Floats> vector(std::string_view word) const & {
        const float *values = nullptr;
        if (!detail::found(palama_space_vector(get(), word.data(), word.size(), &values)))
            return std::nullopt;
        return Floats(values, dimension());
    }

    Floats row(std::size_t row) const & {
        detail::require(row < size(), "the row is out of range");
        return {palama_space_matrix(get()) + row * dimension(), dimension()};
    }

    Floats matrix() const &noexcept { return {palama_space_matrix(get()), size() * dimension()}; }

    void word(std::size_t) const && = delete;
    void vector(std::string_view) const && = delete;
    void row(std::size_t) const && = delete;
    void matrix() const && = delete;

    /// A copy of a word's vector: its own, or else one composed from subwords, if the space has them.
    std::optional<std::vector<float>> embed(std::string_view word) const {
        std::vector<float> values(dimension());
        if (!detail::found(palama_space_embed(get(), word.data(), word.size(), values.data(), values.size())))
            return std::nullopt;
        return values;
    }

    /// Up to three frequent words that are one or two edits from a word, nearest first.
    std::vector<std::string> near_spellings(std::string_view word) const {
        palama_word slots[3];
        std::size_t count = 0;
        detail::check(
            palama_space_near_spellings(get(), word.data(), word.size(), slots, std::size(slots), &count));
        std::vector<std::string> spellings;
        for (std::size_t slot = 0; slot < count; ++slot) spellings.emplace_back(detail::view(slots[slot]));
        return spellings;
    }

    /// The same words and vectors, with far faster searches that find at least about the share `recall` of
    /// the ten nearest words. It builds an index unless there is one, and borrows what this space does.
    Space approximate(float recall = 0.95f, const RunOptions &run = {}) const {
        return {run, [&](auto... rest) { return palama_space_approximate(get(), recall, rest...); }};
    }

    /// The `k` words with the highest cosine to a word, other than itself.
    Matches neighbors(std::string_view word, std::size_t k, const RunOptions &run = {}) const {
        return std::move(neighbors_batch({word}, k, run)[0]);
    }

    /// The neighbours of many words, which is far faster per word.
    std::vector<Matches> neighbors_batch(const Words &words, std::size_t k,
                                         const RunOptions &run = {}) const {
        auto lists = detail::search(words.size(), std::min(k, size()), run, [&](auto... rest) {
            return palama_space_neighbors_batch(get(), words.data(), words.size(), rest...);
        });
        for (std::size_t query = 0; query < lists.size(); ++query) {
            if (lists[query].empty() || find(detail::view(words.data()[query]))) continue;
            for (Match &match : lists[query]) match.origin = Origin::guessed;
        }
        return lists;
    }

    /// The `k` words with the highest cosine to each of one or more vectors.
    std::vector<Matches> search(Floats vectors, std::size_t k, const RunOptions &run = {}) const {
        const std::size_t count = detail::rows(vectors, dimension());
        return detail::search(count, std::min(k, size()), run, [&](auto... rest) {
            return palama_space_search(get(), vectors.data(), count, dimension(), rest...);
        });
    }
};

/// Fitted steps that take vectors from one space to another, and apply to new vectors too.
class Transform : public detail::Handle<palama_transform, palama_transform_free> {
    template <class Make> Transform(const RunOptions &run, Make make) : Handle(run, make) {}
    friend class Alignment;

  public:
    /// Fits post-processing steps, as for `palama process`: "unit center unit".
    static Transform fit(const Space &space, const std::string &steps, const RunOptions &run = {}) {
        return {run, [&](auto... rest) {
                    return palama_transform_fit(space.get(), detail::text(steps), rest...);
                }};
    }

    static Transform open(const std::string &path) {
        return {{}, [&](auto, auto out) { return palama_transform_open(detail::text(path), out); }};
    }

    void save(const std::string &path, const RunOptions &run = {}) const {
        detail::run(run, [&](auto raw) { return palama_transform_save(get(), detail::text(path), raw); });
    }

    std::size_t input_dimension() const noexcept { return palama_transform_input_dimension(get()); }
    std::size_t output_dimension() const noexcept { return palama_transform_output_dimension(get()); }

    /// Transforms one or more vectors.
    std::vector<float> apply(Floats vectors, const RunOptions &run = {}) const {
        const std::size_t count = detail::rows(vectors, input_dimension());
        std::vector<float> output(count * output_dimension());
        detail::run(run, [&](auto raw) {
            return palama_transform_apply(get(), vectors.data(), count, input_dimension(), raw, output.data(),
                                          output.size());
        });
        return output;
    }

    /// A new space with the same words and transformed vectors.
    Space apply(const Space &space, const RunOptions &run = {}) const {
        return {run, [&](auto... rest) { return palama_space_transformed(space.get(), get(), rest...); }};
    }
};

/// The settings of Lexicon::infer, as in palama_infer_options. An empty text stands for the default.
struct InferOptions {
    std::string method{};
    std::string output{}; ///< A file to write too, with parts of speech.
    std::string hide{};
    std::string pivot{};
    std::string train{};
    std::string parallel_source{};
    std::string parallel_target{};
    const Alignment *alignment = nullptr;
    std::string conllu{};
    double threshold = 0;
    Options more{}; ///< Any further options, by name.
};

/// A list of translations: seeds for an alignment, or gold data to score one.
class Lexicon : public detail::Handle<palama_lexicon, palama_lexicon_free> {
    template <class Make> Lexicon(const RunOptions &run, Make make) : Handle(run, make) {}
    friend class Alignment;

  public:
    struct Entry {
        std::string source;
        std::string target;
        float score;
    };

    static Lexicon open(const std::string &path, const RunOptions &run = {}) {
        return {run, [&](auto... rest) { return palama_lexicon_open(detail::text(path), rest...); }};
    }

    /// Infers the dictionary between two languages from a folder of dictionaries named like en-es.tsv.
    static Lexicon infer(const std::string &folder, const std::string &from, const std::string &to,
                         const InferOptions &options = {}, const RunOptions &run = {});

    /// Pairs each source word with the target word at the same position.
    static Lexicon of(const Words &sources, const Words &targets) {
        detail::require(sources.size() == targets.size(), "there must be one target for each source");
        return {{}, [&](auto, auto out) {
                    return palama_lexicon_new(sources.data(), targets.data(), sources.size(), out);
                }};
    }

    /// The same with a score between 0 and 1 for each pair: 1 if it is right, and 0 to reject it.
    static Lexicon of(const Words &sources, const Words &targets, const std::vector<float> &scores) {
        detail::require(sources.size() == targets.size() && sources.size() == scores.size(),
                        "there must be one target and one score for each source");
        return {{}, [&](auto, auto out) {
                    return palama_lexicon_new_scored(sources.data(), targets.data(), scores.data(),
                                                     scores.size(), out);
                }};
    }

    void save(const std::string &path, const RunOptions &run = {}) const {
        detail::run(run, [&](auto raw) { return palama_lexicon_save_with(get(), detail::text(path), raw); });
    }
    std::size_t size() const noexcept { return palama_lexicon_size(get()); }

    Entry at(std::size_t row) const {
        palama_entry entry{};
        detail::check(palama_lexicon_entry(get(), row, &entry));
        return {std::string(detail::view(entry.source)), std::string(detail::view(entry.target)),
                entry.score};
    }

    /// An entry's part of speech, such as "noun". Empty if it has none.
    std::string pos(std::size_t row) const {
        detail::require(row < size(), "the row is out of range");
        return std::string(detail::view(palama_lexicon_pos(get(), row)));
    }
};

/// The settings of Alignment::learn, named as for `palama align`. The defaults need no dictionary.
struct AlignOptions {
    std::string method{}; ///< Empty for "auto".
    const Lexicon *dictionary = nullptr;
    std::uint64_t seed = 0;
    bool identical = false;
    bool self_learning = true;
    bool structure_only = false;
    bool fix_target = false;
    bool keep_failed = false;
    std::string source_steps{}; ///< Post-processing, such as "center,order:0.15".
    std::string target_steps{};
    std::string start{};  ///< "auto"; empty for "own".
    std::string effort{}; ///< "quick" or "published"; empty for the method's default.
    Options more{};       ///< Any further options, by name.
};

/// The words to export. Left alone it means every word; assigned a list, even an empty one, just those.
class ChosenWords : public std::vector<std::string> {
  public:
    ChosenWords() = default;
    ChosenWords(std::vector<std::string> words) : vector(std::move(words)), assigned_(true) {}
    ChosenWords(std::initializer_list<std::string> words) : vector(words), assigned_(true) {}
    ChosenWords &operator=(std::initializer_list<std::string> words) { return *this = ChosenWords(words); }

    bool is_everything() const noexcept { return !assigned_ && empty(); }

  private:
    bool assigned_ = false;
};

/// The settings of Alignment::export_to, as in palama_export_options. Zero or empty stands for the default.
struct ExportOptions {
    std::string format{};
    Side from = Side::source;
    std::size_t k = 0;
    double min_confidence = 0;
    bool mutual = false;
    std::size_t top = 0;
    ChosenWords words{};
    std::string source_vocabulary{};
    std::string target_vocabulary{};
    std::string source_spm{};
    std::string target_spm{};
    std::size_t always = 0;
    std::string source_language{};
    std::string target_language{};
    Options more{}; ///< Any further options, by name.
};

/// A dictionary's entry: a word or term with its forms and translations. A count is 0 if it is not known.
struct Entry {
    struct Form {
        std::string word;
        std::size_t count;
    };
    /// Sentences that show a pair in use. One or both may be empty.
    struct Example {
        std::string source;
        std::string target;
        bool parallel; ///< Whether they translate each other.
    };
    struct Translation {
        std::string headword;
        float confidence;
        bool known;
        std::string pos; ///< The part of speech that the user gave, such as "noun", or empty.
        std::vector<Form> forms;
        Example example;
    };

    std::string headword;
    std::size_t count;
    std::vector<Form> forms;               ///< Most frequent first.
    std::string kind;                      ///< "word", "name" or "function".
    std::vector<Translation> translations; ///< Best first.
};

namespace detail {

inline std::vector<Entry::Form> forms(const palama_data *record) {
    return list(palama_data_get(record, "forms"), [](auto form) {
        return Entry::Form{text(form, "word"), number<std::size_t>(form, "count")};
    });
}

inline Entry::Translation translation(const palama_data *record) {
    const palama_data *example = palama_data_get(record, "example");
    return {text(record, "headword"),
            number<float>(record, "confidence"),
            number<bool>(record, "known"),
            text(record, "pos"),
            forms(record),
            {text(example, "source"), text(example, "target"), number<bool>(example, "parallel")}};
}

inline Entry entry(const palama_data *record) {
    return {text(record, "headword"), number<std::size_t>(record, "count"), forms(record),
            text(record, "kind"), list(palama_data_get(record, "translations"), translation)};
}

} // namespace detail

/// Gives each sentence the target tokens that a decoder needs to consider, by their ids.
class Shortlist : public detail::Handle<palama_shortlist, palama_shortlist_free> {
    template <class Make> Shortlist(const RunOptions &run, Make make) : Handle(run, make) {}
    friend class Alignment;

    template <class Call, class Sentence>
    std::vector<std::uint32_t> ask(Call call, const Sentence &sentence) const {
        std::vector<std::uint32_t> allowed(palama_shortlist_size(get()));
        std::size_t count = 0;
        detail::check(call(get(), sentence.data(), sentence.size(), allowed.data(), allowed.size(), &count));
        allowed.resize(count);
        return allowed;
    }

  public:
    /// For plain text, or its pieces with spaces between them.
    std::vector<std::uint32_t> ids(std::string_view sentence) const {
        return ask(palama_shortlist_of_text, sentence);
    }
    /// For the ids of a sentence's tokens.
    std::vector<std::uint32_t> ids(const std::vector<std::uint32_t> &sentence) const {
        return ask(palama_shortlist_of_ids, sentence);
    }

    std::string_view token(std::uint32_t id) const & {
        detail::require(id < palama_shortlist_size(get()), "the id is out of range");
        return detail::view(palama_shortlist_token(get(), id));
    }
    void token(std::uint32_t) const && = delete;
};

/// Two spaces in one coordinate system, the transforms that led there, and a report.
class Alignment : public detail::Handle<palama_alignment, palama_alignment_free> {
  public:
    /// Throws PALAMA_ALIGNMENT_FAILED if the result is no better than chance.
    static Alignment learn(const Space &source, const Space &target, const AlignOptions &options = {},
                           const RunOptions &run = {}) {
        auto given = detail::defaults<palama_align_options>();
        given.method = detail::optional_text(options.method);
        given.dictionary = detail::optional_handle(options.dictionary);
        given.seed = options.seed;
        given.identical = options.identical;
        given.no_self_learning = !options.self_learning;
        given.structure_only = options.structure_only;
        given.fix_target = options.fix_target;
        given.keep_failed = options.keep_failed;
        given.source_steps = detail::optional_text(options.source_steps);
        given.target_steps = detail::optional_text(options.target_steps);
        given.start = detail::optional_text(options.start);
        given.effort = detail::optional_text(options.effort);
        const detail::RawOptions more(options.more);
        given.more = more.data();
        given.more_count = more.size();
        return {run, [&](auto... rest) { return palama_align(source.get(), target.get(), &given, rest...); }};
    }

    /// Learns from text, which the options name as for palama_learn: {{"source", "en/"}, {"target", "fr/"}}.
    static Alignment learn(const Options &options, const RunOptions &run = {}) {
        return {run, detail::with_options(options, palama_learn)};
    }

    /// A new model that obeys the decisions: a score of 1 accepts a pair, and 0 rejects it.
    Alignment revise(const Lexicon &decisions, const Options &options = {},
                     const RunOptions &run = {}) const {
        return {run, detail::with_options(options, palama_revise, get(), decisions.get())};
    }

    static Alignment open(const std::string &path, Access access = Access::mapped) {
        const auto code = static_cast<std::uint32_t>(access);
        return {{}, [&](auto, auto out) { return palama_alignment_open(detail::text(path), code, out); }};
    }

    void save(const std::string &path, const RunOptions &run = {}) const {
        detail::run(run, [&](auto raw) { return palama_alignment_save(get(), detail::text(path), raw); });
    }

    /// Writes a lexicon, an MT toolkit's table, a glossary or mapped vectors.
    void export_to(const std::string &path, const ExportOptions &options = {},
                   const RunOptions &run = {}) const {
        const Words words(options.words);
        auto given = detail::defaults<palama_export_options>();
        given.format = detail::optional_text(options.format);
        given.from = static_cast<std::uint32_t>(options.from);
        given.k = options.k;
        given.min_confidence = options.min_confidence;
        given.mutual = options.mutual;
        given.top = options.top;
        const palama_word none{};
        if (!options.words.is_everything()) given.words = words.size() > 0 ? words.data() : &none;
        given.word_count = words.size();
        given.source_vocabulary = detail::optional_text(options.source_vocabulary);
        given.target_vocabulary = detail::optional_text(options.target_vocabulary);
        given.source_spm = detail::optional_text(options.source_spm);
        given.target_spm = detail::optional_text(options.target_spm);
        given.always = options.always;
        given.source_language = detail::optional_text(options.source_language);
        given.target_language = detail::optional_text(options.target_language);
        const detail::RawOptions more(options.more);
        given.more = more.data();
        given.more_count = more.size();
        detail::run(run, [&](auto raw) { return palama_export(get(), detail::text(path), &given, raw); });
    }

    /// Writes one HTML page that shows whether the model is sound.
    void write_report(const std::string &path, const Options &options = {},
                      const RunOptions &run = {}) const {
        detail::run(run, detail::with_options(options, palama_write_report, get(), detail::text(path)));
    }

    /// Writes one HTML page for accepting and rejecting translations.
    void write_review(const std::string &path, const Options &options = {},
                      const RunOptions &run = {}) const {
        detail::run(run, detail::with_options(options, palama_write_review, get(), detail::text(path)));
    }

    /// The entry of each word or term, if it has one. An inflected form gives its headword's.
    std::vector<std::optional<Entry>> entries(const Words &words, const Options &options = {},
                                              const RunOptions &run = {}) const {
        const detail::Data found(
            run, detail::with_options(options, palama_entries, get(), words.data(), words.size()));
        return detail::list(found.get(),
                            [](auto one) { return one ? std::optional(detail::entry(one)) : std::nullopt; });
    }

    /// All entries, the surest first.
    std::vector<Entry> glossary(const Options &options = {}, const RunOptions &run = {}) const {
        const detail::Data found(run, detail::with_options(options, palama_glossary, get()));
        return detail::list(found.get(), detail::entry);
    }

    /// The induced dictionary, most frequent word first, scored by confidence.
    Lexicon lexicon(const Options &options = {}, const RunOptions &run = {}) const {
        return {run, detail::with_options(options, palama_alignment_lexicon, get())};
    }

    /// The options name the MT model's files, as for palama_shortlist_new.
    Shortlist shortlist(const Options &options = {}, const RunOptions &run = {}) const {
        return {run, detail::with_options(options, palama_shortlist_new, get())};
    }

    /// Maps more vectors from the embedding model that one language's came from, and refuses another's.
    Space map(Side side, const Space &more, const RunOptions &run = {}) const {
        const auto code = static_cast<std::uint32_t>(side);
        return {run, [&](auto... rest) { return palama_alignment_map(get(), code, more.get(), rest...); }};
    }

    Rating rating() const noexcept { return static_cast<Rating>(palama_alignment_rating(get())); }
    /// The verdict for a person to read, with its evidence and advice.
    std::string verdict() const { return copy(palama_alignment_verdict(get())); }
    /// The figures that the verdict states, if it states any.
    std::optional<Expectation> expectation() const {
        auto stated = detail::defaults<Expectation>();
        detail::check(palama_alignment_expectation(get(), &stated));
        return std::isnan(stated.overall) ? std::nullopt : std::optional(stated);
    }
    /// The whole report as JSON.
    std::string report() const { return copy(palama_alignment_report(get())); }

    /// One language's words with their mapped vectors.
    const Space &space(Side side) const &noexcept { return side == Side::source ? source_ : target_; }
    void space(Side) const && = delete;

    /// What takes one language's original vectors, or new ones like them, into the shared space.
    Transform transform(Side side) const {
        const auto code = static_cast<std::uint32_t>(side);
        return {{}, [&](auto, auto out) { return palama_alignment_transform(get(), code, out); }};
    }

    /// The `k` best translations of a word.
    Matches translate(std::string_view word, std::size_t k = 1, const TranslateOptions &options = {},
                      const RunOptions &run = {}) const {
        return std::move(translate_batch({word}, k, options, run)[0]);
    }

    /// The translations of many words, which is far faster per word.
    std::vector<Matches> translate_batch(const Words &words, std::size_t k = 1,
                                         const TranslateOptions &options = {},
                                         const RunOptions &run = {}) const {
        std::vector<palama_origin> origins(words.size() * at_most(k));
        auto given = convert(options);
        given.origins = origins.data();
        const auto call = [&](std::size_t slots, auto... rest) {
            return palama_translate_batch(get(), words.data(), words.size(), slots, &given, rest...);
        };
        return detail::search(words.size(), at_most(k), run, call, origins.data());
    }

    /// Translates through the language that this model shares with a second, into that one's other language.
    std::vector<Matches> translate_through(const Alignment &second, const Words &words, std::size_t k = 1,
                                           const RunOptions &run = {}) const {
        std::vector<palama_origin> origins(words.size() * second.at_most(k));
        const auto call = [&](std::size_t slots, auto... rest) {
            return palama_translate_through(get(), second.get(), words.data(), words.size(), slots,
                                            origins.data(), rest...);
        };
        return detail::search(words.size(), second.at_most(k), run, call, origins.data());
    }

    /// The translations of one or more vectors from the query language's original space.
    std::vector<Matches> translate_vectors(Floats vectors, std::size_t k = 1,
                                           const TranslateOptions &options = {},
                                           const RunOptions &run = {}) const {
        const auto given = convert(options);
        const std::size_t dimension = transform(options.from).input_dimension();
        const std::size_t count = detail::rows(vectors, dimension);
        return detail::search(count, at_most(k), run, [&](std::size_t slots, auto... rest) {
            return palama_translate_vectors(get(), vectors.data(), count, dimension, slots, &given, rest...);
        });
    }

    /// Accuracy on a dictionary whose first column is in the query language.
    Evaluation evaluate(const Lexicon &gold, const TranslateOptions &options = {},
                        const RunOptions &run = {}) const {
        const auto given = convert(options);
        auto scores = detail::defaults<Evaluation>();
        detail::run(run, [&](auto raw) { return palama_evaluate(get(), gold.get(), &given, raw, &scores); });
        return scores;
    }

  private:
    template <class Make>
    Alignment(const RunOptions &run, Make make)
        : Handle(run, make), source_(part(PALAMA_SOURCE)), target_(part(PALAMA_TARGET)) {}

    Space part(palama_side side) const {
        return {{}, [&](auto, auto out) { return palama_alignment_space(get(), side, out); }};
    }

    std::size_t at_most(std::size_t k) const noexcept {
        return std::min(k, std::max(source_.size(), target_.size()));
    }
    static std::string copy(const char *text) { return text ? text : ""; }

    static palama_translate_options convert(const TranslateOptions &options) {
        auto given = detail::defaults<palama_translate_options>();
        given.retrieval = detail::optional_text(options.retrieval);
        given.from = static_cast<std::uint32_t>(options.from);
        given.inverse_temperature = options.inverse_temperature;
        return given;
    }

    Space source_;
    Space target_;
};

inline Lexicon Lexicon::infer(const std::string &folder, const std::string &from, const std::string &to,
                              const InferOptions &options, const RunOptions &run) {
    using detail::optional_text, detail::text;
    auto given = detail::defaults<palama_infer_options>();
    given.method = optional_text(options.method);
    given.output = optional_text(options.output);
    given.hide = optional_text(options.hide);
    given.pivot = optional_text(options.pivot);
    given.train = optional_text(options.train);
    given.parallel_source = optional_text(options.parallel_source);
    given.parallel_target = optional_text(options.parallel_target);
    given.alignment = detail::optional_handle(options.alignment);
    given.conllu = optional_text(options.conllu);
    given.threshold = options.threshold;
    const detail::RawOptions more(options.more);
    given.more = more.data();
    given.more_count = more.size();
    return {run,
            [&](auto... rest) { return palama_infer(text(folder), text(from), text(to), &given, rest...); }};
}

inline Option::Option(std::string name, const Lexicon &lexicon) : name_(std::move(name)) {
    handles_.lexicon = detail::optional_handle(&lexicon);
}
inline Option::Option(std::string name, const Space &space) : name_(std::move(name)) {
    handles_.space = detail::optional_handle(&space);
}
inline Option::Option(std::string name, const Alignment &alignment) : name_(std::move(name)) {
    handles_.alignment = detail::optional_handle(&alignment);
}

/// Turns files of raw text into one corpus for Space::train, and gives the number of words in it.
inline std::size_t clean(const std::vector<std::string> &inputs, const std::string &output,
                         const Options &options = {}, const RunOptions &run = {}) {
    const detail::Data counts(run, detail::with_options(options, palama_clean, detail::paths(inputs).data(),
                                                        inputs.size(), detail::text(output)));
    return detail::number<std::size_t>(counts.get(), "words");
}

/// Two sentences that translate each other, by their places in their lists.
struct SentencePair {
    std::size_t source;
    std::size_t target;
    float score;
};

/// The sentences that translate each other, best first. The options name the texts, as for palama_mine; the
/// pairs of two files go to "output" instead.
inline std::vector<SentencePair> mine(const Options &options, const RunOptions &run = {}) {
    using detail::number;
    return detail::list(detail::Data(run, detail::with_options(options, palama_mine)).get(), [](auto pair) {
        return SentencePair{number<std::size_t>(pair, "source"), number<std::size_t>(pair, "target"),
                            number<float>(pair, "score")};
    });
}

/// The positions of a source and a target token that translate each other.
using Link = std::array<std::size_t, 2>;

/// The links of each sentence pair. The options name the text, as for palama_align_words.
inline std::vector<std::vector<Link>> align_words(const Options &options, const RunOptions &run = {}) {
    const auto link = [](const palama_data *both) {
        const auto at = [&](std::size_t side) {
            return static_cast<std::size_t>(palama_data_number(palama_data_at(both, side)));
        };
        return Link{at(0), at(1)};
    };
    const detail::Data pairs(run, detail::with_options(options, palama_align_words));
    return detail::list(pairs.get(), [&](auto pair) { return detail::list(pair, link); });
}

/// Writes a dictionary file, such as a reviewed spreadsheet, in another format.
inline void export_dictionary(const std::string &input, const std::string &path, const Options &options = {},
                              const RunOptions &run = {}) {
    detail::run(run, detail::with_options(options, palama_export_dictionary, detail::text(input),
                                          detail::text(path)));
}

} // namespace palama

#endif
