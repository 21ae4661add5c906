/* Moves random bytes to the emulator's board and back through the driver's link, and prints the
 * rates in simulated time as JSON. Arguments: the link's name, and how many bytes. */
#include "heddle_hw.h"
#include "tests/support/rng.h"
#include "tests/system/ethernet/board.h"

#include <cjson/cJSON.h>

static struct hd_link *board;
static bool by_ethernet;

/* The bus's time stands still while only Ethernet is used, and the board's clock while it is idle.
 */
static double now_us(void) {
    struct hd_emulator_counts counts = board_counts();
    return by_ethernet ? (double)counts.cycles / counts.clock_mhz : (double)counts.time_us;
}

static void read_words(uint32_t *words, size_t count) {
    MUST(hd_link_read(board, HD_WINDOW_FIRST_MAPPED, words, count, &error));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "usage: rates LINK BYTES");
    size_t size = strtoul(argv[2], NULL, 10);
    uint32_t *sent = check_calloc(size, 1), *got = check_calloc(size, 1);
    rng_fill(&(struct rng){1}, sent, size);
    by_ethernet = strcmp(argv[1], "uart") != 0;
    board = take_board(by_ethernet ? "on" : "off");

    /* The writes have ended once a read has its answer. */
    double start = now_us();
    MUST(hd_link_write(board, HD_WINDOW_FIRST_MAPPED, sent, size / 4, &error));
    read_words(got, 1);
    double written = now_us();
    read_words(got, size / 4);
    double read = now_us();
    REQUIRE(memcmp(sent, got, size) == 0, "the memory does not return what it was sent");

    /* What a launch with new arguments sends, short of the command: three writes and a wait. */
    const uint32_t zeros[3 * HD_GRID_WORDS] = {0};
    MUST(hd_link_write(board, HD_CONTROL_BANK + 4 * HD_BANK_GROUP_WORDS, zeros, COUNT_OF(zeros),
                       &error) &&
         hd_link_write(board, HD_CONTROL_GRID, zeros, COUNT_OF(zeros), &error) &&
         hd_link_write(board, HD_CONTROL_LAUNCH, zeros, HD_LAUNCH_COMMAND, &error) &&
         hd_link_wait(board, HD_CONTROL_STATUS, got, HD_STATUS_WORDS, &error));
    double launched = now_us();
    REQUIRE(by_ethernet == (hd_link_ethernet(board)->state == HD_ETHERNET_IN_USE),
            "the board did not use the link %s", argv[1]);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "link", argv[1]);
    cJSON_AddNumberToObject(json, "write_mb_s", (double)size / (written - start));
    cJSON_AddNumberToObject(json, "read_mb_s", (double)size / (read - written));
    cJSON_AddNumberToObject(json, "launch_us", launched - read);
    char *text = cJSON_Print(json);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(json);
    hd_link_close(board);
    free(sent);
    free(got);
    return 0;
}
