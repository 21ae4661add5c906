/* Each SDRAM rule fires one cycle early, and not on time. At 100 MHz a cycle is 10 ns. */
#include <stdlib.h>
#include <string.h>

#include "sim/harness/sdram.h"
#include "tests/support/check.h"

enum { MHZ = 100, CL2 = 0x21, CL3 = 0x31, REFRESH_LIMIT = 7031 };

static uint8_t memory[1 << 16];
static struct hd_sdram sdram;
static struct hd_failure failure;
static uint16_t next_data;

static void edge(struct hd_sdram_pins pins) {
    next_data = hd_sdram_edge(&sdram, pins);
}

static void idle(long cycles) {
    while (cycles-- > 0)
        edge((struct hd_sdram_pins){.command = HD_SDRAM_NOP});
}

/* A script's words are a number of idle cycles, or one cycle: a letter of COMMANDS and a bank.
 * `W` drives the data pins, as does `D` with no command; `w` does not. `!` sets A10. */
static void play(const char *script, int early) {
    static const char COMMANDS[] = "MFPAWRSD";
    while (*script) {
        char *end;
        if (*script >= '0' && *script <= '9') {
            long cycles = strtol(script, &end, 10);
            idle(*end == '?' ? cycles - early : cycles);
        } else {
            char letter = *script == 'w' ? 'W' : *script;
            struct hd_sdram_pins pins = {.command = strchr(COMMANDS, letter) - COMMANDS,
                                         .bank = script[1] == '1',
                                         .drive = *script == 'W' || *script == 'D'};
            end = strchrnul(script, ' ');
            pins.address = letter == 'M' ? CL2 : end[-1] == '!' ? HD_SDRAM_A10 : 0;
            edge(pins);
        }
        script = end + strspn(end, "? ");
    }
}

static void power_on(void) {
    failure = (struct hd_failure){0};
    hd_sdram_init(&sdram, memory, sizeof memory, MHZ, &failure);
}

static void power_up(uint16_t mode) {
    power_on();
    play("10000 P! 2 F 6 F 6", 0);
    edge((struct hd_sdram_pins){.command = HD_SDRAM_MODE, .address = mode});
    idle(1);
}

static void check_violation(const char *rule) {
    char *expected = check_format("SDRAM violation of %s at cycle", rule);
    CHECK_CONTAINS(failure.text, expected);
    free(expected);
}

/* Without a `?`, which marks the wait that is one cycle too short in the second run, a script
 * always breaks its rule. */
static void rules(void) {
    static const struct {
        const char *rule, *script;
        bool from_power_on;
    } cases[] = {
        {"power-up", "10000? P!", true},
        {"power-up", "10000 F", true},
        {"power-up", "10000 P0 9 F", true},
        {"power-up", "10000 P! 9 F 9 M", true},
        {"power-up", "10000 P! 9 F 9 F 9 A0", true},
        {"tRP", "10000 P! 2? F", true},
        {"tMRD", "M 1? A0", false},
        {"tRCD", "A0 2? R0", false},
        {"tRCD", "A0 2? W0 D", false},
        {"tRAS", "A0 4? P0", false},
        {"tRAS", "A1 4? P!", false},
        {"tRP", "A0 9 P0 2? A0", false},
        {"tRP", "A0 9 P0 2? F", false},
        {"tRP", "A0 9 R0! 4? A0", false},
        {"tRP", "A0 9 W0! D 4? A0", false},
        {"tRRD", "A0 1? A1", false},
        {"tRFC", "F 6? A0", false},
        {"tRFC", "F 6? F", false},
        {"tWR", "A0 9 W0 D 1? P0", false},
        {"bank state", "R0", false},
        {"bank state", "A0 9 W1", false},
        {"bank state", "A0 9 R0! 9 R0", false},
        {"bank state", "A0 9 A0", false},
        {"bank state", "A1 9 F", false},
        {"bus contention", "A0 9 R0 4? W0 D", false},
        {"bus contention", "A0 9 R0 W0", false},
        {"data bus", "A0 9 w0", false},
        {"data bus", "A0 9 W0 1", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!check_case("%s: %s", cases[i].rule, cases[i].script))
            continue;
        for (int early = !strchr(cases[i].script, '?'); early < 2; early++) {
            cases[i].from_power_on ? power_on() : power_up(CL2);
            play(cases[i].script, early);
            if (early)
                check_violation(cases[i].rule);
            else
                CHECK_TEXT(failure.text, "");
        }
    }
}

/* At 45 MHz, tRAS and tRP take 2 + 1 cycles, and tRC takes 4. */
static void trc_fires_where_it_is_more_than_tras_and_trp(void) {
    for (int early = 0; early < 2; early++) {
        power_up(CL2);
        sdram.clock_mhz = 45;
        play("A0 1 P0 1? A0", early);
        CHECK_EQ(strstr(failure.text, "tRC at") != NULL, early);
    }
}

static void unsupported_modes_are_refused(void) {
    const uint16_t modes[] = {0x20, 0x22, 0x29, 0x11, 0x221};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        power_up(modes[i]);
        check_violation("mode");
    }
}

/* 781.25 cycles for each, and 8 may be overdue. */
static void refresh_may_be_postponed_but_not_slowed(void) {
    power_up(CL2);
    idle(REFRESH_LIMIT - 1);
    CHECK_TEXT(failure.text, "");
    idle(1);
    check_violation("refresh interval");

    for (int period = 781; period <= 790; period += 9) {
        power_up(CL2);
        for (int i = 0; i < 1000; i++) {
            idle(period - 1);
            play("F", 0);
        }
        CHECK_EQ(hd_failed(&failure), period > 781);
    }

    power_up(CL2);
    for (int i = 0; i < 100; i++)
        play("F 9", 0);
    idle(REFRESH_LIMIT);
    check_violation("refresh interval");
}

static void data_lands_at_its_address_and_returns_after_the_latency(void) {
    /* The address has bank 0, to which the two lowest pairs of the row's bits add 1 each. */
    enum { ROW = 5, BANK = 2, COLUMN = 0x1f6 };
    for (int latency = 2; latency <= 3; latency++) {
        memset(memory, 0, sizeof memory);
        power_up(latency == 2 ? CL2 : CL3);
        edge((struct hd_sdram_pins){.command = HD_SDRAM_ACTIVATE, .bank = BANK, .address = ROW});
        idle(2);
        edge((struct hd_sdram_pins){HD_SDRAM_WRITE, BANK, COLUMN, 0x2211, true, 0});
        edge((struct hd_sdram_pins){HD_SDRAM_NOP, 0, 0, 0x4433, true, 0});
        CHECK_ARRAY(memory + (ROW << 12 | COLUMN << 1), "\x11\x22\x33\x44", 4);

        /* An odd column wraps within its pair. */
        edge((struct hd_sdram_pins){.command = HD_SDRAM_READ, .bank = BANK, .address = COLUMN + 1});
        for (int after = 1; after < 8; after++, idle(1)) {
            CHECK_EQ(next_data == 0x4433, after == latency);
            CHECK_EQ(next_data == 0x2211, after == latency + 1);
        }
        CHECK_EQ(sdram.beats, 4);
        CHECK_TEXT(failure.text, "");
    }
}

static void a_masked_byte_keeps_its_value(void) {
    memset(memory, 0xee, sizeof memory);
    power_up(CL2);
    play("A0 9", 0);
    edge((struct hd_sdram_pins){HD_SDRAM_WRITE, 0, 0, 0x2211, true, 1});
    edge((struct hd_sdram_pins){HD_SDRAM_NOP, 0, 0, 0x4433, true, 2});
    CHECK_ARRAY(memory, "\xee\x22\x33\xee", 4);
    CHECK_TEXT(failure.text, "");
}

static void a_command_cuts_a_burst_short(void) {
    const struct {
        const char *script;
        unsigned beats;
    } cases[] = {{"R0 R0 9", 3}, {"R0 S 9", 1}, {"R0 P0 9", 1}, {"R0 P1 9", 2}, {"W0 R0 9", 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        power_up(CL2);
        play("A0 9", 0);
        play(cases[i].script, 0);
        CHECK_EQ(sdram.beats, cases[i].beats);
    }
}

int main(void) {
    rules();
    RUN(trc_fires_where_it_is_more_than_tras_and_trp);
    RUN(unsupported_modes_are_refused);
    RUN(refresh_may_be_postponed_but_not_slowed);
    RUN(data_lands_at_its_address_and_returns_after_the_latency);
    RUN(a_masked_byte_keeps_its_value);
    RUN(a_command_cuts_a_burst_short);
    return check_finish();
}
