/* The fast SDRAM's calibration and clock crossing, on boards with each chip and many delays. */
#include <string.h>

#include "tests/support/check.h"
#include "tests/support/rng.h"
#include "tests/unit/rtl/fast_sdram_unit.h"

enum {
    FAST_MHZ = 120,
    SLOW_MHZ = 80,
    FAST_PERIOD_PS = 1000000 / FAST_MHZ,
    PIN_SPREAD_PS = 500, /* Of the pins' trips, each side of the mean */
    MARGIN_PS = 4 * FAST_PERIOD_PS / 48,
    MAX_CALIBRATION_CYCLES = 100000,
    LINES = 24,
    TRANSFERS = 200,
};

/* With a CAS latency of 3. */
static const struct chip {
    const char *name;
    uint32_t access_ps, hold_ps;
} chips[] = {{"MT48LC16M16", 5400, 3000},
             {"AS4C32M16", 5400, 2500},
             {"IS42S16160G", 5400, 2700},
             {"M12L2561616A", 5400, 2500}};

static uint8_t memory[HD_SDRAM_MAX_BYTES];
static struct hd_sdram sdram;
static struct hd_failure failure;

static struct sdram_outputs calibrate(uint32_t valid_ps, uint32_t held_ps) {
    failure = (struct hd_failure){0};
    hd_sdram_init(&sdram, memory, sizeof memory, FAST_MHZ, &failure);
    sdram_power_on(&sdram, valid_ps, held_ps);
    struct sdram_outputs outputs = {0};
    for (int cycle = 0; cycle < MAX_CALIBRATION_CYCLES && !outputs.ready; cycle++)
        outputs = sdram_step(&(struct sdram_inputs){.reset = cycle < 32});
    CHECK(outputs.ready);
    sdram.clock_mhz = outputs.slow ? SLOW_MHZ : FAST_MHZ;
    return outputs;
}

/* Writes whole lines, and then reads and changes them at random, with no pause between requests.
 * Returns the cycles that this took after a restart. */
static uint32_t run_traffic(void) {
    static uint32_t lines[LINES][LINE_WORDS], expected[TRANSFERS][LINE_WORDS];
    bool is_read[TRANSFERS];
    struct rng rng = {1};
    struct sdram_inputs request = {0};
    uint32_t sent = 0, answered = 0, wrong = 0, cycles = 0;
    sdram_step(&(struct sdram_inputs){.restart = true});
    for (int rest = 0; rest < 32; rest++)
        sdram_step(&request);
    for (; answered < TRANSFERS && cycles < 100 * TRANSFERS; cycles++) {
        if (!request.valid && sent < TRANSFERS) {
            uint32_t index = sent < LINES ? sent : rng_below(&rng, LINES);
            request = (struct sdram_inputs){.valid = true, .line = index * index * 997 % (1 << 19)};
            request.write = sent < LINES || rng_below(&rng, 2);
            for (int byte = 0; request.write && byte < 4 * LINE_WORDS; byte++) {
                uint8_t value = ((uint8_t *)request.data)[byte] = rng_below(&rng, 256);
                if (sent < LINES || rng_below(&rng, 2)) {
                    request.bytes |= UINT64_C(1) << byte;
                    ((uint8_t *)lines[index])[byte] = value;
                }
            }
            is_read[sent] = !request.write;
            memcpy(expected[sent++], lines[index], sizeof *lines);
        }
        struct sdram_outputs outputs = sdram_step(&request);
        request.valid &= !outputs.accepted;
        if (outputs.response) {
            wrong +=
                is_read[answered] && memcmp(outputs.data, expected[answered], sizeof *lines) != 0;
            answered++;
        }
    }
    CHECK_EQ(answered, TRANSFERS);
    CHECK_EQ(wrong, 0);
    CHECK_TEXT(failure.text, "");
    return cycles;
}

/* `trip_ps` is the mean time out of a pad and back into one. */
static void try_board(const struct chip *chip, uint32_t trip_ps, bool must_be_fast,
                      bool must_be_slow) {
    uint32_t valid_ps = chip->access_ps + trip_ps + PIN_SPREAD_PS;
    uint32_t held_ps = chip->hold_ps + trip_ps - PIN_SPREAD_PS;
    struct sdram_outputs outputs = calibrate(valid_ps, held_ps);
    CHECK(outputs.slow ? !must_be_fast : !must_be_slow);
    /* The controller takes the data at its second edge. */
    if (!outputs.slow) {
        CHECK(outputs.delay_ps + valid_ps + MARGIN_PS <= 2 * FAST_PERIOD_PS);
        CHECK(outputs.delay_ps + held_ps >= FAST_PERIOD_PS + MARGIN_PS);
    }
    run_traffic();
}

static void a_window_that_is_too_narrow_is_not_used(void) {
    CHECK(calibrate(2 * FAST_PERIOD_PS - 5000, FAST_PERIOD_PS - 4000).slow);
    run_traffic();
}

static void time_does_not_depend_on_the_cycle_of_the_restart(void) {
    CHECK(!calibrate(10000, 7000).slow);
    uint32_t cycles = run_traffic();
    /* Rests of both lengths make restarts in both even and odd cycles. */
    for (int run = 0; run < 4; run++) {
        for (int rest = 0; rest < 16 + run / 2; rest++)
            sdram_step(&(struct sdram_inputs){0});
        CHECK_EQ(run_traffic(), cycles);
    }
}

/* The estimate of the trip is 3 to 6 ns. */
int main(void) {
    for (const struct chip *chip = chips; chip < chips + COUNT_OF(chips); chip++)
        for (uint32_t trip_ps = 1500; trip_ps <= 9000; trip_ps += 500)
            if (check_case("%s with a trip of %u ps", chip->name, trip_ps))
                try_board(chip, trip_ps, trip_ps >= 3000 && trip_ps <= 6000, trip_ps >= 7500);
    RUN(a_window_that_is_too_narrow_is_not_used);
    RUN(time_does_not_depend_on_the_cycle_of_the_restart);
    return check_finish();
}
