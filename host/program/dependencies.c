#include "host/program/dependencies.h"

#include "hw/abi/binary.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { PATH_OFFSET = 1 + HD_DEPENDENCY_DIGITS };

/* Takes the first record off `rest`, or returns NULL at the list's end. */
static const char *next_record(struct hd_bytes *rest) {
    const char *record = (const char *)rest->data;
    size_t length = rest->size ? strnlen(record, rest->size) : 0;
    if (length < PATH_OFFSET || length == rest->size || *record < HD_DEPENDENCY_ABSENT ||
        *record > HD_DEPENDENCY_UNREPEATABLE)
        return NULL;
    *rest = (struct hd_bytes){rest->data + length + 1, rest->size - length - 1};
    return record;
}

static bool has_contents(const char *path, const char *digits) {
    char hash[HD_DEPENDENCY_DIGITS + 1] = "";
    memcpy(hash, digits, HD_DEPENDENCY_DIGITS);
    struct hd_bytes file = {0};
    bool same =
        hd_read_file(path, &file) && XXH3_64bits(file.data, file.size) == strtoull(hash, NULL, 16);
    free(file.data);
    return same;
}

static bool holds(const char *record) {
    const char *path = record + PATH_OFFSET;
    struct stat status;
    if (stat(path, &status) != 0)
        return *record == HD_DEPENDENCY_ABSENT;
    if (S_ISDIR(status.st_mode))
        return *record == HD_DEPENDENCY_FOLDER;
    return *record == HD_DEPENDENCY_FILE && S_ISREG(status.st_mode) &&
           has_contents(path, record + 1);
}

struct hd_bytes hd_after_dependencies(struct hd_bytes output) {
    while (next_record(&output)) {
    }
    return output;
}

bool hd_dependencies_hold(struct hd_bytes output) {
    for (const char *record; (record = next_record(&output));)
        if (!holds(record))
            return false;
    return true;
}
