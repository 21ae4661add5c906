/* generate-config NAME.ini: writes the configuration to stdout as a SystemVerilog package. */
#include <stdio.h>

#include "hw/config.h"

enum { ROM_WORDS = 32 };

int main(int argc, char **argv) {
    struct hd_config config;
    char error[1024] = "usage: generate-config NAME.ini";
    if (argc != 2 || !hd_config_read(&config, argv[1], error, sizeof error)) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    puts("// Generated from a configuration file. Do not edit.\n"
         "package config_pkg;\n  /* verilator lint_off UNUSEDPARAM */");
#define DECLARE(key, KEY) printf("  localparam int unsigned " #KEY " = %u;\n", config.key);
    HD_CONFIG_KEYS(DECLARE)

    uint32_t rom[ROM_WORDS] = {0};
    hd_config_to_identity(&config, rom);
    printf("  localparam logic [31:0] IDENTITY_ROM[%d] = '{\n", ROM_WORDS);
    for (int i = 0; i < ROM_WORDS; i++)
        printf("    32'h%08x%s\n", rom[i], i + 1 < ROM_WORDS ? "," : "");
    puts("  };\n  /* verilator lint_on UNUSEDPARAM */\nendpackage");
    return fflush(stdout) != 0;
}
