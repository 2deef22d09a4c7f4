/* Stands in for libFuzzer in an ordinary build: runs a target once on each file that is named. */
#include "tests/fuzz/harness.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    stored_one_in = 1;
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) err = NULL;
        g_autofree char *bytes = NULL;
        size_t size;
        fprintf(stderr, "%s\n", argv[i]);
        if (!g_file_get_contents(argv[i], &bytes, &size, &err))
            g_error("%s", err->message);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
    }
    return argc < 2;
}
