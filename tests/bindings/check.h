// Assertions for the C and C++ tests and benchmarks. They stay on in optimised builds.

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include <palama.h>

static inline void check(int holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s does not hold; last error: %s\n", file, line, condition,
                palama_last_error());
        exit(1);
    }
}

#define CHECK(condition) check(!!(condition), #condition, __FILE__, __LINE__)
// In C: a list of options and its length, as two arguments.
#define OPTIONS(...)                                                                                         \
    (palama_option[]){__VA_ARGS__}, sizeof(palama_option[]){__VA_ARGS__} / sizeof(palama_option)
#define TEXT(key, value)                                                                                     \
    { .name = key, .text = value }
#define OK(call) CHECK((call) == PALAMA_OK)

#endif
