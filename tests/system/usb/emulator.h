/* The first board of the emulator that the test runs under. */
#ifndef HEDDLE_TESTS_USB_EMULATOR_H
#define HEDDLE_TESTS_USB_EMULATOR_H

#include "sim/board/pins.h"
#include "sim/usb/control.h"
#include "tests/support/check.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static inline void ask_emulator(unsigned long request, void *data) {
    char path[64];
    snprintf(path, sizeof path, HD_EMULATOR_NODE, 0);
    int node = open(path, O_RDONLY | O_CLOEXEC);
    REQUIRE(node >= 0 && ioctl(node, request, data) == 0, "run this under build/sim/emulate-usb");
    close(node);
}

static inline struct hd_emulator_counts board_counts(void) {
    struct hd_emulator_counts counts = {0};
    ask_emulator(HD_EMULATOR_COUNT, &counts);
    return counts;
}

#define SINCE(before, count) (board_counts().count - (before).count)

/* Replaces the earlier faults. */
#define DISTURB(...) ask_emulator(HD_EMULATOR_DISTURB, &(struct hd_emulator_faults){__VA_ARGS__})

static inline void pass_time(uint32_t ms) {
    ask_emulator(HD_EMULATOR_PASS_TIME, &ms);
}

#endif
