#include "host/backend/simulator/simulator.h"

#include "host/backend/simulator/rtl_builder.h"
#include "host/base/files.h"
#include "host/base/paths.h"
#include "host/base/text.h"

#include <glob.h>
#include <stdatomic.h>
#include <stdio.h>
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

/* Beside what make builds is a copy of the hw/isa.ini that it was built from. */
static void note_if_stale(const char *what, const char *built, const char *source) {
    char path[PATH_MAX], current[PATH_MAX];
    struct hd_bytes then = {0}, now = {0};
    hd_set_path(path, "%.*s.isa", (int)(strrchr(built, '.') - built), built);
    hd_set_path(current, "%s/hw/isa.ini", source);
    if (hd_read_file(path, &then) && hd_read_file(current, &now) &&
        (then.size != now.size || memcmp(then.data, now.data, now.size) != 0))
        fprintf(stderr,
                "heddle: %s is older than %s, and knows none of the changes there; run make in a "
                "tree that has them\n",
                what, realpath(current, path) ? path : current);
    free(then.data);
    free(now.data);
}

static void note_stale_parts(const struct hd_endpoint *endpoint) {
    char own[PATH_MAX], harness[PATH_MAX], *chosen = hd_source_folder();
    hd_set_path(own, "%s/share/heddle/source", hd_prefix());
    hd_set_path(harness, "%s/lib/heddle/kit/harness.a", hd_prefix());
    if (strchr(endpoint->address, '.'))
        note_if_stale("this simulator", endpoint->address, own);
    if (chosen && endpoint->backend->timed && *harness &&
        (hd_setting_is_on(HD_SETTING_LOCKSTEP) || hd_checking()))
        note_if_stale("the model that checks the RTL", harness, chosen);
    free(chosen);
}

struct hd_link *hd_start_simulator(const struct hd_endpoint *endpoint,
                                   const struct hd_config *config, struct hd_error *error) {
    static atomic_bool has_looked;
    if (!atomic_exchange(&has_looked, true))
        note_stale_parts(endpoint);
    struct hd_transport *transport =
        hd_simulator_open(endpoint->address, endpoint->config_path, error);
    struct hd_link *link = transport ? hd_link_open(transport, NULL, error) : NULL;
    if (!link || validate_identity(endpoint, config, link, error))
        return link;
    hd_link_close(link);
    return NULL;
}
