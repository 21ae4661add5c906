/* What picolibc needs of a SoC in LiteX's simulator: a console, and a way to end. */
#include <generated/csr.h>
#include <stdio.h>
#include <unistd.h>

static int put(char character, FILE *file) {
    (void)file;
    while (uart_txfull_read()) {
    }
    uart_rxtx_write(character);
    return character;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

void _exit(int status) {
    printf("The firmware ended with status %d\n", status);
    while (!uart_txempty_read()) {
    }
    for (;;)
        sim_finish_write(1);
}
