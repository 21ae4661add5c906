/* The driver's choices: the size of a group, and where memory goes. */
#include "host/driver/launch/launch.h"
#include "host/driver/memory/gaps.h"
#include "tests/support/rng.h"
#include "tests/unit/host/fixture.h"

static struct hd_error error;

static struct hd_config config_of(const char *name) {
    struct hd_config config;
    char *path = check_format("hw/configs/%s.ini", name);
    REQUIRE(hd_config_read(&config, path, error.text, sizeof error.text), "%s", error.text);
    free(path);
    return config;
}

static void groups_fill_warps_and_the_core(void) {
    static const struct {
        const char *config;
        uint32_t registers, local_bytes, global[3], expected[3];
    } choices[] = {
        {"ulx3s", 16, 0, {4096, 1, 1}, {64, 1, 1}},
        {"ulx3s", 16, 0, {512, 512, 1}, {64, 1, 1}},
        {"ulx3s", 16, 0, {4, 1024, 1}, {4, 16, 1}},
        {"ulx3s", 16, 0, {16, 1, 1}, {16, 1, 1}},
        {"ulx3s", 16, 0, {1009, 1, 1}, {1, 1, 1}},
        {"ulx3s", 40, 0, {4096, 1, 1}, {32, 1, 1}},
        {"ulx3s", 16, 16384, {4096, 1, 1}, {256, 1, 1}},
        {"icebreaker", 16, 0, {4096, 1, 1}, {16, 1, 1}},
        {"icebreaker", 16, 0, {3, 5, 7}, {3, 5, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct hd_config config = config_of(choices[i].config);
        struct hd_binary_kernel kernel = {.registers = choices[i].registers,
                                          .local_bytes = choices[i].local_bytes};
        struct hd_launch launch = {.kernel = &kernel};
        memcpy(launch.global, choices[i].global, sizeof launch.global);
        hd_choose_group_size(&config, &launch);
        CHECK_THAT(!memcmp(launch.local, choices[i].expected, sizeof launch.local),
                   "choice %zu is %u x %u x %u", i, launch.local[0], launch.local[1],
                   launch.local[2]);
    }
}

static uint32_t place(struct hd_device *device, struct hd_buffer_object *bo) {
    struct hd_claim claim = {.bo = bo, .size = hd_bo_size(bo)};
    device->sequence++;
    REQUIRE(hd_claim_memory(device, &claim, 1, &error), "%s", error.text);
    return claim.address;
}

/* The application queues two commands, releases the first one's buffer, and queues a third. */
static void addresses_do_not_depend_on_when_a_release_lands(void) {
    for (int early = 0; early < 2; early++) {
        static struct hd_device devices[2]; /* A device lasts as long as its process. */
        struct hd_device *device = &devices[early];
        *device = (struct hd_device){.endpoint = {.backend = &hd_model_backend,
                                                  .config_path = "hw/configs/icebreaker.ini",
                                                  .address = "build/lib/heddle/model.so"},
                                     .config = config_of("icebreaker")};
        REQUIRE(hd_device_open(device, &error), "%s", error.text);
        struct hd_buffer_object *released = hd_bo_create(100, NULL, 0);
        CHECK_EQ(place(device, released), 0x1000);
        hd_bo_release_after(released, 2);
        if (early)
            hd_bo_free(released);
        CHECK_EQ(place(device, hd_bo_create(100, NULL, 0)), 0x1080);
        if (!early)
            hd_bo_free(released);
        CHECK_EQ(place(device, hd_bo_create(100, NULL, 0)), 0x1000);
    }
}

enum { CELL = HD_LIMIT_ALIGNMENT, CELLS = 256 };

/* The first cell of the lowest or highest free run, by looking at every place. -1 if there is none.
 */
static int search_cells(const bool *used, enum hd_side side, int length) {
    int found = -1;
    for (int first = 0; first + length <= CELLS && (found < 0 || side == HD_HIGHEST); first++)
        if (!memchr(used + first, true, length))
            found = first;
    return found;
}

static void gaps_agree_with_a_plain_search(void) {
    static struct hd_gaps *gaps; /* They last as long as their process. */
    gaps = hd_gaps_create(CELLS * CELL);
    hd_gaps_give(gaps, 0, CELLS * CELL);
    bool used[CELLS] = {false};
    int lengths[CELLS] = {0};
    struct rng rng = {1};
    for (int step = 0; step < 20000; step++) {
        int cell = (int)rng_below(&rng, CELLS), length = 1 + (int)rng_below(&rng, 24);
        if (lengths[cell]) {
            hd_gaps_give(gaps, cell * CELL, lengths[cell] * CELL);
            memset(used + cell, false, lengths[cell]);
            lengths[cell] = 0;
        } else if (step % 16 == 0) {
            enum hd_side side = cell % 2 ? HD_LOWEST : HD_HIGHEST;
            uint32_t address;
            int first =
                hd_gaps_take(gaps, side, length * CELL, &address) ? (int)(address / CELL) : -1;
            CHECK_EQ(first, search_cells(used, side, length));
            if (first >= 0)
                memset(used + first, true, lengths[first] = length);
        }
    }
}

int main(void) {
    RUN(gaps_agree_with_a_plain_search);
    RUN(groups_fill_warps_and_the_core);
    RUN(addresses_do_not_depend_on_when_a_release_lands);
    return check_finish();
}
