#include "host/backend/link/control.h"

bool hd_halt_core(struct hd_link *link, uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    if (!hd_write_launch_word(link, HD_LAUNCH_COMMAND, HD_COMMAND_HALT, error) ||
        !hd_link_wait(link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
        return false;
    return !hd_status_running(status) ||
           HD_ERROR(error, "the core does not stop its launch; load its bitstream again, or undo "
                           "the last change to rtl/core/control");
}

bool hd_stop_launch(struct hd_link *link, struct hd_error *error) {
    /* Longer than the largest cache takes to be written back, when each wait times out. */
    enum { MAX_WAITS = 8 };
    uint32_t status[HD_STATUS_WORDS];
    if (!hd_write_launch_word(link, HD_LAUNCH_COMMAND, HD_COMMAND_ABORT, error))
        return false;
    for (int waits = 0; waits < MAX_WAITS; waits++) {
        if (!hd_link_wait(link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
            return false;
        if (!hd_status_running(status))
            return true;
        /* A full printf ring would end each wait at once. */
        if (!hd_write_launch_word(link, HD_LAUNCH_PRINTF_TAIL, status[HD_STATUS_PRINTF_HEAD],
                                  error))
            return false;
    }
    return hd_halt_core(link, status, error);
}
