/* Reads a profile back from its JSON. */
#include "host/tools/profiler/reports.h"

#include <stdlib.h>
#include <string.h>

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
    if (!hd_read_input(path, &file, error))
        return NULL;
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
