/* The link over USB, below the API. Every time is simulated. */
#include "host/backend/usb/usb_devices.h"
#include "host/driver/device.h"
#include "hw/frame.h"
#include "tests/support/capture.h"
#include "tests/support/rng.h"
#include "tests/system/usb/emulator.h"

#include <stdlib.h>

enum { BASE = 0x2000, MAX_BYTES = 4096, ERROR_LIMIT_US = 2000000 };

static struct hd_usb_device usb;
static struct hd_error error;

#define REQUIRE_DONE(call) REQUIRE(call, "%s: %s", #call, error.text)

static struct hd_link *open_link(void) {
    struct hd_transport *transport = hd_usb_open(&usb, &error);
    REQUIRE_DONE(transport);
    struct hd_link *link = hd_link_open(transport, NULL, &error);
    REQUIRE_DONE(link);
    REQUIRE_DONE(hd_link_claim(link, &error));
    return link;
}

static void bytes_cross(struct hd_link *link, size_t size) {
    static struct rng rng = {5};
    uint8_t sent[MAX_BYTES], got[MAX_BYTES];
    rng_fill(&rng, sent, size);
    REQUIRE_DONE(hd_link_store(link, BASE, sent, size, &error));
    REQUIRE_DONE(hd_link_load(link, BASE, got, size, &error));
    CHECK_ARRAY(got, sent, size);
}

static void the_port_is_set_up_and_handed_back(void) {
    struct hd_link *link = open_link();
    struct hd_emulator_counts counts = board_counts();
    CHECK(!counts.has_serial_driver);
    CHECK_EQ(counts.baud, HD_UART_FAST);
    CHECK_EQ(counts.latency_ms, 1);
    bytes_cross(link, 1001);
    CHECK_EQ(hd_link_health(link).retries, 0);
    hd_link_close(link);
    CHECK(board_counts().has_serial_driver);
}

/* The host is away both before it asks for a window of replies and while they come. */
static void a_late_host_loses_nothing(void) {
    enum { READS = 32, REPLY_BYTES = HD_REPLY_HEADER_BYTES + 4 * HD_LINK_MAX_WORDS + HD_CRC_BYTES };
    struct hd_link *link = open_link();
    struct hd_transport *line = (struct hd_transport *)hd_link_transport(link);
    const uint8_t request[HD_REQUEST_HEADER_BYTES] = {HD_LINK_READ, 0, HD_LINK_MAX_WORDS};
    uint8_t frames[READS * HD_ENCODED_BYTES(sizeof request)];
    size_t size = 0;
    for (int i = 0; i < READS; i++)
        size += hd_frame_encode(frames + size, request, sizeof request);
    pass_time(100);
    struct hd_emulator_counts before = board_counts();
    REQUIRE_DONE(line->send(line, frames, size, &error));
    pass_time(100);
    CHECK(SINCE(before, received) > (uint64_t)READS * REPLY_BYTES);
    CHECK_EQ(SINCE(before, overruns), 0);
    hd_link_close(link);
}

static void lasting_errors_choose_the_slow_rate(void) {
    struct hd_link *link = open_link();
    DISTURB(.bytes_per_error = 20, .clean_baud = HD_UART_SLOW);
    struct capture capture = capture_begin(STDERR_FILENO);
    bytes_cross(link, 600);
    char *said = capture_end(capture);
    CHECK_CONTAINS(said, "keeps losing frames at 3000000 baud; using 500000");
    CHECK_EQ(board_counts().baud, HD_UART_SLOW);
    free(said);
    hd_link_close(link);

    DISTURB(0);
    link = open_link();
    CHECK_EQ(hd_link_health(link).retries, 0);
    CHECK_EQ(board_counts().baud, HD_UART_FAST);
    hd_link_close(link);
}

static void fails_in_time(struct hd_link *link, const char *message) {
    uint8_t bytes[MAX_BYTES];
    struct hd_emulator_counts before = board_counts();
    CHECK(!hd_link_load(link, BASE, bytes, sizeof bytes, &error));
    CHECK_CONTAINS(error.text, message);
    CHECK_THAT(SINCE(before, time_us) < ERROR_LIMIT_US, "after %lu us", SINCE(before, time_us));
    hd_link_close(link);
    DISTURB(0);
}

static void leave_open(struct hd_transport *line) {
    (void)line;
}

/* After 0 or 256 writes, a new design expects the very sequence number that the host does. */
static struct hd_link *reloaded_after(uint32_t writes) {
    ask_emulator(HD_EMULATOR_RELOAD, NULL);
    struct hd_link *link = open_link();
    for (uint32_t n = 0; n < writes; n++)
        REQUIRE_DONE(hd_link_write(link, BASE, &n, 1, &error));
    REQUIRE_DONE(hd_link_read(link, BASE, &(uint32_t){0}, 1, &error));
    ask_emulator(HD_EMULATOR_RELOAD, NULL);
    return link;
}

static void a_reset_is_not_read_as_data(void) {
    fails_in_time(reloaded_after(0), "the device was reset");
    fails_in_time(reloaded_after(1), "the device was reset");
    fails_in_time(reloaded_after(256), "the device was reset");
}

static void a_reset_is_not_the_end_of_a_kernel(void) {
    struct hd_link *link = reloaded_after(0);
    CHECK(!hd_link_wait(link, HD_CONTROL_STATUS, &(uint32_t){0}, 1, &error));
    CHECK_CONTAINS(error.text, "the device was reset");
    hd_link_close(link);
}

/* The second link shares the first one's line, as a program that ignores its lock would. */
static void another_programs_claim_is_noticed(void) {
    struct hd_link *link = open_link();
    struct hd_transport *line = (struct hd_transport *)hd_link_transport(link);
    void (*close_line)(struct hd_transport *) = line->close;
    usleep(1000);
    struct hd_link *other = hd_link_open(line, NULL, &error);
    REQUIRE_DONE(other && hd_link_claim(other, &error));
    line->close = leave_open;
    hd_link_close(other);
    line->close = close_line;
    fails_in_time(link, "another program has used it");
}

static void a_silent_fpga_is_an_error(void) {
    struct hd_link *link = open_link();
    DISTURB(.line_cut = true);
    fails_in_time(link, "did not answer in 32 attempts; run `heddle doctor`");
}

static void a_silent_chip_is_an_error(void) {
    struct hd_link *link = open_link();
    DISTURB(.chip_hung = true);
    fails_in_time(link, "USB failed (Operation timed out); plug the board in again");
}

static void an_unplug_in_a_transfer_is_an_error(void) {
    struct hd_link *link = open_link();
    DISTURB(.unplug_in_ms = 4);
    fails_in_time(link, "the board was unplugged");
}

int main(void) {
    struct hd_usb_devices *devices = hd_list_usb_devices();
    REQUIRE(devices && devices->count == 1, "plug in one board");
    usb = devices->at[0];
    free(devices);
    RUN(the_port_is_set_up_and_handed_back);
    RUN(a_late_host_loses_nothing);
    RUN(lasting_errors_choose_the_slow_rate);
    RUN(a_reset_is_not_read_as_data);
    RUN(a_reset_is_not_the_end_of_a_kernel);
    RUN(another_programs_claim_is_noticed);
    RUN(a_silent_fpga_is_an_error);
    RUN(a_silent_chip_is_an_error);
    RUN(an_unplug_in_a_transfer_is_an_error);
    return check_finish();
}
