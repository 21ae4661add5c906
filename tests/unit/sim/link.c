/* docs/reference/link.md, as a simulator's command processor must follow it. */
#include <string.h>

#include "tests/support/rng.h"
#include "tests/unit/sim/rig.h"

enum { SILENCE_CYCLES = 5000, LABEL = 0xa5 };

static const struct launch endless = {.source = "spin: jmp spin"};

/* The next reply answers this read, so whatever came before got none. */
static void check_ignored(void) {
    send_frame(encoded(request(HD_LINK_READ, LABEL, HD_CONTROL_IDENTITY, 1, NULL)));
    struct reply reply = expect_reply(HD_LINK_READ, LABEL);
    CHECK_EQ(reply.words[0], HD_MAGIC_WORD);
    CHECK_EQ(reply.expected, rig.sequence);
}

static void a_known_frame_has_these_bytes(void) {
    struct frame frame = encoded((struct frame){9, "123456789"});
    CHECK_EQ(frame.size, 14);
    CHECK_ARRAY(frame.bytes, "123456789\x26\x39\xf4\xcb\x7e", 14); /* CRC-32's check value */
}

static void identity_describes_the_configuration(void) {
    uint32_t expected[HD_IDENTITY_WORDS];
    hd_config_to_identity(&rig.config, expected);
    struct reply reply = read_words(HD_LINK_READ, HD_CONTROL_IDENTITY, HD_IDENTITY_WORDS);
    CHECK_ARRAY(reply.words, expected, HD_IDENTITY_WORDS);
    CHECK_EQ(reply.expected, 0);
}

static void writes_of_every_length_reach_memory_and_nothing_else(void) {
    struct rng rng = {1};
    for (size_t count = 1; count <= HD_LINK_MAX_WORDS; count += count < 5 ? 1 : 59) {
        uint32_t words[HD_LINK_MAX_WORDS], expected[3 * HD_LINK_MAX_WORDS];
        size_t first = 1 + rng_below(&rng, HD_LINK_MAX_WORDS);
        rng_fill(&rng, words, sizeof words);
        rng_fill(&rng, expected, sizeof expected);
        memcpy(rig.data, expected, sizeof expected);
        memcpy(expected + first, words, 4 * count);
        write_words(DATA + 4 * first, words, count);
        struct reply reply = read_words(HD_LINK_READ, DATA + 4 * first, count);
        CHECK_ARRAY(reply.words, words, count);
        CHECK_ARRAY(rig.data, expected, COUNT_OF(expected));
    }
}

static void reads_see_what_the_host_put_in_memory_directly(void) {
    for (uint32_t address = 0x1000; address <= rig.config.memory_bytes; address *= 2)
        for (uint32_t value = address; value < address + 2; value++) {
            memcpy(rig.memory + address - 4, &value, sizeof value);
            CHECK_EQ(read_words(HD_LINK_READ, address - 4, 1).words[0], value);
        }
}

static void flags_and_escapes_travel_as_data(void) {
    uint32_t words[HD_LINK_MAX_WORDS];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = i % 2 ? 0x7e7d7e7e : 0x7d7d7e7d;
    words[7] = 0x5e7d5d7d;
    write_words(0x7e7c, words, COUNT_OF(words));
    struct reply reply = read_words(HD_LINK_READ, 0x7e7c, COUNT_OF(words));
    CHECK_ARRAY(reply.words, words, COUNT_OF(words));
}

static void the_bank_keeps_its_words(void) {
    uint32_t words[60];
    for (uint32_t first = HD_BANK_GROUP_WORDS; first < HD_BANK_WORDS; first += COUNT_OF(words)) {
        rng_fill(&(struct rng){first}, words, sizeof words);
        write_words(HD_CONTROL_BANK + 4 * first, words, COUNT_OF(words));
        struct reply reply = read_words(HD_LINK_READ, HD_CONTROL_BANK + 4 * first, COUNT_OF(words));
        CHECK_ARRAY(reply.words, words, COUNT_OF(words));
    }
}

static void a_frame_with_any_bit_flipped_is_dropped(void) {
    uint32_t word = 0x7e00017d;
    struct frame intact = encoded(request(HD_LINK_WRITE, rig.sequence, DATA, 1, &word));
    rig.data[0] = 0;
    for (size_t bit = 0; bit < 8 * (intact.size - 1); bit++) {
        struct frame corrupt = intact;
        corrupt.bytes[bit / 8] ^= 1 << bit % 8;
        send_frame(corrupt);
    }
    check_ignored();
    CHECK_EQ(rig.data[0], 0);
}

static void a_frame_cut_short_anywhere_is_dropped(void) {
    uint32_t word = 0x7d7e7d7e;
    struct frame intact = encoded(request(HD_LINK_WRITE, rig.sequence, DATA, 1, &word));
    for (size_t size = 0; size < intact.size - 1; size++) {
        struct frame cut = intact;
        cut.bytes[size] = HD_LINK_FLAG;
        cut.size = size + 1;
        send_frame(cut);
        check_ignored();
    }
}

static void noise_is_dropped(void) {
    struct frame noise = {.size = sizeof noise.bytes};
    rng_fill(&(struct rng){2}, noise.bytes, noise.size);
    noise.bytes[noise.size - 1] = HD_LINK_FLAG;
    send_frame(noise);
    check_ignored();
}

static void an_overlong_frame_is_dropped_though_its_crc_is_right(void) {
    uint32_t words[HD_LINK_MAX_WORDS] = {1};
    struct frame frame = request(HD_LINK_WRITE, rig.sequence, DATA, COUNT_OF(words), words);
    rig.data[0] = 0;
    for (size_t size = HD_LINK_BUFFER_BYTES + 1; size < 2 * HD_LINK_BUFFER_BYTES; size += 255) {
        frame.size = size;
        send_frame(encoded(frame));
        check_ignored();
    }
    CHECK_EQ(rig.data[0], 0);
}

static void a_write_out_of_sequence_is_answered_and_has_no_effect(void) {
    write_word(DATA, 1);
    for (int distance = -1; distance <= 1; distance += 2) {
        uint8_t sequence = rig.sequence + distance;
        send_frame(encoded(request(HD_LINK_WRITE, sequence, DATA, 1, &(uint32_t){2})));
        CHECK_EQ(expect_reply(HD_LINK_WRITE, sequence).expected, rig.sequence);
        CHECK_EQ(read_words(HD_LINK_READ, DATA, 1).words[0], 1);
    }
}

static void writes_in_flight_are_answered_in_order_past_number_255(void) {
    enum { IN_FLIGHT = 20, WRITES = 300 };
    for (uint32_t first = 0; first < WRITES; first += IN_FLIGHT) {
        for (uint32_t i = first; i < first + IN_FLIGHT; i++)
            send_frame(encoded(
                request(HD_LINK_WRITE, rig.sequence + i - first, DATA + 4 * (i % 16), 1, &i)));
        for (int i = 0; i < IN_FLIGHT; i++, rig.sequence++)
            CHECK_EQ(expect_reply(HD_LINK_WRITE, rig.sequence).expected, (rig.sequence + 1) % 256);
    }
    CHECK_EQ(read_words(HD_LINK_READ, DATA + 4 * ((WRITES - 1) % 16), 1).words[0], WRITES - 1);
}

static uint32_t owner_word(void) {
    enum { READ = HD_LINK_READ | HD_LINK_WITH_OWNER };
    send_frame(encoded(request(READ, LABEL, HD_CONTROL_IDENTITY, 1, NULL)));
    struct reply reply = expect_reply(READ, LABEL);
    CHECK_EQ(reply.count, 2);
    CHECK_EQ(reply.words[0], HD_MAGIC_WORD);
    return reply.words[1];
}

static void the_owner_word_lasts_from_a_claim_to_the_next_or_a_reset(void) {
    enum { WRITE = HD_LINK_WRITE | HD_LINK_WITH_OWNER };
    static const uint32_t owners[] = {0x817e7d03, 1};
    CHECK_EQ(owner_word(), 0);
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        send_frame(encoded(request(HD_LINK_CLAIM, LABEL, owners[i], 1, NULL)));
        CHECK_EQ(expect_reply(HD_LINK_CLAIM, LABEL).count, 0);
        CHECK_EQ(owner_word(), owners[i]);
        send_frame(encoded(request(WRITE, rig.sequence, DATA, 1, &(uint32_t){7})));
        struct reply reply = expect_reply(WRITE, rig.sequence++);
        CHECK_EQ(reply.expected, rig.sequence);
        CHECK_EQ(reply.words[0], owners[i]);
        CHECK_EQ(owner_word(), owners[i]);
    }
    rig_power_cycle();
    CHECK_EQ(owner_word(), 0);
}

static void a_repeated_start_does_not_run_the_kernel_twice(void) {
    rig.data[0] = 0;
    run_launch(&(struct launch){.source = "mov r0, c22; li r1, 1; atom.add r1, [r0], r1; exit"});
    uint8_t start = rig.sequence - 1;
    send_frame(encoded(
        request(HD_LINK_WRITE, start, LAUNCH_WORD(COMMAND), 1, &(uint32_t){HD_COMMAND_START})));
    expect_reply(HD_LINK_WRITE, start);
    finish_launch();
    CHECK_EQ(rig.data[0], 1);
}

static void only_an_intact_request_ends_a_wait_for_a_running_kernel(void) {
    start_launch(&endless);
    send_frame(encoded(request(HD_LINK_WAIT, 1, HD_CONTROL_STATUS, 1, NULL)));
    CHECK(!receive_reply(SILENCE_CYCLES).came);
    send_frame((struct frame){9, "garbage!\x7e"});
    CHECK(!receive_reply(SILENCE_CYCLES).came);

    send_frame(encoded(request(HD_LINK_READ, 2, HD_CONTROL_STATUS, 1, NULL)));
    CHECK_EQ(expect_reply(HD_LINK_WAIT, 1).words[0], 1);
    CHECK_EQ(expect_reply(HD_LINK_READ, 2).words[0], 1);
    write_word(LAUNCH_WORD(COMMAND), HD_COMMAND_ABORT);
    CHECK_EQ(finish_launch().fault, HD_FAULT_ABORT);
}

static void a_host_that_only_polls_sees_the_kernel_end(void) {
    start_launch(
        &(struct launch){.source = "li r0, 99; loop: sub r0, r0, 1; bne r0, 0, loop; exit"});
    int polls = 0;
    while (read_words(HD_LINK_READ, HD_CONTROL_STATUS, 1).words[0] && polls < 1000)
        polls++;
    CHECK(polls < 1000);
}

static void a_reply_can_be_taken_a_byte_at_a_time(void) {
    struct hd_frame_reader reader = {0};
    size_t size = 0;
    uint8_t byte;
    send_frame(encoded(request(HD_LINK_READ, 0, HD_CONTROL_IDENTITY, 1, NULL)));
    while (!size && rig.simulator->receive(rig.device, &byte, 1, SILENCE_CYCLES) == 1)
        size = hd_frame_read(&reader, byte);
    CHECK_EQ(size, HD_REPLY_HEADER_BYTES + 4);
    CHECK_ARRAY(reader.bytes + HD_REPLY_HEADER_BYTES, "HEDL", 4);
}

static void opening_a_missing_configuration_names_it(void) {
    char error[256] = "";
    CHECK(!rig.simulator->open("no/such.ini", rig.options, error, sizeof error));
    CHECK_CONTAINS(error, "no/such.ini");
}

int main(int argc, char **argv) {
    rig_open(argc, argv);
    RUN(a_known_frame_has_these_bytes);
    RUN(identity_describes_the_configuration);
    RUN(writes_of_every_length_reach_memory_and_nothing_else);
    RUN(reads_see_what_the_host_put_in_memory_directly);
    RUN(flags_and_escapes_travel_as_data);
    RUN(the_bank_keeps_its_words);
    RUN(a_frame_with_any_bit_flipped_is_dropped);
    RUN(a_frame_cut_short_anywhere_is_dropped);
    RUN(noise_is_dropped);
    RUN(an_overlong_frame_is_dropped_though_its_crc_is_right);
    RUN(a_write_out_of_sequence_is_answered_and_has_no_effect);
    RUN(writes_in_flight_are_answered_in_order_past_number_255);
    RUN(the_owner_word_lasts_from_a_claim_to_the_next_or_a_reset);
    RUN(a_repeated_start_does_not_run_the_kernel_twice);
    RUN(only_an_intact_request_ends_a_wait_for_a_running_kernel);
    RUN(a_host_that_only_polls_sees_the_kernel_end);
    RUN(a_reply_can_be_taken_a_byte_at_a_time);
    RUN(opening_a_missing_configuration_names_it);
    return rig_finish();
}
