#include "sim/usb/bus.h"

#include <errno.h>
#include <string.h>

/* Two packets each way in a microframe are about what a full-speed bus carries. */
enum { MICROFRAME_US = 125, FRAME_US = 1000, PACKETS = 2, MAX_PACKET = 512 };

static uint32_t frame_length(const struct hd_bus *bus) {
    return bus->chip.product.high_speed ? MICROFRAME_US : FRAME_US;
}

void hd_bus_finish(struct hd_bus *bus, struct hd_transfer *transfer, int status) {
    transfer->urb->status = status;
    g_queue_remove(&bus->pending, transfer);
    g_queue_push_tail(transfer->finished, transfer);
}

/* The controller gets no answer before the hub has noticed why. */
static void unplug(struct hd_bus *bus) {
    bus->unplugged = true;
    while (bus->pending.length)
        hd_bus_finish(bus, g_queue_peek_head(&bus->pending), -EPROTO);
}

/* These take no simulated time, since libusb limits them by the real clock. */
static void run_control(struct hd_bus *bus, struct hd_transfer *transfer) {
    struct usb_ctrlrequest *request = transfer->urb->buffer;
    uint8_t reply[UINT8_MAX];
    int size = hd_chip_control(&bus->chip, request, reply);
    transfer->urb->actual_length = CLAMP(size, 0, request->wLength);
    memcpy(request + 1, reply, (size_t)transfer->urb->actual_length);
    hd_bus_finish(bus, transfer, size < 0 ? -EPIPE : 0);
}

void hd_bus_submit(struct hd_bus *bus, struct hd_transfer *transfer) {
    transfer->urb->actual_length = 0;
    g_queue_push_tail(&bus->pending, transfer);
    if (transfer->urb->type == USBDEVFS_URB_TYPE_CONTROL) {
        if (!bus->chip.line.faults.chip_hung)
            run_control(bus, transfer);
    } else if (!(transfer->urb->endpoint & USB_DIR_IN)) {
        bus->chip.line.counts.round_trips += bus->host_has_news;
        bus->host_has_news = false;
        transfer->start_us = bus->chip.line.counts.time_us + frame_length(bus);
    }
}

static void move_packet(struct hd_bus *bus, struct hd_transfer *transfer) {
    struct usbdevfs_urb *urb = transfer->urb;
    uint8_t *place = (uint8_t *)urb->buffer + urb->actual_length;
    size_t left = (size_t)(urb->buffer_length - urb->actual_length), size;
    size_t full = hd_packet_size(&bus->chip.product);
    if (urb->endpoint & USB_DIR_IN) {
        uint8_t packet[MAX_PACKET];
        size = hd_chip_read(&bus->chip, hd_port_of(urb->endpoint), packet);
        memcpy(place, packet, MIN(size, left));
        bus->host_has_news |= size > HD_CHIP_STATUS_BYTES;
    } else {
        size = hd_chip_write(&bus->chip, hd_port_of(urb->endpoint), place, MIN(left, full));
    }
    urb->actual_length += (int)MIN(size, left);
    if (size >= left || (size && size < full))
        hd_bus_finish(bus, transfer, size > left ? -EOVERFLOW : 0);
}

/* Gives the oldest transfer of each endpoint a turn. */
static void serve_endpoints(struct hd_bus *bus) {
    unsigned served = 1; /* A control transfer that is pending stays so. */
    for (GList *link = bus->pending.head, *next; link; link = next) {
        struct hd_transfer *transfer = link->data;
        unsigned bit = 1U << (transfer->urb->endpoint & USB_ENDPOINT_NUMBER_MASK);
        next = link->next;
        if (!(served & bit) && bus->chip.line.counts.time_us > transfer->start_us)
            move_packet(bus, transfer);
        served |= bit;
    }
}

static void keep_pace(struct hd_bus *bus, int64_t frame_us) {
    int64_t now = g_get_monotonic_time();
    bus->frame_end_us = MAX(bus->frame_end_us + frame_us, now);
    if (bus->frame_end_us - now >= FRAME_US)
        g_usleep((gulong)(bus->frame_end_us - now));
}

void hd_bus_run_frame(struct hd_bus *bus) {
    struct hd_line *line = &bus->chip.line;
    uint32_t frame_us = frame_length(bus);
    for (uint32_t us = 0; us < frame_us; us += MICROFRAME_US) {
        hd_chip_run(&bus->chip, MICROFRAME_US);
        for (int i = 0; i < PACKETS && !line->faults.chip_hung; i++)
            serve_endpoints(bus);
    }
    keep_pace(bus, frame_us);
    bool pulled = false;
    if (line->counts.time_us % FRAME_US == 0 && line->faults.unplug_in_ms)
        pulled = --line->faults.unplug_in_ms == 0;
    if (pulled || (line->board && line->pins->failure(line->board)))
        unplug(bus);
}
