#include "host/backend/simulator/simulator.h"

#include "host/base/files.h"
#include "host/base/paths.h"
#include "host/base/text.h"

#include <glob.h>
#include <unistd.h>

static void set_installed_config(char path[PATH_MAX], const char *name) {
    hd_set_path(path, "%s/share/heddle/configs/%s" HD_CONFIG_SUFFIX, hd_prefix(), name);
}

static int stem_length(const char *file) {
    return (int)(strlen(file) - strlen(HD_CONFIG_SUFFIX));
}

static bool refuse_config_name(const char *name, struct hd_error *error) {
    hd_error_format(error, "there is no configuration `%s`; give a file that ends in %s", name,
                    HD_CONFIG_SUFFIX);
    char pattern[PATH_MAX];
    set_installed_config(pattern, "*");
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *file = basename(found.gl_pathv[i]);
            hd_error_append(error, "%s %.*s", i ? "," : ", or one of", stem_length(file), file);
        }
        globfree(&found);
    }
    return false;
}

bool hd_find_config(struct hd_config *config, char path[PATH_MAX], const char *name,
                    struct hd_error *error) {
    if (hd_has_suffix(name, HD_CONFIG_SUFFIX)) {
        hd_set_absolute_path(path, name);
    } else {
        set_installed_config(path, name);
        if (access(path, F_OK) != 0)
            return refuse_config_name(name, error);
    }
    return hd_config_read(config, path, error->text, sizeof error->text);
}

static bool validate_identity(const struct hd_endpoint *endpoint, const struct hd_config *config,
                              struct hd_link *link, struct hd_error *error) {
    uint32_t words[HD_IDENTITY_WORDS];
    struct hd_config actual;
    if (!hd_link_read(link, HD_CONTROL_IDENTITY, words, HD_IDENTITY_WORDS, error) ||
        !hd_config_from_identity(&actual, words, error->text, sizeof error->text))
        return false;
#define COMPARE_KEY(key, KEY)                                                                      \
    if (actual.key != config->key)                                                                 \
        return HD_ERROR(error,                                                                     \
                        "%s was built with " #key                                                  \
                        " = %u, not %u; the device rtl:%s builds one that fits",                   \
                        endpoint->address, actual.key, config->key, endpoint->config_path);
    HD_CONFIG_KEYS(COMPARE_KEY)
    return true;
}

struct hd_link *hd_start_simulator(const struct hd_endpoint *endpoint,
                                   const struct hd_config *config, struct hd_error *error) {
    struct hd_transport *transport =
        hd_simulator_open(endpoint->address, endpoint->config_path, error);
    struct hd_link *link = transport ? hd_link_open(transport, NULL, error) : NULL;
    if (!link || validate_identity(endpoint, config, link, error))
        return link;
    hd_link_close(link);
    return NULL;
}
