/* Breakpoints and watchpoints: where they are, and whether one is hit. */
#include "host/base/numbers.h"
#include "host/base/text.h"
#include "host/tools/debugger/debugger.h"
#include "hw/decode.h"

#include <stdlib.h>

enum { MAX_COPIES = 256 };

struct hd_breakpoint *hd_free_breakpoint(void) {
    for (size_t n = 0; n < HD_MAX_BREAKPOINTS; n++)
        if (!hd_session.breakpoints[n].used)
            return &hd_session.breakpoints[n];
    return NULL;
}

static struct hd_instruction instruction_at(const struct hd_debugger *debugger, uint32_t pc) {
    return hd_decode(&debugger->device->config, hd_word_at(debugger->launch, pc));
}

/* ---- Placing ---- */

/* A program that read the file and passed its text has lost the name, and may have added to it. */
static bool starts_source(const char *source, const char *path) {
    struct hd_bytes file;
    if (!hd_read_file(path, &file))
        return false;
    const char *text = hd_past_byte_order_mark((const char *)file.data);
    bool same = *text;
    for (source = hd_past_byte_order_mark(source); same && *text;
         source = hd_next_line(source), text = hd_next_line(text))
        same = hd_line_length(source) == hd_line_length(text) &&
               strncmp(source, text, hd_line_length(text)) == 0;
    free(file.data);
    return same;
}

bool hd_is_same_source(const struct hd_binary *binary, const char *file, const char *path) {
    size_t length = strlen(file), wanted = strlen(path);
    char one[PATH_MAX], other[PATH_MAX];
    if (length >= wanted && strcmp(file + length - wanted, path) == 0)
        return true;
    if (strcmp(file, HD_SOURCE_NAME) == 0)
        return starts_source(binary->source, path);
    return realpath(file, one) && realpath(path, other) && strcmp(one, other) == 0;
}

static bool *find_block_starts(const struct hd_debugger *debugger, size_t count) {
    bool *starts = calloc(count + 1, sizeof *starts);
    for (size_t index = 0; starts && index < count; index++) {
        struct hd_instruction instruction = instruction_at(debugger, index * 4);
        bool jumps = instruction.format == HD_FORMAT_BRANCH || instruction.mnemonic == HD_JMP;
        size_t target = index + (size_t)(instruction.offset / 4);
        if ((jumps || instruction.mnemonic == HD_CALL) && target < count)
            starts[target] = true;
        starts[index + 1] |=
            jumps || instruction.mnemonic == HD_JR || instruction.mnemonic == HD_EXIT;
    }
    return starts;
}

/* The optimiser mixes the instructions of neighbouring lines. So a breakpoint goes on the line's
 * first instruction in each basic block. */
static void place_at_line(struct hd_debugger *debugger, unsigned n, const bool *starts,
                          size_t count) {
    const struct hd_breakpoint *breakpoint = &hd_session.breakpoints[n];
    const struct hd_binary *binary = debugger->launch->binary;
    bool in_block = false;
    for (size_t index = 0; index < count; index++) {
        const struct hd_binary_line *row = debugger->sites[index].row;
        in_block &= !starts[index];
        if (!in_block && row && row->line == breakpoint->line &&
            hd_is_same_source(binary, hd_binary_string(binary, row->file), breakpoint->name)) {
            debugger->sites[index].breakpoints |= 1U << n;
            in_block = true;
        }
    }
}

/* On the first line of each copy of the function. */
static void place_at_function(struct hd_debugger *debugger, unsigned n, size_t count) {
    const struct hd_launch *launch = debugger->launch;
    const char *name = hd_session.breakpoints[n].name;
    Dwarf_Off copies[MAX_COPIES];
    size_t copy_count = 0;
    if (!debugger->symbols.dwarf && strcmp(name, hd_kernel_name(launch)) == 0) {
        debugger->sites[launch->kernel->entry / 4].breakpoints |= 1U << n;
        return;
    }
    for (size_t index = 0; index < count; index++) {
        struct hd_frame frames[HD_MAX_SCOPES];
        const struct hd_binary_line *row = debugger->sites[index].row;
        size_t depth = row && row->pc == index * 4 ? hd_frames_at(&debugger->symbols, launch,
                                                                  row->pc, frames, HD_MAX_SCOPES)
                                                   : 0;
        for (const struct hd_frame *frame = frames; frame < frames + depth; frame++) {
            size_t copy = 0;
            while (copy < copy_count && copies[copy] != frame->instance)
                copy++;
            if (copy == copy_count && copy < MAX_COPIES && strcmp(frame->function, name) == 0) {
                copies[copy_count++] = frame->instance;
                debugger->sites[index].breakpoints |= 1U << n;
            }
        }
    }
}

uint32_t hd_place_breakpoints(struct hd_debugger *debugger) {
    size_t count = debugger->launch->kernel->code.count / 4;
    bool *starts = find_block_starts(debugger, count);
    for (size_t index = 0; index < count; index++)
        debugger->sites[index].breakpoints = 0;
    for (unsigned n = 0; starts && n < HD_MAX_BREAKPOINTS; n++) {
        const struct hd_breakpoint *breakpoint = &hd_session.breakpoints[n];
        if (breakpoint->used && breakpoint->line)
            place_at_line(debugger, n, starts, count);
        else if (breakpoint->used && !breakpoint->is_watch)
            place_at_function(debugger, n, count);
    }
    free(starts);
    uint32_t placed = 0;
    for (size_t index = 0; index < count; index++)
        placed |= debugger->sites[index].breakpoints;
    return placed;
}

/* ---- Hits ---- */

/* A condition that cannot be worked out stops the kernel, and says why. */
static bool applies(struct hd_debugger *debugger, unsigned n, unsigned place) {
    const struct hd_breakpoint *breakpoint = &hd_session.breakpoints[n];
    if ((breakpoint->warp != HD_ANY_WARP && breakpoint->warp != debugger->stop.warp) ||
        (breakpoint->line && !hd_enters_line(debugger, place, debugger->stop.pc)))
        return false;
    if (breakpoint->for_item) {
        uint32_t id[3];
        hd_global_id(debugger, place, id);
        if (memcmp(id, breakpoint->item, sizeof id) != 0)
            return false;
    }
    bool holds = true;
    struct hd_error error = {0};
    if (*breakpoint->condition) {
        struct hd_scope scope = hd_scope_of(debugger, place, 0);
        holds = !hd_evaluate_condition(&scope, breakpoint->condition, &holds, &error) || holds;
    }
    if (*error.text)
        hd_error_format(&debugger->news, "Breakpoint %u, whose condition failed (%.200s): ", n + 1,
                        error.text);
    else
        hd_error_format(&debugger->news, "Breakpoint %u: ", n + 1);
    return holds;
}

bool hd_breakpoint_is_hit(struct hd_debugger *debugger) {
    const struct hd_site *site = hd_site_at(debugger, debugger->stop.pc);
    HD_EACH_BIT (n, site ? site->breakpoints : 0) {
        HD_EACH_BIT (lane, debugger->stop.lanes) {
            unsigned place = debugger->stop.warp * hd_lanes(debugger) + lane;
            if (applies(debugger, n, place))
                return debugger->place = place, true;
        }
    }
    return false;
}

/* ---- Watchpoints ---- */

bool hd_start_watch(struct hd_debugger *debugger, const char *expression,
                    struct hd_breakpoint *breakpoint, struct hd_error *error) {
    struct hd_scope scope = hd_scope_of(debugger, debugger->place, debugger->frame);
    struct hd_value value;
    if (!hd_evaluate(&scope, expression, &value, error))
        return false;
    if (!value.in_memory)
        return HD_ERROR(error, "it is not in memory, or not yet");
    if (value.type->bytes > HD_VALUE_BYTES)
        return HD_ERROR(error, "it has %u bytes, and a watchpoint covers %d", value.type->bytes,
                        HD_VALUE_BYTES);
    if (!hd_peek(debugger, scope.place, value.address, value.bytes, value.type->bytes))
        return HD_ERROR(error, "nothing is at 0x%x", value.address);
    memset(value.known, true, sizeof value.known);
    const struct hd_call_stack *stack = &debugger->stacks[scope.place];
    unsigned depth = 0;
    while (depth < hd_min(stack->depth, HD_MAX_FRAMES) &&
           stack->calls[depth].call_pc != scope.frame.pc)
        depth++;
    *breakpoint = (struct hd_breakpoint){
        .used = true, .is_watch = true, .watch = {scope.place, depth, value}};
    snprintf(breakpoint->name, sizeof breakpoint->name, "%s", expression);
    return true;
}

/* Private memory goes with its function, and local memory with its group. */
static bool has_gone(const struct hd_debugger *debugger, const struct hd_watch *watch) {
    unsigned warp = watch->place / hd_lanes(debugger), lane = watch->place % hd_lanes(debugger);
    bool exits = instruction_at(debugger, debugger->last.pc).mnemonic == HD_EXIT;
    if (watch->value.address >= HD_WINDOW_PRIVATE)
        return debugger->stacks[watch->place].depth < watch->depth ||
               (exits && debugger->last.warp == warp && debugger->last.served >> lane & 1);
    if (watch->value.address < HD_WINDOW_LOCAL || !exits)
        return false;
    unsigned warps = hd_group_warps(&debugger->device->config, hd_group_size(debugger->launch));
    uint32_t live = 0;
    for (unsigned other = warp - warp % warps; other / warps == warp / warps; other++)
        live |= hd_view_warp(debugger, other).live &
                ~(other == debugger->last.warp ? debugger->last.served : 0);
    return !live;
}

void hd_end_watches(struct hd_debugger *debugger, bool all) {
    for (unsigned n = 0; n < HD_MAX_BREAKPOINTS; n++) {
        struct hd_breakpoint *breakpoint = &hd_session.breakpoints[n];
        if (breakpoint->used && breakpoint->is_watch &&
            (all || has_gone(debugger, &breakpoint->watch))) {
            breakpoint->used = false;
            HD_SAY(debugger, "Watchpoint %u has ended with its %s.\n", n + 1,
                   all ? "launch" : "variable");
            fflush(debugger->out);
        }
    }
}

/* The lane of the last instruction whose store touched the bytes. */
static unsigned writing_lane(const struct hd_debugger *debugger, uint32_t changed) {
    const struct hd_transport *transport = hd_link_transport(debugger->device->link);
    uint32_t addresses[HD_MAX_LANES], nearest = UINT32_MAX;
    unsigned writer = __builtin_ctz(debugger->last.served);
    transport->inspector->last_addresses(transport->inspected, addresses);
    HD_EACH_BIT (lane, debugger->last.served) {
        if (changed - addresses[lane] < nearest) {
            nearest = changed - addresses[lane];
            writer = lane;
        }
    }
    return writer;
}

static void describe_change(struct hd_debugger *debugger, unsigned n, struct hd_value *was,
                            const uint8_t *now) {
    FILE *out = fmemopen(debugger->news.text, sizeof debugger->news.text - 1, "w");
    struct hd_scope scope = {debugger, .place = debugger->place};
    struct hd_value shown[] = {hd_make_value(was->type, was->bytes), hd_make_value(was->type, now)};
    memcpy(was->bytes, now, was->type->bytes);
    if (!out)
        return;
    fprintf(out, "Watchpoint %u: %s was ", n + 1, hd_session.breakpoints[n].name);
    hd_print_value(out, &scope, &shown[0]);
    fputs(", and is now ", out);
    hd_print_value(out, &scope, &shown[1]);
    fputs("\nWritten by ", out);
    fclose(out);
}

bool hd_watch_is_hit(struct hd_debugger *debugger) {
    for (unsigned n = 0; n < HD_MAX_BREAKPOINTS; n++) {
        struct hd_watch *watch = &hd_session.breakpoints[n].watch;
        struct hd_value *was = &watch->value;
        uint8_t now[HD_VALUE_BYTES];
        if (!hd_session.breakpoints[n].used || !hd_session.breakpoints[n].is_watch ||
            !hd_peek(debugger, watch->place, was->address, now, was->type->bytes))
            continue;
        uint32_t first = 0;
        while (first < was->type->bytes && now[first] == was->bytes[first])
            first++;
        if (first == was->type->bytes)
            continue;
        debugger->place = was->address >= HD_WINDOW_PRIVATE
                              ? watch->place
                              : debugger->last.warp * hd_lanes(debugger) +
                                    writing_lane(debugger, was->address + first);
        describe_change(debugger, n, was, now);
        return true;
    }
    return false;
}
