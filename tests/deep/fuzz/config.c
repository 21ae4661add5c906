/* Configuration files, and the identity words by which a board describes itself. */
#include "hw/config.h"

#include "tests/deep/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void survives_identity_words(const struct hd_config *config) {
    uint32_t words[HD_IDENTITY_WORDS];
    struct hd_config again;
    char error[200];
    hd_config_to_identity(config, words);
    ENSURE(hd_config_from_identity(&again, words, error, sizeof error));
#define SAME_KEY(key, KEY) ENSURE(again.key == config->key);
    HD_CONFIG_KEYS(SAME_KEY)
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct hd_config config;
    char path[32], error[200] = "";
    int file = memfd_create("config", 0);
    ENSURE(file >= 0 && write(file, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    if (hd_config_read(&config, path, error, sizeof error))
        survives_identity_words(&config);
    else
        ENSURE(strstr(error, path));
    close(file);

    uint32_t words[HD_IDENTITY_WORDS] = {0};
    memcpy(words, data, size < sizeof words ? size : sizeof words);
    if (hd_config_from_identity(&config, words, error, sizeof error))
        survives_identity_words(&config);
    return 0;
}
