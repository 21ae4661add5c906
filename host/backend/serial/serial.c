/* serial:TTY is a board on any serial port. Its address is the port's path. */
#include "host/backend/board.h"
#include "host/base/paths.h"

static bool find(struct hd_search *search, void **state, const char *name, const char *tty) {
    (void)state;
    if (!tty || !*tty)
        return false;
    struct hd_found found = {.endpoint.backend = &hd_serial_backend};
    struct hd_error error = {0};
    hd_set_absolute_path(found.endpoint.address, tty);
    bool usable =
        hd_identify_board(hd_serial_open(found.endpoint.address, &error), NULL, &found, &error);
    hd_report_device(search, name, &found, usable ? NULL : &error);
    return true;
}

static struct hd_link *open_board(const struct hd_endpoint *endpoint,
                                  const struct hd_config *config, struct hd_error *error) {
    return hd_take_board(hd_serial_open(endpoint->address, error), NULL, config, error);
}

const struct hd_backend hd_serial_backend = {
    .name = "serial",
    .timed = true,
    .find = find,
    .open = open_board,
};
