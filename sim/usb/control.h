/* How a test, running under the emulator, watches and disturbs a board: with ioctls on the node
 * HD_EMULATOR_NODE of that board's number. */
#ifndef HEDDLE_SIM_USB_CONTROL_H
#define HEDDLE_SIM_USB_CONTROL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>

#define HD_EMULATOR_NODE "/dev/emulated-board%u"
#define HD_EMULATOR_INTERFACE "board%u"

struct hd_emulator_counts {
    uint64_t time_us, cycles;
    uint64_t sent, received; /* Bytes on the line, as the host sees their direction */
    uint64_t damaged;        /* By noise */
    uint64_t overruns;       /* Bytes that found the chip's buffer full */
    uint64_t round_trips;    /* Writes with no write since the host last got bytes */
    uint64_t launches;       /* Times that the busy LED lit */
    uint64_t opens;
    uint64_t frames_sent, frames_received, mishaps; /* Of Ethernet */
    uint32_t clock_mhz, baud, latency_ms, leds;
    bool has_serial_driver;
};

struct hd_emulator_faults {
    uint32_t bytes_per_error; /* 0 for a clean line */
    uint32_t clean_baud;      /* There is no noise at this rate or below. */
    bool line_cut;            /* The FPGA neither hears nor is heard. */
    bool chip_hung;           /* No transfer ends. */
    uint32_t unplug_in_ms;    /* 0 for never */

    /* One Ethernet frame in this many is lost, repeated, overtaken or damaged; 0 for none. */
    uint32_t frames_per_mishap;
    uint64_t pull_cable_at_frame; /* Of `frames_sent`; 0 for never */
    bool network_cut;             /* The PHY keeps its link, but no frame gets through. */
};

#define HD_EMULATOR_COUNT _IOR('H', 0, struct hd_emulator_counts)
#define HD_EMULATOR_DISTURB _IOW('H', 1, struct hd_emulator_faults)
/* Lets this many milliseconds pass in which the host does nothing. */
#define HD_EMULATOR_PASS_TIME _IOW('H', 2, uint32_t)
/* Loads the FPGA's design anew. */
#define HD_EMULATOR_RELOAD _IO('H', 3)

#endif
