#include "host/tools/profiler/reader.h"

#include "host/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct hd_loaded_binary {
    struct hd_loaded_binary *next;
    uint64_t hash;
    struct hd_binary *binary;
};

bool hd_reader_open(struct hd_reader *reader, const char *folder, struct hd_error *error) {
    *reader = (struct hd_reader){.folder = folder};
    if (!hd_read_counter_names(&reader->names, error))
        return false;
    char *path = hd_format(HD_RECORDS_FILE, folder);
    reader->records = path ? fopen(path, "re") : NULL;
    free(path);
    if (reader->records && (reader->files = opendir(folder)))
        return true;
    hd_error_format(error, "cannot read the records in %s: %s", folder, strerror(errno));
    if (reader->records)
        fclose(reader->records);
    return false;
}

void hd_reader_rewind(struct hd_reader *reader) {
    clearerr(reader->records);
    fseek(reader->records, 0, SEEK_SET);
    rewinddir(reader->files);
}

void hd_reader_close(struct hd_reader *reader) {
    for (struct hd_loaded_binary *loaded = reader->binaries, *next; loaded; loaded = next) {
        next = loaded->next;
        hd_binary_drop(loaded->binary);
        free(loaded);
    }
    free(reader->payload);
    fclose(reader->records);
    closedir(reader->files);
}

static const struct hd_binary *load_binary(struct hd_reader *reader, uint64_t hash) {
    struct hd_loaded_binary *loaded = reader->binaries;
    while (loaded && loaded->hash != hash)
        loaded = loaded->next;
    if (loaded || !(loaded = malloc(sizeof *loaded)))
        return loaded ? loaded->binary : NULL;
    char *path = hd_format(HD_BINARY_FILE, reader->folder, hash);
    struct hd_bytes file = {0};
    *loaded = (struct hd_loaded_binary){reader->binaries, hash, NULL};
    if (path && hd_read_file(path, &file))
        loaded->binary = hd_binary_parse(file.data, file.size, &(struct hd_error){0});
    reader->binaries = loaded;
    free(file.data);
    free(path);
    return loaded->binary;
}

static bool read_record(struct hd_reader *reader, FILE *file) {
    free(reader->payload);
    reader->payload = NULL;
    return !feof(file) && fread(&reader->header, sizeof reader->header, 1, file) == 1 &&
           (reader->payload = malloc(reader->header.size)) &&
           fread(reader->payload, reader->header.size, 1, file) == 1;
}

static bool read_unfinished(struct hd_reader *reader) {
    bool found = false;
    for (struct dirent *entry; !found && (entry = readdir(reader->files));) {
        if (strncmp(entry->d_name, HD_RUNNING_PREFIX, strlen(HD_RUNNING_PREFIX)) != 0)
            continue;
        char *path = hd_format("%s/%s", reader->folder, entry->d_name);
        FILE *file = path ? fopen(path, "re") : NULL;
        found = file && read_record(reader, file);
        if (file)
            fclose(file);
        free(path);
    }
    return found;
}

bool hd_reader_next(struct hd_reader *reader) {
    if (!read_record(reader, reader->records) && !read_unfinished(reader))
        return false;
    if (reader->header.kind == HD_RECORD_TRANSFER)
        return true;
    const struct hd_launch_identity *identity = reader->payload;
    const struct hd_binary *binary = load_binary(reader, identity->binary_hash);
    if (!binary || identity->kernel_index >= binary->kernels_count)
        return false;
    reader->launch =
        (struct hd_launch){.binary = binary, .kernel = &binary->kernels[identity->kernel_index]};
    return true;
}

struct hd_steps hd_steps_of(const struct hd_reader *reader) {
    if (reader->header.kind != HD_RECORD_STEPS)
        return (struct hd_steps){NULL, NULL};
    const struct hd_launch_identity *identity = reader->payload;
    const struct hd_step *first = (const struct hd_step *)(identity + 1);
    return (struct hd_steps){first,
                             first + (reader->header.size - sizeof *identity) / sizeof *first};
}

const char *hd_stall_name(const struct hd_reader *reader, unsigned counter) {
    const char *name = reader->names.name[counter], *underscore = strchr(name, '_');
    return counter == HD_COUNTER_INSTRUCTIONS ? "" : underscore ? underscore + 1 : name;
}
