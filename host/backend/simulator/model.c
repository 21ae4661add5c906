/* model:CONFIG is the C model. One plug-in serves every configuration. */
#include "host/backend/simulator/simulator.h"
#include "host/base/files.h"
#include "host/base/paths.h"

#include <unistd.h>

static bool find_plugin(char path[PATH_MAX], struct hd_error *error) {
    hd_set_path(path, "%s/lib/heddle/model.so", hd_prefix());
    return access(path, F_OK) == 0 ||
           HD_ERROR(error, "its simulator, %s, is missing; build or install Heddle again", path);
}

static bool find(struct hd_search *search, void **state, const char *name, const char *config) {
    (void)state;
    if (!config)
        return false;
    struct hd_found found = {.endpoint.backend = &hd_model_backend};
    struct hd_error error = {0};
    bool usable = hd_find_config(&found.config, found.endpoint.config_path, config, &error) &&
                  find_plugin(found.endpoint.address, &error);
    hd_report_device(search, name, &found, usable ? NULL : &error);
    return true;
}

const struct hd_backend hd_model_backend = {
    .name = "model",
    .simulated = true,
    .settings = 1 << HD_SETTING_SHUFFLE,
    .find = find,
    .open = hd_start_simulator,
};
