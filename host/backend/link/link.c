/* Requests wait in a ring until their replies come, in order. Anything else (silence, damage, a
 * refused write) is mended in one way: drain the line with a probe, learn from it which writes took
 * effect, and send the rest again. A read blocks its caller, so no write ever follows one in the
 * ring, and repeating a read is safe. */
#include "host/backend/link/link.h"

#include "host/base/numbers.h"
#include "hw/frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    RING_SIZE = 32,
    MIN_WINDOW = 2,
    MAX_ATTEMPTS = 32,
    OPENING_ATTEMPTS = 16,
    /* The slow rate is the better one once losses outnumber successes by this many. */
    MAX_TROUBLE = 12,
    /* Bytes that make no frame for this long, such as another design's text, count as silence. */
    PATIENCE_MS = 24,
    MAX_REQUEST = HD_REQUEST_HEADER_BYTES + 4 * HD_LINK_MAX_WORDS,
    MAX_ENCODED = HD_ENCODED_BYTES(MAX_REQUEST),
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words travel as they lie in memory");
/* The device executes a write faster than the next arrives, so only reads pile up there. */
_Static_assert((RING_SIZE + 1) * (HD_REQUEST_HEADER_BYTES + HD_CRC_BYTES + 1) <
                   HD_LINK_BUFFER_BYTES,
               "a ring of reads and a probe fit the device's buffer");

struct request {
    uint8_t operation, sequence, count;
    uint8_t with_owner; /* HD_LINK_WITH_OWNER or 0 */
    uint32_t address;
    uint32_t words[HD_LINK_MAX_WORDS]; /* Of a write */
    void *destination;                 /* Of a read */
};

struct reply {
    bool intact, silent;
    uint8_t operation, sequence, expected;
    const uint8_t *payload;
    size_t size;
    uint32_t owner;
};

struct hd_link {
    struct hd_transport *transport;
    struct hd_fast_path *fast_path;
    struct hd_frame_reader reader;
    uint8_t input[MAX_ENCODED], output[RING_SIZE * MAX_ENCODED];
    size_t input_size, input_used;

    struct request ring[RING_SIZE];
    size_t answered, sent, queued; /* Running counts, in rising order */
    size_t window;                 /* Requests in flight; a loss wastes all that follow it. */
    uint8_t next_write, next_label;
    uint32_t owner;    /* What the device's owner word must be; 0 without a claim */
    unsigned attempts; /* Probes since a request last got through */
    unsigned trouble;
    double active_ms; /* The transport's clock at the last request or intact reply */
    struct hd_link_health health;
    enum hd_heard heard;

    bool failed;
    struct hd_error failure;
};

static struct request *request_at(struct hd_link *link, size_t position) {
    return &link->ring[position % RING_SIZE];
}

static size_t written_bytes(const struct request *request) {
    return request->operation == HD_LINK_WRITE ? 4u * request->count : 0;
}

static size_t encode(struct hd_link *link, struct request *request, uint8_t *encoded) {
    if (request->operation != HD_LINK_WRITE)
        request->sequence = link->next_label++;
    uint8_t bytes[MAX_REQUEST] = {request->operation | request->with_owner, request->sequence,
                                  request->count};
    memcpy(bytes + 3, &request->address, sizeof request->address);
    memcpy(bytes + HD_REQUEST_HEADER_BYTES, request->words, written_bytes(request));
    return hd_frame_encode(encoded, bytes, HD_REQUEST_HEADER_BYTES + written_bytes(request));
}

static bool send_output(struct hd_link *link, size_t size) {
    if (size)
        link->active_ms = link->transport->waited_ms;
    return !size || link->transport->send(link->transport, link->output, size, &link->failure);
}

static bool fill_window(struct hd_link *link) {
    size_t size = 0;
    while (link->sent < hd_min(link->queued, link->answered + link->window))
        size += encode(link, request_at(link, link->sent++), link->output + size);
    return send_output(link, size);
}

static bool receive_reply(struct hd_link *link, struct reply *reply) {
    *reply = (struct reply){0};
    size_t size = 0;
    bool ended = false;
    /* Without a bound, a line that keeps sending bytes but no frame flag would be read for ever. */
    for (size_t n = 0; !ended && n < MAX_ENCODED; n++) {
        if (link->input_used == link->input_size) {
            link->input_used = link->input_size = 0;
            if (link->transport->waited_ms < link->active_ms + PATIENCE_MS &&
                !link->transport->receive(link->transport, link->input, sizeof link->input,
                                          &link->input_size, &link->failure))
                return false;
            reply->silent = link->input_size == 0;
            if (reply->silent)
                return true;
        }
        uint8_t byte = link->input[link->input_used++];
        if (byte) /* A pin that is held low reads as zeros. */
            link->heard = HD_HEARD_NOISE;
        ended = byte == HD_LINK_FLAG && link->reader.size;
        size = hd_frame_read(&link->reader, byte);
    }
    const uint8_t *bytes = link->reader.bytes;
    size_t owner_size = bytes[0] & HD_LINK_WITH_OWNER ? sizeof reply->owner : 0;
    if (size < HD_REPLY_HEADER_BYTES + owner_size)
        return true;
    size -= owner_size;
    link->active_ms = link->transport->waited_ms;
    *reply = (struct reply){.intact = true,
                            .operation = bytes[0],
                            .sequence = bytes[1],
                            .expected = bytes[2],
                            .payload = bytes + HD_REPLY_HEADER_BYTES,
                            .size = size - HD_REPLY_HEADER_BYTES};
    memcpy(&reply->owner, bytes + size, owner_size);
    return true;
}

static bool answers(const struct reply *reply, const struct request *request) {
    if (!reply->intact || reply->operation != (request->operation | request->with_owner) ||
        reply->sequence != request->sequence)
        return false;
    if (request->operation == HD_LINK_WRITE)
        return reply->expected == (uint8_t)(request->sequence + 1);
    return reply->size == (request->operation == HD_LINK_CLAIM ? 0 : (size_t)4 * request->count);
}

/* Moves both ends of a serial line to the rate in `health`. */
static bool choose_rate(struct hd_link *link) {
    struct hd_transport *line = link->transport;
    bool slow = link->health.baud == HD_UART_SLOW;
    link->output[0] = 0;
    return line->set_baud(line, slow ? HD_UART_CHOOSE_SLOW : HD_UART_CHOOSE_FAST, &link->failure) &&
           send_output(link, 1) && line->set_baud(line, link->health.baud, &link->failure);
}

static void count_loss(struct hd_link *link) {
    link->health.retries++;
    link->window = hd_max(link->window / 2, MIN_WINDOW);
    if (++link->trouble >= MAX_TROUBLE && link->health.baud)
        link->health.baud = HD_UART_SLOW;
}

/* Discards replies up to that of a fresh read, which tells the next write's sequence number. */
static bool try_probe(struct hd_link *link, struct reply *reply) {
    /* Two words, so that an echo of the request does not pass for its reply. */
    struct request request = {
        .operation = HD_LINK_READ, .count = 2, .address = HD_CONTROL_IDENTITY};
    link->output[0] = HD_LINK_FLAG; /* Ends any debris. */
    if (!send_output(link, 1 + encode(link, &request, link->output + 1)))
        return false;
    *reply = (struct reply){0};
    for (size_t stale = 0; stale < 2 * (link->sent - link->answered + 4) && !reply->silent;
         stale++) {
        if (!receive_reply(link, reply))
            return false;
        if (answers(reply, &request))
            return true;
    }
    reply->intact = false;
    return true;
}

static bool probe(struct hd_link *link, bool after_loss, unsigned limit, uint8_t *expected) {
    uint32_t old_baud = link->health.baud, chosen = old_baud;
    for (unsigned tries = 0; link->attempts++ < limit; tries++) {
        if (after_loss || tries)
            count_loss(link);
        /* Noise may have spoilt the last choice, or made one. */
        bool chooses = link->health.baud != chosen || (chosen && tries % 4 == 3);
        chosen = link->health.baud;
        struct reply reply;
        if ((chooses && !choose_rate(link)) || !try_probe(link, &reply)) {
            link->heard = HD_HEARD_ERROR;
            return false;
        }
        if (!reply.intact)
            continue;
        if (link->health.baud != old_baud)
            fprintf(stderr, "heddle: the serial line keeps losing frames at %u baud; using %u\n",
                    old_baud, link->health.baud);
        *expected = reply.expected;
        return true;
    }
    return HD_ERROR(&link->failure, "the device did not answer in %u attempts%s", limit,
                    old_baud ? "; run `heddle doctor`" : "");
}

static void retire_oldest(struct hd_link *link) {
    link->answered++;
    link->attempts = 0;
    link->trouble -= link->trouble != 0;
    link->window = hd_min(link->window + 1, RING_SIZE);
}

/* For a device that has another owner, or expects another write than the host's next. */
static bool report_lost_state(struct hd_link *link) {
    return HD_ERROR(&link->failure, "the device was reset, or another program has used it, so its "
                                    "buffers are lost; start this program again");
}

static bool go_back(struct hd_link *link, bool after_loss) {
    uint8_t expected;
    if (!probe(link, after_loss, MAX_ATTEMPTS, &expected))
        return false;
    uint8_t first_lost = link->next_write;
    while (link->answered < link->queued) {
        struct request *oldest = request_at(link, link->answered);
        if (oldest->operation != HD_LINK_WRITE)
            break;
        if (oldest->sequence == expected || link->answered == link->sent) {
            first_lost = oldest->sequence;
            break;
        }
        retire_oldest(link);
    }
    if (first_lost != expected)
        return report_lost_state(link);
    link->sent = link->answered;
    /* A wait that has timed out has waited enough. */
    struct request *newest = request_at(link, link->queued - 1);
    if (newest->operation == HD_LINK_WAIT)
        newest->operation = HD_LINK_READ;
    return true;
}

static bool take_reply(struct hd_link *link) {
    struct reply reply;
    if (!fill_window(link) || !receive_reply(link, &reply))
        return false;
    struct request *oldest = request_at(link, link->answered);
    if (!answers(&reply, oldest))
        return go_back(link, !reply.silent || oldest->operation != HD_LINK_WAIT);
    if ((oldest->with_owner && reply.owner != link->owner) ||
        (oldest->destination && reply.expected != link->next_write))
        return report_lost_state(link);
    if (oldest->destination)
        memcpy(oldest->destination, reply.payload, reply.size);
    retire_oldest(link);
    return true;
}

/* Works until at most `remaining` requests have no answer. */
static bool drain(struct hd_link *link, size_t remaining, struct hd_error *error) {
    while (!link->failed && link->queued - link->answered > remaining)
        link->failed = !take_reply(link);
    if (link->failed)
        *error = link->failure;
    return !link->failed;
}

static struct request *queue_request(struct hd_link *link, uint8_t operation, uint32_t address,
                                     size_t count, struct hd_error *error) {
    if (!drain(link, RING_SIZE - 1, error))
        return NULL;
    struct request *request = request_at(link, link->queued++);
    *request = (struct request){.operation = operation,
                                .with_owner = link->owner ? HD_LINK_WITH_OWNER : 0,
                                .count = (uint8_t)count,
                                .address = address};
    return request;
}

bool hd_link_write_frames(struct hd_link *link, uint32_t address, const void *words, size_t count,
                          struct hd_error *error) {
    for (size_t done = 0; done < count; done += HD_LINK_MAX_WORDS) {
        struct request *request = queue_request(link, HD_LINK_WRITE, address + 4 * (uint32_t)done,
                                                hd_min(count - done, HD_LINK_MAX_WORDS), error);
        if (!request)
            return false;
        request->sequence = link->next_write++;
        memcpy(request->words, (const uint8_t *)words + 4 * done, written_bytes(request));
    }
    return true;
}

bool hd_link_fetch_frames(struct hd_link *link, uint8_t operation, uint32_t address, void *words,
                          size_t count, struct hd_error *error) {
    for (size_t done = 0; done < count; done += HD_LINK_MAX_WORDS) {
        struct request *request = queue_request(link, operation, address + 4 * (uint32_t)done,
                                                hd_min(count - done, HD_LINK_MAX_WORDS), error);
        if (!request)
            return false;
        request->destination = (uint8_t *)words + 4 * done;
        /* A reset or another program's claim changes the owner word for good. So if the last reply
         * shows our word, the earlier replies came from our device too. */
        if (count - done > HD_LINK_MAX_WORDS)
            request->with_owner = 0;
    }
    return drain(link, 0, error);
}

static bool transfer(struct hd_link *link, uint8_t operation, uint32_t address, const void *source,
                     void *destination, size_t count, struct hd_error *error) {
    if (link->health.ethernet.state == HD_ETHERNET_IN_USE)
        return link->fast_path->transfer(link->fast_path, operation, address, source, destination,
                                         count, error);
    return operation == HD_LINK_WRITE
               ? hd_link_write_frames(link, address, source, count, error)
               : hd_link_fetch_frames(link, operation, address, destination, count, error);
}

bool hd_link_write(struct hd_link *link, uint32_t address, const void *words, size_t count,
                   struct hd_error *error) {
    return transfer(link, HD_LINK_WRITE, address, words, NULL, count, error);
}

bool hd_link_read(struct hd_link *link, uint32_t address, void *words, size_t count,
                  struct hd_error *error) {
    return transfer(link, HD_LINK_READ, address, NULL, words, count, error);
}

bool hd_link_wait(struct hd_link *link, uint32_t address, void *words, size_t count,
                  struct hd_error *error) {
    return transfer(link, HD_LINK_WAIT, address, NULL, words, count, error);
}

/* The owner word comes from the time in milliseconds. No two programs get a board in the same
 * millisecond, and 32 bits of them repeat only after 49 days. */
static uint32_t fresh_owner(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return 1 + (uint32_t)(((uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000) % UINT32_MAX);
}

bool hd_link_claim(struct hd_link *link, struct hd_error *error) {
    if (!drain(link, 0, error))
        return false;
    link->owner = fresh_owner();
    return queue_request(link, HD_LINK_CLAIM, link->owner, 1, error) && drain(link, 0, error);
}

struct hd_link_health hd_link_health(const struct hd_link *link) {
    return link->health;
}

void hd_link_set_fast_path(struct hd_link *link, struct hd_fast_path *path) {
    link->fast_path = path;
}

struct hd_ethernet_health *hd_link_ethernet(struct hd_link *link) {
    return &link->health.ethernet;
}

const struct hd_transport *hd_link_transport(const struct hd_link *link) {
    return link->transport;
}

struct hd_link *hd_link_open(struct hd_transport *transport, enum hd_heard *heard,
                             struct hd_error *error) {
    struct hd_link *link = calloc(1, sizeof *link);
    if (heard)
        *heard = HD_HEARD_ERROR;
    if (!link) {
        transport->close(transport);
        (void)HD_NO_MEMORY(error);
        return NULL;
    }
    link->transport = transport;
    link->window = RING_SIZE;
    link->health.baud = transport->set_baud ? HD_UART_FAST : 0;
    /* An earlier program, or a loader that wiggled the pin, may have left the board slow. */
    if (!transport->set_baud || choose_rate(link)) {
        link->heard = HD_HEARD_NOTHING;
        if (probe(link, false, OPENING_ATTEMPTS, &link->next_write))
            return link;
    }
    *error = link->failure;
    if (heard)
        *heard = link->heard;
    hd_link_close(link);
    return NULL;
}

void hd_link_close(struct hd_link *link) {
    if (link->fast_path)
        link->fast_path->close(link->fast_path);
    link->transport->close(link->transport);
    free(link);
}
