/* The start of a launch, the dispatcher, and the counts behind barriers. */
#include "sim/model/timing.h"

static bool stacks_lie_in_memory(const struct hd_core *core) {
    const struct hd_config *config = &core->config;
    uint64_t bytes = (uint64_t)core->private_bytes * config->lanes;
    for (unsigned warp = 0; bytes && warp < core->slot_count * core->group_warps; warp++)
        if (core->stacks[warp] % (4 * config->lanes) ||
            core->stacks[warp] + bytes > config->memory_bytes)
            return false;
    return true;
}

/* Hardware would run such a launch wrongly, so the model tells the host's author instead. */
static const char *broken_rule(const struct hd_core *core) {
    const struct hd_config *config = &core->config;
    if (core->code_base % HD_LIMIT_ALIGNMENT || core->code_base >= config->memory_bytes)
        return "code_base is not an aligned address in memory";
    if (core->entry % 4 || core->private_bytes % 4)
        return "entry or private_bytes is not a multiple of 4";
    if (core->group_size > config->max_group_size)
        return "the group is larger than max_group_size";
    if (core->slot_count < 1 || core->slot_count > config->groups ||
        core->slot_count * core->group_warps > config->warps)
        return "slots is 0, or more than the groups or warps allow";
    if (!stacks_lie_in_memory(core))
        return "private memory is not an aligned range in memory";
    if (core->local_shift > 31 || 1U << core->local_shift < config->lanes * 4 ||
        (uint64_t)core->slot_count << core->local_shift > config->local_bytes)
        return "local_shift gives less than lanes * 4 bytes, or more than the slots can have";
    return NULL;
}

static void assign_warps(struct hd_core *core) {
    unsigned lanes = core->config.lanes;
    for (unsigned index = 0; index < core->slot_count * core->group_warps; index++) {
        struct hd_warp *warp = &core->warps[index];
        warp->slot = index / core->group_warps;
        for (unsigned lane = 0; lane < lanes; lane++) {
            unsigned item = index % core->group_warps * lanes + lane;
            for (int dimension = 0; dimension < 3; dimension++) {
                warp->local_id[dimension][lane] = item % hd_launch_extent(core->launch, dimension);
                item /= hd_launch_extent(core->launch, dimension);
            }
        }
    }
}

/* Without a cache there are no segment words: an address is its own place, and may be changed. */
static void map_segments(struct hd_core *core) {
    uint32_t memory_bytes = core->config.memory_bytes;
    uint32_t bytes = memory_bytes < HD_SEGMENT_BYTES ? memory_bytes : HD_SEGMENT_BYTES;
    for (uint32_t index = 0; index < HD_SEGMENT_COUNT; index++) {
        const uint32_t *words = &core->segment_words[index * HD_SEGMENT_WORDS];
        uint32_t first = words[HD_SEGMENT_FIRST] & -HD_LIMIT_ALIGNMENT;
        uint32_t origin = index * HD_SEGMENT_BYTES;
        if (!hd_has_segments(&core->config))
            core->segments[index] =
                (struct hd_segment){origin, origin < memory_bytes ? bytes : 0, 0, bytes};
        else
            core->segments[index] = (struct hd_segment){
                first % memory_bytes & -HD_SEGMENT_BYTES,
                words[HD_SEGMENT_FIRST] & HD_SEGMENT_MAPPED ? bytes : 0, first % HD_SEGMENT_BYTES,
                words[HD_SEGMENT_LIMIT] & -HD_LIMIT_ALIGNMENT};
    }
}

void hd_core_start(struct hd_core *core) {
    const struct hd_config *config = &core->config;
    const uint32_t *launch = core->launch;
    core->code_base = launch[HD_LAUNCH_CODE_BASE];
    core->entry = launch[HD_LAUNCH_ENTRY];
    core->private_bytes = launch[HD_LAUNCH_PRIVATE_BYTES];
    core->local_shift = launch[HD_LAUNCH_LOCAL_SHIFT];
    core->slot_count = launch[HD_LAUNCH_SLOTS];
    core->group_size = hd_launch_group_size(launch);
    core->group_warps = (core->group_size + config->lanes - 1) / config->lanes;
    const char *rule = broken_rule(core);
    if (rule) {
        hd_fail(core->failure, "the host started an invalid launch: %s", rule);
        return;
    }

    uint32_t room = config->memory_bytes - core->code_base;
    core->code_limit = room < config->code_bytes ? room : config->code_bytes;
    uint64_t watchdog = launch[HD_LAUNCH_WATCHDOG];
    core->cycle_limit = watchdog ? watchdog << HD_LIMIT_WATCHDOG_SHIFT : UINT64_MAX;
    core->earlier_instructions += core->instructions;
    core->instructions = 0;
    if (core->timing)
        hd_timing_start(core);
    core->printf_head = core->printf_tail = 0;
    core->fault = HD_FAULT_NONE;
    core->running = core->groups_remain = true;
    core->busy_slots = core->turn_left = 0;
    core->current_warp = config->warps; /* So that warp 0 has the first turn. */
    memset(core->slots, 0, sizeof core->slots);
    memset(core->warps, 0, config->warps * sizeof *core->warps);
    assign_warps(core);
    map_segments(core);
    hd_core_start_inspecting(core);
}

/* Counts like an odometer, x first. Returns false after the last group. */
static bool advance_grid(struct hd_core *core) {
    for (int dimension = 0; dimension < 3; dimension++) {
        uint32_t *grid = &core->grid[dimension * HD_GRID_WORDS];
        bool wraps = grid[HD_GRID_ID] == grid[HD_GRID_ID_LAST];
        grid[HD_GRID_ID] += grid[wraps ? HD_GRID_ID_REWIND : HD_GRID_ID_STEP];
        grid[HD_GRID_BASE] += grid[wraps ? HD_GRID_BASE_REWIND : HD_GRID_BASE_STEP];
        if (!wraps)
            return true;
    }
    return false;
}

void hd_core_dispatch(struct hd_core *core, unsigned slot) {
    uint32_t *bank = hd_slot_bank(core, slot);
    for (int dimension = 0; dimension < 3; dimension++) {
        const uint32_t *grid = &core->grid[dimension * HD_GRID_WORDS];
        bank[HD_BANK_GROUP_ID + dimension] = grid[HD_GRID_ID];
        bank[HD_BANK_GROUP_BASE + dimension] = grid[HD_GRID_BASE];
    }
    core->groups_remain = advance_grid(core);
    core->busy_slots++;
    if (core->timing)
        hd_timing_dispatch(core, slot);
    if (core->races)
        hd_races_start_group(core->races, slot);
    core->slots[slot] = (struct hd_slot){.live = core->group_size};

    struct hd_warp *warp = &core->warps[slot * core->group_warps];
    for (unsigned left = core->group_size; left; warp++) {
        unsigned items = left < core->config.lanes ? left : core->config.lanes;
        warp->live = UINT32_MAX >> (32 - items);
        warp->waiting = warp->yielded = warp->unfair_branches = 0;
        for (unsigned lane = 0; lane < items; lane++)
            warp->pc[lane] = core->entry;
        left -= items;
    }
}

void hd_core_barrier(struct hd_core *core, const struct hd_path *path) {
    struct hd_warp *warp = &core->warps[path->warp];
    struct hd_slot *slot = &core->slots[warp->slot];
    if (slot->live < core->group_size || (slot->waiting && slot->barrier_pc != path->pc)) {
        hd_core_fault(core, path, HD_FAULT_BARRIER, 0);
        return;
    }
    slot->barrier_pc = path->pc;
    slot->barrier_item = path->warp * core->config.lanes + __builtin_ctz(path->lanes);
    slot->waiting += __builtin_popcount(path->lanes);
    warp->waiting |= path->lanes;
    if (slot->waiting < core->group_size)
        return;
    slot->waiting = 0;
    slot->opened = true;
    if (core->races)
        hd_races_pass_barrier(core->races, warp->slot);
    for (unsigned i = 0; i < core->group_warps; i++)
        core->warps[warp->slot * core->group_warps + i].waiting = 0;
}

void hd_core_exit(struct hd_core *core, const struct hd_path *path) {
    struct hd_warp *warp = &core->warps[path->warp];
    struct hd_slot *slot = &core->slots[warp->slot];
    if (slot->waiting) {
        struct hd_path waiter = {.warp = slot->barrier_item / core->config.lanes,
                                 .lanes = 1U << slot->barrier_item % core->config.lanes,
                                 .pc = slot->barrier_pc};
        hd_core_fault(core, &waiter, HD_FAULT_BARRIER, 0);
        return;
    }
    warp->live &= ~path->lanes;
    slot->live -= __builtin_popcount(path->lanes);
    if (!slot->live && --core->busy_slots == 0 && !core->groups_remain)
        core->running = false;
}
