/* One launch as it goes through the steps of "A launch" in docs/reference/link.md. Private to this
 * folder. A step that returns false has set `error`. */
#ifndef HEDDLE_DRIVER_LAUNCH_RUN_H
#define HEDDLE_DRIVER_LAUNCH_RUN_H

#include "host/driver/launch/launch.h"
#include "host/driver/memory/segments.h"

/* The claims of a launch. One for each argument follows. */
enum { HD_CLAIM_CODE, HD_CLAIM_BLOCK, HD_CLAIM_STACKS, HD_CLAIM_SHADOW, HD_CLAIM_ARGUMENTS };

struct hd_meter {
    bool is_on, is_shown;
    uint64_t counted_ms, next_ms;
};

struct hd_run {
    struct hd_device *device;
    const struct hd_launch *launch;
    struct hd_footprint footprint;
    uint32_t warps;
    struct hd_claim *claims;
    struct hd_region *regions; /* One for each claim */
    struct hd_placement placement;
    struct hd_progress progress;
    struct hd_meter meter;
    bool timed_out;
    uint8_t *block;
    struct hd_words constant_bank;
    struct hd_error *error;
};

/* place.c: claims memory, loads the code, and works out the kernel's pointers. */
bool hd_place_launch(struct hd_run *run);

/* Gives the launch made-up pointers, which do not depend on what the device holds. */
void hd_place_nominally(struct hd_run *run);

/* Where the kernel's constant data and its borrowed marks lie, once the launch is placed. */
uint32_t hd_data_address(const struct hd_run *run);
uint32_t hd_marks_address(const struct hd_run *run);

/* setup.c: sends the stacks, the arguments, the constant bank and the grid; then starts the core.
 */
bool hd_set_up_launch(struct hd_run *run);
bool hd_start_launch(struct hd_run *run);

/* Fills the argument block and the constant bank of a placed launch, and sends nothing. */
void hd_lay_out_arguments(struct hd_run *run);

/* uniforms.c: completes the constant bank, which must have the sizes and the arguments. */
void hd_set_uniforms(struct hd_run *run);

/* monitor.c: prints the kernel's output until it ends; then turns a fault or a race into an error.
 */
bool hd_await_end(struct hd_run *run, uint32_t status[HD_STATUS_WORDS]);
bool hd_report_outcome(struct hd_run *run, const uint32_t status[HD_STATUS_WORDS]);

/* progress.c: a line on the terminal. It must be hidden before anything else is written. */
void hd_start_meter(struct hd_run *run);
void hd_update_meter(struct hd_run *run, uint64_t cycles);
void hd_hide_meter(struct hd_run *run);

#endif
