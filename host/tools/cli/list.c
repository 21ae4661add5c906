#include "host/tools/cli/list.h"

#include "host/tools/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>

void hd_print_device(const char *name, const struct hd_device *device) {
    const struct hd_config *config = &device->config;
    printf("%s: %u lanes, %u warps, %u FMA units, %u MHz, %u KiB of memory, %u KiB local, groups "
           "of %u",
           name, config->lanes, config->warps, config->fma_units, config->clock_mhz,
           config->memory_bytes / 1024, config->local_bytes / 1024, config->max_group_size);
    if (config->cache_bytes)
        printf(", SDRAM at %u MHz", hd_sdram_mhz(config));
    /* A simulator's name already has its configuration's. */
    if (!device->endpoint.backend->simulated)
        printf(", configuration %s", config->name);
    putchar('\n');
}

static int list(int count, char **arguments) {
    (void)count, (void)arguments;
    return hd_find_devices(hd_print_device) ? EXIT_SUCCESS : EXIT_FAILURE;
}

HD_SUBCOMMAND(list, .purpose = "Show the devices that a program would see",
              .options = HD_OPTIONS(HD_DEVICE_OPTION), .run = list);
