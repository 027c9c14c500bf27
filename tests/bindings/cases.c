// Answers the cases on standard input through the C interface; cases.sh describes them.

#include <string.h>

#include "check.h"

enum { MAX_K = 16 };

static void print(const char *word, palama_status status, const palama_match *matches, size_t found) {
    if (status == PALAMA_UNKNOWN_WORD) return;
    OK(status);
    for (size_t i = 0; i < found; i++) {
        printf("%s\t%.*s\t%.4f\n", word, (int)matches[i].word.length, matches[i].word.text, matches[i].score);
    }
}

static uint32_t side_named(const char *name) {
    return strcmp(name, "source") ? PALAMA_TARGET : PALAMA_SOURCE;
}

static palama_space *spaces[2];
static palama_lexicon *dictionary;

static void close_inputs(void) {
    palama_lexicon_free(dictionary);
    palama_space_free(spaces[0]);
    palama_space_free(spaces[1]);
}

static palama_alignment *model;
static const palama_run_options one_thread = {.struct_size = sizeof one_thread, .threads = 1};

static void print_text(const palama_data *record, const char *key, char end) {
    const palama_word text = palama_data_text(palama_data_get(record, key));
    CHECK(text.text);
    printf("%.*s%c", (int)text.length, text.text, end);
}

static const palama_data *first_of(const palama_data *record, const char *key) {
    return palama_data_at(palama_data_get(record, key), 0);
}

/// The cases that have one or two names, and that make something.
static int make(const char *action, const char *first, const char *second) {
    const palama_word both[] = {{first, strlen(first)}, {second, strlen(second)}};
    palama_alignment *made = NULL;
    palama_transform *transform = NULL;
    palama_space *space = NULL;
    palama_lexicon *lexicon = NULL;
    palama_data *data = NULL;
    if (!strcmp(action, "process")) {
        OK(palama_transform_fit(spaces[0], first, NULL, &transform));
        OK(palama_transform_save(transform, second, NULL));
    } else if (!strcmp(action, "clean")) {
        OK(palama_clean(&first, 1, second, OPTIONS(TEXT("script", "latin")), NULL, &data));
    } else if (!strcmp(action, "train")) {
        OK(palama_train(&first, 1, OPTIONS(TEXT("dimension", "16"), TEXT("min_count", "1")), &one_thread,
                        &space));
        OK(palama_space_save(space, second, NULL));
    } else if (!strcmp(action, "learn")) {
        OK(palama_learn(OPTIONS({.name = "parallel", .items = both, .item_count = 2}), &one_thread, &made));
        puts((const char *[]){"failed", "doubtful", "good"}[palama_alignment_rating(made)]);
    } else if (!strcmp(action, "revise")) {
        OK(palama_lexicon_open(first, NULL, &lexicon));
        OK(palama_revise(model, lexicon, NULL, 0, NULL, &made));
    } else if (!strcmp(action, "lexicon")) {
        OK(palama_alignment_lexicon(model, OPTIONS(TEXT("top", first)), NULL, &lexicon));
        OK(palama_lexicon_save(lexicon, second));
    } else if (!strcmp(action, "export")) {
        const palama_option best = TEXT("best", first);
        const palama_export_options options = {.struct_size = sizeof options, .more = &best, .more_count = 1};
        OK(palama_export(model, second, &options, NULL));
    } else if (!strcmp(action, "pages")) {
        OK(palama_write_report(model, first, NULL, 0, NULL));
        OK(palama_write_review(model, second, OPTIONS(TEXT("questions", "20")), NULL));
    } else {
        return 0;
    }
    if (made) {
        palama_alignment_free(model);
        model = made;
    }
    palama_transform_free(transform);
    palama_space_free(space);
    palama_lexicon_free(lexicon);
    palama_data_free(data);
    return 1;
}

/// Those that print something.
static void ask(const char *action, const char *first, const char *second) {
    const palama_word both[] = {{first, strlen(first)}, {second, strlen(second)}};
    const palama_option helper = {.name = "model", .alignment = model};
    palama_match matches[2];
    palama_data *data = NULL;
    if (!strcmp(action, "origin")) {
        palama_origin origin = PALAMA_GUESSED;
        const palama_translate_options how = {.struct_size = sizeof how, .origins = &origin};
        OK(palama_translate_batch(model, both, 1, 1, &how, NULL, matches, 1));
        puts((const char *[]){"found", "known", "guessed"}[origin]);
    } else if (!strcmp(action, "through")) {
        palama_alignment *onward;
        OK(palama_alignment_open(first, PALAMA_MAPPED, &onward));
        print(second, palama_translate_through(model, onward, &both[1], 1, 2, NULL, NULL, matches, 2),
              matches, 2);
        palama_alignment_free(onward);
    } else if (!strcmp(action, "entry")) {
        OK(palama_entries(model, both, 1, NULL, 0, NULL, &data));
        const palama_data *entry = palama_data_at(data, 0), *best = first_of(entry, "translations");
        print_text(entry, "headword", '\t');
        print_text(first_of(entry, "forms"), "word", '\t');
        print_text(best, "headword", '\t');
        if (palama_data_get(best, "pos")) {
            print_text(best, "pos", '\t');
        } else {
            putchar('\t');
        }
        print_text(palama_data_get(best, "example"), "source", '\n');
    } else if (!strcmp(action, "mine")) {
        OK(palama_mine(OPTIONS(helper, TEXT("source", first), TEXT("target", second), TEXT("output", "-"),
                               TEXT("line_numbers", "true")),
                       NULL, &data));
    } else {
        CHECK(!strcmp(action, "links"));
        OK(palama_align_words(OPTIONS(helper, {.name = "parallel", .items = both, .item_count = 2}), NULL,
                              &data));
        for (size_t pair = 0; pair < palama_data_size(data); pair++) {
            const palama_data *link;
            for (size_t i = 0; (link = palama_data_at(palama_data_at(data, pair), i)); i++) {
                printf("%g-%g ", palama_data_number(palama_data_at(link, 0)),
                       palama_data_number(palama_data_at(link, 1)));
            }
            puts("");
        }
    }
    palama_data_free(data);
}

int main(void) {
    // The library writes to standard output too.
    setvbuf(stdout, NULL, _IOLBF, 0);
    char line[256], side[64], name[64], word[64], source[64], target[64];
    while (fgets(line, sizeof line, stdin)) {
        palama_translate_options how = {.struct_size = sizeof how, .retrieval = name};
        palama_match matches[MAX_K];
        size_t number, found = 0;
        if (sscanf(line, "open %63s %63s %63s", source, target, name) == 3) {
            close_inputs();
            OK(palama_space_open(source, NULL, NULL, &spaces[0]));
            OK(palama_space_open(target, NULL, NULL, &spaces[1]));
            OK(palama_lexicon_open(name, NULL, &dictionary));
        } else if (sscanf(line, "align %63s %zu %63s %63s %63s", name, &number, word, source, target) == 5) {
            palama_align_options options = {.struct_size = sizeof options,
                                            .method = name,
                                            .dictionary = dictionary,
                                            .seed = number,
                                            .no_self_learning = 1,
                                            .keep_failed = 1,
                                            .source_steps = source,
                                            .target_steps = target,
                                            .effort = word};
            palama_alignment_free(model);
            OK(palama_align(spaces[0], spaces[1], &options, NULL, &model));
            puts(palama_alignment_report(model));
        } else if (sscanf(line, "translate %63s %63s %zu %63s", side, name, &number, word) == 4) {
            how.from = side_named(side);
            palama_status status =
                palama_translate(model, word, strlen(word), number, &how, NULL, matches, &found);
            print(word, status, matches, found);
        } else if (sscanf(line, "neighbors %63s %zu %63s", side, &number, word) == 3) {
            palama_status status = palama_space_neighbors(spaces[side_named(side)], word, strlen(word),
                                                          number, NULL, matches, &found);
            print(word, status, matches, found);
        } else if (sscanf(line, "evaluate %63s %63s", side, name) == 2) {
            how.from = side_named(side);
            palama_evaluation got = {.struct_size = sizeof got};
            OK(palama_evaluate(model, dictionary, &how, NULL, &got));
            printf("%.6f\t%.6f\t%.6f\t%.6f\t%.6f\n", got.p_at_1, got.p_at_5, got.p_at_10, got.mrr,
                   got.coverage);
        } else {
            *target = 0;
            CHECK(sscanf(line, "%63s %63s %63s", name, source, target) >= 2);
            if (!make(name, source, target)) ask(name, source, target);
        }
    }
    palama_alignment_free(model);
    close_inputs();
    return 0;
}
