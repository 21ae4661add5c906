/* Checks a launch's arguments, and turns them into segments and the constant bank. */
#include "host/bare/internal.h"

#include "host/base/numbers.h"
#include "host/portable/uniforms.h"

#include <string.h>

#define SEGMENT_BYTES (UINT32_C(1) << HD_SEGMENT_SHIFT)

bool heddle_check_buffer(struct heddle *gpu, const struct heddle_argument *buffer,
                         const char *what) {
    uintptr_t address = address_of(gpu, buffer->bytes);
    if (!buffer->size || !hd_within(address, buffer->size, gpu->soc.memory_bytes))
        return REFUSE(gpu,
                      "`%s` must have a size, and lie in the %lu KiB from %p that the core shares",
                      what, U(gpu->soc.memory_bytes / 1024), gpu->soc.memory);
    return buffer->kind != HEDDLE_AS_OUTPUT || (address | buffer->size) % HEDDLE_ALIGNMENT == 0 ||
           REFUSE(gpu,
                  "`%s` is written, so it must be HEDDLE_ALIGNED, with a size that is a multiple "
                  "of %d",
                  what, HEDDLE_ALIGNMENT);
}

uint32_t heddle_map(const struct heddle *gpu, struct heddle_tables *tables,
                    const struct heddle_argument *buffer) {
    uint32_t first = (uint32_t)address_of(gpu, buffer->bytes), end = first + (uint32_t)buffer->size;
    /* Segment 0 stays unmapped, with its null page. */
    uint32_t pointer = (tables->segment_count + 1) * SEGMENT_BYTES + first % SEGMENT_BYTES;
    for (uint32_t origin = first - first % SEGMENT_BYTES; origin < end; origin += SEGMENT_BYTES) {
        if (++tables->segment_count >= HD_SEGMENT_COUNT)
            return 0;
        uint32_t *words = tables->segments[tables->segment_count];
        bool is_written = buffer->kind == HEDDLE_AS_OUTPUT;
        words[HD_SEGMENT_FIRST] =
            (is_written && first > origin ? first : origin) + HD_SEGMENT_MAPPED;
        words[HD_SEGMENT_LIMIT] = is_written ? (uint32_t)hd_min(end - origin, SEGMENT_BYTES) : 0;
    }
    return pointer;
}

static bool is_buffer(const struct heddle_argument *argument) {
    return argument->bytes &&
           (argument->kind == HEDDLE_AS_INPUT || argument->kind == HEDDLE_AS_OUTPUT);
}

static bool are_apart(const void *arguments, uint32_t first, uint32_t second) {
    const struct heddle_argument *a = (const struct heddle_argument *)arguments + first,
                                 *b = (const struct heddle_argument *)arguments + second;
    return !is_buffer(a) || !is_buffer(b) || (uintptr_t)a->bytes + a->size <= (uintptr_t)b->bytes ||
           (uintptr_t)b->bytes + b->size <= (uintptr_t)a->bytes;
}

static const struct hd_binary_argument *declared_argument(const struct heddle *gpu, size_t index) {
    return &gpu->program->arguments[gpu->kernel->arguments.first + index];
}

static uint8_t *place_of(const struct hd_binary_argument *declared, struct heddle_tables *tables) {
    return (declared->place == HD_PLACE_BANK ? (uint8_t *)tables->bank : tables->block) +
           declared->offset;
}

static void pass(const struct hd_binary_argument *declared, const void *bytes,
                 struct heddle_tables *tables) {
    memcpy(place_of(declared, tables), bytes, declared->size);
    if (declared->place == HD_PLACE_BANK)
        memset(tables->is_set + declared->offset / 4, true, (declared->size + 3) / 4);
}

static bool check_argument(struct heddle *gpu, const struct hd_binary_argument *declared,
                           const struct heddle_argument *given) {
    const char *name = string_of(gpu, declared->name), *type = string_of(gpu, declared->type_name);
    switch (declared->kind) {
    case HD_ARGUMENT_VALUE:
        return (given->kind == HEDDLE_AS_VALUE && given->size == declared->size) ||
               REFUSE(gpu, "`%s` is a %s, so it needs a HEDDLE_VALUE of %lu bytes", name, type,
                      U(declared->size));
    case HD_ARGUMENT_LOCAL:
        return (given->kind == HEDDLE_AS_LOCAL && given->size) ||
               REFUSE(gpu, "`%s` is local, so it needs HEDDLE_LOCAL with a size", name);
    case HD_ARGUMENT_GLOBAL:
    case HD_ARGUMENT_CONSTANT:
        if (given->kind != HEDDLE_AS_INPUT && given->kind != HEDDLE_AS_OUTPUT)
            return REFUSE(gpu, "`%s` is a %s, so it needs HEDDLE_INPUT or HEDDLE_OUTPUT", name,
                          type);
        return !given->bytes || heddle_check_buffer(gpu, given, name);
    default:
        return REFUSE(gpu, "`%s` is a %s; this library has no images or samplers", name, type);
    }
}

/* A buffer that is a part of another shares its segments, so their pointers compare as their bytes
 * lie. Returns the index of the largest such buffer, or of the first among equals. */
static size_t container_of(const struct heddle_launch *launch, size_t index) {
    const struct heddle_argument *part = &launch->arguments[index];
    size_t best = launch->argument_count;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct heddle_argument *whole = &launch->arguments[i];
        if (is_buffer(whole) &&
            (whole->kind == HEDDLE_AS_OUTPUT || part->kind == HEDDLE_AS_INPUT) &&
            hd_within((uintptr_t)part->bytes - (uintptr_t)whole->bytes, part->size, whole->size) &&
            (best == launch->argument_count || whole->size > launch->arguments[best].size ||
             (whole->size == launch->arguments[best].size &&
              whole->kind > launch->arguments[best].kind)))
            best = i;
    }
    return best;
}

bool heddle_pass_arguments(struct heddle *gpu, const struct heddle_launch *launch,
                           struct heddle_tables *tables) {
    if (launch->argument_count != gpu->kernel->arguments.count)
        return REFUSE(gpu, "kernel %s takes %lu arguments, not %lu", kernel_name(gpu),
                      U(gpu->kernel->arguments.count), U(launch->argument_count));
    tables->local_bytes = gpu->kernel->local_bytes;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct hd_binary_argument *declared = declared_argument(gpu, i);
        const struct heddle_argument *given = &launch->arguments[i];
        uint32_t word = 0;
        if (!check_argument(gpu, declared, given))
            return false;
        if (given->kind == HEDDLE_AS_LOCAL) {
            tables->local_bytes = hd_round_up(tables->local_bytes, declared->alignment);
            word = HD_WINDOW_LOCAL + (uint32_t)tables->local_bytes;
            tables->local_bytes += hd_min(given->size, UINT32_MAX);
        } else if (is_buffer(given) && container_of(launch, i) == i &&
                   !(word = heddle_map(gpu, tables, given))) {
            return REFUSE(gpu, "the buffers of kernel %s need more than the core's %d segments",
                          kernel_name(gpu), HD_SEGMENT_COUNT);
        }
        pass(declared, given->kind == HEDDLE_AS_VALUE ? given->bytes : &word, tables);
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (!is_buffer(&launch->arguments[i]))
            continue;
        size_t whole = container_of(launch, i);
        uint32_t word;
        memcpy(&word, place_of(declared_argument(gpu, whole), tables), sizeof word);
        word += (uint32_t)((uintptr_t)launch->arguments[i].bytes -
                           (uintptr_t)launch->arguments[whole].bytes);
        pass(declared_argument(gpu, i), &word, tables);
    }
    return true;
}

static void set_word(struct heddle_tables *tables, uint32_t index, uint32_t value) {
    tables->bank[index] = value;
    tables->is_set[index] = true;
}

void heddle_fill_bank(const struct heddle *gpu, const struct heddle_launch *launch,
                      struct heddle_tables *tables, uint64_t *values) {
    const struct hd_binary_kernel *kernel = gpu->kernel;
    for (uint32_t d = 0; d < 3; d++) {
        set_word(tables, HD_BANK_LOCAL_SIZE + d, gpu->local[d]);
        set_word(tables, HD_BANK_GLOBAL_SIZE + d, gpu->global[d]);
        set_word(tables, HD_BANK_GROUP_COUNT + d, gpu->global[d] / gpu->local[d]);
        set_word(tables, HD_BANK_GLOBAL_OFFSET + d, gpu->offset[d]);
    }
    set_word(tables, HD_BANK_WORK_DIM, gpu->dimensions);
    set_word(tables, HD_BANK_ARGUMENT_BLOCK, tables->block_pointer);
    for (uint32_t i = 0; i < kernel->literals.count; i++) {
        const struct hd_binary_literal *literal =
            &gpu->program->literals[kernel->literals.first + i];
        set_word(tables, literal->word,
                 literal->value + (literal->is_address ? gpu->data_pointer : 0));
    }
    struct hd_uniform_scope scope = {tables->bank,          tables->is_set,      tables->block,
                                     tables->block_pointer, kernel->block_bytes, are_apart,
                                     launch->arguments};
    hd_work_out_uniforms(gpu->program->uniforms + kernel->uniforms.first, kernel->uniforms.count,
                         &scope, values);
}
