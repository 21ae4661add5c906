/* The parts of a report about a kernel. Each function appends to the error's text. */
#ifndef HEDDLE_DRIVER_REPORT_REPORT_H
#define HEDDLE_DRIVER_REPORT_REPORT_H

#include "host/driver/launch/launch.h"

struct hd_work_item {
    bool known;
    uint32_t group[3];
    uint32_t index; /* In its group, x first */
};

/* The work-item that was in a place, warp * lanes + lane, when the launch ended. */
struct hd_work_item hd_resident_item(struct hd_device *device, const struct hd_launch *launch,
                                     uint32_t place);

void hd_item_id(const struct hd_launch *launch, struct hd_work_item item, uint32_t id[3]);

/* "work-item (15,0,0), group (0,0,0)" */
void hd_append_item(struct hd_error *error, const struct hd_launch *launch,
                    struct hd_work_item item);

/* A new line with the kernel's name and the work-item. */
void hd_append_faulting_item(struct hd_error *error, const struct hd_launch *launch,
                             struct hd_work_item item);

/* New lines with the place in the source, and its text. `file` is a string of the binary. */
void hd_append_line(struct hd_error *error, const struct hd_binary *binary, uint32_t file,
                    uint32_t line, uint32_t column);
void hd_append_pc(struct hd_error *error, const struct hd_launch *launch, uint32_t pc);

/* The text of a file in the line table, or NULL if it is gone. The caller frees it. */
char *hd_source_text(const struct hd_binary *binary, uint32_t file);

/* NULL if the line table has no row for the pc. */
const struct hd_binary_line *hd_line_at(const struct hd_launch *launch, uint32_t pc);

/* "`data` (global, 256 bytes)" */
void hd_append_object(struct hd_error *error, const char *name, const char *space, uint64_t size);
void hd_append_argument(struct hd_error *error, const struct hd_launch *launch, size_t index);

/* "read", "write" or "atomic operation", for a kind of hw/abi/check.h. */
const char *hd_access_name(uint32_t kind);

/* A new line with the other side of a race. */
void hd_append_conflicting_access(struct hd_error *error, const struct hd_launch *launch,
                                  uint32_t kind, struct hd_work_item item);

#endif
