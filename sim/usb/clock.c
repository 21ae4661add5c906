#include "sim/usb/clock.h"

#include <poll.h>

enum { STEP_US = 4, NAP_MS = 2, YIELD_US = 200 };

static GMutex lock;
static gint waiting;

void hd_lock_boards(void) {
    g_atomic_int_inc(&waiting);
    g_mutex_lock(&lock);
    g_atomic_int_add(&waiting, -1);
}

void hd_unlock_boards(void) {
    g_mutex_unlock(&lock);
}

static void *clock_board(void *data) {
    struct hd_line *line = data;
    for (;;) {
        /* A mutex alone would let this thread starve the others. */
        while (g_atomic_int_get(&waiting))
            g_usleep(YIELD_US);
        g_mutex_lock(&lock);
        bool is_awake = hd_line_serve_cable(line, STEP_US);
        g_mutex_unlock(&lock);
        if (!is_awake)
            poll(&(struct pollfd){line->cable->tap, POLLIN, 0}, 1, NAP_MS);
    }
    return NULL;
}

void hd_clock_by_itself(struct hd_line *line) {
    g_thread_unref(g_thread_new("board", clock_board, line));
}
