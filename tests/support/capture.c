#include "tests/support/capture.h"

#include "tests/support/check.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static char *read_and_close(FILE *file) {
    struct stat status;
    REQUIRE(fstat(fileno(file), &status) == 0, "fstat: %s", strerror(errno));
    char *text = check_calloc((size_t)status.st_size + 1, 1);
    REQUIRE(pread(fileno(file), text, (size_t)status.st_size, 0) == status.st_size, "short read");
    fclose(file);
    return text;
}

struct capture capture_begin(int descriptor) {
    fflush(NULL);
    struct capture capture = {descriptor, dup(descriptor), tmpfile()};
    REQUIRE(capture.original >= 0 && capture.file && dup2(fileno(capture.file), descriptor) >= 0,
            "cannot capture descriptor %d: %s", descriptor, strerror(errno));
    return capture;
}

char *capture_end(struct capture capture) {
    fflush(NULL);
    dup2(capture.original, capture.descriptor);
    close(capture.original);
    return read_and_close(capture.file);
}

char *read_text_file(const char *path) {
    FILE *file = fopen(path, "r");
    REQUIRE(file, "cannot read %s: %s", path, strerror(errno));
    return read_and_close(file);
}

void write_text_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    REQUIRE(file, "cannot create %s: %s", path, strerror(errno));
    bool written = fputs(text, file) >= 0;
    REQUIRE(fclose(file) == 0 && written, "cannot write %s: %s", path, strerror(errno));
}
