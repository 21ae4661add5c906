/* The report of a fault that the hardware found: its kind, the work-item and the line of source. */
#include "host/driver/report/report.h"

#include <inttypes.h>

/* What the instruction at `pc` does to memory. */
static const char *access_at(const struct hd_launch *launch, uint32_t pc) {
    switch (HD_FIELD(hd_word_at(launch, pc), OPCODE)) {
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

/* The buffer that a pointer came from is the nearest in its segment or the one above.
 * Returns its index among the arguments, or their count. */
static size_t origin_of(const struct hd_launch *launch, const struct hd_placement *placement,
                        uint32_t pointer) {
    size_t count = launch->kernel->arguments.count, nearest = count;
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        uint32_t first = placement->arguments[i], last = first + launch->arguments[i].size - 1;
        uint32_t distance = pointer < first ? first - pointer : pointer > last ? pointer - last : 0;
        if (launch->arguments[i].bo && distance < least &&
            pointer / HD_SEGMENT_BYTES + 1 >= first / HD_SEGMENT_BYTES &&
            pointer / HD_SEGMENT_BYTES <= last / HD_SEGMENT_BYTES) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

static void describe_stray_store(const struct hd_launch *launch,
                                 const struct hd_placement *placement, const char *access,
                                 uint32_t pointer, struct hd_error *error) {
    size_t index = origin_of(launch, placement, pointer);
    if (index == launch->kernel->arguments.count) {
        hd_error_format(error, "out of bounds: %s at 0x%x, in no buffer of this launch", access,
                        pointer);
        return;
    }
    uint32_t offset = pointer - placement->arguments[index];
    hd_error_format(error, "%s: %s at byte %d of ",
                    offset < launch->arguments[index].size ? "read-only memory" : "out of bounds",
                    access, (int32_t)offset);
    hd_append_argument(error, launch, index);
}

static void describe_kind(const struct hd_device *device, const struct hd_launch *launch,
                          const struct hd_placement *placement,
                          const uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    uint32_t value = status[HD_STATUS_FAULT_VALUE];
    const char *access = access_at(launch, status[HD_STATUS_FAULT_PC]);
    switch (hd_status_fault(status)) {
    case HD_FAULT_NULL:
        hd_error_format(error, "null pointer: %s at 0x%x", access, value);
        break;
    case HD_FAULT_UNMAPPED:
        if (value == HD_SUB_GROUP_FAULT) {
            hd_error_format(error, "barrier divergence: not all work-items of the sub-group "
                                   "reached this sub-group function");
            break;
        }
        hd_error_format(error, "unmapped address: %s at 0x%x", access, value);
        describe_window(device, launch, value, error);
        break;
    case HD_FAULT_BOUNDS:
        describe_stray_store(launch, placement, access, value, error);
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

void hd_describe_fault(struct hd_device *device, const struct hd_launch *launch,
                       const struct hd_placement *placement, const uint32_t status[HD_STATUS_WORDS],
                       struct hd_error *error) {
    describe_kind(device, launch, placement, status, error);
    hd_append_faulting_item(error, launch,
                            hd_resident_item(device, launch, status[HD_STATUS_FAULT_ITEM]));
    hd_append_pc(error, launch, status[HD_STATUS_FAULT_PC]);
}
