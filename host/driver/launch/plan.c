/* What a launch needs of a configuration, and how its groups share the core. */
#include "host/base/numbers.h"
#include "host/driver/check/check.h"
#include "host/driver/launch/launch.h"
#include "hw/decode.h"

#include <inttypes.h>
#include <string.h>

/* A kernel with more registers than a warp has takes those of two. */
static uint32_t usable_warps(const struct hd_config *config,
                             const struct hd_binary_kernel *kernel) {
    return kernel->registers > HD_WARP_REGISTERS ? config->warps / 2 : config->warps;
}

uint32_t hd_max_group_size(const struct hd_config *config, const struct hd_binary_kernel *kernel) {
    return hd_min(config->max_group_size, usable_warps(config, kernel) * config->lanes);
}

uint32_t hd_group_warps(const struct hd_config *config, uint32_t group_size) {
    return hd_divide_up(group_size, config->lanes);
}

uint64_t hd_local_bytes(const struct hd_launch *launch, size_t count) {
    uint64_t bytes = launch->kernel->local_bytes;
    for (size_t i = 0; i < count && bytes <= INT64_MAX; i++) {
        const struct hd_binary_argument *declared = hd_declared_argument(launch, i);
        if (declared->kind == HD_ARGUMENT_LOCAL && launch->arguments[i].number)
            bytes = hd_multiply_add(hd_divide_up(bytes, declared->alignment), declared->alignment,
                                    launch->arguments[i].number);
    }
    return bytes;
}

uint32_t hd_local_shift(const struct hd_config *config, const struct hd_launch *launch) {
    uint64_t bytes = hd_local_bytes(launch, launch->kernel->arguments.count);
    return 64 - __builtin_clzll(hd_max(bytes, 4 * config->lanes) - 1);
}

struct hd_footprint hd_footprint(const struct hd_launch *launch) {
    const struct hd_binary_kernel *kernel = launch->kernel;
    struct hd_footprint footprint = {
        .data_offset = hd_round_up(kernel->code.count, HD_DATA_ALIGNMENT),
        .descriptors_offset = hd_round_up(kernel->block_bytes, 4),
    };
    footprint.code = footprint.data_offset + kernel->data.count;
    /* Blocks have only the standard alignment, so data that needs more gets padding to move up
     * into. */
    if (kernel->data.count)
        footprint.code += launch->binary->data_alignment - HD_DATA_ALIGNMENT;
    footprint.block = footprint.descriptors_offset;
    for (size_t i = 0; i < kernel->arguments.count; i++)
        if (launch->arguments[i].image)
            footprint.block += sizeof(struct hd_image_descriptor);
    footprint.shadow = hd_local_shadow_bytes(launch);
    return footprint;
}

uint64_t hd_buffer_bytes(const struct hd_launch *launch) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_buffer_object *bo = launch->arguments[i].bo;
        size_t first = 0;
        while (launch->arguments[first].bo != bo)
            first++;
        if (bo && first == i)
            bytes += hd_claimed_bytes(hd_bo_size(bo));
    }
    return bytes;
}

static uint64_t fixed_bytes(struct hd_footprint footprint) {
    return hd_claimed_bytes(footprint.code) + hd_claimed_bytes(footprint.block) +
           hd_claimed_bytes(footprint.shadow);
}

enum hd_fit_error hd_validate_fit(const struct hd_config *config, const struct hd_launch *launch,
                                  struct hd_error *error) {
    const struct hd_binary_kernel *kernel = launch->kernel;
    uint64_t local = hd_local_bytes(launch, kernel->arguments.count);
    if (local > config->local_bytes) {
        hd_error_format(error,
                        "kernel %s needs %" PRIu64 " bytes of local memory (%u for its variables, "
                        "the rest for arguments), and %s has %u",
                        hd_kernel_name(launch), local, kernel->local_bytes, config->name,
                        config->local_bytes);
        return HD_KERNEL_TOO_LARGE;
    }
    if (kernel->code.count > config->code_bytes) {
        hd_error_format(error, "kernel %s has %u bytes of code, and %s runs at most %u",
                        hd_kernel_name(launch), kernel->code.count, config->name,
                        config->code_bytes);
        return HD_KERNEL_TOO_LARGE;
    }
    struct hd_footprint footprint = hd_footprint(launch);
    /* Fewer groups are resident when their stacks are large, but one must be. */
    uint32_t warps = launch->local[0] ? hd_group_warps(config, hd_group_size(launch)) : 1;
    uint64_t stacks = hd_claimed_bytes(warps * hd_warp_stack_bytes(config, launch));
    uint64_t fixed = fixed_bytes(footprint), buffers = hd_buffer_bytes(launch);
    uint64_t available = hd_claimable_bytes(config), shadow = hd_claimed_bytes(footprint.shadow);
    if (fixed + stacks + buffers <= available)
        return HD_FITS;
    hd_error_format(error,
                    "kernel %s needs %" PRIu64 " bytes of memory, and %s has %" PRIu64 "\n"
                    "  %" PRIu64 " for buffers, %" PRIu64 " for code and constants, %" PRIu64
                    " for stacks (%u for each of %u work-items)",
                    hd_kernel_name(launch), fixed + stacks + buffers, config->name, available,
                    buffers, fixed, stacks, kernel->private_bytes, warps * config->lanes);
    if (shadow)
        hd_error_append(error, "\n  %" PRIu64 " of those for code are for checking local memory",
                        shadow);
    return fixed + stacks > available ? HD_KERNEL_TOO_LARGE : HD_BUFFERS_TOO_LARGE;
}

uint64_t hd_spare_bytes(const struct hd_config *config, const struct hd_launch *launch) {
    return hd_claimable_bytes(config) - fixed_bytes(hd_footprint(launch)) - hd_buffer_bytes(launch);
}

/* The warps that have registers, and room for their stacks. */
static uint32_t affordable_warps(const struct hd_config *config, const struct hd_launch *launch) {
    uint32_t warps = usable_warps(config, launch->kernel);
    if (!launch->kernel->private_bytes)
        return warps;
    return hd_min(warps, hd_spare_bytes(config, launch) / hd_warp_stack_bytes(config, launch));
}

static uint32_t resident_groups(const struct hd_config *config, const struct hd_launch *launch,
                                const uint32_t group[3], uint32_t warps) {
    uint64_t groups = 1;
    for (int d = 0; d < 3; d++)
        groups = hd_multiply_add(groups, hd_divide_up(launch->global[d], group[d]), 0);
    uint32_t by_warps = warps / hd_group_warps(config, group[0] * group[1] * group[2]);
    uint32_t by_local = config->local_bytes >> hd_local_shift(config, launch);
    return hd_min(hd_min(groups, config->groups), hd_min(by_warps, by_local));
}

/* A group cannot tell its slot, so there is only one shadow. */
uint32_t hd_group_slots(const struct hd_config *config, const struct hd_launch *launch,
                        const uint32_t group[3]) {
    return hd_footprint(launch).shadow
               ? 1
               : resident_groups(config, launch, group, affordable_warps(config, launch));
}

/* The merits of a group size, the weightiest first. */
struct merits {
    int64_t of[5];
};

static struct merits judge(const struct hd_config *config, const struct hd_launch *launch,
                           uint32_t warps) {
    int64_t resident = resident_groups(config, launch, launch->local, warps);
    int64_t size = hd_group_size(launch);
    int64_t fair_share = usable_warps(config, launch->kernel) * config->lanes / config->groups;
    return (struct merits){{
        resident * size,                                  /* Work-items in flight */
        -resident * hd_group_warps(config, size),         /* Full warps */
        (int64_t)hd_min(launch->local[0], config->lanes), /* Neighbours share a warp */
        size > fair_share ? fair_share - size
                          : size - fair_share, /* Several groups, no tiny ones */
        launch->local[0],
    }};
}

static bool better(struct merits a, struct merits b) {
    for (size_t i = 0; i < HD_COUNT(a.of); i++)
        if (a.of[i] != b.of[i])
            return a.of[i] > b.of[i];
    return false;
}

void hd_choose_group_size(const struct hd_config *config, struct hd_launch *launch) {
    uint32_t warps = affordable_warps(config, launch);
    uint32_t limit =
        hd_min(hd_min(config->max_group_size, HD_MAX_CHOSEN_GROUP), warps * config->lanes);
    struct hd_launch trial = *launch;
    uint32_t *size = trial.local;
    struct merits best = {{0}};
    for (size[0] = 1; size[0] <= limit; size[0]++)
        for (size[1] = 1; launch->global[0] % size[0] == 0 && size[0] * size[1] <= limit; size[1]++)
            for (size[2] = 1; launch->global[1] % size[1] == 0 && hd_group_size(&trial) <= limit;
                 size[2]++) {
                if (launch->global[2] % size[2])
                    continue;
                struct merits merits = judge(config, &trial, warps);
                if (better(merits, best)) {
                    best = merits;
                    memcpy(launch->local, size, sizeof launch->local);
                }
            }
}
