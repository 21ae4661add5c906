/* The options of clBuildProgram. */
#include "tests/deep/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    compiler_reads_options(text);
    free(text);
    return 0;
}
