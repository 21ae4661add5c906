/* Runs the demo and reads what a person would see. */
#include "tests/support/capture.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <string.h>

static char *output;

static void demo_succeeds(void) {
    CHECK_CONTAINS(output, "\nAll results are right.\n");
}

static void demo_prints_every_work_item(void) {
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 4; x++) {
            char *line = check_format("\nwork-item (%d,%d) is number (%d,%d) of group (%d,0)\n", x,
                                      y, x % 2, y, x / 2);
            CHECK_CONTAINS(output, line);
            free(line);
        }
}

static void demo_sums_the_squares(void) {
    CHECK_CONTAINS(output, "add up to 2861214720;"); /* 2047 * 2048 * 4095 / 6 */
}

static void demo_draws_the_set(void) {
    CHECK_CONTAINS(output, "@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@"); /* Its axis. */
    CHECK_CONTAINS(output, "\n2000 of 2000 characters match");
}

static void demo_prints_cycles(void) {
    int count = 0;
    for (const char *at = output; (at = strstr(at, " cycles\n")); at++)
        count++;
    CHECK_EQ(count, 3);
    CHECK(!strstr(output, "\n0 cycles\n"));
}

int main(void) {
    struct capture capture = capture_begin(STDOUT_FILENO);
    int status = system("build/examples/demo");
    output = capture_end(capture);
    REQUIRE(status == 0, "the demo ended with status %#x after:\n%s", status, output);
    RUN(demo_succeeds);
    RUN(demo_prints_every_work_item);
    RUN(demo_sums_the_squares);
    RUN(demo_draws_the_set);
    RUN(demo_prints_cycles);
    free(output);
    return check_finish();
}
