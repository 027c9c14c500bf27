// A look-up allocates nothing. Built with AddressSanitizer, whose hook sees every allocation.

#include "check.h"

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));

static size_t allocated;

static void on_malloc(const volatile void *block, size_t size) { allocated += block ? size : 0; }

static void on_free(const volatile void *block) { (void)block; }

int main(void) {
    const palama_word words[] = {{"house", 5}, {"Été", 5}};
    const float values[] = {1, 2}, *vector;
    palama_space *space;
    CHECK(__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free));
    OK(palama_space_borrow(words, values, 2, 1, NULL, &space));
    CHECK(allocated > 0);

    allocated = 0;
    OK(palama_space_vector(space, "house", 5, &vector));
    OK(palama_space_vector(space, "Été", 5, &vector));
    CHECK(palama_space_vector(space, "absent", 6, &vector) == PALAMA_UNKNOWN_WORD);
    CHECK(allocated == 0);
    palama_space_free(space);
    return 0;
}
