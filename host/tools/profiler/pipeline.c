/* The steps of a trace as data for the pipeline's page, which works out their stages. */
#include "host/driver/report/report.h"
#include "host/tools/profiler/reports.h"
#include "hw/decode.h"

#include <stdlib.h>

/* A page with more would be slow to open. A failure is at the end, so the last ones stay too. */
enum { FIRST_STEPS = 50000, LAST_STEPS = 2000 };

/* `texts` has each file that has been read. */
static void describe_instruction(cJSON *instruction, cJSON *texts, const struct hd_reader *reader,
                                 uint32_t pc) {
    const struct hd_launch_identity *identity = reader->payload;
    const struct hd_launch *launch = &reader->launch;
    struct hd_instruction decoded = hd_decode(&identity->config, hd_word_at(launch, pc));
    const struct hd_binary_line *row = hd_line_at(launch, pc);
    cJSON_AddStringToObject(instruction, "text",
                            hd_disassemble(&identity->config, decoded.word).text);
    cJSON_AddBoolToObject(instruction, "writes", decoded.writes_rd);
    if (!row || !row->line)
        return;
    char key[32];
    snprintf(key, sizeof key, "%" PRIx64 ":%x", identity->binary_hash, row->file);
    if (!cJSON_HasObjectItem(texts, key)) {
        char *text = hd_source_text(launch->binary, row->file);
        cJSON_AddItemToObject(texts, key, hd_json_lines(text ? text : ""));
        free(text);
    }
    const char *line = cJSON_GetStringValue(
        cJSON_GetArrayItem(cJSON_GetObjectItem(texts, key), (int)row->line - 1));
    cJSON_AddNumberToObject(instruction, "line", row->line);
    cJSON_AddStringToObject(instruction, "source", line ? line : "");
}

static cJSON *begin_launch(const struct hd_reader *reader, struct hd_stages stages) {
    const struct hd_launch_identity *identity = reader->payload;
    cJSON *launch = cJSON_CreateObject(), *lengths = cJSON_AddObjectToObject(launch, "stages");
    hd_json_add_text(launch, "kernel", hd_kernel_name(&reader->launch));
    hd_json_add_text(launch, "device", identity->config.name);
    cJSON_AddNumberToObject(launch, "lanes", identity->config.lanes);
    cJSON_AddNumberToObject(lengths, "select", stages.select);
    cJSON_AddNumberToObject(lengths, "fetch", stages.fetch);
    cJSON_AddNumberToObject(lengths, "decode", stages.decode);
    cJSON_AddNumberToObject(lengths, "commit", stages.commit);
    cJSON_AddNumberToObject(lengths, "write", stages.write);
    cJSON_AddObjectToObject(launch, "instructions");
    cJSON_AddArrayToObject(launch, "steps");
    return launch;
}

static void add_step(cJSON *launch, cJSON *texts, const struct hd_reader *reader,
                     const struct hd_step *step) {
    const struct hd_cycle *cycle = &step->cycle;
    const double fields[] = {(double)step->number, cycle->age,    cycle->warp,   cycle->pc,
                             cycle->lanes,         cycle->served, cycle->counter};
    cJSON_AddItemToArray(cJSON_GetObjectItem(launch, "steps"),
                         cJSON_CreateDoubleArray(fields, sizeof fields / sizeof *fields));
    cJSON *instructions = cJSON_GetObjectItem(launch, "instructions");
    char key[16];
    snprintf(key, sizeof key, "%u", cycle->pc);
    if (!cJSON_HasObjectItem(instructions, key))
        describe_instruction(cJSON_AddObjectToObject(instructions, key), texts, reader, cycle->pc);
}

static bool is_shown(const struct hd_step *step) {
    return step->cycle.has_warp && step->cycle.age;
}

cJSON *hd_make_pipeline(struct hd_reader *reader, char **command) {
    cJSON *root = cJSON_CreateObject(), *texts = cJSON_CreateObject(), *launch = NULL;
    for (cJSON *words = cJSON_AddArrayToObject(root, "command"); *command; command++)
        cJSON_AddItemToArray(words, hd_json_text(*command, strlen(*command)));
    cJSON *counters = cJSON_AddArrayToObject(root, "counters");
    for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++)
        cJSON_AddItemToArray(counters, cJSON_CreateString(reader->names.name[counter]));

    size_t total = 0, count = 0;
    while (hd_reader_next(reader))
        for (struct hd_steps steps = hd_steps_of(reader); steps.first < steps.end; steps.first++)
            total += is_shown(steps.first);
    cJSON_AddNumberToObject(
        root, "left_out",
        total > FIRST_STEPS + LAST_STEPS ? (double)(total - FIRST_STEPS - LAST_STEPS) : 0);
    hd_reader_rewind(reader);

    cJSON *launches = cJSON_AddArrayToObject(root, "launches");
    struct hd_launch_identity shown = {0};
    while (hd_reader_next(reader)) {
        const struct hd_launch_identity *identity = reader->payload;
        for (struct hd_steps steps = hd_steps_of(reader); steps.first < steps.end; steps.first++) {
            count += is_shown(steps.first);
            if (!is_shown(steps.first) || (count > FIRST_STEPS && count + LAST_STEPS <= total))
                continue;
            if (identity->process != shown.process || identity->device != shown.device ||
                identity->first_cycle != shown.first_cycle)
                cJSON_AddItemToArray(launches,
                                     launch = begin_launch(reader, steps.first->cycle.stages));
            shown = *identity;
            add_step(launch, texts, reader, steps.first);
        }
    }
    cJSON_Delete(texts);
    return root;
}
