/* The model's side of hw/inspector.h. */
#include "sim/model/core.h"

bool hd_core_prepare(struct hd_core *core, const struct hd_inspection *inspection) {
    hd_races_destroy(core->next_races);
    core->next_races = inspection->range_count ? hd_races_create(inspection, core->failure) : NULL;
    core->next_seed = inspection->shuffle_seed;
    return core->next_races || !inspection->range_count;
}

void hd_core_start_inspecting(struct hd_core *core) {
    hd_races_destroy(core->races);
    core->races = core->next_races;
    core->shuffle = hd_shuffle_start(core->next_seed);
    core->next_races = NULL;
    core->next_seed = 0;
    core->stalled = false;
}

size_t hd_core_places(const struct hd_core *core, struct hd_warp_place *places) {
    size_t count = 0;
    for (unsigned index = 0; index < core->config.warps; index++) {
        const struct hd_warp *warp = &core->warps[index];
        if (!warp->live)
            continue;
        uint32_t runnable = warp->live & ~warp->waiting;
        unsigned lane = __builtin_ctz(runnable ? runnable : warp->live);
        HD_EACH_LANE (other, runnable)
            lane = warp->pc[other] < warp->pc[lane] ? other : lane;
        /* A lane that waits has its program counter past the barrier. */
        places[count++] = (struct hd_warp_place){index * core->config.lanes + lane,
                                                 warp->pc[lane] - (runnable ? 0 : 4)};
    }
    return count;
}

void hd_core_view(struct hd_core *core, unsigned warp, struct hd_warp_view *view) {
    const struct hd_warp *state = &core->warps[warp];
    view->live = state->live;
    view->waiting = state->waiting;
    memcpy(view->group, hd_slot_bank(core, state->slot) + HD_BANK_GROUP_ID, sizeof view->group);
    memcpy(view->pc, state->pc, sizeof view->pc);
    for (unsigned number = 0; number < core->config.registers; number++)
        memcpy(view->registers[number], hd_register(core, warp, number),
               core->config.lanes * sizeof(uint32_t));
}

bool hd_core_peek(const struct hd_core *core, uint32_t item, uint32_t address, uint8_t *byte) {
    const struct hd_config *config = &core->config;
    uint32_t local = address - HD_WINDOW_LOCAL, private = address - HD_WINDOW_PRIVATE;
    if (local < 1U << core->local_shift)
        address = core->local_origin +
                  (core->warps[item / config->lanes].slot << core->local_shift) + local;
    else if (private < core->private_bytes)
        address = core->stacks[item / config->lanes] + (private & ~3U) * config->lanes +
                  item % config->lanes * 4 + private % 4;
    else if (address >= HD_WINDOW_FIRST_MAPPED && address < HD_WINDOW_LOCAL &&
             address % HD_SEGMENT_BYTES < hd_segment_of(core, address)->bytes)
        address = hd_segment_of(core, address)->origin + address % HD_SEGMENT_BYTES;
    else
        return false;
    *byte = core->memory[address];
    return true;
}

void hd_core_show(struct hd_core *core, const struct hd_path *path) {
    if (path->pc >= core->code_limit)
        return;
    const struct hd_warp *warp = &core->warps[path->warp];
    unsigned mnemonic = hd_core_fetch(core, path->pc)->mnemonic;
    struct hd_cycle cycle = {.counter = HD_COUNTER_INSTRUCTIONS,
                             .has_warp = true,
                             .arrives = (mnemonic == HD_BAR || mnemonic == HD_EXIT) &&
                                        path->lanes == (warp->live & ~warp->waiting),
                             .warp = (uint8_t)path->warp,
                             .pc = path->pc,
                             .lanes = path->lanes,
                             .served = path->lanes};
    core->observer.see(core->observer.context, &cycle);
}
