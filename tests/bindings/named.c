// The C calls that take their options by name, used rightly and wrongly. It reads the files of run.sh.

#include <string.h>

#include "check.h"

#define INVALID(call, message)                                                                               \
    CHECK((call) == PALAMA_INVALID_ARGUMENT && strstr(palama_last_error(), message))
#define WORD(literal)                                                                                        \
    { literal, sizeof literal - 1 }

static const palama_word sources[] = {WORD("the house"), WORD("the book"), WORD("a book")};
static const palama_word targets[] = {WORD("das Haus"), WORD("das Buch"), WORD("ein Buch")};
static palama_alignment *model;

static void text_in_memory_is_learned(void) {
    OK(palama_learn(OPTIONS({.name = "source_sentences", .items = sources, .item_count = 3},
                            {.name = "target_sentences", .items = targets, .item_count = 3}),
                    NULL, &model));
    palama_data *entries;
    const palama_word words[] = {WORD("absent"), WORD("book")};
    OK(palama_entries(model, words, 2, NULL, 0, NULL, &entries));
    CHECK(palama_data_size(entries) == 2 && !palama_data_at(entries, 0) && !palama_data_at(entries, 2));
    const palama_data *entry = palama_data_at(entries, 1);
    CHECK(palama_data_text(palama_data_get(entry, "headword")).length == 4);
    CHECK(!palama_data_get(entry, "absent") && !palama_data_get(entry, NULL) &&
          !palama_data_get(NULL, "forms"));
    CHECK(!palama_data_text(entry).text && palama_data_number(entry) == 0 && palama_data_size(entry) == 0);
    palama_data_free(entries);
}

static void wrong_options_are_named(void) {
    palama_lexicon *lexicon = NULL;
    palama_data *data = NULL;
    INVALID(palama_alignment_lexicon(model, OPTIONS(TEXT("tpo", "3")), NULL, &lexicon),
            "reverse, top, words");
    INVALID(palama_alignment_lexicon(model, OPTIONS(TEXT("top", "many")), NULL, &lexicon), "`top`");
    INVALID(palama_alignment_lexicon(model, OPTIONS({.name = "top", .alignment = model}), NULL, &lexicon),
            "a model");
    INVALID(palama_alignment_lexicon(model, OPTIONS(TEXT(NULL, "3")), NULL, &lexicon), "`name`");
    INVALID(palama_alignment_lexicon(model, NULL, 1, NULL, &lexicon), "`options`");
    INVALID(palama_glossary(NULL, NULL, 0, NULL, &data), "`alignment`");
    INVALID(palama_mine(NULL, 0, NULL, &data), "`source` is needed");
    INVALID(palama_write_report(model, "same.tsv", OPTIONS(TEXT("test", "same.tsv")), NULL),
            "one of the inputs");
    INVALID(palama_lexicon_new_scored(sources, targets, (float[]){2}, 1, &lexicon), "between 0 and 1");
    CHECK(!lexicon && !data);
}

static void a_dictionary_keeps_its_parts_of_speech(void) {
    palama_lexicon *lexicon;
    OK(palama_lexicon_open("decisions.tsv", NULL, &lexicon));
    const palama_word pos = palama_lexicon_pos(lexicon, 1);
    CHECK(pos.length == 4 && !memcmp(pos.text, "noun", 4));
    CHECK(!palama_lexicon_pos(lexicon, 0).text && !palama_lexicon_pos(lexicon, 2).text);
    CHECK(!palama_lexicon_pos(NULL, 0).text);
    palama_lexicon_free(lexicon);
}

static void a_shortlist_outlives_its_model(void) {
    palama_shortlist *shortlist;
    OK(palama_shortlist_new(model, OPTIONS(TEXT("k", "1"), TEXT("always", "0")), NULL, &shortlist));
    palama_alignment_free(model);
    uint32_t ids[4], far = 99;
    size_t found;
    OK(palama_shortlist_of_text(shortlist, "Book!", 5, ids, palama_shortlist_size(shortlist), &found));
    CHECK(found == 1 && !memcmp(palama_shortlist_token(shortlist, ids[0]).text, "buch", 4));
    INVALID(palama_shortlist_of_text(shortlist, "book", 4, ids, 0, &found), "room");
    INVALID(palama_shortlist_of_ids(shortlist, &far, 1, ids, 4, &found), "no source token");
    CHECK(!palama_shortlist_token(shortlist, far).text);
    palama_shortlist_free(shortlist);
}

int main(void) {
    text_in_memory_is_learned();
    wrong_options_are_named();
    a_dictionary_keeps_its_parts_of_speech();
    a_shortlist_outlives_its_model();
    return 0;
}
