/* Usage: heartbeat LIBRARY. An idle board shows that it is alive, and nothing else. */
#include <dlfcn.h>

#include "sim/board/pins.h"
#include "tests/support/check.h"

int main(int argc, char **argv) {
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    REQUIRE(library, "name a board's library, such as build/sim/board-icebreaker.so");
    const struct hd_pins *pins = dlsym(library, HD_PINS_SYMBOL);
    void *board = pins->open();
    const uint32_t second = pins->clock_mhz * 1000000, power_up = second / 1000;

    check_case("the heartbeat LED changes after a quarter to half a second");
    uint32_t cycle = 0, noise = 0;
    for (; cycle < power_up; cycle++)
        pins->cycle(board, true);
    const unsigned first = pins->leds(board);
    for (; cycle < second && pins->leds(board) == first; cycle++)
        noise += !pins->cycle(board, true);
    CHECK_EQ(pins->leds(board) | first, HD_LED_HEARTBEAT);
    CHECK(cycle >= second / 4 && cycle <= second / 2);
    CHECK_EQ(noise, 0);
    pins->close(board);
    return check_finish();
}
