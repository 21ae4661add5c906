/* That the emulated chip behaves as FTDI's does, seen through plain libusb, with the line looped
 * back. Arguments: the product ID, the serial interface, the packet size and the buffer's size. */
#include "tests/support/rng.h"
#include "tests/system/usb/emulator.h"

#include <libusb-1.0/libusb.h>
#include <stdlib.h>

enum { RESET = 0, SET_BAUD = 3, SET_FRAMING = 4, SET_EVENT = 6, SET_LATENCY = 9 };
enum { STATUS_BYTES = 2, OVERRUN = 2, MAX_BYTES = 8192 };

static libusb_device_handle *handle;
static int interface, packet_size, buffer_size;
static uint8_t sent[MAX_BYTES], got[MAX_BYTES];

static void request(uint8_t number, uint16_t value) {
    REQUIRE(libusb_control_transfer(handle, LIBUSB_REQUEST_TYPE_VENDOR, number, value,
                                    interface + 1, NULL, 0, 0) == 0,
            "request %u failed", number);
}

static int transfer(int endpoint, uint8_t *bytes, int size) {
    int moved;
    REQUIRE(libusb_bulk_transfer(handle, endpoint, bytes, size, &moved, 0) == 0, "bulk failed");
    return moved;
}

static void send_bytes(int size) {
    transfer(2 * interface + 2, sent, size);
}

static int receive(void) {
    return transfer(LIBUSB_ENDPOINT_IN | (2 * interface + 1), got, MAX_BYTES);
}

static void the_kernel_has_the_port_first(void) {
    CHECK_EQ(libusb_kernel_driver_active(handle, interface), 1);
    CHECK_EQ(libusb_claim_interface(handle, interface), LIBUSB_ERROR_BUSY);
}

static void an_idle_chip_sends_status_when_the_timer_ends(void) {
    for (unsigned latency = 16; latency; latency /= 4) {
        receive();
        struct hd_emulator_counts before = board_counts();
        CHECK_EQ(receive(), STATUS_BYTES);
        CHECK_EQ(SINCE(before, time_us), 1000 * latency);
        request(SET_LATENCY, latency / 4 ?: 100);
    }
}

static void each_packet_starts_with_status(void) {
    int payload = packet_size - STATUS_BYTES;
    send_bytes(2 * payload + 5);
    CHECK_EQ(receive(), 2 * packet_size + STATUS_BYTES + 5);
    for (size_t i = 0; i < 3; i++)
        CHECK_ARRAY(got + i * packet_size + STATUS_BYTES, sent + i * payload, i < 2 ? payload : 5);
}

static void the_event_character_does_not_wait(void) {
    request(SET_EVENT, 0x100 | sent[2]);
    struct hd_emulator_counts before = board_counts();
    send_bytes(3);
    CHECK_EQ(receive(), STATUS_BYTES + 3);
    CHECK(SINCE(before, time_us) <= 3000);
    request(SET_EVENT, 0);
}

static void check_waits_for_the_timer(int size) {
    struct hd_emulator_counts before = board_counts();
    send_bytes(size);
    CHECK_EQ(receive(), STATUS_BYTES + size);
    CHECK(SINCE(before, time_us) > 50000);
}

static void the_event_character_waits_when_it_is_first(void) {
    request(SET_EVENT, 0x100 | sent[0]);
    check_waits_for_the_timer(1);
    request(SET_EVENT, 0);
}

static void a_reset_turns_the_event_character_off(void) {
    request(SET_EVENT, 0x100 | sent[2]);
    request(RESET, 0);
    check_waits_for_the_timer(3);
}

static void bytes_that_nobody_reads_overrun_the_buffer(void) {
    struct hd_emulator_counts before = board_counts();
    send_bytes(buffer_size + 100);
    pass_time(20);
    CHECK_EQ(SINCE(before, overruns), 100);
    int size = receive(), packets = (size + packet_size - 1) / packet_size;
    CHECK_EQ(size - packets * STATUS_BYTES, buffer_size);
    CHECK(got[1] & OVERRUN && !(got[packet_size + 1] & OVERRUN));
}

/* 3 MHz / 30.5, and the emulator's 2%: 100,328 baud. */
static void bytes_leave_at_the_baud_rate(void) {
    request(SET_BAUD, 0x4000 | 30);
    send_bytes(500);
    struct hd_emulator_counts before = board_counts();
    pass_time(30);
    CHECK_THAT(labs((long)SINCE(before, sent) - 301) <= 1, "%lu bytes", SINCE(before, sent));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 5, "usage: chip PRODUCT INTERFACE PACKET BUFFER");
    interface = (int)strtol(argv[2], NULL, 10);
    packet_size = (int)strtol(argv[3], NULL, 10);
    buffer_size = (int)strtol(argv[4], NULL, 10);
    rng_fill(&(struct rng){1}, sent, sizeof sent);
    REQUIRE(libusb_init(NULL) == 0, "no libusb");
    handle = libusb_open_device_with_vid_pid(NULL, 0x0403, strtoul(argv[1], NULL, 16));
    REQUIRE(handle, "no device");
    RUN(the_kernel_has_the_port_first);
    REQUIRE(libusb_detach_kernel_driver(handle, interface) == 0 &&
                libusb_claim_interface(handle, interface) == 0,
            "cannot claim the port");
    request(SET_FRAMING, 8);
    request(SET_BAUD, 0);
    RUN(an_idle_chip_sends_status_when_the_timer_ends);
    RUN(each_packet_starts_with_status);
    RUN(the_event_character_does_not_wait);
    RUN(the_event_character_waits_when_it_is_first);
    RUN(a_reset_turns_the_event_character_off);
    RUN(bytes_that_nobody_reads_overrun_the_buffer);
    RUN(bytes_leave_at_the_baud_rate);
    libusb_close(handle);
    libusb_exit(NULL);
    return check_finish();
}
