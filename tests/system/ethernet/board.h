/* The emulator's first board, through the driver's own link. */
#ifndef HEDDLE_TESTS_ETHERNET_BOARD_H
#define HEDDLE_TESTS_ETHERNET_BOARD_H

#include "host/backend/search.h"
#include "tests/system/usb/emulator.h"

#include <net/if.h>

static struct hd_error error;

#define MUST(call) REQUIRE(call, "%s", error.text)

static inline void keep_board(const char *name, const struct hd_found *found,
                              const struct hd_error *problem, void *kept) {
    REQUIRE(!problem, "%s: %s", name, problem->text);
    *(struct hd_found *)kept = *found;
}

static inline unsigned board_interface(void) {
    char name[IF_NAMESIZE];
    snprintf(name, sizeof name, HD_EMULATOR_INTERFACE, 0);
    return if_nametoindex(name);
}

/* `setting` is HEDDLE_ETHERNET. */
static inline struct hd_link *take_board(const char *setting) {
    static struct hd_found found;
    board_counts(); /* Ends a test that is not under the emulator, before it finds a real board. */
    if (!found.endpoint.backend)
        REQUIRE(hd_search_devices("usb", keep_board, &found), "there is no board");
    hd_set(HD_SETTING_ETHERNET, setting);
    struct hd_link *link = hd_open_endpoint(&found.endpoint, &found.config, &error);
    MUST(link);
    return link;
}

#endif
