/* Runs a program on a machine whose only USB devices are simulated boards. See docs/boards/usb.md.
 */
#include "sim/usb/clock.h"
#include "sim/usb/usbfs.h"

#include <dlfcn.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { MAX_BOARDS = 4, EXIT_USAGE = 2, EXIT_EMULATOR = 125 };

static const char usage[] =
    "Usage: emulate-usb [--report] [--board NAME [OPTION...]]... -- PROGRAM [ARGUMENT...]\n"
    "  --report              Print each board's counts at the end\n"
    "  --board NAME          Plug in a board: icebreaker, ulx3s, ulx3s-25f and so on\n"
    "These apply to the board before them:\n"
    "  --pins FILE.so        Its FPGA; the default is board-NAME.so beside this program\n"
    "  --blank               The FPGA has no design yet\n"
    "  --baud-error PERCENT  How much faster the chip's line runs than the FPGA's; default 2\n"
    "  --noise N             Corrupt, drop or repeat one byte in N, each way\n"
    "  --seed N              Of the noise\n"
    "  --ethernet            It has a PHY, whose cable is the program's only network\n"
    "  --worn-flash          Its flash keeps what it has\n"
    "  --protected-flash     Its flash has the block protection bits set\n"
    "  --locked-flash        The same, and they cannot be cleared\n"
    "  --full-speed          It is behind a full-speed hub\n"
    "  --ft2232d             An icebreaker has this older chip, with the same USB IDs\n"
    "  --product TEXT, --serial TEXT\n"
    "                        Its USB strings; an empty serial number is none\n";

static struct board {
    const char *name, *pins_path;
    bool blank;
    struct hd_tap_cable cable;
    struct hd_usbfs device;
} boards[MAX_BOARDS];
static size_t board_count;
static bool reports;

#define QUIT(status, ...)                                                                          \
    (fprintf(stderr, "emulate-usb: " __VA_ARGS__), fputc('\n', stderr), exit(status))

static double number(const char *option, const char *text, double least, double most) {
    char *end;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        QUIT(EXIT_USAGE, "--%s is `%s`; give a number from %.0f to %.0f", option, text, least,
             most);
    return value;
}

static void add_board(const char *name) {
    const struct hd_product *product = hd_product_of(name);
    if (!product)
        QUIT(EXIT_USAGE, "the board `%s` is neither an icebreaker nor a ulx3s", name);
    if (board_count == MAX_BOARDS)
        QUIT(EXIT_USAGE, "there can be at most %d boards", MAX_BOARDS);
    struct board *board = &boards[board_count];
    board->name = name;
    board->device.number = (unsigned)board_count++;
    board->device.bus.chip.product = *product;
    board->device.bus.chip.jtag.idcode = hd_idcode_of(name);
    board->device.bus.chip.line.baud_error_percent = 2;
}

static void set_option(struct board *board, int letter, const char *name, const char *value) {
    struct hd_ftdi_chip *chip = &board->device.bus.chip;
    if (letter == 'p')
        board->pins_path = value;
    else if (letter == 'k')
        board->blank = true;
    else if (letter == 'E')
        chip->line.cable = &board->cable;
    else if (letter == 'e')
        chip->line.baud_error_percent = number(name, value, -50, 50);
    else if (letter == 'n')
        chip->line.faults.bytes_per_error = (uint32_t)number(name, value, 0, 1e9);
    else if (letter == 's')
        chip->line.random[1] = (unsigned short)number(name, value, 0, UINT16_MAX);
    else if (letter == 'f')
        chip->product.high_speed = false;
    else if (letter == 'd')
        hd_use_ft2232d(&chip->product);
    else if (letter == 'w')
        chip->flash.worn = true;
    else if (letter == 'g' || letter == 'l')
        chip->flash.status = HD_FLASH_PROTECT_START, chip->flash.locked = letter == 'l';
    else if (letter == 'P')
        chip->product.name = value;
    else
        chip->product.serial = value;
}

static void read_options(int argc, char **argv) {
    static const struct option options[] = {{"help", 0, NULL, 'h'},
                                            {"report", 0, NULL, 'r'},
                                            {"board", 1, NULL, 'b'},
                                            {"pins", 1, NULL, 'p'},
                                            {"blank", 0, NULL, 'k'},
                                            {"baud-error", 1, NULL, 'e'},
                                            {"noise", 1, NULL, 'n'},
                                            {"seed", 1, NULL, 's'},
                                            {"full-speed", 0, NULL, 'f'},
                                            {"ft2232d", 0, NULL, 'd'},
                                            {"product", 1, NULL, 'P'},
                                            {"serial", 1, NULL, 'S'},
                                            {"worn-flash", 0, NULL, 'w'},
                                            {"protected-flash", 0, NULL, 'g'},
                                            {"locked-flash", 0, NULL, 'l'},
                                            {"ethernet", 0, NULL, 'E'},
                                            {0}};
    for (int letter, index; (letter = getopt_long(argc, argv, "+", options, &index)) != -1;) {
        if (letter == 'h' || letter == '?') {
            fputs(usage, letter == 'h' ? stdout : stderr);
            exit(letter == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
        }
        if (letter == 'r')
            reports = true;
        else if (letter == 'b')
            add_board(optarg);
        else if (board_count)
            set_option(&boards[board_count - 1], letter, options[index].name, optarg);
        else
            QUIT(EXIT_USAGE, "--%s must follow a --board", options[index].name);
    }
    if (optind == argc)
        QUIT(EXIT_USAGE, "name a program to run; see --help");
}

static void plug_cable_in(struct board *board) {
    static bool is_isolated;
    struct hd_line *line = &board->device.bus.chip.line;
    if (!line->pins->attach)
        QUIT(EXIT_USAGE, "the design of `%s` has no Ethernet", board->name);
    board->cable = (struct hd_tap_cable){.faults = &line->faults, .counts = &line->counts};
    memcpy(board->cable.random, line->random, sizeof line->random);
    g_autoptr(GError) error = NULL;
    is_isolated = is_isolated || hd_isolate_network(&error);
    if (!is_isolated || !hd_cable_plug_in(&board->cable, board->device.number, &error))
        QUIT(EXIT_EMULATOR, "%s", error->message);
}

static void power_up(struct board *board) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *path = board->pins_path
                                ? g_canonicalize_filename(board->pins_path, NULL)
                                : g_strdup_printf("%s/board-%s.so", folder, board->name);
    struct hd_ftdi_chip *chip = &board->device.bus.chip;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library || !(chip->line.pins = dlsym(library, HD_PINS_SYMBOL)))
        QUIT(EXIT_EMULATOR, "%s\n  `make build/sim/board-%s.so` builds the board.", dlerror(),
             board->name);
    if (chip->line.cable)
        plug_cable_in(board);
    hd_chip_power_up(chip);
    hd_line_configure(&chip->line, !board->blank);
}

/* Returns the exit status as a shell would. */
static int run_program(char **arguments, GError **error) {
    g_autofree char *preload =
        g_strjoin(":", "libumockdev-preload.so.0", g_getenv("LD_PRELOAD"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, true);
    int status;
    if (!g_spawn_sync(NULL, arguments, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL,
                      &status, error))
        return EXIT_EMULATOR;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* Returns whether the board's simulation held. */
static bool report(const struct board *board) {
    const struct hd_line *line = &board->device.bus.chip.line;
    const struct hd_emulator_counts *counts = &line->counts;
    if (reports)
        fprintf(stderr,
                "emulate-usb: %s: %.1f ms, %" PRIu64 " cycles, %" PRIu64 " bytes sent, %" PRIu64
                " received, %" PRIu64 " damaged, %" PRIu64 " overrun, %" PRIu64
                " round trips, %" PRIu64 " launches, %u erasures of flash%s\n",
                board->name, (double)counts->time_us / 1000, counts->cycles, counts->sent,
                counts->received, counts->damaged, counts->overruns, counts->round_trips,
                counts->launches, board->device.bus.chip.flash.erasures,
                board->device.bus.chip.flash.status & HD_FLASH_PROTECTED ? ", which is protected"
                                                                         : "");
    if (reports && line->cable)
        fprintf(stderr,
                "emulate-usb: %s: %" PRIu64 " Ethernet frames sent, %" PRIu64 " received, %" PRIu64
                " mishaps\n",
                board->name, counts->frames_sent, counts->frames_received, counts->mishaps);
    const char *failure = line->board ? line->pins->failure(line->board) : NULL;
    if (failure)
        fprintf(stderr, "emulate-usb: %s: %s\n", board->name, failure);
    return !failure;
}

/* umockdev complains of a program that is killed inside an ioctl, which tests do on purpose. */
static void log_unless_killed(const char *domain, GLogLevelFlags level, const char *message,
                              void *data) {
    if (!strstr(message, "Destroying IoctlClient"))
        g_log_default_handler(domain, level, message, data);
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    g_log_set_default_handler(log_unless_killed, NULL);
    for (size_t i = 0; i < board_count; i++)
        power_up(&boards[i]);
    g_autoptr(UMockdevTestbed) testbed = umockdev_testbed_new();
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < board_count && !error; i++) {
        boards[i].device.testbed = testbed;
        hd_usbfs_plug_in(&boards[i].device, &error);
        if (boards[i].device.bus.chip.line.cable)
            hd_clock_by_itself(&boards[i].device.bus.chip.line);
    }
    int status = error ? EXIT_EMULATOR : run_program(argv + optind, &error);
    if (error)
        fprintf(stderr, "emulate-usb: %s\n", error->message);
    hd_lock_boards();
    for (size_t i = 0; i < board_count; i++) {
        status = report(&boards[i]) ? status : EXIT_EMULATOR;
        /* No thread may clock it while its library is unloaded. */
        hd_line_configure(&boards[i].device.bus.chip.line, false);
        boards[i].device.bus.chip.line.counts.leds = 0;
    }
    hd_unlock_boards();
    return status;
}
