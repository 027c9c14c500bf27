// palama: bilingual dictionaries from documents, translated text or word vectors. MIT OR Apache-2.0.
//
// Errors    A call that can fail returns a palama_status, and palama_last_error() says why. After a
//           failure a handle output is NULL and other outputs are untouched. A call that returns no
//           status gives 0 or NULL for a NULL handle.
// Handles   Each type has one _free, which accepts NULL. Handles may be freed in any order. They are
//           immutable, so any number of threads may use one at once, and a child may after fork().
//           Only freeing must race with nothing.
// Views     A "view", such as a vector or a word that a call gives, points into the handle and lasts
//           until that is freed. Do not write to it or free it.
// Options   An `options` or `run` argument may be NULL. Otherwise zero the struct, which selects every
//           default, and set struct_size:
//               palama_run_options run = {.struct_size = sizeof run, .threads = 1};
//           Later versions add fields only at the end, so old programs keep working. A call with an
//           `option_count` takes an array of palama_option instead, each with a name and a value.
// Text      Words are UTF-8 with a length. Names and paths end in a NUL.
// Batches   `vectors` is `count` rows of `dimension` floats. `matches` has `capacity` slots and needs
//           count * k. The results for query q start at matches[q * k], best first.

#ifndef PALAMA_H
#define PALAMA_H

// Generated from src/capi by `make header`. Do not edit.

#include <stddef.h>
#include <stdint.h>

// The number in the shared library's name. It changes only if old programs would break.
#define PALAMA_ABI_VERSION 0

// The result of a fallible call. Numbers are never reused, and later versions may add more.
enum palama_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Success.
    PALAMA_OK = 0,
    // A NULL pointer, a wrong size, an unknown name, or inputs that do not go together.
    PALAMA_INVALID_ARGUMENT = 1,
    // Text that should be UTF-8 is not.
    PALAMA_INVALID_UTF8 = 2,
    // The word is not in the vocabulary.
    PALAMA_UNKNOWN_WORD = 3,
    // The operating system refused a read or a write.
    PALAMA_IO_ERROR = 4,
    // A file is damaged, or is not of the expected kind.
    PALAMA_BAD_FILE = 5,
    // The alignment is no better than chance. The message holds the verdict.
    PALAMA_ALIGNMENT_FAILED = 6,
    // The memory for a matrix could not be had.
    PALAMA_OUT_OF_MEMORY = 7,
    // The progress callback cancelled the job.
    PALAMA_CANCELLED = 8,
    // A bug in palama. Handles can still be used and freed.
    PALAMA_INTERNAL_ERROR = 9,
    // The GPU that was asked for is missing or has failed.
    PALAMA_DEVICE_ERROR = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum palama_status palama_status;
#else
typedef uint32_t palama_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether an alignment worked, judged without any test data.
enum palama_rating
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The translations are no better than chance.
    PALAMA_RATING_FAILED = 0,
    // There is a correspondence, but a weak one: check a sample before relying on it.
    PALAMA_RATING_DOUBTFUL = 1,
    // The two spaces correspond word by word.
    PALAMA_RATING_GOOD = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum palama_rating palama_rating;
#else
typedef uint32_t palama_rating;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a translation comes from.
enum palama_origin
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The model found it, for a word of its vocabulary.
    PALAMA_FOUND = 0,
    // It is a pair of the user's dictionary or decisions.
    PALAMA_KNOWN = 1,
    // The word that was asked about is not in the vocabulary, and its subwords stood in for it.
    PALAMA_GUESSED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum palama_origin palama_origin;
#else
typedef uint32_t palama_origin;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a `.plm` store is brought into memory. Other formats are always copied and checked.
// If another program overwrites a mapped file, calls fail with `PALAMA_BAD_FILE`.
enum palama_access
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Map the file in constant time and share its pages with other processes. Only its header and
    // length are checked.
    PALAMA_MAPPED = 0,
    // Map the file and check every checksum, which reads it whole.
    PALAMA_VERIFIED = 1,
    // Read the file into private memory and check every checksum. It may change afterwards.
    PALAMA_COPIED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum palama_access palama_access;
#else
typedef uint32_t palama_access;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One of an alignment's two languages.
enum palama_side
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The first space given to `palama_align`.
    PALAMA_SOURCE = 0,
    // The second.
    PALAMA_TARGET = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum palama_side palama_side;
#else
typedef uint32_t palama_side;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Two spaces in one coordinate system, the transforms that led there, and a report.
typedef struct palama_alignment palama_alignment;

// A result that is made of lists, records, texts and numbers, as JSON is. The calls that read it take
// NULL, so they can be nested; what is absent is NULL.
typedef struct palama_data palama_data;

// A list of translations: seeds for an alignment, or gold data to score one.
typedef struct palama_lexicon palama_lexicon;

// Gives each sentence the target tokens that a decoder needs to consider. A token's id is its place in the
// MT model's vocabulary or, without one, the word's row.
typedef struct palama_shortlist palama_shortlist;

// Words in frequency order with their vectors.
typedef struct palama_space palama_space;

// Fitted steps that take vectors from one space to another, and apply to new vectors too.
typedef struct palama_transform palama_transform;

// A word as UTF-8 bytes, with no NUL terminator. Print it with `%.*s`.
typedef struct palama_word {
    // The first byte.
    const char *text;
    // The number of bytes.
    size_t length;
} palama_word;

// One option of a call. Set `name` and one kind of value, and leave the rest zero:
//     {.name = "epochs", .text = "5"}, {.name = "dictionary", .lexicon = known}
// docs/interfaces.md lists each call's options, and so does the error for an unknown one.
typedef struct palama_option {
    // The name of the command's flag, with underscores: "min_count".
    const char *name;
    // A number, "true" or "false", a name or a path. A path can stand for any of the handles below.
    const char *text;
    // A list of words, sentences, documents or paths.
    const struct palama_word *items;
    // The length of `items`.
    size_t item_count;
    // A dictionary.
    const struct palama_lexicon *lexicon;
    // Word vectors.
    const struct palama_space *space;
    // A model.
    const struct palama_alignment *alignment;
} palama_option;

// The settings of `palama_align`. The defaults need no dictionary.
typedef struct palama_align_options {
    // `sizeof(palama_align_options)`.
    size_t struct_size;
    // A name that `palama align --method` takes, or NULL for "auto".
    const char *method;
    // Known translations to start from, or NULL.
    const struct palama_lexicon *dictionary;
    // The seed of all random choices.
    uint64_t seed;
    // Non-zero to take the words that both vocabularies hold as the dictionary.
    uint32_t identical;
    // Non-zero to fit the dictionary alone, and induce no further pairs.
    uint32_t no_self_learning;
    // Non-zero to make no use of spelling.
    uint32_t structure_only;
    // Non-zero to leave the target vectors as they are, so that several languages can share them.
    uint32_t fix_target;
    // Non-zero to get an alignment even if it is rated as failed.
    uint32_t keep_failed;
    // Leave it zero.
    uint32_t reserved;
    // Post-processing of the source, as for `palama align --source-steps`: "center,order:0.15". Or NULL.
    const char *source_steps;
    // The same for the target.
    const char *target_steps;
    // Where a published method gets its first pairs without a dictionary: "auto", or NULL for "own".
    const char *start;
    // How much work a published method does: "quick", "published", or NULL for the method's default.
    const char *effort;
    // Any further options, by name.
    const struct palama_option *more;
    // The length of `more`.
    size_t more_count;
} palama_align_options;

// What a running job tells its callback. The texts last until the callback returns.
typedef struct palama_event {
    // What is being done, such as "self-learning". Empty if the event is a note.
    const char *stage;
    // Units of work finished in this stage.
    uint64_t done;
    // Units of work in this stage, or 0 if that is not known in advance.
    uint64_t total;
    // NULL, or something about the input that the user should know, such as skipped rows.
    const char *note;
} palama_event;

// Hears of each new stage, and up to 20 times a second within one. A non-zero result cancels the job.
// It runs on the thread that started the job and may call palama. It must not throw or `longjmp`.
typedef int (*palama_callback)(const struct palama_event *event, void *user_data);

// How a call runs.
typedef struct palama_run_options {
    // `sizeof(palama_run_options)`.
    size_t struct_size;
    // 0 for every core; 1 to work on the calling thread and start no other.
    size_t threads;
    // Progress and cancellation, or NULL.
    palama_callback callback;
    // Passed to `callback`.
    void *user_data;
    // Where large jobs run: "cuda", "auto", which takes a GPU if that is faster, or NULL for "cpu".
    const char *device;
} palama_run_options;

// How often an alignment's first translation is likely to be right, for words such as a dictionary lists.
typedef struct palama_expectation {
    // `sizeof(palama_expectation)`, set by the caller.
    size_t struct_size;
    // How many words count as common.
    size_t common_words;
    // How many of the most confident entries are together right nine times in ten.
    size_t safe_entries;
    // The words that have a known pair, which come on top of those.
    size_t known_entries;
    // The share that is right among the words of a typical dictionary.
    float overall;
    // The same among the common words.
    float common;
    // The same among rare words.
    float rare;
    // The least confidence among the safe entries.
    float safe_confidence;
} palama_expectation;

// The settings of `palama_export`, as for `palama export`. Each pointer may be NULL.
typedef struct palama_export_options {
    // `sizeof(palama_export_options)`.
    size_t struct_size;
    // A name that `palama export --format` takes; by default the extension decides.
    const char *format;
    // Translations per word, or 0 for the format's default.
    size_t k;
    // Translate only this many of the most frequent words, or 0 for all.
    size_t top;
    // Translate only these words.
    const struct palama_word *words;
    // The length of `words`.
    size_t word_count;
    // For "marian" and "vmap", the file of the vocabulary that the MT model reads.
    const char *source_vocabulary;
    // The file of the vocabulary that it writes.
    const char *target_vocabulary;
    // The SentencePiece model of the text that it reads.
    const char *source_spm;
    // The SentencePiece model of the text that it writes.
    const char *target_spm;
    // For "vmap", the most frequent target words that are always allowed, or 0 for 1000.
    size_t always;
    // The least confidence of a pair.
    double min_confidence;
    // The `palama_side` to translate from.
    uint32_t from;
    // Non-zero to keep only pairs whose translation leads back to the word.
    uint32_t mutual;
    // For "tbx" and "tmx", the tag of the language that is translated from, if not the model's own.
    const char *source_language;
    // The tag of the language that is translated into.
    const char *target_language;
    // Any further options, by name.
    const struct palama_option *more;
    // The length of `more`.
    size_t more_count;
} palama_export_options;

// The settings of `palama_infer`, as for `palama infer`. Each pointer may be NULL.
typedef struct palama_infer_options {
    // `sizeof(palama_infer_options)`.
    size_t struct_size;
    // A name that `palama infer --method` takes; "auto" by default.
    const char *method;
    // A file to write too, with source, target, part of speech and confidence on each line.
    const char *output;
    // Dictionaries to leave out, with commas between them: "en-es,en-ca".
    const char *hide;
    // For "otic", the pivot language.
    const char *pivot;
    // For "graph-svr" and "oneta-svr", the dictionary to train on, such as "en-es".
    const char *train;
    // For "oneta" and "oneta-svr", a file of text in the source language.
    const char *parallel_source;
    // Its translation, line by line.
    const char *parallel_target;
    // An alignment of the two languages: "embedding" needs one, and "auto" can use one.
    const struct palama_alignment *alignment;
    // For "embedding", a CoNLL-U file in the source language.
    const char *conllu;
    // The least confidence of an entry, or 0 for the method's default.
    double threshold;
    // Any further options, by name.
    const struct palama_option *more;
    // The length of `more`.
    size_t more_count;
} palama_infer_options;

// A view of one translation.
typedef struct palama_entry {
    // The source word or phrase.
    struct palama_word source;
    // The target word or phrase.
    struct palama_word target;
    // Confidence in [0, 1]; 1 if none was given.
    float score;
} palama_entry;

// One result of a search. In a slot that has no result, `word.text` is NULL.
typedef struct palama_match {
    // A view of the word that was found.
    struct palama_word word;
    // Its row, which is also its frequency rank. A word of the user's dictionary that has no vector gets
    // a row beyond its space, which no other call takes.
    uint32_t row;
    // Higher is better. In a translation by the default retrieval, exactly 1 marks a known pair, from the
    // dictionary that the alignment was made with.
    float score;
} palama_match;

// How `palama_space_open` reads.
typedef struct palama_open_options {
    // `sizeof(palama_open_options)`.
    size_t struct_size;
    // Read only this many words, from the top; 0 for all.
    size_t limit;
    // A language tag to give the space, such as "si", or NULL.
    const char *language;
    // A `palama_access`.
    uint32_t access;
    // Leave it zero.
    uint32_t reserved;
} palama_open_options;

// The direction of translation, and how candidates are ranked.
typedef struct palama_translate_options {
    // `sizeof(palama_translate_options)`.
    size_t struct_size;
    // A name that `palama translate --retrieval` takes, such as "csls", or NULL for the default, whose
    // score is a confidence in [0, 1].
    const char *retrieval;
    // The `palama_side` that queries are in.
    uint32_t from;
    // The beta of "invsoftmax", or 0 for the default.
    float inverse_temperature;
    // NULL, or a slot for each slot of `matches`, in which a translation of words says whether that result is
    // known, found or guessed.
    palama_origin *origins;
} palama_translate_options;

// Accuracy on a test dictionary, as fractions. Only covered words are scored, and any gold
// translation counts.
typedef struct palama_evaluation {
    // `sizeof(palama_evaluation)`, set by the caller.
    size_t struct_size;
    // The number of different source words in the dictionary.
    size_t words;
    // The number of those that have a vector, as does one of their translations.
    size_t covered;
    // `covered` over `words`.
    double coverage;
    // The share of covered words whose first translation is right.
    double p_at_1;
    // The share with a right translation among the first five.
    double p_at_5;
    // The share with a right translation among the first ten.
    double p_at_10;
    // The mean reciprocal rank of the first right translation, within the first ten.
    double mrr;
    // `p_at_1` over all the words, where one that is not covered counts as wrong.
    double p_at_1_all;
} palama_evaluation;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library that is running, such as "0.1.0".
const char *palama_version(void);

// The `PALAMA_ABI_VERSION` of the library that is running.
uint32_t palama_abi_version(void);

// Learns to translate between two spaces. Fails with `PALAMA_ALIGNMENT_FAILED` if the result is no
// better than chance. The alignment keeps no reference to the spaces or the dictionary.
palama_status palama_align(const struct palama_space *source,
                           const struct palama_space *target,
                           const struct palama_align_options *options,
                           const struct palama_run_options *run,
                           struct palama_alignment **alignment);

// Opens a `.plm` file that holds an alignment. `access` is a `palama_access`.
palama_status palama_alignment_open(const char *path, uint32_t access, struct palama_alignment **alignment);

// Writes a `.plm` file, replacing any old one atomically.
palama_status palama_alignment_save(const struct palama_alignment *alignment,
                                    const char *path,
                                    const struct palama_run_options *run);

// Frees an alignment.
void palama_alignment_free(struct palama_alignment *alignment);

// The verdict in one word.
palama_rating palama_alignment_rating(const struct palama_alignment *alignment);

// A view of the verdict for a person to read, with its evidence and advice. It ends in a NUL.
const char *palama_alignment_verdict(const struct palama_alignment *alignment);

// The figures that the verdict states. There are none if the alignment failed, if its dictionary has every
// word, or in a store of format version 1: the counts are then 0 and the other fields NaN.
palama_status palama_alignment_expectation(const struct palama_alignment *alignment,
                                           struct palama_expectation *expectation);

// A view of the whole report, as the JSON that `palama align --json` prints. It ends in a NUL.
const char *palama_alignment_report(const struct palama_alignment *alignment);

// Gives a new handle to one language's words and mapped vectors, without copying them. `side` is a
// `palama_side`.
palama_status palama_alignment_space(const struct palama_alignment *alignment,
                                     uint32_t side,
                                     struct palama_space **space);

// Gives a new handle to what takes one language's original vectors, or new ones like them, into the
// shared space. `side` is a `palama_side`.
palama_status palama_alignment_transform(const struct palama_alignment *alignment,
                                         uint32_t side,
                                         struct palama_transform **transform);

// Makes a new space by mapping more vectors from the embedding model that one language's came from. It
// refuses those of another model, which `palama_space_transformed` cannot tell. `side` is a `palama_side`.
palama_status palama_alignment_map(const struct palama_alignment *alignment,
                                   uint32_t side,
                                   const struct palama_space *space,
                                   const struct palama_run_options *run,
                                   struct palama_space **mapped);

// Frees a whole result. Do not pass it a view of a part.
void palama_data_free(struct palama_data *data);

// The length of a list.
size_t palama_data_size(const struct palama_data *list);

// A view of an item of a list.
const struct palama_data *palama_data_at(const struct palama_data *list, size_t index);

// A view of a field of a record.
const struct palama_data *palama_data_get(const struct palama_data *record, const char *key);

// A view of a text. Its `text` is NULL for anything else.
struct palama_word palama_data_text(const struct palama_data *text);

// A number, or 1 and 0 for true and false.
double palama_data_number(const struct palama_data *number);

// Writes a lexicon, an MT toolkit's table, a glossary or mapped vectors, replacing any old file atomically.
palama_status palama_export(const struct palama_alignment *alignment,
                            const char *path,
                            const struct palama_export_options *options,
                            const struct palama_run_options *run);

// Writes the dictionary file `input`, such as a reviewed spreadsheet, in another format.
palama_status palama_export_dictionary(const char *input,
                                       const char *path,
                                       const struct palama_option *options,
                                       size_t option_count,
                                       const struct palama_run_options *run);

// Infers the dictionary between two languages, such as "en" and "fr", from a folder of dictionaries
// named like en-es.tsv. An entry's score is its confidence. A pair of words can recur with another part
// of speech, which `palama_lexicon_pos` gives.
palama_status palama_infer(const char *folder,
                           const char *from,
                           const char *to,
                           const struct palama_infer_options *options,
                           const struct palama_run_options *run,
                           struct palama_lexicon **lexicon);

// Reads a dictionary file, with a source and a target word on each line.
palama_status palama_lexicon_open(const char *path,
                                  const struct palama_run_options *run,
                                  struct palama_lexicon **lexicon);

// Copies `count` pairs of words into a dictionary.
palama_status palama_lexicon_new(const struct palama_word *sources,
                                 const struct palama_word *targets,
                                 size_t count,
                                 struct palama_lexicon **lexicon);

// `palama_lexicon_new` with a score in [0, 1] for each pair: 1 if it is right, and 0 to reject it.
palama_status palama_lexicon_new_scored(const struct palama_word *sources,
                                        const struct palama_word *targets,
                                        const float *scores,
                                        size_t count,
                                        struct palama_lexicon **lexicon);

// Writes a dictionary, replacing any old file atomically.
palama_status palama_lexicon_save(const struct palama_lexicon *lexicon, const char *path);

// `palama_lexicon_save` with a choice of threads, progress and cancellation.
palama_status palama_lexicon_save_with(const struct palama_lexicon *lexicon,
                                       const char *path,
                                       const struct palama_run_options *run);

// Frees a dictionary.
void palama_lexicon_free(struct palama_lexicon *lexicon);

// The number of entries.
size_t palama_lexicon_size(const struct palama_lexicon *lexicon);

// Gives a view of one entry.
palama_status palama_lexicon_entry(const struct palama_lexicon *lexicon,
                                   size_t row,
                                   struct palama_entry *entry);

// A view of an entry's part of speech, such as "noun" or "properNoun". Its `text` is NULL if there is none,
// or no such row.
struct palama_word palama_lexicon_pos(const struct palama_lexicon *lexicon, size_t row);

// Gives a list with the entry of each word or term: a record of its headword, forms,
// translations, and their parts of speech and examples. An inflected form gives its headword's entry, and
// an unknown word none.
palama_status palama_entries(const struct palama_alignment *alignment,
                             const struct palama_word *words,
                             size_t count,
                             const struct palama_option *options,
                             size_t option_count,
                             const struct palama_run_options *run,
                             struct palama_data **entries);

// Gives the list of all entries, the surest first.
palama_status palama_glossary(const struct palama_alignment *alignment,
                              const struct palama_option *options,
                              size_t option_count,
                              const struct palama_run_options *run,
                              struct palama_data **entries);

// Gives the induced dictionary, most frequent word first, scored by confidence.
palama_status palama_alignment_lexicon(const struct palama_alignment *alignment,
                                       const struct palama_option *options,
                                       size_t option_count,
                                       const struct palama_run_options *run,
                                       struct palama_lexicon **lexicon);

// Writes one HTML page that shows whether a model is sound.
palama_status palama_write_report(const struct palama_alignment *alignment,
                                  const char *path,
                                  const struct palama_option *options,
                                  size_t option_count,
                                  const struct palama_run_options *run);

// Writes one HTML page for accepting and rejecting translations.
palama_status palama_write_review(const struct palama_alignment *alignment,
                                  const char *path,
                                  const struct palama_option *options,
                                  size_t option_count,
                                  const struct palama_run_options *run);

// Makes a model that obeys the decisions: a score of 1 accepts a pair, and 0 rejects it. With the option
// "reverse" their target words come first.
palama_status palama_revise(const struct palama_alignment *alignment,
                            const struct palama_lexicon *decisions,
                            const struct palama_option *options,
                            size_t option_count,
                            const struct palama_run_options *run,
                            struct palama_alignment **revised);

// Finds the `k` words with the highest cosine to a word, other than itself. `matches` has `k` slots,
// and `found` gets the number filled, which is less than `k` only if the space is that small. A word
// outside the vocabulary gets its vector as in `palama_space_embed`.
palama_status palama_space_neighbors(const struct palama_space *space,
                                     const char *word,
                                     size_t length,
                                     size_t k,
                                     const struct palama_run_options *run,
                                     struct palama_match *matches,
                                     size_t *found);

// `palama_space_neighbors` for `count` words, which is far faster per word. An unknown word is no error:
// its slots are empty.
palama_status palama_space_neighbors_batch(const struct palama_space *space,
                                           const struct palama_word *words,
                                           size_t count,
                                           size_t k,
                                           const struct palama_run_options *run,
                                           struct palama_match *matches,
                                           size_t capacity);

// Finds the `k` words with the highest cosine to each of `count` vectors.
palama_status palama_space_search(const struct palama_space *space,
                                  const float *vectors,
                                  size_t count,
                                  size_t dimension,
                                  size_t k,
                                  const struct palama_run_options *run,
                                  struct palama_match *matches,
                                  size_t capacity);

// Gives a new handle to the same words and vectors, whose searches are far faster and find at least about
// the share `recall` (up to 0.99) of the ten nearest words. It builds an index unless the space has one.
// Saving the new handle as `.plm` stores the index; a store always opens as exact. If the space borrows
// a matrix, so does the new handle.
palama_status palama_space_approximate(const struct palama_space *space,
                                       float recall,
                                       const struct palama_run_options *run,
                                       struct palama_space **approximate);

// Works out the translations of every token, once. The options "source_spm" and "target_spm", or
// "source_vocabulary" and "target_vocabulary", name the MT model's files.
palama_status palama_shortlist_new(const struct palama_alignment *alignment,
                                   const struct palama_option *options,
                                   size_t option_count,
                                   const struct palama_run_options *run,
                                   struct palama_shortlist **shortlist);

// Frees a shortlist.
void palama_shortlist_free(struct palama_shortlist *shortlist);

// The number of target tokens, and so a `capacity` that is always enough.
size_t palama_shortlist_size(const struct palama_shortlist *shortlist);

// A view of a target token. Its `text` is NULL if there is no such id.
struct palama_word palama_shortlist_token(const struct palama_shortlist *shortlist, uint32_t id);

// Gives the ids of the target tokens for a sentence, in order, and in `found` their number. The sentence is
// plain text, or its pieces with spaces between them.
palama_status palama_shortlist_of_text(const struct palama_shortlist *shortlist,
                                       const char *sentence,
                                       size_t length,
                                       uint32_t *ids,
                                       size_t capacity,
                                       size_t *found);

// The same for a sentence that is given as the ids of its `count` tokens.
palama_status palama_shortlist_of_ids(const struct palama_shortlist *shortlist,
                                      const uint32_t *sentence,
                                      size_t count,
                                      uint32_t *ids,
                                      size_t capacity,
                                      size_t *found);

// Opens a `.plm` store, word2vec text or binary, fastText, GloVe or NumPy vectors, gzipped or not.
palama_status palama_space_open(const char *path,
                                const struct palama_open_options *options,
                                const struct palama_run_options *run,
                                struct palama_space **space);

// Makes a space over the caller's own matrix: `count` rows of `dimension` floats, most frequent word
// first. The matrix is not copied, so it must stay as it is until the space is freed; nothing made from
// the space refers to it, except by `palama_space_approximate`. The words go into the space's index and
// need not outlive the call. `language` may be NULL.
palama_status palama_space_borrow(const struct palama_word *words,
                                  const float *vectors,
                                  size_t count,
                                  size_t dimension,
                                  const char *language,
                                  struct palama_space **space);

// Writes a space, replacing any old file atomically. The extension chooses the format: `.plm`, which
// opens in constant time, `.vec`, `.glove`, `.bin` or `.npy`.
palama_status palama_space_save(const struct palama_space *space,
                                const char *path,
                                const struct palama_run_options *run);

// Frees a space.
void palama_space_free(struct palama_space *space);

// The number of words.
size_t palama_space_size(const struct palama_space *space);

// The length of a vector.
size_t palama_space_dimension(const struct palama_space *space);

// A view of the language tag. Its `text` is NULL if there is none.
struct palama_word palama_space_language(const struct palama_space *space);

// A view of all vectors, row after row with no gaps: row `r` starts at `r * dimension`.
const float *palama_space_matrix(const struct palama_space *space);

// Gives a view of a row's word. It holds the bytes of the original file, even if they are not UTF-8.
palama_status palama_space_word(const struct palama_space *space, size_t row, struct palama_word *word);

// Gives the row of a word, or else of the most frequent word that differs from it only in letter case
// or encoding. Fails with `PALAMA_UNKNOWN_WORD` if there is neither.
// Allocates nothing if the word is present as given, or is ASCII without capitals.
palama_status palama_space_find(const struct palama_space *space,
                                const char *word,
                                size_t length,
                                size_t *row);

// Gives a view of the vector of a word, which is found as by `palama_space_find`.
palama_status palama_space_vector(const struct palama_space *space,
                                  const char *word,
                                  size_t length,
                                  const float **vector);

// Copies the vector of a word: its own, or else one composed from subwords, which fastText models have
// and an alignment's mapped spaces do not. Fails with `PALAMA_UNKNOWN_WORD` if there is neither.
// `vector` has room for `capacity` floats and needs the space's dimension.
palama_status palama_space_embed(const struct palama_space *space,
                                 const char *word,
                                 size_t length,
                                 float *vector,
                                 size_t capacity);

// Gives views of up to three frequent words that are one or two edits from a word, nearest first.
// `spellings` has `capacity` slots, and `found` gets the number filled.
palama_status palama_space_near_spellings(const struct palama_space *space,
                                          const char *word,
                                          size_t length,
                                          struct palama_word *spellings,
                                          size_t capacity,
                                          size_t *found);

// Why this thread's latest failing call failed, in UTF-8. Never NULL. The text belongs to the
// thread, and its next failure overwrites it.
const char *palama_last_error(void);

// Learns to translate from text. The options name it: "source" and "target" are files or folders,
// "source_documents" and "target_documents" texts in memory, "parallel" the files of one translated text
// (it may be repeated), and "source_sentences" and "target_sentences" translated text in memory.
palama_status palama_learn(const struct palama_option *options,
                           size_t option_count,
                           const struct palama_run_options *run,
                           struct palama_alignment **alignment);

// Turns files of raw text into one corpus for `palama_train`. `counts` is the record that
// `palama clean --json` prints.
palama_status palama_clean(const char *const *inputs,
                           size_t input_count,
                           const char *output,
                           const struct palama_option *options,
                           size_t option_count,
                           const struct palama_run_options *run,
                           struct palama_data **counts);

// Learns word vectors from files of cleaned text.
palama_status palama_train(const char *const *inputs,
                           size_t input_count,
                           const struct palama_option *options,
                           size_t option_count,
                           const struct palama_run_options *run,
                           struct palama_space **space);

// Finds the sentences that translate each other; the option "model" helps. Given "source_sentences" and
// "target_sentences", `found` is a list of records with "source" and "target", which are places in those
// lists, and "score", best first. Given the files or folders "source" and "target", the pairs go to the
// file "output", and `found` is a record of their counts.
palama_status palama_mine(const struct palama_option *options,
                          size_t option_count,
                          const struct palama_run_options *run,
                          struct palama_data **found);

// Links the words of translated text, which the options name as for `palama_learn`; "model" may help.
// `links` has a list for each sentence pair, and in it a source and a target position for each link. For a
// large text set "output": the links then go to that file, in the Pharaoh format, and the list is empty.
palama_status palama_align_words(const struct palama_option *options,
                                 size_t option_count,
                                 const struct palama_run_options *run,
                                 struct palama_data **links);

// Fits post-processing steps to a space. `steps` is as for `palama process`, with spaces or commas
// between them: "unit center unit".
palama_status palama_transform_fit(const struct palama_space *space,
                                   const char *steps,
                                   const struct palama_run_options *run,
                                   struct palama_transform **transform);

// Opens a `.plm` file that holds a lone transform.
palama_status palama_transform_open(const char *path, struct palama_transform **transform);

// Writes a `.plm` file, replacing any old one atomically.
palama_status palama_transform_save(const struct palama_transform *transform,
                                    const char *path,
                                    const struct palama_run_options *run);

// Frees a transform.
void palama_transform_free(struct palama_transform *transform);

// The length of the vectors that a transform takes.
size_t palama_transform_input_dimension(const struct palama_transform *transform);

// The length of the vectors that a transform gives.
size_t palama_transform_output_dimension(const struct palama_transform *transform);

// Transforms `count` vectors. `output` has room for `capacity` floats and needs `count` times the
// output dimension. It may be the same memory as `vectors`.
palama_status palama_transform_apply(const struct palama_transform *transform,
                                     const float *vectors,
                                     size_t count,
                                     size_t dimension,
                                     const struct palama_run_options *run,
                                     float *output,
                                     size_t capacity);

// Makes a new space with the same words and transformed vectors.
palama_status palama_space_transformed(const struct palama_space *space,
                                       const struct palama_transform *transform,
                                       const struct palama_run_options *run,
                                       struct palama_space **transformed);

// Finds the `k` best translations of a word. `matches` has `k` slots, and `found` gets the number
// filled. By the default retrieval the user's known pairs come first, even for a word that has no vector,
// and rejected pairs are left out. Any other word outside the vocabulary is composed from subwords, if its
// language's vectors had them. If not, the call fails with `PALAMA_UNKNOWN_WORD`, and the message names
// near spellings.
palama_status palama_translate(const struct palama_alignment *alignment,
                               const char *word,
                               size_t length,
                               size_t k,
                               const struct palama_translate_options *options,
                               const struct palama_run_options *run,
                               struct palama_match *matches,
                               size_t *found);

// `palama_translate` for `count` words, which is far faster per word. An unknown word is no error: its
// slots are empty.
palama_status palama_translate_batch(const struct palama_alignment *alignment,
                                     const struct palama_word *words,
                                     size_t count,
                                     size_t k,
                                     const struct palama_translate_options *options,
                                     const struct palama_run_options *run,
                                     struct palama_match *matches,
                                     size_t capacity);

// `palama_translate_batch` through the language that two models share, on either side of each: from the
// first one's other language into the second one's. `origins` is NULL or as in `palama_translate_options`.
palama_status palama_translate_through(const struct palama_alignment *first,
                                       const struct palama_alignment *second,
                                       const struct palama_word *words,
                                       size_t count,
                                       size_t k,
                                       palama_origin *origins,
                                       const struct palama_run_options *run,
                                       struct palama_match *matches,
                                       size_t capacity);

// Finds the `k` best translations of each of `count` vectors, which are in the query language's
// original space and need not belong to any of its words.
palama_status palama_translate_vectors(const struct palama_alignment *alignment,
                                       const float *vectors,
                                       size_t count,
                                       size_t dimension,
                                       size_t k,
                                       const struct palama_translate_options *options,
                                       const struct palama_run_options *run,
                                       struct palama_match *matches,
                                       size_t capacity);

// Scores an alignment on a dictionary whose first column is in the query language.
palama_status palama_evaluate(const struct palama_alignment *alignment,
                              const struct palama_lexicon *gold,
                              const struct palama_translate_options *options,
                              const struct palama_run_options *run,
                              struct palama_evaluation *evaluation);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PALAMA_H */
