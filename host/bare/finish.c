/* Follows a launch to its end: its printf output, and its fault. */
#include "host/bare/internal.h"

#include "host/portable/format.h"

#include <string.h>

static void take_entry(const struct heddle *gpu, uint32_t tag, uint32_t word) {
    const struct heddle_program *program = gpu->program;
    uint32_t item = tag & HD_PRINTF_ITEM_MASK;
    if (item >= gpu->items || !gpu->record_words)
        return;
    uint32_t *record = gpu->records + item * gpu->record_words;
    if (record[0] < gpu->record_words - 1)
        record[++record[0]] = word;
    if (!(tag & HD_PRINTF_END))
        return;
    struct hd_format_tables tables = {gpu->kernel,      program->formats,       program->values,
                                      program->strings, program->strings_count, program->data,
                                      gpu->data_pointer};
    hd_print_record(&tables, record + 1, record[0], stdout);
    record[0] = 0;
}

bool heddle_poll(struct heddle *gpu) {
    if (gpu->state != HEDDLE_RUNNING)
        return false;
    /* The state comes first: once that shows the end, the other words are final. */
    for (uint32_t i = 0; i < HD_STATUS_WORDS; i++)
        gpu->status[i] = read_word(gpu, HD_CONTROL_STATUS, i);
    uint32_t ring = gpu->identity[HD_IDENTITY_PRINTF_ENTRIES], *tail = &gpu->printf_tail;
    for (; *tail != gpu->status[HD_STATUS_PRINTF_HEAD]; *tail = (*tail + 1) % (2 * ring))
        take_entry(gpu, read_word(gpu, HD_CONTROL_PRINTF, 2 * (*tail % ring)),
                   read_word(gpu, HD_CONTROL_PRINTF, 2 * (*tail % ring) + 1));
    write_word(gpu, HD_CONTROL_LAUNCH, HD_LAUNCH_PRINTF_TAIL, *tail);
    if (!(gpu->status[HD_STATUS_STATE] & HD_STATE_RUNNING))
        gpu->state = HEDDLE_ENDED;
    return gpu->state == HEDDLE_RUNNING;
}

#define APPEND(gpu, ...)                                                                           \
    snprintf((gpu)->error + strlen((gpu)->error), sizeof(gpu)->error - strlen((gpu)->error),       \
             __VA_ARGS__)

static void describe_kind(struct heddle *gpu, uint32_t fault) {
#define FAULT_ROW(number, name, meaning) [number] = {name, meaning},
    static const struct {
        const char *name, *meaning;
    } faults[] = {HD_FAULTS(FAULT_ROW)};
    *gpu->error = '\0';
    if (fault < sizeof faults / sizeof *faults)
        APPEND(gpu, "fault `%s`: %s", faults[fault].name, faults[fault].meaning);
    else
        APPEND(gpu, "unknown fault %lu", U(fault));
    if (fault == HD_FAULT_NULL || fault == HD_FAULT_UNMAPPED || fault == HD_FAULT_MISALIGNED ||
        fault == HD_FAULT_BOUNDS || fault == HD_FAULT_TRAP)
        APPEND(gpu, " (0x%lx)", U(gpu->status[HD_STATUS_FAULT_VALUE]));
}

static void describe_item(struct heddle *gpu) {
    uint32_t item = gpu->status[HD_STATUS_FAULT_ITEM], lane = item % gpu->slot_items;
    uint32_t slot_word = HD_BANK_WORDS + HD_BANK_GROUP_WORDS * (item / gpu->slot_items);
    unsigned long id[3], group[3];
    for (uint32_t d = 0; d < 3; d++) {
        group[d] = read_word(gpu, HD_CONTROL_BANK, slot_word + HD_BANK_GROUP_ID + d);
        id[d] = gpu->offset[d] + group[d] * gpu->local[d] + lane % gpu->local[d];
        lane /= gpu->local[d];
    }
    APPEND(gpu, "\n  kernel %s, work-item (%lu,%lu,%lu), group (%lu,%lu,%lu)", kernel_name(gpu),
           id[0], id[1], id[2], group[0], group[1], group[2]);
}

static void describe_place(struct heddle *gpu) {
    const struct hd_binary_line *rows = gpu->program->lines + gpu->kernel->lines.first, *row = NULL;
    uint32_t pc = gpu->status[HD_STATUS_FAULT_PC];
    for (uint32_t i = 0; i < gpu->kernel->lines.count && rows[i].pc <= pc; i++)
        row = &rows[i];
    if (row && row->line && pc < gpu->kernel->code.count)
        APPEND(gpu, "\n  at %s:%lu:%lu", string_of(gpu, row->file), U(row->line), U(row->column));
    else
        APPEND(gpu, "\n  at code offset 0x%lx", U(pc));
}

bool heddle_finish(struct heddle *gpu) {
    if (gpu->state == HEDDLE_IDLE)
        return REFUSE(gpu, "no launch was started");
    while (heddle_poll(gpu)) {
    }
    gpu->state = HEDDLE_IDLE;
    gpu->soc.flush();
    gpu->cycles = (uint64_t)(gpu->status[HD_STATUS_CYCLES_HIGH] & 0xff) << 32 |
                  gpu->status[HD_STATUS_CYCLES_LOW];
    uint32_t fault = gpu->status[HD_STATUS_STATE] >> HD_STATE_FAULT_SHIFT;
    if (fault == HD_FAULT_NONE)
        return true;
    describe_kind(gpu, fault);
    describe_item(gpu);
    describe_place(gpu);
    return false;
}
