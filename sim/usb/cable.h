/* An Ethernet cable from a simulated board to a TAP device, and so to Linux's own network stack. */
#ifndef HEDDLE_SIM_USB_CABLE_H
#define HEDDLE_SIM_USB_CABLE_H

#include "sim/board/pins.h"
#include "sim/usb/control.h"

#include <glib.h>

struct hd_tap_cable {
    struct hd_cable cable;
    int tap;
    const struct hd_emulator_faults *faults;
    struct hd_emulator_counts *counts;
    unsigned short random[3];

    GQueue for_board;
    struct hd_ethernet_frame overtaken[2]; /* In each direction; it follows the next frame. */
    uint64_t last_frame_cycle, next_look_cycle;
};

/* Moves this process, and all that it starts, to a network of its own that has no interface. It
 * must have one thread. */
bool hd_isolate_network(GError **error);

/* Makes the interface HD_EMULATOR_INTERFACE of this number there. */
bool hd_cable_plug_in(struct hd_tap_cable *cable, unsigned number, GError **error);

/* Takes in what the host has sent. */
void hd_cable_look(struct hd_tap_cable *cable);

/* Whether the board may still have something to do for the cable. */
bool hd_cable_is_active(const struct hd_tap_cable *cable, uint32_t clock_mhz);

#endif
