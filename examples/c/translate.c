// Prints the best translation of each word.
//
//   cc translate.c $(pkg-config --cflags --libs palama) -o translate
//   ./translate en-fr.plm house water

#include <stdio.h>
#include <string.h>

#include <palama.h>

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: %s MODEL WORD...\n", argv[0]);
        return 2;
    }
    palama_alignment *model;
    if (palama_alignment_open(argv[1], PALAMA_MAPPED, &model) != PALAMA_OK) {
        fprintf(stderr, "%s\n", palama_last_error());
        return 1;
    }
    int translated = 0;
    for (int i = 2; i < argc; i++) {
        palama_match best;
        size_t found;
        if (palama_translate(model, argv[i], strlen(argv[i]), 1, NULL, NULL, &best, &found) == PALAMA_OK) {
            printf("%s\t%.*s\t%.4f\n", argv[i], (int)best.word.length, best.word.text, best.score);
            translated++;
        } else {
            fprintf(stderr, "%s\n", palama_last_error());
        }
    }
    palama_alignment_free(model);
    return translated > 0 ? 0 : 1;
}
