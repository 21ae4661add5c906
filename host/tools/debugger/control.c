/* The debugger's hooks, which decide when a kernel stops. */
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/driver/check/check.h"
#include "host/driver/hooks.h"
#include "host/driver/report/inspection.h"
#include "host/tools/debugger/debugger.h"
#include "hw/decode.h"

#include <signal.h>
#include <stdlib.h>

enum { POLL_CYCLES = 1024 };

struct hd_session hd_session;

static const struct hd_front_end *front_end;
static volatile sig_atomic_t interrupted;
static struct sigaction programs_action;

void hd_interrupt(int number) {
    (void)number;
    interrupted = true;
}

void hd_resume(struct hd_debugger *debugger, enum hd_motion motion) {
    unsigned count =
        hd_frame_count(debugger, debugger->place, hd_item_pc(debugger, debugger->place));
    hd_session.motion = motion;
    hd_session.depth = count - (motion != HD_STEP && debugger->frame < count ? debugger->frame : 0);
}

static void stop(struct hd_debugger *debugger, enum hd_stop_reason reason) {
    debugger->reason = reason;
    debugger->has_stopped = true;
    debugger->frame = 0;
    front_end->serve(debugger);
    interrupted = false;
}

/* ---- Before an instruction ---- */

static unsigned first_place(const struct hd_debugger *debugger) {
    return debugger->stop.warp * hd_lanes(debugger) + __builtin_ctz(debugger->stop.lanes);
}

static bool includes(const struct hd_debugger *debugger, unsigned place) {
    return place / hd_lanes(debugger) == debugger->stop.warp &&
           debugger->stop.lanes >> place % hd_lanes(debugger) & 1;
}

static bool is_at_line(const struct hd_debugger *debugger) {
    const struct hd_site *site = hd_site_at(debugger, debugger->stop.pc);
    return !debugger->symbols.dwarf || (site && site->row);
}

static bool step_has_ended(struct hd_debugger *debugger) {
    uint32_t pc = debugger->stop.pc;
    if (hd_session.motion == HD_STEP_INSTRUCTION) {
        bool ended = hd_chosen_warp(debugger) == debugger->stop.warp;
        if (ended && !includes(debugger, debugger->place))
            debugger->place = first_place(debugger);
        return ended;
    }
    if (!includes(debugger, debugger->place) || !is_at_line(debugger))
        return false;
    unsigned depth = hd_frame_count(debugger, debugger->place, pc);
    if (depth && depth < hd_session.depth)
        return true;
    return hd_enters_line(debugger, debugger->place, pc) &&
           (hd_session.motion == HD_STEP ||
            (hd_session.motion == HD_NEXT && depth == hd_session.depth));
}

static bool item_has_come(struct hd_debugger *debugger) {
    HD_EACH_BIT (lane, is_at_line(debugger) ? debugger->stop.lanes : 0) {
        unsigned place = debugger->stop.warp * hd_lanes(debugger) + lane;
        uint32_t id[3];
        if (debugger->stacks[place].calls[0].line_pc != UINT32_MAX)
            continue;
        hd_global_id(debugger, place, id);
        if (memcmp(id, hd_session.item, sizeof id) == 0)
            return debugger->place = place, true;
    }
    return false;
}

/* While one work-item steps, the others pass their breakpoints. */
static void consider_stopping(struct hd_debugger *debugger) {
    enum hd_motion motion = hd_session.motion;
    *debugger->news.text = '\0';
    if (interrupted) {
        hd_error_format(&debugger->news, "Interrupted: ");
        debugger->place = first_place(debugger);
        stop(debugger, HD_AT_PAUSE);
    } else if (motion == HD_TO_START) {
        if (!is_at_line(debugger))
            return;
        if (debugger->has_stopped)
            hd_error_format(&debugger->news, "That work-item has ended. Next is ");
        else
            hd_error_format(&debugger->news,
                            "Kernel %s starts: ", hd_kernel_name(debugger->launch));
        debugger->place = first_place(debugger);
        stop(debugger, debugger->has_stopped ? HD_AT_STEP : HD_AT_START);
    } else if (motion == HD_CONTINUE) {
        if (hd_breakpoint_is_hit(debugger))
            stop(debugger, HD_AT_BREAKPOINT);
    } else if (motion == HD_TO_ITEM ? item_has_come(debugger) : step_has_ended(debugger)) {
        stop(debugger, HD_AT_STEP);
    }
}

/* ---- After an instruction ---- */

static bool has_just_raced(struct hd_debugger *debugger) {
    const struct hd_transport *transport = hd_link_transport(debugger->device->link);
    struct hd_race race;
    if (debugger->has_raced || !transport->inspector->race(transport->inspected, &race))
        return false;
    debugger->has_raced = true;
    debugger->place =
        debugger->last.warp * hd_lanes(debugger) + race.later.item % hd_lanes(debugger);
    hd_check_global_races(debugger->device, debugger->launch, debugger->placement, &debugger->news);
    return true;
}

static void review_last_instruction(struct hd_debugger *debugger) {
    debugger->stop = debugger->last;
    debugger->stop.lanes = debugger->last.served;
    if (has_just_raced(debugger))
        stop(debugger, HD_AT_FAULT);
    while (hd_session.motion != HD_DETACH && hd_watch_is_hit(debugger))
        stop(debugger, HD_AT_WATCH);
}

static void note_instruction(struct hd_debugger *debugger, const struct hd_cycle *cycle) {
    struct hd_instruction instruction =
        hd_decode(&debugger->device->config, hd_word_at(debugger->launch, cycle->pc));
    enum hd_motion motion = hd_session.motion;
    hd_follow_calls(debugger, cycle);
    debugger->last = *cycle;
    debugger->has_accessed = instruction.unit == HD_UNIT_MEMORY;
    if (instruction.mnemonic == HD_EXIT || instruction.mnemonic == HD_JR)
        hd_end_watches(debugger, false);
    if (instruction.mnemonic != HD_EXIT)
        return;
    struct hd_work_item item = hd_item_at(debugger, first_place(debugger));
    debugger->groups_seen =
        hd_max(debugger->groups_seen, hd_group_number(debugger->launch, item.group) + 1);
    if (motion >= HD_STEP && motion <= HD_STEP_INSTRUCTION && includes(debugger, debugger->place))
        hd_session.motion = HD_TO_START;
}

static void see(void *state, const struct hd_cycle *cycle) {
    struct hd_debugger *debugger = state;
    if (debugger->cycles++ % POLL_CYCLES == 0 && front_end->poll)
        front_end->poll(debugger);
    if (debugger->has_accessed && hd_session.motion != HD_DETACH)
        review_last_instruction(debugger);
    debugger->has_accessed = false;
    if (!cycle->has_warp || !cycle->lanes || hd_session.motion == HD_DETACH)
        return;
    debugger->stop = *cycle;
    if (!debugger->repeats[cycle->warp])
        consider_stopping(debugger);
    debugger->repeats[cycle->warp] = cycle->counter != HD_COUNTER_INSTRUCTIONS;
    if (cycle->served)
        note_instruction(debugger, cycle);
}

/* ---- A launch ---- */

static void destroy(struct hd_debugger *debugger) {
    hd_close_symbols(&debugger->symbols);
    free(debugger->sites);
    free(debugger->stacks);
    free(debugger);
}

/* A function's first row has no column. It covers the code that takes in the parameters. */
static void find_lines(struct hd_debugger *debugger) {
    const struct hd_binary_kernel *kernel = debugger->launch->kernel;
    const struct hd_binary_line *rows = debugger->launch->binary->lines + kernel->lines.first;
    for (size_t i = 0; i < kernel->lines.count; i++) {
        uint32_t end = i + 1 < kernel->lines.count ? rows[i + 1].pc : kernel->code.count;
        bool is_line = rows[i].line && (rows[i].column || !debugger->symbols.dwarf);
        for (uint32_t pc = rows[i].pc; is_line && pc < end && pc < kernel->code.count; pc += 4)
            debugger->sites[pc / 4].row = &rows[i];
    }
}

static bool launch_begins(void **state, struct hd_device *device, const struct hd_launch *launch,
                          const struct hd_placement *placement, struct hd_error *error) {
    const struct hd_transport *transport = hd_link_transport(device->link);
    const struct hd_front_end *wanted =
        hd_setting_text(HD_RUN_DEBUG_EVENTS) ? &hd_protocol : &hd_terminal;
    if (!transport->inspector ||
        !transport->inspector->view(transport->inspected, 0, &(struct hd_warp_view){0}))
        return HD_ERROR(error, "only a simulator can be debugged");
    if (!front_end && !wanted->open(error))
        return false;
    front_end = wanted;
    if (hd_session.motion == HD_DETACH)
        return true;

    struct hd_debugger *debugger = malloc(sizeof *debugger);
    if (!debugger)
        return HD_NO_MEMORY(error);
    *debugger = (struct hd_debugger){
        device,
        launch,
        placement,
        .out = stdout,
        .sites = calloc(launch->kernel->code.count / 4 + 1, sizeof *debugger->sites),
        .stacks = malloc(HD_MAX_PLACES * sizeof *debugger->stacks)};
    if (!debugger->sites || !debugger->stacks)
        return destroy(debugger), HD_NO_MEMORY(error);
    for (size_t place = 0; place < HD_MAX_PLACES; place++)
        debugger->stacks[place] = (struct hd_call_stack){.calls[0].line_pc = UINT32_MAX};
    hd_open_symbols(&debugger->symbols, launch);
    find_lines(debugger);
    hd_place_breakpoints(debugger);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = hd_interrupt, .sa_flags = SA_RESTART},
              &programs_action);
    *state = debugger;
    return true;
}

/* The core is as it was before the instruction, which has had no effect. */
static void stop_at_fault(struct hd_debugger *debugger, const uint32_t *status) {
    unsigned place =
        status[HD_STATUS_FAULT_ITEM] % (debugger->device->config.warps * hd_lanes(debugger));
    struct hd_cycle *at = &debugger->stop;
    *at = (struct hd_cycle){.warp = place / hd_lanes(debugger),
                            .pc = status[HD_STATUS_FAULT_PC],
                            .lanes = 1U << place % hd_lanes(debugger)};
    struct hd_warp_view view = hd_view_warp(debugger, at->warp);
    HD_EACH_BIT (lane, view.live & ~view.waiting)
        at->lanes |= (uint32_t)(view.pc[lane] == at->pc) << lane;
    debugger->place = place;
    if (!hd_describe_failed_check(debugger->device, debugger->launch, debugger->placement, status,
                                  &debugger->news))
        hd_describe_fault(debugger->device, debugger->launch, debugger->placement, status,
                          &debugger->news);
    stop(debugger, HD_AT_FAULT);
}

static bool launch_ended(void *state, const uint32_t *status, struct hd_error *error) {
    (void)error;
    struct hd_debugger *debugger = state;
    if (status && hd_status_fault(status) != HD_FAULT_NONE && hd_session.motion != HD_DETACH)
        stop_at_fault(debugger, status);
    if (hd_session.motion != HD_CONTINUE && hd_session.motion != HD_DETACH) {
        HD_SAY(debugger, "Kernel %s has ended.\n", hd_kernel_name(debugger->launch));
        fflush(debugger->out);
        hd_session.motion = HD_TO_START;
    }
    hd_end_watches(debugger, true);
    sigaction(SIGINT, &programs_action, NULL);
    destroy(debugger);
    return true;
}

const struct hd_hooks heddle_debugger = {launch_begins, see, launch_ended, NULL};
