/* The bytes that the host has sent and the device has not yet taken. Zero is an empty queue. */
#ifndef HEDDLE_SIM_BYTE_QUEUE_H
#define HEDDLE_SIM_BYTE_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hd_byte_queue {
    uint8_t *bytes;
    size_t taken, size, capacity;
};

/* Returns 0, or -1 when the host is out of memory. */
int hd_byte_queue_push(struct hd_byte_queue *queue, const uint8_t *bytes, size_t size);
void hd_byte_queue_free(struct hd_byte_queue *queue);

static inline bool hd_byte_queue_empty(const struct hd_byte_queue *queue) {
    return queue->taken == queue->size;
}

static inline uint8_t hd_byte_queue_take(struct hd_byte_queue *queue) {
    return queue->bytes[queue->taken++];
}

#endif
