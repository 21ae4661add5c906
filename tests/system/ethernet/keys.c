/* The board against datagrams that it must not obey. The test pairs it by hand, so it knows the
 * key. All of this stays in the emulator's network, whose only other member is the simulated board.
 */
#include "host/backend/ethernet/datagrams.h"
#include "tests/support/rng.h"
#include "tests/system/ethernet/board.h"

#include <poll.h>

enum { ADDRESS = 0x20000, KEPT = 0x600d, FORGED = 0xbad, FLOOD = 400, PATIENCE_MS = 20000 };

static struct hd_link *serial;
static struct hd_pairing pairing = {{0x11223344, 0x55667788, 1, 2, 3, 4, 0, HD_PAIRING_ON}, {0}};
static int sender;

static uint32_t read_word(uint32_t address) {
    uint32_t word;
    MUST(hd_link_read(serial, address, &word, 1, &error));
    return word;
}

static void pair_by_hand(void) {
    MUST(hd_link_write(serial, ADDRESS, &(uint32_t){KEPT}, 1, &error));
    MUST(hd_link_write(serial, HD_CONTROL_PAIRING, pairing.words, HD_PAIRING_WORDS, &error));
    read_word(ADDRESS);
}

static void send_bytes(const void *bytes, size_t size) {
    REQUIRE(sendto(sender, bytes, size, 0, (struct sockaddr *)&pairing.board,
                   sizeof pairing.board) >= 0,
            "cannot send");
}

static struct hd_datagram request(uint32_t operation, uint32_t address, size_t *size) {
    struct hd_datagram datagram = {.words = {FORGED}};
    *size = hd_address_datagram(&datagram, &pairing, operation, address, 1);
    return datagram;
}

static bool receive(struct hd_datagram *reply, int ms) {
    return poll(&(struct pollfd){sender, POLLIN, 0}, 1, ms) == 1 &&
           recv(sender, reply, sizeof *reply, 0) > 0;
}

/* The board works in order, so the next reply is this read's unless it answered something else. */
static uint32_t read_by_datagram(uint32_t address) {
    static uint32_t label;
    size_t size;
    struct hd_datagram datagram = request(HD_LINK_READ, address, &size), reply = {0};
    datagram.header[HD_DATAGRAM_LABEL] = ++label;
    send_bytes(&datagram, size);
    CHECK(receive(&reply, PATIENCE_MS));
    CHECK(hd_is_reply(&reply, (ssize_t)size + 4, &pairing));
    CHECK_EQ(reply.header[HD_DATAGRAM_LABEL], label);
    return reply.words[0];
}

static void check_ignored(const void *bytes, size_t size) {
    send_bytes(bytes, size);
    CHECK_EQ(read_by_datagram(ADDRESS), KEPT);
}

static void the_key_writes_once(void) {
    size_t size;
    struct hd_datagram datagram = request(HD_LINK_WRITE, ADDRESS, &size), reply = {0};
    for (int copy = 0; copy < 2; copy++, datagram.words[0]++) {
        send_bytes(&datagram, size);
        CHECK(receive(&reply, PATIENCE_MS));
        CHECK_EQ(reply.header[HD_DATAGRAM_EXPECTED], 1);
        CHECK_EQ(read_word(ADDRESS), FORGED);
    }
    pair_by_hand();
}

static void every_bit_of_the_key_counts(void) {
    for (unsigned bit = 0; bit < 8 * HD_KEY_BYTES; bit++) {
        size_t size;
        struct hd_datagram datagram =
            request(bit % 3 ? HD_LINK_WRITE : HD_LINK_READ, ADDRESS, &size);
        datagram.header[HD_DATAGRAM_KEY + bit / 32] ^= 1U << bit % 32;
        check_ignored(&datagram, size);
    }
}

/* By now every slot of the board has held a request with the key, beyond a short frame's end. */
static void a_short_datagram_inherits_no_key(void) {
    for (int n = 0; n < 16; n++)
        CHECK_EQ(read_by_datagram(ADDRESS), KEPT);
    size_t size;
    struct hd_datagram datagram = request(HD_LINK_READ, ADDRESS, &size);
    while (size--)
        check_ignored(&datagram, size);
}

static void a_malformed_request_is_ignored(void) {
    enum { SHIFT = HD_DATAGRAM_COUNT_SHIFT };
    static const uint32_t operations[] = {1 << SHIFT, HD_LINK_CLAIM | 1 << SHIFT,
                                          HD_LINK_WRITE | 2 << SHIFT, HD_LINK_READ,
                                          HD_LINK_READ | (HD_DATAGRAM_MAX_WORDS + 1) << SHIFT};
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        size_t size;
        struct hd_datagram datagram = request(operations[i] % (1 << SHIFT), ADDRESS, &size);
        datagram.header[HD_DATAGRAM_OPERATION] = operations[i];
        check_ignored(&datagram, size);
    }
}

static void no_link_can_read_the_key(void) {
    for (uint32_t word = HD_PAIRING_KEY; word < HD_PAIRING_EXPECTED; word++) {
        CHECK_EQ(read_word(HD_CONTROL_PAIRING + 4 * word), 0);
        CHECK(read_by_datagram(HD_CONTROL_PAIRING + 4 * word) != pairing.words[word]);
    }
}

static void a_flood_changes_nothing_and_blocks_neither_link(void) {
    struct rng rng = {5};
    struct hd_emulator_counts before = board_counts();
    for (int n = 0; n < FLOOD; n++) {
        size_t size;
        struct hd_datagram datagram = request(HD_LINK_WRITE, ADDRESS, &size);
        rng_fill(&rng, &datagram, n % 2 ? HD_KEY_BYTES : sizeof datagram);
        send_bytes(&datagram, n % 2 ? size : rng_below(&rng, n % 16 ? 64 : sizeof datagram));
    }
    CHECK_EQ(read_word(ADDRESS), KEPT);
    CHECK_EQ(read_by_datagram(ADDRESS), KEPT);
    CHECK(SINCE(before, frames_sent) > FLOOD);
}

/* A read by the serial line gives the board far more time than a reply would take. */
static void an_earlier_programs_key_is_void(void) {
    static const char *const settings[] = {"on", "off"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        hd_link_close(serial);
        serial = take_board(settings[i]);
        MUST(hd_link_write(serial, ADDRESS, &(uint32_t){KEPT}, 1, &error));
        for (uint32_t sequence = 0; sequence < 6; sequence++) {
            size_t size;
            struct hd_datagram datagram =
                request(sequence == 5 ? HD_LINK_READ : HD_LINK_WRITE, ADDRESS, &size);
            datagram.header[HD_DATAGRAM_SEQUENCE] = sequence;
            send_bytes(&datagram, size);
        }
        uint32_t word;
        MUST(hd_link_fetch_frames(serial, HD_LINK_READ, ADDRESS, &word, 1, &error));
        CHECK_EQ(word, KEPT);
        CHECK(!receive(&(struct hd_datagram){0}, 0));
        hd_link_close(serial);
        serial = take_board("off");
        pair_by_hand();
        CHECK_EQ(read_by_datagram(ADDRESS), KEPT);
    }
}

int main(void) {
    serial = take_board("off");
    REQUIRE(board_interface(), "run this with the emulator's --ethernet");
    pairing.board = (struct sockaddr_in6){.sin6_family = AF_INET6,
                                          .sin6_port = htons(HD_DATAGRAM_PORT),
                                          .sin6_addr.s6_addr = {0xfe, 0x80},
                                          .sin6_scope_id = board_interface()};
    memcpy(pairing.board.sin6_addr.s6_addr + 8, pairing.words + HD_PAIRING_ADDRESS, 8);
    sender = socket(AF_INET6, SOCK_DGRAM, 0);
    pair_by_hand();
    RUN(the_key_writes_once);
    RUN(every_bit_of_the_key_counts);
    RUN(a_short_datagram_inherits_no_key);
    RUN(a_malformed_request_is_ignored);
    RUN(no_link_can_read_the_key);
    RUN(a_flood_changes_nothing_and_blocks_neither_link);
    RUN(an_earlier_programs_key_is_void);
    hd_link_close(serial);
    return check_finish();
}
