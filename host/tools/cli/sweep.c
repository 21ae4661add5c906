/* `heddle sweep`: profiles one program on every combination of some keys' values. */
#include "host/backend/simulator/simulator.h"
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/base/text.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/outcome.h"
#include "host/tools/cli/outputs.h"
#include "host/tools/cli/scratch.h"
#include "host/tools/cli/words.h"
#include "host/tools/profiler/reports.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_POINTS = 256, MAX_VALUES = 32 };

#define KEY_NAME(key, KEY) #key,
static const char *const keys[] = {HD_CONFIG_KEYS(KEY_NAME)};

static struct axis {
    const char *key, *values[MAX_VALUES];
    size_t count;
} axes[HD_COUNT(keys)];
static size_t axis_count, point_count = 1;
static const char *base_name = "ulx3s", *csv_path = "sweep.csv", *plot_path = "sweep.svg";

static const struct axis *axis_of(const char *key) {
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
        if (strcmp(axis->key, key) == 0)
            return axis;
    return NULL;
}

/* Values are plain words, so they are safe in a configuration, in CSV and in SVG. */
static bool take_axis(const char *text) {
    static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    struct axis axis = {0};
    size_t key_length = strcspn(text, "=");
    for (size_t n = 0; n < HD_COUNT(keys); n++)
        if (strlen(keys[n]) == key_length && strncasecmp(keys[n], text, key_length) == 0)
            axis.key = keys[n];
#define LISTED(key, KEY) " " #key
    if (!axis.key || !text[key_length])
        return hd_complain(
            false, "--vary takes KEY=VALUE,VALUE..., not `%s`; the keys are" HD_CONFIG_KEYS(LISTED),
            text);
    if (axis_of(axis.key))
        return hd_complain(false, "%s is varied twice", axis.key);
    for (const char *value = text + key_length; *value; value += strspn(value, letters)) {
        size_t length = strspn(++value, letters);
        if (!length || length > 20 || (value[length] && value[length] != ',') ||
            axis.count == MAX_VALUES)
            return hd_complain(false,
                               "`%s` must list 1 to %d numbers or names, with commas between", text,
                               MAX_VALUES);
        axes[axis_count].values[axis.count++] = strndup(value, length);
    }
    if ((point_count *= axis.count) > MAX_POINTS)
        return hd_complain(false, "a sweep may have at most %d configurations", MAX_POINTS);
    axes[axis_count].key = axis.key;
    axes[axis_count++].count = axis.count;
    return true;
}

/* The last axis changes fastest. */
static const char *value_at(const struct axis *axis, size_t point) {
    for (const struct axis *later = axis + 1; later < axes + axis_count; later++)
        point /= later->count;
    return axis->values[point % axis->count];
}

static struct hd_error label_of(size_t point) {
    struct hd_error label = {0};
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
        hd_error_append(&label, "%s%s=%s", axis == axes ? "" : " ", axis->key,
                        value_at(axis, point));
    return label;
}

/* ---- Configurations ---- */

static uint64_t number_at(const char *key, size_t point, uint32_t otherwise) {
    const char *text = axis_of(key) ? value_at(axis_of(key), point) : NULL;
    return text ? (uint32_t)strtoul(text, NULL, strncasecmp(text, "0x", 2) ? 10 : 16) : otherwise;
}

/* Keys that are not varied follow the lanes and the warps where they must. */
static struct hd_config scaled(struct hd_config config, size_t point) {
    uint64_t lanes = number_at("lanes", point, config.lanes);
    if (config.fma_units)
        config.fma_units = hd_max(1, config.fma_units * lanes / config.lanes);
    config.local_banks = hd_max(1, config.local_banks * lanes / config.lanes);
    config.groups = hd_min(config.groups, number_at("warps", point, config.warps));
    return config;
}

static bool write_config(const char *path, const struct hd_config *base, size_t point) {
    struct hd_config config = scaled(*base, point);
    struct hd_error text = {0}, error;
#define WRITE_KEY(key, KEY)                                                                        \
    if (axis_of(#key))                                                                             \
        hd_error_append(&text, #key " = %s\n", value_at(axis_of(#key), point));                    \
    else if (hd_choice_name(HD_IDENTITY_##KEY, 0))                                                 \
        hd_error_append(&text, #key " = %s\n", hd_choice_name(HD_IDENTITY_##KEY, config.key));     \
    else                                                                                           \
        hd_error_append(&text, #key " = %u\n", config.key);
    HD_CONFIG_KEYS(WRITE_KEY)
    if (!hd_write_file(path, text.text, strlen(text.text)))
        return hd_complain(false, "cannot write %s: %s", path, strerror(errno));
    if (hd_config_read(&config, path, error.text, sizeof error.text))
        return true;
    const char *reason = error.text + strnlen(error.text, strlen(path));
    return hd_complain(false, "%s is not valid: %s", label_of(point).text,
                       reason + strspn(reason, ":0123456789 "));
}

/* ---- Runs ---- */

struct sweep {
    char config_path[PATH_MAX], device[PATH_MAX + sizeof "rtl:"], profile_path[PATH_MAX];
    char **command;
    struct hd_counter_names names;
    FILE *csv; /* In memory until the end */
    int interruption;
    cJSON *bars;
};

static void write_heading(const struct sweep *sweep) {
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
        fprintf(sweep->csv, "%s,", axis->key);
    fputs("kernel,launches,cycles,seconds,limit", sweep->csv);
    for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++)
        if (*sweep->names.name[counter])
            fprintf(sweep->csv, ",%s%s", counter == HD_COUNTER_LANES ? "active_" : "",
                    sweep->names.name[counter]);
    fputc('\n', sweep->csv);
}

/* A kernel's name is an identifier, and needs no quotes. */
static void write_row(const struct sweep *sweep, size_t point, const cJSON *kernel, cJSON *bar) {
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
        fprintf(sweep->csv, "%s,", value_at(axis, point));
    fprintf(sweep->csv, "%s,%.0f,%.0f,%.9g,%s",
            cJSON_GetStringValue(cJSON_GetObjectItem(kernel, "name")),
            hd_json_number(kernel, "launches"), hd_json_number(kernel, "cycles"),
            hd_json_number(kernel, "seconds"),
            cJSON_GetStringValue(cJSON_GetObjectItem(kernel, "limit")));
    hd_json_add_to(bar, "cycles", hd_json_number(kernel, "cycles"));
    for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++) {
        const char *name = sweep->names.name[counter];
        if (!*name)
            continue;
        double count = hd_json_number(cJSON_GetObjectItem(kernel, "counters"), name);
        fprintf(sweep->csv, ",%.0f", count);
        hd_json_add_to(bar, name, count);
    }
    fputc('\n', sweep->csv);
}

static bool run_point(struct sweep *sweep, size_t point) {
    struct hd_error label = label_of(point), error;
    hd_complain(0, "%zu of %zu: %s", point + 1, point_count, label.text);
    struct hd_outcome outcome;
    if (!hd_supervise(sweep->command, 0, NULL, &outcome, &error))
        return hd_complain(false, "%s", error.text);
    free(outcome.journal.data);
    sweep->interruption = outcome.interruption;
    if (outcome.status || outcome.interruption)
        return hd_complain(false, "the program failed with %s, which is left out", label.text);
    cJSON *profile = hd_load_profile(sweep->profile_path, &error), *kernel;
    if (!profile)
        return hd_complain(false, "%s", error.text);
    cJSON *bar = cJSON_AddObjectToObject(sweep->bars, label.text);
    cJSON_ArrayForEach(kernel, cJSON_GetObjectItem(profile, "kernels")) {
        write_row(sweep, point, kernel, bar);
    }
    cJSON_Delete(profile);
    return true;
}

static int run_points(struct sweep *sweep, const struct hd_config *base, struct hd_output *csv,
                      struct hd_output *plot) {
    char *rows = NULL;
    size_t size;
    if (!(sweep->csv = open_memstream(&rows, &size)))
        return hd_complain(EXIT_FAILURE, "the host is out of memory");
    write_heading(sweep);
    bool whole = true;
    for (size_t point = 0; point < point_count && !sweep->interruption; point++) {
        unlink(sweep->profile_path);
        whole &= write_config(sweep->config_path, base, point) && run_point(sweep, point);
    }
    enum hd_succession succession = !cJSON_GetArraySize(sweep->bars) ? HD_YIELD
                                    : whole                          ? HD_REPLACE
                                                                     : HD_STAND_BESIDE;
    FILE *out = fclose(sweep->csv) == 0 ? hd_begin_output(csv) : NULL;
    if (out)
        fwrite(rows, 1, size, out);
    free(rows);
    whole &= out && hd_end_output(csv, succession);
    if ((out = hd_begin_output(plot)))
        hd_write_plot(out, sweep->bars);
    whole &= out && hd_end_output(plot, succession);
    if (sweep->interruption)
        return HD_EXIT_SIGNAL + sweep->interruption;
    return whole ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int sweep(int count, char **arguments) {
    if (!count || !axis_count)
        return hd_complain(HD_EXIT_USAGE, "sweep needs keys and a program, as in "
                                          "`heddle sweep --vary lanes=4,8 -- ./my-program`");
    if (!hd_has_suffix(plot_path, ".svg"))
        return hd_complain(HD_EXIT_USAGE, "--plot takes a file that ends in .svg, not `%s`",
                           plot_path);
    if (hd_setting_number(HD_SETTING_SHUFFLE) > 0)
        return hd_complain(HD_EXIT_USAGE, "shuffled cycles mean nothing; unset HEDDLE_SHUFFLE");
    struct hd_output *csv = hd_add_output("--csv", csv_path),
                     *plot = csv ? hd_add_output("--plot", plot_path) : NULL;
    if (!plot || !hd_keep_command(arguments))
        return HD_EXIT_USAGE;
    struct sweep sweep = {0};
    struct hd_config base;
    struct hd_error error;
    if (!hd_find_config(&base, sweep.config_path, base_name, &error) ||
        !hd_read_counter_names(&sweep.names, &error))
        return hd_complain(EXIT_FAILURE, "%s", error.text);
    if (!hd_keep_input(sweep.config_path, "the base configuration"))
        return HD_EXIT_USAGE;
    if (!hd_prepare_outputs())
        return EXIT_FAILURE;
    const char *folder = hd_scratch_folder(&error);
    if (!folder)
        return hd_complain(EXIT_FAILURE, "%s", error.text);
    snprintf(sweep.config_path, sizeof sweep.config_path, "%s/sweep.ini", folder);
    snprintf(sweep.profile_path, sizeof sweep.profile_path, "%s/profile.json", folder);
    snprintf(sweep.device, sizeof sweep.device, "rtl:%s", sweep.config_path);
    /* All of them first, since each takes a while to build. */
    for (size_t point = 0; point < point_count; point++)
        if (!write_config(sweep.config_path, &base, point))
            return HD_EXIT_USAGE;

    sweep.command = hd_join_words(HD_WORDS("/proc/self/exe", "run", "--device", sweep.device,
                                           "--profile", sweep.profile_path, "--"),
                                  arguments);
    if (!sweep.command)
        return hd_complain(EXIT_FAILURE, "the host is out of memory");
    sweep.bars = cJSON_CreateObject();
    int status = run_points(&sweep, &base, csv, plot);
    cJSON_Delete(sweep.bars);
    free((void *)sweep.command);
    return status;
}

HD_SUBCOMMAND(
    sweep, .arguments = "-- PROGRAM [ARGUMENT...]", .wraps_a_program = true, .run = sweep,
    .purpose = "Profile a program on the RTL of many configurations",
    .details =
        "Unless they are varied too, fma_units and local_banks keep their ratio to lanes, and "
        "groups\nstays within warps.\n",
    .options = HD_OPTIONS(
        {"vary", "KEY=A,B...", "A key of the configuration and its values; may be repeated",
         .take = take_axis},
        {"base", "CONFIG", "A board's name or an .ini file; the default is ulx3s",
         .text = &base_name},
        {"csv", "FILE", "A row for each configuration and kernel; the default is sweep.csv",
         .text = &csv_path},
        {"plot", "FILE", "Their cycles by cause; the default is sweep.svg", .text = &plot_path}));
