/* Memory as bytes, over a link that moves whole words. */
#include "host/backend/link/link.h"
#include "host/base/numbers.h"

#include <string.h>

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
    if (hd_link_memory(link)) {
        memcpy(bytes, hd_link_memory(link) + address, size);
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
    if (hd_link_memory(link)) {
        memcpy(hd_link_memory(link) + address, bytes, size);
        return true;
    }
    for (size_t done = 0, piece; done < size; done += piece, address += (uint32_t)piece) {
        piece = piece_size(address, size - done);
        if (!store_piece(link, address, (const uint8_t *)bytes + done, piece, error))
            return false;
    }
    return true;
}
