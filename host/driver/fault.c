/* The report of a fault: its kind, the work-item and the line of source. */
#include "host/base/numbers.h"
#include "host/driver/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTED_BYTES = 240 };

/* What the instruction at `pc` does to memory. */
static const char *access_at(const struct hd_launch *launch, uint32_t pc) {
    uint32_t word;
    if (!hd_within(pc, sizeof word, launch->kernel->code.count))
        return "jump";
    memcpy(&word, launch->binary->code + launch->kernel->code.first + pc, sizeof word);
    switch (HD_FIELD(word, OPCODE)) {
    case HD_OP_LDB:
    case HD_OP_LDBU:
        return "1-byte read";
    case HD_OP_LDH:
    case HD_OP_LDHU:
        return "2-byte read";
    case HD_OP_LDW:
    case HD_OP_LDX:
        return "4-byte read";
    case HD_OP_STB:
        return "1-byte write";
    case HD_OP_STH:
        return "2-byte write";
    case HD_OP_STW:
    case HD_OP_STX:
        return "4-byte write";
    case HD_OP_ATOM_ADD:
    case HD_OP_ATOM_CAS:
        return "4-byte atomic operation";
    default:
        return "jump";
    }
}

static void describe_window(const struct hd_device *device, const struct hd_launch *launch,
                            uint32_t address, struct hd_error *error) {
    uint32_t offset = address % HD_WINDOW_LOCAL;
    if (address - offset == HD_WINDOW_GLOBAL)
        hd_error_append(error, ", past the %u bytes of global memory", device->config.memory_bytes);
    else if (address - offset == HD_WINDOW_LOCAL)
        hd_error_append(error, ", byte %u of %" PRIu64 " bytes of local memory", offset,
                        hd_local_bytes(launch, launch->kernel->arguments.count));
    else if (address - offset == HD_WINDOW_PRIVATE)
        hd_error_append(error, ", byte %u of %u bytes of private memory", offset,
                        launch->kernel->private_bytes);
}

static void describe_kind(const struct hd_device *device, const struct hd_launch *launch,
                          const uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    uint32_t value = status[HD_STATUS_FAULT_VALUE];
    const char *access = access_at(launch, status[HD_STATUS_FAULT_PC]);
    switch (hd_status_fault(status)) {
    case HD_FAULT_NULL:
        hd_error_format(error, "null pointer: %s at 0x%x", access, value);
        break;
    case HD_FAULT_UNMAPPED:
        hd_error_format(error, "unmapped address: %s at 0x%x", access, value);
        describe_window(device, launch, value, error);
        break;
    case HD_FAULT_MISALIGNED:
        hd_error_format(error, "misaligned: %s at 0x%x", access, value);
        break;
    case HD_FAULT_ILLEGAL:
        hd_error_format(error, "illegal instruction: %s has none like that at code offset 0x%x",
                        device->config.name, status[HD_STATUS_FAULT_PC]);
        break;
    case HD_FAULT_BARRIER:
        hd_error_format(error, "barrier divergence: not all work-items of the group reached this "
                               "barrier");
        break;
    case HD_FAULT_WATCHDOG:
        hd_error_format(error,
                        "watchdog: still running after %" PRIu64
                        " cycles, the limit that HEDDLE_WATCHDOG_MS sets",
                        hd_status_cycles(status));
        break;
    case HD_FAULT_ABORT:
        hd_error_format(error, "abort: the host stopped the kernel");
        break;
    case HD_FAULT_TRAP:
        hd_error_format(error, "trap: the kernel stopped itself with code %u", value);
        break;
    default:
        hd_error_format(error, "unknown fault %u", hd_status_fault(status));
    }
}

static void describe_item(struct hd_device *device, const struct hd_launch *launch, uint32_t item,
                          struct hd_error *error) {
    uint32_t slot_items =
        hd_group_warps(&device->config, hd_group_size(launch)) * device->config.lanes;
    uint32_t slot_word = HD_BANK_WORDS + HD_BANK_GROUP_WORDS * (item / slot_items);
    uint32_t group[3], id[3], rest = item % slot_items;
    struct hd_error ignored;
    hd_error_append(error, "\n  kernel %.200s", hd_kernel_name(launch));
    if (!hd_link_read(device->link, HD_CONTROL_BANK + 4 * (slot_word + HD_BANK_GROUP_ID), group, 3,
                      &ignored))
        return;
    for (int d = 0; d < 3; d++) {
        id[d] = launch->offset[d] + group[d] * launch->local[d] + rest % launch->local[d];
        rest /= launch->local[d];
    }
    hd_error_append(error, ", work-item (%u,%u,%u), group (%u,%u,%u)", id[0], id[1], id[2],
                    group[0], group[1], group[2]);
}

/* Lines end as they do for Clang: at LF, CR or CRLF. */
static void quote_line(const char *text, uint32_t line, struct hd_error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    for (; *text && line > 1; line--) {
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
    text += strspn(text, " \t");
    size_t length = strcspn(text, "\r\n");
    if (length)
        hd_error_append(error, "\n      %.*s%s", (int)hd_min(length, MAX_QUOTED_BYTES), text,
                        length > MAX_QUOTED_BYTES ? "..." : "");
}

static void describe_place(const struct hd_launch *launch, uint32_t pc, struct hd_error *error) {
    const struct hd_binary *binary = launch->binary;
    const struct hd_binary_line *rows = binary->lines + launch->kernel->lines.first, *row = NULL;
    for (size_t i = 0; i < launch->kernel->lines.count && rows[i].pc <= pc; i++)
        row = &rows[i];
    if (!row || !row->line || pc >= launch->kernel->code.count) {
        hd_error_append(error, "\n  at code offset 0x%x", pc);
        if (row && row->function && pc < launch->kernel->code.count)
            hd_error_append(error, ", in %s", hd_binary_string(binary, row->function));
        return;
    }
    const char *file = hd_binary_string(binary, row->file);
    hd_error_append(error, "\n  at %s:%u:%u", file, row->line, row->column);
    struct hd_bytes included = {0};
    if (strcmp(file, HD_SOURCE_NAME) == 0)
        quote_line(binary->source, row->line, error);
    else if (hd_read_file(file, &included))
        quote_line((const char *)included.data, row->line, error);
    free(included.data);
}

void hd_describe_fault(struct hd_device *device, const struct hd_launch *launch,
                       const uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    describe_kind(device, launch, status, error);
    describe_item(device, launch, status[HD_STATUS_FAULT_ITEM], error);
    describe_place(launch, status[HD_STATUS_FAULT_PC], error);
}
