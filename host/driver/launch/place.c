/* Gives a launch's code, stacks and buffers their places in the device's memory. */
#include "host/base/numbers.h"
#include "host/driver/check/marks.h"
#include "host/driver/launch/run.h"
#include "host/driver/shape/shape.h"

#include <stdlib.h>
#include <string.h>

uint32_t hd_data_address(const struct hd_run *run) {
    uint32_t first = run->claims[HD_CLAIM_CODE].address + (uint32_t)run->footprint.data_offset;
    const struct hd_launch *launch = run->launch;
    return launch->kernel->data.count ? hd_round_up(first, launch->binary->data_alignment) : first;
}

/* Neither promise is safe alone: a kernel may cast const away, and programs write buffers that they
 * created read-only. So a buffer counts as only read if both the kernel and the host say so. */
static bool is_only_read(const struct hd_launch *launch, size_t index) {
    const struct hd_binary_argument *declared = hd_declared_argument(launch, index);
    return launch->arguments[index].read_only &&
           (declared->kind == HD_ARGUMENT_CONSTANT || declared->qualifiers & HD_QUALIFIER_CONST ||
            declared->access == HD_ACCESS_READ_ONLY);
}

uint32_t hd_marks_address(const struct hd_run *run) {
    return run->claims[HD_CLAIM_SHADOW].address + (uint32_t)run->footprint.shadow;
}

static bool claim_memory(struct hd_run *run) {
    const struct hd_launch *launch = run->launch;
    uint64_t variant = 9 * (launch->kernel - launch->binary->kernels) + 3 * launch->shape.order[0] +
                       launch->shape.order[1];
    uint64_t key = (launch->binary->hash + 2 * variant) | 1;
    run->claims[HD_CLAIM_CODE] = (struct hd_claim){.code_key = key, .size = run->footprint.code};
    run->claims[HD_CLAIM_BLOCK].size = run->footprint.block;
    run->claims[HD_CLAIM_STACKS].size =
        run->warps * hd_warp_stack_bytes(&run->device->config, launch);
    run->claims[HD_CLAIM_SHADOW].size = run->footprint.shadow;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        struct hd_buffer_object *bo = launch->arguments[i].bo;
        if (bo)
            run->claims[HD_CLAIM_ARGUMENTS + i] = (struct hd_claim){
                .bo = bo, .size = hd_bo_size(bo), .only_read = is_only_read(launch, i)};
    }
    uint64_t spare = hd_spare_bytes(&run->device->config, launch) -
                     hd_claimed_bytes(run->claims[HD_CLAIM_STACKS].size);
    run->claims[HD_CLAIM_SHADOW].size += hd_choose_marks(launch, spare);
    return hd_claim_memory(run->device, run->claims,
                           HD_CLAIM_ARGUMENTS + launch->kernel->arguments.count, run->error);
}

static bool load_code(struct hd_run *run) {
    const struct hd_binary *binary = run->launch->binary;
    const struct hd_binary_kernel *kernel = run->launch->kernel;
    if (run->claims[HD_CLAIM_CODE].was_resident)
        return true;
    size_t size = hd_round_up(run->footprint.code, 4);
    uint8_t *image = calloc(size, 1);
    if (!image)
        return HD_NO_MEMORY(run->error);
    uint8_t *data = image + (hd_data_address(run) - run->claims[HD_CLAIM_CODE].address);
    memcpy(image, binary->code + kernel->code.first, kernel->code.count);
    hd_reorder_ids(&run->launch->shape, image, kernel->code.count);
    memcpy(data, binary->data + kernel->data.first, kernel->data.count);
    for (size_t i = 0; i < kernel->relocations.count; i++) {
        uint8_t *place = data + binary->relocations[kernel->relocations.first + i];
        uint32_t word;
        memcpy(&word, place, sizeof word);
        word += hd_data_address(run);
        memcpy(place, &word, sizeof word);
    }
    bool stored = hd_link_store(run->device->link, run->claims[HD_CLAIM_CODE].address, image, size,
                                run->error);
    free(image);
    return stored;
}

/* A sub-buffer has only its own part of the buffer object, and the padding if it reaches the end.
 */
static void narrow_to_argument(struct hd_region *region,
                               const struct hd_launch_argument *argument) {
    if (!argument->bo || argument->image)
        return;
    bool is_last = argument->number + argument->size == hd_bo_size(argument->bo);
    region->address += argument->number;
    region->size = is_last ? region->size - argument->number : hd_claimed_bytes(argument->size);
}

static uint32_t local_pointer(const struct hd_launch *launch, size_t index) {
    return HD_WINDOW_LOCAL + hd_local_bytes(launch, index + 1) - launch->arguments[index].number;
}

static bool map_memory(struct hd_run *run) {
    const struct hd_launch *launch = run->launch;
    size_t count = HD_CLAIM_ARGUMENTS + launch->kernel->arguments.count;
    struct hd_region *regions = run->regions;
    for (size_t i = 0; i < count; i++) {
        const struct hd_claim *claim = &run->claims[i];
        regions[i] = (struct hd_region){.address = claim->address,
                                        .size = claim->room,
                                        .writable = !claim->only_read,
                                        .serial = claim->serial};
        if (i >= HD_CLAIM_ARGUMENTS)
            narrow_to_argument(&regions[i], &launch->arguments[i - HD_CLAIM_ARGUMENTS]);
    }
    /* The loaded code holds pointers to its data, and stacks have a window of their own. */
    regions[HD_CLAIM_CODE].pinned = true;
    regions[HD_CLAIM_CODE].writable = false;
    regions[HD_CLAIM_STACKS].size = 0;
    if (!hd_map_regions(run->device, regions, count, run->error))
        return false;

    run->placement.block = regions[HD_CLAIM_BLOCK].pointer;
    run->placement.data = hd_data_address(run);
    run->placement.shadow = regions[HD_CLAIM_SHADOW].pointer;
    run->placement.stacks = run->claims[HD_CLAIM_STACKS].address;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_launch_argument *argument = &launch->arguments[i];
        uint32_t *word = &run->placement.arguments[i];
        if (hd_declared_argument(launch, i)->kind == HD_ARGUMENT_LOCAL)
            *word = local_pointer(launch, i);
        else if (argument->bo && !argument->image)
            *word = regions[HD_CLAIM_ARGUMENTS + i].pointer;
        else
            *word = regions[HD_CLAIM_ARGUMENTS + i].pointer + argument->number;
    }
    return true;
}

bool hd_place_launch(struct hd_run *run) {
    return claim_memory(run) && load_code(run) && map_memory(run);
}

void hd_place_nominally(struct hd_run *run) {
    const struct hd_launch_argument *arguments = run->launch->arguments;
    uint32_t *words = run->placement.arguments;
    run->claims[HD_CLAIM_CODE].address = HD_WINDOW_FIRST_MAPPED;
    run->placement.block = HD_WINDOW_FIRST_MAPPED + hd_claimed_bytes(run->footprint.code);
    uint32_t next = run->placement.block + hd_claimed_bytes(run->footprint.block);
    for (size_t i = 0; i < run->launch->kernel->arguments.count; i++) {
        size_t first = 0;
        while (arguments[first].bo != arguments[i].bo)
            first++;
        words[i] = arguments[i].number;
        if (hd_declared_argument(run->launch, i)->kind == HD_ARGUMENT_LOCAL) {
            words[i] = local_pointer(run->launch, i);
        } else if (arguments[i].bo && first < i) {
            words[i] += words[first] - arguments[first].number;
        } else if (arguments[i].bo) {
            words[i] += next;
            next += hd_claimed_bytes(hd_bo_size(arguments[i].bo));
        }
    }
}
