#include "host/driver/memory/transfer_time.h"

#include "host/base/numbers.h"
#include "hw/abi/rates.h"

/* What a launch puts on the link, both ways. tests/system/usb/traffic.c counts the bytes. */
enum { LAUNCH_BYTES = 188, LAUNCH_REQUESTS = 4 };

/* 0 for the serial line. Until a board is taken, that which it promised when it was found. */
static uint32_t megabits_of(const struct hd_device *device) {
    if (!device->link)
        return device->ethernet_megabits;
    struct hd_ethernet_health ethernet = hd_link_health(device->link).ethernet;
    return ethernet.state == HD_ETHERNET_IN_USE ? ethernet.megabits : 0;
}

static uint64_t row_ns(const struct hd_device *device, struct hd_transfer transfer) {
    uint32_t megabits = megabits_of(device);
    uint64_t link = megabits ? hd_datagrams_ns(transfer.row_bytes, megabits)
                             : hd_payload_ns(transfer.row_bytes);
    if (transfer.kind == HD_OVER_THE_LINK)
        return link;
    /* A kernel moves the bytes, unless they are so few that the link is quicker. */
    uint64_t launch =
        megabits ? LAUNCH_REQUESTS * hd_datagrams_ns(0, megabits) : hd_line_ns(LAUNCH_BYTES);
    uint64_t passes = transfer.kind == HD_COPY_ON_DEVICE ? 2 : 1;
    uint64_t cycles =
        hd_divide_up(passes * transfer.row_bytes, hd_memory_bytes_per_cycle(&device->config));
    return hd_min(passes * link, launch + cycles * 1000 / device->config.clock_mhz);
}

uint64_t hd_transfer_ns(const struct hd_device *device, struct hd_transfer transfer) {
    return transfer.rows ? transfer.rows * row_ns(device, transfer) : 0;
}
