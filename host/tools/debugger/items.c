/* Warps and work-items as the simulator shows them, and the calls that each has made. The code
 * keeps no chain of frames, so calls are noted as they happen. */
#include "host/base/numbers.h"
#include "host/tools/debugger/debugger.h"
#include "hw/decode.h"

static const uint32_t nowhere = UINT32_MAX;

struct hd_warp_view hd_view_warp(const struct hd_debugger *debugger, unsigned warp) {
    const struct hd_transport *transport = hd_link_transport(debugger->device->link);
    struct hd_warp_view view = {0};
    transport->inspector->view(transport->inspected, warp, &view);
    return view;
}

bool hd_peek(const struct hd_debugger *debugger, unsigned place, uint32_t address, void *bytes,
             size_t size) {
    const struct hd_transport *transport = hd_link_transport(debugger->device->link);
    for (uint32_t n = 0; n < size; n++)
        if (!transport->inspector->peek(transport->inspected, place, address + n,
                                        (uint8_t *)bytes + n))
            return false;
    return true;
}

struct hd_path hd_next_path(const struct hd_debugger *debugger, unsigned warp,
                            const struct hd_warp_view *view) {
    if (warp == debugger->stop.warp)
        return (struct hd_path){debugger->stop.pc, debugger->stop.lanes};
    uint32_t runnable = view->live & ~view->waiting;
    if (!runnable)
        return (struct hd_path){view->pc[__builtin_ctz(view->live)] - 4, view->live};
    struct hd_path path = {nowhere, 0};
    HD_EACH_BIT (lane, runnable)
        if (view->pc[lane] <= path.pc)
            path = (struct hd_path){view->pc[lane],
                                    (view->pc[lane] == path.pc ? path.lanes : 0) | 1U << lane};
    return path;
}

/* ---- Work-items ---- */

uint32_t hd_item_pc(const struct hd_debugger *debugger, unsigned place) {
    unsigned warp = place / hd_lanes(debugger), lane = place % hd_lanes(debugger);
    if (warp == debugger->stop.warp && debugger->stop.lanes >> lane & 1)
        return debugger->stop.pc;
    /* A lane that waits has its program counter past the barrier. */
    struct hd_warp_view view = hd_view_warp(debugger, warp);
    return view.pc[lane] - (view.waiting >> lane & 1 ? 4 : 0);
}

struct hd_work_item hd_item_at(const struct hd_debugger *debugger, unsigned place) {
    struct hd_warp_view view = hd_view_warp(debugger, place / hd_lanes(debugger));
    uint32_t warps = hd_group_warps(&debugger->device->config, hd_group_size(debugger->launch));
    return (struct hd_work_item){
        true, {view.group[0], view.group[1], view.group[2]}, place % (warps * hd_lanes(debugger))};
}

void hd_global_id(const struct hd_debugger *debugger, unsigned place, uint32_t id[3]) {
    hd_item_id(debugger->launch, hd_item_at(debugger, place), id);
}

uint64_t hd_group_number(const struct hd_launch *launch, const uint32_t group[3]) {
    uint64_t number = 0;
    for (int d = 2; d >= 0; d--)
        number = number * (launch->global[d] / launch->local[d]) + group[d];
    return number;
}

bool hd_find_item(const struct hd_debugger *debugger, const uint32_t id[3], unsigned *place) {
    for (unsigned warp = 0; warp < debugger->device->config.warps; warp++) {
        HD_EACH_BIT (lane, hd_view_warp(debugger, warp).live) {
            uint32_t own[3];
            hd_global_id(debugger, warp * hd_lanes(debugger) + lane, own);
            if (memcmp(own, id, sizeof own) == 0)
                return *place = warp * hd_lanes(debugger) + lane, true;
        }
    }
    return false;
}

/* ---- Calls ---- */

struct hd_site *hd_site_at(const struct hd_debugger *debugger, uint32_t pc) {
    return pc < debugger->launch->kernel->code.count ? &debugger->sites[pc / 4] : NULL;
}

/* Calls below the deepest that fits share its entry. */
static struct hd_call *innermost(struct hd_call_stack *stack) {
    return &stack->calls[hd_min(stack->depth, HD_MAX_FRAMES - 1)];
}

static bool is_other_line(const struct hd_debugger *debugger, uint32_t last_pc,
                          const struct hd_site *to) {
    const struct hd_site *from = hd_site_at(debugger, last_pc);
    return !from || from->row->line != to->row->line || from->row->file != to->row->file;
}

void hd_follow_calls(struct hd_debugger *debugger, const struct hd_cycle *cycle) {
    const struct hd_site *site = hd_site_at(debugger, cycle->pc);
    unsigned mnemonic =
        hd_decode(&debugger->device->config, hd_word_at(debugger->launch, cycle->pc)).mnemonic;
    HD_EACH_BIT (lane, cycle->served) {
        struct hd_call_stack *stack = &debugger->stacks[cycle->warp * hd_lanes(debugger) + lane];
        if (site && site->row &&
            (is_other_line(debugger, innermost(stack)->line_pc, site) ||
             cycle->pc <= innermost(stack)->line_pc))
            innermost(stack)->entry_pc = cycle->pc;
        if (site && site->row)
            innermost(stack)->line_pc = cycle->pc;
        if (mnemonic == HD_CALL) {
            innermost(stack)->call_pc = cycle->pc;
            stack->depth++;
        } else if (mnemonic == HD_JR && stack->depth) {
            stack->depth--;
        } else if (mnemonic == HD_EXIT) {
            stack->depth = 0;
        }
        if (mnemonic == HD_CALL || mnemonic == HD_EXIT)
            innermost(stack)->line_pc = nowhere;
    }
}

/* The jump from a `for` loop's step back to its test is no second visit to that line. */
bool hd_enters_line(const struct hd_debugger *debugger, unsigned place, uint32_t pc) {
    const struct hd_call *call = innermost(&debugger->stacks[place]);
    const struct hd_site *to = hd_site_at(debugger, pc);
    return to && to->row &&
           (is_other_line(debugger, call->line_pc, to) ||
            (pc <= call->line_pc && pc >= call->entry_pc));
}

static unsigned frames_at(const struct hd_debugger *debugger, uint32_t pc) {
    struct hd_site *site = hd_site_at(debugger, pc);
    struct hd_frame frames[HD_MAX_SCOPES];
    if (site && !site->inlined)
        site->inlined =
            hd_frames_at(&debugger->symbols, debugger->launch, pc, frames, HD_MAX_SCOPES);
    return site ? site->inlined : 0;
}

unsigned hd_frame_count(const struct hd_debugger *debugger, unsigned place, uint32_t pc) {
    const struct hd_call_stack *stack = &debugger->stacks[place];
    unsigned count = frames_at(debugger, pc);
    for (unsigned level = 0; level < hd_min(stack->depth, HD_MAX_FRAMES); level++)
        count += frames_at(debugger, stack->calls[level].call_pc);
    return count;
}

size_t hd_backtrace(const struct hd_debugger *debugger, unsigned place,
                    struct hd_frame frames[HD_MAX_FRAMES]) {
    const struct hd_call_stack *stack = &debugger->stacks[place];
    const struct hd_launch *launch = debugger->launch;
    uint32_t pc = hd_item_pc(debugger, place);
    size_t count = hd_frames_at(&debugger->symbols, launch, pc, frames, HD_MAX_FRAMES);
    for (size_t level = hd_min(stack->depth, HD_MAX_FRAMES); level--;) {
        size_t more = hd_frames_at(&debugger->symbols, launch, stack->calls[level].call_pc,
                                   frames + count, HD_MAX_FRAMES - count);
        while (more--)
            frames[count++].is_calling = true;
    }
    if (!count)
        frames[count++] =
            (struct hd_frame){.function = hd_kernel_name(launch), .file = "", .pc = pc};
    return count;
}

struct hd_scope hd_scope_of(struct hd_debugger *debugger, unsigned place, unsigned frame) {
    struct hd_frame frames[HD_MAX_FRAMES];
    size_t count = hd_backtrace(debugger, place, frames);
    return (struct hd_scope){debugger, place, frames[hd_min(frame, count - 1)]};
}
