// Aligns two sets of vectors, shows the progress, and stops cleanly on Ctrl-C.
//
//   cc align.c $(pkg-config --cflags --libs palama) -o align
//   ./align en.vec.gz fr.vec.gz en-fr.plm

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include <palama.h>

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number) { interrupted = signal_number; }

static int show(const palama_event *event, void *stream) {
    if (event->note) {
        fprintf(stream, "\r%-60s\n", event->note);
    } else {
        fprintf(stream, "\r%-40s%20" PRIu64, event->stage, event->done);
    }
    return interrupted;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s SOURCE TARGET OUT.plm\n", argv[0]);
        return 2;
    }
    signal(SIGINT, interrupt);
    palama_run_options run = {.struct_size = sizeof run, .callback = show, .user_data = stderr};
    palama_space *source = NULL, *target = NULL;
    palama_alignment *model = NULL;

    palama_status status = palama_space_open(argv[1], NULL, &run, &source);
    if (status == PALAMA_OK) status = palama_space_open(argv[2], NULL, &run, &target);
    if (status == PALAMA_OK) status = palama_align(source, target, NULL, &run, &model);
    if (status == PALAMA_OK) status = palama_alignment_save(model, argv[3], &run);
    fprintf(stderr, "\n%s\n", status == PALAMA_OK ? palama_alignment_verdict(model) : palama_last_error());

    palama_alignment_free(model);
    palama_space_free(target);
    palama_space_free(source);
    return status == PALAMA_OK ? 0 : 1;
}
