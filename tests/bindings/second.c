// Linked into an example, this makes it call the library of second.rs too.

#include <stdbool.h>

#include "check.h"

bool second_catches_its_panic(void);

__attribute__((constructor)) static void call_second(void) { CHECK(second_catches_its_panic()); }
