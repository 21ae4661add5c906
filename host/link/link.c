/* Requests wait in a ring until their replies come, in order. Anything else (silence, damage, a
 * refused write) is mended in one way: drain the line with a probe, learn from it which writes took
 * effect, and send the rest again. A read blocks its caller, so no write ever follows one in the
 * ring, and repeating a read is safe. */
#include "host/link/link.h"

#include "host/base/numbers.h"
#include "host/link/frame.h"

#include <stdlib.h>
#include <string.h>

enum {
    RING_SIZE = 16,
    MAX_ATTEMPTS = 32,
    REQUEST_OVERHEAD = HD_FRAME_REQUEST_HEADER + HD_FRAME_CHECKSUM,
    /* Two writes fit the device's buffer, so that one travels while the other is answered. */
    WRITE_WORDS = (HD_LINK_BUFFER_BYTES / 2 - REQUEST_OVERHEAD - 1) / 4,
};

struct request {
    uint8_t operation, sequence, count;
    uint32_t address;
    uint32_t words[WRITE_WORDS]; /* Of a write */
    void *destination;           /* Of a read */
};

struct reply {
    bool intact, silent;
    uint8_t operation, sequence, expected;
    const uint8_t *payload;
    size_t size;
};

struct hd_link {
    struct hd_transport *transport;
    struct hd_frame_decoder decoder;
    uint8_t input[HD_FRAME_MAX_ENCODED];
    size_t input_size, input_used;

    struct request ring[RING_SIZE];
    size_t answered, sent, queued; /* Running counts, in rising order */
    uint8_t next_write, next_label;
    unsigned attempts; /* Probes since a request last got through */

    bool failed;
    struct hd_error failure;
};

static struct request *request_at(struct hd_link *link, size_t position) {
    return &link->ring[position % RING_SIZE];
}

static size_t written_bytes(const struct request *request) {
    return request->operation == HD_LINK_WRITE ? 4u * request->count : 0;
}

static bool send_request(struct hd_link *link, struct request *request) {
    if (request->operation != HD_LINK_WRITE)
        request->sequence = link->next_label++;
    uint8_t bytes[HD_FRAME_MAX] = {request->operation, request->sequence, request->count};
    memcpy(bytes + 3, &request->address, sizeof request->address);
    memcpy(bytes + HD_FRAME_REQUEST_HEADER, request->words, written_bytes(request));
    uint8_t encoded[HD_FRAME_MAX_ENCODED];
    size_t size = hd_frame_encode(bytes, HD_FRAME_REQUEST_HEADER + written_bytes(request), encoded);
    return link->transport->send(link->transport, encoded, size, &link->failure);
}

static bool send_what_fits(struct hd_link *link) {
    size_t buffered = 0;
    for (size_t position = link->answered; position < link->queued; position++) {
        struct request *request = request_at(link, position);
        buffered += REQUEST_OVERHEAD + written_bytes(request) + 1;
        if (buffered > HD_LINK_BUFFER_BYTES)
            break;
        if (position < link->sent)
            continue;
        if (!send_request(link, request))
            return false;
        link->sent++;
    }
    return true;
}

static bool receive_reply(struct hd_link *link, struct reply *reply) {
    *reply = (struct reply){0};
    enum hd_frame_state state = HD_FRAME_INCOMPLETE;
    /* The bound ends the wait on a line that babbles without flags. */
    for (size_t n = 0; state == HD_FRAME_INCOMPLETE && n < HD_FRAME_MAX_ENCODED; n++) {
        if (link->input_used == link->input_size) {
            link->input_used = link->input_size = 0;
            if (!link->transport->receive(link->transport, link->input, sizeof link->input,
                                          &link->input_size, &link->failure))
                return false;
            reply->silent = link->input_size == 0;
            if (reply->silent)
                return true;
        }
        state = hd_frame_decode(&link->decoder, link->input[link->input_used++]);
    }
    const uint8_t *bytes = link->decoder.bytes;
    if (state == HD_FRAME_INTACT && link->decoder.size >= HD_FRAME_REPLY_HEADER)
        *reply = (struct reply){.intact = true,
                                .operation = bytes[0],
                                .sequence = bytes[1],
                                .expected = bytes[2],
                                .payload = bytes + HD_FRAME_REPLY_HEADER,
                                .size = link->decoder.size - HD_FRAME_REPLY_HEADER};
    return true;
}

static bool answers(const struct reply *reply, const struct request *request) {
    if (!reply->intact || reply->operation != request->operation ||
        reply->sequence != request->sequence)
        return false;
    if (request->operation == HD_LINK_WRITE)
        return reply->expected == (uint8_t)(request->sequence + 1);
    return reply->size == (size_t)4 * request->count;
}

/* Discards replies up to that of a fresh read, which tells the next write's sequence number. */
static bool probe(struct hd_link *link, uint8_t *expected) {
    static const uint8_t end_of_debris = HD_LINK_FLAG;
    while (link->attempts++ < MAX_ATTEMPTS) {
        struct request request = {
            .operation = HD_LINK_READ, .count = 1, .address = HD_CONTROL_IDENTITY};
        if (!link->transport->send(link->transport, &end_of_debris, 1, &link->failure) ||
            !send_request(link, &request))
            return false;
        struct reply reply = {0};
        for (unsigned stale = 0; stale < 2 * RING_SIZE && !reply.silent; stale++) {
            if (!receive_reply(link, &reply))
                return false;
            if (answers(&reply, &request)) {
                *expected = reply.expected;
                return true;
            }
        }
    }
    return HD_ERROR(&link->failure, "the device did not answer in %d attempts", MAX_ATTEMPTS);
}

static void retire_oldest(struct hd_link *link) {
    link->answered++;
    link->attempts = 0;
}

static bool go_back(struct hd_link *link) {
    uint8_t expected;
    if (!probe(link, &expected))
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
        return HD_ERROR(&link->failure, "the device was reset, or another program is using it");
    link->sent = link->answered;
    /* A wait that has timed out has waited enough. */
    struct request *newest = request_at(link, link->queued - 1);
    if (newest->operation == HD_LINK_WAIT)
        newest->operation = HD_LINK_READ;
    return true;
}

static bool take_reply(struct hd_link *link) {
    struct reply reply;
    if (!send_what_fits(link) || !receive_reply(link, &reply))
        return false;
    struct request *oldest = request_at(link, link->answered);
    if (!answers(&reply, oldest))
        return go_back(link);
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
    *request =
        (struct request){.operation = operation, .count = (uint8_t)count, .address = address};
    return request;
}

bool hd_link_write(struct hd_link *link, uint32_t address, const void *words, size_t count,
                   struct hd_error *error) {
    for (size_t done = 0; done < count; done += WRITE_WORDS) {
        struct request *request = queue_request(link, HD_LINK_WRITE, address + 4 * (uint32_t)done,
                                                hd_min(count - done, WRITE_WORDS), error);
        if (!request)
            return false;
        request->sequence = link->next_write++;
        memcpy(request->words, (const uint8_t *)words + 4 * done, written_bytes(request));
    }
    return true;
}

static bool fetch(struct hd_link *link, uint8_t operation, uint32_t address, void *words,
                  size_t count, struct hd_error *error) {
    for (size_t done = 0; done < count; done += HD_LINK_MAX_WORDS) {
        struct request *request = queue_request(link, operation, address + 4 * (uint32_t)done,
                                                hd_min(count - done, HD_LINK_MAX_WORDS), error);
        if (!request)
            return false;
        request->destination = (uint8_t *)words + 4 * done;
    }
    return drain(link, 0, error);
}

bool hd_link_read(struct hd_link *link, uint32_t address, void *words, size_t count,
                  struct hd_error *error) {
    return fetch(link, HD_LINK_READ, address, words, count, error);
}

bool hd_link_wait(struct hd_link *link, uint32_t address, void *words, size_t count,
                  struct hd_error *error) {
    return fetch(link, HD_LINK_WAIT, address, words, count, error);
}

/* The next piece of a transfer: part of one word, or as many whole words as there are. */
static size_t piece_size(uint32_t address, size_t size) {
    return address % 4 || size < 4 ? hd_min(size, 4 - address % 4) : size - size % 4;
}

static bool load_piece(struct hd_link *link, uint32_t address, uint8_t *bytes, size_t size,
                       struct hd_error *error) {
    if (size >= 4)
        return hd_link_read(link, address, bytes, size / 4, error);
    uint8_t word[4];
    if (!hd_link_read(link, address - address % 4, word, 1, error))
        return false;
    memcpy(bytes, word + address % 4, size);
    return true;
}

static bool store_piece(struct hd_link *link, uint32_t address, const uint8_t *bytes, size_t size,
                        struct hd_error *error) {
    if (size >= 4)
        return hd_link_write(link, address, bytes, size / 4, error);
    uint8_t word[4];
    if (!hd_link_read(link, address - address % 4, word, 1, error))
        return false;
    memcpy(word + address % 4, bytes, size);
    return hd_link_write(link, address - address % 4, word, 1, error);
}

bool hd_link_load(struct hd_link *link, uint32_t address, void *bytes, size_t size,
                  struct hd_error *error) {
    if (link->transport->memory) {
        memcpy(bytes, link->transport->memory + address, size);
        return true;
    }
    for (size_t done = 0, piece; done < size; done += piece, address += (uint32_t)piece) {
        piece = piece_size(address, size - done);
        if (!load_piece(link, address, (uint8_t *)bytes + done, piece, error))
            return false;
    }
    return true;
}

bool hd_link_store(struct hd_link *link, uint32_t address, const void *bytes, size_t size,
                   struct hd_error *error) {
    if (link->transport->memory) {
        memcpy(link->transport->memory + address, bytes, size);
        return true;
    }
    for (size_t done = 0, piece; done < size; done += piece, address += (uint32_t)piece) {
        piece = piece_size(address, size - done);
        if (!store_piece(link, address, (const uint8_t *)bytes + done, piece, error))
            return false;
    }
    return true;
}

struct hd_link *hd_link_open(struct hd_transport *transport, struct hd_error *error) {
    struct hd_link *link = calloc(1, sizeof *link);
    if (!link) {
        transport->close(transport);
        (void)HD_NO_MEMORY(error);
        return NULL;
    }
    link->transport = transport;
    if (probe(link, &link->next_write))
        return link;
    *error = link->failure;
    hd_link_close(link);
    return NULL;
}

void hd_link_close(struct hd_link *link) {
    link->transport->close(link->transport);
    free(link);
}
