/* The boards' UART against a line whose baud rate is a little off, with no gap between bytes. */
#include "tests/support/check.h"
#include "tests/unit/rtl/uart_unit.h"

enum { BYTES = 256, FRAME_BITS = 10, IDLE_CYCLES = 30 };

static void reset(void) {
    for (int i = 0; i < 4; i++)
        uart_step((struct uart_inputs){.reset = true, .rx = true});
}

/* The level of a line that carries the bytes 0 to BYTES - 1. */
static bool level(int bit) {
    int byte = bit / FRAME_BITS, place = bit % FRAME_BITS;
    return byte >= BYTES || place == FRAME_BITS - 1 || (place > 0 && (byte >> (place - 1) & 1));
}

static void receives(double rate) {
    if (!check_case("receives at %.2f of the baud rate", rate))
        return;
    reset();
    int received = 0, bit = 0;
    for (int cycle = 0; bit < (BYTES + 2) * FRAME_BITS; cycle++) {
        bit = (int)(cycle * rate / UART_CYCLES_PER_BIT);
        struct uart_outputs outputs = uart_step((struct uart_inputs){.rx = level(bit)});
        if (outputs.rx_valid)
            CHECK_EQ(outputs.rx_data, received++);
    }
    CHECK_EQ(received, BYTES);
}

static void ignores_a_glitch(void) {
    reset();
    for (int cycle = 0; cycle < 200; cycle++)
        CHECK(!uart_step((struct uart_inputs){.rx = cycle != IDLE_CYCLES}).rx_valid);
}

static void sends_without_gaps_or_drift(void) {
    reset();
    int sent = 0, first_edge = -1, bit = 0;
    for (int cycle = 0; bit < (BYTES + 2) * FRAME_BITS && (first_edge >= 0 || cycle < IDLE_CYCLES);
         cycle++) {
        struct uart_outputs outputs = uart_step(
            (struct uart_inputs){.rx = true, .tx_valid = sent < BYTES, .tx_data = (uint8_t)sent});
        sent += outputs.tx_ready && sent < BYTES;
        if (first_edge < 0 && !outputs.tx)
            first_edge = cycle;
        if (first_edge >= 0 && cycle - first_edge >= (bit + 0.5) * UART_CYCLES_PER_BIT)
            CHECK_EQ(outputs.tx, level(bit++));
    }
    CHECK_EQ(sent, BYTES);
    CHECK_EQ(bit, (BYTES + 2) * FRAME_BITS);
}

int main(void) {
    receives(1.00);
    receives(0.98);
    receives(1.02);
    RUN(ignores_a_glitch);
    RUN(sends_without_gaps_or_drift);
    return check_finish();
}
