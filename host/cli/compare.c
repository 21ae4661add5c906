/* `heddle compare`: whether any kernel has become slower between two profiles. */
#include "host/cli/commands.h"
#include "host/profile/reports.h"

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

/* For each name, the sums of the kernels that have it. */
static cJSON *load_sums(const char *path) {
    struct hd_error error;
    cJSON *profile = hd_load_profile(path, &error), *kernel, *counter;
    if (!profile)
        return hd_complain(0, "%s", error.text), NULL;
    cJSON *names = cJSON_CreateObject();
    cJSON_ArrayForEach(kernel, cJSON_GetObjectItem(profile, "kernels")) {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(kernel, "name"));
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
    cJSON_Delete(profile);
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

static int judge(const cJSON *before, const cJSON *after, const char *before_path) {
    if (!cJSON_GetArraySize(before))
        return hd_complain(HD_EXIT_USAGE, "%s has no kernel to compare with", before_path);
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

static int compare(int count, char **paths) {
    if (count != 2)
        return hd_complain(HD_EXIT_USAGE, "compare needs two profiles, as in "
                                          "`heddle compare before.json after.json`");
    cJSON *before = load_sums(paths[0]), *after = before ? load_sums(paths[1]) : NULL;
    int status = after ? judge(before, after, paths[0]) : HD_EXIT_USAGE;
    cJSON_Delete(before);
    cJSON_Delete(after);
    return status;
}

HD_SUBCOMMAND(compare, .arguments = "BEFORE.json AFTER.json", .run = compare,
              .purpose = "Fail if a kernel takes more cycles in the second profile",
              .details =
                  "The exit status is 1 if a kernel is slower, faults or is gone, and 2 if a "
                  "file is no profile.\n",
              .options = HD_OPTIONS({"threshold", "PERCENT", "The rise to allow; the default is 2",
                                     .take = take_threshold}));
