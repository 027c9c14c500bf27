// What a server asks of a store: quick look-ups, shared pages, and many threads for a long time.
// Usage: serve STORE.plm look-up|share|soak

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

enum { LOOK_UPS = 1 << 22, PROCESSES = 10, THREADS = 64, SOAK_SECONDS = 60, QUERIES = 256, K = 10 };

static palama_space *space;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// A line of this process's memory statistics, in MB.
static double megabytes(const char *format) {
    char line[256];
    double kilobytes = 0;
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    CHECK(file);
    while (fgets(line, sizeof line, file) && sscanf(line, format, &kilobytes) != 1) continue;
    fclose(file);
    return kilobytes / 1024;
}

// The words are drawn evenly from the whole vocabulary, which is harder on the caches than real text.
static void look_up(void) {
    static char words[LOOK_UPS][16];
    for (size_t i = 0; i < LOOK_UPS; i++) sprintf(words[i], "word%d", rand() % (int)palama_space_size(space));
    for (int warm = 0; warm < 2; warm++) {
        const float *vector;
        double started = now();
        for (size_t i = 0; i < LOOK_UPS; i++)
            OK(palama_space_vector(space, words[i], strlen(words[i]), &vector));
        if (warm) printf("C look-up: %.0f ns\n", 1e9 * (now() - started) / LOOK_UPS);
    }
}

// Each process opens the store for itself and reads all of it.
static void share(const char *path) {
    palama_open_options all = {.struct_size = sizeof all, .access = PALAMA_VERIFIED};
    for (int process = 0; process < PROCESSES; process++) {
        if (fork() > 0) continue;
        OK(palama_space_open(path, &all, NULL, &space));
        sleep(3);
        if (process == 0) {
            printf("one of %d processes: %.0f MB resident, %.0f MB its share, %.1f MB its own\n", PROCESSES,
                   megabytes("Rss: %lf"), megabytes("Pss: %lf"), megabytes("Anonymous: %lf"));
        }
        sleep(2);
        exit(0);
    }
    for (int status; wait(&status) > 0;) CHECK(status == 0);
}

static palama_word queries[QUERIES];
static palama_match expected[QUERIES][K];
static atomic_long answered;
static atomic_bool stopping;

static void *ask(void *unused) {
    while (!stopping) {
        long query = answered++ % QUERIES;
        palama_match matches[K];
        size_t found;
        OK(palama_space_neighbors(space, queries[query].text, queries[query].length, K, NULL, matches,
                                  &found));
        CHECK(!memcmp(matches, expected[query], sizeof matches));
    }
    return unused;
}

static void soak(void) {
    for (size_t row = 0; row < QUERIES; row++) OK(palama_space_word(space, row, &queries[row]));
    OK(palama_space_neighbors_batch(space, queries, QUERIES, K, NULL, (palama_match *)expected, QUERIES * K));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, ask, NULL));
    printf("%d threads, MB of their own every 10 s:", THREADS);
    for (int second = 0; second < SOAK_SECONDS; second += 10) {
        sleep(10);
        printf(" %.1f", megabytes("Anonymous: %lf"));
    }
    stopping = 1;
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
    printf("; %ld answers, all right\n", answered);
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    OK(palama_space_open(argv[1], NULL, NULL, &space));
    if (!strcmp(argv[2], "look-up")) look_up();
    if (!strcmp(argv[2], "share")) share(argv[1]);
    if (!strcmp(argv[2], "soak")) soak();
    palama_space_free(space);
    return 0;
}
