/* rtl:CONFIG is the RTL in Verilator. Each configuration has a plug-in of its own. */
#include "host/backend/simulator/rtl_builder.h"
#include "host/backend/simulator/simulator.h"
#include "host/base/text.h"

static bool find(struct hd_search *search, void **state, const char *name, const char *config) {
    (void)state;
    if (!config)
        return false;
    struct hd_found found = {.endpoint.backend = &hd_rtl_backend};
    struct hd_error error = {0};
    bool is_file = hd_has_suffix(config, HD_CONFIG_SUFFIX);
    bool usable = hd_find_config(&found.config, found.endpoint.config_path, config, &error) &&
                  hd_find_rtl(&found, is_file ? NULL : config, &error);
    /* The plug-in reads the file again, so open it now, before the user can edit the file. */
    if (usable && is_file) {
        found.link = hd_open_endpoint(&found.endpoint, &found.config, &error);
        usable = found.link != NULL;
    }
    hd_report_device(search, name, &found, usable ? NULL : &error);
    return true;
}

const struct hd_backend hd_rtl_backend = {
    .name = "rtl",
    .simulated = true,
    .timed = true,
    .has_waves = true,
    .settings = 1 << HD_SETTING_SHUFFLE | 1 << HD_SETTING_LOCKSTEP | 1 << HD_SETTING_STRESS |
                1 << HD_SETTING_SOURCE_DIR,
    .find = find,
    .open = hd_start_simulator,
};
