// The C interface, used rightly and wrongly. It writes files into the current folder.

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <pthread.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define INVALID(call) CHECK((call) == PALAMA_INVALID_ARGUMENT)
#define WORD(literal) literal, sizeof literal - 1

enum { WORDS = 1200, DIMENSION = 16, SEEDS = 100, K = 3, THREADS = 8 };

// Two languages in which each row translates the same row: the second is the first, mirrored.
static char spellings[2][WORDS][16];
static palama_word words[2][WORDS];
static float vectors[2][WORDS][DIMENSION];
static palama_space *spaces[2];
static palama_lexicon *seeds;
static palama_align_options supervised = {
    .struct_size = sizeof supervised, .method = "vecmap", .no_self_learning = 1};
static const palama_translate_options nearest = {.struct_size = sizeof nearest, .retrieval = "nn"};
static palama_alignment *model;

static int same(palama_word a, palama_word b) {
    return a.length == b.length && !memcmp(a.text, b.text, a.length);
}

static void make_languages(void) {
    uint32_t random = 1;
    for (int row = 0; row < WORDS; row++) {
        for (int axis = 0; axis < DIMENSION; axis++) {
            random = random * 1664525 + 1013904223;
            vectors[0][row][axis] = vectors[1][row][DIMENSION - 1 - axis] =
                (float)(random >> 8) / (1 << 23) - 1;
        }
        for (int side = 0; side < 2; side++) {
            int length = sprintf(spellings[side][row], "%s%d", side ? "𠮷" : "w", row);
            words[side][row] = (palama_word){spellings[side][row], (size_t)length};
        }
    }
    OK(palama_space_borrow(words[0], vectors[0][0], WORDS, DIMENSION, "en", &spaces[0]));
    OK(palama_space_borrow(words[1], vectors[1][0], WORDS, DIMENSION, NULL, &spaces[1]));
    OK(palama_lexicon_new(words[0], words[1], SEEDS, &seeds));
    supervised.dictionary = seeds;
    OK(palama_align(spaces[0], spaces[1], &supervised, NULL, &model));
}

static void views_point_into_the_callers_matrix(void) {
    const float *vector;
    palama_word word;
    size_t row;
    CHECK(palama_space_size(spaces[0]) == WORDS && palama_space_dimension(spaces[0]) == DIMENSION);
    CHECK(palama_space_matrix(spaces[0]) == vectors[0][0]);
    OK(palama_space_vector(spaces[1], WORD("𠮷7"), &vector));
    CHECK(vector == vectors[1][7]);
    OK(palama_space_find(spaces[0], WORD("W9"), &row));
    OK(palama_space_word(spaces[0], row, &word));
    CHECK(row == 9 && same(word, words[0][9]));
    CHECK(palama_space_find(spaces[0], WORD("absent"), &row) == PALAMA_UNKNOWN_WORD && row == 9);
    CHECK(strstr(palama_last_error(), "absent"));
    CHECK(palama_space_find(spaces[0], NULL, 0, &row) == PALAMA_UNKNOWN_WORD);
    CHECK(same(palama_space_language(spaces[0]), (palama_word){WORD("en")}) &&
          !palama_space_language(spaces[1]).text);
}

static void batches_equal_single_searches(void) {
    palama_word queries[] = {words[0][500], {WORD("absent")}, words[0][600]};
    palama_match one[K], batch[3][K], by_vector[K + 1];
    size_t found;
    OK(palama_space_neighbors(spaces[0], WORD("w600"), K, NULL, one, &found));
    OK(palama_space_neighbors_batch(spaces[0], queries, 3, K, NULL, (palama_match *)batch, 3 * K));
    OK(palama_space_search(spaces[0], vectors[0][600], 1, DIMENSION, K + 1, NULL, by_vector, K + 1));
    CHECK(found == K && !batch[1][0].word.text && !memcmp(one, batch[2], sizeof one));
    CHECK(by_vector[0].row == 600 && !memcmp(one, by_vector + 1, sizeof one));

    OK(palama_translate(model, WORD("w600"), K, &nearest, NULL, one, &found));
    OK(palama_translate_batch(model, queries, 3, K, &nearest, NULL, (palama_match *)batch, 3 * K));
    OK(palama_translate_vectors(model, vectors[0][600], 1, DIMENSION, K, &nearest, NULL, by_vector, K));
    CHECK(same(one[0].word, words[1][600]) && by_vector[0].row == 600 && batch[0][0].row == 500);
    CHECK(!batch[1][K - 1].word.text && !memcmp(one, batch[2], sizeof one));
    OK(palama_translate_batch(model, NULL, 0, K, NULL, NULL, NULL, 0));

    static palama_match all[WORDS];
    OK(palama_space_neighbors(spaces[0], WORD("w0"), WORDS, NULL, all, &found));
    CHECK(found == WORDS - 1 && !all[found].word.text);

    palama_space *indexed;
    INVALID(palama_space_approximate(spaces[0], 2.0f, NULL, &indexed));
    OK(palama_space_approximate(spaces[0], 0.99f, NULL, &indexed));
    OK(palama_space_neighbors(indexed, WORD("w0"), K, NULL, one, &found));
    CHECK(found == K && !memcmp(one, all, sizeof *one));
    palama_space_free(indexed);
}

static void unseen_words_get_a_composed_vector_or_near_spellings(void) {
    palama_space *trained;
    palama_word near[2], queries[] = {{WORD("relicensing")}};
    palama_match by_word[K], by_vector[K];
    float vector[DIMENSION];
    size_t found;
    OK(palama_space_open("subwords.plm", NULL, NULL, &trained));
    CHECK(palama_space_find(trained, WORD("relicensing"), &found) == PALAMA_UNKNOWN_WORD);
    OK(palama_space_embed(trained, WORD("relicensing"), vector, DIMENSION));
    OK(palama_space_search(trained, vector, 1, DIMENSION, K, NULL, by_vector, K));
    OK(palama_space_neighbors_batch(trained, queries, 1, K, NULL, by_word, K));
    CHECK(by_word[0].word.text && !memcmp(by_word, by_vector, sizeof by_word));
    INVALID(palama_space_embed(trained, WORD("relicensing"), vector, DIMENSION - 1));
    palama_space_free(trained);

    CHECK(palama_space_embed(spaces[0], WORD("x100"), vector, DIMENSION) == PALAMA_UNKNOWN_WORD);
    CHECK(palama_translate(model, WORD("x100"), K, NULL, NULL, by_word, &found) == PALAMA_UNKNOWN_WORD);
    CHECK(strstr(palama_last_error(), "w100"));
    OK(palama_space_near_spellings(spaces[0], WORD("w10x"), near, 2, &found));
    CHECK(found == 2 && same(near[0], words[0][10]) && same(near[1], words[0][100]));
}

static void transforms_apply_to_spaces_and_new_vectors(void) {
    palama_transform *transform;
    palama_space *processed, *mapped;
    float vector[DIMENSION], squares = 0;
    OK(palama_transform_fit(spaces[0], "center unit", NULL, &transform));
    OK(palama_space_transformed(spaces[0], transform, NULL, &processed));
    memcpy(vector, vectors[0][0], sizeof vector);
    OK(palama_transform_apply(transform, vector, 1, DIMENSION, NULL, vector, DIMENSION));
    for (int axis = 0; axis < DIMENSION; axis++)
        squares += vector[axis] * palama_space_matrix(processed)[axis];
    CHECK(fabsf(squares - 1) < 1e-5f && palama_transform_input_dimension(transform) == DIMENSION);
    INVALID(palama_transform_apply(transform, vector, 1, DIMENSION, NULL, vector, DIMENSION - 1));
    palama_transform_free(transform);

    OK(palama_alignment_transform(model, PALAMA_TARGET, &transform));
    OK(palama_alignment_space(model, PALAMA_TARGET, &mapped));
    OK(palama_transform_apply(transform, vectors[1][0], 1, DIMENSION, NULL, vector, DIMENSION));
    CHECK(fabsf(vector[0] - palama_space_matrix(mapped)[0]) < 1e-5f);
    palama_transform_free(transform);
    palama_space_free(processed);
    palama_space_free(mapped);
}

static void files_come_back_and_parts_outlive_the_whole(void) {
    palama_alignment *opened;
    palama_space *space;
    palama_lexicon *gold;
    palama_entry entry;
    palama_evaluation scores = {.struct_size = sizeof scores};
    OK(palama_alignment_save(model, "model.plm", NULL));
    OK(palama_lexicon_save(seeds, "seeds.tsv"));
    OK(palama_alignment_open("model.plm", PALAMA_MAPPED, &opened));
    OK(palama_lexicon_open("seeds.tsv", NULL, &gold));
    OK(palama_lexicon_entry(gold, 5, &entry));
    CHECK(palama_lexicon_size(gold) == SEEDS && same(entry.target, words[1][5]));
    OK(palama_evaluate(opened, gold, &nearest, NULL, &scores));
    CHECK(scores.p_at_1 == 1 && scores.mrr == 1 && scores.covered == SEEDS &&
          scores.struct_size == sizeof scores);
    CHECK(!strcmp(palama_alignment_report(opened), palama_alignment_report(model)));
    CHECK(palama_alignment_rating(opened) != PALAMA_RATING_FAILED && *palama_alignment_verdict(opened));
    OK(palama_alignment_space(opened, PALAMA_SOURCE, &space));
    palama_alignment_free(opened);
    OK(palama_space_save(space, "mapped.vec", NULL));
    palama_space_free(space);
    palama_open_options top = {.struct_size = sizeof top, .limit = 10, .language = "si"};
    OK(palama_space_open("mapped.vec", &top, NULL, &space));
    CHECK(palama_space_size(space) == 10 && same(palama_space_language(space), (palama_word){WORD("si")}));
    INVALID(palama_space_save(space, "mapped.vec", NULL));
    palama_space_free(space);
    palama_lexicon_free(gold);
}

static void known_pairs_come_first_and_the_verdict_says_what_to_expect(void) {
    palama_word known[2][SEEDS + 1] = {{{WORD("ice cream")}}, {{WORD("glace")}}};
    for (int side = 0; side < 2; side++) memcpy(&known[side][1], words[side], SEEDS * sizeof(palama_word));
    palama_lexicon *pairs;
    palama_alignment *learnt;
    palama_align_options options = supervised;
    OK(palama_lexicon_new(known[0], known[1], SEEDS + 1, &pairs));
    options.dictionary = pairs;
    OK(palama_align(spaces[0], spaces[1], &options, NULL, &learnt));

    palama_match best;
    size_t found;
    OK(palama_translate(learnt, WORD("ice cream"), 1, NULL, NULL, &best, &found));
    CHECK(found == 1 && same(best.word, known[1][0]) && best.score == 1 && best.row >= WORDS);
    OK(palama_translate(learnt, WORD("w500"), 1, NULL, NULL, &best, &found));
    CHECK(best.score < 1);

    palama_expectation expected = {.struct_size = sizeof expected};
    OK(palama_alignment_expectation(learnt, &expected));
    CHECK(expected.overall > 0 && expected.overall <= 1 && expected.known_entries == SEEDS + 1);
    INVALID(palama_alignment_expectation(NULL, &expected));

    palama_evaluation scores = {.struct_size = offsetof(palama_evaluation, p_at_1_all), .p_at_1_all = -1};
    OK(palama_evaluate(learnt, pairs, NULL, NULL, &scores));
    CHECK(scores.p_at_1 == 1 && scores.p_at_1_all == -1);
    scores.struct_size = sizeof scores;
    OK(palama_evaluate(learnt, pairs, NULL, NULL, &scores));
    CHECK(scores.p_at_1_all == SEEDS / (SEEDS + 1.0));
    palama_alignment_free(learnt);
    palama_lexicon_free(pairs);
}

static void damaged_files_are_refused(void) {
    palama_alignment *opened = model;
    CHECK(palama_alignment_open("missing.plm", PALAMA_MAPPED, &opened) == PALAMA_IO_ERROR && !opened);
    CHECK(palama_alignment_open("seeds.tsv", PALAMA_MAPPED, &opened) == PALAMA_BAD_FILE);
    FILE *file = fopen("model.plm", "r+b");
    CHECK(file && !fseek(file, 30000, SEEK_SET) && fputs("damage", file) >= 0 && !fclose(file));
    CHECK(palama_alignment_open("model.plm", PALAMA_VERIFIED, &opened) == PALAMA_BAD_FILE);
    CHECK(palama_alignment_open("model.plm", PALAMA_COPIED, &opened) == PALAMA_BAD_FILE);
    for (off_t length = 30000; length > 0; length /= 3) {
        CHECK(!truncate("model.plm", length));
        CHECK(palama_alignment_open("model.plm", PALAMA_MAPPED, &opened) == PALAMA_BAD_FILE);
    }
}

static void a_dictionary_is_inferred_through_a_pivot(void) {
    const palama_word chain[] = {{WORD("bridge")}, {WORD("puente")}, {WORD("pont")}};
    const char *files[] = {"graph/en-es.tsv", "graph/es-fr.tsv"};
    palama_lexicon *lexicon;
    palama_entry entry;
    CHECK(!mkdir("graph", 0700));
    for (int link = 0; link < 2; link++) {
        OK(palama_lexicon_new(&chain[link], &chain[link + 1], 1, &lexicon));
        OK(palama_lexicon_save(lexicon, files[link]));
        palama_lexicon_free(lexicon);
    }
    palama_infer_options options = {
        .struct_size = sizeof options, .method = "otic", .output = "inferred.tsv"};
    OK(palama_infer("graph", "en", "fr", &options, NULL, &lexicon));
    OK(palama_lexicon_entry(lexicon, 0, &entry));
    CHECK(same(entry.source, chain[0]) && same(entry.target, chain[2]) && !access("inferred.tsv", F_OK));
    palama_lexicon_free(lexicon);
    options.output = files[0];
    INVALID(palama_infer("graph", "en", "fr", &options, NULL, &lexicon));
    options.output = NULL;
    options.hide = "es-fr";
    INVALID(palama_infer("graph", "en", "fr", &options, NULL, &lexicon));
    INVALID(palama_infer("graph", "en", NULL, NULL, NULL, &lexicon));
}

static void chosen_words_are_exported(void) {
    palama_export_options options = {.struct_size = sizeof options, .k = 2, .top = 3};
    palama_lexicon *lexicon;
    OK(palama_export(model, "exported.tsv", &options, NULL));
    OK(palama_lexicon_open("exported.tsv", NULL, &lexicon));
    CHECK(palama_lexicon_size(lexicon) == 6);
    palama_lexicon_free(lexicon);
    options.format = "xliff";
    INVALID(palama_export(model, "exported.tsv", &options, NULL));
    INVALID(palama_export(NULL, "exported.tsv", NULL, NULL));
}

static void nulls_are_refused(void) {
    palama_alignment *alignment;
    palama_space *space;
    palama_transform *transform;
    palama_lexicon *lexicon;
    palama_match matches[K];
    size_t found;
    INVALID(palama_space_open(NULL, NULL, NULL, &space));
    INVALID(palama_space_open("mapped.vec", NULL, NULL, NULL));
    INVALID(palama_space_borrow(NULL, vectors[0][0], WORDS, DIMENSION, NULL, &space));
    INVALID(palama_space_borrow(words[0], NULL, WORDS, DIMENSION, NULL, &space));
    INVALID(palama_space_save(NULL, "space.plm", NULL));
    INVALID(palama_space_find(spaces[0], NULL, 2, &found));
    INVALID(palama_space_vector(spaces[0], WORD("w1"), NULL));
    INVALID(palama_space_neighbors(NULL, WORD("w1"), K, NULL, matches, &found));
    INVALID(palama_space_transformed(spaces[0], NULL, NULL, &space));
    INVALID(palama_transform_fit(spaces[0], NULL, NULL, &transform));
    INVALID(palama_lexicon_new(words[0], NULL, 1, &lexicon));
    INVALID(palama_align(spaces[0], NULL, NULL, NULL, &alignment));
    INVALID(palama_alignment_save(model, NULL, NULL));
    INVALID(palama_translate(model, WORD("w1"), K, NULL, NULL, NULL, &found));
    INVALID(palama_translate(model, WORD("w1"), K, NULL, NULL, matches, NULL));
    INVALID(palama_evaluate(model, seeds, NULL, NULL, NULL));
    CHECK(!palama_space_size(NULL) && !palama_space_matrix(NULL) && !palama_alignment_report(NULL));
    palama_space_free(NULL);
    palama_alignment_free(NULL);
    palama_transform_free(NULL);
    palama_lexicon_free(NULL);
}

static void wrong_sizes_names_and_text_are_refused(void) {
    palama_space *space;
    palama_alignment *alignment;
    palama_transform *transform;
    palama_match matches[K];
    palama_word word, latin = {WORD("caf\xe9")};
    const float not_a_number[DIMENSION] = {NAN};
    size_t found;
    INVALID(palama_space_borrow(words[0], vectors[0][0], WORDS, 0, NULL, &space));
    INVALID(palama_space_borrow(words[0], vectors[0][0], WORDS, SIZE_MAX, NULL, &space));
    INVALID(palama_space_word(spaces[0], WORDS, &word));
    INVALID(palama_space_search(spaces[0], vectors[0][0], 1, DIMENSION - 1, K, NULL, matches, K));
    INVALID(palama_space_search(spaces[0], not_a_number, 1, DIMENSION, K, NULL, matches, K));
    INVALID(palama_translate_vectors(model, vectors[0][0], 1, DIMENSION + 1, K, NULL, NULL, matches, K));
    INVALID(palama_translate_batch(model, words[0], 2, K, NULL, NULL, matches, K));
    INVALID(palama_translate(model, WORD("w1"), 0, NULL, NULL, matches, &found));
    INVALID(palama_translate(model, WORD("w1"), SIZE_MAX, NULL, NULL, matches, &found));
    INVALID(palama_alignment_space(model, 2, &space));
    INVALID(palama_alignment_open("model.plm", 3, &alignment));
    INVALID(palama_transform_fit(spaces[0], "unit polish", NULL, &transform));
    palama_align_options unknown = {.struct_size = sizeof unknown, .method = "magic"};
    INVALID(palama_align(spaces[0], spaces[1], &unknown, NULL, &alignment));
    CHECK(strstr(palama_last_error(), "vecmap"));
    CHECK(palama_space_find(spaces[0], latin.text, latin.length, &found) == PALAMA_INVALID_UTF8);
    CHECK(palama_space_borrow(&latin, vectors[0][0], 1, DIMENSION, NULL, &space) == PALAMA_INVALID_UTF8);
    CHECK(palama_translate_batch(model, &latin, 1, K, NULL, NULL, matches, K) == PALAMA_INVALID_UTF8);
}

static void options_of_a_later_version_work_until_a_new_field_is_set(void) {
    struct {
        palama_run_options known;
        size_t added;
    } later = {{.struct_size = sizeof later}, 0};
    palama_match best;
    size_t found;
    OK(palama_translate(model, WORD("w1"), 1, NULL, &later.known, &best, &found));
    later.added = 1;
    INVALID(palama_translate(model, WORD("w1"), 1, NULL, &later.known, &best, &found));
    later.known.struct_size = 0;
    INVALID(palama_translate(model, WORD("w1"), 1, NULL, &later.known, &best, &found));
}

static void options_of_the_first_release_end_before_the_steps(void) {
    palama_alignment *alignment;
    palama_align_options options = supervised;
    options.start = "auto";
    INVALID(palama_align(spaces[0], spaces[1], &options, NULL, &alignment));
    CHECK(strstr(palama_last_error(), "auto's start"));
    options.struct_size = offsetof(palama_align_options, source_steps);
    OK(palama_align(spaces[0], spaces[1], &options, NULL, &alignment));
    palama_alignment_free(alignment);
}

static void a_device_is_used_or_refused(void) {
    palama_run_options run = {.struct_size = sizeof run, .device = "cpu"};
    palama_match best;
    size_t found;
    OK(palama_translate(model, WORD("w1"), 1, NULL, &run, &best, &found));
    run.device = "abacus";
    INVALID(palama_translate(model, WORD("w1"), 1, NULL, &run, &best, &found));
    run.device = "cuda";
    CHECK(palama_translate(model, WORD("w1"), 1, NULL, &run, &best, &found) == PALAMA_DEVICE_ERROR);
}

static int count_down(const palama_event *event, void *remaining) {
    CHECK(event->note || *event->stage);
    return --*(int *)remaining <= 0;
}

static void the_callback_cancels_and_leaves_no_file(void) {
    int remaining = 2;
    palama_run_options run = {.struct_size = sizeof run, .callback = count_down, .user_data = &remaining};
    palama_alignment *alignment;
    CHECK(palama_align(spaces[0], spaces[1], NULL, &run, &alignment) == PALAMA_CANCELLED && remaining == 0);
    CHECK(palama_alignment_save(model, "cancelled.plm", &run) == PALAMA_CANCELLED &&
          access("cancelled.plm", F_OK));
    CHECK(palama_lexicon_save_with(seeds, "cancelled.tsv", &run) == PALAMA_CANCELLED);
    palama_match best[K];
    CHECK(palama_translate_batch(model, words[0], K, 1, NULL, &run, best, K) == PALAMA_CANCELLED);
    CHECK(palama_space_neighbors_batch(spaces[0], words[0], K, 1, &run, best, K) == PALAMA_CANCELLED);
}

static void *translate_everything(void *unused) {
    palama_run_options run = {.struct_size = sizeof run, .threads = 3};
    palama_match best[WORDS];
    CHECK(palama_translate_batch(model, words[0], WORDS, 1, &nearest, &run, best, WORDS) == PALAMA_OK);
    for (uint32_t row = 0; row < WORDS; row++) CHECK(best[row].row == row);
    return unused;
}

static void threads_and_a_forked_child_share_a_handle(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, translate_everything, NULL));
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        translate_everything(NULL);
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
    setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
    CHECK(palama_abi_version() == PALAMA_ABI_VERSION && *palama_version() && !*palama_last_error());
    make_languages();
    views_point_into_the_callers_matrix();
    batches_equal_single_searches();
    unseen_words_get_a_composed_vector_or_near_spellings();
    transforms_apply_to_spaces_and_new_vectors();
    files_come_back_and_parts_outlive_the_whole();
    known_pairs_come_first_and_the_verdict_says_what_to_expect();
    damaged_files_are_refused();
    a_dictionary_is_inferred_through_a_pivot();
    chosen_words_are_exported();
    nulls_are_refused();
    wrong_sizes_names_and_text_are_refused();
    options_of_a_later_version_work_until_a_new_field_is_set();
    options_of_the_first_release_end_before_the_steps();
    a_device_is_used_or_refused();
    the_callback_cancels_and_leaves_no_file();
    threads_and_a_forked_child_share_a_handle();

    palama_space_free(spaces[0]);
    palama_space_free(spaces[1]);
    palama_lexicon_free(seeds);
    translate_everything(NULL);
    palama_alignment_free(model);
    return 0;
}
