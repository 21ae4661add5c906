#include "sim/byte_queue.h"

#include <stdlib.h>
#include <string.h>

int hd_byte_queue_push(struct hd_byte_queue *queue, const uint8_t *bytes, size_t size) {
    if (!size)
        return 0;
    if (size > queue->capacity - queue->size && queue->taken) {
        queue->size -= queue->taken;
        memmove(queue->bytes, queue->bytes + queue->taken, queue->size);
        queue->taken = 0;
    }
    if (size > queue->capacity - queue->size) {
        size_t capacity = 2 * (queue->size + size);
        uint8_t *grown = realloc(queue->bytes, capacity);
        if (!grown)
            return -1;
        queue->bytes = grown;
        queue->capacity = capacity;
    }
    memcpy(queue->bytes + queue->size, bytes, size);
    queue->size += size;
    return 0;
}

void hd_byte_queue_free(struct hd_byte_queue *queue) {
    free(queue->bytes);
    *queue = (struct hd_byte_queue){0};
}
