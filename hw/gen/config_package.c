/* generate-config OUTPUT NAME.ini: writes one form of a configuration to stdout. */
#include <stdio.h>
#include <string.h>

#include "hw/config.h"

#define NOTICE "// Generated from a configuration file. Do not edit.\n"

enum { ROM_WORDS = 32 };

static void write_words(const struct hd_config *config, const char *prefix, int count) {
    uint32_t words[ROM_WORDS] = {0};
    hd_config_to_identity(config, words);
    for (int i = 0; i < count; i++)
        printf("    %s%08x%s\n", prefix, words[i], i + 1 < count ? "," : "");
}

static void write_package(const struct hd_config *config) {
    puts(NOTICE "package heddle_config_pkg;\n  /* verilator lint_off UNUSEDPARAM */");
#define DECLARE(key, KEY) printf("  localparam int unsigned " #KEY " = %u;\n", config->key);
    HD_CONFIG_KEYS(DECLARE)
    printf("  localparam int unsigned FEATURES = %u;\n", hd_features(config));
    printf("  localparam int unsigned SDRAM_MHZ = %u;\n", hd_sdram_mhz(config));
    printf("  localparam logic [31:0] IDENTITY_ROM[%d] = '{\n", ROM_WORDS);
    write_words(config, "32'h", ROM_WORDS);
    puts("  };\n  /* verilator lint_on UNUSEDPARAM */\nendpackage");
}

static void write_identity(const struct hd_config *config) {
    puts(NOTICE "static const uint32_t BUILT_IDENTITY[] = {");
    write_words(config, "0x", HD_IDENTITY_WORDS);
    puts("};");
}

int main(int argc, char **argv) {
    struct hd_config config;
    char error[1024] = "usage: generate-config heddle_config_pkg.sv|identity.h NAME.ini";
    bool package = argc == 3 && strcmp(argv[1], "heddle_config_pkg.sv") == 0;
    bool identity = argc == 3 && strcmp(argv[1], "identity.h") == 0;
    if (!(package || identity) || !hd_config_read(&config, argv[2], error, sizeof error)) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    (package ? write_package : write_identity)(&config);
    return fflush(stdout) != 0;
}
