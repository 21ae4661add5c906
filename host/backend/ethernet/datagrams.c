/* Requests wait in a ring until they are known to have been executed. The board works in order, so
 * a reply shows that every request sent before its own has had its chance, and those still open
 * are sent again. A read blocks its caller, so no write ever follows one in the ring. */
#include "host/backend/ethernet/datagrams.h"

#include "host/backend/ethernet/ethernet.h"
#include "host/base/clock.h"
#include "host/base/numbers.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    RING_SIZE = 32,
    MAX_ATTEMPTS = 16,
    /* The time-out is a multiple of the quickest round trip, so it suits a simulated board too. */
    TIMED_TRIPS = 3,
    TRIPS_PER_TIMEOUT = 64,
    MIN_TIMEOUT_MS = 10,
    MAX_TIMEOUT_MS = 2000,
};

struct request {
    struct hd_datagram datagram;
    size_t size;
    void *destination; /* NULL for a write */
    bool done;
};

struct datagrams {
    struct hd_fast_path path;
    struct hd_link *link;
    struct hd_ethernet_health *health;
    struct hd_pairing pairing;
    int socket;
    pid_t owner;
    double timeout_ms;

    struct request ring[RING_SIZE];
    size_t retired, queued; /* Running counts */
    size_t window;
    uint32_t next_write, next_label;
    unsigned attempts; /* Times that the oldest request was sent again */
};

static uint32_t operation_of(const struct hd_datagram *datagram) {
    return datagram->header[HD_DATAGRAM_OPERATION] % (1U << HD_DATAGRAM_COUNT_SHIFT);
}

static size_t count_of(const struct hd_datagram *datagram) {
    return datagram->header[HD_DATAGRAM_OPERATION] >> HD_DATAGRAM_COUNT_SHIFT;
}

size_t hd_address_datagram(struct hd_datagram *request, const struct hd_pairing *pairing,
                           uint32_t operation, uint32_t address, size_t count) {
    memset(request->header, 0, sizeof request->header);
    memcpy(request->header + HD_DATAGRAM_KEY, pairing->words + HD_PAIRING_KEY, HD_KEY_BYTES);
    request->header[HD_DATAGRAM_OPERATION] = operation | (uint32_t)count << HD_DATAGRAM_COUNT_SHIFT;
    request->header[HD_DATAGRAM_ADDRESS] = address;
    return HD_DATAGRAM_HEADER_BYTES + (operation == HD_LINK_WRITE ? 4 * count : 0);
}

bool hd_is_reply(const struct hd_datagram *reply, ssize_t size, const struct hd_pairing *pairing) {
    return size >= HD_DATAGRAM_HEADER_BYTES &&
           !memcmp(reply->header + HD_DATAGRAM_KEY, pairing->words + HD_PAIRING_TOKEN,
                   HD_KEY_BYTES) &&
           (size_t)size == HD_DATAGRAM_HEADER_BYTES +
                               (operation_of(reply) == HD_LINK_WRITE ? 0 : 4 * count_of(reply));
}

/* ---- The ring ---- */

static struct request *request_at(struct datagrams *self, size_t position) {
    return &self->ring[position % RING_SIZE];
}

static bool is_before(uint32_t a, uint32_t b) {
    return (int32_t)(a - b) < 0;
}

/* A datagram that the host cannot send is as good as lost. */
static void transmit(struct datagrams *self, struct request *request) {
    request->datagram.header[HD_DATAGRAM_LABEL] = self->next_label++;
    send(self->socket, &request->datagram, request->size, MSG_DONTWAIT);
}

/* A wait that is sent again has waited enough. As a read, it also ends the one that the board
 * holds.
 */
static void retransmit(struct datagrams *self, struct request *request) {
    if (operation_of(&request->datagram) == HD_LINK_WAIT) {
        request->datagram.header[HD_DATAGRAM_OPERATION] ^= HD_LINK_WAIT ^ HD_LINK_READ;
    } else {
        self->health->retries++;
        self->attempts += request == request_at(self, self->retired);
    }
    transmit(self, request);
}

static void finish_writes(struct datagrams *self, uint32_t expected) {
    for (size_t position = self->retired; position < self->queued; position++) {
        struct request *request = request_at(self, position);
        request->done |= !request->destination &&
                         is_before(request->datagram.header[HD_DATAGRAM_SEQUENCE], expected);
    }
}

/* A read's sequence number is its position. Its words count only if no write was still missing. */
static void finish_read(struct datagrams *self, const struct hd_datagram *reply) {
    uint32_t age = reply->header[HD_DATAGRAM_SEQUENCE] - (uint32_t)self->retired;
    struct request *request = request_at(self, self->retired + age);
    if (operation_of(reply) == HD_LINK_WRITE || age >= self->queued - self->retired ||
        !request->destination || request->done || count_of(reply) != count_of(&request->datagram) ||
        reply->header[HD_DATAGRAM_EXPECTED] != self->next_write)
        return;
    memcpy(request->destination, reply->words, 4 * count_of(reply));
    request->done = true;
}

static void take_reply(struct datagrams *self, const struct hd_datagram *reply) {
    finish_writes(self, reply->header[HD_DATAGRAM_EXPECTED]);
    finish_read(self, reply);
    for (; self->retired < self->queued && request_at(self, self->retired)->done; self->retired++)
        self->attempts = 0;
    for (size_t position = self->retired; position < self->queued; position++) {
        struct request *request = request_at(self, position);
        if (!request->done && !is_before(reply->header[HD_DATAGRAM_LABEL],
                                         request->datagram.header[HD_DATAGRAM_LABEL]))
            retransmit(self, request);
    }
}

/* Returns false after the time-out. An application's timer may interrupt every call. */
static bool receive_reply(struct datagrams *self, struct hd_datagram *reply) {
    for (double end = hd_now_ms() + self->timeout_ms, left = self->timeout_ms; left > 0;
         left = end - hd_now_ms()) {
        poll(&(struct pollfd){self->socket, POLLIN, 0}, 1, (int)ceil(left));
        if (hd_is_reply(reply, recv(self->socket, reply, sizeof *reply, MSG_DONTWAIT),
                        &self->pairing))
            return true;
    }
    return false;
}

/* ---- The serial line ---- */

static bool by_serial_line(struct datagrams *self, uint32_t operation, uint32_t address,
                           const void *source, void *destination, size_t count,
                           struct hd_error *error) {
    return destination
               ? hd_link_fetch_frames(self->link, operation, address, destination, count, error)
               : hd_link_write_frames(self->link, address, source, count, error);
}

static bool read_pairing_word(struct datagrams *self, uint32_t index, uint32_t *word,
                              struct hd_error *error) {
    return by_serial_line(self, HD_LINK_READ, HD_CONTROL_PAIRING + 4 * index, NULL, word, 1, error);
}

/* Once the board has lost its key, no late datagram can take effect, and its count of writes says
 * exactly where to go on. */
static bool fall_back(struct datagrams *self, struct hd_error *error) {
    uint32_t expected;
    if (!hd_unpair(self->link, error) ||
        !read_pairing_word(self, HD_PAIRING_EXPECTED, &expected, error))
        return false;
    self->health->state = HD_ETHERNET_LOST;
    fprintf(stderr, "heddle: the board no longer answers on %s; going on over the serial line\n",
            self->health->interface);
    finish_writes(self, expected);
    for (; self->retired < self->queued; self->retired++) {
        const struct request *request = request_at(self, self->retired);
        if (!request->done &&
            !by_serial_line(self, HD_LINK_READ, request->datagram.header[HD_DATAGRAM_ADDRESS],
                            request->datagram.words, request->destination,
                            count_of(&request->datagram), error))
            return false;
    }
    return true;
}

/* The first silence may be one lost datagram. After another, the serial line tells whether the
 * board is still this program's, and still has its cable. */
static bool endure_silence(struct datagrams *self, struct hd_error *error) {
    uint32_t state = HD_PAIRING_CABLE;
    if (self->attempts && !read_pairing_word(self, HD_PAIRING_STATE, &state, error))
        return false;
    if (!(state & HD_PAIRING_CABLE))
        return fall_back(self, error);
    retransmit(self, request_at(self, self->retired));
    return true;
}

/* Works until at most `remaining` requests are open. A failure is the serial line's, which then
 * repeats it to every later caller. */
static bool drain(struct datagrams *self, size_t remaining, struct hd_error *error) {
    bool fine = true;
    while (fine && self->queued - self->retired > remaining) {
        struct hd_datagram reply;
        if (self->attempts > MAX_ATTEMPTS)
            fine = fall_back(self, error);
        else if (receive_reply(self, &reply))
            take_reply(self, &reply);
        else
            fine = endure_silence(self, error);
    }
    if (!fine)
        self->health->state = HD_ETHERNET_LOST;
    return fine;
}

/* ---- The fast path ---- */

static bool transfer(struct hd_fast_path *path, uint32_t operation, uint32_t address,
                     const void *source, void *destination, size_t count, struct hd_error *error) {
    struct datagrams *self = (struct datagrams *)path;
    if (self->owner != getpid())
        return HD_ERROR(error, HD_FORKED_MESSAGE);
    for (size_t done = 0; done < count; done += HD_DATAGRAM_MAX_WORDS) {
        const uint8_t *from = source ? (const uint8_t *)source + 4 * done : NULL;
        uint8_t *to = destination ? (uint8_t *)destination + 4 * done : NULL;
        uint32_t at = address + 4 * (uint32_t)done;
        if (!drain(self, self->window - 1, error))
            return false;
        if (self->health->state != HD_ETHERNET_IN_USE)
            return by_serial_line(self, operation, at, from, to, count - done, error);

        struct request *request = request_at(self, self->queued);
        size_t words = hd_min(count - done, HD_DATAGRAM_MAX_WORDS);
        request->size =
            hd_address_datagram(&request->datagram, &self->pairing, operation, at, words);
        request->datagram.header[HD_DATAGRAM_SEQUENCE] =
            from ? self->next_write++ : (uint32_t)self->queued;
        if (from)
            memcpy(request->datagram.words, from, 4 * words);
        request->destination = to;
        request->done = false;
        self->queued++;
        transmit(self, request);
    }
    return source || drain(self, 0, error);
}

static void close_datagrams(struct hd_fast_path *path) {
    struct datagrams *self = (struct datagrams *)path;
    close(self->socket);
    free(self);
}

static bool choose_timeout(struct datagrams *self, struct hd_error *error) {
    double quickest = INFINITY;
    for (int trip = 0; trip < TIMED_TRIPS; trip++) {
        uint32_t word;
        double start = hd_now_ms();
        if (!hd_link_read(self->link, HD_CONTROL_IDENTITY, &word, 1, error))
            return false;
        quickest = fmin(quickest, hd_now_ms() - start);
        self->timeout_ms = fmin(fmax(TRIPS_PER_TIMEOUT * quickest, MIN_TIMEOUT_MS), MAX_TIMEOUT_MS);
    }
    return true;
}

bool hd_use_datagrams(struct hd_link *link, int socket, const struct hd_pairing *pairing,
                      size_t window, struct hd_error *error) {
    struct datagrams *self = calloc(1, sizeof *self);
    if (!self) {
        close(socket);
        return HD_NO_MEMORY(error);
    }
    self->path = (struct hd_fast_path){transfer, close_datagrams};
    self->link = link;
    self->health = hd_link_ethernet(link);
    self->pairing = *pairing;
    self->socket = socket;
    self->owner = getpid();
    self->timeout_ms = MAX_TIMEOUT_MS;
    self->window = hd_min(window, RING_SIZE);
    self->health->state = HD_ETHERNET_IN_USE;
    hd_link_set_fast_path(link, &self->path);
    return choose_timeout(self, error);
}
