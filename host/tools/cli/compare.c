/* `heddle compare`: whether any kernel has become slower between two profiles. */
#include "host/tools/cli/commands.h"
#include "host/tools/profiler/reports.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double threshold = 2;

static bool take_threshold(const char *text) {
    char *end;
    threshold = strtod(text, &end);
    return (end != text && (!*end || strcmp(end, "%") == 0) && threshold >= 0 &&
            isfinite(threshold)) ||
           hd_complain(false, "--threshold takes a percentage, such as 2 or 0.5, not `%s`", text);
}

/* ---- Whether a comparison means anything ---- */

static bool across_configurations;

struct profile {
    const char *path;
    cJSON *root;
    const cJSON *kernels;
};

/* A profile of the first release has none of these marks. */
static bool is_marked(const cJSON *object, const char *key) {
    return cJSON_IsTrue(cJSON_GetObjectItem(object, key));
}

static const cJSON *device_of(const cJSON *kernel) {
    return cJSON_GetObjectItem(kernel, "device");
}

/* A board and its RTL take the same cycles. */
static bool is_modelled(const cJSON *kernel) {
    return !hd_kind_is_timed(hd_json_string(device_of(kernel), "kind"));
}

/* The first key of both configurations that differs, or NULL. */
static const char *changed_key(const cJSON *kernel, const cJSON *other) {
    const cJSON *key;
    cJSON_ArrayForEach(key, device_of(kernel)) {
        const cJSON *counterpart = cJSON_GetObjectItem(device_of(other), key->string);
        if (counterpart && strcmp(key->string, "kind") != 0 && strcmp(key->string, "name") != 0 &&
            !cJSON_Compare(key, counterpart, true))
            return key->string;
    }
    return NULL;
}

/* Why two runs of a kernel cannot be compared, or NULL. An edit of one configuration can. */
static const char *mismatch(const cJSON *kernel, const cJSON *other) {
    if (is_modelled(kernel) != is_modelled(other))
        return "a model counts instructions, not cycles; profile both on one kind of device";
    if (is_marked(kernel, "checked") != is_marked(other, "checked"))
        return "only one ran with checks; profile both without --check";
    if (!across_configurations && changed_key(kernel, other) &&
        strcmp(hd_json_string(device_of(kernel), "name"),
               hd_json_string(device_of(other), "name")) != 0)
        return "the configurations differ; if that is meant, give --across-configurations";
    return NULL;
}

/* Each run of a kernel needs its like among the other profile's runs of that name, if it has any.
 */
static bool has_counterparts(const struct profile *profile, const struct profile *other) {
    const cJSON *kernel, *candidate;
    cJSON_ArrayForEach(kernel, profile->kernels) {
        const char *name = hd_json_string(kernel, "name");
        if (is_marked(kernel, "shuffled"))
            return hd_complain(false,
                               "kernel %s of %s was shuffled, so its cycles mean nothing; profile "
                               "it without --shuffle",
                               name, profile->path);
        const cJSON *unlike = NULL;
        cJSON_ArrayForEach(candidate, other->kernels) {
            if (strcmp(name, hd_json_string(candidate, "name")) != 0)
                continue;
            if (!(unlike = mismatch(kernel, candidate) ? candidate : NULL))
                break;
        }
        if (unlike)
            return hd_complain(false, "cannot compare kernel %s of %s (%s:%s) and %s (%s:%s): %s",
                               name, profile->path, hd_json_string(device_of(kernel), "kind"),
                               hd_json_string(device_of(kernel), "name"), other->path,
                               hd_json_string(device_of(unlike), "kind"),
                               hd_json_string(device_of(unlike), "name"), mismatch(kernel, unlike));
    }
    return true;
}

static bool is_whole(const struct profile *profile) {
    return !is_marked(profile->root, "cut_short") ||
           hd_complain(false, "the run of %s was cut short, so it lacks cycles; profile it again",
                       profile->path);
}

static bool is_baseline(const struct profile *profile) {
    const cJSON *kernel;
    cJSON_ArrayForEach(kernel, profile->kernels) {
        if (hd_json_number(kernel, "faults") > 0)
            return hd_complain(false, "kernel %s of %s faulted, so it sets no standard",
                               hd_json_string(kernel, "name"), profile->path);
    }
    return cJSON_GetArraySize(profile->kernels)
               ? is_whole(profile)
               : hd_complain(false, "%s has no kernel to compare with", profile->path);
}

/* ---- The comparison ---- */

/* For each name, the sums of the kernels that have it. */
static cJSON *sums_of(const struct profile *profile) {
    const cJSON *kernel, *counter;
    cJSON *names = cJSON_CreateObject();
    cJSON_ArrayForEach(kernel, profile->kernels) {
        const char *name = hd_json_string(kernel, "name");
        cJSON *sums = cJSON_GetObjectItemCaseSensitive(names, name);
        sums = sums ? sums : cJSON_AddObjectToObject(names, name);
        hd_json_add_to(sums, "cycles", hd_json_number(kernel, "cycles"));
        hd_json_add_to(sums, "launches", hd_json_number(kernel, "launches"));
        hd_json_add_to(sums, "faults", hd_json_number(kernel, "faults"));
        cJSON_ArrayForEach(counter, cJSON_GetObjectItem(kernel, "counters")) {
            if (counter->string && hd_counts_cycles(counter->string))
                hd_json_add_to(sums, counter->string, counter->valuedouble);
        }
    }
    return names;
}

static void print_largest_rise(const cJSON *before, const cJSON *after) {
    const cJSON *counter;
    const char *name = NULL;
    double largest = 0;
    cJSON_ArrayForEach(counter, after) {
        double rise = counter->valuedouble - hd_json_number(before, counter->string);
        if (hd_counts_cycles(counter->string) && rise > largest)
            name = counter->string, largest = rise;
    }
    if (name)
        printf(", most in %s (+%.0f)", name, largest);
}

static bool passes(const cJSON *before, const cJSON *after) {
    double old = hd_json_number(before, "cycles"), new = hd_json_number(after, "cycles");
    printf("%-24s %12.0f ", before->string, old);
    if (!after) {
        printf("%12s %9s  FAILS: it no longer runs\n", "-", "");
        return false;
    }
    bool slower = (new - old) * 100 > old * threshold,
         faulted = hd_json_number(after, "faults") > 0;
    printf("%12.0f %+8.2f%%", new, old > 0 ? 100 * (new - old) / old : 0);
    if (faulted) {
        fputs("  FAILS: it faulted", stdout);
    } else if (slower) {
        fputs("  FAILS: slower", stdout);
        print_largest_rise(before, after);
    }
    if (hd_json_number(before, "launches") != hd_json_number(after, "launches"))
        printf("  (%.0f launches, and %.0f before)", hd_json_number(after, "launches"),
               hd_json_number(before, "launches"));
    putchar('\n');
    return !slower && !faulted;
}

static int judge(const cJSON *before, const cJSON *after) {
    const cJSON *kernel;
    int failures = 0;
    printf("%-24s %12s %12s %9s\n", "kernel", "before", "after", "change");
    cJSON_ArrayForEach(kernel, before) {
        failures += !passes(kernel, cJSON_GetObjectItemCaseSensitive(after, kernel->string));
    }
    cJSON_ArrayForEach(kernel, after) {
        if (!cJSON_GetObjectItemCaseSensitive(before, kernel->string))
            printf("%-24s %12s %12.0f %9s\n", kernel->string, "-", hd_json_number(kernel, "cycles"),
                   "new");
    }
    fflush(stdout);
    return failures ? hd_complain(EXIT_FAILURE, "%d of %d kernels failed, at a threshold of %g%%",
                                  failures, cJSON_GetArraySize(before), threshold)
                    : EXIT_SUCCESS;
}

static bool load(struct profile *profile) {
    struct hd_error error;
    profile->root = hd_load_profile(profile->path, &error);
    profile->kernels = cJSON_GetObjectItem(profile->root, "kernels");
    return profile->root || hd_complain(false, "%s", error.text);
}

static int compare_profiles(const struct profile *before, const struct profile *after) {
    if (!is_baseline(before) || !has_counterparts(before, after) ||
        !has_counterparts(after, before))
        return HD_EXIT_USAGE;
    cJSON *old = sums_of(before), *new = sums_of(after);
    int status = judge(old, new);
    cJSON_Delete(old);
    cJSON_Delete(new);
    return is_whole(after) ? status : EXIT_FAILURE;
}

static int compare(int count, char **paths) {
    if (count != 2)
        return hd_complain(HD_EXIT_USAGE, "compare needs two profiles, as in "
                                          "`heddle compare before.json after.json`");
    struct profile before = {.path = paths[0]}, after = {.path = paths[1]};
    int status = load(&before) && load(&after) ? compare_profiles(&before, &after) : HD_EXIT_USAGE;
    cJSON_Delete(before.root);
    cJSON_Delete(after.root);
    return status;
}

HD_SUBCOMMAND(
    compare, .arguments = "BEFORE.json AFTER.json", .run = compare,
    .purpose = "Fail if a kernel takes more cycles in the second profile",
    .details =
        "The exit status is 1 if a kernel is slower, faults or is gone, or the second run was cut\n"
        "short. It is 2 if a file is no profile, or if the cycles cannot be compared: a model's "
        "with\n"
        "hardware's, checked with unchecked, or shuffled.\n",
    .options = HD_OPTIONS(
        {"threshold", "PERCENT", "The rise to allow; the default is 2", .take = take_threshold},
        {"across-configurations", NULL, "Compare runs on different configurations",
         .flag = &across_configurations}));
