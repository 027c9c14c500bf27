// A program with a SIGBUS handler of its own, which loads a plug-in that holds palama and unloads it.
// Usage: host PLUGIN MODEL. It prints "handled" once, and dies of its own fault.

#define _XOPEN_SOURCE 700

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <palama.h>

static void handle(int number) {
    static volatile sig_atomic_t calls;
    if (number != SIGBUS || calls++ || write(STDOUT_FILENO, "handled\n", 8) != 8) _exit(1);
}

int main(int count, char **arguments) {
    const struct sigaction once = {.sa_handler = handle, .sa_flags = (int)SA_RESETHAND};
    void *plugin = count == 3 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (!plugin || sigaction(SIGBUS, &once, NULL)) return 1;

    palama_status (*open_model)(const char *, uint32_t, palama_alignment **);
    palama_alignment *model;
    *(void **)&open_model = dlsym(plugin, "palama_alignment_open");
    if (open_model(arguments[2], PALAMA_MAPPED, &model) != PALAMA_OK || dlclose(plugin)) return 1;

    const volatile char *past_the_end = mmap(NULL, 1, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);
    return *past_the_end;
}
