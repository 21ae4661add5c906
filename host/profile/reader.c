#include "host/profile/reader.h"

#include "host/base/settings.h"
#include "host/driver/rtl_builder.h"

#include <errno.h>
#include <iconv.h>
#include <ini.h>

static int take_counter(void *context, const char *section, const char *key, const char *value) {
    struct hd_counter_names *names = context;
    char *meaning;
    unsigned long number = strtoul(value, &meaning, 0);
    if (strcmp(section, "counter") == 0 && number < HD_MAX_COUNTERS) {
        snprintf(names->name[number], sizeof *names->name, "%s", key);
        snprintf(names->meaning[number], sizeof *names->meaning, "%s",
                 meaning + strspn(meaning, ", "));
    }
    return true;
}

bool hd_read_counter_names(struct hd_counter_names *names, struct hd_error *error) {
    char *source = hd_source_folder(),
         *path = source ? hd_format("%s/hw/machine.ini", source) : NULL;
    memset(names, 0, sizeof *names);
    bool read = path && ini_parse(path, take_counter, names) == 0;
    if (!read)
        hd_error_format(error, "cannot read the counters' names from %s", path ? path : "a file");
    free(path);
    free(source);
    return read;
}

bool hd_counts_cycles(const char *name) {
    return strcmp(name, "instructions") == 0 || strncmp(name, "stall_", strlen("stall_")) == 0;
}

/* ---- Records ---- */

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
    reader->file = path ? fopen(path, "re") : NULL;
    if (!reader->file)
        hd_error_format(error, "cannot read the records in %s: %s", folder, strerror(errno));
    free(path);
    return reader->file != NULL;
}

void hd_reader_close(struct hd_reader *reader) {
    for (struct hd_loaded_binary *loaded = reader->binaries, *next; loaded; loaded = next) {
        next = loaded->next;
        hd_binary_drop(loaded->binary);
        free(loaded);
    }
    free(reader->payload);
    fclose(reader->file);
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

bool hd_reader_next(struct hd_reader *reader) {
    free(reader->payload);
    reader->payload = NULL;
    if (fread(&reader->header, sizeof reader->header, 1, reader->file) != 1 ||
        !(reader->payload = malloc(reader->header.size)) ||
        fread(reader->payload, reader->header.size, 1, reader->file) != 1)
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

/* ---- JSON ---- */

cJSON *hd_json_text(const char *text, size_t size) {
    static const char replacement[] = "\xef\xbf\xbd";
    static iconv_t validator;
    if (!validator)
        validator = iconv_open("UTF-8", "UTF-8");
    size_t room = size * strlen(replacement);
    char *valid = calloc(room + 1, 1), *in = (char *)text, *out = valid;
    while (valid && size && iconv(validator, &in, &size, &out, &room) == (size_t)-1) {
        out = stpcpy(out, replacement);
        room -= strlen(replacement);
        in++, size--;
    }
    cJSON *string = cJSON_CreateString(valid ? valid : "");
    free(valid);
    return string;
}

void hd_json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, hd_json_text(text, strlen(text)));
}

double hd_json_number(const cJSON *object, const char *key) {
    const cJSON *member = cJSON_GetObjectItem(object, key);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

void hd_json_add_to(cJSON *object, const char *key, double amount) {
    cJSON *sum = cJSON_GetObjectItemCaseSensitive(object, key);
    if (sum)
        cJSON_SetNumberHelper(sum, sum->valuedouble + amount);
    else
        cJSON_AddNumberToObject(object, key, amount);
}

static bool is_profile(const cJSON *profile) {
    const cJSON *kernels = cJSON_GetObjectItem(profile, "kernels"), *kernel;
    if (hd_json_number(profile, "version") != HD_PROFILE_VERSION || !cJSON_IsArray(kernels))
        return false;
    cJSON_ArrayForEach(kernel, kernels) {
        if (!cJSON_IsString(cJSON_GetObjectItem(kernel, "name")) ||
            !cJSON_IsNumber(cJSON_GetObjectItem(kernel, "cycles")))
            return false;
    }
    return true;
}

cJSON *hd_load_profile(const char *path, struct hd_error *error) {
    struct hd_bytes file;
    errno = EFBIG;
    if (!hd_read_file(path, &file))
        return hd_error_format(error, "cannot read %s: %s", path, strerror(errno)), NULL;
    cJSON *profile = cJSON_Parse((const char *)file.data);
    free(file.data);
    if (is_profile(profile))
        return profile;
    cJSON_Delete(profile);
    hd_error_format(error,
                    "%s is not a profile of version %d; `heddle run --profile FILE.json` makes one",
                    path, HD_PROFILE_VERSION);
    return NULL;
}
