/* Adds up the launches of each kernel, and turns the sums into a profile. */
#include "host/base/numbers.h"
#include "host/base/text.h"
#include "host/driver/report/report.h"
#include "host/tools/profiler/reports.h"
#include "hw/abi/rates.h"
#include "hw/decode.h"

#include <stdlib.h>

enum { FLOPS_PER_FMA = 2 };

typedef uint64_t counts_t[HD_MAX_COUNTERS];

struct kernel {
    struct kernel *next;
    struct hd_launch launch;
    struct hd_launch_record *longest;
    uint64_t launches, faults, unfinished, cycles, estimated_cycles, warp_cycles;
    size_t index; /* In the profile's list */
    counts_t counters;
    size_t outside; /* The row after the last instruction's */
    counts_t rows[];
};

struct profile {
    const struct hd_counter_names *names;
    struct kernel *kernels;
    cJSON *sources;
};

/* ---- Sums ---- */

static struct kernel *kernel_of(struct profile *profile, const struct hd_reader *reader) {
    const struct hd_launch_identity *identity = reader->payload;
    struct kernel **place = &profile->kernels;
    size_t index = 0;
    for (; *place; place = &(*place)->next, index++) {
        const struct hd_launch_identity *known = &(*place)->longest->identity;
#define SAME_KEY(key, KEY) &&known->config.key == identity->config.key
        if ((*place)->launch.kernel == reader->launch.kernel &&
            known->shuffled == identity->shuffled &&
            strcmp(known->device_kind, identity->device_kind) == 0 HD_CONFIG_KEYS(SAME_KEY))
            return *place;
    }
    size_t instructions = reader->launch.kernel->code.count / 4;
    if ((*place = calloc(1, sizeof **place + (instructions + 1) * sizeof(counts_t)))) {
        (*place)->launch = reader->launch;
        (*place)->outside = instructions;
        (*place)->index = index;
    }
    return *place;
}

static void add_launch(struct kernel *kernel, struct hd_reader *reader) {
    struct hd_launch_record *record = reader->payload;
    const struct hd_cell *cells = (const struct hd_cell *)(record + 1);
    bool has_counters = hd_kind_is_timed(record->identity.device_kind) && !record->unfinished;
    kernel->launches++;
    kernel->unfinished += record->unfinished;
    kernel->faults += record->fault != HD_FAULT_NONE;
    kernel->cycles += record->cycles;
    kernel->estimated_cycles += record->estimated_cycles;
    kernel->warp_cycles += record->warp_cycles;
    /* Without the hardware's counters the cells stand for them, and the model's one is ignored. */
    for (size_t counter = 0; has_counters && counter < HD_MAX_COUNTERS; counter++)
        kernel->counters[counter] += record->counters[counter];
    for (const struct hd_cell *cell = cells; cell < cells + record->cell_count; cell++) {
        kernel->rows[hd_min(cell->pc / 4, kernel->outside)][cell->counter] += cell->count;
        if (!has_counters)
            kernel->counters[cell->counter] += cell->count;
    }
    if (!kernel->longest || record->cycles > kernel->longest->cycles) {
        reader->payload = kernel->longest;
        kernel->longest = record;
    }
}

/* ---- Source and instructions ---- */

static cJSON *add_number(cJSON *object, const char *key, uint64_t value) {
    return cJSON_AddNumberToObject(object, key, (double)value);
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

/* Adds `counters`, without those that are 0, and `cycles`. */
static void add_counts(const struct profile *profile, cJSON *object, const counts_t counts) {
    cJSON *counters = cJSON_CreateObject();
    uint64_t cycles = 0;
    for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++)
        if (counts[counter]) {
            add_number(counters, profile->names->name[counter], counts[counter]);
            cycles += hd_counts_cycles(profile->names->name[counter]) ? counts[counter] : 0;
        }
    add_number(object, "cycles", cycles);
    cJSON_AddItemToObject(object, "counters", counters);
}

/* Returns the file's index in the profile's sources. */
static int add_source(struct profile *profile, const struct hd_binary *binary, uint32_t file) {
    char *text = hd_source_text(binary, file);
    cJSON *source = cJSON_CreateObject(), *known;
    hd_json_add_text(source, "name", hd_binary_string(binary, file));
    cJSON_AddItemToObject(source, "lines", hd_json_lines(text ? text : ""));
    free(text);
    int index = 0;
    cJSON_ArrayForEach(known, profile->sources) {
        if (cJSON_Compare(known, source, true))
            return cJSON_Delete(source), index;
        index++;
    }
    cJSON_AddItemToArray(profile->sources, source);
    return index;
}

struct line {
    uint32_t file, number;
    int source;
    counts_t counts;
};

struct lines {
    size_t count;
    struct line *at;
};

static struct line *line_of(struct profile *profile, struct lines *lines,
                            const struct hd_binary *binary, const struct hd_binary_line *row) {
    int source = -1;
    for (struct line *line = lines->at + lines->count; line-- > lines->at;) {
        if (line->file == row->file && line->number == row->line)
            return line;
        source = line->file == row->file ? line->source : source;
    }
    lines->at[lines->count] = (struct line){
        row->file, row->line, source < 0 ? add_source(profile, binary, row->file) : source, {0}};
    return &lines->at[lines->count++];
}

static int compare_lines(const void *left, const void *right) {
    const struct line *a = left, *b = right;
    return a->source != b->source ? a->source - b->source
                                  : (a->number > b->number) - (a->number < b->number);
}

static bool has_run(const counts_t counts) {
    static const counts_t none;
    return memcmp(counts, none, sizeof none) != 0;
}

/* The compiler keeps the address of private memory in one register, and reaches its spills from it.
 */
static bool is_spill(const struct kernel *kernel, const struct hd_instruction *instruction) {
    enum { FRAME_REGISTER = 31 };
    return kernel->launch.kernel->private_bytes && instruction->ra == FRAME_REGISTER &&
           (instruction->mnemonic == HD_LDW || instruction->mnemonic == HD_STW);
}

static void add_spills(cJSON *object, const struct kernel *kernel) {
    uint64_t counts[2] = {0};
    for (uint32_t index = 0; index < kernel->outside; index++) {
        struct hd_instruction decoded =
            hd_decode(&kernel->longest->identity.config, hd_word_at(&kernel->launch, 4 * index));
        if (is_spill(kernel, &decoded))
            counts[decoded.writes_rd] += kernel->rows[index][HD_COUNTER_INSTRUCTIONS];
    }
    cJSON *spills = cJSON_AddObjectToObject(object, "spills");
    add_number(spills, "stores", counts[false]);
    add_number(spills, "loads", counts[true]);
}

static void add_code(struct profile *profile, cJSON *object, const struct kernel *kernel) {
    const struct hd_config *config = &kernel->longest->identity.config;
    const struct hd_binary *binary = kernel->launch.binary;
    cJSON *line_list = cJSON_AddArrayToObject(object, "lines");
    cJSON *instructions = cJSON_AddArrayToObject(object, "instructions");
    struct lines lines = {0, calloc(kernel->outside + 1, sizeof *lines.at)};
    for (uint32_t pc = 0; lines.at && pc / 4 < kernel->outside; pc += 4) {
        const uint64_t *counts = kernel->rows[pc / 4];
        if (!has_run(counts))
            continue;
        uint32_t word = hd_word_at(&kernel->launch, pc);
        const struct hd_binary_line *row = hd_line_at(&kernel->launch, pc);
        cJSON *instruction = cJSON_CreateObject();
        cJSON_AddItemToArray(instructions, instruction);
        add_number(instruction, "pc", pc);
        cJSON_AddStringToObject(instruction, "text", hd_disassemble(config, word).text);
        hd_json_add_text(instruction, "function",
                         hd_binary_string(binary, row ? row->function : 0));
        if (row && row->line) {
            struct line *line = line_of(profile, &lines, binary, row);
            for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++)
                line->counts[counter] += counts[counter];
            add_number(instruction, "source", line->source);
            add_number(instruction, "line", line->number);
        }
        add_counts(profile, instruction, counts);
        struct hd_instruction decoded = hd_decode(config, word);
        if (decoded.format == HD_FORMAT_BRANCH || decoded.mnemonic == HD_JMP ||
            decoded.mnemonic == HD_CALL)
            add_number(instruction, "target", pc + decoded.offset);
        if (is_spill(kernel, &decoded))
            cJSON_AddTrueToObject(instruction, "spill");
        if (decoded.unit == HD_UNIT_MEMORY)
            add_number(instruction, "transactions",
                       counts[HD_COUNTER_INSTRUCTIONS] + counts[HD_COUNTER_STALL_REPLAY] +
                           counts[HD_COUNTER_STALL_CONFLICT]);
    }
    if (lines.count)
        qsort(lines.at, lines.count, sizeof *lines.at, compare_lines);
    for (size_t n = 0; n < lines.count; n++) {
        cJSON *line = cJSON_CreateObject();
        cJSON_AddItemToArray(line_list, line);
        add_number(line, "source", lines.at[n].source);
        add_number(line, "line", lines.at[n].number);
        add_counts(profile, line, lines.at[n].counts);
    }
    free(lines.at);
    add_counts(profile, cJSON_AddObjectToObject(object, "outside"), kernel->rows[kernel->outside]);
}

/* ---- A kernel's figures ---- */

static unsigned flops_of(enum hd_mnemonic mnemonic) {
    if (mnemonic == HD_FMA || mnemonic == HD_FMS || mnemonic == HD_FNMA)
        return FLOPS_PER_FMA;
    return mnemonic == HD_FADD || mnemonic == HD_FSUB || mnemonic == HD_FRSUB ||
           mnemonic == HD_FMUL;
}

static void add_roofline(cJSON *object, const struct kernel *kernel) {
    enum { INSTRUCTIONS_PER_FLOP_OF_A_FLOAT_KERNEL = 20 };
    const struct hd_config *config = &kernel->longest->identity.config;
    uint64_t flops = 0, fma_cycles = 0, accesses = 0, lanes = kernel->counters[HD_COUNTER_LANES];
    for (uint32_t index = 0; index < kernel->outside; index++) {
        const uint64_t *counts = kernel->rows[index];
        if (!counts[HD_COUNTER_LANES])
            continue;
        struct hd_instruction decoded = hd_decode(config, hd_word_at(&kernel->launch, 4 * index));
        flops += flops_of(decoded.mnemonic) * counts[HD_COUNTER_LANES];
        if (decoded.unit == HD_UNIT_FLOAT)
            fma_cycles += counts[HD_COUNTER_INSTRUCTIONS] * config->lanes / config->fma_units;
        if (decoded.unit == HD_UNIT_MEMORY)
            accesses += counts[HD_COUNTER_LANES];
    }
    if (kernel->longest->observed)
        cJSON_AddNumberToObject(object, "fma_utilisation", ratio(fma_cycles, kernel->cycles));
    if (!config->cache_bytes && !kernel->longest->observed)
        return;
    uint64_t words = config->cache_bytes ? kernel->counters[HD_COUNTER_WORDS_READ] +
                                               kernel->counters[HD_COUNTER_WORDS_WRITTEN]
                                         : accesses;
    bool is_float = flops * INSTRUCTIONS_PER_FLOP_OF_A_FLOAT_KERNEL > lanes;
    cJSON *roofline = cJSON_AddObjectToObject(object, "roofline");
    cJSON_AddStringToObject(roofline, "unit", is_float ? "flop" : "lane-instruction");
    add_number(roofline, "operations", is_float ? flops : lanes);
    add_number(roofline, "bytes", 4 * words);
    add_number(roofline, "peak_operations_per_cycle",
               is_float ? FLOPS_PER_FMA * config->fma_units : config->lanes);
    add_number(roofline, "peak_bytes_per_cycle", hd_memory_bytes_per_cycle(config));
}

static void add_occupancy(cJSON *object, const struct kernel *kernel) {
    const struct hd_launch_record *longest = kernel->longest;
    const struct hd_config *config = &longest->identity.config;
    const struct hd_shape *shape = &longest->shape;
    uint64_t groups = 1, resident = shape->slots;
    for (int d = 0; d < 3; d++)
        groups = hd_multiply_add(groups, hd_divide_up(longest->global[d], shape->group[d]), 0);
    uint64_t group_warps = hd_shape_warps(config, shape), warps = resident * group_warps;
    bool room_for_a_group = warps + group_warps <= config->warps;
    cJSON *occupancy = cJSON_AddObjectToObject(object, "occupancy");
    add_number(occupancy, "resident_warps", warps);
    cJSON_AddStringToObject(occupancy, "limited_by",
                            warps == config->warps           ? "nothing"
                            : groups <= resident             ? "the range's size"
                            : resident < longest->most_slots ? "the driver's choice"
                            : !room_for_a_group || resident == config->groups ? "the group's size"
                            : (resident + 1) * longest->local_bytes > config->local_bytes
                                ? "local memory"
                            : kernel->launch.kernel->registers > HD_WARP_REGISTERS ? "registers"
                                                                                   : "checking");
    if (longest->observed)
        cJSON_AddNumberToObject(occupancy, "achieved",
                                ratio(kernel->warp_cycles, kernel->cycles * config->warps));
}

static void add_timeline(cJSON *object, const struct hd_launch_record *record) {
    const char *letters = (const char *)((const struct hd_cell *)(record + 1) + record->cell_count);
    cJSON *timeline = cJSON_AddObjectToObject(object, "timeline");
    add_number(timeline, "cycles", record->cycles);
    add_number(timeline, "cycles_per_column", record->cycles_per_column);
    cJSON *warps = cJSON_AddArrayToObject(timeline, "warps");
    for (size_t warp = 0; warp < record->identity.config.warps; warp++)
        cJSON_AddItemToArray(warps,
                             hd_json_text(letters + warp * record->columns, record->columns));
}

static void add_device(cJSON *object, const struct hd_launch_identity *identity) {
    cJSON *device = cJSON_AddObjectToObject(object, "device");
    cJSON_AddStringToObject(device, "kind", identity->device_kind);
    hd_json_add_text(device, "name", identity->config.name);
#define ADD_KEY(key, KEY)                                                                          \
    if (hd_choice_name(HD_IDENTITY_##KEY, 0))                                                      \
        cJSON_AddStringToObject(device, #key,                                                      \
                                hd_choice_name(HD_IDENTITY_##KEY, identity->config.key));          \
    else                                                                                           \
        add_number(device, #key, identity->config.key);
    HD_CONFIG_KEYS(ADD_KEY)
}

static cJSON *describe_kernel(struct profile *profile, const struct kernel *kernel) {
    const struct hd_launch_record *longest = kernel->longest;
    const struct hd_config *config = &longest->identity.config;
    cJSON *object = cJSON_CreateObject();
    hd_json_add_text(object, "name", hd_kernel_name(&kernel->launch));
    add_device(object, &longest->identity);
    add_number(object, "launches", kernel->launches);
    add_number(object, "faults", kernel->faults);
    add_number(object, "unfinished", kernel->unfinished);
    cJSON_AddBoolToObject(object, "checked", longest->identity.checked);
    cJSON_AddBoolToObject(object, "shuffled", longest->identity.shuffled);
    add_number(object, "cycles", kernel->cycles);
    hd_add_seconds(object, config, kernel->cycles, kernel->estimated_cycles);
    hd_json_add_sizes(object, "global", longest->global);
    hd_json_add_sizes(object, "local", longest->local);
    cJSON *shape = cJSON_AddObjectToObject(object, "shape");
    hd_json_add_sizes(shape, "group", longest->shape.group);
    if (longest->shape.loops)
        cJSON_AddTrueToObject(shape, "loops");
    hd_json_add_sizes(shape, "order", longest->shape.order);
    add_number(object, "registers", kernel->launch.kernel->registers);
    add_number(object, "private_bytes", kernel->launch.kernel->private_bytes);

    cJSON *counters = cJSON_AddObjectToObject(object, "counters");
    for (size_t counter = 0; counter < hd_counter_count(config); counter++)
        if (*profile->names->name[counter])
            add_number(counters, profile->names->name[counter], kernel->counters[counter]);
    cJSON_AddNumberToObject(object, "lane_utilisation",
                            ratio(kernel->counters[HD_COUNTER_LANES],
                                  kernel->counters[HD_COUNTER_INSTRUCTIONS] * config->lanes));
    add_occupancy(object, kernel);
    /* Only the hardware counts memory traffic, and is read when a launch has ended. */
    if (hd_kind_is_timed(longest->identity.device_kind) && !kernel->unfinished)
        add_roofline(object, kernel);
    if (longest->observed) {
        add_code(profile, object, kernel);
        add_spills(object, kernel);
        add_timeline(object, longest);
    }
    hd_add_verdict(object);
    return object;
}

cJSON *hd_make_profile(struct hd_reader *reader, char **command, bool cut_short) {
    struct profile profile = {&reader->names, NULL, cJSON_CreateArray()};
    uint64_t bytes[2] = {0}, transfer_nanoseconds = 0;
    bool estimated = false, whole = true;
    struct hd_events events = {.list = cJSON_CreateArray()};
    while (whole && hd_reader_next(reader)) {
        if (reader->header.kind == HD_RECORD_TRANSFER) {
            const struct hd_transfer_record *transfer = reader->payload;
            bytes[transfer->to_device] += transfer->bytes;
            transfer_nanoseconds += transfer->nanoseconds;
            estimated |= transfer->estimated;
            hd_add_transfer_event(&events, transfer);
        } else if (reader->header.kind == HD_RECORD_LAUNCH) {
            struct kernel *kernel = kernel_of(&profile, reader);
            if ((whole = kernel != NULL)) {
                hd_add_launch_event(&events, reader, kernel->index);
                add_launch(kernel, reader);
            }
        }
    }

    cJSON *root = cJSON_CreateObject();
    add_number(root, "version", HD_PROFILE_VERSION);
    for (cJSON *words = cJSON_AddArrayToObject(root, "command"); *command; command++)
        cJSON_AddItemToArray(words, hd_json_text(*command, strlen(*command)));
    cJSON_AddBoolToObject(root, "cut_short", cut_short);
    cJSON *time = cJSON_AddObjectToObject(root, "time");
    cJSON *kernels = cJSON_AddArrayToObject(root, "kernels");
    double kernel_seconds = 0;
    bool kernels_estimated = false;
    for (struct kernel *kernel = profile.kernels, *next; kernel; kernel = next) {
        cJSON *described = describe_kernel(&profile, kernel);
        kernel_seconds += hd_json_number(described, "seconds");
        kernels_estimated |= kernel->estimated_cycles != 0;
        cJSON_AddItemToArray(kernels, described);
        next = kernel->next;
        free(kernel->longest);
        free(kernel);
    }
    cJSON_AddNumberToObject(time, "kernel_seconds", kernel_seconds);
    cJSON_AddBoolToObject(time, "kernels_estimated", kernels_estimated);
    cJSON_AddNumberToObject(time, "transfer_seconds", (double)transfer_nanoseconds / 1e9);
    cJSON_AddBoolToObject(time, "transfers_estimated", estimated);
    add_number(time, "bytes_to_device", bytes[true]);
    add_number(time, "bytes_from_device", bytes[false]);
    cJSON_AddItemToObject(root, "events", events.list);
    add_number(root, "events_left_out", events.left_out);
    cJSON *meanings = cJSON_AddObjectToObject(root, "counters");
    for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++)
        if (*reader->names.name[counter])
            hd_json_add_text(meanings, reader->names.name[counter], reader->names.meaning[counter]);
    cJSON_AddItemToObject(root, "sources", profile.sources);
    return whole ? root : (cJSON_Delete(root), NULL);
}
