/* What the debugger shows of the program: its variables, its calls and its text. */
#include "host/base/text.h"
#include "host/tools/debugger/debugger.h"

#include <stdlib.h>

enum { LINES_AROUND = 5 };

static struct hd_scope chosen_scope(struct hd_debugger *debugger) {
    return hd_scope_of(debugger, debugger->place, debugger->frame);
}

void hd_show_value(struct hd_debugger *debugger, char *text) {
    struct hd_scope scope = chosen_scope(debugger);
    struct hd_value value;
    struct hd_error error;
    if (hd_evaluate(&scope, text, &value, &error)) {
        HD_SAY(debugger, "%s = ", text);
        hd_print_value(debugger->out, &scope, &value);
        HD_SAY(debugger, "\n");
    } else {
        HD_SAY(debugger, "Cannot print `%s`: %s.\n", text, error.text);
    }
}

/* The lanes of a warp may be in different functions. */
static void show_in_same_function(struct hd_debugger *debugger, unsigned place,
                                  const struct hd_frame *chosen, const char *text) {
    struct hd_frame frames[HD_MAX_FRAMES];
    size_t count = hd_backtrace(debugger, place, frames), at = 0;
    while (at < count && strcmp(frames[at].function, chosen->function) != 0)
        at++;
    if (at == count) {
        HD_SAY(debugger, "<not in %s>", chosen->function);
        return;
    }
    struct hd_scope scope = {debugger, place, frames[at]};
    struct hd_value value;
    struct hd_error error;
    if (hd_evaluate(&scope, text, &value, &error))
        hd_print_value(debugger->out, &scope, &value);
    else
        HD_SAY(debugger, "<%s>", error.text);
}

void hd_show_each_value(struct hd_debugger *debugger, char *text) {
    struct hd_scope chosen = chosen_scope(debugger);
    HD_EACH_BIT (lane, hd_view_warp(debugger, hd_chosen_warp(debugger)).live) {
        unsigned place = hd_chosen_warp(debugger) * hd_lanes(debugger) + lane;
        uint32_t id[3];
        hd_global_id(debugger, place, id);
        HD_SAY(debugger, "%c (%u,%u,%u)  ", place == debugger->place ? '*' : ' ', id[0], id[1],
               id[2]);
        show_in_same_function(debugger, place, &chosen.frame, text);
        HD_SAY(debugger, "\n");
    }
}

static void show_variable(const struct hd_scope *scope, struct hd_variable *variable,
                          const char *before) {
    struct hd_value value = hd_locate(scope, variable);
    HD_SAY(scope->debugger, "%s%s = ", before, variable->name);
    hd_print_value(scope->debugger->out, scope, &value);
}

void hd_show_locals(struct hd_debugger *debugger, char *text) {
    (void)text;
    struct hd_scope scope = chosen_scope(debugger);
    struct hd_variable variables[HD_MAX_VARIABLES];
    size_t count = hd_frame_variables(&debugger->symbols, &scope.frame, variables);
    for (size_t i = 0; i < count; i++)
        show_variable(&scope, &variables[i], i ? "\n  " : "  ");
    HD_SAY(debugger, count ? "\n" : "No variable has a name here.\n");
}

/* Pointers and aggregates would hide the chain, so only numbers are shown. */
static void show_call(const struct hd_scope *scope, unsigned number) {
    struct hd_debugger *debugger = scope->debugger;
    struct hd_variable variables[HD_MAX_VARIABLES];
    size_t count = hd_frame_variables(&debugger->symbols, &scope->frame, variables), shown = 0;
    HD_SAY(debugger, "#%u  %s(", number, scope->frame.function);
    for (struct hd_variable *variable = variables; variable < variables + count; variable++) {
        if (variable->is_parameter && variable->type->kind < HD_TYPE_POINTER)
            show_variable(scope, variable, shown++ ? ", " : "");
        else if (variable->is_parameter)
            HD_SAY(debugger, "%s%s", shown++ ? ", " : "", variable->name);
    }
    HD_SAY(debugger, ") at %s:%u\n", scope->frame.file, scope->frame.line);
}

void hd_show_backtrace(struct hd_debugger *debugger, char *text) {
    (void)text;
    struct hd_frame frames[HD_MAX_FRAMES];
    size_t count = hd_backtrace(debugger, debugger->place, frames);
    for (size_t i = 0; i < count; i++)
        show_call(&(struct hd_scope){debugger, debugger->place, frames[i]}, i);
}

char *hd_frame_source(const struct hd_debugger *debugger, const char *file) {
    struct hd_bytes bytes;
    if (strcmp(file, HD_SOURCE_NAME) == 0)
        return strdup(debugger->launch->binary->source);
    return hd_read_file(file, &bytes) ? (char *)bytes.data : NULL;
}

static void show_lines(struct hd_debugger *debugger, const struct hd_frame *frame, uint64_t middle,
                       unsigned around) {
    char *source = hd_frame_source(debugger, frame->file);
    bool shown = false;
    const char *text = source ? hd_past_byte_order_mark(source) : "";
    for (uint32_t line = 1; *text && line <= middle + around; line++, text = hd_next_line(text))
        if ((shown = line + around >= middle))
            HD_SAY(debugger, "%s %4u  %.*s\n", line == frame->line ? "=>" : "  ", line,
                   (int)hd_line_length(text), text);
    if (!shown)
        HD_SAY(debugger, source ? "`%s` has no such line.\n" : "Cannot read `%s`.\n", frame->file);
    free(source);
}

void hd_show_frame(struct hd_debugger *debugger, char *text) {
    (void)text;
    struct hd_scope scope = chosen_scope(debugger);
    show_call(&scope, debugger->frame);
    show_lines(debugger, &scope.frame, scope.frame.line, 0);
}

void hd_show_source(struct hd_debugger *debugger, char *text) {
    struct hd_scope scope = chosen_scope(debugger);
    uint32_t middle = scope.frame.line;
    if (!*text || hd_parse_number(text, &middle))
        show_lines(debugger, &scope.frame, middle, LINES_AROUND);
    else
        HD_SAY(debugger, "Give a line's number, or nothing.\n");
}
