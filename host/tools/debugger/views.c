/* What the debugger shows of the machine: warps, lanes, code, registers and memory. */
#include "host/base/numbers.h"
#include "host/driver/report/report.h"
#include "host/tools/debugger/debugger.h"
#include "host/tools/profiler/mask.h"
#include "hw/decode.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { VALUES_IN_A_ROW = 8, MAX_VALUES = 4096, INSTRUCTIONS_AROUND = 6 };

/* ---- Places ---- */

static uint32_t line_of(const struct hd_debugger *debugger, uint32_t pc) {
    const struct hd_binary_line *row = hd_line_at(debugger->launch, pc);
    return row ? row->line : 0;
}

static struct hd_assembly assembly_at(const struct hd_debugger *debugger, uint32_t pc) {
    return hd_disassemble(&debugger->device->config, hd_word_at(debugger->launch, pc));
}

void hd_show_place(struct hd_debugger *debugger, char *text) {
    (void)text;
    unsigned warp = hd_chosen_warp(debugger);
    struct hd_warp_view view = hd_view_warp(debugger, warp);
    uint32_t pc = hd_item_pc(debugger, debugger->place), lanes = 0, id[3];
    HD_EACH_BIT (lane, view.live)
        lanes |= (uint32_t)(hd_item_pc(debugger, warp * hd_lanes(debugger) + lane) == pc) << lane;
    hd_global_id(debugger, debugger->place, id);
    struct hd_error source = {0};
    hd_append_pc(&source, debugger->launch, hd_scope_of(debugger, debugger->place, 0).frame.pc);
    bool is_done = debugger->reason == HD_AT_WATCH && pc == debugger->stop.pc;
    HD_SAY(debugger,
           "warp %u, lanes %s, group (%u,%u,%u), cycle %" PRIu64 ", work-item (%u,%u,%u)%s\n"
           "  %s: 0x%x  %s\n",
           warp, hd_mask_text(lanes, hd_lanes(debugger)).text, view.group[0], view.group[1],
           view.group[2], debugger->cycles - 1, id[0], id[1], id[2], source.text,
           is_done ? "last" : "next", pc, assembly_at(debugger, pc).text);
}

/* In the library, such as at a barrier, it is the line of the call. */
static uint32_t item_line(struct hd_debugger *debugger, unsigned warp, unsigned lane) {
    return hd_scope_of(debugger, warp * hd_lanes(debugger) + lane, 0).frame.line;
}

void hd_show_warps(struct hd_debugger *debugger, char *text) {
    (void)text;
    const struct hd_config *config = &debugger->device->config;
    for (unsigned warp = 0; warp < config->warps; warp++) {
        struct hd_warp_view view = hd_view_warp(debugger, warp);
        if (!view.live)
            continue;
        struct hd_path path = hd_next_path(debugger, warp, &view);
        HD_SAY(debugger, "%c warp %2u  lanes %s  group (%u,%u,%u)  line %u  %s\n",
               warp == hd_chosen_warp(debugger) ? '*' : ' ', warp,
               hd_mask_text(path.lanes, config->lanes).text, view.group[0], view.group[1],
               view.group[2], item_line(debugger, warp, __builtin_ctz(path.lanes)),
               view.live == view.waiting ? "waits at a barrier"
                                         : assembly_at(debugger, path.pc).text);
    }
}

void hd_show_lanes(struct hd_debugger *debugger, char *text) {
    (void)text;
    const struct hd_config *config = &debugger->device->config;
    struct hd_warp_view view = hd_view_warp(debugger, hd_chosen_warp(debugger));
    struct hd_path path = hd_next_path(debugger, hd_chosen_warp(debugger), &view);
    for (unsigned lane = 0; lane < config->lanes; lane++) {
        if (!(view.live >> lane & 1)) {
            HD_SAY(debugger, "  lane %2u  has no work-item, or has ended\n", lane);
            continue;
        }
        struct hd_work_item item =
            hd_item_at(debugger, hd_chosen_warp(debugger) * config->lanes + lane);
        struct hd_error name = {0};
        hd_append_item(&name, debugger->launch, item);
        bool waits = view.waiting >> lane & 1;
        uint32_t pc = view.pc[lane] - (waits ? 4 : 0);
        HD_SAY(debugger, "  lane %2u  %s  %s line %u, pc 0x%x\n", lane, name.text,
               waits                    ? "at the barrier of"
               : path.lanes >> lane & 1 ? "runs"
                                        : "waits at",
               item_line(debugger, hd_chosen_warp(debugger), lane), pc);
    }
}

void hd_show_code(struct hd_debugger *debugger, char *text) {
    (void)text;
    struct hd_warp_view view = hd_view_warp(debugger, hd_chosen_warp(debugger));
    uint32_t here = hd_next_path(debugger, hd_chosen_warp(debugger), &view).pc,
             span = 4 * INSTRUCTIONS_AROUND;
    uint64_t end = hd_min(here + span + 4, debugger->launch->kernel->code.count);
    for (uint32_t pc = here - hd_min(here, span); pc < end; pc += 4)
        HD_SAY(debugger, "%s 0x%-5x line %-4u %s\n", pc == here ? "=>" : "  ", pc,
               line_of(debugger, pc), assembly_at(debugger, pc).text);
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

static void print_value(const struct hd_debugger *debugger, const struct format *format,
                        uint64_t bits) {
    unsigned unused = (64 - 8 * format->bytes) % 64;
    float number;
    memcpy(&number, &bits, sizeof number);
    if (format->kind == HEX)
        HD_SAY(debugger, " %08" PRIx64, bits);
    else if (format->kind == FLOAT)
        HD_SAY(debugger, " %8.9g", number);
    else if (format->kind == SIGNED)
        HD_SAY(debugger, " %8" PRId64, (int64_t)(bits << unused) >> unused);
    else
        HD_SAY(debugger, " %8" PRIu64, bits);
}

void hd_show_registers(struct hd_debugger *debugger, char *text) {
    const struct hd_config *config = &debugger->device->config;
    const struct format *format = formats;
    uint64_t chosen = 0;
    for (const char *word; (word = hd_next_word(&text));) {
        const struct format *named = find_format(word, strlen(word));
        uint32_t number;
        if (named && named->bytes == 4) {
            format = named;
        } else if (strchr("rR", *word) && hd_parse_number(word + 1, &number) &&
                   number < config->registers) {
            chosen |= UINT64_C(1) << number;
        } else {
            HD_SAY(debugger,
                   "`%s` is neither a register from r0 to r%u nor hex, int, uint or float.\n", word,
                   config->registers - 1);
            return;
        }
    }
    struct hd_warp_view view = hd_view_warp(debugger, hd_chosen_warp(debugger));
    for (unsigned number = 0; number < config->registers; number++) {
        if (chosen ? !(chosen >> number & 1) : number >= debugger->launch->kernel->registers)
            continue;
        HD_SAY(debugger, "  r%-2u", number);
        for (unsigned lane = 0; lane < config->lanes; lane++) {
            if (lane && lane % VALUES_IN_A_ROW == 0)
                HD_SAY(debugger, "\n     ");
            print_value(debugger, format, view.registers[number][lane]);
        }
        HD_SAY(debugger, "\n");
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

static bool parse_source(const struct hd_debugger *debugger, char *text, struct source *source) {
    *source = (struct source){.count = VALUES_IN_A_ROW, .bytes = UINT32_MAX};
    char *word = hd_next_word(&text);
    if (!word)
        return false;
    if (strcasecmp(word, "local") == 0)
        source->address = HD_WINDOW_LOCAL;
    else if (strcasecmp(word, "private") == 0)
        source->address = HD_WINDOW_PRIVATE;
    else if (!hd_parse_number(word, &source->address) && !find_argument(debugger, word, source))
        return false;
    while ((word = hd_next_word(&text)))
        if (!hd_parse_number(word, &source->count) &&
            !(source->format = find_format(word, strlen(word))))
            return false;
    source->format = source->format ? source->format : formats;
    return source->count <= MAX_VALUES;
}

static bool load(const struct hd_debugger *debugger, const struct source *source, uint64_t offset,
                 uint64_t *bits) {
    *bits = 0;
    return source->value ? memcpy(bits, source->value + offset, source->format->bytes) != NULL
                         : hd_peek(debugger, debugger->place, (uint32_t)(source->address + offset),
                                   bits, source->format->bytes);
}

void hd_show_memory(struct hd_debugger *debugger, char *text) {
    struct source source;
    if (!parse_source(debugger, text, &source)) {
        HD_SAY(debugger,
               "Give an argument of the kernel, `local`, `private` or an address, and at most %d "
               "values,\nas in `memory data[4] 16 float`.\n",
               MAX_VALUES);
        return;
    }
    uint32_t shown = 0;
    for (uint64_t index = source.index, bits; shown < source.count; index++, shown++) {
        uint64_t offset = index * source.format->bytes;
        if (!hd_within(offset, source.format->bytes, source.bytes) ||
            !load(debugger, &source, offset, &bits))
            break;
        if (shown % VALUES_IN_A_ROW == 0)
            HD_SAY(debugger, "%s  [%" PRIu64 "]", shown ? "\n" : "", index);
        print_value(debugger, source.format, bits);
    }
    HD_SAY(debugger, shown ? "\n" : "Nothing is there.\n");
}
