/* The driver's link while the network, or the board, fails under it. */
#include "heddle_hw.h"
#include "tests/support/rng.h"
#include "tests/system/ethernet/board.h"

/* A little more than three datagrams, as the serial line is slow. */
enum { WORDS = 3 * HD_DATAGRAM_MAX_WORDS + 5, ADDRESS = 0x10000 };

static struct rng rng = {3};
static uint32_t sent[WORDS], got[WORDS];

static struct hd_link *take_paired_board(void) {
    DISTURB(.network_cut = false);
    struct hd_link *link = take_board("on");
    REQUIRE(hd_link_ethernet(link)->state == HD_ETHERNET_IN_USE, "Ethernet is not in use");
    rng_fill(&rng, sent, sizeof sent);
    return link;
}

static void write_words(struct hd_link *link) {
    MUST(hd_link_write(link, ADDRESS, sent, WORDS, &error));
}

static void check_words(struct hd_link *link, int state) {
    MUST(hd_link_read(link, ADDRESS, got, WORDS, &error));
    CHECK_ARRAY(got, sent, WORDS);
    CHECK_EQ(hd_link_ethernet(link)->state, state);
}

static void a_sound_network_spares_the_serial_line(void) {
    struct hd_link *link = take_paired_board();
    struct hd_emulator_counts before = board_counts();
    write_words(link);
    check_words(link, HD_ETHERNET_IN_USE);
    CHECK(SINCE(before, sent) < 100);
    hd_link_close(link);
}

static void a_cable_pulled_in_a_write_loses_nothing(void) {
    struct hd_link *link = take_paired_board();
    DISTURB(.pull_cable_at_frame = board_counts().frames_sent + 2);
    write_words(link);
    check_words(link, HD_ETHERNET_LOST);
    hd_link_close(link);
}

static void a_cable_pulled_in_a_read_loses_nothing(void) {
    struct hd_link *link = take_paired_board();
    write_words(link);
    check_words(link, HD_ETHERNET_IN_USE);
    memset(got, 0, sizeof got);
    DISTURB(.pull_cable_at_frame = board_counts().frames_sent + 2);
    check_words(link, HD_ETHERNET_LOST);
    hd_link_close(link);
}

/* The board starts the launch, but its reply is lost with the cable. Whatever the launch words
 * hold, the busy LED lights. */
static void a_start_that_was_not_answered_is_not_repeated(void) {
    struct hd_link *link = take_paired_board();
    struct hd_emulator_counts before = board_counts();
    DISTURB(.pull_cable_at_frame = before.frames_sent + 1);
    uint32_t status[HD_STATUS_WORDS], start[] = {1, HD_COMMAND_START};
    MUST(hd_link_write(link, HD_CONTROL_LAUNCH + 4 * HD_LAUNCH_WATCHDOG, start, 2, &error));
    MUST(hd_link_wait(link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, &error));
    CHECK_EQ(hd_link_ethernet(link)->state, HD_ETHERNET_LOST);
    CHECK_EQ(SINCE(before, launches), 1);
    hd_link_close(link);
}

static void a_silent_network_is_given_up(void) {
    struct hd_link *link = take_paired_board();
    DISTURB(.network_cut = true);
    MUST(hd_link_write(link, ADDRESS, sent, 1, &error));
    MUST(hd_link_read(link, ADDRESS, got, 1, &error));
    CHECK_EQ(*got, *sent);
    CHECK_EQ(hd_link_ethernet(link)->state, HD_ETHERNET_LOST);
    hd_link_close(link);

    link = take_board("on");
    CHECK_EQ(hd_link_ethernet(link)->state, HD_ETHERNET_NO_ANSWER);
    hd_link_close(link);
}

static void a_reloaded_board_is_not_trusted(void) {
    struct hd_link *link = take_paired_board();
    ask_emulator(HD_EMULATOR_RELOAD, NULL);
    for (int reads = 0; reads < 2; reads++) {
        CHECK(!hd_link_read(link, ADDRESS, got, 1, &error));
        CHECK_CONTAINS(error.text, "the device was reset");
    }
    hd_link_close(link);
}

int main(void) {
    RUN(a_sound_network_spares_the_serial_line);
    RUN(a_cable_pulled_in_a_write_loses_nothing);
    RUN(a_cable_pulled_in_a_read_loses_nothing);
    RUN(a_start_that_was_not_answered_is_not_repeated);
    RUN(a_silent_network_is_given_up);
    RUN(a_reloaded_board_is_not_trusted);
    return check_finish();
}
