// What a server asks of a store: quick look-ups, shared pages, and many threads for a long time.
// Usage: serve STORE.plm look-up|share|soak

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

enum {
    LOOK_UPS = 1 << 22,
    BLOCK = 1024,
    PROCESSES = 10,
    THREADS = 64,
    SOAK_SECONDS = 60,
    QUERIES = 256,
    K = 10
};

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

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median block, which other processes have not interrupted.
// Words are drawn by Zipf's law, as in text, or evenly, which defeats the caches.
static void look_up(int evenly) {
    static char words[LOOK_UPS][16];
    double size = (double)palama_space_size(space);
    for (size_t i = 0; i < LOOK_UPS; i++) {
        double chance = rand() / (RAND_MAX + 1.0);
        sprintf(words[i], "word%d", (int)(evenly ? size * chance : pow(size, chance) - 1));
    }
    double times[LOOK_UPS / BLOCK];
    for (size_t i = 0; i < LOOK_UPS; i += BLOCK) {
        const float *vector;
        double started = now();
        for (size_t j = i; j < i + BLOCK; j++)
            OK(palama_space_vector(space, words[j], strlen(words[j]), &vector));
        times[i / BLOCK] = 1e9 * (now() - started) / BLOCK;
    }
    qsort(times, LOOK_UPS / BLOCK, sizeof *times, ascending);
    printf("C look-up, %s: %.0f ns\n", evenly ? "evenly" : "Zipf", times[LOOK_UPS / BLOCK / 2]);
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
    for (int evenly = 0; evenly < 2 && !strcmp(argv[2], "look-up"); evenly++) look_up(evenly);
    if (!strcmp(argv[2], "share")) share(argv[1]);
    if (!strcmp(argv[2], "soak")) soak();
    palama_space_free(space);
    return 0;
}
