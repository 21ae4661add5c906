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
