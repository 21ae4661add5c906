/* Opens the core, and takes the steps of "A launch" in docs/reference/link.md up to its start. */
#include "host/bare/internal.h"

#include "host/base/numbers.h"
#include "hw/decode.h"

#include <string.h>

/* The launch word local_last has a field for each side of a group. */
enum { SIDE_BITS = HD_LIMIT_EXTENT_BITS, MAX_SIDE = 1 << SIDE_BITS };

/* Takes parts of the workspace from its start on. `used` may pass its end. */
struct arena {
    uint8_t *start;
    uint64_t used;
};

static uint64_t take(const struct heddle *gpu, struct arena *arena, uint64_t size,
                     uint32_t alignment) {
    uint64_t address = address_of(gpu, arena->start) + arena->used;
    uint64_t offset = arena->used + (-address & (alignment - 1));
    arena->used = offset + size;
    return offset;
}

bool heddle_open(struct heddle *gpu, struct heddle_soc soc, void *workspace, size_t size) {
    *gpu = (struct heddle){.soc = soc, .workspace = workspace, .workspace_bytes = size};
    uint32_t *identity = gpu->identity;
    for (uint32_t i = 0; i < HD_IDENTITY_WORDS; i++)
        identity[i] = read_word(gpu, HD_CONTROL_IDENTITY, i);
    if (identity[HD_IDENTITY_MAGIC] != HD_MAGIC_WORD ||
        identity[HD_IDENTITY_VERSIONS] != (HD_ISA_VERSION << 16 | HD_LINK_VERSION))
        return REFUSE(gpu, "this is no Heddle core of the library's release; build the SoC again");
    if (!(identity[HD_IDENTITY_FEATURES] & HD_FEATURE_SEGMENTS))
        return REFUSE(gpu, "this core has no cache, so it cannot share the CPU's memory");
    gpu->soc.memory_bytes = hd_min(soc.memory_bytes, identity[HD_IDENTITY_MEMORY_BYTES]);
    write_word(gpu, HD_CONTROL_LAUNCH, HD_LAUNCH_COMMAND, HD_COMMAND_HALT);
    while (read_word(gpu, HD_CONTROL_STATUS, HD_STATUS_STATE) & HD_STATE_RUNNING) {
    }
    return heddle_check_buffer(gpu, &(struct heddle_argument)HEDDLE_OUTPUT(workspace, size),
                               "workspace");
}

static bool find_kernel(struct heddle *gpu, const struct heddle_launch *launch) {
    const struct heddle_program *program = gpu->program = launch->program;
    const struct hd_binary_program *target = program->target;
    if (target->version != HD_BINARY_VERSION || target->isa_version != HD_ISA_VERSION ||
        target->registers != gpu->identity[HD_IDENTITY_REGISTERS] ||
        target->features & ~gpu->identity[HD_IDENTITY_FEATURES])
        return REFUSE(gpu,
                      "the program is for another core; compile it with heddle-cc --board %.16s",
                      (const char *)&gpu->identity[HD_IDENTITY_NAME]);
    for (size_t i = 0; i < program->kernels_count; i++) {
        gpu->kernel = &program->kernels[i];
        if (strcmp(kernel_name(gpu), launch->kernel) == 0)
            return gpu->kernel->code.count <= gpu->identity[HD_IDENTITY_CODE_BYTES] ||
                   REFUSE(gpu, "kernel %s has more code than the core's code_bytes",
                          launch->kernel);
    }
    return REFUSE(gpu, "the program has no kernel `%s`", launch->kernel);
}

/* ---- Groups ---- */

/* A kernel with more registers than a warp has takes those of two. */
static uint32_t usable_warps(const struct heddle *gpu) {
    return gpu->identity[HD_IDENTITY_WARPS] / (gpu->kernel->registers > HD_WARP_REGISTERS ? 2 : 1);
}

static bool choose_range(struct heddle *gpu, const struct heddle_launch *launch) {
    const uint32_t lanes = gpu->identity[HD_IDENTITY_LANES], *required = gpu->kernel->group_size;
    uint32_t limit = hd_min(gpu->identity[HD_IDENTITY_MAX_GROUP_SIZE], usable_warps(gpu) * lanes);
    const uint32_t *local = launch->local[0] ? launch->local : required;
    uint64_t items = 1;
    for (gpu->dimensions = 0; gpu->dimensions < 3 && launch->global[gpu->dimensions];)
        gpu->dimensions++;
    if (!gpu->dimensions)
        return REFUSE(gpu, "the launch of kernel %s has no global size", kernel_name(gpu));
    for (uint32_t d = 0; d < 3; d++) {
        bool is_used = d < gpu->dimensions;
        gpu->global[d] = is_used ? launch->global[d] : 1;
        gpu->offset[d] = is_used ? launch->offset[d] : 0;
        gpu->local[d] = is_used && local[d] ? local[d] : 1;
        for (uint32_t size = hd_min(limit, MAX_SIDE);
             !d && !local[0] && gpu->local[d] == 1 && size > 1; size--)
            gpu->local[d] = gpu->global[d] % size ? 1 : size;
        if (gpu->global[d] % gpu->local[d] || gpu->local[d] > MAX_SIDE ||
            (required[d] && required[d] != gpu->local[d]) ||
            gpu->global[d] - 1 > UINT32_MAX - gpu->offset[d])
            return REFUSE(
                gpu,
                "in dimension %lu, kernel %s cannot have %lu work-items from %lu in groups of %lu",
                U(d), kernel_name(gpu), U(gpu->global[d]), U(gpu->offset[d]), U(gpu->local[d]));
        items *= gpu->local[d];
    }
    gpu->slot_items = hd_round_up(items, lanes);
    return items <= limit || REFUSE(gpu, "a group of kernel %s can have %lu work-items, not %lu",
                                    kernel_name(gpu), U(limit), U(items));
}

static uint32_t local_shift(const struct heddle *gpu, const struct heddle_tables *tables) {
    return 64 -
           __builtin_clzll(hd_max(tables->local_bytes, 4 * gpu->identity[HD_IDENTITY_LANES]) - 1);
}

/* A count, a format's number and perhaps its address, and the most values that any call prints. */
static uint32_t longest_record(const struct heddle *gpu) {
    uint32_t longest = 0;
    for (uint32_t i = 0; i < gpu->kernel->formats.count; i++) {
        struct hd_binary_range values =
            gpu->program->formats[gpu->kernel->formats.first + i].values;
        uint32_t words = 3;
        for (uint32_t n = values.first; n < values.first + values.count; n++)
            words += gpu->program->values[n].elements *
                     ((gpu->program->values[n].element_bytes + 3) / 4);
        longest = hd_max(longest, words);
    }
    return longest;
}

/* ---- Memory ---- */

static bool refuse_workspace(struct heddle *gpu, uint64_t needed) {
    return REFUSE(gpu, "kernel %s needs a workspace of at least %lu bytes, and has %lu",
                  kernel_name(gpu), U(needed), U(gpu->workspace_bytes));
}

static void load_data(const struct heddle *gpu, uint8_t *data) {
    const struct hd_binary_kernel *kernel = gpu->kernel;
    memcpy(data, gpu->program->data + kernel->data.first, kernel->data.count);
    for (uint32_t i = 0; i < kernel->relocations.count; i++) {
        uint8_t *place = data + gpu->program->relocations[kernel->relocations.first + i];
        uint32_t word;
        memcpy(&word, place, sizeof word);
        word += gpu->data_pointer;
        memcpy(place, &word, sizeof word);
    }
}

/* The code comes first in the workspace. Returns room for the uniforms, or NULL. */
static uint64_t *load_kernel(struct heddle *gpu, struct arena *arena,
                             struct heddle_tables *tables) {
    const struct hd_binary_kernel *kernel = gpu->kernel;
    take(gpu, arena, kernel->code.count, HEDDLE_ALIGNMENT);
    uint64_t data = take(gpu, arena, kernel->data.count, gpu->program->data_alignment);
    uint64_t block = take(gpu, arena, kernel->block_bytes, HD_DATA_ALIGNMENT);
    uint64_t uniforms =
        take(gpu, arena, sizeof(uint64_t) * kernel->uniforms.count, sizeof(uint64_t));
    if (arena->used > gpu->workspace_bytes) {
        refuse_workspace(gpu, arena->used);
        return NULL;
    }
    uint32_t pointer =
        heddle_map(gpu, tables, &(struct heddle_argument)HEDDLE_INPUT(gpu->workspace, arena->used));
    gpu->data_pointer = pointer + data;
    tables->block_pointer = pointer + block;
    tables->block = memset(gpu->workspace + block, 0, kernel->block_bytes);
    memcpy(gpu->workspace, gpu->program->code + kernel->code.first, kernel->code.count);
    load_data(gpu, gpu->workspace + data);
    return (uint64_t *)(gpu->workspace + uniforms);
}

/* As many groups are resident as the core and the workspace have room for. The CPU writes the
 * records while the core writes the stacks, so the two share no cache line. */
static bool place_groups(struct heddle *gpu, const struct arena *arena,
                         const struct heddle_tables *tables, uint32_t *stacks) {
    const uint32_t *identity = gpu->identity;
    if (tables->local_bytes > identity[HD_IDENTITY_LOCAL_BYTES])
        return REFUSE(gpu, "kernel %s needs %lu bytes of local memory, and the core has %lu",
                      kernel_name(gpu), U(tables->local_bytes),
                      U(identity[HD_IDENTITY_LOCAL_BYTES]));
    uint32_t slots = hd_min(usable_warps(gpu) * identity[HD_IDENTITY_LANES] / gpu->slot_items,
                            hd_min(identity[HD_IDENTITY_GROUPS],
                                   identity[HD_IDENTITY_LOCAL_BYTES] >> local_shift(gpu, tables)));
    gpu->record_words = longest_record(gpu);
    for (;; slots--) {
        struct arena rest = *arena;
        gpu->items = slots * gpu->slot_items;
        uint64_t record_bytes = sizeof(uint32_t) * gpu->items * (uint64_t)gpu->record_words;
        uint64_t records = take(gpu, &rest, record_bytes, sizeof(uint32_t));
        uint64_t first =
            take(gpu, &rest, (uint64_t)gpu->items * gpu->kernel->private_bytes, HEDDLE_ALIGNMENT);
        if (rest.used <= gpu->workspace_bytes) {
            gpu->records = memset(gpu->workspace + records, 0, record_bytes);
            *stacks = address_of(gpu, gpu->workspace + first);
            return true;
        }
        if (slots == 1)
            return refuse_workspace(gpu, rest.used);
    }
}

/* ---- Registers ---- */

static void write_tables(const struct heddle *gpu, const struct heddle_tables *tables,
                         uint32_t stacks) {
    uint32_t lanes = gpu->identity[HD_IDENTITY_LANES];
    for (uint32_t i = 0; i < HD_SEGMENT_COUNT * HD_SEGMENT_WORDS; i++)
        write_word(gpu, HD_CONTROL_SEGMENTS, i,
                   tables->segments[i / HD_SEGMENT_WORDS][i % HD_SEGMENT_WORDS]);
    for (uint32_t i = 0; i < HD_BANK_WORDS; i++)
        if (tables->is_set[i])
            write_word(gpu, HD_CONTROL_BANK, i, tables->bank[i]);
    for (uint32_t warp = 0; warp < gpu->items / lanes; warp++)
        write_word(gpu, HD_CONTROL_STACKS, warp,
                   stacks + warp * lanes * gpu->kernel->private_bytes);
    for (uint32_t d = 0; d < 3; d++) {
        uint32_t size = gpu->local[d], last = gpu->global[d] / size - 1;
        const uint32_t words[HD_GRID_WORDS] = {
            [HD_GRID_ID_LAST] = last,    [HD_GRID_ID_STEP] = 1,
            [HD_GRID_ID_REWIND] = -last, [HD_GRID_BASE] = gpu->offset[d],
            [HD_GRID_BASE_STEP] = size,  [HD_GRID_BASE_REWIND] = -last * size};
        for (uint32_t i = 0; i < HD_GRID_WORDS; i++)
            write_word(gpu, HD_CONTROL_GRID, d * HD_GRID_WORDS + i, words[i]);
    }
}

bool heddle_start(struct heddle *gpu, const struct heddle_launch *launch) {
    if (gpu->state != HEDDLE_IDLE)
        return REFUSE(gpu, "the last launch needs its heddle_finish");
    struct heddle_tables tables = {0};
    struct arena arena = {gpu->workspace, 0};
    uint64_t *uniforms;
    uint32_t stacks;
    if (!find_kernel(gpu, launch) || !choose_range(gpu, launch) ||
        !(uniforms = load_kernel(gpu, &arena, &tables)) ||
        !heddle_pass_arguments(gpu, launch, &tables) ||
        !place_groups(gpu, &arena, &tables, &stacks))
        return false;
    heddle_fill_bank(gpu, launch, &tables, uniforms);
    write_tables(gpu, &tables, stacks);
    gpu->soc.flush();

    const uint32_t *local = gpu->local;
    const uint32_t words[] = {
        [HD_LAUNCH_CODE_BASE] = address_of(gpu, gpu->workspace),
        [HD_LAUNCH_ENTRY] = gpu->kernel->entry,
        [HD_LAUNCH_PRIVATE_BYTES] = gpu->kernel->private_bytes,
        [HD_LAUNCH_LOCAL_SHIFT] = local_shift(gpu, &tables),
        [HD_LAUNCH_LOCAL_LAST] =
            (local[0] - 1) | (local[1] - 1) << SIDE_BITS | (local[2] - 1) << 2 * SIDE_BITS,
        [HD_LAUNCH_SLOTS] = gpu->items / gpu->slot_items,
        [HD_LAUNCH_WATCHDOG] = hd_divide_up(launch->cycle_limit, 1 << HD_LIMIT_WATCHDOG_SHIFT),
        [HD_LAUNCH_COMMAND] = HD_COMMAND_START};
    /* The interrupt may come as soon as the command is written. */
    gpu->printf_tail = 0;
    gpu->state = HEDDLE_RUNNING;
    for (uint32_t i = 0; i < HD_COUNT(words); i++)
        write_word(gpu, HD_CONTROL_LAUNCH, i, words[i]);
    return true;
}
