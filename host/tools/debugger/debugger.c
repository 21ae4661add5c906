/* When the debugger stops, and the commands that decide it. */
#include "host/tools/debugger/debugger.h"

#include "host/base/numbers.h"
#include "host/base/text.h"
#include "host/driver/report/report.h"
#include "hw/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_BREAKPOINTS = 32, MAX_COMMAND_BYTES = 512, MAX_WORDS = 70, ANY_WARP = -1 };

struct breakpoint {
    bool used;
    char name[MAX_COMMAND_BYTES]; /* The end of a file's name, or without a line a kernel's */
    uint32_t line;
    int warp;
};

enum mode { AT_NEXT_START, RUNNING, TO_NEXT_LINE, TO_NEXT_INSTRUCTION, DETACHED };

static struct {
    int input; /* Opened at the first launch */
    bool opened, asked;
    enum mode mode;
    uint32_t step_pc;
    struct breakpoint breakpoints[MAX_BREAKPOINTS];
} session;

/* ---- Breakpoints ---- */

static bool names_row(const struct breakpoint *breakpoint, const struct hd_launch *launch,
                      const struct hd_binary_line *row) {
    if (!row || !row->line || row->line != breakpoint->line)
        return false;
    const char *file = hd_binary_string(launch->binary, row->file);
    size_t length = strlen(file), wanted = strlen(breakpoint->name);
    return length >= wanted && strcmp(file + length - wanted, breakpoint->name) == 0;
}

static bool *find_block_starts(const struct hd_debugger *debugger, size_t count) {
    bool *starts = calloc(count + 1, sizeof *starts);
    for (size_t index = 0; starts && index < count; index++) {
        struct hd_instruction instruction =
            hd_decode(&debugger->device->config, hd_word_at(debugger->launch, index * 4));
        bool jumps = instruction.format == HD_FORMAT_BRANCH || instruction.mnemonic == HD_JMP;
        size_t target = index + (size_t)(instruction.offset / 4);
        if ((jumps || instruction.mnemonic == HD_CALL) && target < count)
            starts[target] = true;
        starts[index + 1] |=
            jumps || instruction.mnemonic == HD_JR || instruction.mnemonic == HD_EXIT;
    }
    return starts;
}

/* The compiler mixes the instructions of neighbouring lines. So a breakpoint goes on the line's
 * first instruction in each basic block. Returns the breakpoints that this kernel has. */
static uint32_t place_breakpoints(struct hd_debugger *debugger) {
    const struct hd_launch *launch = debugger->launch;
    size_t count = launch->kernel->code.count / 4;
    bool *starts = find_block_starts(debugger, count);
    uint32_t in_block = 0, placed = 0;
    for (size_t index = 0; starts && index < count; index++) {
        const struct hd_binary_line *row = hd_line_at(launch, index * 4);
        uint32_t here = 0;
        for (unsigned n = 0; n < MAX_BREAKPOINTS; n++) {
            const struct breakpoint *breakpoint = &session.breakpoints[n];
            bool at_entry = !breakpoint->line && index * 4 == launch->kernel->entry &&
                            strcmp(breakpoint->name, hd_kernel_name(launch)) == 0;
            if (breakpoint->used && (at_entry || names_row(breakpoint, launch, row)))
                here |= 1U << n;
        }
        in_block = starts[index] ? 0 : in_block;
        debugger->breakpoints_at[index] = here & ~in_block;
        in_block |= here;
        placed |= here;
    }
    free(starts);
    return placed;
}

static bool parse_breakpoint(const struct hd_debugger *debugger, char **words,
                             struct breakpoint *breakpoint) {
    uint32_t warp = 0;
    if (!words[0] ||
        (words[1] && (strcasecmp(words[1], "warp") != 0 || !hd_parse_number(words[2], &warp) ||
                      warp >= debugger->device->config.warps)))
        return false;
    *breakpoint = (struct breakpoint){.used = true, .warp = words[1] ? (int)warp : ANY_WARP};
    const char *colon = strrchr(words[0], ':'), *line = colon ? colon + 1 : words[0];
    bool is_line = colon || (*line >= '0' && *line <= '9');
    int name_length = !is_line ? (int)strlen(line) : colon ? (int)(colon - words[0]) : 0;
    snprintf(breakpoint->name, sizeof breakpoint->name, "%.*s", name_length, words[0]);
    return !is_line || (hd_parse_number(line, &breakpoint->line) && breakpoint->line);
}

static bool add_breakpoint(struct hd_debugger *debugger, char **words) {
    unsigned n = 0;
    while (n < MAX_BREAKPOINTS && session.breakpoints[n].used)
        n++;
    struct breakpoint breakpoint;
    if (n == MAX_BREAKPOINTS) {
        printf("There can be %d breakpoints; delete one first.\n", MAX_BREAKPOINTS);
    } else if (!parse_breakpoint(debugger, words, &breakpoint)) {
        puts("Give a line, FILE:LINE or a kernel, as in `break 12` or `break 12 warp 0`.");
    } else {
        session.breakpoints[n] = breakpoint;
        printf("Breakpoint %u at %s%s\n", n + 1, words[0],
               place_breakpoints(debugger) >> n & 1
                   ? "."
                   : ", where this kernel has no code; a later one may.");
    }
    return false;
}

static bool delete_breakpoint(struct hd_debugger *debugger, char **words) {
    uint32_t n;
    if (!words[0])
        memset(session.breakpoints, 0, sizeof session.breakpoints);
    else if (hd_parse_number(words[0], &n) && n - 1 < MAX_BREAKPOINTS &&
             session.breakpoints[n - 1].used)
        session.breakpoints[n - 1].used = false;
    else
        printf("There is no breakpoint %s.\n", words[0]);
    place_breakpoints(debugger);
    return false;
}

/* Returns its number, or 0. */
static unsigned breakpoint_hit(const struct hd_debugger *debugger, const struct hd_cycle *cycle) {
    if (cycle->pc >= debugger->launch->kernel->code.count)
        return 0;
    for (uint32_t rest = debugger->breakpoints_at[cycle->pc / 4]; rest; rest &= rest - 1) {
        unsigned n = __builtin_ctz(rest);
        if (session.breakpoints[n].warp == ANY_WARP || session.breakpoints[n].warp == cycle->warp)
            return n + 1;
    }
    return 0;
}

/* ---- Commands. Each returns whether the kernel runs on. ---- */

static bool resume(struct hd_debugger *debugger, char **words) {
    (void)debugger, (void)words;
    session.mode = RUNNING;
    return true;
}

static bool step_line(struct hd_debugger *debugger, char **words) {
    (void)words;
    session.mode = debugger->warp == debugger->stop.warp ? TO_NEXT_LINE : TO_NEXT_INSTRUCTION;
    session.step_pc = debugger->stop.pc;
    return true;
}

static bool step_instruction(struct hd_debugger *debugger, char **words) {
    (void)debugger, (void)words;
    session.mode = TO_NEXT_INSTRUCTION;
    return true;
}

static bool choose_warp(struct hd_debugger *debugger, char **words) {
    uint32_t warp;
    if (hd_parse_number(words[0], &warp) && warp < debugger->device->config.warps &&
        hd_view_warp(debugger, warp).live) {
        debugger->warp = warp;
        hd_show_place(debugger, words);
    } else {
        puts("Give one of the warps that `warps` lists.");
    }
    return false;
}

/* The user asks for it, as in any debugger. exit() would wait for the simulator that we are in. */
static bool quit(struct hd_debugger *debugger, char **words) {
    (void)debugger, (void)words;
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

static bool help(struct hd_debugger *debugger, char **words);

static const struct command {
    const char *name, *brief, *arguments, *purpose;
    bool (*act)(struct hd_debugger *debugger, char **words);
    void (*show)(const struct hd_debugger *debugger, char **words);
} commands[] = {
    {"break", "b", "PLACE [warp N]", "Stop at a line, a FILE:LINE or a kernel's start",
     .act = add_breakpoint},
    {"delete", "d", "[N]", "Remove a breakpoint, or all", .act = delete_breakpoint},
    {"continue", "c", "", "Run to a breakpoint", .act = resume},
    {"step", "s", "", "Run until this warp is on another line", .act = step_line},
    {"stepi", "si", "", "Run until this warp's next instruction", .act = step_instruction},
    {"warp", "", "N", "Turn to another warp", .act = choose_warp},
    {"where", "", "", "Show where this warp is", .show = hd_show_place},
    {"warps", "w", "", "Show where every warp is", .show = hd_show_warps},
    {"lanes", "l", "", "Show this warp's work-items", .show = hd_show_lanes},
    {"registers", "r", "[rN...] [FORMAT]", "Show registers in every lane",
     .show = hd_show_registers},
    {"memory", "x", "FROM [N] [FORMAT]", "Show N values from ARGUMENT[INDEX] or an address",
     .show = hd_show_memory},
    {"code", "", "", "Show the assembly around this warp", .show = hd_show_code},
    {"help", "h", "", "List the commands", .act = help},
    {"quit", "q", "", "End the program", .act = quit},
};

static bool help(struct hd_debugger *debugger, char **words) {
    (void)debugger, (void)words;
    for (const struct command *at = commands; at < commands + HD_COUNT(commands); at++)
        printf("  %-2s %-9s %-18s %s\n", at->brief, at->name, at->arguments, at->purpose);
    puts("FORMAT is hex, int, uint or float; for memory also char, uchar, short, ushort, long or "
         "ulong.");
    return false;
}

/* A byte at a time, so that what follows the commands is left for the program. */
static bool read_command(char line[MAX_COMMAND_BYTES]) {
    size_t length = 0;
    ssize_t count;
    char c;
    while ((count = read(session.input, &c, 1)) == 1 ? c != '\n' : count < 0 && errno == EINTR)
        if (count == 1 && length + 1 < MAX_COMMAND_BYTES)
            line[length++] = c;
    line[length] = '\0';
    return count == 1 || length;
}

static bool obey(struct hd_debugger *debugger, char *line) {
    static const char blanks[] = " \t\r";
    line += hd_past_byte_order_mark(line) - line;
    char *words[MAX_WORDS + 2] = {0}, *rest;
    words[0] = strtok_r(line, blanks, &rest);
    for (size_t n = 1; n < MAX_WORDS && words[n - 1]; n++)
        words[n] = strtok_r(NULL, blanks, &rest);
    if (!words[0] || *words[0] == '#')
        return false;
    for (const struct command *at = commands; at < commands + HD_COUNT(commands); at++) {
        if (strcasecmp(words[0], at->name) != 0 && strcasecmp(words[0], at->brief) != 0)
            continue;
        if (at->act)
            return at->act(debugger, words + 1);
        at->show(debugger, words + 1);
        return false;
    }
    printf("There is no command `%s`; try `help`.\n", words[0]);
    return false;
}

static void converse(struct hd_debugger *debugger) {
    if (!session.asked && isatty(session.input))
        puts("`help` lists the commands.");
    session.asked = true;
    char line[MAX_COMMAND_BYTES];
    do {
        fputs("(heddle) ", stdout);
        fflush(stdout);
        if (!read_command(line)) {
            puts("\nThe commands have ended, so the program runs on.");
            session.mode = DETACHED;
            break;
        }
        if (!isatty(session.input))
            puts(line);
    } while (!obey(debugger, line));
    fflush(stdout);
}

/* ---- Stopping ---- */

static bool has_left_line(const struct hd_launch *launch, uint32_t pc) {
    const struct hd_binary_line *from = hd_line_at(launch, session.step_pc),
                                *to = hd_line_at(launch, pc);
    bool loops = pc <= session.step_pc;
    if (!to || !to->line)
        return false;
    session.step_pc = pc;
    return !from || from->line != to->line || from->file != to->file || loops;
}

void hd_debugger_see(struct hd_debugger *debugger, const struct hd_cycle *cycle) {
    debugger->cycles++;
    if (!cycle->has_warp || !cycle->lanes || session.mode == DETACHED)
        return;
    bool repeats = debugger->repeats[cycle->warp];
    debugger->repeats[cycle->warp] = cycle->counter != HD_COUNTER_INSTRUCTIONS;
    if (repeats)
        return;

    /* While one warp steps, the others pass their breakpoints. */
    unsigned breakpoint = session.mode == RUNNING ? breakpoint_hit(debugger, cycle) : 0;
    bool stepped = cycle->warp == debugger->warp &&
                   (session.mode == TO_NEXT_INSTRUCTION ||
                    (session.mode == TO_NEXT_LINE && has_left_line(debugger->launch, cycle->pc)));
    if (!breakpoint && !stepped && session.mode != AT_NEXT_START)
        return;
    if (breakpoint)
        printf("Breakpoint %u: ", breakpoint);
    else if (!stepped)
        printf("Kernel %s starts: ", hd_kernel_name(debugger->launch));
    debugger->stop = *cycle;
    debugger->warp = cycle->warp;
    hd_show_place(debugger, NULL);
    converse(debugger);
}

struct hd_debugger *hd_debugger_attach(const char *commands_path, struct hd_device *device,
                                       const struct hd_launch *launch,
                                       const struct hd_placement *placement,
                                       struct hd_error *error) {
    const struct hd_transport *transport = hd_link_transport(device->link);
    if (!transport->inspector ||
        !transport->inspector->view(transport->inspected, 0, &(struct hd_warp_view){0}))
        return hd_error_format(error, "only a simulator can be debugged"), NULL;
    if (!session.opened && strcmp(commands_path, "-") != 0 &&
        (session.input = open(commands_path, O_RDONLY | O_CLOEXEC)) < 0)
        return hd_error_format(error, "cannot read %s: %s", commands_path, strerror(errno)), NULL;
    session.opened = true;

    struct hd_debugger *debugger = malloc(sizeof *debugger);
    uint32_t *breakpoints_at = calloc(launch->kernel->code.count / 4 + 1, sizeof *breakpoints_at);
    if (!debugger || !breakpoints_at) {
        free(debugger);
        free(breakpoints_at);
        return (void)HD_NO_MEMORY(error), NULL;
    }
    *debugger = (struct hd_debugger){device, launch, placement, .breakpoints_at = breakpoints_at};
    place_breakpoints(debugger);
    return debugger;
}

void hd_debugger_detach(struct hd_debugger *debugger) {
    if (session.mode == TO_NEXT_LINE || session.mode == TO_NEXT_INSTRUCTION) {
        printf("Kernel %s has ended.\n", hd_kernel_name(debugger->launch));
        fflush(stdout);
        session.mode = AT_NEXT_START;
    }
    free(debugger->breakpoints_at);
    free(debugger);
}
