#include "host/driver/report/report.h"
#include "host/driver/shape/loop.h"

#include "host/base/numbers.h"
#include "host/base/text.h"
#include "hw/abi/check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTED_BYTES = 240 };

struct hd_work_item hd_resident_item(struct hd_device *device, const struct hd_launch *launch,
                                     uint32_t place) {
    const struct hd_shape *shape = &launch->shape;
    uint32_t slot_items = hd_shape_warps(&device->config, shape) * device->config.lanes;
    uint32_t slot_word = HD_BANK_WORDS + HD_BANK_GROUP_WORDS * (place / slot_items);
    struct hd_work_item item = {0};
    struct hd_error ignored;
    item.known = hd_link_read(device->link, HD_CONTROL_BANK + 4 * (slot_word + HD_BANK_GROUP_ID),
                              item.group, 3, &ignored);
    /* From the core's group to the program's. A lane that the guard has yet to end stands for the
     * nearest work-item. */
    uint32_t ids[3];
    hd_shape_ids(shape, place % slot_items, ids);
    if (shape->loops && item.known)
        item.known = hd_read_loop_position(device, launch, ids[0], &ids[0]);
    for (int d = 2; d >= 0; d--) {
        uint32_t id = hd_min(item.group[d] * shape->group[d] + ids[d], launch->global[d] - 1);
        item.group[d] = id / launch->local[d];
        item.index = item.index * launch->local[d] + id % launch->local[d];
    }
    return item;
}

void hd_item_id(const struct hd_launch *launch, struct hd_work_item item, uint32_t id[3]) {
    for (int d = 0; d < 3; d++) {
        id[d] =
            launch->offset[d] + item.group[d] * launch->local[d] + item.index % launch->local[d];
        item.index /= launch->local[d];
    }
}

void hd_append_item(struct hd_error *error, const struct hd_launch *launch,
                    struct hd_work_item item) {
    uint32_t id[3];
    hd_item_id(launch, item, id);
    if (item.known)
        hd_error_append(error, "work-item (%u,%u,%u), group (%u,%u,%u)", id[0], id[1], id[2],
                        item.group[0], item.group[1], item.group[2]);
    else
        hd_error_append(error, "a work-item that the device did not name");
}

void hd_append_faulting_item(struct hd_error *error, const struct hd_launch *launch,
                             struct hd_work_item item) {
    hd_error_append(error, "\n  kernel %.100s, ", hd_kernel_name(launch));
    hd_append_item(error, launch, item);
}

char *hd_source_text(const struct hd_binary *binary, uint32_t file) {
    const char *path = hd_binary_string(binary, file);
    struct hd_bytes included;
    if (strcmp(path, HD_SOURCE_NAME) == 0)
        return strdup(binary->source);
    return hd_read_file(path, &included) ? (char *)included.data : NULL;
}

static void quote_line(const char *text, uint32_t line, struct hd_error *error) {
    for (text = hd_past_byte_order_mark(text); *text && line > 1; line--)
        text = hd_next_line(text);
    text += strspn(text, " \t");
    size_t length = hd_line_length(text), shown = hd_min(length, MAX_QUOTED_BYTES);
    while (shown && (text[shown] & 0xc0) == 0x80) /* Inside a character of UTF-8 */
        shown--;
    if (length)
        hd_error_append(error, "\n      %.*s%s", (int)shown, text, shown < length ? "..." : "");
}

void hd_append_line(struct hd_error *error, const struct hd_binary *binary, uint32_t file,
                    uint32_t line, uint32_t column) {
    hd_error_append(error, "\n  at %s:%u:%u", hd_binary_string(binary, file), line, column);
    char *text = hd_source_text(binary, file);
    if (text)
        quote_line(text, line, error);
    free(text);
}

const struct hd_binary_line *hd_line_at(const struct hd_launch *launch, uint32_t pc) {
    const struct hd_binary_line *rows = launch->binary->lines + launch->kernel->lines.first,
                                *row = NULL;
    for (size_t i = 0; i < launch->kernel->lines.count && rows[i].pc <= pc; i++)
        row = &rows[i];
    return pc < launch->kernel->code.count ? row : NULL;
}

void hd_append_pc(struct hd_error *error, const struct hd_launch *launch, uint32_t pc) {
    const struct hd_binary_line *row = hd_line_at(launch, pc);
    if (row && row->line) {
        hd_append_line(error, launch->binary, row->file, row->line, row->column);
        return;
    }
    hd_error_append(error, "\n  at code offset 0x%x", pc);
    if (row && row->function)
        hd_error_append(error, ", in %s", hd_binary_string(launch->binary, row->function));
}

void hd_append_object(struct hd_error *error, const char *name, const char *space, uint64_t size) {
    hd_error_append(error, "`%.100s` (%s, %" PRIu64 " bytes)", name, space, size);
}

void hd_append_argument(struct hd_error *error, const struct hd_launch *launch, size_t index) {
    static const char *const spaces[] = {
        [HD_ARGUMENT_VALUE] = "private",     [HD_ARGUMENT_GLOBAL] = "global",
        [HD_ARGUMENT_CONSTANT] = "constant", [HD_ARGUMENT_LOCAL] = "local",
        [HD_ARGUMENT_IMAGE] = "image",       [HD_ARGUMENT_SAMPLER] = "sampler"};
    const struct hd_binary_argument *declared = hd_declared_argument(launch, index);
    const struct hd_launch_argument *given = &launch->arguments[index];
    hd_append_object(error, hd_binary_string(launch->binary, declared->name),
                     spaces[declared->kind],
                     declared->kind == HD_ARGUMENT_LOCAL ? given->number : given->size);
}

const char *hd_access_name(uint32_t kind) {
    return kind == HD_CHECK_READ ? "read" : kind == HD_CHECK_WRITE ? "write" : "atomic operation";
}

void hd_append_conflicting_access(struct hd_error *error, const struct hd_launch *launch,
                                  uint32_t kind, struct hd_work_item item) {
    hd_error_append(error, "\n  no barrier orders it with the %s of ", hd_access_name(kind));
    hd_append_item(error, launch, item);
}
