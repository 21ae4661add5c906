/* What a shape needs of the kernel's code: its guard, and local IDs in another order. */
#include "host/base/numbers.h"
#include "host/driver/shape/behaviour.h"
#include "host/driver/shape/loop.h"
#include "hw/abi/encode.h"

/* The guard's tests that the shape needs: those up to the last dimension that it overhangs. */
static uint32_t guarded_dimensions(const struct hd_launch *launch, const struct hd_shape *shape) {
    uint32_t count = 3;
    while (count && launch->global[count - 1] % shape->group[count - 1] == 0)
        count--;
    return count;
}

/* The guard compares global IDs with the range's size, so they must start at 0 and not wrap. */
bool hd_can_guard(const struct hd_launch *launch, const struct hd_shape *shape) {
    for (uint32_t d = guarded_dimensions(launch, shape); d-- > 0;)
        if (!(launch->kernel->freedoms & HD_FREE_LANES) || launch->offset[d] ||
            hd_round_up(launch->global[d], shape->group[d]) > UINT32_MAX)
            return false;
    return true;
}

/* Where the guard ends some lanes of a warp, those take an exit and a change of leader too. */
uint32_t hd_guard_ops(const struct hd_launch *launch, const struct hd_shape *shape) {
    bool is_spaced = shape->group[shape->order[0]] > launch->global[shape->order[0]];
    return guarded_dimensions(launch, shape) * HD_GUARD_TEST_WORDS + (is_spaced ? 2 : 0);
}

uint32_t hd_shape_entry(const struct hd_launch *launch, const struct hd_shape *shape) {
    if (shape->loops)
        return hd_loop_entry(launch);
    uint32_t count = guarded_dimensions(launch, shape);
    return count ? launch->kernel->guard + 4 * HD_GUARD_TEST_WORDS * (3 - count)
                 : launch->kernel->entry;
}

void hd_reorder_ids(const struct hd_shape *shape, uint8_t *code, size_t bytes) {
    static const uint32_t reads[] = {HD_ENCODED_LID_X, HD_ENCODED_LID_Y, HD_ENCODED_LID_Z};
    const uint32_t mask = HD_PLACE(~0U, OPCODE) | HD_PLACE(~0U, RC);
    for (size_t at = 0; at + 4 <= bytes; at += 4) {
        uint32_t word;
        memcpy(&word, code + at, sizeof word);
        for (int i = 0; i < 3; i++)
            if ((word & mask) == reads[shape->order[i]])
                memcpy(code + at, &(uint32_t){(word & ~mask) | reads[i]}, sizeof word);
    }
}
