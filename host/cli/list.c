#include "host/cli/commands.h"
#include "host/driver/device.h"

#include <stdio.h>
#include <stdlib.h>

static void print_device(const char *name, const struct hd_device *device) {
    const struct hd_config *config = &device->config;
    printf("%s: %u lanes, %u warps, %u FMA units, %u MHz, %u KiB of memory, %u KiB local, groups "
           "of %u\n",
           name, config->lanes, config->warps, config->fma_units, config->clock_mhz,
           config->memory_bytes / 1024, config->local_bytes / 1024, config->max_group_size);
}

int hd_list(int argc, char **argv) {
    int first = hd_parse_options(argc, argv);
    if (first < argc) {
        fprintf(stderr, "heddle: list takes no argument, but got `%s`\n", argv[first]);
        return HD_EXIT_USAGE;
    }
    return hd_find_devices(print_device) ? EXIT_SUCCESS : EXIT_FAILURE;
}
