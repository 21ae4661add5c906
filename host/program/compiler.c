#include "host/program/compiler.h"

#include "host/base/cache.h"
#include "host/base/child.h"
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/base/text.h"
#include "host/program/dependencies.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIXED_ARGUMENTS = 32, ARGUMENTS_PER_FILE = 3 };

struct command_line {
    struct hd_child_argument *arguments;
    size_t count;
    char *program;
    char registers[12], features[12];
    char lanes[12], max_group_size[12];
};

bool hd_advertises_fp64(const struct hd_config *config) {
    return hd_always_has_fp64(config) || hd_setting_is_on(HD_SETTING_FP64);
}

static void add(struct command_line *line, const char *text) {
    line->arguments[line->count++] = (struct hd_child_argument){.text = text};
}

static bool write_command_line(struct command_line *line, const struct hd_compiler_job *job) {
    line->program = hd_format("%s/bin/heddle-cc", hd_prefix());
    line->arguments =
        calloc(FIXED_ARGUMENTS + ARGUMENTS_PER_FILE * job->file_count, sizeof *line->arguments);
    if (!line->program || !line->arguments)
        return false;
    snprintf(line->registers, sizeof line->registers, "%u", job->target->registers);
    snprintf(line->features, sizeof line->features, "%u",
             hd_features(job->target) & HD_COMPILED_FEATURES);
    const char *fixed[] = {
        line->program,    "--registers", line->registers, "--features", line->features,
        "--dependencies", "--options",   job->options,    "-o",         "-"};
    for (size_t i = 0; i < HD_COUNT(fixed); i++)
        add(line, fixed[i]);
    snprintf(line->lanes, sizeof line->lanes, "%u", job->target->lanes);
    snprintf(line->max_group_size, sizeof line->max_group_size, "%u", job->target->max_group_size);
    const char *sizes[] = {"--lanes", line->lanes, "--max-group-size", line->max_group_size};
    for (size_t i = 0; i < HD_COUNT(sizes); i++)
        add(line, sizes[i]);
    if (hd_has_full_profile(job->target))
        add(line, "--full-profile");
    if (hd_advertises_fp64(job->target))
        add(line, "--fp64");
    if (job->step == HD_STEP_COMPILE)
        add(line, "-c");
    else if (hd_checking())
        add(line, "--check");
    if (hd_setting_text(HD_RUN_DEBUG))
        add(line, "--debug");
    if (hd_setting_text(HD_RUN_DEBUG) && !hd_setting_is_on(HD_RUN_DEBUG_OPTIMIZED))
        add(line, "-cl-opt-disable");
    if (job->variant) {
        add(line, "--variant");
        add(line, job->variant);
    }
    for (size_t i = 0; i < job->file_count; i++) {
        if (job->files[i].name) {
            add(line, "--header");
            add(line, job->files[i].name);
        }
        line->arguments[line->count++].contents = job->files[i].contents;
    }
    if (job->step != HD_STEP_LINK)
        add(line, job->path ? job->path : "-");
    return true;
}

static void mix(XXH128_hash_t *key, const void *data, size_t size) {
    XXH128_hash_t pair[] = {*key, XXH3_128bits(data, size)};
    *key = XXH3_128bits(pair, sizeof pair);
}

static uint64_t stamp_of(int folder, const char *name) {
    struct stat status;
    if (fstatat(folder, name, &status, 0) != 0 || !S_ISREG(status.st_mode))
        return 0;
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return XXH3_64bits(stamp, sizeof stamp);
}

/* Changes when the compiler or one of its libraries is replaced. */
static uint64_t compiler_stamp(const char *program) {
    uint64_t stamp = stamp_of(AT_FDCWD, program);
    char *path = hd_format("%s/lib/heddle", hd_prefix());
    DIR *folder = path ? opendir(path) : NULL;
    free(path);
    if (!folder)
        return stamp;
    int descriptor = dirfd(folder);
    for (struct dirent *entry; descriptor >= 0 && (entry = readdir(folder));)
        if (!strstr(entry->d_name, ".so")) /* Simulators have no say in what is compiled. */
            stamp += stamp_of(descriptor, entry->d_name);
    closedir(folder);
    return stamp;
}

static XXH128_hash_t key_of(const struct command_line *line, struct hd_bytes input) {
    XXH128_hash_t key = {compiler_stamp(line->program), 0};
    for (size_t i = 0; i < line->count; i++) {
        const struct hd_child_argument *argument = &line->arguments[i];
        if (argument->text)
            mix(&key, argument->text, strlen(argument->text));
        else
            mix(&key, argument->contents.data, argument->contents.size);
    }
    mix(&key, input.data, input.size);
    return key;
}

/* An entry is good only while the files that went into it are as they were. */
static bool load_entry(XXH128_hash_t key, struct hd_child_result *child) {
    struct hd_bytes output, log;
    if (!hd_cache_load(key, &output, &log))
        return false;
    if (hd_dependencies_hold(output)) {
        child->output = output;
        child->log = log;
        return true;
    }
    free(output.data);
    free(log.data);
    return false;
}

/* Without an exit status, a whole binary is what shows success. */
static void judge(const struct hd_child_result *child, struct hd_compiler_result *result,
                  struct hd_error *error) {
    bool unknown = child->status == HD_CHILD_STATUS_UNKNOWN;
    if (child->status == HD_CC_SUCCESS || (unknown && child->output.size)) {
        struct hd_error problem;
        struct hd_bytes file = hd_after_dependencies(child->output);
        result->binary = hd_binary_parse(file.data, file.size, &problem);
        if (result->binary)
            result->status = HD_CC_SUCCESS;
        else
            hd_error_format(error, "cannot read the compiler's output: %s", problem.text);
    } else if (child->status == HD_CC_BAD_OPTIONS || child->status == HD_CC_BAD_BINARY) {
        result->status = child->status;
    } else if (!child->log.size) {
        hd_error_format(error, "the compiler failed without a message");
    }
}

struct hd_compiler_result hd_run_compiler(const struct hd_compiler_job *job) {
    struct hd_compiler_result result = {.status = HD_CC_FAILURE};
    struct hd_child_result child = {.status = HD_CC_SUCCESS};
    struct hd_error error = {0};
    struct command_line line = {0};
    if (write_command_line(&line, job)) {
        XXH128_hash_t key = key_of(&line, job->input);
        bool cached = !job->path && load_entry(key, &child);
        if (cached || hd_run_child(line.arguments, line.count, job->input, &child, &error))
            judge(&child, &result, &error);
        if (result.binary && !job->path && !cached)
            hd_cache_store(key, child.output, child.log);
    } else {
        (void)HD_NO_MEMORY(&error);
    }
    const char *log = child.log.data ? (const char *)child.log.data : "";
    result.log = *error.text ? hd_format("%sheddle: %s\n", log, error.text) : strdup(log);
    free(child.output.data);
    free(child.log.data);
    free(line.arguments);
    free(line.program);
    return result;
}
