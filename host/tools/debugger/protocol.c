/* The requests of the Debug Adapter Protocol that need a kernel. `heddle dap` answers the others,
 * and passes these on, a line of JSON for each. A thread is a work-item that is on the core. */
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/tools/debugger/debugger.h"
#include "host/tools/profiler/json.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>

enum { MAX_REFERENCES = 4096, MAX_CHILDREN = 1024, UNNAMED_SOURCE = 1 };

static FILE *requests, *events;

/* What the editor may ask to have opened: a frame's variables, or a value. They last for a stop. */
static struct reference {
    unsigned place, frame;
    struct hd_value value; /* Without a type for the frame's variables */
} *references;
static unsigned reference_count;

/* A request that is being answered. */
struct exchange {
    struct hd_debugger *debugger;
    const cJSON *arguments;
    cJSON *body;
    struct hd_error error;
    bool resumes;
};

static unsigned number_of(const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItem(object, key);
    return cJSON_IsNumber(item) ? (unsigned)item->valueint : 0;
}

static cJSON *add_entry(cJSON *array) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(array, entry);
    return entry;
}

static void send(cJSON *message) {
    char *text = cJSON_PrintUnformatted(message);
    if (text)
        fprintf(events, "%s\n", text);
    fflush(events);
    free(text);
    cJSON_Delete(message);
}

/* ---- Breakpoints ---- */

static void replace_breakpoints(struct exchange *exchange, const char *path) {
    for (size_t n = 0; n < HD_MAX_BREAKPOINTS; n++) {
        struct hd_breakpoint *old = &hd_session.breakpoints[n];
        if (!old->is_watch && (path ? old->line && strcmp(old->name, path) == 0 : !old->line))
            old->used = false;
    }
    const cJSON *wanted;
    cJSON_ArrayForEach(wanted, cJSON_GetObjectItem(exchange->arguments, "breakpoints")) {
        struct hd_breakpoint *added = hd_free_breakpoint();
        if (!added) {
            HD_SAY(exchange->debugger, "Only %d breakpoints are in force.\n", HD_MAX_BREAKPOINTS);
            break;
        }
        *added = (struct hd_breakpoint){
            .used = true, .warp = HD_ANY_WARP, .line = number_of(wanted, "line")};
        snprintf(added->name, sizeof added->name, "%s",
                 path ? path : hd_json_string(wanted, "name"));
        snprintf(added->condition, sizeof added->condition, "%s",
                 hd_json_string(wanted, "condition"));
    }
    hd_place_breakpoints(exchange->debugger);
}

static void set_line_breakpoints(struct exchange *exchange) {
    const cJSON *source = cJSON_GetObjectItem(exchange->arguments, "source");
    bool is_unnamed = number_of(source, "sourceReference") == UNNAMED_SOURCE;
    replace_breakpoints(exchange, is_unnamed ? HD_SOURCE_NAME : hd_json_string(source, "path"));
}

static void set_function_breakpoints(struct exchange *exchange) {
    replace_breakpoints(exchange, NULL);
}

static void launch(struct exchange *exchange) {
    if (!cJSON_IsTrue(cJSON_GetObjectItem(exchange->arguments, "stopOnEntry")))
        hd_session.motion = HD_CONTINUE;
}

static void pause_kernel(struct exchange *exchange) {
    (void)exchange;
    hd_interrupt(0);
}

/* ---- Threads and frames. Their numbers start at 1. ---- */

static bool find_place(struct exchange *exchange, unsigned place) {
    const struct hd_debugger *debugger = exchange->debugger;
    unsigned warp = place / hd_lanes(debugger);
    return (warp < debugger->device->config.warps &&
            hd_view_warp(debugger, warp).live >> place % hd_lanes(debugger) & 1) ||
           HD_ERROR(&exchange->error, "that work-item is not on the core");
}

static void list_threads(struct exchange *exchange) {
    const struct hd_debugger *debugger = exchange->debugger;
    cJSON *threads = cJSON_AddArrayToObject(exchange->body, "threads");
    for (unsigned warp = 0; warp < debugger->device->config.warps; warp++) {
        HD_EACH_BIT (lane, hd_view_warp(debugger, warp).live) {
            unsigned place = warp * hd_lanes(debugger) + lane;
            struct hd_error name = {0};
            hd_append_item(&name, debugger->launch, hd_item_at(debugger, place));
            cJSON *thread = add_entry(threads);
            cJSON_AddNumberToObject(thread, "id", place + 1);
            cJSON_AddStringToObject(thread, "name", name.text);
        }
    }
}

/* Source that came as a string is shown in the file of a breakpoint, if one has that text. */
static void add_source(cJSON *frame, const struct hd_binary *binary, const char *file) {
    cJSON *source = cJSON_AddObjectToObject(frame, "source");
    char path[PATH_MAX];
    for (size_t n = 0; n < HD_MAX_BREAKPOINTS && strcmp(file, HD_SOURCE_NAME) == 0; n++) {
        const struct hd_breakpoint *breakpoint = &hd_session.breakpoints[n];
        if (breakpoint->line && *breakpoint->name &&
            hd_is_same_source(binary, file, breakpoint->name))
            file = breakpoint->name;
    }
    cJSON_AddStringToObject(source, "name", basename(file));
    if (strcmp(file, HD_SOURCE_NAME) == 0)
        cJSON_AddNumberToObject(source, "sourceReference", UNNAMED_SOURCE);
    else
        cJSON_AddStringToObject(source, "path", realpath(file, path) ? path : file);
}

static void list_frames(struct exchange *exchange) {
    unsigned place = number_of(exchange->arguments, "threadId") - 1;
    if (!find_place(exchange, place))
        return;
    struct hd_frame frames[HD_MAX_FRAMES];
    size_t count = hd_backtrace(exchange->debugger, place, frames);
    size_t first = number_of(exchange->arguments, "startFrame");
    size_t levels = number_of(exchange->arguments, "levels");
    cJSON *list = cJSON_AddArrayToObject(exchange->body, "stackFrames");
    for (size_t i = first; i < count && (!levels || i < first + levels); i++) {
        cJSON *frame = add_entry(list);
        cJSON_AddNumberToObject(frame, "id", (double)(place * HD_MAX_FRAMES + i + 1));
        cJSON_AddStringToObject(frame, "name", frames[i].function);
        cJSON_AddNumberToObject(frame, "line", frames[i].line);
        cJSON_AddNumberToObject(frame, "column", frames[i].column);
        if (*frames[i].file)
            add_source(frame, exchange->debugger->launch->binary, frames[i].file);
    }
    cJSON_AddNumberToObject(exchange->body, "totalFrames", (double)count);
}

/* Turns to the frame that the request names, if it names one. */
static bool choose_frame(struct exchange *exchange) {
    unsigned id = number_of(exchange->arguments, "frameId");
    if (id && !find_place(exchange, (id - 1) / HD_MAX_FRAMES))
        return false;
    if (id) {
        exchange->debugger->place = (id - 1) / HD_MAX_FRAMES;
        exchange->debugger->frame = (id - 1) % HD_MAX_FRAMES;
    }
    return true;
}

static void give_source(struct exchange *exchange) {
    cJSON_AddStringToObject(exchange->body, "content", exchange->debugger->launch->binary->source);
}

static void describe_fault(struct exchange *exchange) {
    cJSON_AddStringToObject(exchange->body, "exceptionId", "fault");
    cJSON_AddStringToObject(exchange->body, "description", exchange->debugger->news.text);
    cJSON_AddStringToObject(exchange->body, "breakMode", "always");
}

/* ---- Values ---- */

static void add_reference(cJSON *object, const struct hd_debugger *debugger,
                          struct hd_value value) {
    bool opens = reference_count < MAX_REFERENCES && (!value.type || hd_part_count(&value));
    if (opens)
        references[reference_count++] = (struct reference){debugger->place, debugger->frame, value};
    cJSON_AddNumberToObject(object, "variablesReference", opens ? reference_count : 0);
}

static void add_value(cJSON *object, const char *key, const struct hd_scope *scope,
                      struct hd_value value) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        hd_print_value(out, scope, &value);
        fclose(out);
    }
    cJSON_AddStringToObject(object, key, text ? text : "");
    cJSON_AddStringToObject(object, "type", value.type->name);
    add_reference(object, scope->debugger, value);
    free(text);
}

static void list_scopes(struct exchange *exchange) {
    if (!choose_frame(exchange))
        return;
    cJSON *scope = add_entry(cJSON_AddArrayToObject(exchange->body, "scopes"));
    cJSON_AddStringToObject(scope, "name", "Locals");
    cJSON_AddFalseToObject(scope, "expensive");
    add_reference(scope, exchange->debugger, (struct hd_value){0});
}

static void add_variable(cJSON *list, const char *name, const struct hd_scope *scope,
                         struct hd_value value) {
    cJSON *variable = add_entry(list);
    cJSON_AddStringToObject(variable, "name", name);
    add_value(variable, "value", scope, value);
}

static void list_variables(struct exchange *exchange) {
    struct hd_debugger *debugger = exchange->debugger;
    unsigned number = number_of(exchange->arguments, "variablesReference") - 1;
    if (number >= reference_count) {
        hd_error_format(&exchange->error, "that variable is from an earlier stop");
        return;
    }
    const struct reference *opened = &references[number];
    const struct hd_type *type = opened->value.type;
    debugger->place = opened->place;
    debugger->frame = opened->frame;
    struct hd_scope scope = hd_scope_of(debugger, opened->place, opened->frame);
    cJSON *list = cJSON_AddArrayToObject(exchange->body, "variables");
    struct hd_variable variables[HD_MAX_VARIABLES];
    size_t count = type ? hd_min(hd_part_count(&opened->value), MAX_CHILDREN)
                        : hd_frame_variables(&debugger->symbols, &scope.frame, variables);
    for (size_t i = 0; i < count; i++) {
        char index[24];
        snprintf(index, sizeof index, "[%zu]", i);
        if (type)
            add_variable(list, type->kind == HD_TYPE_RECORD ? type->members[i].name : index, &scope,
                         hd_part(&scope, &opened->value, i));
        else
            add_variable(list, variables[i].name, &scope, hd_locate(&scope, &variables[i]));
    }
}

static void run_command(struct exchange *exchange, const char *command) {
    struct hd_debugger *debugger = exchange->debugger;
    char *text = NULL, line[HD_MAX_COMMAND_BYTES + 1];
    size_t size;
    FILE *out = open_memstream(&text, &size);
    snprintf(line, sizeof line, "%s", command);
    if (out) {
        debugger->out = out;
        exchange->resumes = hd_obey(debugger, line);
        debugger->out = stdout;
        fclose(out);
    }
    cJSON_AddStringToObject(exchange->body, "result", text ? text : "");
    cJSON_AddNumberToObject(exchange->body, "variablesReference", 0);
    free(text);
}

/* What starts with a colon is one of the terminal's commands. */
static void evaluate(struct exchange *exchange) {
    struct hd_debugger *debugger = exchange->debugger;
    const char *text = hd_json_string(exchange->arguments, "expression");
    if (!choose_frame(exchange))
        return;
    struct hd_scope scope = hd_scope_of(debugger, debugger->place, debugger->frame);
    struct hd_value value;
    if (*text == ':')
        run_command(exchange, text + 1);
    else if (hd_evaluate(&scope, text, &value, &exchange->error))
        add_value(exchange->body, "result", &scope, value);
}

/* ---- The conversation ---- */

static const struct handler {
    const char *command;
    void (*answer)(struct exchange *exchange); /* Or else it moves the kernel. */
    enum hd_motion motion;
    bool is_notice; /* The adapter has answered it, and it may come while the kernel runs. */
} handlers[] = {
    {"launch", launch, .is_notice = true},
    {"pause", pause_kernel, .is_notice = true},
    {"setBreakpoints", set_line_breakpoints, .is_notice = true},
    {"setFunctionBreakpoints", set_function_breakpoints, .is_notice = true},
    {"threads", .answer = list_threads},
    {"stackTrace", .answer = list_frames},
    {"scopes", .answer = list_scopes},
    {"variables", .answer = list_variables},
    {"evaluate", .answer = evaluate},
    {"source", .answer = give_source},
    {"exceptionInfo", .answer = describe_fault},
    {"continue", .motion = HD_CONTINUE},
    {"next", .motion = HD_NEXT},
    {"stepIn", .motion = HD_STEP},
    {"stepOut", .motion = HD_FINISH},
};

static void move(struct exchange *exchange, enum hd_motion motion) {
    struct hd_debugger *debugger = exchange->debugger;
    unsigned place = number_of(exchange->arguments, "threadId") - 1;
    if (motion != HD_CONTINUE && !find_place(exchange, place))
        return;
    debugger->place = motion == HD_CONTINUE ? debugger->place : place;
    debugger->frame = 0;
    hd_resume(debugger, motion);
    if (motion == HD_CONTINUE)
        cJSON_AddTrueToObject(exchange->body, "allThreadsContinued");
    exchange->resumes = true;
}

/* The adapter makes the response of this, and so knows whether the kernel runs on. */
static void reply(struct exchange *exchange) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddBoolToObject(message, "resumes", exchange->resumes);
    cJSON_AddStringToObject(message, "error", exchange->error.text);
    cJSON_AddItemToObject(message, "body", exchange->body);
    send(message);
}

/* Returns whether the kernel runs on. */
static bool take_request(struct hd_debugger *debugger) {
    char *line = NULL;
    ssize_t length = getline(&line, &(size_t){0}, requests);
    cJSON *request = length > 0 ? cJSON_Parse(line) : NULL;
    free(line);
    if (length < 0)
        return hd_session.motion = HD_DETACH, true;
    struct exchange exchange = {debugger, cJSON_GetObjectItem(request, "arguments"),
                                .body = cJSON_CreateObject()};
    const struct handler *handler = handlers, *end = handlers + HD_COUNT(handlers);
    while (handler < end && strcmp(handler->command, hd_json_string(request, "command")) != 0)
        handler++;
    if (handler == end)
        hd_error_format(&exchange.error, "Heddle's debugger has no such request");
    else if (handler->answer)
        handler->answer(&exchange);
    else
        move(&exchange, handler->motion);
    if (handler < end && handler->is_notice)
        cJSON_Delete(exchange.body);
    else
        reply(&exchange);
    cJSON_Delete(request);
    return exchange.resumes;
}

static void take_notices(struct hd_debugger *debugger) {
    while (hd_session.motion != HD_DETACH &&
           poll(&(struct pollfd){fileno(requests), POLLIN, 0}, 1, 0) > 0)
        take_request(debugger);
}

static void serve(struct hd_debugger *debugger) {
    static const char *const reasons[] = {
        [HD_AT_START] = "entry",           [HD_AT_STEP] = "step",
        [HD_AT_BREAKPOINT] = "breakpoint", [HD_AT_WATCH] = "data breakpoint",
        [HD_AT_PAUSE] = "pause",           [HD_AT_FAULT] = "exception"};
    struct hd_error text = debugger->news;
    if (debugger->reason != HD_AT_FAULT)
        hd_append_item(&text, debugger->launch, hd_item_at(debugger, debugger->place));
    cJSON *message = cJSON_CreateObject(), *body = cJSON_AddObjectToObject(message, "stopped");
    cJSON_AddStringToObject(body, "reason", reasons[debugger->reason]);
    cJSON_AddStringToObject(body, "text", text.text);
    cJSON_AddNumberToObject(body, "threadId", debugger->place + 1);
    cJSON_AddTrueToObject(body, "allThreadsStopped");
    fflush(stdout);
    send(message);
    reference_count = 0;
    while (!take_request(debugger))
        continue;
}

static bool open_protocol(struct hd_error *error) {
    if (!(requests = fopen(hd_setting_text(HD_RUN_DEBUG), "re")) ||
        !(events = fopen(hd_setting_text(HD_RUN_DEBUG_EVENTS), "we")))
        return HD_ERROR(error, "cannot reach `heddle dap`: %s", strerror(errno));
    /* So that poll sees every request that has yet to be read. */
    setvbuf(requests, NULL, _IONBF, 0);
    references = calloc(MAX_REFERENCES, sizeof *references);
    return references || HD_NO_MEMORY(error);
}

const struct hd_front_end hd_protocol = {open_protocol, take_notices, serve};
