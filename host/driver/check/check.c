#include "host/driver/check/check.h"

#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/driver/check/marks.h"
#include "hw/abi/check.h"

static uint64_t cell_bytes(const struct hd_launch *launch) {
    return hd_divide_up(hd_local_bytes(launch, launch->kernel->arguments.count),
                        hd_kernel_checks(launch)->granule) *
           sizeof(struct hd_check_cell);
}

uint64_t hd_local_shadow_bytes(const struct hd_launch *launch) {
    const struct hd_binary_checks *checks = hd_kernel_checks(launch);
    if (!checks || !checks->granule)
        return 0;
    return cell_bytes(launch) +
           hd_divide_up(hd_local_bytes(launch, launch->kernel->arguments.count),
                        HD_MARKS_PER_WORD) *
               sizeof(uint32_t);
}

static struct hd_check_object object_of(const struct hd_launch *launch,
                                        const struct hd_placement *placement, size_t index) {
    const struct hd_launch_argument *given = &launch->arguments[index];
    uint32_t kind = hd_declared_argument(launch, index)->kind;
    uint32_t size = kind == HD_ARGUMENT_LOCAL ? given->number : given->size;
    bool may_read = !given->write_only && given->mapped != HD_MAPPED_FOR_WRITING;
    bool may_write = !given->read_only && !given->mapped && kind != HD_ARGUMENT_CONSTANT;
    return (struct hd_check_object){
        .number = index,
        .readable = may_read ? size : 0,
        .writable = may_write ? size : 0,
        .address = placement->arguments[index],
        .marks = hd_marks_pointer(given, placement->shadow + hd_local_shadow_bytes(launch))};
}

void hd_write_check_header(uint8_t *block, const struct hd_launch *launch,
                           const struct hd_placement *placement) {
    uint32_t granule = hd_kernel_checks(launch)->granule;
    struct hd_check_header header = {
        .shadow = placement->shadow,
        .granule_shift = granule ? __builtin_ctz(granule) : 0,
        .local_bytes = hd_local_bytes(launch, launch->kernel->arguments.count),
        .local_marks = granule ? placement->shadow + cell_bytes(launch) : 0,
        .frame_bytes = launch->kernel->private_bytes / HD_CHECK_PRIVATE_UNIT * HD_MARKS_PER_WORD,
        .finds_races = hd_finding_races(),
        .arguments = launch->kernel->arguments.count};
    memcpy(block, &header, sizeof header);
    for (size_t i = 0; i < header.arguments; i++) {
        struct hd_check_object object = object_of(launch, placement, i);
        memcpy(block + sizeof header + i * sizeof object, &object, sizeof object);
    }
}
