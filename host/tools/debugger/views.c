/* What the debugger shows of a stopped kernel. */
#include "host/base/numbers.h"
#include "host/driver/report/report.h"
#include "host/tools/debugger/debugger.h"
#include "host/tools/profiler/mask.h"
#include "hw/decode.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { VALUES_IN_A_ROW = 8, MAX_VALUES = 4096, INSTRUCTIONS_AROUND = 6 };

bool hd_parse_number(const char *text, uint32_t *number) {
    if (!text || *text < '0' || *text > '9')
        return false;
    char *end;
    unsigned long long value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
    *number = (uint32_t)value;
    return !*end && value <= UINT32_MAX;
}

struct hd_warp_view hd_view_warp(const struct hd_debugger *debugger, unsigned warp) {
    const struct hd_transport *transport = hd_link_transport(debugger->device->link);
    struct hd_warp_view view = {0};
    transport->inspector->view(transport->inspected, warp, &view);
    return view;
}

/* ---- Places ---- */

struct path {
    uint32_t pc, lanes;
};

/* The lanes that run next. If all wait, those at the barrier, which their pc has passed. */
static struct path next_path(const struct hd_debugger *debugger, unsigned warp,
                             const struct hd_warp_view *view) {
    if (warp == debugger->stop.warp)
        return (struct path){debugger->stop.pc, debugger->stop.lanes};
    uint32_t runnable = view->live & ~view->waiting;
    if (!runnable)
        return (struct path){view->pc[__builtin_ctz(view->live)] - 4, view->live};
    struct path path = {UINT32_MAX, 0};
    for (uint32_t rest = runnable; rest; rest &= rest - 1) {
        uint32_t pc = view->pc[__builtin_ctz(rest)];
        if (pc <= path.pc)
            path = (struct path){pc, (pc == path.pc ? path.lanes : 0) | (rest & -rest)};
    }
    return path;
}

static uint32_t line_of(const struct hd_debugger *debugger, uint32_t pc) {
    const struct hd_binary_line *row = hd_line_at(debugger->launch, pc);
    return row ? row->line : 0;
}

static struct hd_assembly assembly_at(const struct hd_debugger *debugger, uint32_t pc) {
    return hd_disassemble(&debugger->device->config, hd_word_at(debugger->launch, pc));
}

void hd_show_place(const struct hd_debugger *debugger, char **words) {
    (void)words;
    struct hd_warp_view view = hd_view_warp(debugger, debugger->warp);
    struct path path = next_path(debugger, debugger->warp, &view);
    struct hd_error source = {0};
    hd_append_pc(&source, debugger->launch, path.pc);
    printf("warp %u, lanes %s, group (%u,%u,%u), cycle %" PRIu64 "%s\n  next: 0x%x  %s\n",
           debugger->warp, hd_mask_text(path.lanes, debugger->device->config.lanes).text,
           view.group[0], view.group[1], view.group[2], debugger->cycles - 1, source.text, path.pc,
           assembly_at(debugger, path.pc).text);
}

void hd_show_warps(const struct hd_debugger *debugger, char **words) {
    (void)words;
    const struct hd_config *config = &debugger->device->config;
    for (unsigned warp = 0; warp < config->warps; warp++) {
        struct hd_warp_view view = hd_view_warp(debugger, warp);
        if (!view.live)
            continue;
        struct path path = next_path(debugger, warp, &view);
        printf(
            "%c warp %2u  lanes %s  group (%u,%u,%u)  line %u  %s\n",
            warp == debugger->warp ? '*' : ' ', warp, hd_mask_text(path.lanes, config->lanes).text,
            view.group[0], view.group[1], view.group[2], line_of(debugger, path.pc),
            view.live == view.waiting ? "waits at a barrier" : assembly_at(debugger, path.pc).text);
    }
}

void hd_show_lanes(const struct hd_debugger *debugger, char **words) {
    (void)words;
    const struct hd_config *config = &debugger->device->config;
    struct hd_warp_view view = hd_view_warp(debugger, debugger->warp);
    struct path path = next_path(debugger, debugger->warp, &view);
    uint32_t group_warps = hd_group_warps(config, hd_group_size(debugger->launch));
    for (unsigned lane = 0; lane < config->lanes; lane++) {
        if (!(view.live >> lane & 1)) {
            printf("  lane %2u  has no work-item, or has ended\n", lane);
            continue;
        }
        struct hd_work_item item = {true,
                                    {view.group[0], view.group[1], view.group[2]},
                                    debugger->warp % group_warps * config->lanes + lane};
        struct hd_error name = {0};
        hd_append_item(&name, debugger->launch, item);
        bool waits = view.waiting >> lane & 1;
        uint32_t pc = view.pc[lane] - (waits ? 4 : 0);
        printf("  lane %2u  %s  %s line %u, pc 0x%x\n", lane, name.text,
               waits                    ? "at the barrier of"
               : path.lanes >> lane & 1 ? "runs"
                                        : "waits at",
               line_of(debugger, pc), pc);
    }
}

void hd_show_code(const struct hd_debugger *debugger, char **words) {
    (void)words;
    struct hd_warp_view view = hd_view_warp(debugger, debugger->warp);
    uint32_t here = next_path(debugger, debugger->warp, &view).pc, span = 4 * INSTRUCTIONS_AROUND;
    uint64_t end = hd_min(here + span + 4, debugger->launch->kernel->code.count);
    for (uint32_t pc = here - hd_min(here, span); pc < end; pc += 4)
        printf("%s 0x%-5x line %-4u %s\n", pc == here ? "=>" : "  ", pc, line_of(debugger, pc),
               assembly_at(debugger, pc).text);
}

/* ---- Values ---- */

static const struct format {
    const char *name;
    unsigned bytes;
    enum { HEX, SIGNED, UNSIGNED, FLOAT } kind;
} formats[] = {{"hex", 4, HEX},       {"int", 4, SIGNED},      {"uint", 4, UNSIGNED},
               {"float", 4, FLOAT},   {"char", 1, SIGNED},     {"uchar", 1, UNSIGNED},
               {"short", 2, SIGNED},  {"ushort", 2, UNSIGNED}, {"long", 8, SIGNED},
               {"ulong", 8, UNSIGNED}};

static const struct format *find_format(const char *name, size_t length) {
    for (const struct format *at = formats; at < formats + HD_COUNT(formats); at++)
        if (strlen(at->name) == length && strncasecmp(at->name, name, length) == 0)
            return at;
    return NULL;
}

static void print_value(const struct format *format, uint64_t bits) {
    unsigned unused = (64 - 8 * format->bytes) % 64;
    float number;
    memcpy(&number, &bits, sizeof number);
    if (format->kind == HEX)
        printf(" %08" PRIx64, bits);
    else if (format->kind == FLOAT)
        printf(" %8.9g", number);
    else if (format->kind == SIGNED)
        printf(" %8" PRId64, (int64_t)(bits << unused) >> unused);
    else
        printf(" %8" PRIu64, bits);
}

void hd_show_registers(const struct hd_debugger *debugger, char **words) {
    const struct hd_config *config = &debugger->device->config;
    const struct format *format = formats;
    uint64_t chosen = 0;
    for (; *words; words++) {
        const struct format *named = find_format(*words, strlen(*words));
        uint32_t number;
        if (named && named->bytes == 4) {
            format = named;
        } else if (strchr("rR", **words) && hd_parse_number(*words + 1, &number) &&
                   number < config->registers) {
            chosen |= UINT64_C(1) << number;
        } else {
            printf("`%s` is neither a register from r0 to r%u nor hex, int, uint or float.\n",
                   *words, config->registers - 1);
            return;
        }
    }
    struct hd_warp_view view = hd_view_warp(debugger, debugger->warp);
    for (unsigned number = 0; number < config->registers; number++) {
        if (chosen ? !(chosen >> number & 1) : number >= debugger->launch->kernel->registers)
            continue;
        printf("  r%-2u", number);
        for (unsigned lane = 0; lane < config->lanes; lane++) {
            if (lane && lane % VALUES_IN_A_ROW == 0)
                fputs("\n     ", stdout);
            print_value(format, view.registers[number][lane]);
        }
        putchar('\n');
    }
}

struct source {
    uint32_t address, index, count;
    uint64_t bytes; /* From the address to the end of the argument */
    const uint8_t *value;
    const struct format *format;
};

/* ARGUMENT or ARGUMENT[INDEX] */
static bool find_argument(const struct hd_debugger *debugger, char *text, struct source *source) {
    const struct hd_launch *launch = debugger->launch;
    char *bracket = strchr(text, '[');
    if (bracket) {
        *bracket = '\0';
        bracket[1 + strcspn(bracket + 1, "]")] = '\0';
        if (!hd_parse_number(bracket + 1, &source->index))
            return false;
    }
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_binary_argument *declared = hd_declared_argument(launch, i);
        if (strcmp(hd_binary_string(launch->binary, declared->name), text) != 0)
            continue;
        const char *type = hd_binary_string(launch->binary, declared->type_name);
        source->format = find_format(type, strcspn(type, "0123456789*"));
        source->address = debugger->placement->arguments[i];
        source->value = declared->kind == HD_ARGUMENT_VALUE ? launch->arguments[i].bytes : NULL;
        source->bytes = source->value                         ? declared->size
                        : declared->kind == HD_ARGUMENT_LOCAL ? launch->arguments[i].number
                                                              : launch->arguments[i].size;
        return true;
    }
    return false;
}

static bool parse_source(const struct hd_debugger *debugger, char **words, struct source *source) {
    *source = (struct source){.count = VALUES_IN_A_ROW, .bytes = UINT32_MAX};
    if (!*words)
        return false;
    if (strcasecmp(*words, "local") == 0)
        source->address = HD_WINDOW_LOCAL;
    else if (strcasecmp(*words, "private") == 0)
        source->address = HD_WINDOW_PRIVATE;
    else if (!hd_parse_number(*words, &source->address) && !find_argument(debugger, *words, source))
        return false;
    while (*++words)
        if (!hd_parse_number(*words, &source->count) &&
            !(source->format = find_format(*words, strlen(*words))))
            return false;
    source->format = source->format ? source->format : formats;
    return source->count <= MAX_VALUES;
}

static bool load(const struct hd_debugger *debugger, const struct source *source, uint32_t item,
                 uint64_t offset, uint64_t *bits) {
    const struct hd_transport *transport = hd_link_transport(debugger->device->link);
    uint8_t *bytes = (uint8_t *)bits;
    *bits = 0;
    for (unsigned n = 0; n < source->format->bytes; n++)
        if (source->value)
            bytes[n] = source->value[offset + n];
        else if (!transport->inspector->peek(transport->inspected, item,
                                             (uint32_t)(source->address + offset + n), bytes + n))
            return false;
    return true;
}

void hd_show_memory(const struct hd_debugger *debugger, char **words) {
    struct source source;
    if (!parse_source(debugger, words, &source)) {
        printf("Give an argument of the kernel, `local`, `private` or an address, and at most %d "
               "values,\nas in `memory data[4] 16 float`.\n",
               MAX_VALUES);
        return;
    }
    struct hd_warp_view view = hd_view_warp(debugger, debugger->warp);
    uint32_t item = debugger->warp * debugger->device->config.lanes +
                    __builtin_ctz(next_path(debugger, debugger->warp, &view).lanes);
    uint32_t shown = 0;
    for (uint64_t index = source.index, bits; shown < source.count; index++, shown++) {
        uint64_t offset = index * source.format->bytes;
        if (!hd_within(offset, source.format->bytes, source.bytes) ||
            !load(debugger, &source, item, offset, &bits))
            break;
        if (shown % VALUES_IN_A_ROW == 0)
            printf("%s  [%" PRIu64 "]", shown ? "\n" : "", index);
        print_value(source.format, bits);
    }
    puts(shown ? "" : "Nothing is there.");
}
