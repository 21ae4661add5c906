/* The Verilated UART. */
#ifndef HEDDLE_TESTS_RTL_UART_UNIT_H
#define HEDDLE_TESTS_RTL_UART_UNIT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define UART_CYCLES_PER_BIT (25.0 / 3)

struct uart_inputs {
    bool reset, rx, tx_valid;
    uint8_t tx_data;
};

struct uart_outputs {
    bool tx, tx_ready, rx_valid;
    uint8_t rx_data;
};

/* Runs one cycle. Returns the outputs as they stood before its edge. */
struct uart_outputs uart_step(struct uart_inputs inputs);

#ifdef __cplusplus
}
#endif

#endif
