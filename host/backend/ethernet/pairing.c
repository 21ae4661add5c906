/* The board gets an IPv6 link-local address. Every interface of the host has one of those, even on
 * a bare cable, and a random one clashes with nothing. So all that is left to find out is which
 * interface the board is on. */
#include "host/backend/ethernet/ethernet.h"

#include "host/backend/ethernet/datagrams.h"
#include "host/base/settings.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

/* The search is timed in round trips of the serial line, of a millisecond or two each. That is a
 * clock in the board's own time, however slowly the board is simulated. */
enum { SEARCH_TRIPS = 32, TRIPS_PER_CALL = 8 };

_Static_assert(HD_PAIRING_TOKEN == HD_PAIRING_KEY + HD_KEY_BYTES / 4, "one call fills both");
_Static_assert(HD_INTERFACE_BYTES == IF_NAMESIZE, "an interface's name fits");

static uint32_t address_of(uint32_t word) {
    return HD_CONTROL_PAIRING + 4 * word;
}

bool hd_unpair(struct hd_link *link, struct hd_error *error) {
    return hd_link_write_frames(link, address_of(HD_PAIRING_STATE), &(uint32_t){0}, 1, error);
}

static bool read_state(struct hd_link *link, uint32_t *state, struct hd_error *error) {
    return hd_link_read(link, address_of(HD_PAIRING_STATE), state, 1, error);
}

static bool fill_at_random(uint32_t *words, size_t size, struct hd_error *error) {
    return getentropy(words, size) == 0 || HD_ERROR(error, "the host has no random numbers");
}

static bool give_fresh_key(struct hd_link *link, struct hd_pairing *pairing,
                           struct hd_error *error) {
    uint32_t state;
    pairing->words[HD_PAIRING_STATE] = HD_PAIRING_ON;
    return fill_at_random(pairing->words + HD_PAIRING_KEY, (size_t)2 * HD_KEY_BYTES, error) &&
           hd_link_write(link, address_of(0), pairing->words, HD_PAIRING_WORDS, error) &&
           read_state(link, &state, error);
}

/* A board keeps its address, so that many short programs do not fill the switches' tables. */
static bool choose_address(struct hd_pairing *pairing, struct hd_error *error) {
    uint32_t *words = pairing->words + HD_PAIRING_ADDRESS;
    if (!words[0] && !words[1] && !fill_at_random(words, 2 * sizeof *words, error))
        return false;
    pairing->board = (struct sockaddr_in6){.sin6_family = AF_INET6,
                                           .sin6_port = htons(HD_DATAGRAM_PORT),
                                           .sin6_addr.s6_addr = {0xfe, 0x80}};
    memcpy(pairing->board.sin6_addr.s6_addr + 8, words, 2 * sizeof *words);
    return true;
}

/* ---- The search ---- */

/* Returns the interface's index if the board may be there, else 0. `wanted` may be NULL. */
static uint32_t scope_of(const struct ifaddrs *entry, const char *wanted) {
    enum { NEEDED = IFF_UP | IFF_RUNNING | IFF_MULTICAST, BARRED = IFF_LOOPBACK | IFF_POINTOPOINT };
    const struct sockaddr_in6 *own = (const struct sockaddr_in6 *)entry->ifa_addr;
    bool suits = own && own->sin6_family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&own->sin6_addr) &&
                 (entry->ifa_flags & (NEEDED | BARRED)) == NEEDED &&
                 (!wanted || strcmp(entry->ifa_name, wanted) == 0);
    return suits ? own->sin6_scope_id : 0;
}

/* Sends a read on each interface that suits, and returns whether there was one. */
static bool call_board(int caller, const struct hd_pairing *pairing) {
    struct hd_datagram request;
    size_t size = hd_address_datagram(&request, pairing, HD_LINK_READ, HD_CONTROL_IDENTITY, 1);
    struct ifaddrs *entries;
    if (getifaddrs(&entries) != 0)
        return false;
    char *wanted = hd_setting_choice(HD_SETTING_ETHERNET);
    bool called = false;
    for (const struct ifaddrs *entry = entries; entry; entry = entry->ifa_next) {
        struct sockaddr_in6 board = pairing->board;
        if (!(board.sin6_scope_id = scope_of(entry, wanted)))
            continue;
        sendto(caller, &request, size, MSG_DONTWAIT, (struct sockaddr *)&board, sizeof board);
        called = true;
    }
    free(wanted);
    freeifaddrs(entries);
    return called;
}

/* Only the board knows the token, so no other host can pass for it. */
static uint32_t scope_of_answer(int caller, const struct hd_pairing *pairing) {
    enum { MAX_STRAYS = 16 };
    for (int n = 0; n < MAX_STRAYS; n++) {
        struct hd_datagram reply;
        struct sockaddr_in6 sender = {0};
        ssize_t size = recvfrom(caller, &reply, sizeof reply, MSG_DONTWAIT,
                                (struct sockaddr *)&sender, &(socklen_t){sizeof sender});
        if (size < 0 || hd_is_reply(&reply, size, pairing))
            return sender.sin6_scope_id;
    }
    return 0;
}

static int open_socket(void) {
    return socket(AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
}

/* Sets the board's scope, or else says in the link's health why not. */
static bool search(struct hd_link *link, struct hd_pairing *pairing, struct hd_error *error) {
    struct hd_ethernet_health *health = hd_link_ethernet(link);
    int caller = open_socket();
    bool fine = true;
    health->state = HD_ETHERNET_NO_INTERFACE;
    for (int trip = 0; fine && trip < SEARCH_TRIPS && !pairing->board.sin6_scope_id; trip++) {
        if (trip % TRIPS_PER_CALL == 0 && (caller < 0 || !call_board(caller, pairing)))
            break;
        uint32_t state;
        health->state = HD_ETHERNET_NO_ANSWER;
        fine = read_state(link, &state, error);
        pairing->board.sin6_scope_id = scope_of_answer(caller, pairing);
    }
    if (caller >= 0)
        close(caller);
    return fine;
}

static int connect_to(const struct sockaddr_in6 *board, char interface[IF_NAMESIZE]) {
    int connected = if_indextoname(board->sin6_scope_id, interface) ? open_socket() : -1;
    if (connected < 0 || connect(connected, (const struct sockaddr *)board, sizeof *board) == 0)
        return connected;
    close(connected);
    return -1;
}

/* A board that is worth a search gets the state NO_ANSWER. */
static void note_state(struct hd_ethernet_health *health, uint32_t state) {
    health->megabits = state & HD_PAIRING_GIGABIT ? 1000 : 100;
    health->state = state >> HD_PAIRING_SLOTS_SHIFT < 2      ? HD_ETHERNET_ABSENT
                    : !hd_setting_is_on(HD_SETTING_ETHERNET) ? HD_ETHERNET_OFF
                    : !(state & HD_PAIRING_CABLE)            ? HD_ETHERNET_NO_CABLE
                                                             : HD_ETHERNET_NO_ANSWER;
}

bool hd_expect_ethernet(struct hd_link *link, uint32_t *megabits, struct hd_error *error) {
    struct hd_ethernet_health health;
    uint32_t state;
    if (!read_state(link, &state, error))
        return false;
    note_state(&health, state);
    *megabits = health.state == HD_ETHERNET_NO_ANSWER ? health.megabits : 0;
    return true;
}

static bool pair(struct hd_link *link, struct hd_error *error) {
    struct hd_ethernet_health *health = hd_link_ethernet(link);
    struct hd_pairing pairing = {0};
    if (!hd_link_read(link, address_of(0), pairing.words, HD_PAIRING_WORDS, error))
        return false;
    uint32_t state = pairing.words[HD_PAIRING_STATE], slots = state >> HD_PAIRING_SLOTS_SHIFT;
    note_state(health, state);
    if (health->state != HD_ETHERNET_NO_ANSWER)
        return true;
    if (!choose_address(&pairing, error) || !give_fresh_key(link, &pairing, error) ||
        !search(link, &pairing, error))
        return false;
    /* The search may have shown its key to every network of the host. */
    if (pairing.board.sin6_scope_id && !give_fresh_key(link, &pairing, error))
        return false;
    int connected =
        pairing.board.sin6_scope_id ? connect_to(&pairing.board, health->interface) : -1;
    if (connected < 0)
        return hd_unpair(link, error) && read_state(link, &state, error);
    /* One slot is left for the frames of other hosts. */
    return hd_use_datagrams(link, connected, &pairing, slots - 1, error);
}

bool hd_pair(struct hd_link *link, struct hd_error *error) {
    if (!pair(link, error))
        return false;
    char *wanted = hd_setting_choice(HD_SETTING_ETHERNET);
    if (wanted && hd_link_ethernet(link)->state != HD_ETHERNET_IN_USE)
        fprintf(stderr,
                "heddle: %s names `%s`, but the board does not answer there; see `heddle doctor`\n",
                hd_setting_name(HD_SETTING_ETHERNET), wanted);
    free(wanted);
    return true;
}
