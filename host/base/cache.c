#include "host/base/cache.h"

#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Entries spread over 256 folders, so that keeping to the limit takes one short scan. */
enum { FOLDER_BYTES = 1 << 20, KEY_DIGITS = 32 };

/* The output and the log follow. Another layout needs another folder than v1. */
struct entry_header {
    uint64_t checksum, output_size;
};

char *hd_cache_path(const char *name) {
    char *folder = hd_cache_folder();
    char *path = folder ? hd_format("%s/%s", folder, name) : NULL;
    free(folder);
    return path;
}

static char *entry_path(XXH128_hash_t key) {
    char name[sizeof "v1/00/" + KEY_DIGITS];
    snprintf(name, sizeof name, "v1/%02x/%016" PRIx64 "%016" PRIx64, (unsigned)(key.high64 >> 56),
             key.high64, key.low64);
    return hd_cache_path(name);
}

static uint64_t checksum(XXH128_hash_t key, struct hd_bytes output, struct hd_bytes log) {
    return XXH3_64bits_withSeed(log.data, log.size,
                                XXH3_64bits_withSeed(output.data, output.size, key.low64));
}

static bool unpack(XXH128_hash_t key, struct hd_bytes entry, struct hd_bytes *output,
                   struct hd_bytes *log) {
    struct entry_header header;
    if (entry.size < sizeof header)
        return false;
    memcpy(&header, entry.data, sizeof header);
    if (!hd_within(sizeof header, header.output_size, entry.size))
        return false;
    struct hd_bytes first = {entry.data + sizeof header, header.output_size};
    struct hd_bytes second = {first.data + first.size, entry.size - sizeof header - first.size};
    if (header.checksum != checksum(key, first, second) ||
        !hd_copy_bytes(output, first.data, first.size))
        return false;
    if (hd_copy_bytes(log, second.data, second.size))
        return true;
    free(output->data);
    *output = (struct hd_bytes){0};
    return false;
}

bool hd_cache_load(XXH128_hash_t key, struct hd_bytes *output, struct hd_bytes *log) {
    char *path = entry_path(key);
    struct hd_bytes entry = {0};
    bool hit = path && hd_read_file(path, &entry) && unpack(key, entry, output, log);
    if (hit)
        utimensat(AT_FDCWD, path, NULL, 0);
    free(entry.data);
    free(path);
    return hit;
}

/* Removes the entry that was used longest ago if the folder is too full. */
static bool remove_oldest(DIR *folder, int descriptor, const char *keep) {
    char oldest[sizeof((struct dirent *)NULL)->d_name] = "";
    time_t oldest_time = 0;
    off_t total = 0;
    rewinddir(folder);
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (strspn(entry->d_name, "0123456789abcdef") != KEY_DIGITS ||
            fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        total += status.st_size;
        if (strcmp(entry->d_name, keep) != 0 && (!*oldest || status.st_mtime < oldest_time)) {
            snprintf(oldest, sizeof oldest, "%s", entry->d_name);
            oldest_time = status.st_mtime;
        }
    }
    return total > FOLDER_BYTES && *oldest && unlinkat(descriptor, oldest, 0) == 0;
}

static void trim_around(char *path) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    DIR *folder = opendir(path);
    if (!folder)
        return;
    int descriptor = dirfd(folder);
    while (descriptor >= 0 && remove_oldest(folder, descriptor, slash + 1)) {
    }
    closedir(folder);
}

void hd_cache_store(XXH128_hash_t key, struct hd_bytes output, struct hd_bytes log) {
    char *path = entry_path(key);
    char *temporary = path ? hd_format("%s.XXXXXX", path) : NULL;
    int file = temporary && hd_make_parents(path) ? mkostemp(temporary, O_CLOEXEC) : -1;
    if (file >= 0) {
        struct entry_header header = {checksum(key, output, log), output.size};
        bool whole = hd_write_all(file, &header, sizeof header) &&
                     hd_write_all(file, output.data, output.size) &&
                     hd_write_all(file, log.data, log.size);
        if (close(file) == 0 && whole && rename(temporary, path) == 0)
            trim_around(path);
        else
            unlink(temporary);
    }
    free(temporary);
    free(path);
}
