#include "sim/usb/cable.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zlib.h>

enum { TO_BOARD, TO_HOST };
enum { LOSE, REPEAT, OVERTAKE, DAMAGE_ON_WIRE, DAMAGE_IN_SWITCH, MISHAPS, NONE = MISHAPS };
enum {
    CRC_BYTES = 4,
    MIN_BYTES = 60,
    ADDRESSES_END = 22, /* No checksum covers the bytes before the IP addresses. */
    MAX_QUEUED = 256,   /* Beyond this, frames wait in Linux's queue, which drops them when full. */
    LOOK_CYCLES = 64,
    BUSY_US = 250, /* Longer than a board is silent between a request's start and its reply */
};

static bool refuse(GError **error, const char *what) {
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot %s: %s", what,
                g_strerror(errno));
    return false;
}

static bool write_text(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && write(file, text, strlen(text)) > 0 && close(file) == 0;
}

bool hd_isolate_network(GError **error) {
    g_autofree char *user = g_strdup_printf("%u %u 1", getuid(), getuid());
    g_autofree char *group = g_strdup_printf("%u %u 1", getgid(), getgid());
    if (unshare(CLONE_NEWNET) != 0 &&
        (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0 || !write_text("/proc/self/uid_map", user) ||
         !write_text("/proc/self/setgroups", "deny") || !write_text("/proc/self/gid_map", group)))
        return refuse(error, "make a network namespace, which needs root or user namespaces");
    /* Linux would wait for a second before it used the interface's own address. */
    return write_text("/proc/sys/net/ipv6/conf/default/accept_dad", "0") ||
           refuse(error, "set up IPv6");
}

/* ---- Frames ---- */

static uint32_t crc_of(const struct hd_ethernet_frame *frame) {
    return (uint32_t)crc32_z(0, frame->bytes, frame->size - CRC_BYTES);
}

static void seal(struct hd_ethernet_frame *frame) {
    uint32_t crc = crc_of(frame);
    memcpy(frame->bytes + frame->size - CRC_BYTES, &crc, CRC_BYTES);
}

static bool is_intact(const struct hd_ethernet_frame *frame) {
    uint32_t crc = crc_of(frame);
    return memcmp(frame->bytes + frame->size - CRC_BYTES, &crc, CRC_BYTES) == 0;
}

static void arrive(struct hd_tap_cable *cable, int direction,
                   const struct hd_ethernet_frame *frame) {
    if (direction == TO_BOARD)
        g_queue_push_tail(&cable->for_board, g_memdup2(frame, sizeof *frame));
    else if (is_intact(frame) && write(cable->tap, frame->bytes, frame->size - CRC_BYTES) > 0)
        cable->counts->frames_received++;
}

static size_t random_below(struct hd_tap_cable *cable, size_t limit) {
    return (size_t)(erand48(cable->random) * (double)limit);
}

static void carry(struct hd_tap_cable *cable, int direction, struct hd_ethernet_frame frame) {
    uint32_t rate = cable->faults->frames_per_mishap;
    size_t mishap = rate && !random_below(cable, rate) ? random_below(cable, MISHAPS) : NONE;
    struct hd_ethernet_frame *overtaken = &cable->overtaken[direction];
    cable->counts->mishaps += mishap != NONE;
    if (cable->cable.pulled || cable->faults->network_cut || mishap == LOSE)
        return;
    if (mishap == OVERTAKE) {
        *overtaken = frame;
        return;
    }
    if (mishap == DAMAGE_ON_WIRE || mishap == DAMAGE_IN_SWITCH)
        frame.bytes[ADDRESSES_END + random_below(cable, frame.size - ADDRESSES_END - CRC_BYTES)] ^=
            1 + random_below(cable, 255);
    if (mishap == DAMAGE_IN_SWITCH)
        seal(&frame);
    for (int copies = mishap == REPEAT ? 2 : 1; copies; copies--)
        arrive(cable, direction, &frame);
    if (overtaken->size)
        arrive(cable, direction, overtaken);
    overtaken->size = 0;
}

void hd_cable_look(struct hd_tap_cable *cable) {
    uint64_t pull_at = cable->faults->pull_cable_at_frame;
    cable->next_look_cycle = cable->counts->cycles + LOOK_CYCLES;
    for (ssize_t size = 1; size > 0 && cable->for_board.length < MAX_QUEUED;) {
        cable->cable.pulled = pull_at && cable->counts->frames_sent >= pull_at;
        struct hd_ethernet_frame frame;
        memset(frame.bytes, 0, MIN_BYTES);
        size = read(cable->tap, frame.bytes, sizeof frame.bytes - CRC_BYTES);
        if (size > 0) {
            frame.size = MAX((size_t)size, MIN_BYTES) + CRC_BYTES;
            seal(&frame);
            cable->counts->frames_sent++;
            carry(cable, TO_BOARD, frame);
        }
    }
}

static bool give(struct hd_cable *base, struct hd_ethernet_frame *frame) {
    struct hd_tap_cable *cable = (struct hd_tap_cable *)base;
    if (cable->counts->cycles >= cable->next_look_cycle)
        hd_cable_look(cable);
    g_autofree struct hd_ethernet_frame *oldest = g_queue_pop_head(&cable->for_board);
    if (oldest) {
        *frame = *oldest;
        cable->last_frame_cycle = cable->counts->cycles;
    }
    return oldest != NULL;
}

static void take(struct hd_cable *base, const struct hd_ethernet_frame *frame) {
    struct hd_tap_cable *cable = (struct hd_tap_cable *)base;
    cable->last_frame_cycle = cable->counts->cycles;
    carry(cable, TO_HOST, *frame);
}

bool hd_cable_is_active(const struct hd_tap_cable *cable, uint32_t clock_mhz) {
    return cable->for_board.length ||
           cable->counts->cycles - cable->last_frame_cycle < (uint64_t)BUSY_US * clock_mhz;
}

bool hd_cable_plug_in(struct hd_tap_cable *cable, unsigned number, GError **error) {
    cable->cable = (struct hd_cable){give, take, .pulled = false};
    struct ifreq request = {.ifr_flags = IFF_TAP | IFF_NO_PI};
    g_snprintf(request.ifr_name, sizeof request.ifr_name, HD_EMULATOR_INTERFACE, number);
    cable->tap = open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (cable->tap < 0 || ioctl(cable->tap, TUNSETIFF, &request) != 0)
        return refuse(error, "make a TAP device with /dev/net/tun");
    int control = socket(AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    request.ifr_flags = IFF_UP | IFF_MULTICAST;
    return (control >= 0 && ioctl(control, SIOCSIFFLAGS, &request) == 0 && close(control) == 0) ||
           refuse(error, "bring the TAP device up");
}
